use super::Session;
use super::options::Mazes;
use anyhow::Result;
use pulisynth::{Document, Report, explain};
use std::path::PathBuf;

/// Say why a table fails and which lines are suspect, or what the colours of a right one mean
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pulisynth explain robot.cpp\n  pulisynth explain robot.cpp --maze test.in --only")]
pub struct Arguments {
    /// The table
    table: PathBuf,
    #[command(flatten)]
    mazes: Mazes,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let (scope, control) = (self.mazes.scope(session)?, &session.control);
        let document = Document::load_to_mend(&self.table, control)?;
        let violation = document.violation(control);
        let explanation = explain(&document, &scope, control)?;
        let is_proved = explanation.verdict.step_bound.is_some();
        if (is_proved || !explanation.verdict.counterexamples.is_empty()) && violation.is_none() {
            document.locate(control);
        }
        if violation.is_none() {
            document.warn_of_undefined_behaviour(control);
        }
        Ok(Report::of_explanation(&document, violation.as_ref(), &scope, &explanation))
    }
}
