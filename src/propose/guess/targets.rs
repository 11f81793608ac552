//! Which failing mazes to work on, and which others to keep.

use super::pool::Pool;
use crate::control::{Control, Random};
use crate::model::Maze;
use crate::sorting::Sort;
use crate::verify::{Scope, Verdict};
use rustc_hash::FxHashMap;

/// The most mazes that are kept, since each edit reruns those that read it.
const MOST_MAZES: usize = 6000;

pub struct Targets<'a> {
    scope: &'a Scope,
    control: &'a Control,
    random: Random,
    /// For each test, how often it was a target.
    visits: FxHashMap<usize, u32>,
}

impl<'a> Targets<'a> {
    pub fn new(scope: &'a Scope, control: &'a Control) -> Targets<'a> {
        Targets { scope, control, random: control.random(0x7a26), visits: FxHashMap::default() }
    }

    pub fn forget_visits(&mut self) {
        self.visits.values_mut().for_each(|visits| *visits = (*visits).min(1));
    }

    /// Up to `count` failing tests: the smallest of those that were tried least, each with its number of tries.
    pub fn next(&mut self, pool: &mut Pool, count: usize) -> Vec<(usize, u32)> {
        let suite = &pool.suite;
        let mut failing: Vec<usize> = suite.sorted(&suite.failing).collect();
        failing.order_by_key(|test| {
            (suite.tests[*test].maze.bulk().0 as u32) << self.visits.get(test).unwrap_or(&0).min(&12)
        });
        let mut targets: Vec<usize> = Vec::new();
        let last_view = |test: usize| suite.tests[test].reads.last();
        for distinct in [true, false] {
            for &test in &failing {
                let fresh =
                    targets.iter().all(|&other| other != test && !(distinct && last_view(other) == last_view(test)));
                targets.extend((fresh && targets.len() < count).then_some(test));
            }
        }
        for &test in &targets {
            *self.visits.entry(test).or_insert(0) += 1;
        }
        let mut targets: Vec<usize> = targets.into_iter().map(|test| self.smaller(pool, test)).collect();
        targets.sort_unstable();
        targets.dedup();
        targets.into_iter().map(|test| (test, self.visits[&test])).collect()
    }

    /// A failing test like `test` but smaller, and so likelier to show one fault alone; or `test`.
    fn smaller(&mut self, pool: &mut Pool, test: usize) -> usize {
        let Pool { table, suite, runners, .. } = pool;
        let (visits, maze, next) = (self.visits[&test], suite.tests[test].maze, suite.tests.len());
        if !self.scope.has_like(&maze) {
            return test;
        }
        runners[0].forget();
        let mut fails = |maze: &Maze| !self.control.stopped() && !runners[0].run(maze, |view| table.get(view)).passed();
        let variants = (0..if visits > 1 { 30 } else { 0 }).map(|_| self.scope.mutate(&maze, &mut self.random));
        let variants: Vec<Maze> = variants.filter(&mut fails).take(4).chain([maze]).collect();
        let shrunk = variants.iter().map(|variant| self.scope.shrink(variant, &mut fails));
        let smallest = shrunk.min_by_key(Maze::bulk).filter(|small| small.bulk() < maze.bulk());
        pool.add_mazes(smallest);
        let place = smallest.and_then(|small| pool.suite.tests.iter().position(|test| test.maze == small));
        let chosen = place.filter(|&found| found == next || visits == 1).unwrap_or(test);
        self.visits.entry(chosen).or_insert(1);
        chosen
    }

    /// Adds the counterexamples to the suite; variants of them, which show what the failure depends
    /// on; and mazes for the views that no test reads, which guard those against edits.
    pub fn learn(&mut self, pool: &mut Pool, verdict: &Verdict) {
        let Pool { table, suite, runners, .. } = pool;
        let mut mazes = verdict.counterexamples.clone();
        if suite.tests.len() < MOST_MAZES {
            runners[0].forget();
            let mut fails =
                |maze: &Maze| !self.control.stopped() && !runners[0].run(maze, |view| table.get(view)).passed();
            let varied = |maze: &&Maze| self.scope.has_like(maze);
            for maze in verdict.counterexamples.iter().filter(varied).take(16) {
                let (failing, passing): (Vec<Maze>, Vec<Maze>) =
                    (0..40).map(|_| self.scope.mutate(maze, &mut self.random)).partition(&mut fails);
                mazes.extend(failing.first().map(|variant| self.scope.shrink(variant, &mut fails)));
                mazes.extend(failing.into_iter().take(3).chain(passing.into_iter().take(2)));
            }
            let unread = verdict.reached.iter().filter(|(view, _)| suite.readers(**view).is_none());
            mazes.extend(unread.map(|(_, &maze)| maze).take(150));
        }
        pool.add_mazes(mazes);
    }
}
