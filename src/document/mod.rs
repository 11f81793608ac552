//! A table together with the form in which its author wrote it.

mod print;
mod read;

pub use crate::format::Format;
pub use read::Document;
pub(crate) use read::Source;
