//! The `pulisynth` command.

mod cli;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments = cli::Arguments::parse();
    let session = cli::Session::start(&arguments);
    let result = arguments.command.run(&session);
    ExitCode::from(session.finish(result))
}
