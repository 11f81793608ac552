//! Runs the edits of a submission, from the likeliest kind to the least.

use super::judge::{Grade, Judge};
use crate::control::Control;
use crate::engine::Suspect;
use crate::propose::repair::candidate::SourceChange;
use crate::propose::repair::suspects::{ranked, suspicion};
use crate::propose::repair::trial::Trial;
use crate::settings::Heuristic;
use crate::sorting::Sort;
use crate::source::edits::{Editor, Guard, Role, SourceEdit, guards, slips};
use crate::source::{Delta, Schemata, Submission};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

/// The edits that are built together. The compiler takes far longer for one large build than for its parts.
const A_BUILD: usize = 400;
pub(super) const GUARDS_A_BUILD: usize = 350;
/// The edits that are run between two looks at the results. One that takes a build of its own counts as [`BUILD`].
const BATCH: usize = 48;
const BUILD: usize = 24;
/// What is added to the cost, for the order of trying, of an edit that takes a build of its own,
/// and of one whose code some failing run does not depend on.
const BUILD_DELAY: f32 = 1.5;
const ASIDE_DELAY: f32 = 6.0;
/// Edits that cost less are tried before any condition is searched for: those behind a switch, and those that take a build.
const LIKELY_SWITCHED: f32 = 6.6;
const LIKELY_BUILT: f32 = 3.9;
/// How many of the most helpful edits have their lines brought forward.
const LEADS: usize = 3;
/// How many of the best edits are each followed by every other.
const FIRST_HALVES: usize = 8;
/// The most entries that the deltas kept for joining may hold together.
const MOST_KEPT: usize = 60_000_000;

/// An edit that has been run.
pub struct Mutant {
    pub edit: SourceEdit,
    pub change: SourceChange,
    grade: Grade,
    /// Whether Z3 chose its condition.
    pub by_solver: bool,
}

enum Stage<'a> {
    /// Build the first of these, and run them.
    Build(VecDeque<SourceEdit>),
    /// Run these a batch at a time.
    Run(VecDeque<SourceEdit>, Schemata<'a>),
    /// From here on, the search may join edits.
    Join,
    /// Find conditions for the guards from this one on.
    Guards(usize),
    Terms,
    /// Run every likely edit on top of the one that ranks here, since one slip can hide what mending another does.
    After(usize),
}

/// Code that was switched off, to see which runs depend on it.
struct Probed {
    range: Range<usize>,
    suspicion: f64,
    in_every_failure: bool,
}

/// What speaks for a line being the faulty one; each number is from 0 to 1.
#[derive(Default)]
struct LineEvidence {
    is_chosen: bool,
    help: f64,
    suspicion: f64,
}

pub struct Mutants<'a> {
    pub(super) submission: &'a Submission,
    pub(super) editor: Editor<'a>,
    pub(super) control: &'a Control,
    pub(super) top: u8,
    pub(super) guards: Vec<Guard<'a>>,
    pub judge: Judge,
    slips: Vec<SourceEdit>,
    stages: VecDeque<Stage<'a>>,
    /// Those that did something new; of two edits that do the same, the likelier is kept.
    pub kept: Vec<Mutant>,
    seen: FxHashSet<u64>,
    probed: Vec<Probed>,
    /// Whether the likely edits have all been run by themselves.
    pub may_join: bool,
}

impl<'a> Mutants<'a> {
    pub fn new(
        submission: &'a Submission,
        editor: Editor<'a>,
        top: u8,
        judge: Judge,
        control: &'a Control,
    ) -> Mutants<'a> {
        let slips = slips(&editor);
        let mut mutants = Mutants {
            submission,
            guards: guards(&editor),
            editor,
            control,
            top,
            judge,
            slips,
            stages: VecDeque::new(),
            kept: Vec::new(),
            seen: FxHashSet::default(),
            probed: Vec::new(),
            may_join: false,
        };
        mutants.localise();
        let (likely, unlikely) = mutants
            .in_order()
            .into_iter()
            .partition(|edit| edit.cost < if edit.alternatives.is_empty() { LIKELY_BUILT } else { LIKELY_SWITCHED });
        let stages = &mut mutants.stages;
        stages.extend([Stage::Build(likely), Stage::Join, Stage::Guards(0), Stage::Terms, Stage::Build(unlikely)]);
        stages.extend([Stage::After(0), Stage::After(1), Stage::Guards(GUARDS_A_BUILD)]);
        stages.extend((2..FIRST_HALVES).map(Stage::After));
        stages.extend((2..5).map(|build| Stage::Guards(build * GUARDS_A_BUILD)));
        mutants
    }

    /// Does one stage, or one batch of it. Returns false if none is left.
    pub fn advance(&mut self, trial: &mut Trial) -> bool {
        let Some(stage) = self.stages.pop_front() else { return false };
        match stage {
            Stage::Build(mut edits) => {
                let later = edits.split_off(edits.len().min(A_BUILD));
                if !later.is_empty() {
                    self.stages.push_front(Stage::Build(later));
                }
                self.run_next(edits);
            }
            Stage::Run(mut waiting, schemata) => {
                let (mut work, mut batch) = (0, Vec::new());
                while let Some(edit) = waiting.pop_front() {
                    work += if schemata.needs_build(&edit) == Some(true) { BUILD } else { 1 };
                    batch.push(edit);
                    if work >= BATCH {
                        break;
                    }
                }
                let ran = self.run(&schemata, batch);
                self.keep(ran, false, trial);
                if waiting.is_empty() {
                    self.follow_leads();
                } else {
                    self.stages.push_front(Stage::Run(waiting, schemata));
                }
            }
            Stage::Join => self.may_join = true,
            Stage::Guards(from) => {
                let edits = self.conditions(from);
                let ran = self.run(&self.built(&edits), edits);
                self.keep(ran, true, trial);
            }
            Stage::Terms => self.stages.push_front(Stage::Build(self.single_terms().into())),
            Stage::After(rank) => {
                let is_slip = |mutant: &&Mutant| self.slips.iter().any(|slip| slip.splices == mutant.edit.splices);
                if let Some(Mutant { edit: first, .. }) = self.best().into_iter().filter(is_slip).nth(rank) {
                    let seconds = self.in_order().into_iter().filter(|edit| edit.cost < LIKELY_SWITCHED);
                    let pairs = seconds.map(|second| first.and(&second, first.cost + second.cost + 5.0));
                    self.stages.push_front(Stage::Build(pairs.filter(|pair| !pair.alternatives.is_empty()).collect()));
                }
            }
        }
        true
    }

    fn built<'e>(&self, edits: impl IntoIterator<Item = &'e SourceEdit>) -> Schemata<'a> {
        let switched = edits.into_iter().filter(|_| self.control.settings.uses(Heuristic::Schemata));
        Schemata::build(self.submission, switched, self.control)
    }

    /// Builds `edits`, and makes running them the next stage. An unlikely edit that turns out to take
    /// a build of its own waits for all else.
    fn run_next(&mut self, mut edits: VecDeque<SourceEdit>) {
        let schemata = self.built(&edits);
        edits.retain(|edit| schemata.needs_build(edit).is_some());
        let is_as_planned = |edit: &SourceEdit| {
            edit.cost < LIKELY_BUILT || edit.alternatives.is_empty() || schemata.needs_build(edit) == Some(false)
        };
        let (now, mut last): (VecDeque<_>, VecDeque<_>) = edits.into_iter().partition(is_as_planned);
        last.retain(|edit| edit.cost < LIKELY_SWITCHED);
        self.stages.push_back(Stage::Run(last, self.built([])));
        self.stages.push_front(Stage::Run(now, schemata));
    }

    /// Disables each statement and forces each condition, to see which runs depend on it.
    fn localise(&mut self) {
        let mut probes: Vec<&SourceEdit> = self.slips.iter().filter(|edit| edit.role != Role::Plain).collect();
        let schemata = self.built(probes.iter().copied());
        probes.retain(|probe| schemata.needs_build(probe) == Some(false));
        let readers = self.control.each(&probes, |probe| {
            let delta = schemata.run(probe, u32::MAX / 2, self.control).ok()?;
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
            let [failing, passing] =
                [0, 1].map(|kind| readers.iter().flat_map(|(runs, _)| &runs[kind]).collect::<BTreeSet<&usize>>().len());
            let failures = self.judge.failing.len();
            // Code that has served for long is less suspect than code that is first needed just before the end.
            let lateness = readers.iter().map(|probe| probe.1).fold(0.0, f64::max);
            let suspicion = suspicion(failing, failures, passing) * (1.0 + lateness) / 2.0;
            self.probed.push(Probed { range: start..end, suspicion, in_every_failure: failing == failures });
        }
    }

    /// The slips, in the order in which to try them.
    fn in_order(&self) -> VecDeque<SourceEdit> {
        let turn = |edit: &SourceEdit| {
            let around = self.probed.iter().filter(|probed| probed.range.contains(&edit.offset()));
            let aside = around.min_by_key(|probed| probed.range.len()).is_some_and(|probed| !probed.in_every_failure)
                && self.submission.recording.violations == 0
                && matches!(&edit.splices[..], [(replaced, _)] if !replaced.is_empty());
            edit.cost + BUILD_DELAY * f32::from(edit.alternatives.is_empty()) + ASIDE_DELAY * f32::from(aside)
        };
        let possible = self.slips.iter().filter(|edit| edit.cost.is_finite());
        let mut turns: Vec<(f32, &SourceEdit)> = possible.map(|edit| (turn(edit), edit)).collect();
        turns.order_by(|a, b| a.0.total_cmp(&b.0));
        turns.into_iter().map(|(_, edit)| edit.clone()).collect()
    }

    /// The edits that leave a table, each with what it changes.
    fn run(&self, schemata: &Schemata, edits: Vec<SourceEdit>) -> Vec<(SourceEdit, Option<Delta>)> {
        let tolerated = self.submission.recording.violations;
        let deltas = self.control.each(&edits, |edit| schemata.run(edit, tolerated, self.control).ok());
        edits.into_iter().zip(deltas).collect()
    }

    fn keep(&mut self, mut ran: Vec<(SourceEdit, Option<Delta>)>, by_solver: bool, trial: &mut Trial) {
        ran.order_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
        let has_room = self.kept.iter().map(|mutant| mutant.change.delta.entries.len()).sum::<usize>() < MOST_KEPT;
        for (edit, delta) in ran {
            let Some(delta) = delta.filter(|delta| delta.z_star <= self.top) else { continue };
            let changes = !delta.entries.is_empty() || delta.violations < self.submission.recording.violations;
            if changes && self.seen.insert(FxBuildHasher.hash_one(&delta)) {
                let change = SourceChange { number: self.kept.len(), delta: Arc::new(delta) };
                let grade = self.judge.grade(&change, trial);
                if has_room || grade.merit() > 0.0 {
                    self.kept.push(Mutant { edit, change, grade, by_solver });
                }
            }
        }
    }

    /// Judges every edit afresh, for when the judge has new mazes.
    pub fn regrade(&mut self, trial: &mut Trial) {
        for mutant in &mut self.kept {
            mutant.grade = self.judge.grade(&mutant.change, trial);
        }
    }

    /// The edits that help most, one for each place.
    fn best(&self) -> Vec<&Mutant> {
        let violations = self.submission.recording.violations;
        let help = |mutant: &Mutant| f32::from(mutant.change.delta.violations < violations) + mutant.grade.merit();
        let merit = |mutant: &Mutant| help(mutant) - mutant.edit.cost / 40.0;
        let mut best: Vec<&Mutant> = self.kept.iter().filter(|mutant| help(mutant) > 0.0).collect();
        best.order_by(|a, b| merit(b).total_cmp(&merit(a)));
        let mut places = FxHashSet::default();
        best.retain(|mutant| places.insert(mutant.edit.offset()));
        best
    }

    /// Brings forward every edit of the lines on which some edit has helped most. That waits until a
    /// whole build has been run, since an odd edit of a good line may pass too.
    fn follow_leads(&mut self) {
        let helping = self.best().into_iter().filter(|mutant| mutant.grade.mended > 0.0).take(LEADS);
        let line = |mutant: &Mutant| self.submission.code.lines_around(mutant.edit.offset()..mutant.edit.offset());
        let lines: Vec<Range<usize>> = helping.map(line).collect();
        let is_lead =
            |edit: &SourceEdit| lines.iter().any(|line| line.contains(&edit.offset())) && !edit.alternatives.is_empty();
        let mut leads = VecDeque::new();
        for stage in &mut self.stages {
            if let Stage::Build(waiting) = stage {
                let (ahead, rest): (VecDeque<_>, _) = std::mem::take(waiting).into_iter().partition(is_lead);
                leads.extend(ahead);
                *waiting = rest;
            }
        }
        if !leads.is_empty() {
            self.stages.push_front(Stage::Build(leads));
        }
    }

    /// The lines of the `chosen` edits come first. Any other scores by its most helpful edit, and by how much the
    /// failing runs depend on it. What an edit breaks does not count: a near miss on the faulty line breaks much.
    ///
    /// An edit of cost 6 that mends half the failing mazes and leaves the rest as they are helps by
    /// (0.5 + 0.25 × 0.5) / 1.25 − 0.1 = 0.4. With a suspicion of 0.8, its line scores 0.7 × 0.4 + 0.25 × 0.8 = 0.48.
    pub fn suspects(&self, chosen: &[usize]) -> Vec<Suspect> {
        let line = |offset| self.submission.code.line_of(offset);
        let mut evidence: BTreeMap<usize, LineEvidence> = BTreeMap::new();
        for probed in &self.probed {
            let known = evidence.entry(line(probed.range.start)).or_default();
            known.suspicion = known.suspicion.max(probed.suspicion);
        }
        for Mutant { edit, change, grade, .. } in &self.kept {
            let trust = if change.delta.violations > 0 { 0.3 } else { 1.0 };
            let help = trust * f64::from(grade.gain() / 1.25 - edit.cost / 60.0);
            for (range, _) in &edit.splices {
                let known = evidence.entry(line(range.start)).or_default();
                known.help = known.help.max(help);
                known.is_chosen |= chosen.contains(&change.number);
            }
        }
        let score = |known: LineEvidence| if known.is_chosen { 1.0 } else { 0.7 * known.help + 0.25 * known.suspicion };
        ranked(evidence.into_iter().map(|(line, known)| (line, score(known))))
    }
}
