//! A known strategy as evidence: renamed to agree with the given entries, trusted as far as it does.
//! Also the renamings under which a table agrees with itself.

use crate::control::Control;
use crate::engine::Advice;
use crate::model::{Instruction, Table, View};
use rand::seq::{IndexedRandom, SliceRandom};
use std::sync::Arc;

pub fn renamed(view: View, names: &[u8]) -> View {
    View(view.0.map(|value| names.get(value as usize).map_or(value, |&name| name as i8)))
}

/// The other namings of colours 2 to `top` under which `table` nearly is itself, as when it counts modulo 3.
pub fn symmetries(table: &Table, top: u8, control: &Control) -> Vec<Vec<u8>> {
    let entries: Vec<_> =
        table.entries().filter(|(view, it)| view.can_occur() && view.is_within(top) && it.colour <= top).collect();
    let sample: Vec<_> = entries.choose_multiple(&mut control.random(0x5133), 200).copied().collect();
    let keeps = |names: &Vec<u8>| {
        let differs = |&&(view, it): &&(View, Instruction)| {
            table.get(renamed(view, names)) != Some(Instruction { colour: names[it.colour as usize], ..it })
        };
        sample.len() == 200 && sample.iter().filter(differs).nth(20).is_none()
    };
    let extend = |all: Vec<Vec<u8>>, colour: u8| {
        all.iter()
            .flat_map(|names| (2..=names.len()).map(move |at| [&names[..at], &[colour], &names[at..]].concat()))
            .collect()
    };
    let namings: Vec<Vec<u8>> = (2..=top).filter(|_| top <= 9).fold(vec![vec![0, 1]], extend);
    namings.into_iter().filter(|names| !names.is_sorted() && keeps(names)).take(5).collect()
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
