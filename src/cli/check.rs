use super::Session;
use anyhow::Result;
use pulisynth::{AnyCertificate, Claim, Document, Report, Status};
use std::path::PathBuf;

/// Confirm a proof that a table is right, or that none can be
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth check proof.json robot.cpp\n  pulisynth check found/search.certificate.json"
)]
pub struct Arguments {
    /// The file that `verify --certificate` wrote, or a search with `impossible`
    certificate: PathBuf,
    /// The table that the proof must be of
    table: Option<PathBuf>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let control = &session.control;
        let failed = |why: &str| {
            let mut report = Report::new(Status::Failed, format!("failed: {why}.\n"));
            report.set("diagnosis", why);
            Ok(report)
        };
        let certificate = AnyCertificate::load(&self.certificate)?;
        let document = self.table.as_deref().map(|path| Document::load_to_run(path, control)).transpose()?;
        let task = session.common.task.is_some().then_some(session.scope.task);
        match (certificate, document) {
            (AnyCertificate::Impossible(proof), _) if task.is_some_and(|task| task != proof.task) => {
                failed("the proof is for another task")
            }
            (AnyCertificate::Correct(proof), _) if task.is_some_and(|task| task != proof.claim().task) => {
                failed("the proof is for another task")
            }
            (AnyCertificate::Impossible(proof), None) => Ok(Report::of_check(&proof, &proof.check(control)?)),
            (AnyCertificate::Impossible(_), Some(_)) => failed("this is a proof of impossibility, and not of a table"),
            (_, Some(document)) if document.varies() => failed("the submission's table differs between runs"),
            (AnyCertificate::Correct(proof), Some(document)) if proof.table() != document.table() => {
                failed("the proof is of another table")
            }
            (AnyCertificate::Correct(proof), _) => {
                let class = session.common.class.map(|name| name.in_task(proof.claim().task)).transpose()?;
                let claim = Claim { class: class.unwrap_or(proof.claim().class), ..proof.claim() };
                Ok(Report::of_correctness(&proof, claim, proof.check(claim, control)))
            }
        }
    }
}
