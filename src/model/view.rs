use serde::{Deserialize, Serialize};
use std::fmt;

/// What a cell outside the grid reads.
pub const EDGE: i8 = -2;
/// What an obstacle reads.
pub const WALL: i8 = -1;
/// The highest colour that the contest allows.
pub const MAX_COLOUR: u8 = 19;
/// Sides are numbered 0 to 3 in this order everywhere; adding one turns left.
pub const SIDE_NAMES: [char; 4] = ['W', 'S', 'E', 'N'];

/// A set of cell values: bit `value + 2` stands for `value`.
pub type Values = u32;

pub const fn only(value: i8) -> Values {
    1 << (value + 2)
}

/// What the robot sees: `[own, W, S, E, N]`, each −2 (outside), −1 (obstacle) or a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct View(pub [i8; 5]);

impl View {
    pub(crate) fn own(self) -> i8 {
        self.0[0]
    }

    pub(crate) fn side(self, side: usize) -> i8 {
        self.0[1 + side]
    }

    pub(crate) fn with(mut self, place: usize, value: i8) -> View {
        self.0[place] = value;
        self
    }

    pub(crate) fn is_start(self) -> bool {
        self.side(0) == EDGE && self.side(3) == EDGE
    }

    pub(crate) fn is_goal(self) -> bool {
        self.side(1) == EDGE && self.side(2) == EDGE
    }

    pub(crate) fn highest(self) -> i8 {
        self.0.into_iter().fold(EDGE, i8::max)
    }

    /// Whether this is a view from a free cell with colours up to `top`.
    pub(crate) fn is_within(self, top: u8) -> bool {
        self.own() >= 0 && self.0.iter().all(|value| (EDGE..=top as i8).contains(value))
    }

    /// Whether a maze of some task has a cell that could look like this: free, and not between two opposite edges.
    pub(crate) fn can_occur(self) -> bool {
        let between_edges = |side| self.side(side) == EDGE && self.side(side + 2) == EDGE;
        self.own() >= 0 && !between_edges(0) && !between_edges(1)
    }

    /// Whether no neighbour is free. That is never so in the contest.
    pub(crate) fn is_walled_in(self) -> bool {
        (0..4).all(|side| self.side(side) < 0)
    }

    /// Those of [`View::all`] that can occur.
    pub(crate) fn occurring(top: u8) -> impl Iterator<Item = View> {
        View::all(top).filter(|view| view.can_occur())
    }

    /// Every view from a free cell with colours up to `top`, in ascending order.
    pub(crate) fn all(top: u8) -> impl Iterator<Item = View> {
        let top = top as i8;
        let mut next = Some(View([0, EDGE, EDGE, EDGE, EDGE]));
        std::iter::from_fn(move || {
            let view = next?;
            next = (0..5).rev().find(|&place| view.0[place] < top).map(|place| {
                let mut after = view.with(place, view.0[place] + 1);
                after.0[place + 1..].fill(EDGE);
                after
            });
            Some(view)
        })
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [own, w, s, e, n] = self.0;
        write!(f, "{own} {w} {s} {e} {n}")
    }
}
