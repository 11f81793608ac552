//! Rows that cover the whole maze at one moment, and so can be checked against each other.
//!
//! A face stays in a row only if some row may stand behind it. A row stays only if finite chains of rows
//! lead from it to the robot by last exits, to the start by parents, and to an end by children. So a ring
//! of rows that only vouch for each other is dropped, which is how an induction over the maze is made.

use super::cell::{Cell, Face, Side, Trace, Zone};
use super::ghost::{Event, Ghost};
use super::refusal::Refusal;
use super::rows::{Around, Checked, Checker, EdgeSet, FaceId, MAX_HELD, Row, sort_set};
use rustc_hash::{FxHashMap, FxHashSet};

type Sides = fn(&Cell, Side) -> bool;

/// The sides whose neighbours each induction needs first.
const INDUCTIONS: [Sides; 3] = [
    |cell, side| cell.visit.exit == Some(side),
    |cell, side| cell.shape.is_parent(side),
    |cell, side| cell.shape.is_child(side),
];

fn size(rows: &[Row]) -> usize {
    rows.iter().map(Row::size).sum()
}

impl Checker<'_> {
    /// The maze before the first step.
    pub fn first_snapshot(&mut self) -> Checked<Vec<Row>> {
        let mut rows: Vec<Row> =
            self.frame.first_cells().into_iter().map(|cell| self.row(cell, Around::default())).collect();
        let mut opposite = Around::default();
        for row in &rows {
            for side in row.cell.shape.free_sides() {
                opposite[side.opposite()].push(row.shown[side]);
            }
        }
        opposite.iter_mut().for_each(sort_set);
        for row in &mut rows {
            for side in row.cell.shape.free_sides() {
                row.around[side].clone_from(&opposite[side]);
            }
            self.apply_lemmas(row);
        }
        self.pruned(rows)
    }

    /// The maze at the moments when the robot's cell is in one of `robots`, and each other in one of `all`.
    pub fn snapshot(&mut self, ghost: Ghost, all: &[Row], robots: Vec<Row>) -> Checked<Vec<Row>> {
        // A maze has one start, one goal and one root. If the robot is always on it, no other row is.
        let roles = |cell: &Cell| [cell.shape.is_start(), cell.shape.is_goal(), ghost.is_root(cell)];
        let taken = [0, 1, 2].map(|role| robots.iter().all(|row| roles(&row.cell)[role]));
        let is_taken = |cell: &Cell| roles(cell).into_iter().zip(taken).any(|(has_role, taken)| has_role && taken);
        let mut rows = robots;
        rows.extend(all.iter().filter(|row| !row.cell.has_robot() && !is_taken(&row.cell)).cloned());
        rows = self.pruned(rows)?;
        if self.frame.has_dead_ends() && self.frame.plan.has_first_stack(ghost.index) {
            self.keep_uncrossed(&mut rows, Side::South, Side::West)?;
            self.keep_uncrossed(&mut rows, Side::East, Side::North)?;
            rows = self.pruned(rows)?;
        }
        Ok(rows)
    }

    /// An induction. It reaches a row once a face has been offered on each side that the row `needs`, and
    /// the row then offers its own face on the sides that it `gives`. Returns all that is offered.
    fn offered(&mut self, rows: &[Row], needs: Sides, gives: impl Fn(&Cell, Side) -> bool) -> Checked<EdgeSet> {
        let mut offered = EdgeSet::default();
        let mut waiting: Vec<&Row> = rows.iter().collect();
        loop {
            let count = waiting.len();
            self.spend(waiting.iter().map(|row| 1 + row.size()).sum())?;
            waiting.retain(|row| {
                let sides = || row.cell.shape.free_sides();
                let is_met = |side: Side| row.around[side].iter().any(|&it| offered.has(side, row.shown[side], it));
                let is_reached = sides().filter(|&side| needs(&row.cell, side)).all(is_met);
                for side in sides().filter(|&side| is_reached && gives(&row.cell, side)) {
                    for &theirs in &row.around[side] {
                        offered.insert(side.opposite(), theirs, row.shown[side]);
                    }
                }
                !is_reached
            });
            if waiting.len() == count {
                return Ok(offered);
            }
        }
    }

    /// Drops what cannot be part of any whole maze. If each has a goal and none is left, that is everything.
    pub fn pruned(&mut self, mut rows: Vec<Row>) -> Checked<Vec<Row>> {
        let mut fruitless = 0;
        for needs in INDUCTIONS.into_iter().cycle() {
            let before = (rows.len(), size(&rows));
            let offered = self.offered(&rows, needs, |_, _| true)?;
            rows.retain_mut(|row| {
                for side in row.cell.shape.free_sides() {
                    row.around[side].retain(|&theirs| offered.has(side, row.shown[side], theirs));
                }
                !row.is_empty()
            });
            if self.frame.has_goal && !rows.iter().any(|row| row.cell.shape.is_goal()) {
                return Ok(Vec::new());
            }
            fruitless = if (rows.len(), size(&rows)) == before { fruitless + 1 } else { 0 };
            if fruitless == INDUCTIONS.len() {
                break;
            }
        }
        Ok(rows)
    }

    /// UNCROSSED: on `monotone`, ways from the start cannot cross. Say that the robot's cell was pushed from
    /// the north, and that its parent to the west has been visited. Then the last exits from that parent
    /// lead to a cell of the stack from the south. `branch` is south and `parent` west for this, and they
    /// are east and north for its mirror image.
    fn keep_uncrossed(&mut self, rows: &mut [Row], branch: Side, parent: Side) -> Checked {
        let left: Vec<Row> = rows.iter().filter(|row| row.cell.visit.exit.is_some()).cloned().collect();
        let needs: Sides = |cell, side| !cell.chains.on_stack && cell.visit.exit == Some(side);
        let on_branch = self.offered(&left, needs, |cell, side| !cell.chains.on_stack || side == branch)?;
        for Row { cell, shown, around } in rows {
            let is_pushed = cell.has_robot() && cell.chains.entry == Some(branch.opposite());
            if is_pushed && cell.shape.zone != Zone::Elsewhere && cell.shape.is_parent(parent) {
                let is_new = |face: FaceId| self.faces[face].trace == Trace::NeverHere;
                around[parent].retain(|&face| is_new(face) || on_branch.has(parent, shown[parent], face));
            }
        }
        Ok(())
    }

    /// The maze just after an event. Both ends of each edge change at once.
    pub fn after_event(&mut self, ghost: Ghost, event: Event, snapshot: &[Row]) -> Checked<Vec<Row>> {
        let mut moves = Vec::new();
        let mut becomes: FxHashMap<(Side, FaceId, FaceId), Vec<FaceId>> = FxHashMap::default();
        let mut told = FxHashSet::default();
        for before in snapshot {
            for cell in ghost.after_event(event, before.cell) {
                let after = self.row(cell, Around::default());
                for side in cell.shape.free_sides() {
                    let (old, new, watchers) = (before.shown[side], after.shown[side], &before.around[side]);
                    if told.insert((side, old, new, watchers)) {
                        for &watcher in watchers {
                            becomes.entry((side.opposite(), watcher, old)).or_default().push(new);
                        }
                    }
                }
                self.spend(20 + before.size())?;
                if 10 * becomes.len() > MAX_HELD {
                    return Err(Refusal::TooLarge);
                }
                moves.push((before, after));
            }
        }
        becomes.values_mut().for_each(sort_set);
        let (mut rows, mut held) = (Vec::new(), 0);
        for (before, mut after) in moves {
            for side in after.cell.shape.free_sides() {
                for new in before.around[side].iter().filter_map(|&old| becomes.get(&(side, before.shown[side], old))) {
                    after.around[side].extend(new);
                    held += new.len();
                    if held > MAX_HELD {
                        return Err(Refusal::TooLarge);
                    }
                }
                sort_set(&mut after.around[side]);
            }
            self.apply_lemmas(&mut after);
            rows.push(after);
        }
        self.pruned(rows)
    }

    /// Whether the FUNNEL lemma shows that no maze fits a snapshot.
    ///
    /// Say that each live cell but the goal has a live child. Then the goal is the only live cell at its
    /// depth, and none is deeper. Where a depth has one live cell, those just above it are its parents, and
    /// have no other live child. So either some cell has two live parents that do not fork, a *funnel*, or
    /// no live cell forks at all.
    pub fn funnel_refutes(&mut self, mut rows: Vec<Row>) -> Checked<bool> {
        if !self.frame.has_goal {
            return Ok(self.pruned(rows)?.is_empty());
        }
        let may_show = |checker: &Checker, row: &Row, side: Side, test: &dyn Fn(&Face) -> bool| {
            row.around[side].iter().any(|&face| test(&checker.faces[face]))
        };
        let is_dead_end = |cell: &Cell| cell.is_live() && !cell.shape.is_goal() && cell.live_children() == 0;
        // The robot's cell is the root, on which the others hang. So it is looked at as a case of its own.
        let on_dead_end = rows.iter().filter(|row| !row.cell.has_robot() || is_dead_end(&row.cell));
        if self.pruned(on_dead_end.cloned().collect())?.iter().any(|row| row.cell.has_robot()) {
            return Ok(false);
        }
        rows.retain(|row| !(row.cell.has_robot() && is_dead_end(&row.cell)));
        rows = self.pruned(rows)?;
        for row in rows.iter().filter(|row| row.cell.is_live()) {
            let Cell { shape, visit, .. } = row.cell;
            let misremembers = |side: Side| may_show(self, row, side, &|face| face.is_live() != visit.seen[side]);
            if shape.free_sides().any(misremembers) || is_dead_end(&row.cell) {
                return Ok(false);
            }
        }
        rows.retain(|row| !(row.cell.is_live() && row.cell.shape.is_goal() && row.cell.live_children() > 0));
        rows = self.pruned(rows)?;
        for row in rows.iter().filter(|row| row.cell.is_live()) {
            let Cell { shape, visit, .. } = row.cell;
            let parents = || shape.free_sides().filter(|&side| shape.is_parent(side) && visit.seen[side]);
            if parents().count() > 1 && parents().all(|side| may_show(self, row, side, &|face| !face.forks)) {
                return Ok(false);
            }
        }
        rows.retain(|row| !(row.cell.is_live() && row.cell.live_children() > 1));
        Ok(self.pruned(rows)?.is_empty())
    }
}
