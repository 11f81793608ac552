//! Two smaller grid robots, each solving an online judge's problem.

mod clean;
mod input;
mod route;
mod solution;
#[cfg(test)]
mod tests;

pub use solution::Solution;

use crate::error::Result;
use crate::format::{name, read_text};
use std::path::Path;

/// The fewest commands that take the robot described in a file to its end (BOJ 1726).
pub fn route(path: &Path, trace: bool) -> Result<Solution> {
    route::solve(&name(path), &read_text(path)?, trace)
}

/// The number of cells that the robot described in a file cleans (BOJ 14503).
pub fn clean(path: &Path, trace: bool) -> Result<Solution> {
    clean::solve(&name(path), &read_text(path)?, trace)
}
