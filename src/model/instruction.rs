use super::{Task, View};
use serde::{Deserialize, Serialize};
use std::fmt;

/// What the robot does after painting its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Action {
    /// `H`
    Stay,
    /// `W`
    West,
    /// `S`
    South,
    /// `E`
    East,
    /// `N`
    North,
    /// `T`
    Stop,
}

impl Action {
    pub(crate) const ALL: [Action; 6] =
        [Action::Stay, Action::West, Action::South, Action::East, Action::North, Action::Stop];

    pub(crate) fn toward(side: usize) -> Action {
        Action::ALL[1 + side]
    }

    pub(crate) fn side(self) -> Option<usize> {
        (self as usize).checked_sub(1).filter(|&side| side < 4)
    }

    pub(crate) fn letter(self) -> char {
        b"HWSENT"[self as usize] as char
    }

    pub(crate) fn from_letter(letter: char) -> Option<Action> {
        Action::ALL.into_iter().find(|action| action.letter() == letter)
    }

    /// False for a move into an obstacle or off the grid.
    pub(crate) fn fits(self, view: View) -> bool {
        self.side().is_none_or(|side| view.side(side) >= 0)
    }
}

/// Paint the own cell, then act.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Instruction {
    /// The colour to paint, 0 to 19.
    pub colour: u8,
    /// What to do next.
    pub action: Action,
}

impl Instruction {
    /// Every instruction with a colour up to `top` that a passing run could follow on `view`.
    pub(crate) fn sensible(view: View, top: u8, task: Task) -> impl Iterator<Item = Instruction> {
        let all =
            Action::ALL.into_iter().flat_map(move |action| (0..=top).map(move |colour| Instruction { colour, action }));
        all.filter(move |instruction| instruction.is_sensible(view, task))
    }

    /// False if following this on `view` fails the run whatever else the table says.
    pub(crate) fn is_sensible(self, view: View, task: Task) -> bool {
        match self.action {
            Action::Stay => self.colour as i8 != view.own(),
            Action::Stop if !task.is_contest() => true,
            Action::Stop => self.colour == 1 || self.colour == 0 && !view.is_start() && !view.is_goal(),
            action => action.fits(view),
        }
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.colour, self.action.letter())
    }
}

/// An instruction with a hole for its colour, its action or both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Partial {
    pub colour: Option<u8>,
    pub action: Option<Action>,
}

impl Partial {
    pub fn allows(self, instruction: Instruction) -> bool {
        self.colour.is_none_or(|colour| colour == instruction.colour)
            && self.action.is_none_or(|action| action == instruction.action)
    }
}

impl fmt::Display for Partial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let colour = self.colour.map_or("?".into(), |colour| colour.to_string());
        write!(f, "{colour} {}", self.action.map_or('?', Action::letter))
    }
}
