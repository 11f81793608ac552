//! Mends a table that is nearly right, in three stages.
//!
//! 1. [`localise`]: which failing mazes to work on, and which entries they cast suspicion on.
//! 2. [`candidates`]: edits that might help, from each implementation of [`Candidates`].
//! 3. [`select`]: Z3 chooses the cheapest set of edits against every run so far.
//!
//! The stages share a [`Pool`] of edits and of what each maze has shown of them.

mod candidates;
mod guess;
mod localise;
mod pool;
mod repairer;
mod schedule;
mod select;
mod source;
mod suite;

pub use repairer::Repairer;
pub use source::SourceRepairer;
