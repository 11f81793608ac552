//! Which mazes count.

use super::family::{Family, Supply};
use crate::control::{Control, Random};
use crate::error::{Error, Result};
use crate::mazes::{Bounds, shrink};
use crate::model::{Class, MAX_SIDE, Maze, Task};
use crate::sim::Outcome;
use crate::sorting::Sort;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::Arc;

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
    /// If set, only the mazes of the class with at most these rows and columns count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_size: Option<(usize, usize)>,
    /// What the robot is to do. Given mazes are taken as this task's, whichever they were made for.
    #[serde(default, skip_serializing_if = "Task::is_contest")]
    pub task: Task,
    #[serde(skip)]
    pub(crate) supply: Option<Supply>,
    /// Further classes, whose subtasks a table must win too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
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

/// The calls that a family gets for one set of training mazes.
const TRAINING_CALLS: usize = 200;

impl Scope {
    /// The [usual class](Task::usual_class) of `task`.
    pub fn of(task: Task) -> Scope {
        Scope { class: task.usual_class(), task, ..Scope::default() }
    }

    /// The same, with the task's other subtasks for a check or a search to take in, unless `general` does so already.
    pub fn with_other_subtasks(self) -> Scope {
        let others =
            self.task.classes().into_iter().filter(|&other| other != self.class && self.class != Class::General);
        Scope { also: others.collect(), ..self }
    }

    /// The whole of `class`, for the same task.
    pub(crate) fn whole(&self, class: Class) -> Scope {
        Scope { class, task: self.task, ..Scope::default() }
    }

    /// The given mazes, as the task's.
    pub(crate) fn given(&self) -> Cow<'_, [Maze]> {
        if self.mazes.iter().all(|maze| maze.task() == self.task) {
            Cow::Borrowed(&self.mazes)
        } else {
            self.mazes.iter().filter_map(|maze| maze.under(self.task)).collect()
        }
    }

    /// The same, with `family` in place of the class. Its mazes above [`Scope::max_size`] do not count.
    pub fn of_family(self, family: impl Family + 'static) -> Scope {
        Scope { supply: Some(Supply::new(Arc::new(family))), ..self }
    }

    /// The error of the family, if it has failed, or of a given maze that the task does not allow. A check that
    /// meets one gives no evidence.
    pub fn failure(&self) -> Result<()> {
        if let Some(place) = self.mazes.iter().position(|maze| maze.under(self.task).is_none()) {
            return Err(Error::Usage(format!("maze {} is no maze of {}", place + 1, self.task.name())));
        }
        self.supply.as_ref().map_or(Ok(()), Supply::failure)
    }

    /// Fresh mazes of the class or the family, until the family fails or the work is stopped.
    pub fn fresh<'a>(&'a self, control: &'a Control) -> impl Iterator<Item = Maze> + 'a {
        let mut random = control.random(0xf4e5);
        std::iter::from_fn(move || match &self.supply {
            Some(_) => self.supplied(1, &mut random, control),
            None => Some(vec![self.draw(&mut random)]),
        })
        .flatten()
    }

    /// What the family gives for `calls` seeds.
    pub(crate) fn supplied(&self, calls: usize, random: &mut Random, control: &Control) -> Option<Vec<Maze>> {
        let mazes = self.supply.as_ref()?.draw(calls, false, random, control)?;
        Some(mazes.into_iter().filter_map(|maze| self.fitting(maze)).collect())
    }

    /// A maze of the family as the task's, if it is small enough to count.
    fn fitting(&self, maze: Maze) -> Option<Maze> {
        maze.under(self.task).filter(|maze| self.bounds(self.class).fits(maze))
    }

    pub(crate) fn bounds(&self, class: Class) -> Bounds {
        let (most, asked) = (self.task.max_size(), self.max_size.unwrap_or((MAX_SIDE, MAX_SIDE)));
        Bounds { class, size: (most.0.min(asked.0), most.1.min(asked.1)), task: self.task }
    }

    /// What counts besides the given mazes, in words.
    pub fn name(&self) -> String {
        let (height, width) = self.bounds(self.class).size;
        let size = if self.max_size.is_some() { format!(" up to {height}x{width}") } else { String::new() };
        let task = self.task.suffix();
        match &self.supply {
            Some(supply) => format!("the family `{}`{size}{task}", supply.family.name()),
            None if self.also.is_empty() => format!("the class {}{size}{task}", self.class),
            None => {
                let others: Vec<String> = self.also.iter().map(Class::to_string).collect();
                format!("the classes {} and {}{size}{task}", others.join(", "), self.class)
            }
        }
    }

    /// Whether the class has been narrowed or replaced.
    pub fn is_custom(&self) -> bool {
        self.max_size.is_some() || self.supply.is_some()
    }

    /// Mazes to begin a search with, the least bulky first.
    pub(crate) fn training(&self, count: usize, control: &Control) -> Vec<Maze> {
        let (random, share) = (&mut control.random(0x7a11), count / (1 + self.also.len()));
        let mut mazes: Vec<Maze> =
            self.classes().flat_map(|class| self.bounds(class).training(share, random)).collect();
        if let Some(supply) = self.supply.as_ref().filter(|_| !self.only) {
            let batches = (0..TRAINING_CALLS / 2).map_while(|_| supply.draw(2, true, random, control));
            mazes.extend(batches.flatten().filter_map(|maze| self.fitting(maze)).take(count));
            supply.note(&mazes);
        }
        mazes.extend(self.given().iter().take(count));
        mazes.order_by_key(Maze::bulk);
        mazes
    }

    /// Up to `count` small demanding mazes; none if the class has none.
    pub(crate) fn demanding(&self, count: usize, control: &Control) -> Vec<Maze> {
        let (random, bounds) = (&mut control.random(0xde3a), self.bounds(Class::General));
        let draws = if self.classes().next() == Some(Class::General) && self.task.statement().asks_for_depth() {
            100 * count
        } else {
            0
        };
        let drawn = (0..draws).map(|turn| bounds.draw([6, 7, 8, 9][turn % 4], random));
        drawn.filter(Maze::is_demanding).take(count).collect()
    }

    /// Those of some stored mazes that count, as the task's.
    pub(crate) fn take_back(&self, mazes: &[Maze]) -> Vec<Maze> {
        mazes.iter().filter_map(|maze| maze.under(self.task)).filter(|maze| self.contains(maze)).collect()
    }

    /// Whether a table must pass `maze`.
    pub(crate) fn contains(&self, maze: &Maze) -> bool {
        self.has_like(maze)
            || self.given().contains(maze)
            || self.supply.as_ref().is_some_and(|supply| supply.knows(maze))
    }

    /// Whether mazes like `maze` count too, so that it may be varied.
    pub(crate) fn has_like(&self, maze: &Maze) -> bool {
        self.class_of(maze).is_some()
    }

    /// The first class that counts and holds `maze`.
    pub(crate) fn class_of(&self, maze: &Maze) -> Option<Class> {
        self.classes().find(|&class| maze.task() == self.task && class.contains(maze) && self.bounds(class).fits(maze))
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = Class> {
        [self.class].into_iter().chain(self.also.iter().copied()).filter(|_| !self.only && self.supply.is_none())
    }

    /// Whether this is what a subtask asks: one class, all of it, and to the end.
    pub(crate) fn is_whole_class(&self) -> bool {
        !self.only && !self.is_custom() && !self.partial && self.also.is_empty()
    }

    /// The worst outcome that will do.
    pub(crate) fn tolerated(&self) -> Outcome {
        if self.partial { Outcome::Partial } else { Outcome::Pass }
    }

    /// A random maze of the class.
    pub(crate) fn draw(&self, random: &mut Random) -> Maze {
        self.bounds(self.class).draw(MAX_SIDE, random)
    }

    /// A maze that counts because `maze` does, a few changes away from it.
    pub(crate) fn mutate(&self, maze: &Maze, random: &mut Random) -> Maze {
        self.class_of(maze).map_or(*maze, |class| self.bounds(class).mutate(maze, random))
    }

    /// The smallest maze found that counts because `maze` does, and that still `fails`.
    pub(crate) fn shrink(&self, maze: &Maze, mut fails: impl FnMut(&Maze) -> bool) -> Maze {
        self.class_of(maze)
            .map_or(*maze, |class| shrink(maze, class, |maze| self.bounds(class).fits(maze) && fails(maze)))
    }
}
