//! Proofs of impossibility. Nothing here knows of any search, of Z3 or of the fast simulators.

mod certificate;
mod checker;
mod reading;
#[cfg(test)]
mod tests;

pub use certificate::Certificate;
pub(crate) use certificate::Sketch;
pub use checker::Checked;
pub(crate) use checker::{Proof, prove};
