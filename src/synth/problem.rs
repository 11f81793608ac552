//! What a search may change.

use super::prior::Advice;
use crate::format::tbl::Holes;
use crate::model::{Instruction, Partial, Table, View};
use crate::rules::{Palette, Rule};

#[derive(Clone, Default)]
pub struct Problem {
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

impl Problem {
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

    pub fn is_frozen(&self, view: View) -> bool {
        self.frozen.get(view).is_some()
    }
}
