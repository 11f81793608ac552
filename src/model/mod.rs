//! The nouns of the problem. Types only: nothing here simulates, reads or writes.

mod cells;
mod class;
mod grid;
mod instruction;
mod maze;
mod requirement;
mod table;
mod task;
mod view;

pub(crate) use cells::{Cells, OFFSETS};
pub use class::Class;
pub(crate) use instruction::Partial;
pub use instruction::{Action, Instruction};

pub use maze::Maze;
pub(crate) use requirement::{Among, Check, Implication, Mark, Requirement, Site};
pub use table::Table;
pub(crate) use table::{Space, fingerprint};
pub use task::Task;
pub(crate) use task::{MAX_SIDE, Prize, STEP_LIMIT, Statement};
pub use view::View;
pub(crate) use view::{EDGE, MAX_COLOUR, SIDE_NAMES, Values, WALL, only};
