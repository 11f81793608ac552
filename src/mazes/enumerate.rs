use crate::model::{Cells, Class, MAX_SIDE, Maze};
use crate::sorting::Sort;
use std::sync::OnceLock;

/// Every maze of the class with at most 16 cells, the least bulky first.
pub fn small(class: Class) -> &'static [Maze] {
    static LISTS: [OnceLock<Vec<Maze>>; 5] = [const { OnceLock::new() }; 5];
    LISTS[class as usize].get_or_init(|| {
        let sizes = (2..=8).flat_map(|h| (2..=16 / h).map(move |w| (h, w)));
        let mut mazes: Vec<Maze> = sizes.flat_map(|(h, w)| of_size(h, w)).filter(|m| class.contains(m)).collect();
        mazes.order_by_key(Maze::bulk);
        mazes
    })
}

fn of_size(height: usize, width: usize) -> impl Iterator<Item = Maze> {
    let last = height * width - 1;
    (0..1u32 << (last - 1)).filter_map(move |inner| {
        let bits = 1 | inner << 1 | 1 << last;
        Maze::from_cells(height, width, Cells::from_rows(height, |r| (bits >> (r * width)) as u16))
    })
}

/// Every maze of the class, for the two classes that are small enough to list.
pub fn whole_class(class: Class) -> Option<&'static [Maze]> {
    static OPEN: OnceLock<Vec<Maze>> = OnceLock::new();
    static TWO_ROW: OnceLock<Vec<Maze>> = OnceLock::new();
    match class {
        Class::Open => Some(OPEN.get_or_init(open)),
        Class::TwoRow => Some(TWO_ROW.get_or_init(two_row)),
        _ => None,
    }
}

fn open() -> Vec<Maze> {
    let sizes = (2..=MAX_SIDE).flat_map(|h| (2..=MAX_SIDE).map(move |w| (h, w)));
    sizes.filter_map(|(h, w)| Maze::new(h, w, |_, _| true)).collect()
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
        let all = whole_class(Class::TwoRow).unwrap();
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
