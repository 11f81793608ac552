//! Entries that look out of place, whatever any run does.
//!
//! A table comes from a short program that treats the four directions alike, up to the order in
//! which it tries them. So an entry should agree with some of its *images*: the answers to the same
//! view turned or mirrored, turned back.

use crate::control::Control;
use crate::model::{Action, EDGE, Instruction, MAX_COLOUR, Table, View, WALL};
use crate::rules::Palette;
use std::collections::BTreeMap;

/// What some entries with one own colour have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Answer(Option<Instruction>),
    /// A side, and the value there.
    Neighbour(usize, i8),
}

impl Cause {
    pub fn describes(self, view: View, table: &Table) -> bool {
        match self {
            Cause::Answer(answer) => table.get(view) == answer,
            Cause::Neighbour(side, value) => view.side(side) == value,
        }
    }
}

/// Finds the outliers of one table.
#[derive(Clone, Copy)]
pub struct Outliers<'a> {
    pub table: &'a Table,
    pub palette: &'a Palette,
    pub top: u8,
}

impl Outliers<'_> {
    /// `value` with its arrow, if it is one, sent where `sides` sends its direction.
    fn turned(&self, value: i8, sides: [usize; 4]) -> i8 {
        let turn = |arrows: [u8; 4]| Some(arrows[sides[arrows.iter().position(|&arrow| arrow as i8 == value)?]] as i8);
        self.palette.arrows().find_map(turn).unwrap_or(value)
    }

    /// Edges that would make an image the start or the goal count as obstacles.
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

    /// The sensible answers among the images of `view`. The start and the goal have none.
    pub fn options(&self, view: View) -> Vec<Instruction> {
        let images = self.images(view).filter(|_| !view.is_start() && !view.is_goal());
        let mut options: Vec<Instruction> =
            images.flatten().filter(|it| it.is_sensible(view) && it.colour <= self.top).collect();
        options.sort_unstable();
        options.dedup();
        options
    }

    /// Whether the images of `view` are against its entry.
    pub fn is_outvoted(&self, view: View) -> bool {
        let answer = self.table.get(view);
        let (mut same, mut others) = (0, 0);
        for image in self.images(view) {
            same += usize::from(image == answer);
            others += usize::from(image != answer && image.is_some_and(|it| it.is_sensible(view)));
        }
        // One image may share the fault: the mirror that keeps the faulty side in place.
        same <= 1 && others >= 3 && !view.is_start() && !view.is_goal()
    }

    /// The views that can occur with this own colour.
    pub fn views_with(&self, own: i8) -> impl Iterator<Item = View> + use<> {
        View::occurring(self.top).take_while(|view| view.own() == 0).map(move |view| view.with(0, own))
    }

    /// What many outliers with this own colour have in common, the best explanation first.
    pub fn causes(&self, own: i8, control: &Control) -> Vec<Cause> {
        let of = |view: View| {
            (0..4).map(move |side| Cause::Neighbour(side, view.side(side))).chain([Cause::Answer(self.table.get(view))])
        };
        let count = |views: &[View]| {
            let mut counts: BTreeMap<Cause, usize> = BTreeMap::new();
            views.iter().flat_map(|&view| of(view)).for_each(|cause| *counts.entry(cause).or_default() += 1);
            counts
        };
        let views: Vec<View> = self.views_with(own).collect();
        let outvoted =
            |views: &&[View]| views.iter().copied().filter(|&view| self.is_outvoted(view)).collect::<Vec<_>>();
        let (mut left, sizes) =
            (control.each(&views.chunks(4096).collect::<Vec<_>>(), outvoted).concat(), count(&views));
        let mut causes = Vec::new();
        // A good cause explains many outliers, and few entries that are none.
        let merit = |&(cause, explained): &(Cause, usize)| explained * explained * 1000 / sizes[&cause];
        while let Some((cause, _)) = count(&left)
            .into_iter()
            .max_by_key(merit)
            .filter(|best| best.1 >= 8 && 20 * best.1 >= sizes[&best.0] && causes.len() < 4)
        {
            left.retain(|&view| !cause.describes(view, self.table));
            causes.push(cause);
        }
        causes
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
