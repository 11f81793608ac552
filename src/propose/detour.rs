//! A strategy in few colours for a narrow family: evolve one with arrows for all mazes, then recolour it.
//!
//! The family alone rewards tricks that lead nowhere, and on it an arrow seldom needs all that it can say.

use super::genetic::Evolution;
use super::recolour::{Recolouring, Split};
use crate::control::Control;
use crate::engine::{Problem, Proposal, Proposer, method};
use crate::model::{Maze, Table};
use crate::sim::{Outcome, Runner};
use crate::verify::{Scope, Verdict};
use serde_json::Value;

/// The finest split takes Z3 longer than evolution takes to find another strategy.
const SPLITS: [Split; 2] = [Split::Action, Split::ActionAndOldColour];
/// The slices of a recolouring in one round, which are far shorter than one of evolution.
const SLICES: usize = 50;

pub struct Detour<'a> {
    evolution: Evolution<'a>,
    top: u8,
    mazes: Vec<Maze>,
    control: &'a Control,
    /// The evolved table, the place of the split that is being tried, and that try.
    recolouring: Option<(Table, usize, Recolouring<'a>)>,
}

impl<'a> Detour<'a> {
    /// Recolours answers to `wider` to a Z\* of at most `top`, keeping their walk on `scope`.
    pub fn new(wider: &'a Problem, top: u8, scope: &Scope, stream: u64, control: &'a Control) -> Detour<'a> {
        let all = Scope::default();
        let cases = [all.training(400, control), all.demanding(200, control)].concat();
        let evolution = Evolution::new(wider, Vec::new(), cases, true, stream, control);
        Detour { evolution, top, mazes: scope.training(3000, control), control, recolouring: None }
    }

    fn begin(&mut self, table: Table, place: usize) {
        self.recolouring = SPLITS.get(place).map(|&split| {
            let recolouring =
                Recolouring::new(&table, self.top + 1, split, (&self.mazes, Outcome::Pass), 1, self.control);
            (table, place, recolouring.down_to(self.top))
        });
    }
}

impl Proposer for Detour<'_> {
    fn propose(&mut self) -> Proposal {
        let Some((table, place, mut recolouring)) = self.recolouring.take() else {
            // The fewer colours must go, the likelier they can, and the more rounds this way deserves.
            let mut proposals = (1..self.top).map(|_| self.evolution.propose());
            if let Some(Proposal::Table(table)) = proposals.find(|it| matches!(it, Proposal::Table(_))) {
                // The recolouring keeps the walk, so a maze that the table fails goes straight back.
                match Verdict::failing(failing(&table, &self.mazes, self.control)) {
                    verdict if verdict.counterexamples.is_empty() => self.begin(table, 0),
                    verdict => self.evolution.learn(&verdict),
                }
            }
            return Proposal::Working;
        };
        let proposal = (0..SLICES).map(|_| recolouring.propose()).find(|it| !matches!(it, Proposal::Working));
        if matches!(proposal, Some(Proposal::Exhausted)) {
            self.begin(table, place + 1);
            return Proposal::Working;
        }
        self.recolouring = Some((table, place, recolouring));
        proposal.unwrap_or(Proposal::Working)
    }

    fn learn(&mut self, verdict: &Verdict) {
        self.evolution.learn(verdict);
        self.mazes.extend(&verdict.counterexamples);
        self.recolouring.take_if(|(table, ..)| !failing(table, &verdict.counterexamples, self.control).is_empty());
        if let Some((.., recolouring)) = &mut self.recolouring {
            recolouring.learn(verdict);
        }
    }

    fn method(&self) -> &'static str {
        method::EVOLUTION_AND_RECOLOURING
    }

    fn save(&self) -> Value {
        self.evolution.save()
    }

    fn restore(&mut self, saved: Value) {
        self.evolution.restore(saved);
    }
}

/// The first few of `mazes` that `table` fails.
fn failing(table: &Table, mazes: &[Maze], control: &Control) -> Vec<Maze> {
    let mut runner = Runner::new(table.z_star(), control);
    mazes.iter().copied().filter(|maze| !runner.run(maze, |view| table.get(view)).passed()).take(8).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;
    use crate::model::Class;

    #[test]
    fn a_recolouring_needs_fewer_colours_on_the_family_and_ends_with_a_maze_that_its_walk_fails() {
        let control = Control { jobs: 1, ..Control::default() };
        let (wider, scope) = (Problem { top: 5, ..Problem::default() }, Scope::from(Class::Open));
        let mut detour = Detour::new(&wider, 2, &scope, 0, &control);
        let text = "goal, 0 -> 5, stay\ngoal -> 1, stop\n0 -> 4, stay\nfirst ES is 0 -> 1, go it";
        detour.begin(Document::of_file(crate::rules::RuleFile::parse("t", text).unwrap()).table().clone(), 0);
        let Proposal::Table(table) = detour.propose() else { panic!("4 and 5 can be one colour") };
        assert!(table.z_star() <= 2 && failing(&table, &detour.mazes, &control).is_empty());

        let winding = failing(&table, &Scope::default().training(100, &control), &control);
        detour.learn(&Verdict::failing(winding));
        assert!(detour.recolouring.is_none());
    }
}
