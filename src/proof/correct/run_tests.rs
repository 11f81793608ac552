//! Holds the checker's own lemmas, pruning and invariants to real runs on real mazes.
//!
//! A lemma that is false, or pruning that drops too much, only makes good certificates pass. So no
//! forgery would show it, and a real state that they rule out does.

use super::cell::{Beside, Cell, Frame, MAX_AGE, MAX_GAP, Shape, Side, Trace, Zone};
use super::ghost::{Event, Ghost, Next, Reading, view};
use super::lemmas::{NextDoor, path_passes_once};
use super::plan::Handover::{Keep, MarkPath, NewStack};
use super::plan::Walk::{Free, Ordered, Stacked};
use super::plan::{Cue, Levels, Memory, Phase, Plan};
use super::rows::{Around, Checker, Row};
use super::{Claim, Correctness};
use crate::control::Control;
use crate::document::Document;
use crate::mazes::{Bounds, small};
use crate::model::{Action, Class, Instruction, Maze, OFFSETS, Table, Task};
use crate::prove::{Proof, Prover};
use crate::sim::{Outcome, run};
use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, VecDeque};

/// The cells of a maze that can be reached, with what only the whole maze tells of them.
struct Layout {
    maze: Maze,
    shapes: Vec<Shape>,
    neighbours: Vec<[usize; 4]>,
    depths: Vec<i32>,
    levels: Vec<i32>,
}

impl Layout {
    fn new(maze: Maze, frame: Frame) -> Layout {
        let layers = maze.layers_from(0);
        let cells: Vec<(usize, i32)> =
            layers.iter().zip(0..).flat_map(|(layer, depth)| layer.iter().map(move |cell| (cell, depth))).collect();
        let mut layout = Layout { maze, shapes: vec![], neighbours: vec![], depths: vec![], levels: vec![] };
        for &(cell, depth) in &cells {
            let (row, column) = (cell / 16, cell % 16);
            let is_outside = [column == 0, row + 1 == maze.height(), column + 1 == maze.width(), row == 0];
            let beside = OFFSETS.map(|offset| cells.iter().position(|it| it.0 == cell.wrapping_add_signed(offset)));
            let sides = Side::ALL.map(|side| match beside[side] {
                _ if is_outside[side] => Beside::Boundary,
                None => Beside::Obstacle,
                Some(other) if cells[other].1 < depth => Beside::Parent,
                Some(_) => Beside::Child,
            });
            let detours = (depth - (row + column) as i32) / 2;
            let zone = if frame.has_dead_ends() && detours == 0 { Zone::PassedBy } else { Zone::Elsewhere };
            layout.shapes.push(Shape { sides, zone, ..Shape::default() });
            layout.neighbours.push(beside.map(|other| other.unwrap_or(0)));
            layout.depths.push(depth);
            layout.levels.push([0, depth, detours][frame.plan.levels as usize]);
        }
        if frame.has_route() {
            assert!(layout.name_route(0, frame, &mut vec![false; cells.len()]));
        }
        layout
    }

    /// A depth-first search, the preferred side first. Returns whether it found the goal.
    fn name_route(&mut self, place: usize, frame: Frame, tried: &mut [bool]) -> bool {
        if std::mem::replace(&mut tried[place], true) {
            return false;
        }
        let forward = if frame.plan.south_first { [Side::South, Side::East] } else { [Side::East, Side::South] };
        let shape = self.shapes[place];
        let sides = if frame.has_dead_ends() { &forward[..] } else { &Side::ALL[..] };
        let mut children = sides.iter().copied().filter(|&side| shape.is_child(side) && !shape.is_goal());
        let way_on = children.find(|&side| self.name_route(self.neighbours[place][side], frame, tried));
        if let Some(side) = way_on {
            self.shapes[place].route_out = way_on;
            self.shapes[self.neighbours[place][side]].route_in = Some(side.opposite());
        }
        let is_found = way_on.is_some() || shape.is_goal();
        if is_found || frame.has_dead_ends() {
            self.shapes[place].zone = if is_found { Zone::Route } else { Zone::DeadEnd };
        }
        is_found
    }
}

/// One moment of a run, with the ghost state of every cell.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Moment {
    cells: Vec<Cell>,
    robot: usize,
    phase: usize,
    passes: i32,
    lap: i32,
    root_depth: i32,
}

struct GhostRun<'a> {
    layout: Layout,
    checker: Checker<'a>,
    frame: Frame<'a>,
}

impl<'a> GhostRun<'a> {
    fn new(maze: Maze, checker: Checker<'a>) -> GhostRun<'a> {
        GhostRun { layout: Layout::new(maze, checker.frame), frame: checker.frame, checker }
    }

    /// A cell's true age and gap.
    fn counts(&self, moment: &Moment, place: usize) -> (i8, u8) {
        let age = (moment.lap - self.layout.levels[place]).clamp(-i32::from(MAX_AGE), i32::from(MAX_AGE));
        let gap = (self.layout.depths[place] - moment.root_depth).clamp(0, i32::from(MAX_GAP));
        (age as i8, if self.frame.plan.moves_root(moment.phase) { gap as u8 } else { 0 })
    }

    fn first(&self) -> Moment {
        let mut moment = Moment { cells: Vec::new(), robot: 0, phase: 0, passes: 0, lap: 0, root_depth: 0 };
        for (place, &shape) in self.layout.shapes.iter().enumerate() {
            let mut cell = Cell { shape, ..Cell::default() };
            (cell.clock.age, cell.clock.gap) = self.counts(&moment, place);
            moment.cells.push(if place == 0 { self.frame.with_first_robot(cell) } else { cell });
        }
        moment
    }

    fn row(&mut self, moment: &Moment, place: usize) -> Row {
        let mut around = Around::default();
        for side in moment.cells[place].shape.free_sides() {
            let other = self.checker.row(moment.cells[self.layout.neighbours[place][side]], Around::default());
            around[side].push(other.shown[side.opposite()]);
        }
        self.checker.row(moment.cells[place], around)
    }

    fn rows(&mut self, moment: &Moment) -> Vec<Row> {
        (0..moment.cells.len()).map(|place| self.row(moment, place)).collect()
    }

    fn readings(&self, moment: &Moment) -> [Reading; 4] {
        let (ghost, shape) = (Ghost::new(self.frame, moment.phase), moment.cells[moment.robot].shape);
        Side::ALL.map(|side| {
            let other = &moment.cells[self.layout.neighbours[moment.robot][side]];
            let read = || ghost.read(&self.frame.face(other, side.opposite()));
            if shape.is_free(side) { read() } else { Reading::of_wall(shape.sides[side]) }
        })
    }

    /// Takes the event that is due, or else the step. Returns which, and does nothing at the run's end.
    fn advance(&self, moment: &mut Moment, entry: Option<Instruction>) -> Next {
        let ghost = Ghost::new(self.frame, moment.phase);
        let next = ghost.next(&moment.cells[moment.robot], &self.readings(moment), entry);
        match next {
            Next::Event(Event::Stop | Event::Fault(_)) => {}
            Next::Event(event) => {
                moment.passes = (moment.passes + i32::from(event == Event::NewLap)) % i32::from(self.frame.plan.passes);
                moment.lap += i32::from(event == Event::NewLap && ghost.is_searching() && moment.passes == 0);
                moment.root_depth += i32::from(event == Event::NewRoot);
                moment.phase += usize::from(event == Event::NewPhase);
                for place in 0..moment.cells.len() {
                    let is_true = |cell: &Cell| (cell.clock.age, cell.clock.gap) == self.counts(moment, place);
                    let after = ghost.after_event(event, moment.cells[place]).into_iter().find(is_true);
                    moment.cells[place] = after.expect("one of the states after an event has the true counts");
                }
            }
            Next::Step(cell) => {
                moment.cells[moment.robot] = cell;
                if let Some(door) = cell.visit.exit {
                    moment.robot = self.layout.neighbours[moment.robot][door];
                    let host = &mut moment.cells[moment.robot];
                    *host = ghost.after_arrival(*host, door.opposite(), &self.frame.face(&cell, door));
                }
            }
        }
        next
    }

    fn assert_lemmas(&mut self, moment: &Moment) {
        let rows = self.rows(moment);
        let (frame, maze) = (self.frame, self.layout.maze);
        let context = || format!("with {:?} on {} in\n{maze}", frame.plan, frame.class);
        for Row { cell, shown, around } in &rows {
            let face = |side: Side| self.checker.faces[around[side][0]];
            for side in cell.shape.free_sides() {
                let mine = &self.checker.faces[shown[side]];
                assert!(
                    frame.edge_can_occur(side, mine, &face(side)),
                    "{mine:?} beside {:?} {}",
                    face(side),
                    context()
                );
                let mut others = cell.shape.free_sides().filter(|&other| other != side);
                let is_allowed = |other| NextDoor::new(&face(side)).allows(&face(other));
                assert!(face(side).trace != Trace::Here || others.all(is_allowed), "beside the robot {}", context());
            }
            let on_path = Side::ALL.map(|side| cell.shape.is_free(side) && face(side).on_path);
            assert!(path_passes_once(&cell.shape, on_path), "the path {}", context());
        }
        let some = |test: fn(&Cell) -> bool| moment.cells.iter().any(test);
        assert!(!some(|cell| cell.clock.grew) || some(|cell| cell.clock.age <= 0), "growth {}", context());
        let ghost = Ghost::new(frame, moment.phase);
        let robots = vec![rows[moment.robot].clone()];
        let kept = self.checker.snapshot(ghost, &rows, robots).unwrap();
        assert_eq!(kept.len(), rows.len(), "the pruning {}", context());
        if frame.plan.memory == Memory::Live {
            assert!(!self.checker.funnel_refutes(kept).unwrap(), "the funnel {}", context());
        }
    }

    /// What comes of an instruction with a colour that is only a signal, and is wiped with what is not
    /// needed of the history. None if it breaks a promise.
    fn wander(&mut self, before: &Moment, colour: u8, action: Action) -> Option<Moment> {
        let mut moment = before.clone();
        loop {
            let earlier = moment.clone();
            match self.advance(&mut moment, Some(Instruction { colour, action })) {
                Next::Event(Event::Fault(_)) => return None,
                Next::Event(event) => {
                    self.assert_lemmas(&moment);
                    let (ghost, rows) = (Ghost::new(self.frame, earlier.phase), self.rows(&earlier));
                    let after = self.checker.after_event(ghost, event, &rows).unwrap();
                    for real in self.rows(&moment) {
                        let holds =
                            |row: &Row, side: Side| real.around[side].iter().all(|it| row.around[side].contains(it));
                        let covers =
                            |row: &Row| row.cell == real.cell && Side::ALL.into_iter().all(|side| holds(row, side));
                        assert!(after.iter().any(covers), "after {event:?} in\n{}", self.layout.maze);
                    }
                }
                Next::Step(_) => break,
            }
        }
        moment.lap = moment.lap.min(self.layout.levels.iter().max().unwrap() + i32::from(MAX_AGE));
        for cell in &mut moment.cells {
            (cell.colour, cell.clock.cost, cell.clock.pushes, cell.visit.came_from) = (0, 0, 0, None);
        }
        Some(moment)
    }
}

/// The colours by which a wandering robot signals an event.
const LAP: u8 = 1;
const TURN: u8 = 2;
const RETIRE: u8 = 3;

fn signal(colour: u8) -> Vec<Cue> {
    [false, true].map(|on_goal| Cue::Repaint { from: 0, to: colour, on_goal }).to_vec()
}

/// Plans that between them use every lemma.
fn wandering_plans() -> Vec<Plan> {
    let plan = |levels, first, then: Option<_>| {
        let laps = if levels == Levels::Flat && first != Ordered { Vec::new() } else { signal(LAP) };
        let ends = if then.is_some() { signal(TURN) } else { Vec::new() };
        let mut phases = vec![Phase { walk: first, searching: true, laps, ends, ..Phase::default() }];
        phases.extend(then.map(|(handover, walk)| Phase { handover, walk, ..Phase::default() }));
        Plan { levels, period: 1, passes: 1, phases, ..Plan::default() }
    };
    let withering = |mut plan: Plan, root_moves| {
        plan.phases[0].retiring = signal(RETIRE);
        Plan { root_moves, memory: Memory::Live, ..plan }
    };
    vec![
        plan(Levels::Flat, Stacked, Some((MarkPath, Stacked))),
        Plan { south_first: true, ..plan(Levels::Flat, Stacked, Some((MarkPath, Free))) },
        plan(Levels::Flat, Free, Some((NewStack, Stacked))),
        plan(Levels::Flat, Ordered, None),
        plan(Levels::Depth, Ordered, Some((MarkPath, Ordered))),
        plan(Levels::Detours, Ordered, Some((Keep, Stacked))),
        Plan { period: 2, passes: 2, ..plan(Levels::Detours, Stacked, Some((NewStack, Stacked))) },
        Plan { memory: Memory::Growth, ..plan(Levels::Depth, Free, None) },
        withering(plan(Levels::Flat, Free, None), false),
        withering(plan(Levels::Depth, Free, None), true),
        withering(plan(Levels::Flat, Stacked, Some((Keep, Stacked))), true),
    ]
}

/// Every instruction that a wandering robot may give under a plan.
fn instructions(plan: &Plan) -> Vec<(u8, Action)> {
    let moves = [Action::West, Action::South, Action::East, Action::North];
    let mut all = vec![(LAP, Action::Stay), (TURN, Action::Stay)];
    all.extend(moves.map(|action| (0, action)));
    all.extend(moves.map(|action| (RETIRE, action)).into_iter().filter(|_| !plan.phases[0].retiring.is_empty()));
    all
}

/// Tries every instruction in every state, breadth first, on every maze of up to six cells. It goes on to
/// the next maze and plan after `most` states. Returns how many there were in all.
fn walk_every_way(most: usize) -> usize {
    let (table, control) = (Table::default(), Control::default());
    let states = control.each(&wandering_plans(), |plan| {
        let mut states = 0;
        let class = if plan.levels == Levels::Flat { Class::Monotone } else { Class::General };
        for &maze in small(class, Task::CONTEST).iter().filter(|maze| maze.height() * maze.width() <= 6) {
            let mut run = GhostRun::new(maze, Checker::new(Frame { class, plan, has_goal: true }, &table, &control));
            let mut waiting = VecDeque::from([run.first()]);
            let mut seen = FxHashSet::from_iter(waiting.clone());
            while let Some(moment) = waiting.pop_front().filter(|_| seen.len() < most) {
                run.assert_lemmas(&moment);
                let next =
                    instructions(plan).into_iter().filter_map(|(colour, action)| run.wander(&moment, colour, action));
                waiting.extend(next.filter(|next| seen.insert(next.clone())));
                states += 1;
            }
        }
        states
    });
    states.into_iter().sum()
}

#[test]
fn the_lemmas_hold_on_every_short_walk_in_the_smallest_mazes() {
    assert!(walk_every_way(400) > 20_000);
}

#[test]
#[ignore = "takes a few minutes"]
fn and_on_every_walk_in_them() {
    let states = walk_every_way(usize::MAX);
    println!("{states} states");
    assert!(states > 200_000);
}

/// Mostly the next move of a depth-first lap, which is what sets the ghost state of the ORDER lemma.
fn likely_instruction(run: &GhostRun, moment: &Moment) -> (u8, Action) {
    let cell = &moment.cells[moment.robot];
    let is_due = |&side: &Side| {
        let child = &moment.cells[run.layout.neighbours[moment.robot][side]];
        let is_ours = child.chains.entry.is_none_or(|entry| entry == side.opposite());
        let is_near = child.clock.age > -MAX_AGE || moment.phase > 0;
        cell.shape.is_child(side) && !child.clock.this_lap && !child.visit.retired && is_ours && is_near
    };
    let up = cell.chains.entry.or(Side::ALL.into_iter().find(|&side| cell.shape.is_parent(side)));
    Side::ALL.into_iter().find(is_due).or(up).map_or((LAP, Action::Stay), |side| (0, Action::toward(side as usize)))
}

#[test]
fn the_lemmas_hold_on_random_walks_in_larger_mazes() {
    let (table, control) = (Table::default(), Control::default());
    let plans = wandering_plans();
    let overtaken = control.each(&plans, |plan| {
        let (mut random, mut overtaken) = (control.random(1), 0);
        for class in [Class::General, Class::Monotone, Class::Tree] {
            let frame = Frame { class, plan, has_goal: true };
            let first_cells = FxHashSet::from_iter(frame.first_cells());
            for turn in 0..24 {
                let maze = Bounds::from(class).draw(if turn % 10 == 0 { 9 } else { 5 }, &mut random);
                let mut run = GhostRun::new(maze, Checker::new(frame, &table, &control));
                let mut moment = run.first();
                assert!(
                    moment.cells.iter().all(|cell| first_cells.contains(cell)),
                    "a first state is missing in\n{maze}"
                );
                let (any, whim) = (instructions(plan), [0.03, 0.1, 0.3, 1.0][turn % 4]);
                for _ in 0..200 {
                    let (colour, action) = if random.random_bool(whim) {
                        *any.choose(&mut random).unwrap()
                    } else {
                        likely_instruction(&run, &moment)
                    };
                    let is_too_soon = colour == TURN && random.random_bool(0.9);
                    if let Some(next) = run.wander(&moment, colour, action).filter(|_| !is_too_soon) {
                        moment = next;
                        run.assert_lemmas(&moment);
                    }
                }
                overtaken += moment.cells.iter().filter(|cell| cell.order.overtaken.contains(&true)).count();
            }
        }
        overtaken
    });
    assert!(overtaken.iter().sum::<usize>() > 30, "the walks must put the ORDER lemma to work: {overtaken:?}");
}

pub fn record(path: &str) -> Table {
    let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    Document::load(path, &Control::default()).unwrap().table().clone()
}

pub fn proof(table: &Table, claim: Claim) -> Proof {
    let control = Control::default();
    let mut prover = Prover::new(table, claim, &control).expect("the sample passes");
    prover.prove(u64::MAX, u64::MAX).unwrap_or_else(|| panic!("no proof: {}", prover.obstacle()))
}

/// Every state of some real runs must lie inside the invariant, and every run within the bound.
fn assert_covered(path: &str, claim: Claim) {
    let (table, control) = (record(path), Control::default());
    let Proof { argument, confirmed } = proof(&table, claim);
    let mut checker = Checker::new(Frame::new(claim, &argument.plan), &table, &control);
    let sets = checker.read_sets(&argument).unwrap();
    let invariants: Vec<_> =
        argument.covers.iter().map(|it| checker.read_invariant(&it.rows, &sets).unwrap()).collect();
    let mut random = control.random(2);
    let mut events = BTreeMap::new();
    for turn in 0..60 {
        let maze = Bounds::from(claim.class).draw(if turn % 20 == 0 { 15 } else { 7 }, &mut random);
        assert!(run(&table, &maze).steps <= confirmed.step_bound());
        let mut run = GhostRun::new(maze, checker);
        let mut moment = run.first();
        let mut changed: Vec<usize> = (0..moment.cells.len()).collect();
        loop {
            for place in changed {
                assert!(
                    invariants[moment.phase].covers(&run.row(&moment, place)),
                    "{path} leaves its invariant in\n{maze}"
                );
            }
            let (from, seen) = (moment.robot, view(&moment.cells[moment.robot], &run.readings(&moment)));
            changed = match run.advance(&mut moment, table.get(seen)) {
                Next::Step(_) => {
                    assert!(confirmed.may_read(seen));
                    [[from; 4], run.layout.neighbours[from], run.layout.neighbours[moment.robot]].concat()
                }
                Next::Event(event) => {
                    *events.entry(event).or_insert(0) += 1;
                    if matches!(event, Event::Stop | Event::Fault(_)) {
                        break;
                    }
                    (0..moment.cells.len()).collect()
                }
            };
        }
        checker = run.checker;
    }
    assert_eq!(events.get(&Event::Stop), Some(&60), "{path}: {events:?}");
    let stored = Correctness::new(&table, claim, Some(argument.clone())).text();
    let content = serde_json::from_str::<serde_json::Value>(&stored).unwrap()["content"].take();
    assert_eq!(Correctness::read(content).unwrap().text(), stored);
}

#[test]
fn real_runs_of_the_records_stay_inside_their_invariants() {
    let cases = [
        ("results/general.rules", Class::General, Outcome::Pass),
        ("results/partial.rules", Class::General, Outcome::Partial),
        ("specs/bfs.rules", Class::General, Outcome::Pass),
        ("results/monotone.rules", Class::Monotone, Outcome::Pass),
        ("results/tree.rules", Class::Tree, Outcome::Pass),
    ];
    Control::default()
        .each(&cases, |&(path, class, outcome)| assert_covered(path, Claim { class, outcome, task: Task::CONTEST }));
}
