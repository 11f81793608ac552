//! The points that a task gives.

use super::drawing::family_sample;
use super::oracle::{Oracle, Verified};
use super::proving::{GLANCE, Patience};
use super::scope::Scope;
use super::verdict::{Evidence, Verdict};
use crate::control::Control;
use crate::model::{Class, Maze, Table, Task};
use crate::sim::{Outcome, Runner};
use serde::Serialize;

/// How a table does in one subtask.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Subtask {
    /// Its mazes.
    pub class: Class,
    /// The worst outcome found.
    pub outcome: Outcome,
    /// Why no worse outcome is expected; `None` after a failure.
    pub evidence: Option<Evidence>,
    /// With `Proved`: no run takes more steps.
    pub step_bound: Option<u32>,
    /// With `Tested` on the whole class: why there is no proof.
    pub unproved: Option<String>,
    /// The points for that outcome.
    pub points: u32,
    /// False if another subtask was asked for, or if only given mazes count and none is in the class.
    /// The outcome then means nothing, and earns nothing.
    pub tried: bool,
    /// The smallest maze found with that outcome, unless it is `pass`.
    pub maze: Option<Maze>,
}

/// How a table does in a task.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The total.
    pub points: u32,
    /// The table's Z\*.
    pub z_star: u8,
    /// The subtasks, of which the contest has five.
    pub subtasks: Vec<Subtask>,
    /// How many mazes were run.
    pub mazes: u64,
    /// How many steps they took.
    pub steps: u64,
    #[serde(skip)]
    pub(crate) task: Task,
}

impl Score {
    /// The score that `verified` shows, if its check took in every class.
    pub(crate) fn of_verified(verified: &Verified) -> Option<Score> {
        let (z_star, task) = (verified.table().z_star(), verified.task());
        let subtask = |class| {
            let outcome = verified.outcome_on(class).filter(|&outcome| outcome == Outcome::Pass)?;
            let Verdict { evidence, step_bound, ref unproved, .. } = *verified.verdict();
            let (unproved, points) = (unproved.clone(), task.points(class, outcome, z_star));
            Some(Subtask { class, outcome, evidence, step_bound, unproved, points, tried: true, maze: None })
        };
        let subtasks: Vec<Subtask> = task.classes().into_iter().map(subtask).collect::<Option<_>>()?;
        Some(Score {
            points: subtasks.iter().map(|subtask| subtask.points).sum(),
            z_star,
            subtasks,
            mazes: 0,
            steps: 0,
            task,
        })
    }

    /// The worst outcome in the subtask of `class`, if there is one.
    pub(crate) fn outcome(&self, class: Class) -> Option<Outcome> {
        self.subtasks.iter().find(|subtask| subtask.class == class).map(|subtask| subtask.outcome)
    }

    /// The classes that pass.
    pub(crate) fn won(&self) -> Vec<Class> {
        self.subtasks.iter().filter(|subtask| subtask.outcome == Outcome::Pass).map(|subtask| subtask.class).collect()
    }

    /// The classes with a worse outcome, among those that earned points `before`.
    pub(crate) fn lost_since(&self, before: &Score) -> Vec<Class> {
        let pairs = self.subtasks.iter().zip(&before.subtasks);
        pairs
            .filter(|(now, before)| before.points > 0 && now.outcome > before.outcome)
            .map(|pair| pair.0.class)
            .collect()
    }
}

/// Which mazes a score is taken on.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Grading {
    /// The one subtask to score; by default all.
    pub class: Option<Class>,
    /// Whether to search as hard as `verify` does, and not just a sample.
    pub thorough: bool,
    /// Further mazes. Each counts in every class that it belongs to.
    pub mazes: Vec<Maze>,
    /// Whether those are all that counts.
    pub only: bool,
    /// Its [`Scope::task`] is the task. Its [`Scope::max_size`] narrows each class. If it has a family, a sample of that replaces them.
    pub within: Scope,
}

impl From<Task> for Grading {
    fn from(task: Task) -> Grading {
        Grading { within: Scope::of(task), ..Grading::default() }
    }
}

/// Scores `table` by its worst maze in each class. `None` if `control` stopped it too soon to say.
///
/// It proves each outcome if it can. Otherwise it tries a sample of the class, as a contest does, though
/// one that hunts for the step limit. With `thorough` it searches as `verify` does.
pub fn score(table: &Table, thorough: bool, control: &Control) -> Option<Score> {
    score_on(table, &Grading { thorough, ..Grading::default() }, control)
}

/// The same, on the mazes that `grading` says.
pub fn score_on(table: &Table, grading: &Grading, control: &Control) -> Option<Score> {
    let control = &control.metered();
    let (task, mut sampled) = (grading.within.task, None);
    let classes = task.classes();
    if grading.within.supply.is_some() && !grading.only {
        let mazes = [&grading.mazes[..], family_sample(&grading.within, grading.thorough, control)?].concat();
        sampled = Some(Grading { mazes, only: true, class: grading.class, ..task.into() });
    }
    let grading = sampled.as_ref().unwrap_or(grading);
    let mut runner = Runner::new(table.z_star(), control);
    let mut outcome = |maze: &Maze| runner.run(maze, |view| table.get(view)).outcome;
    // The runs that did not pass. A maze that is found in one class counts in all that hold it.
    let given = grading.mazes.iter().take_while(|_| !control.stopped()).filter_map(|maze| maze.under(task));
    let mut flaws: Vec<(Outcome, Maze)> = given.map(|maze| (outcome(&maze), maze)).collect();
    flaws = Some(flaws).filter(|runs| runs.len() == grading.mazes.len())?;
    flaws.retain(|run| run.0 != Outcome::Pass);
    let fails = |flaws: &[(Outcome, Maze)], class: Class| {
        flaws.iter().any(|flaw| flaw.0 > Outcome::Partial && class.contains(&flaw.1))
    };
    let counts = |class: Class| classes.contains(&class) && grading.class.is_none_or(|only| only == class);
    let mut verdicts: [Verdict; 5] = Default::default();
    // The outcome that is proved on `general`, and so on every class.
    let proved = |verdicts: &[Verdict; 5]| {
        verdicts[Class::General as usize].proof.as_ref().map(|proof| proof.confirmed.claim().outcome)
    };
    for class in [Class::General, Class::Open, Class::TwoRow, Class::Tree, Class::Monotone] {
        if grading.only || proved(&verdicts) == Some(Outcome::Pass) {
            break;
        } else if !counts(class) {
            continue;
        }
        // The search of `general` takes in the other classes, so once it is passed they need less.
        let share = if class == Class::General {
            16
        } else if fails(&flaws, Class::General) || !counts(Class::General) {
            20
        } else {
            100
        };
        let work = control.settings.check_work / if grading.thorough { (share / 20).max(1) } else { share };
        let scope = Scope { partial: true, max_size: grading.within.max_size, ..grading.within.whole(class) };
        let mut oracle = Oracle::new(&scope, control);
        oracle.quota.failures = 1;
        // A sample is too short to stumble on the step limit, so more of it is bred from the slowest maze.
        oracle.slow_share = 4;
        oracle.is_grading = true;
        // One class that is looked into in vain uses up the patience of the whole score.
        if verdicts.iter().any(|verdict| verdict.unproved.is_some()) {
            oracle.patience = Patience::SHORT;
        } else if verdicts[Class::General as usize].work > 2 * GLANCE && proved(&verdicts).is_none() {
            oracle.patience = Patience::BRIEF;
        }
        let is_partial = flaws.iter().any(|flaw| class.contains(&flaw.1));
        let verdict = if fails(&flaws, class) || is_partial && proved(&verdicts).is_some() {
            oracle.sample(table, 0)
        } else {
            oracle.examine(table, work..0, false, &|_| false)
        };
        if verdict.evidence.is_none() && verdict.counterexamples.is_empty() {
            return None;
        }
        let partial = verdict.partial.map(|maze| scope.shrink(&maze, |maze| outcome(maze) == Outcome::Partial));
        flaws.extend(verdict.counterexamples.iter().copied().chain(partial).map(|maze| (outcome(&maze), maze)));
        verdicts[class as usize] = verdict;
    }
    drop(runner);
    let z_star = table.z_star();
    let subtask = |class: Class| {
        let inside = flaws.iter().filter(|flaw| counts(class) && class.contains(&flaw.1));
        let worst = inside.min_by_key(|flaw| (flaw.0 == Outcome::Partial, flaw.1.bulk()));
        let tried = counts(class) && (!grading.only || grading.mazes.iter().any(|maze| class.contains(maze)));
        let outcome = worst.map_or(Outcome::Pass, |flaw| flaw.0);
        let points = if tried { task.points(class, outcome, z_star) } else { 0 };
        let is_settled = proved(&verdicts) == Some(outcome) && verdicts[class as usize].step_bound.is_none();
        let verdict = &verdicts[if is_settled { Class::General } else { class } as usize];
        Subtask {
            class,
            outcome,
            evidence: (points > 0).then_some(verdict.evidence.unwrap_or(Evidence::Tested)),
            step_bound: verdict.step_bound.filter(|_| points > 0),
            unproved: verdict.unproved.clone().filter(|_| points > 0),
            points,
            tried,
            maze: worst.map(|flaw| flaw.1),
        }
    };
    let subtasks: Vec<Subtask> = classes.iter().copied().map(subtask).collect();
    let (mazes, steps) = (control.meter.mazes(), control.meter.steps());
    Some(Score { points: subtasks.iter().map(|subtask| subtask.points).sum(), z_star, subtasks, mazes, steps, task })
}
