//! One attempt at a proof: the invariants of all phases of one plan.

use super::events::Snapshot;
use super::invariant::{Admit, Invariant};
use super::moves::{Event, Moves};
use super::store::{Bundle, Store, mirror};
use crate::control::Control;
use crate::model::{Table, View};
use crate::proof::correct::cell::{Frame, MAX_AGE};
use crate::proof::correct::ending::flaws;
use crate::proof::correct::numbering::Numbering;
use crate::proof::correct::plan::Plan;
use crate::proof::correct::{Argument, Claim, Cover, MAX_IDLE_LAPS, Refusal, Rows};

/// Why an attempt ended. It does not say that the table is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setback {
    /// What the checker would say.
    pub refusal: Refusal,
    /// A view at which it shows.
    pub view: Option<View>,
    pub phase: usize,
}

pub struct Attempt<'a> {
    pub store: Store<'a>,
    /// The attempt gives up when the store's work passes this.
    pub most_work: u64,
    /// It closes the invariants whatever they allow, as a forger would.
    #[cfg(test)]
    pub is_reckless: bool,
    table: &'a Table,
    claim: Claim,
    control: &'a Control,
    phase: usize,
}

impl<'a> Attempt<'a> {
    pub fn new(table: &'a Table, claim: Claim, plan: &'a Plan, most_work: u64, control: &'a Control) -> Attempt<'a> {
        Attempt {
            store: Store::new(Frame::new(claim, plan)),
            most_work,
            #[cfg(test)]
            is_reckless: false,
            table,
            claim,
            control,
            phase: 0,
        }
    }

    /// An argument for the checker, unless the invariants allow something bad.
    pub fn argument(&mut self) -> Result<Argument, Setback> {
        let mut invariants = self.begin();
        let idle = self.extend(&mut invariants, &mut |_| true)?;
        let mut sets = Numbering::default();
        let mut covers = Vec::new();
        for (invariant, new_lap) in invariants.into_iter().zip(idle) {
            let idle_laps = self.idle_laps(invariant.moves, new_lap)?;
            let idle_laps = idle_laps.into_iter().map(|rows| self.export(rows, &mut sets)).collect();
            covers.push(Cover { rows: self.export(invariant.rows, &mut sets), idle_laps });
        }
        let store = &self.store;
        let faces = |&bundle: &Bundle| store.bundles[bundle].iter().map(|&edge| store.mine(mirror(edge))).collect();
        let sets = sets.values.iter().map(faces).collect();
        Ok(Argument { plan: store.frame.plan.clone(), faces: store.faces.values.clone(), sets, covers })
    }

    fn export(&mut self, mut rows: Snapshot, sets: &mut Numbering<Bundle>) -> Rows {
        self.store.keep_values(&mut rows, Store::can_occur);
        rows.iter().map(|row| (self.store.cells[row.cell], row.sides.map(|bundle| sets.number(bundle)))).collect()
    }

    /// An empty invariant for each phase.
    pub fn begin(&self) -> Vec<Invariant<'a>> {
        let frame = self.store.frame;
        (0..frame.plan.phases.len())
            .map(|number| Invariant::new(Moves::new(frame, number), self.table, false))
            .collect()
    }

    /// Closes the invariants under the admitted views. Returns for each the maze as an idle lap begins.
    pub fn extend(&mut self, invariants: &mut [Invariant], admit: Admit) -> Result<Vec<Snapshot>, Setback> {
        let mut idle = Vec::new();
        let mut entering = if invariants[0].rows.is_empty() { self.store.first_snapshot() } else { Vec::new() };
        for invariant in invariants {
            self.phase = invariant.moves.number;
            invariant.reopen();
            self.add(invariant, &entering);
            loop {
                self.close(invariant, admit, true)?;
                let (new_lap, new_root) = (self.fire(invariant, Event::Lap), self.fire(invariant, Event::Root));
                if !(self.add(invariant, &new_lap) | self.add(invariant, &new_root)) {
                    break;
                }
            }
            self.check_ending(invariant)?;
            idle.push(self.idle(invariant)?);
            entering = self.fire(invariant, Event::Phase);
        }
        Ok(idle)
    }

    fn setback(&self, refusal: Refusal, view: Option<View>) -> Result<(), Setback> {
        #[cfg(test)]
        if self.is_reckless && refusal != Refusal::TooLarge {
            return Ok(());
        }
        Err(Setback { refusal, view, phase: self.phase })
    }

    /// Returns whether the rows add anything.
    fn add(&mut self, invariant: &mut Invariant, rows: &Snapshot) -> bool {
        rows.iter().filter(|&&row| invariant.add(&mut self.store, row)).count() > 0
    }

    /// A wrong table can have a huge invariant, so its faults are looked at each time the work has grown by half.
    fn close(&mut self, invariant: &mut Invariant, admit: Admit, minds_faults: bool) -> Result<(), Setback> {
        let began = self.store.work;
        let mut looked = 0;
        loop {
            let is_closed = invariant.grow(&mut self.store, admit, self.most_work);
            if minds_faults && (is_closed || self.store.work - began > looked + looked / 2) {
                self.check_faults(invariant)?;
                looked = self.store.work - began;
            }
            if is_closed {
                return Ok(());
            }
            if self.store.work > self.most_work || self.store.is_full() {
                self.setback(Refusal::TooLarge, None)?;
            }
            if self.control.stopped() {
                self.setback(Refusal::Stopped, None)?;
            }
        }
    }

    fn fire(&mut self, invariant: &Invariant, event: Event) -> Snapshot {
        let snapshot = self.store.snapshot(invariant, event);
        self.store.fired(invariant.moves, event, &snapshot)
    }

    /// A fault that one cell cannot rule out may still fit no whole maze.
    fn check_faults(&mut self, invariant: &Invariant) -> Result<(), Setback> {
        for (&event, triggers) in &invariant.triggers {
            let Event::Fault(fault) = event else { continue };
            let snapshot = self.store.snapshot(invariant, event);
            if let Some((_, view)) = snapshot.iter().find_map(|row| triggers.get(&row.cell)) {
                self.setback(Refusal::Fault(fault), Some(*view))?;
            }
        }
        Ok(())
    }

    fn check_ending(&mut self, invariant: &Invariant) -> Result<(), Setback> {
        for row in self.store.snapshot(invariant, Event::Stop) {
            let store = &self.store;
            let found = flaws(&store.cells[row.cell], self.claim, |side| {
                store.bundles[row.sides[side]].iter().map(|&edge| store.theirs(edge).colour as i8).collect()
            });
            if let Some(&flaw) = found.first() {
                self.setback(Refusal::Ending(flaw), None)?;
            }
        }
        Ok(())
    }

    /// The beginning of a lap with no cell left to find.
    fn idle(&mut self, invariant: &Invariant) -> Result<Snapshot, Setback> {
        let moves = invariant.moves;
        let mut rows = self.store.snapshot(invariant, Event::Lap);
        rows.retain(|row| !self.store.cells[row.cell].clock.grew);
        rows = self.store.fired(moves, Event::Lap, &rows);
        if moves.phase.searching {
            rows.retain(|row| self.store.cells[row.cell].clock.age == MAX_AGE);
            rows = self.store.pruned(rows);
        }
        if !rows.is_empty() && moves.phase.retiring.is_empty() {
            self.setback(Refusal::EndlessLaps, None)?;
            rows.clear();
        }
        Ok(rows)
    }

    /// Follows such laps for as long as they may retire no cell. The checker sees whether the last can end.
    fn idle_laps(&mut self, moves: Moves<'a>, mut rows: Snapshot) -> Result<Vec<Snapshot>, Setback> {
        let mut laps = Vec::new();
        while !rows.is_empty() && laps.len() < MAX_IDLE_LAPS {
            let mut invariant = Invariant::new(moves, self.table, true);
            self.add(&mut invariant, &rows);
            self.close(&mut invariant, &mut |_| true, false)?;
            rows = self.fire(&invariant, Event::Lap);
            laps.push(invariant.rows);
        }
        Ok(laps)
    }
}
