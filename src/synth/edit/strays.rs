//! Faults in single entries, which should be mended by single entries.

use super::Editor;
use super::fix::Edit;
use super::pool::{Pool, Pooled};
use crate::model::{Instruction, MAX_COLOUR, Table, View};

/// With this many strays corrected, the faults that are left are taken to be single entries too.
const SCATTERED: usize = 5;

impl Editor<'_> {
    /// Tries the prior's guess for the entries that failing runs read and that look out of place:
    /// for the loneliest all at once, then for all, and failing that for each by itself.
    /// Returns whether any was kept.
    pub(super) fn correct_strays(&mut self) -> bool {
        let before = self.pool.on.len();
        while !self.control.stopped() && (self.correct_together(0) || self.correct_together(usize::MAX)) {}
        for id in self.corrections(usize::MAX).into_iter().take_while(|_| !self.control.stopped()) {
            self.pool.attempt(self.pool.on.iter().copied().chain([id]).collect());
        }
        self.scattered |= self.starts == 0 && self.pool.on.len() >= before + SCATTERED;
        self.pool.on.len() > before
    }

    /// One correction lets runs go on to the next fault, so none is judged until no more turn up.
    fn correct_together(&mut self, most_company: usize) -> bool {
        let before = self.pool.on.clone();
        let mut best = (self.pool.objective(), before.clone());
        while self.pool.on.len() < before.len() + 400 && !self.control.stopped() {
            let ids = self.corrections(most_company);
            if ids.is_empty() {
                break;
            }
            self.pool.switch(self.pool.on.iter().copied().chain(ids).collect());
            best = best.min((self.pool.objective(), self.pool.on.clone()));
        }
        self.pool.switch(best.1);
        self.pool.on.len() > before.len()
    }

    /// Adds to the pool, switched off, a correction for each such stray that failing runs read.
    fn corrections(&mut self, most_company: usize) -> Vec<usize> {
        let Pool { table, corpus, .. } = &self.pool;
        let bench = self.bench(table);
        let suspects = corpus.views(|_| true).filter(|&(view, readers)| {
            readers.common(&corpus.failing) > 0
                && !self.problem.is_frozen(view)
                && self.pool.editor(view).is_none()
                && stray(table, view).is_some_and(|company| company <= most_company)
        });
        let correction = |(view, _)| {
            let it = self.prior.guess(view, |it| self.problem.allows(view, it))?;
            Some(Pooled::entry(view, it, bench.cost(&Edit::Entry(view, it), 1))).filter(|edit| edit.cost <= 3)
        };
        let corrections: Vec<Pooled> = suspects.filter_map(correction).take(200).collect();
        corrections.into_iter().map(|edit| self.pool.add(edit)).collect()
    }

    /// Replaces each wide edit of which runs read only a few entries by those entries, if that is cheaper.
    pub(super) fn narrow(&mut self) {
        for id in self.pool.on.clone() {
            let Pool { edits, corpus, base, .. } = &self.pool;
            let matters = |&(&view, &it): &(&View, &Instruction)| {
                corpus.readers(view).is_some_and(|readers| readers.common(readers) > 0)
                    && base.get(view) != Some(it)
                    && self.pool.editor(view) == Some(id)
            };
            let read: Vec<(View, Instruction)> =
                edits[id].entries.iter().filter(matters).map(|(&view, &it)| (view, it)).take(9).collect();
            let bench = self.bench(base);
            let single =
                |&(view, it): &(View, Instruction)| Pooled::entry(view, it, bench.cost(&Edit::Entry(view, it), 1));
            let singles: Vec<Pooled> = read.iter().map(single).collect();
            if edits[id].entries.len() > 1
                && read.len() < 9
                && self.problem.rules.is_none()
                && singles.iter().map(|edit| edit.cost).sum::<u32>() < edits[id].cost
            {
                let ids: Vec<usize> = singles.into_iter().map(|edit| self.pool.add(edit)).collect();
                self.pool.attempt(self.pool.on.iter().copied().filter(|&other| other != id).chain(ids).collect());
            }
        }
    }
}

/// If an entry is unlike nearly all of the many entries whose views differ from its own on one
/// side, the number that it is like.
pub fn stray(table: &Table, view: View) -> Option<usize> {
    let it = table.get(view)?;
    let beside = (1..5)
        .flat_map(|place| (-2..=MAX_COLOUR as i8).map(move |value| view.with(place, value)))
        .filter(|&other| other != view);
    let others: Vec<Instruction> = beside.filter_map(|other| table.get(other)).collect();
    let company = others.iter().filter(|&&other| other == it).count();
    (others.len() > 10 && 6 * company <= others.len()).then_some(company)
}
