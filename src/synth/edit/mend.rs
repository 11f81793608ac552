//! Sends the scouts out with all that is known of the table, and tries what they bring back.

use super::Editor;
use super::fix::{Bench, Edit, Fix};
use super::pool::Pooled;
use super::scout::Scout;
use super::tweaks::Stated;
use crate::control::Control;
use crate::model::{Table, View};
use crate::rules::recover_on;
use crate::synth::{problem::Problem, strategy::symmetries};

/// The work that a scout may spend on each of its steps at first.
pub const BUDGET: u64 = 1_500_000;

impl Editor<'_> {
    /// Brings the stated rules up to date with the tweaks in force.
    pub(super) fn restate(&mut self) {
        let made = self.tweaks();
        if let Some(stated) = &mut self.stated {
            stated.follow(made, &self.problem.palette);
        }
    }

    pub(super) fn bench<'b>(&'b self, table: &'b Table) -> Bench<'b> {
        let Editor { problem, prior, control, pool, stated, .. } = self;
        let symmetries = if self.starts % 3 != 2 { &self.symmetries[..] } else { &[] };
        Bench { problem, table, corpus: &pool.corpus, prior, control, symmetries, stated: stated.as_ref() }
    }

    pub(super) fn suspect_regions(&mut self, targets: &[usize], count: usize) -> Vec<Edit> {
        let mut regions = std::mem::take(&mut self.regions);
        let trials: Vec<_> = targets.iter().map(|&trial| &self.pool.corpus.trials[trial]).collect();
        let edits = regions.suspects(self.bench(&self.pool.table), &trials, &self.examples, count);
        self.regions = regions;
        edits
    }

    /// The fixes for `targets`, the best first. Each `level` doubles the scouts' work; with none,
    /// it rises with how often a target was visited.
    fn scout(&mut self, targets: &[usize], level: Option<u32>) -> Vec<(Fix, Vec<Pooled>)> {
        self.restate();
        let count = if self.by_entries() { 0 } else { 4 * self.age.min(6) as usize };
        let regions = if count == 0 { Vec::new() } else { self.suspect_regions(targets, count) };
        let mut runners = std::mem::take(&mut self.pool.runners);
        let bench = self.bench(&self.pool.table);
        let least = if self.by_entries() { 0 } else { self.stalled.min(2) + self.starts.min(2) };
        let (visits, by_entries) = (&self.visits, self.by_entries());
        let found = Control::map(&mut runners, targets, |runner, trial| {
            let visits = visits.get(trial).copied().unwrap_or(1);
            let budget = BUDGET << level.unwrap_or((visits - 1).clamp(least, 4));
            Scout::new(bench, &bench.corpus.trials[*trial], runner).fixes(budget, !by_entries || visits > 1, &regions)
        });
        let mut fixes: Vec<Fix> = found.into_iter().flatten().collect();
        fixes.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        fixes.dedup_by(|a, b| a.gain == b.gain && a.cost == b.cost);
        let spelt = |fix: Fix| {
            let edits = fix.edits.iter().map(|edit| bench.pooled(edit)).collect();
            (fix, edits)
        };
        let fixes = fixes.into_iter().map(spelt).collect();
        self.pool.runners = runners;
        fixes
    }

    /// Tries the fixes that mend `least_share` of the failures, or that the prior believes.
    /// Returns whether one was kept.
    pub(super) fn mend(&mut self, targets: &[usize], level: Option<u32>, least_share: f32) -> bool {
        let mut changed = false;
        for (fix, edits) in self.scout(targets, level) {
            let plausible = fix.cost <= 3.5 * edits.len() as f32;
            if (fix.share >= least_share || plausible) && !self.control.stopped() {
                let ids: Vec<usize> = edits.into_iter().map(|edit| self.pool.add(edit)).collect();
                changed |= self.pool.attempt(self.pool.on.iter().copied().chain(ids).collect());
            }
        }
        changed
    }

    /// Learns more about the given table once the cheaper ways have had a round: first its
    /// symmetries, then its rules.
    pub(super) fn study(&mut self) {
        if self.by_entries() || self.age <= self.studied {
            return;
        }
        self.studied = self.age;
        let Problem { given, top, palette, .. } = self.problem;
        if self.age == 1 {
            self.symmetries = symmetries(given, *top, self.control);
        } else if self.age == 2 && self.stated.is_none() && *top <= 6 {
            let views = View::occurring(*top);
            let rules = recover_on(given, views, palette.clone(), self.control).rules;
            self.stated = Stated::new(rules, given);
        }
    }
}
