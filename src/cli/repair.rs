use super::Session;
use super::job::{Guidance, Job, Searching};
use anyhow::Result;
use pulisynth::{
    Document, Editing, Format, Reduction, Report, Synthesis, check_writable, random_mazes, repair, replay, write_file,
};
use std::path::PathBuf;

/// Change a wrong table, as little as possible, until it passes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth repair robot.cpp -o fixed.cpp --replay fix.html\n  pulisynth repair mine.rules -o fixed.rules --maze hard.txt\n  pulisynth repair robot.cpp -o best.cpp --minimize"
)]
pub struct Arguments {
    /// The wrong table
    table: PathBuf,
    /// Where to write the answer
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    /// From .cpp to .cpp, change only this [default: the source, and failing that the table]
    #[arg(long, value_enum, value_name = "WHAT")]
    edit: Option<Part>,
    /// Then minimise its colours
    #[arg(long, alias = "minimise")]
    minimize: bool,
    /// Write a web page that plays the failing maze before and after
    #[arg(long, value_name = "OUT.html")]
    replay: Option<PathBuf>,
    #[command(flatten)]
    guidance: Guidance,
    #[command(flatten)]
    pub searching: Searching,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Source,
    Table,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        self.replay.as_deref().map(check_writable).transpose()?;
        let format = Format::check_output(&self.output)?;
        let input = Document::load_to_mend(&self.table, &session.control)?;
        let mut job = self.searching.job_for(&self.output, Some(&self.guidance), session)?;
        job.request.editing = match self.edit {
            Some(Part::Source) => Editing::Source,
            None if format == Format::Cpp => Editing::SourceFirst,
            _ => Editing::Table,
        };
        if let Some(violation) = input.violation(&session.control) {
            session.warn(&format!("{violation}; this is mended like any other fault"));
        }
        let result = repair(&input, &job.request, &session.control)?;
        let mut unwritten = None;
        if let Some((path, answer)) = self.replay.as_ref().zip(result.answer.as_ref()) {
            let mut others = job.request.scope.mazes.iter().copied().chain(random_mazes(
                session.scope.class,
                None,
                &session.control,
            )?);
            [&input, answer].iter().for_each(|document| document.locate(&session.control));
            let name = format!("Before: {}", self.table.display());
            let maze = result.counterexample.or(others.next()).expect("mazes never run out");
            unwritten =
                write_file(path, replay(&[(&name, &input), ("After", answer)], &maze, &session.grace()).as_bytes())
                    .err();
        }
        // The answer is worth more than its replay.
        let mut report = self.conclude(&input, &result, job)?;
        unwritten.iter().for_each(|error| report.fail(error.to_string()));
        Ok(report)
    }

    fn conclude(&self, input: &Document, result: &Synthesis, mut job: Job) -> Result<Report> {
        let session = job.session;
        let Some(repaired) = result.answer.as_ref().filter(|_| self.minimize) else {
            return job.conclude(input, result, &self.output);
        };
        let mut report = Report::of_synthesis(input, &job.request.scope, result);
        // The checkpoint is the repair's, and holds the minimising as a part of that.
        job.request.checkpoint = job.request.checkpoint.map(|checkpoint| checkpoint.for_part("minimize"));
        let mut smaller = super::minimize::descend(repaired, true, Reduction::default(), &job, &self.output)?;
        if smaller.answer.is_none() && smaller.counterexample.is_none() {
            session.warn("no time was left to minimise");
            return job.conclude(input, result, &self.output);
        }
        smaller.effort += result.effort;
        report.then(job.conclude(repaired, &smaller, &self.output)?);
        Ok(report)
    }
}
