//! Runs, drawn in text.

use super::text::{Report, count};
use crate::document::Document;
use crate::engine::Status;
use crate::model::{Maze, View};
use crate::rules::{RuleList, first_match};
use crate::sim::{Outcome, Run, reference, run};
use serde_json::json;

/// Names the line of a rule file that answers a view.
pub struct Locator<'a>(Option<(&'a crate::rules::RuleFile, RuleList)>);

impl Locator<'_> {
    pub fn new(document: &Document) -> Locator<'_> {
        Locator(document.rule_file().map(|file| (file, file.list())))
    }

    pub fn rule(&self, view: View) -> Option<String> {
        let (file, list) = self.0.as_ref()?;
        let line = file.rules[first_match(&list.rules, view, &list.palette)?.0].line;
        Some(format!("line {}: {}", line + 1, squeezed(&file.lines[line])))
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
        self.say(format!("{} ({}) after {}, at ({row},{column})", run.outcome, run.cause, count(run.steps, "step")));
        let answer = document.table().get(run.view).map_or("no entry".into(), |it| format!("`{it}`"));
        self.say(format!("Last view: {}; it has {answer}", describe(run.view)));
        if let Some(rule) = Locator::new(document).rule(run.view) {
            self.say(format!("Rule: {rule}"));
        }
        self.set("counterexample", json!({"maze": maze.to_string(), "outcome": run.outcome, "cause": run.cause, "step": run.steps, "position": run.position, "view": run.view}));
        run
    }

    /// The final grid of each run as the sample grader prints it, after each step if `trace`.
    /// With the report come a line on each outcome.
    pub fn of_runs(document: &Document, mazes: &[Maze], trace: bool) -> (Report, Vec<String>) {
        let mut report = Report::default();
        let locator = Locator::new(document);
        let mut runs = Vec::<Run>::new();
        let mut steps = Vec::new();
        for maze in mazes {
            report.text += if runs.is_empty() { "" } else { "\n" };
            let mut number = 0;
            let run = reference::watch(document.table(), maze, |step| {
                number += 1;
                if trace {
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
