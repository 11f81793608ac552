//! What the pieces of a rule mean, written plainly and apart from the searches' own reading.

use crate::model::{Action, EDGE, View};
use crate::rules::{Act, Amount, Condition, Paint, Palette, Piece, Test, Way};

/// What a piece that matches comes to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// The side that is `it` afterwards.
    Holds(Option<usize>),
    Paints(u8),
    Does(Action),
}

/// `None` if `piece` keeps its rule from matching `view`.
pub fn effect(piece: Piece, view: View, it: Option<usize>, palette: &Palette) -> Option<Effect> {
    let [own, w, s, e, n] = view.0;
    let member = |set: u32, value: i8| set >> (value + 2) & 1 == 1;
    let pointing =
        |value: i8| palette.arrows().find_map(|arrows| arrows.iter().position(|&arrow| arrow as i8 == value));
    let side = |way: Way| match way {
        Way::Fixed(turns) => Some(turns as usize % 4),
        Way::Own(turns) => Some((pointing(own)? + turns as usize) % 4),
        Way::It(turns) => Some((it? + turns as usize) % 4),
    };
    // The own label, the next and the previous.
    let relatives = palette.cycles.iter().find_map(|(_, labels)| {
        let place = labels.iter().position(|&label| label as i8 == own)?;
        Some([place, place + 1, place + labels.len() - 1].map(|place| labels[place % labels.len()]))
    });
    let passes = |side: usize, test: Test| {
        let value = [w, s, e, n][side];
        let inward = member(test.inward, value) && pointing(value) == Some((side + 2) % 4);
        let outward = member(test.outward, value) && pointing(value) == Some(side);
        let related =
            relatives.is_some_and(|labels| (0..3).any(|i| test.related >> i & 1 == 1 && labels[i] as i8 == value));
        (member(test.values, value) || inward || outward || related) != test.negated
    };
    let holds = match piece {
        Piece::Paint(Paint::Keep) => return Some(Effect::Paints(own as u8)),
        Piece::Paint(Paint::Colour(colour)) => return Some(Effect::Paints(colour)),
        Piece::Paint(Paint::Arrow(arrows, way)) => return Some(Effect::Paints(arrows[side(way)?])),
        Piece::Paint(Paint::Relative(relation, _)) => return Some(Effect::Paints(relatives?[relation as usize])),
        Piece::Act(Act::Stay) => return Some(Effect::Does(Action::Stay)),
        Piece::Act(Act::Stop) => return Some(Effect::Does(Action::Stop)),
        Piece::Act(Act::Go(way)) => return Some(Effect::Does(Action::toward(side(way)?))),
        Piece::Condition(Condition::First(order, test)) => {
            let first = order.into_iter().filter_map(side).find(|&side| passes(side, test))?;
            return Some(Effect::Holds(Some(first)));
        }
        Piece::Condition(Condition::Own(values)) => member(values, own),
        Piece::Condition(Condition::Start(wanted)) => (w == EDGE && n == EDGE) == wanted,
        Piece::Condition(Condition::Goal(wanted)) => (s == EDGE && e == EDGE) == wanted,
        Piece::Condition(Condition::Side(way, test)) => passes(side(way)?, test),
        Piece::Condition(Condition::Count(amount, sides, test)) => {
            let count = (0..4).filter(|&side| sides >> side & 1 == 1 && passes(side, test)).count();
            match amount {
                Amount::None => count == 0,
                Amount::Some => count > 0,
                Amount::One => count == 1,
                Amount::AtMostOne => count <= 1,
                Amount::Many => count > 1,
            }
        }
    };
    holds.then_some(Effect::Holds(it))
}
