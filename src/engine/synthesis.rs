//! An [`Answer`] as the library hands it over.

use super::answer::{Answer, Effort, Found, Status, StopReason};
use super::problem::Provenance;
use super::search::Search;
use crate::document::Document;
use crate::model::Maze;
use crate::proof::Certificate;
use crate::rules::Amendments;
use crate::verify::Evidence;
use serde::{Deserialize, Serialize};

/// A line that may hold the fault.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suspect {
    /// Counted from 1.
    pub line: usize,
    /// From 0 to 1. Above a half, an edit to this line was seen to mend most failing mazes.
    pub score: f64,
}

/// A change to whole lines of a source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LineEdit {
    /// The first of the lines in the input, counted from 1.
    pub line: usize,
    /// The lines as they were, without the last one's ending.
    pub old: String,
    /// What takes their place.
    pub new: String,
}

/// The result of `fill`, `repair` or `minimize`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Synthesis {
    /// How it came out.
    pub status: Status,
    /// With `Ok`: the table, which passed verification.
    pub answer: Option<Document>,
    /// With `Ok`: why the answer is believed.
    pub evidence: Option<Evidence>,
    /// With `Proved`: no run of the answer takes more steps.
    pub step_bound: Option<u32>,
    /// With `Tested` on a class: why there is no proof.
    pub unproved: Option<String>,
    /// With `Undecided`: why. With `Ok`: why a search for something better was cut short, if it was.
    pub reason: Option<StopReason>,
    /// Without an answer: the table that came nearest, and the share of the search's mazes that it fails.
    pub attempt: Option<(Document, f64)>,
    /// With `Impossible`: the proof.
    pub certificate: Option<Certificate>,
    /// The smallest maze found that the input fails.
    pub counterexample: Option<Maze>,
    /// What found the answer.
    pub method: &'static str,
    /// Where its entries came from.
    pub provenance: Option<Provenance>,
    /// What it cost.
    pub effort: Effort,
    /// Further findings, a sentence each.
    pub notes: Vec<String>,
    /// Where one class was asked for: the total points of the input, and of the answer.
    pub points: Option<(u32, u32)>,
    /// For a repair in the source: the lines that changed.
    pub edits: Vec<LineEdit>,
    /// For a repair that found no edit of the source or the rules: the likeliest faulty lines first.
    pub suspects: Vec<Suspect>,
    /// With `Ok`: the answer, with what its check showed.
    pub(crate) found: Option<Found>,
    /// With `Impossible`: whether the counterexample reads nothing but entries that may not change.
    pub(crate) doomed: bool,
    /// How many of the last notes only sum up the search, and so do not outlast a later one.
    pub(crate) summing_up: usize,
    pub(crate) change: Option<Amendments>,
    /// For a repair, how many entries differ from the input's, and how many of those some run read.
    pub(crate) changed: Option<(usize, usize)>,
}

impl From<Found> for Synthesis {
    fn from(found: Found) -> Synthesis {
        let (answer, evidence) = (Some(found.document().clone()), found.verdict().evidence);
        Synthesis {
            status: Status::Ok,
            answer,
            evidence,
            step_bound: found.verdict().step_bound,
            unproved: found.verdict().unproved.clone(),
            method: found.method,
            found: Some(found),
            ..Synthesis::default()
        }
    }
}

impl From<Answer> for Synthesis {
    fn from(answer: Answer) -> Synthesis {
        match answer {
            Answer::Solved(found) => Synthesis::from(*found),
            Answer::Impossible(proof) => Synthesis {
                status: Status::Impossible,
                certificate: Some(proof.into_certificate()),
                ..Synthesis::default()
            },
            Answer::Undecided(reason) => Synthesis { reason: Some(reason), ..Synthesis::default() },
        }
    }
}

impl Synthesis {
    /// The notes on what was done to the table.
    pub(crate) fn history(&self) -> &[String] {
        &self.notes[..self.notes.len() - self.summing_up]
    }

    /// Adds what `search` spent, and why it ended and its best attempt if there is no answer.
    pub(crate) fn after(self, search: &Search) -> Synthesis {
        if self.status != Status::Undecided {
            return Synthesis { effort: search.effort(), ..self };
        }
        let reason = self.reason.clone().or(Some(search.stop_reason()));
        Synthesis { effort: search.effort(), attempt: search.attempt(), reason, ..self }
    }
}
