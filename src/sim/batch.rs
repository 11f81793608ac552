//! Steps several mazes in turn, so that one maze's loads overlap with the others' work.

use super::program::{LoopFinder, operation, step};
use super::{Board, Ending, Outcome, Program, by_radix};
use crate::model::Maze;

const LANES: usize = 8;
/// The steps between two looks at a lane.
const BURST: u32 = 48;

/// The source of mazes for a batch, and the receiver of results, which come in no fixed order.
pub trait Feed {
    fn next(&mut self) -> Option<Maze>;

    fn done(&mut self, maze: &Maze, ending: Ending, board: &Board);

    /// `maze` read the watched view with this index, on `cell`. Returns whether to go on watching it.
    fn read(&mut self, _index: usize, _maze: &Maze, _cell: u8) -> bool {
        false
    }
}

impl Program<'_> {
    /// Runs every maze that `feed` gives.
    pub fn run_all(&mut self, feed: &mut dyn Feed) {
        by_radix!(self.space, self.run_lanes(feed))
    }

    fn run_lanes<const R: usize>(&mut self, feed: &mut dyn Feed) {
        // An idle lane holds an empty board, whose one view stalls.
        let mut boards = [Board::EMPTY; LANES];
        let mut states = [0; LANES];
        let mut mazes = [None; LANES];
        let mut finders = [LoopFinder::NEW; LANES];
        let mut dry = false;
        loop {
            for lane in 0..LANES {
                if mazes[lane].is_none() && !dry {
                    mazes[lane] = feed.next();
                    dry = mazes[lane].is_none();
                    if let Some(maze) = &mazes[lane] {
                        (boards[lane], states[lane]) = (Board::new(maze), maze.start() as u32);
                        finders[lane].reset();
                    }
                }
            }
            if dry && mazes.iter().all(Option::is_none) {
                return;
            }
            let before = states;
            burst::<R>(&self.operations, &mut boards, &mut states);
            for lane in 0..LANES {
                let Some(maze) = &mazes[lane] else { continue };
                let board = &mut boards[lane];
                let state = &mut states[lane];
                let (limit, mut outcome) = (maze.task().max_steps(), None);
                if limit <= BURST && before[lane] >> 8 == 0 {
                    // The first burst may have passed so low a limit, so the run is taken again step by step.
                    (*board, *state) = (Board::new(maze), before[lane]);
                } else if (*state >> 8) - (before[lane] >> 8) < BURST {
                    outcome = self.unstall::<R>(maze, board, state, feed);
                } else if let Some(period) = finders[lane].period(board, *state) {
                    // Skipping whole periods leaves the grid as the reference simulator would.
                    *state += ((limit - (*state >> 8)) / period * period) << 8;
                }
                while outcome.is_none() && (*state >> 8) + BURST >= limit {
                    outcome = if *state >> 8 == limit {
                        Some(Outcome::TooManySteps)
                    } else if limit <= BURST {
                        self.unstall::<R>(maze, board, state, feed)
                    } else {
                        self.slow_step(maze, board, state)
                    };
                }
                if let Some(outcome) = outcome {
                    feed.done(maze, Ending { outcome, steps: *state >> 8 }, board);
                    mazes[lane] = None;
                    *board = Board::EMPTY;
                    *state = 0;
                }
            }
        }
    }

    fn unstall<const R: usize>(
        &mut self,
        maze: &Maze,
        board: &mut Board,
        state: &mut u32,
        feed: &mut dyn Feed,
    ) -> Option<Outcome> {
        let index = board.index::<R>(*state as u8);
        let view = board.view(*state as u8);
        if !feed.read(index, maze, *state as u8) {
            self.operations[index] = operation(view, self.table.get(view));
        }
        self.slow_step(maze, board, state)
    }
}

#[inline(never)]
fn burst<const R: usize>(operations: &[u32], boards: &mut [Board; LANES], states: &mut [u32; LANES]) {
    let operations = &operations[..R.pow(5).next_power_of_two()];
    let mut now = *states;
    for _ in 0..BURST {
        for (board, state) in boards.iter_mut().zip(&mut now) {
            *state = step::<R>(operations, board, *state);
        }
    }
    *states = now;
}
