//! The nouns of the problem. Types only: nothing here simulates, reads or writes.

mod cells;
mod class;
mod grid;
mod instruction;
mod maze;
mod table;
mod view;

pub(crate) use cells::{Cells, OFFSETS};
pub use class::Class;
pub(crate) use instruction::Partial;
pub use instruction::{Action, Instruction};
pub(crate) use maze::MAX_SIDE;
pub use maze::Maze;
pub use table::Table;
pub(crate) use table::{Space, fingerprint};
pub use view::View;
pub(crate) use view::{EDGE, MAX_COLOUR, SIDE_NAMES, WALL};
