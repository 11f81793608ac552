//! Edits as they are drafted, and what the simulator says a few of them would gain.

use super::pool::Edit;
use super::suite::{Suite, TestRun, TestSet};
use crate::control::Control;
use crate::engine::Problem;
use crate::model::{Instruction, Table, View};
use crate::propose::prior::Prior;
use crate::rules::{Condition, Patch, only};
use crate::sim::Runner;

/// The cost of a rule that overrides the guesses, and of each of its conditions.
const RULE_COST: f32 = 20.0;
const CONDITION_COST: f32 = 2.5;

/// A change to one entry or to a group of them.
#[derive(Clone, Debug)]
pub enum Draft {
    Entry(View, Instruction),
    Rule(Patch),
}

/// A few edits that together make some maze pass; the later ones win.
#[derive(Clone, Debug, Default)]
pub struct Fix {
    pub edits: Vec<Draft>,
    pub cost: f32,
    /// The weight of the mazes that it mends, less that of those it breaks, less its cost.
    pub gain: f32,
    /// The share of the failing weight that it mends.
    pub share: f32,
}

/// The state against which edits are tried. Threads share it.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub problem: &'a Problem,
    pub table: &'a Table,
    pub suite: &'a Suite,
    pub prior: &'a Prior,
    pub control: &'a Control,
}

impl Context<'_> {
    /// What `edit` puts at `view`, if it may and if that makes sense.
    #[inline]
    pub fn effect(&self, edit: &Draft, view: View, was: Option<Instruction>) -> Option<Instruction> {
        let new = match edit {
            Draft::Entry(at, new) => (*at == view).then_some(*new),
            Draft::Rule(patch) => patch.apply(view, was, self.prior.palette())?,
        };
        new.filter(|&new| new.is_sensible(view, self.problem.task) && self.problem.allows(view, new))
    }

    #[inline]
    pub fn answer(&self, edits: &[Draft], view: View) -> Option<Instruction> {
        let was = self.table.get(view);
        edits.iter().rev().find_map(|edit| self.effect(edit, view, was)).or(was)
    }

    /// Whether `test` passes with `edits`. The runner must not remember other edits.
    pub fn passes(&self, runner: &mut Runner, edits: &[Draft], test: &TestRun) -> bool {
        let mut asked = 0;
        let answer = |view| {
            asked += 1;
            self.answer(edits, view)
        };
        let passed = runner.walk(&test.maze, test.patience(), answer, |_| ()).passed();
        runner.work += 4 * asked;
        passed
    }

    /// The tests that read an entry which `edit` changes, and how many such entries there are.
    pub fn touched(&self, edit: &Draft) -> (TestSet, usize) {
        let owns = match edit {
            Draft::Entry(view, _) => return (self.suite.readers(*view).cloned().unwrap_or_default(), 1),
            Draft::Rule(patch) => patch
                .rule
                .conditions
                .iter()
                .fold(u32::MAX, |owns, c| if let Condition::Own(values) = c { owns & values } else { owns }),
        };
        let (mut tests, mut entries) = (TestSet::default(), 0);
        for (view, readers) in self.suite.views(|own| owns & only(own) != 0) {
            let was = self.table.get(view);
            if self.effect(edit, view, was).is_some_and(|new| Some(new) != was) {
                tests.include(readers);
                entries += 1;
            }
        }
        (tests, entries)
    }

    /// How unlikely `edit` is as the mend of a real fault. It changes `entries` that were read.
    pub fn cost(&self, edit: &Draft, entries: usize) -> f32 {
        let extent = 2.0 * (1.0 + entries as f32).ln();
        match edit {
            Draft::Entry(view, new) => {
                let ranked = self.prior.ranked(*view);
                let cost = |it: Option<Instruction>| {
                    ranked.iter().find(|option| Some(option.1) == it).map_or(8.0, |option| option.0)
                };
                (6.0 + cost(Some(*new)).min(16.0) - cost(self.table.get(*view)).min(5.0)).max(1.0)
            }
            Draft::Rule(patch) => {
                let each = |c: &Condition| if matches!(c, Condition::Own(_)) { -1.5 } else { CONDITION_COST };
                RULE_COST + extent + patch.rule.conditions.iter().map(each).sum::<f32>()
            }
        }
    }

    /// `edit` spelt out as entries.
    pub fn spelt(&self, edit: &Draft) -> Edit {
        let changed = |view| Some((view, self.effect(edit, view, self.table.get(view))?));
        let entries = match edit {
            Draft::Entry(view, _) => changed(*view).into_iter().collect(),
            _ => View::occurring(self.problem.top).filter_map(changed).collect(),
        };
        Edit { entries, cost: self.cost(edit, self.touched(edit).1).round() as u32 }
    }

    /// Estimates what `edits` gain from at most `sample` failing and `sample` passing tests.
    /// `None` as soon as it is clear that the gain is below `bar`.
    pub fn assess(&self, runner: &mut Runner, edits: &[Draft], sample: usize, bar: f32) -> Option<Fix> {
        let (mut touched, mut cost) = (TestSet::default(), 0.0);
        for edit in edits {
            let (tests, entries) = self.touched(edit);
            touched.include(&tests);
            cost += self.cost(edit, entries);
            runner.work += match edit {
                Draft::Entry(..) => 1500,
                Draft::Rule(_) => 5000,
            };
        }
        let (passing, failing): (Vec<&TestRun>, Vec<&TestRun>) =
            self.suite.sorted(&touched).map(|test| &self.suite.tests[test]).partition(|test| test.passed());
        let weight = |tests: &[&TestRun]| tests.iter().map(|test| test.weight as f32).sum::<f32>();
        let passers = spread(&passing, sample);
        let failers = spread(&failing, sample);
        let passer_scale = weight(&passing) / weight(&passers);
        let failer_scale = weight(&failing) / weight(&failers);
        let (mut mended, mut broken) = (weight(&failing), 0.0);
        runner.forget();
        for turn in 0..passers.len().max(failers.len()) {
            if mended - broken - cost < bar || self.control.stopped() {
                return None;
            }
            broken += passers
                .get(turn)
                .filter(|test| !self.passes(runner, edits, test))
                .map_or(0.0, |test| 2.0 * test.weight as f32 * passer_scale);
            mended -= failers
                .get(turn)
                .filter(|test| !self.passes(runner, edits, test))
                .map_or(0.0, |test| test.weight as f32 * failer_scale);
        }
        let gain = mended - broken - cost;
        (gain >= bar).then(|| Fix {
            edits: edits.to_vec(),
            cost,
            gain,
            share: (mended - broken) / self.suite.loss() as f32,
        })
    }
}

/// At most `count` of `sorted`, in order, closer together at the start, where runs are cheap.
fn spread<'a>(sorted: &[&'a TestRun], count: usize) -> Vec<&'a TestRun> {
    let spare = sorted.len().saturating_sub(count) as f64 * 0.7;
    (0..sorted.len().min(count)).map(|i| sorted[i + (spare * (i as f64 / count as f64).powi(2)) as usize]).collect()
}
