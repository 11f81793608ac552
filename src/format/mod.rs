//! Tables, mazes and runs as files.

mod cpp_read;
mod cpp_write;
mod document;
mod io;
pub(crate) mod maze;
mod process;
mod robot_bin;
mod stored;
pub(crate) mod tbl;
#[cfg(test)]
mod tests;
pub(crate) mod words;

pub(crate) use document::Source;
pub use document::{Document, Format};
pub use io::{beside, check_writable, write_file};
pub(crate) use io::{name, read_text};
pub use maze::read_mazes;
pub use robot_bin::robot_bin;
pub(crate) use stored::{fetch, store};
