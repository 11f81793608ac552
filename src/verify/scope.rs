//! Which mazes count.

use crate::control::Control;
use crate::mazes::{shrink, training};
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
    /// Mazes to begin a search with, the least bulky first.
    pub(crate) fn training(&self, count: usize, control: &Control) -> Vec<Maze> {
        let mut mazes = if self.only { Vec::new() } else { training(self.class, count, &mut control.random(0x7a11)) };
        mazes.extend(self.mazes.iter().take(count));
        mazes.sort_by_key(Maze::bulk);
        mazes
    }

    /// Whether a table must pass `maze`.
    pub(crate) fn contains(&self, maze: &Maze) -> bool {
        self.has_like(maze) || self.mazes.contains(maze)
    }

    /// Whether mazes like `maze` count too, so that it may be varied.
    pub(crate) fn has_like(&self, maze: &Maze) -> bool {
        !self.only && self.class.contains(maze)
    }

    /// The smallest maze found that counts because `maze` does, and that still `fails`.
    pub(crate) fn shrink(&self, maze: &Maze, fails: impl FnMut(&Maze) -> bool) -> Maze {
        if self.has_like(maze) { shrink(maze, self.class, fails) } else { *maze }
    }
}
