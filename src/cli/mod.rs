//! The command line: one file a command, each of which parses, calls the library and reports.

mod check;
mod checkpoint;
mod common;
mod convert;
mod diff;
mod explain;
mod explore;
mod files;
mod fill;
mod flags;
mod grid;
mod hint;
mod improve;
mod job;
mod last_words;
mod maze;
mod merge;
mod minimize;
mod new;
mod options;
mod package;
mod repair;
mod run;
mod score;
mod session;
mod signals;
mod test_folder;
mod test_set;
mod verify;

pub use files::Files;
pub use flags::{hide_idle, refuse_idle};
pub use session::Session;

use clap::{CommandFactory, Parser, Subcommand};
use pulisynth::{Report, Status};

/// Fill, repair, minimise and discover programs for Pulibot, the maze robot of IOI 2023.
///
/// A TABLE is a .tbl, .rules or .cpp file, perhaps with .gz; `-` for standard input; or the name of
/// a built-in strategy, bfs, rotor or prune. Reading a .cpp file compiles it and runs it, confined.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  pulisynth repair robot.cpp -o fixed.cpp
  pulisynth score fixed.cpp

Exit codes: 0 ok, 1 failed or impossible, 2 bad input, 3 undecided, 130 interrupted."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: common::Common,
}

#[derive(Subcommand)]
pub enum Command {
    New(new::Arguments),
    Run(run::Arguments),
    Verify(verify::Arguments),
    Hint(hint::Arguments),
    Explain(explain::Arguments),
    Score(score::Arguments),
    Tests(test_set::Arguments),
    Package(package::Arguments),
    Fill(fill::Arguments),
    Repair(repair::Arguments),
    Improve(improve::Arguments),
    #[command(alias = "minimise")]
    Minimize(minimize::Arguments),
    Explore(explore::Arguments),
    Convert(convert::Arguments),
    Diff(diff::Arguments),
    Maze(maze::Arguments),
    Check(check::Arguments),
    Merge(merge::Arguments),
    /// Print the fewest commands that take a robot to its end (BOJ 1726)
    #[command(after_help = "Example:\n  pulisynth route input.txt --trace")]
    Route(grid::Arguments),
    /// Print how many cells a cleaning robot cleans (BOJ 14503)
    #[command(after_help = "Example:\n  pulisynth clean < input.txt")]
    Clean(grid::Arguments),
    /// Print a script that completes these commands in a shell
    #[command(after_help = "Example:\n  source <(pulisynth completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Arguments {
    pub fn session(&self, files: Files) -> Session {
        let tuning = self.command.tuning();
        let busy = matches!(
            self.command,
            Command::Verify(_)
                | Command::Tests(_)
                | Command::Hint(_)
                | Command::Package(_)
                | Command::Explain(_)
                | Command::Score(_)
                | Command::Convert(_)
                | Command::Check(_)
        );
        Session::start(self.common.clone(), files, tuning, busy || tuning.is_some())
    }
}

impl Command {
    pub fn run(&self, session: &Session) -> anyhow::Result<Report> {
        match self {
            Command::New(command) => command.run(),
            Command::Hint(command) => command.run(session),
            Command::Package(command) => command.run(session),
            Command::Run(command) => command.run(session),
            Command::Verify(command) => command.run(session),
            Command::Explain(command) => command.run(session),
            Command::Score(command) => command.run(session),
            Command::Tests(command) => command.run(session),
            Command::Fill(command) => command.run(session),
            Command::Repair(command) => command.run(session),
            Command::Improve(command) => command.run(session),
            Command::Minimize(command) => command.run(session),
            Command::Explore(command) => command.run(session),
            Command::Convert(command) => command.run(session),
            Command::Diff(command) => command.run(session),
            Command::Maze(command) => command.run(session),
            Command::Check(command) => command.run(session),
            Command::Merge(command) => command.run(session),
            Command::Route(command) => command.run(pulisynth::route, session),
            Command::Clean(command) => command.run(pulisynth::clean, session),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Arguments::command(), "pulisynth", &mut script);
                let mut report = Report::new(Status::Ok, String::from_utf8_lossy(&script));
                report.set("output", report.text.clone());
                Ok(report)
            }
        }
    }

    /// The options of a search; `None` for the other commands.
    fn tuning(&self) -> Option<&common::Tuning> {
        match self {
            Command::Fill(command) => Some(&command.searching.tuning),
            Command::Repair(command) => Some(&command.searching.tuning),
            Command::Minimize(command) => Some(&command.searching.tuning),
            Command::Explore(command) => Some(&command.searching.tuning),
            Command::Improve(command) => Some(&command.tuning),
            _ => None,
        }
    }
}
