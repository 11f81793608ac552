//! Checks that an invariant is closed under the robot's steps.
//!
//! A step changes the robot's cell and, if it is a move, the cell that it enters. Each other cell keeps
//! its state, and sees at most one neighbour change its face, since the grid has no triangles. So three
//! things must hold: the new row of the first cell is in the invariant, so is that of the second, and
//! every row that allows an old face opposite also allows the new one.

use super::cell::{Cell, Side, Trace};
use super::ghost::{Event, Ghost, Next, Reading, view};
use super::lemmas::{NextDoor, path_passes_once};
use super::refusal::{Moment, Refusal};
use super::rows::{Around, Checked, Checker, FaceId, Invariant, MAX_HELD, Row, sort_set};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// For each event, the rows of the robot at which it is due.
pub type Triggers = BTreeMap<Event, Vec<Row>>;

/// A side, the face that a cell shows there, and the face opposite.
type Edge = (Side, FaceId, FaceId);

/// The faces on one side that a step cannot tell apart.
type Choice = (Reading, Vec<FaceId>);

/// Which steps a run is taken to make.
#[derive(Clone, Copy, PartialEq)]
pub enum Steps {
    All,
    NoneThatRetire,
}

struct Closure<'a, 'b> {
    checker: &'b mut Checker<'a>,
    ghost: Ghost<'a>,
    invariant: &'b Invariant,
    /// For an edge as the robot's cell sees it, the rows that may be at its other end.
    hosts: FxHashMap<Edge, Vec<&'b Row>>,
    /// For such an edge and the face with which the robot leaves by it, the faces that the host then shows.
    answers: FxHashMap<(Edge, FaceId), Vec<FaceId>>,
    /// An edge as a cell without the robot sees it, and a face that a step may put opposite instead.
    changes: FxHashSet<(Edge, FaceId)>,
    held: usize,
}

impl<'a> Checker<'a> {
    pub fn check_steps(&mut self, ghost: Ghost<'a>, invariant: &Invariant, steps: Steps) -> Checked<Triggers> {
        let (hosts, answers, changes) = Default::default();
        let mut closure = Closure { checker: self, ghost, invariant, hosts, answers, changes, held: 0 };
        closure.find_hosts()?;
        let mut triggers = Triggers::new();
        for row in invariant.rows.iter().filter(|row| row.cell.has_robot()) {
            for (next, around) in closure.outcomes(row)? {
                match next {
                    Next::Event(event) => {
                        let trigger = Row { around, ..*row };
                        closure.hold(trigger.size())?;
                        triggers.entry(event).or_default().push(trigger);
                    }
                    Next::Step(after) if after.visit.retired && steps == Steps::NoneThatRetire => {}
                    Next::Step(after) => closure.check_step(row, after, around)?,
                }
            }
        }
        closure.check_neighbours()?;
        Ok(triggers)
    }
}

impl Closure<'_, '_> {
    fn hold(&mut self, values: usize) -> Checked {
        self.held += values;
        // An entry of a hash set takes the room of about ten values.
        let held = self.held + 10 * (self.changes.len() + self.answers.len() + self.hosts.len());
        if held > MAX_HELD { Err(Refusal::TooLarge) } else { self.checker.spend(values) }
    }

    /// The faces that a row allows on `side`, while its neighbour on another side has the robot.
    fn beside_robot<'c>(&'c self, row: &'c Row, side: Side, robot: FaceId) -> impl Iterator<Item = FaceId> + 'c {
        let faces = &self.checker.faces;
        let next_door = NextDoor::new(&faces[robot]);
        row.around[side].iter().copied().filter(move |&other| next_door.allows(&faces[other]))
    }

    fn find_hosts(&mut self) -> Checked {
        for row in self.invariant.rows.iter().filter(|row| !row.cell.has_robot()) {
            for side in row.cell.shape.free_sides() {
                for &robot in &row.around[side] {
                    if self.checker.faces[robot].trace != Trace::Here {
                        continue;
                    }
                    let mut others = row.cell.shape.free_sides().filter(|&other| other != side);
                    if others.all(|other| self.beside_robot(row, other, robot).next().is_some()) {
                        self.hosts.entry((side.opposite(), robot, row.shown[side])).or_default().push(row);
                    }
                    self.checker.spend(row.size())?;
                    self.hold(2)?;
                }
            }
        }
        Ok(())
    }

    fn choices(&self, row: &Row, side: Side) -> Vec<Choice> {
        if !row.cell.shape.is_free(side) {
            return vec![(Reading::of_wall(row.cell.shape.sides[side]), Vec::new())];
        }
        let mut choices: Vec<Choice> = Vec::new();
        for &face in row.around[side].iter().filter(|&&face| self.hosts.contains_key(&(side, row.shown[side], face))) {
            let reading = self.ghost.read(&self.checker.faces[face]);
            match choices.iter_mut().find(|choice| choice.0 == reading) {
                Some(choice) => choice.1.push(face),
                None => choices.push((reading, vec![face])),
            }
        }
        choices
    }

    /// Carries out the table on every view that a row with the robot allows. Returns each thing that may
    /// happen next, with the faces around that may lead to it.
    fn outcomes(&mut self, row: &Row) -> Checked<Vec<(Next, Around)>> {
        let choices = Side::ALL.map(|side| self.choices(row, side));
        let counts = choices.each_ref().map(Vec::len);
        let cues = self.checker.frame.plan.phases[self.ghost.index].cue_count();
        self.checker.spend(row.size() * counts.iter().sum::<usize>())?;
        let mut outcomes: Vec<(Next, [Vec<bool>; 4])> = Vec::new();
        for mut number in 0..counts.iter().product() {
            let picks = counts.map(|count| {
                let pick = number % count;
                number /= count;
                pick
            });
            self.checker.spend(10 + cues + outcomes.len())?;
            let around = Side::ALL.map(|side| choices[side][picks[side]].0);
            if !path_passes_once(&row.cell.shape, around.map(|reading| reading.on_path)) {
                continue;
            }
            let view = view(&row.cell, &around);
            let next = self.ghost.next(&row.cell, &around, self.checker.table.get(view));
            if matches!(next, Next::Step(_)) {
                self.checker.views.insert(view);
            }
            let place = outcomes.iter().rposition(|outcome| outcome.0 == next).unwrap_or_else(|| {
                outcomes.push((next, counts.map(|count| vec![false; count])));
                outcomes.len() - 1
            });
            for side in Side::ALL {
                outcomes[place].1[side][picks[side]] = true;
            }
        }
        if outcomes.len() * row.size() > MAX_HELD {
            return Err(Refusal::TooLarge);
        }
        self.checker.spend(outcomes.len() * row.size())?;
        let faces = |side: Side, picked: &[bool]| {
            let picked = choices[side].iter().zip(picked).filter(|pair| *pair.1);
            let mut faces: Vec<FaceId> = picked.flat_map(|pair| &pair.0.1).copied().collect();
            faces.sort_unstable();
            faces
        };
        Ok(outcomes
            .into_iter()
            .map(|(next, picked)| (next, Side::ALL.map(|side| faces(side, &picked[side]))))
            .collect())
    }

    fn check_step(&mut self, before: &Row, after: Cell, around: Around) -> Checked {
        let mut row = self.checker.row(after, around);
        if let Some(door) = after.visit.exit {
            for host in std::mem::take(&mut row.around[door]) {
                let key = ((door, before.shown[door], host), row.shown[door]);
                if !self.answers.contains_key(&key) {
                    let answers = self.check_arrivals(key.0, key.1)?;
                    self.hold(answers.len())?;
                    self.answers.insert(key, answers);
                }
                self.checker.spend(self.answers[&key].len())?;
                row.around[door].extend(&self.answers[&key]);
            }
            sort_set(&mut row.around[door]);
        }
        self.settle(before, row, after.visit.exit, Moment::Step).map(drop)
    }

    /// The robot leaves by `edge`, and its cell then shows `sender`. Returns the faces that the host may show.
    fn check_arrivals(&mut self, edge: Edge, sender: FaceId) -> Checked<Vec<FaceId>> {
        let (door, robot) = (edge.0.opposite(), edge.1);
        let mut answers = Vec::new();
        for host in self.hosts[&edge].clone() {
            let after = self.ghost.after_arrival(host.cell, door, &self.checker.faces[sender]);
            let on = |side| if side == door { vec![sender] } else { self.beside_robot(host, side, robot).collect() };
            let around = Side::ALL.map(on);
            let row = self.checker.row(after, around);
            let answer = row.shown[door];
            self.checker.spend(host.size())?;
            if self.settle(host, row, Some(door), Moment::Arrival)? {
                answers.push(answer);
            }
        }
        sort_set(&mut answers);
        Ok(answers)
    }

    /// A cell has changed. Unless the lemmas rule that out, the invariant must hold its new row, and the
    /// neighbours will see the change, all but the one beyond `door`. Returns whether it can happen.
    fn settle(&mut self, before: &Row, mut after: Row, door: Option<Side>, moment: Moment) -> Checked<bool> {
        self.checker.spend(20 + 4 * after.size())?;
        self.checker.apply_lemmas(&mut after);
        if after.is_empty() {
            return Ok(false);
        }
        self.checker.require_row(self.invariant, &after, moment)?;
        for side in after.cell.shape.free_sides().filter(|&side| Some(side) != door) {
            let (old, new) = (before.shown[side], after.shown[side]);
            self.changes.extend(after.around[side].iter().map(|&watcher| ((side.opposite(), watcher, old), new)));
        }
        self.hold(0)?;
        Ok(true)
    }

    fn check_neighbours(&mut self) -> Checked {
        let mut becomes: FxHashMap<Edge, Vec<FaceId>> = FxHashMap::default();
        for &(edge, new) in &self.changes {
            becomes.entry(edge).or_default().push(new);
        }
        let mut checked = FxHashSet::default();
        for row in self.invariant.rows.iter().filter(|row| !row.cell.has_robot()) {
            for side in row.cell.shape.free_sides() {
                let (mine, held) = (row.shown[side], &row.around[side]);
                if !checked.insert((side, mine, held)) {
                    continue;
                }
                for new in held.iter().filter_map(|&old| becomes.get(&(side, mine, old))) {
                    self.checker.spend(new.len())?;
                    let is_held = new.iter().all(|face| held.binary_search(face).is_ok());
                    self.checker.require(is_held, Refusal::NotClosed(Moment::Neighbour))?;
                }
            }
        }
        Ok(())
    }
}
