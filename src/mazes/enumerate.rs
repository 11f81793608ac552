use crate::model::{Cells, Class, MAX_SIDE, Maze, Task};
use crate::sorting::Sort;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

type Lists = Mutex<BTreeMap<(Task, u8), &'static [Maze]>>;

/// The list for a class and a task, which is made once.
fn kept(lists: &Lists, class: Class, task: Task, make: &dyn Fn() -> Vec<Maze>) -> &'static [Maze] {
    let mut lists = lists.lock().unwrap_or_else(PoisonError::into_inner);
    lists.entry((task, class as u8)).or_insert_with(|| make().leak())
}

/// Whether the task has mazes that the contest lacks.
fn has_more(task: Task) -> bool {
    task.goal_is_optional() || task.starts_anywhere()
}

/// Every maze of the class with at most 16 cells, the least bulky first. Where a task has more kinds of maze,
/// they have at most 12, and those that no robot can tell apart are listed once.
pub fn small(class: Class, task: Task) -> &'static [Maze] {
    static LISTS: Lists = Mutex::new(BTreeMap::new());
    kept(&LISTS, class, task, &|| {
        let cells = if has_more(task) { 12 } else { 16 };
        let mut mazes = Vec::new();
        for size in (2..=8).flat_map(|h| (2..=cells / h).map(move |w| (h, w))) {
            if has_more(task) {
                mazes.extend(without_pockets(class, task, size));
            } else {
                mazes.extend(of_size(size.0, size.1).filter_map(|maze| maze.under(task)));
            }
        }
        mazes.retain(|maze| class.contains(maze));
        mazes.order_by_key(Maze::bulk);
        mazes
    })
}

/// The mazes whose free cells can all be reached, but for a goal that is cut off.
fn without_pockets(class: Class, task: Task, (height, width): (usize, usize)) -> Vec<Maze> {
    let mut mazes = Vec::new();
    for bits in 1..1u32 << (height * width) {
        let free = Cells::from_rows(height, |r| (bits >> (r * width)) as u16) & Cells::rectangle(height, width);
        let whole = free.iter().filter_map(|start| Maze::posed(task, (height, width), start, free));
        for maze in whole.filter(|maze| maze.reachable() == free) {
            let with_goal = maze.with_free(free.with(maze.goal(), true));
            mazes.push(with_goal.filter(|other| !other.is_solvable() && class.contains(other)).unwrap_or(maze));
        }
    }
    mazes
}

fn of_size(height: usize, width: usize) -> impl Iterator<Item = Maze> {
    let last = height * width - 1;
    (0..1u32 << (last - 1)).filter_map(move |inner| {
        let bits = 1 | inner << 1 | 1 << last;
        Maze::from_cells(height, width, Cells::from_rows(height, |r| (bits >> (r * width)) as u16))
    })
}

/// Every maze of the class, if that is small enough to list.
pub fn whole_class(class: Class, task: Task) -> Option<&'static [Maze]> {
    static LISTS: Lists = Mutex::new(BTreeMap::new());
    match class {
        Class::Open => Some(kept(&LISTS, class, task, &|| open(task))),
        Class::TwoRow if !has_more(task) => {
            Some(kept(&LISTS, class, task, &|| two_row().into_iter().filter_map(|maze| maze.under(task)).collect()))
        }
        _ => None,
    }
}

fn open(task: Task) -> Vec<Maze> {
    let mut mazes = Vec::new();
    for (height, width) in (2..=MAX_SIDE).flat_map(|h| (2..=MAX_SIDE).map(move |w| (h, w))) {
        let all = Cells::rectangle(height, width);
        mazes.extend(all.iter().filter_map(|start| Maze::posed(task, (height, width), start, all)));
    }
    mazes
}

/// Grows the rows a column at a time. A path exists just when adjacent columns share a free row.
fn two_row() -> Vec<Maze> {
    let mut mazes = Vec::new();
    let mut prefixes: Vec<[u16; 2]> = vec![[1, 0], [1, 1]];
    for column in 1..MAX_SIDE {
        let extend = |&[top, bottom]: &[u16; 2]| {
            let joined = move |&(t, b): &(u16, u16)| (top >> (column - 1) & t | bottom >> (column - 1) & b) != 0;
            [(1, 1), (1, 0), (0, 1)]
                .into_iter()
                .filter(joined)
                .map(move |(t, b)| [top | t << column, bottom | b << column])
        };
        prefixes = prefixes.iter().flat_map(extend).collect();
        mazes.extend(
            prefixes.iter().filter_map(|rows| Maze::from_cells(2, column + 1, Cells::from_rows(2, |r| rows[r]))),
        );
    }
    mazes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_listed_two_row_mazes_are_all_that_exist() {
        let all = whole_class(Class::TwoRow, Task::CONTEST).unwrap();
        for width in 2..=9 {
            let mut listed: Vec<Maze> = all.iter().filter(|m| m.width() == width).copied().collect();
            let mut every: Vec<Maze> = of_size(2, width).collect();
            listed.sort();
            every.sort();
            assert_eq!(listed, every);
        }
        assert!(all.iter().any(|m| m.width() == 15));
    }

    #[test]
    fn square_mazes_are_counted_right() {
        assert_eq!([2, 3, 4].map(|n| of_size(n, n).count()), [3, 51, 3828]);
    }
}
