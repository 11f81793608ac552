//! What a prover hands to the checker.

use super::cell::{Cell, Face, MAX_AGE, MAX_COST, MAX_GAP, UNRANKED};
use super::plan::Plan;
use crate::model::MAX_COLOUR;

/// The most laps in a row that an argument may let pass without a cell being found or retired.
pub const MAX_IDLE_LAPS: usize = 3;
/// With these, the checker's memory stays within a few hundred megabytes.
const MAX_ROWS: usize = 1_000_000;
const MAX_VALUES: usize = 20_000_000;

/// Each row is a state of a cell and, for each side, the number of a set: the faces that the neighbour
/// there may show. The numbers on the sides of walls mean nothing.
pub type Rows = Vec<(Cell, [u32; 4])>;

/// The invariants of one phase.
#[derive(Clone, Debug, Default)]
pub struct Cover {
    /// Every cell, at every moment of the phase.
    pub rows: Rows,
    /// Once no cell is left to find: every cell in the first, second… of some laps that retire none.
    pub idle_laps: Vec<Rows>,
}

/// A plan and its invariants. It names no table, claim or bound, so it cannot choose what it proves.
#[derive(Clone, Debug, Default)]
pub struct Argument {
    pub plan: Plan,
    pub faces: Vec<Face>,
    /// Each lists numbers of faces.
    pub sets: Vec<Vec<u32>>,
    /// One for each phase.
    pub covers: Vec<Cover>,
}

impl Argument {
    pub fn rows(&self) -> impl Iterator<Item = &(Cell, [u32; 4])> {
        self.covers.iter().flat_map(|cover| [&cover.rows].into_iter().chain(&cover.idle_laps)).flatten()
    }

    /// What is out of range, if anything is.
    pub fn flaw(&self) -> Option<&'static str> {
        if let Some(flaw) = self.plan.flaw() {
            return Some(flaw);
        }
        if self.covers.len() != self.plan.phases.len() {
            return Some("it needs one invariant for each phase");
        }
        if self.covers.iter().any(|cover| cover.idle_laps.len() > MAX_IDLE_LAPS) {
            return Some("it has too many idle laps");
        }
        let sets = || self.rows().flat_map(|(_, sets)| sets).map(|&set| self.sets.get(set as usize));
        if sets().any(|set| set.is_none()) || self.sets.iter().flatten().any(|&it| it as usize >= self.faces.len()) {
            return Some("it names a set or a face that it lacks");
        }
        if self.rows().count() > MAX_ROWS || sets().flatten().map(Vec::len).sum::<usize>() > MAX_VALUES {
            return Some("it is too large");
        }
        let face_fits = |face: &Face| face.colour <= MAX_COLOUR && (-MAX_AGE..=MAX_AGE).contains(&face.age);
        if !self.faces.iter().all(face_fits) || !self.rows().all(|(cell, _)| self.is_in_range(cell)) {
            return Some("it has a state that is out of range");
        }
        None
    }

    fn is_in_range(&self, cell: &Cell) -> bool {
        let Cell { shape, clock, visit, order, colour, .. } = *cell;
        colour <= MAX_COLOUR
            && (-MAX_AGE..=MAX_AGE).contains(&clock.age)
            && clock.beat < self.plan.period
            && clock.gap <= MAX_GAP
            && clock.cost <= MAX_COST + 2
            && order.rank.iter().all(|&rank| rank <= UNRANKED)
            && visit.exit.is_none_or(|side| shape.is_free(side) && !cell.has_robot())
    }
}
