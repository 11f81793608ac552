//! Who is to try, in which order and for how long.
//!
//! This plan lets evolution try alone for 12 rounds, and then take turns with Z3 to the end:
//!
//! ```text
//! Plan::default()
//!     .then("evolving", &[role::EVOLVE], Budget::Rounds(12))
//!     .then("filling", &[role::EVOLVE, role::UNROLL], Budget::Unlimited)
//! ```

/// How long a phase may go on. No budget reads the clock, so a plan runs alike on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// This many turns, of all its proposers together.
    Rounds(usize),
    /// This much work, as [`crate::meter`] counts it. The turn that passes it is finished.
    Work(u64),
    /// Until the proposers have nothing more to try, or the search is stopped.
    Unlimited,
}

impl Budget {
    pub fn is_spent(self, rounds: usize, work: u64) -> bool {
        match self {
            Budget::Rounds(most) => rounds >= most,
            Budget::Work(most) => work >= most,
            Budget::Unlimited => false,
        }
    }
}

/// Some proposers, who take turns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phase {
    /// What progress and checkpoints call it.
    pub name: String,
    pub roles: Vec<&'static str>,
    pub budget: Budget,
    /// The proposer without which the others need not go on.
    pub leader: Option<&'static str>,
}

/// Phases, to be tried in order until one has an answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub phases: Vec<Phase>,
}

impl Plan {
    /// Adds a phase, unless nobody has a role in it.
    pub fn then(mut self, name: impl Into<String>, roles: &[&'static str], budget: Budget) -> Plan {
        if !roles.is_empty() {
            self.phases.push(Phase { name: name.into(), roles: roles.to_vec(), budget, leader: None });
        }
        self
    }

    /// Makes the last phase end when `role` has nothing more to try.
    pub fn led_by(mut self, role: &'static str) -> Plan {
        if let Some(phase) = self.phases.last_mut() {
            phase.leader = Some(role);
        }
        self
    }

    /// The roles that suit, of those listed with whether they do.
    pub fn suited(roles: &[(&'static str, bool)]) -> Vec<&'static str> {
        roles.iter().filter(|(_, suits)| *suits).map(|(role, _)| *role).collect()
    }
}
