//! The encodings, over one thin wrapper of Z3.

mod conjunction;
mod cover;
mod export;
mod holes;
mod set_cover;
mod solver;
pub(crate) mod states;
#[cfg(test)]
mod tests;
mod unroll;

pub(crate) use conjunction::Conjunction;
pub(crate) use cover::{Demand, RunClause, cheapest};
pub use export::{Query, export};
pub(crate) use holes::Choices;
pub(crate) use set_cover::least_cover;
pub(crate) use solver::{Answer, Literal, Model, Solver};
pub(crate) use unroll::{Slot, unroll};
