use super::Session;
use anyhow::Result;
use pulisynth::{Document, Report};
use std::path::PathBuf;

/// Say in rules how two tables differ, and whether they walk alike
///
/// With --task, --class, --max-size or --generator, only the views that they read on those mazes count.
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
        let control = &session.control;
        let (old, new) = (Document::load_to_run(&self.old, control)?, Document::load_to_run(&self.new, control)?);
        let mut report = if session.class.is_some() || !session.scope.task.is_contest() || session.scope.is_custom() {
            Report::of_diff_within(&old, &new, &session.scope, control)?
        } else {
            Report::of_diff(&old, &new, control)
        };
        report.compare_walks(&old, &new, &session.scope, control);
        Ok(report)
    }
}
