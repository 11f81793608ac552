//! What is asked of each cell when the robot stops. Only this file knows what a right grid is.
//!
//! If no cell has a flaw, every 1 leads by parents that are 1 to the start, and the 1s never fork. So they
//! are one chain down the depths, and it ends on the goal: a shortest path.

use super::cell::{Cell, Face, Side};
use crate::sim::Outcome;
use thiserror::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Flaw {
    #[error("the goal is not 1")]
    GoalUnmarked,
    #[error("a cell is left above 1")]
    Leftover,
    #[error("a 1 is cut off from the start")]
    Orphan,
    #[error("the 1s fork")]
    Fork,
    #[error("the 1s go on past the goal")]
    PastGoal,
}

/// What may be wrong with a cell at the stop. `may_show(side, test)` says whether the neighbour on that
/// side may show a face that passes the test.
pub fn flaws(cell: &Cell, outcome: Outcome, may_show: impl Fn(Side, fn(&Face) -> bool) -> bool) -> Vec<Flaw> {
    let shape = cell.shape;
    let has_parent = shape.free_sides().any(|side| shape.is_parent(side) && !may_show(side, |face| face.colour != 1));
    let children = shape.free_sides().filter(|&side| shape.is_child(side) && may_show(side, |face| face.colour == 1));
    let (is_one, children) = (cell.colour == 1, children.count());
    let found = [
        (Flaw::GoalUnmarked, shape.is_goal() && !is_one),
        (Flaw::Leftover, cell.colour > 1 && outcome == Outcome::Pass),
        (Flaw::Orphan, is_one && !shape.is_start() && !has_parent),
        (Flaw::Fork, is_one && children > 1),
        (Flaw::PastGoal, is_one && shape.is_goal() && children > 0),
    ];
    found.into_iter().filter_map(|(flaw, is_there)| is_there.then_some(flaw)).collect()
}
