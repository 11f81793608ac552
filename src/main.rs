//! The `pulisynth` command.

mod cli;

use clap::{CommandFactory, FromArgMatches};
use pulisynth::Report;
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    let matches = cli::hide_idle(cli::Arguments::command()).try_get_matches().unwrap_or_else(|error| refuse(error));
    cli::refuse_idle(&matches).unwrap_or_else(|error| refuse(error));
    let arguments = cli::Arguments::from_arg_matches(&matches).unwrap_or_else(|error| refuse(error));
    let mut session = arguments.session(cli::Files::of(&matches));
    let result =
        session.files.check().and_then(|()| session.read_task()).and_then(|()| arguments.command.run(&session));
    ExitCode::from(session.finish(result))
}

/// Prints the help, or what is wrong with the command line.
fn refuse(error: clap::Error) -> ! {
    if error.use_stderr() && std::env::args_os().any(|word| word == "--json") {
        let mut report = Report::default();
        report
            .fail(error.to_string().trim_start_matches("error: ").split("\n\n").next().unwrap_or_default().trim_end());
        _ = writeln!(std::io::stdout(), "{}", report.json());
    }
    error.exit()
}
