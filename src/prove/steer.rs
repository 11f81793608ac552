//! Breeds mazes towards one view.
//!
//! It keeps a maze for each view that differs from the target in at most two places, and changes those
//! mazes around the cell on which the view was read. A rare near miss thus gets as many turns as a common
//! one, and a run that reads `8 0 8 1 -1` is soon bred from those that read `8 0 8 1 8` or `8 0 8 0 -1`.

use crate::control::{Control, Random};
use crate::mazes::{Bounds, mutate_around};
use crate::model::{Maze, Table, View};
use crate::sim::{Outcome, Runner, STEP_LIMIT};
use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;
use std::cell::Cell;

/// The most places in which a near miss differs from the target.
const NEAR: usize = 2;
/// The most rows and columns of a fresh maze. Small mazes are quick, and mutation can still enlarge them.
const FRESH_SIDE: usize = 9;
/// Breeding a maze costs as much as this many steps.
const BREEDING: u64 = 400;

#[derive(Clone, Copy)]
struct NearMiss {
    maze: Maze,
    cell: u8,
}

pub struct Steering<'a> {
    table: &'a Table,
    bounds: Bounds,
    tolerated: Outcome,
    target: View,
    runner: Runner,
    random: Random,
    /// By how many places they miss.
    misses: [Vec<NearMiss>; NEAR + 1],
    places: FxHashMap<View, usize>,
}

fn distance(one: View, other: View) -> usize {
    one.0.into_iter().zip(other.0).filter(|(one, other)| one != other).count()
}

impl<'a> Steering<'a> {
    pub fn new(
        table: &'a Table,
        bounds: Bounds,
        tolerated: Outcome,
        target: View,
        random: Random,
        control: &Control,
    ) -> Self {
        let (runner, misses, places) = (Runner::new(table.z_star(), control), Default::default(), Default::default());
        Steering { table, bounds, tolerated, target, runner, random, misses, places }
    }

    /// Begins with the mazes that are known to read views like the target. Returns one that fails.
    pub fn begin<'b>(&mut self, reached: impl Iterator<Item = (&'b View, &'b Maze)>) -> Option<Maze> {
        let target = self.target;
        reached.filter(|read| distance(*read.0, target) <= NEAR).map(|read| *read.1).find(|maze| self.fails(maze))
    }

    /// Looks for a failing maze, for about this many steps.
    pub fn search(&mut self, steps: u64, control: &Control) -> Option<Maze> {
        let end = self.runner.work + steps;
        while self.runner.work < end && !control.stopped() {
            self.runner.work += BREEDING;
            let maze = self.breed();
            if self.fails(&maze) {
                return Some(maze);
            }
        }
        None
    }

    fn breed(&mut self) -> Maze {
        let random = &mut self.random;
        let apart = [0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, NEAR + 1][random.random_range(0..12)];
        let Some(parent) = self.misses.iter().skip(apart).find_map(|misses| misses.choose(random)) else {
            return self.bounds.draw(FRESH_SIDE, random);
        };
        let is_local = random.random_ratio(2, 3);
        let local = is_local.then(|| mutate_around(&parent.maze, parent.cell.into(), self.bounds.class, random));
        local.flatten().unwrap_or_else(|| self.bounds.mutate(&parent.maze, random))
    }

    fn fails(&mut self, maze: &Maze) -> bool {
        let cell = Cell::new(0);
        // The runner then asks for each view once.
        self.runner.forget();
        let answer = |view| {
            if let Some(misses) = self.misses.get_mut(distance(view, self.target)) {
                let miss = NearMiss { maze: *maze, cell: cell.get() };
                let place = *self.places.entry(view).or_insert(misses.len());
                if place == misses.len() {
                    misses.push(miss);
                } else if maze.bulk().0 <= misses[place].maze.bulk().0.max(FRESH_SIDE * FRESH_SIDE * 2 / 3) {
                    misses[place] = miss;
                }
            }
            self.table.get(view)
        };
        self.runner.walk(maze, STEP_LIMIT, answer, |at| cell.set(at)).outcome > self.tolerated
    }
}
