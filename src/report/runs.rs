//! Runs, drawn in text.

use super::diagnosis::diagnosis;
use super::text::{Report, count};
use crate::document::{Document, Source};
use crate::engine::Status;
use crate::model::{Maze, View};
use crate::rules::{RuleList, first_match};
use crate::sim::{Outcome, Run, reference, run};
use serde_json::json;

/// Names the line of the rules or the C++ that answers a view.
pub struct Locator<'a> {
    document: &'a Document,
    list: RuleList,
    lines: Vec<String>,
}

impl Locator<'_> {
    pub fn new(document: &Document) -> Locator<'_> {
        let list = document.rule_file().map(|file| file.list()).unwrap_or_default();
        Locator { document, list, lines: document.lines() }
    }

    /// Whether lines are known at all.
    pub fn knows_lines(&self) -> bool {
        self.document.rule_file().is_some()
            || matches!(&self.document.source, Source::Cpp(read, lines) if lines.get().is_some() && read.table == self.document.table)
    }

    /// Counted from 1.
    pub fn line(&self, view: View) -> Option<usize> {
        match &self.document.source {
            Source::Rules(file) => {
                Some(file.rules[first_match(&self.list.rules, view, &self.list.palette)?.0].line + 1)
            }
            Source::Cpp(read, lines) => lines
                .get()?
                .line(view)
                .filter(|_| read.table.get(view).is_some() && read.table.get(view) == self.document.table.get(view)),
            Source::Entries => None,
        }
    }

    /// The line with its number.
    pub fn quote(&self, line: usize) -> String {
        format!("line {line}: {}", squeezed(self.lines.get(line - 1).map_or("", String::as_str)))
    }

    pub fn rule(&self, view: View) -> Option<String> {
        self.line(view).map(|line| self.quote(line))
    }
}

/// A line of the user's with single spaces, and nothing that a terminal would act on.
pub fn squeezed(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ").replace(char::is_control, "\u{fffd}")
}

pub fn describe(view: View) -> String {
    let [own, w, s, e, n] = view.0;
    format!("own {own}, W {w}, S {s}, E {e}, N {n}")
}

/// The final grid, with `#` for obstacles, `.` for 0 and the robot in brackets.
pub fn draw(run: &Run) -> String {
    let cell = |r, c, value: i8| {
        let shown = if value > 0 {
            value.to_string()
        } else if value == 0 {
            ".".into()
        } else {
            "#".into()
        };
        if (r, c) == run.position { format!("{:>4}", format!("[{shown}]")) } else { format!("{shown:>3} ") }
    };
    let row = |(r, row): (usize, &Vec<i8>)| {
        row.iter().enumerate().map(|(c, &value)| cell(r, c, value)).collect::<String>().trim_end().to_string()
    };
    run.grid.iter().enumerate().map(row).collect::<Vec<_>>().join("\n")
}

impl Report {
    /// Shows how `document` fails `maze`: the grid, the step, the view and the cause.
    pub(super) fn failure(&mut self, document: &Document, maze: &Maze) -> Run {
        let run = run(document.table(), maze);
        let (row, column) = run.position;
        self.say(draw(&run));
        if maze.task().starts_anywhere() {
            let (row, column) = maze.start_position();
            self.say(format!("The robot began at ({row},{column})."));
        }
        self.say(format!("{} ({}) after {}, at ({row},{column})", run.outcome, run.cause, count(run.steps, "step")));
        let answer = document.table().get(run.view).map_or("no entry".into(), |it| format!("`{it}`"));
        self.say(format!("Last view: {}; it has {answer}", describe(run.view)));
        let locator = Locator::new(document);
        if let Some(rule) = locator.rule(run.view) {
            self.say(format!("Rule: {rule}"));
        }
        let repeating = reference::find_loop(document.table(), maze);
        let diagnosis = diagnosis(&run, maze, repeating);
        self.say(&diagnosis);
        self.set("diagnosis", diagnosis);
        self.set("loop", repeating);
        self.set("counterexample", json!({"maze": maze.to_string(), "outcome": run.outcome, "cause": run.cause, "step": run.steps, "position": run.position, "view": run.view, "line": locator.line(run.view)}));
        run
    }

    /// The final grid of each run as the sample grader prints it, after each step if `trace`.
    /// With the report come a line on each outcome.
    pub fn of_runs(document: &Document, mazes: &[Maze], trace: bool) -> (Report, Vec<String>) {
        let mut report = Report::default();
        let locator = Locator::new(document);
        let mut runs = Vec::<Run>::new();
        let (mut steps, mut loops) = (Vec::new(), Vec::new());
        for maze in mazes {
            report.text += if runs.is_empty() { "" } else { "\n" };
            let mut number = 0;
            // A trace stops after one turn of a loop, so it must know of that beforehand.
            let repeating = trace.then(|| reference::find_loop(document.table(), maze)).flatten();
            let run = reference::watch(document.table(), maze, |step| {
                number += 1;
                if trace && repeating.is_none_or(|it| number < it.step + it.period) {
                    let answer = step.instruction.map_or("undefined".into(), |it| it.to_string());
                    let rule = locator.rule(step.view);
                    let line = format!(
                        "{number:>6}  ({},{})  {}  ->  {answer}{}",
                        step.position.0,
                        step.position.1,
                        step.view,
                        rule.map_or(String::new(), |rule| format!("    # {rule}"))
                    );
                    report.say(&line);
                    steps.push(line.trim_start().to_string());
                }
            });
            let endless = run.outcome == Outcome::TooManySteps && loops.is_empty();
            loops.extend(repeating.or_else(|| endless.then(|| reference::find_loop(document.table(), maze))?));
            if let Some(it) = repeating {
                report.say(format!("and so on for ever, from step {} again", it.step));
            }
            for row in &run.grid {
                report.say(row.iter().map(|value| format!("{value:>2}")).collect::<Vec<_>>().join(" "));
            }
            runs.push(run);
        }
        let worst =
            runs.iter().find(|run| run.outcome > Outcome::Partial).or(runs.iter().max_by_key(|run| run.outcome));
        report.status = if worst.is_some_and(|run| run.outcome == Outcome::Pass) { Status::Ok } else { Status::Failed };
        report.set("outcome", worst.map(|run| run.outcome));
        report.set("cause", worst.map(|run| run.cause));
        report.set("grid", worst.map(|run| &run.grid));
        report.set("evidence", (report.status == Status::Ok).then_some("tested"));
        report.set("z_star", document.table().z_star());
        report.set("mazes", runs.len());
        report.set("steps", runs.iter().map(|run| u64::from(run.steps)).sum::<u64>());
        report.set(
            "runs",
            runs.iter()
                .map(|run| json!({"outcome": run.outcome, "cause": run.cause, "steps": run.steps, "grid": run.grid}))
                .collect::<Vec<_>>(),
        );
        report.set("loop", loops.first());
        report.set("trace", trace.then_some(steps));
        let place = |run: &Run| {
            if run.outcome > Outcome::WrongPath {
                format!(", at ({},{}), seeing {}", run.position.0, run.position.1, describe(run.view))
            } else {
                String::new()
            }
        };
        (
            report,
            runs.iter()
                .map(|run| format!("{} ({}) after {}{}", run.outcome, run.cause, count(run.steps, "step"), place(run)))
                .collect(),
        )
    }
}
