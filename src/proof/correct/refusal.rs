//! Why the checker refuses a proof. There is one reason for each of its checks.

use thiserror::Error;

/// A step that breaks a rule of the contest, or a promise of the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Error)]
pub enum Fault {
    #[error("a view without an entry")]
    Undefined,
    #[error("an invalid move")]
    InvalidMove,
    #[error("a step far ahead of the laps")]
    AheadOfLaps,
    #[error("a loop, or too many visits to one cell")]
    TooManyVisits,
    #[error("a return to a cell that was left for good")]
    Retired,
    #[error("a way back that is not the way by which the robot came")]
    OffStack,
    #[error("a cell that is entered from two sides")]
    SecondParent,
}

/// When a cell gets a state, which the invariant must then hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Moment {
    #[error("before the first step")]
    Beginning,
    #[error("after a step of its own")]
    Step,
    #[error("as the robot arrives")]
    Arrival,
    #[error("after a step next door")]
    Neighbour,
    #[error("as a lap begins")]
    NewLap,
    #[error("as the root moves")]
    NewRoot,
    #[error("as a phase begins")]
    NewPhase,
    #[error("in a lap that retires no cell")]
    IdleLap,
}

/// Why a proof was not confirmed. Its text says that in plain words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each has its message")]
pub enum Refusal {
    #[error("the proof is malformed: {0}")]
    Malformed(&'static str),
    #[error("the invariant lacks a state that a cell may have {0}")]
    NotClosed(Moment),
    #[error("the invariant does not rule out {0}")]
    Fault(Fault),
    #[error("the invariant does not rule out that at the end a cell breaks `{0}`")]
    Ending(&'static str),
    #[error("the invariant does not rule out that the laps go on for ever")]
    EndlessLaps,
    #[error("the invariant does not keep every run within 500,000 steps")]
    TooManySteps,
    #[error("the table fails a maze of the class")]
    FailingMaze,
    #[error("the proof is too large to check")]
    TooLarge,
    #[error("the check was stopped")]
    Stopped,
}
