//! Candidate edits: to single entries, to groups of them, and to the rules that state them.

mod corrections;
mod draft;
mod entries;
mod offer;
mod pairs;
mod partial;
mod probe;
mod rules;
mod stated;
mod table;
mod tweaks;

pub use corrections::{Corrections, Offered, narrowed};
pub use offer::{Candidates, Offer};
pub use pairs::Pairs;
pub use partial::PartialFixes;
pub use table::{Knowledge, TableEdits};
