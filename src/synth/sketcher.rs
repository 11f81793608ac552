//! Fills the holes of a rule file with run clauses.
//!
//! Z3 chooses an option for each hole. A failing run rules out every choice that would have made
//! the same run. The simulator then searches around Z3's choice, and hands back what is left of
//! that part of the space: the boxes that pass every maze so far, and those that it did not reach.

use super::proposer::{Method, Proposal, Proposer};
use crate::control::Control;
use crate::model::{Action, Instruction, Maze, View};
use crate::rules::{Condition, Piece, RuleFile, Scene, Way};
use crate::sim::Runner;
use crate::smt::{Answer, Choices, Literal, Solver};
use crate::verify::Verdict;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The simulator's work in one round.
const BUDGET: u64 = 30_000_000;

/// A box of choices: for each hole, the options that are still open.
type Cube = Vec<Rc<[usize]>>;

/// A hole whose open options differ on some view, and those options grouped by what they do there.
type Split = (usize, Vec<Rc<[usize]>>);

pub struct Sketcher<'a> {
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
}

impl<'a> Sketcher<'a> {
    pub fn new(sketch: &'a RuleFile, top: u8, mazes: Vec<Maze>, control: &'a Control) -> Sketcher<'a> {
        let mut solver = Solver::new(control);
        let choices = Choices::new(&mut solver, sketch, top);
        let whole: Cube = sketch
            .hole_parts()
            .map(|part| (0..part.options.len()).filter(|&i| part.options[i].1.fits(top)).collect())
            .collect();
        let frontier = vec![(Literal::TRUE, whole.clone())];
        let runner = Runner::new(top);
        Sketcher {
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
        }
    }

    /// Whether everything in `cube` passes `maze`, or the hole on which that depends.
    fn run(&mut self, cube: &Cube, maze: usize) -> Result<bool, Split> {
        let (mut split, mut asked) = (None, 0);
        self.runner.forget();
        let ending = self.runner.run(&self.mazes[maze], |view| {
            asked += 1;
            answer(self.sketch, cube, view).unwrap_or_else(|found| split.replace(found).and(None))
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

    /// Replaces a box of the frontier by what a bounded search leaves of it.
    fn explore(&mut self, leaf: usize) {
        let (literal, cube) = self.frontier.swap_remove(leaf);
        let mut stack = vec![(cube, 0)];
        let mut passing = Vec::new();
        let until = self.runner.work + BUDGET;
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

impl Proposer for Sketcher<'_> {
    fn propose(&mut self) -> Proposal {
        if std::mem::take(&mut self.standing) {
            let mut same = self.whole.clone();
            for maze in 0..self.mazes.len() {
                self.follow(&mut same, maze);
            }
            self.forbid(&same);
            self.moved_on = true;
        }
        let hint: Vec<Literal> = self.promising.pop().into_iter().collect();
        let model = match self.solver.solve(&hint, 50_000) {
            Answer::Model(model) => model,
            Answer::Conflict(_) if hint.is_empty() => {
                return if self.moved_on { Proposal::Exhausted } else { Proposal::Refuted(self.mazes.clone()) };
            }
            _ => return Proposal::Working,
        };
        self.chosen = self.choices.chosen(&self.solver, &model);
        let point: Cube = self.chosen.iter().map(|&option| [option].into()).collect();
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

    fn method(&self) -> Method {
        Method::RunClauses
    }

    fn rules(&self) -> Option<RuleFile> {
        Some(self.sketch.filled(&self.chosen))
    }
}

/// What every choice in `cube` answers on `view`, or the first hole on which they differ.
fn answer(sketch: &RuleFile, cube: &Cube, view: View) -> Result<Option<Instruction>, Split> {
    let scene = Scene::new(view, &sketch.palette);
    let rules_out = |piece: &Piece| {
        matches!(piece, Piece::Condition(c) if !matches!(c, Condition::Side(Way::It(_), _) | Condition::First(..)))
            && piece.effect(scene).is_none()
    };
    'rules: for rule in sketch
        .rules
        .iter()
        .filter(|rule| !rule.parts.iter().any(|part| part.hole.is_none() && rules_out(&part.options[0].1)))
    {
        let (mut scene, mut colour) = (scene, 0);
        for part in &rule.parts {
            let open: &[usize] = part.hole.map_or(&[0], |hole| &cube[hole]);
            let effect_of = |&option: &usize| part.options[option].1.effect(scene);
            let effect = effect_of(&open[0]);
            if let Some(hole) = part.hole.filter(|_| open[1..].iter().any(|option| effect_of(option) != effect)) {
                let mut groups: BTreeMap<Option<u8>, Vec<usize>> = BTreeMap::new();
                for option in open {
                    groups.entry(effect_of(option)).or_default().push(*option);
                }
                return Err((hole, groups.into_values().map(Rc::from).collect()));
            }
            let Some(effect) = effect else { continue 'rules };
            match part.options[0].1 {
                Piece::Condition(_) => scene = scene.with_it(effect),
                Piece::Paint(_) => colour = effect,
                Piece::Act(_) => return Ok(Some(Instruction { colour, action: Action::ALL[effect as usize] })),
            }
        }
        return Ok(None);
    }
    Ok(None)
}
