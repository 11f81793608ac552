//! Entries that look out of place, whatever any run does.
//!
//! A table comes from a short program, so an entry is like most of those whose views differ from its
//! own on one side. If `0 -1 3 0 -1` says `4 S` where its 30 neighbours say `3 S`, it is an outlier.
//! Finding one needs no passing run, so faults cannot hide each other from this.

use crate::model::{EDGE, Instruction, MAX_COLOUR, Table, Task, View, WALL};
use crate::rules::Palette;

/// An entry with fewer neighbours than this is not judged.
const LEAST_NEIGHBOURS: usize = 11;
/// An entry is an outlier if at most one neighbour in this many agrees.
const ODDS: usize = 6;

pub fn is_outlier(table: &Table, view: View) -> bool {
    let Some(it) = table.get(view) else { return false };
    let beside = (1..5).flat_map(|place| (EDGE..=MAX_COLOUR as i8).map(move |value| view.with(place, value)));
    let others: Vec<Instruction> = beside.filter(|&other| other != view).filter_map(|other| table.get(other)).collect();
    others.len() >= LEAST_NEIGHBOURS && ODDS * others.iter().filter(|&&other| other == it).count() <= others.len()
}

/// What the table answers to `view` turned or mirrored, turned back; none unless those outvote its own entry.
///
/// A program mostly treats the four directions alike, except on the start and the goal.
pub fn images(table: &Table, palette: &Palette, view: View, task: Task) -> Vec<Instruction> {
    if view.is_start() || view.is_goal() {
        return Vec::new();
    }
    let image = |code: usize| {
        let there: [usize; 4] = std::array::from_fn(|side| (if code < 4 { side } else { 4 - side } + code) % 4);
        let mut image = palette.image(view, there);
        if image.is_start() || image.is_goal() {
            image = View(image.0.map(|value| if value == EDGE { WALL } else { value }));
        }
        Some(palette.carried_back(table.get(image).filter(|_| image != view)?, there))
    };
    let (same, others): (Vec<Instruction>, Vec<Instruction>) =
        (1..8).filter_map(image).filter(|it| it.is_sensible(view, task)).partition(|&it| Some(it) == table.get(view));
    // One image may share the fault: the mirror that keeps the faulty side in place.
    if same.len() <= 1 && others.len() >= 3 { others } else { Vec::new() }
}
