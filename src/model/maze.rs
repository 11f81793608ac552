use super::Cells;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The most rows or columns that a maze has.
pub const MAX_SIDE: usize = 15;

/// A grid of 2 to 15 rows and columns with a path from the top left to the bottom right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Maze {
    height: u8,
    width: u8,
    /// The moves in a shortest path.
    distance: u8,
    free: Cells,
}

impl Maze {
    /// The maze whose free cells are those for which `is_free(row, column)` holds; `None` if the
    /// size is out of range or no path leads from the start to the goal.
    pub fn new(height: usize, width: usize, is_free: impl Fn(usize, usize) -> bool) -> Option<Maze> {
        let row = |r| (0..width.min(MAX_SIDE)).fold(0, |bits, c| bits | u16::from(is_free(r, c)) << c);
        Maze::from_cells(height, width, Cells::from_rows(height.min(MAX_SIDE), row))
    }

    pub(crate) fn from_cells(height: usize, width: usize, free: Cells) -> Option<Maze> {
        if !(2..=MAX_SIDE).contains(&height) || !(2..=MAX_SIDE).contains(&width) {
            return None;
        }
        let free = free & Cells::rectangle(height, width);
        let distance = free.distance((height - 1) * 16 + width - 1)? as u8;
        Some(Maze { height: height as u8, width: width as u8, distance, free })
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height as usize
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// Whether the cell is inside the grid and not an obstacle.
    pub fn is_free(&self, row: usize, column: usize) -> bool {
        row < self.height() && column < self.width() && self.free.has(row * 16 + column)
    }

    pub(crate) fn free(&self) -> Cells {
        self.free
    }

    pub(crate) fn goal(&self) -> usize {
        (self.height() - 1) * 16 + self.width() - 1
    }

    pub(crate) fn distance(&self) -> usize {
        self.distance as usize
    }

    /// The cells that can be reached from `cell`, grouped by their distance from it.
    pub(crate) fn layers_from(&self, cell: usize) -> Vec<Cells> {
        let (mut seen, free) = (Cells::default(), self.free);
        let next = |&layer: &Cells| {
            seen = seen | layer;
            Some((layer.grown() & free) - seen).filter(|next| !next.is_empty())
        };
        std::iter::successors(Some(Cells::one(cell)), next).collect()
    }

    /// The cells that lie on some shortest path, grouped by their distance from the start.
    pub(crate) fn path_layers(&self) -> Vec<Cells> {
        let forward = self.layers_from(0);
        let backward = self.layers_from(self.goal());
        (0..=self.distance()).map(|moves| forward[moves] & backward[self.distance() - moves]).collect()
    }

    /// Whether the robot must both go round about and choose between routes. Most small mazes ask
    /// neither, and yield to walks that are no search at all.
    pub(crate) fn is_demanding(&self) -> bool {
        let near =
            self.layers_from(0).into_iter().take(self.distance() + 1).fold(Cells::default(), |all, layer| all | layer);
        self.distance() > self.height() + self.width() - 2 && near.edges() >= near.count()
    }

    /// Orders mazes from the easiest to read and quickest to run.
    pub(crate) fn bulk(&self) -> (usize, usize) {
        (self.free.count(), self.height() * self.width())
    }

    pub(crate) fn with_free(&self, free: Cells) -> Option<Maze> {
        Maze::from_cells(self.height(), self.width(), free)
    }

    pub(crate) fn transposed(&self) -> Maze {
        Maze::new(self.width(), self.height(), |r, c| self.is_free(c, r)).expect("a reflection keeps the path")
    }

    pub(crate) fn turned(&self) -> Maze {
        let (h, w) = (self.height(), self.width());
        Maze::new(h, w, |r, c| self.is_free(h - 1 - r, w - 1 - c)).expect("a half turn keeps the path")
    }

    fn rows(&self) -> impl Iterator<Item = Vec<&'static str>> + '_ {
        (0..self.height()).map(|r| (0..self.width()).map(|c| if self.is_free(r, c) { "0" } else { "1" }).collect())
    }
}

/// The contest's maze file.
impl fmt::Display for Maze {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} {}", self.height, self.width)?;
        self.rows().try_for_each(|row| writeln!(f, "{}", row.join(" ")))
    }
}

/// The form used inside JSON: rows joined by slashes, as in `001/100`.
impl From<Maze> for String {
    fn from(maze: Maze) -> String {
        maze.rows().map(|row| row.concat()).collect::<Vec<_>>().join("/")
    }
}

impl TryFrom<String> for Maze {
    type Error = String;

    fn try_from(text: String) -> Result<Maze, String> {
        let rows: Vec<&[u8]> = text.split('/').map(str::as_bytes).collect();
        let width = rows[0].len();
        let regular = rows.iter().all(|row| row.len() == width && row.iter().all(|c| b"01".contains(c)));
        let maze = regular.then(|| Maze::new(rows.len(), width, |r, c| rows[r][c] == b'0'));
        maze.flatten().ok_or_else(|| format!("`{text}` is not a maze with a path"))
    }
}
