//! A failing maze that is small enough to follow by hand.
//!
//! Shrinking removes what it can from one maze, and often ends at a 7x6 one where a 4x4 one of another shape would
//! do. So every small maze is tried first, and failing that the shrunk one is varied and shrunk again.

use super::scope::Scope;
use crate::control::Control;
use crate::mazes::small;
use crate::model::{Maze, Table};
use crate::sim::Runner;

const VARIATIONS: usize = 2000;
/// The most steps that all this may take.
const WORK: u64 = 100_000_000;

/// The smallest maze found that counts in `scope` because `maze` does, and has the same outcome.
pub fn smallest_like(maze: &Maze, table: &Table, scope: &Scope, control: &Control) -> Maze {
    let Some(class) = scope.class_of(maze) else { return *maze };
    let mut runner = Runner::new(table.z_star(), control);
    let (outcome, mut work) = (runner.run(maze, |view| table.get(view)).outcome, 0);
    let mut is_alike = |other: &Maze| {
        work < WORK && !control.stopped() && {
            let ending = runner.run(other, |view| table.get(view));
            work += u64::from(ending.steps);
            ending.outcome == outcome
        }
    };
    let mut smaller = small(class, scope.task).iter().take_while(|other| other.bulk() <= maze.bulk());
    if let Some(found) = smaller.find(|other| scope.contains(other) && is_alike(other)) {
        return *found;
    }
    let (mut best, random) = (scope.shrink(maze, &mut is_alike), &mut control.random(0x5a11));
    for _ in 0..VARIATIONS {
        let varied = scope.mutate(&best, random);
        if varied != best && is_alike(&varied) {
            best = std::cmp::min_by_key(scope.shrink(&varied, &mut is_alike), best, Maze::bulk);
        }
    }
    best
}
