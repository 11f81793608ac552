//! Selection: which edits of the pool to have on.
//!
//! Trying an offer makes every maze that it touches remember how it ran. Z3 then chooses the whole
//! set afresh against all those runs, so no edit is final, and edits that only help together are found.

use super::candidates::Offer;
use super::pool::Pool;
use crate::control::Control;
use crate::settings::Heuristic;
use crate::smt::cheapest;
use std::collections::{BTreeMap, BTreeSet};

pub struct Selector<'a> {
    control: &'a Control,
    /// Whether Z3 has found a better set than trying edits in turn had, since the last fresh start.
    pub solver_helped: bool,
}

impl<'a> Selector<'a> {
    pub fn new(control: &'a Control) -> Selector<'a> {
        Selector { control, solver_helped: false }
    }

    /// Puts `offers` in the pool and tries each in turn, keeping those that help. Returns whether one did.
    pub fn try_each(&self, pool: &mut Pool, offers: impl IntoIterator<Item = Offer>) -> bool {
        let mut changed = false;
        for offer in offers.into_iter().take_while(|_| !self.control.stopped()) {
            let ids: Vec<usize> = offer.edits.into_iter().map(|edit| pool.add(edit)).collect();
            changed |= pool.attempt(pool.with(ids));
        }
        changed
    }

    /// Puts `offers` in the pool and tries each by itself on top of `base`, keeping the best.
    pub fn try_on(&self, pool: &mut Pool, base: &BTreeSet<usize>, offers: Vec<Offer>) {
        for offer in offers.into_iter().take_while(|_| !self.control.stopped()) {
            let ids = offer.edits.into_iter().map(|edit| pool.add(edit)).chain(base.iter().copied()).collect();
            pool.attempt(ids);
        }
    }

    /// Tries each edit of the pool by itself on the mazes as they are now, and lets Z3 choose again.
    pub fn reconsider(&mut self, pool: &mut Pool) {
        for id in (0..pool.edits.len()).take_while(|_| !self.control.stopped()) {
            pool.attempt([id].into());
        }
        self.choose(pool);
    }

    /// Switches off each edit that the mazes can do without, the dearest first.
    pub fn drop_needless(&self, pool: &mut Pool) {
        let mut ids: Vec<usize> = pool.on.iter().copied().collect();
        ids.sort_by_key(|&id| std::cmp::Reverse(pool.edits[id].cost));
        for id in ids.into_iter().take_while(|_| !self.control.stopped()) {
            pool.attempt(pool.on.iter().copied().filter(|&other| other != id).collect());
        }
    }

    /// Lets Z3 choose among the newest edits, by the sets with which each maze has passed.
    pub fn choose(&mut self, pool: &mut Pool) {
        let off = (0..pool.edits.len()).rev().filter(|id| !pool.on.contains(id));
        let offered = pool.with(off.take(self.control.settings.edits_on_offer));
        for _ in 0..self.control.settings.selections {
            if self.ask(pool, &offered).is_none_or(|kept| kept) {
                return;
            }
        }
    }

    /// Lets Z3 try sets of `ids` that no maze has ruled out yet, though none may have passed with them.
    /// `more` is shown each set in force, and names the edits that its runs give reason to add.
    pub fn explore(&mut self, pool: &mut Pool, ids: &[usize], mut more: impl FnMut(&mut Pool) -> Vec<usize>) {
        let mut offered = pool.with(ids.iter().copied());
        let mut best = (pool.objective(), pool.on.clone());
        // Most are right, so all are taken first, and then those that do harm are taken back.
        while pool.on != offered && !self.control.stopped() {
            pool.switch(offered.clone());
            offered.extend(more(pool));
        }
        self.drop_harmful(pool);
        best = best.min((pool.objective(), pool.on.clone()));
        let mut tried = BTreeSet::new();
        for _ in (0..self.control.settings.explorations).filter(|_| self.control.settings.uses(Heuristic::Solver)) {
            let Some(chosen) =
                self.cheapest(pool, &offered, true).filter(|chosen| tried.insert((offered.len(), chosen.clone())))
            else {
                break;
            };
            pool.switch(chosen);
            offered.extend(more(pool));
            if pool.objective() < best.0 {
                (best, self.solver_helped) = ((pool.objective(), pool.on.clone()), true);
            }
        }
        pool.switch(best.1);
    }

    /// Switches off each edit without which fewer mazes fail. One that seems idle may only be waiting for another.
    fn drop_harmful(&self, pool: &mut Pool) {
        let mut last = u32::MAX;
        while std::mem::replace(&mut last, pool.suite.loss()) > pool.suite.loss() {
            for id in pool.on.clone().into_iter().take_while(|_| !self.control.stopped()) {
                let (before, loss) = (pool.on.clone(), pool.suite.loss());
                pool.switch(&before - &BTreeSet::from([id]));
                if pool.suite.loss() >= loss {
                    pool.switch(before);
                }
            }
        }
    }

    fn cheapest(&self, pool: &Pool, offered: &BTreeSet<usize>, hopeful: bool) -> Option<BTreeSet<usize>> {
        let costs: BTreeMap<usize, u32> = offered.iter().map(|&id| (id, pool.edits[id].cost)).collect();
        Some(cheapest(&costs, &pool.demands(&costs, hopeful), self.control)?.into_iter().collect())
    }

    /// One query, if there is a real choice. Returns whether the set chosen was kept.
    fn ask(&mut self, pool: &mut Pool, offered: &BTreeSet<usize>) -> Option<bool> {
        let choice = offered.len() > 1 && self.control.settings.uses(Heuristic::Solver);
        let chosen = choice.then(|| self.cheapest(pool, offered, false))??;
        let before = pool.objective();
        let kept = chosen == pool.on || pool.attempt(chosen);
        self.solver_helped |= pool.objective() < before;
        Some(kept)
    }
}
