use super::program::{LoopFinder, finish, operation};
use super::{Board, Ending, Outcome, STEP_LIMIT, by_radix};
use crate::control::Control;
use crate::meter::Meter;
use crate::model::{Instruction, Maze, Space, View};
use std::sync::Arc;

/// Runs a table that is given as a function, asking it once for each view that is read.
///
/// Trying another table costs nothing but a call to [`Runner::forget`], so searches use this.
pub struct Runner {
    space: Space,
    /// A stamp above bit 17 and, where the stamp is current, an operation below it.
    memo: Vec<u32>,
    stamp: u32,
    finder: LoopFinder,
    /// The grid as the last run left it.
    pub board: Board,
    /// The steps taken so far, by which searches ration their effort.
    pub work: u64,
    meter: Arc<Meter>,
    /// The mazes and steps that the meter does not have yet.
    unreported: (u64, u64),
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.report();
    }
}

const STAMP_UNIT: u32 = 1 << 17;

impl Runner {
    /// A runner for tables that write colours up to `top`.
    pub fn new(top: u8, control: &Control) -> Runner {
        let space = Space::holding(top);
        Runner {
            space,
            memo: vec![0; space.size()],
            stamp: STAMP_UNIT,
            finder: LoopFinder::NEW,
            board: Board::EMPTY,
            work: 0,
            meter: control.meter.clone(),
            unreported: (0, 0),
        }
    }

    /// A runner for each thread.
    pub fn each(top: u8, control: &Control) -> Vec<Runner> {
        (0..control.threads()).map(|_| Runner::new(top, control)).collect()
    }

    fn report(&mut self) {
        let (mazes, steps) = std::mem::take(&mut self.unreported);
        self.meter.ran(mazes, steps);
    }

    /// Drops the remembered answers. Must be called whenever the table changes.
    pub fn forget(&mut self) {
        self.stamp = self.stamp.wrapping_add(STAMP_UNIT);
        if self.stamp == 0 {
            self.memo.fill(0);
            self.stamp = STAMP_UNIT;
        }
    }

    /// Runs to the task's limit. A loop ends the run as soon as it is noticed.
    pub fn run(&mut self, maze: &Maze, answer: impl FnMut(View) -> Option<Instruction>) -> Ending {
        self.walk(maze, STEP_LIMIT, answer, |_| ())
    }

    /// Runs for at most `limit` steps, and shows `visit` the robot's cell before each.
    pub fn walk(
        &mut self,
        maze: &Maze,
        limit: u32,
        answer: impl FnMut(View) -> Option<Instruction>,
        mut visit: impl FnMut(u8),
    ) -> Ending {
        self.walk_while(maze, limit, answer, |cell| {
            visit(cell);
            true
        })
    }

    /// The same, but the run ends as if out of steps once `visit` returns false.
    pub fn walk_while(
        &mut self,
        maze: &Maze,
        limit: u32,
        mut answer: impl FnMut(View) -> Option<Instruction>,
        mut visit: impl FnMut(u8) -> bool,
    ) -> Ending {
        let limit = limit.min(maze.task().max_steps());
        let ending = by_radix!(self.space, self.steps(maze, limit, &mut answer, &mut visit));
        self.work += u64::from(ending.steps) + 30;
        self.unreported = (self.unreported.0 + 1, self.unreported.1 + u64::from(ending.steps));
        if self.unreported.0 == 1024 {
            self.report();
        }
        ending
    }

    #[inline(always)]
    fn steps<const R: usize>(
        &mut self,
        maze: &Maze,
        limit: u32,
        answer: &mut impl FnMut(View) -> Option<Instruction>,
        visit: &mut impl FnMut(u8) -> bool,
    ) -> Ending {
        self.board = Board::new(maze);
        self.finder.reset();
        let board = &mut self.board;
        let memo = &mut self.memo[..];
        let stamp = self.stamp;
        let mut state = maze.start() as u32;
        loop {
            for _ in 0..(limit - (state >> 8)).min(12) {
                let cell = state as u8;
                if !visit(cell) {
                    return Ending { outcome: Outcome::TooManySteps, steps: state >> 8 };
                }
                let slot = &mut memo[board.index::<R>(cell)];
                let mut known = *slot ^ stamp;
                if known >= STAMP_UNIT {
                    let view = board.view(cell);
                    let instruction = answer(view);
                    known = operation(view, instruction);
                    if known >> 8 == 0 {
                        let steps = (state >> 8) + u32::from(instruction.is_some());
                        return Ending { outcome: finish(maze, board, cell, instruction), steps };
                    }
                    *slot = stamp | known;
                }
                board.write(cell, known as u8);
                state += known >> 8;
            }
            if state >> 8 == limit || self.finder.period(board, state).is_some() {
                return Ending { outcome: Outcome::TooManySteps, steps: state >> 8 };
            }
        }
    }
}
