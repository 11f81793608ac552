//! The mazes that a search keeps, each with the views that its last run read.
//!
//! After an edit only the mazes that read a changed view are run again.

use crate::control::Control;
use crate::model::{Maze, Table, View};
use crate::sim::{Outcome, Runner};
use rustc_hash::{FxHashMap, FxHashSet};

/// What a failing maze costs at first, on the scale of edits' costs.
pub const WEIGHT: u32 = 40;

#[derive(Clone, Default)]
pub struct Trials(Vec<u64>);

impl Trials {
    fn set(&mut self, trial: usize, member: bool) {
        self.0.resize(self.0.len().max(trial / 64 + 1), 0);
        self.0[trial / 64] = self.0[trial / 64] & !(1 << (trial % 64)) | u64::from(member) << (trial % 64);
    }

    pub fn has(&self, trial: usize) -> bool {
        self.0.get(trial / 64).is_some_and(|word| word >> (trial % 64) & 1 == 1)
    }

    pub fn include(&mut self, other: &Trials) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        for (word, more) in self.0.iter_mut().zip(&other.0) {
            *word |= more;
        }
    }

    pub fn common(&self, other: &Trials) -> usize {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }
}

pub struct Trial {
    pub maze: Maze,
    pub outcome: Outcome,
    pub steps: u32,
    /// In the order in which they were first read.
    pub reads: Vec<View>,
    /// Rises while the maze keeps failing.
    pub weight: u32,
}

impl Trial {
    pub fn passed(&self) -> bool {
        self.outcome == Outcome::Pass
    }

    /// The steps after which a trial of another table is given up.
    pub fn patience(&self) -> u32 {
        let cells = self.maze.bulk().0 as u32;
        (40 * cells + 4 * cells * cells).max(if self.passed() { 2 * self.steps } else { 0 }).min(crate::sim::STEP_LIMIT)
    }
}

pub struct Corpus {
    pub trials: Vec<Trial>,
    known: FxHashSet<Maze>,
    /// For each own colour, the views that were ever read, and who reads them now.
    readers: Vec<FxHashMap<View, Trials>>,
    pub passing: Trials,
    pub failing: Trials,
    /// The trials, the least bulky first.
    pub order: Vec<usize>,
}

impl Corpus {
    pub fn new(top: u8) -> Corpus {
        let readers = vec![FxHashMap::default(); top as usize + 1];
        Corpus {
            trials: Vec::new(),
            known: FxHashSet::default(),
            readers,
            passing: Trials::default(),
            failing: Trials::default(),
            order: Vec::new(),
        }
    }

    /// Adds the mazes that are new, not yet run, and returns their numbers.
    pub fn add(&mut self, mazes: impl IntoIterator<Item = Maze>) -> Vec<usize> {
        let first = self.trials.len();
        let new = mazes.into_iter().filter(|&maze| self.known.insert(maze));
        self.trials.extend(new.map(|maze| Trial {
            maze,
            outcome: Outcome::Undefined,
            steps: 0,
            reads: Vec::new(),
            weight: WEIGHT,
        }));
        self.order.extend(first..self.trials.len());
        self.order.sort_by_key(|&trial| self.trials[trial].maze.bulk());
        (first..self.trials.len()).collect()
    }

    pub fn rerun(&mut self, trials: &[usize], table: &Table, runners: &mut [Runner]) {
        let workers = runners.len().min(1 + trials.len() / 16);
        let runs = Control::map(&mut runners[..workers], trials, |runner, &trial| {
            let mut reads = Vec::new();
            runner.forget();
            let ending = runner.run(&self.trials[trial].maze, |view| {
                reads.push(view);
                table.get(view)
            });
            (ending, reads)
        });
        for (&number, (ending, reads)) in trials.iter().zip(runs) {
            let trial = &mut self.trials[number];
            let shared = trial.reads.iter().zip(&reads).take_while(|(old, new)| old == new).count();
            for (views, member) in [(&trial.reads, false), (&reads, true)] {
                for &view in &views[shared..] {
                    self.readers[view.own() as usize].entry(view).or_default().set(number, member);
                }
            }
            trial.outcome = ending.outcome;
            trial.steps = ending.steps;
            trial.reads = reads;
            self.passing.set(number, ending.passed());
            self.failing.set(number, !ending.passed());
        }
    }

    pub fn readers(&self, view: View) -> Option<&Trials> {
        self.readers.get(view.own() as usize)?.get(&view)
    }

    /// How many passing runs read `view`.
    pub fn support(&self, view: View) -> usize {
        self.readers(view).map_or(0, |readers| readers.common(&self.passing))
    }

    /// The views with these own colours that were ever read, and their readers now.
    pub fn views(&self, owns: impl Fn(i8) -> bool) -> impl Iterator<Item = (View, &Trials)> {
        self.readers
            .iter()
            .zip(0..)
            .filter(move |(_, own)| owns(*own))
            .flat_map(|(views, _)| views.iter().map(|(&view, readers)| (view, readers)))
    }

    /// The members of `trials`, the least bulky first.
    pub fn sorted<'a>(&'a self, trials: &'a Trials) -> impl Iterator<Item = usize> + 'a {
        self.order.iter().copied().filter(|&trial| trials.has(trial))
    }

    /// The weight of the failing mazes.
    pub fn loss(&self) -> u32 {
        self.trials.iter().filter(|trial| !trial.passed()).map(|trial| trial.weight).sum()
    }

    pub fn failures(&self) -> usize {
        self.failing.common(&self.failing)
    }
}
