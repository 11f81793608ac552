//! Run clauses over edits: the cheapest set of edits that explains the mazes.

use super::{Answer, Literal, Solver};
use crate::control::Control;
use std::collections::BTreeMap;

/// A failing run: it repeats whenever the edits that it `used` are on and those it `missed` are off.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunClause {
    pub used: Vec<usize>,
    pub missed: Vec<usize>,
}

/// What is known of one maze.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Demand {
    /// Sets of edits with which it has passed. It needs one of them.
    pub witnesses: Vec<Vec<usize>>,
    pub failures: Vec<RunClause>,
}

/// The edits, by number, for which their costs plus the weights of the unmet demands are least.
pub fn cheapest<'a>(
    costs: &BTreeMap<usize, u32>,
    demands: &'a BTreeMap<Demand, u32>,
    control: &Control,
) -> Option<Vec<usize>> {
    let mut solver = Solver::optimising(control);
    let on: BTreeMap<usize, Literal> = costs.keys().map(|&edit| (edit, solver.variable())).collect();
    for (edit, &cost) in costs {
        solver.charge(on[edit], cost);
    }
    let mut together: BTreeMap<&[usize], Literal> = BTreeMap::new();
    for (demand, &weight) in demands {
        let unmet = solver.variable();
        solver.charge(unmet, weight);
        let all_on = |edits: &'a Vec<usize>| {
            *together.entry(edits).or_insert_with(|| solver.all(edits.iter().map(|edit| on[edit])))
        };
        let witnesses: Vec<Literal> = demand.witnesses.iter().map(all_on).collect();
        solver.clause(witnesses.into_iter().chain([unmet]));
        for run in &demand.failures {
            solver.clause(
                run.used.iter().map(|edit| !on[edit]).chain(run.missed.iter().map(|edit| on[edit])).chain([unmet]),
            );
        }
    }
    let Answer::Model(model) = solver.solve(&[], 3000) else { return None };
    Some(on.iter().filter(|edit| solver.holds(&model, *edit.1)).map(|edit| *edit.0).collect())
}
