//! The judge's input: a size, a grid of walls and some poses.

use crate::error::{Error, Result, quote};
use crate::format::maze::row;
use crate::format::words::{integer, is_heading, skipped, words};

const MOST_CELLS: usize = 25_000_000;

/// North, east, south and west, so that adding one turns right.
pub const HEADINGS: [(&str, char, isize, isize); 4] =
    [("north", '^', -1, 0), ("east", '>', 0, 1), ("south", 'v', 1, 0), ("west", '<', 0, -1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    pub cell: usize,
    pub heading: usize,
}

pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    pub walls: Vec<bool>,
}

impl Grid {
    /// The cell one step from `cell`, unless that is a wall or outside.
    pub fn step(&self, cell: usize, heading: usize) -> Option<usize> {
        let (_, _, down, right) = HEADINGS[heading % 4];
        let row = (cell / self.columns).wrapping_add_signed(down);
        let column = (cell % self.columns).wrapping_add_signed(right);
        (row < self.rows && column < self.columns)
            .then(|| row * self.columns + column)
            .filter(|&next| !self.walls[next])
    }

    pub fn describe(&self, pose: Pose, origin: usize) -> String {
        format!(
            "({},{}) facing {}",
            pose.cell / self.columns + origin,
            pose.cell % self.columns + origin,
            HEADINGS[pose.heading].0
        )
    }

    /// The grid with `#` for walls, and `marks` on other cells; of two marks the later shows.
    pub fn draw(&self, marks: impl IntoIterator<Item = (usize, char)>) -> String {
        let mut cells: Vec<char> = self.walls.iter().map(|&wall| if wall { '#' } else { '.' }).collect();
        for (cell, mark) in marks {
            cells[cell] = mark;
        }
        cells.chunks(self.columns).flat_map(|row| row.iter().copied().chain(['\n'])).collect()
    }
}

pub struct Input<'a> {
    name: &'a str,
    lines: std::str::Lines<'a>,
    pub line: usize,
    titles: Vec<(usize, &'a str)>,
}

impl<'a> Input<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Input<'a> {
        Input { name, lines: text.lines(), line: 0, titles: Vec::new() }
    }

    pub fn fail(&self, cause: impl ToString) -> Error {
        Error::line(self.name, self.line.max(1), cause)
    }

    fn next<T>(&mut self, read: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        self.lines.find_map(|line| {
            self.line += 1;
            read(line)
        })
    }

    fn numbers<const N: usize>(&mut self, what: &str, titled: bool) -> Result<[i64; N]> {
        let line = loop {
            match self.next(|line| words(line).next().map(|_| line)) {
                Some(title) if titled && is_heading(title) => self.titles.push((self.line, title)),
                line => break line,
            }
        };
        let line = line.ok_or_else(|| self.fail(format!("the input ends before {what}")))?;
        let numbers = words(line).take(N + 1).map(integer).collect::<Option<Vec<i64>>>();
        numbers
            .and_then(|numbers| numbers.try_into().ok())
            .ok_or_else(|| self.fail(format!("expected {what}, but found {}", quote(line.trim()))))
    }

    /// A grid of the size that the input begins with, without its cells.
    pub fn size(&mut self) -> Result<Grid> {
        let [rows, columns] = self.numbers("the size, `N M`", true)?.map(|side| side.max(0) as usize);
        if !(1..=MOST_CELLS).contains(&rows.saturating_mul(columns)) {
            return Err(self.fail("a grid has from 1 to 25,000,000 cells"));
        }
        Ok(Grid { rows, columns, walls: Vec::new() })
    }

    pub fn cells(&mut self, grid: &mut Grid) -> Result<()> {
        for done in 0..grid.rows {
            let row = self
                .next(|line| row(line, grid.columns))
                .ok_or_else(|| self.fail(format!("the input ends after {done} of the grid's {} rows", grid.rows)))?;
            let row = row.map_err(|cause| self.fail(cause))?;
            if row.len() != grid.columns {
                return Err(self.fail(format!("expected a row of {} cells, but found {}", grid.columns, row.len())));
            }
            grid.walls.extend(row);
        }
        Ok(())
    }

    /// Rows, columns and headings count from `origin`; `headings` gives their order.
    pub fn pose(&mut self, grid: &Grid, what: &str, origin: i64, headings: [usize; 4]) -> Result<Pose> {
        let [row, column, heading] = self
            .numbers(&format!("the {what}, `row column heading`"), false)?
            .map(|number| number.saturating_sub(origin) as usize);
        if row >= grid.rows || column >= grid.columns {
            return Err(self.fail(format!("the {what} is outside the grid; rows and columns count from {origin}")));
        }
        let heading = *headings
            .get(heading)
            .ok_or_else(|| self.fail(format!("a heading is a number from {origin} to {}", origin + 3)))?;
        let cell = row * grid.columns + column;
        if grid.walls.get(cell) == Some(&true) {
            Err(self.fail(format!("the {what} is on a wall")))
        } else {
            Ok(Pose { cell, heading })
        }
    }

    pub fn warning(&self) -> Option<String> {
        skipped(self.name, &self.titles)
    }

    pub fn end(&mut self) -> Result<()> {
        self.next(|line| words(line).next().map(|_| line)).map_or(Ok(()), |line| {
            Err(self.fail(format!("expected the end of the input, but found {}", quote(line.trim()))))
        })
    }
}
