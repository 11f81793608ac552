//! Fewer colours for the same walk: split the colours into parts, then merge those.
//!
//! Z3 looks for a map from parts to colours under which views that become equal have equal
//! instructions. Clauses are added only for the views that clash.

use super::split::{Clash, Split, SplitRuns};
use crate::control::Control;
use crate::engine::{Proposal, Proposer, method};
use crate::model::{Maze, Table};
use crate::propose::prior::Prior;
use crate::rules::Palette;
use crate::sim::Outcome;
use crate::smt::{Answer, Literal, Model, Solver};
use crate::verify::Verdict;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

const CLAUSES_A_ROUND: usize = 500;

/// The question whether the parts fit one number of colours. Z3 answers it far sooner when it
/// has no variables for more colours than that.
struct Question<'a> {
    solver: Solver<'a>,
    /// For each part from 2 on, a literal for each colour.
    map: Vec<Vec<Literal>>,
    same: FxHashMap<[u8; 2], Literal>,
    /// How many of the known clashes it has been told.
    told: usize,
}

impl<'a> Question<'a> {
    fn new(control: &'a Control) -> Question<'a> {
        Question { solver: Solver::new(control), map: vec![Vec::new(); 2], same: FxHashMap::default(), told: 0 }
    }

    /// Gives each part that is new since the last call a colour up to `top`.
    fn introduce(&mut self, runs: &SplitRuns, top: u8) {
        for _ in self.map.len()..runs.parts.len() {
            let choice = self.solver.choice(top as usize + 1, |_| true);
            // The colours that the task does not name are interchangeable, so they are first used in order.
            for colour in runs.task.highest_named() as usize + 2..choice.len() {
                self.solver.clause(self.map[2..].iter().map(|earlier| earlier[colour - 1]).chain([!choice[colour]]));
            }
            self.map.push(choice);
        }
        for &part in &runs.lasting {
            let allowed = self.map[part as usize].iter().zip(0..).filter(|choice| runs.may_last(part, choice.1));
            self.solver.clause(allowed.map(|choice| *choice.0));
        }
    }

    fn same(&mut self, pair: [u8; 2]) -> Literal {
        *self.same.entry(pair).or_insert_with(|| {
            let same = self.solver.variable();
            for (&a, &b) in self.map[pair[0] as usize].iter().zip(&self.map[pair[1] as usize]) {
                for clause in [[!a, !b, same], [!same, !a, b], [!same, a, !b]] {
                    self.solver.clause(clause);
                }
            }
            same
        })
    }

    fn ask(&mut self, clashes: &[Clash], conflicts: u32) -> Answer {
        for (apart, joined) in &clashes[std::mem::replace(&mut self.told, clashes.len())..] {
            let mut clause: Vec<Literal> = apart.iter().map(|&pair| !self.same(pair)).collect();
            clause.extend(joined.map(|pair| self.same(pair)));
            self.solver.clause(clause);
        }
        self.solver.solve(&[], conflicts)
    }

    /// The colour of each part.
    fn colours(&self, model: &Model) -> Vec<i8> {
        [-2, -1].into_iter().chain(self.map[2..].iter().map(|choice| self.solver.chosen(model, choice) as i8)).collect()
    }
}

pub struct Recolouring<'a> {
    runs: SplitRuns,
    control: &'a Control,
    /// By highest colour. One that was answered is kept, since rarer views may refute its answer.
    questions: BTreeMap<u8, Question<'a>>,
    clashes: Vec<Clash>,
    /// The highest colour to try for now.
    goal: u8,
    /// The lowest that has not been given up.
    floor: u8,
    /// The highest that would be a gain.
    ceiling: u8,
    /// The best map without a clash so far.
    colours: Option<Vec<i8>>,
    /// The conflicts that Z3 may take over one answer.
    conflicts: u32,
    /// Whether some maze could not be run in parts.
    stuck: bool,
    /// The highest Z\* for which Z3 showed that there is no map.
    pub ruled_out: u8,
}

impl<'a> Recolouring<'a> {
    /// Looks for maps whose colours stay below `top`.
    pub fn new(
        table: &Table,
        top: u8,
        split: Split,
        (mazes, tolerated): (&[Maze], Outcome),
        patience: usize,
        control: &'a Control,
    ) -> Recolouring<'a> {
        let mut recolouring = Recolouring {
            runs: SplitRuns::new(table, split),
            control,
            questions: BTreeMap::new(),
            clashes: Vec::new(),
            goal: top - 1,
            floor: 1,
            ceiling: top - 1,
            colours: None,
            conflicts: control.settings.conflicts[2].saturating_mul(patience as u32),
            stuck: false,
            ruled_out: 0,
        };
        recolouring.runs.tolerated = tolerated;
        recolouring.runs.task = mazes.first().map(Maze::task).unwrap_or_default();
        recolouring.test(mazes);
        recolouring
    }

    /// Looks for no map whose highest colour is below `enough`.
    pub fn down_to(self, enough: u8) -> Recolouring<'a> {
        Recolouring { floor: enough.clamp(1, self.ceiling.max(1)), ..self }
    }

    /// Runs more mazes, and drops the best map if they refute it.
    fn test(&mut self, mazes: &[Maze]) {
        self.stuck = self.stuck || mazes.iter().any(|maze| self.control.stopped() || self.runs.run(maze).is_none());
        if self.colours.take_if(|colours| !self.runs.allows(colours)).is_some() {
            self.goal = self.floor;
        }
    }

    /// A line for each new colour, on what it stands for.
    pub fn legend(&self, palette: &Palette) -> Vec<String> {
        self.colours.as_ref().map_or(Vec::new(), |colours| self.runs.legend(colours, palette))
    }

    fn table(&self, colours: &[i8]) -> Table {
        let mut table = self.runs.carried(colours);
        let mut random = self.control.random(0xc010);
        let examples: Vec<_> = table.entries().map(|(view, it)| (view, it, 1.0)).collect();
        let examples = examples.choose_multiple(&mut random, 8000).copied().collect();
        let prior = Prior::train(examples, 2, (table.z_star(), self.runs.task), &Palette::default(), None, &mut random);
        prior.complete(&mut table, |_, _| true, self.control);
        table
    }
}

impl Proposer for Recolouring<'_> {
    /// Goes down a colour at a time while Z3 finds maps, and proposes the last.
    fn propose(&mut self) -> Proposal {
        if self.stuck || self.goal < self.floor {
            let colours = self.colours.as_ref().filter(|_| !self.stuck);
            return colours.map_or(Proposal::Exhausted, |colours| Proposal::Table(self.table(colours)));
        }
        let question = self.questions.entry(self.goal).or_insert_with(|| Question::new(self.control));
        question.introduce(&self.runs, self.goal);
        match question.ask(&self.clashes, self.conflicts) {
            Answer::Model(model) => {
                let colours = question.colours(&model);
                let clashes = self.runs.clashes(&colours);
                if clashes.is_empty() {
                    self.questions.retain(|&top, _| top <= self.goal);
                    self.goal = colours.iter().fold(1, |top, &colour| colour.max(top)) as u8 - 1;
                    self.colours = Some(colours);
                }
                self.clashes.extend(clashes.into_iter().take(CLAUSES_A_ROUND));
            }
            answer => {
                if matches!(answer, Answer::Conflict(_)) {
                    self.ruled_out = self.goal;
                }
                self.questions.remove(&self.goal);
                self.floor = self.goal + 1;
                self.goal += u8::from(self.colours.is_none() && self.goal < self.ceiling);
            }
        }
        Proposal::Working
    }

    fn learn(&mut self, verdict: &Verdict) {
        // A maze that the original fails is failed by every recolouring.
        self.stuck |= verdict.counterexamples.iter().any(|maze| !self.runs.original_passes(maze, self.control));
        let reached: BTreeSet<Maze> = verdict.reached.values().copied().collect();
        self.test(&verdict.counterexamples.iter().copied().chain(reached).collect::<Vec<_>>());
    }

    fn method(&self) -> &'static str {
        method::RECOLOURING
    }
}
