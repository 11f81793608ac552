use super::Session;
use super::job::{Guidance, Searching};
use anyhow::Result;
use pulisynth::{Report, fill};
use std::path::PathBuf;

/// Choose a table's holes and missing entries, never changing a given one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth fill sketch.rules -o whole.rules\n  pulisynth fill empty.tbl -o found.tbl --class two-row --strategy none --max-colour 1"
)]
pub struct Arguments {
    /// The partial table
    table: PathBuf,
    /// Where to write the answer
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    guidance: Guidance,
    #[command(flatten)]
    pub searching: Searching,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let (input, job) = self.searching.rewrite(&self.table, &self.output, Some(&self.guidance), session)?;
        job.conclude(&input, &fill(&input, &job.request, &job.control)?, &self.output)
    }
}
