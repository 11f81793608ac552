//! The job that the robot is given. `task/` reads one, and has the contest's.

use super::class::Class;
use super::requirement::{Among, Check, Requirement};
use super::view::View;
use std::cmp::Ordering;
use std::sync::{Mutex, PoisonError};

/// The most rows or columns that a maze has.
pub const MAX_SIDE: usize = 15;
/// The most steps that a run may take, its `T` included.
pub const STEP_LIMIT: u32 = 500_000;

/// What one subtask is worth, for each Z\*.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prize {
    pub class: Class,
    pub pass: [u32; 20],
    pub partial: [u32; 20],
}

/// What a task file says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// The file in one fixed form, without comments. Stored files hold this.
    pub text: String,
    pub title: String,
    pub pass: Vec<Requirement>,
    /// Empty if nothing earns half.
    pub partial: Vec<Requirement>,
    pub goal_is_optional: bool,
    pub starts_anywhere: bool,
    pub max_size: (usize, usize),
    pub max_steps: u32,
    pub prizes: Vec<Prize>,
}

impl Statement {
    /// With the defaults of a task file, and nothing to meet.
    pub const BLANK: Statement = Statement {
        text: String::new(),
        title: String::new(),
        pass: Vec::new(),
        partial: Vec::new(),
        goal_is_optional: false,
        starts_anywhere: false,
        max_size: (MAX_SIDE, MAX_SIDE),
        max_steps: STEP_LIMIT,
        prizes: Vec::new(),
    };

    /// Whether some requirement speaks of parents or children, and so of the distance from the start.
    pub fn asks_for_depth(&self) -> bool {
        let mut checks = self.pass.iter().chain(&self.partial).flat_map(Requirement::checks);
        checks.any(|check| matches!(check, Check::Count { among: Among::Parents | Among::Children, .. }))
    }
}

/// A job for the robot: which mazes there are, and what a right final grid is. The default is the contest's.
///
/// It is a small handle, which every [`Maze`](super::Maze) carries, so a run is always judged by the task that its
/// maze was made for. Each different statement is kept once, until the process ends.
#[derive(Clone, Copy, Default)]
pub struct Task(Option<&'static Statement>);

impl Task {
    /// The contest's: paint a shortest path, and leave nothing else.
    pub const CONTEST: Task = Task(None);

    pub(crate) fn of(statement: Statement) -> Task {
        static KNOWN: Mutex<Vec<&'static Statement>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let place = known.iter().position(|other| **other == statement).unwrap_or_else(|| {
            known.push(Box::leak(Box::new(statement)));
            known.len() - 1
        });
        Task(Some(known[place]))
    }

    /// The task of a stored maze that is none of the contest's, until its file's reader gives it the right one.
    pub(super) fn unknown() -> Task {
        Task::of(Statement { goal_is_optional: true, starts_anywhere: true, ..Statement::BLANK })
    }

    /// The statement of any task but the contest's, which the simulators judge by hand.
    #[inline]
    pub(crate) fn custom(self) -> Option<&'static Statement> {
        self.0
    }

    /// Whether this is [`Task::CONTEST`].
    #[inline]
    pub fn is_contest(&self) -> bool {
        self.0.is_none()
    }

    /// Whether mazes whose goal is cut off count too.
    #[inline]
    pub fn goal_is_optional(self) -> bool {
        self.0.is_some_and(|it| it.goal_is_optional)
    }

    /// Whether the robot may begin on any free cell.
    #[inline]
    pub fn starts_anywhere(self) -> bool {
        self.0.is_some_and(|it| it.starts_anywhere)
    }

    /// Whether a robot could see this in some maze of the task.
    pub(crate) fn may_show(self, view: View) -> bool {
        view.can_occur() && (self.goal_is_optional() || self.starts_anywhere() || !view.is_walled_in())
    }

    /// The most rows and columns.
    pub fn max_size(self) -> (usize, usize) {
        self.0.map_or((MAX_SIDE, MAX_SIDE), |it| it.max_size)
    }

    /// The most steps of a run, its `T` included.
    #[inline]
    pub fn max_steps(self) -> u32 {
        self.0.map_or(STEP_LIMIT, |it| it.max_steps)
    }

    fn key(self) -> Option<&'static str> {
        self.0.map(|it| it.text.as_str())
    }
}

impl PartialEq for Task {
    #[inline]
    fn eq(&self, other: &Task) -> bool {
        self.0.map(std::ptr::from_ref) == other.0.map(std::ptr::from_ref)
    }
}

impl Eq for Task {}

impl Ord for Task {
    fn cmp(&self, other: &Task) -> Ordering {
        if self == other { Ordering::Equal } else { self.key().cmp(&other.key()) }
    }
}

impl PartialOrd for Task {
    fn partial_cmp(&self, other: &Task) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl std::fmt::Debug for Task {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Task({:?})", self.0.map_or("the contest's", |it| &it.title))
    }
}
