//! The two ways to have a claim confirmed.

use super::argument::Argument;
use super::cell::Frame;
use super::claim::Claim;
use super::refusal::Refusal;
use super::rows::Checker;
use crate::control::Control;
use crate::mazes::whole_class;
use crate::model::{Table, View};
use crate::sim::reference;
use rustc_hash::FxHashSet;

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
    Checker::new(Frame::new(claim, &argument.plan), table, control).confirm(claim, argument)
}

impl Checker<'_> {
    pub fn confirm(mut self, claim: Claim, argument: &Argument) -> Result<Confirmed, Refusal> {
        if let Some(flaw) = claim.flaw().or_else(|| argument.flaw()) {
            return Err(Refusal::Malformed(flaw));
        }
        if claim.task.starts_anywhere() {
            return Err(Refusal::Malformed("an invariant needs the start in the corner"));
        }
        let step_bound = self.check_argument(argument, claim)?;
        Ok(Confirmed { claim, step_bound, views: self.views })
    }
}

/// Checks a claim about a class that is small enough to list, by running every maze of it.
pub fn confirm_by_running(table: &Table, claim: Claim, control: &Control) -> Result<Confirmed, Refusal> {
    if let Some(flaw) = claim.flaw() {
        return Err(Refusal::Malformed(flaw));
    }
    let mazes = whole_class(claim.class, claim.task).ok_or(Refusal::Malformed("it has no invariant"))?;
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
