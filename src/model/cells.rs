use std::ops::{BitAnd, BitOr, Sub};

/// How a cell's number changes on a move W, S, E or N.
pub const OFFSETS: [isize; 4] = [-1, 16, 1, -16];

/// A set of cells, each numbered `row * 16 + column`.
///
/// No maze uses column 15, so a shift by one never carries a maze's cell into another row's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cells(pub [u64; 4]);

impl Cells {
    pub fn one(cell: usize) -> Cells {
        Cells::default().with(cell, true)
    }

    pub fn from_rows(height: usize, mut row: impl FnMut(usize) -> u16) -> Cells {
        let mut words = [0; 4];
        for r in 0..height {
            words[r / 4] |= u64::from(row(r)) << (r % 4 * 16);
        }
        Cells(words)
    }

    pub fn rectangle(height: usize, width: usize) -> Cells {
        Cells::from_rows(height, |_| (1 << width) - 1)
    }

    pub fn row(self, row: usize) -> u16 {
        (self.0[row / 4] >> (row % 4 * 16)) as u16
    }

    /// False for numbers beyond the grid, which includes those that wrapped below zero.
    pub fn has(self, cell: usize) -> bool {
        cell < 256 && self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    pub fn with(mut self, cell: usize, member: bool) -> Cells {
        let word = &mut self.0[cell / 64];
        *word = *word & !(1 << (cell % 64)) | u64::from(member) << (cell % 64);
        self
    }

    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(self) -> bool {
        self.0 == [0; 4]
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..4).flat_map(move |w| {
            let rests = std::iter::successors(Some(self.0[w]), |x| Some(x & x.wrapping_sub(1)));
            rests.take_while(|&x| x != 0).map(move |x| w * 64 + x.trailing_zeros() as usize)
        })
    }

    /// These cells and their neighbours.
    #[inline]
    pub fn grown(self) -> Cells {
        let [a, b, c, d] = self.0;
        let spread = |x: u64| x | x << 1 | x >> 1 | x << 16 | x >> 16;
        Cells([spread(a) | b << 48, spread(b) | a >> 48 | c << 48, spread(c) | b >> 48 | d << 48, spread(d) | c >> 48])
    }

    /// The cells whose neighbour on `side` is one of these. Some may lie outside the maze.
    #[inline]
    pub fn beside(self, side: usize) -> Cells {
        let [a, b, c, d] = self.0;
        Cells(match side {
            0 => self.0.map(|word| word << 1),
            1 => [a >> 16 | b << 48, b >> 16 | c << 48, c >> 16 | d << 48, d >> 16],
            2 => self.0.map(|word| word >> 1),
            _ => [a << 16, b << 16 | a >> 48, c << 16 | b >> 48, d << 16 | c >> 48],
        })
    }

    /// The fewest moves from one of these cells to one of `targets`, inside `free`.
    pub fn moves_to(self, targets: Cells, free: Cells) -> Option<usize> {
        let (mut reached, mut moves) = (self & free, 0);
        while (reached & targets).is_empty() {
            let next = reached.grown() & free;
            if next == reached {
                return None;
            }
            (reached, moves) = (next, moves + 1);
        }
        Some(moves)
    }

    /// The fewest moves from cell 0 to `goal` inside this set, which has no cell in a later row.
    pub fn distance(self, goal: usize) -> Option<usize> {
        match goal / 64 {
            0 => self.flood::<1>(goal),
            1 => self.flood::<2>(goal),
            2 => self.flood::<3>(goal),
            _ => self.flood::<4>(goal),
        }
    }

    /// Spreads from cell 0 over the first `WORDS` words, the last of which holds `goal`.
    fn flood<const WORDS: usize>(self, goal: usize) -> Option<usize> {
        let (mut reached, mut moves) = ([0; WORDS], 0);
        reached[0] = self.0[0] & 1;
        while reached[WORDS - 1] >> (goal % 64) & 1 == 0 {
            let (mut above, mut growth) = (0, 0);
            for i in 0..WORDS {
                let x = reached[i];
                let below = reached.get(i + 1).copied().unwrap_or(0);
                reached[i] = (x | x << 1 | x >> 1 | x << 16 | x >> 16 | above >> 48 | below << 48) & self.0[i];
                (above, growth) = (x, growth | reached[i] ^ x);
            }
            if growth == 0 {
                return None;
            }
            moves += 1;
        }
        Some(moves)
    }

    /// The part of this set that is connected to `cell`.
    pub fn component(self, cell: usize) -> Cells {
        let mut reached = Cells::one(cell) & self;
        loop {
            let next = reached.grown() & self;
            if next == reached {
                return reached;
            }
            reached = next;
        }
    }

    /// The number of adjacent pairs.
    pub fn edges(self) -> usize {
        let pairs = |r| (self.row(r) & self.row(r) >> 1).count_ones() + (self.row(r) & self.row(r + 1)).count_ones();
        (0..15).map(pairs).sum::<u32>() as usize
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $word:expr) => {
        impl $name for Cells {
            type Output = Cells;
            #[inline]
            fn $method(self, other: Cells) -> Cells {
                Cells(std::array::from_fn(|i| $word(self.0[i], other.0[i])))
            }
        }
    };
}
operator!(BitAnd, bitand, |a: u64, b: u64| a & b);
operator!(BitOr, bitor, |a: u64, b: u64| a | b);
operator!(Sub, sub, |a: u64, b: u64| a & !b);
