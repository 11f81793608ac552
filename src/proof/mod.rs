//! The checkers: that no table can be right, and that one is right on every maze.

mod any;
pub(crate) mod correct;
mod impossible;

pub use any::AnyCertificate;
pub use correct::{Claim, Correctness, Refusal};
pub use impossible::{Certificate, Checked};
pub(crate) use impossible::{Proof, Sketch, prove};
