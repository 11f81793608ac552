//! The answer of either robot.

/// What a grid robot comes to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The judge's answer; `None` if a route's end cannot be reached.
    pub answer: Option<usize>,
    /// If asked for: the commands or moves, a line each, and then the grid.
    pub trace: Option<String>,
    /// Names the lines of the input that were skipped as titles.
    pub warning: Option<String>,
}
