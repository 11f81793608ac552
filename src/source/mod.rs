//! A C++ submission: build it, run it, parse it, list its edits, and write it back.

mod compiler;
pub(crate) mod edits;
mod lines;
mod names;
mod patch;
mod process;
mod recording;
mod schemata;
mod submission;
mod syntax;
pub(crate) mod write;

pub(crate) use lines::Lines;
pub(crate) use names::{Names, colour_names};
pub(crate) use patch::patched;
pub(crate) use process::{Limits, run_limited};
pub(crate) use recording::Delta;
pub(crate) use schemata::Schemata;
pub(crate) use submission::{Code, Submission};
pub(crate) use syntax::Syntax;
