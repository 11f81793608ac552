//! Fewer colours for the same walk: split each colour by how it was written, then merge.
//!
//! A *shade* is a colour together with the action that went with it, and perhaps the colour that
//! it replaced. Z3 looks for a map from shades to colours under which views that become equal
//! have equal instructions. Clauses are added only for the views that clash.

use super::distil::each_plausible;
use super::prior::Prior;
use super::search::{Proposal, Proposer};
use crate::control::Control;
use crate::model::{Action, Instruction, Maze, OFFSETS, Table, View};
use crate::rules::Palette;
use crate::smt::{Answer, Literal, Solver};
use crate::verify::Verdict;
use rand::seq::IndexedRandom;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

const CONFLICTS: u32 = 25_000;
const CLAUSES_A_ROUND: usize = 1200;

/// How finely colours are split.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    ByAction,
    ByActionAndOldColour,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shade {
    pub colour: i8,
    pub action: Option<Action>,
    pub replaced: Option<i8>,
}

/// The new colour for each old colour and action.
pub type NearMiss = BTreeMap<(i8, Option<Action>), i8>;

/// The runs so far, in shades. Shades 0, 1 and 2 are the edge, an obstacle and an unpainted cell.
struct Shaded<'a> {
    table: &'a Table,
    split: Split,
    shades: Vec<Shade>,
    entries: FxHashMap<[u8; 5], (u8, Action)>,
    /// The shades that are on the grid when a run ends, and so must keep their colour.
    lasting: BTreeSet<u8>,
}

impl Shaded<'_> {
    fn written(&self, view: [u8; 5]) -> Option<(Shade, Action)> {
        let plain = View(view.map(|shade| self.shades[shade as usize].colour));
        let Instruction { colour, action } = self.table.get(plain)?;
        let replaced = (self.split == Split::ByActionAndOldColour).then_some(plain.own());
        Some((Shade { colour: colour as i8, action: Some(action), replaced }, action))
    }

    /// `None` if the table fails the maze, or if there are more shades than a byte can number.
    fn run(&mut self, maze: &Maze) -> Option<()> {
        let (mut grid, mut at) = ([0u8; 288], 16);
        (0..maze.height()).for_each(|r| (0..maze.width()).for_each(|c| grid[16 + r * 16 + c] = 1 + u8::from(maze.is_free(r, c))));
        for _ in 0..crate::sim::STEP_LIMIT {
            let view = [grid[at], grid[at - 1], grid[at + 16], grid[at + 1], grid[at - 16]];
            if !self.entries.contains_key(&view) {
                let (shade, action) = self.written(view).filter(|(_, action)| action.side().is_none_or(|side| view[1 + side] >= 2))?;
                let number = u8::try_from(self.shades.iter().position(|&other| other == shade).unwrap_or(self.shades.len())).ok()?;
                self.shades.extend((number as usize == self.shades.len()).then_some(shade));
                self.entries.insert(view, (number, action));
            }
            let (shade, action) = self.entries[&view];
            grid[at] = shade;
            at = at.wrapping_add_signed(action.side().map_or(0, |side| OFFSETS[side]));
            if action == Action::Stop {
                self.lasting.extend(grid.into_iter().filter(|&shade| shade > 2));
                return Some(());
            }
        }
        None
    }

    /// For views that `colours` makes equal though their instructions differ: the pairs of shades
    /// of which one must stay apart, and the pair that may join instead.
    fn clashes(&self, colours: &[i8]) -> Vec<(Vec<[u8; 2]>, Option<[u8; 2]>)> {
        let mut groups: FxHashMap<View, Vec<([u8; 5], u8, Action)>> = FxHashMap::default();
        let (mut clashes, pair) = (FxHashSet::default(), |a: u8, b: u8| [a.min(b), a.max(b)]);
        for (&view, &(shade, action)) in &self.entries {
            let group = groups.entry(View(view.map(|shade| colours[shade as usize]))).or_default();
            let rivals = group.iter().rev().take(24).filter(|other| other.2 != action || colours[other.1 as usize] != colours[shade as usize]);
            if let Some(other) = rivals.min_by_key(|other| (0..5).filter(|&place| other.0[place] != view[place]).count()) {
                let apart: BTreeSet<[u8; 2]> = (0..5).filter(|&place| other.0[place] != view[place]).map(|place| pair(other.0[place], view[place])).collect();
                clashes.insert((apart.into_iter().collect::<Vec<_>>(), (other.2 == action).then(|| pair(other.1, shade))));
            }
            group.push((view, shade, action));
        }
        let mut clashes: Vec<_> = clashes.into_iter().collect();
        clashes.sort_by_key(|clash| (clash.0.len(), clash.1.is_some()));
        clashes
    }

    /// The table in the new colours. A view that no run read takes the majority's answer among the
    /// plausible views that it could stand for.
    fn carried(&self, colours: &[i8]) -> Table {
        let image = |view: [u8; 5]| View(view.map(|shade| colours[shade as usize]));
        let numbers: FxHashMap<Shade, usize> = self.shades.iter().copied().zip(0..).collect();
        let mut votes: FxHashMap<View, (Instruction, u32)> = FxHashMap::default();
        each_plausible(self.entries.keys().copied(), |view| {
            let Some(it) = self.written(view).and_then(|(shade, action)| Some(Instruction { colour: colours[*numbers.get(&shade)?] as u8, action })) else { return };
            let (leader, lead) = votes.entry(image(view)).or_insert((it, 0));
            (*leader, *lead) = if *lead == 0 || *leader == it { (it, *lead + 1) } else { (*leader, *lead - 1) };
        });
        let read = self.entries.iter().map(|(&view, &(shade, action))| (image(view), Instruction { colour: colours[shade as usize] as u8, action }));
        votes.into_iter().map(|(view, vote)| (view, vote.0)).chain(read).collect()
    }
}

pub struct Recolouring<'a> {
    shaded: Shaded<'a>,
    control: &'a Control,
    solver: Solver<'a>,
    /// For each shade from 2 on, a literal for each colour.
    map: Vec<Vec<Literal>>,
    same: FxHashMap<[u8; 2], Literal>,
    /// For each colour, a literal that forbids it.
    bans: Vec<Literal>,
    /// The highest colour to try for now.
    goal: u8,
    /// The lowest goal that is still open; raised when one proves impossible or too hard.
    floor: u8,
    /// The best map without a clash so far.
    pub colours: Option<Vec<i8>>,
    /// Mazes that are run only once the others allow no lower goal.
    reserve: Vec<Maze>,
    /// The lowest map that fitted the first mazes, if later ones refuted it.
    pub near_miss: Option<NearMiss>,
    /// Assumptions that keep the map near a coarser one. They are given up as conflicts demand.
    wishes: Vec<Literal>,
    /// Whether colours above 1 must be first used in order, which spares Z3 their symmetry.
    ordered: bool,
    overflowed: bool,
    /// The conflicts that one question to Z3 may take.
    conflicts: u32,
    /// Whether Z3 showed that no map saves even one colour.
    pub impossible: bool,
}

impl<'a> Recolouring<'a> {
    /// Looks for maps whose colours stay below `top`.
    pub fn new(table: &'a Table, top: u8, split: Split, near_miss: Option<&NearMiss>, mazes: &[Maze], patience: usize, control: &'a Control) -> Recolouring<'a> {
        let shades = (-2..=0).map(|colour| Shade { colour, action: None, replaced: None }).collect();
        let (shaded, mut solver) = (Shaded { table, split, shades, entries: FxHashMap::default(), lasting: BTreeSet::from([2]) }, Solver::new(control));
        let bans = (0..top).map(|_| solver.variable()).collect();
        let (goal, same) = (top - 1, FxHashMap::default());
        let mut recolouring = Recolouring { shaded, control, solver, map: vec![Vec::new(); 2], same, bans, goal, floor: 1, colours: None, reserve: Vec::new(), near_miss: None, wishes: Vec::new(), ordered: near_miss.is_none(), overflowed: false, conflicts: CONFLICTS.saturating_mul(patience.min(1000) as u32), impossible: false };
        recolouring.run(mazes);
        recolouring.begin_near(near_miss);
        recolouring
    }

    /// Holds `mazes` back at first, so that a map which fails only rare views is found too.
    pub fn reserve(&mut self, mazes: Vec<Maze>) {
        self.reserve = mazes;
    }

    /// Begins from a coarser map that nearly worked; with none, from splitting by action alone.
    fn begin_near(&mut self, near_miss: Option<&NearMiss>) {
        let coarse = |shade: &Shade| (shade.colour, shade.action);
        for (number, shade) in self.shaded.shades.clone().iter().enumerate().skip(3) {
            let sibling = self.shaded.shades.iter().position(|other| coarse(other) == coarse(shade)).filter(|&first| first < number);
            let wish = match near_miss {
                Some(colours) => colours.get(&coarse(shade)).and_then(|&colour| self.map[number].get(colour as usize).copied()),
                None => sibling.map(|first| self.same([first as u8, number as u8])),
            };
            self.wishes.extend(wish);
        }
    }

    /// Runs more mazes, and drops the best map if they refute it.
    fn test(&mut self, mazes: &[Maze]) {
        self.run(mazes);
        let Shaded { shades, lasting, .. } = &self.shaded;
        let refuted = |colours: &mut Vec<i8>| {
            colours.len() < shades.len() || lasting.iter().any(|&shade| colours[shade as usize] != shades[shade as usize].colour) || !self.shaded.clashes(colours).is_empty()
        };
        if let Some(colours) = self.colours.take_if(refuted) {
            if std::env::var("DBG").is_ok() && colours.len() == shades.len() { eprintln!("refuted {:?} clashes {}", colours.iter().max(), self.shaded.clashes(&colours).len()); }
            self.goal = self.floor;
            if self.near_miss.as_ref().is_none_or(|old| old.values().max() >= colours.iter().max()) {
                self.near_miss = Some(shades.iter().zip(colours).map(|(shade, colour)| ((shade.colour, shade.action), colour)).collect());
            }
        }
    }

    fn run(&mut self, mazes: &[Maze]) {
        for maze in mazes.iter().take_while(|_| !self.control.stopped()) {
            self.overflowed |= self.shaded.run(maze).is_none();
        }
        for shade in self.map.len()..self.shaded.shades.len() {
            let choice = self.solver.choice(self.bans.len(), |_| true);
            for (colour, (&taken, &ban)) in choice.iter().zip(&self.bans).enumerate() {
                self.solver.clause([!taken, !ban]);
                if colour > 2 && self.ordered {
                    self.solver.clause(self.map[2..shade].iter().map(|earlier| earlier[colour - 1]).chain([!taken]));
                }
            }
            self.map.push(choice);
        }
        for &shade in &self.shaded.lasting {
            self.solver.clause(self.map[shade as usize].get(self.shaded.shades[shade as usize].colour as usize).copied());
        }
    }

    fn same(&mut self, pair: [u8; 2]) -> Literal {
        *self.same.entry(pair).or_insert_with(|| {
            let same = self.solver.variable();
            for (&a, &b) in self.map[pair[0] as usize].iter().zip(&self.map[pair[1] as usize]) {
                self.solver.clause([!a, !b, same]);
                self.solver.clause([!same, !a, b]);
            }
            same
        })
    }

    /// For each new colour, the shades that it stands for.
    pub fn meanings(&self) -> BTreeMap<i8, BTreeSet<Shade>> {
        let mut meanings: BTreeMap<i8, BTreeSet<Shade>> = BTreeMap::new();
        self.colours.iter().flatten().zip(&self.shaded.shades).skip(2).for_each(|(&colour, &shade)| _ = meanings.entry(colour).or_default().insert(shade));
        meanings
    }

    fn table(&self, colours: &[i8]) -> Table {
        let (mut table, mut random) = (self.shaded.carried(colours), self.control.random(0xc010));
        let examples: Vec<_> = table.entries().map(|(view, it)| (view, it, 1.0)).collect();
        let prior = Prior::train(examples.choose_multiple(&mut random, 8000).copied().collect(), table.z_star(), &Palette::default(), None, &mut random);
        prior.complete(&mut table, |_, _| true, self.control);
        table
    }
}

impl Proposer for Recolouring<'_> {
    /// Goes down a colour at a time while Z3 finds maps, and proposes the last.
    fn propose(&mut self) -> Proposal {
        if self.goal < self.floor && self.colours.is_some() && !self.reserve.is_empty() {
            let reserve = std::mem::take(&mut self.reserve);
            self.test(&reserve);
        }
        if self.overflowed || self.goal < self.floor {
            return self.colours.as_ref().filter(|_| !self.overflowed).map_or(Proposal::Exhausted, |colours| Proposal::Table(self.table(colours)));
        }
        match self.solver.solve(&[&self.bans[self.goal as usize + 1..], &self.wishes].concat(), self.conflicts) {
            Answer::Model(model) => {
                let colours: Vec<i8> = [-2, -1].into_iter().chain(self.map[2..].iter().map(|choice| self.solver.chosen(&model, choice) as i8)).collect();
                let clashes = self.shaded.clashes(&colours);
                if clashes.is_empty() {
                    if std::env::var("DBG").is_ok() { eprintln!("{:?} sat {} shades {} views {}", std::time::SystemTime::now(), self.goal, self.map.len(), self.shaded.entries.len()); }
                    self.goal = (colours.iter().copied().max().unwrap_or(1).max(1) - 1) as u8;
                    self.colours = Some(colours);
                }
                for (apart, joined) in clashes.into_iter().take(CLAUSES_A_ROUND) {
                    let mut clause: Vec<Literal> = apart.into_iter().map(|pair| !self.same(pair)).collect();
                    clause.extend(joined.map(|pair| self.same(pair)));
                    self.solver.clause(clause);
                }
            }
            Answer::Conflict(core) if self.colours.is_none() && core.iter().any(|literal| self.wishes.contains(literal)) => {
                // Later shades are rarer, so their wishes go first.
                if std::env::var("DBG").is_ok() { eprintln!("core {} wishes {}", core.len(), self.wishes.len()); }
                let dropped = &core[core.len() - 1 - core.len() / 8..];
                self.wishes.retain(|wish| !dropped.contains(wish));
            }
            answer => {
                if std::env::var("DBG").is_ok() { eprintln!("{:?} {} {} shades {} views {}", std::time::SystemTime::now(), if matches!(answer, Answer::Unknown) {"unknown"} else {"unsat"}, self.goal, self.map.len(), self.shaded.entries.len()); }
                self.floor = self.goal + 1;
                self.impossible = self.colours.is_none() && self.floor as usize == self.bans.len() && matches!(answer, Answer::Conflict(_));
                self.goal += u8::from(self.colours.is_none() && (self.floor as usize) < self.bans.len());
            }
        }
        Proposal::Working
    }

    fn learn(&mut self, verdict: &Verdict) {
        let reached: BTreeSet<Maze> = verdict.reached.values().copied().collect();
        self.test(&verdict.counterexamples.iter().copied().chain(reached).collect::<Vec<_>>());
    }
}
