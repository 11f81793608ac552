//! A run, unrolled, and the demand that it pass.

use super::{PLACES, Script, cases, joined, vector};
use crate::format::Document;
use crate::model::{Action, Cells, Maze, OFFSETS};
use crate::sim::Board;
use std::collections::BTreeMap;

impl Script<'_> {
    /// Requires that the table passes `maze`. Returns the terms that describe its steps.
    pub(super) fn run(&mut self, document: &Document, number: usize, maze: &Maze, steps: usize) -> Vec<String> {
        let mut board = Board::new(maze);
        let mut cell = 0usize;
        let mut first = 0;
        while let Some(it) = document.table.get(board.view(cell as u8)).filter(|it| {
            self.query.edits == 0
                && first + 1 < steps
                && it.action != Action::Stop
                && it.action.fits(board.view(cell as u8))
        }) {
            board.write(cell as u8, it.colour + 2);
            cell = cell.wrapping_add_signed(it.action.side().map_or(0, |side| OFFSETS[side]));
            first += 1;
        }
        let mut colour: BTreeMap<usize, String> =
            maze.free().component(0).iter().map(|cell| (cell, self.cell(board.view(cell as u8).own()))).collect();
        let mut at = BTreeMap::from([(cell, "true".to_string())]);
        let mut reads = Vec::new();
        let sort = self.sort(0);
        for step in first..steps {
            let name = |what: &str| format!("m{number}t{step}{what}");
            let live = self.define(name("live"), "Bool", joined("or", at.values().cloned()));
            let mut view = Vec::new();
            for (place, offset) in [0].into_iter().chain(OFFSETS).enumerate() {
                let read = |cell: usize| {
                    colour
                        .get(&cell.wrapping_add_signed(offset))
                        .cloned()
                        .unwrap_or_else(|| self.cell(board.view(cell as u8).0[place]))
                };
                view.push(self.define(
                    name(PLACES[place]),
                    &sort,
                    cases(at.iter().map(|(&cell, here)| (here.clone(), read(cell)))),
                ));
            }
            let it = self.define(name("do"), &self.sort(3), format!("(table {})", view.join(" ")));
            let paint = format!("((_ extract {} 3) {it})", self.bits + 2);
            let does = |action: Action| format!("(= ((_ extract 2 0) {it}) {})", vector(action as usize, 3));
            let mut arrivals: BTreeMap<usize, Vec<String>> = BTreeMap::new();
            for (&cell, here) in &at {
                colour.insert(
                    cell,
                    self.define(name(&format!("c{cell}")), &sort, format!("(ite {here} {paint} {})", colour[&cell])),
                );
                let targets = Action::ALL[..5]
                    .iter()
                    .map(|&action| (action, cell.wrapping_add_signed(action.side().map_or(0, |side| OFFSETS[side]))));
                let moves: Vec<(Action, usize)> =
                    targets.filter(|target| step + 1 < steps && colour.contains_key(&target.1)).collect();
                self.require(format!(
                    "(=> {here} {})",
                    joined("or", moves.iter().map(|target| target.0).chain([Action::Stop]).map(does))
                ));
                for (action, target) in moves {
                    arrivals.entry(target).or_default().push(format!("(and {here} {})", does(action)));
                }
            }
            self.require(format!(
                "(=> {live} (and (bvuge {paint} {}) (bvule {paint} {})))",
                self.cell(0),
                self.cell(self.top as i8)
            ));
            at = arrivals
                .into_iter()
                .map(|(cell, ways)| (cell, self.define(name(&format!("at{cell}")), "Bool", joined("or", ways))))
                .collect();
            reads.extend([live].into_iter().chain(view).chain([it]));
        }
        self.path(maze, &colour);
        reads
    }

    fn path(&mut self, maze: &Maze, colour: &BTreeMap<usize, String>) {
        let (zero, one) = (self.cell(0), self.cell(1));
        let is = |cell: usize, value: &str| format!("(= {} {value})", colour[&cell]);
        let layers = maze.path_layers();
        self.require(is(maze.goal(), &one));
        for &cell in colour.keys() {
            let on_path = layers.iter().position(|layer| layer.has(cell)).map(|moves| {
                let before = (moves > 0).then(|| {
                    joined("or", (Cells::one(cell).grown() & layers[moves - 1]).iter().map(|other| is(other, &one)))
                });
                joined(
                    "and",
                    [is(cell, &one)]
                        .into_iter()
                        .chain(before)
                        .chain(layers[moves].with(cell, false).iter().map(|other| is(other, &zero))),
                )
            });
            self.require(joined("or", [is(cell, &zero)].into_iter().chain(on_path)));
        }
    }
}
