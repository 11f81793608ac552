//! The contest's points.

use super::oracle::Oracle;
use super::scope::Scope;
use super::verdict::Evidence;
use crate::control::Control;
use crate::model::{Class, Table};
use crate::sim::Outcome;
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
    /// The points for that outcome.
    pub points: u32,
}

/// How a table does in the contest.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The total.
    pub points: u32,
    /// The table's Z\*.
    pub z_star: u8,
    /// The five subtasks.
    pub subtasks: Vec<Subtask>,
    /// How many mazes were run.
    pub mazes: u64,
    /// How many steps they took.
    pub steps: u64,
}

impl Score {
    /// The score of a table that has been verified on `general`.
    pub(crate) fn passing(table: &Table) -> Score {
        let z_star = table.z_star();
        let subtask = |class| Subtask {
            class,
            outcome: Outcome::Pass,
            evidence: Some(Evidence::Tested),
            points: points(class, Outcome::Pass, z_star),
        };
        let subtasks = Vec::from(Class::ALL.map(subtask));
        Score { points: subtasks.iter().map(|subtask| subtask.points).sum(), z_star, subtasks, mazes: 0, steps: 0 }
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

pub fn points(class: Class, outcome: Outcome, z_star: u8) -> u32 {
    let z = u32::from(z_star);
    let by_colours =
        |listed: [u32; 5], base: u32| listed.get(z.saturating_sub(6) as usize).copied().unwrap_or(base + 19 - z);
    match (class, outcome) {
        (Class::General, Outcome::Pass) => by_colours([46, 42, 38, 34, 31], 20),
        (Class::General, Outcome::Partial) => by_colours([36, 32, 29, 26, 23], 12),
        (_, Outcome::Pass) => [6, 10, 18, 20][class as usize],
        (_, Outcome::Partial) => [3, 5, 9, 10][class as usize],
        _ => 0,
    }
}

/// Scores `table` by its worst maze in each class. `None` if `control` stopped it too soon to say.
///
/// Like a contest, this tries a sample of each class. With `thorough` it searches each as `verify` does.
pub fn score(table: &Table, thorough: bool, control: &Control) -> Option<Score> {
    let mut score = Score { points: 0, z_star: table.z_star(), subtasks: Vec::new(), mazes: 0, steps: 0 };
    for class in Class::ALL {
        let scope = Scope::from(class);
        let mut oracle = Oracle::new(&scope, control);
        oracle.quota.tolerated = Outcome::Partial;
        oracle.quota.failures = 1;
        let work = control.settings.check_work / if thorough { 1 } else { [1, 1, 30, 30, 6][class as usize] };
        // A sample is too short to stumble on the step limit, so more of it is bred from the slowest maze.
        oracle.slow_share = if thorough { 1 } else { 4 };
        let verdict = oracle.sample(table, work);
        let mut outcome =
            verdict.worst.filter(|_| verdict.evidence.is_some() || !verdict.counterexamples.is_empty())?;
        // Every maze counts for `general`, and every open one for `monotone`.
        let inside = score
            .subtasks
            .iter()
            .filter(|other| class == Class::General || class == Class::Monotone && other.class == Class::Open);
        outcome = inside
            .map(|other| other.outcome)
            .fold(outcome, |worst, other| if worst > Outcome::Partial { worst } else { worst.max(other) });
        let earned = points(class, outcome, score.z_star);
        score.subtasks.push(Subtask {
            class,
            outcome,
            evidence: verdict.evidence.filter(|_| earned > 0),
            points: earned,
        });
        score.points += earned;
        score.mazes += verdict.mazes;
        score.steps += verdict.steps;
    }
    Some(score)
}
