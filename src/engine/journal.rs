//! What a search has learned, and how far it has come.
//!
//! A resumed job starts from its first line again. The journal lets it skip each phase that had come
//! to nothing, and hands the phase that was under way its proposers' states and what is left of its
//! budget. Until the job gets there, that state stays in every checkpoint that is written.

use super::checkpoint::{Checkpoint, Paused, State, Subject};
use crate::error::Result;
use crate::model::Maze;
use crate::verify::Scope;
use serde_json::Value;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Journal {
    state: State,
    checkpoint: Option<Checkpoint>,
    /// The phases that an earlier process spent, and this one has yet to come to.
    to_skip: Vec<String>,
    /// The same for those that it paused.
    to_resume: BTreeSet<String>,
}

impl Journal {
    pub fn open(checkpoint: Option<&Checkpoint>, scope: &Scope, subject: impl FnOnce() -> Subject) -> Result<Journal> {
        let Some(checkpoint) = checkpoint else { return Ok(Journal::default()) };
        let mut state = checkpoint.begin(subject())?;
        if let Some(supply) = &scope.supply {
            // The subject names the family, so these came from it.
            supply.note(&Vec::from_iter(state.counterexamples.iter().filter_map(|maze| maze.under(scope.task))));
        }
        state.counterexamples = scope.take_back(&state.counterexamples);
        let (to_skip, to_resume) = (state.spent.clone(), state.paused.keys().cloned().collect());
        Ok(Journal { state, checkpoint: Some(checkpoint.clone()), to_skip, to_resume })
    }

    pub fn rounds(&self) -> usize {
        self.state.rounds
    }

    pub(super) fn count_round(&mut self) {
        self.state.rounds += 1;
    }

    pub fn counterexamples(&self) -> &[Maze] {
        &self.state.counterexamples
    }

    /// Returns whether any was new.
    pub fn add(&mut self, mazes: &[Maze]) -> bool {
        let known = &mut self.state.counterexamples;
        let new: Vec<Maze> = mazes.iter().filter(|maze| !known.contains(maze)).copied().collect();
        known.extend(&new);
        !new.is_empty()
    }

    /// What was last given to [`Journal::remember`], by this process or an earlier one.
    pub fn gains(&self) -> &Value {
        &self.state.gains
    }

    /// Records what the job has achieved, and writes the checkpoint if there is one. After a gain the
    /// job has another problem, so the phases so far no longer count.
    pub fn remember(&mut self, gains: impl FnOnce() -> Value) -> Result<()> {
        let Some(checkpoint) = &self.checkpoint else { return Ok(()) };
        let gains = gains();
        if gains != self.state.gains {
            checkpoint.forget_finished_parts();
            self.state.gains = gains;
            self.state.spent.clear();
            self.state.paused.clear();
            self.to_skip.clear();
            self.to_resume.clear();
        }
        self.save()
    }

    /// Whether `phase` has come to nothing since the last gain, in this process or an earlier one.
    pub fn has_spent(&self, phase: &str) -> bool {
        self.state.spent.iter().any(|spent| spent == phase)
    }

    /// Records that `phase` has come to nothing.
    pub fn spend(&mut self, phase: &str) {
        self.state.paused.remove(phase);
        self.state.spent.push(phase.into());
    }

    /// Whether an earlier process has done this coming of `phase`.
    pub(super) fn skips(&mut self, phase: &str) -> bool {
        let place = self.to_skip.iter().position(|spent| spent == phase);
        place.map(|place| self.to_skip.remove(place)).is_some()
    }

    /// Whether an earlier process left `phase` under way.
    pub fn resumes(&self, phase: &str) -> bool {
        self.to_resume.contains(phase)
    }

    /// Where an earlier process left `phase`, the first time that this is asked.
    pub(super) fn resume(&mut self, phase: &str) -> Option<Paused> {
        self.to_resume.take(phase)?;
        self.state.paused.get(phase).cloned()
    }

    /// Records where `phase` is, for the next write.
    pub(super) fn pause(&mut self, phase: &str, paused: impl FnOnce() -> Paused) {
        if self.checkpoint.is_some() {
            self.state.paused.insert(phase.into(), paused());
        }
    }

    pub(super) fn is_due(&self) -> bool {
        self.checkpoint.as_ref().is_some_and(Checkpoint::is_due)
    }

    pub fn save(&self) -> Result<()> {
        self.checkpoint.as_ref().map_or(Ok(()), |checkpoint| checkpoint.save(&self.state))
    }
}
