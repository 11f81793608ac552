//! A task's requirements, checked on all cells at once.
//!
//! Each check becomes the set of the cells on which it holds. For `own is 1 => some of parents is 1`, the 1s are
//! shifted one cell each way, and each shift is cut down to the cells whose parent lies that way. The 1s that are in
//! none of the four break the requirement.

use super::{Board, Outcome};
use crate::model::{Among, Cells, Check, EDGE, Mark, Maze, Requirement, Statement, only};

/// What checks need to know of a maze.
#[derive(Clone)]
pub struct Terrain {
    pub maze: Maze,
    /// The cells that count: those that can be reached from the start.
    pub cells: Cells,
    /// For each side, the cells that have a parent there. Empty unless the task asks.
    parents: [Cells; 4],
}

/// Where a requirement has something to say, and where it is broken.
#[derive(Clone, Copy, Default)]
pub struct Finding {
    pub concerned: Cells,
    pub broken: Cells,
}

impl Terrain {
    pub fn new(maze: &Maze, statement: &Statement) -> Terrain {
        if !statement.asks_for_depth() {
            return Terrain { maze: *maze, cells: maze.reachable(), parents: Default::default() };
        }
        // Neighbours differ by one in depth, so the depth modulo 3 tells a parent from a child.
        let mut thirds = [Cells::default(); 3];
        let (mut cells, mut layer, mut depth) = (Cells::default(), Cells::one(maze.start()), 0);
        while !layer.is_empty() {
            (thirds[depth], cells) = (thirds[depth] | layer, cells | layer);
            (layer, depth) = ((layer.grown() & maze.free()) - cells, if depth == 2 { 0 } else { depth + 1 });
        }
        let [zero, one, two] = thirds;
        let parents =
            [0, 1, 2, 3].map(|side| one & zero.beside(side) | two & one.beside(side) | zero & two.beside(side));
        Terrain { maze: *maze, cells, parents }
    }

    /// The cells on which `check` holds, and perhaps some that do not count.
    #[inline]
    fn holding(&self, check: Check, board: &Board, robot: Cells) -> Cells {
        let (maze, none) = (&self.maze, Cells::default());
        match check {
            Check::Own(values) => board.holding(maze, values),
            Check::Is(mark, wanted) => {
                let marked = match mark {
                    Mark::Start => Cells::one(maze.start()),
                    Mark::Goal => Cells::one(maze.goal()),
                    Mark::Robot => robot,
                    Mark::Solvable if maze.is_solvable() => self.cells,
                    Mark::Solvable => none,
                };
                if wanted { marked } else { self.cells - marked }
            }
            Check::Count { among, values, counts } => {
                // The edge is no cell, so where it passes, the neighbours that fail are found instead.
                let has_edge = values & only(EDGE) != 0;
                let found = board.holding(maze, if has_edge { !values } else { values });
                // `exactly[n]` has the cells with just n such neighbours on the sides so far.
                let mut exactly = [self.cells, none, none, none, none];
                for side in 0..4 {
                    let counted = match among {
                        Among::Sides(sides) if sides >> side & 1 == 1 => self.cells,
                        Among::Sides(_) => continue,
                        Among::Parents => self.parents[side],
                        Among::Children => self.cells.beside(side) - self.parents[side],
                    };
                    let passing = if has_edge { counted - found.beside(side) } else { counted & found.beside(side) };
                    for n in (1..5).rev() {
                        exactly[n] = (exactly[n] - passing) | exactly[n - 1] & passing;
                    }
                    exactly[0] = exactly[0] - passing;
                }
                (0..5).filter(|n| counts >> n & 1 == 1).fold(none, |all, n| all | exactly[n])
            }
        }
    }

    /// How `board` does on `requirement`, if each cell of `robot` is taken to be where the robot stopped.
    pub fn examine(&self, requirement: &Requirement, board: &Board, robot: Cells) -> Finding {
        let narrow = |cells: Cells, &check: &Check| {
            if cells.is_empty() { cells } else { cells & self.holding(check, board, robot) }
        };
        let mut finding = Finding::default();
        for implication in &requirement.implications {
            let concerned = implication.premises.iter().fold(self.cells, narrow);
            finding.concerned = finding.concerned | concerned;
            finding.broken = finding.broken | (concerned - implication.conclusions.iter().fold(concerned, narrow));
        }
        finding
    }

    /// The outcome of stopping on `robot`.
    pub fn judge(&self, statement: &Statement, board: &Board, robot: usize) -> Outcome {
        let meets =
            |all: &[Requirement]| all.iter().all(|it| self.examine(it, board, Cells::one(robot)).broken.is_empty());
        if meets(&statement.pass) {
            Outcome::Pass
        } else if !statement.partial.is_empty() && meets(&statement.partial) {
            Outcome::Partial
        } else {
            Outcome::WrongPath
        }
    }
}

impl Board {
    /// The outcome of terminating on this board, on the cell `robot`.
    #[inline]
    pub fn judge(&self, maze: &Maze, robot: u8) -> Outcome {
        match maze.task().custom() {
            None => self.judge_for_contest(maze),
            Some(statement) => Terrain::new(maze, statement).judge(statement, self, robot.into()),
        }
    }
}
