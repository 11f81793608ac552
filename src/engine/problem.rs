//! What a search may change.

use crate::format::tbl::{self, Holes};
use crate::model::{Instruction, Partial, Table, Task, View};
use crate::proof::Sketch;
use crate::rules::{Palette, Rule};
use serde::Serialize;
use std::sync::Arc;

/// A strategy in the table's colours, and the log odds that it adds to its own answers.
pub type Advice = Option<(Arc<Table>, f32)>;

#[derive(Clone, Default)]
pub struct Problem {
    pub task: Task,
    /// The entries to start from.
    pub given: Table,
    /// Entries that must keep a colour, an action, or both.
    pub holes: Holes,
    /// Entries that must stay as they are.
    pub frozen: Table,
    /// The highest colour that may be written.
    pub top: u8,
    pub palette: Palette,
    pub advice: Advice,
    /// Whether the prior must learn nothing.
    pub no_prior: bool,
    /// The rules that state the given entries, if they were written so, and which are locked.
    pub rules: Option<(Vec<Rule>, Vec<bool>)>,
}

/// How many of an answer's entries came from where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Provenance {
    /// Given, and unchanged.
    pub input: usize,
    /// Taken from the strategy.
    pub strategy: usize,
    /// Guessed by the prior.
    pub prior: usize,
    /// Chosen by the search.
    pub solver: usize,
}

impl Problem {
    /// With nothing given, and only a limit on the colours.
    pub fn free(task: Task, top: u8) -> Problem {
        Problem { task, top, ..Problem::default() }
    }

    /// Whether nothing is given, not even half an entry.
    pub fn is_blank(&self) -> bool {
        self.given.is_empty() && self.holes.is_empty()
    }

    /// What the answer for `view` must agree with.
    pub fn constraint(&self, view: View) -> Partial {
        match self.frozen.get(view) {
            Some(it) => Partial { colour: Some(it.colour), action: Some(it.action) },
            None => self.holes.get(&view).copied().unwrap_or_default(),
        }
    }

    pub fn allows(&self, view: View, instruction: Instruction) -> bool {
        instruction.colour <= self.top && self.constraint(view).allows(instruction)
    }

    /// Whether `table` keeps to the highest colour, the frozen entries and the holes, wherever a robot
    /// that follows it could look.
    pub fn admits(&self, table: &Table) -> bool {
        let z_star = table.z_star();
        let is_seen = |view: View| self.task.may_show(view) && view.is_within(z_star);
        z_star <= self.top
            && self.frozen.entries().all(|(view, it)| table.get(view).map_or(!is_seen(view), |new| new == it))
            && self.holes.iter().all(|(&view, hole)| table.get(view).is_none_or(|it| hole.allows(it)))
    }

    /// Sorts the entries of `table` by their source; `searched` tells those that the search chose.
    pub fn provenance(&self, table: &Table, searched: impl Fn(View) -> bool) -> Provenance {
        let mut counts = Provenance::default();
        for (view, it) in table.entries() {
            if self.given.get(view) == Some(it) {
                counts.input += 1;
            } else if searched(view) {
                counts.solver += 1;
            } else if self.advice.as_ref().is_some_and(|advice| advice.0.get(view) == Some(it)) {
                counts.strategy += 1;
            } else {
                counts.prior += 1;
            }
        }
        counts
    }

    /// What any answer must keep to, and the highest colour, for a certificate.
    pub fn claim(&self) -> (Sketch, u8) {
        (Sketch::Entries(tbl::print(&self.frozen, &self.holes)), self.top)
    }

    pub fn is_frozen(&self, view: View) -> bool {
        self.frozen.get(view).is_some()
    }
}
