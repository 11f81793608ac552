//! The prover's account of how a cell's state changes. The checker has its own, and the last word.

use crate::model::{Instruction, View};
use crate::proof::correct::Fault;
use crate::proof::correct::cell::{Cell, Face, Frame, Heading, Order, Robot, Side, Trace};
use crate::proof::correct::cell::{MAX_AGE, MAX_COST, MAX_GAP, MAX_PUSHES, UNRANKED};
use crate::proof::correct::plan::{Cue, Handover, Intent, Levels, Memory, Phase, Walk};

/// A moment at which the whole maze is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Fault(Fault),
    Stop,
    Lap,
    Root,
    Phase,
}

/// Whose a neighbour is, in an ordered walk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Owner {
    #[default]
    NoOtherParent,
    AnotherParent,
    AnotherInThisLap,
}

/// What a step reads of one neighbour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sight {
    pub colour: i8,
    pub on_path: bool,
    owner: Owner,
    is_again: bool,
    memory: bool,
}

impl Sight {
    pub fn wall(colour: i8) -> Sight {
        Sight { colour, ..Sight::default() }
    }
}

/// All that decides the state in which a step leaves its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deed {
    instruction: Instruction,
    pub retires: bool,
    seen: [bool; 4],
    overtaken: [bool; 4],
}

/// What the robot brings along to the cell that it enters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Luggage {
    from_above: bool,
    is_root: bool,
    in_order: bool,
    from_leading: bool,
    swept: bool,
    grew: bool,
}

#[derive(Clone, Copy)]
pub struct Moves<'a> {
    pub frame: Frame<'a>,
    pub number: usize,
    pub phase: &'a Phase,
}

impl<'a> Moves<'a> {
    pub fn new(frame: Frame<'a>, number: usize) -> Moves<'a> {
        Moves { frame, number, phase: &frame.plan.phases[number] }
    }

    pub fn is_root(self, cell: &Cell) -> bool {
        self.frame.is_root(cell, self.number)
    }

    pub fn sight(self, face: &Face) -> Sight {
        let is_ours = face.is_parent || face.trace == Trace::NeverHere || face.entry_edge;
        let owner = match face.this_lap {
            _ if is_ours || self.phase.walk != Walk::Ordered => Owner::NoOtherParent,
            true => Owner::AnotherInThisLap,
            false => Owner::AnotherParent,
        };
        let memory = face.is_live() && self.frame.plan.memory == Memory::Live;
        let is_again = self.phase.laps.contains(&Cue::Again) && !face.is_parent && face.this_lap;
        Sight { colour: face.colour as i8, on_path: face.on_path, owner, is_again, memory }
    }

    /// The step that the robot takes on `cell`, or the event that comes first.
    #[inline]
    pub fn deed(self, cell: &Cell, view: View, sights: [Sight; 4], entry: Option<Instruction>) -> Result<Deed, Event> {
        match cell.visit.robot {
            Robot::Stopped => return Err(Event::Stop),
            Robot::Rooting => return Err(Event::Root),
            _ => {}
        }
        let instruction = entry.ok_or(Event::Fault(Fault::Undefined))?;
        let door = Side::of(instruction.action);
        let (heading, is_again) = (cell.shape.heading(instruction.action), door.is_some_and(|it| sights[it].is_again));
        let intent = Intent { view, paint: instruction.colour, heading, is_again };
        if intent.is_among(&self.phase.ends) {
            return Err(Event::Phase);
        }
        if cell.visit.robot == Robot::Here && self.is_root(cell) && intent.is_among(&self.phase.laps) {
            return Err(Event::Lap);
        }
        let is_off_stack = intent.heading == Heading::Up && cell.chains.entry.is_some_and(|entry| Some(entry) != door);
        let retires = intent.is_among(&self.phase.retiring);
        let loses_root =
            retires && intent.heading != Heading::Down && self.frame.plan.moves_root(self.number) && self.is_root(cell);
        let faults = [
            (Fault::InvalidMove, intent.heading == Heading::Blocked),
            (Fault::AheadOfLaps, self.phase.searching && cell.clock.age <= -MAX_AGE),
            (Fault::TooManyVisits, cell.clock.cost > MAX_COST),
            (Fault::Retired, cell.visit.retired || loses_root),
            (Fault::OffStack, is_off_stack && self.phase.walk != Walk::Free),
            (Fault::SecondParent, door.is_some_and(|side| sights[side].owner != Owner::NoOtherParent)),
        ];
        if let Some((fault, _)) = faults.into_iter().find(|fault| fault.1) {
            return Err(Event::Fault(fault));
        }
        let is_overtaken = |side: Side| cell.order.leading && sights[side].owner == Owner::AnotherInThisLap;
        Ok(Deed {
            instruction,
            retires,
            seen: if retires { [false; 4] } else { sights.map(|sight| sight.memory) },
            overtaken: Side::ALL.map(|side| cell.order.overtaken[side] || is_overtaken(side)),
        })
    }

    pub fn done(self, before: &Cell, deed: Deed) -> Cell {
        let mut cell = Cell { colour: deed.instruction.colour, ..*before };
        cell.visit.retired = deed.retires;
        cell.visit.seen = deed.seen;
        cell.order.overtaken = deed.overtaken;
        let heading = cell.shape.heading(deed.instruction.action);
        let Some(door) = Side::of(deed.instruction.action) else {
            if heading == Heading::Stop {
                cell.visit.robot = Robot::Stopped;
            } else {
                cell.visit.robot = Robot::Here;
                cell.clock.cost += 1;
            }
            return cell;
        };
        cell.visit.robot = Robot::Away;
        cell.visit.came_from = None;
        cell.visit.exit = Some(door);
        if heading == Heading::Up {
            self.pop(&mut cell);
        } else if self.phase.walk != Walk::Free {
            self.push(&mut cell, door);
        }
        if deed.retires && self.frame.plan.moves_root(self.number) && self.is_root(before) {
            cell.chains.path_child = Some(door);
        }
        cell
    }

    fn pop(self, cell: &mut Cell) {
        cell.clock.cost += 2;
        cell.chains.on_stack = false;
        cell.chains.entry = cell.chains.entry.filter(|_| self.phase.walk == Walk::Ordered);
        cell.order = Order { leading: false, below_leading: false, ..cell.order };
    }

    fn push(self, cell: &mut Cell, door: Side) {
        cell.clock.pushes = (cell.clock.pushes + 1).min(MAX_PUSHES);
        if self.phase.walk != Walk::Ordered {
            return;
        }
        let order = &mut cell.order;
        order.owns[door] = true;
        if order.rank[door] == 0 {
            if self.frame.plan.levels == Levels::Depth && cell.clock.age < MAX_AGE {
                order.top_rank = UNRANKED;
                return;
            }
            order.rank[door] = 1 + order.rank.iter().filter(|&&rank| rank > 0).count() as u8;
        }
        order.top_rank = order.top_rank.max(order.rank[door]);
    }

    pub fn luggage(self, sender: &Face) -> Luggage {
        Luggage {
            from_above: sender.is_parent,
            is_root: sender.path_edge && self.frame.plan.moves_root(self.number),
            in_order: sender.leads_this_way,
            from_leading: sender.leading,
            swept: sender.swept,
            grew: sender.grew && !sender.is_parent,
        }
    }

    pub fn entered(self, before: &Cell, door: Side, luggage: Luggage) -> Cell {
        let mut cell = *before;
        cell.visit.robot = if luggage.is_root { Robot::Rooting } else { Robot::Here };
        cell.visit.exit = None;
        cell.visit.came_from = Some(door);
        cell.clock.this_lap = true;
        cell.chains.on_path |= luggage.is_root;
        let is_growing = self.frame.plan.memory == Memory::Growth && self.phase.searching && cell.clock.age < 1;
        cell.clock.grew |= is_growing || luggage.grew;
        if self.phase.walk != Walk::Free {
            cell.chains.on_stack = true;
            if luggage.from_above {
                cell.chains.entry = Some(door);
                cell.order = Order { leading: luggage.in_order, below_leading: luggage.from_leading, ..cell.order };
            } else if before.chains.on_stack {
                cell.order.swept[door] = luggage.swept;
            } else {
                cell.chains.on_path = true;
                cell.chains.path_child = Some(door);
            }
        }
        cell
    }

    /// The one or two states that a cell may have once a lap or a phase has begun, or the root has moved.
    pub fn after(self, event: Event, before: &Cell) -> [Option<Cell>; 2] {
        let mut cell = *before;
        if event == Event::Root {
            cell.visit.robot = if before.has_robot() { Robot::Here } else { Robot::Away };
            let still_far = (cell.clock.gap == MAX_GAP).then_some(cell);
            cell.clock.gap -= u8::from(cell.clock.gap > 0);
            return [Some(cell), still_far];
        }
        cell.clock.old_colour = cell.colour;
        cell.clock.cost = 0;
        cell.clock.pushes = 0;
        cell.clock.grew = false;
        if event == Event::Phase {
            return [Some(hand_over(cell, &self.frame.plan.phases[self.number + 1])), None];
        }
        cell.visit.robot = if before.has_robot() { Robot::Ticked } else { Robot::Away };
        cell.clock.this_lap = before.has_robot();
        cell.clock.beat = (cell.clock.beat + 1) % self.frame.plan.period;
        cell.order = Order { top_rank: 0, swept: [false; 4], ..cell.order };
        if !self.phase.searching || !cell.clock.beat.is_multiple_of(self.frame.plan.passes) {
            return [Some(cell), None];
        }
        let still_far = (cell.clock.age == -MAX_AGE).then_some(cell);
        cell.clock.age = (cell.clock.age + 1).min(MAX_AGE);
        [Some(cell), still_far]
    }
}

fn hand_over(mut cell: Cell, next: &Phase) -> Cell {
    cell.visit.retired = false;
    cell.clock.gap = 0;
    if next.handover == Handover::NewStack {
        cell.chains.on_stack = cell.has_robot();
        cell.chains.entry = None;
    }
    if next.handover != Handover::Keep {
        cell.chains.on_path = cell.chains.on_stack;
        cell.chains.path_child = if cell.chains.on_stack { cell.visit.exit } else { None };
    }
    if next.walk == Walk::Free {
        cell.chains.on_stack = false;
    }
    if next.walk != Walk::Ordered {
        cell.order = Order::default();
        if !cell.chains.on_stack {
            cell.chains.entry = None;
        }
    }
    cell
}
