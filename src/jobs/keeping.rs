//! A search on one class keeps the subtasks that the input had won, if it can.

use crate::control::Control;
use crate::document::Document;
use crate::engine::{Request, Synthesis};
use crate::error::Result;
use crate::meter::CORE_SECOND;
use crate::model::{Class, Table};
use crate::verify::{Scope, score_on};

/// The work that each further search may take.
const KEEPING: u64 = 120 * CORE_SECOND;

/// Adds the points before and after to `result`. If it loses a subtask, `again` searches once more
/// with those that the input passes, and its answer is taken if it scores more.
pub fn keeping_subtasks(
    input: &Document,
    mut result: Synthesis,
    request: &Request,
    control: &Control,
    mut again: impl FnMut(&Request, &Control) -> Result<Synthesis>,
) -> Result<Synthesis> {
    let scope = &request.scope;
    if scope.class == Class::General || scope.task.classes() == [scope.class] || !scope.is_whole_class() {
        return Ok(result);
    }
    let score = |table: &Table| score_on(table, &scope.task.into(), control);
    let scored = |result: &Synthesis| score(result.answer.as_ref()?.table());
    let Some((mut after, before)) = scored(&result).and_then(|after| Some((after, score(input.table())?))) else {
        result.notes.extend(
            result.answer.iter().map(|_| "There was no time to see whether the other subtasks are kept.".into()),
        );
        return Ok(result);
    };
    let mut also: Vec<Class> = before.won().into_iter().filter(|&class| class != scope.class).collect();
    // Without the hardest of them, the others may still be kept.
    while after.lost_since(&before).iter().any(|class| also.contains(class)) && !control.stopped() {
        let wider = Request {
            scope: Scope { also: also.clone(), ..scope.clone() },
            checkpoint: request.checkpoint_for(&format!("keeping {also:?}")),
            rounds: Some(control.settings.keeping_rounds),
            ..request.clone()
        };
        let other = again(&wider, &control.within(KEEPING))?;
        result.effort += other.effort;
        if let Some(better) = scored(&other).filter(|better| better.points > after.points) {
            (after, result) = (better, Synthesis { effort: result.effort, ..other });
            break;
        }
        also.pop();
    }
    let lost: Vec<String> = after.lost_since(&before).iter().map(Class::to_string).collect();
    let points = format!("The total goes from {} points to {}", before.points, after.points);
    result.notes.push(match lost.join(", ") {
        lost if lost.is_empty() => format!("{points}, and no subtask is lost."),
        lost => format!("{points}: no such answer was found that keeps {lost}."),
    });
    Ok(Synthesis { points: Some((before.points, after.points)), ..result })
}
