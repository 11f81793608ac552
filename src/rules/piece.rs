//! The parts of a rule, one at a time, as sketches and encodings need them.

use super::rule::{Act, Condition, Paint, Scene, Test, Way};

/// The meaning of the text between two commas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Condition(Condition),
    Paint(Paint),
    Act(Act),
}

impl Piece {
    /// The effect of a condition that holds and leaves `it` unset.
    pub const NO_IT: u8 = 4;

    /// What the piece makes of a scene: the side that is `it` afterwards, the colour, or the
    /// action's number. `None` if it keeps its rule from matching.
    #[inline]
    pub fn effect(&self, mut scene: Scene) -> Option<u8> {
        match *self {
            Piece::Condition(condition) => {
                scene.check(&condition).then(|| scene.it.map_or(Piece::NO_IT, |side| side as u8))
            }
            Piece::Paint(paint) => scene.colour(paint),
            Piece::Act(act) => scene.action(act).map(|action| action as u8),
        }
    }

    /// What the piece asks of a neighbour, if anything.
    pub fn test(&self) -> Option<Test> {
        match *self {
            Piece::Condition(Condition::Side(_, test) | Condition::First(_, test) | Condition::Count(_, _, test)) => {
                Some(test)
            }
            _ => None,
        }
    }

    /// Whether the piece has no effect at all unless a `first` before it has found a side.
    pub fn needs_it(&self) -> bool {
        match *self {
            Piece::Condition(Condition::First(order, _)) => order.iter().all(|way| matches!(way, Way::It(_))),
            Piece::Condition(Condition::Side(way, _))
            | Piece::Paint(Paint::Arrow(_, way))
            | Piece::Act(Act::Go(way)) => matches!(way, Way::It(_)),
            _ => false,
        }
    }

    /// Whether the piece names a side `it`.
    pub fn binds(&self) -> bool {
        matches!(self, Piece::Condition(Condition::First(..)))
    }

    /// False for a paint above `top`.
    pub fn fits(&self, top: u8) -> bool {
        !matches!(self, Piece::Paint(paint) if paint.highest() > top)
    }
}
