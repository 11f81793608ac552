//! `improve`: mends, completes and shrinks, as the table needs, for the most points.

use super::complete::complete;
use super::kept::Kept;
use super::minimize::{Reduction, minimize_keeping};
use super::repair::repair_for;
use crate::control::Control;
use crate::document::{Document, Format};
use crate::engine::{Clock, Editing, Effort, Found, LineEdit, Request, Search, Status, StopReason, Synthesis};
use crate::error::{Error, Result};
use crate::meter::CORE_SECOND;
use crate::model::Class;
use crate::sim::Outcome;
use crate::verify::{Grading, Scope, Score, score_on};
use serde::{Deserialize, Serialize};

/// One gain.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stage {
    /// What was done.
    pub stage: String,
    /// The total after it.
    pub points: u32,
    /// Z\* after it.
    pub z_star: u8,
}

/// The result of `improve`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Improvement {
    /// `Undecided` if no table was found that earns any points, or that wins the subtask that was asked for.
    pub status: Status,
    /// The best table, which is the input if nothing was gained, and its score.
    pub answer: Option<(Document, Score)>,
    /// The input, and then each gain.
    pub stages: Vec<Stage>,
    /// The lines of the source that the mending changed.
    pub edits: Vec<LineEdit>,
    /// What was changed and what is known, a sentence each.
    pub notes: Vec<String>,
    /// Without an answer: why. With one: why the search for more points was cut short, if it was.
    pub reason: Option<StopReason>,
    /// What it cost.
    pub effort: Effort,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct Saved {
    #[serde(flatten)]
    best: Kept,
    stages: Vec<Stage>,
    notes: Vec<String>,
    #[serde(default)]
    edits: Vec<LineEdit>,
}

/// One way to more points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Move {
    /// Repair a table that fails `general`, or the task's usual class. A repair can stray, so each try has another seed.
    Mend { attempt: u64 },
    /// Add a clean-up to a table that earns `partial`, in few colours.
    Complete,
    /// Repair a table that earns `partial`, which may have a clean-up with a slip in it.
    MendCleanUp,
    /// Give a table that passes fewer colours.
    Shrink,
    /// Repair a table for one more subtask, keeping those that it has.
    Win(Class),
}

/// The moves in order, each with the work that it may take. One that does not suit the table is left out.
const PLAN: [(Move, u64); 12] = [
    (Move::Mend { attempt: 0 }, 200 * CORE_SECOND),
    (Move::Complete, u64::MAX),
    (Move::MendCleanUp, 200 * CORE_SECOND),
    (Move::Shrink, u64::MAX),
    (Move::Win(Class::Open), 60 * CORE_SECOND),
    (Move::Win(Class::TwoRow), 60 * CORE_SECOND),
    (Move::Win(Class::Monotone), 60 * CORE_SECOND),
    (Move::Win(Class::Tree), 60 * CORE_SECOND),
    (Move::Mend { attempt: 1 }, u64::MAX),
    (Move::Complete, u64::MAX),
    (Move::MendCleanUp, u64::MAX),
    (Move::Shrink, u64::MAX),
];

/// The same where one subtask is asked for.
fn plan_for(class: Class) -> [(Move, u64); 2] {
    [(Move::Complete, 300 * CORE_SECOND), (Move::Win(class), u64::MAX)]
}

struct Improver<'a> {
    search: Search<'a>,
    request: &'a Request,
    format: Option<Format>,
    /// The one subtask to win, if the aim is not the total.
    aim: Option<Class>,
    best: Document,
    score: Score,
    result: Improvement,
    keep: &'a mut dyn FnMut(&Document, &Score) -> Result<()>,
}

impl Improver<'_> {
    /// Takes `found` if it scores more and loses no subtask, or is the same score better put.
    fn gain(&mut self, found: &Found, stage: &str) -> Result<()> {
        let document = found.document();
        let shown = Score::of_verified(found.verified()).filter(|score| score.z_star == document.table().z_star());
        let Some(score) =
            shown.or_else(|| score_on(document.table(), &self.score.task.into(), &self.search.clock.whole))
        else {
            return Ok(());
        };
        let z_star = document.table().z_star();
        let in_words = |document: &Document| document.rule_file().is_some();
        let is_plainer = score.points == self.score.points && in_words(&self.best) && !in_words(document);
        if score.points < self.score.points.max(1) || is_plainer || !score.lost_since(&self.score).is_empty() {
            return Ok(());
        } else if score.points > self.score.points {
            self.result.stages.push(Stage { stage: stage.into(), points: score.points, z_star });
        }
        (self.best, self.score) = (document.clone(), score);
        (self.keep)(&self.best, &self.score)?;
        self.remember()
    }

    fn remember(&mut self) -> Result<()> {
        let Improvement { stages, notes, edits, .. } = self.result.clone();
        self.search.journal.remember(|| serde_json::json!(Saved { best: Kept::of(&self.best), stages, notes, edits }))
    }

    /// Adds the notes of a search whose answer is the best table, and its effort in any case.
    fn account(&mut self, result: Synthesis) -> Result<()> {
        self.result.effort += result.effort;
        if result.answer.as_ref().is_some_and(|answer| answer.table() == self.best.table()) {
            // With full marks, it does not matter what is known about fewer colours.
            self.result.notes.extend_from_slice(if self.score.points == self.score.task.full_marks() {
                result.history()
            } else {
                &result.notes
            });
            self.result.edits.extend(result.edits);
            self.remember()?;
        }
        Ok(())
    }

    fn suits(&self, next: Move) -> bool {
        let (task, class) = (self.score.task, self.request.scope.class);
        let outcome = self.score.outcome(class);
        match next {
            Move::Mend { .. } => outcome > Some(Outcome::Partial),
            Move::Complete => outcome == Some(Outcome::Partial) && task.is_contest(),
            Move::MendCleanUp => outcome == Some(Outcome::Partial),
            Move::Shrink => outcome == Some(Outcome::Pass) && self.best.table().z_star() > task.enough_colours(),
            Move::Win(class) => self.score.outcome(class) > Some(Outcome::Pass),
        }
    }

    /// What the journal calls making `next` on the best table.
    fn phase(&self, next: Move) -> String {
        format!("{next:?} {}", self.best.table().fingerprint())
    }

    fn run(&mut self, control: &Control) -> Result<()> {
        for (next, work) in self.aim.map_or(PLAN.to_vec(), |class| plan_for(class).to_vec()) {
            if !self.suits(next) || self.search.journal.has_spent(&self.phase(next)) || control.stopped() {
                continue;
            }
            let result = self.make(next, &control.within(work))?;
            let has_shrunk = next == Move::Complete && result.answer.is_some();
            self.account(result)?;
            // A search stops a little before the deadline, and one that did so is not done.
            if self.search.control.cut_short() {
                break;
            }
            self.search.journal.spend(&self.phase(if has_shrunk { Move::Shrink } else { next }));
            self.search.journal.save()?;
        }
        Ok(())
    }

    fn make(&mut self, next: Move, control: &Control) -> Result<Synthesis> {
        let (start, format) = (self.best.clone(), self.format);
        // Each gain of a shrinking changes the table, so its state is not filed under that.
        let part = if next == Move::Shrink { "Shrink".into() } else { self.phase(next) };
        let (class, enough) = (self.request.scope.class, self.score.task.enough_colours());
        // `general` takes in the other classes. For any other, those that are won must be kept.
        let keeping = |class| Scope { also: self.score.won(), ..self.request.scope.whole(class) };
        let mut scope = if class == Class::General { self.request.scope.whole(class) } else { keeping(class) };
        scope.also.retain(|&other| other != class);
        let request = Request { scope, checkpoint: self.request.checkpoint_for(&part), ..Request::default() };
        let is_cpp = format == Some(Format::Cpp);
        let editing = if is_cpp { Editing::SourceFirst } else { Editing::Table };
        let request = Request { editing: if is_cpp { Editing::Cases } else { Editing::Table }, ..request };
        match next {
            Move::Mend { attempt: 0 } | Move::MendCleanUp => self.mend(&Request { editing, ..request }, control),
            Move::Mend { attempt } => {
                self.mend(&request, &Control { seed: control.seed.wrapping_add(attempt), ..control.clone() })
            }
            Move::Win(_) if self.aim.is_some() => self.mend(&Request { editing, ..request }, control),
            Move::Win(class) => {
                let request =
                    Request { scope: keeping(class), rounds: Some(control.settings.keeping_rounds), ..request };
                self.mend(&request, control)
            }
            Move::Complete => {
                complete(&start, enough, format, &request, control, &mut |found, stage| self.gain(found, stage))
            }
            Move::Shrink => {
                let reduction = Reduction { enough, format, ..Reduction::default() };
                minimize_keeping(&start, reduction, &request, control, &mut |found| {
                    self.gain(found, "took fewer colours")
                })
            }
        }
    }

    /// Repairs the best table from its own entries alone.
    fn mend(&mut self, request: &Request, control: &Control) -> Result<Synthesis> {
        let result = repair_for(&self.best, request, control)?;
        if let Some(found) = &result.found {
            self.gain(found, &format!("repaired it for {}", request.scope.class))?;
        }
        Ok(result)
    }
}

/// Raises the score of `input` as far as it can, keeping its search and every subtask that
/// it has won. `keep` is given each gain at once, and `format` is the one that it will be saved in.
/// Of the request, only the checkpoint, the task and the class count. With a class other than the task's usual one,
/// the aim is to win that subtask.
pub fn improve(
    input: &Document,
    format: Option<Format>,
    request: &Request,
    control: &Control,
    keep: &mut dyn FnMut(&Document, &Score) -> Result<()>,
) -> Result<Improvement> {
    if input.holes() > 0 {
        return Err(Error::Usage("the table has holes; `fill` them first".into()));
    }
    let (task, class) = (request.scope.task, request.scope.class);
    if !task.classes().contains(&class) {
        return Err(Error::Usage(format!("the class {class} is no subtask of {}", task.name())));
    }
    let (aim, clock) = ((class != task.usual_class()).then_some(class), Clock::new(control));
    let search = request.begin("improve", Some(input), &clock)?;
    let (mut best, mut result) = (input.clone(), Improvement::default());
    if let Ok(saved) = serde_json::from_value::<Saved>(search.journal.gains().clone()) {
        best = saved.best.document(input, control)?;
        (result.stages, result.notes, result.edits) = (saved.stages, saved.notes, saved.edits);
    }
    search.announce("scoring the input", None);
    // The grader gives nothing to a submission that violates its protocol.
    let is_refused = best.submission().is_some_and(|read| read.recording.violations > 0 && read.table == *best.table());
    let (table, grading) =
        (if is_refused { Default::default() } else { best.table().clone() }, Grading { thorough: true, ..task.into() });
    let Some(score) = score_on(&table, &grading, &clock.whole) else {
        return Ok(Improvement { reason: Some(search.stop_reason()), effort: search.effort(), ..result });
    };
    if result.stages.is_empty() {
        result.stages.push(Stage { stage: "the input".into(), points: score.points, z_star: best.table().z_star() });
    }
    let mut improver = Improver { search, request, format, aim, best, score, result, keep };
    improver.run(control)?;
    let Improver { search, best, score, mut result, .. } = improver;
    result.effort += search.effort();
    if score.points == 0 || aim.is_some_and(|class| !score.won().contains(&class)) {
        return Ok(Improvement { status: Status::Undecided, reason: Some(search.stop_reason()), ..result });
    }
    result.reason =
        (search.control.stopped() && aim.is_none() && score.points < task.full_marks()).then(|| search.stop_reason());
    Ok(Improvement { status: Status::Ok, answer: Some((best, score)), ..result })
}
