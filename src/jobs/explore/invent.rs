//! The part of `explore` that has no right strategy or sketch to start from.

use super::{CHOOSY, Discovery, Explorer, prefix};
use crate::engine::{Answer, Budget, Found, Plan, Problem, StopReason, Team, role};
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

/// What the exact search may take of memory, unless the request says.
const MEGABYTES: usize = 1024;

/// `roles` take turns in `phase`. If the exact search `decides`, it joins them after a while.
fn plan(phase: &str, roles: &[&'static str], decides: bool, budget: Budget) -> Plan {
    if !decides {
        return Plan::default().then(phase, roles, budget);
    }
    Plan::default()
        .then(phase, roles, Budget::Rounds(ROUNDS_BEFORE_EXACT))
        .then(phase, &[roles, &[role::EXACT]].concat(), budget)
        .led_by(role::EXACT)
}

impl Explorer<'_> {
    /// Evolves a strategy from `ancestor`, which may be empty, beside the searches that suit `problem`.
    pub(super) fn invent(&mut self, problem: &Problem, ancestor: Vec<Rule>, budget: Budget) -> Result<Option<Answer>> {
        let control = self.search.control;
        let top = problem.top;
        let mazes = self.request.scope.training(400, self.search.control);
        let is_contest = problem.task.is_contest();
        let solvable = top == 1
            && (is_contest || budget == Budget::Unlimited)
            && self.shard.index == 1
            && problem.given.is_empty();
        let sketches: Vec<RuleFile> = (2..=8).filter(|_| solvable).map(|rules| blank_sketch(rules, top)).collect();
        let depths = [2, 4, 6]
            .into_iter()
            .flat_map(|pace| sketches.iter().map(move |sketch| Depth { sketch: Some(sketch), pace }))
            .collect();
        let mut unroller = Unroller::new(problem, depths, mazes.clone(), control);
        let from_nothing = ancestor.is_empty() && problem.given.is_empty();
        let (patient, phase) = (self.request.needs_patience(), format!("searching with Z* = {top}"));
        let cases = [mazes.clone(), self.request.scope.demanding(200, control)].concat();
        let (scope, stream) = (&self.request.scope, self.search.stream(self.shard.index));
        let mut evolution = Evolution::new(problem, ancestor, cases, patient, stream, control);
        let wider = Problem::free(problem.task, TOP_WITH_ARROWS);
        let asked_for = from_nothing && budget == Budget::Unlimited && (2..wider.top).contains(&top);
        let detours = is_contest && asked_for && patient && scope.is_custom();
        let lacks_partial = self.partial.is_none() && !self.search.journal.resumes(&phase) && !detours;
        if is_contest
            && patient
            && from_nothing
            && top > 1
            && lacks_partial
            && !self.earn_partial(&mut evolution, budget)?
        {
            return Ok(None);
        }
        let own_part = (is_contest && top == 1 && from_nothing).then(|| part(self.shard));
        let allowed = |view, it| own_part.as_ref().is_some_and(|part| part.allows(view, it));
        let (mut exact, mut detour) = (None, None);
        let megabytes = self.request.max_megabytes.unwrap_or(MEGABYTES);
        let mut team = Team::default()
            .with(role::UNROLL, &mut unroller)
            .with(role::EVOLVE, &mut evolution)
            .with_later(role::EXACT, &mut exact, || Exact::new(&allowed, mazes.clone(), megabytes, control))
            .with_later(role::DETOUR, &mut detour, || Detour::new(&wider, top, scope, stream, control));
        let roles = Plan::suited(&[(role::UNROLL, solvable), (role::EVOLVE, true), (role::DETOUR, detours)]);
        let mut repeats = 0;
        while self.wants_more() {
            let decides = own_part.is_some() && self.found.is_empty() && budget == Budget::Unlimited;
            self.search.claim = own_part.as_ref().filter(|_| self.found.is_empty()).map(Problem::claim);
            let found = match self.search.follow(&plan(&phase, &roles, decides, budget), &mut team)? {
                Answer::Solved(found) if found.role == Some(role::DETOUR) => self.in_rules(*found)?,
                Answer::Solved(found) => *found,
                Answer::Undecided(StopReason::Exhausted) => {
                    drop(team);
                    let is_full = exact.is_some_and(|exact| exact.is_out_of_memory());
                    return Ok(Some(Answer::Undecided(if is_full {
                        StopReason::OutOfMemory
                    } else {
                        StopReason::Exhausted
                    })));
                }
                ending => return Ok(Some(ending)),
            };
            repeats += 1;
            if self.walks.is_new_table(found.table(), repeats < 3, control) {
                self.add(&found)?;
                repeats = 0;
            } else if repeats >= 3 {
                self.vary(found.document().rules(control), top, found.verdict(), CHOOSY)?;
            }
        }
        Ok(None)
    }

    /// `found` as rules for the views that it reaches, which are far fewer than exact ones, if there is time.
    fn in_rules(&mut self, found: Found) -> Result<Found> {
        let mut distiller =
            Distiller::new(found.table(), None, found.verdict(), Palette::default(), self.search.control);
        Ok(match self.search.solve("finding short rules", role::DISTIL, &mut distiller, Budget::Rounds(12))? {
            Answer::Solved(short) => short.with_method(found.method),
            _ => found,
        })
    }

    /// Evolves a strategy that earns `partial`, and hands it to `keep`. Returns whether it did.
    fn earn_partial(&mut self, evolution: &mut Evolution, budget: Budget) -> Result<bool> {
        let tolerate = |outcome, evolution: &mut Evolution| {
            evolution.settle_for_partial(outcome == Outcome::Partial);
            outcome
        };
        self.search.oracle.quota.tolerated = tolerate(Outcome::Partial, evolution);
        let answer = self.search.solve("searching for `partial`", role::EVOLVE, evolution, budget)?;
        self.search.oracle.quota.tolerated = tolerate(Outcome::Pass, evolution);
        let Answer::Solved(found) = answer else { return Ok(false) };
        if found.verdict().partial.is_some() {
            let discovery = Discovery::of(&found, format!("{}partial", prefix(self.shard)), &self.search);
            (self.keep)(self.partial.insert(discovery))?;
        }
        Ok(true)
    }
}
