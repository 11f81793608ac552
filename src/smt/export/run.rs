//! A run, unrolled, and the demand that it pass.

use super::script::{PLACES, Script, cases, joined, vector};
use crate::document::Document;
use crate::model::{Action, Maze, OFFSETS};
use crate::sim::Board;
use crate::task::Fact;
use std::collections::BTreeMap;

/// Requires that the table passes `maze`. Returns the terms that describe its steps.
pub fn require_pass(script: &mut Script, document: &Document, number: usize, maze: &Maze, steps: usize) -> Vec<String> {
    let mut board = Board::new(maze);
    let (mut cell, steps) = (maze.start(), steps.min(maze.task().max_steps() as usize));
    let mut first = 0;
    while let Some(it) = document.table.get(board.view(cell as u8)).filter(|it| {
        script.query.edits == 0
            && first + 1 < steps
            && it.action != Action::Stop
            && it.action.fits(board.view(cell as u8))
    }) {
        board.write(cell as u8, it.colour + 2);
        cell = cell.wrapping_add_signed(it.action.side().map_or(0, |side| OFFSETS[side]));
        first += 1;
    }
    let mut colour: BTreeMap<usize, String> =
        maze.reachable().iter().map(|cell| (cell, script.cell(board.view(cell as u8).own()))).collect();
    let mut at = BTreeMap::from([(cell, "true".to_string())]);
    let mut reads = Vec::new();
    let mut stops: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    let sort = script.sort(0);
    for step in first..steps {
        let name = |what: &str| format!("m{number}t{step}{what}");
        let live = script.define(name("live"), "Bool", joined("or", at.values().cloned()));
        let mut view = Vec::new();
        for (place, offset) in [0].into_iter().chain(OFFSETS).enumerate() {
            let read = |cell: usize| {
                colour
                    .get(&cell.wrapping_add_signed(offset))
                    .cloned()
                    .unwrap_or_else(|| script.cell(board.view(cell as u8).0[place]))
            };
            view.push(script.define(
                name(PLACES[place]),
                &sort,
                cases(at.iter().map(|(&cell, here)| (here.clone(), read(cell)))),
            ));
        }
        let it = script.define(name("do"), &script.sort(3), format!("(table {})", view.join(" ")));
        let paint = format!("((_ extract {} 3) {it})", script.bits + 2);
        let does = |action: Action| format!("(= ((_ extract 2 0) {it}) {})", vector(action as usize, 3));
        let mut arrivals: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for (&cell, here) in &at {
            colour.insert(
                cell,
                script.define(name(&format!("c{cell}")), &sort, format!("(ite {here} {paint} {})", colour[&cell])),
            );
            stops.entry(cell).or_default().push(format!("(and {here} {})", does(Action::Stop)));
            let targets = Action::ALL[..5]
                .iter()
                .map(|&action| (action, cell.wrapping_add_signed(action.side().map_or(0, |side| OFFSETS[side]))));
            let moves: Vec<(Action, usize)> =
                targets.filter(|target| step + 1 < steps && colour.contains_key(&target.1)).collect();
            script.require(format!(
                "(=> {here} {})",
                joined("or", moves.iter().map(|target| target.0).chain([Action::Stop]).map(does))
            ));
            for (action, target) in moves {
                arrivals.entry(target).or_default().push(format!("(and {here} {})", does(action)));
            }
        }
        script.require(format!(
            "(=> {live} (and (bvuge {paint} {}) (bvule {paint} {})))",
            script.cell(0),
            script.cell(script.top as i8)
        ));
        at = arrivals
            .into_iter()
            .map(|(cell, ways)| (cell, script.define(name(&format!("at{cell}")), "Bool", joined("or", ways))))
            .collect();
        reads.extend([live].into_iter().chain(view).chain([it]));
    }
    for clause in maze.right_ending(script.top) {
        let facts = clause.into_iter().map(|fact| match fact {
            Fact::Colour { cell, colour: wanted, is } => {
                format!("({} {} {})", if is { "=" } else { "distinct" }, colour[&cell], script.cell(wanted as i8))
            }
            Fact::Robot { cell, is } => {
                format!("(= {is} {})", joined("or", stops.get(&cell).into_iter().flatten().cloned()))
            }
        });
        script.require(joined("or", facts));
    }
    reads
}
