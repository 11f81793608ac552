//! Prove first, else hunt.
//!
//! Most wrong tables fail a short hunt, and most right ones are proved by one of the first plans. Each later
//! stage costs more, and is for what the earlier ones left open.

use super::scope::Scope;
use super::verdict::Verdict;
use crate::control::Control;
use crate::meter::CORE_SECOND;
use crate::model::{Maze, Table, View};
use crate::proof::Claim;
use crate::prove::{Proof, Prover, Steering};
use crate::sim::{Outcome, run};

/// The hunt before any attempt at a proof, and the one after the first attempts, in steps.
pub const GLANCE: u64 = 60_000_000;
const SECOND_LOOK: u64 = 300_000_000;
/// Attempts that begin within this much work come before the second look.
const FIRST_ATTEMPTS: u64 = CORE_SECOND / 5;

/// The work that each stage may take.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    pub proving: u64,
    pub blaming: u64,
    pub steering: u64,
}

impl Patience {
    /// A few seconds in all.
    pub const USUAL: Patience =
        Patience { proving: 3 * CORE_SECOND / 2, blaming: CORE_SECOND, steering: 3 * CORE_SECOND };
    /// For a certificate.
    pub const LONG: Patience = Patience { proving: 30 * CORE_SECOND, ..Patience::USUAL };
    /// For a table whose like has been looked into in vain.
    pub const SHORT: Patience = Patience { proving: CORE_SECOND / 3, blaming: 0, steering: 0 };
}

/// One claim about one table, as it is looked into.
pub struct Case<'a> {
    pub table: &'a Table,
    pub claim: Claim,
    pub scope: &'a Scope,
    pub patience: Patience,
    pub control: &'a Control,
}

/// How a case ends.
pub enum Ruling {
    Proved(Box<Proof>),
    /// A maze of the scope on which the claim is false.
    Refuted(Maze),
    /// Why there is no proof.
    Open(String),
}

impl Case<'_> {
    /// `verdict` is that of the hunts so far, and `hunt` takes another of so many steps.
    pub fn decide(&self, verdict: &mut Verdict, mut hunt: impl FnMut(u64) -> Verdict) -> Ruling {
        let mut prover = match Prover::new(self.table, self.claim, self.control) {
            Ok(prover) => prover,
            Err(maze) if run(self.table, &maze).outcome <= self.claim.outcome => {
                return Ruling::Open("some runs take far more steps than a proof could allow".into());
            }
            Err(maze) if self.scope.contains(&maze) => return Ruling::Refuted(maze),
            Err(_) => {
                return Ruling::Open("a proof is about the whole class, and it fails a larger maze of that".into());
            }
        };
        if let Some(proof) = prover.prove(FIRST_ATTEMPTS, self.patience.proving) {
            return Ruling::Proved(Box::new(proof));
        }
        if self.patience.blaming > 0 {
            verdict.add(hunt(SECOND_LOOK));
            let partial = verdict.partial.filter(|_| self.claim.outcome == Outcome::Pass);
            if let Some(maze) = verdict.counterexamples.first().copied().or(partial) {
                return Ruling::Refuted(maze);
            }
        }
        if let Some(proof) = prover.prove(u64::MAX, self.patience.proving) {
            return Ruling::Proved(Box::new(proof));
        }
        if let Some(maze) = self.steer(&prover, verdict) {
            return Ruling::Refuted(maze);
        }
        let advice =
            if prover.spent() >= self.patience.proving { "; `verify --certificate` may try longer" } else { "" };
        Ruling::Open(prover.obstacle() + if self.patience.proving < Patience::LONG.proving { advice } else { "" })
    }

    /// Breeds mazes towards the views that break the proof: briefly for each as it is blamed, and then for
    /// all of them in turn. The first is the likeliest, so it gets every second turn.
    fn steer(&self, prover: &Prover, verdict: &mut Verdict) -> Option<Maze> {
        const TURNS: u64 = 12;
        let (turn, bounds) = (self.patience.steering / TURNS, self.scope.bounds(self.claim.class));
        let known = || verdict.reached.iter().filter(|read| self.scope.has_like(read.1));
        let mut steerings: Vec<(View, Steering)> = Vec::new();
        let tested = verdict.reached.keys().copied().collect();
        let found = prover.blame(&tested, self.patience.blaming, |view| {
            let random = self.control.random(0x57ee << 32 | steerings.len() as u64);
            let mut steering = Steering::new(self.table, bounds, self.claim.outcome, view, random, self.control);
            let found = steering.begin(known()).or_else(|| steering.search(turn, self.control));
            steerings.push((view, steering));
            (found.is_some() || steerings.len() as u64 == TURNS / 2).then_some(found)
        });
        verdict.blamed = steerings.iter().map(|steering| steering.0).collect();
        let count = steerings.len();
        let mut turns =
            (count..TURNS as usize).filter(|_| count > 0).map(|it| if it % 2 == 0 { 0 } else { it / 2 % count });
        let found = found.flatten().or_else(|| turns.find_map(|it| steerings[it].1.search(turn, self.control)));
        found.filter(|maze| self.scope.has_like(maze))
    }
}
