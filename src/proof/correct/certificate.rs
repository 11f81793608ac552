//! A proof that a table is right, as it is stored. docs/proof.md describes the format.

use super::argument::{Argument, Cover, Rows};
use super::cell::{Cell, Chains, Clock, Face, Order, Shape, Visit};
use super::claim::Claim;
use super::confirm::{confirm, confirm_by_running};
use super::numbering::Numbering;
use super::plan::Plan;
use super::refusal::Refusal;
use crate::control::Control;
use crate::format::{pack, tbl};
use crate::model::{Class, Table};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A table, a claim about it, and what should prove that claim.
#[derive(Clone, Debug)]
pub struct Correctness {
    table: Table,
    claim: Claim,
    /// None for a class whose mazes can all be run.
    argument: Option<Argument>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    claim: Claim,
    /// As `.tbl`.
    table: String,
    invariant: Option<StoredArgument>,
}

/// The colour; the numbers of a shape, a clock, a visit, chains and an order; and those of four sets.
type StoredRow = (u8, [u32; 5], [u32; 4]);

#[derive(Serialize, Deserialize)]
struct StoredCover {
    rows: Vec<StoredRow>,
    idle_laps: Vec<Vec<StoredRow>>,
}

/// Many rows share each part of a state, so each is listed once.
#[derive(Serialize, Deserialize)]
struct StoredArgument {
    plan: Plan,
    faces: Vec<Face>,
    sets: Vec<Vec<u32>>,
    shapes: Vec<Shape>,
    clocks: Vec<Clock>,
    visits: Vec<Visit>,
    chains: Vec<Chains>,
    orders: Vec<Order>,
    phases: Vec<StoredCover>,
}

impl StoredArgument {
    fn of(argument: &Argument) -> StoredArgument {
        let (mut shapes, mut clocks, mut visits) = (Numbering::default(), Numbering::default(), Numbering::default());
        let (mut chains, mut orders) = (Numbering::default(), Numbering::default());
        let mut stored = |rows: &Rows| -> Vec<StoredRow> {
            let row = |(cell, sets): &(Cell, [u32; 4])| {
                let parts = [
                    shapes.number(cell.shape),
                    clocks.number(cell.clock),
                    visits.number(cell.visit),
                    chains.number(cell.chains),
                    orders.number(cell.order),
                ];
                (cell.colour, parts, *sets)
            };
            rows.iter().map(row).collect()
        };
        let cover = |it: &Cover| StoredCover {
            rows: stored(&it.rows),
            idle_laps: it.idle_laps.iter().map(&mut stored).collect(),
        };
        let phases = argument.covers.iter().map(cover).collect();
        StoredArgument {
            plan: argument.plan.clone(),
            faces: argument.faces.clone(),
            sets: argument.sets.clone(),
            shapes: shapes.values,
            clocks: clocks.values,
            visits: visits.values,
            chains: chains.values,
            orders: orders.values,
            phases,
        }
    }

    fn rows(&self, rows: &[StoredRow]) -> Option<Rows> {
        let row = |&(colour, parts, sets): &StoredRow| {
            let [shape, clock, visit, chains, order] = parts.map(|number| number as usize);
            let cell = Cell {
                colour,
                shape: *self.shapes.get(shape)?,
                clock: *self.clocks.get(clock)?,
                visit: *self.visits.get(visit)?,
                chains: *self.chains.get(chains)?,
                order: *self.orders.get(order)?,
            };
            Some((cell, sets))
        };
        rows.iter().map(row).collect()
    }

    fn into_argument(self) -> Option<Argument> {
        let cover = |cover: &StoredCover| {
            let idle_laps = cover.idle_laps.iter().map(|rows| self.rows(rows)).collect::<Option<_>>()?;
            Some(Cover { rows: self.rows(&cover.rows)?, idle_laps })
        };
        let covers = self.phases.iter().map(cover).collect::<Option<_>>()?;
        Some(Argument { plan: self.plan, faces: self.faces, sets: self.sets, covers })
    }
}

impl Correctness {
    pub(crate) fn new(table: &Table, claim: Claim, argument: Option<Argument>) -> Correctness {
        Correctness { table: table.clone(), claim, argument }
    }

    pub(crate) fn read(content: Value) -> Result<Correctness, String> {
        let Stored { claim, table, invariant } = serde_json::from_value(content).map_err(|error| error.to_string())?;
        let (table, holes) = tbl::parse("its table", &table).map_err(|error| error.to_string())?;
        if !holes.is_empty() {
            return Err("its table has holes".into());
        }
        let argument = invariant.map(|it| it.into_argument().ok_or("a row names a part that it lacks")).transpose()?;
        Ok(Correctness { table, claim, argument })
    }

    /// The certificate as a file holds it.
    pub fn text(&self) -> String {
        let (table, invariant) =
            (tbl::print(&self.table, &tbl::Holes::new()), self.argument.as_ref().map(StoredArgument::of));
        pack("certificate", &Stored { claim: self.claim, table, invariant })
    }

    /// The table that it is about.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The claim that it was written for.
    pub fn claim(&self) -> Claim {
        self.claim
    }

    /// Whether it proves `claim` of its table. If so, returns the most steps that a run can take.
    pub fn check(&self, claim: Claim, control: &Control) -> Result<u32, Refusal> {
        let confirmed = match &self.argument {
            // Every class is inside `general`.
            Some(argument) if self.claim.class == Class::General => {
                confirm(&self.table, Claim { class: self.claim.class, ..claim }, argument, control)
            }
            Some(argument) => confirm(&self.table, claim, argument, control),
            None => confirm_by_running(&self.table, claim, control),
        };
        confirmed.map(|confirmed| confirmed.step_bound())
    }
}
