use super::Session;
use anyhow::Result;
use pulisynth::{Document, Report};
use std::path::PathBuf;

/// Say in rules how two tables differ
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pulisynth diff robot.cpp fixed.cpp")]
pub struct Arguments {
    /// The table before
    old: PathBuf,
    /// The table after
    new: PathBuf,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        Ok(Report::of_diff(
            &Document::load_to_run(&self.old, &session.control)?,
            &Document::load_to_run(&self.new, &session.control)?,
            &session.control,
        ))
    }
}
