//! The prior, the simulator's edits and Z3's choice among them, as one proposer.

use super::beliefs::Beliefs;
use super::fixes::{TARGET_WORK, try_fixes};
use super::pool::{Edit, MAZE_WEIGHT, Pool};
use super::select::choose;
use super::targets::Targets;
use crate::control::Control;
use crate::engine::{Problem, Proposal, Proposer, method};
use crate::model::{Instruction, Maze, Table, View};
use crate::propose::refute::refute;
use crate::settings::Heuristic;
use crate::sorting::Sort;
use crate::verify::{Scope, Verdict};
use serde_json::{Value, json};

/// The mazes to start with, which read nearly every common view.
pub const FIRST_MAZES: usize = 1200;
/// The failing mazes that a round works on.
pub const TARGETS: usize = 16;
/// The rounds without progress after which all edits are taken back, and how many more each later start gets.
const PATIENCE: u32 = 8;
const MORE_PATIENCE: u32 = 3;

pub struct Guesser<'a> {
    problem: &'a Problem,
    control: &'a Control,
    pool: Pool,
    targets: Targets<'a>,
    beliefs: Beliefs<'a>,
    /// The fewest failures since the last fresh start, and the rounds since then.
    fewest: Option<usize>,
    stalled: u32,
    starts: u32,
    /// Whether Z3 has found a better set than trying edits in turn had, since the last fresh start.
    solver_helped: bool,
}

impl<'a> Guesser<'a> {
    pub fn new(problem: &'a Problem, scope: &'a Scope, control: &'a Control) -> Guesser<'a> {
        let mut pool = Pool::new(problem.given.clone(), problem.top, control);
        pool.add_mazes(scope.training(FIRST_MAZES, control));
        let mut beliefs = Beliefs::new(problem, &pool, &|_| true, scope.only, control);
        beliefs.guess(&mut pool, Vec::new());
        if !scope.only {
            beliefs.reguess(&mut pool);
        }
        let targets = Targets::new(scope, control);
        Guesser { problem, control, pool, targets, beliefs, fewest: None, stalled: 0, starts: 0, solver_helped: false }
    }

    /// Whether an edit, and not the input or the prior, gave `view` its entry.
    pub fn edited(&self, view: View) -> bool {
        self.beliefs.edited(&self.pool, view)
    }

    fn round(&mut self) {
        let targets = self.targets.next(&mut self.pool, TARGETS);
        let changed = try_fixes(&mut self.pool, &targets, &self.beliefs.prior, self.problem, self.control);
        if self.control.settings.uses(Heuristic::Solver) {
            self.solver_helped |= choose(&mut self.pool, self.control);
        }
        for &(test, _) in &targets {
            let test = &mut self.pool.suite.tests[test];
            if !test.passed() {
                test.weight += test.weight.min(4 * MAZE_WEIGHT);
            }
        }
        let failures = self.pool.suite.failures();
        if self.fewest.is_none_or(|fewest| 10 * failures < 9 * fewest) {
            (self.stalled, self.fewest) = (0, Some(failures));
        } else {
            self.stalled += 1;
        }
        if failures > 0 && self.stalled > PATIENCE + MORE_PATIENCE * self.starts {
            self.start_afresh();
        } else if changed && self.pool.on.len() >= 3 {
            self.beliefs.reguess(&mut self.pool);
        }
    }

    /// Takes back every edit. The mazes stay, and the ones that were hard keep some of their weight.
    fn start_afresh(&mut self) {
        (self.fewest, self.stalled, self.solver_helped) = (None, 0, false);
        self.starts += 1;
        self.targets.forget_visits();
        for test in &mut self.pool.suite.tests {
            test.weight = test.weight.min(3 * MAZE_WEIGHT);
        }
        self.beliefs.guess(&mut self.pool, Vec::new());
    }

    /// Mazes that no choice of the free entries can pass, if the simulator can soon show that.
    fn refuted(&self) -> Option<Vec<Maze>> {
        let suite = &self.pool.suite;
        let mut failing = suite.sorted(&suite.failing).map(|test| &suite.tests[test]);
        if let Some(hopeless) = failing.find(|test| test.reads.iter().all(|&view| self.problem.is_frozen(view))) {
            return Some(vec![hopeless.maze]);
        }
        let mut hard: Vec<_> = suite.tests.iter().filter(|test| test.weight > suite.weight).collect();
        if hard.is_empty() || self.stalled % 3 != 2 {
            return None;
        }
        hard.order_by_key(|test| (std::cmp::Reverse(test.weight), test.maze.bulk()));
        let all = suite.order.iter().map(|&test| &suite.tests[test]);
        let mazes: Vec<Maze> = hard.into_iter().chain(all).map(|test| test.maze).collect();
        refute(self.problem, &mazes, 10 * TARGET_WORK, self.control)
    }
}

impl Proposer for Guesser<'_> {
    fn propose(&mut self) -> Proposal {
        if self.pool.suite.failures() > 0 {
            if let Some(mazes) = self.refuted() {
                return Proposal::Refuted(mazes);
            }
            self.round();
        }
        if self.pool.suite.failures() > 0 { Proposal::Working } else { Proposal::Table(self.pool.table.clone()) }
    }

    fn learn(&mut self, verdict: &Verdict) {
        if self.pool.suite.failures() == 0 {
            (self.stalled, self.fewest) = (0, None);
        }
        self.targets.learn(&mut self.pool, verdict);
    }

    fn method(&self) -> &'static str {
        if self.pool.on.is_empty() && self.beliefs.settled.is_empty() {
            method::PRIOR
        } else if self.solver_helped {
            method::PRIOR_AND_RUN_CLAUSES
        } else {
            method::PRIOR_AND_IN_TURN
        }
    }

    fn attempt(&self) -> Option<(&Table, f64)> {
        Some((&self.pool.table, self.pool.suite.failing_share()))
    }

    fn suspects(&self) -> Box<dyn Fn(View) -> bool + Sync + '_> {
        let (pool, given) = (&self.pool, &self.problem.given);
        Box::new(|view| pool.table.get(view) != given.get(view) && pool.suite.support(view) < 5)
    }

    fn save(&self) -> Value {
        let edit =
            |&id: &usize| json!((self.pool.edits[id].cost, self.pool.edits[id].entries.iter().collect::<Vec<_>>()));
        let settled =
            self.beliefs.settled.iter().filter_map(|&view| Some(json!([1, [(view, self.pool.base.get(view)?)]])));
        settled.chain(self.pool.on.iter().map(edit)).collect()
    }

    fn restore(&mut self, saved: Value) {
        let edits: Vec<(u32, Vec<(View, Instruction)>)> = serde_json::from_value(saved).unwrap_or_default();
        let valid =
            |&(view, it): &(View, Instruction)| view.is_within(self.problem.top) && self.problem.allows(view, it);
        let edit = |(cost, entries): (u32, Vec<_>)| Edit {
            entries: entries.into_iter().filter(valid).collect(),
            cost: cost.min(1000),
        };
        let on = edits.into_iter().map(|saved| self.pool.add(edit(saved))).collect();
        self.pool.switch(on);
    }
}
