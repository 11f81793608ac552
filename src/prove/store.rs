//! Numbers for cells, faces, edges and sets of edges.
//!
//! An invariant has tens of thousands of rows, but only about a thousand different sets on their sides.
//! So each set is stored once, a row is five numbers, and whatever is worked out about a set is remembered.

use crate::proof::correct::cell::{Cell, Face, Frame, Side};
use crate::proof::correct::lemmas::NextDoor;
use crate::proof::correct::numbering::Numbering;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub type CellId = u32;
pub type FaceId = u32;
/// A value of an edge, as one end sees it: the side, the face that it shows, and the face opposite.
pub type Edge = u32;
/// A set of values that differ only in the face opposite.
pub type Bundle = u32;

/// What the side of a wall holds.
pub const NOTHING: Bundle = 0;

/// The most cells and bundles, which take some hundreds of megabytes.
const ROOM: usize = 1_000_000;

/// Marks a face as a stand-in: the robot has set out for that cell, whose new face is not known yet.
const AWAITED: FaceId = 1 << 31;

/// The same value as the other end sees it.
pub fn mirror(edge: Edge) -> Edge {
    edge ^ 1
}

/// A cell may be in this state, with any one of these values on each free side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub cell: CellId,
    pub sides: [Bundle; 4],
}

struct End {
    side: Side,
    face: FaceId,
    can_occur: bool,
}

pub struct Store<'a> {
    pub frame: Frame<'a>,
    /// The effort so far, in units of two simulated steps.
    pub work: u64,
    pub cells: Numbering<Cell>,
    pub faces: Numbering<Face>,
    pub bundles: Numbering<Rc<[Edge]>>,
    /// For each cell, its face on each free side.
    shown: Vec<[Option<FaceId>; 4]>,
    ends: Vec<End>,
    edges: FxHashMap<(Side, FaceId, FaceId), Edge>,
    unions: FxHashMap<(Bundle, Bundle), Bundle>,
    refaced: FxHashMap<(Bundle, FaceId), Bundle>,
    narrowed: FxHashMap<(Bundle, NextDoor), Bundle>,
}

impl<'a> Store<'a> {
    pub fn new(frame: Frame<'a>) -> Store<'a> {
        let (cells, faces, bundles, shown, ends, edges, unions, refaced, narrowed) = Default::default();
        let mut store = Store { frame, work: 0, cells, faces, bundles, shown, ends, edges, unions, refaced, narrowed };
        store.bundle(Vec::new());
        store
    }

    pub fn is_full(&self) -> bool {
        self.cells.values.len() + self.bundles.values.len() > ROOM
    }

    pub fn cell_id(&mut self, cell: Cell) -> CellId {
        self.work += 8;
        let id = self.cells.number(cell);
        if id as usize == self.shown.len() {
            self.work += 60;
            let face = |side| cell.shape.is_free(side).then(|| self.faces.number(self.frame.face(&cell, side)));
            self.shown.push(Side::ALL.map(face));
        }
        id
    }

    /// The free sides of a cell, each with the face that it shows there.
    pub fn shown(&self, cell: CellId) -> impl Iterator<Item = (Side, FaceId)> + use<> {
        Side::ALL.into_iter().zip(self.shown[cell as usize]).filter_map(|(side, face)| Some((side, face?)))
    }

    pub fn is_empty(&self, row: &Row) -> bool {
        self.shown(row.cell).any(|(side, _)| row.sides[side] == NOTHING)
    }

    pub fn edge(&mut self, side: Side, mine: FaceId, theirs: FaceId) -> Edge {
        if !side.is_forward() {
            return mirror(self.edge(side.opposite(), theirs, mine));
        }
        self.work += 2;
        *self.edges.entry((side, mine, theirs)).or_insert_with(|| {
            let is_real = (mine | theirs) & AWAITED == 0;
            let can_occur = is_real && self.frame.edge_can_occur(side, &self.faces[mine], &self.faces[theirs]);
            self.ends.push(End { side, face: mine, can_occur });
            self.ends.push(End { side: side.opposite(), face: theirs, can_occur });
            self.ends.len() as Edge - 2
        })
    }

    pub fn edge_count(&self) -> usize {
        self.ends.len()
    }

    /// The value after this end has changed its face.
    pub fn with_mine(&mut self, edge: Edge, mine: FaceId) -> Edge {
        self.edge(self.side(edge), mine, self.mine(mirror(edge)))
    }

    /// The stand-in that a cell holds from the robot's leaving until the other end has answered.
    pub fn awaiting(&mut self, edge: Edge) -> Edge {
        self.edge(self.side(edge), self.mine(edge), self.mine(mirror(edge)) | AWAITED)
    }

    pub fn side(&self, edge: Edge) -> Side {
        self.ends[edge as usize].side
    }

    pub fn mine(&self, edge: Edge) -> FaceId {
        self.ends[edge as usize].face
    }

    pub fn theirs(&self, edge: Edge) -> &Face {
        &self.faces[self.mine(mirror(edge)) & !AWAITED]
    }

    /// False for stand-ins, and for what the lemmas rule out.
    pub fn can_occur(&self, edge: Edge) -> bool {
        self.ends[edge as usize].can_occur
    }

    pub fn bundle(&mut self, mut edges: Vec<Edge>) -> Bundle {
        self.work += 10 + 2 * edges.len() as u64;
        edges.sort_unstable();
        edges.dedup();
        self.bundles.number(edges.into())
    }

    pub fn filtered(&mut self, bundle: Bundle, keep: impl Fn(&Self, Edge) -> bool) -> Bundle {
        let edges = &self.bundles[bundle];
        self.work += edges.len() as u64 / 2;
        if edges.iter().all(|&edge| keep(self, edge)) {
            return bundle;
        }
        let kept = edges.iter().copied().filter(|&edge| keep(self, edge)).collect();
        self.bundle(kept)
    }

    pub fn union(&mut self, one: Bundle, other: Bundle) -> Bundle {
        if one == other || other == NOTHING {
            return one;
        }
        if one == NOTHING {
            return other;
        }
        self.work += 2;
        if let Some(&known) = self.unions.get(&(one, other)) {
            return known;
        }
        let both = self.bundle([&self.bundles[one][..], &self.bundles[other][..]].concat());
        self.unions.insert((one, other), both);
        both
    }

    /// What is left of the values after this end has changed its face.
    pub fn refaced(&mut self, bundle: Bundle, mine: FaceId) -> Bundle {
        self.work += 2;
        if let Some(&known) = self.refaced.get(&(bundle, mine)) {
            return known;
        }
        let mut edges: Vec<Edge> = self.bundles[bundle].clone().iter().map(|&it| self.with_mine(it, mine)).collect();
        edges.retain(|&edge| self.can_occur(edge));
        let after = self.bundle(edges);
        self.refaced.insert((bundle, mine), after);
        after
    }

    /// What is left of the values while the neighbour on another side has the robot.
    pub fn narrowed(&mut self, bundle: Bundle, robot: NextDoor) -> Bundle {
        self.work += 2;
        if let Some(&known) = self.narrowed.get(&(bundle, robot)) {
            return known;
        }
        let left = self.filtered(bundle, |store, edge| store.can_occur(edge) && robot.allows(store.theirs(edge)));
        self.narrowed.insert((bundle, robot), left);
        left
    }

    /// Splits values into bundles by a key.
    pub fn grouped<K: PartialEq>(&mut self, keyed: Vec<(K, Edge)>) -> Vec<(K, Bundle)> {
        let mut groups: Vec<(K, Vec<Edge>)> = Vec::new();
        for (key, edge) in keyed {
            match groups.iter_mut().find(|group| group.0 == key) {
                Some(group) => group.1.push(edge),
                None => groups.push((key, vec![edge])),
            }
        }
        groups.into_iter().map(|(key, edges)| (key, self.bundle(edges))).collect()
    }
}

/// The entry of a list that grows as numbers turn up.
pub fn slot<T: Default>(list: &mut Vec<T>, number: u32) -> &mut T {
    if list.len() <= number as usize {
        list.resize_with(number as usize + 1, T::default);
    }
    &mut list[number as usize]
}
