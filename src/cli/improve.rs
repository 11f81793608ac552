use super::Session;
use super::common::Tuning;
use super::job::Job;
use super::options::Resuming;
use anyhow::Result;
use pulisynth::{Document, Format, Report, Request, Score, improve};
use std::path::PathBuf;

/// Raise a table's score: mend it, add a missing clean-up, and take fewer colours
///
/// With --class, win that subtask, and keep those that are won.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth improve robot.cpp -o best.cpp\n  pulisynth improve robot.cpp -o more.cpp --class tree"
)]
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
        let format = Format::check_output(&self.output)?;
        let input = Document::load_to_mend(&self.table, &session.control)?;
        let mut request = Request::default();
        request.scope = session.scope.clone();
        let job = Job::new(request, &self.resuming, &self.tuning, Job::stem(&self.output), session)?;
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
