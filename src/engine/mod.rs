//! The one counterexample loop, and what goes into it and comes out.

mod answer;
mod checkpoint;
pub(crate) mod method;
mod problem;
mod proposer;
mod request;
mod search;
mod synthesis;

pub(crate) use answer::{Answer, Found};
pub use answer::{Effort, Status, StopReason};
pub use checkpoint::Checkpoint;
pub(crate) use checkpoint::Task;
pub use problem::Provenance;
pub(crate) use problem::{Advice, Problem};
pub use proposer::{Proposal, Proposer};
pub(crate) use request::tops;
pub use request::{Editing, Request};
pub(crate) use search::{Clock, Search};
pub use synthesis::{LineEdit, Suspect, Synthesis};
