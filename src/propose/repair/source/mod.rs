//! The same three stages on a contestant's C++: an edit is judged by what it does to the table.

mod conditions;
mod judge;
mod repairer;
mod search;

pub use repairer::SourceRepairer;
