//! Entries that look out of place, whatever any run does.
//!
//! A table comes from a short program, so an entry is like most of those whose views differ from its
//! own on one side. If `0 -1 3 0 -1` says `4 S` where its 30 neighbours say `3 S`, it is an outlier.
//! Finding one needs no passing run, so faults cannot hide each other from this.

use crate::model::{EDGE, Instruction, MAX_COLOUR, Table, View};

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
