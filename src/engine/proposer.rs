//! What the loop asks of a way to come up with tables.

use crate::document::Document;
use crate::model::{Maze, Table, View};
use crate::verify::Verdict;
use serde_json::Value;

/// What a proposer has to say after a slice of work.
#[non_exhaustive]
pub enum Proposal {
    /// A table that passes every counterexample so far.
    Table(Table),
    /// A slice of work was done; ask again.
    Working,
    /// This proposer has nothing more to try, which proves nothing.
    Exhausted,
    /// No allowed table passes all of these mazes, in any number of steps. The checker must confirm it.
    Refuted(Vec<Maze>),
}

/// A way to come up with tables. [`synthesize`](crate::synthesize) has an example.
pub trait Proposer {
    /// Does a bounded slice of work.
    fn propose(&mut self) -> Proposal;

    /// Takes in counterexamples, which may come from another proposer's table.
    fn learn(&mut self, verdict: &Verdict);

    /// How the last proposal was come by, in words that follow "found by".
    fn method(&self) -> &'static str;

    /// The rules or the source that state the last proposal, if it was made of such.
    fn document(&self) -> Option<Document> {
        None
    }

    /// The best table so far, and the share of its own mazes that it fails.
    fn attempt(&self) -> Option<(&Table, f64)> {
        None
    }

    /// The views of the last proposal that were guessed or edited.
    fn suspects(&self) -> Box<dyn Fn(View) -> bool + Sync + '_> {
        Box::new(|_| false)
    }

    /// What a checkpoint must hold, besides the counterexamples, to go on from here.
    fn save(&self) -> Value {
        Value::Null
    }

    /// Goes on from what [`Proposer::save`] gave.
    fn restore(&mut self, _saved: Value) {}
}
