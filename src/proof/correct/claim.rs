//! What is claimed of a table.

use crate::model::{Class, Task};
use crate::sim::Outcome;
use serde::{Deserialize, Serialize};

/// That a table earns an outcome, or a better one, on every maze of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// The mazes.
    pub class: Class,
    /// `pass` or `partial`.
    pub outcome: Outcome,
    /// What the robot is to do.
    #[serde(default, skip_serializing_if = "Task::is_contest")]
    pub task: Task,
}

impl Claim {
    pub(super) fn flaw(self) -> Option<&'static str> {
        (self.outcome > Outcome::Partial).then_some("it claims an outcome other than pass or partial")
    }

    /// Whether the goal can be reached in every one of its mazes.
    pub(crate) fn has_goal(self) -> bool {
        !self.task.goal_is_optional() || matches!(self.class, Class::Open | Class::Monotone)
    }
}
