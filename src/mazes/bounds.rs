//! A class, perhaps narrowed to the mazes up to some size.

use super::generate::generate;
use super::{mutate, small};
use crate::control::Random;
use crate::model::{Class, Maze, Task};
use crate::sorting::Sort;
use rand::Rng;

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub class: Class,
    /// The most rows and columns.
    pub size: (usize, usize),
    pub task: Task,
}

impl From<Class> for Bounds {
    fn from(class: Class) -> Bounds {
        Bounds::of(class, Task::CONTEST)
    }
}

impl Bounds {
    pub fn of(class: Class, task: Task) -> Bounds {
        Bounds { class, size: task.max_size(), task }
    }

    pub fn fits(self, maze: &Maze) -> bool {
        maze.height() <= self.size.0 && maze.width() <= self.size.1
    }

    /// A maze with sides up to `most`, and often just that.
    pub fn draw(self, most: usize, random: &mut Random) -> Maze {
        let mut side = |bound: usize| {
            let most = most.min(bound).max(2);
            random.random_range(2..=most + most / 3).min(most)
        };
        let height = if self.class == Class::TwoRow { 2 } else { side(self.size.0) };
        let width = side(self.size.1);
        generate(self.class, self.task, (height, width), random)
    }

    /// A maze a few changes away from `maze`.
    pub fn mutate(self, maze: &Maze, random: &mut Random) -> Maze {
        (0..8).map(|_| mutate(maze, self.class, random)).find(|mutant| self.fits(mutant)).unwrap_or(*maze)
    }

    /// The smallest mazes and random ones of every size, the least bulky first.
    pub fn training(self, count: usize, random: &mut Random) -> Vec<Maze> {
        let mut mazes: Vec<Maze> =
            small(self.class, self.task).iter().filter(|maze| self.fits(maze)).take(count / 12).copied().collect();
        mazes.extend((mazes.len()..count).map(|i| self.draw([4, 5, 5, 6, 6, 7, 8, 9, 11, 15][i % 10], random)));
        mazes.order_by_key(|maze| (maze.bulk(), *maze));
        mazes.dedup();
        mazes
    }
}
