//! Faults in single entries, which should be mended by single entries.

use super::Editor;
use super::fix::Edit;
use super::pool::{Pool, Pooled};
use crate::model::{Instruction, MAX_COLOUR, Table, View};

impl Editor<'_> {
    /// Tries the prior's guess for all the entries at once that failing runs read and that look out of place.
    pub(super) fn correct_strays(&mut self) -> bool {
        let Pool { table, corpus, .. } = &self.pool;
        let bench = self.bench(table);
        let suspects = corpus.views(|_| true).filter(|(view, readers)| {
            readers.common(&corpus.failing) > 0 && !self.problem.is_frozen(*view) && is_stray(table, *view)
        });
        let correction = |(view, _)| {
            let it = self.prior.guess(view, |it| self.problem.allows(view, it))?;
            Some(Pooled::entry(view, it, bench.cost(&Edit::Entry(view, it), 1))).filter(|edit| edit.cost <= 3)
        };
        let corrections: Vec<Pooled> = suspects.filter_map(correction).take(200).collect();
        let ids: Vec<usize> = corrections.into_iter().map(|edit| self.pool.add(edit)).collect();
        !ids.is_empty() && self.pool.attempt(self.pool.on.iter().copied().chain(ids).collect())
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

/// Whether an entry is unlike all of the many entries whose views differ from its own on one side.
pub fn is_stray(table: &Table, view: View) -> bool {
    let beside = (1..5)
        .flat_map(|place| (-2..=MAX_COLOUR as i8).map(move |value| view.with(place, value)))
        .filter(|&other| other != view);
    let mut others = beside.filter_map(|other| table.get(other));
    let it = table.get(view);
    it.is_some() && others.clone().nth(10).is_some() && others.all(|other| Some(other) != it)
}
