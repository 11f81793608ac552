//! The best table so far, and what every way to better it shares.

use crate::document::{Document, Format};
use crate::engine::{Found, Request, Search};
use crate::error::Result;
use crate::jobs::kept::Kept;
use crate::model::Maze;
use crate::sorting::Sort;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeSet;

/// What to have less of. Neither `Rules` nor `Steps` raises Z\*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// Z\*.
    #[default]
    Colours,
    /// The length of the rule list.
    Rules,
    /// The steps on the slowest maze found.
    Steps,
}

/// How `minimize` goes about it.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Reduction {
    /// What to have less of.
    pub objective: Objective,
    /// Whether to keep trying, ever harder, until the time is up.
    pub persist: bool,
    /// The format that the answer will be saved in; for rules and C++ it is made short.
    pub format: Option<Format>,
    /// A Z\* that is low enough, so that no lower one is looked for.
    pub enough: u8,
    /// Whether the input itself lacks the short rules that the format wants.
    pub(crate) unworded: bool,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    #[serde(flatten)]
    pub best: Kept,
    pub notes: Vec<String>,
}

/// Receives each verified gain at once.
pub type Keep<'a> = &'a mut dyn FnMut(&Found) -> Result<()>;

pub struct Descent<'a, 'b> {
    pub search: &'b mut Search<'a>,
    pub request: &'a Request,
    pub input: &'b Document,
    pub reduction: Reduction,
    pub best: Found,
    pub notes: Vec<String>,
    /// What came of it all, and what is known about going further.
    pub summary: Vec<String>,
    /// The Z\* of the last table that short rules were looked for.
    pub worded: u8,
    pub keep: Keep<'b>,
}

impl Descent<'_, '_> {
    pub fn adopt(&mut self, found: Found, notes: impl IntoIterator<Item = String>) -> Result<()> {
        self.best = found;
        self.search.limit_colours(self.top());
        self.notes.extend(notes);
        (self.keep)(&self.best)?;
        let gains = || json!(Saved { best: Kept::of(self.best.document()), notes: self.notes.clone() });
        self.search.journal.remember(gains)
    }

    pub fn top(&self) -> u8 {
        self.best.table().z_star()
    }

    /// Mazes that between them read every view that the best table is known to read.
    pub fn mazes(&self, more: usize) -> Vec<Maze> {
        let reading = self.best.verdict().reached.values().copied();
        let mazes: BTreeSet<Maze> = reading.chain(self.request.scope.training(more, self.search.control)).collect();
        let mut mazes: Vec<Maze> = mazes.into_iter().collect();
        mazes.order_by_key(Maze::bulk);
        mazes
    }
}
