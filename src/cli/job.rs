//! What the four searches share: their options, and the files that they leave.

use super::Session;
use super::common::Tuning;
use super::options::{Mazes, Resuming, colour, is_stream, settle};
use anyhow::Result;
use clap::Args;
use pulisynth::{Certificate, Document, Format, Report, Request, Synthesis, check_writable, write_file};
use std::path::{Path, PathBuf};

/// What all four searches take.
#[derive(Args)]
pub struct Searching {
    #[command(flatten)]
    mazes: Mazes,
    #[command(flatten)]
    resuming: Resuming,
    #[command(flatten)]
    pub tuning: Tuning,
}

/// What the searches that choose colours take besides.
#[derive(Args)]
pub struct Guidance {
    /// The highest colour that may be written
    #[arg(long, alias = "max-color", value_name = "Z", value_parser = colour())]
    max_colour: Option<u8>,
    /// A strategy to draw on: bfs, rotor, prune, a table, or none
    #[arg(long, value_name = "S", default_value = "bfs")]
    strategy: PathBuf,
    /// Learn nothing from the table's own entries, to measure what that is worth
    #[arg(long)]
    no_prior: bool,
}

/// A search whose files have been checked. Files that go with its output share their stem.
pub struct Job<'a> {
    pub session: &'a Session,
    pub request: Request,
    stem: Option<PathBuf>,
    transcript: Option<PathBuf>,
}

impl Searching {
    pub fn job<'a>(&self, guidance: Option<&Guidance>, stem: Option<PathBuf>, session: &'a Session) -> Result<Job<'a>> {
        self.tuning.emit_smt2.as_deref().map(check_writable).transpose()?;
        let mut request = Request::default();
        request.scope = self.mazes.scope(session)?;
        request.max_colour = guidance.and_then(|guidance| guidance.max_colour);
        request.no_prior = guidance.is_some_and(|guidance| guidance.no_prior);
        let strategy = guidance.map(|guidance| &guidance.strategy).filter(|strategy| strategy.as_os_str() != "none");
        request.strategy = strategy.map(|strategy| Document::load(strategy, &session.control)).transpose()?;
        let mut job = Job { session, request, stem, transcript: self.tuning.emit_smt2.clone() };
        job.request.checkpoint = self.resuming.checkpoint(job.path("checkpoint.json"), session)?;
        Ok(job)
    }

    /// Checks `output`, reads `input`, and prepares a search from the one to the other.
    pub fn rewrite<'a>(
        &self,
        input: &Path,
        output: &Path,
        guidance: Option<&Guidance>,
        session: &'a Session,
    ) -> Result<(Document, Job<'a>)> {
        Format::check_output(output)?;
        let input = Document::load(input, &session.control)?;
        Ok((input, self.job_for(output, guidance, session)?))
    }

    pub fn job_for<'a>(&self, output: &Path, guidance: Option<&Guidance>, session: &'a Session) -> Result<Job<'a>> {
        self.job(guidance, (!is_stream(output)).then(|| output.into()), session)
    }
}

impl Job<'_> {
    fn path(&self, suffix: &str) -> Option<PathBuf> {
        let mut path = self.stem.clone()?.into_os_string();
        path.push(format!(".{suffix}"));
        Some(path.into())
    }

    /// Writes whatever the search left besides an answer.
    pub fn leave(
        &self,
        attempt: Option<&(Document, f64)>,
        certificate: Option<&Certificate>,
        cut_short: bool,
        report: &mut Report,
    ) -> Result<()> {
        if let Some(((attempt, _), path)) = attempt.zip(self.path("unfinished.tbl")) {
            attempt.save(&path, &self.session.control)?;
            report.say(format!("Wrote that attempt to {}.", path.display()));
            report.set("unfinished", path.display().to_string());
        }
        if let Some((certificate, path)) = certificate.zip(self.path("certificate.json")) {
            certificate.save(&path)?;
            report.say(format!("Wrote the proof to {}; `pulisynth check` confirms it.", path.display()));
            report.set("certificate", path.display().to_string());
        }
        if let Some(path) = &self.transcript {
            write_file(path, self.session.transcript().as_bytes())?;
        }
        settle(self.request.checkpoint.as_ref(), cut_short, report);
        Ok(())
    }

    /// Saves the result of a search on `input`, and reports it.
    pub fn conclude(&self, input: &Document, result: &Synthesis, output: &Path) -> Result<Report> {
        self.session.conclude();
        let mut report = Report::of_synthesis(input, &self.request.scope, result);
        if let Some(answer) = &result.answer {
            self.session.save(answer, output, &mut report)?;
        }
        self.leave(result.attempt.as_ref(), result.certificate.as_ref(), result.reason.is_some(), &mut report)?;
        Ok(report)
    }
}
