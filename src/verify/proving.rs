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
use crate::sim::{Outcome, Program, run};

/// The hunt before any attempt at a proof, and the one after the first attempts, in steps.
pub const GLANCE: u64 = 60_000_000;
const SECOND_LOOK: u64 = 300_000_000;
/// Attempts that begin within this much work come before the second look.
const FIRST_ATTEMPTS: u64 = CORE_SECOND / 5;

/// Each view that is blamed first gets one part in this many of the steering.
const TURNS: u64 = 12;

/// The work that each stage may take. Steering counts steps of the fast simulator, on all threads together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Patience {
    pub proving: u64,
    pub blaming: u64,
    pub steering: u64,
}

impl Patience {
    /// A few seconds in all.
    pub const USUAL: Patience =
        Patience { proving: 4 * CORE_SECOND / 3, blaming: CORE_SECOND, steering: 1_000_000_000 };
    /// For a certificate.
    pub const LONG: Patience = Patience { proving: 30 * CORE_SECOND, ..Patience::USUAL };
    /// For a weaker claim about a table in which a rare fault has just been found.
    pub const BRIEF: Patience = Patience { proving: CORE_SECOND / 3, blaming: CORE_SECOND / 3, steering: 200_000_000 };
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
        if self.claim.task.starts_anywhere() {
            return Ruling::Open("with obstacles, a proof needs the robot to start in the corner".into());
        }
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
    /// all of them together.
    fn steer(&self, prover: &Prover, verdict: &mut Verdict) -> Option<Maze> {
        let known: Vec<(View, Maze)> = verdict
            .reached
            .iter()
            .filter(|read| self.scope.has_like(read.1))
            .map(|(&view, &maze)| (view, maze))
            .collect();
        let (turn, mut blamed) = (self.patience.steering / TURNS, Vec::new());
        let tested = verdict.reached.keys().copied().collect();
        let found = prover.blame(&tested, self.patience.blaming, |view| {
            blamed.push(view);
            let found = self.breed_towards(&[view], &known, turn);
            (found.is_some() || blamed.len() as u64 == TURNS / 2).then_some(found)
        });
        let rest = self.patience.steering - turn * blamed.len() as u64;
        let found = found.flatten().or_else(|| self.breed_towards(&blamed, &known, rest));
        verdict.blamed = blamed;
        found
    }

    fn breed_towards(&self, views: &[View], known: &[(View, Maze)], steps: u64) -> Option<Maze> {
        if views.is_empty() {
            return None;
        }
        let (control, program) = (self.control, Program::new(self.table));
        let aim = (self.scope.bounds(self.claim.class), self.claim.outcome);
        let found = Control::parallel(0..control.threads() as u64, |job| {
            let random = control.random(0x57ee << 48 ^ steps << 10 ^ job);
            let mut steering = Steering::new(views, known, aim, program.space(), random, control);
            steering.search(program.clone(), steps / control.threads() as u64)
        });
        found.into_iter().flatten().find(|maze| self.scope.has_like(maze))
    }
}
