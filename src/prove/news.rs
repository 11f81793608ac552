//! What the rows of an invariant tell each other, edge by edge.
//!
//! A cell that changes its face *announces* that on each edge. A cell that sends the robot over announces
//! an *arrival*. A cell that allows the robot next door *accepts* being seen by it. What all that means for
//! one bundle is worked out once, and again only when there is news for a cell with that face.

use super::moves::{Luggage, Moves, Sight};
use super::store::{Bundle, Edge, FaceId, Store, mirror, slot};
use crate::proof::correct::cell::Trace;
use crate::proof::correct::lemmas::NextDoor;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Counts the pieces of news.
pub type Time = u64;

/// What is known of one value of an edge, at one end.
#[derive(Clone, Default)]
struct Item {
    /// The values that the other end may turn it into.
    changes: Vec<Edge>,
    /// The same, as the other end sends the robot over.
    arrivals: Vec<Edge>,
    /// The robot is at this end, and some row at the other end agrees.
    accepted: bool,
}

/// The values on one side that have the robot at the other end, and that the lemmas treat alike.
#[derive(Clone, PartialEq)]
pub struct Door {
    pub robot: NextDoor,
    pub edges: Bundle,
    /// The values just after the robot has set out from there, by what it brings along.
    pub arrivals: Vec<(Luggage, Bundle)>,
}

/// What a bundle means to a row without the robot.
#[derive(Clone, Default, PartialEq)]
pub struct Outlook {
    /// The bundle with all that the neighbour may turn its values into.
    pub closed: Bundle,
    pub doors: Vec<Door>,
}

/// What a bundle means to a row with the robot: the accepted values, by what a step reads of them.
pub type Choices = Vec<(Sight, Bundle)>;

#[derive(Clone, Default)]
struct Cached<T> {
    value: Rc<T>,
    made: Time,
    changed: Time,
}

impl<T: PartialEq> Cached<T> {
    fn renew(&mut self, value: T, now: Time) {
        if self.made == 0 || *self.value != value {
            (self.value, self.changed) = (Rc::new(value), now);
        }
        self.made = now;
    }
}

#[derive(Clone, Default)]
pub struct News {
    pub now: Time,
    items: Vec<Item>,
    /// For each face and side, when the last news came for a cell that shows it.
    latest: Vec<[Time; 4]>,
    outlooks: Vec<Cached<Outlook>>,
    choices: Vec<Cached<Choices>>,
    announced: FxHashSet<(Bundle, FaceId)>,
    answered: FxHashSet<(Bundle, FaceId)>,
    accepted: Vec<bool>,
    sent: FxHashMap<(Bundle, FaceId), Bundle>,
}

impl News {
    pub fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    pub fn latest(&self, face: FaceId, side: usize) -> Time {
        self.latest.get(face as usize).map_or(0, |times| times[side])
    }

    fn note(&mut self, store: &Store, edge: Edge) {
        let now = self.tick();
        slot(&mut self.latest, store.mine(edge))[store.side(edge)] = now;
    }

    /// Tells the cells that hold `old` that it may become `new`.
    fn tell(&mut self, store: &Store, old: Edge, new: Edge) {
        let changes = &mut slot(&mut self.items, old).changes;
        if old != new && !changes.contains(&new) {
            changes.push(new);
            self.note(store, old);
        }
    }

    /// A cell that holds `bundle` now shows `face`.
    pub fn announce(&mut self, store: &mut Store, bundle: Bundle, face: FaceId) {
        if self.announced.insert((bundle, face)) {
            for &before in store.bundles[bundle].clone().iter() {
                let after = store.with_mine(before, face);
                if store.can_occur(after) {
                    self.tell(store, mirror(before), mirror(after));
                }
            }
        }
    }

    /// A cell that holds `bundle` sends the robot over, and then shows `face`. Returns its stand-ins.
    pub fn send(&mut self, store: &mut Store, bundle: Bundle, face: FaceId) -> Bundle {
        if let Some(&known) = self.sent.get(&(bundle, face)) {
            return known;
        }
        let mut stand_ins = Vec::new();
        for &before in store.bundles[bundle].clone().iter() {
            let after = store.with_mine(before, face);
            let arrivals = &mut slot(&mut self.items, mirror(before)).arrivals;
            if !arrivals.contains(&mirror(after)) {
                arrivals.push(mirror(after));
                self.note(store, mirror(before));
            }
            stand_ins.push(store.awaiting(after));
        }
        let stand_ins = store.bundle(stand_ins);
        self.sent.insert((bundle, face), stand_ins);
        stand_ins
    }

    /// A cell has taken the robot in on one of `arrivals`, and now shows `face` to the sender.
    pub fn answer(&mut self, store: &mut Store, arrivals: Bundle, face: FaceId) {
        if self.answered.insert((arrivals, face)) {
            for &arrival in store.bundles[arrivals].clone().iter() {
                let (stand_in, after) = (store.awaiting(mirror(arrival)), store.with_mine(arrival, face));
                if store.can_occur(after) {
                    self.tell(store, stand_in, mirror(after));
                }
            }
        }
    }

    /// Each change of face that a cell with the robot has made.
    pub fn turns(&self, store: &Store) -> FxHashSet<(FaceId, FaceId)> {
        let all = self.announced.iter().chain(self.sent.keys());
        all.filter_map(|&(bundle, face)| Some((store.mine(*store.bundles[bundle].first()?), face))).collect()
    }

    pub fn accept(&mut self, store: &Store, door: &Door) {
        if !std::mem::replace(slot(&mut self.accepted, door.edges), true) {
            for &edge in store.bundles[door.edges].iter() {
                if !std::mem::replace(&mut slot(&mut self.items, mirror(edge)).accepted, true) {
                    self.note(store, mirror(edge));
                }
            }
        }
    }

    fn is_stale(&self, store: &Store, bundle: Bundle, made: Time) -> bool {
        let has_news = |&edge: &Edge| self.latest(store.mine(edge), store.side(edge) as usize) > made;
        made == 0 || store.bundles[bundle].first().is_some_and(has_news)
    }

    /// Also returns when it last changed.
    pub fn outlook(&mut self, store: &mut Store, moves: Moves, bundle: Bundle) -> (Rc<Outlook>, Time) {
        let made = slot(&mut self.outlooks, bundle).made;
        if self.is_stale(store, bundle, made) {
            let (outlook, now) = (self.work_out_outlook(store, moves, bundle), self.tick());
            self.outlooks[bundle as usize].renew(outlook, now);
        }
        let cached = &self.outlooks[bundle as usize];
        (cached.value.clone(), cached.changed)
    }

    fn work_out_outlook(&mut self, store: &mut Store, moves: Moves, bundle: Bundle) -> Outlook {
        let mut edges = store.bundles[bundle].to_vec();
        let mut read = 0;
        while let Some(&edge) = edges.get(read) {
            for changed in &slot(&mut self.items, edge).changes {
                store.work += 1;
                if !edges.contains(changed) {
                    edges.push(*changed);
                }
            }
            read += 1;
        }
        let closed = store.bundle(edges);
        let has_robot = |&&edge: &&Edge| store.can_occur(edge) && store.theirs(edge).trace == Trace::Here;
        let keyed = store.bundles[closed].iter().filter(has_robot).map(|&it| (NextDoor::new(store.theirs(it)), it));
        let mut doors = Vec::new();
        for (robot, edges) in store.grouped(keyed.collect()) {
            let arrivals = store.bundles[edges].iter().flat_map(|&edge| &self.items[edge as usize].arrivals);
            let keyed = arrivals.map(|&arrival| (moves.luggage(store.theirs(arrival)), arrival)).collect();
            doors.push(Door { robot, edges, arrivals: store.grouped(keyed) });
        }
        Outlook { closed, doors }
    }

    /// Also returns when they last changed.
    pub fn choices(&mut self, store: &mut Store, moves: Moves, bundle: Bundle) -> (Rc<Choices>, Time) {
        let made = slot(&mut self.choices, bundle).made;
        if self.is_stale(store, bundle, made) {
            let is_accepted = |&&edge: &&Edge| self.items.get(edge as usize).is_some_and(|item| item.accepted);
            let keyed = store.bundles[bundle].iter().filter(is_accepted).map(|&it| (moves.sight(store.theirs(it)), it));
            let (choices, now) = (store.grouped(keyed.collect()), self.tick());
            self.choices[bundle as usize].renew(choices, now);
        }
        let cached = &self.choices[bundle as usize];
        (cached.value.clone(), cached.changed)
    }
}
