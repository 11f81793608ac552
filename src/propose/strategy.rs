//! A known strategy as evidence: renamed to agree with the given entries, trusted as far as it does.

use crate::control::Control;
use crate::engine::Advice;
use crate::model::{Instruction, Table, View};
use rand::seq::{IndexedRandom, SliceRandom};
use std::sync::Arc;

fn renamed(view: View, names: &[u8]) -> View {
    View(view.0.map(|value| names.get(value as usize).map_or(value, |&name| name as i8)))
}

/// `None` if the strategy needs more than `top` colours or agrees with too little of `given`.
pub fn advice(strategy: &Table, given: &Table, top: u8, control: &Control) -> Advice {
    if strategy.z_star() > top {
        return None;
    }
    let mut random = control.random(0x57a7);
    let entries: Vec<_> = given
        .entries()
        .filter(|(view, it)| view.can_occur() && view.highest() <= top as i8 && it.colour <= top)
        .collect();
    let sample: Vec<_> = entries.choose_multiple(&mut random, 600).copied().collect();
    // `names` takes the table's colours to the strategy's. Right actions alone guide the climb.
    let agreement = |names: &[u8]| {
        let answers = sample.iter().filter_map(|&(view, it)| Some((strategy.get(renamed(view, names))?, it)));
        answers.filter(|(theirs, ours)| theirs.action == ours.action).fold((0, 0), |(whole, half), (theirs, ours)| {
            (whole + usize::from(theirs.colour == names[ours.colour as usize]), half + 1)
        })
    };
    let merit = |names: &[u8]| Some(agreement(names)).map_or(0, |(whole, half)| 2 * whole + half);
    let mut names: Vec<u8> = (0..=top).collect();
    let mut best = (merit(&names), names.clone());
    for _ in 0..if top > 2 { 30 } else { 0 } {
        let swapped = |names: &[u8], i, j| {
            let mut names = names.to_vec();
            names.swap(i, j);
            (merit(&names), names)
        };
        let pairs = || (2..=top as usize).flat_map(|i| (2..i).map(move |j| (i, j)));
        while let Some((_, better)) =
            pairs().map(|(i, j)| swapped(&names, i, j)).max().filter(|next| next.0 > merit(&names))
        {
            names = better;
        }
        if merit(&names) > best.0 {
            best = (merit(&names), names.clone());
        }
        names[2..].shuffle(&mut random);
    }
    let names = &best.1;
    let share = (agreement(&best.1).0 as f32 + 0.01) / (sample.len() as f32 + 0.01);
    let back =
        |it: Instruction| Some(Instruction { colour: names.iter().position(|&name| name == it.colour)? as u8, ..it });
    (share > 0.6).then(|| {
        (Arc::new(Table::from_fn(top, |view| back(strategy.get(renamed(view, names))?))), 20.0 * share.powi(4))
    })
}
