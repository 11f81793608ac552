//! What one edit of the source does to a sample of mazes. This steers which edits are run next, and ranks lines.

use crate::model::{Instruction, Maze, View};
use crate::propose::repair::candidate::{Candidate, SourceChange};
use crate::propose::repair::loss::{GradedMaze, Loss};
use crate::propose::repair::survey::Survey;
use crate::propose::repair::trial::Trial;
use crate::sim::Runner;
use crate::source::Delta;
use std::collections::BTreeSet;

/// How many failing mazes, and how many passing ones, judge an edit.
const SAMPLE: usize = 24;

/// Whether `delta` changes a view among `reads`.
pub fn touches(delta: &Delta, reads: &[View]) -> bool {
    reads.iter().any(|&view| delta.get(view).is_some())
}

pub struct Sampled {
    pub graded: GradedMaze,
    /// Without any edit: how far the run is from passing, and what it reads.
    loss: Loss,
    pub reads: Vec<View>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Grade {
    /// The shares of the failing mazes that it mends, and of the passing ones that it breaks.
    pub mended: f32,
    pub broken: f32,
    /// The share of the failing runs that it brings nearer to passing, less those that it takes further.
    pub nearer: f32,
}

impl Grade {
    /// What the edit does for the failing mazes, at most 1.25.
    pub fn gain(self) -> f32 {
        self.mended + 0.25 * self.nearer
    }

    pub fn merit(self) -> f32 {
        self.gain() - 2.0 * self.broken
    }
}

pub struct Judge {
    /// The least bulky first.
    pub failing: Vec<Sampled>,
    pub passing: Vec<Sampled>,
}

impl Judge {
    pub fn of(survey: &Survey, trial: &mut Trial) -> Judge {
        let mut judge = Judge { failing: Vec::new(), passing: Vec::new() };
        for mazes in [&survey.failing, &survey.passing] {
            // Most are small, since those are quick.
            let spare = mazes.len().saturating_sub(SAMPLE);
            for turn in 0..mazes.len().min(SAMPLE) {
                judge.add(mazes[turn + spare * turn * turn / (SAMPLE * SAMPLE)], survey, trial);
            }
        }
        judge
    }

    pub fn add(&mut self, maze: Maze, survey: &Survey, trial: &mut Trial) {
        let graded = GradedMaze::new(maze, survey.grading);
        trial.put(&Candidate::default());
        let trace = trial.trace(&graded);
        let reads = trace.views.iter().map(|&view| trial.entry(view).view).collect();
        let sampled = Sampled { graded, loss: trace.loss, reads };
        if trace.loss.failed { self.failing.push(sampled) } else { self.passing.push(sampled) }
    }

    pub fn grade(&self, change: &SourceChange, trial: &mut Trial) -> Grade {
        trial.put(&Candidate { source: vec![change.clone()], ..Candidate::default() });
        let mut loss =
            |test: &Sampled| if touches(&change.delta, &test.reads) { trial.loss(&test.graded) } else { test.loss };
        let (mut mended, mut nearer) = (0, 0);
        for test in &self.failing {
            let after = loss(test);
            mended += usize::from(!after.failed);
            nearer += if after.failed { (test.loss.points - after.points).signum() } else { 1 };
        }
        let broken = self.passing.iter().filter(|test| loss(test).failed).count();
        let [failing, passing] = [&self.failing, &self.passing].map(|tests| tests.len().max(1) as f32);
        Grade { mended: mended as f32 / failing, broken: broken as f32 / passing, nearer: f32::from(nearer) / failing }
    }

    /// The first sampled maze that fails with the table `answer`, and what its run reads.
    pub fn first_failure(
        &self,
        runner: &mut Runner,
        answer: impl Fn(View) -> Option<Instruction>,
    ) -> Option<(&Sampled, Vec<View>)> {
        self.failing.iter().chain(&self.passing).find_map(|test| {
            let mut reads = Vec::new();
            runner.forget();
            let ending = runner.run(&test.graded.maze, |view| {
                reads.push(view);
                answer(view)
            });
            (!ending.passed()).then_some((test, reads))
        })
    }

    /// How far the failing runs get, from 0 to 1, before they first read an entry which `delta` changes.
    pub fn lateness(&self, delta: &Delta) -> f64 {
        let share = |test: &Sampled| {
            let first = test.reads.iter().position(|&view| delta.get(view).is_some())?;
            Some((first + 1) as f64 / test.reads.len() as f64)
        };
        self.failing.iter().filter_map(share).sum::<f64>() / self.failing.len().max(1) as f64
    }

    /// The failing runs and the passing ones that read an entry which `delta` changes.
    pub fn readers(&self, delta: &Delta) -> [BTreeSet<usize>; 2] {
        [&self.failing, &self.passing]
            .map(|tests| (0..tests.len()).filter(|&index| touches(delta, &tests[index].reads)).collect())
    }
}
