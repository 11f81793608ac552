//! One colour fewer at the price of another walk: merge two colours, and repair what breaks.

use super::descent::Descent;
use crate::engine::{Answer, Budget, Found, Problem, Proposer, role};
use crate::error::Result;
use crate::model::Table;
use crate::propose::recolour::merges;
use crate::propose::repair::{Repairer, Subject};
use crate::rules::palette_of;
use crate::sorting::Sort;

/// The merges that are tried, and the rounds of the first try at each.
const MERGES: usize = 3;
const ROUNDS: usize = 4;

fn failing(repairer: &Repairer) -> f64 {
    repairer.attempt().map_or(1.0, |(_, failing)| failing)
}

/// `table` in one colour fewer, and the name of the merge. Each of the likeliest merges gets a short
/// try; where points are at stake, those that came nearest then get longer ones. `nearest` is the
/// share of its mazes that the best miss failed, and its name.
pub fn merged(
    descent: &mut Descent,
    table: &Table,
    patience: usize,
    nearest: &mut Option<(f64, String)>,
) -> Result<Option<(Found, String)>> {
    let (control, scope, top) = (descent.search.control, &descent.request.scope, table.z_star());
    let at_stake = descent.top() > scope.task.enough_colours();
    let count = if at_stake { 2 * MERGES } else { MERGES } * patience;
    let (mut names, mut problems) = (Vec::new(), Vec::new());
    for merge in merges(table, &descent.mazes(1000), count, control) {
        names.push(merge.name);
        problems.push(Problem {
            palette: palette_of(&merge.table),
            given: merge.table,
            ..Problem::free(scope.task, top - 1)
        });
    }
    let subjects: Vec<Subject> = problems.iter().map(Subject::new).collect();
    let repairers = subjects.iter().map(|subject| Repairer::new(subject, scope, control));
    let mut tries: Vec<(String, Repairer)> = names.into_iter().zip(repairers).collect();
    let mut rounds = if at_stake { 2 * ROUNDS } else { ROUNDS } * patience;
    while !tries.is_empty() && !control.stopped() {
        for (name, repairer) in &mut tries {
            let phase = format!("Z* = {top}: {name}, for {rounds} rounds");
            if let Answer::Solved(found) =
                descent.search.solve(&phase, role::REPAIR, repairer, Budget::Rounds(rounds))?
            {
                return Ok(Some((*found, name.clone())));
            }
            if repairer.attempt().is_some() && nearest.as_ref().is_none_or(|(least, _)| failing(repairer) < *least) {
                *nearest = Some((failing(repairer), name.clone()));
            }
        }
        tries.order_by(|a, b| failing(&a.1).total_cmp(&failing(&b.1)));
        tries.truncate(if at_stake { tries.len() / 2 } else { 0 });
        rounds *= 2;
    }
    Ok(None)
}
