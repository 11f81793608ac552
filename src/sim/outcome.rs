use serde::{Deserialize, Serialize};
use std::fmt;

/// How a run ended, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The final grid is right. In the contest, one shortest path is all 1 and every other free cell is 0.
    Pass,
    /// It meets the task's weaker requirements. In the contest, the 1s are a shortest path, but some cell is above 1.
    Partial,
    /// The robot terminated on any other grid.
    WrongPath,
    /// The table lacks a view.
    Undefined,
    /// The robot moved into an obstacle or off the grid.
    InvalidMove,
    /// The robot loops, or passed the step limit.
    TooManySteps,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["pass", "partial", "wrong-path", "undefined", "invalid-move", "too-many-steps"][*self as usize])
    }
}

/// All that the fast simulators report of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub outcome: Outcome,
    pub steps: u32,
}

impl Ending {
    pub fn passed(self) -> bool {
        self.outcome == Outcome::Pass
    }
}
