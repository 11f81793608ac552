//! `tests`: a set of mazes for each subtask, from submissions and from mutants of right solutions.

mod cover;
mod mutants;

pub use mutants::Kills;

use crate::control::{Control, Progress};
use crate::engine::Clock;
use crate::error::{Error, Result};
use crate::model::{Class, Maze, Table};
use crate::sim::Outcome;
use crate::verify::{Grading, Scope, Score, score_on};
use serde::Serialize;

/// The tests of a class against mutants, unless a number is given.
const USUAL_COUNT: usize = 40;

/// What tests are wanted.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TestPlan {
    /// The one class to build tests for; by default all the task's.
    pub class: Option<Class>,
    /// Whether to aim at mutants of the right tables too.
    pub mutants: bool,
    /// The most tests in a class.
    pub count: Option<usize>,
    /// Its [`Scope::task`] is the task. Its [`Scope::max_size`] narrows each class. If it has a family, that is the one class, called `general`.
    pub within: Scope,
}

/// The tests of one class.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClassTests {
    /// The class.
    pub class: Class,
    /// The mazes.
    #[serde(skip)]
    pub mazes: Vec<Maze>,
    /// How many mazes there were to choose from.
    pub pool: usize,
    /// Whether Z3 showed that no fewer of those give each table its outcome.
    pub least: bool,
    /// How many different tables the cap leaves with a better outcome than they deserve.
    pub missed: usize,
    /// Against mutants: how many are killed. `None` too if no table is right on the class.
    pub kills: Option<Kills>,
}

/// Builds tests on which each of `tables` gets the outcome that a thorough score gives it.
pub fn test_set(tables: &[&Table], plan: &TestPlan, control: &Control) -> Result<Vec<ClassTests>> {
    let announce = |phase: String| {
        control.listener.iter().for_each(|listener| listener(&Progress { phase: phase.clone(), ..Progress::default() }))
    };
    let mut seen = std::collections::HashSet::new();
    let tables: Vec<&Table> = tables.iter().copied().filter(|table| seen.insert(table.fingerprint())).collect();
    announce("scoring the tables".into());
    let each = Control { jobs: if tables.len() > 1 { 1 } else { control.jobs }, ..control.clone() };
    let grading = Grading { thorough: true, within: plan.within.clone(), ..Grading::default() };
    let scores: Option<Vec<Score>> =
        control.each(&tables, |table| score_on(table, &grading, &each)).into_iter().collect();
    plan.within.failure()?;
    let wanted = plan.class.or(plan.within.supply.as_ref().map(|_| plan.within.task.usual_class()));
    let scores = scores.ok_or(Error::Stopped)?;
    let known: Vec<Maze> = scores.iter().flat_map(|score| &score.subtasks).filter_map(|subtask| subtask.maze).collect();
    let classes: Vec<Class> =
        plan.within.task.classes().into_iter().filter(|&class| wanted.is_none_or(|wanted| wanted == class)).collect();
    let right = |class: Class| {
        tables
            .iter()
            .zip(&scores)
            .filter(|pair| pair.1.outcome(class) == Some(Outcome::Pass))
            .map(|pair| *pair.0)
            .collect::<Vec<_>>()
    };
    if plan.mutants && classes.iter().all(|&class| right(class).is_empty()) {
        return Err(Error::Usage("mutants are made from right solutions, and none of these tables passes".into()));
    }
    let mut all = Vec::new();
    for &class in &classes {
        announce(format!("choosing tests for {class}"));
        let scope = Scope { class, ..plan.within.clone() };
        let known: Vec<Maze> = known.iter().copied().filter(|maze| class.contains(maze)).collect();
        let cover::Cover { mazes, pool, least, missed } =
            cover::cover(&tables, &scope, &known, plan.count.unwrap_or(usize::MAX), control);
        all.push(ClassTests { class, mazes, pool, least, missed, kills: None });
    }
    // Every class has the tests that it must have before any gets more.
    let clock = Clock::new(control);
    for tests in all.iter_mut().filter(|tests| plan.mutants && !right(tests.class).is_empty()) {
        if !clock.proposing.stopped() {
            announce(format!("aiming at mutants in {}", tests.class));
            let (scope, count) =
                (Scope { class: tests.class, ..plan.within.clone() }, plan.count.unwrap_or(USUAL_COUNT));
            tests.kills =
                Some(mutants::against_mutants(&right(tests.class), &scope, &mut tests.mazes, count, &clock.proposing));
        }
        if clock.proposing.stopped() {
            control.warn(&format!("stopped before {} had all its tests against mutants", tests.class));
        }
    }
    Ok(all)
}
