//! Mends a program that is nearly right, by one best-first search over small edits.
//!
//! - [`loss`] says how far a run is from passing, and [`queue`] which candidate is edited next.
//! - [`edits`] changes rules, starting from [`pivots`], in [`words`], under [`guards`]; [`source`] changes C++.
//! - [`search`] joins them, and [`screen`] feeds it counterexamples.
//! - [`together`] has Z3 look for rules that help only together.

mod candidate;
mod edits;
mod guards;
mod loss;
mod parent;
mod pivots;
mod queue;
mod repairer;
mod screen;
mod search;
mod source;
mod survey;
mod suspects;
#[cfg(test)]
mod tests;
mod together;
mod trial;
mod words;

pub use candidate::Subject;
pub use repairer::Repairer;
pub use source::SourceRepairer;
