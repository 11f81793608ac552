//! A table and a scope in; evidence or counterexamples out.

use super::drawing::Drawing;
use super::hunt::{Coverage, FirstReads, Hunt, Quota, Tally, first_reads};
use super::proving::{Case, GLANCE, Patience, Ruling};
use super::scope::Scope;
use super::verdict::{Evidence, Verdict};
use crate::control::{Control, Random};
use crate::mazes::{small, whole_class};
use crate::model::{Class, Maze, Table, Task, View};
use crate::proof::{Claim, Correctness};
use crate::sim::{Outcome, Program, Runner, STEP_LIMIT, reference};
use rand::seq::IndexedRandom;
use std::borrow::Cow;
use std::ops::Range;

/// A check runs on the fast simulator, whose steps take a quarter of the time of a search's.
const FASTER: u64 = 4;

/// A check has settled if under one view in this many was first read in its last half.
const SETTLED: usize = 30;

/// A table that survived a whole check, and that the reference simulator confirmed: on which mazes,
/// and with which outcome at worst.
///
/// Only [`Oracle::certify`] makes one, and every `ok` of a search is made from one.
#[derive(Clone, Debug)]
pub struct Verified {
    table: Table,
    scope: Scope,
    outcome: Outcome,
    verdict: Verdict,
}

impl Verified {
    pub fn task(&self) -> Task {
        self.scope.task
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The worst outcome on a maze of `class`, if the check took in the whole of that class.
    pub fn outcome_on(&self, class: Class) -> Option<Outcome> {
        let is_checked = self.scope.classes().any(|checked| checked == class || checked == Class::General);
        (is_checked && !self.scope.is_custom()).then_some(self.outcome)
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// Whether `other` gives every answer that a checked run can have read.
    pub fn covers(&self, other: &Table) -> bool {
        let unchanged = |view| self.table.get(view).is_none_or(|it| other.get(view) == Some(it));
        View::occurring(self.table.z_star().min(other.z_star())).all(unchanged)
    }
}

/// How a check came out.
#[allow(clippy::large_enum_variant, reason = "one is made for each check, and taken apart at once")]
pub enum Finding {
    Passed(Box<Verified>),
    /// There is at least one counterexample.
    Failed(Verdict),
    /// It was cut short, and shows nothing.
    Stopped,
}

/// Proves `table` right on every maze of `scope`, or else searches for one that it fails: for a few
/// seconds, or with `exhaust_time` until the deadline. Without a proof, it gives no evidence if it is
/// stopped early, or within an eighth of a usual search.
pub fn verify(table: &Table, scope: &Scope, exhaust_time: bool, control: &Control) -> Verdict {
    verify_with(Patience::USUAL, table, scope, exhaust_time, control)
}

/// The same, but it may look for a proof for up to a minute. A proof of one whole class comes as a certificate.
pub fn verify_with_certificate(
    table: &Table,
    scope: &Scope,
    exhaust_time: bool,
    control: &Control,
) -> (Verdict, Option<Correctness>) {
    let verdict = verify_with(Patience::LONG, table, scope, exhaust_time, control);
    let argument = verdict.proof.as_ref().map(|proof| proof.argument.clone());
    let is_whole = verdict.evidence == Some(Evidence::Proved)
        && scope.also.is_empty()
        && (argument.is_some() || !scope.is_custom());
    let claim = Claim { class: scope.class, outcome: scope.tolerated(), task: scope.task };
    (verdict, is_whole.then(|| Correctness::new(table, claim, argument)))
}

/// Only searches for a failing maze, as [`verify`] does where it has no proof.
pub fn hunt(table: &Table, scope: &Scope, control: &Control) -> Verdict {
    Oracle::new(scope, control).sample(table, control.settings.check_work * 4 / 3)
}

fn verify_with(patience: Patience, table: &Table, scope: &Scope, exhaust_time: bool, control: &Control) -> Verdict {
    let mut oracle = Oracle { patience, ..Oracle::new(scope, control) };
    oracle.quota.failures = 4;
    let usual = control.settings.check_work;
    let mut verdict =
        oracle.examine(table, if exhaust_time { usual / 8..u64::MAX } else { usual * 4 / 3..0 }, false, &|_| false);
    oracle.examine_other_classes(table, &|_| false, &mut verdict);
    verdict.evidence = verdict.evidence.filter(|_| !control.cancelled());
    for maze in &verdict.counterexamples {
        assert_ne!(reference::run(table, maze).outcome, Outcome::Pass, "the simulators disagree on\n{maze}");
    }
    verdict
}

/// Each check draws fresh mazes.
pub struct Oracle<'a> {
    scope: &'a Scope,
    control: &'a Control,
    pub quota: Quota,
    /// How many random mazes in 64 are bred from the slowest so far, towards the step limit.
    pub slow_share: u32,
    pub(super) patience: Patience,
    /// Though `partial` will do, it tries to prove `pass` until a maze shows that to be false.
    pub(super) is_grading: bool,
    checks: u64,
    checks_passed: u64,
    /// A check that settles may end at this fraction of its work: a third, half once a second table has
    /// failed, and all once a failure has taken long to find, since the next may too.
    work_divisor: u64,
}

impl<'a> Oracle<'a> {
    pub fn new(scope: &'a Scope, control: &'a Control) -> Oracle<'a> {
        let quota = Quota { work: 0, failures: 16, tolerated: scope.tolerated(), steps: STEP_LIMIT };
        Oracle {
            scope,
            control,
            quota,
            slow_share: 1,
            patience: Patience::USUAL,
            is_grading: false,
            checks: 0,
            checks_passed: 0,
            work_divisor: 3,
        }
    }

    fn random(&self, job: usize) -> Random {
        self.control.random(0x0c1e << 48 | self.checks << 16 | job as u64)
    }

    /// Runs the user's mazes, the small ones, and then `work` steps' worth of random ones.
    /// Ends soon after the first failure.
    pub fn sample(&mut self, table: &Table, work: u64) -> Verdict {
        self.hunt(table, work..0, false, &|_| false)
    }

    /// The whole check. The reference simulator repeats some of `known` and has the last word.
    pub fn certify(&mut self, table: &Table, known: &[Maze], suspect: &(dyn Fn(View) -> bool + Sync)) -> Finding {
        let work = self.control.settings.check_work;
        let mut verdict = self.examine(table, work / self.work_divisor..work, true, suspect);
        self.examine_other_classes(table, suspect, &mut verdict);
        // A search may check many tables of one kind. If the first cannot be proved, the others are not worth much.
        if self.checks_passed == 0 && verdict.evidence == Some(Evidence::Tested) {
            self.patience = Patience::SHORT;
        }
        self.checks_passed += u64::from(verdict.evidence.is_some());
        if verdict.evidence.is_some() {
            verdict.counterexamples.extend(self.confirm(table, known));
        }
        match verdict.evidence {
            _ if !verdict.counterexamples.is_empty() => Finding::Failed(Verdict { evidence: None, ..verdict }),
            Some(_) => {
                let (table, scope, outcome) = (table.clone(), self.scope.clone(), self.quota.tolerated);
                Finding::Passed(Box::new(Verified { table, scope, outcome, verdict }))
            }
            None => Finding::Stopped,
        }
    }

    /// Adds the scope's further classes to the `verdict` on its first.
    fn examine_other_classes(&self, table: &Table, suspect: &(dyn Fn(View) -> bool + Sync), verdict: &mut Verdict) {
        let is_general_proved = self.scope.class == Class::General && verdict.proof.is_some();
        for class in self.scope.classes().skip(1) {
            if verdict.evidence.is_none() || is_general_proved {
                return;
            }
            let scope = Scope { max_size: self.scope.max_size, ..self.scope.whole(class) };
            let (quota, checks, patience) = (self.quota, self.checks, self.patience);
            let mut oracle = Oracle { quota, checks, patience, ..Oracle::new(&scope, self.control) };
            let more = oracle.examine(table, self.control.settings.check_work / 2..0, false, suspect);
            verdict.evidence = if more.evidence == Some(Evidence::Proved) { verdict.evidence } else { more.evidence };
            verdict.step_bound = verdict.step_bound.zip(more.step_bound).map(|(one, other)| one.max(other));
            verdict.unproved = verdict.unproved.take().or(more.unproved);
            verdict.counterexamples = more.counterexamples;
            verdict.reached.extend(more.reached);
            verdict.longest = verdict.longest.max(more.longest);
            (verdict.mazes, verdict.steps) = (verdict.mazes + more.mazes, verdict.steps + more.steps);
            verdict.proofs_by_class.extend(verdict.proof.take().into_iter().chain(more.proof));
        }
    }

    /// Proves `table` right, or else hunts as [`Oracle::hunt`] does.
    pub(super) fn examine(
        &mut self,
        table: &Table,
        work: Range<u64>,
        may_settle: bool,
        suspect: &(dyn Fn(View) -> bool + Sync),
    ) -> Verdict {
        let (scope, control, tolerated) = (self.scope, self.control, self.quota.tolerated);
        if scope.classes().next().is_none() || whole_class(scope.class, scope.task).is_some() {
            return self.hunt(table, work, may_settle, suspect);
        }
        let most = work.start.max(work.end);
        let mut verdict = self.hunt(table, GLANCE.min(most)..0, false, suspect);
        let mut unproved = None;
        while verdict.evidence.is_some() && unproved.is_none() {
            let outcome = if self.is_grading && verdict.partial.is_none() { Outcome::Pass } else { tolerated };
            let case = Case {
                table,
                claim: Claim { class: scope.class, outcome, task: scope.task },
                scope,
                patience: self.patience,
                control,
            };
            match case.decide(&mut verdict, |steps| self.hunt(table, steps.min(most)..0, false, suspect)) {
                Ruling::Proved(proof) => {
                    let (evidence, step_bound) = (Some(Evidence::Proved), Some(proof.confirmed.step_bound()));
                    return Verdict { evidence, step_bound, proof: Some(proof.into()), ..verdict };
                }
                Ruling::Refuted(_) if !verdict.counterexamples.is_empty() => return verdict,
                Ruling::Refuted(maze) if reference::run(table, &maze).outcome > tolerated => {
                    return Verdict { evidence: None, counterexamples: self.shrunk(table, &[maze]), ..verdict };
                }
                Ruling::Refuted(maze) => {
                    assert!(outcome < tolerated, "the simulators disagree on\n{maze}");
                    (verdict.partial, self.patience) = (Some(maze), self.patience.min(Patience::BRIEF));
                }
                Ruling::Open(reason) => unproved = Some(reason),
            }
        }
        if unproved.is_some() && !control.stopped() && verdict.work < most {
            let (done, blamed) = (verdict.work, verdict.blamed.clone());
            let rest = work.start.saturating_sub(done)..work.end.saturating_sub(done);
            verdict.add(self.hunt(table, rest, may_settle, &|view| suspect(view) || blamed.contains(&view)));
        }
        let is_tested = unproved.is_some() && verdict.counterexamples.is_empty() && verdict.work >= work.start;
        Verdict { evidence: is_tested.then_some(Evidence::Tested), unproved: unproved.filter(|_| is_tested), ..verdict }
    }

    /// Evidence takes the least of `work`, and the hunt goes on to the most. If it `may_settle`, it
    /// ends in between once few views are new. Views that are `suspect` get more mazes.
    fn hunt(
        &mut self,
        table: &Table,
        work: Range<u64>,
        may_settle: bool,
        suspect: &(dyn Fn(View) -> bool + Sync),
    ) -> Verdict {
        self.checks += 1;
        let scope = self.scope;
        let (jobs, bounds) = (self.control.threads(), scope.bounds(scope.class));
        let mut program = Program::new(table);
        if !scope.only {
            program.watch_all();
        }
        let coverage = |job| Coverage::new(bounds, self.slow_share, program.space(), self.random(job), suspect);
        let mut hunters: Vec<_> = (0..jobs).map(|job| (job, program.clone(), coverage(job))).collect();
        let mut total = Tally::default();
        let late = |reached: &FirstReads, total: &Tally| {
            reached.values().filter(|seen| seen.0 > total.work / jobs as u64 / 2).count()
        };
        let mut hunt = |list: Option<&[Maze]>, slice: u64, total: &mut Tally| {
            let quota = Quota { work: slice / jobs as u64, failures: self.quota.failures.div_ceil(jobs), ..self.quota };
            let tallies = Control::parallel(hunters.iter_mut(), |(job, program, coverage)| {
                let mut share = list.map(|list| list.chunks(16).skip(*job).step_by(jobs).flatten().copied());
                let list = share.as_mut().map(|share| share as &mut dyn Iterator<Item = Maze>);
                let tally = Tally { longest: total.longest, ..Tally::default() };
                let mut hunt = Hunt {
                    list,
                    coverage: (!scope.only).then_some(coverage),
                    quota,
                    control: self.control,
                    tally,
                    clock: total.work / jobs as u64,
                };
                program.run_all(&mut hunt);
                hunt.tally
            });
            for tally in tallies {
                total.add(tally);
            }
            // Whether the check has settled.
            may_settle && total.work >= work.start && {
                let reached = first_reads(hunters.iter().map(|hunter| &hunter.2));
                late(&reached, total) * SETTLED < reached.len()
            }
        };
        let class = scope.classes().next();
        let fitting = |mazes: &'static [Maze]| match scope.max_size {
            Some(_) => Cow::Owned(mazes.iter().copied().filter(|maze| bounds.fits(maze)).collect()),
            None => Cow::Borrowed(mazes),
        };
        let small = class.map(|class| small(class, scope.task)).map(fitting);
        let (whole, given) = (class.and_then(|class| whole_class(class, scope.task)).map(fitting), scope.given());
        let lists = [&given[..], small.as_deref().unwrap_or_default(), whole.as_deref().unwrap_or_default()];
        for list in lists.iter().filter(|list| !list.is_empty()) {
            if total.failures.is_empty() {
                hunt(Some(list), u64::MAX, &mut total);
            }
        }
        let listed =
            given.len() == scope.mazes.len() && total.mazes == lists.iter().map(|list| list.len() as u64).sum::<u64>();
        let unlisted = !scope.only && whole.is_none();
        let mut slice = 8_000_000;
        while class.is_some()
            && unlisted
            && total.failures.is_empty()
            && total.work < work.start.max(work.end)
            && !self.control.stopped()
        {
            if hunt(None, slice, &mut total) {
                break;
            }
            slice = (slice * 3 / 2).min(100_000_000);
        }
        if !total.failures.is_empty() {
            let rare = total.work > self.control.settings.check_work / 20;
            self.work_divisor = self.work_divisor.min(if rare { 1 } else { 2 + u64::from(self.checks == 1) });
        }
        let mut enough = total.work >= work.start;
        if let Some(supply) = scope.supply.as_ref().filter(|_| unlisted) {
            let mut drawing = Drawing::new(scope, self.random(0xfffe), self.control);
            // These mazes are not bred for rare views, so the check never settles. A small sample asks for fewer.
            let least = if may_settle { work.end } else { work.start };
            let share = (least as f64 / self.control.settings.check_work as f64).min(1.0);
            enough = false;
            while total.failures.is_empty() && (!enough || total.work < work.end && !may_settle) {
                let Some(mazes) = drawing.more() else { break };
                hunt(Some(&mazes), u64::MAX, &mut total);
                if self.control.stopped() {
                    break;
                }
                enough = total.work >= least || drawing.is_enough(share);
            }
            supply.note(&total.failures);
            enough &= drawing.distinct() > 0 && supply.failure().is_ok();
            let is_final = share == 1.0 || work.end == u64::MAX;
            if enough && is_final && total.failures.is_empty() {
                drawing.warn_if_few();
            }
        }

        let reached = first_reads(hunters.iter().map(|hunter| &hunter.2));
        self.control.meter.ran_for(total.mazes, total.steps, total.work / FASTER);
        let finished = listed && (!unlisted || enough) && total.failures.is_empty();
        Verdict {
            evidence: finished.then_some(if whole.is_some() { Evidence::Proved } else { Evidence::Tested }),
            counterexamples: self.shrunk(table, &total.failures),
            late_views: if unlisted { late(&reached, &total) } else { 0 },
            reached: reached.into_iter().map(|(view, seen)| (view, seen.1)).collect(),
            mazes: total.mazes,
            steps: total.steps,
            longest: total.longest,
            partial: total.partial,
            step_bound: total.longest.filter(|_| finished && whole.is_some()).map(|longest| longest.0),
            work: total.work,
            ..Verdict::default()
        }
    }

    fn shrunk(&self, table: &Table, failures: &[Maze]) -> Vec<Maze> {
        let mut runners: Vec<Runner> = (0..self.control.threads().min(failures.len()))
            .map(|_| Runner::new(table.z_star(), self.control))
            .collect();
        let mut shrunk = Control::map(&mut runners, failures, |runner, maze| {
            let fails = |maze: &Maze| {
                !self.control.stopped()
                    && runner.walk(maze, self.quota.steps, |view| table.get(view), |_| ()).outcome
                        > self.quota.tolerated
            };
            self.scope.shrink(maze, fails)
        });
        shrunk.sort_by_key(|maze| (maze.bulk(), *maze));
        shrunk.dedup();
        shrunk
    }

    /// Has the reference simulator repeat `mazes`, a sample of the user's and some fresh ones.
    /// Returns the first that fails.
    fn confirm(&self, table: &Table, mazes: &[Maze]) -> Option<Maze> {
        let mut random = self.random(0xffff);
        let mut all: Vec<Maze> = mazes
            .choose_multiple(&mut random, 1000)
            .chain(self.scope.given().choose_multiple(&mut random, 1000))
            .copied()
            .collect();
        if self.scope.classes().next().is_some() {
            all.extend((0..200).map(|_| self.scope.draw(&mut random)));
        }
        all.extend(self.scope.supplied(8, &mut random, self.control).into_iter().flatten().take(200));
        let passed = self.control.each(&all, |maze| reference::run(table, maze).outcome <= self.quota.tolerated);
        all.into_iter().zip(passed).find(|run| !run.1).map(|run| run.0)
    }
}
