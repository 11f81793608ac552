//! Fewer colours for the same walk, or nearly the same.

mod merge;
mod reshape;
mod split;

pub use merge::Recolouring;
pub use reshape::{merges, without_stays};
pub use split::Split;
