//! The checker: the reference robot and plain backtracking, with no step bound but the task's.

use super::certificate::{Certificate, Sketch};
use super::reading::{Effect, effect};
use crate::control::Control;
use crate::error::Result;
use crate::format::tbl;
use crate::model::{Action, Instruction, Maze, Table, View};
use crate::rules::{Piece, Reach, RuleFile};
use crate::sim::{Outcome, reference::Robot};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The most unknowns that one case may narrow, which bounds the depth of the recursion.
const MOST_UNKNOWNS: usize = 1000;

/// What the checker made of a certificate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Checked {
    /// The claim holds; this many cases were tried.
    Confirmed(u64),
    /// The claim is false, for this reason.
    Refuted(String),
    /// The check was stopped, or the certificate has an open hole whose options cannot all be listed.
    Undecided,
}

/// A certificate that the checker has confirmed. Every `impossible` is made from one.
#[derive(Clone, Debug)]
pub struct Proof(Certificate);

impl Proof {
    pub fn into_certificate(self) -> Certificate {
        self.0
    }
}

impl Certificate {
    /// Tries every table that the claim is about, as far as the runs tell them apart.
    ///
    /// A `?` that lists no options is taken to mean all that the language can say in its place.
    pub fn check(&self, control: &Control) -> Result<Checked> {
        Ok(Claim::read(self)?.check(&self.mazes, u64::MAX, control).0)
    }
}

/// The proof of `certificate` with only the mazes that it needs, or else what the checker said.
pub fn prove(certificate: Certificate, control: &Control) -> Result<std::result::Result<Proof, Checked>> {
    let claim = Claim::read(&certificate)?;
    let (cases, mut needed) = match claim.check(&certificate.mazes, u64::MAX, control) {
        (Checked::Confirmed(cases), needed) => (cases, needed),
        (other, _) => return Ok(Err(other)),
    };
    for maze in needed.clone() {
        let others: Vec<Maze> = needed.iter().copied().filter(|&other| other != maze).collect();
        // A maze also stays if the proof would be much longer without it.
        let most_cases = (4 * cases + 1000).min(1_000_000 / needed.len() as u64);
        if let (Checked::Confirmed(_), fewer) = claim.check(&others, most_cases, control) {
            needed = fewer;
        }
    }
    // What `check` will read is what must hold.
    let stored = Certificate { mazes: needed, ..certificate.clone() }.as_stored();
    Ok(match stored.check(control)? {
        Checked::Confirmed(_) => Ok(Proof(stored)),
        other => Err(other),
    })
}

/// A certificate with its sketch read.
struct Claim<'a> {
    certificate: &'a Certificate,
    entries: (Table, tbl::Holes),
    rules: Option<RuleFile>,
}

impl Claim<'_> {
    fn read(certificate: &Certificate) -> Result<Claim<'_>> {
        let name = "the certificate's sketch";
        Ok(match &certificate.sketch {
            Sketch::Entries(text) => Claim { certificate, entries: tbl::parse(name, text)?, rules: None },
            Sketch::Rules(text) => {
                let rules = Some(RuleFile::parse_for(name, text, certificate.max_colour, Reach::Whole)?);
                Claim { certificate, entries: Default::default(), rules }
            }
        })
    }

    /// With the result come the mazes that some case failed.
    fn check(&self, mazes: &[Maze], most_cases: u64, control: &Control) -> (Checked, Vec<Maze>) {
        let class = self.certificate.class;
        if let Some(stranger) =
            mazes.iter().position(|maze| !class.contains(maze) || maze.task() != self.certificate.task)
        {
            return (Checked::Refuted(format!("maze {} is not in the class {class}", stranger + 1)), Vec::new());
        }
        let mut checker = Checker {
            claim: self,
            mazes,
            narrowed: BTreeMap::new(),
            failed: BTreeSet::new(),
            cases: 0,
            most_cases,
            control,
        };
        let unlisted = self.rules.iter().flat_map(RuleFile::hole_parts).any(|part| part.limited_to.is_some());
        let checked = match checker.blame(0) {
            Some(_) if unlisted => Checked::Undecided,
            Some(_) => Checked::Confirmed(checker.cases),
            None if checker.gives_up() => Checked::Undecided,
            None => Checked::Refuted("a table that fits the sketch passes all of its mazes".into()),
        };
        (checked, checker.failed.iter().map(|&index| mazes[index]).collect())
    }
}

/// A free entry, or a hole of the rules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unknown {
    Entry(View),
    Hole(usize),
}

/// An unknown that a run depends on, and its candidates in groups that act alike there.
type Cases = (Unknown, Vec<Rc<[usize]>>);

struct Checker<'a> {
    claim: &'a Claim<'a>,
    mazes: &'a [Maze],
    /// The candidates that are left, for the unknowns that were narrowed.
    narrowed: BTreeMap<Unknown, Rc<[usize]>>,
    failed: BTreeSet<usize>,
    cases: u64,
    most_cases: u64,
    control: &'a Control,
}

impl Checker<'_> {
    fn gives_up(&self) -> bool {
        self.control.stopped() || self.narrowed.len() > MOST_UNKNOWNS || self.cases > self.most_cases
    }

    /// The unknowns whose narrowing dooms the mazes from `first` on; `None` if they can all pass.
    fn blame(&mut self, first: usize) -> Option<BTreeSet<Unknown>> {
        for index in first..self.mazes.len() {
            let mut blamed = BTreeSet::new();
            let (unknown, groups) = match self.run(&self.mazes[index], &mut blamed) {
                _ if self.gives_up() => return None,
                Ok(true) => continue,
                Ok(false) => {
                    self.failed.insert(index);
                    return Some(blamed);
                }
                Err(cases) => cases,
            };
            if groups.is_empty() {
                // No table fits, but only a run that comes to the unknown shows that.
                self.failed.insert(index);
            }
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
        let mut answers = BTreeMap::new();
        for step in 1..=maze.task().max_steps() {
            let view = robot.view();
            let answer = answers.get(&view).copied().map_or_else(|| self.answer(view, read), Ok)?;
            answers.insert(view, answer);
            let Some(instruction) = answer.filter(|it| it.colour <= self.claim.certificate.max_colour) else { break };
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
    /// With no candidate, there is no table at all, and so no case.
    fn settle<E: Ord>(
        &self,
        unknown: Unknown,
        all: impl Iterator<Item = usize>,
        effect: impl Fn(usize) -> E,
        read: &mut BTreeSet<Unknown>,
    ) -> std::result::Result<E, Cases> {
        let mut groups: BTreeMap<E, Vec<usize>> = BTreeMap::new();
        for &candidate in self.narrowed.get(&unknown).cloned().unwrap_or_else(|| all.collect()).iter() {
            groups.entry(effect(candidate)).or_default().push(candidate);
        }
        read.extend(self.narrowed.contains_key(&unknown).then_some(unknown));
        if groups.len() == 1 {
            Ok(groups.into_keys().next().expect("one group"))
        } else {
            Err((unknown, groups.into_values().map(Rc::from).collect()))
        }
    }

    fn answer(&self, view: View, read: &mut BTreeSet<Unknown>) -> std::result::Result<Option<Instruction>, Cases> {
        let top = self.claim.certificate.max_colour;
        let Some(file) = &self.claim.rules else {
            let (given, holes) = &self.claim.entries;
            let instruction = |code: usize| Instruction { colour: (code / 6) as u8, action: Action::ALL[code % 6] };
            let allowed = (0..6 * (top as usize + 1))
                .filter(|&code| holes.get(&view).is_none_or(|hole| hole.allows(instruction(code))));
            return given
                .get(view)
                .map_or_else(|| self.settle(Unknown::Entry(view), allowed, instruction, read), Ok)
                .map(Some);
        };
        'rules: for rule in &file.rules {
            let (mut it, mut colour) = (None, 0);
            for part in &rule.parts {
                let effect_of = |option: usize| effect(part.options[option].1, view, it, &file.palette);
                let too_high =
                    |option: &usize| matches!(part.options[*option].1, Piece::Paint(paint) if paint.highest() > top);
                let all = (0..part.options.len()).filter(|option| !too_high(option));
                match part
                    .hole
                    .map_or(Ok(effect_of(0)), |hole| self.settle(Unknown::Hole(hole), all, effect_of, read))?
                {
                    None => continue 'rules,
                    Some(Effect::Holds(side)) => it = side,
                    Some(Effect::Paints(painted)) => colour = painted,
                    Some(Effect::Does(action)) => return Ok(Some(Instruction { colour, action })),
                }
            }
            break;
        }
        Ok(None)
    }
}
