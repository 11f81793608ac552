//! How the state of a cell changes: at a step, as the robot arrives, and at an event.

use super::cell::{Beside, Clock, Trace, UNRANKED};
use super::cell::{Cell, Face, Frame, Heading, MAX_AGE, MAX_COST, MAX_GAP, MAX_PUSHES, Order, Robot, Side};
use super::plan::{Cue, Handover, Intent, Levels, Memory, Phase, Walk};
use super::refusal::Fault;
use crate::model::{EDGE, Instruction, View, WALL};

/// A moment that concerns all cells at once. The first three change ghost state and take no step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    NewLap,
    NewRoot,
    NewPhase,
    Stop,
    Fault(Fault),
}

/// What happens next to the cell with the robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Event(Event),
    /// A step, and the state in which it leaves the cell.
    Step(Cell),
}

/// All that a step needs to know of what lies on one side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub colour: i8,
    pub on_path: bool,
    /// In an ordered walk: a child that another parent has pushed.
    taken: bool,
    taken_this_lap: bool,
    is_again: bool,
    remembered: bool,
}

impl Reading {
    pub fn of_wall(beside: Beside) -> Reading {
        Reading { colour: if beside == Beside::Boundary { EDGE } else { WALL }, ..Reading::default() }
    }
}

pub fn view(cell: &Cell, around: &[Reading; 4]) -> View {
    View([cell.colour as i8, around[0].colour, around[1].colour, around[2].colour, around[3].colour])
}

/// The ghost state's rules in one phase.
#[derive(Clone, Copy)]
pub struct Ghost<'a> {
    pub frame: Frame<'a>,
    pub index: usize,
    phase: &'a Phase,
    moves_root: bool,
}

impl<'a> Ghost<'a> {
    pub fn new(frame: Frame<'a>, index: usize) -> Ghost<'a> {
        Ghost { frame, index, phase: &frame.plan.phases[index], moves_root: frame.plan.moves_root(index) }
    }

    pub fn is_root(self, cell: &Cell) -> bool {
        self.frame.is_root(cell, self.index)
    }

    pub fn is_searching(self) -> bool {
        self.phase.searching
    }

    pub fn read(self, face: &Face) -> Reading {
        let pushed_elsewhere = !face.is_parent && face.trace != Trace::NeverHere && !face.entry_edge;
        let taken = self.phase.walk == Walk::Ordered && pushed_elsewhere;
        let remembered = self.frame.plan.memory == Memory::Live && face.is_live();
        let (colour, is_again) = (face.colour as i8, face.this_lap && self.phase.laps.contains(&Cue::Again));
        Reading { colour, on_path: face.on_path, taken, taken_this_lap: taken && face.this_lap, is_again, remembered }
    }

    /// What follows when the robot is on `cell`, and the table gives `entry` for its view.
    pub fn next(self, cell: &Cell, around: &[Reading; 4], entry: Option<Instruction>) -> Next {
        match (cell.visit.robot, entry) {
            (Robot::Stopped, _) => Next::Event(Event::Stop),
            (Robot::Rooting, _) => Next::Event(Event::NewRoot),
            (_, None) => Next::Event(Event::Fault(Fault::Undefined)),
            (robot, Some(Instruction { colour, action })) => {
                let (door, heading) = (Side::of(action), cell.shape.heading(action));
                let is_again = door.is_some_and(|side| around[side].is_again);
                let intent = Intent { view: view(cell, around), paint: colour, heading, is_again };
                if intent.is_among(&self.phase.ends) {
                    Next::Event(Event::NewPhase)
                } else if robot != Robot::Ticked && self.is_root(cell) && intent.is_among(&self.phase.laps) {
                    Next::Event(Event::NewLap)
                } else if let Some(fault) = self.fault(cell, around, intent, door) {
                    Next::Event(Event::Fault(fault))
                } else {
                    Next::Step(self.after_step(*cell, around, intent, door))
                }
            }
        }
    }

    /// The rule of the contest or the promise of the plan that a step would break.
    fn fault(self, cell: &Cell, around: &[Reading; 4], intent: Intent, door: Option<Side>) -> Option<Fault> {
        let heading = intent.heading;
        let retires_root = self.moves_root && self.is_root(cell) && intent.is_among(&self.phase.retiring);
        let leaves_stack = heading == Heading::Up && cell.chains.entry.is_some() && cell.chains.entry != door;
        if heading == Heading::Blocked {
            Some(Fault::InvalidMove)
        } else if self.phase.searching && cell.clock.age == -MAX_AGE {
            Some(Fault::AheadOfLaps)
        } else if cell.clock.cost > MAX_COST {
            Some(Fault::TooManyVisits)
        } else if cell.visit.retired || retires_root && heading != Heading::Down {
            Some(Fault::Retired)
        } else if self.phase.walk != Walk::Free && leaves_stack {
            Some(Fault::OffStack)
        } else if door.is_some_and(|side| around[side].taken) {
            Some(Fault::SecondParent)
        } else {
            None
        }
    }

    fn after_step(self, mut cell: Cell, around: &[Reading; 4], intent: Intent, door: Option<Side>) -> Cell {
        let (walk, was_root) = (self.phase.walk, self.is_root(&cell));
        cell.colour = intent.paint;
        cell.visit.retired = intent.is_among(&self.phase.retiring);
        for side in Side::ALL {
            cell.visit.seen[side] = around[side].remembered && !cell.visit.retired;
            cell.order.overtaken[side] |= cell.order.leading && around[side].taken_this_lap;
        }
        let Some(side) = door else {
            let stays = intent.heading == Heading::Stay;
            cell.visit.robot = if stays { Robot::Here } else { Robot::Stopped };
            cell.clock.cost += u8::from(stays);
            return cell;
        };
        (cell.visit.robot, cell.visit.exit, cell.visit.came_from) = (Robot::Away, door, None);
        if intent.heading == Heading::Up {
            cell.clock.cost += 2;
            (cell.chains.on_stack, cell.order.leading, cell.order.below_leading) = (false, false, false);
            if walk != Walk::Ordered {
                cell.chains.entry = None;
            }
            return cell;
        }
        if self.moves_root && was_root && cell.visit.retired {
            cell.chains.path_child = door;
        }
        if walk != Walk::Free && cell.clock.pushes < MAX_PUSHES {
            cell.clock.pushes += 1;
        }
        if walk == Walk::Ordered {
            // Many tables find new children in another order than the one in which they visit them later.
            let is_settled = self.frame.plan.levels != Levels::Depth || cell.clock.age == MAX_AGE;
            let order = &mut cell.order;
            if is_settled && order.rank[side] == 0 {
                order.rank[side] = order.rank.into_iter().fold(0, u8::max) + 1;
            }
            order.top_rank = order.top_rank.max(if order.rank[side] == 0 { UNRANKED } else { order.rank[side] });
            order.owns[side] = true;
        }
        cell
    }

    /// A cell after the robot has come in by `side`, from a neighbour that now shows `sender`.
    pub fn after_arrival(self, mut cell: Cell, side: Side, sender: &Face) -> Cell {
        (cell.visit.robot, cell.visit.exit, cell.visit.came_from) = (Robot::Here, None, Some(side));
        cell.clock.this_lap = true;
        if self.frame.plan.memory == Memory::Growth && self.phase.searching {
            cell.clock.grew |= cell.clock.age <= 0 || sender.grew && !sender.is_parent;
        }
        if self.moves_root && sender.path_edge {
            (cell.visit.robot, cell.chains.on_path) = (Robot::Rooting, true);
        }
        if self.phase.walk == Walk::Free {
            return cell;
        }
        if sender.is_parent {
            cell.chains.entry = Some(side);
            (cell.order.leading, cell.order.below_leading) = (sender.leads_this_way, sender.leading);
        } else if cell.chains.on_stack {
            cell.order.swept[side] = sender.swept;
        } else {
            // The robot has climbed above the bottom of the stack.
            (cell.chains.on_path, cell.chains.path_child) = (true, Some(side));
        }
        cell.chains.on_stack = true;
        cell
    }

    /// The states that any cell may have after an event. There are two where a count was out of range, and
    /// may or may not have come into it.
    pub fn after_event(self, event: Event, cell: Cell) -> Vec<Cell> {
        match event {
            Event::NewLap => self.after_lap(cell),
            Event::NewRoot => after_new_root(cell),
            Event::NewPhase => vec![Ghost::new(self.frame, self.index + 1).entering(cell)],
            Event::Stop | Event::Fault(_) => Vec::new(),
        }
    }

    fn after_lap(self, before: Cell) -> Vec<Cell> {
        let mut cell = in_new_period(before);
        cell.clock.beat = (cell.clock.beat + 1) % self.frame.plan.period;
        cell.clock.this_lap = cell.has_robot();
        (cell.order.top_rank, cell.order.swept) = (0, [false; 4]);
        if cell.has_robot() {
            cell.visit.robot = Robot::Ticked;
        }
        let is_new_level = self.phase.searching && cell.clock.beat.is_multiple_of(self.frame.plan.passes);
        if !is_new_level || cell.clock.age == MAX_AGE {
            return vec![cell];
        }
        let mut older = cell;
        older.clock.age += 1;
        if cell.clock.age == -MAX_AGE { vec![cell, older] } else { vec![older] }
    }

    fn entering(self, before: Cell) -> Cell {
        let mut cell = in_new_period(before);
        (cell.visit.retired, cell.clock.gap) = (false, 0);
        let chains = &mut cell.chains;
        match self.phase.handover {
            Handover::Keep => {}
            Handover::MarkPath => {
                chains.on_path = chains.on_stack;
                chains.path_child = before.visit.exit.filter(|_| chains.on_stack);
            }
            Handover::NewStack => {
                (chains.on_stack, chains.entry) = (before.has_robot(), None);
                (chains.on_path, chains.path_child) = (before.has_robot(), None);
            }
        }
        chains.on_stack &= self.phase.walk != Walk::Free;
        if self.phase.walk != Walk::Ordered {
            chains.entry = chains.entry.filter(|_| chains.on_stack);
            cell.order = Order::default();
        }
        cell
    }
}

fn in_new_period(mut cell: Cell) -> Cell {
    cell.clock = Clock { old_colour: cell.colour, cost: 0, pushes: 0, grew: false, ..cell.clock };
    cell
}

fn after_new_root(mut cell: Cell) -> Vec<Cell> {
    if cell.has_robot() {
        cell.visit.robot = Robot::Here;
    }
    let mut nearer = cell;
    nearer.clock.gap = cell.clock.gap.saturating_sub(1);
    if cell.clock.gap == MAX_GAP { vec![cell, nearer] } else { vec![nearer] }
}
