use super::Session;
use super::options::Mazes;
use anyhow::Result;
use pulisynth::{Document, Report, hint};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const USUAL_TIME: Duration = Duration::from_secs(60);

/// Say a little of what is wrong, for someone who wants to find the rest alone
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pulisynth hint robot.cpp\n  pulisynth hint robot.cpp --level 2")]
pub struct Arguments {
    /// The table
    table: PathBuf,
    /// 1: the smallest failing maze; 2: the first step that goes wrong; 3: the line; 4: the edit
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=4))]
    level: u8,
    #[command(flatten)]
    mazes: Mazes,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let scope = self.mazes.scope(session)?;
        let document = Document::load_to_mend(&self.table, &session.control)?;
        // Finding the lines takes a build, for which the search would leave no time.
        if self.level >= 3 {
            document.locate(&session.control);
        }
        let mut control = session.control.clone();
        control.deadline = control.deadline.or(Some(Instant::now() + USUAL_TIME));
        let hint = hint(&document, &scope, self.level, &control)?;
        Ok(Report::of_hint(&document, &scope, &hint, &session.grace()))
    }
}
