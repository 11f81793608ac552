//! Chooses single entries of a table: those that are missing, and those that look out of place.
//!
//! The prior guesses them all at once. Where a guess makes a maze fail, the simulator tries other
//! instructions, the likeliest first, and Z3 picks the cheapest set of such edits over all mazes.
//! The prior then learns from the entries that passing runs have confirmed, and guesses again.

mod beliefs;
mod corrector;
mod draft;
mod entries;
mod fixes;
mod guesser;
mod outliers;
mod pool;
mod probe;
mod select;
mod suite;
mod targets;
mod widen;

pub use corrector::Corrector;
pub use guesser::Guesser;
pub use outliers::is_outlier;
