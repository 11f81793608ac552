use super::Session;
use anyhow::Result;
use pulisynth::{Report, Status, score};
use std::path::PathBuf;

/// Print each subtask's outcome and points, and the total
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pulisynth score robot.cpp\n  pulisynth score class/*.cpp --csv > marks.csv")]
pub struct Arguments {
    /// The tables
    #[arg(required = true, value_name = "TABLE")]
    tables: Vec<PathBuf>,
    /// Print comma-separated values
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Search each class as hard as `verify` does, not just a sample
    #[arg(long)]
    thorough: bool,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let documents = self.tables.iter().map(|path| session.load(path)).collect::<Result<Vec<_>>>()?;
        let scored = self.tables.iter().zip(documents).map_while(|(path, document)| {
            Some((path.display().to_string(), score(document.table(), self.thorough, &session.control)?))
        });
        let scores: Vec<_> = scored.collect();
        let mut report = Report::of_scores(&scores, self.csv);
        if let Some(unscored) = self.tables.get(scores.len()) {
            session.warn(&format!("stopped before {} was scored", unscored.display()));
            report.status = Status::Undecided;
        }
        Ok(report)
    }
}
