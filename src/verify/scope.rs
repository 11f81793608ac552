//! Which mazes count.

use crate::control::{Control, Random};
use crate::mazes::{generate_up_to, mutate, shrink, training};
use crate::model::{Class, MAX_SIDE, Maze};
use crate::sim::Outcome;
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
    /// Further classes, whose subtasks a table has won and should keep.
    #[serde(skip)]
    pub(crate) also: Vec<Class>,
    /// Whether `partial` will do, as it does on the way to adding a clean-up.
    #[serde(skip)]
    pub(crate) partial: bool,
}

impl From<Class> for Scope {
    fn from(class: Class) -> Scope {
        Scope { class, ..Scope::default() }
    }
}

impl Scope {
    /// Mazes to begin a search with, the least bulky first.
    pub(crate) fn training(&self, count: usize, control: &Control) -> Vec<Maze> {
        let (random, share) = (&mut control.random(0x7a11), count / (1 + self.also.len()));
        let mut mazes: Vec<Maze> = self.classes().flat_map(|class| training(class, share, random)).collect();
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
        self.class_of(maze).is_some()
    }

    /// The first class that counts and holds `maze`.
    pub(crate) fn class_of(&self, maze: &Maze) -> Option<Class> {
        self.classes().find(|class| class.contains(maze))
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = Class> {
        [self.class].into_iter().chain(self.also.iter().copied()).filter(|_| !self.only)
    }

    /// Whether this is what a subtask asks: one class, all of it, and to the end.
    pub(crate) fn is_whole_class(&self) -> bool {
        !self.only && !self.partial && self.also.is_empty()
    }

    /// The worst outcome that will do.
    pub(crate) fn tolerated(&self) -> Outcome {
        if self.partial { Outcome::Partial } else { Outcome::Pass }
    }

    /// A random maze of the class.
    pub(crate) fn draw(&self, random: &mut Random) -> Maze {
        generate_up_to(self.class, MAX_SIDE, random)
    }

    /// A maze that counts because `maze` does, a few changes away from it.
    pub(crate) fn mutate(&self, maze: &Maze, random: &mut Random) -> Maze {
        self.class_of(maze).map_or(*maze, |class| mutate(maze, class, random))
    }

    /// The smallest maze found that counts because `maze` does, and that still `fails`.
    pub(crate) fn shrink(&self, maze: &Maze, fails: impl FnMut(&Maze) -> bool) -> Maze {
        self.class_of(maze).map_or(*maze, |class| shrink(maze, class, fails))
    }
}
