//! The check of an argument, from the first moment to the stop, and the bound on the steps.
//!
//! Each move down is paid for by a move up, but for the depth at which the robot stops. So the steps of a
//! run are at most its cells' costs in all periods, and 225 for that depth and the `T`. No cell costs more
//! in a period than the highest cost in the invariant. What is left is to count the pairs of a cell and a
//! period in which the robot can take a step on it.

use super::argument::{Argument, Cover};
use super::cell::MAX_AGE;
use super::claim::Claim;
use super::ending::flaws;
use super::ghost::{Event, Ghost};
use super::refusal::{Moment, Refusal};
use super::rows::{Checked, Checker, FaceId, Invariant, Row};
use super::steps::Steps;

/// The pairs in *young* laps: those of a search that begin with some cell below the highest age. They end
/// one lap after the highest level, and a cell has no step until one lap before its own. No level below
/// the highest is empty, so the distances from it of 225 cells add up to 0 + 1 + … + 224 at most.
fn young_pairs(cells: u32) -> u32 {
    cells * (cells - 1) / 2 + cells * (2 * MAX_AGE as u32 - 1)
}

/// The pairs in the other laps of a phase, if each retires one of 225 cells: 225 + 224 + … + 1.
fn retiring_pairs(cells: u32) -> u32 {
    cells * (cells + 1) / 2
}

impl<'a> Checker<'a> {
    /// Returns the most steps that a run can take.
    pub fn check_argument(&mut self, argument: &Argument, claim: Claim) -> Checked<u32> {
        let cells = (claim.task.max_size().0 * claim.task.max_size().1) as u32;
        let sets = self.read_sets(argument)?;
        let (mut entering, mut moment) = (self.first_snapshot()?, Moment::Beginning);
        let (mut bound, mut young_cost) = (cells, 0);
        for (index, cover) in argument.covers.iter().enumerate() {
            let ghost = Ghost::new(self.frame, index);
            let invariant = self.read_invariant(&cover.rows, &sets)?;
            self.require_rows(&invariant, &std::mem::take(&mut entering), moment)?;
            moment = Moment::NewPhase;
            let cost = invariant.rows.iter().map(|row| u32::from(row.cell.clock.cost)).max().unwrap_or(0);
            bound += cost * cells;
            for (event, robots) in self.check_steps(ghost, &invariant, Steps::All)? {
                let snapshot = self.snapshot(ghost, &invariant.rows, robots)?;
                let after = self.after_event(ghost, event, &snapshot)?;
                match event {
                    Event::Fault(fault) => self.require(snapshot.is_empty(), Refusal::Fault(fault))?,
                    Event::Stop => self.check_ending(&snapshot, claim)?,
                    Event::NewPhase => entering = after,
                    Event::NewRoot => self.require_rows(&invariant, &after, Moment::NewRoot)?,
                    Event::NewLap => {
                        self.require_rows(&invariant, &after, Moment::NewLap)?;
                        if ghost.is_searching() {
                            young_cost = young_cost.max(cost);
                        }
                        let idle = self.idle_lap(ghost, snapshot, after)?;
                        bound += self.check_idle_laps(ghost, idle, cover, &sets)? * cost * retiring_pairs(cells);
                    }
                }
            }
        }
        // Each pass counts as a lap, and all but one of the first set come before the laps that those pairs count.
        let passes = u32::from(self.frame.plan.passes);
        bound += young_cost * (passes * young_pairs(cells) + (passes - 1) * cells);
        self.require(bound <= claim.task.max_steps(), Refusal::TooManySteps)?;
        Ok(bound)
    }

    fn require_rows(&self, invariant: &Invariant, rows: &[Row], moment: Moment) -> Checked {
        rows.iter().try_for_each(|row| self.require_row(invariant, row, moment))
    }

    fn check_ending(&mut self, snapshot: &[Row], claim: Claim) -> Checked {
        for row in snapshot {
            self.spend(row.size() * claim.task.statement().pass.len())?;
            for flaw in
                flaws(&row.cell, claim, |side| row.around[side].iter().map(|&it| self.faces[it].colour as i8).collect())
            {
                self.require(false, Refusal::Ending(flaw))?;
            }
        }
        Ok(())
    }

    /// The beginning of a lap that is not young, given the maze just `before` and just `after` any lap begins.
    fn idle_lap(&mut self, ghost: Ghost, mut before: Vec<Row>, mut after: Vec<Row>) -> Checked<Vec<Row>> {
        if !ghost.is_searching() {
            return Ok(after);
        }
        if before.iter().any(|row| row.cell.clock.grew) {
            before.retain(|row| !row.cell.clock.grew);
            after = self.after_event(ghost, Event::NewLap, &before)?;
        }
        after.retain(|row| row.cell.clock.age == MAX_AGE);
        self.pruned(after)
    }

    /// Checks that laps that are not young retire cells. `rows` covers the beginning of each. Returns
    /// a number of such laps in a row of which one does, or 0 if all laps are young.
    fn check_idle_laps(
        &mut self,
        ghost: Ghost<'a>,
        mut rows: Vec<Row>,
        cover: &Cover,
        sets: &[Vec<FaceId>],
    ) -> Checked<u32> {
        for lap in &cover.idle_laps {
            let invariant = self.read_invariant(lap, sets)?;
            self.require_rows(&invariant, &rows, Moment::IdleLap)?;
            // Any other event ends the phase, or follows a step that retires the root.
            let robots = self.check_steps(ghost, &invariant, Steps::NoneThatRetire)?.remove(&Event::NewLap);
            let snapshot = self.snapshot(ghost, &invariant.rows, robots.unwrap_or_default())?;
            rows = self.after_event(ghost, Event::NewLap, &snapshot)?;
        }
        let is_refuted = self.funnel_refutes(rows)?;
        self.require(is_refuted, Refusal::EndlessLaps)?;
        Ok(cover.idle_laps.len() as u32)
    }
}
