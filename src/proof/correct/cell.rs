//! The state of one cell, and the face that it shows to a neighbour.
//!
//! All but the colour is *ghost state*: a record of the maze and the run, which the robot cannot read.
//!
//! A cell's depth is its true distance from the start. The grid is bipartite, so each free neighbour is
//! one nearer, a *parent*, or one farther, a *child*. Cells that cannot be reached stay 0 and are never
//! seen, so they are left out.

use super::claim::Claim;
use super::plan::{Levels, Plan};
pub use super::side::{Heading, Side};
use crate::model::{Action, Class};
use serde::{Deserialize, Serialize};

/// An age is the lap, counted in whole sets of passes, minus the cell's level.
/// This and its negative stand for all that lie beyond them.
pub const MAX_AGE: i8 = 2;
/// A gap is the cell's depth minus the root's. 0 stands for all below it, and this for all above.
pub const MAX_GAP: u8 = 2;
/// The most that one cell may cost in one lap. With more, the laps would pass the step limit.
pub const MAX_COST: u8 = 18;
/// Pushes are counted up to this.
pub const MAX_PUSHES: u8 = 10;
/// The rank that a child without one counts as. No cell has this many children.
pub const UNRANKED: u8 = 4;

/// What lies on one side of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Beside {
    #[default]
    Boundary,
    Obstacle,
    Parent,
    Child,
}

/// A search without laps has to be told that the goal is somewhere, so one shortest path is named the
/// *route*. On `monotone` it takes the preferred side wherever moves south and east can still reach the
/// goal that way. The other cells that such moves reach from the start lie to one side of it or the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Zone {
    #[default]
    Elsewhere,
    Route,
    /// On the preferred side of the route.
    DeadEnd,
    /// On its other side.
    PassedBy,
}

/// How a cell sits in its maze. It never changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shape {
    pub sides: [Beside; 4],
    pub zone: Zone,
    pub route_in: Option<Side>,
    pub route_out: Option<Side>,
}

impl Shape {
    pub fn is_parent(&self, side: Side) -> bool {
        self.sides[side] == Beside::Parent
    }

    pub fn is_child(&self, side: Side) -> bool {
        self.sides[side] == Beside::Child
    }

    pub fn is_free(&self, side: Side) -> bool {
        self.is_parent(side) || self.is_child(side)
    }

    pub fn free_sides(self) -> impl Iterator<Item = Side> {
        Side::ALL.into_iter().filter(move |&side| self.is_free(side))
    }

    pub fn is_start(&self) -> bool {
        self.sides[Side::West] == Beside::Boundary && self.sides[Side::North] == Beside::Boundary
    }

    pub fn is_goal(&self) -> bool {
        self.sides[Side::South] == Beside::Boundary && self.sides[Side::East] == Beside::Boundary
    }

    pub fn heading(&self, action: Action) -> Heading {
        match Side::of(action).map(|side| self.sides[side]) {
            None if action == Action::Stop => Heading::Stop,
            None => Heading::Stay,
            Some(Beside::Parent) => Heading::Up,
            Some(Beside::Child) => Heading::Down,
            Some(Beside::Boundary | Beside::Obstacle) => Heading::Blocked,
        }
    }
}

/// The cell's place in time. A *period* lasts from one new lap or phase to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Clock {
    pub age: i8,
    /// The lap modulo the plan's period.
    pub beat: u8,
    /// 0 everywhere, unless the root moves.
    pub gap: u8,
    /// Whether the robot has been here in this lap.
    pub this_lap: bool,
    /// The colour as this period began.
    pub old_colour: u8,
    /// In this period: 2 for each move up from here, which also pays for a move down, and 1 for each stay.
    pub cost: u8,
    /// In this period, the moves down from here. It only tells states apart.
    pub pushes: u8,
    /// In this period the robot has come here at an age of 0 or less, or has come up from a cell that grew.
    /// So if any cell grew, some cell is of such an age.
    pub grew: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Robot {
    #[default]
    Away,
    Here,
    /// Here, and its next step has already begun a lap.
    Ticked,
    /// Here, on a new root, and the gaps are still measured from the old one.
    Rooting,
    Stopped,
}

/// What the robot has done here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Visit {
    pub robot: Robot,
    /// By which the robot last left. None while it is here, or has never been.
    pub exit: Option<Side>,
    /// While the robot is here.
    pub came_from: Option<Side>,
    pub retired: bool,
    /// The neighbours that it remembers as live.
    pub seen: [bool; 4],
}

/// The cell's place on the stack and on the path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Chains {
    pub on_stack: bool,
    /// The parent that pushed it. None on the bottom of the stack; kept for ever in an ordered walk.
    pub entry: Option<Side>,
    pub on_path: bool,
    pub path_child: Option<Side>,
}

/// What the ORDER lemma needs. It is all blank unless the walk is ordered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Order {
    /// The children that it has ever pushed.
    pub owns: [bool; 4],
    /// Those whose whole branch has been visited in this lap.
    pub swept: [bool; 4],
    /// 1, 2 and 3 for its children, given once and for all; 0 until then.
    pub rank: [u8; 4],
    /// The highest rank that it has pushed in this lap.
    pub top_rank: u8,
    /// It is the start, or on the stack and pushed in order by a leading parent.
    pub leading: bool,
    /// It is on the stack, and its entry is leading.
    pub below_leading: bool,
    /// While it was leading, another parent had already pushed this child in that lap.
    pub overtaken: [bool; 4],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub shape: Shape,
    pub colour: u8,
    pub clock: Clock,
    pub visit: Visit,
    pub chains: Chains,
    pub order: Order,
}

impl Cell {
    pub fn has_robot(&self) -> bool {
        self.visit.robot != Robot::Away
    }

    pub fn is_live(&self) -> bool {
        (self.has_robot() || self.visit.exit.is_some()) && !self.visit.retired
    }

    /// How many of its children it remembers as live.
    pub fn live_children(&self) -> usize {
        Side::ALL.into_iter().filter(|&side| self.shape.is_child(side) && self.visit.seen[side]).count()
    }

    /// In this lap it has swept every child of a lower rank than this one, and pushed none of a higher.
    fn is_next_in_order(&self, side: Side) -> bool {
        let Order { rank, swept, top_rank, .. } = self.order;
        rank[side] == top_rank && Side::ALL.into_iter().all(|it| !(1..rank[side]).contains(&rank[it]) || swept[it])
    }
}

/// Where the robot is, as far as one end of an edge tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trace {
    #[default]
    NeverHere,
    Here,
    LeftThisWay,
    LeftUp,
    LeftDown,
}

/// What lies beside an edge at one of its ends. Only on `tree` is it worth saying that it is free.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flank {
    #[default]
    Unsaid,
    Boundary,
    Free,
}

/// What a cell shows on one side. The less it shows, the smaller an invariant is, and the weaker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Face {
    /// It is a parent of the cell that sees this face.
    pub is_parent: bool,
    pub is_start: bool,
    pub is_goal: bool,
    pub flanks: [Flank; 2],
    pub zone: Zone,
    pub route_edge: bool,

    pub colour: u8,
    pub old_colour: u8,
    pub age: i8,
    pub beat: u8,
    pub gap: u8,
    pub this_lap: bool,
    pub has_cost: bool,
    pub grew: bool,
    pub trace: Trace,
    pub retired: bool,
    /// It remembers several children as live.
    pub forks: bool,

    pub on_stack: bool,
    pub entry_edge: bool,
    pub on_path: bool,
    pub path_edge: bool,

    pub leading: bool,
    /// It is leading, and has pushed the cell that sees this face in order.
    pub leads_this_way: bool,
    pub below_leading: bool,
    /// It has gone back to its entry, with its whole branch visited in this lap.
    pub swept: bool,
    pub overtaken: bool,
}

impl Face {
    pub fn is_live(&self) -> bool {
        self.trace != Trace::NeverHere && !self.retired
    }
}

/// The mazes and the plan, which together say what a cell's state means.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub class: Class,
    pub plan: &'a Plan,
    /// Whether the goal can be reached in every maze. If not, no lemma may count on it.
    pub has_goal: bool,
}

impl<'a> Frame<'a> {
    pub fn new(claim: Claim, plan: &'a Plan) -> Frame<'a> {
        Frame { class: claim.class, plan, has_goal: claim.has_goal() }
    }

    pub fn has_route(self) -> bool {
        self.has_goal && self.plan.levels == Levels::Flat
    }

    /// Whether the two sides of the route are told apart.
    pub fn has_dead_ends(self) -> bool {
        self.has_route() && self.class == Class::Monotone
    }

    /// At most one cell is the root at any moment.
    pub fn is_root(self, cell: &Cell, phase: usize) -> bool {
        if self.plan.moves_root(phase) { cell.chains.on_path && !cell.visit.retired } else { cell.shape.is_start() }
    }

    /// What `cell` shows on one of its free sides.
    pub fn face(self, cell: &Cell, side: Side) -> Face {
        let Cell { shape, clock, visit, chains, order, colour } = *cell;
        let flank = |beside: Side| match shape.sides[beside] {
            Beside::Boundary => Flank::Boundary,
            Beside::Parent | Beside::Child if self.class == Class::Tree => Flank::Free,
            _ => Flank::Unsaid,
        };
        let trace = match visit.exit {
            _ if cell.has_robot() => Trace::Here,
            None => Trace::NeverHere,
            Some(exit) if exit == side => Trace::LeftThisWay,
            Some(exit) if shape.is_parent(exit) => Trace::LeftUp,
            Some(_) => Trace::LeftDown,
        };
        let (is_exit, entry_edge) = (visit.exit == Some(side), chains.entry == Some(side));
        Face {
            is_parent: shape.is_child(side),
            is_start: shape.is_start(),
            is_goal: shape.is_goal(),
            flanks: if side.is_horizontal() { [Side::North, Side::South] } else { [Side::West, Side::East] }.map(flank),
            zone: shape.zone,
            route_edge: shape.route_in == Some(side) || shape.route_out == Some(side),
            colour,
            old_colour: if self.plan.period > 1 { clock.old_colour } else { 0 },
            age: clock.age,
            beat: clock.beat,
            gap: clock.gap,
            this_lap: clock.this_lap,
            has_cost: clock.cost > 0,
            grew: clock.grew,
            trace,
            retired: visit.retired,
            forks: cell.live_children() > 1,
            on_stack: chains.on_stack,
            entry_edge,
            on_path: chains.on_path,
            path_edge: chains.path_child == Some(side),
            leading: order.leading && (is_exit || order.overtaken[side]),
            leads_this_way: order.leading && is_exit && cell.is_next_in_order(side),
            below_leading: order.below_leading && shape.is_parent(side),
            swept: entry_edge && !chains.on_stack && clock.this_lap && order.swept == order.owns,
            overtaken: order.overtaken[side],
        }
    }
}
