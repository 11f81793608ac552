//! How far a run is from passing, in five ways.

use super::shortfall::{Gauge, last_to_find};
use crate::model::{Cells, Instruction, Maze, View};
use crate::sim::{Outcome, Runner};

/// The nearest approach to the goal; the wrong cells against the best-fitting shortest path, with
/// colours above 1 forgiven and then without; the painted cells never revisited after the goal; and
/// the cells up to the goal that the robot did not come to in order of their distance from the start.
///
/// In another task, the first four are its [`Shortfall`](super::shortfall::Shortfall): what is unexplored; the wrong
/// cells; those and how far the stop is off; and that alone.
pub type Errors = [u16; 5];

/// A maze, with what it takes to grade runs on it.
#[derive(Clone)]
pub struct FitnessCase {
    pub maze: Maze,
    to_goal: [u8; 256],
    /// Each cell's distance from the start, and for each distance, how many cells are nearer.
    depths: [u8; 256],
    nearer: Vec<u8>,
    /// The cells of all shortest paths, by distance from the start.
    on_paths: Vec<u8>,
    /// The last cell to be met in order, and its distance.
    last: (usize, usize),
    gauge: Option<Gauge>,
    limit: u32,
}

impl FitnessCase {
    /// `patient` allows a lap for each cell, as a breadth-first search needs; otherwise six steps.
    pub fn new(maze: Maze, patient: bool) -> FitnessCase {
        let distances = |from: usize| {
            let mut distances = [0; 256];
            for (layer, moves) in maze.layers_from(from).into_iter().zip(0..) {
                layer.iter().for_each(|cell| distances[cell] = moves);
            }
            distances
        };
        let (to_goal, depths) = (distances(maze.goal()), distances(maze.start()));
        let sizes = maze.layers_from(maze.start()).into_iter().map(|layer| layer.count() as u8);
        let nearer = sizes.scan(0, |sum, size| Some(std::mem::replace(sum, *sum + size))).collect();
        let gauge = Gauge::of(&maze);
        let layers = if gauge.is_none() { maze.path_layers() } else { Vec::new() };
        let on_paths = layers.into_iter().flat_map(Cells::iter).map(|cell| cell as u8).collect();
        let cells = maze.bulk().0 as u32;
        // Without a goal to head for, even a plain task may take a few walks over the maze.
        let hasty = if gauge.is_none() { 6 * cells } else { 10 * cells };
        FitnessCase {
            maze,
            to_goal,
            depths,
            nearer,
            on_paths,
            last: last_to_find(&maze),
            gauge,
            limit: if patient { cells * (12 + 2 * cells) } else { hasty },
        }
    }

    /// The cells up to the goal that are not met in order. The run is cut short as soon as that is known.
    pub fn late(&self, runner: &mut Runner, answer: impl FnMut(View) -> Option<Instruction>) -> u16 {
        let (mut visited, mut in_order, mut arrived) = ([false; 256], 0, false);
        let (goal, wanted) = (self.last.0, self.nearer[self.last.1]);
        runner.walk_while(&self.maze, self.limit, answer, |cell| {
            if std::mem::replace(&mut visited[cell as usize], true) {
                return true;
            }
            let orderly = in_order >= self.nearer[self.depths[cell as usize] as usize].min(wanted);
            in_order += u8::from(orderly);
            arrived = orderly && cell as usize == goal;
            orderly && !arrived
        });
        u16::from(wanted.saturating_sub(in_order)) + u16::from(!arrived)
    }

    pub fn errors(&self, runner: &mut Runner, answer: impl FnMut(View) -> Option<Instruction>) -> Errors {
        let (mut nearest, mut revisited, mut robot) = (u8::MAX, [0u64; 4], 0);
        let (mut visited, mut in_order, mut orderly) = ([false; 256], 0, true);
        let ending = runner.walk(&self.maze, self.limit, answer, |cell| {
            if !std::mem::replace(&mut visited[cell as usize], true) {
                orderly &= in_order >= self.nearer[self.depths[cell as usize] as usize];
                in_order += u8::from(orderly);
            }
            (nearest, robot) = (nearest.min(self.to_goal[cell as usize]), cell as usize);
            revisited[cell as usize / 64] |= u64::from(nearest == 0) << (cell % 64);
        });
        if ending.passed() {
            return Errors::default();
        }
        if let Some(gauge) = &self.gauge {
            let late = self.nearer[self.last.1].saturating_sub(in_order) as usize + usize::from(!visited[self.last.0]);
            let visited = Cells::from_rows(self.maze.height(), |r| {
                (0..15).fold(0, |row, c| row | u16::from(visited[r * 16 + c]) << c)
            });
            let short = gauge.measure(&runner.board, robot, visited);
            let off = short.astray + usize::from(ending.outcome > Outcome::WrongPath);
            return [short.unexplored, short.wrong, (short.wrong + off).max(1), off, late].map(|error| error as u16);
        }
        let painted = runner.board.at_least(self.maze.height(), 1);
        let ones = painted - runner.board.at_least(self.maze.height(), 2);
        // The most ones on a shortest path to each cell, offset by a row.
        let mut most = [0u8; 288];
        for cell in self.on_paths.iter().map(|&cell| cell as usize) {
            most[cell + 16] =
                most[cell].max(most[cell + 15]).max(most[cell + 17]).max(most[cell + 32]) + u8::from(ones.has(cell));
        }
        let late = self.nearer[self.maze.distance()].saturating_sub(in_order) as usize + usize::from(nearest > 0);
        let right = most[self.maze.goal() + 16] as usize;
        let lacking = self.maze.distance() + 1 - right + usize::from(ending.outcome > Outcome::WrongPath);
        [
            nearest as usize,
            lacking + ones.count() - right,
            lacking + painted.count() - right,
            (painted - Cells(revisited)).count(),
            if ending.outcome == Outcome::Partial { 0 } else { late },
        ]
        .map(|error| error as u16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::Control;
    use crate::rules::RuleFile;

    #[test]
    fn only_a_breadth_first_search_meets_the_cells_in_order() {
        let case = FitnessCase::new(Maze::new(3, 3, |_, _| true).unwrap(), true);
        let errors = |rules: &str| {
            let table = RuleFile::parse("t", rules).unwrap().list().table();
            let mut runner = Runner::new(table.z_star(), &Control::default());
            (case.errors(&mut runner, |view| table.get(view)), case.late(&mut runner, |view| table.get(view)))
        };
        let stopping = |rules: &str| rules.replace("blank, goal, some is arrow.in ", "goal -> 0, stop\n#");
        assert!(matches!(errors(&stopping(include_str!("../../specs/rotor.rules"))), ([0, 1..=9, _, _, 0], 0)));
        // It has seen the start and one neighbour when it goes deeper, and eight cells are nearer than the goal.
        assert!(matches!(errors("first SE is 0 -> 2, go it"), ([0, _, _, _, 6], 7)));
    }
}
