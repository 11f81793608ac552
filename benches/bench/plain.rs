//! The two baseline simulators. Neither judges the final grid, which flatters them.

use pulisynth::{Action, Maze, Table, View};
use std::collections::BTreeMap;

const STRIDE: usize = 17;
const LIMIT: u32 = 500_000;
const MOVES: [isize; 6] = [0, -1, STRIDE as isize, 1, -(STRIDE as isize), 0];

fn grid(maze: &Maze) -> [i8; STRIDE * STRIDE] {
    let mut grid = [-2; STRIDE * STRIDE];
    for r in 0..maze.height() {
        for c in 0..maze.width() {
            grid[(r + 1) * STRIDE + c + 1] = i8::from(maze.is_free(r, c)) - 1;
        }
    }
    grid
}

fn look(grid: &[i8], at: usize) -> [i8; 5] {
    [grid[at], grid[at - 1], grid[at + STRIDE], grid[at + 1], grid[at - STRIDE]]
}

/// One maze at a time, a base-22 array of instructions, and a running hash to find loops.
pub struct Plain(Vec<Option<(u8, Action)>>);

impl Plain {
    pub fn new(table: &Table) -> Plain {
        let mut slots = vec![None; 22usize.pow(5)];
        for (view, it) in table.entries() {
            slots[Plain::index(view.0)] = Some((it.colour, it.action));
        }
        Plain(slots)
    }

    fn index(view: [i8; 5]) -> usize {
        view.iter().fold(0, |index, &value| index * 22 + (value + 2) as usize)
    }

    /// Returns the steps taken.
    pub fn run(&self, maze: &Maze, mut see: impl FnMut([i8; 5])) -> u32 {
        let mut grid = grid(maze);
        let mut at = STRIDE + 1;
        let mut hash = 0u64;
        let mut saved = (0, 0);
        let key = |at: usize, colour: i8| {
            ((at * 32 + colour as usize) as u64)
                .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                .rotate_left(29)
                .wrapping_mul(0xD134_2543_DE82_EF95)
        };
        for step in 1..=LIMIT {
            let view = look(&grid, at);
            see(view);
            let Some((colour, action)) = self.0[Plain::index(view)] else { return step };
            hash ^= key(at, grid[at]) ^ key(at, colour as i8);
            grid[at] = colour as i8;
            at = at.wrapping_add_signed(MOVES[action as usize]);
            if action == Action::Stop || grid[at] < 0 || saved == (hash, at) {
                return step;
            } else if step.is_power_of_two() {
                saved = (hash, at);
            }
        }
        LIMIT
    }

    /// The views that a run reads, each once.
    pub fn views(&self, maze: &Maze) -> impl Iterator<Item = View> + use<> {
        let mut views = rustc_hash::FxHashSet::default();
        self.run(maze, |view| _ = views.insert(View(view)));
        views.into_iter()
    }
}

/// A tree map keyed by vectors, as contest graders use.
pub struct TreeMap(BTreeMap<Vec<i32>, (u8, Action)>);

impl TreeMap {
    pub fn new(table: &Table) -> TreeMap {
        TreeMap(table.entries().map(|(view, it)| (view.0.map(i32::from).to_vec(), (it.colour, it.action))).collect())
    }

    pub fn run(&self, maze: &Maze) -> u32 {
        let (mut grid, mut at) = (grid(maze), STRIDE + 1);
        for step in 1..=LIMIT {
            let view: Vec<i32> = look(&grid, at).map(i32::from).to_vec();
            let Some(&(colour, action)) = self.0.get(&view) else { return step };
            grid[at] = colour as i8;
            at = at.wrapping_add_signed(MOVES[action as usize]);
            if action == Action::Stop || grid[at] < 0 {
                return step;
            }
        }
        LIMIT
    }
}
