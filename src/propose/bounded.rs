//! Asks Z3 for a whole table, or for all the holes of a sketch, on unrolled runs of small mazes.
//!
//! The step bound deepens from below. Running out of depths proves nothing.

use crate::control::Control;
use crate::document::Document;
use crate::engine::Problem;
use crate::engine::{Proposal, Proposer, method};
use crate::model::{Action, Instruction, Maze, Table, View};
use crate::rules::{Amount, Condition, Palette, RuleFile, Test, Vocabulary, only};
use crate::sim::Runner;
use crate::smt::{Answer, Choices, Literal, Model, Slot, Solver, unroll};
use crate::sorting::Sort;
use crate::verify::Verdict;
use std::collections::BTreeMap;

/// How many inconclusive rounds one depth gets.
const PATIENCE: u32 = 3;

/// One depth: what is unknown, and the steps allowed for two free cells.
#[derive(Clone, Copy)]
pub struct Depth<'a> {
    /// With none, every entry that the problem leaves free is unknown.
    pub sketch: Option<&'a RuleFile>,
    pub pace: usize,
}

struct Query<'a> {
    solver: Solver<'a>,
    depth: Depth<'a>,
    choices: Option<Choices<'a>>,
    slots: BTreeMap<View, Slot>,
    /// Each says that a given entry stays. They are given up one conflict at a time.
    kept: Vec<Literal>,
    inconclusive: u32,
}

pub struct Unroller<'a> {
    problem: &'a Problem,
    control: &'a Control,
    /// The last is next.
    depths: Vec<Depth<'a>>,
    query: Option<Query<'a>>,
    mazes: Vec<Maze>,
    runner: Runner,
    is_unrefuted: bool,
    /// The sketch as the last proposal filled it.
    filled: Option<RuleFile>,
}

impl<'a> Unroller<'a> {
    pub fn new(
        problem: &'a Problem,
        mut depths: Vec<Depth<'a>>,
        mazes: Vec<Maze>,
        control: &'a Control,
    ) -> Unroller<'a> {
        depths.reverse();
        Unroller {
            problem,
            control,
            depths,
            query: None,
            mazes,
            runner: Runner::new(problem.top, control),
            is_unrefuted: false,
            filled: None,
        }
    }

    /// The depths for one sketch, or for a table.
    pub fn paces(sketch: Option<&RuleFile>) -> Vec<Depth<'_>> {
        [2, 3, 4, 6].map(|pace| Depth { sketch, pace }).into()
    }

    fn table(&mut self, query: &Query, model: &Model) -> Table {
        if let Some((sketch, choices)) = query.depth.sketch.zip(query.choices.as_ref()) {
            return self.filled.insert(sketch.filled(&choices.chosen(&query.solver, model))).list().table();
        }
        let mut table = self.problem.given.clone();
        for (&view, slot) in &query.slots {
            let colour = query.solver.chosen(model, &slot.colours) as u8;
            let action = Action::ALL[query.solver.chosen(model, &slot.actions)];
            table.set(view, Some(Instruction { colour, action }));
        }
        table
    }

    fn require(&self, query: &mut Query, maze: &Maze) {
        let Query { solver, depth, choices, slots, kept, .. } = query;
        let problem = self.problem;
        let mut entry = |solver: &mut Solver, view: View| {
            let fixed = problem.constraint(view);
            let colours = solver
                .choice(problem.top as usize + 1, |colour| fixed.colour.is_none_or(|fixed| fixed as usize == colour));
            let actions = solver.choice(6, |action| {
                fixed.action.map_or(Action::ALL[action].fits(view), |fixed| fixed as usize == action)
            });
            let given = problem
                .given
                .get(view)
                .map(|it| solver.all([colours[it.colour as usize], actions[it.action as usize]]));
            kept.extend(given.filter(|&literal| literal != Literal::TRUE && literal != Literal::FALSE));
            Slot { colours, actions }
        };
        let steps = maze.reachable().count() * depth.pace / 2;
        unroll(solver, maze, problem.top, steps, &mut |solver, view| {
            slots
                .entry(view)
                .or_insert_with(|| match choices {
                    Some(choices) => choices.slot(solver, view, problem.top),
                    None => entry(solver, view),
                })
                .clone()
        });
    }
}

impl Proposer for Unroller<'_> {
    fn propose(&mut self) -> Proposal {
        let resumed = self.query.take().filter(|_| !std::mem::take(&mut self.is_unrefuted));
        let Some(mut query) = resumed.or_else(|| {
            let depth = self.depths.pop()?;
            let mut solver = Solver::new(self.control);
            let choices = depth.sketch.map(|sketch| Choices::new(&mut solver, sketch, self.problem.top));
            Some(Query { solver, depth, choices, slots: BTreeMap::new(), kept: Vec::new(), inconclusive: 0 })
        }) else {
            return Proposal::Exhausted;
        };
        match query.solver.solve(&query.kept, self.control.settings.conflicts[1]) {
            Answer::Conflict(core) if core.is_empty() => return Proposal::Working,
            Answer::Conflict(core) => query.kept.retain(|literal| Some(literal) != core.last()),
            Answer::Unknown if query.inconclusive == PATIENCE => return Proposal::Working,
            Answer::Unknown => query.inconclusive += 1,
            Answer::Model(model) => {
                let table = self.table(&query, &model);
                self.runner.forget();
                match self.mazes.iter().copied().find(|maze| !self.runner.run(maze, |view| table.get(view)).passed()) {
                    Some(maze) if maze.reachable().count() > self.control.settings.most_unrolled_cells => {
                        return Proposal::Working;
                    }
                    Some(maze) => self.require(&mut query, &maze),
                    None => {
                        (self.is_unrefuted, self.query) = (true, Some(query));
                        return Proposal::Table(table);
                    }
                }
            }
        }
        self.query = Some(query);
        Proposal::Working
    }

    fn learn(&mut self, verdict: &Verdict) {
        self.is_unrefuted = false;
        self.mazes.extend(&verdict.counterexamples);
        self.mazes.order_by_key(Maze::bulk);
    }

    fn method(&self) -> &'static str {
        method::UNROLLING
    }

    fn document(&self) -> Option<Document> {
        self.filled.clone().map(Document::of_file)
    }
}

/// A sketch of `rules` rules that says nothing: each moves under any condition, and the last stops.
pub fn blank_sketch(rules: usize, top: u8) -> RuleFile {
    let palette = Palette::default();
    let colours = (0..=top).map(|colour| colour.to_string()).collect::<Vec<_>>().join(", ");
    let counts = (0..=top as i8).flat_map(|colour| {
        [Amount::None, Amount::Some]
            .map(|amount| [15, 6, 9].map(|sides| Condition::Count(amount, sides, Test::of(only(colour)))))
    });
    let conditions: Vec<String> = [Condition::Goal(false), Condition::Start(false)]
        .into_iter()
        .chain(counts.flatten())
        .map(|c| palette.condition_text(&c))
        .collect();
    let orders: Vec<String> = Vocabulary::new(&palette, top).orders.into_iter().map(crate::rules::order_text).collect();
    let rule = format!(
        "?{{any, {colours}}}, ?{{any, {}}}, first ?{{{}}} is ?{{{colours}}} -> ?{{keep, {colours}}}, ?{{go it, stop}}\n",
        conditions.join(", "),
        orders.join(", ")
    );
    RuleFile::parse("sketch", &format!("{}any -> ?{{keep, {colours}}}, stop\n", rule.repeat(rules - 1)))
        .expect("the blank sketch parses")
}
