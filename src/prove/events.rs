//! Events. At one moment the whole maze is looked at, so rows can be pruned against each other.
//!
//! When `rotor` ends a lap, the invariant has a row for "blank, though due in this lap". But the start has
//! tried all its children, so has each of them, and so on down. No chain of rows leads from the start to
//! that one, and it is dropped.

use super::invariant::Invariant;
use super::moves::{Event, Moves};
use super::store::{Bundle, Edge, FaceId, NOTHING, Row, Store, mirror, slot};
use crate::proof::correct::cell::{Cell, Side, Trace, Zone};
use rustc_hash::{FxHashMap, FxHashSet};

/// Rows that cover every cell of the maze at one moment.
pub type Snapshot = Vec<Row>;

/// Where a chain of rows leads, step by step.
#[derive(Clone, Copy)]
enum Towards {
    Robot,
    Start,
    Leaves,
}

impl Towards {
    fn passes(self, cell: &Cell, side: Side) -> bool {
        match self {
            Towards::Robot => cell.visit.exit == Some(side),
            Towards::Start => cell.shape.is_parent(side),
            Towards::Leaves => cell.shape.is_child(side),
        }
    }
}

/// The values that some row, of those reached so far, holds at the other end.
struct Support {
    backed: Vec<bool>,
    has_backed: Vec<bool>,
    has_given: Vec<bool>,
}

impl Support {
    fn new(store: &Store) -> Support {
        let by_bundle = vec![false; store.bundles.values.len()];
        Support { backed: vec![false; store.edge_count()], has_backed: by_bundle.clone(), has_given: by_bundle }
    }

    fn backs(&mut self, store: &Store, bundle: Bundle) -> bool {
        let known = &mut self.has_backed[bundle as usize];
        *known = *known || store.bundles[bundle].iter().any(|&edge| self.backed[edge as usize]);
        *known
    }

    fn give(&mut self, store: &Store, bundle: Bundle) {
        if !std::mem::replace(&mut self.has_given[bundle as usize], true) {
            for &edge in store.bundles[bundle].iter() {
                self.backed[mirror(edge) as usize] = true;
            }
        }
    }
}

impl Store<'_> {
    /// The maze before the first step.
    pub fn first_snapshot(&mut self) -> Snapshot {
        let cells: Vec<_> = self.frame.first_cells().into_iter().map(|cell| self.cell_id(cell)).collect();
        let mut ports: Vec<(usize, FaceId)> =
            cells.iter().flat_map(|&cell| self.shown(cell)).map(|(side, face)| (side as usize, face)).collect();
        ports.sort_unstable();
        ports.dedup();
        let mut bundles = FxHashMap::default();
        for &(number, mine) in &ports {
            let side = Side::ALL[number];
            let fits = |port: &&(usize, FaceId)| {
                port.0 == side.opposite() as usize
                    && self.frame.edge_can_occur(side, &self.faces[mine], &self.faces[port.1])
            };
            let opposite: Vec<FaceId> = ports.iter().filter(fits).map(|port| port.1).collect();
            let edges = opposite.into_iter().map(|theirs| self.edge(side, mine, theirs)).collect();
            bundles.insert((side, mine), self.bundle(edges));
        }
        let mut rows = Vec::new();
        for cell in cells {
            let mut sides = [NOTHING; 4];
            self.shown(cell).for_each(|(side, face)| sides[side] = bundles[&(side, face)]);
            rows.push(Row { cell, sides });
        }
        self.pruned(rows)
    }

    /// The maze at the moments when the event is due.
    pub fn snapshot(&mut self, invariant: &Invariant, event: Event) -> Snapshot {
        let Some(triggers) = invariant.triggers.get(&event) else { return Vec::new() };
        let mut rows: Snapshot = triggers.iter().map(|(&cell, &(sides, _))| Row { cell, sides }).collect();
        let always = |test: &dyn Fn(&Cell) -> bool| rows.iter().all(|row| test(&self.cells[row.cell]));
        let on_start = always(&|cell| cell.shape.is_start());
        let on_goal = always(&|cell| cell.shape.is_goal());
        let on_root = always(&|cell| invariant.moves.is_root(cell));
        rows.extend(invariant.rows.iter().filter(|row| {
            let cell = &self.cells[row.cell];
            let is_second = on_start && cell.shape.is_start()
                || on_goal && cell.shape.is_goal()
                || on_root && invariant.moves.is_root(cell);
            !cell.has_robot() && !is_second
        }));
        self.keep_values(&mut rows, Store::can_occur);
        rows = self.pruned(rows);
        if self.frame.has_dead_ends() && self.frame.plan.has_first_stack(invariant.moves.number) {
            self.uncross(&mut rows, Side::North, Side::West);
            self.uncross(&mut rows, Side::West, Side::North);
            rows = self.pruned(rows);
        }
        rows
    }

    /// Drops other values, and the rows that are then empty. Returns whether anything was dropped.
    pub fn keep_values(&mut self, rows: &mut Snapshot, keep: impl Fn(&Self, Edge) -> bool) -> bool {
        let mut kept = vec![None; self.bundles.values.len()];
        let mut has_dropped = false;
        self.work += rows.len() as u64 * 2;
        rows.retain_mut(|row| {
            for bundle in &mut row.sides {
                let left = *kept[*bundle as usize].get_or_insert_with(|| self.filtered(*bundle, &keep));
                has_dropped |= std::mem::replace(bundle, left) != left;
            }
            !self.is_empty(row)
        });
        has_dropped
    }

    /// Reaches rows by induction: each once it is backed on all sides that it `needs`.
    fn support(
        &mut self,
        rows: &[Row],
        needs: impl Fn(&Cell, Side) -> bool,
        gives: impl Fn(&Cell, Side) -> bool,
    ) -> Support {
        let mut support = Support::new(self);
        let mut waiting = rows.to_vec();
        let mut count = usize::MAX;
        while waiting.len() < std::mem::replace(&mut count, waiting.len()) {
            self.work += waiting.len() as u64 * 2;
            waiting.retain(|row| {
                let cell = &self.cells[row.cell];
                if Side::ALL.into_iter().any(|side| needs(cell, side) && !support.backs(self, row.sides[side])) {
                    return true;
                }
                for side in Side::ALL.into_iter().filter(|&side| gives(cell, side)) {
                    support.give(self, row.sides[side]);
                }
                false
            });
        }
        support
    }

    /// Drops what cannot be part of any whole maze.
    pub fn pruned(&mut self, mut rows: Snapshot) -> Snapshot {
        let mut fruitless = 0;
        for towards in [Towards::Robot, Towards::Start, Towards::Leaves].into_iter().cycle() {
            let support = self.support(&rows, |cell, side| towards.passes(cell, side), |_, _| true);
            let count = rows.len();
            let has_dropped = self.keep_values(&mut rows, |_, edge| support.backed[edge as usize]);
            if self.frame.has_goal && !rows.iter().any(|row| self.cells[row.cell].shape.is_goal()) {
                return Vec::new();
            }
            fruitless = if has_dropped || rows.len() < count { 0 } else { fruitless + 1 };
            if fruitless == 3 {
                break;
            }
        }
        rows
    }

    /// The UNCROSSED lemma, for a robot that was pushed from `entry` and has a second parent.
    fn uncross(&mut self, rows: &mut Snapshot, entry: Side, second: Side) {
        let left: Snapshot = rows.iter().copied().filter(|row| self.cells[row.cell].visit.exit.is_some()).collect();
        let support = self.support(
            &left,
            |cell, side| !cell.chains.on_stack && Towards::Robot.passes(cell, side),
            |cell, side| !cell.chains.on_stack || side == entry.opposite(),
        );
        for row in rows {
            let cell = &self.cells[row.cell];
            if cell.has_robot() && cell.chains.entry == Some(entry) && cell.shape.zone != Zone::Elsewhere {
                row.sides[second] = self.filtered(row.sides[second], |store, edge| {
                    let face = store.theirs(edge);
                    !face.is_parent || face.trace == Trace::NeverHere || support.backed[edge as usize]
                });
            }
        }
    }

    /// The maze just after an event. Both ends of each edge change at once.
    pub fn fired(&mut self, moves: Moves, event: Event, snapshot: &[Row]) -> Snapshot {
        let mut rows = Vec::new();
        let mut next_faces: Vec<Vec<FaceId>> = Vec::new();
        let mut listed = FxHashSet::default();
        for row in snapshot {
            for cell in moves.after(event, &self.cells[row.cell]).into_iter().flatten() {
                let cell = self.cell_id(cell);
                for (side, face) in self.shown(cell).filter(|&(side, face)| listed.insert((row.sides[side], face))) {
                    for &edge in self.bundles[row.sides[side]].iter() {
                        slot(&mut next_faces, mirror(edge)).push(face);
                    }
                }
                rows.push(Row { cell, sides: row.sides });
            }
        }
        let mut known = FxHashMap::default();
        for row in &mut rows {
            for (side, mine) in self.shown(row.cell) {
                let before = row.sides[side];
                row.sides[side] = *known.entry((before, mine)).or_insert_with(|| {
                    let old = self.bundles[before].clone();
                    let opposite = old.iter().filter_map(|&edge| next_faces.get(edge as usize)).flatten();
                    let mut edges: Vec<Edge> = opposite.map(|&theirs| self.edge(side, mine, theirs)).collect();
                    edges.retain(|&edge| self.can_occur(edge));
                    self.bundle(edges)
                });
            }
        }
        self.pruned(rows)
    }
}
