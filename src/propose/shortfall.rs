//! How far a final grid is from meeting a task's requirements. It assumes no path, goal or clean-up.
//!
//! Take `any => own is 1` and `robot => start` on a corridor of five cells, and a robot that paints the first three
//! and stops on the third. Two cells are wrong, and the robot is two moves astray. The first requirement is met on
//! 3 of its 5 cells and the second on 0 of 1, so the share that is met is 0.3.

use crate::model::{Cells, Mark, Maze, Statement, Values};
use crate::sim::{Board, Terrain};

/// A maze, with what it takes to measure grids on it.
#[derive(Clone)]
pub struct Gauge {
    statement: &'static Statement,
    terrain: Terrain,
    /// The cells that the robot must come to, whatever it paints.
    sights: Cells,
    /// The colours that cells can have in a right grid.
    domains: Vec<(Values, Cells)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shortfall {
    /// The cells that the robot had to come to and did not, and the moves by which it missed them.
    pub unexplored: usize,
    /// The cells in a colour that no right grid has there, and away from those, the pairs of a cell and a requirement
    /// that it breaks wherever the robot stops.
    pub wrong: usize,
    /// The moves from the robot to a cell on which it may stop.
    pub astray: usize,
    /// Of the cells that a requirement is about, the share that meet it; on average over the requirements.
    pub share_met: f32,
}

impl Gauge {
    /// `None` in the contest, where the best-fitting shortest path says more.
    pub fn of(maze: &Maze) -> Option<Gauge> {
        let statement = maze.task().custom()?;
        let terrain = Terrain::new(maze, statement);
        // To know that the goal is cut off, the robot must have been everywhere.
        let asks_if_solvable = maze.task().mentions(Mark::Solvable);
        let sights = if asks_if_solvable && !maze.is_solvable() {
            terrain.cells
        } else if asks_if_solvable || maze.task().mentions(Mark::Goal) {
            terrain.cells & Cells::one(maze.goal())
        } else {
            Cells::default()
        };
        Some(Gauge { statement, terrain, sights, domains: maze.domains() })
    }

    pub fn measure(&self, board: &Board, robot: usize, visited: Cells) -> Shortfall {
        let (cells, none, robot) = (self.terrain.cells, Cells::default(), Cells::one(robot));
        let outside = |&(values, cells): &(Values, Cells)| cells - board.holding(&self.terrain.maze, values);
        let surely_wrong = self.domains.iter().map(outside).fold(none, |all, cells| all | cells);
        // What is broken beside such a cell is put down to that cell.
        let excused = surely_wrong | surely_wrong.grown();
        let (mut wrong, mut wrong_cells, mut shares) = (surely_wrong.count(), surely_wrong, 0.0);
        let (mut needs_robot, mut bars_robot) = (none, none);
        for requirement in &self.statement.pass {
            let away = self.terrain.examine(requirement, board, none);
            let here =
                if requirement.mentions(Mark::Robot) { self.terrain.examine(requirement, board, cells) } else { away };
            let broken = (here.broken & away.broken) - excused;
            (wrong, wrong_cells) = (wrong + broken.count(), wrong_cells | broken);
            (needs_robot, bars_robot) =
                (needs_robot | (away.broken - here.broken), bars_robot | (here.broken - away.broken));
            let really = |here: Cells, away: Cells| (here & robot | (away - robot)).count() as f32;
            shares += 1.0 - really(here.broken, away.broken) / really(here.concerned, away.concerned).max(1.0);
        }
        let stops = (if needs_robot.is_empty() { cells } else { needs_robot }) - bars_robot;
        let missed = (wrong_cells | self.sights) - visited;
        let moves = |from: Cells, to: Cells| if to.is_empty() { 0 } else { from.moves_to(to, cells).unwrap_or(0) };
        Shortfall {
            unexplored: missed.count() + moves(visited, missed) + moves(visited, stops),
            wrong: wrong + needs_robot.count().saturating_sub(1) + usize::from(stops.is_empty()),
            astray: moves(robot, stops),
            share_met: shares / self.statement.pass.len() as f32,
        }
    }
}

/// The last cell that a search in order of distance must come to, and its distance: the goal, or in a task without
/// one, a farthest cell.
pub fn last_to_find(maze: &Maze) -> (usize, usize) {
    if maze.is_solvable() && maze.task().mentions(Mark::Goal) {
        return (maze.goal(), maze.distance());
    }
    let layers = maze.layers_from(maze.start());
    (layers[layers.len() - 1].iter().next().unwrap_or(maze.start()), layers.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Task;

    #[test]
    fn the_example_falls_short_as_it_says() {
        let task = Task::parse("t", "pass = ['any => own is 1', 'robot => start']").unwrap();
        let maze = Maze::for_task(task, (2, 4), (0, 0), |row, column| row == 0 || column == 3).unwrap();
        let mut board = Board::new(&maze);
        (0..3).for_each(|cell| board.write(cell, 3));
        let shortfall = Gauge::of(&maze).unwrap().measure(&board, 2, Cells::rectangle(1, 3));
        assert_eq!(shortfall, Shortfall { unexplored: 3, wrong: 2, astray: 2, share_met: 0.3 });
    }
}
