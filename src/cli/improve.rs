use super::Session;
use super::common::Tuning;
use super::job::Job;
use super::options::Resuming;
use anyhow::{Result, bail};
use pulisynth::{Class, Document, Format, Report, Score, improve};
use std::path::PathBuf;

/// Raise a table's contest score: mend it, add a missing clean-up, and take fewer colours
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pulisynth improve robot.cpp -o best.cpp")]
pub struct Arguments {
    /// The table
    table: PathBuf,
    /// Where to write the answer; each gain is saved at once
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    resuming: Resuming,
    #[command(flatten)]
    pub tuning: Tuning,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        if session.scope.class != Class::General {
            bail!("`improve` is about all five subtasks; for one class, use `repair` or `minimize`");
        }
        let format = Format::check_output(&self.output)?;
        let input = Document::load_to_mend(&self.table, &session.control)?;
        let job = Job::new(Default::default(), &self.resuming, &self.tuning, Job::stem(&self.output), session)?;
        let keep = &mut |gain: &Document, score: &Score| job.keep(gain, Some(score.points), &self.output);
        let result = improve(&input, Some(format), &job.request, &job.control, keep)?;
        session.conclude();
        let mut report = Report::of_improvement(&input, &result);
        if let Some((answer, _)) = &result.answer {
            session.save(answer, &self.output, &mut report)?;
        }
        job.leave(None, None, result.reason.is_some(), &mut report)?;
        Ok(report)
    }
}
