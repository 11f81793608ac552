//! Fault localisation: the failing mazes to work on, and the entries that look wrong.

mod outliers;
mod spectrum;
mod targets;

pub use outliers::{Cause, Outliers};
pub use spectrum::{ranked, rule_spectrum, suspicion};
pub use targets::{Suspects, Targets};
