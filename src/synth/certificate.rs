//! Proofs of impossibility, and their checker.
//!
//! The checker uses the reference robot and plain backtracking: no Z3, no fast simulator, and no
//! step bound but the contest's own.

use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::{fetch, name, store, tbl};
use crate::model::{Action, Class, Instruction, MAX_COLOUR, Maze, Table, View};
use crate::rules::{Piece, RuleFile, Scene};
use crate::sim::{Outcome, STEP_LIMIT, reference::Robot};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// What the tables in question must keep to.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Sketch {
    /// As `.tbl`; a missing entry is free.
    Entries(String),
    /// As `.rules`; only the holes are free.
    Rules(String),
}

/// The claim that no table with colours up to `max_colour`, and that fits a sketch, passes all of `mazes`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Certificate {
    /// The class that all the mazes belong to, and so the class that no such table solves.
    pub class: Class,
    /// The highest colour that may be written.
    pub max_colour: u8,
    pub(crate) sketch: Sketch,
    /// The mazes.
    pub mazes: Vec<Maze>,
}

/// What the checker made of a certificate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Checked {
    /// The claim holds; this many cases were tried.
    Confirmed(u64),
    /// The claim is false, for this reason.
    Refuted(String),
    /// The check was stopped.
    Undecided,
}

/// A free entry, or a hole of the rules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unknown {
    Entry(View),
    Hole(usize),
}

/// An unknown that a run depends on, and its candidates in groups that act alike there.
type Cases = (Unknown, Vec<Vec<usize>>);

struct Checker<'a> {
    claim: &'a Certificate,
    entries: (Table, tbl::Holes),
    rules: Option<RuleFile>,
    /// The candidates that are left, for the unknowns that were narrowed.
    narrowed: BTreeMap<Unknown, Vec<usize>>,
    cases: u64,
    control: &'a Control,
}

impl Certificate {
    /// Reads a certificate.
    pub fn load(path: &Path) -> Result<Certificate> {
        let claim: Certificate = fetch(path, "certificate")?;
        if claim.max_colour > MAX_COLOUR {
            Err(Error::file(name(path), "this certificate is damaged: its colours go above 19"))
        } else {
            Ok(claim)
        }
    }

    /// Writes the certificate.
    pub fn save(&self, path: &Path) -> Result<()> {
        store(path, "certificate", self)
    }

    /// Whether the claim is about all tables, and not only those that fit a sketch.
    pub fn is_unconditional(&self) -> bool {
        matches!(&self.sketch, Sketch::Entries(text) if text.trim().is_empty())
    }

    /// Tries every table that the claim is about, as far as the runs tell them apart.
    pub fn check(&self, control: &Control) -> Result<Checked> {
        let (entries, rules) = match &self.sketch {
            Sketch::Entries(text) => (tbl::parse("the certificate's sketch", text)?, None),
            Sketch::Rules(text) => (
                Default::default(),
                Some(RuleFile::parse("the certificate's sketch", text)?.with_colours(self.max_colour)?),
            ),
        };
        if let Some(stray) = self.mazes.iter().position(|maze| !self.class.contains(maze)) {
            return Ok(Checked::Refuted(format!("maze {} is not in the class {}", stray + 1, self.class)));
        }
        let mut checker = Checker { claim: self, entries, rules, narrowed: BTreeMap::new(), cases: 0, control };
        Ok(match checker.blame(0) {
            Some(_) => Checked::Confirmed(checker.cases),
            None if control.stopped() || checker.narrowed.len() > 1000 => Checked::Undecided,
            None => Checked::Refuted("a table that fits the sketch passes all of its mazes".into()),
        })
    }
}

impl Checker<'_> {
    /// The unknowns whose narrowing dooms the mazes from `first` on; `None` if they can all pass.
    fn blame(&mut self, first: usize) -> Option<BTreeSet<Unknown>> {
        for index in first..self.claim.mazes.len() {
            let mut blamed = BTreeSet::new();
            let (unknown, groups) = match self.run(&self.claim.mazes[index], &mut blamed) {
                _ if self.control.stopped() || self.narrowed.len() > 1000 => return None,
                Ok(true) => continue,
                Ok(false) => return Some(blamed),
                Err(cases) => cases,
            };
            let before = self.narrowed.remove(&unknown);
            for group in groups {
                self.cases += 1;
                self.narrowed.insert(unknown, group);
                let blame = self.blame(index)?;
                if !blame.contains(&unknown) {
                    blamed = blame;
                    break;
                }
                blamed.extend(blame.into_iter().filter(|&other| other != unknown || before.is_some()));
            }
            self.narrowed.remove(&unknown);
            self.narrowed.extend(before.map(|before| (unknown, before)));
            return Some(blamed);
        }
        None
    }

    fn run(&self, maze: &Maze, read: &mut BTreeSet<Unknown>) -> std::result::Result<bool, Cases> {
        let mut robot = Robot::new(maze);
        let mut earlier = Robot::new(maze);
        for step in 1..=STEP_LIMIT {
            let Some(instruction) = self.answer(robot.view(), read)?.filter(|it| it.colour <= self.claim.max_colour)
            else {
                break;
            };
            match robot.follow(instruction) {
                Some((outcome, _)) => return Ok(outcome == Outcome::Pass),
                None if robot == earlier => break,
                None if step.is_power_of_two() => earlier = robot.clone(),
                None => {}
            }
        }
        Ok(false)
    }

    /// The one effect that all candidates left for `unknown` have, or the cases to tell apart.
    fn settle<E: Ord>(
        &self,
        unknown: Unknown,
        all: Vec<usize>,
        effect: impl Fn(usize) -> E,
        read: &mut BTreeSet<Unknown>,
    ) -> std::result::Result<E, Cases> {
        let mut groups: BTreeMap<E, Vec<usize>> = BTreeMap::new();
        for &candidate in self.narrowed.get(&unknown).unwrap_or(&all) {
            groups.entry(effect(candidate)).or_default().push(candidate);
        }
        read.extend(self.narrowed.contains_key(&unknown).then_some(unknown));
        if groups.len() == 1 {
            Ok(groups.into_keys().next().expect("one group"))
        } else {
            Err((unknown, groups.into_values().collect()))
        }
    }

    fn answer(&self, view: View, read: &mut BTreeSet<Unknown>) -> std::result::Result<Option<Instruction>, Cases> {
        let Some(file) = &self.rules else {
            let instruction = |code: usize| Instruction { colour: (code / 6) as u8, action: Action::ALL[code % 6] };
            let allowed = (0..6 * (self.claim.max_colour as usize + 1))
                .filter(|&code| self.entries.1.get(&view).is_none_or(|hole| hole.allows(instruction(code))));
            return self
                .entries
                .0
                .get(view)
                .map_or_else(|| self.settle(Unknown::Entry(view), allowed.collect(), instruction, read), Ok)
                .map(Some);
        };
        'rules: for rule in &file.rules {
            let mut scene = Scene::new(view, &file.palette);
            let mut colour = 0;
            for part in &rule.parts {
                let effect_of = |option: usize| part.options[option].1.effect(scene);
                let all = (0..part.options.len()).filter(|&option| part.options[option].1.fits(self.claim.max_colour));
                let effect = part.hole.map_or(Ok(effect_of(0)), |hole| {
                    self.settle(Unknown::Hole(hole), all.collect(), effect_of, read)
                })?;
                match (part.options[0].1, effect) {
                    (_, None) => continue 'rules,
                    (Piece::Condition(_), Some(it)) => scene = scene.with_it(it),
                    (Piece::Paint(_), Some(painted)) => colour = painted,
                    (Piece::Act(_), Some(action)) => {
                        return Ok(Some(Instruction { colour, action: Action::ALL[action as usize] }));
                    }
                }
            }
            break;
        }
        Ok(None)
    }
}
