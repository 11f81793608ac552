//! The ways to come up with tables, one a file or folder, and the tools that they share.

pub(crate) mod bounded;
pub(crate) mod cleanup;
pub(crate) mod detour;
pub(crate) mod distil;
pub(crate) mod exact;
mod fitness;
pub(crate) mod genetic;
pub(crate) mod guess;
pub(crate) mod local_search;
mod prior;
pub(crate) mod recolour;
pub(crate) mod refute;
pub(crate) mod repair;
pub(crate) mod restate;
mod shortfall;
pub(crate) mod sketch;
pub(crate) mod strategy;
pub(crate) mod walk;
