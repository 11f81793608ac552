//! What a change to the table does to a sample of the suite.

use crate::model::{Instruction, Maze, Table, View};
use crate::propose::fitness::{Course, Errors};
use crate::propose::repair::pool::Pool;
use crate::propose::repair::suite::TestSet;
use crate::sim::Runner;
use crate::source::Delta;

/// How many failing mazes, and how many passing ones, judge an edit.
const SAMPLE: usize = 24;

/// A change to the table, in layers of which the last wins.
pub fn answer(base: &Table, deltas: &[&Delta], view: View) -> Option<Instruction> {
    deltas.iter().rev().find_map(|delta| delta.get(view)).unwrap_or_else(|| base.get(view))
}

/// Whether `delta` changes a view among `reads`.
pub fn touches(delta: &Delta, reads: &[View]) -> bool {
    reads.iter().any(|&view| delta.get(view).is_some())
}

pub struct Sampled {
    pub course: Course,
    /// Without any edit: how far the run is from passing, and what it reads.
    pub errors: Errors,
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
    pub fn is_perfect(self) -> bool {
        self.mended == 1.0 && self.broken == 0.0
    }

    pub fn merit(self) -> f32 {
        self.mended - 2.0 * self.broken + 0.25 * self.nearer
    }
}

pub struct Judge {
    /// The least bulky first.
    pub failing: Vec<Sampled>,
    pub passing: Vec<Sampled>,
}

impl Judge {
    /// Samples the pool's mazes by how they run without any edit.
    pub fn of(pool: &Pool, runner: &mut Runner) -> Judge {
        let (mut failing, mut passing) = (Vec::new(), Vec::new());
        for &test in &pool.suite.order {
            runner.forget();
            let maze = pool.suite.tests[test].maze;
            if runner.run(&maze, |view| pool.base.get(view)).passed() { &mut passing } else { &mut failing }.push(maze);
        }
        let mut judge = Judge { failing: Vec::new(), passing: Vec::new() };
        for mazes in [failing, passing] {
            // Most are small, since those are quick.
            let spare = mazes.len().saturating_sub(SAMPLE) as f32;
            let places =
                (0..mazes.len().min(SAMPLE)).map(|i| i + (spare * (i as f32 / SAMPLE as f32).powi(2)) as usize);
            judge.add(&pool.base, places.map(|place| mazes[place]), runner);
        }
        judge
    }

    pub fn add(&mut self, base: &Table, mazes: impl Iterator<Item = Maze>, runner: &mut Runner) {
        for maze in mazes {
            let (course, mut reads) = (Course::new(maze, true).unhurried(), Vec::new());
            runner.forget();
            let errors = course.errors(runner, |view| {
                reads.push(view);
                base.get(view)
            });
            if errors == Errors::default() { &mut self.passing } else { &mut self.failing }.push(Sampled {
                course,
                errors,
                reads,
            });
        }
    }

    pub fn grade(&self, base: &Table, deltas: &[&Delta], runner: &mut Runner) -> Grade {
        runner.forget();
        let mut errors = |test: &Sampled| match deltas.iter().any(|delta| touches(delta, &test.reads)) {
            true => test.course.errors(runner, |view| answer(base, deltas, view)),
            false => test.errors,
        };
        let after: Vec<Errors> = self.failing.iter().map(&mut errors).collect();
        let unmended = after.iter().filter(|&&errors| errors != Errors::default()).count();
        let nearer: i32 = self.failing.iter().zip(&after).map(|(test, errors)| test.errors.cmp(errors) as i32).sum();
        let broken = self.passing.iter().filter(|test| errors(test) != Errors::default()).count();
        let [failing, passing] = [&self.failing, &self.passing].map(|tests| tests.len().max(1) as f32);
        Grade {
            mended: 1.0 - unmended as f32 / failing,
            broken: broken as f32 / passing,
            nearer: nearer as f32 / failing,
        }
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
            let ending = runner.run(&test.course.maze, |view| {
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
    pub fn readers(&self, delta: &Delta) -> [TestSet; 2] {
        [&self.failing, &self.passing]
            .map(|tests| (0..tests.len()).filter(|&index| touches(delta, &tests[index].reads)).collect())
    }
}
