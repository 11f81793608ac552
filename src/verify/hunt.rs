//! One thread's search for failing mazes: from a list, or at random and guided by coverage.

use crate::control::{Control, Random};
use crate::mazes::{Bounds, mutate_around};
use crate::model::{Maze, Space, View};
use crate::sim::{Board, Ending, Feed, Outcome};
use rand::Rng;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A view is watched until its score reaches this: 16 for each new maze, 1 for each further read.
const WELL_READ: u32 = 1500;
/// The next view to breed a maze for is the least read and tried of this many.
const RIVALS: usize = 12;

/// What a search has seen so far.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub mazes: u64,
    pub steps: u64,
    /// Steps, with a charge for each maze and without the steps that loops skip.
    pub work: u64,
    pub failures: Vec<Maze>,
    /// The smallest maze that earned only `partial`.
    pub partial: Option<Maze>,
    /// The passing run with the most steps.
    pub longest: Option<(u32, Maze)>,
}

impl Tally {
    pub fn add(&mut self, other: Tally) {
        self.mazes += other.mazes;
        self.steps += other.steps;
        self.work += other.work;
        self.partial = self.partial.into_iter().chain(other.partial).min_by_key(Maze::bulk);
        self.longest = self.longest.max(other.longest);
        self.failures.extend(other.failures);
    }
}

/// When a search ends.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    pub work: u64,
    pub failures: usize,
    /// Outcomes up to this one do not count as failures.
    pub tolerated: Outcome,
    /// A run of more steps counts as a failure.
    pub steps: u32,
}

struct Sighting {
    view: View,
    first: Maze,
    /// The work done when the view was first read.
    found_at: u64,
    latest: Maze,
    /// Where in `latest` it was read.
    cell: u8,
    score: u32,
    /// How often `latest` was mutated.
    tries: u32,
}

/// The views that the runs have read, with the mazes that read them.
pub struct Coverage<'a> {
    bounds: Bounds,
    /// How many mazes in 64 are bred from the one with the longest run.
    slow_share: u32,
    space: Space,
    random: Random,
    /// Views that deserve more mazes than the others.
    suspect: &'a (dyn Fn(View) -> bool + Sync),
    places: FxHashMap<usize, usize>,
    sightings: Vec<Sighting>,
    /// The sightings that are still short of reads.
    rare: Vec<usize>,
}

impl<'a> Coverage<'a> {
    pub fn new(
        bounds: Bounds,
        slow_share: u32,
        space: Space,
        random: Random,
        suspect: &'a (dyn Fn(View) -> bool + Sync),
    ) -> Coverage<'a> {
        Coverage {
            bounds,
            slow_share,
            space,
            random,
            suspect,
            places: FxHashMap::default(),
            sightings: Vec::new(),
            rare: Vec::new(),
        }
    }

    fn is_rare(&self, seen: &Sighting) -> bool {
        seen.score < WELL_READ || seen.score < 8 * WELL_READ && (self.suspect)(seen.view)
    }

    fn draw(&mut self, tally: &Tally) -> Maze {
        let kind = self.random.random_range(0..16);
        if let Some((_, longest)) = tally.longest.filter(|_| self.random.random_ratio(self.slow_share, 64)) {
            return self.bounds.mutate(&longest, &mut self.random);
        }
        while kind >= 7 && tally.mazes > 200 && !self.rare.is_empty() {
            let need =
                |place: &usize| self.sightings[self.rare[*place]].score + self.sightings[self.rare[*place]].tries;
            let place = [(); RIVALS]
                .map(|()| self.random.random_range(0..self.rare.len()))
                .into_iter()
                .min_by_key(need)
                .unwrap_or(0);
            if self.is_rare(&self.sightings[self.rare[place]]) {
                let seen = &mut self.sightings[self.rare[place]];
                seen.tries += 1;
                // Changes beside a rare view lead to its relatives; those elsewhere change what follows it.
                let around = self.random.random::<bool>();
                let mutant =
                    around.then(|| mutate_around(&seen.latest, seen.cell.into(), self.bounds.class, &mut self.random));
                return mutant.flatten().unwrap_or_else(|| self.bounds.mutate(&seen.latest, &mut self.random));
            }
            self.rare.swap_remove(place);
        }
        let parent = (kind >= 12 && !self.sightings.is_empty())
            .then(|| self.random.random_range(self.sightings.len() / 2..self.sightings.len()));
        match parent {
            Some(parent) => self.bounds.mutate(&self.sightings[parent].latest, &mut self.random),
            None => self.bounds.draw([15, 15, 15, 10, 7][kind % 5], &mut self.random),
        }
    }

    fn read(&mut self, index: usize, maze: &Maze, cell: u8, work: u64) -> bool {
        let place = *self.places.entry(index).or_insert_with(|| {
            self.rare.push(self.sightings.len());
            self.sightings.push(Sighting {
                view: self.space.view(index),
                first: *maze,
                found_at: work,
                latest: *maze,
                cell,
                score: 0,
                tries: 0,
            });
            self.sightings.len() - 1
        });
        let seen = &mut self.sightings[place];
        seen.cell = cell;
        seen.score += if std::mem::replace(&mut seen.latest, *maze) == *maze { 1 } else { 16 };
        self.is_rare(&self.sightings[place])
    }
}

/// For each view, the work that a thread had done when it first read it, and the maze.
pub type FirstReads = BTreeMap<View, (u64, Maze)>;

pub fn first_reads<'a>(threads: impl Iterator<Item = &'a Coverage<'a>>) -> FirstReads {
    let mut reads = FirstReads::new();
    for seen in threads.flat_map(|coverage| &coverage.sightings) {
        let read = (seen.found_at, seen.first);
        reads.entry(seen.view).and_modify(|old| *old = read.min(*old)).or_insert(read);
    }
    reads
}

/// Feeds the fast simulator from `list`, or from `coverage` if there is no list.
pub struct Hunt<'a, 'b> {
    pub list: Option<&'a mut dyn Iterator<Item = Maze>>,
    pub coverage: Option<&'a mut Coverage<'b>>,
    pub quota: Quota,
    pub control: &'a Control,
    pub tally: Tally,
    /// The work done by earlier hunts.
    pub clock: u64,
}

impl Feed for Hunt<'_, '_> {
    fn next(&mut self) -> Option<Maze> {
        let tally = &self.tally;
        if tally.work >= self.quota.work || tally.failures.len() >= self.quota.failures || self.control.stopped() {
            return None;
        }
        match &mut self.list {
            Some(list) => list.next(),
            None => self.coverage.as_mut().map(|coverage| coverage.draw(tally)),
        }
    }

    fn done(&mut self, maze: &Maze, ending: Ending, _: &Board) {
        let tally = &mut self.tally;
        let taken = if ending.outcome == Outcome::TooManySteps { 3000 } else { ending.steps };
        tally.mazes += 1;
        tally.steps += u64::from(ending.steps);
        tally.work += u64::from(taken) + 1500;
        if ending.outcome == Outcome::Partial {
            tally.partial = tally.partial.into_iter().chain([*maze]).min_by_key(Maze::bulk);
        }
        if ending.outcome > self.quota.tolerated || ending.steps > self.quota.steps {
            tally.failures.push(*maze);
        } else if tally.longest.is_none_or(|longest| ending.steps >= longest.0) {
            tally.longest = Some((ending.steps, *maze));
        }
    }

    fn read(&mut self, index: usize, maze: &Maze, cell: u8) -> bool {
        self.tally.work += 50;
        self.coverage.as_mut().is_some_and(|coverage| coverage.read(index, maze, cell, self.clock + self.tally.work))
    }
}
