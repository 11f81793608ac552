//! Which mazes count.

use crate::mazes::shrink;
use crate::model::{Class, Maze};
use serde::{Deserialize, Serialize};

/// The mazes that a table must pass.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scope {
    /// The class.
    pub class: Class,
    /// Further mazes, of any class.
    pub mazes: Vec<Maze>,
    /// Whether `mazes` are all that counts.
    pub only: bool,
}

impl From<Class> for Scope {
    fn from(class: Class) -> Scope {
        Scope { class, ..Scope::default() }
    }
}

impl Scope {
    /// Whether mazes like `maze` count too, so that it may be varied.
    pub(crate) fn has_like(&self, maze: &Maze) -> bool {
        !self.only && self.class.contains(maze)
    }

    /// The smallest maze found that counts because `maze` does, and that still `fails`.
    pub(crate) fn shrink(&self, maze: &Maze, fails: impl FnMut(&Maze) -> bool) -> Maze {
        if self.has_like(maze) { shrink(maze, self.class, fails) } else { *maze }
    }
}
