//! The proof or else the search for failing mazes, the exhaustive check, and the score.

mod drawing;
mod exhaustive;
mod family;
mod hunt;
mod likeness;
mod lint;
mod oracle;
mod proving;
mod scope;
mod score;
mod smallest;
#[cfg(test)]
mod tests;
mod verdict;

pub(crate) use drawing::family_sample;
pub use exhaustive::Sweep;
pub use family::{Family, Generator};
pub(crate) use likeness::{Likeness, compare_walks};
pub(crate) use lint::Lint;
pub(crate) use oracle::{Finding, Oracle, Verified};
pub use oracle::{hunt, verify, verify_with_certificate};
pub use scope::Scope;

pub use score::{Grading, Score, Subtask, score, score_on};
pub(crate) use smallest::smallest_like;
pub use verdict::{Evidence, Verdict};
