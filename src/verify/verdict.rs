//! What a search for failing mazes found.

use crate::model::{Maze, View};
use crate::prove::{Meaning, Proof, meanings};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Why a table is believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// It is right on every maze of the class: the checker confirmed an invariant, or all were run.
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
    /// With `Proved`: no run takes more steps.
    pub step_bound: Option<u32>,
    /// With `Tested` on a class: why there is no proof.
    pub unproved: Option<String>,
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
    /// With `Proved`, unless every maze was run.
    pub(crate) proof: Option<Arc<Proof>>,
    /// Where several classes count, their proofs stand here instead.
    pub(crate) proofs_by_class: Vec<Arc<Proof>>,
    /// The views that no run was seen to read, and that keep the table from being proved.
    pub(crate) blamed: Vec<View>,
    /// The steps, with a charge for each maze.
    pub(crate) work: u64,
}

impl Verdict {
    /// What each colour means, if the table was proved by an invariant.
    pub fn meanings(&self) -> Vec<Meaning> {
        self.proof.as_ref().map_or(Vec::new(), |proof| meanings(&proof.argument))
    }

    /// False only if it is proved that no run on a maze of the scope reads this view.
    pub fn may_read(&self, view: View) -> bool {
        let is_in_invariant =
            self.proof.iter().chain(&self.proofs_by_class).any(|proof| proof.confirmed.may_read(view));
        self.evidence != Some(Evidence::Proved) || is_in_invariant || self.reached.contains_key(&view)
    }

    /// Adds the counts of a later search, whose findings now stand.
    pub(super) fn add(&mut self, later: Verdict) {
        (self.evidence, self.counterexamples, self.late_views) =
            (later.evidence, later.counterexamples, later.late_views);
        self.mazes += later.mazes;
        self.steps += later.steps;
        self.work += later.work;
        self.longest = self.longest.max(later.longest);
        self.partial = self.partial.into_iter().chain(later.partial).min_by_key(Maze::bulk);
        for (view, maze) in later.reached {
            self.reached.entry(view).or_insert(maze);
        }
    }

    /// The verdict that only says that these mazes fail.
    pub(crate) fn failing(counterexamples: Vec<Maze>) -> Verdict {
        Verdict { counterexamples, ..Verdict::default() }
    }
}
