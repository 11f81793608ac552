//! A C++ submission: build it, run it, and write it back.

pub(crate) mod build;
mod process;
pub(crate) mod write;
