//! Runs in the colours 0 and 1 as paths through states, each a cell and a colouring. There is no step bound.
//!
//! A state that a run enters makes it enter the next, a wrong stop is forbidden, and so is a cycle.
//! The states are too many to list, so they are added around the runs that a model fails. Whatever
//! is said holds of every passing table, so if nothing satisfies it, there is none.

use super::{Answer, Literal, Solver};
use crate::control::Control;
use crate::model::{Action, Cells, Instruction, Maze, OFFSETS, Table, View};
use crate::sim::Board;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};

/// The states that are added beyond a failing run.
const AROUND: usize = 150;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    at: usize,
    ones: Cells,
}

impl State {
    fn view(self, blank: &Board) -> View {
        let mut view = blank.view(self.at as u8);
        for (value, offset) in view.0.iter_mut().zip([0].into_iter().chain(OFFSETS)) {
            *value += i8::from(self.ones.has(self.at.wrapping_add_signed(offset)));
        }
        view
    }

    fn after(self, it: Instruction) -> State {
        let at = self.at.wrapping_add_signed(it.action.side().map_or(0, |side| OFFSETS[side]));
        State { at, ones: self.ones.with(self.at, it.colour == 1) }
    }
}

/// For each state of one maze: that the run enters it, and whether what follows from that has been said.
type States = FxHashMap<State, (Literal, bool)>;

pub struct Paths<'a> {
    solver: Solver<'a>,
    allowed: &'a dyn Fn(View, Instruction) -> bool,
    entries: BTreeMap<View, Vec<(Instruction, Literal)>>,
    mazes: BTreeMap<Maze, States>,
}

impl<'a> Paths<'a> {
    pub fn new(allowed: &'a dyn Fn(View, Instruction) -> bool, control: &'a Control) -> Paths<'a> {
        Paths { solver: Solver::new(control), allowed, entries: BTreeMap::new(), mazes: BTreeMap::new() }
    }

    /// The mazes that something has been said of, the least bulky first.
    pub fn mazes(&self) -> Vec<Maze> {
        let mut mazes: Vec<Maze> = self.mazes.keys().copied().collect();
        mazes.sort_by_key(Maze::bulk);
        mazes
    }

    /// A table that nothing said so far rules out, or else Z3's answer.
    pub fn solve(&mut self, conflicts: u32) -> Result<Table, Answer> {
        let model = match self.solver.solve(&[], conflicts) {
            Answer::Model(model) => model,
            other => return Err(other),
        };
        let chosen =
            |options: &[(Instruction, Literal)]| Some(options.iter().find(|it| self.solver.holds(&model, it.1))?.0);
        Ok(self.entries.iter().filter_map(|(&view, options)| Some((view, chosen(options)?))).collect())
    }

    fn options(&mut self, view: View) -> Vec<(Instruction, Literal)> {
        let entry = self.entries.entry(view).or_insert_with(|| {
            let options: Vec<_> = Instruction::sensible(view, 1).filter(|&it| (self.allowed)(view, it)).collect();
            let literals = self.solver.choice(options.len(), |_| true);
            options.into_iter().zip(literals).collect()
        });
        entry.clone()
    }

    /// Says what follows from entering `state`, and returns the states that may come next.
    fn expand(&mut self, maze: &Maze, state: State, states: &mut States) -> Vec<State> {
        let (entered, expanded) = states[&state];
        if expanded {
            return Vec::new();
        }
        states.insert(state, (entered, true));
        let mut onward = Vec::new();
        for (it, taken) in self.options(state.view(&Board::new(maze))) {
            let next = state.after(it);
            let follows = match it.action {
                Action::Stop => Literal::constant(maze.is_shortest_path(next.ones)),
                _ => {
                    onward.push(next);
                    states.entry(next).or_insert_with(|| (self.solver.variable(), false)).0
                }
            };
            self.solver.clause([!entered, !taken, follows]);
        }
        onward
    }

    /// Rules out the failing run of `table` on `maze`, and says what follows from the states around it.
    pub fn rule_out(&mut self, table: &Table, maze: &Maze) {
        let start = State { at: 0, ones: Cells::default() };
        let mut states =
            self.mazes.remove(maze).unwrap_or_else(|| States::from_iter([(start, (Literal::TRUE, false))]));
        let (blank, mut around) = (Board::new(maze), VecDeque::new());
        let (mut run, mut places): (Vec<Literal>, FxHashMap<State, usize>) = Default::default();
        let mut state = start;
        while *places.entry(state).or_insert(run.len()) == run.len() {
            around.extend(self.expand(maze, state, &mut states));
            let view = state.view(&blank);
            let chosen = self.options(view).into_iter().find(|option| Some(option.0) == table.get(view));
            let Some((it, taken)) = chosen.filter(|chosen| chosen.0.action != Action::Stop) else { break };
            run.push(taken);
            state = state.after(it);
        }
        if let cycle @ [_, ..] = &run[places[&state]..] {
            self.solver.clause(cycle.iter().chain([&states[&state].0]).map(|&literal| !literal));
        }
        for _ in 0..AROUND {
            let Some(state) = around.pop_front() else { break };
            around.extend(self.expand(maze, state, &mut states));
        }
        self.mazes.insert(*maze, states);
    }
}
