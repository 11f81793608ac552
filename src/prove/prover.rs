//! Tries the plans in turn, and blames views when none gives a proof.

use super::attempt::{Attempt, Setback};
use super::blame::Inquiry;
use super::plans::{Planner, with_growth};
use super::sample;
use crate::control::Control;
use crate::model::{Maze, Table, View};
use crate::proof::correct::plan::Plan;
use crate::proof::correct::{Argument, Claim, Confirmed, Refusal, confirm};
use crate::sorting::Sort;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// What the checker has confirmed, and by which argument.
#[derive(Clone, Debug)]
pub struct Proof {
    pub confirmed: Confirmed,
    pub argument: Argument,
}

/// An attempt that gave no proof.
struct Miss {
    plan: usize,
    setback: Setback,
    work: u64,
}

pub struct Prover<'a> {
    table: &'a Table,
    claim: Claim,
    control: &'a Control,
    planner: Planner,
    plans: Vec<Plan>,
    misses: Vec<Miss>,
    /// In simulated steps or their worth, as are all amounts of work here.
    spent: u64,
}

/// A unit of an attempt's work takes as long as this many simulated steps.
const STEPS: u64 = 2;

impl<'a> Prover<'a> {
    /// Watches the table on a few hundred mazes. The error is one that it fails, or is very slow on.
    pub fn new(table: &'a Table, claim: Claim, control: &'a Control) -> Result<Prover<'a>, Maze> {
        let planner = Planner::new(sample::take(table, claim)?, claim);
        Ok(Prover { table, claim, control, planner, plans: Vec::new(), misses: Vec::new(), spent: 0 })
    }

    fn attempt<'b>(&'b self, plan: usize, work: u64) -> Attempt<'b> {
        Attempt::new(self.table, self.claim, &self.plans[plan], work / STEPS, self.control)
    }

    /// Tries further plans. It begins none once it has spent `enough` in all, and gives up at `most`.
    pub fn prove(&mut self, enough: u64, most: u64) -> Option<Proof> {
        while self.spent < enough.min(most) && !self.control.stopped() {
            let plan = self.misses.len();
            while plan == self.plans.len() {
                self.plans.extend(self.planner.next_family()?);
            }
            let mut attempt = self.attempt(plan, most - self.spent);
            let (argument, work) = (attempt.argument(), attempt.store.work * STEPS);
            drop(attempt);
            self.control.meter.spend(work);
            self.spent += work;
            let setback = match argument {
                Err(setback) => setback,
                Ok(argument) => match confirm(self.table, self.claim, &argument, self.control) {
                    Ok(confirmed) => return Some(Proof { confirmed, argument }),
                    Err(refusal) => Setback { refusal, view: None, phase: argument.covers.len() },
                },
            };
            if let Some(next) = with_growth(&self.plans[plan]).filter(|_| setback.refusal == Refusal::EndlessLaps) {
                self.plans.insert(plan + 1, next);
            }
            self.misses.push(Miss { plan, setback, work });
        }
        None
    }

    /// The attempts, with the plain one that got furthest first.
    fn ranked(&self) -> Vec<&Miss> {
        let mut misses: Vec<&Miss> = self.misses.iter().collect();
        misses.order_by_key(|miss| {
            let plan = &self.plans[miss.plan];
            (plan.period > 1, Reverse(miss.setback.phase), Reverse(miss.work))
        });
        misses
    }

    /// Finds views that no test has read, and that keep an attempt from being a proof. Shows each to `judge`
    /// until that has a result, and stops after about this much work of its own.
    pub fn blame<T>(
        &self,
        tested: &FxHashSet<View>,
        mut work: u64,
        mut judge: impl FnMut(View) -> Option<T>,
    ) -> Option<T> {
        let mut blamed = FxHashSet::default();
        for miss in self.ranked().into_iter().filter(|miss| miss.setback.refusal != Refusal::TooLarge) {
            let mut inquiry = Inquiry::new(self.attempt(miss.plan, work));
            let mut found = None;
            // A test can read a wrong entry and come to no harm. Then only the commonest views are trusted.
            if inquiry.open(tested) || inquiry.open(&self.planner.views()) {
                found =
                    std::iter::from_fn(|| inquiry.next_suspect()).filter(|&it| blamed.insert(it)).find_map(&mut judge);
            }
            let spent = inquiry.attempt.store.work * STEPS;
            self.control.meter.spend(spent);
            work = work.saturating_sub(spent);
            if found.is_some() || inquiry.is_settled || work == 0 || self.control.stopped() {
                return found;
            }
        }
        None
    }

    /// Why there is no proof, in plain words.
    pub fn obstacle(&self) -> String {
        let ran_out = |miss: &Miss| miss.setback.refusal == Refusal::TooLarge;
        if self.plans.is_empty() {
            return "it does not search in laps from the start, or in any other way that the prover knows".into();
        }
        if self.control.stopped() {
            return "the search for a proof was stopped".into();
        }
        match self.ranked().into_iter().find(|miss| !ran_out(miss)).map(|miss| miss.setback) {
            None => "its invariant grows too large".into(),
            Some(Setback { refusal, view: None, .. }) => refusal.to_string(),
            Some(Setback { refusal, view: Some(view), .. }) => format!("{refusal}, as at the view `{view}`"),
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }
}
