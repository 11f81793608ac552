//! `hint`: what is wrong, a little at a time.
//!
//! | Level | Adds |
//! |---|---|
//! | 1 | the smallest failing maze, and what goes wrong on it |
//! | 2 | the first step that goes wrong |
//! | 3 | the line |
//! | 4 | the edit |
//!
//! From level 2 on, every level makes the same repair, so that their hints fit together.

use super::repair::repair_for;
use crate::control::Control;
use crate::document::Document;
use crate::engine::{Editing, Request, Synthesis};
use crate::error::Result;
use crate::model::{Maze, Table};
use crate::sim::Outcome;
use crate::sim::reference::{self, Robot, Step};
use crate::verify::{Scope, Verdict, smallest_like, verify};
use serde::Serialize;

/// Why a step is named as the first that goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The run leaves that of the mended table there.
    Repair,
    /// The run ends there, on an undefined view or an invalid move.
    Stuck,
    /// The loop begins there.
    Loop,
    /// It is the last to paint a cell that breaks a requirement.
    Paint,
    /// It is the last.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct WrongStep {
    /// Counted from 1.
    pub number: usize,
    pub step: Step,
    pub basis: Basis,
}

/// All that is known of a fault, up to some level. [`Report::of_hint`](crate::Report::of_hint) tells it.
#[derive(Clone, Debug)]
pub struct Hint {
    pub(crate) level: u8,
    pub(crate) verdict: Verdict,
    pub(crate) wrong_step: Option<WrongStep>,
    pub(crate) repair: Synthesis,
}

/// The first step on `maze` at which `mended` does otherwise than `table`.
pub fn parting(table: &Table, mended: &Table, maze: &Maze) -> Option<WrongStep> {
    let mut steps = reference::trace(table, maze).1.into_iter().zip(1..);
    let (step, number) = steps.find(|(step, _)| mended.get(step.view) != step.instruction)?;
    Some(WrongStep { number, step, basis: Basis::Repair })
}

/// Without a repair, the step by which the run has surely gone wrong.
fn latest_wrong_step(table: &Table, maze: &Maze) -> Option<WrongStep> {
    let (run, steps) = reference::trace(table, maze);
    let (place, basis) = match (run.outcome, reference::find_loop(table, maze)) {
        (Outcome::Undefined | Outcome::InvalidMove, _) => (steps.len() - 1, Basis::Stuck),
        (_, Some(repeating)) => (repeating.step as usize - 1, Basis::Loop),
        (Outcome::TooManySteps, _) => (steps.len() - 1, Basis::End),
        _ => {
            let (sites, pass) = (Robot::after(&run, maze).sites(), &maze.task().statement().pass);
            let broken = sites.iter().filter(|(_, site)| pass.iter().any(|requirement| !requirement.holds(site)));
            let painted = broken.filter_map(|(cell, _)| steps.iter().rposition(|step| step.position == *cell));
            painted.min().map_or((steps.len() - 1, Basis::End), |place| (place, Basis::Paint))
        }
    };
    Some(WrongStep { number: place + 1, step: *steps.get(place)?, basis })
}

/// Finds as much of what is wrong with `document` as `level`, from 1 to 4, will tell.
pub fn hint(document: &Document, scope: &Scope, level: u8, control: &Control) -> Result<Hint> {
    let is_refused = document.submission().is_some_and(|submission| submission.recording.violations > 0);
    let verdict = if is_refused { Verdict::default() } else { verify(document.table(), scope, false, control) };
    let mut hint = Hint { level: level.clamp(1, 4), verdict, wrong_step: None, repair: Synthesis::default() };
    if let Some(maze) = hint.verdict.counterexamples.first_mut() {
        *maze = smallest_like(maze, document.table(), scope, control);
    }
    let maze = hint.verdict.counterexamples.first().copied();
    if level < 2 || maze.is_none() && !(is_refused && level > 2) {
        return Ok(hint);
    }
    if document.rule_file().is_none_or(|file| file.holes == 0) {
        let request = Request { scope: scope.clone(), editing: Editing::SourceFirst, ..Request::default() };
        // The search's progress and warnings could give the answer away.
        hint.repair = repair_for(document, &request, &Control { listener: None, warner: None, ..control.clone() })?;
    }
    if let Some(maze) = maze {
        let parted = hint.repair.answer.as_ref().and_then(|mended| parting(document.table(), mended.table(), &maze));
        hint.wrong_step = parted.or_else(|| latest_wrong_step(document.table(), &maze));
    }
    Ok(hint)
}
