//! Edits of a contestant's C++. Each is run once to see what it does to the table, and is then one
//! more edit for the search.

mod conditions;
mod guarding;
mod judge;
mod mutants;
mod repairer;

pub use repairer::SourceRepairer;
