//! The stages that look for a forgotten condition or case.

use super::conditions::{promise, shortest};
use super::mutants::{GUARDS_A_BUILD, Mutants};
use crate::control::Control;
use crate::sim::Runner;
use crate::sorting::Sort;
use crate::source::edits::{Guard, SourceEdit, Term};
use crate::source::{Delta, Schemata};
use rustc_hash::FxHashSet;

/// How many of the guards in one build get a condition.
const PROMISING_GUARDS: usize = 8;
const MOST_TERM_EDITS: usize = 1200;

impl Mutants<'_> {
    /// Edits with a condition that Z3 chose, for the most promising of the guards from `from` on.
    pub(super) fn conditions(&self, from: usize) -> Vec<SourceEdit> {
        let guards: Vec<&Guard> = self.guards.iter().skip(from).take(GUARDS_A_BUILD).collect();
        let runnable = |edits: Vec<SourceEdit>| {
            let schemata = Schemata::build(self.submission, &edits, self.control);
            self.control.each(&edits, |edit| {
                (schemata.needs_build(edit) == Some(false))
                    .then(|| schemata.run(edit, u32::MAX / 2, self.control).ok())?
            })
        };
        let deltas = runnable(guards.iter().map(|guard| guard.edit(&self.editor, &[Term::always()])).collect());
        let mut seen = FxHashSet::default();
        let always = guards.into_iter().zip(&deltas).filter_map(|(guard, delta)| Some((guard, delta.as_ref()?)));
        let always: Vec<(&Guard, &Delta)> =
            always.filter(|(_, delta)| delta.z_star <= self.top && seen.insert(*delta)).collect();
        let mut runners = Runner::each(self.top, self.control);
        let promises = Control::map(&mut runners, &always, |runner, (_, delta)| {
            promise(&self.judge, &self.submission.table, delta, runner)
        });
        let mut promising: Vec<_> =
            always.into_iter().zip(promises).filter(|guard| 3 * guard.1 > self.judge.failing.len().min(12)).collect();
        promising.order_by_key(|guard| std::cmp::Reverse(guard.1));
        promising.truncate(PROMISING_GUARDS);

        let terms: Vec<Vec<Term>> = promising.iter().map(|((guard, _), _)| guard.terms(&self.editor)).collect();
        let each_term = promising
            .iter()
            .zip(&terms)
            .flat_map(|(((guard, _), _), terms)| terms.chunks(1).map(|term| guard.edit(&self.editor, term)));
        let mut singles = runnable(each_term.collect()).into_iter();
        let mut edits = Vec::new();
        for (((guard, all), _), terms) in promising.into_iter().zip(terms) {
            let (terms, deltas): (Vec<Term>, Vec<Delta>) =
                terms.into_iter().zip(singles.by_ref()).filter_map(|(term, delta)| Some((term, delta?))).unzip();
            let Some(chosen) = shortest(
                &self.judge,
                &self.submission.table,
                all,
                &deltas.iter().collect::<Vec<_>>(),
                &mut runners[0],
                self.control,
            ) else {
                continue;
            };
            let term = |index: usize| terms.get(index).cloned().unwrap_or_else(|| terms[index - terms.len()].negated());
            edits.extend(
                (!chosen.is_empty())
                    .then(|| guard.edit(&self.editor, &chosen.into_iter().map(term).collect::<Vec<_>>())),
            );
        }
        edits
    }

    /// Each single term in each guard that a view may meet more than once, where Z3 cannot tell what it does.
    pub(super) fn single_terms(&self) -> Vec<SourceEdit> {
        let guards = self.guards.iter().filter(|guard| guard.may_repeat());
        let terms = guards.map(|guard| (guard, guard.terms(&self.editor))).collect::<Vec<_>>();
        // The likeliest terms of every guard come first.
        let ranks = (0..terms.iter().map(|guard| guard.1.len()).max().unwrap_or(0))
            .flat_map(|rank| terms.iter().filter_map(move |(guard, terms)| Some((guard, terms.get(rank)?))));
        let both = ranks
            .flat_map(|(guard, term)| [term.clone(), term.negated()].map(|term| guard.edit(&self.editor, &[term])));
        both.take(MOST_TERM_EDITS).collect()
    }
}
