//! The fewest sets that between them hold every element.

use super::{Answer, Literal, Solver};
use crate::control::Control;

/// The numbers of the sets in a least cover, and among those the cheapest. `None` if Z3 gives up.
/// `holders` lists, for each element, the sets that hold it.
pub fn least_cover(costs: &[u32], holders: &[Vec<usize>], control: &Control) -> Option<Vec<usize>> {
    let mut solver = Solver::optimising(control);
    let taken: Vec<Literal> = costs.iter().map(|_| solver.variable()).collect();
    let one_more = 1 + costs.iter().max()? * holders.len() as u32;
    for (&literal, cost) in taken.iter().zip(costs) {
        solver.charge(literal, one_more + cost);
    }
    for sets in holders {
        solver.clause(sets.iter().map(|&set| taken[set]));
    }
    let Answer::Model(model) = solver.solve(&[], 100_000) else { return None };
    Some((0..costs.len()).filter(|&set| solver.holds(&model, taken[set])).collect())
}
