//! The search for failing mazes, the exhaustive check, and the score.

mod exhaustive;
mod hunt;
mod oracle;
mod score;
#[cfg(test)]
mod tests;

pub use exhaustive::Sweep;
pub use oracle::{Evidence, Lint, Scope, Verdict, verify};
pub(crate) use oracle::{Oracle, THOROUGH};
pub(crate) use score::points;
pub use score::{Score, Subtask, score};
