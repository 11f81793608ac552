//! The `pulisynth` command.

mod cli;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments = cli::Arguments::parse();
    let session = arguments.session();
    let result = arguments.command.run(&session);
    ExitCode::from(session.finish(result))
}
