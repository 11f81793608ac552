//! The prior's part in filling: it guesses the missing entries, and learns from those that pass.

use super::Editor;
use crate::model::{Instruction, View};
use crate::rules::palette_of;
use crate::synth::{distil::plausible, prior::Prior};
use crate::verify::Scope;

impl Editor<'_> {
    /// Makes the given entries, those `kept`, and the prior's guesses for the rest the new base.
    pub(super) fn guess(&mut self, kept: Vec<(View, Instruction)>) {
        let mut base = self.problem.given.clone();
        self.settled = kept.iter().map(|entry| entry.0).filter(|&view| self.edited(view)).collect();
        for (view, it) in kept {
            base.set(view, Some(it));
        }
        // Only the guesses that a run might meet are worth making again.
        if self.pool.base.len() > self.problem.given.len() {
            let plausible = plausible(
                self.pool
                    .corpus
                    .views(|_| true)
                    .map(|read| read.0)
                    .chain(self.examples.iter().map(|example| example.0)),
            );
            let stale: Vec<_> = self
                .pool
                .base
                .entries()
                .filter(|entry| base.get(entry.0).is_none() && !plausible.contains(&entry.0))
                .collect();
            for (view, it) in stale {
                base.set(view, Some(it));
            }
        }
        self.prior.complete(&mut base, |view, it| self.problem.allows(view, it), self.control);
        self.pool.rebase(base);
    }

    /// Trains the prior on the entries that passing runs confirm too, and guesses the others again.
    pub(super) fn reguess(&mut self) {
        let corpus = &self.pool.corpus;
        let table = &self.pool.table;
        let mut confirmed: Vec<(View, Instruction)> = corpus
            .views(|_| true)
            .filter(|read| corpus.support(read.0) > 0)
            .filter_map(|(view, _)| Some((view, table.get(view)?)))
            .collect();
        confirmed.sort_unstable();
        let learned =
            confirmed.iter().filter(|entry| self.problem.given.get(entry.0).is_none() && !self.problem.no_prior);
        let learned = learned.map(|&(view, it)| {
            (view, it, if self.edited(view) { 0.6 } else { 0.1 * (1.0 + corpus.support(view) as f32).ln().min(4.0) })
        });
        let palette =
            if self.problem.palette.families.is_empty() { palette_of(table) } else { self.problem.palette.clone() };
        self.prior = Prior::train(
            self.examples.iter().copied().chain(learned).collect(),
            passes(self.scope),
            self.problem.top,
            &palette,
            self.problem.advice.clone(),
            &mut self.random,
        );
        self.guess(confirmed);
    }
}

/// How long the prior trains. For a few given mazes a rough one will do.
pub fn passes(scope: &Scope) -> usize {
    if scope.only { 2 } else { 12 }
}
