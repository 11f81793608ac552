//! What counts as right: a task file, read once, and what follows from it.

mod clauses;
mod conflict;
mod domains;
mod facts;
mod file;
mod requirement;
#[cfg(test)]
mod tests;

pub(crate) use clauses::Fact;
