//! Effort, counted so that it comes out alike on every machine.
//!
//! The unit of work is one simulated step. Everything else that takes time is priced in steps.

use serde::Serialize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// The work that a search does on one core in a second or two.
pub const CORE_SECOND: u64 = 100_000_000;

/// Setting up a maze and judging it costs as much as this many steps.
const RUN: u64 = 60;

/// What one proposer did, over all the searches that it took part in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// The proposer.
    pub name: &'static str,
    /// The turns that it had.
    pub rounds: u64,
    /// Its tables that broke a constraint or were not wanted, and so were not checked.
    pub turned_down: u64,
    /// Its tables that failed a maze.
    pub failed: u64,
    /// Its tables that passed.
    pub passed: u64,
    /// How often it held that there is no answer.
    pub refutations: u64,
    /// How often it asked Z3.
    pub solver_queries: u64,
    /// Its own work, in simulated steps or their worth.
    pub work: u64,
    /// The work of checking its tables.
    pub checking_work: u64,
}

impl Statistics {
    fn add(&mut self, more: &Statistics) {
        self.rounds += more.rounds;
        self.turned_down += more.turned_down;
        self.failed += more.failed;
        self.passed += more.passed;
        self.refutations += more.refutations;
        self.solver_queries += more.solver_queries;
        self.work += more.work;
        self.checking_work += more.checking_work;
    }
}

/// What a computation has done so far, over all its threads and all that it started.
#[derive(Debug, Default)]
pub struct Meter {
    mazes: AtomicU64,
    steps: AtomicU64,
    solver_queries: AtomicU64,
    work: AtomicU64,
    proposers: Mutex<Vec<Statistics>>,
    /// The meter of the computation that this one is a part of.
    outer: Option<Arc<Meter>>,
}

impl Meter {
    /// A meter at zero, whose counts are added to this one too.
    pub fn inner(self: &Arc<Meter>) -> Arc<Meter> {
        Arc::new(Meter { outer: Some(self.clone()), ..Meter::default() })
    }

    fn and_outer(&self) -> impl Iterator<Item = &Meter> {
        std::iter::successors(Some(self), |meter| meter.outer.as_deref())
    }

    pub fn spend(&self, work: u64) {
        for meter in self.and_outer() {
            meter.work.fetch_add(work, Relaxed);
        }
    }

    /// Counts runs whose every step was simulated.
    pub fn ran(&self, mazes: u64, steps: u64) {
        self.ran_for(mazes, steps, steps + RUN * mazes);
    }

    /// Counts runs that took this much `work`.
    pub fn ran_for(&self, mazes: u64, steps: u64, work: u64) {
        for meter in self.and_outer() {
            meter.mazes.fetch_add(mazes, Relaxed);
            meter.steps.fetch_add(steps, Relaxed);
        }
        self.spend(work);
    }

    pub fn asked_solver(&self) {
        for meter in self.and_outer() {
            meter.solver_queries.fetch_add(1, Relaxed);
        }
    }

    /// Adds `more` to the statistics of the proposer that it names.
    pub fn credit(&self, more: &Statistics) {
        for meter in self.and_outer() {
            let mut all = meter.proposers.lock().unwrap_or_else(PoisonError::into_inner);
            match all.iter_mut().find(|known| known.name == more.name) {
                Some(known) => known.add(more),
                None => all.push(*more),
            }
        }
    }

    pub fn mazes(&self) -> u64 {
        self.mazes.load(Relaxed)
    }

    pub fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    pub fn solver_queries(&self) -> u64 {
        self.solver_queries.load(Relaxed)
    }

    pub fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    pub fn proposers(&self) -> Vec<Statistics> {
        self.proposers.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
