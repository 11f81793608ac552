//! Facts that hold in every run of every table, and that no cell can work out from its neighbours.
//!
//! Whatever contradicts one is dropped, so each must be true. docs/proof.md argues them, and the tests
//! hold them to real runs. Ghost state is cleared when the premise of its lemma ends, so none of them
//! has to ask for the phase.

use super::cell::{Beside, Cell, Face, Flank, Frame, MAX_AGE, MAX_GAP, Robot, Shape, Side, Trace, Zone};
use super::plan::{Levels, Walk};
use crate::model::Class;

impl Frame<'_> {
    /// Every state that a cell of a maze of the class can have before the first step, and some that none has.
    pub fn first_cells(self) -> Vec<Cell> {
        let mut cells = Vec::new();
        for shape in self.shapes() {
            let blank = Cell { shape, ..Cell::default() };
            if shape.is_start() {
                cells.push(self.with_first_robot(blank));
                continue;
            }
            let ages = match self.plan.levels {
                Levels::Flat => 0..=0,
                Levels::Depth => -MAX_AGE..=-1,
                Levels::Detours => -MAX_AGE..=0,
            };
            for age in ages {
                for gap in if self.plan.root_moves { 1..=MAX_GAP } else { 0..=0 } {
                    let mut cell = blank;
                    (cell.clock.age, cell.clock.gap) = (age, gap);
                    cells.push(cell);
                }
            }
        }
        cells
    }

    /// The start before the first step.
    pub fn with_first_robot(self, mut start: Cell) -> Cell {
        let walk = self.plan.phases[0].walk;
        start.visit.robot = Robot::Here;
        start.clock.this_lap = true;
        start.chains.on_stack = walk != Walk::Free;
        start.chains.on_path = self.plan.root_moves;
        start.order.leading = walk == Walk::Ordered;
        start
    }

    fn shapes(self) -> Vec<Shape> {
        let kinds = [Beside::Boundary, Beside::Obstacle, Beside::Parent, Beside::Child];
        let ways = || Side::ALL.map(Some).into_iter().chain([None]);
        let mut shapes = Vec::new();
        for number in 0..256 {
            let sides = Side::ALL.map(|side| kinds[number >> (2 * side as usize) & 3]);
            for zone in [Zone::Elsewhere, Zone::Route, Zone::DeadEnd, Zone::PassedBy] {
                for route_in in ways() {
                    shapes.extend(ways().map(|route_out| Shape { sides, zone, route_in, route_out }));
                }
            }
        }
        shapes.retain(|shape| self.sides_can_occur(shape) && self.zone_can_occur(shape));
        shapes
    }

    fn sides_can_occur(self, shape: &Shape) -> bool {
        let count = |kind| shape.sides.iter().filter(|&&beside| beside == kind).count();
        // A maze is at least 2 by 2.
        let is_boundary = |side: Side| shape.sides[side] == Beside::Boundary;
        if Side::ALL.into_iter().any(|side| is_boundary(side) && is_boundary(side.opposite())) {
            return false;
        }
        if shape.is_start() {
            count(Beside::Parent) == 0 && (count(Beside::Child) > 0 || !self.has_goal)
        } else if self.class == Class::Tree {
            count(Beside::Parent) == 1
        } else {
            count(Beside::Parent) > 0
        }
    }

    fn zone_can_occur(self, shape: &Shape) -> bool {
        if shape.zone != Zone::Route {
            let must_be_on_route = self.has_route() && (shape.is_start() || shape.is_goal());
            let is_named = shape.zone == Zone::Elsewhere || self.has_dead_ends();
            return is_named && !must_be_on_route && shape.route_in.is_none() && shape.route_out.is_none();
        }
        let may_go = |side: Side| side.is_forward() || self.class != Class::Monotone;
        let comes_in = shape.route_in.map_or(shape.is_start(), |side| shape.is_parent(side) && may_go(side.opposite()));
        let goes_on = match shape.route_out {
            Some(side) => !shape.is_goal() && shape.is_child(side) && may_go(side),
            None => shape.is_goal(),
        };
        self.has_route() && comes_in && goes_on
    }

    /// Whether a cell can show `mine` on this side while its neighbour there shows `theirs`.
    pub fn edge_can_occur(self, side: Side, mine: &Face, theirs: &Face) -> bool {
        if mine.is_parent == theirs.is_parent || mine.trace == Trace::Here && theirs.trace == Trace::Here {
            return false;
        }
        let (parent, child, down) = if mine.is_parent { (mine, theirs, side) } else { (theirs, mine, side.opposite()) };
        let (near, far) = if side.is_forward() { (mine, theirs) } else { (theirs, mine) };
        let is_preferred = side.is_horizontal() != self.plan.south_first;
        grid_lemma(parent, child)
            && clock_lemma(parent, child, self.plan.level_step(down))
            && route_lemma(parent, child)
            && (!self.has_dead_ends() || sides_lemma(near, far, is_preferred))
            && stack_lemma(parent, child)
            && path_lemma(parent, child)
            && order_lemma(parent, child)
    }
}

/// GRID: both ends of an edge lie along the same boundary. On `tree`, no 2 by 2 block is free.
fn grid_lemma(parent: &Face, child: &Face) -> bool {
    parent.flanks.into_iter().zip(child.flanks).all(|(one, other)| {
        (one == Flank::Boundary) == (other == Flank::Boundary) && !(one == Flank::Free && other == Flank::Free)
    })
}

/// CLOCK: all cells are in one lap. A child's level is `step` above its parent's, and its depth 1 above.
fn clock_lemma(parent: &Face, child: &Face, step: i8) -> bool {
    let clamp = |age: i8| age.clamp(-MAX_AGE, MAX_AGE);
    let ages_fit = child.age == clamp(parent.age - step) || parent.age == clamp(child.age + step);
    ages_fit && parent.beat == child.beat && (parent.gap == 0) == (child.gap <= 1)
}

/// ROUTE: it has one cell at each depth, so it never touches itself.
fn route_lemma(parent: &Face, child: &Face) -> bool {
    let both_on_route = parent.zone == Zone::Route && child.zone == Zone::Route;
    parent.route_edge == both_on_route && child.route_edge == both_on_route
}

/// SIDES: on `monotone`, moves south and east from the start go down, and cannot cross the route without
/// meeting it. `far` is to the south or east of `near`.
fn sides_lemma(near: &Face, far: &Face, is_preferred: bool) -> bool {
    let zone_fits = match near.zone {
        Zone::Elsewhere => return true,
        Zone::DeadEnd => far.zone == Zone::DeadEnd,
        Zone::PassedBy => matches!(far.zone, Zone::PassedBy | Zone::Route),
        Zone::Route => near.route_edge || far.zone == if is_preferred { Zone::DeadEnd } else { Zone::PassedBy },
    };
    near.is_parent && zone_fits
}

/// STACK: it is a chain with one cell at each depth.
fn stack_lemma(parent: &Face, child: &Face) -> bool {
    !(parent.on_stack && child.on_stack) || parent.trace == Trace::LeftThisWay && child.entry_edge
}

/// PATH: so is the path.
fn path_lemma(parent: &Face, child: &Face) -> bool {
    !(parent.on_path && child.on_path) || parent.path_edge
}

/// ORDER: a parent that once came later in a lap than the child's own parent comes later in every lap.
fn order_lemma(parent: &Face, child: &Face) -> bool {
    let came_first = child.below_leading && parent.this_lap;
    let skipped_child = parent.leading && !child.this_lap;
    !(parent.overtaken && (came_first || skipped_child))
}

/// A neighbour that has the robot, as far as the lemmas care.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NextDoor {
    is_parent: bool,
    on_path: bool,
}

impl NextDoor {
    pub fn new(robot: &Face) -> NextDoor {
        NextDoor { is_parent: robot.is_parent, on_path: robot.on_path }
    }

    /// Whether another neighbour of the same cell can then show `other`. There is one robot, it is on
    /// the deepest cell of the stack, and the path has one cell at each depth.
    pub fn allows(self, other: &Face) -> bool {
        let same_depth = self.is_parent == other.is_parent;
        let at_least_as_deep = same_depth || self.is_parent;
        let second_on_path = same_depth && self.on_path && other.on_path;
        !(other.trace == Trace::Here || second_on_path || other.on_stack && at_least_as_deep)
    }
}

/// PATH once more: at most one parent and one child of a cell are on it.
#[inline]
pub fn path_passes_once(shape: &Shape, on_path: [bool; 4]) -> bool {
    let count = |kind| Side::ALL.into_iter().filter(|&side| on_path[side] && shape.sides[side] == kind).count();
    count(Beside::Parent) <= 1 && count(Beside::Child) <= 1
}
