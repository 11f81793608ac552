//! The one counterexample loop, the proposers that feed it, and the searches built on them.

mod certificate;
mod checkpoint;
mod distil;
mod drift;
mod edit;
mod evolve;
mod explore;
mod fill;
mod fitness;
mod minimize;
mod prior;
mod problem;
mod proposer;
mod refute;
mod repair;
mod request;
mod search;
mod shards;
mod sketcher;
mod strategy;
mod unroller;
mod walk;

pub use certificate::{Certificate, Checked};
pub use checkpoint::Checkpoint;
pub use distil::narrow;
pub use explore::{Discovery, Exploration, explore};
pub use fill::fill;
pub use minimize::{Objective, Reduction, minimize};
pub use problem::Provenance;
pub use repair::repair;
pub use request::{Request, Status, Synthesis};
pub use search::Effort;
pub use shards::{Merged, Part, merge, sweep_with};
