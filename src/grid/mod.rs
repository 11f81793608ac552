//! Two smaller grid robots, each solving an online judge's problem.

mod clean;
mod input;
mod route;
#[cfg(test)]
mod tests;

use crate::error::Result;
use crate::format::{name, read_text};
use std::path::Path;

/// What a grid robot comes to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The judge's answer; `None` if a route's end cannot be reached.
    pub answer: Option<usize>,
    /// If asked for: the commands or moves, a line each, and then the grid.
    pub trace: Option<String>,
}

/// The fewest commands that take the robot described in a file to its end (BOJ 1726).
pub fn route(path: &Path, trace: bool) -> Result<Solution> {
    route::solve(&name(path), &read_text(path)?, trace)
}

/// The number of cells that the robot described in a file cleans (BOJ 14503).
pub fn clean(path: &Path, trace: bool) -> Result<Solution> {
    clean::solve(&name(path), &read_text(path)?, trace)
}
