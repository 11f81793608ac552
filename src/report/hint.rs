//! The report of `hint`. No level says anything that is the next one's to tell, in its text or its fields.

use super::change::changed_lines;
use super::diagnosis::diagnosis;
use super::runs::{Locator, describe, draw};
use super::text::Report;
use crate::control::Control;
use crate::document::Document;
use crate::engine::Status;
use crate::error::Error;
use crate::jobs::{Basis, Hint, WrongStep};
use crate::model::Maze;
use crate::sim::{reference, run};
use crate::verify::Scope;
use serde_json::json;

/// What each level above the first adds.
const ADDED: [&str; 3] = ["the first step that goes wrong", "the line", "the edit"];

impl Report {
    /// What `hint` has found of `document`, as far as its level tells.
    pub fn of_hint(document: &Document, scope: &Scope, hint: &Hint, control: &Control) -> Report {
        let mut report = Report::new(Status::Failed, "");
        if let Some(violation) = document.violation(control) {
            report.refusal(&violation, hint.level);
        } else if let Some(maze) = hint.verdict.counterexamples.first() {
            report.symptom(document, maze);
            hint.wrong_step.iter().for_each(|wrong| report.wrong_step(wrong));
            if hint.level >= 3 {
                document.locate(control);
                report.wrong_line(document, hint);
            }
        } else {
            report = Report::of_verdict(document, scope, &hint.verdict);
            report.set("level", hint.level);
            return report;
        }
        match (ADDED.get(usize::from(hint.level) - 1), &hint.repair.answer) {
            (Some(next), _) => report.say(format!("\n`--level {}` adds {next}.", hint.level + 1)),
            (None, Some(answer)) => {
                report.say("\nThis edit mends it:");
                report.change(document, answer, scope, &hint.repair);
            }
            (None, None) => report.say("\nNo edit was found; `repair` searches for longer."),
        }
        report.set("level", hint.level);
        report.set("class", scope.class);
        report
    }

    /// A crash, or a call that the grader refuses, is an error, as in `verify`. Its own words name the line, and may name the cure.
    fn refusal(&mut self, violation: &Error, level: u8) {
        let said = if level >= 3 {
            violation.to_string()
        } else {
            "the program crashes, or makes a call of set_instruction that the grader refuses, so the robot takes no step.".into()
        };
        self.fail(said);
        if let (Error::Line { line, .. }, 3..) = (violation, level) {
            self.set("line", line);
        }
    }

    /// The maze and what goes wrong on it, with no number of a step.
    fn symptom(&mut self, document: &Document, maze: &Maze) {
        let run = run(document.table(), maze);
        self.say(format!("failed on this maze, the smallest found:\n{maze}"));
        let diagnosis = if reference::find_loop(document.table(), maze).is_some() {
            "It loops for ever.".into()
        } else {
            self.say(format!("The grid at the end, with the robot in brackets:\n{}\n", draw(&run)));
            diagnosis(&run, maze, None)
        };
        self.say(format!("{}. {diagnosis}", run.outcome));
        self.set("diagnosis", diagnosis);
        self.set("outcome", run.outcome);
        self.set("counterexample", json!({"maze": maze.to_string(), "outcome": run.outcome, "cause": run.cause}));
    }

    fn wrong_step(&mut self, &WrongStep { number, step, basis }: &WrongStep) {
        let (row, column) = step.position;
        let unmended = "No repair was found, so an earlier step may be the one at fault.";
        self.say(match basis {
            Basis::Repair => format!("\nStep {number} is the first that a mended table does otherwise."),
            Basis::Stuck => format!("\nThe run ends at step {number}. {unmended}"),
            Basis::Loop => format!("\nThe loop begins at step {number}. {unmended}"),
            Basis::Paint => format!("\nStep {number} leaves a cell wrong for good. {unmended}"),
            Basis::End => format!("\nStep {number} is the last. {unmended}"),
        });
        let answer = step.instruction.map_or("no entry".into(), |it| format!("`{it}`"));
        self.say(format!("The robot is at ({row},{column}) and sees {}; the table has {answer}.", describe(step.view)));
        self.set("first_wrong_step", number);
        self.set("step_basis", basis);
        self.set("position", step.position);
        self.set("view", step.view);
    }

    /// Where the repair edits, or else the line that answers the wrong step, or else the likeliest suspect.
    fn wrong_line(&mut self, document: &Document, hint: &Hint) {
        let locator = Locator::new(document);
        let changed =
            hint.repair.answer.as_ref().map_or(Vec::new(), |answer| changed_lines(&document.lines(), &answer.lines()));
        let answering = hint.wrong_step.and_then(|wrong| locator.line(wrong.step.view));
        let edited = changed
            .iter()
            .filter(|line| !line.is_new)
            .map(|line| line.number)
            .min_by_key(|&line| Some(line) != answering);
        let beside = changed.first().map(|line| line.number).filter(|&line| line <= document.lines().len());

        let suspect = hint.repair.suspects.first().map(|suspect| suspect.line);
        let known = [
            (edited, "The repair edits"),
            (beside, "Something is missing just before"),
            (answering, "That step comes from"),
            (suspect, "The likeliest suspect is"),
        ];
        match known.into_iter().find_map(|(line, words)| Some((line?, words))) {
            Some((line, words)) => {
                self.say(format!("\n{words} {}", locator.quote(line)));
                self.set("line", line);
            }
            None if locator.knows_lines() => self.say("\nNo line answers that view: a case is missing."),
            None => self.say("\nThis table has no lines to name; look at its entry for that view."),
        }
    }
}
