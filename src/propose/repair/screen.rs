//! A quick search for a maze that a candidate fails, so that only good ones reach the whole check.
//!
//! It runs the known counterexamples and the survey's mazes, then fresh mazes and mutants by turns.
//! A maze that reads a view for the first time becomes a parent of mutants, which leads to rare views.

use super::survey::Survey;
use super::trial::Trial;
use crate::control::Random;
use crate::model::Maze;
use crate::verify::Scope;
use rand::seq::IndexedRandom;

/// The work of making a maze, in steps of the robot.
const MAZE_WORK: u64 = 500;

pub struct Screen<'a> {
    scope: &'a Scope,
    pub counterexamples: Vec<Maze>,
    /// Mazes that read a rare view.
    rare: Vec<Maze>,
}

impl<'a> Screen<'a> {
    pub fn new(scope: &'a Scope) -> Screen<'a> {
        Screen { scope, counterexamples: Vec::new(), rare: Vec::new() }
    }

    pub fn learn(&mut self, maze: Maze) {
        if !self.counterexamples.contains(&maze) {
            self.counterexamples.push(maze);
        }
    }

    /// A small maze that the candidate on trial fails, if the known ones or `work` on new ones show one.
    pub fn failure(&mut self, trial: &mut Trial, survey: &Survey, work: u64, random: &mut Random) -> Option<Maze> {
        if let Some(known) = self.counterexamples.iter().find(|maze| !trial.passes(maze)) {
            return Some(*known);
        }
        let surveyed = survey.mazes().find(|maze| !trial.passes(maze)).copied();
        let failing = surveyed.or_else(|| self.fresh_failure(trial, work, random))?;
        let shrunk = self.scope.shrink(&failing, |maze| !trial.passes(maze));
        self.learn(shrunk);
        Some(shrunk)
    }

    fn fresh_failure(&mut self, trial: &mut Trial, work: u64, random: &mut Random) -> Option<Maze> {
        // A user's own mazes cannot be varied.
        self.scope.classes().next()?;
        let until = trial.work() + work;
        while trial.work() < until {
            let parents = [self.counterexamples.choose(random), self.rare.choose(random), None];
            for parent in parents.map(Option::<&Maze>::copied) {
                let maze = match parent {
                    Some(parent) => self.scope.mutate(&parent, random),
                    None => self.scope.draw(random),
                };
                trial.charge(MAZE_WORK);
                let met = trial.views_met();
                if !trial.passes(&maze) {
                    return Some(maze);
                }
                if trial.views_met() > met {
                    self.rare.push(maze);
                }
            }
        }
        None
    }
}
