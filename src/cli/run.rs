use super::Session;
use anyhow::Result;
use pulisynth::{Outcome, Report, check_writable, read_mazes, replay, robot_bin, write_file};
use std::path::PathBuf;

/// Run a table on mazes, and print each final grid as the sample grader does
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth run robot.cpp maze.txt --trace\n  pulisynth maze --size 8x8 | pulisynth run rotor - --replay run.html"
)]
pub struct Arguments {
    /// The table
    table: PathBuf,
    /// A file of mazes
    maze: PathBuf,
    /// Print every step first
    #[arg(long)]
    trace: bool,
    /// Write a web page that plays the first failing run, or else the first run
    #[arg(long, value_name = "OUT.html")]
    replay: Option<PathBuf>,
    /// Write that run for the contest's viewer
    #[arg(long, value_name = "OUT")]
    robot_bin: Option<PathBuf>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        self.replay.iter().chain(&self.robot_bin).try_for_each(|path| check_writable(path))?;
        let mazes = read_mazes(&self.maze, &session.control)?;
        let document = session.load(&self.table)?;
        if self.trace || self.replay.is_some() {
            document.locate(&session.control);
        }
        let (report, outcomes) = Report::of_runs(&document, &mazes, self.trace);
        let shown = || {
            mazes
                .iter()
                .find(|maze| pulisynth::run(document.table(), maze).outcome != Outcome::Pass)
                .unwrap_or(&mazes[0])
        };
        if let Some(path) = &self.replay {
            write_file(
                path,
                replay(&[(&self.table.display().to_string(), &document)], shown(), &session.control).as_bytes(),
            )?;
        }
        if let Some(path) = &self.robot_bin {
            write_file(path, &robot_bin(document.table(), shown()))?;
        }
        for outcome in outcomes.iter().filter(|_| !session.common.json) {
            session.note(outcome);
        }
        Ok(report)
    }
}
