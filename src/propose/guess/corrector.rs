//! Mends a table with wrong entries scattered through it, which no few rules describe.
//!
//! Correcting one only lets a run go on to the next. So every outlier that a failing run reads is
//! corrected at once, again and again, and then the corrections that do harm or nothing are taken back.

use super::beliefs::Beliefs;
use super::fixes::try_fixes;
use super::guesser::{FIRST_MAZES, TARGETS};
use super::outliers::{images, is_outlier};
use super::pool::{Edit, Pool};
use super::targets::Targets;
use crate::control::Control;
use crate::engine::{Problem, Proposal, Proposer, method};
use crate::model::{Table, View};
use crate::verify::{Scope, Verdict};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// What a correction costs, which is less than any entry that the simulator has to search for.
const CORRECTION_COST: u32 = 2;
/// The rounds in a row without fewer failures, after which the faults seem not to be scattered entries.
const PATIENCE: u32 = 3;

pub struct Corrector<'a> {
    problem: &'a Problem,
    control: &'a Control,
    pool: Pool,
    targets: Targets<'a>,
    beliefs: Beliefs<'a>,
    /// The views that have been looked at.
    judged: FxHashSet<View>,
    stalled: u32,
}

impl<'a> Corrector<'a> {
    pub fn new(problem: &'a Problem, scope: &'a Scope, control: &'a Control) -> Corrector<'a> {
        let mut pool = Pool::new(problem.given.clone(), problem.top, control);
        pool.add_mazes(scope.training(FIRST_MAZES, control));
        // Otherwise the prior would learn the outliers by heart.
        let beliefs = Beliefs::new(problem, &pool, &|view| !is_outlier(&problem.given, view), scope.only, control);
        Corrector {
            problem,
            control,
            pool,
            targets: Targets::new(scope, control),
            beliefs,
            judged: FxHashSet::default(),
            stalled: 0,
        }
    }

    /// Adds to the pool a correction for each outlier that a failing run reads for the first time.
    fn corrections(&mut self) -> Vec<usize> {
        let (Problem { given, palette, .. }, suite) = (self.problem, &self.pool.suite);
        let suspect = suite.views(|_| true).filter(|(_, readers)| readers.common(&suite.failing) > 0);
        let views: BTreeSet<View> = suspect.map(|(view, _)| view).filter(|&view| self.judged.insert(view)).collect();
        let mut ids = Vec::new();
        for view in views.into_iter().filter(|&view| is_outlier(given, view)) {
            let images = images(given, palette, view, self.problem.task);
            let suits = |it| self.problem.allows(view, it) && (images.is_empty() || images.contains(&it));
            if let Some(it) = self.beliefs.prior.guess(view, suits).filter(|&it| Some(it) != given.get(view)) {
                ids.push(self.pool.add(Edit { entries: [(view, it)].into_iter().collect(), cost: CORRECTION_COST }));
            }
        }
        ids
    }

    fn correct(&mut self) {
        let (before, objective) = (self.pool.on.clone(), self.pool.objective());
        while !self.control.stopped() {
            let ids = self.corrections();
            if ids.is_empty() {
                break;
            }
            self.pool.switch(self.pool.with(ids));
        }
        // One that seems idle may only be waiting for another, so here only those that do harm go.
        let mut last_loss = u32::MAX;
        while self.pool.on != before && self.pool.suite.loss() < last_loss {
            last_loss = self.pool.suite.loss();
            for id in self.pool.on.clone().into_iter().take_while(|_| !self.control.stopped()) {
                let (on, loss) = (self.pool.on.clone(), self.pool.suite.loss());
                self.pool.switch(&on - &BTreeSet::from([id]));
                if self.pool.suite.loss() >= loss {
                    self.pool.switch(on);
                }
            }
        }
        if self.pool.objective() > objective {
            self.pool.switch(before);
        }
    }
}

impl Proposer for Corrector<'_> {
    fn propose(&mut self) -> Proposal {
        let failures = self.pool.suite.failures();
        self.correct();
        if self.pool.suite.failures() > 0 {
            let targets = self.targets.next(&mut self.pool, TARGETS);
            try_fixes(&mut self.pool, &targets, &self.beliefs.prior, self.problem, self.control);
        }
        if self.pool.suite.failures() > 0 {
            self.stalled = if 10 * self.pool.suite.failures() < 9 * failures { 0 } else { self.stalled + 1 };
            return if self.stalled < PATIENCE { Proposal::Working } else { Proposal::Exhausted };
        }
        for id in self.pool.on.clone() {
            self.pool.attempt(&self.pool.on - &BTreeSet::from([id]));
        }
        Proposal::Table(self.pool.table.clone())
    }

    fn learn(&mut self, verdict: &Verdict) {
        self.targets.learn(&mut self.pool, verdict);
        // A correction that was needless or harmful on the old mazes may be what the new ones need.
        self.judged.retain(|&view| self.pool.editor(view).is_some());
    }

    fn method(&self) -> &'static str {
        method::CORRECTIONS
    }

    fn attempt(&self) -> Option<(&Table, f64)> {
        Some((&self.pool.table, self.pool.suite.failing_share()))
    }

    fn suspects(&self) -> Box<dyn Fn(View) -> bool + Sync + '_> {
        Box::new(|view| self.pool.table.get(view) != self.problem.given.get(view))
    }
}
