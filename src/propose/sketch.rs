//! Fills the holes of a rule file with run clauses.
//!
//! Z3 chooses an option for each hole. A failing run rules out every choice that would have made
//! the same run. The simulator then searches around Z3's choice, and hands back what is left of
//! that part of the space: the boxes that pass every maze so far, and those that it did not reach.

use crate::control::Control;
use crate::document::Document;
use crate::engine::{Proposal, Proposer, method};
use crate::model::Maze;
use crate::rules::{Cube, RuleFile, Split, answer_within};
use crate::settings::Heuristic;
use crate::sim::Runner;
use crate::smt::{Answer, Choices, Literal, Solver};
use crate::verify::Verdict;
use rand::seq::IndexedRandom;

/// The box that holds one choice.
fn point(chosen: &[usize]) -> Cube {
    chosen.iter().map(|&option| [option].into()).collect()
}

pub struct Filler<'a> {
    sketch: &'a RuleFile,
    control: &'a Control,
    solver: Solver<'a>,
    choices: Choices<'a>,
    runner: Runner,
    mazes: Vec<Maze>,
    whole: Cube,
    /// The boxes that are left; Z3 must choose inside one.
    frontier: Vec<(Literal, Cube)>,
    /// Those among them that passed every maze when they were made.
    promising: Vec<Literal>,
    /// The choices of the last proposal.
    chosen: Vec<usize>,
    /// Whether the last proposal still stands, and whether one that stood was ever ruled out.
    standing: bool,
    moved_on: bool,
    /// Whether Z3 has found that no choice is left.
    pub ruled_out: bool,
}

impl<'a> Filler<'a> {
    pub fn new(sketch: &'a RuleFile, top: u8, mazes: Vec<Maze>, control: &'a Control) -> Filler<'a> {
        let mut solver = Solver::new(control);
        let choices = Choices::new(&mut solver, sketch, top);
        let whole: Cube = sketch
            .hole_parts()
            .map(|part| (0..part.options.len()).filter(|&i| part.options[i].1.fits(top)).collect())
            .collect();
        let frontier = vec![(Literal::TRUE, whole.clone())];
        let runner = Runner::new(top, control);
        Filler {
            sketch,
            control,
            solver,
            choices,
            runner,
            mazes,
            whole,
            frontier,
            promising: Vec::new(),
            chosen: Vec::new(),
            standing: false,
            moved_on: false,
            ruled_out: false,
        }
    }

    /// Whether everything in `cube` passes `maze`, or the hole on which that depends.
    fn run(&mut self, cube: &Cube, maze: usize) -> Result<bool, Split> {
        let (mut split, mut asked) = (None, 0);
        self.runner.forget();
        let ending = self.runner.run(&self.mazes[maze], |view| {
            asked += 1;
            answer_within(self.sketch, cube, view).unwrap_or_else(|found| split.replace(found).and(None))
        });
        self.runner.work += 30 * asked;
        split.map_or(Ok(ending.passed()), Err)
    }

    /// Narrows `cube` to the choices that run on `maze` as the chosen ones do. True if they pass.
    fn follow(&mut self, cube: &mut Cube, maze: usize) -> bool {
        loop {
            match self.run(cube, maze) {
                Ok(passed) => return passed,
                Err((hole, groups)) => {
                    cube[hole] = groups
                        .into_iter()
                        .find(|group| group.contains(&self.chosen[hole]))
                        .expect("the cube holds the choice")
                }
            }
        }
    }

    /// For each hole that `cube` narrows, the literals of its options inside the cube or outside it.
    fn narrowed(&self, cube: &Cube, inside: bool) -> Vec<Vec<Literal>> {
        let holes =
            cube.iter().zip(&self.whole).zip(&self.choices.options).filter(|((open, all), _)| open.len() < all.len());
        holes
            .map(|((open, all), literals)| {
                all.iter().filter(|i| open.binary_search(i).is_ok() == inside).map(|&i| literals[i]).collect()
            })
            .collect()
    }

    fn forbid(&mut self, cube: &Cube) {
        self.solver.clause(self.narrowed(cube, false).concat());
    }

    /// The baseline without Z3: makes the change to one hole that passes most mazes, and where
    /// none helps, starts again from a random choice.
    fn climb(&mut self) -> Proposal {
        let passing = |filler: &mut Filler, chosen: &[usize]| {
            let point = point(chosen);
            (0..filler.mazes.len()).filter(|&maze| filler.run(&point, maze) == Ok(true)).count()
        };
        if self.whole.iter().any(|options| options.is_empty()) {
            return Proposal::Exhausted;
        }
        let mut random = self.control.random(self.runner.work);
        let fresh: Vec<usize> = self.whole.iter().filter_map(|options| options.choose(&mut random).copied()).collect();
        let chosen = if self.chosen.is_empty() { fresh.clone() } else { self.chosen.clone() };
        let mut best = (passing(self, &chosen), chosen.clone());
        for (hole, options) in self.whole.clone().iter().enumerate() {
            for &option in options.iter().take_while(|_| !self.control.stopped()) {
                let other = [&chosen[..hole], &[option], &chosen[hole + 1..]].concat();
                best = std::cmp::max_by_key((passing(self, &other), other), best, |entry| entry.0);
            }
        }
        let solved = best.0 == self.mazes.len();
        self.chosen = if solved || best.1 != chosen { best.1 } else { fresh };
        if solved { Proposal::Table(self.sketch.filled(&self.chosen).list().table()) } else { Proposal::Working }
    }

    /// Replaces a box of the frontier by what a bounded search leaves of it.
    fn explore(&mut self, leaf: usize) {
        let (literal, cube) = self.frontier.swap_remove(leaf);
        let mut stack = vec![(cube, 0)];
        let mut passing = Vec::new();
        let until = self.runner.work + self.control.settings.sketch_work;
        while let Some((cube, maze)) =
            stack.pop_if(|_| self.runner.work < until && passing.len() < 2 && !self.control.stopped())
        {
            match (maze < self.mazes.len()).then(|| self.run(&cube, maze)) {
                None => passing.push(cube),
                Some(Ok(passed)) => stack.extend(passed.then_some((cube, maze + 1))),
                Some(Err((hole, mut groups))) => {
                    groups.sort_by_key(|group| group.contains(&self.chosen[hole]));
                    stack.extend(
                        groups.into_iter().map(|group| ([&cube[..hole], &[group], &cube[hole + 1..]].concat(), maze)),
                    );
                }
            }
        }
        let (first, passed) = (self.frontier.len(), passing.len());
        for cube in passing.into_iter().chain(stack.into_iter().map(|entry| entry.0)) {
            let inside = self.solver.variable();
            for options in self.narrowed(&cube, true) {
                self.solver.clause(options.into_iter().chain([!inside]));
            }
            self.frontier.push((inside, cube));
        }
        self.solver.clause(self.frontier[first..].iter().map(|leaf| leaf.0).chain([!literal]));
        self.promising.extend(self.frontier[first..first + passed].iter().map(|leaf| leaf.0));
    }
}

impl Proposer for Filler<'_> {
    fn propose(&mut self) -> Proposal {
        if !self.control.settings.uses(Heuristic::Solver) {
            return self.climb();
        }
        if std::mem::take(&mut self.standing) {
            let mut same = self.whole.clone();
            for maze in 0..self.mazes.len() {
                self.follow(&mut same, maze);
            }
            self.forbid(&same);
            self.moved_on = true;
        }
        let hint: Vec<Literal> = self.promising.pop().into_iter().collect();
        let model = match self.solver.solve(&hint, self.control.settings.conflicts[0]) {
            Answer::Model(model) => model,
            Answer::Conflict(_) if hint.is_empty() => {
                self.ruled_out = true;
                return if self.moved_on { Proposal::Exhausted } else { Proposal::Refuted(self.mazes.clone()) };
            }
            _ => return Proposal::Working,
        };
        self.chosen = self.choices.chosen(&self.solver, &model);
        let point = point(&self.chosen);
        let Some(failing) = (0..self.mazes.len()).find(|&maze| self.run(&point, maze) != Ok(true)) else {
            self.standing = true;
            return Proposal::Table(self.sketch.filled(&self.chosen).list().table());
        };
        let mut same = self.whole.clone();
        self.follow(&mut same, failing);
        self.forbid(&same);
        if let Some(leaf) = self.frontier.iter().position(|leaf| self.solver.holds(&model, leaf.0)) {
            self.explore(leaf);
        }
        Proposal::Working
    }

    fn learn(&mut self, verdict: &Verdict) {
        self.standing = false;
        self.mazes.extend(&verdict.counterexamples);
        self.mazes.sort_by_key(|maze| (maze.bulk(), *maze));
        self.mazes.dedup();
    }

    fn method(&self) -> &'static str {
        if self.control.settings.uses(Heuristic::Solver) { method::RUN_CLAUSES } else { method::IN_TURN }
    }

    fn document(&self) -> Option<Document> {
        Some(Document::of_file(self.sketch.filled(&self.chosen)))
    }
}
