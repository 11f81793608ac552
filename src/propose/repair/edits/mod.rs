//! Edits of a list of rules: add one, reword one, move one, or delete one.

mod editor;
mod fixes;
mod kit;
mod simplifications;

pub use kit::RuleEdits;
