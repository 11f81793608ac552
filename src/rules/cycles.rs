//! Finds three colours with which a table counts modulo 3.
//!
//! Counting every colour of a view on by one then mostly counts the answer on too, and leaves the move as it is.

use crate::control::Control;
use crate::model::{Instruction, Table, View};
use rand::seq::IteratorRandom;

const SAMPLE: usize = 600;
/// The share of the answers that must go along.
const LEAST_SHARE: f64 = 0.4;

/// The likeliest cycle among `colours`, in ascending order.
pub fn find_cycle(table: &Table, colours: &[u8]) -> Option<[u8; 3]> {
    let top = table.z_star();
    let agreement = |cycle: [u8; 3]| {
        let place = |colour: u8| cycle.iter().position(|&label| label == colour);
        let next = |colour: u8| place(colour).map_or(colour, |place| cycle[(place + 1) % 3]);
        // Only a move onto a label tells a cycle from colours that are merely alike.
        let telling = |(view, it): &(View, Instruction)| {
            let onto = it.action.side().map(|side| view.side(side) as u8);
            view.can_occur() && view.is_within(top) && place(view.own() as u8).and(onto.and_then(place)).is_some()
        };
        let sample = table.entries().filter(telling).choose_multiple(&mut Control::default().random(0), SAMPLE);
        let agrees = |&&(view, it): &&(View, Instruction)| {
            let counted_on = View(view.0.map(|value| next(value as u8) as i8));
            table.get(counted_on) == Some(Instruction { colour: next(it.colour), ..it })
        };
        sample.iter().filter(agrees).count() as f64 / SAMPLE as f64
    };
    // People number a cycle in one run.
    let runs = colours.windows(3).filter(|run| run[2] == run[0] + 2).map(|run| [run[0], run[1], run[2]]);
    let best = runs.map(|cycle| (agreement(cycle), cycle)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best.0 >= LEAST_SHARE).then_some(best.1)
}
