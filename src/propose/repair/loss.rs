//! How far a run is from passing. The loss knows the task, and no strategy.
//!
//! ```text
//! loss = 450 × (1 − searched) + 450 × (1 − searched × painted) + 99 if the run fails
//! ```
//!
//! `searched` is the share of the search that was done, and `painted` the share of the visited cells
//! that end in a right colour. A robot that visits all three cells of a 2×2 maze in order, and stops
//! with only the goal painted, has searched 1 and painted 1/3: it loses 399.
//!
//! In a task other than the contest's, `painted` is the share of the cells that meet each requirement, and the
//! search is for the cells that break one.
//!
//! A greedy walk that happens to pass has searched little, so it still loses much. Otherwise a
//! repair would throw the author's strategy away for such a walk.

use crate::model::{Cells, Maze};
use crate::propose::shortfall::{Gauge, last_to_find};
use crate::sim::{Board, Outcome};

const HALF: f32 = 450.0;
const FAILURE: i16 = 99;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loss {
    pub points: i16,
    pub failed: bool,
}

/// What the loss asks of a run, besides passing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grading {
    /// Nothing: every failure loses alike.
    PassOrFail,
    /// To find the goal, or whichever cells the task needs visited.
    Reach,
    /// To meet the cells in order of their distance from the start, as a search for a shortest path must.
    Order,
}

/// A maze, with the distances that the loss needs.
#[derive(Clone)]
pub struct GradedMaze {
    pub maze: Maze,
    grading: Grading,
    depths: [u8; 256],
    /// The cells that can be reached, the nearest first.
    cells: Vec<u8>,
    /// For each distance, how many cells are nearer.
    nearer: Vec<u8>,
    /// The cells of all shortest paths, the nearest first.
    on_paths: Vec<u8>,
    /// The last cell to be met in order, and its distance.
    last: (usize, usize),
    gauge: Option<Gauge>,
}

impl GradedMaze {
    pub fn new(maze: Maze, grading: Grading) -> GradedMaze {
        let (mut depths, mut cells, mut nearer) = ([0; 256], Vec::new(), Vec::new());
        for (layer, depth) in maze.layers_from(maze.start()).into_iter().zip(0..) {
            nearer.push(cells.len() as u8);
            for cell in layer.iter() {
                depths[cell] = depth;
                cells.push(cell as u8);
            }
        }
        let gauge = Gauge::of(&maze);
        let layers = if gauge.is_none() { maze.path_layers() } else { Vec::new() };
        let on_paths = layers.into_iter().flat_map(Cells::iter).map(|cell| cell as u8).collect();
        GradedMaze { maze, grading, depths, cells, nearer, on_paths, last: last_to_find(&maze), gauge }
    }

    /// The fewest cells to repaint for a right answer.
    fn wrong_cells(&self, board: &Board) -> usize {
        let painted = board.at_least(self.maze.height(), 1);
        let ones = painted - board.at_least(self.maze.height(), 2);
        // What the best shortest path to each cell saves against erasing everything, offset by a row.
        // It starts high, so that a neighbour which has no value yet never wins.
        const START: i16 = 256;
        let mut saved = [0i16; 288];
        saved[0] = START;
        for cell in self.on_paths.iter().map(|&cell| cell as usize) {
            let before = saved[cell].max(saved[cell + 15]).max(saved[cell + 17]).max(saved[cell + 32]);
            saved[cell + 16] = before + i16::from(ones.has(cell)) - i16::from(!painted.has(cell));
        }
        (painted.count() as i16 + START - saved[self.maze.goal() + 16]) as usize
    }
}

/// Watches the robot's first visit to each cell.
pub struct Visits<'a> {
    graded: &'a GradedMaze,
    seen: [bool; 256],
    visited: usize,
    /// How many of the goal and the cells nearer than it were first visited after every nearer cell.
    in_order: usize,
    /// A place in the list of cells: all before it have been visited.
    nearest_unseen: usize,
    robot: u8,
}

impl<'a> Visits<'a> {
    pub fn new(graded: &'a GradedMaze) -> Visits<'a> {
        Visits { graded, seen: [false; 256], visited: 0, in_order: 0, nearest_unseen: 0, robot: 0 }
    }

    /// Returns whether the robot has come here too early.
    #[inline(always)]
    pub fn visit(&mut self, cell: u8) -> bool {
        self.robot = cell;
        !self.seen[cell as usize] && self.first_visit(cell as usize)
    }

    fn first_visit(&mut self, cell: usize) -> bool {
        let GradedMaze { grading, depths, cells, nearer, last, .. } = self.graded;
        let depth = depths[cell] as usize;
        let orderly = self.nearest_unseen >= nearer[depth] as usize;
        self.seen[cell] = true;
        self.visited += 1;
        if orderly && (depth < last.1 || cell == last.0) {
            self.in_order += 1;
        }
        while cells.get(self.nearest_unseen).is_some_and(|&cell| self.seen[cell as usize]) {
            self.nearest_unseen += 1;
        }
        !orderly && *grading == Grading::Order
    }

    /// The loss of the run that ended so.
    pub fn loss(&self, board: &Board, outcome: Outcome) -> Loss {
        let GradedMaze { grading, cells, nearer, last, gauge, .. } = self.graded;
        let failed = outcome != Outcome::Pass;
        let (explored, painted) = match gauge {
            _ if !failed && gauge.is_some() => (1.0, 1.0),
            Some(gauge) => {
                let seen = cells.iter().filter(|&&cell| self.seen[cell as usize]);
                let visited = seen.fold(Cells::default(), |all, &cell| all.with(cell.into(), true));
                let short = gauge.measure(board, self.robot.into(), visited);
                // That the robot stops is as one more cell to get right.
                let stopped = if outcome > Outcome::WrongPath { 1.0 - 1.0 / (1 + cells.len()) as f32 } else { 1.0 };
                (self.visited as f32 / (self.visited + short.unexplored) as f32, short.share_met * stopped)
            }
            None if !self.seen[last.0] => (self.visited as f32 / cells.len() as f32, 0.0),
            None if !failed => (1.0, 1.0),
            None => (1.0, (1.0 - self.graded.wrong_cells(board) as f32 / self.visited as f32).max(0.0)),
        };
        let searched = match grading {
            Grading::PassOrFail => f32::from(!failed),
            Grading::Order => self.in_order as f32 / (f32::from(nearer[last.1]) + 1.0),
            Grading::Reach => explored,
        };
        let points = HALF * (1.0 - searched) + HALF * (1.0 - searched * painted);
        Loss { points: (points + 0.5) as i16 + FAILURE * i16::from(failed), failed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::Control;
    use crate::rules::{RuleFile, built_in};
    use crate::sim::Runner;

    fn loss(file: RuleFile, rows: &str, grading: Grading) -> (i16, bool) {
        let (table, graded) = (file.list().table(), GradedMaze::new(rows.to_string().try_into().unwrap(), grading));
        let (mut runner, mut visits) = (Runner::new(table.z_star(), &Control::default()), Visits::new(&graded));
        let ending = runner.walk(&graded.maze, 1000, |view| table.get(view), |cell| _ = visits.visit(cell));
        let loss = visits.loss(&runner.board, ending.outcome);
        (loss.points, loss.failed)
    }

    fn rules(text: &str) -> RuleFile {
        RuleFile::parse("test", text).unwrap()
    }

    #[test]
    fn a_run_that_paints_only_the_goal_loses_as_in_the_example() {
        let only_goal = "goal -> 1, stop\nfirst SE is 0 -> 0, go it";
        assert_eq!(loss(rules(only_goal), "00/10", Grading::Order), (399, true));
        assert_eq!(loss(rules(only_goal), "00/10", Grading::PassOrFail), (999, true));
    }

    #[test]
    fn a_lucky_walk_loses_much_and_a_search_nothing() {
        let greedy = "first SE is 0 -> 1, go it\nany -> 1, stop";
        // Only the start and one neighbour are met in order, of nine cells.
        assert_eq!(loss(rules(greedy), "000/000/000", Grading::Order), (700, false));
        assert_eq!(loss(rules(greedy), "000/000/000", Grading::Reach), (0, false));
        assert_eq!(loss(built_in("rotor").unwrap(), "000/000/000", Grading::Order), (0, false));
    }

    #[test]
    fn a_stray_colour_on_the_path_is_one_cell_to_repaint() {
        let stray = "start -> 2, go E\ngoal -> 1, stop\nany -> 1, go S";
        assert_eq!(loss(rules(stray), "00/10", Grading::Reach), (249, true));
    }
}
