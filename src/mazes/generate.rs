//! Random mazes of many shapes, since each shape reaches views that the others seldom do.

use crate::control::Random;
use crate::model::{Cells, Class, Maze, OFFSETS, Task};
use rand::Rng;
use rand::seq::IteratorRandom;

pub fn generate(class: Class, task: Task, (height, width): (usize, usize), random: &mut Random) -> Maze {
    let mut painter = Painter { height, width, all: Cells::rectangle(height, width), random };
    loop {
        let mut free = painter.cells(class);
        let may_cut = task.goal_is_optional() || task.starts_anywhere();
        if may_cut && class != Class::Open && painter.random.random() {
            // A few more obstacles may cut off the goal, or stand in a corner.
            free = free - (painter.noise(1..6) & painter.noise(4..16));
        }
        let start = if task.starts_anywhere() { free.iter().choose(painter.random).unwrap_or(0) } else { 0 };
        if may_cut && class == Class::Tree {
            free = free.component(start);
        }
        if let Some(maze) = Maze::posed(task, (height, width), start, free).filter(|maze| class.contains(maze)) {
            return maze;
        }
    }
}

struct Painter<'a> {
    height: usize,
    width: usize,
    all: Cells,
    random: &'a mut Random,
}

impl Painter<'_> {
    fn cells(&mut self, class: Class) -> Cells {
        let shape = self.random.random_range(0..16);
        match (class, shape) {
            (Class::Open, _) => self.all,
            (Class::Tree, _) => self.tree(),
            (Class::TwoRow, 6..) => self.scattered_with_path(),
            (Class::TwoRow, _) | (_, 0..=2) => self.scatter(1..11) | self.staircase(),
            (Class::Monotone, _) => {
                self.cells(Class::General) | if shape < 8 { Cells::default() } else { self.staircase() }
            }
            (_, 3..=8) => self.scattered_with_path(),
            (_, 9) => self.tree(),
            (_, 10 | 11) => self.tree() | self.noise(1..5),
            (_, 12) => self.corridors() | self.noise(0..3),
            (_, 13) => self.spiral() | self.noise(0..3),
            (_, 14) => self.rooms(),
            _ => (self.scatter(0..3) - self.pillars()) | self.noise(0..6),
        }
    }

    /// Each cell with one probability, drawn from `sixteenths`.
    fn noise(&mut self, sixteenths: std::ops::Range<u32>) -> Cells {
        let share = self.random.random_range(sixteenths);
        let mut word = || {
            (0..4).fold(0u64, |bits, i| {
                if share >> i & 1 == 1 {
                    bits | self.random.random::<u64>()
                } else {
                    bits & self.random.random::<u64>()
                }
            })
        };
        Cells([word(), word(), word(), word()]) & self.all
    }

    fn scatter(&mut self, obstacles: std::ops::Range<u32>) -> Cells {
        (self.all - self.noise(obstacles)).with(0, true).with(self.goal(), true)
    }

    /// Scattered obstacles, up to the density at which paths are about to vanish.
    fn scattered_with_path(&mut self) -> Cells {
        let share = self.random.random_range(1..8);
        loop {
            let free = self.scatter(share..share + 1);
            if free.distance(self.goal()).is_some() {
                return free;
            }
        }
    }

    fn goal(&self) -> usize {
        (self.height - 1) * 16 + self.width - 1
    }

    fn staircase(&mut self) -> Cells {
        let (mut path, mut cell) = (Cells::one(0), 0);
        let mut south = self.random.random();
        let turning = self.random.random_range(0.1..0.9);
        while cell != self.goal() {
            south ^= self.random.random_bool(turning);
            cell += if cell % 16 == self.width - 1 || south && cell / 16 < self.height - 1 { 16 } else { 1 };
            path = path.with(cell, true);
        }
        path
    }

    /// Grows from a random root by cells that touch it once: winding if it extends the newest
    /// cell, bushy if any. It may miss a corner, and is then drawn again.
    fn tree(&mut self) -> Cells {
        let anywhere = self.random.random_range(0..self.height) * 16 + self.random.random_range(0..self.width);
        let root = [0, self.goal(), anywhere][self.random.random_range(0..3)];
        let winding = [0, 128, 230, 256][self.random.random_range(0..4)];
        let stop_early = self.random.random_ratio(1, 5);
        let mut free = Cells::default();
        let mut touches = [0u8; 256];
        let (mut frontier, mut count) = ([root as u8; 256], 1);
        while count > 0 && !(stop_early && free.has(0) && free.has(self.goal())) {
            let draw: u32 = self.random.random();
            let pick = if draw & 255 < winding { count - 1 } else { ((draw as usize >> 16) * count) >> 16 };
            let cell = frontier[pick] as usize;
            count -= 1;
            frontier[pick] = frontier[count];
            if touches[cell] > 1 {
                continue;
            }
            free = free.with(cell, true);
            for turn in 0..4 {
                let next = cell.wrapping_add_signed(OFFSETS[(turn + (draw as usize >> 8)) % 4]);
                if self.all.has(next) {
                    touches[next] += 1;
                    if touches[next] == 1 && !free.has(next) {
                        frontier[count] = next as u8;
                        count += 1;
                    }
                }
            }
        }
        free
    }

    /// Parallel walls with a gap each.
    fn corridors(&mut self) -> Cells {
        let across = self.random.random::<bool>();
        let pitch = self.random.random_range(2..5);
        let snake = self.random.random::<bool>();
        let (lines, length) = if across { (self.height, self.width) } else { (self.width, self.height) };
        let mut free = self.all;
        for (wall, line) in (pitch - 1..lines - 1).step_by(pitch).enumerate() {
            let gap = if snake { (wall + 1) % 2 * (length - 1) } else { self.random.random_range(0..length) };
            for along in (0..length).filter(|&along| along != gap) {
                free = free.with(if across { line * 16 + along } else { along * 16 + line }, false);
            }
        }
        free
    }

    /// One corridor that winds inward from a corner.
    fn spiral(&mut self) -> Cells {
        let (mut side, turn, mut cell) =
            [(2, 3, 0), (1, 1, 0), (0, 3, self.goal()), (3, 1, self.goal())][self.random.random_range(0..4)];
        let (mut free, mut turns) = (Cells::one(cell), 0);
        while turns < 2 {
            let next = cell.wrapping_add_signed(OFFSETS[side]);
            if self.all.has(next) && (Cells::one(next).grown() & free).count() == 1 {
                cell = next;
                free = free.with(next, true);
                turns = 0;
            } else {
                (side, turns) = ((side + turn) % 4, turns + 1);
            }
        }
        free
    }

    /// Outlines of rectangles, which leave rooms, rings and sealed pockets.
    fn rooms(&mut self) -> Cells {
        let mut free = self.all;
        for _ in 0..self.random.random_range(1..6) {
            let top = self.random.random_range(0..self.height);
            let left = self.random.random_range(0..self.width);
            let bottom = top + self.random.random_range(0..7);
            let right = left + self.random.random_range(0..7);
            let line = (2u32 << right) - (1 << left);
            let ends = 1u32 << left | 1 << right;
            let outline = |r| {
                if r == top || r == bottom {
                    line
                } else if r > top && r < bottom {
                    ends
                } else {
                    0
                }
            };
            free = free - Cells::from_rows(self.height, |r| outline(r) as u16);
        }
        free | self.noise(0..4)
    }

    /// A lattice of single obstacles, which makes many cycles.
    fn pillars(&mut self) -> Cells {
        let parity = self.random.random_range(0..2);
        let columns = 0x5555 << self.random.random_range(0..2);
        Cells::from_rows(self.height, |r| if r % 2 == parity { columns } else { 0 })
    }
}
