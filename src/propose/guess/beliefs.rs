//! The prior's part: it prices edits, guesses missing entries, and learns from those that pass.

use super::pool::Pool;
use crate::control::{Control, Random};
use crate::engine::Problem;
use crate::model::{Instruction, View};
use crate::propose::distil::plausible;
use crate::propose::prior::{Example, Prior};
use crate::rules::palette_of;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

pub struct Beliefs<'a> {
    problem: &'a Problem,
    control: &'a Control,
    random: Random,
    /// How long the prior trains.
    passes: usize,
    pub examples: Vec<Example>,
    pub prior: Prior,
    /// The entries that edits had set when the pool's base was last replaced.
    pub settled: FxHashSet<View>,
}

impl<'a> Beliefs<'a> {
    /// Trains on the given entries that are `trusted`, first those that the suite reads. For a few given mazes a `rough` one will do.
    pub fn new(
        problem: &'a Problem,
        pool: &Pool,
        trusted: &dyn Fn(View) -> bool,
        rough: bool,
        control: &'a Control,
    ) -> Beliefs<'a> {
        let mut random = control.random(0xed17);
        let entries = problem.given.entries().filter(|entry| entry.0.can_occur() && !problem.no_prior);
        let (read, unread): (Vec<Example>, Vec<Example>) =
            entries.map(|(view, it)| (view, it, 1.0)).partition(|example| pool.suite.readers(example.0).is_some());
        let unread = unread.choose_multiple(&mut random, if rough { 600 } else { 16_000 });
        let examples: Vec<Example> =
            read.iter().take(12_000).chain(unread).filter(|example| trusted(example.0)).copied().collect();
        let passes = if rough { 2 } else { 12 };
        let prior = Prior::train(
            examples.clone(),
            passes,
            (problem.top, problem.task),
            &problem.palette,
            problem.advice.clone(),
            &mut random,
        );
        Beliefs { problem, control, random, passes, examples, prior, settled: FxHashSet::default() }
    }

    /// Whether an edit, and not the input or the prior, gave `view` its entry.
    pub fn edited(&self, pool: &Pool, view: View) -> bool {
        self.settled.contains(&view) || pool.editor(view).is_some()
    }

    /// Makes the given entries, those `kept`, and the prior's guesses for the rest the new base.
    pub fn guess(&mut self, pool: &mut Pool, kept: Vec<(View, Instruction)>) {
        let mut base = self.problem.given.clone();
        self.settled = kept.iter().map(|entry| entry.0).filter(|&view| self.edited(pool, view)).collect();
        for (view, it) in kept {
            base.set(view, Some(it));
        }
        // Only the guesses that a run might meet are worth making again.
        if pool.base.len() > self.problem.given.len() {
            let read = pool.suite.views(|_| true).map(|read| read.0);
            let plausible = plausible(read.chain(self.examples.iter().map(|example| example.0)));
            for (view, it) in pool.base.entries().filter(|entry| !plausible.contains(&entry.0)) {
                base.set(view, base.get(view).or(Some(it)));
            }
        }
        self.prior.complete(&mut base, |view, it| self.problem.allows(view, it), self.control);
        pool.rebase(base);
    }

    /// Trains the prior on the entries that passing runs confirm too, and guesses the others again.
    pub fn reguess(&mut self, pool: &mut Pool) {
        let (Pool { suite, table, .. }, problem) = (&*pool, self.problem);
        let supported = suite.views(|_| true).filter(|read| suite.support(read.0) > 0);
        let mut confirmed: Vec<(View, Instruction)> =
            supported.filter_map(|(view, _)| Some((view, table.get(view)?))).collect();
        confirmed.sort_unstable();
        let weight =
            |view| if self.edited(pool, view) { 0.6 } else { 0.1 * (1.0 + suite.support(view) as f32).ln().min(4.0) };
        let learned = confirmed.iter().filter(|entry| problem.given.get(entry.0).is_none() && !problem.no_prior);
        let examples =
            self.examples.iter().copied().chain(learned.map(|&(view, it)| (view, it, weight(view)))).collect();
        let palette = if problem.palette.families.is_empty() { palette_of(table) } else { problem.palette.clone() };
        self.prior = Prior::train(
            examples,
            self.passes,
            (problem.top, problem.task),
            &palette,
            problem.advice.clone(),
            &mut self.random,
        );
        self.guess(pool, confirmed);
    }
}
