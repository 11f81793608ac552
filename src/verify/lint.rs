//! The gaps that show in a table without a run.

use crate::model::{Table, Task, View};
use serde::Serialize;

/// What can be said of a table without running it, over the views up to its Z\* that can occur.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Lint {
    /// Views without an entry.
    pub undefined: usize,
    /// Views whose entry moves into an obstacle or off the grid.
    pub into_wall: usize,
}

impl Lint {
    /// Counts the gaps of `table`. They are faults only if a run reaches them.
    pub fn of(table: &Table, task: Task) -> Lint {
        let mut lint = Lint::default();
        for view in View::occurring(table.z_star()).filter(|&view| task.may_show(view)) {
            lint.undefined += usize::from(table.get(view).is_none());
            lint.into_wall += usize::from(table.get(view).is_some_and(|it| !it.action.fits(view)));
        }
        lint
    }
}
