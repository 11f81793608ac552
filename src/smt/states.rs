//! Runs in the colours 0 and 1 as paths through states, each a cell and a colouring. There is no step bound.
//!
//! A state that a run enters makes it enter the next, no state is entered twice, and a wrong stop is
//! forbidden. The states are too many to list, so Z3 is asked for runs that keep to those listed so far,
//! and its conflicts say which to list next. The clauses hold of every passing table, so if they
//! conflict by themselves, there is none.

use super::{Answer, Literal, Solver};
use crate::control::Control;
use crate::model::{Action, Cells, Instruction, Maze, OFFSETS, Table, Task, View};
use crate::sim::Board;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The most states that are listed without a conflict that names them.
const WALKED: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    /// The maze's place in [`Paths::mazes`].
    maze: usize,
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
        State { at, ones: self.ones.with(self.at, it.colour == 1), ..self }
    }
}

/// What Z3 made of the states so far.
pub enum Finding {
    /// This passes all of the mazes.
    Table(Table),
    /// No table does.
    Refuted,
    /// More states were listed, or the query was given up.
    Open,
}

pub struct Paths<'a> {
    solver: Solver<'a>,
    allowed: &'a dyn Fn(View, Instruction) -> bool,
    entries: BTreeMap<View, Vec<(Instruction, Literal)>>,
    pub mazes: Vec<Maze>,
    /// For each state: that the run enters it, and the steps that lead into it.
    states: FxHashMap<State, (Literal, Vec<Literal>)>,
    /// The states whose steps are not listed yet, by the literal that keeps the run out of them.
    frontier: BTreeMap<Literal, State>,
}

impl<'a> Paths<'a> {
    pub fn new(allowed: &'a dyn Fn(View, Instruction) -> bool, control: &'a Control) -> Paths<'a> {
        Paths {
            solver: Solver::new(control),
            allowed,
            entries: BTreeMap::new(),
            mazes: Vec::new(),
            states: FxHashMap::default(),
            frontier: BTreeMap::new(),
        }
    }

    pub fn megabytes(&self) -> usize {
        self.solver.megabytes()
    }

    /// Demands that `maze` is passed too.
    pub fn add(&mut self, maze: Maze) {
        let start = State { maze: self.mazes.len(), at: 0, ones: Cells::default() };
        self.mazes.push(maze);
        self.states.insert(start, (Literal::TRUE, vec![Literal::TRUE]));
        self.expand(start);
        // The plainest runs are listed at once: those that paint their way along a shortest path.
        let (mut walks, mut listed) = (vec![start], 0);
        let layers = maze.path_layers();
        while let Some(state) = walks.pop().filter(|_| listed < WALKED) {
            for (it, _) in self.options(state.view(&Board::new(&maze))) {
                let next = state.after(it);
                let onward = layers.get(next.ones.count()).is_some_and(|layer| layer.has(next.at));
                if it.colour == 1 && onward && self.list(!self.states[&next].0) {
                    walks.push(next);
                    listed += 1;
                }
            }
        }
    }

    /// Lists the steps from the state that `outside` keeps the run out of. False if they are listed already.
    fn list(&mut self, outside: Literal) -> bool {
        self.frontier.remove(&outside).map(|state| self.expand(state)).is_some()
    }

    pub fn solve(&mut self, conflicts: u32) -> Finding {
        let outside: Vec<Literal> = self.frontier.keys().copied().collect();
        match self.solver.solve(&outside, conflicts) {
            Answer::Model(model) => {
                let chosen = |(&view, options): (&View, &Vec<(Instruction, Literal)>)| {
                    Some((view, options.iter().find(|option| self.solver.holds(&model, option.1))?.0))
                };
                Finding::Table(self.entries.iter().filter_map(chosen).collect())
            }
            Answer::Conflict(core) if core.is_empty() => Finding::Refuted,
            Answer::Conflict(core) => {
                core.into_iter().for_each(|outside| _ = self.list(outside));
                Finding::Open
            }
            // To show that the listed states will not do can be far harder than to list more.
            Answer::Unknown => {
                outside.into_iter().take(WALKED).for_each(|outside| _ = self.list(outside));
                Finding::Open
            }
        }
    }

    fn options(&mut self, view: View) -> Vec<(Instruction, Literal)> {
        let entry = self.entries.entry(view).or_insert_with(|| {
            let options: Vec<_> =
                Instruction::sensible(view, 1, Task::CONTEST).filter(|&it| (self.allowed)(view, it)).collect();
            let literals = self.solver.choice(options.len(), |_| true);
            options.into_iter().zip(literals).collect()
        });
        entry.clone()
    }

    /// Says what follows from entering `state`.
    fn expand(&mut self, state: State) {
        let (maze, entered) = (self.mazes[state.maze], self.states[&state].0);
        for (it, taken) in self.options(state.view(&Board::new(&maze))) {
            let next = state.after(it);
            if it.action == Action::Stop {
                self.solver.clause([!entered, !taken, Literal::constant(maze.is_shortest_path(next.ones))]);
                continue;
            }
            let step = self.solver.all([entered, taken]);
            let (follows, others) = self.states.entry(next).or_insert_with(|| {
                let follows = self.solver.variable();
                self.frontier.insert(!follows, next);
                (follows, Vec::new())
            });
            self.solver.clause([!step, *follows]);
            others.iter().for_each(|&other| self.solver.clause([!step, !other]));
            others.push(step);
        }
    }
}
