//! Breeds mazes towards some views.
//!
//! It keeps the latest maze for each view that differs from a target in at most two places, and changes those
//! mazes around the cell on which the view was read. A rare near miss thus gets as many turns as a common
//! one, and a run that reads `8 0 8 1 -1` is soon bred from those that read `8 0 8 1 8` or `8 0 8 0 -1`.

use crate::control::{Control, Random};
use crate::mazes::{Bounds, mutate_around};
use crate::model::{MAX_SIDE, Maze, Space, View};
use crate::sim::{Board, Ending, Feed, Outcome, Program};
use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

/// The most places in which a near miss differs from a target.
const NEAR: usize = 2;
/// A far miss that has been read this often is no longer watched, since watching slows the simulator.
const COMMON: u64 = 200;
/// Breeding a maze costs as much as this many steps of the fast simulator, and noting a near miss as this.
const BREEDING: u64 = 1500;
const NOTING: u64 = 30;

struct NearMiss {
    maze: Maze,
    cell: u8,
    reads: u64,
}

pub struct Steering<'a> {
    bounds: Bounds,
    tolerated: Outcome,
    space: Space,
    random: Random,
    control: &'a Control,
    targets: Vec<View>,
    /// Mazes to run before any is bred.
    waiting: Vec<Maze>,
    /// By how many places they miss.
    misses: [Vec<NearMiss>; NEAR + 1],
    /// For the number of a view, where its near miss is.
    places: FxHashMap<usize, (usize, usize)>,
    work_left: u64,
    failing: Option<Maze>,
}

fn distance(one: View, other: View) -> usize {
    one.0.into_iter().zip(other.0).filter(|(one, other)| one != other).count()
}

impl<'a> Steering<'a> {
    /// `known` has views that runs have read, each with a maze that reads it.
    pub fn new(
        targets: &[View],
        known: &[(View, Maze)],
        (bounds, tolerated): (Bounds, Outcome),
        space: Space,
        random: Random,
        control: &'a Control,
    ) -> Steering<'a> {
        let is_near = |view: View| targets.iter().any(|&target| distance(view, target) <= NEAR);
        let waiting = known.iter().filter(|read| is_near(read.0)).map(|read| read.1).collect();
        let (targets, misses, places) = (targets.to_vec(), Default::default(), Default::default());
        Steering {
            bounds,
            tolerated,
            space,
            random,
            control,
            targets,
            waiting,
            misses,
            places,
            work_left: 0,
            failing: None,
        }
    }

    /// Looks for a maze that `program` fails, for about this many steps.
    pub fn search(&mut self, mut program: Program, steps: u64) -> Option<Maze> {
        self.work_left = steps;
        program.watch_all();
        program.run_all(self);
        self.failing
    }

    fn breed(&mut self) -> Maze {
        let random = &mut self.random;
        // Of 20 mazes, 14 come from the nearest misses, 5 from the farthest, and 1 is fresh.
        let apart = match random.random_range(0..20) {
            0..7 => 0,
            7..14 => 1,
            14..19 => NEAR,
            _ => NEAR + 1,
        };
        let Some(parent) = self.misses.iter().skip(apart).find_map(|misses| misses.choose(random)) else {
            return self.bounds.draw(MAX_SIDE, random);
        };
        let is_local: bool = random.random();
        let local = is_local.then(|| mutate_around(&parent.maze, parent.cell.into(), self.bounds.class, random));
        local.flatten().unwrap_or_else(|| self.bounds.mutate(&parent.maze, random))
    }
}

impl Feed for Steering<'_> {
    fn next(&mut self) -> Option<Maze> {
        let goes_on = self.work_left > 0 && self.failing.is_none() && !self.control.stopped();
        goes_on.then(|| self.waiting.pop().unwrap_or_else(|| self.breed()))
    }

    fn done(&mut self, maze: &Maze, ending: Ending, _: &Board) {
        let work = u64::from(ending.steps) + BREEDING;
        self.work_left = self.work_left.saturating_sub(work);
        if ending.outcome > self.tolerated {
            self.failing.get_or_insert(*maze);
        }
    }

    fn read(&mut self, index: usize, maze: &Maze, cell: u8) -> bool {
        self.work_left = self.work_left.saturating_sub(NOTING);
        if let Some(&(apart, place)) = self.places.get(&index) {
            let miss = &mut self.misses[apart][place];
            *miss = NearMiss { maze: *maze, cell, reads: miss.reads + 1 };
            return apart < NEAR || miss.reads < COMMON;
        }
        let view = self.space.view(index);
        let apart = self.targets.iter().map(|&target| distance(view, target)).min().unwrap_or(usize::MAX);
        if let Some(misses) = self.misses.get_mut(apart) {
            self.places.insert(index, (apart, misses.len()));
            misses.push(NearMiss { maze: *maze, cell, reads: 1 });
        }
        apart <= NEAR
    }
}
