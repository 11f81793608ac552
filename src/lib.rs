//! Fills, repairs, minimises and discovers programs for Pulibot, the memoryless maze robot of
//! IOI 2023.
//!
//! A program is a [`Table`] from [`View`]s to [`Instruction`]s. A [`Document`] is a table together
//! with the form that it was written in. [`verify`] looks for a maze that a table fails; [`fill`],
//! [`repair`], [`minimize`] and [`explore`] search for tables that pass. The library neither prints
//! nor exits: a [`Control`] carries the limits in and the progress out.
//!
//! ```
//! use pulisynth::{Class, Control, Document, Evidence, Request, Table, fill};
//!
//! // From nothing, find a program for the mazes that have no obstacles.
//! let mut request = Request::default();
//! request.scope = Class::Open.into();
//! let found = fill(&Document::from(Table::default()), &request, &Control::default())?;
//!
//! assert_eq!(found.evidence, Some(Evidence::Proved));
//! assert_eq!(found.answer.unwrap().table().z_star(), 1);
//! # Ok::<(), pulisynth::Error>(())
//! ```

#![warn(missing_docs)]

// Each module uses only those before it in docs/architecture.md, and a test holds it to that.
mod control;
mod document;
mod engine;
mod error;
mod format;
mod grid;
mod jobs;
mod mazes;
mod meter;
mod model;
mod package;
mod proof;
mod propose;
mod prove;
mod report;
mod rules;
mod settings;
mod sim;
mod smt;
mod sorting;
mod source;
mod starters;
mod task;
mod verify;

pub use control::{Control, Listener, Progress, Shard, Warner};
pub use document::{Document, Format};
pub use engine::{Checkpoint, Effort, Proposal, Proposer, Provenance, Request, Status, StopReason, Synthesis};
pub use engine::{Editing, LineEdit, Suspect};
pub use error::Error;
pub use format::{read_mazes, robot_bin};
pub use grid::{Solution, clean, route};
pub use jobs::{ClassTests, Kills, Marks, TestPlan, grade, test_set};
pub use jobs::{Discovery, Exploration, Merged, Objective, Part, Reduction};
pub use jobs::{Explanation, Hint, Improvement, Stage, explain, hint, improve};
pub use jobs::{explore, fill, merge, minimize, narrow_to, repair, sweep_with, synthesize};
pub use mazes::random_mazes;
pub use meter::Statistics;
pub use model::{Action, Class, Instruction, Maze, Table, Task, View};
pub use proof::{AnyCertificate, Certificate, Checked, Claim, Correctness, Refusal};
pub use prove::Meaning;
pub use report::{Report, replay};
pub use settings::{Heuristic, Settings};
pub use sim::{Outcome, Run, run};
pub use smt::{Query, export};
pub use verify::{Evidence, Scope, Score, Subtask, Sweep, Verdict, hunt, score, verify, verify_with_certificate};
pub use verify::{Family, Generator, Grading, score_on};

/// What the `pulisynth` command needs besides the library. It may change in any release.
#[doc(hidden)]
pub mod front_end {
    pub use crate::format::{beside, check_writable, is_same_file, is_standard_output, is_stream, write_file};
    pub use crate::jobs::tables_in;
    pub use crate::package::Package;
    pub mod starters {
        pub use crate::starters::{COMPANIONS, RULES, SUBMISSION, TASK};
    }
    pub use crate::report::{MarkSheet, class_page, excerpt, matrix};
}

/// Settings for a property test that always tries the same cases.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
