//! What the loop asks of a way to come up with tables.

use crate::model::{Maze, Table, View};
use crate::rules::RuleFile;
use crate::verify::Verdict;
use serde_json::Value;

pub enum Proposal {
    /// A table that passes every counterexample so far.
    Table(Table),
    /// A slice of work was done; ask again.
    Working,
    /// This proposer has nothing more to try, which proves nothing.
    Exhausted,
    /// No allowed table passes all of these mazes, in any number of steps.
    Refuted(Vec<Maze>),
}

/// How a table was come by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// It was given, or only restated.
    #[default]
    Given,
    RunClauses,
    Guessing,
    Unrolling,
    Evolution,
    EvolutionAndZ3,
    Variation,
    Novelty,
    Recolouring,
    DroppingStays,
}

impl Method {
    /// What follows "found by" in a report. Users' scripts read these as `method`.
    pub fn name(self) -> &'static str {
        match self {
            Method::Given => "",
            Method::RunClauses => "Z3 on run clauses",
            Method::Guessing => "the prior, and Z3 on run clauses",
            Method::Unrolling => "Z3 on unrolled runs",
            Method::Evolution => "evolution",
            Method::EvolutionAndZ3 => "evolution, finished by Z3",
            Method::Variation => "varying the rules",
            Method::Novelty => "evolution from a working strategy",
            Method::Recolouring => "Z3 on a recolouring",
            Method::DroppingStays => "dropping stays",
        }
    }
}

/// A way to come up with tables. Each call does a bounded amount of work.
pub trait Proposer {
    fn propose(&mut self) -> Proposal;

    /// Takes in counterexamples, which may come from another proposer's table.
    fn learn(&mut self, verdict: &Verdict);

    /// How the last proposal was come by.
    fn method(&self) -> Method;

    /// The rules that state the last proposal, if it was made of rules.
    fn rules(&self) -> Option<RuleFile> {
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

    fn restore(&mut self, _saved: Value) {}
}

/// A proposer that may be left out. It keeps its place, by which a checkpoint knows the others.
impl<P: Proposer> Proposer for Option<P> {
    fn propose(&mut self) -> Proposal {
        self.as_mut().map_or(Proposal::Exhausted, P::propose)
    }

    fn learn(&mut self, verdict: &Verdict) {
        if let Some(proposer) = self {
            proposer.learn(verdict);
        }
    }

    fn method(&self) -> Method {
        self.as_ref().map_or(Method::Given, P::method)
    }

    fn rules(&self) -> Option<RuleFile> {
        self.as_ref()?.rules()
    }

    fn attempt(&self) -> Option<(&Table, f64)> {
        self.as_ref()?.attempt()
    }

    fn suspects(&self) -> Box<dyn Fn(View) -> bool + Sync + '_> {
        self.as_ref().map_or(Box::new(|_| false), P::suspects)
    }

    fn save(&self) -> Value {
        self.as_ref().map_or(Value::Null, P::save)
    }

    fn restore(&mut self, saved: Value) {
        if let Some(proposer) = self {
            proposer.restore(saved);
        }
    }
}
