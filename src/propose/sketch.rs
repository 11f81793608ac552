//! Fills the holes of a rule file with run clauses.
//!
//! Z3 chooses an option for each hole. A failing run rules out every choice that would have made
//! the same run. The simulator then searches around Z3's choice, and hands back what is left of
//! that part of the space: the boxes that pass every maze so far, and those that it did not reach.

use crate::control::Control;
use crate::document::Document;
use crate::engine::{Proposal, Proposer, method};
use crate::model::{Maze, Table};
use crate::rules::{Cube, Rule, RuleFile, Split, answer_within};
use crate::settings::Heuristic;
use crate::sim::Runner;
use crate::smt::{Answer, Choices, Literal, Solver};
use crate::sorting::Sort;
use crate::verify::Verdict;

/// The plainest choice in a box.
fn first_choice(cube: &Cube) -> Vec<usize> {
    cube.iter().map(|options| options[0]).collect()
}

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
    /// Without Z3, the boxes that are left.
    unsearched: Vec<(Cube, usize)>,
    /// What answers where no rule matches.
    behind: Option<&'a Table>,
    /// The choices of the last proposal.
    chosen: Vec<usize>,
    /// Whether the last proposal still stands, and whether one that stood was ever ruled out.
    is_unrefuted: bool,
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
            unsearched: vec![(whole.clone(), 0)],
            behind: None,
            whole,
            frontier,
            promising: Vec::new(),
            chosen: Vec::new(),
            is_unrefuted: false,
            moved_on: false,
            ruled_out: false,
        }
    }

    /// Fills the sketch as it would stand in front of `table`. What it proposes is still the sketch alone.
    pub fn in_front_of(self, table: Option<&'a Table>) -> Filler<'a> {
        Filler { behind: table, ..self }
    }

    /// The rule at `place` in the last proposal.
    pub fn rule(&self, place: usize) -> Rule {
        self.sketch.rules[place].rule(|hole| self.chosen[hole])
    }

    /// Whether everything in `cube` passes `maze`, or the hole on which that depends.
    fn run(&mut self, cube: &Cube, maze: usize) -> Result<bool, Split> {
        let (mut split, mut asked) = (None, 0);
        self.runner.forget();
        let ending = self.runner.run(&self.mazes[maze], |view| {
            asked += 1;
            match answer_within(self.sketch, cube, view) {
                Ok(answer) => answer.or_else(|| self.behind?.get(view)),
                Err(found) => split.replace(found).and(None),
            }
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

    /// Splits the boxes on `stack`, each of which has passed the mazes before its number, until one
    /// slice of work is done. Returns the boxes that pass every maze, of which it stops at two.
    fn descend(&mut self, stack: &mut Vec<(Cube, usize)>) -> Vec<Cube> {
        let mut passing = Vec::new();
        let until = self.runner.work + self.control.settings.sketch_work;
        while let Some((cube, maze)) =
            stack.pop_if(|_| self.runner.work < until && passing.len() < 2 && !self.control.stopped())
        {
            match (maze < self.mazes.len()).then(|| self.run(&cube, maze)) {
                None => passing.push(cube),
                Some(Ok(passed)) => stack.extend(passed.then_some((cube, maze + 1))),
                Some(Err((hole, mut groups))) => {
                    groups.order_by_key(|group| group.contains(&self.chosen[hole]));
                    stack.extend(
                        groups.into_iter().map(|group| ([&cube[..hole], &[group], &cube[hole + 1..]].concat(), maze)),
                    );
                }
            }
        }
        passing
    }

    /// The baseline without Z3: the same search of boxes, depth first from the plainest choice.
    fn search_alone(&mut self) -> Proposal {
        if self.whole.iter().any(|options| options.is_empty()) {
            return Proposal::Exhausted;
        }
        self.chosen = first_choice(&self.whole);
        let mut stack = std::mem::take(&mut self.unsearched);
        if std::mem::take(&mut self.is_unrefuted) {
            stack.pop();
        }
        let passing = self.descend(&mut stack);
        let found = passing.first().map(first_choice);
        stack.extend(passing.into_iter().rev().map(|cube| (cube, 0)));
        self.unsearched = stack;
        match found {
            Some(chosen) => self.offer(chosen),
            None if self.unsearched.is_empty() => Proposal::Exhausted,
            None => Proposal::Working,
        }
    }

    fn offer(&mut self, chosen: Vec<usize>) -> Proposal {
        (self.chosen, self.is_unrefuted) = (chosen, true);
        Proposal::Table(self.sketch.filled(&self.chosen).list().table())
    }

    /// Replaces a box of the frontier by what a bounded search leaves of it.
    fn explore(&mut self, leaf: usize) {
        let (literal, cube) = self.frontier.swap_remove(leaf);
        let mut stack = vec![(cube, 0)];
        let passing = self.descend(&mut stack);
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
            return self.search_alone();
        }
        if std::mem::take(&mut self.is_unrefuted) {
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
            return self.offer(self.chosen.clone());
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
        self.is_unrefuted = false;
        self.mazes.extend(&verdict.counterexamples);
        self.mazes.order_by_key(|maze| (maze.bulk(), *maze));
        self.mazes.dedup();
        for (_, passed) in &mut self.unsearched {
            *passed = 0;
        }
    }

    fn method(&self) -> &'static str {
        if self.control.settings.uses(Heuristic::Solver) { method::RUN_CLAUSES } else { method::IN_TURN }
    }

    fn document(&self) -> Option<Document> {
        Some(Document::of_file(self.sketch.filled(&self.chosen)))
    }
}
