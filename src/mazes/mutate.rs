//! Small changes to a maze: random ones to explore, and systematic ones to shrink.

use crate::control::Random;
use crate::model::{Cells, Class, MAX_SIDE, Maze};
use rand::Rng;

/// The rows and columns to each side of a cell that count as around it.
const RADIUS: usize = 2;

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
            18 | 19 if maze.task().starts_anywhere() => Maze::posed(maze.task(), mutant.size(), cell, mutant.free()),
            0 | 1 => without_row(&mutant, row),
            2 | 3 => without_column(&mutant, column),
            4 => with_row_twice(&mutant, row),
            5 => with_column_twice(&mutant, column),
            6 if random.random_ratio(1, 3) => {
                if random.random() {
                    mutant.transposed()
                } else {
                    mutant.turned()
                }
            }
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

/// A maze of `class` that differs from `maze` in a few cells around `cell`, if one turned up.
pub fn mutate_around(maze: &Maze, cell: usize, class: Class, random: &mut Random) -> Option<Maze> {
    let near = |at: usize, side: usize| at.saturating_sub(RADIUS)..side.min(at + RADIUS + 1);
    (0..20).find_map(|_| {
        let mut free = maze.free();
        for _ in 0..=random.random::<u32>().trailing_zeros().min(4) {
            let row = random.random_range(near(cell / 16, maze.height()));
            let flipped = row * 16 + random.random_range(near(cell % 16, maze.width()));
            free = free.with(flipped, flipped == cell || !free.has(flipped));
        }
        into_class(maze.with_free(free)?, class).filter(|mutant| mutant != maze)
    })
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
                let smaller = best.with_free(best.free().with(cell, false).component(best.start()));
                offer(&mut best, smaller);
            }
        }
        if best == before {
            // A goal that is cut off is better shown as a free cell, if it can be.
            let with_goal = best.with_free(best.free().with(best.goal(), true));
            offer(&mut best, with_goal);
            return best;
        }
    }
}

/// A tree has no sealed pockets, so those that a change made are filled in.
fn into_class(maze: Maze, class: Class) -> Option<Maze> {
    let maze = if class == Class::Tree { maze.with_free(maze.reachable())? } else { maze };
    class.contains(&maze).then_some(maze)
}

/// The maze of `size` with these rows. The start, and a goal that the task needs, are made free.
fn remap(old: &Maze, size: (usize, usize), start: (usize, usize), row: impl FnMut(usize) -> u16) -> Option<Maze> {
    let (task, (height, width)) = (old.task(), size);
    let start = start.0.min(height - 1) * 16 + start.1.min(width - 1);
    let mut free = Cells::from_rows(height, row).with(start, true);
    if !task.goal_is_optional() {
        free = free.with((height - 1) * 16 + width - 1, true);
    }
    Maze::posed(task, size, start, free)
}

fn without_row(maze: &Maze, row: usize) -> Option<Maze> {
    let rows = |r| maze.free().row(r + usize::from(r >= row));
    let (r, c) = maze.start_position();
    (row < maze.height())
        .then(|| remap(maze, (maze.height() - 1, maze.width()), (r - usize::from(r > row), c), rows))?
}

fn with_row_twice(maze: &Maze, row: usize) -> Option<Maze> {
    let rows = |r| maze.free().row(r - usize::from(r > row));
    let (r, c) = maze.start_position();
    remap(maze, (maze.height() + 1, maze.width()), (r + usize::from(r > row), c), rows)
}

fn without_column(maze: &Maze, column: usize) -> Option<Maze> {
    let left = (1 << column) - 1;
    let rows = |r| maze.free().row(r) & left | maze.free().row(r) >> 1 & !left;
    let (r, c) = maze.start_position();
    (column < maze.width())
        .then(|| remap(maze, (maze.height(), maze.width() - 1), (r, c - usize::from(c > column)), rows))?
}

fn with_column_twice(maze: &Maze, column: usize) -> Option<Maze> {
    let left = (2 << column) - 1;
    let rows = |r| maze.free().row(r) & left | maze.free().row(r) << 1 & !left;
    let (r, c) = maze.start_position();
    remap(maze, (maze.height(), maze.width() + 1), (r, c + usize::from(c > column)), rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{control::Control, mazes::Bounds};
    use rand::seq::IteratorRandom;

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
    fn a_mutation_around_a_cell_changes_only_what_is_near_it() {
        let (mut random, mut changed) = (Control::default().random(2), 0);
        for class in Class::ALL {
            for _ in 0..200 {
                let maze = Bounds::from(class).draw(15, &mut random);
                let cell = maze.free().iter().choose(&mut random).unwrap();
                let Some(mutant) = mutate_around(&maze, cell, class, &mut random) else { continue };
                let near = |other: usize| (other / 16).abs_diff(cell / 16).max((other % 16).abs_diff(cell % 16)) <= 2;
                let flipped = (maze.free() - mutant.free()) | (mutant.free() - maze.free());
                assert!(class.contains(&mutant) && !flipped.is_empty(), "{class}\n{maze}");
                // In a tree, what is cut off is filled in.
                assert!(class == Class::Tree || flipped.iter().all(near), "{maze}\n{mutant}");
                changed += 1;
            }
        }
        assert!(changed > 700, "{changed}");
    }

    #[test]
    fn shrinking_reaches_the_smallest_maze_when_everything_fails() {
        let maze = Maze::new(15, 15, |_, _| true).unwrap();
        assert_eq!(shrink(&maze, Class::General, |_| true).bulk(), (3, 4));
    }
}
