//! Corrections for outliers. They do not depend on any run passing, so faults cannot hide each other from them.

use super::offer::{Candidates, Offer};
use crate::control::Control;
use crate::engine::Problem;
use crate::model::{Instruction, View};
use crate::propose::prior::Prior;
use crate::propose::repair::guess::Guesser;
use crate::propose::repair::localise::{Cause, Outliers, Suspects};
use crate::propose::repair::pool::{Edit, Pool};
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// The cost of a correction to one entry, and to all that have one cause.
const COSTS: [f32; 2] = [2.0, 16.0];

/// What has been offered, so that each correction is offered once.
#[derive(Default)]
pub struct Offered {
    /// For each own colour that failing runs have met, its causes, and whether each was offered.
    causes: BTreeMap<i8, Vec<(Cause, bool)>>,
    views: FxHashSet<View>,
}

/// Offers a correction when a failing run first reads an outlier.
pub struct Corrections<'a> {
    pub problem: &'a Problem,
    pub guesser: &'a Guesser<'a>,
    pub control: &'a Control,
    pub offered: &'a mut Offered,
}

impl<'a> Corrections<'a> {
    fn outliers(&self) -> Outliers<'a> {
        Outliers { table: &self.problem.given, palette: &self.problem.palette, top: self.problem.top }
    }

    /// What `prior` makes of `view`, among `options` if there are any, if that is a change.
    fn correction(&self, view: View, options: &[Instruction], prior: &Prior) -> Option<(View, Instruction)> {
        let it = match options {
            [only] => *only,
            _ => prior.guess(view, |it| options.is_empty() || options.contains(&it))?,
        };
        (Some(it) != self.problem.given.get(view) && self.problem.allows(view, it)).then_some((view, it))
    }

    /// The outliers that `cause` describes, each corrected by its images.
    fn exact(&self, own: i8, cause: Cause) -> Edit {
        let outliers = self.outliers();
        let views = outliers
            .views_with(own)
            .filter(|&view| cause.describes(view, outliers.table) && outliers.is_outvoted(view));
        Edit::of(
            views.filter_map(|view| self.correction(view, &outliers.options(view), &self.guesser.prior)),
            COSTS[1] - 2.0,
        )
    }

    /// Every entry that `cause` describes, chosen among its images by a prior that never saw them.
    fn wide(&self, own: i8, cause: Cause) -> Edit {
        let (Problem { given, top, palette, advice, .. }, outliers) = (self.problem, self.outliers());
        let mut random = self.control.random(0xc0de);
        let others =
            self.guesser.examples.iter().filter(|example| example.0.own() != own || !cause.describes(example.0, given));
        let (near, far): (Vec<_>, Vec<_>) = others.partition(|example| palette.is_like(example.0.own(), own));
        let examples =
            near.choose_multiple(&mut random, 4000).chain(far.choose_multiple(&mut random, 500)).copied().collect();
        let prior = Prior::train(examples, 6, *top, palette, advice.clone(), &mut random);
        let views: Vec<View> = outliers.views_with(own).filter(|&view| cause.describes(view, given)).collect();
        // Where the images disagree among themselves, the entry stands unless the prior is sure.
        let doubted = |view: View| {
            outliers.is_outvoted(view)
                || prior.ranked(view).iter().all(|option| Some(option.1) != given.get(view) || option.0 > 2.5)
        };
        let corrected = |&view: &View| self.correction(view, &outliers.options(view), &prior).filter(|_| doubted(view));
        Edit::of(self.control.each(&views, corrected).into_iter().flatten(), COSTS[1])
    }
}

impl Candidates for Corrections<'_> {
    fn offers(&mut self, pool: &Pool, _: &Suspects) -> Vec<Offer> {
        let (suite, outliers, given) = (&pool.suite, self.outliers(), &self.problem.given);
        let suspect = suite.views(|_| true).filter(|read| read.1.common(&suite.failing) > 0).map(|read| read.0);
        let mut views: Vec<View> =
            suspect.filter(|&view| !self.problem.is_frozen(view) && self.offered.views.insert(view)).collect();
        views.sort_unstable();
        let mut edits = Vec::new();
        for view in views.into_iter().take_while(|_| !self.control.stopped()) {
            let (outvoted, isolated) = (outliers.is_outvoted(view), outliers.is_isolated(view));
            if !outvoted && !isolated && given.get(view).is_some() {
                continue;
            }
            let find = || outliers.causes(view.own(), self.control).into_iter().map(|cause| (cause, false)).collect();
            let causes = self.offered.causes.entry(view.own()).or_insert_with(find);
            // A table with many causes treats the directions unlike by design, and its images say little.
            let symmetric = causes.len() <= 2;
            let cause = causes
                .iter_mut()
                .take(3)
                .find(|cause| cause.0.describes(view, given))
                .map(|cause| (cause.0, std::mem::replace(&mut cause.1, true)));
            if let Some((cause, false)) = cause {
                edits.push(self.exact(view.own(), cause));
                edits.extend(symmetric.then(|| self.wide(view.own(), cause)));
            }
            if isolated || cause.is_none() && symmetric {
                let options = if outvoted { outliers.options(view) } else { Vec::new() };
                edits.extend(
                    self.correction(view, &options, &self.guesser.prior).map(|entry| Edit::of([entry], COSTS[0])),
                );
            }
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
