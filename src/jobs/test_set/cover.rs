//! The fewest and smallest mazes on which every table gets the outcome that it deserves.

use crate::control::Control;
use crate::model::{Maze, Table};
use crate::sim::{Outcome, Runner};
use crate::smt::least_cover;
use crate::sorting::Sort;
use crate::verify::{Scope, family_sample};
use std::collections::BTreeSet;

/// The random mazes in the pool, and the variants of each maze that is known to fail a table.
const RANDOM: usize = 1500;
const VARIANTS: usize = 40;

/// What an outcome is worth: all, half or nothing.
fn level(outcome: Outcome) -> u8 {
    (outcome as u8).min(2)
}

pub struct Cover {
    pub mazes: Vec<Maze>,
    pub pool: usize,
    /// Whether Z3 showed that no fewer mazes of the pool will do.
    pub least: bool,
    /// The tables that the cap leaves without their outcome.
    pub missed: usize,
}

/// `known` are mazes of the scope that some table fails. There are at most `cap` in the cover.
pub fn cover(tables: &[&Table], scope: &Scope, known: &[Maze], cap: usize, control: &Control) -> Cover {
    let random = &mut control.random(0x7e57);
    let variants: Vec<Maze> =
        known.iter().flat_map(|maze| [*maze; VARIANTS]).map(|maze| scope.mutate(&maze, random)).collect();
    let drawn = match family_sample(scope, true, control) {
        Some(sample) => sample.iter().copied().take(RANDOM).collect(),
        None => scope.training(RANDOM, control),
    };
    let pool: BTreeSet<Maze> = known.iter().copied().chain(variants).chain(drawn).collect();
    let mut pool: Vec<Maze> = pool.into_iter().collect();
    pool.order_by_key(Maze::bulk);
    let levels = control.each(tables, |table| {
        let mut runner = Runner::new(table.z_star(), control);
        pool.iter().map(|maze| level(runner.run(maze, |view| table.get(view)).outcome)).collect::<Vec<u8>>()
    });
    let deserved: Vec<u8> = levels.iter().map(|levels| levels.iter().copied().max().unwrap_or(0)).collect();
    let flawed: Vec<usize> = (0..tables.len()).filter(|&table| deserved[table] > 0).collect();
    let exposed = |maze: usize| {
        flawed.iter().copied().filter(|&table| levels[table][maze] == deserved[table]).collect::<BTreeSet<usize>>()
    };
    // A maze is of no use if a smaller one exposes all that it does.
    let mut useful: Vec<(Maze, BTreeSet<usize>)> = Vec::new();
    for (maze, exposed) in pool.iter().enumerate().map(|(index, maze)| (*maze, exposed(index))) {
        useful.extend(useful.iter().all(|smaller| !exposed.is_subset(&smaller.1)).then_some((maze, exposed)));
    }
    let costs: Vec<u32> = useful.iter().map(|maze| maze.0.bulk().0 as u32).collect();
    let holders: Vec<Vec<usize>> =
        flawed.iter().map(|table| (0..useful.len()).filter(|&maze| useful[maze].1.contains(table)).collect()).collect();
    let least = least_cover(&costs, &holders, control).filter(|chosen| chosen.len() <= cap);
    let choice = least.clone().unwrap_or_else(|| (0..useful.len()).collect());

    // Each maze answers for the tables that none before it exposes, and is shrunk as far as those allow.
    let (mut left, mut mazes): (BTreeSet<usize>, Vec<Maze>) = (flawed.iter().copied().collect(), Vec::new());
    let mut runners: Vec<Runner> = tables.iter().map(|table| Runner::new(table.z_star(), control)).collect();
    while let Some((maze, exposed)) =
        choice.iter().rev().map(|&maze| &useful[maze]).max_by_key(|maze| maze.1.intersection(&left).count())
    {
        let own: Vec<usize> = exposed.intersection(&left).copied().collect();
        if own.is_empty() || mazes.len() == cap {
            break;
        }
        left.retain(|table| !own.contains(table));
        let mut exposes = |maze: &Maze, table: usize| {
            level(runners[table].run(maze, |view| tables[table].get(view)).outcome) >= deserved[table]
        };
        mazes.push(scope.shrink(maze, |maze| !control.stopped() && own.iter().all(|&table| exposes(maze, table))));
    }
    // A subtask needs a test even if nobody fails it.
    mazes.extend(pool.last().filter(|_| mazes.is_empty()));
    mazes.order_by_key(Maze::bulk);
    Cover { mazes, pool: pool.len(), least: least.is_some(), missed: left.len() }
}
