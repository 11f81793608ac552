//! Small changes to a maze: random ones to explore, and systematic ones to shrink.

use crate::control::Random;
use crate::model::{Cells, Class, MAX_SIDE, Maze};
use rand::Rng;

/// A maze of `class` a few changes away from `maze`, or `maze` itself if none turned up.
pub fn mutate(maze: &Maze, class: Class, random: &mut Random) -> Maze {
    let mut mutant = *maze;
    let mut changes = 1 + random.random::<u32>().trailing_zeros().min(5);
    for _ in 0..40 {
        let row = random.random_range(0..mutant.height());
        let column = random.random_range(0..mutant.width());
        let flip = |free: Cells, cell| free.with(cell, !free.has(cell));
        let cell = row * 16 + column;
        let changed = match random.random_range(0..20) {
            0 | 1 => without_row(&mutant, row),
            2 | 3 => without_column(&mutant, column),
            4 => with_row_twice(&mutant, row),
            5 => with_column_twice(&mutant, column),
            6 if random.random_ratio(1, 3) => Some(if random.random() { mutant.transposed() } else { mutant.turned() }),
            7..=11 => mutant
                .with_free(flip(flip(mutant.free(), cell), (cell + [1, 15, 16, 17][random.random_range(0..4)]) % 256)),
            _ => mutant.with_free(flip(mutant.free(), cell)),
        };
        if let Some(changed) = changed.and_then(|changed| into_class(changed, class)) {
            (mutant, changes) = (changed, changes - 1);
            if changes == 0 {
                break;
            }
        }
    }
    mutant
}

/// Removes rows, columns and free cells for as long as the maze stays in `class` and `fails`.
pub fn shrink(maze: &Maze, class: Class, mut fails: impl FnMut(&Maze) -> bool) -> Maze {
    let mut best = *maze;
    loop {
        let before = best;
        let mut offer = |best: &mut Maze, smaller: Option<Maze>| {
            let smaller = smaller.and_then(|smaller| into_class(smaller, class));
            *best = smaller.filter(|smaller| smaller != best && fails(smaller)).unwrap_or(*best);
        };
        for line in (0..MAX_SIDE).rev() {
            let smaller = without_row(&best, line);
            offer(&mut best, smaller);
            let smaller = without_column(&best, line);
            offer(&mut best, smaller);
        }
        if best == before {
            for cell in before.free().iter() {
                let smaller = best.with_free(best.free().with(cell, false).component(0));
                offer(&mut best, smaller);
            }
        }
        if best == before {
            return best;
        }
    }
}

/// A tree has no sealed pockets, so those that a change made are filled in.
fn into_class(maze: Maze, class: Class) -> Option<Maze> {
    let maze = if class == Class::Tree { maze.with_free(maze.free().component(0))? } else { maze };
    class.contains(&maze).then_some(maze)
}

fn remap(height: usize, width: usize, row: impl FnMut(usize) -> u16) -> Option<Maze> {
    let corners = |free: Cells| free.with(0, true).with((height - 1) * 16 + width - 1, true);
    Maze::from_cells(height, width, corners(Cells::from_rows(height, row)))
}

fn without_row(maze: &Maze, row: usize) -> Option<Maze> {
    let rows = |r| maze.free().row(r + usize::from(r >= row));
    (row < maze.height()).then(|| remap(maze.height() - 1, maze.width(), rows))?
}

fn with_row_twice(maze: &Maze, row: usize) -> Option<Maze> {
    remap(maze.height() + 1, maze.width(), |r| maze.free().row(r - usize::from(r > row)))
}

fn without_column(maze: &Maze, column: usize) -> Option<Maze> {
    let left = (1 << column) - 1;
    let rows = |r| maze.free().row(r) & left | maze.free().row(r) >> 1 & !left;
    (column < maze.width()).then(|| remap(maze.height(), maze.width() - 1, rows))?
}

fn with_column_twice(maze: &Maze, column: usize) -> Option<Maze> {
    let left = (2 << column) - 1;
    remap(maze.height(), maze.width() + 1, |r| maze.free().row(r) & left | maze.free().row(r) << 1 & !left)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{control::Control, mazes::Bounds};

    #[test]
    fn generated_mutated_and_shrunk_mazes_stay_in_their_class() {
        let mut random = Control::default().random(1);
        for class in Class::ALL {
            for _ in 0..200 {
                let maze = Bounds::from(class).draw(15, &mut random);
                let mutant = mutate(&maze, class, &mut random);
                let wide = |m: &Maze| m.width() >= maze.width().min(4);
                let shrunk = shrink(&maze, class, wide);
                assert!([maze, mutant, shrunk].iter().all(|m| class.contains(m)), "{class}\n{maze}");
                assert!(wide(&shrunk) && shrunk.bulk() <= maze.bulk());
            }
        }
    }

    #[test]
    fn shrinking_reaches_the_smallest_maze_when_everything_fails() {
        let maze = Maze::new(15, 15, |_, _| true).unwrap();
        assert_eq!(shrink(&maze, Class::General, |_| true).bulk(), (3, 4));
    }
}
