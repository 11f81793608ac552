//! What is claimed, and the two ways to have it confirmed.

use super::argument::Argument;
use super::cell::Frame;
use super::refusal::Refusal;
use super::rows::Checker;
use crate::control::Control;
use crate::mazes::whole_class;
use crate::model::{Class, Table, View};
use crate::sim::{Outcome, reference};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// That a table earns an outcome, or a better one, on every maze of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// The mazes.
    pub class: Class,
    /// `pass` or `partial`.
    pub outcome: Outcome,
}

/// A claim that the checker has confirmed. Nothing else makes one.
#[derive(Clone, Debug)]
pub struct Confirmed {
    claim: Claim,
    step_bound: u32,
    views: FxHashSet<View>,
}

impl Confirmed {
    /// What was confirmed.
    pub fn claim(&self) -> Claim {
        self.claim
    }

    /// No run takes more steps.
    pub fn step_bound(&self) -> u32 {
        self.step_bound
    }

    /// False if no run on a maze of the class reads this view.
    pub fn may_read(&self, view: View) -> bool {
        self.views.contains(&view)
    }
}

/// Checks that `argument` proves `claim` of `table`.
pub fn confirm(table: &Table, claim: Claim, argument: &Argument, control: &Control) -> Result<Confirmed, Refusal> {
    Checker::new(Frame { class: claim.class, plan: &argument.plan }, table, control).confirm(claim, argument)
}

impl Checker<'_> {
    pub fn confirm(mut self, claim: Claim, argument: &Argument) -> Result<Confirmed, Refusal> {
        if let Some(flaw) = claim.flaw().or_else(|| argument.flaw()) {
            return Err(Refusal::Malformed(flaw));
        }
        let step_bound = self.check_argument(argument, claim.outcome)?;
        Ok(Confirmed { claim, step_bound, views: self.views })
    }
}

/// Checks a claim about a class that is small enough to list, by running every maze of it.
pub fn confirm_by_running(table: &Table, claim: Claim, control: &Control) -> Result<Confirmed, Refusal> {
    if let Some(flaw) = claim.flaw() {
        return Err(Refusal::Malformed(flaw));
    }
    let mazes = whole_class(claim.class).ok_or(Refusal::Malformed("it has no invariant"))?;
    let (mut step_bound, mut views) = (0, FxHashSet::default());
    for maze in mazes {
        if control.stopped() {
            return Err(Refusal::Stopped);
        }
        let run = reference::watch(table, maze, |step| {
            views.insert(step.view);
        });
        if run.outcome > claim.outcome {
            return Err(Refusal::FailingMaze);
        }
        step_bound = step_bound.max(run.steps);
    }
    Ok(Confirmed { claim, step_bound, views })
}

impl Claim {
    fn flaw(self) -> Option<&'static str> {
        (self.outcome > Outcome::Partial).then_some("it claims an outcome other than pass or partial")
    }
}
