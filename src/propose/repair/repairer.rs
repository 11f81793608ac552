//! The search over rules as a proposer: one search on each thread, restarted again and again.
//!
//! An early lucky edit can lead a search astray for good, so restarts follow the Luby sequence: many
//! short ones, and ever fewer long ones. They keep the counterexamples. Once an answer is known, so
//! are good counterexamples, and one more short restart often finds a plainer answer.

use super::candidate::{Candidate, Line, Subject};
use super::edits::RuleEdits;
use super::queue::Node;
use super::search::Search;
use super::survey::Survey;
use super::suspects::{ranked, suspicion};
use super::together::open_rules;
use super::trial::Trial;
use crate::control::Control;
use crate::engine::{Proposal, Proposer, Suspect, method};
use crate::model::{Maze, Table, View};
use crate::propose::refute::refute;
use crate::rules::{Amendments, Rule, RuleFile};
use crate::settings::Heuristic;
use crate::sorting::Sort;
use crate::verify::{Scope, Verdict};
use serde_json::{Value, json};
use std::sync::Arc;

/// The work of the shortest restart, and of one thread in one round.
const UNIT: u64 = 40_000_000;
/// The restarts that do without analogies, since those say less to a reader than plain rules.
const PLAIN_RESTARTS: u64 = 2;

/// One round in this many goes to rules that help only together.
const SOLVER_TURN: u64 = 10;

/// 1, 1, 2, 1, 1, 2, 4, 1, … for 1, 2, 3, …
fn luby(restart: u64) -> u64 {
    if (restart + 1).is_power_of_two() { restart.div_ceil(2) } else { luby(restart + 1 - (1 << restart.ilog2())) }
}

/// One thread's search.
struct Island<'a> {
    search: Search<'a>,
    edits: RuleEdits,
    /// The work at which its present restart ends.
    until: u64,
}

pub struct Repairer<'a> {
    subject: &'a Subject<'a>,
    scope: &'a Scope,
    control: &'a Control,
    counterexamples: Vec<Maze>,
    /// Made in the first round, when the first counterexamples are known.
    islands: Vec<Island<'a>>,
    restarts: u64,
    rounds: u64,
    /// Whether the sketcher found the rules of the last proposal.
    by_solver: bool,
    /// Whether no counterexample has come since the last proposal.
    is_unrefuted: bool,
    /// The last proposal, or else the candidate that has come nearest; its table; and the share of mazes that it fails.
    best: Option<(Candidate, Table, f64)>,
}

impl<'a> Repairer<'a> {
    pub fn new(subject: &'a Subject<'a>, scope: &'a Scope, control: &'a Control) -> Repairer<'a> {
        Repairer {
            subject,
            scope,
            control,
            counterexamples: Vec::new(),
            islands: Vec::new(),
            restarts: 0,
            rounds: 0,
            by_solver: false,
            is_unrefuted: false,
            best: None,
        }
    }

    /// The last proposal as the author's rules, each with the place of the one that it continues.
    pub fn rules(&self) -> Option<Vec<(Option<usize>, Rule)>> {
        self.best.as_ref()?.0.rules(self.subject)
    }

    /// The rules that the last proposal puts in front of the table.
    pub fn amendments(&self) -> Amendments {
        let written = self.best.iter().flat_map(|(candidate, ..)| candidate.written());
        Amendments {
            palette: self.subject.palette.clone(),
            rules: written.map(|written| written.rule.clone()).collect(),
        }
    }

    /// The lines of `file`, which states the subject, that the best edit changes; then those that failing runs use most.
    pub fn suspect_lines(&self, file: &RuleFile) -> Vec<Suspect> {
        let (Some(island), Some((candidate, _, failing))) = (self.islands.first(), &self.best) else {
            return Vec::new();
        };
        let line = |place: usize| file.rules.get(place).or(file.rules.last()).map_or(1, |rule| rule.line + 1);
        let (mut scores, mut expected) = (Vec::new(), 0);
        for changed in &candidate.lines {
            if !matches!(changed, Line::Given(place) if *place == expected) {
                scores.push((line(expected), 1.0 - failing / 2.0));
            }
            expected = changed.place().map_or(expected, |place| place + 1);
        }
        let survey = &island.search.survey;
        for (place, readers) in survey.rule_readers.iter().enumerate() {
            scores.push((line(place), suspicion(readers.failing, survey.failures, readers.passing) / 2.0));
        }
        ranked(scores)
    }

    fn begin(&mut self) {
        let mut trial = Trial::new(self.subject, self.control);
        let survey = Arc::new(Survey::new(&mut trial, self.scope, &self.counterexamples, self.control));
        for _ in 0..self.control.threads() {
            let search = Search::new(Trial::new(self.subject, self.control), survey.clone(), self.scope, self.control);
            self.islands.push(Island { search, edits: RuleEdits::new(self.subject, survey.clone()), until: 0 });
        }
    }

    /// Gives every island one unit of work, and returns the cheapest answer. Those whose restart is over begin another.
    fn round(&mut self) -> Option<Node> {
        let threads = self.islands.len() as u64;
        for island in &mut self.islands {
            if island.search.trial.work() >= island.until {
                self.restarts += 1;
                let own_restarts = self.restarts.div_ceil(threads);
                island.edits.tools.analogies =
                    own_restarts > PLAIN_RESTARTS && self.control.settings.uses(Heuristic::Analogies);
                island.until = island.search.trial.work() + UNIT * luby(own_restarts);
                island.search.restart(self.control.random(0x4e9a << 32 | self.restarts), f32::INFINITY);
            }
        }
        self.run_islands()
    }

    /// Has the sketcher finish the faulty program or the nearest candidate, by turns, with one to three more rules.
    fn together(&mut self) -> Option<Node> {
        let turn = self.rounds / SOLVER_TURN;
        let Island { search, edits, .. } = &mut self.islands[0];
        let base = if turn.is_multiple_of(2) { self.subject.unchanged() } else { search.nearest.clone()?.candidate };
        let places = search.suspect_places(&base, 1 + turn as usize % 3)?;
        let mut mazes: Vec<Maze> = search.working.iter().map(|graded| graded.maze).collect();
        mazes.order_by_key(Maze::bulk);
        let rules = open_rules(&base, &places, mazes, &edits.tools.words, self.subject, self.control)?;
        search.offer(edits.with_rules(&base, rules, self.subject));
        let until = search.trial.work() + 1;
        search.run(edits, until)
    }

    /// Looks for a cheaper answer than `found`, without analogies, for as long as there is one.
    fn second_look(&mut self, mut found: Node) -> Node {
        while found.candidate.edits > usize::from(!self.subject.has_rules()) || found.candidate.borrows() {
            for island in &mut self.islands {
                self.restarts += 1;
                island.edits.tools.analogies = false;
                island.until = island.search.trial.work() + UNIT;
                island.search.restart(self.control.random(0x4e9a << 32 | self.restarts), found.cost);
            }
            let cheaper = self.run_islands().filter(|other| other.cost < found.cost);
            for island in &mut self.islands {
                island.search.lift_bound();
            }
            let Some(cheaper) = cheaper else { break };
            found = cheaper;
        }
        found
    }

    fn run_islands(&mut self) -> Option<Node> {
        let found = Control::parallel(&mut self.islands, |island| {
            for &maze in &self.counterexamples {
                island.search.learn(maze);
            }
            let until = island.until.min(island.search.trial.work() + UNIT);
            island.search.run(&mut island.edits, until)
        });
        for island in &self.islands {
            let known = &mut self.counterexamples;
            let new: Vec<Maze> =
                island.search.counterexamples().iter().copied().filter(|maze| !known.contains(maze)).collect();
            known.extend(new);
        }
        found.into_iter().flatten().min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// Remembers an island's nearest candidate if it fails fewer of the survey's mazes than any before.
    fn note_attempts(&mut self) {
        for Island { search, .. } in &mut self.islands {
            let Some(nearest) = search.nearest.clone() else { continue };
            let failing = search.failing_share(&nearest.candidate, &self.counterexamples);
            if self.best.as_ref().is_none_or(|(_, _, least)| failing < *least)
                && nearest.candidate.broken_lock(self.subject).is_none()
            {
                let table = nearest.candidate.table(self.subject);
                self.best = Some((nearest.candidate, table, failing));
            }
        }
    }
}

impl Proposer for Repairer<'_> {
    fn propose(&mut self) -> Proposal {
        if self.islands.is_empty() {
            self.begin();
            let (problem, survey) = (self.subject.problem, &self.islands[0].search.survey);
            // Locked rules alone may fail a maze, and so does any table without the colour of the path.
            if (!problem.frozen.is_empty() || problem.top == 0)
                && let Some(mazes) = refute(problem, &survey.failing, UNIT / 4, self.control)
            {
                return Proposal::Refuted(mazes);
            }
        }
        // An answer that was not refuted is not wanted again.
        if std::mem::take(&mut self.is_unrefuted) {
            self.islands.iter_mut().for_each(|island| island.until = 0);
        }
        self.rounds += 1;
        let asks_solver = self.rounds.is_multiple_of(SOLVER_TURN) && self.control.settings.uses(Heuristic::Together);
        let Some(found) = (if asks_solver { self.together() } else { self.round() }) else {
            self.note_attempts();
            return Proposal::Working;
        };
        let first_cost = found.cost;
        let Node { candidate, cost, .. } = self.second_look(found);
        self.by_solver = asks_solver && cost == first_cost;
        let table = candidate.table(self.subject);
        // If it turns out to fail, the search goes on from it for a while.
        for island in &mut self.islands {
            island.search.offer(candidate.clone());
            island.until = island.until.max(island.search.trial.work() + UNIT);
        }
        self.best = Some((candidate, table.clone(), 0.0));
        self.is_unrefuted = true;
        Proposal::Table(table)
    }

    fn learn(&mut self, verdict: &Verdict) {
        self.counterexamples.extend(&verdict.counterexamples);
        // A proposal that has failed is only an attempt, which a later one may better.
        if std::mem::take(&mut self.is_unrefuted)
            && let (Some(island), Some((candidate, _, failing))) = (self.islands.first_mut(), &mut self.best)
        {
            *failing = island.search.failing_share(candidate, &self.counterexamples);
        }
    }

    fn method(&self) -> &'static str {
        match (self.by_solver, self.control.settings.uses(Heuristic::Solver)) {
            (false, _) => method::BEST_FIRST,
            (true, true) => method::OPEN_RULES,
            (true, false) => method::IN_TURN,
        }
    }

    fn attempt(&self) -> Option<(&Table, f64)> {
        self.best.as_ref().map(|(_, table, failing)| (table, *failing))
    }

    fn suspects(&self) -> Box<dyn Fn(View) -> bool + Sync + '_> {
        let given = &self.subject.problem.given;
        Box::new(|view| self.best.as_ref().is_some_and(|(_, table, _)| table.get(view) != given.get(view)))
    }

    fn save(&self) -> Value {
        json!({"restarts": self.restarts, "counterexamples": self.counterexamples})
    }

    fn restore(&mut self, saved: Value) {
        self.restarts = saved["restarts"].as_u64().unwrap_or(0).min(u32::MAX.into());
        let mazes: Vec<Maze> = serde_json::from_value(saved["counterexamples"].clone()).unwrap_or_default();
        self.counterexamples.extend(self.scope.take_back(&mazes));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn restarts_follow_the_luby_sequence() {
        assert_eq!((1..=15).map(super::luby).collect::<Vec<_>>(), [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
    }
}
