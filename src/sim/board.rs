use super::Outcome;
use crate::model::{Cells, MAX_COLOUR, Maze, Values, View, WALL, only};

const ONES: u64 = 0x0101_0101_0101_0101;

/// For each byte, its eight bits as eight bytes.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 0;
    while bits < 256 {
        table[bits] = table[bits / 2] << 8 | bits as u64 & 1;
        bits += 1;
    }
    table
};

/// A maze's cells as digits (value plus two), 16 to a row, with a row of edge above and below.
///
/// Any `u8` cell number and its four neighbours are in bounds, so stepping needs no checks.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(32))]
pub struct Board([u8; 288]);

impl Board {
    pub const EMPTY: Board = Board([0; 288]);

    pub fn new(maze: &Maze) -> Board {
        let digits = |bits: u16| u128::from(SPREAD[bits as usize & 255]) | u128::from(SPREAD[bits as usize >> 8]) << 64;
        let mut board = Board::EMPTY;
        let inside = digits((1 << maze.width()) - 1);
        for (r, row) in board.0.chunks_exact_mut(16).skip(1).take(maze.height()).enumerate() {
            row.copy_from_slice(&(inside + digits(maze.free().row(r))).to_le_bytes());
        }
        board
    }

    /// The number of the view from `cell`, in the space of radix `R`.
    #[inline(always)]
    pub fn index<const R: usize>(&self, cell: u8) -> usize {
        let at = |offset: usize| self.0[cell as usize + offset] as usize;
        (((at(16) * R + at(15)) * R + at(32)) * R + at(17)) * R + at(0)
    }

    #[inline(always)]
    pub fn view(&self, cell: u8) -> View {
        let at = |offset: usize| self.0[cell as usize + offset] as i8 - 2;
        View([at(16), at(15), at(32), at(17), at(0)])
    }

    #[inline(always)]
    pub fn write(&mut self, cell: u8, digit: u8) {
        self.0[cell as usize + 16] = digit;
    }

    /// The cells of the first `height` rows whose colour is `colour` or higher.
    pub fn at_least(&self, height: usize, colour: u8) -> Cells {
        let half = |at: usize| {
            let digits = u64::from_le_bytes(self.0[at..at + 8].try_into().expect("eight bytes"));
            // The sum sets a byte's top bit if it is high enough; the product gathers those bits.
            let high = (digits + ONES * u64::from(126 - colour)) >> 7 & ONES;
            (high.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u16
        };
        Cells::from_rows(height, |r| half(16 + r * 16) | half(24 + r * 16) << 8)
    }

    /// The cells of the maze that have one of `values`.
    pub fn holding(&self, maze: &Maze, values: Values) -> Cells {
        let mut cells = if values & only(0) != 0 { maze.free() } else { Cells::default() };
        // Going up through the colours, the set only changes where a run of them begins or ends.
        let mut changes = (values ^ values << 1) & (only(MAX_COLOUR as i8 + 1) - only(1));
        while changes != 0 {
            let colour = changes.trailing_zeros() as u8 - 2;
            let higher = self.at_least(maze.height(), colour);
            cells = if values & only(colour as i8) != 0 { cells | higher } else { cells - higher };
            changes &= changes - 1;
        }
        if values & only(WALL) != 0 {
            cells = cells | (Cells::rectangle(maze.height(), maze.width()) - maze.free());
        }
        cells
    }

    pub(super) fn judge_for_contest(&self, maze: &Maze) -> Outcome {
        let above = self.at_least(maze.height(), 2);
        let ones = self.at_least(maze.height(), 1) - above;
        if !maze.is_shortest_path(ones) {
            Outcome::WrongPath
        } else if above.is_empty() {
            Outcome::Pass
        } else {
            Outcome::Partial
        }
    }
}
