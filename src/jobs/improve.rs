//! `improve`: mends, completes and shrinks, as the table needs, for the most contest points.

use super::complete::complete;
use super::minimize::{Reduction, minimize_keeping};
use super::repair::repair_for;
use crate::control::Control;
use crate::document::{Document, Format};
use crate::engine::{Clock, Editing, Effort, Found, LineEdit, Request, Search, Status, StopReason, Synthesis};
use crate::error::{Error, Result};
use crate::format::tbl;
use crate::model::Class;
use crate::sim::Outcome;
use crate::source::Submission;
use crate::verify::{Scope, Score, score};
use serde::{Deserialize, Serialize};

/// No lower Z\* earns more.
const FULL_MARKS: u8 = 6;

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
    /// `Ok` with an answer; `Undecided` if time ran out before even the input was scored.
    pub status: Status,
    /// The best table, which is the input if nothing was gained, and its score.
    pub answer: Option<(Document, Score)>,
    /// The input, and then each gain.
    pub stages: Vec<Stage>,
    /// The lines of the source that the mending changed.
    pub edits: Vec<LineEdit>,
    /// What was changed and what is known, a sentence each.
    pub notes: Vec<String>,
    /// Why the search for more points was cut short, if it was.
    pub reason: Option<StopReason>,
    /// What it cost.
    pub effort: Effort,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct Saved {
    table: String,
    /// The bytes of the C++, while that states the table.
    code: Option<Vec<u8>>,
    stages: Vec<Stage>,
    notes: Vec<String>,
}

struct Improver<'a> {
    search: Search<'a>,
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
        let Some(score) = shown.or_else(|| score(document.table(), false, &self.search.clock.whole)) else {
            return Ok(());
        };
        let z_star = document.table().z_star();
        let in_words = |document: &Document| document.rule_file().is_some();
        let is_plainer = score.points == self.score.points && in_words(&self.best) && !in_words(document);
        if score.points < self.score.points || is_plainer || !score.lost_since(&self.score).is_empty() {
            return Ok(());
        } else if score.points > self.score.points {
            self.result.stages.push(Stage { stage: stage.into(), points: score.points, z_star });
        }
        (self.best, self.score) = (document.clone(), score);
        (self.keep)(&self.best, &self.score)?;
        self.remember()
    }

    fn remember(&mut self) -> Result<()> {
        let code =
            self.best.submission().filter(|read| read.table == *self.best.table()).map(|read| read.code.bytes.clone());
        let (stages, notes) = (self.result.stages.clone(), self.result.notes.clone());
        self.search.journal.remember(|| {
            serde_json::json!(Saved { table: tbl::print(self.best.table(), &Default::default()), code, stages, notes })
        })
    }

    /// Adds the notes of a search whose answer is the best table, and its effort in any case.
    fn account(&mut self, result: Synthesis) -> Result<()> {
        self.result.effort += result.effort;
        if result.answer.as_ref().is_some_and(|answer| answer.table() == self.best.table()) {
            // With full marks, it does not matter what is known about fewer colours.
            self.result.notes.extend_from_slice(if self.score.points == 100 {
                result.history()
            } else {
                &result.notes
            });
            self.result.edits.extend(result.edits);
        }
        self.remember()
    }

    fn general(&self) -> Outcome {
        self.score.subtasks[Class::General as usize].outcome
    }

    /// Repairs for `class` and those that are won, from the table's own entries alone.
    fn mend(&mut self, class: Class, editing: Editing, control: &Control) -> Result<()> {
        let also = if class == Class::General { Vec::new() } else { self.score.won() };
        let rounds = (class != Class::General).then_some(control.settings.keeping_rounds);
        let request = Request { scope: Scope { also, ..class.into() }, editing, rounds, ..Request::default() };
        let result = repair_for(&self.best, &request, control)?;
        if let Some(found) = &result.found {
            self.gain(found, &format!("repaired it for {class}"))?;
        }
        self.account(result)
    }

    fn run(&mut self, format: Option<Format>, control: &Control) -> Result<()> {
        let editing = if format == Some(Format::Cpp) { Editing::SourceFirst } else { Editing::Table };
        self.aim_at_general(format, editing, 0.5, control)?;
        for class in [Class::Open, Class::TwoRow, Class::Monotone, Class::Tree] {
            if !self.score.won().contains(&class) {
                self.mend(class, Editing::Table, &control.for_share(0.4))?;
            }
        }
        // A repair can stray, so the time that the smaller classes left goes to one with another seed.
        if self.general() > Outcome::Partial && !control.stopped() {
            let mut again = control.clone();
            again.seed = control.seed.wrapping_add(1);
            self.aim_at_general(format, Editing::Table, 1.0, &again)?;
        }
        Ok(())
    }

    /// Mends, completes and shrinks for `general`. A repair gets `share` of the time that is left.
    fn aim_at_general(
        &mut self,
        format: Option<Format>,
        editing: Editing,
        share: f64,
        control: &Control,
    ) -> Result<()> {
        let request = Request::default();
        if self.general() > Outcome::Partial {
            self.mend(Class::General, editing, &control.for_share(share))?;
        }
        if self.general() == Outcome::Partial {
            let start = self.best.clone();
            let gain = &mut |found: &Found, stage: &str| self.gain(found, stage);
            let result = complete(&start, FULL_MARKS, format, &request, control, gain)?;
            let completed = result.answer.is_some();
            self.account(result)?;
            if completed {
                return Ok(());
            }
            // It may have a clean-up of its own with a slip in it.
            self.mend(Class::General, editing, &control.for_share(share))?;
        }
        if self.general() == Outcome::Pass && self.best.table().z_star() > FULL_MARKS {
            let (start, reduction) =
                (self.best.clone(), Reduction { enough: FULL_MARKS, format, ..Reduction::default() });
            let keep = &mut |found: &Found| self.gain(found, "took fewer colours");
            let result = minimize_keeping(&start, reduction, &request, control, keep)?;
            self.account(result)?;
        }
        Ok(())
    }
}

/// Raises the contest score of `input` as far as it can, keeping its search and every subtask that
/// it has won. `keep` is given each gain at once, and `format` is the one that it will be saved in.
/// Of the request, only the checkpoint counts.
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
    let clock = Clock::new(control);
    let search = request.begin("improve", Some(input), &clock)?;
    let (mut best, mut result) = (input.clone(), Improvement::default());
    if let Ok(saved) = serde_json::from_value::<Saved>(search.journal.gains.clone()) {
        best = match input.submission().zip(saved.code) {
            Some((read, code)) => Document::of_submission(Submission::of(read.code.with(code), control)?),
            None => tbl::parse("the checkpoint's table", &saved.table)?.0.into(),
        };
        (result.stages, result.notes) = (saved.stages, saved.notes);
    }
    search.announce("scoring the input", None);
    // The grader gives nothing to a submission that violates its protocol.
    let lawful = best.submission().is_none_or(|read| read.recording.violations == 0);
    let Some(score) = score(&if lawful { best.table().clone() } else { Default::default() }, true, &clock.whole) else {
        return Ok(Improvement { reason: Some(search.stop_reason()), effort: search.effort(), ..result });
    };
    if result.stages.is_empty() {
        result.stages.push(Stage { stage: "the input".into(), points: score.points, z_star: best.table().z_star() });
    }
    let mut improver = Improver { search, best, score, result, keep };
    improver.run(format, control)?;
    let Improver { search, best, score, mut result, .. } = improver;
    result.effort += search.effort();
    result.reason = (search.control.stopped() && score.points < 100).then(|| search.stop_reason());
    let answer = best
        .submission()
        .is_none_or(|read| read.recording.violations == 0 || read.table != *best.table())
        .then_some((best, score));
    Ok(Improvement { status: if answer.is_some() { Status::Ok } else { Status::Undecided }, answer, ..result })
}
