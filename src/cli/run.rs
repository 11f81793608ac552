use super::Session;
use anyhow::Result;
use pulisynth::front_end::{check_writable, write_file};
use pulisynth::{Document, Maze, Outcome, Report, Status, replay, robot_bin};
use serde_json::Value;
use std::path::PathBuf;

/// Run a table on mazes, and print each final grid as the sample grader does
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth run robot.cpp maze.txt --trace\n  pulisynth maze --size 8x8 | pulisynth run rotor - --replay run.html"
)]
pub struct Arguments {
    /// The table
    table: PathBuf,
    /// A file of mazes
    maze: PathBuf,
    /// Print every step first
    #[arg(long)]
    trace: bool,
    /// Write a web page that plays the first failing run, or else the first run
    #[arg(long, value_name = "OUT.html")]
    replay: Option<PathBuf>,
    /// Write that run for the contest's viewer
    #[arg(long, value_name = "OUT")]
    robot_bin: Option<PathBuf>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        self.replay.iter().chain(&self.robot_bin).try_for_each(|path| check_writable(path))?;
        let mazes = session.read_mazes(&self.maze)?;
        super::options::check_fit(&self.maze, &mazes, session)?;
        if self.robot_bin.is_some() && session.scope.task.starts_anywhere() {
            anyhow::bail!("the contest's viewer always starts on the top left, so use --replay for this task");
        }
        let document = Document::load_to_run(&self.table, &session.control)?;
        if self.trace || self.replay.is_some() {
            document.locate(&session.control);
        }
        let shown = || {
            mazes
                .iter()
                .find(|maze| pulisynth::run(document.table(), maze).outcome != Outcome::Pass)
                .unwrap_or(&mazes[0])
        };
        if let Some(path) = &self.replay {
            write_file(
                path,
                replay(&[(&self.table.display().to_string(), &document)], shown(), &session.control).as_bytes(),
            )?;
        }
        if let Some(path) = &self.robot_bin {
            write_file(path, &robot_bin(document.table(), shown()))?;
        }
        session.conclude();
        if session.common.json {
            self.as_json(&document, &mazes, session)
        } else {
            self.as_text(&document, &mazes, session)
        }
    }

    /// A few mazes at a time, so that memory does not grow with their number, until the command is stopped.
    fn batches<'a>(
        &self,
        mazes: &'a [Maze],
        session: &'a Session,
    ) -> impl Iterator<Item = (usize, &'a [Maze])> + use<'a> {
        mazes
            .chunks(if self.trace { 1 } else { 128 })
            .enumerate()
            .take_while(|batch| batch.0 == 0 || !session.control.stopped())
    }

    fn as_text(&self, document: &Document, mazes: &[Maze], session: &Session) -> Result<Report> {
        let (mut status, mut done) = (Status::Ok, 0);
        for (index, batch) in self.batches(mazes, session) {
            let (report, outcomes) = Report::of_runs(document, batch, self.trace);
            session.note(&outcomes.join("\n"));
            session.print(if index == 0 { report.text } else { format!("\n{}", report.text) })?;
            status = if report.status == Status::Ok { status } else { report.status };
            done += batch.len();
        }
        Ok(cut_short(Report::new(status, ""), done, mazes, session))
    }

    fn as_json(&self, document: &Document, mazes: &[Maze], session: &Session) -> Result<Report> {
        let (mut totals, mut done) = (Totals::default(), mazes.len());
        for field in ["runs", "trace"].into_iter().take(1 + usize::from(self.trace)) {
            session.begin_field(field)?;
            totals = Totals::default();
            for (index, batch) in self.batches(&mazes[..done], session) {
                let mut report = Report::of_runs(document, batch, field == "trace").0;
                let list = report.take(field).unwrap_or_default().to_string();
                session.print(format!("{}{}", if index == 0 { '[' } else { ',' }, &list[1..list.len() - 1]))?;
                totals.add(report, batch.len());
            }
            session.print("]")?;
            done = totals.mazes;
        }
        Ok(cut_short(totals.report(), done, mazes, session))
    }
}

/// What the batches of runs come to.
#[derive(Default)]
struct Totals {
    mazes: usize,
    steps: u64,
    first_loop: Option<Value>,
    /// The report of the first batch that fails, or else of the last with the worst outcome.
    telling: Report,
    has_failed: bool,
    has_partial: bool,
}

impl Totals {
    fn add(&mut self, mut batch: Report, mazes: usize) {
        self.mazes += mazes;
        self.steps += batch.take("steps").and_then(|steps| steps.as_u64()).unwrap_or(0);
        self.first_loop = self.first_loop.take().or(batch.take("loop"));
        let outcome = batch.take("outcome").unwrap_or_default();
        if self.has_failed || self.has_partial && outcome == "pass" {
            return;
        }
        self.has_partial = outcome == "partial";
        self.has_failed = outcome != "partial" && outcome != "pass";
        batch.set("outcome", outcome);
        self.telling = batch;
    }

    fn report(self) -> Report {
        let mut report = self.telling;
        report.take("runs");
        report.set("mazes", self.mazes);
        report.set("steps", self.steps);
        report.set("loop", self.first_loop);
        report
    }
}

fn cut_short(mut report: Report, done: usize, mazes: &[Maze], session: &Session) -> Report {
    if done < mazes.len() {
        session.warn(&format!("stopped after {done} of {} mazes", mazes.len()));
        report.take("evidence");
        report.status = if report.status == Status::Ok { Status::Undecided } else { report.status };
    }
    report
}
