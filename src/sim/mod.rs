//! The simulators. [`reference`] is plain and has the last word; the others are tested against it.
//!
//! [`Program`] runs one table on many mazes. [`Runner`] runs many tables, each on a few mazes.

mod batch;
mod board;
mod outcome;
mod program;
pub(crate) mod reference;
mod runner;
mod terrain;
#[cfg(test)]
mod tests;

pub(crate) use crate::model::STEP_LIMIT;
pub(crate) use batch::Feed;
pub(crate) use board::Board;
pub(crate) use outcome::Ending;
pub use outcome::Outcome;
pub(crate) use program::{LoopFinder, Program, by_radix};
pub use reference::{Run, run};
pub(crate) use runner::Runner;
pub(crate) use terrain::Terrain;
