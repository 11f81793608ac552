//! The candidate edits of a submission, from the likeliest kind to the least.

mod guarding;

use super::judge::{Grade, Judge, answer, touches};
use crate::control::Control;
use crate::engine::Suspect;
use crate::model::Maze;
use crate::propose::repair::candidates::{Candidates, Offer};
use crate::propose::repair::localise::{Suspects, ranked, suspicion};
use crate::propose::repair::pool::{Edit, Origin, Pool};
use crate::settings::Heuristic;
use crate::sim::Runner;
use crate::source::edits::{Editor, Guard, Role, SourceEdit, guards, slips};
use crate::source::{Delta, Names, Schemata, Submission, Syntax};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;

/// The edits that are run between two looks at the results. One that takes a build of its own counts as [`BUILD`].
const BATCH: usize = 48;
const BUILD: usize = 24;
/// What is added to the cost, for the order of trying, of an edit that takes a build of its own,
/// and of one whose code some failing run does not depend on.
const DELAYS: [f32; 2] = [1.5, 6.0];
/// Edits that cost less are tried before any condition is searched for: those behind a switch, and those that take a build.
const LIKELY: [f32; 2] = [6.6, 3.9];
/// How many of the most helpful edits have their lines brought forward, and after how many runs.
const LEADS: usize = 3;
const RUNS_BEFORE_LEADS: usize = 250;
/// How many of the best edits are each followed by every other.
const FIRST_HALVES: usize = 8;
/// The guards that are built at once, and the most promising of them that get a condition.
const GUARDS: [usize; 2] = [350, 8];
/// The most entries that the deltas kept for pairing may hold together.
const MOST_KEPT: usize = 60_000_000;

/// An edit that has been run.
pub struct Tried {
    pub edit: SourceEdit,
    delta: Delta,
    grade: Grade,
    offered: bool,
}

enum Stage {
    /// Run these, a batch at a time.
    Run(VecDeque<SourceEdit>),
    /// Add up the deltas of every two edits.
    Pairs,
    /// Find conditions for the guards from this one on.
    Guards(usize),
    /// Run each term in each guard that a view may meet more than once, where `Guards` cannot tell what it does.
    Terms,
    /// Run every edit on top of the one that ranks here.
    After(usize),
}

pub struct SourceEdits<'a> {
    submission: &'a Submission,
    syntax: &'a Syntax,
    editor: Editor<'a>,
    control: &'a Control,
    top: u8,
    slips: Vec<SourceEdit>,
    schemata: Schemata<'a>,
    guards: Vec<Guard<'a>>,
    stages: VecDeque<Stage>,
    judge: Judge,
    pub tried: Vec<Tried>,
    /// How many edits have been run.
    runs: usize,
    /// The hashes of the deltas so far. Of two edits that do the same, the likelier is kept.
    seen: FxHashSet<u64>,
    /// For the code in each range that was probed: its suspicion, and whether every failing run depends on it.
    spectrum: Vec<(std::ops::Range<usize>, f64, bool)>,
    /// The edits whose condition Z3 chose.
    pub synthesised: Vec<usize>,
}

impl<'a> SourceEdits<'a> {
    pub fn new(
        submission: &'a Submission,
        syntax: &'a Syntax,
        top: u8,
        pool: &Pool,
        control: &'a Control,
    ) -> SourceEdits<'a> {
        let editor = Editor { code: &submission.code, names: Names::of(syntax) };
        let slips = slips(&editor, syntax);
        let switched = slips.iter().filter(|_| control.settings.uses(Heuristic::Schemata));
        let (schemata, judge) =
            (Schemata::build(submission, switched, control), Judge::of(pool, &mut Runner::new(top, control)));
        let later = [Stage::Pairs, Stage::After(0), Stage::After(1), Stage::Guards(GUARDS[0])];
        let last = (2..FIRST_HALVES).map(Stage::After).chain((2..5).map(|batch| Stage::Guards(batch * GUARDS[0])));
        let (guards, stages) = (guards(&editor, syntax), later.into_iter().chain(last).collect());
        let (tried, seen, spectrum, synthesised) = Default::default();
        let mut edits = SourceEdits {
            submission,
            syntax,
            editor,
            control,
            top,
            slips,
            schemata,
            guards,
            stages,
            judge,
            tried,
            runs: 0,
            seen,
            spectrum,
            synthesised,
        };
        edits.localise();
        let is_likely =
            |edit: &SourceEdit| edit.cost < LIKELY[usize::from(edits.schemata.needs_build(edit) == Some(true))];
        let [likely, unlikely] =
            [true, false].map(|likely| Stage::Run(edits.in_order(|edit| is_likely(edit) == likely)));
        for stage in [likely, Stage::Pairs, Stage::Guards(0), Stage::Terms, unlikely].into_iter().rev() {
            edits.stages.push_front(stage);
        }
        edits
    }

    /// Disables each statement and forces each condition, to see which runs depend on it.
    fn localise(&mut self) {
        let probes: Vec<&SourceEdit> = self
            .slips
            .iter()
            .filter(|edit| edit.role != Role::Plain && self.schemata.needs_build(edit) == Some(false))
            .collect();
        let readers = self.control.each(&probes, |probe| {
            let delta = self.schemata.run(probe, u32::MAX / 2, self.control)?;
            Some((self.judge.readers(&delta), self.judge.lateness(&delta)))
        });
        let mut by_range: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (probe, readers) in probes.iter().zip(readers) {
            if let Role::Probe(range) | Role::Answer(range) = &probe.role {
                by_range.entry((range.start, range.end)).or_default().push(readers);
            }
        }
        for ((start, end), readers) in by_range {
            let Some(readers) = readers.into_iter().collect::<Option<Vec<_>>>() else { continue };
            let [failing, passing] = [0, 1].map(|kind| {
                let mut all = readers[0].0[kind].clone();
                readers.iter().for_each(|more| all.include(&more.0[kind]));
                all.len()
            });
            let failures = self.judge.failing.len();
            // Code that has served for long is less suspect than code that is first needed just before the end.
            let lateness = readers.iter().map(|probe| probe.1).fold(0.0, f64::max);
            let score = suspicion(failing, failures, passing) * (1.0 + lateness) / 2.0;
            self.spectrum.push((start..end, score, failing == failures));
        }
    }

    /// The slips that are `wanted`, in the order in which to try them.
    fn in_order(&self, wanted: impl Fn(&SourceEdit) -> bool) -> VecDeque<SourceEdit> {
        let turn = |edit: &SourceEdit| {
            let probed =
                self.spectrum.iter().filter(|probe| probe.0.contains(&edit.offset())).min_by_key(|probe| probe.0.len());
            let aside = probed.is_some_and(|probe| !probe.2)
                && self.submission.recording.violations == 0
                && edit.splices.len() == 1
                && !edit.splices[0].0.is_empty();
            let delays = [self.schemata.needs_build(edit)?, aside];
            Some(edit.cost + DELAYS.iter().zip(delays).filter(|delay| delay.1).map(|delay| delay.0).sum::<f32>())
        };
        let mut turns: Vec<_> = self
            .slips
            .iter()
            .filter(|edit| edit.cost.is_finite() && wanted(edit))
            .filter_map(|edit| Some((turn(edit)?, edit)))
            .collect();
        turns.sort_by(|a, b| a.0.total_cmp(&b.0));
        turns.into_iter().map(|turn| turn.1.clone()).collect()
    }

    fn run_with(&self, schemata: &Schemata, edits: &[SourceEdit], tolerated: u32) -> Vec<Option<Delta>> {
        self.control
            .each(edits, |edit| schemata.run(edit, tolerated, self.control).filter(|delta| delta.z_star <= self.top))
    }

    /// Runs `edits`, and keeps those that do something new.
    fn run(&mut self, edits: Vec<SourceEdit>, pool: &Pool) {
        self.runs += edits.len();
        let deltas = self.run_with(&self.schemata, &edits, self.submission.recording.violations);
        self.keep(edits, deltas, pool);
    }

    fn keep(&mut self, edits: Vec<SourceEdit>, deltas: Vec<Option<Delta>>, pool: &Pool) {
        let mut ran: Vec<(SourceEdit, Delta)> =
            edits.into_iter().zip(deltas).filter_map(|(edit, delta)| Some((edit, delta?))).collect();
        ran.sort_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
        let changes =
            |delta: &Delta| !delta.entries.is_empty() || delta.violations < self.submission.recording.violations;
        ran.retain(|(_, delta)| changes(delta) && self.seen.insert(FxBuildHasher.hash_one(delta)));
        let grades = Control::map(&mut Runner::each(self.top, self.control), &ran, |runner, (_, delta)| {
            self.judge.grade(&pool.base, &[delta], runner)
        });
        let kept: usize = self.tried.iter().map(|tried| tried.delta.entries.len()).sum();
        let all =
            ran.into_iter().zip(grades).map(|((edit, delta), grade)| Tried { edit, delta, grade, offered: false });
        self.tried.extend(all.filter(|tried| kept < MOST_KEPT || tried.grade.merit() > 0.0));
    }

    /// Judges every edit afresh, since there are new counterexamples.
    pub fn learn(&mut self, pool: &Pool, counterexamples: &[Maze]) {
        let mut runners = Runner::each(self.top, self.control);
        self.judge.add(&pool.base, counterexamples.iter().copied().take(4), &mut runners[0]);
        let grades = Control::map(&mut runners, &self.tried, |runner, tried| {
            self.judge.grade(&pool.base, &[&tried.delta], runner)
        });
        self.tried.iter_mut().zip(grades).for_each(|(tried, grade)| tried.grade = grade);
    }

    /// The edits that help most, one for each place.
    fn best(&self) -> Vec<usize> {
        let lawful =
            |tried: &Tried| if tried.delta.violations < self.submission.recording.violations { 1.0 } else { 0.0 };
        let merit = |&index: &usize| {
            lawful(&self.tried[index]) + self.tried[index].grade.merit() - self.tried[index].edit.cost / 40.0
        };
        let mut best: Vec<usize> = (0..self.tried.len())
            .filter(|&index| lawful(&self.tried[index]) + self.tried[index].grade.merit() > 0.0)
            .collect();
        best.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        let mut places = FxHashSet::default();
        best.retain(|&index| places.insert(self.tried[index].edit.offset()));
        best
    }

    /// Brings forward every edit of the lines on which some edit has helped most. That waits until the
    /// likeliest slips have been run, since an odd edit of a good line may pass too.
    fn follow_leads(&mut self) {
        let code = &self.submission.code;
        let helping = self.best().into_iter().map(|index| &self.tried[index]).filter(|tried| tried.grade.mended > 0.0);
        let line = |tried: &Tried| code.lines_around(tried.edit.offset()..tried.edit.offset());
        let lines: Vec<_> = helping.take(LEADS).map(line).collect();
        let is_lead = |edit: &SourceEdit| {
            lines.iter().any(|line| line.contains(&edit.offset())) && self.schemata.needs_build(edit) == Some(false)
        };
        let mut leads = VecDeque::new();
        for stage in self.stages.iter_mut().filter(|_| self.runs >= RUNS_BEFORE_LEADS) {
            if let Stage::Run(waiting) = stage {
                let (ahead, rest): (VecDeque<_>, _) = std::mem::take(waiting).into_iter().partition(is_lead);
                leads.extend(ahead);
                *waiting = rest;
            }
        }
        if !leads.is_empty() {
            self.stages.push_front(Stage::Run(leads));
        }
    }

    /// Edits in different places mostly add up, so pairs are tried on the simulator alone.
    fn pairs(&self, pool: &Pool) -> Vec<[usize; 2]> {
        let (base, indices) = (&pool.base, (0..self.tried.len()).collect::<Vec<usize>>());
        let found = Control::map(&mut Runner::each(self.top, self.control), &indices, |runner, &a| {
            let first = &self.tried[a].delta;
            let (test, reads) = self
                .judge
                .first_failure(runner, |view| answer(base, &[first], view))
                .filter(|_| !self.control.stopped())?;
            let completes = |&b: &usize| {
                let second = &self.tried[b].delta;
                let both = |view| answer(base, &[first, second], view);
                runner.forget();
                b != a
                    && touches(second, &reads)
                    && runner.run(&test.course.maze, both).passed()
                    && self.judge.first_failure(runner, both).is_none()
            };
            Some(indices.iter().copied().filter(completes).take(3).map(|b| [a, b]).collect::<Vec<_>>())
        });
        let mut pairs = found.into_iter().flatten().flatten().collect::<Vec<_>>();
        pairs.sort_by(|a, b| self.cost(a).total_cmp(&self.cost(b)));
        pairs.truncate(12);
        pairs
    }

    fn cost(&self, indices: &[usize]) -> f32 {
        indices.iter().map(|&index| self.tried[index].edit.cost).sum()
    }

    /// Builds `edits` by themselves, and runs them until one passes.
    fn run_apart(&mut self, mut edits: Vec<SourceEdit>, pool: &Pool) {
        let schemata = Schemata::build(self.submission, &edits, self.control);
        edits.retain(|edit| schemata.needs_build(edit) == Some(false));
        for batch in edits.chunks(BATCH) {
            if self.perfect().is_empty() {
                let deltas = self.run_with(&schemata, batch, self.submission.recording.violations);
                self.keep(batch.to_vec(), deltas, pool);
            }
        }
    }

    fn offer(&mut self, indices: &[usize]) -> Offer {
        let edit = |&index: &usize| {
            let tried = &mut self.tried[index];
            tried.offered = true;
            // A second edit costs more than the difference between any two kinds.
            Edit {
                entries: tried.delta.entries.iter().copied().collect(),
                cost: 10 + (2.0 * tried.edit.cost) as u32,
                origin: Origin::Source(index),
            }
        };
        Offer { edits: indices.iter().map(edit).collect() }
    }

    /// The cheapest edits not yet offered that pass every sampled maze.
    fn perfect(&self) -> Vec<usize> {
        let is_new = |&index: &usize| {
            Some(&self.tried[index])
                .is_some_and(|tried| !tried.offered && tried.grade.is_perfect() && tried.delta.violations == 0)
        };
        let mut perfect: Vec<usize> = (0..self.tried.len()).filter(is_new).collect();
        perfect.sort_by(|&a, &b| self.cost(&[a]).total_cmp(&self.cost(&[b])));
        perfect.truncate(4);
        perfect
    }

    pub fn is_exhausted(&self) -> bool {
        self.stages.is_empty() && self.perfect().is_empty()
    }

    /// The lines on which edits help most, and after them those that the failing runs depend on most.
    pub fn suspects(&self, chosen: &[usize]) -> Vec<Suspect> {
        let line = |offset| self.submission.code.line_of(offset);
        let helping = self.tried.iter().enumerate().flat_map(|(index, tried)| {
            let merit = f64::from(tried.grade.merit() / 1.25 - tried.edit.cost / 60.0)
                * if tried.delta.violations > 0 { 0.3 } else { 0.95 };
            let score = if chosen.contains(&index) { 1.0 } else { merit };
            tried.edit.splices.iter().map(move |splice| (line(splice.0.start), score))
        });
        ranked(helping.chain(self.spectrum.iter().map(|probe| (line(probe.0.start), 0.3 * probe.1))))
    }
}

impl Candidates for SourceEdits<'_> {
    /// Does one stage, or one batch of it.
    fn offers(&mut self, pool: &Pool, _: &Suspects) -> Vec<Offer> {
        let mut sets: Vec<Vec<usize>> = Vec::new();
        match self.perfect().is_empty().then(|| self.stages.pop_front()).flatten() {
            None => {}
            Some(Stage::Run(mut waiting)) => {
                let mut work = 0;
                let mut fits = |edit: &SourceEdit| {
                    work += if self.schemata.needs_build(edit) == Some(true) { BUILD } else { 1 };
                    work <= BATCH + BUILD
                };
                let count = waiting.iter().take_while(|edit| fits(edit)).count();
                self.run(waiting.drain(..count).collect(), pool);
                if !waiting.is_empty() {
                    self.stages.push_front(Stage::Run(waiting));
                }
                self.follow_leads();
            }
            Some(Stage::Pairs) => {
                sets.extend(self.pairs(pool).into_iter().map(Vec::from));
                sets.extend(self.best().into_iter().take(12).map(|index| vec![index]));
            }
            Some(Stage::Guards(from)) => {
                let before = self.tried.len();
                self.run(self.conditions(from, pool), pool);
                self.synthesised.extend(before..self.tried.len());
            }
            Some(Stage::Terms) => self.run_terms(pool),
            Some(Stage::After(rank)) => {
                let single =
                    |&index: &usize| self.slips.iter().any(|slip| slip.splices == self.tried[index].edit.splices);
                if let Some(first) =
                    self.best().into_iter().filter(single).nth(rank).map(|index| &self.tried[index].edit)
                {
                    // The second edit is one of the likelier kinds, and needs no build of its own.
                    let seconds = self.in_order(|edit| edit.cost < LIKELY[0]).into_iter();
                    let both = seconds.map(|second| first.and(&second, first.cost + second.cost + 5.0));
                    self.run_apart(both.collect(), pool);
                }
            }
        }
        sets.extend(self.perfect().into_iter().map(|index| vec![index]));
        sets.iter().map(|indices| self.offer(indices)).collect()
    }
}
