//! A C++ submission: build it, run it confined, parse it, list its edits, and write it back.

mod build;
mod code;
mod confine;
pub(crate) mod edits;
mod examine;
mod lines;
mod live;
mod names;
mod process;
mod recording;
mod reroute;
mod restate;
mod run;
mod schemata;
mod submission;
mod syntax;
pub(crate) mod write;

pub(crate) use build::own_headers;
pub(crate) use code::{Code, Splice, spliced};
pub(crate) use lines::Lines;
pub(crate) use names::colour_names;
pub(crate) use process::{Limits, run_limited};
pub(crate) use recording::{Delta, VIOLATION};
pub(crate) use reroute::rerouted;
pub(crate) use restate::{Wish, restate};
pub(crate) use schemata::Schemata;
pub(crate) use submission::{OVER_TIME, Submission};
pub(crate) use syntax::Syntax;
