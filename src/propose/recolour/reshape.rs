//! Changes that alter a table's walk a little, in the hope that a colour can then go.

use crate::control::Control;
use crate::model::{Action, EDGE, Instruction, Maze, Table, View};
use crate::sim::Runner;
use crate::sorting::Sort;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// The table that does at once whatever `table` would do after staying and repainting.
pub fn without_stays(table: &Table) -> Table {
    let settled = |view: View, it: Instruction| {
        let steps = std::iter::successors(Some(it), |it| {
            (it.action == Action::Stay).then(|| table.get(view.with(0, it.colour as i8)))?
        });
        steps.take(21).last().filter(|last| last.action != Action::Stay).unwrap_or(it)
    };
    table.entries().map(|(view, it)| (view, settled(view, it))).collect()
}

/// A table with one colour fewer, which no longer passes.
pub struct Merge {
    pub name: String,
    pub table: Table,
}

/// How often runs read each view of a table, and each value beside each own colour.
struct Habits {
    reads: FxHashMap<View, u32>,
    beside: Vec<[f32; 22]>,
}

impl Habits {
    fn of(table: &Table, mazes: &[Maze], control: &Control) -> Habits {
        let mut habits = Habits { reads: FxHashMap::default(), beside: vec![[0.01; 22]; table.z_star() as usize + 1] };
        let mut runner = Runner::new(table.z_star(), control);
        for maze in mazes {
            runner.forget();
            runner.run(maze, |view| {
                *habits.reads.entry(view).or_default() += 1;
                for side in 0..4 {
                    habits.beside[view.own() as usize][(view.side(side) - EDGE) as usize] += 1.0;
                }
                table.get(view)
            });
        }
        habits
    }

    /// Orders views from the rarest: by their reads, and those that were not read by how usual their neighbours are.
    fn rank(&self, view: View) -> (u32, f32) {
        let beside = &self.beside[view.own() as usize];
        let total: f32 = beside.iter().sum();
        let chance: f32 = (0..4).map(|side| beside[(view.side(side) - EDGE) as usize] / total).product();
        (self.reads.get(&view).copied().unwrap_or(0), total * chance)
    }
}

/// The `count` ways to merge one colour into another that spoil the fewest runs, the best first.
///
/// After merging 7 into 1, the views `1 6 0 -1 -1` and `7 6 0 -1 -1` are one. It keeps the instruction of
/// whichever `mazes` read more often, and the runs that read the other are for a repair to mend.
pub fn merges(table: &Table, mazes: &[Maze], count: usize, control: &Control) -> Vec<Merge> {
    let (top, habits) = (table.z_star(), Habits::of(table, mazes, control));
    let merged = |gone: u8, into: u8, view: View| {
        let rename = |colour: u8| if colour == gone { into } else { colour - u8::from(colour > gone) };
        let it = table.get(view)?;
        let view = View(view.0.map(|value| if value < 0 { value } else { rename(value as u8) as i8 }));
        Some((view, Instruction { colour: rename(it.colour), ..it }))
    };
    let mut read: Vec<View> = habits.reads.keys().copied().collect();
    read.order_by_key(|view| (Reverse(habits.reads[view]), *view));
    let spoilt = |&(gone, into): &(u8, u8)| {
        let (mut kept, mut spoilt) = (FxHashMap::default(), 0);
        for &old in &read {
            if merged(gone, into, old).is_some_and(|(view, it)| *kept.entry(view).or_insert(it) != it) {
                spoilt += habits.reads[&old];
            }
        }
        spoilt
    };
    let named = mazes.first().map_or(1, |maze| maze.task().highest_named());
    let mut pairs: Vec<(u8, u8)> = (named + 1..=top).flat_map(|gone| (0..gone).map(move |into| (gone, into))).collect();
    pairs.order_by_key(spoilt);
    let merge = |(gone, into): (u8, u8)| {
        let mut best: FxHashMap<View, ((u32, f32), Instruction)> = FxHashMap::default();
        for old in View::occurring(top) {
            let Some((view, it)) = merged(gone, into, old) else { continue };
            let rank = habits.rank(old);
            if best.get(&view).is_none_or(|(other, _)| rank > *other) {
                best.insert(view, (rank, it));
            }
        }
        let table = best.into_iter().map(|(view, (_, it))| (view, it)).collect();
        Merge { name: format!("merging colour {gone} into {into}"), table }
    };
    pairs.into_iter().take(count).map(merge).collect()
}
