//! A C++ submission: build it, run it confined, parse it, list its edits, and write it back.

mod build;
mod code;
mod confine;
pub(crate) mod edits;
mod examine;
mod lines;
mod names;
mod patch;
mod process;
mod recording;
mod run;
mod schemata;
mod submission;
mod syntax;
pub(crate) mod write;

pub(crate) use code::Code;
pub(crate) use lines::Lines;
pub(crate) use names::{Names, colour_names};
pub(crate) use patch::patched;
pub(crate) use process::{Limits, run_limited};
pub(crate) use recording::Delta;
pub(crate) use schemata::Schemata;
pub(crate) use submission::Submission;
pub(crate) use syntax::Syntax;
