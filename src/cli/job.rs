//! What the four searches share: their options, and the files that they leave.

use super::Session;
use super::checkpoint::settle;
use super::common::Tuning;
use super::options::{Mazes, Resuming, colour};
use anyhow::Result;
use clap::Args;
use pulisynth::front_end::{beside, check_writable, is_stream, write_file};
use pulisynth::{Certificate, Control, Document, Format, Report, Request, Status, Synthesis};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The time that saving a gain may spend on finding short rules for it.
const WORDING: Duration = Duration::from_millis(600);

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
    pub max_colour: Option<u8>,
    /// A strategy to draw on: bfs, rotor, prune, a table, or none [default: bfs, and none with --task]
    #[arg(long, value_name = "S")]
    strategy: Option<PathBuf>,
    /// Learn nothing from the table's own entries, to measure what that is worth
    #[arg(long)]
    no_prior: bool,
}

/// A search whose files have been checked. Files that go with its output share their stem.
pub struct Job<'a> {
    pub session: &'a Session,
    pub request: Request,
    /// The limits of the search, which leave time to write its answer.
    pub control: Control,
    stem: Option<PathBuf>,
    transcript: Option<PathBuf>,
}

impl Searching {
    pub fn job<'a>(&self, guidance: Option<&Guidance>, stem: Option<PathBuf>, session: &'a Session) -> Result<Job<'a>> {
        let mut request = Request::default();
        request.scope = self.mazes.scope(session)?;
        request.max_colour = guidance.and_then(|guidance| guidance.max_colour);
        request.no_prior = guidance.is_some_and(|guidance| guidance.no_prior);
        let usual = session.scope.task.is_contest().then_some(Path::new("bfs"));
        let strategy = guidance
            .and_then(|guidance| guidance.strategy.as_deref().or(usual))
            .filter(|strategy| strategy.as_os_str() != "none");
        request.strategy = strategy.map(|strategy| Document::load(strategy, &session.control)).transpose()?;
        Job::new(request, &self.resuming, &self.tuning, stem, session)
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
        self.job(guidance, Job::stem(output), session)
    }
}

impl<'a> Job<'a> {
    pub fn new(
        request: Request,
        resuming: &Resuming,
        tuning: &Tuning,
        stem: Option<PathBuf>,
        session: &'a Session,
    ) -> Result<Job<'a>> {
        tuning.emit_smt2.as_deref().map(check_writable).transpose()?;
        let control = session.leaving_time_for(stem.as_deref());
        let mut job = Job { session, request, control, stem, transcript: tuning.emit_smt2.clone() };
        job.request.checkpoint = resuming.checkpoint(job.path("checkpoint.json"), session)?;
        Ok(job)
    }

    pub fn stem(output: &Path) -> Option<PathBuf> {
        (!is_stream(output)).then(|| output.into())
    }

    /// Saves a verified gain to `output` at once, so that nothing is lost if the command is ended outright.
    pub fn keep(&self, gain: &Document, points: Option<u32>, output: &Path) -> Result<(), pulisynth::Error> {
        let z_star = gain.table().z_star();
        let text = format!(
            "ok, tested: the search was cut short, and {} holds a verified table with Z* = {z_star}.\n",
            output.display()
        );
        let mut report = Report::new(Status::Ok, text);
        report.set("evidence", "tested");
        report.set("unproved", "the search was cut short; `verify` says whether there is a proof");
        report.set("z_star", z_star);
        report.set("points", points);
        let mut control = self.session.grace();
        (control.deadline, control.listener) = (Some(Instant::now() + WORDING), None);
        if is_stream(output) { Ok(()) } else { self.session.secure(report, || gain.save(output, &control).map(drop)) }
    }

    fn path(&self, suffix: &str) -> Option<PathBuf> {
        let mut path = self.stem.clone()?.into_os_string();
        path.push(format!(".{suffix}"));
        Some(path.into())
    }

    /// The same, but never a file that the command line names, as when an attempt is the input.
    fn spare_path(&self, suffix: &str) -> Option<PathBuf> {
        std::iter::successors(self.path(suffix), |path| Some(beside(path, "next")))
            .find(|path| !self.session.files.names(path))
    }

    /// Writes whatever the search left besides an answer.
    pub fn leave(
        &self,
        attempt: Option<&(Document, f64)>,
        certificate: Option<&Certificate>,
        cut_short: bool,
        report: &mut Report,
    ) -> Result<()> {
        if let Some(((attempt, _), path)) = attempt.zip(self.spare_path("unfinished.tbl")) {
            attempt.save(&path, &self.session.control)?;
            report.say(format!("Wrote that attempt to {}.", path.display()));
            report.set("unfinished", path.display().to_string());
        }
        if let Some(stale) =
            self.spare_path("unfinished.tbl").filter(|_| report.status == Status::Ok && attempt.is_none())
        {
            // There is usually none.
            _ = std::fs::remove_file(stale);
        }
        if let Some((certificate, path)) = certificate.zip(self.spare_path("certificate.json")) {
            certificate.save(&path)?;
            report.say(format!("Wrote the proof to {}; `pulisynth check` confirms it.", path.display()));
            report.set("certificate", path.display().to_string());
        }
        report.set("proposers", self.session.control.statistics());
        if let Some(path) = &self.transcript {
            write_file(path, self.session.transcript().as_bytes())
                .unwrap_or_else(|error| report.fail(error.to_string()));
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
