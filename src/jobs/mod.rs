//! The searches that users ask for, each a short plan.

mod complete;
mod explain;
mod explore;
mod fill;
mod grade;
mod hint;
mod holes;
mod improve;
mod in_source;
mod keeping;
mod kept;
mod mend;
mod minimize;
mod reach;
mod repair;
mod shards;
mod shorten;
mod symptoms;
mod synthesize;
mod test_set;
#[cfg(test)]
mod tests;

pub(crate) use explain::suspects;
pub use explain::{Explanation, explain};
pub use explore::{Discovery, Exploration, explore};
pub use fill::fill;
pub use grade::{Marks, grade, tables_in};
pub(crate) use hint::{Basis, WrongStep, parting};
pub use hint::{Hint, hint};
pub use improve::{Improvement, Stage, improve};
pub use minimize::{Objective, Reduction, minimize};
pub(crate) use reach::views_read;
pub use repair::repair;
pub use shards::{Merged, Part, merge, sweep_with};
pub use shorten::narrow_to;
pub use synthesize::synthesize;
pub use test_set::{ClassTests, Kills, TestPlan, test_set};
