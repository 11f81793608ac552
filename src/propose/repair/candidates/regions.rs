//! Regions in which a whole case may have been overlooked: one own colour, one value on one side.

use super::draft::{Context, Draft};
use crate::model::{EDGE, View, WALL};
use crate::propose::prior::{Example, Prior};
use crate::propose::repair::localise::{Outliers, suspicion};
use crate::propose::repair::suite::{TestRun, TestSet};
use crate::rules::recover_on;
use rand::{Rng, seq::IndexedRandom};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The own colour, the side and its value.
type Region = (i8, usize, i8);

/// How many of the most suspect regions are also predicted by rules, which takes longer.
const BY_RULES: usize = 2;

fn regions_of(view: View) -> impl Iterator<Item = Region> {
    (0..4).map(move |side| (view.own(), side, view.side(side))).filter(|region| region.2 >= 0)
}

#[derive(Default)]
pub struct Regions {
    /// For each region asked about so far, its entries as the rest of the table predicts them: by
    /// a prior, and with the flag by rules.
    predicted: BTreeMap<(Region, bool), Draft>,
    lopsided: BTreeMap<Region, bool>,
}

impl Regions {
    /// Edits for the `count` regions that `targets` read and that best tell failing runs from passing.
    pub fn suspects(
        &mut self,
        context: Context,
        targets: &[&TestRun],
        examples: &[Example],
        count: usize,
    ) -> Vec<Draft> {
        let suite = context.suite;
        let read = targets.iter().flat_map(|test| &test.reads);
        let mut readers: BTreeMap<Region, TestSet> =
            read.flat_map(|&view| regions_of(view)).map(|region| (region, TestSet::default())).collect();
        for (view, tests) in suite.views(|_| true) {
            for region in regions_of(view) {
                if let Some(all) = readers.get_mut(&region) {
                    all.include(tests);
                }
            }
        }
        let rank = |(&region, tests): (&Region, &TestSet)| {
            let lopsided = *self.lopsided.entry(region).or_insert_with(|| is_lopsided(context, region));
            let suspicion = suspicion(tests.common(&suite.failing), suite.failures(), tests.common(&suite.passing));
            (if lopsided { 8.0 * suspicion } else { suspicion }, lopsided, region)
        };
        let mut ranked: Vec<(f64, bool, Region)> = readers.iter().map(rank).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let by_rules = ranked.iter().take(BY_RULES).filter(|entry| entry.1 || count > 4).map(|entry| (entry.2, true));
        let wanted: Vec<(Region, bool)> =
            ranked.iter().take(count).map(|entry| (entry.2, false)).chain(by_rules).collect();
        let new: Vec<_> = wanted.iter().copied().filter(|key| !self.predicted.contains_key(key)).collect();
        let edits = context.control.each(&new, |&(region, by_rules)| {
            (!context.control.stopped()).then(|| predict(context, region, by_rules, examples))
        });
        self.predicted.extend(new.into_iter().zip(edits).filter_map(|(key, edit)| Some((key, edit?))));
        wanted.iter().filter_map(|key| self.predicted.get(key).cloned()).collect()
    }
}

/// Whether the table treats the value like an obstacle on this side, but heeds its like on most others.
fn is_lopsided(context: Context, (own, side, value): Region) -> bool {
    let given = &context.problem.given;
    let palette = context.prior.palette();
    let top = context.problem.top;
    let heeds = |turns: usize| {
        let turn = |colour: i8| {
            let arrows = palette.arrows().find(|arrows| arrows.contains(&(colour as u8)));
            arrows
                .zip(palette.direction(colour))
                .map_or(colour, |(arrows, direction)| arrows[(direction + turns) % 4] as i8)
        };
        let place = 1 + (side + turns) % 4;
        let mut random = context.control.random(0x10b5);
        let mut draw = || View([(); 5].map(|()| random.random_range(EDGE..=top as i8))).with(0, turn(own));
        (0..300)
            .map(|_| draw())
            .any(|view| given.get(view.with(place, turn(value))) != given.get(view.with(place, WALL)))
    };
    !heeds(0) && (1..4).filter(|&turns| heeds(turns)).count() >= 2
}

fn predict(context: Context, (own, side, value): Region, by_rules: bool, examples: &[Example]) -> Draft {
    let top = context.problem.top;
    let palette = context.prior.palette();
    let mut random = context.control.random(0x7e61);
    let (inside, outside): (Vec<View>, Vec<View>) = Outliers { table: &context.problem.given, palette, top }
        .views_with(own)
        .partition(|view| view.side(side) == value);
    let entries = if by_rules {
        let rules = recover_on(
            &context.problem.given,
            outside.choose_multiple(&mut random, 8000).copied(),
            palette.clone(),
            context.control,
        );
        inside.into_iter().filter_map(|view| Some((view, rules.answer(view)?))).collect()
    } else {
        let outside: Vec<Example> = examples
            .iter()
            .copied()
            .filter(|example| example.0.own() == own && example.0.side(side) != value)
            .collect();
        let outside = outside.choose_multiple(&mut random, 2500).copied().collect();
        let prior = Prior::train(outside, 8, top, palette, context.prior.advice.clone(), &mut random);
        inside.into_iter().filter_map(|view| Some((view, prior.guess(view, |_| true)?))).collect()
    };
    Draft::Region(own, Arc::new(entries))
}
