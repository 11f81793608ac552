//! A candidate that is about to be edited, with its runs on the working set.

use super::candidate::Candidate;
use super::loss::{GradedMaze, Loss};
use super::trial::{Trace, Trial};
use crate::model::Instruction;

/// What the parent does with one view.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub answer: Option<Instruction>,
    /// The line that answers, or the number of lines if none does.
    pub line: usize,
    pub passing_runs: u32,
}

pub struct Parent<'a> {
    pub candidate: &'a Candidate,
    pub mazes: &'a [GradedMaze],
    /// One for each maze.
    pub runs: Vec<Trace>,
    /// The views that its passing runs read.
    pub passed: Vec<usize>,
    /// The other views that passing runs of the faulty program read most.
    pub trusted: Vec<usize>,
    /// By the number of the view.
    readings: Vec<Option<Reading>>,
}

impl<'a> Parent<'a> {
    pub fn new(candidate: &'a Candidate, mazes: &'a [GradedMaze], trusted: &[usize], trial: &mut Trial) -> Parent<'a> {
        trial.put(candidate);
        let runs: Vec<Trace> = mazes.iter().map(|graded| trial.trace(graded)).collect();
        let mut readings = vec![None; trial.views_met()];
        let read = |view: usize| {
            let (line, answer) = candidate.answer_from(0, trial.entry(view), trial.subject);
            Reading { answer, line, passing_runs: 0 }
        };
        let mut passed = Vec::new();
        for run in &runs {
            for &view in &run.views {
                let reading = readings[view].get_or_insert_with(|| read(view));
                if !run.loss.failed {
                    reading.passing_runs += 1;
                    passed.extend((reading.passing_runs == 1).then_some(view));
                }
            }
        }
        let mut trusted = trusted.to_vec();
        trusted.retain(|&view| readings[view].get_or_insert_with(|| read(view)).passing_runs == 0);
        Parent { candidate, mazes, runs, passed, trusted, readings }
    }

    /// For a view that one of the runs read, or that is trusted.
    #[inline]
    pub fn reading(&self, view: usize) -> Reading {
        self.readings[view].unwrap_or_default()
    }

    /// The loss of the candidate on trial. A run that reads no changed view is not repeated.
    pub fn loss_of_child(&self, maze: usize, trial: &mut Trial) -> Loss {
        let run = &self.runs[maze];
        if run.views.iter().all(|&view| trial.answer(view) == self.reading(view).answer) {
            return run.loss;
        }
        trial.loss(&self.mazes[maze])
    }
}
