//! The one counterexample loop, and what goes into it and comes out.
//!
//! A job gathers its proposers in a [`Team`], and says in a [`Plan`] who is to try for how long. The
//! [`Search`] follows the plan, and alone decides what is an [`Answer`]. Its journal keeps the
//! counterexamples and its place in the plan, for a [`Checkpoint`].

mod answer;
mod checkpoint;
mod journal;
pub(crate) mod method;
mod plan;
mod problem;
mod proposer;
mod request;
pub(crate) mod role;
mod search;
mod synthesis;
mod team;
#[cfg(test)]
mod tests;

pub(crate) use answer::{Answer, Found};
pub use answer::{Effort, Status, StopReason};
pub use checkpoint::Checkpoint;
pub(crate) use checkpoint::Subject;
pub(crate) use plan::{Budget, Plan};
pub use problem::Provenance;
pub(crate) use problem::{Advice, Problem};
pub use proposer::{Proposal, Proposer};

pub use request::{Editing, Request};
pub(crate) use search::{Clock, Search};
pub use synthesis::{LineEdit, Suspect, Synthesis};
pub(crate) use team::Team;
