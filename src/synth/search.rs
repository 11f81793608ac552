//! The one counterexample loop.

use super::checkpoint::Journal;
use super::request::Effort;
use crate::control::{Control, Progress};
use crate::error::Result;
use crate::model::{Maze, Table, View};
use crate::verify::{Oracle, Scope, THOROUGH, Verdict};
use serde_json::Value;

pub enum Proposal {
    /// A table that passes every counterexample so far.
    Table(Table),
    /// A slice of work was done; ask again.
    Working,
    /// This proposer has nothing more to try, which proves nothing.
    Exhausted,
    /// No allowed table passes all of these mazes, in any number of steps.
    Refuted(Vec<Maze>),
}

/// A way to come up with tables. Each call does a bounded amount of work.
pub trait Proposer {
    fn propose(&mut self) -> Proposal;

    /// Takes in counterexamples, which may come from another proposer's table.
    fn learn(&mut self, verdict: &Verdict);

    /// The best table so far, and the share of its own mazes that it fails.
    fn attempt(&self) -> Option<(&Table, f64)> {
        None
    }

    /// The views of the last proposal that were guessed or edited.
    fn suspects(&self) -> Box<dyn Fn(View) -> bool + Sync + '_> {
        Box::new(|_| false)
    }

    /// What a checkpoint must hold, besides the counterexamples, to go on from here.
    fn save(&self) -> Value {
        Value::Null
    }

    fn restore(&mut self, _saved: Value) {}
}

/// A proposer that may be left out.
impl<P: Proposer> Proposer for Option<P> {
    fn propose(&mut self) -> Proposal {
        self.as_mut().map_or(Proposal::Exhausted, P::propose)
    }

    fn learn(&mut self, verdict: &Verdict) {
        self.iter_mut().for_each(|proposer| proposer.learn(verdict));
    }

    fn attempt(&self) -> Option<(&Table, f64)> {
        self.as_ref()?.attempt()
    }

    fn suspects(&self) -> Box<dyn Fn(View) -> bool + Sync + '_> {
        self.as_ref().map_or(Box::new(|_| false), P::suspects)
    }

    fn save(&self) -> Value {
        self.as_ref().map_or(Value::Null, P::save)
    }

    fn restore(&mut self, saved: Value) {
        if let Some(proposer) = self {
            proposer.restore(saved);
        }
    }
}

/// How a turn of the loop ended.
pub enum End {
    /// The proposer with this index found a table, and the reference simulator confirmed it.
    Found(usize, Table, Box<Verdict>),
    Refuted(Vec<Maze>),
    /// Out of time, of rounds or of things to try.
    Undecided,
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
        let mut turns: std::collections::VecDeque<usize> = (0..proposers.len()).collect();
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
                    if verdict.complete && verdict.counterexamples.is_empty() {
                        return Ok(End::Found(turn, table, Box::new(verdict)));
                    }
                    self.journal.add(&verdict.counterexamples);
                    proposers.iter_mut().for_each(|proposer| proposer.learn(&verdict));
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
        if verdict.complete && verdict.counterexamples.is_empty() {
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
        self.control.listener.iter().for_each(|listener| listener(&progress));
    }
}
