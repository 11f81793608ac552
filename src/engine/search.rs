//! The one counterexample loop. Proposers never see the oracle or the checker; it alone does.

use super::answer::{Answer, Effort, Found, StopReason};
use super::checkpoint::Journal;
use super::proposer::{Proposal, Proposer};
use crate::control::{Control, Progress};
use crate::document::Document;
use crate::error::Result;
use crate::model::{Class, Maze, Table, View};
use crate::proof::{Certificate, Sketch, prove};
use crate::sim::Runner;
use crate::verify::{Finding, Oracle, Scope};
use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// About what a whole check takes on two cores.
const LAST_CHECK: Duration = Duration::from_secs(4);

/// One search's limits and counts. Proposers stop early enough for their last table to be checked.
pub struct Clock {
    pub proposing: Control,
    pub whole: Control,
}

impl Clock {
    pub fn new(control: &Control) -> Clock {
        let whole = control.metered();
        let early = |end: Instant| end - LAST_CHECK.min(end.saturating_duration_since(Instant::now()) / 5);
        Clock { proposing: Control { deadline: whole.deadline.map(early), ..whole.clone() }, whole }
    }
}

type Filter = Box<dyn Fn(&Table) -> bool>;

/// What the turns of one command share.
pub struct Search<'a> {
    pub scope: &'a Scope,
    /// The limits for proposers.
    pub control: &'a Control,
    pub clock: &'a Clock,
    pub oracle: Oracle<'a>,
    pub journal: Journal,
    /// The unverified table that came nearest, and the share of mazes that it failed.
    pub nearest: Option<(Table, f64)>,
    /// Proposals that this turns down are not even checked.
    pub wanted: Option<Filter>,
    /// What every answer must keep to, and its highest colour. Without this, nothing is impossible.
    pub claim: Option<(Sketch, u8)>,
}

impl<'a> Search<'a> {
    pub fn new(scope: &'a Scope, journal: Journal, clock: &'a Clock) -> Search<'a> {
        let oracle = Oracle::new(scope, &clock.whole);
        Search { scope, control: &clock.proposing, clock, oracle, journal, nearest: None, wanted: None, claim: None }
    }

    /// Lets `proposers` take turns, for at most `rounds`, until one's table survives the oracle.
    pub fn solve(&mut self, phase: &str, proposers: &mut [&mut dyn Proposer], rounds: usize) -> Result<Answer> {
        self.journal.brief(phase, proposers);
        let mut turns: VecDeque<usize> = (0..proposers.len()).collect();
        let mut reason = None;
        let last = self.journal.rounds.saturating_add(rounds);
        while self.journal.rounds < last {
            let Some(turn) = turns.pop_front().filter(|_| !self.control.stopped()) else { break };
            self.scope.failure()?;
            let proposal = proposers[turn].propose();
            self.record(phase, proposers, turn)?;
            let table = match proposal {
                Proposal::Table(table) if self.wanted.as_ref().is_none_or(|wanted| wanted(&table)) => table,
                Proposal::Table(_) | Proposal::Working => {
                    turns.push_back(turn);
                    continue;
                }
                Proposal::Exhausted => continue,
                Proposal::Refuted(mazes) => return self.refute(mazes),
            };
            let method = proposers[turn].method();
            let finding = self.check(&table, &*proposers[turn].suspects());
            match finding {
                Finding::Passed(verified) => {
                    let found = Found::new(*verified, method);
                    let found = match proposers[turn].document() {
                        Some(document) => found.stated_as(document),
                        None => found,
                    };
                    return Ok(Answer::Solved(Box::new(found)));
                }
                Finding::Failed(verdict) if self.journal.add(&verdict.counterexamples) => {
                    proposers.iter_mut().for_each(|proposer| proposer.learn(&verdict));
                    turns.push_front(turn);
                }
                // Each counterexample must be new. A proposer that ignores one could spin for ever.
                Finding::Failed(verdict) => reason = Some(StopReason::Repeated(method, verdict.counterexamples[0])),
                Finding::Stopped => break,
            }
        }
        self.scope.failure()?;
        self.journal.save(phase, proposers, self.control.stopped())?;
        Ok(Answer::Undecided(reason.filter(|_| !self.control.stopped()).unwrap_or_else(|| self.stop_reason())))
    }

    /// The whole check, the counterexamples so far included.
    pub fn check(&mut self, table: &Table, suspect: &(dyn Fn(View) -> bool + Sync)) -> Finding {
        self.oracle.certify(table, self.journal.counterexamples(), suspect)
    }

    /// The counterexamples so far that `table` fails.
    pub fn failing(&self, table: &Table) -> Vec<Maze> {
        let mut runner = Runner::new(table.z_star(), self.control);
        let known = self.journal.counterexamples().iter().copied();
        known.filter(|maze| runner.run(maze, |view| table.get(view)).outcome > self.scope.tolerated()).collect()
    }

    /// `Impossible`, if the checker confirms that no table within the claim passes all of `mazes`.
    pub fn refute(&mut self, mut mazes: Vec<Maze>) -> Result<Answer> {
        let Some((sketch, max_colour)) = self.claim.clone() else {
            return Ok(Answer::Undecided(StopReason::Exhausted));
        };
        self.announce("checking the proof", None);
        mazes.retain(|maze| self.scope.contains(maze));
        let class =
            if mazes.iter().all(|maze| self.scope.class.contains(maze)) { self.scope.class } else { Class::General };
        Ok(match prove(Certificate { class, max_colour, sketch, mazes }, &self.clock.whole)? {
            Ok(proof) => Answer::Impossible(proof),
            Err(_) => Answer::Undecided(StopReason::Unconfirmed),
        })
    }

    /// Why the search would end now, for want of a more particular reason.
    pub fn stop_reason(&self) -> StopReason {
        match self.control {
            control if control.cancelled() => StopReason::Interrupted,
            control if control.stopped() => StopReason::OutOfTime,
            _ => StopReason::Exhausted,
        }
    }

    fn record(&mut self, phase: &str, proposers: &[&mut dyn Proposer], turn: usize) -> Result<()> {
        let attempt = proposers[turn].attempt();
        if let Some((table, failing)) = attempt.filter(|new| self.nearest.as_ref().is_none_or(|old| new.1 <= old.1)) {
            self.nearest = Some((table.clone(), failing));
        }
        self.journal.rounds += 1;
        self.announce(phase, attempt.map(|attempt| attempt.1));
        self.journal.save(phase, proposers, false)
    }

    pub fn attempt(&self) -> Option<(Document, f64)> {
        self.nearest.clone().map(|(table, failing)| (table.into(), failing))
    }

    /// The attempt, with only the entries that it reads on the counterexamples and a few other mazes.
    pub fn attempt_as_read(&self) -> Option<(Document, f64)> {
        let (table, failing) = self.nearest.as_ref()?;
        let unlimited = Control { deadline: None, cancel: Default::default(), ..self.control.metered() };
        let (mut runner, mut read) = (Runner::new(table.z_star(), &unlimited), Table::default());
        let mazes = self.journal.counterexamples().iter().copied().chain(self.scope.training(1000, &unlimited));
        for maze in mazes.take_while(|_| unlimited.meter.steps.load(Relaxed) < 20_000_000) {
            runner.run(&maze, |view| table.get(view).inspect(|&instruction| read.set(view, Some(instruction))));
        }
        Some((read.into(), *failing))
    }

    pub fn effort(&self) -> Effort {
        let meter = &self.control.meter;
        Effort {
            rounds: self.journal.rounds,
            counterexamples: self.journal.counterexamples().len(),
            mazes: meter.mazes.load(Relaxed),
            steps: meter.steps.load(Relaxed),
            solver_queries: meter.solver_queries.load(Relaxed),
        }
    }

    pub fn announce(&self, phase: &str, failing: Option<f64>) {
        let counterexamples = self.journal.counterexamples().len();
        if let Some(listener) = &self.control.listener {
            listener(&Progress { phase: phase.into(), round: self.journal.rounds, counterexamples, failing });
        }
    }
}
