//! Finds the colours that a table uses as arrows.
//!
//! On any side, three colours of a family mean much the same, "points elsewhere", and the fourth
//! stands apart. So families show in how often swapping two colours changes the instruction.

use super::palette::Arrows;
use super::rule::Way;
use super::vocabulary::compass_orders;
use crate::control::Control;
use crate::model::{Table, View};
use crate::sorting::Sort;
use rand::seq::IndexedRandom;

const SAMPLE: usize = 3000;
/// How far a family's odd colours must stand apart, as a share of the sampled views.
const MARGIN: f64 = 0.02;

pub fn find_arrows(table: &Table) -> Vec<Arrows> {
    let colours = table.z_star() as usize + 1;
    let entries: Vec<_> =
        table.entries().filter(|(view, _)| view.can_occur() && view.highest() < colours as i8).collect();
    let sample: Vec<_> = entries.choose_multiple(&mut Control::default().random(0), SAMPLE).copied().collect();
    let apart: Vec<_> =
        (0..4).map(|side| differences(table, sample.iter().map(|entry| entry.0), side, colours)).collect();
    let margin = |family: &Arrows, side: usize| {
        let [odd, a, b, c] = [2, 3, 0, 1].map(|turn| family[(side + turn) % 4] as usize);
        let apart = &apart[side];
        (apart[odd][a] + apart[odd][b] + apart[odd][c] - apart[a][b] - apart[a][c] - apart[b][c]) / 3.0
            - 2.0 * apart[a][b].min(apart[a][c]).min(apart[b][c])
    };
    let tuples = (0..colours.pow(4)).map(|code| [0, 1, 2, 3].map(|place| (code / colours.pow(place) % colours) as u8));
    let distinct = tuples.filter(|family: &Arrows| (0..4).all(|i| family[i] > 0 && !family[..i].contains(&family[i])));
    let mut scored: Vec<(f64, Arrows)> =
        distinct.map(|family| ((0..4).map(|side| margin(&family, side)).sum::<f64>() / 4.0, family)).collect();
    scored.retain(|(score, family)| {
        *score > MARGIN / 4.0 && (0..4).filter(|&side| margin(family, side) > 0.0).count() >= 3
    });
    // Two families can be crossed with no loss; people number each family in one run.
    for (score, family) in &mut scored {
        *score *= if family.iter().all(|a| family.iter().all(|b| a.abs_diff(*b) < 4)) { 1.5 } else { 1.0 }
    }
    scored.order_by(|a, b| b.0.total_cmp(&a.0));
    let mut families: Vec<Arrows> = Vec::new();
    for (_, family) in scored {
        if !families.iter().flatten().any(|colour| family.contains(colour)) {
            families.push(family);
        }
    }
    families.sort_unstable();
    families
}

/// For each two colours, the share of `views` on which swapping them on `side` matters.
fn differences(table: &Table, views: impl Iterator<Item = View>, side: usize, colours: usize) -> Vec<Vec<f64>> {
    let mut counts = vec![vec![0.0; colours]; colours];
    let mut total = 1.0;
    for view in views.filter(|view| view.side(side) >= 0) {
        let answers: Vec<_> = (0..colours).map(|colour| table.get(view.with(1 + side, colour as i8))).collect();
        for (row, a) in counts.iter_mut().zip(&answers) {
            for (count, b) in row.iter_mut().zip(&answers) {
                *count += f64::from(a.is_some() && b.is_some() && a != b);
            }
        }
        total += 1.0;
    }
    for count in counts.iter_mut().flatten() {
        *count /= total;
    }
    counts
}

/// How far a colour's signs must favour a side, and the most that one colour counts for.
const LEAST_EVIDENCE: f64 = 0.12;
const MOST_EVIDENCE: f64 = 0.3;

/// A second opinion, for a table whose fault blurs a family: a colour points east if the robot tends to
/// go east on it and after painting it, and west when its west neighbour has it. People number their
/// families in one block and one order, so only such are tried.
pub fn arrows_by_moves(table: &Table) -> Vec<Arrows> {
    let evidence = evidence(table);
    let (mut best, mut most) = (Vec::new(), 0.0);
    for first in 1..evidence.len() {
        for count in 1..=(evidence.len() - first) / 4 {
            for (order, interleaved) in compass_orders().flat_map(|order| [(order, false), (order, true)]) {
                let rank = |side: u8| order.iter().position(|&way| way == Way::Fixed(side)).unwrap_or(0);
                let offset =
                    |family, side| if interleaved { count * rank(side) + family } else { 4 * family + rank(side) };
                let families: Vec<Arrows> =
                    (0..count).map(|family| [0, 1, 2, 3].map(|side| (first + offset(family, side)) as u8)).collect();
                let pointing = families.iter().flat_map(|family| family.iter().zip(0..));
                let score: f64 = pointing
                    .map(|(&colour, side): (&u8, usize)| {
                        evidence[colour as usize][side].min(MOST_EVIDENCE) - LEAST_EVIDENCE
                    })
                    .sum();
                if score > most {
                    (best, most) = (families, score);
                }
            }
        }
    }
    best
}

/// For each colour and side, how much more than usual the moves say that it points there.
fn evidence(table: &Table) -> Vec<[f64; 4]> {
    let top = table.z_star();
    // For each colour, side and sign: the entries that have the sign, and those whose move bears it out.
    let mut counts = vec![[[(1.0, 0.0); 3]; 4]; top as usize + 1];
    for (view, it) in table.entries().filter(|(view, _)| view.is_within(top)) {
        let Some(moved) = it.action.side() else { continue };
        for (side, behind) in [(0, 2), (1, 3), (2, 0), (3, 1)] {
            let painted = if it.colour as i8 == view.own() { -1 } else { it.colour as i8 };
            for (sign, (colour, expected)) in
                [(view.own(), side), (painted, side), (view.side(behind), behind)].into_iter().enumerate()
            {
                if colour >= 0 {
                    let (cases, borne_out) = &mut counts[colour as usize][side][sign];
                    *cases += 1.0;
                    *borne_out += f64::from(moved == expected);
                }
            }
        }
    }
    let share = |signs: [(f64, f64); 3]| signs.iter().map(|(cases, borne_out)| borne_out / cases).sum::<f64>();
    let centred = |row: [f64; 4]| row.map(|value| value - row.iter().sum::<f64>() / 4.0);
    let rows: Vec<[f64; 4]> = counts.into_iter().map(|sides| centred(sides.map(share))).collect();
    // Every table prefers some sides.
    let usual: [f64; 4] = std::array::from_fn(|side| rows.iter().map(|row| row[side]).sum::<f64>() / rows.len() as f64);
    rows.iter().map(|row| std::array::from_fn(|side| row[side] - usual[side])).collect()
}
