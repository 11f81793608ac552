//! The search for an invariant. A bug here can only lose a proof, since the checker has the last word.
//!
//! `sample` watches real runs, `hints` guesses from them where laps and phases begin, and `plans` lists the
//! plans that those runs keep to. An `attempt` grows the `invariant` of each phase of one plan. Where none
//! gives a proof, `blame` finds the views that break it, and `steer` breeds mazes that read them.

pub(crate) mod attempt;
mod blame;
mod events;
mod hints;
mod invariant;
mod meaning;
mod moves;
mod news;
mod plans;
mod prover;
mod sample;
mod steer;
mod store;

pub use meaning::Meaning;
pub(crate) use meaning::meanings;
pub(crate) use prover::{Proof, Prover};
pub(crate) use steer::Steering;
