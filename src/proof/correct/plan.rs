//! Which ghost state a proof keeps, and when it changes.
//!
//! A plan comes from the certificate, so nothing in it is believed. The ghost state only records the
//! run, whatever the cues are, and each promise that a plan makes about the robot is checked at every
//! step. A bad plan can lose a proof, never make one.

use super::side::{Heading, Side};
use crate::model::View;
use serde::{Deserialize, Serialize};

const MAX_PHASES: usize = 8;
const MAX_CUES: usize = 200;
const MAX_PERIOD: u8 = 12;

/// A cell's level is the lap in which the search is expected to find it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Levels {
    /// Every level is 0.
    #[default]
    Flat,
    /// Its distance from the start.
    Depth,
    /// How many moves west or north a shortest path to it has.
    Detours,
}

/// A discipline that the robot keeps, from the strictest to none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Walk {
    /// Stacked since the first step, and each cell is always pushed by the same parent.
    Ordered,
    /// It goes down to any child, which *pushes* that child, and up only to the parent that pushed its cell.
    Stacked,
    #[default]
    Free,
}

/// What becomes of the stack as a phase begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Handover {
    #[default]
    Keep,
    /// It goes on, and its cells become the path.
    MarkPath,
    /// A new stack and a new path begin, each with the robot's cell alone. Both can grow upwards.
    NewStack,
}

/// What else a cell remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Memory {
    #[default]
    Nothing,
    /// Which neighbours were live at its last step: visited, and not retired.
    Live,
    /// Whether the robot has come back to it, in this period, from where the search is still growing.
    Growth,
}

/// The step that the robot is about to take.
#[derive(Clone, Copy, Debug)]
pub struct Intent {
    pub view: View,
    pub paint: u8,
    pub heading: Heading,
    /// It is a move to a cell that has been visited in this lap. Only phases that have [`Cue::Again`] tell.
    pub is_again: bool,
}

/// A kind of step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cue {
    /// Any step on the goal.
    Goal,
    /// A move down to a child that has been visited in this lap.
    Again,
    View(View),
    Repaint {
        from: i8,
        to: u8,
        on_goal: bool,
    },
    Stroke {
        from: i8,
        to: u8,
        heading: Heading,
    },
}

impl Intent {
    pub fn repaint(self) -> Cue {
        Cue::Repaint { from: self.view.own(), to: self.paint, on_goal: self.view.is_goal() }
    }

    pub fn stroke(self) -> Cue {
        Cue::Stroke { from: self.view.own(), to: self.paint, heading: self.heading }
    }

    #[inline]
    pub fn is_among(self, cues: &[Cue]) -> bool {
        cues.iter().any(|&cue| match cue {
            Cue::Goal => self.view.is_goal(),
            Cue::Again => self.is_again && self.heading == Heading::Down,
            Cue::View(view) => self.view == view,
            Cue::Repaint { .. } => self.repaint() == cue,
            Cue::Stroke { .. } => self.stroke() == cue,
        })
    }
}

/// A stretch of the run, such as the search or the clean-up. Each has an invariant of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Phase {
    pub walk: Walk,
    pub handover: Handover,
    /// Its laps age the cells, and the robot keeps off those that are two or more laps from their level.
    pub searching: bool,
    /// A lap begins before each of these steps on the root.
    pub laps: Vec<Cue>,
    /// After one of these steps a cell is *retired*: the robot takes no other step on it in this phase.
    pub retiring: Vec<Cue>,
    /// The next phase begins before the first of these steps.
    pub ends: Vec<Cue>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    pub levels: Levels,
    /// On `monotone`, whether the route goes south where it could also go east.
    pub south_first: bool,
    /// For colours that count laps. Above 1, faces show the lap modulo this, and the colour at its beginning.
    pub period: u8,
    /// How many laps the search takes for each level. It divides the period.
    pub passes: u8,
    pub memory: Memory,
    /// The *root* is the start. With this, in the first phase, it retires only by going down, and hands its
    /// role to that child. The cells that have had the role are the path.
    pub root_moves: bool,
    pub phases: Vec<Phase>,
}

impl Phase {
    pub fn cue_count(&self) -> usize {
        self.laps.len() + self.retiring.len() + self.ends.len()
    }
}

impl Plan {
    /// Why the lemmas would not hold under this plan, or it is too large, if that is so.
    pub fn flaw(&self) -> Option<&'static str> {
        let (Some(first), Some(last)) = (self.phases.first(), self.phases.last()) else {
            return Some("it has no phase");
        };

        if self.phases.len() > MAX_PHASES || self.phases.iter().any(|phase| phase.cue_count() > MAX_CUES) {
            return Some("it has too many phases or cues");
        }
        if !(1..=MAX_PERIOD).contains(&self.period) || !self.period.is_multiple_of(self.passes) {
            return Some("its period is out of range");
        }
        if first.handover != Handover::Keep || !last.ends.is_empty() {
            return Some("it begins or ends with a change of phase");
        }
        if self.root_moves && first.walk == Walk::Ordered {
            return Some("the laps of an ordered walk must begin on the start");
        }
        for (before, after) in self.phases.iter().zip(&self.phases[1..]) {
            if after.searching && !before.searching {
                return Some("a search goes on after laps that did not age the cells");
            }
            let strictest = if after.handover == Handover::NewStack { Walk::Stacked } else { before.walk };
            if after.walk < strictest {
                return Some("a phase counts on a discipline that the one before did not keep");
            }
        }
        None
    }

    /// How much higher the level of the child on this side is than its parent's.
    pub fn level_step(&self, to_child: Side) -> i8 {
        match self.levels {
            Levels::Flat => 0,
            Levels::Depth => 1,
            Levels::Detours => i8::from(!to_child.is_forward()),
        }
    }

    pub fn moves_root(&self, phase: usize) -> bool {
        self.root_moves && phase == 0
    }

    /// Whether the robot has kept one stack from its first step through this phase.
    pub fn has_first_stack(&self, phase: usize) -> bool {
        self.phases[..=phase].iter().all(|phase| phase.walk != Walk::Free && phase.handover != Handover::NewStack)
    }
}
