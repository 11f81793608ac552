//! The least set of rows that is closed under the robot's steps.
//!
//! Take `rotor` and a corridor A, B, C that runs east. A's row paints 4 and goes east, onto a blank. Every
//! row of a blank cell that holds that edge gains a row with the robot. One of those allows the view
//! `0 4 -1 0 -1`, so it paints 2 and goes west. It announces "now 2, and left upwards" on its east edge,
//! and C's row, whatever maze C is in, adds that value to its west side.

use super::moves::{Deed, Event, Moves, Sight};
use super::news::{Choices, Door, News, Time};
use super::store::{Bundle, CellId, NOTHING, Row, Store, slot};
use crate::model::{EDGE, Table, View, WALL};
use crate::proof::correct::cell::{Beside, Cell, Robot, Side};
use crate::proof::correct::lemmas::path_passes_once;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Says whether a run may see a view. Blame takes some on trust never to occur; a proof admits all.
pub type Admit<'a> = &'a mut dyn FnMut(View) -> bool;

/// The robot's rows at which an event is due, each with a view that it may have then.
pub type Triggers = BTreeMap<CellId, ([Bundle; 4], View)>;

/// What a step would add to an invariant.
#[derive(Clone, Copy, PartialEq)]
pub enum Strangeness {
    None,
    /// A state of the robot's cell.
    NewState,
    /// A change of face that no cell has made.
    NewFace,
    Fault,
}

/// When a row last grew, and when what follows from it was last worked out.
#[derive(Clone, Copy)]
struct Times {
    grown: Time,
    handled: Time,
}

/// What some views of a row lead to, and which choices on each side they are made of.
struct Outcome {
    next: Result<Deed, Event>,
    picked: [u128; 4],
    view: View,
}

#[derive(Clone)]
pub struct Invariant<'a> {
    pub moves: Moves<'a>,
    pub rows: Vec<Row>,
    pub triggers: BTreeMap<Event, Triggers>,
    /// It covers only runs that retire no cell.
    is_idle: bool,
    table: &'a Table,
    times: Vec<Times>,
    places: Vec<Option<u32>>,
    news: News,
    /// The places of the rows that allow a view that was not admitted.
    held_back: BTreeSet<usize>,
}

impl<'a> Invariant<'a> {
    pub fn new(moves: Moves<'a>, table: &'a Table, is_idle: bool) -> Invariant<'a> {
        let (rows, triggers, times, places, news, held_back) = Default::default();
        Invariant { moves, rows, triggers, is_idle, table, times, places, news, held_back }
    }

    /// Returns whether the row adds anything.
    pub fn add(&mut self, store: &mut Store, row: Row) -> bool {
        let Some(place) = *slot(&mut self.places, row.cell) else {
            self.places[row.cell as usize] = Some(self.rows.len() as u32);
            self.rows.push(row);
            self.times.push(Times { grown: self.news.tick(), handled: 0 });
            return true;
        };
        let held = &mut self.rows[place as usize].sides;
        let sides = Side::ALL.map(|side| store.union(held[side], row.sides[side]));
        let has_grown = std::mem::replace(held, sides) != sides;
        if has_grown {
            self.times[place as usize].grown = self.news.tick();
        }
        has_grown
    }

    /// Adds what follows from each row, once through or until the work reaches `most`. Returns whether the
    /// invariant was already closed.
    pub fn grow(&mut self, store: &mut Store, admit: Admit, most: u64) -> bool {
        let mut was_closed = true;
        let mut place = 0;
        while place < self.rows.len() {
            if store.work > most || store.is_full() {
                return false;
            }
            let (cell, Times { grown, handled }) = (self.rows[place].cell, self.times[place]);
            store.work += 1;
            if grown > handled || store.shown(cell).any(|(side, face)| self.news.latest(face, side as usize) > handled)
            {
                was_closed = false;
                if store.cells[cell].has_robot() {
                    self.take_steps(store, place, admit);
                } else {
                    self.follow_neighbours(store, place);
                }
            }
            place += 1;
        }
        was_closed
    }

    /// Takes in what the neighbours have announced, and lets the robot in wherever it may be next door.
    fn follow_neighbours(&mut self, store: &mut Store, place: usize) {
        let Times { grown, handled } = self.times[place];
        let mut row = self.rows[place];
        let outlooks = row.sides.map(|bundle| self.news.outlook(store, self.moves, bundle));
        row.sides = outlooks.each_ref().map(|outlook| outlook.0.closed);
        let has_grown = grown > handled || row != self.rows[place];
        self.rows[place] = row;
        self.times[place].handled = self.news.now;
        store.work += 5;
        for side in Side::ALL {
            let (outlook, changed) = &outlooks[side];
            if has_grown || *changed > handled {
                for door in &outlook.doors {
                    self.open(store, row, side, door);
                }
            }
        }
    }

    fn open(&mut self, store: &mut Store, row: Row, side: Side, door: &Door) {
        let mut before = row;
        for (other, _) in store.shown(row.cell).filter(|&(other, _)| other != side) {
            before.sides[other] = store.narrowed(row.sides[other], door.robot);
        }
        if store.is_empty(&before) {
            return;
        }
        self.news.accept(store, door);
        for &(luggage, arrivals) in &door.arrivals {
            before.sides[side] = arrivals;
            let cell = store.cell_id(self.moves.entered(&store.cells[row.cell], side, luggage));
            let mut after = Row { cell, sides: [NOTHING; 4] };
            for (other, face) in store.shown(cell) {
                after.sides[other] = store.refaced(before.sides[other], face);
            }
            if store.is_empty(&after) {
                continue;
            }
            for (other, face) in store.shown(cell) {
                if other == side {
                    self.news.answer(store, arrivals, face);
                } else {
                    self.news.announce(store, before.sides[other], face);
                }
            }
            self.add(store, after);
        }
    }

    /// Carries out the table on every view that a row with the robot allows.
    fn take_steps(&mut self, store: &mut Store, place: usize, admit: Admit) {
        let (row, Times { grown, handled }) = (self.rows[place], self.times[place]);
        let choices = row.sides.map(|bundle| self.news.choices(store, self.moves, bundle));
        self.times[place].handled = self.news.now;
        store.work += 5;
        if grown <= handled && choices.iter().all(|choices| choices.1 <= handled) {
            return;
        }
        let choices = choices.map(|choices| choices.0);
        let mut admits_all = true;
        let outcomes = self.outcomes(store, row.cell, &choices, &mut |view| {
            let is_admitted = admit(view);
            admits_all &= is_admitted;
            is_admitted
        });
        if !admits_all {
            self.held_back.insert(place);
        }
        for Outcome { next, picked, view } in outcomes {
            let mut sides = [NOTHING; 4];
            for side in Side::ALL {
                for (_, choice) in choices[side].iter().enumerate().filter(|&(pick, _)| picked[side] & bit(pick) != 0) {
                    sides[side] = store.union(sides[side], choice.1);
                }
            }
            match next {
                Ok(deed) if deed.retires && self.is_idle => {}
                Ok(deed) => self.finish_step(store, Row { cell: row.cell, sides }, deed),
                Err(event) => {
                    let held = &mut self.triggers.entry(event).or_default().entry(row.cell).or_insert((sides, view)).0;
                    *held = Side::ALL.map(|side| store.union(held[side], sides[side]));
                }
            }
        }
    }

    fn outcomes(&self, store: &mut Store, cell: CellId, choices: &[Rc<Choices>; 4], admit: Admit) -> Vec<Outcome> {
        let cell = store.cells[cell];
        let mut outcomes: Vec<Outcome> = Vec::new();
        for_each_view(&cell, choices, |view, sights, picks| {
            store.work += 2;
            if reads_table(&cell) && !admit(view) {
                return;
            }
            let next = self.moves.deed(&cell, view, sights, self.table.get(view));
            let picked = picks.map(bit);
            match outcomes.iter_mut().rev().find(|outcome| outcome.next == next) {
                Some(outcome) => outcome.picked = Side::ALL.map(|side| outcome.picked[side] | picked[side]),
                None => outcomes.push(Outcome { next, picked, view }),
            }
        });
        outcomes
    }

    /// Has the next round try again the views that were not admitted.
    pub fn reopen(&mut self) {
        for place in std::mem::take(&mut self.held_back) {
            self.times[place].grown = self.news.tick();
        }
    }

    /// Shows `note` each view that a row allows and that is not admitted, with how strange its step would be.
    pub fn survey(&mut self, store: &mut Store, admit: Admit, note: &mut dyn FnMut(View, Strangeness)) {
        let turns = self.news.turns(store);
        for &place in &self.held_back {
            let Row { cell: before, sides } = self.rows[place];
            let cell = store.cells[before];
            let choices = sides.map(|bundle| self.news.choices(store, self.moves, bundle).0);
            for_each_view(&cell, &choices, |view, sights, _| {
                store.work += 1;
                if admit(view) {
                    return;
                }
                let after = match self.moves.deed(&cell, view, sights, self.table.get(view)) {
                    Ok(deed) => self.moves.done(&cell, deed),
                    Err(Event::Fault(_)) => return note(view, Strangeness::Fault),
                    Err(_) => return note(view, Strangeness::None),
                };
                let id = store.cell_id(after);
                let mut changes = store.shown(before).zip(store.shown(id));
                let shows_new_face = changes.any(|((_, old), (_, new))| !turns.contains(&(old, new)));
                let strangeness = match slot(&mut self.places, id) {
                    _ if shows_new_face => Strangeness::NewFace,
                    None => Strangeness::NewState,
                    Some(_) => Strangeness::None,
                };
                note(view, strangeness);
            });
        }
    }

    /// Adds the row after a step, announces its new faces, and on a move sends the robot over.
    fn finish_step(&mut self, store: &mut Store, before: Row, deed: Deed) {
        let cell = self.moves.done(&store.cells[before.cell], deed);
        let mut after = Row { cell: store.cell_id(cell), sides: [NOTHING; 4] };
        for (side, face) in store.shown(after.cell) {
            if cell.visit.exit == Some(side) {
                after.sides[side] = self.news.send(store, before.sides[side], face);
            } else {
                self.news.announce(store, before.sides[side], face);
                after.sides[side] = store.refaced(before.sides[side], face);
            }
        }
        if !store.is_empty(&after) {
            self.add(store, after);
        }
    }
}

fn reads_table(cell: &Cell) -> bool {
    matches!(cell.visit.robot, Robot::Here | Robot::Ticked)
}

/// Shows `visit` each view that the choices make, with what it reads and which choices it is made of.
fn for_each_view(cell: &Cell, choices: &[Rc<Choices>; 4], mut visit: impl FnMut(View, [Sight; 4], [usize; 4])) {
    let walls = [[(Sight::wall(EDGE), NOTHING)], [(Sight::wall(WALL), NOTHING)]];
    let on = |side: Side| {
        let listed = match cell.shape.sides[side] {
            Beside::Boundary => &walls[0][..],
            Beside::Obstacle => &walls[1][..],
            Beside::Parent | Beside::Child => &choices[side][..],
        };
        listed.iter().map(|choice| choice.0).enumerate()
    };
    for (w, west) in on(Side::West) {
        for (s, south) in on(Side::South) {
            for (e, east) in on(Side::East) {
                for (n, north) in on(Side::North) {
                    let sights = [west, south, east, north];
                    if path_passes_once(&cell.shape, sights.map(|sight| sight.on_path)) {
                        let view = View([cell.colour as i8, west.colour, south.colour, east.colour, north.colour]);
                        visit(view, sights, [w, s, e, n]);
                    }
                }
            }
        }
    }
}

/// Choices that share a bit are taken together, which only makes the invariant larger.
fn bit(pick: usize) -> u128 {
    1 << (pick % 128)
}
