//! The checker's rows, and what it keeps while it works on them.

use super::argument::{Argument, Rows};
use super::cell::{Cell, Face, Frame, Side};
use super::numbering::Numbering;
use super::refusal::{Moment, Refusal};
use crate::control::Control;
use crate::model::{Table, View};
use rustc_hash::{FxHashMap, FxHashSet};

/// The checker gives up after this much work. A unit is about one face looked at.
const MAX_WORK: usize = 2_000_000_000;
/// No list that it builds holds more values than this.
pub const MAX_HELD: usize = 30_000_000;
const MAX_FACES: usize = 16_000;

pub type Checked<T = ()> = Result<T, Refusal>;
pub type FaceId = u32;
/// For each side, some faces of the neighbour there, in ascending order. A wall has none.
pub type Around = [Vec<FaceId>; 4];

/// A cell may be in this state, with any one of these faces opposite on each free side.
#[derive(Clone, Debug)]
pub struct Row {
    pub cell: Cell,
    /// Its own face on each free side.
    pub shown: [FaceId; 4],
    pub around: Around,
}

impl Row {
    pub fn is_empty(&self) -> bool {
        self.cell.shape.free_sides().any(|side| self.around[side].is_empty())
    }

    pub fn size(&self) -> usize {
        self.around.iter().map(Vec::len).sum()
    }
}

pub fn sort_set(faces: &mut Vec<FaceId>) {
    faces.sort_unstable();
    faces.dedup();
}

/// Rows that claim to cover every cell, at most one for each state.
pub struct Invariant {
    pub rows: Vec<Row>,
    places: FxHashMap<Cell, usize>,
}

impl Invariant {
    pub fn covers(&self, row: &Row) -> bool {
        self.places.get(&row.cell).is_some_and(|&place| {
            let held = &self.rows[place].around;
            Side::ALL.into_iter().all(|side| row.around[side].iter().all(|it| held[side].binary_search(it).is_ok()))
        })
    }
}

/// A set of values of edges. A value is a side, the face that a cell shows there, and the face opposite.
#[derive(Default)]
pub struct EdgeSet(Vec<[Vec<u64>; 4]>);

impl EdgeSet {
    pub fn insert(&mut self, side: Side, mine: FaceId, theirs: FaceId) {
        let (mine, word) = (mine as usize, theirs as usize / 64);
        if self.0.len() <= mine {
            self.0.resize(mine + 1, Default::default());
        }
        let bits = &mut self.0[mine][side];
        if bits.len() <= word {
            bits.resize(word + 1, 0);
        }
        bits[word] |= 1 << (theirs % 64);
    }

    pub fn has(&self, side: Side, mine: FaceId, theirs: FaceId) -> bool {
        let word = self.0.get(mine as usize).and_then(|sides| sides[side].get(theirs as usize / 64));
        word.is_some_and(|word| word >> (theirs % 64) & 1 == 1)
    }
}

pub struct Checker<'a> {
    pub frame: Frame<'a>,
    pub table: &'a Table,
    pub faces: Numbering<Face>,
    /// The views on which the invariants take a step.
    pub views: FxHashSet<View>,
    shown: FxHashMap<Cell, [FaceId; 4]>,
    control: &'a Control,
    work: usize,
    /// A check to leave out, so that a test can show that no other does its job.
    #[cfg(test)]
    pub waived: Option<Refusal>,
}

impl<'a> Checker<'a> {
    pub fn new(frame: Frame<'a>, table: &'a Table, control: &'a Control) -> Checker<'a> {
        Checker {
            frame,
            table,
            faces: Numbering::default(),
            views: FxHashSet::default(),
            shown: FxHashMap::default(),
            control,
            work: 0,
            #[cfg(test)]
            waived: None,
        }
    }

    pub fn require(&self, holds: bool, otherwise: Refusal) -> Checked {
        #[cfg(test)]
        let holds = holds || self.waived == Some(otherwise);
        if holds { Ok(()) } else { Err(otherwise) }
    }

    pub fn require_row(&self, invariant: &Invariant, row: &Row, moment: Moment) -> Checked {
        self.require(invariant.covers(row), Refusal::NotClosed(moment))
    }

    pub fn spend(&mut self, work: usize) -> Checked {
        let before = self.work;
        self.work = before.saturating_add(work);
        if self.work > MAX_WORK || self.faces.values.len() > MAX_FACES || self.shown.len() > MAX_HELD / 10 {
            return Err(Refusal::TooLarge);
        }
        let is_time_to_look = before >> 20 != self.work >> 20;
        if is_time_to_look && self.control.stopped() { Err(Refusal::Stopped) } else { Ok(()) }
    }

    pub fn row(&mut self, cell: Cell, around: Around) -> Row {
        let shown = *self.shown.entry(cell).or_insert_with(|| {
            let mut shown = [0; 4];
            for side in cell.shape.free_sides() {
                shown[side] = self.faces.number(self.frame.face(&cell, side));
            }
            shown
        });
        Row { cell, shown, around }
    }

    /// Drops the faces that the lemmas rule out beside the row's cell.
    pub fn apply_lemmas(&self, row: &mut Row) {
        for side in row.cell.shape.free_sides() {
            let mine = &self.faces[row.shown[side]];
            row.around[side].retain(|&theirs| self.frame.edge_can_occur(side, mine, &self.faces[theirs]));
        }
    }

    /// The argument's sets, in the checker's own numbers.
    pub fn read_sets(&mut self, argument: &Argument) -> Checked<Vec<Vec<FaceId>>> {
        if argument.faces.len() > MAX_FACES {
            return Err(Refusal::TooLarge);
        }
        let numbers: Vec<FaceId> = argument.faces.iter().map(|&face| self.faces.number(face)).collect();
        let renumbered = |set: &Vec<u32>| set.iter().map(|&face| numbers[face as usize]).collect();
        let mut sets: Vec<Vec<FaceId>> = argument.sets.iter().map(renumbered).collect();
        sets.iter_mut().for_each(sort_set);
        Ok(sets)
    }

    pub fn read_invariant(&mut self, rows: &Rows, sets: &[Vec<FaceId>]) -> Checked<Invariant> {
        let mut invariant = Invariant { rows: Vec::new(), places: FxHashMap::default() };
        for (cell, numbers) in rows {
            let mut around = Around::default();
            for side in cell.shape.free_sides() {
                around[side].clone_from(&sets[numbers[side] as usize]);
            }
            if invariant.places.insert(*cell, invariant.rows.len()).is_some() {
                return Err(Refusal::Malformed("it has two rows for one state"));
            }
            invariant.rows.push(self.row(*cell, around));
            self.spend(1)?;
        }
        Ok(invariant)
    }
}
