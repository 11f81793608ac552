use super::{Board, Outcome};
use crate::model::{Action, Instruction, Maze, OFFSETS, Space, Table, View};

/// A table packed for speed.
///
/// A run's state is one word, `steps << 8 | cell`. An operation holds the digit to paint in its
/// low byte, and above that what to add to the state. Where the run would end, or someone is
/// watching, the operation *stalls*: it repaints the own colour and adds nothing. So the inner
/// loop has no branch, and the table itself is consulted only after a stall.
#[derive(Clone)]
pub struct Program<'a> {
    pub(super) table: &'a Table,
    pub(super) space: Space,
    /// Padded to a power of two, so that a mask replaces the bounds check.
    pub(super) operations: Vec<u32>,
}

impl<'a> Program<'a> {
    pub fn new(table: &'a Table) -> Program<'a> {
        let top = table.z_star();
        let space = Space::holding(top);
        let mut operations = vec![0; space.size().next_power_of_two()];
        for view in View::all(top) {
            operations[space.index(view)] = operation(view, table.get(view));
        }
        Program { table, space, operations }
    }

    pub fn space(&self) -> Space {
        self.space
    }

    /// Makes every view stall until [`super::Feed::read`] lets it go.
    pub fn watch_all(&mut self) {
        let per_own = self.space.size() / self.space.radix();
        for (own, chunk) in self.operations.chunks_mut(per_own).enumerate() {
            chunk.fill(own as u32);
        }
    }

    /// Takes one step unless the operation stalls, and returns the new state.
    #[inline(always)]
    pub fn step<const R: usize>(&self, board: &mut Board, state: u32) -> u32 {
        step::<R>(&self.operations[..R.pow(5).next_power_of_two()], board, state)
    }

    /// Takes the step on which a run stalled. Returns the outcome if that ends the run.
    pub fn slow_step(&self, maze: &Maze, board: &mut Board, state: &mut u32) -> Option<Outcome> {
        let cell = *state as u8;
        let view = board.view(cell);
        let instruction = self.table.get(view);
        let operation = operation(view, instruction);
        if operation >> 8 == 0 {
            *state += u32::from(instruction.is_some()) << 8;
            return Some(finish(maze, board, cell, instruction));
        }
        board.write(cell, operation as u8);
        *state += operation >> 8;
        None
    }
}

#[inline(always)]
pub(super) fn step<const R: usize>(operations: &[u32], board: &mut Board, state: u32) -> u32 {
    let operation = operations[board.index::<R>(state as u8) & (R.pow(5).next_power_of_two() - 1)];
    board.write(state as u8, operation as u8);
    state + (operation >> 8)
}

pub(super) fn operation(view: View, instruction: Option<Instruction>) -> u32 {
    match instruction {
        Some(Instruction { colour, action }) if action != Action::Stop && action.fits(view) => {
            let advance = 256 + action.side().map_or(0, |side| OFFSETS[side]);
            (advance as u32) << 8 | u32::from(colour + 2)
        }
        _ => (view.own() + 2) as u32,
    }
}

/// Follows an instruction that ends the run.
pub(super) fn finish(maze: &Maze, board: &mut Board, cell: u8, instruction: Option<Instruction>) -> Outcome {
    let Some(instruction) = instruction else { return Outcome::Undefined };
    board.write(cell, instruction.colour + 2);
    if instruction.action == Action::Stop { board.judge(maze, cell) } else { Outcome::InvalidMove }
}

/// Finds loops by comparing with a configuration saved at doubling intervals (Brent's method).
#[derive(Clone, Copy)]
pub struct LoopFinder {
    board: Board,
    state: u32,
    next_save: u32,
}

impl LoopFinder {
    pub const NEW: LoopFinder = LoopFinder { board: Board::EMPTY, state: 0, next_save: 0 };

    /// Forgets the last run. No robot stands on cell 255, so nothing matches until the next save.
    pub fn reset(&mut self) {
        (self.state, self.next_save) = (255, 0);
    }

    /// A multiple of the loop's length, if the run has been here before.
    #[inline]
    pub fn period(&mut self, board: &Board, state: u32) -> Option<u32> {
        if state as u8 == self.state as u8 && state != self.state && *board == self.board {
            return Some((state - self.state) >> 8);
        }
        if state >> 8 >= self.next_save {
            *self = LoopFinder { board: *board, state, next_save: (state >> 8) * 2 };
        }
        None
    }
}

/// Calls `$function::<RADIX>` for the radix of `$space`, which lets indexing use constants.
macro_rules! by_radix {
    ($space:expr, $receiver:ident . $function:ident ( $($argument:expr),* )) => {
        match $space.radix() {
            8 => $receiver.$function::<8>($($argument),*),
            9 => $receiver.$function::<9>($($argument),*),
            12 => $receiver.$function::<12>($($argument),*),
            16 => $receiver.$function::<16>($($argument),*),
            _ => $receiver.$function::<22>($($argument),*),
        }
    };
}
pub(crate) use by_radix;
