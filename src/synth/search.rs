//! The one counterexample loop.

use super::checkpoint::Journal;
use super::proposer::{Method, Proposal, Proposer};
use crate::control::{Control, Progress};
use crate::error::Result;
use crate::format::Document;
use crate::model::{Maze, Table, View};
use crate::rules::RuleFile;
use crate::verify::{Oracle, Scope, THOROUGH, Verdict};
use serde::Serialize;
use std::collections::VecDeque;

/// A table that survived the oracle, and that the reference simulator confirmed.
pub struct Found {
    pub table: Table,
    pub verdict: Verdict,
    pub method: Method,
    /// The rules that state it, if it was made of rules.
    pub rules: Option<RuleFile>,
}

impl Found {
    pub fn document(&self) -> Document {
        self.rules.clone().map_or_else(|| self.table.clone().into(), Document::of_file)
    }
}

/// How a turn of the loop ended.
pub enum End {
    Found(Box<Found>),
    Refuted(Vec<Maze>),
    /// Out of time, of rounds or of things to try.
    Undecided,
}

impl End {
    pub fn is_undecided(&self) -> bool {
        matches!(self, End::Undecided)
    }
}

/// What a search cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Effort {
    /// The rounds of the counterexample loop.
    pub rounds: usize,
    /// The counterexamples that it kept.
    pub counterexamples: usize,
    /// The mazes that the verifier ran.
    pub mazes: u64,
    /// The steps that they took.
    pub steps: u64,
}

type Filter = Box<dyn Fn(&Table) -> bool>;

/// What the turns of one command share.
pub struct Search<'a> {
    pub scope: &'a Scope,
    pub control: &'a Control,
    pub oracle: Oracle<'a>,
    pub journal: Journal,
    /// The unverified table that came nearest, and the share of mazes that it failed.
    pub attempt: Option<(Table, f64)>,
    /// The work that a table must survive.
    pub work: u64,
    /// Proposals that this turns down are not even checked.
    pub wanted: Option<Filter>,
}

impl<'a> Search<'a> {
    pub fn new(scope: &'a Scope, journal: Journal, control: &'a Control) -> Search<'a> {
        Search {
            scope,
            control,
            oracle: Oracle::new(scope, control),
            journal,
            attempt: None,
            work: THOROUGH,
            wanted: None,
        }
    }

    /// Lets `proposers` take turns, for at most `rounds`, until one's table survives the oracle.
    pub fn solve(&mut self, phase: &str, proposers: &mut [&mut dyn Proposer], rounds: usize) -> Result<End> {
        self.journal.brief(phase, proposers);
        let mut turns: VecDeque<usize> = (0..proposers.len()).collect();
        let last = self.journal.rounds.saturating_add(rounds);
        while self.journal.rounds < last {
            let Some(turn) = turns.pop_front().filter(|_| !self.control.stopped()) else { break };
            let proposal = proposers[turn].propose();
            self.record(phase, proposers, turn)?;
            match proposal {
                Proposal::Working => turns.push_back(turn),
                Proposal::Table(table) if self.wanted.as_ref().is_some_and(|wanted| !wanted(&table)) => {
                    turns.push_back(turn)
                }
                Proposal::Exhausted => {}
                Proposal::Refuted(mazes) => return Ok(End::Refuted(mazes)),
                Proposal::Table(table) => {
                    let verdict = self.check(&table, &*proposers[turn].suspects());
                    if verdict.is_clean() {
                        let method = proposers[turn].method();
                        let rules = proposers[turn].rules();
                        return Ok(End::Found(Box::new(Found { table, verdict, method, rules })));
                    }
                    self.journal.add(&verdict.counterexamples);
                    for proposer in proposers.iter_mut() {
                        proposer.learn(&verdict);
                    }
                    turns.push_front(turn);
                }
            }
        }
        self.journal.save(phase, proposers, self.control.stopped())?;
        Ok(End::Undecided)
    }

    /// The oracle's verdict. The reference simulator has the last word on a table that survives.
    pub fn check(&mut self, table: &Table, suspect: &(dyn Fn(View) -> bool + Sync)) -> Verdict {
        let mut verdict = self.oracle.check(table, self.work, suspect);
        if verdict.is_clean() {
            verdict.counterexamples.extend(self.oracle.confirm(table, self.journal.counterexamples()));
        }
        verdict
    }

    fn record(&mut self, phase: &str, proposers: &[&mut dyn Proposer], turn: usize) -> Result<()> {
        let attempt = proposers[turn].attempt();
        if let Some((table, failing)) = attempt.filter(|new| self.attempt.as_ref().is_none_or(|old| new.1 <= old.1)) {
            self.attempt = Some((table.clone(), failing));
        }
        self.journal.rounds += 1;
        self.announce(phase, attempt.map(|attempt| attempt.1));
        self.journal.save(phase, proposers, false)
    }

    pub fn effort(&self) -> Effort {
        Effort {
            rounds: self.journal.rounds,
            counterexamples: self.journal.counterexamples().len(),
            mazes: self.oracle.mazes,
            steps: self.oracle.steps,
        }
    }

    pub fn announce(&self, phase: &str, failing: Option<f64>) {
        let progress = Progress {
            phase: phase.into(),
            round: self.journal.rounds,
            counterexamples: self.journal.counterexamples().len(),
            failing,
        };
        if let Some(listener) = &self.control.listener {
            listener(&progress);
        }
    }
}
