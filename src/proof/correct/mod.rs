//! Confirms that a table is right on every maze of a class. docs/proof.md explains the method.
//!
//! Nothing here searches. Given a plan and its invariants, it checks that they cover the first moment,
//! are closed under every step and event, allow no fault, end on a right grid, and bound the steps. A
//! prover borrows the words in which an argument is written: cells, faces, plans and lemmas. How a state
//! changes is private to the checker, and the prover has its own account of that.

mod argument;
pub(crate) mod cell;
mod certificate;
mod claim;
mod confirm;
pub(crate) mod ending;
#[cfg(test)]
mod forgery_tests;
mod ghost;
mod induction;
pub(crate) mod lemmas;
pub(crate) mod numbering;
pub(crate) mod plan;
mod refusal;
mod rows;
#[cfg(test)]
mod run_tests;
mod side;
mod snapshot;
mod steps;

pub(crate) use argument::{Argument, Cover, MAX_IDLE_LAPS, Rows};
pub use certificate::Correctness;
pub use claim::Claim;
pub(crate) use confirm::{Confirmed, confirm};
pub(crate) use refusal::Fault;
pub use refusal::Refusal;
