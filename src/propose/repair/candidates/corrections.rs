//! Corrections for outliers. They do not depend on any run passing, so faults cannot hide each other from them.

use super::offer::{Candidates, Offer};
use crate::control::Control;
use crate::engine::Problem;
use crate::model::{Action, Instruction, View};
use crate::propose::prior::Prior;
use crate::propose::repair::localise::{Outliers, Suspects};
use crate::propose::repair::pool::{Edit, Pool};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// With this many outliers of one own colour and one right action, they are taken to have one cause.
const WIDE: usize = 24;

/// The cost of a correction to one entry, and to all that have one cause.
const COSTS: [f32; 2] = [2.0, 12.0];

/// Offers each correction once, when a failing run first reads one of its entries.
pub struct Corrections<'a> {
    problem: &'a Problem,
    prior: &'a Prior,
    control: &'a Control,
    /// For each own colour that failing runs have met, the corrections that are still to be offered.
    waiting: BTreeMap<i8, Vec<Edit>>,
    /// The views that were looked at by themselves.
    seen: FxHashSet<View>,
}

impl<'a> Corrections<'a> {
    pub fn new(problem: &'a Problem, prior: &'a Prior, control: &'a Control) -> Corrections<'a> {
        Corrections { problem, prior, control, waiting: BTreeMap::new(), seen: FxHashSet::default() }
    }

    fn outliers(&self) -> Outliers<'a> {
        Outliers { table: &self.problem.given, palette: &self.problem.palette }
    }

    /// The likeliest of the answers that the images of `view` give, if that is a change.
    fn correction(&self, view: View) -> Option<Instruction> {
        let was = self.problem.given.get(view);
        let it = match self.outliers().outvoted(view)?[..] {
            [only] => only,
            ref several => self.prior.guess(view, |it| several.contains(&it) || Some(it) == was)?,
        };
        (Some(it) != was && self.problem.allows(view, it)).then_some(it)
    }

    /// The wide corrections among the views with this own colour.
    fn wide(&self, own: i8) -> Vec<Edit> {
        let blank = View::occurring(self.problem.top).take_while(|view| view.own() == 0);
        let views: Vec<View> = blank.map(|view| view.with(0, own)).collect();
        let corrected =
            |views: &&[View]| views.iter().filter_map(|&view| Some((view, self.correction(view)?))).collect::<Vec<_>>();
        let mut groups: BTreeMap<Action, Vec<(View, Instruction)>> = BTreeMap::new();
        for (view, it) in self.control.each(&views.chunks(2048).collect::<Vec<_>>(), corrected).into_iter().flatten() {
            groups.entry(it.action).or_default().push((view, it));
        }
        groups.into_values().filter(|group| group.len() >= WIDE).map(|group| Edit::of(group, COSTS[1])).collect()
    }
}

impl Candidates for Corrections<'_> {
    fn offers(&mut self, pool: &Pool, _: &Suspects) -> Vec<Offer> {
        let suite = &pool.suite;
        let suspect = suite.views(|_| true).filter(|read| read.1.common(&suite.failing) > 0).map(|read| read.0);
        let mut views: Vec<View> =
            suspect.filter(|&view| !self.problem.is_frozen(view) && self.seen.insert(view)).collect();
        views.sort_unstable();
        let mut edits = Vec::new();
        for view in views.into_iter().take_while(|_| !self.control.stopped()) {
            if !self.waiting.contains_key(&view.own()) {
                self.waiting.insert(view.own(), self.wide(view.own()));
            }
            let waiting = self.waiting.entry(view.own()).or_default();
            edits.extend(waiting.extract_if(.., |edit| edit.entries.contains_key(&view)));
            let isolated = self.outliers().is_isolated(view);
            let guess = || self.prior.guess(view, |it| self.problem.allows(view, it)).filter(|_| isolated);
            let in_wide = edits
                .iter()
                .chain(pool.edits.iter())
                .any(|edit| edit.entries.len() > 1 && edit.entries.contains_key(&view));
            let single = self.correction(view).or_else(guess).filter(|&it| self.problem.given.get(view) != Some(it));
            edits.extend(single.filter(|_| isolated || !in_wide).map(|it| Edit::of([(view, it)], COSTS[0])));
        }
        edits.into_iter().map(|edit| Offer { edits: vec![edit] }).collect()
    }
}

/// If runs read only a few entries of a wide edit that is on, those entries as edits of their own.
pub fn narrowed(pool: &Pool, id: usize) -> Option<Vec<Edit>> {
    let edit = &pool.edits[id];
    let matters = |&(&view, &it): &(&View, &Option<Instruction>)| {
        pool.suite.readers(view).is_some_and(|readers| readers.common(readers) > 0)
            && pool.base.get(view) != it
            && pool.editor(view) == Some(id)
    };
    let most = (edit.cost as f32 / (3.0 * COSTS[0])) as usize;
    let read: Vec<_> = edit.entries.iter().filter(matters).take(most + 1).collect();
    let single = |(&view, &it): (&View, &Option<Instruction>)| Some(Edit::of([(view, it?)], 3.0 * COSTS[0]));
    (edit.entries.len() > 1 && read.len() <= most).then(|| read.into_iter().map(single).collect())?
}
