//! The names of the proposers, in plans, statistics and checkpoints.
//!
//! Stored files hold these, so a name may go, but may not change its meaning.

/// Edits a wrong table.
pub const REPAIR: &str = "repair";
/// The same in other words: rules as a table, or a table with other arrows.
pub const REPAIR_OTHERWISE: &str = "repair-otherwise";
/// Edits a wrong submission's source.
pub const SOURCE: &str = "source";
/// Writes a mended table as new cases in a submission's source.
pub const RESTATE: &str = "restate";
/// Guesses missing entries from the given ones.
pub const GUESS: &str = "guess";
/// Corrects wrong entries that are scattered through a table.
pub const CORRECT: &str = "correct";
/// Has Z3 fill the holes of a sketch.
pub const SKETCH: &str = "sketch";
/// Has Z3 solve unrolled runs.
pub const UNROLL: &str = "unroll";
/// Has Z3 decide Z\* = 1.
pub const EXACT: &str = "exact";
/// Evolves rules, from nothing or over a table.
pub const EVOLVE: &str = "evolve";
/// Evolves in more colours, and recolours.
pub const DETOUR: &str = "detour";
/// Has Z3 give a walk fewer colours.
pub const RECOLOUR: &str = "recolour";
/// Adds a clean-up phase.
pub const CLEAN_UP: &str = "clean-up";
/// Restates a table in short rules.
pub const DISTIL: &str = "distil";
/// Varies a right table's rules.
pub const VARY: &str = "vary";
