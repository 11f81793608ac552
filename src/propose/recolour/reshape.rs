//! Changes that alter a table's walk a little, in the hope that a colour can then go.

use crate::engine::Problem;
use crate::model::{Action, Instruction, Table, View};
use crate::verify::Verdict;
use rustc_hash::FxHashMap;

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

/// Ways to do with one colour less, the most promising first: each merges a colour into another,
/// or drops it, and leaves out the entries that clash. Each comes with its name.
pub fn forced(table: &Table, verdict: &Verdict) -> Vec<(String, Problem)> {
    let top = table.z_star();
    let read: Vec<(View, Instruction)> =
        verdict.reached.keys().filter_map(|&view| Some((view, table.get(view)?))).collect();
    let mut ways = Vec::new();
    for (gone, into) in (2..=top).flat_map(|gone| (0..gone).map(Some).chain([None]).map(move |into| (gone, into))) {
        let rename = |colour: u8| if colour == gone { into } else { Some(colour - u8::from(colour > gone)) };
        let (mut entries, mut lost): (FxHashMap<View, Option<Instruction>>, usize) = Default::default();
        for &(view, it) in &read {
            let values: Option<Vec<i8>> = view
                .0
                .iter()
                .map(|&value| if value < 0 { Some(value) } else { rename(value as u8).map(|colour| colour as i8) })
                .collect();
            let Some(view) = values.and_then(|values| values.try_into().ok()).map(View) else {
                lost += 1;
                continue;
            };
            let it = rename(it.colour).map(|colour| Instruction { colour, ..it }).filter(|it| it.is_sensible(view));
            entries.entry(view).and_modify(|old| *old = old.filter(|&old| Some(old) == it)).or_insert(it);
        }
        lost += entries.values().filter(|it| it.is_none()).count() * 2;
        ways.push((
            lost,
            into.map_or(format!("dropping colour {gone}"), |into| format!("merging colour {gone} into {into}")),
            entries,
        ));
    }
    ways.sort_by_key(|way| way.0);
    let rarest = ways.iter().position(|way| way.1.starts_with("dropping")).unwrap_or(0);
    ways[rarest.min(2)..=rarest].rotate_right(1);
    let problem = |entries: FxHashMap<View, Option<Instruction>>| Problem {
        given: entries.into_iter().filter_map(|(view, it)| Some((view, it?))).collect(),
        top: top - 1,
        ..Problem::default()
    };
    ways.into_iter().take(8).map(|(_, name, entries)| (name, problem(entries))).collect()
}
