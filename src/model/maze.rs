use super::{Cells, Class, MAX_SIDE, Task};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;
use std::hash::{Hash, Hasher};

/// The distance of a goal that cannot be reached.
const CUT_OFF: u8 = u8::MAX;

/// A grid of 2 to 15 rows and columns, as a [`Task`] allows it. In the contest's, the robot begins on the
/// top left, and a path leads from there to the goal on the bottom right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "String")]
pub struct Maze {
    height: u8,
    width: u8,
    /// The moves in a shortest path.
    distance: u8,
    free: Cells,
    start: u8,
    task: Task,
}

/// The task is left out, since its address differs from run to run.
impl Hash for Maze {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.height, self.width, self.distance ^ self.start, self.free).hash(state);
    }
}

impl Maze {
    /// The contest's maze whose free cells are those for which `is_free(row, column)` holds; `None` if the
    /// size is out of range or no path leads from the start to the goal.
    pub fn new(height: usize, width: usize, is_free: impl Fn(usize, usize) -> bool) -> Option<Maze> {
        Maze::for_task(Task::CONTEST, (height, width), (0, 0), is_free)
    }

    /// The same for any task, with the row and the column of the start. `None` if the task has no such maze.
    pub fn for_task(
        task: Task,
        (height, width): (usize, usize),
        start: (usize, usize),
        is_free: impl Fn(usize, usize) -> bool,
    ) -> Option<Maze> {
        let row = |r| (0..width.min(MAX_SIDE)).fold(0, |bits, c| bits | u16::from(is_free(r, c)) << c);
        let start = (start.0 < MAX_SIDE && start.1 < MAX_SIDE).then(|| start.0 * 16 + start.1)?;
        Maze::posed(task, (height, width), start, Cells::from_rows(height.min(MAX_SIDE), row))
    }

    pub(crate) fn from_cells(height: usize, width: usize, free: Cells) -> Option<Maze> {
        Maze::posed(Task::CONTEST, (height, width), 0, free)
    }

    pub(crate) fn posed(task: Task, (height, width): (usize, usize), start: usize, free: Cells) -> Option<Maze> {
        let (rows, columns) = task.max_size();
        if !(2..=rows).contains(&height) || !(2..=columns).contains(&width) {
            return None;
        }
        let (free, goal) = (free & Cells::rectangle(height, width), (height - 1) * 16 + width - 1);
        if !free.has(start) || start != 0 && !task.starts_anywhere() {
            return None;
        }
        let moves = if start == 0 { free.distance(goal) } else { Cells::one(start).moves_to(Cells::one(goal), free) };
        let distance = moves.map(|moves| moves as u8).or(task.goal_is_optional().then_some(CUT_OFF))?;
        Some(Maze { height: height as u8, width: width as u8, distance, free, start: start as u8, task })
    }

    /// The same grid and start as a maze of `task`, if that allows them.
    pub fn under(&self, task: Task) -> Option<Maze> {
        if task == self.task { Some(*self) } else { Maze::posed(task, self.size(), self.start(), self.free) }
    }

    /// The task by which runs on it are judged.
    #[inline]
    pub fn task(&self) -> Task {
        self.task
    }

    /// The row and the column on which the robot begins.
    pub fn start_position(&self) -> (usize, usize) {
        (self.start() / 16, self.start() % 16)
    }

    /// Whether the goal can be reached.
    pub fn is_solvable(&self) -> bool {
        self.distance != CUT_OFF
    }

    #[inline]
    pub(crate) fn start(&self) -> usize {
        self.start as usize
    }

    pub(crate) fn size(&self) -> (usize, usize) {
        (self.height(), self.width())
    }

    /// The cells that the robot can come to.
    pub(crate) fn reachable(&self) -> Cells {
        self.free.component(self.start())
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

    /// The moves in a shortest path. Without one, more than any path has.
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

    /// The cells that lie on some shortest path, grouped by their distance from the start. There must be one.
    pub(crate) fn path_layers(&self) -> Vec<Cells> {
        let forward = self.layers_from(self.start());
        let backward = self.layers_from(self.goal());
        (0..=self.distance()).map(|moves| forward[moves] & backward[self.distance() - moves]).collect()
    }

    /// Whether the robot must both go round about and choose between routes. Most small mazes ask
    /// neither, and yield to walks that are no search at all.
    pub(crate) fn is_demanding(&self) -> bool {
        let near = self
            .layers_from(self.start())
            .into_iter()
            .take(self.distance() + 1)
            .fold(Cells::default(), |all, layer| all | layer);
        self.distance() > self.least_distance() && near.edges() >= near.count()
    }

    /// The moves from the start to the goal if nothing were in the way.
    pub(crate) fn least_distance(&self) -> usize {
        self.height() + self.width() - 2 - self.start() / 16 - self.start() % 16
    }

    /// Orders mazes from the easiest to read and quickest to run.
    pub(crate) fn bulk(&self) -> (usize, usize) {
        (self.free.count(), self.height() * self.width())
    }

    pub(crate) fn with_free(&self, free: Cells) -> Option<Maze> {
        Maze::posed(self.task, self.size(), self.start(), free)
    }

    /// `None` if the task has no such maze.
    pub(crate) fn transposed(&self) -> Option<Maze> {
        let (row, column) = self.start_position();
        Maze::for_task(self.task, (self.width(), self.height()), (column, row), |r, c| self.is_free(c, r))
    }

    /// The grid after a half turn, with the start where it was. `None` if the task has no such maze.
    pub(crate) fn turned(&self) -> Option<Maze> {
        let (h, w) = self.size();
        Maze::for_task(self.task, (h, w), self.start_position(), |r, c| self.is_free(h - 1 - r, w - 1 - c))
    }

    fn rows(&self) -> impl Iterator<Item = Vec<&'static str>> + '_ {
        let cell = |r, c| match self.is_free(r, c) {
            true if self.task.starts_anywhere() && (r, c) == self.start_position() => "S",
            true => "0",
            false => "1",
        };
        (0..self.height()).map(move |r| (0..self.width()).map(|c| cell(r, c)).collect())
    }

    fn of_rows(text: &str, task: Task) -> Option<Maze> {
        let rows: Vec<&[u8]> = text.split('/').map(str::as_bytes).collect();
        let width = rows[0].len();
        if !rows.iter().all(|row| row.len() == width && row.iter().all(|c| b"01S".contains(c))) {
            return None;
        }
        let start = text.find('S').map_or((0, 0), |at| (at / (width + 1), at % (width + 1)));
        Maze::for_task(task, (rows.len(), width), start, |r, c| rows[r][c] != b'1')
    }
}

impl Class {
    /// Whether `maze` belongs to the class.
    pub fn contains(self, maze: &Maze) -> bool {
        let free = maze.free();
        match self {
            Class::Open => free.count() == maze.height() * maze.width(),
            Class::TwoRow => maze.height() == 2,
            Class::Tree => free.edges() + 1 == free.count() && maze.reachable() == free,
            Class::Monotone => maze.distance() == maze.least_distance(),
            Class::General => true,
        }
    }
}

/// The contest's maze file. Where the robot may start anywhere, `S` marks its cell.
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
        Maze::of_rows(&text, Task::CONTEST).ok_or_else(|| format!("`{text}` is not a maze with a path"))
    }
}

/// The text does not say which task a maze is of, so its reader must: see [`Maze::under`].
impl<'de> Deserialize<'de> for Maze {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Maze, D::Error> {
        let text = String::deserialize(deserializer)?;
        let maze = Maze::of_rows(&text, Task::CONTEST).or_else(|| Maze::of_rows(&text, Task::unknown()));
        maze.ok_or_else(|| serde::de::Error::custom(format!("`{text}` is not a maze")))
    }
}
