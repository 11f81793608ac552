//! Regions in which a whole case may have been overlooked: one own colour, one value on one side.

use super::corpus::{Trial, Trials};
use super::fix::{Bench, Edit};
use crate::control::Control;
use crate::model::View;
use crate::synth::prior::{Example, Prior};
use rand::seq::IndexedRandom;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The own colour, the side and its value.
type Region = (i8, usize, i8);

fn regions_of(view: View) -> impl Iterator<Item = Region> {
    (0..4).map(move |side| (view.own(), side, view.side(side)))
}

/// For each region asked about so far, its entries as the rest of the table predicts them.
#[derive(Default)]
pub struct Regions(BTreeMap<Region, Edit>);

impl Regions {
    /// Edits for the `count` regions that `targets` read and that best tell failing runs from passing.
    pub fn suspects(&mut self, bench: Bench, targets: &[&Trial], examples: &[Example], count: usize) -> Vec<Edit> {
        let corpus = bench.corpus;
        let mut readers: BTreeMap<Region, Trials> = targets
            .iter()
            .flat_map(|trial| &trial.reads)
            .flat_map(|&view| regions_of(view))
            .map(|region| (region, Trials::default()))
            .collect();
        for (view, trials) in corpus.views(|_| true) {
            regions_of(view)
                .for_each(|region| readers.get_mut(&region).into_iter().for_each(|all| all.include(trials)));
        }
        let suspicion =
            |trials: &Trials| (trials.common(&corpus.failing) as f64).powi(3) / (1 + trials.common(trials)) as f64;
        let mut ranked: Vec<(f64, Region)> = readers
            .iter()
            .filter(|entry| entry.0.2 >= 0)
            .map(|(&region, trials)| (suspicion(trials), region))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.truncate(count);
        let new: Vec<Region> =
            ranked.iter().map(|entry| entry.1).filter(|region| !self.0.contains_key(region)).collect();
        let edits = Control::map(&mut vec![(); bench.control.jobs], &new, |(), &region| {
            (!bench.control.stopped()).then(|| predict(bench, region, examples))
        });
        self.0.extend(new.into_iter().zip(edits).filter_map(|(region, edit)| Some((region, edit?))));
        ranked.iter().filter_map(|entry| self.0.get(&entry.1).cloned()).collect()
    }
}

fn predict(bench: Bench, (own, side, value): Region, examples: &[Example]) -> Edit {
    let (top, mut random) = (bench.problem.top, bench.control.random(0x7e61));
    let outside: Vec<Example> =
        examples.iter().copied().filter(|example| example.0.own() == own && example.0.side(side) != value).collect();
    let prior = Prior::train(
        outside.choose_multiple(&mut random, 2500).copied().collect(),
        8,
        top,
        bench.prior.palette(),
        bench.prior.advice.clone(),
        &mut random,
    );
    let inside = View::all(top).filter(|view| view.own() == own && view.side(side) == value && view.can_occur());
    Edit::Region(own, Arc::new(inside.filter_map(|view| Some((view, prior.guess(view, |_| true)?))).collect()))
}
