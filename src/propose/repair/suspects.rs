//! Spectrum-based localisation: suspect the lines that failing runs depend on and passing runs do not.

use crate::engine::Suspect;
use crate::sorting::Sort;
use std::collections::BTreeMap;

/// How suspect something is, from 0 to 1, that `failing` of `failures` failing runs read, and
/// `passing` others. Missing a failing run weighs more than being in a passing one.
pub fn suspicion(failing: usize, failures: usize, passing: usize) -> f64 {
    (failing as f64 / failures.max(1) as f64).powi(2) * failing as f64 / (1 + failing + passing) as f64
}

/// The ten likeliest lines, each with its highest score.
pub fn ranked(scores: impl IntoIterator<Item = (usize, f64)>) -> Vec<Suspect> {
    let mut best: BTreeMap<usize, f64> = BTreeMap::new();
    for (line, score) in scores {
        best.entry(line).and_modify(|old| *old = old.max(score)).or_insert(score);
    }
    let rounded = best.into_iter().map(|(line, score)| Suspect { line, score: (score * 1000.0).round() / 1000.0 });
    let mut suspects: Vec<Suspect> = rounded.filter(|suspect| suspect.score > 0.0).collect();
    suspects.order_by(|a, b| b.score.total_cmp(&a.score));
    suspects.truncate(10);
    suspects
}
