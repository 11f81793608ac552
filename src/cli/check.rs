use super::Session;
use anyhow::Result;
use pulisynth::{Certificate, Report};
use std::path::PathBuf;

/// Confirm a proof of impossibility, without Z3
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pulisynth check found/search.certificate.json")]
pub struct Arguments {
    /// The file that a search wrote with `impossible`
    certificate: PathBuf,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let certificate = Certificate::load(&self.certificate)?;
        Ok(Report::of_check(&certificate, &certificate.check(&session.control)?))
    }
}
