//! The robot's rules, written plainly. Shares no stepping or judging with the fast simulators.

use super::Outcome;
use crate::model::{Action, EDGE, Instruction, Maze, Requirement, Site, Statement, Table, View, WALL};
use std::collections::VecDeque;

/// A row and a column.
pub type Position = (usize, usize);

/// A finished run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// How it ended.
    pub outcome: Outcome,
    /// The instructions followed, a final `T` or invalid move included.
    pub steps: u32,
    /// The final colours, row by row, with −1 for obstacles.
    pub grid: Vec<Vec<i8>>,
    /// The robot's last row and column.
    pub position: (usize, usize),
    /// What the robot saw at that place.
    pub view: View,
    /// The contest's words for the outcome. In another task, a wrong final grid has the requirement that it breaks.
    pub cause: &'static str,
}

/// One look-up in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub position: Position,
    pub view: View,
    pub instruction: Option<Instruction>,
}

/// Runs `table` on `maze` with the reference simulator.
pub fn run(table: &Table, maze: &Maze) -> Run {
    watch(table, maze, |_| ())
}

/// Runs `table` on `maze` and keeps every step.
pub fn trace(table: &Table, maze: &Maze) -> (Run, Vec<Step>) {
    let mut steps = Vec::new();
    (watch(table, maze, |step| steps.push(step)), steps)
}

/// Runs `table` on `maze` and shows each step to `observe`.
pub fn watch(table: &Table, maze: &Maze, mut observe: impl FnMut(Step)) -> Run {
    let mut robot = Robot::new(maze);
    let mut steps = 0;
    let (view, (outcome, cause)) = loop {
        let view = robot.view();
        if steps == maze.task().max_steps() {
            break (view, (Outcome::TooManySteps, "Too many steps"));
        }
        let instruction = table.get(view);
        observe(Step { position: robot.position, view, instruction });
        let Some(instruction) = instruction else { break (view, (Outcome::Undefined, "Unexpected state")) };
        steps += 1;
        if let Some(end) = robot.follow(instruction) {
            break (view, end);
        }
    };
    Run { outcome, steps, grid: robot.grid, position: robot.position, view, cause }
}

/// The robot and its grid between two steps.
#[derive(Clone, PartialEq, Eq)]
pub struct Robot {
    grid: Vec<Vec<i8>>,
    position: Position,
    maze: Maze,
}

impl Robot {
    pub fn new(maze: &Maze) -> Robot {
        let row = |r| (0..maze.width()).map(|c| if maze.is_free(r, c) { 0 } else { WALL }).collect();
        Robot { grid: (0..maze.height()).map(row).collect(), position: maze.start_position(), maze: *maze }
    }

    fn read(&self, (row, column): Position) -> i8 {
        self.grid.get(row).and_then(|cells| cells.get(column)).copied().unwrap_or(EDGE)
    }

    pub fn view(&self) -> View {
        self.view_from(self.position)
    }

    fn view_from(&self, position: Position) -> View {
        let [w, s, e, n] = neighbours(position).map(|cell| self.read(cell));
        View([self.read(position), w, s, e, n])
    }

    /// Each cell that can be reached from the start, the nearest first, as a requirement sees it.
    pub fn sites(&self) -> Vec<(Position, Site)> {
        let (start, goal) = (self.maze.start_position(), (self.maze.height() - 1, self.maze.width() - 1));
        let mut depths = vec![vec![None; self.maze.width()]; self.maze.height()];
        let (mut queue, mut cells) = (VecDeque::from([(start, 0)]), Vec::new());
        while let Some((cell, depth)) = queue.pop_front() {
            if self.read(cell) >= 0 && depths[cell.0][cell.1].is_none() {
                depths[cell.0][cell.1] = Some(depth);
                cells.push(cell);
                queue.extend(neighbours(cell).map(|next| (next, depth + 1)));
            }
        }
        let depth = |(row, column): Position| *depths.get(row)?.get(column)?;
        let site = |cell: Position| {
            let is_parent = neighbours(cell).map(|other| depth(other).is_some() && depth(other) < depth(cell));
            Site {
                view: self.view_from(cell),
                is_start: cell == start,
                is_goal: cell == goal,
                has_robot: cell == self.position,
                is_solvable: depth(goal).is_some(),
                parents: (0..4).map(|side| u8::from(is_parent[side]) << side).sum(),
            }
        };
        cells.into_iter().map(|cell| (cell, site(cell))).collect()
    }

    /// The robot as `run` on `maze` left it.
    pub fn after(run: &Run, maze: &Maze) -> Robot {
        Robot { grid: run.grid.clone(), position: run.position, maze: *maze }
    }

    fn judge_by(&self, statement: &'static Statement) -> (Outcome, &'static str) {
        let sites = self.sites();
        let broken = |all: &'static [Requirement]| all.iter().find(|it| sites.iter().any(|(_, site)| !it.holds(site)));
        match broken(&statement.pass) {
            None => (Outcome::Pass, "Correct"),
            Some(it) if !statement.partial.is_empty() && broken(&statement.partial).is_none() => {
                (Outcome::Partial, &it.text)
            }
            Some(it) => (Outcome::WrongPath, &it.text),
        }
    }

    /// Takes one step, and returns the outcome and its cause if that ends the run.
    pub fn follow(&mut self, instruction: Instruction) -> Option<(Outcome, &'static str)> {
        self.grid[self.position.0][self.position.1] = instruction.colour as i8;
        if let Some(side) = instruction.action.side() {
            let target = neighbours(self.position)[side];
            if self.read(target) < 0 {
                return Some((Outcome::InvalidMove, "Invalid move"));
            }
            self.position = target;
        }
        (instruction.action == Action::Stop).then(|| self.judge())
    }

    fn judge(&self) -> (Outcome, &'static str) {
        if let Some(statement) = self.maze.task().custom() {
            return self.judge_by(statement);
        }
        let cells = || self.grid.iter().flatten();
        let Some(painted) = self.path_cells(|value| value == 1) else { return (Outcome::WrongPath, "Not a path") };
        if Some(painted) != self.path_cells(|value| value >= 0) {
            (Outcome::WrongPath, "Not a shortest path")
        } else if cells().filter(|&&value| value == 1).count() != painted {
            (Outcome::WrongPath, "Cell with color 1 outside the path")
        } else if cells().any(|&value| value > 1) {
            (Outcome::Partial, "The path is right, but a cell is left above 1")
        } else {
            (Outcome::Pass, "Correct")
        }
    }

    /// The number of cells on a shortest start-to-goal path over cells that are `open`.
    fn path_cells(&self, open: impl Fn(i8) -> bool) -> Option<usize> {
        let height = self.grid.len();
        let width = self.grid[0].len();
        let mut seen = vec![false; height * width];
        let mut queue = VecDeque::from([((0, 0), 1)]);
        while let Some((cell, length)) = queue.pop_front() {
            if !open(self.read(cell)) || std::mem::replace(&mut seen[cell.0 * width + cell.1], true) {
                continue;
            }
            if cell == (height - 1, width - 1) {
                return Some(length);
            }
            queue.extend(neighbours(cell).map(|next| (next, length + 1)));
        }
        None
    }
}

fn neighbours((row, column): Position) -> [Position; 4] {
    [(row, column.wrapping_sub(1)), (row + 1, column), (row, column + 1), (row.wrapping_sub(1), column)]
}

/// A run that repeats itself for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Loop {
    /// The first step that comes again, counted from 1.
    pub step: u32,
    pub period: u32,
}

/// The loop of the run on `maze`, if it enters one within the step limit (Brent's method).
pub fn find_loop(table: &Table, maze: &Maze) -> Option<Loop> {
    let limit = maze.task().max_steps();
    let step = |robot: &mut Robot| robot.follow(table.get(robot.view())?).is_none().then_some(());
    let (mut saved, mut robot) = (Robot::new(maze), Robot::new(maze));
    let (mut power, mut period) = (1, 0);
    while period == 0 || saved != robot {
        if period == power {
            (saved, power, period) = (robot.clone(), Some(2 * power).filter(|&power| power <= 2 * limit)?, 0);
        }
        step(&mut robot)?;
        period += 1;
    }
    let (mut behind, mut ahead) = (Robot::new(maze), Robot::new(maze));
    (0..period).try_for_each(|_| step(&mut ahead))?;
    let before =
        std::iter::from_fn(|| (behind != ahead).then(|| step(&mut behind).and(step(&mut ahead)))).count() as u32;
    (before + period <= limit).then_some(Loop { step: before + 1, period })
}
