//! What a search for failing mazes found.

use crate::model::{Maze, View};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Why a table is believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// It passed every maze of the class.
    Proved,
    /// It passed the mazes that were tried.
    Tested,
}

/// What a search for failing mazes found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// `None` if a maze failed, or if the search was stopped before it had done its work.
    pub evidence: Option<Evidence>,
    /// Failing mazes, shrunk, the smallest first.
    pub counterexamples: Vec<Maze>,
    /// How many mazes were run.
    pub mazes: u64,
    /// How many steps they took.
    pub steps: u64,
    /// The passing run with the most steps, and its maze.
    pub longest: Option<(u32, Maze)>,
    /// The views that the runs read, each with a maze that reads it. Empty with `only`.
    pub reached: BTreeMap<View, Maze>,
    /// How many of those were first read in the last half of the search.
    pub late_views: usize,
    /// The smallest maze that earned only `partial`.
    pub(crate) partial: Option<Maze>,
}

impl Verdict {
    /// The verdict that only says that these mazes fail.
    pub(crate) fn failing(counterexamples: Vec<Maze>) -> Verdict {
        Verdict { counterexamples, ..Verdict::default() }
    }
}
