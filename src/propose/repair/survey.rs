//! Runs the faulty program once on a broad sample of mazes. That tells which views to trust and which
//! to suspect, and gives the mazes that a working set begins with.

use super::loss::{GradedMaze, Grading};
use super::trial::Trial;
use crate::control::{Control, Random};
use crate::model::{Class, Maze, View};
use crate::settings::Heuristic;
use crate::sorting::Sort;
use crate::verify::Scope;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

const SAMPLE: usize = 1200;
const MOST_TRUSTED: usize = 1000;
/// With fewer failing mazes than this, variants of them are run too, which show what the fault depends on.
const ENOUGH_FAILURES: usize = 100;
/// About how many cells the first mazes have. Small ones are quick, and large ones are not passed by luck.
const FAILING_SIZES: [usize; 16] = [3, 4, 5, 6, 7, 8, 8, 9, 10, 10, 12, 14, 17, 21, 27, 36];
const PASSING_SIZES: [usize; 4] = [6, 10, 16, 28];

/// How many runs read a view, or use a rule.
#[derive(Clone, Copy, Default)]
pub struct Readers {
    pub passing: usize,
    pub failing: usize,
}

impl Readers {
    fn add(&mut self, failed: bool) {
        if failed { self.failing += 1 } else { self.passing += 1 }
    }
}

pub struct Survey {
    pub grading: Grading,
    readers: FxHashMap<View, Readers>,
    /// For each of the author's rules; and how many runs failed in all.
    pub rule_readers: Vec<Readers>,
    pub failures: usize,
    /// The views that passing runs read most.
    pub trusted: Vec<View>,
    /// The mazes, the smallest first.
    pub passing: Vec<Maze>,
    pub failing: Vec<Maze>,
}

fn size(maze: &Maze) -> usize {
    maze.reachable().count()
}

impl Survey {
    pub fn new(trial: &mut Trial, scope: &Scope, counterexamples: &[Maze], control: &Control) -> Survey {
        let mazes =
            [&scope.training(SAMPLE, control), &scope.demanding(SAMPLE / 12, control), counterexamples].concat();
        let grading = if !control.settings.uses(Heuristic::GradedLoss) {
            Grading::PassOrFail
        } else if scope.class == Class::General
            && scope.task.statement().asks_for_depth()
            && mazes.iter().any(Maze::is_demanding)
        {
            Grading::Order
        } else {
            Grading::Reach
        };
        let mut survey = Survey {
            grading,
            readers: FxHashMap::default(),
            rule_readers: vec![Readers::default(); trial.subject.rules.len()],
            failures: 0,
            trusted: Vec::new(),
            passing: Vec::new(),
            failing: Vec::new(),
        };
        for maze in mazes {
            survey.run(trial, maze);
        }
        let mut random = control.random(0x5a7e);
        for _ in 0..SAMPLE {
            let few = survey.failing.len() < ENOUGH_FAILURES;
            let Some(parent) = survey.failing.choose(&mut random).filter(|_| few) else { break };
            survey.run(trial, scope.mutate(parent, &mut random));
        }
        for mazes in [&mut survey.passing, &mut survey.failing] {
            mazes.order_by_key(|maze| (size(maze), *maze));
            mazes.dedup();
        }
        let trusted = survey.readers.iter().filter(|(_, readers)| readers.passing > readers.failing / 20);
        let mut trusted: Vec<(usize, View)> = trusted.map(|(&view, readers)| (readers.passing, view)).collect();
        trusted.sort_unstable();
        survey.trusted = trusted.into_iter().rev().take(MOST_TRUSTED).map(|(_, view)| view).collect();
        survey
    }

    fn run(&mut self, trial: &mut Trial, maze: Maze) {
        let trace = trial.trace(&GradedMaze::new(maze, self.grading));
        let mut used = BTreeSet::new();
        for &view in &trace.views {
            self.readers.entry(trial.entry(view).view).or_default().add(trace.loss.failed);
            used.extend(trial.entry(view).rule());
        }
        for place in used {
            self.rule_readers[place].add(trace.loss.failed);
        }
        self.failures += usize::from(trace.loss.failed);
        if trace.loss.failed { self.failing.push(maze) } else { self.passing.push(maze) }
    }

    /// About the share of the runs reading `view` that fail; 1 if none read it.
    pub fn suspicion(&self, view: View) -> f32 {
        let Readers { passing, failing } = self.readers.get(&view).copied().unwrap_or_default();
        (failing + 1) as f32 / (failing + passing + 1) as f32
    }

    pub fn mazes(&self) -> impl Iterator<Item = &Maze> {
        self.failing.iter().chain(&self.passing)
    }

    /// Failing mazes of growing size, and a few passing ones.
    pub fn first_mazes(&self, random: &mut Random) -> Vec<Maze> {
        // Any greedy walk passes a corridor, so only the smallest maze may be one.
        let forked: Vec<Maze> = self.failing.iter().copied().filter(|maze| size(maze) > maze.distance() + 2).collect();
        let failing = if forked.len() > FAILING_SIZES.len() { &forked } else { &self.failing };
        let mut mazes: Vec<Maze> = self.failing.first().copied().into_iter().collect();
        for (sorted, sizes) in [(failing, &FAILING_SIZES[..]), (&self.passing, &PASSING_SIZES[..])] {
            for &wanted in sizes {
                let from = sorted.partition_point(|maze| size(maze) < wanted);
                let to = sorted.partition_point(|maze| size(maze) <= wanted + wanted / 8).max(from + 4);
                mazes.extend(sorted[from..to.min(sorted.len())].choose(random));
            }
        }
        mazes
    }
}
