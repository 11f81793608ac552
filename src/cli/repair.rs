use super::Session;
use super::job::{Guidance, Job, Searching};
use anyhow::Result;
use pulisynth::front_end::{check_writable, write_file};
use pulisynth::{Document, Editing, Format, Reduction, Report, Synthesis, repair, replay};
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// Change a wrong table, as little as possible, until it passes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth repair robot.cpp --lines 20-45\n  pulisynth repair robot.cpp -o fixed.cpp --replay fix.html\n  pulisynth repair mine.rules -o fixed.rules --maze hard.txt\n  pulisynth repair robot.cpp -o best.cpp --minimize"
)]
pub struct Arguments {
    /// The wrong table
    table: PathBuf,
    /// Where to write the answer [default: show the change, and write nothing]
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Edit only these lines of a submission; may be repeated
    #[arg(long, value_name = "A-B", value_parser = lines)]
    lines: Vec<RangeInclusive<usize>>,
    /// From .cpp to .cpp, change only this [default: the source, and failing that the table]
    #[arg(long, value_enum, value_name = "WHAT")]
    edit: Option<Edited>,
    /// Then minimise its colours
    #[arg(long, alias = "minimise", requires = "output")]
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
enum Edited {
    Source,
    Table,
}

fn lines(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let lines = first.trim().parse().ok().zip(last.trim().parse().ok()).map(|(first, last)| first..=last);
    lines
        .filter(|lines| *lines.start() > 0 && !lines.is_empty())
        .ok_or("expected a line from 1 up, or a range as in 20-45")
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        self.replay.as_deref().map(check_writable).transpose()?;
        let format = self.output.as_deref().map(Format::check_output).transpose()?;
        let input = Document::load_to_mend(&self.table, &session.control)?;
        let mut job = self.searching.job(Some(&self.guidance), self.output.as_deref().and_then(Job::stem), session)?;
        job.request.lines = self.lines.clone();
        job.request.editing = match self.edit {
            Some(Edited::Source) => Editing::Source,
            _ if format.is_some_and(|format| format != Format::Cpp) => Editing::Table,
            Some(Edited::Table) => Editing::Cases,
            None => Editing::SourceFirst,
        };
        if let Some(violation) = input.violation(&session.control) {
            session.warn(&format!("{violation}; this is mended like any other fault"));
        }
        let result = repair(&input, &job.request, &job.control)?;
        let mut unwritten = None;
        if let Some((path, answer)) = self.replay.as_ref().zip(result.answer.as_ref()) {
            let mut others = job.request.scope.mazes.iter().copied().chain(session.scope.task.random_mazes(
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
        let Some(output) = &self.output else {
            session.conclude();
            let mut report = Report::of_synthesis(input, &job.request.scope, result);
            if result.answer.as_ref().is_some_and(|answer| answer.table() != input.table() || !result.edits.is_empty())
            {
                report.say("Nothing was written; `-o FILE` saves the repair.");
            }
            return job.leave(None, None, result.reason.is_some(), &mut report).map(|()| report);
        };
        let Some(repaired) = result.answer.as_ref().filter(|_| self.minimize) else {
            return job.conclude(input, result, output);
        };
        let mut report = Report::of_synthesis(input, &job.request.scope, result);
        // The checkpoint is the repair's, and holds the minimising as a part of that.
        job.request.checkpoint = job.request.checkpoint.map(|checkpoint| checkpoint.for_part("minimize"));
        let mut smaller = super::minimize::descend(repaired, true, Reduction::default(), &job, output)?;
        if smaller.answer.is_none() && smaller.counterexample.is_none() {
            session.warn("no time was left to minimise");
            return job.conclude(input, result, output);
        }
        smaller.effort += result.effort;
        report.then(job.conclude(repaired, &smaller, output)?);
        Ok(report)
    }
}
