//! The test suite: the mazes that a repair keeps, each with the views that its last run read.
//!
//! After an edit only the mazes that read a changed view are run again.

use crate::control::Control;
use crate::model::{Maze, Table, View};
use crate::sim::{Outcome, Runner};
use crate::sorting::Sort;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Default)]
pub struct TestSet(Vec<u64>);

impl TestSet {
    fn set(&mut self, test: usize, member: bool) {
        self.0.resize(self.0.len().max(test / 64 + 1), 0);
        self.0[test / 64] = self.0[test / 64] & !(1 << (test % 64)) | u64::from(member) << (test % 64);
    }

    pub fn has(&self, test: usize) -> bool {
        self.0.get(test / 64).is_some_and(|word| word >> (test % 64) & 1 == 1)
    }

    pub fn include(&mut self, other: &TestSet) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        for (word, more) in self.0.iter_mut().zip(&other.0) {
            *word |= more;
        }
    }

    pub fn common(&self, other: &TestSet) -> usize {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }
}

pub struct TestRun {
    pub maze: Maze,
    pub outcome: Outcome,
    pub steps: u32,
    /// In the order in which they were first read.
    pub reads: Vec<View>,
    /// Rises while the maze keeps failing.
    pub weight: u32,
}

impl TestRun {
    pub fn passed(&self) -> bool {
        self.outcome == Outcome::Pass
    }

    /// The steps after which a run of another table is given up.
    pub fn patience(&self) -> u32 {
        let cells = self.maze.bulk().0 as u32;
        (40 * cells + 4 * cells * cells).max(if self.passed() { 2 * self.steps } else { 0 }).min(crate::sim::STEP_LIMIT)
    }
}

pub struct Suite {
    pub tests: Vec<TestRun>,
    known: FxHashSet<Maze>,
    /// For each own colour, the views that were ever read, and who reads them now.
    readers: Vec<FxHashMap<View, TestSet>>,
    pub passing: TestSet,
    pub failing: TestSet,
    /// The tests, the least bulky first.
    pub order: Vec<usize>,
    /// What a failing maze costs at first.
    pub weight: u32,
}

impl Suite {
    pub fn new(top: u8, weight: u32) -> Suite {
        let readers = vec![FxHashMap::default(); top as usize + 1];
        Suite {
            tests: Vec::new(),
            known: FxHashSet::default(),
            readers,
            passing: TestSet::default(),
            failing: TestSet::default(),
            order: Vec::new(),
            weight,
        }
    }

    /// Adds the mazes that are new, not yet run, and returns their numbers.
    pub fn add(&mut self, mazes: impl IntoIterator<Item = Maze>) -> Vec<usize> {
        let first = self.tests.len();
        let new = mazes.into_iter().filter(|&maze| self.known.insert(maze));
        self.tests.extend(new.map(|maze| TestRun {
            maze,
            outcome: Outcome::Undefined,
            steps: 0,
            reads: Vec::new(),
            weight: self.weight,
        }));
        self.order.extend(first..self.tests.len());
        self.order.order_by_key(|&test| self.tests[test].maze.bulk());
        (first..self.tests.len()).collect()
    }

    pub fn rerun(&mut self, tests: &[usize], table: &Table, runners: &mut [Runner]) {
        let workers = runners.len().min(1 + tests.len() / 16);
        let runs = Control::map(&mut runners[..workers], tests, |runner, &test| {
            let mut reads = Vec::new();
            runner.forget();
            let ending = runner.run(&self.tests[test].maze, |view| {
                reads.push(view);
                table.get(view)
            });
            (ending, reads)
        });
        for (&number, (ending, reads)) in tests.iter().zip(runs) {
            let test = &mut self.tests[number];
            let shared = test.reads.iter().zip(&reads).take_while(|(old, new)| old == new).count();
            for (views, member) in [(&test.reads, false), (&reads, true)] {
                for &view in &views[shared..] {
                    self.readers[view.own() as usize].entry(view).or_default().set(number, member);
                }
            }
            test.outcome = ending.outcome;
            test.steps = ending.steps;
            test.reads = reads;
            self.passing.set(number, ending.passed());
            self.failing.set(number, !ending.passed());
        }
    }

    pub fn readers(&self, view: View) -> Option<&TestSet> {
        self.readers.get(view.own() as usize)?.get(&view)
    }

    /// How many passing runs read `view`.
    pub fn support(&self, view: View) -> usize {
        self.readers(view).map_or(0, |readers| readers.common(&self.passing))
    }

    /// The views with these own colours that were ever read, and their readers now.
    pub fn views(&self, owns: impl Fn(i8) -> bool) -> impl Iterator<Item = (View, &TestSet)> {
        self.readers
            .iter()
            .zip(0..)
            .filter(move |(_, own)| owns(*own))
            .flat_map(|(views, _)| views.iter().map(|(&view, readers)| (view, readers)))
    }

    /// The members of `tests`, the least bulky first.
    pub fn sorted<'a>(&'a self, tests: &'a TestSet) -> impl Iterator<Item = usize> + 'a {
        self.order.iter().copied().filter(|&test| tests.has(test))
    }

    /// The weight of the failing mazes.
    pub fn loss(&self) -> u32 {
        self.tests.iter().filter(|test| !test.passed()).map(|test| test.weight).sum()
    }

    pub fn failing_share(&self) -> f64 {
        self.failures() as f64 / self.tests.len().max(1) as f64
    }

    pub fn failures(&self) -> usize {
        self.failing.common(&self.failing)
    }
}
