//! The one counterexample loop. Proposers never see the oracle or the checker; it alone does.

use super::answer::{Answer, Effort, Found, StopReason};
use super::checkpoint::Paused;
use super::journal::Journal;
use super::plan::{Budget, Phase, Plan};
use super::problem::Problem;
use super::proposer::{Proposal, Proposer};
use super::team::{Member, Team};
use crate::control::{Control, Progress};
use crate::document::Document;
use crate::error::Result;
use crate::meter::{CORE_SECOND, Statistics};
use crate::model::{Class, MAX_COLOUR, Maze, Table, View};
use crate::proof::{Certificate, Sketch, prove};
use crate::sim::Runner;
use crate::verify::{Finding, Oracle, Scope, Verdict};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// About what a whole check takes on two cores.
const LAST_CHECK: Duration = Duration::from_secs(4);

/// Every turn costs this much, so that a budget ends even if a proposer's work is not metered.
const TURN: u64 = CORE_SECOND / 1000;

/// One search's limits and counts. Proposers stop early enough for their last table to be checked,
/// and a check is never cut short for want of work.
pub struct Clock {
    pub proposing: Control,
    pub whole: Control,
}

impl Clock {
    pub fn new(control: &Control) -> Clock {
        let metered = control.metered();
        let early = |end: Instant| end - LAST_CHECK.min(end.saturating_duration_since(Instant::now()) / 5);
        let proposing = Control { deadline: metered.deadline.map(early), ..metered.clone() };
        Clock { proposing, whole: Control { allowance: None, ..metered } }
    }
}

type Filter = Box<dyn Fn(&Table) -> bool>;

/// What the phases of one job share.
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
    /// What a proof of impossibility would be about. Without this, nothing is impossible.
    pub claim: Option<(Sketch, u8)>,
    /// What no answer may break, whoever proposes it.
    constraints: Problem,
}

/// What comes of one proposer's turn.
enum Turn {
    /// It has another after the others.
    Working,
    /// Its table failed these mazes, and it has the next turn too.
    Corrected(Box<Verdict>),
    /// It has nothing more to try.
    Exhausted,
    /// It is at fault, and gets no more turns.
    Dismissed(StopReason),
    /// The phase is over.
    Ended(Answer),
}

impl<'a> Search<'a> {
    pub fn new(scope: &'a Scope, journal: Journal, clock: &'a Clock) -> Search<'a> {
        let (oracle, constraints) = (Oracle::new(scope, &clock.whole), Problem::free(scope.task, MAX_COLOUR));
        let control = &clock.proposing;
        Search { scope, control, clock, oracle, journal, nearest: None, wanted: None, claim: None, constraints }
    }

    /// From now on, an answer must keep the highest colour, the holes and the frozen entries of
    /// `problem`, those of locked rules among them. If no table can, that is `impossible`.
    pub fn pose(&mut self, problem: &Problem) {
        let (frozen, holes) = (problem.frozen.clone(), problem.holes.clone());
        self.constraints = Problem { frozen, holes, ..Problem::free(self.scope.task, problem.top) };
        self.claim = Some(problem.claim());
    }

    /// From now on, an answer may write no colour above `top`.
    pub fn limit_colours(&mut self, top: u8) {
        self.constraints.top = top;
    }

    /// Follows the plan in which one proposer has one phase.
    pub fn solve(
        &mut self,
        phase: &str,
        role: &'static str,
        proposer: &mut dyn Proposer,
        budget: Budget,
    ) -> Result<Answer> {
        self.follow(&Plan::default().then(phase, &[role], budget), &mut Team::default().with(role, proposer))
    }

    /// Takes the phases of `plan` in order, until one has an answer.
    pub fn follow(&mut self, plan: &Plan, team: &mut Team) -> Result<Answer> {
        let mut answer = Answer::Undecided(StopReason::Exhausted);
        for phase in &plan.phases {
            if answer.is_undecided() && !self.control.stopped() && !self.journal.skips(&phase.name) {
                let mut members: Vec<&mut Member> =
                    team.members.iter_mut().filter(|member| phase.roles.contains(&member.role)).collect();
                answer = self.run(phase, &mut members)?;
            }
        }
        self.scope.failure()?;
        if self.control.cut_short() {
            self.journal.save()?;
        }
        if answer.is_undecided() && self.control.stopped() {
            answer = Answer::Undecided(self.stop_reason());
        }
        Ok(answer)
    }

    /// Lets `members` take turns until one's table survives the oracle, or the budget is spent.
    fn run(&mut self, phase: &Phase, members: &mut [&mut Member]) -> Result<Answer> {
        let earlier = self.brief(phase, members);
        let (meter, mut rounds) = (&self.control.meter, earlier.rounds);
        let begun = meter.work();
        let work = || earlier.work + meter.work() - begun;
        let mut turns: VecDeque<usize> = (0..members.len()).collect();
        let mut answer = Answer::Undecided(StopReason::Exhausted);
        while !phase.budget.is_spent(rounds, work()) && !self.control.stopped() {
            let Some(turn) = turns.pop_front() else { break };
            self.scope.failure()?;
            rounds += 1;
            match self.take_turn(phase, members[turn])? {
                Turn::Working => turns.push_back(turn),
                Turn::Corrected(verdict) => {
                    members.iter_mut().for_each(|member| self.tell(member, &verdict));
                    turns.push_front(turn);
                }
                // The job must learn why from the leader itself, so a resumed one may not skip this phase.
                Turn::Exhausted if phase.leader == Some(members[turn].role) && !self.control.stopped() => {
                    return Ok(answer);
                }
                Turn::Exhausted => {}
                Turn::Dismissed(reason) => answer = Answer::Undecided(reason),
                Turn::Ended(ending) => {
                    answer = ending;
                    break;
                }
            }
            if self.journal.is_due() {
                self.journal.pause(&phase.name, || paused(members, rounds, work()));
                self.journal.save()?;
            }
        }
        match answer {
            // If the job is stopped before it has kept the answer, this finds it again.
            Answer::Solved(_) => self.journal.pause(&phase.name, || paused(members, 0, 0)),
            _ if self.control.cut_short() => self.journal.pause(&phase.name, || paused(members, rounds, work())),
            _ => self.journal.spend(&phase.name),
        }
        Ok(answer)
    }

    /// Tells `members` the counterexamples that they have missed, and in a resumed phase gives them
    /// back their states. Returns what that phase had used of its budget.
    fn brief(&mut self, phase: &Phase, members: &mut [&mut Member]) -> Paused {
        let mut earlier = self.journal.resume(&phase.name).unwrap_or_default();
        for place in 0..members.len() {
            let states = &mut earlier.proposers;
            let state = states.remove(&stored_name(members, place)).or_else(|| states.remove(&place.to_string()));
            let (member, known) = (&mut *members[place], self.journal.counterexamples());
            // To a proposer, news means that its last table has failed. A winner that hears none moves on.
            if member.told != Some(known.len()) {
                self.tell(member, &Verdict::failing(known[member.told.unwrap_or(0)..].to_vec()));
            }
            if let Some(state) = state.filter(|state| !state.is_null()) {
                member.proposer().restore(state);
            }
        }
        earlier
    }

    fn tell(&self, member: &mut Member, verdict: &Verdict) {
        self.on_account_of(member.role, || member.proposer().learn(verdict));
        member.told = Some(self.journal.counterexamples().len());
    }

    /// Does `act`, and puts its work in the statistics of `role`.
    fn on_account_of<T>(&self, name: &'static str, act: impl FnOnce() -> T) -> T {
        let meter = &self.control.meter;
        let (work, queries) = (meter.work(), meter.solver_queries());
        let result = act();
        let (work, solver_queries) = (meter.work() - work, meter.solver_queries() - queries);
        meter.credit(&Statistics { name, work, solver_queries, ..Statistics::default() });
        result
    }

    fn take_turn(&mut self, phase: &Phase, member: &mut Member) -> Result<Turn> {
        let (meter, role) = (&self.control.meter, member.role);
        let proposer = member.proposer();
        let proposal = self.on_account_of(role, || {
            meter.spend(TURN);
            proposer.propose()
        });
        self.record(&phase.name, proposer);
        let mut counts = Statistics { name: role, rounds: 1, ..Statistics::default() };
        let begun = meter.work();
        let turn = match proposal {
            Proposal::Working => Turn::Working,
            Proposal::Exhausted => Turn::Exhausted,
            Proposal::Table(table) => self.judge(&table, proposer, &mut counts),
            Proposal::Refuted(mazes) => {
                counts.refutations = 1;
                match self.refute(mazes)? {
                    Answer::Undecided(StopReason::Exhausted) => Turn::Exhausted,
                    Answer::Undecided(reason) => Turn::Dismissed(reason),
                    proved => Turn::Ended(proved),
                }
            }
        };
        meter.credit(&Statistics { checking_work: meter.work() - begun, ..counts });
        Ok(turn)
    }

    /// What comes of `proposer` offering `table`.
    fn judge(&mut self, table: &Table, proposer: &dyn Proposer, counts: &mut Statistics) -> Turn {
        if !self.constraints.admits(table) || self.wanted.as_ref().is_some_and(|wanted| !wanted(table)) {
            counts.turned_down = 1;
            return Turn::Working;
        }
        let finding = self.check(table, &*proposer.suspects());
        match finding {
            Finding::Passed(verified) => {
                counts.passed = 1;
                let mut found = Found::new(*verified, proposer.method()).with_role(counts.name);
                if let Some(document) = proposer.document().filter(|document| self.constraints.admits(document.table()))
                {
                    found = found.stated_as(document);
                }
                Turn::Ended(Answer::Solved(Box::new(found)))
            }
            Finding::Failed(verdict) => {
                counts.failed = 1;
                if self.journal.add(&verdict.counterexamples) {
                    Turn::Corrected(Box::new(verdict))
                } else {
                    // Each counterexample must be new. A proposer that ignores one could spin for ever.
                    Turn::Dismissed(StopReason::Repeated(proposer.method(), verdict.counterexamples[0]))
                }
            }
            Finding::Stopped => Turn::Ended(Answer::Undecided(self.stop_reason())),
        }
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
        Ok(match prove(Certificate { class, max_colour, sketch, mazes, task: self.scope.task }, &self.clock.whole)? {
            Ok(proof) => Answer::Impossible(proof),
            Err(_) => Answer::Undecided(StopReason::Unconfirmed),
        })
    }

    /// A random stream for a new proposer of `shard`. Outside the contest the same problem may be posed again and
    /// again, so there it moves on with the rounds.
    pub fn stream(&self, shard: usize) -> u64 {
        shard as u64 + if self.scope.task.is_contest() { 0 } else { (self.journal.rounds() as u64) << 17 }
    }

    /// Why the search would end now, for want of a more particular reason.
    pub fn stop_reason(&self) -> StopReason {
        match self.control {
            control if control.cancelled() => StopReason::Interrupted,
            control if control.cut_short() => StopReason::OutOfTime,
            _ => StopReason::Exhausted,
        }
    }

    fn record(&mut self, phase: &str, proposer: &dyn Proposer) {
        let attempt = proposer.attempt();
        // An attempt that failed no maze, and was not the answer, has since been refuted.
        if let Some((table, failing)) =
            attempt.filter(|new| self.nearest.as_ref().is_none_or(|old| new.1 <= old.1 || old.1 == 0.0))
        {
            self.nearest = Some((table.clone(), failing));
        }
        self.journal.count_round();
        self.announce(phase, attempt.map(|attempt| attempt.1));
    }

    pub fn attempt(&self) -> Option<(Document, f64)> {
        self.nearest.clone().map(|(table, failing)| (table.into(), failing))
    }

    /// The attempt, with only the entries that it reads on the counterexamples and a few other mazes.
    pub fn attempt_as_read(&self) -> Option<(Document, f64)> {
        let (table, failing) = self.nearest.as_ref()?;
        let unlimited = Control { deadline: None, cancel: Default::default(), ..self.clock.whole.metered() };
        let (mut runner, mut read) = (Runner::new(table.z_star(), &unlimited), Table::default());
        let mazes = self.journal.counterexamples().iter().copied().chain(self.scope.training(1000, &unlimited));
        for maze in mazes.take_while(|_| unlimited.meter.steps() < 20_000_000) {
            runner.run(&maze, |view| table.get(view).inspect(|&instruction| read.set(view, Some(instruction))));
        }
        Some((read.into(), *failing))
    }

    pub fn effort(&self) -> Effort {
        let meter = &self.control.meter;
        Effort {
            rounds: self.journal.rounds(),
            counterexamples: self.journal.counterexamples().len(),
            mazes: meter.mazes(),
            steps: meter.steps(),
            solver_queries: meter.solver_queries(),
        }
    }

    pub fn announce(&self, phase: &str, failing: Option<f64>) {
        let counterexamples = self.journal.counterexamples().len();
        if let Some(listener) = &self.control.listener {
            listener(&Progress { phase: phase.into(), round: self.journal.rounds(), counterexamples, failing });
        }
    }
}

/// What a checkpoint calls the member at `place`: its role, and a number if an earlier one has that too.
fn stored_name(members: &[&mut Member], place: usize) -> String {
    let role = members[place].role;
    match members[..place].iter().filter(|member| member.role == role).count() {
        0 => role.into(),
        earlier => format!("{role} {}", earlier + 1),
    }
}

fn paused(members: &mut [&mut Member], rounds: usize, work: u64) -> Paused {
    let states = (0..members.len()).map(|place| (stored_name(members, place), members[place].proposer().save()));
    Paused { rounds, work, proposers: states.collect() }
}
