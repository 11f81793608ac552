//! Reports of `score` and `tests`.

use super::proofs::grounds;
use super::runs::squeezed;
use super::text::{Report, count};
use crate::engine::Status;
use crate::jobs::{ClassTests, Marks};
use crate::model::{Maze, Table, Task};
use crate::package::Package;
use crate::sim::run;
use crate::verify::{Evidence, Score, Subtask};
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

pub fn outcome(subtask: &Subtask) -> String {
    if subtask.tried { subtask.outcome.to_string() } else { "no-test".into() }
}

/// One line of comma-separated values.
fn record(fields: impl IntoIterator<Item = String>) -> String {
    // A spreadsheet must not take a file's name, or a message that begins with one, for a formula.
    let guarded = |field: String| {
        if field.len() > 1 && field.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            format!("./{field}")
        } else {
            field
        }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(fields.into_iter().map(guarded)).expect("memory accepts writes");
    String::from_utf8_lossy(&writer.into_inner().expect("memory accepts writes")).into_owned()
}

/// Turns the marks of many files into rows, as they come.
pub struct MarkSheet {
    csv: bool,
    width: usize,
    subtasks: usize,
    /// Comma-separated rows keep the files' order, so these wait for their turn.
    waiting: BTreeMap<usize, Marks>,
    next: usize,
    firsts: HashMap<String, PathBuf>,
}

impl MarkSheet {
    /// A sheet for these files, and its heading.
    pub fn new(paths: &[PathBuf], task: Task, csv: bool) -> (MarkSheet, String) {
        let width = paths.iter().map(|path| path.to_string_lossy().chars().count()).fold(5, usize::max);
        let classes = task.classes();
        let columns = classes.iter().flat_map(|class| [class.to_string(), format!("{class}_points")]);
        let heading = match csv {
            true => record(
                ["table".into(), "z_star".into()]
                    .into_iter()
                    .chain(columns)
                    .chain(["points", "same_as", "error", "seconds"].map(String::from)),
            ),
            false => {
                format!(
                    "{:width$}  Z*  {}total  seconds\n",
                    "table",
                    classes.iter().map(|class| format!("{class:19}")).collect::<String>()
                )
            }
        };
        (
            MarkSheet {
                csv,
                width,
                subtasks: classes.len(),
                waiting: BTreeMap::new(),
                next: 0,
                firsts: HashMap::new(),
            },
            heading,
        )
    }

    /// The rows that can be printed now that the file at `place` has its marks.
    pub fn add(&mut self, place: usize, marks: &Marks) -> String {
        self.waiting.insert(if self.csv { place } else { self.next }, marks.clone());
        let mut rows = String::new();
        while let Some(marks) = self.waiting.remove(&self.next) {
            self.next += 1;
            rows += &self.row(marks);
        }
        rows
    }

    /// The rows that still wait for a file that was never scored.
    pub fn rest(&mut self) -> String {
        std::mem::take(&mut self.waiting).into_values().map(|marks| self.row(marks)).collect()
    }

    fn row(&mut self, mut marks: Marks) -> String {
        marks.compare_with_earlier(&mut self.firsts);
        let (name, width) = (marks.path.display().to_string(), self.width);
        let same_as = marks.same_as.map_or(String::new(), |first| first.display().to_string());
        let shown = name.replace(char::is_control, "\u{fffd}");
        let seconds = marks.seconds.map_or(String::new(), |seconds| format!("{seconds:.2}"));
        let (failure, points) = if marks.unmarked { ("no-mark", "") } else { ("error", "0") };
        match (marks.score, self.csv) {
            (Ok(score), true) => {
                let cells = score.subtasks.iter().flat_map(|subtask| [outcome(subtask), subtask.points.to_string()]);
                record([name, score.z_star.to_string()].into_iter().chain(cells).chain([
                    score.points.to_string(),
                    same_as,
                    String::new(),
                    seconds,
                ]))
            }
            (Err(error), true) => {
                let cells = (0..self.subtasks).flat_map(|_| [failure, points].map(String::from));
                record([name, String::new()].into_iter().chain(cells).chain([
                    points.into(),
                    String::new(),
                    squeezed(&error),
                    seconds,
                ]))
            }
            (Ok(Score { points, z_star, subtasks, .. }), false) => {
                let cells: String =
                    subtasks.iter().map(|subtask| format!("{:>2} {:16}", subtask.points, outcome(subtask))).collect();
                let equal =
                    if same_as.is_empty() { same_as } else { format!("  same table as {}", squeezed(&same_as)) };
                format!("{shown:width$}  {z_star:>2}  {cells}{points:>5}  {seconds:>7}{equal}").trim_end().to_string()
                    + "\n"
            }
            (Err(error), false) => {
                let shown_lines =
                    error.lines().take(2).chain(error.lines().skip(2).filter(|line| line.starts_with("help:")));
                let cause = squeezed(&shown_lines.collect::<Vec<_>>().join(" "));
                let columns = 19 * self.subtasks - 3;
                format!("{shown:width$}   -  {points:>2} {failure:columns$}{points:>5}  {cause}\n")
            }
        }
    }
}

fn subtask_fields(score: &Score) -> Vec<Value> {
    let fields = |subtask: &Subtask| {
        let (step_bound, unproved) = grounds(subtask.evidence, subtask.step_bound, subtask.unproved.as_deref());
        json!({"class": subtask.class, "outcome": outcome(subtask), "evidence": subtask.evidence, "step_bound": step_bound, "unproved": unproved, "points": subtask.points, "maze": subtask.maze.map(|maze| maze.to_string())})
    };
    score.subtasks.iter().map(fields).collect()
}

/// Which table gets which outcome on which test, as comma-separated values.
pub fn matrix(tables: &[(String, &Table)], tests: &[(String, Maze)]) -> String {
    let row = |(name, table): &(String, &Table)| {
        record([name.clone()].into_iter().chain(tests.iter().map(|test| run(table, &test.1).outcome.to_string())))
    };
    record(["table".into()].into_iter().chain(tests.iter().map(|test| test.0.clone())))
        + &tables.iter().map(row).collect::<String>()
}

impl Report {
    /// The fields for `all`, whose rows a [`MarkSheet`] gives. One table gets a line for each subtask if `in_detail`.
    pub fn of_marks(all: &[Marks], in_detail: bool) -> Report {
        let mut report = Report::new(Status::Ok, "");
        let row = |marks: &Marks| {
            let mut row = match &marks.score {
                Ok(score) => {
                    json!({"points": score.points, "z_star": score.z_star, "subtasks": subtask_fields(score), "mazes": score.mazes})
                }
                Err(error) => json!({"points": (!marks.unmarked).then_some(0), "error": error}),
            };
            row["table"] = marks.path.display().to_string().into();
            marks.seconds.iter().for_each(|&seconds| row["seconds"] = seconds.into());
            marks.same_as.iter().for_each(|first| row["same_as"] = first.display().to_string().into());
            row
        };
        if let [Marks { score: Ok(score), seconds, .. }] = all {
            if in_detail {
                score.subtasks.iter().zip(1..).for_each(|(subtask, number)| report.subtask(number, subtask));
                report.text += &format!("{:28} {:>3}\n", format!("total, with Z* = {}", score.z_star), score.points);
                seconds.iter().for_each(|seconds| report.say(format!("It took {seconds:.2} s to set its table.")));
            }
            report.set("seconds", seconds);
            report.set("points", score.points);
            report.set("z_star", score.z_star);
            report.set("subtasks", subtask_fields(score));
        }
        let judged =
            || all.iter().filter(|marks| marks.same_as.is_none()).filter_map(|marks| marks.score.as_ref().ok());
        report.set("tables", all.iter().map(row).collect::<Vec<_>>());
        report.scores_evidence(&all.iter().filter_map(|marks| marks.score.as_ref().ok()).collect::<Vec<_>>());
        report.set("mazes", judged().map(|score| score.mazes).sum::<u64>());
        report.set("steps", judged().map(|score| score.steps).sum::<u64>());
        report
    }

    fn subtask(&mut self, number: usize, subtask: &Subtask) {
        let evidence = match subtask.evidence {
            None => "",
            Some(Evidence::Proved) => "  proved",
            Some(Evidence::Tested) => "  tested",
        };
        self.say(format!("{number}  {:9} {:15} {:>3}{evidence}", subtask.class, outcome(subtask), subtask.points));
    }

    /// The result of `package`.
    #[doc(hidden)]
    pub fn of_package(package: &Package) -> Report {
        let mut report = Report::of_tests(&package.tests);
        report.say("\npoints  submission");
        for entry in &package.entries {
            report.say(format!("{:>6}  {}", entry.points, entry.file));
        }
        report.set("submissions", &package.entries);
        report
    }

    /// The result of `tests`.
    pub fn of_tests(classes: &[ClassTests]) -> Report {
        let mut report = Report::new(Status::Ok, "");
        for tests in classes {
            let (number, pool) = (count(tests.mazes.len(), "test"), count(tests.pool, "maze"));
            let share = |killed: usize, of: usize| format!("{:.1}%", 100.0 * killed as f64 / of.max(1) as f64);
            let finding = match tests.kills {
                Some(kills) => format!(
                    "they kill {} of {}, and as many random mazes kill {}",
                    share(kills.killed, kills.mutants),
                    count(kills.mutants, "mutant"),
                    share(kills.killed_at_random, kills.mutants)
                ),
                None if tests.least => format!("the least for a pool of {pool}, as Z3 proved"),
                None => format!("the fewest found in a pool of {pool}, not a proved minimum"),
            };
            report.say(format!("{:9} {number}: {finding}.", tests.class));
            if tests.missed > 0 {
                report.say(format!(
                    "          With so few, {} would get more than deserved.",
                    count(tests.missed, "table")
                ));
            }
        }
        let fields = |tests: &ClassTests| json!({"class": tests.class, "tests": tests.mazes.len(), "pool": tests.pool, "least": tests.least, "missed": tests.missed, "kills": tests.kills});
        report.set("classes", classes.iter().map(fields).collect::<Vec<_>>());
        report
    }
}
