//! Fault localisation: which view of which failing run an edit starts from.
//!
//! Small mazes are likelier. On a run, the likeliest views are the one where it stuck, those first
//! met just before it went wrong, and those that passing runs rarely read.

use super::candidate::Line;
use super::parent::Parent;
use super::survey::Survey;
use super::trial::{Trace, Trial};
use crate::control::Random;
use rand::Rng;
use rand::distr::{Distribution, weighted::WeightedIndex};

/// The chance of taking the last view of a run that stuck.
const STUCK_CHANCE: f64 = 0.4;

#[derive(Clone, Copy)]
pub struct Pivot {
    pub run: usize,
    /// How many other views the run read before it.
    pub position: usize,
    pub view: usize,
}

pub struct Pivots<'a> {
    runs: &'a [Trace],
    /// Each failing run, with the chances of its views.
    failing: Vec<(usize, WeightedIndex<f32>)>,
    chances: WeightedIndex<f32>,
}

impl<'a> Pivots<'a> {
    /// `None` if no run fails.
    pub fn new(parent: &'a Parent, survey: &Survey, trial: &Trial) -> Option<Pivots<'a>> {
        let weights = |run: &Trace| {
            let wrong_at = run.first_disorder.unwrap_or(run.views.len());
            let weight = |(position, &view): (usize, &usize)| {
                let reading = parent.reading(view);
                let is_written = matches!(parent.candidate.lines.get(reading.line), Some(Line::Written(_)));
                let suspicion = if is_written { 1.0 } else { survey.suspicion(trial.entry(view).view) };
                let timing =
                    if position < wrong_at { 1.0 + 4.0 * 0.7f32.powi((wrong_at - 1 - position) as i32) } else { 0.5 };
                suspicion * timing / (1 + 2 * reading.passing_runs) as f32
            };
            WeightedIndex::new(run.views.iter().enumerate().map(weight)).ok()
        };
        let failed = parent.runs.iter().enumerate().filter(|(_, run)| run.loss.failed);
        let failing: Vec<_> = failed.filter_map(|(index, run)| Some((index, weights(run)?))).collect();
        let chances =
            WeightedIndex::new(failing.iter().map(|(run, _)| 1.0 / parent.mazes[*run].maze.bulk().0 as f32)).ok()?;
        Some(Pivots { runs: &parent.runs, failing, chances })
    }

    pub fn draw(&self, random: &mut Random) -> Pivot {
        let (run, positions) = &self.failing[self.chances.sample(random)];
        let Trace { views, stuck, .. } = &self.runs[*run];
        let position =
            if *stuck && random.random_bool(STUCK_CHANCE) { views.len() - 1 } else { positions.sample(random) };
        Pivot { run: *run, position, view: views[position] }
    }
}
