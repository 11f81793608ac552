//! Entries that look out of place, whatever any run does.
//!
//! A table comes from a short program that treats the four directions alike, up to the order in
//! which it tries them. So an entry should agree with some of its *images*: the answers to the same
//! view turned or mirrored, turned back.

use crate::model::{Action, EDGE, Instruction, MAX_COLOUR, Table, View, WALL};
use crate::rules::Palette;

/// Finds the outliers of one table.
#[derive(Clone, Copy)]
pub struct Outliers<'a> {
    pub table: &'a Table,
    pub palette: &'a Palette,
}

impl Outliers<'_> {
    /// `value` with its arrow, if it is one, sent where `sides` sends its direction.
    fn turned(&self, value: i8, sides: [usize; 4]) -> i8 {
        let turn = |arrows: [u8; 4]| Some(arrows[sides[arrows.iter().position(|&arrow| arrow as i8 == value)?]] as i8);
        self.palette.arrows().find_map(turn).unwrap_or(value)
    }

    /// The images of `view`, which is no corner that the problem singles out.
    fn images(&self, view: View) -> impl Iterator<Item = Option<Instruction>> {
        (1..8).filter_map(move |code| {
            let sides: [usize; 4] = std::array::from_fn(|side| (if code < 4 { side } else { 4 - side } + code) % 4);
            let mut back = [0; 4];
            let mut image = view.with(0, self.turned(view.own(), sides));
            for side in 0..4 {
                back[sides[side]] = side;
                image.0[1 + sides[side]] = self.turned(view.side(side), sides);
            }
            if image.is_start() || image.is_goal() {
                image = View(image.0.map(|value| if value == EDGE { WALL } else { value }));
            }
            let turned_back = |it: Instruction| Instruction {
                colour: self.turned(it.colour as i8, back) as u8,
                action: it.action.side().map_or(it.action, |side| Action::toward(back[side])),
            };
            (image != view).then(|| self.table.get(image).map(turned_back))
        })
    }

    /// If the entry for `view` is outvoted by its images, the answers that they give.
    pub fn outvoted(&self, view: View) -> Option<Vec<Instruction>> {
        if view.is_start() || view.is_goal() {
            return None;
        }
        let answer = self.table.get(view);
        let (same, others): (Vec<_>, Vec<_>) = self.images(view).partition(|&image| image == answer);
        let mut others: Vec<Instruction> = others.into_iter().flatten().filter(|it| it.is_sensible(view)).collect();
        // One image may share the fault: the mirror that keeps the faulty side in place.
        (same.len() <= 1 && others.len() >= 3 * same.len().max(1)).then(|| {
            others.sort_unstable();
            others.dedup();
            others
        })
    }

    /// Whether the entry is unlike nearly all of the many whose views differ from its own on one side.
    pub fn is_isolated(&self, view: View) -> bool {
        let Some(it) = self.table.get(view) else { return false };
        let beside = (1..5).flat_map(|place| (EDGE..=MAX_COLOUR as i8).map(move |value| view.with(place, value)));
        let others: Vec<Instruction> =
            beside.filter(|&other| other != view).filter_map(|other| self.table.get(other)).collect();
        others.len() > 10 && 6 * others.iter().filter(|&&other| other == it).count() <= others.len()
    }
}
