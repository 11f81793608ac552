//! Finds the views that break a proof.
//!
//! A table with one rare wrong entry is right on every view that the tests have read. So take on trust
//! that runs see no other, and the proof goes through. Its invariant then allows thousands of untested
//! views. Most are harmless, and do nothing that the tested ones have not done; those are admitted too.
//! The rest are ranked by how strange their steps are, and a bisection finds the one that breaks the proof.

use super::attempt::Attempt;
use super::invariant::{Invariant, Strangeness};
use crate::model::View;
use crate::proof::correct::Refusal;
use crate::sorting::Sort;
use rustc_hash::{FxHashMap, FxHashSet};

/// How often harmless views are admitted. Each time brings others within reach.
const WIDENINGS: usize = 3;
/// A view counts as harmless if its mean strangeness is below this.
const MILD: f64 = 0.5;

/// The attempts with one plan, as they take more and more suspects on trust never to occur.
pub struct Inquiry<'a> {
    pub attempt: Attempt<'a>,
    /// Closed under the views that are known to do no harm.
    invariants: Vec<Invariant<'a>>,
    /// The other views that those allow, the strangest first.
    doubtful: Vec<View>,
    suspects: Vec<View>,
    /// The proof needs no further suspect.
    pub is_settled: bool,
}

impl<'a> Inquiry<'a> {
    pub fn new(attempt: Attempt<'a>) -> Inquiry<'a> {
        let invariants = attempt.begin();
        Inquiry { attempt, invariants, doubtful: Vec::new(), suspects: Vec::new(), is_settled: false }
    }

    /// False if the plan is too weak even for the tested views.
    pub fn open(&mut self, tested: &FxHashSet<View>) -> bool {
        if self.admits(&mut |view| tested.contains(&view)) != Some(true) {
            return false;
        }
        let mut admitted = tested.clone();
        let mut ranked = self.ranked(&admitted);
        for _ in 0..WIDENINGS {
            let count = admitted.len();
            admitted.extend(ranked.iter().filter(|rank| rank.0 < MILD).map(|rank| rank.1));
            if admitted.len() == count || self.admits(&mut |view| admitted.contains(&view)) != Some(true) {
                break;
            }
            ranked = self.ranked(&admitted);
        }
        self.doubtful = ranked.into_iter().map(|rank| rank.1).collect();
        true
    }

    /// The views that the invariants allow and that are not admitted, with the mean strangeness of their steps.
    fn ranked(&mut self, admitted: &FxHashSet<View>) -> Vec<(f64, View)> {
        let mut tallies: FxHashMap<View, (f64, f64)> = FxHashMap::default();
        for invariant in &mut self.invariants {
            invariant.survey(
                &mut self.attempt.store,
                &mut |view| admitted.contains(&view),
                &mut |view, strangeness| {
                    let (sum, count) = tallies.entry(view).or_default();
                    *count += 1.0;
                    *sum += match strangeness {
                        Strangeness::None => 0.0,
                        Strangeness::NewState => 0.25,
                        Strangeness::NewFace => 1.0,
                        Strangeness::Fault => 2.0,
                    };
                },
            );
        }
        // Of two equally strange views, the one that more rows allow comes first.
        let mut ranked: Vec<(f64, View)> =
            tallies.into_iter().map(|(view, (sum, count))| (sum / (count + 0.01), view)).collect();
        ranked.order_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
        ranked
    }

    /// Whether the proof holds with these views, which are then kept. None if the work has run out.
    fn admits(&mut self, admit: &mut dyn FnMut(View) -> bool) -> Option<bool> {
        let mut wider = self.invariants.clone();
        match self.attempt.extend(&mut wider, admit) {
            Ok(_) => {
                self.invariants = wider;
                Some(true)
            }
            Err(setback) => (!matches!(setback.refusal, Refusal::TooLarge | Refusal::Stopped)).then_some(false),
        }
    }

    /// Whether the proof holds if runs see neither a suspect nor one of the first doubtful views.
    fn holds_without(&mut self, count: usize) -> Option<bool> {
        let banned: FxHashSet<View> = self.suspects.iter().chain(&self.doubtful[..count]).copied().collect();
        self.admits(&mut |view| !banned.contains(&view))
    }

    /// None if the proof needs no further suspect, or the work has run out.
    pub fn next_suspect(&mut self) -> Option<View> {
        self.is_settled = !self.suspects.is_empty() && self.holds_without(0)?;
        if self.is_settled || self.doubtful.is_empty() {
            return None;
        }
        let (mut too_few, mut enough) = (0, 1);
        while enough < self.doubtful.len() && !self.holds_without(enough)? {
            (too_few, enough) = (enough, (enough * 4).min(self.doubtful.len()));
        }
        while enough - too_few > 1 {
            let middle = (too_few + enough) / 2;
            if self.holds_without(middle)? {
                enough = middle;
            } else {
                too_few = middle;
            }
        }
        let suspect = self.doubtful[too_few];
        self.doubtful.truncate(too_few);
        self.suspects.push(suspect);
        Some(suspect)
    }
}
