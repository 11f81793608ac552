//! Tables, mazes and runs as files.

mod io;
mod kind;
pub(crate) mod maze;
mod robot_bin;
mod stored;
pub(crate) mod tbl;
#[cfg(test)]
mod tests;
pub(crate) mod words;

pub use io::{beside, check_writable, is_same_file, is_standard_output, is_stream, write_file};
pub(crate) use io::{extension, name, read_bytes, read_text};
pub use kind::Format;
pub use maze::read_mazes;
pub use robot_bin::robot_bin;
pub(crate) use stored::{fetch, pack, store, unpack};
