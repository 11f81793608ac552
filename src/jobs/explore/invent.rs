//! The part of `explore` that has no right strategy or sketch to start from.

use super::{CHOOSY_ROUNDS, Discovery, Explorer, prefix};
use crate::engine::{Answer, Found, Problem, Proposer, method};
use crate::error::Result;
use crate::propose::bounded::{Depth, Unroller, blank_sketch};
use crate::propose::exact::{Exact, part};
use crate::propose::{detour::Detour, distil::Distiller, genetic::Evolution};
use crate::rules::{Palette, Rule, RuleFile};
use crate::sim::Outcome;

/// Where Z\* = 1 is asked for, the rounds before the exact search joins in, whose tables have no short rules.
const ROUNDS_BEFORE_EXACT: usize = 60;
/// The fewest colours in which evolution has arrows.
const TOP_WITH_ARROWS: u8 = 5;

impl Explorer<'_> {
    /// Evolves a strategy from `ancestor`, which may be empty, beside the searches that suit `problem`.
    pub(super) fn invent(&mut self, problem: &Problem, ancestor: Vec<Rule>, rounds: usize) -> Result<Option<Answer>> {
        let control = self.search.control;
        let top = problem.top;
        let mazes = self.request.scope.training(400, self.search.control);
        let solvable = top == 1 && self.shard.index == 1 && problem.given.is_empty();
        let sketches: Vec<RuleFile> = (2..=8).filter(|_| solvable).map(|rules| blank_sketch(rules, top)).collect();
        let depths = [2, 4, 6]
            .into_iter()
            .flat_map(|pace| sketches.iter().map(move |sketch| Depth { sketch: Some(sketch), pace }))
            .collect();
        let mut unroller = Unroller::new(problem, depths, mazes.clone(), control);
        let from_nothing = ancestor.is_empty() && problem.given.is_empty();
        let (patient, phase) = (self.request.needs_patience(), format!("searching with Z* = {top}"));
        let courses = [mazes.clone(), self.request.scope.demanding(200, control)].concat();
        let (scope, stream) = (&self.request.scope, self.shard.index as u64);
        let mut evolution = Evolution::new(problem, ancestor, courses, patient, stream, control);
        let wider = Problem { top: TOP_WITH_ARROWS, ..Problem::default() };
        let asked_for = from_nothing && rounds == usize::MAX && (2..wider.top).contains(&top);
        let mut detour =
            (asked_for && patient && scope.is_custom()).then(|| Detour::new(&wider, top, scope, stream, control));
        let lacks_partial = self.partial.is_none() && !self.search.journal.resumes(&phase) && detour.is_none();
        if patient && from_nothing && top > 1 && lacks_partial && !self.earn_partial(&mut evolution, rounds)? {
            return Ok(None);
        }
        let own_part = (top == 1 && from_nothing).then(|| part(self.shard));
        let allowed = |view, it| own_part.as_ref().is_some_and(|part| part.allows(view, it));
        let mut exact = None;
        let mut repeats = 0;
        while self.wants_more() {
            let waits = own_part.is_some() && exact.is_none() && self.found.is_empty() && rounds == usize::MAX;
            self.search.claim = own_part.as_ref().filter(|_| self.found.is_empty()).map(Problem::claim);
            let proposers: &mut [&mut dyn Proposer] = &mut [&mut unroller, &mut evolution, &mut exact, &mut detour];
            let found = match self.search.solve(&phase, proposers, if waits { ROUNDS_BEFORE_EXACT } else { rounds })? {
                Answer::Solved(found) if found.method == method::EVOLUTION_AND_RECOLOURING => self.in_rules(*found)?,
                Answer::Solved(found) => *found,
                Answer::Undecided(_) if waits => {
                    exact = Some(Exact::new(&allowed, mazes.clone(), control));
                    continue;
                }
                ending => return Ok(Some(ending)),
            };
            repeats += 1;
            if self.walks.is_new_table(found.table(), repeats < 3, control) {
                self.add(&found)?;
                repeats = 0;
            } else if repeats >= 3 {
                self.vary(found.document().rules(control), top, found.verdict(), CHOOSY_ROUNDS)?;
            }
        }
        Ok(None)
    }

    /// `found` as rules for the views that it reaches, which are far fewer than exact ones, if there is time.
    fn in_rules(&mut self, found: Found) -> Result<Found> {
        let mut distiller =
            Distiller::new(found.table(), None, found.verdict(), Palette::default(), self.search.control);
        Ok(match self.search.solve("finding short rules", &mut [&mut distiller], 12)? {
            Answer::Solved(short) => short.with_method(found.method),
            _ => found,
        })
    }

    /// Evolves a strategy that earns `partial`, and hands it to `keep`. Returns whether it did.
    fn earn_partial(&mut self, evolution: &mut Evolution, rounds: usize) -> Result<bool> {
        let tolerate = |outcome, evolution: &mut Evolution| {
            evolution.settle_for_partial(outcome == Outcome::Partial);
            outcome
        };
        self.search.oracle.quota.tolerated = tolerate(Outcome::Partial, evolution);
        let answer = self.search.solve("searching for `partial`", &mut [evolution], rounds)?;
        self.search.oracle.quota.tolerated = tolerate(Outcome::Pass, evolution);
        let Answer::Solved(found) = answer else { return Ok(false) };
        if found.verdict().partial.is_some() {
            let discovery = Discovery::of(&found, format!("{}partial", prefix(self.shard)), &self.search);
            (self.keep)(self.partial.insert(discovery))?;
        }
        Ok(true)
    }
}
