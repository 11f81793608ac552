//! Fewer colours for the same walk: split the colours into shades, then merge those.
//!
//! Z3 looks for a map from shades to colours under which views that become equal have equal
//! instructions. Clauses are added only for the views that clash.

use super::shades::{Clash, Shade, Shaded, Split};
use crate::control::Control;
use crate::model::{Maze, Table};
use crate::rules::Palette;
use crate::smt::{Answer, Literal, Solver};
use crate::synth::prior::Prior;
use crate::synth::search::{Proposal, Proposer};
use crate::verify::Verdict;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

const CONFLICTS: u32 = 25_000;
/// How often a search near a map begins again from the best map so far.
const RETURNS: usize = 10;
const CLAUSES_A_ROUND: usize = 500;

/// A colour for each of some shades.
pub type Map = BTreeMap<Shade, i8>;

fn colour_in(map: &Map, shade: &Shade) -> Option<i8> {
    map.get(shade).or(map.get(&Shade { replaced: None, ..*shade })).copied()
}

/// The question whether the shades fit one number of colours. Z3 answers it far sooner when it
/// has no variables for more colours than that.
struct Question<'a> {
    solver: Solver<'a>,
    /// For each shade from 2 on, a literal for each colour.
    map: Vec<Vec<Literal>>,
    same: FxHashMap<[u8; 2], Literal>,
    /// Assumptions that keep the answer near a map that nearly worked; given up as conflicts demand.
    wishes: Vec<Literal>,
    /// How many of the known clashes it has been told.
    told: usize,
    /// The answer with the fewest clashes since the wishes were made, as the next wishes.
    best: Option<(usize, Vec<Literal>)>,
}

impl<'a> Question<'a> {
    fn new(shaded: &Shaded, top: u8, near: Option<&Map>, control: &'a Control) -> Question<'a> {
        let (mut solver, mut map, mut wishes) = (Solver::new(control), vec![Vec::<Literal>::new(); 2], Vec::new());
        for (number, shade) in shaded.shades.iter().enumerate().skip(2) {
            let choice = solver.choice(top as usize + 1, |colour| {
                !shaded.lasting.contains(&(number as u8)) || colour == shade.colour as usize
            });
            match near {
                Some(near) => wishes.extend(colour_in(near, shade).and_then(|colour| choice.get(colour as usize))),
                // Colours above 1 are interchangeable, so they are first used in order.
                None => (3..choice.len()).for_each(|colour| {
                    solver.clause(map[2..].iter().map(|earlier| earlier[colour - 1]).chain([!choice[colour]]))
                }),
            }
            map.push(choice);
        }
        Question { solver, map, same: FxHashMap::default(), wishes, told: 0, best: None }
    }

    fn same(&mut self, pair: [u8; 2]) -> Literal {
        *self.same.entry(pair).or_insert_with(|| {
            let same = self.solver.variable();
            for (&a, &b) in self.map[pair[0] as usize].iter().zip(&self.map[pair[1] as usize]) {
                [[!a, !b, same], [!same, !a, b], [!same, a, !b]]
                    .into_iter()
                    .for_each(|clause| self.solver.clause(clause));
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
        self.solver.solve(&self.wishes, conflicts)
    }
}

pub struct Recolouring<'a> {
    shaded: Shaded<'a>,
    control: &'a Control,
    question: Option<Question<'a>>,
    clashes: Vec<Clash>,
    /// The highest colour to try for now, the lowest that is still open, and the highest that would be a gain.
    goal: u8,
    floor: u8,
    ceiling: u8,
    /// The best map without a clash so far.
    colours: Option<Vec<i8>>,
    /// Batches of mazes, the last first, each run only once those before allow no lower goal, so that a map which fails
    /// only rare views is found too.
    pub reserve: Vec<Vec<Maze>>,
    /// The latest of the lowest maps that later mazes refuted. The finer split begins from it.
    pub near_miss: Option<Map>,
    returns: usize,
    /// The conflicts that Z3 may take over one question.
    conflicts: u32,
    overflowed: bool,
    /// Whether Z3 showed that no map saves even one colour.
    pub impossible: bool,
}

impl<'a> Recolouring<'a> {
    /// Looks for maps whose colours stay below `top`.
    pub fn new(
        table: &'a Table,
        top: u8,
        split: Split,
        mazes: &[Maze],
        patience: usize,
        control: &'a Control,
    ) -> Recolouring<'a> {
        let (question, clashes, colours, reserve, near_miss, overflowed, impossible) = Default::default();
        let (shaded, conflicts, goal) = (Shaded::new(table, split), CONFLICTS * patience.min(1000) as u32, top - 1);
        let mut recolouring = Recolouring {
            shaded,
            control,
            question,
            clashes,
            goal,
            floor: 1,
            ceiling: goal,
            colours,
            reserve,
            near_miss,
            returns: RETURNS * patience,
            conflicts,
            overflowed,
            impossible,
        };
        recolouring.test(mazes);
        recolouring
    }

    /// Runs more mazes, and drops the best map if they refute it.
    fn test(&mut self, mazes: &[Maze]) {
        for maze in mazes.iter().take_while(|_| !self.control.stopped()) {
            self.overflowed |= self.shaded.run(maze).is_none();
        }
        if let Some(colours) = self.colours.take_if(|colours| !self.shaded.allows(colours)) {
            (self.goal, self.question) = (self.floor, None);
            if self.near_miss.as_ref().is_none_or(|old| old.values().max() >= colours.iter().max()) {
                self.near_miss = Some(self.shaded.shades.iter().copied().zip(colours).collect());
            }
        } else if self.colours.is_none() {
            self.question = None;
        }
    }

    /// For each new colour, the shades that it stands for.
    pub fn meanings(&self) -> BTreeMap<i8, BTreeSet<Shade>> {
        let mut meanings: BTreeMap<i8, BTreeSet<Shade>> = BTreeMap::new();
        self.colours
            .iter()
            .flatten()
            .zip(&self.shaded.shades)
            .skip(2)
            .for_each(|(&colour, &shade)| _ = meanings.entry(colour).or_default().insert(shade));
        meanings
    }

    fn table(&self, colours: &[i8]) -> Table {
        let (mut table, mut random) = (self.shaded.carried(colours), self.control.random(0xc010));
        let examples: Vec<_> = table.entries().map(|(view, it)| (view, it, 1.0)).collect();
        let prior = Prior::train(
            examples.choose_multiple(&mut random, 8000).copied().collect(),
            2,
            table.z_star(),
            &Palette::default(),
            None,
            &mut random,
        );
        prior.complete(&mut table, |_, _| true, self.control);
        table
    }
}

impl Proposer for Recolouring<'_> {
    /// Goes down a colour at a time while Z3 finds maps, and proposes the last.
    fn propose(&mut self) -> Proposal {
        while let Some(mazes) = self.reserve.pop_if(|_| self.goal < self.floor && self.colours.is_some()) {
            self.test(&mazes);
        }
        if self.overflowed || self.goal < self.floor {
            return self
                .colours
                .as_ref()
                .filter(|_| !self.overflowed)
                .map_or(Proposal::Exhausted, |colours| Proposal::Table(self.table(colours)));
        }
        let near = self
            .near_miss
            .as_ref()
            .filter(|map| self.shaded.split != Split::ByAction && map.values().max() == Some(&(self.goal as i8)));
        let mut question =
            self.question.take().unwrap_or_else(|| Question::new(&self.shaded, self.goal, near, self.control));
        match question.ask(&self.clashes, if near.is_some() { CONFLICTS / 8 } else { self.conflicts }) {
            Answer::Model(model) => {
                let colours: Vec<i8> = [-2, -1]
                    .into_iter()
                    .chain(question.map[2..].iter().map(|choice| question.solver.chosen(&model, choice) as i8))
                    .collect();
                let clashes = self.shaded.clashes(&colours);
                if clashes.is_empty() {
                    (self.goal, self.colours) =
                        (colours.iter().fold(1, |top, &colour| colour.max(top)) as u8 - 1, Some(colours));
                } else {
                    if near.is_some() && question.best.as_ref().is_none_or(|best| clashes.len() < best.0) {
                        question.best = Some((
                            clashes.len(),
                            question
                                .map
                                .iter()
                                .zip(&colours)
                                .skip(3)
                                .map(|(choice, &colour)| choice[colour as usize])
                                .collect(),
                        ));
                    }
                    self.clashes.extend(clashes.into_iter().take(CLAUSES_A_ROUND));
                    self.question = Some(question);
                }
            }
            Answer::Conflict(core) if !core.is_empty() => {
                // Later shades are rarer, so their wishes go first.
                question.wishes.retain(|wish| !core[core.len() - 1 - core.len() / 8..].contains(wish));
                self.question = Some(question);
            }
            Answer::Unknown if near.is_some() && self.returns > 0 => {
                question.wishes = question.best.take().map_or(question.wishes, |best| best.1);
                (self.question, self.returns) = (Some(question), self.returns - 1);
            }
            answer => {
                self.floor = self.goal + 1;
                self.impossible = self.goal == self.ceiling && matches!(answer, Answer::Conflict(_));
                self.goal += u8::from(self.colours.is_none() && self.goal < self.ceiling);
            }
        }
        Proposal::Working
    }

    fn learn(&mut self, verdict: &Verdict) {
        let reached: BTreeSet<Maze> = verdict.reached.values().copied().collect();
        self.test(&verdict.counterexamples.iter().copied().chain(reached).collect::<Vec<_>>());
    }
}
