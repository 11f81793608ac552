//! The sides of a cell, and where a step goes.

use crate::model::Action;
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Side {
    #[serde(rename = "W")]
    West,
    #[serde(rename = "S")]
    South,
    #[serde(rename = "E")]
    East,
    #[serde(rename = "N")]
    North,
}

impl Side {
    /// In the order of a view.
    pub const ALL: [Side; 4] = [Side::West, Side::South, Side::East, Side::North];

    pub fn of(action: Action) -> Option<Side> {
        action.side().map(|side| Side::ALL[side])
    }

    pub fn opposite(self) -> Side {
        Side::ALL[self as usize ^ 2]
    }

    /// Whether it is towards the goal's corner.
    pub fn is_forward(self) -> bool {
        matches!(self, Side::South | Side::East)
    }

    pub fn is_horizontal(self) -> bool {
        matches!(self, Side::West | Side::East)
    }
}

impl<T> Index<Side> for [T; 4] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 4] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// Where an action takes the robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Heading {
    Stay,
    Stop,
    Up,
    Down,
    Blocked,
}
