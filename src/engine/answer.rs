//! How a search ends. An `ok` takes a [`Verified`] table and an `impossible` a [`Proof`], and no
//! search can make either.

use crate::document::Document;
use crate::model::{Maze, Table};
use crate::proof::Proof;
use crate::verify::{Verdict, Verified};
use serde::Serialize;
use std::fmt;

pub enum Answer {
    Solved(Box<Found>),
    Impossible(Proof),
    Undecided(StopReason),
}

impl Answer {
    /// Whether another turn of the loop might do better.
    pub fn is_undecided(&self) -> bool {
        matches!(self, Answer::Undecided(_))
    }
}

/// A verified table, in the form in which it will be handed over.
#[derive(Clone, Debug)]
pub struct Found {
    verified: Verified,
    document: Document,
    pub method: &'static str,
    /// The role of the proposer that found it, if one did.
    pub role: Option<&'static str>,
}

impl Found {
    pub fn new(verified: Verified, method: &'static str) -> Found {
        Found { document: verified.table().clone().into(), verified, method, role: None }
    }

    /// The same answer as `document`. One that does not state the verified entries is not taken.
    pub fn stated_as(self, document: Document) -> Found {
        if self.verified.covers(document.table()) { Found { document, ..self } } else { self }
    }

    pub fn with_method(self, method: &'static str) -> Found {
        Found { method, ..self }
    }

    pub fn with_role(self, role: &'static str) -> Found {
        Found { role: Some(role), ..self }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn table(&self) -> &Table {
        self.document.table()
    }

    pub fn verified(&self) -> &Verified {
        &self.verified
    }

    pub fn verdict(&self) -> &Verdict {
        self.verified.verdict()
    }
}

/// Why a search ended without an answer. None of these shows that there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// The deadline came.
    OutOfTime,
    /// The search was cancelled.
    Interrupted,
    /// Every method that suits the problem has used up its rounds or its ideas.
    Exhausted,
    /// The exact search reached its limit on memory.
    OutOfMemory,
    /// No filling passes among those tried, but the open holes could say more. The text names what was covered.
    PartlyCovered(String),
    /// A proposer held that there is no answer, and the checker did not confirm that.
    Unconfirmed,
    /// The proposer with this method offered a table that fails a maze of which it had been told.
    Repeated(&'static str, Maze),
}

impl StopReason {
    /// The value of the JSON field `reason`.
    pub fn name(&self) -> &'static str {
        match self {
            StopReason::OutOfTime => "out-of-time",
            StopReason::Interrupted => "interrupted",
            StopReason::Exhausted => "exhausted",
            StopReason::OutOfMemory => "out-of-memory",
            StopReason::PartlyCovered(_) => "partly-covered",
            StopReason::Unconfirmed => "unconfirmed",
            StopReason::Repeated(..) => "repeated-counterexample",
        }
    }
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            StopReason::OutOfTime => f.write_str("time ran out"),
            StopReason::Interrupted => f.write_str("the search was interrupted"),
            StopReason::Exhausted => f.write_str("the search has nothing more to try"),
            StopReason::OutOfMemory => f.write_str("the exact search reached its limit on memory"),
            StopReason::PartlyCovered(covered) => {
                write!(f, "an open `?` can say more than can be searched, and no filling passes with {covered}")
            }
            StopReason::Unconfirmed => {
                f.write_str("the search saw no way to an answer, but the checker did not confirm that")
            }
            StopReason::Repeated(method, maze) => {
                write!(
                    f,
                    "the proposer `{method}` is at fault, since it ignored the counterexample {}",
                    String::from(*maze)
                )
            }
        }
    }
}

/// How a command came out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It did what was asked.
    Ok,
    /// A maze fails.
    Failed,
    /// It is proved that there is no answer.
    Impossible,
    /// Time ran out, or only a bounded search came up empty.
    #[default]
    Undecided,
}

/// What a search cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Effort {
    /// The rounds of the counterexample loop.
    pub rounds: usize,
    /// The counterexamples that it kept.
    pub counterexamples: usize,
    /// The runs on mazes, by the verifier and by the search itself.
    pub mazes: u64,
    /// The steps that they took.
    pub steps: u64,
    /// How often Z3 was asked.
    pub solver_queries: u64,
}

impl std::ops::AddAssign for Effort {
    fn add_assign(&mut self, more: Effort) {
        self.rounds += more.rounds;
        self.counterexamples += more.counterexamples;
        self.mazes += more.mazes;
        self.steps += more.steps;
        self.solver_queries += more.solver_queries;
    }
}
