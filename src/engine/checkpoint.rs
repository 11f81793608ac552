//! The file that lets another process go on with a search.

use super::role;
use crate::error::{Error, Result};
use crate::format::{fetch, store};
use crate::model::{Maze, Task};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Where a long search keeps its state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checkpoint {
    /// The file.
    pub path: PathBuf,
    /// Whether to begin from what the file holds.
    pub resume: bool,
    /// The time between two writes.
    pub interval: Duration,
    /// Whether gains overwrite the input, so that a resumed search may be given another table.
    pub in_place: bool,
    /// Set for a search that is a part of another, and shares its file.
    part: Option<String>,
    open: Arc<Mutex<Option<OpenFile>>>,
}

/// What a checkpoint is of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subject {
    #[serde(rename = "task")]
    pub name: String,
    /// A fingerprint of the user's mazes. Without one, only their number is known.
    #[serde(default)]
    pub inputs: Option<String>,
    #[serde(rename = "robot_task", default, skip_serializing_if = "Task::is_contest")]
    pub task: Task,
}

impl Subject {
    fn but_for_table(&self) -> Vec<&str> {
        self.name.split(", ").filter(|part| !part.starts_with("table ")).collect()
    }
}

#[derive(Serialize, Deserialize)]
struct Saved<T> {
    #[serde(flatten)]
    subject: Subject,
    state: T,
}

/// A phase that was under way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Paused {
    /// What it had used of its budget.
    pub rounds: usize,
    pub work: u64,
    /// The state of each proposer, by its role.
    pub proposers: BTreeMap<String, Value>,
}

/// Where one search is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct State {
    pub rounds: usize,
    pub counterexamples: Vec<Maze>,
    /// What the job has achieved so far, in its own terms.
    pub gains: Value,
    /// The phases that have come to nothing since the last gain, in order.
    #[serde(default)]
    pub spent: Vec<String>,
    #[serde(default)]
    pub paused: BTreeMap<String, Paused>,
}

/// A search, and the searches that are parts of it.
#[derive(Debug, Default, Serialize, Deserialize)]
struct States {
    #[serde(flatten)]
    whole: State,
    #[serde(default)]
    parts: BTreeMap<String, State>,
    /// Version 0.1 stored one phase, with its proposers' states in order.
    #[serde(default, skip_serializing)]
    proposers: (String, Vec<Value>),
}

impl States {
    /// Gives the states that version 0.1 knew by position their roles.
    fn migrated(mut self) -> States {
        let (phase, states) = std::mem::take(&mut self.proposers);
        let roles: &[&str] = match phase.as_str() {
            "" => return self,
            "repairing" => &[role::REPAIR],
            "repairing more widely" => &[role::GUESS, role::REPAIR, role::UNROLL, role::EVOLVE],
            "filling" => &[role::GUESS, role::EVOLVE, role::UNROLL],
            name if name.starts_with("searching with") => &[role::UNROLL, role::EVOLVE, role::EXACT, role::DETOUR],
            "evolving" | "searching for `partial`" => &[role::EVOLVE],
            name if name.ends_with("from nothing") => &[role::EVOLVE],
            name if name.starts_with("Z* = ") => &[role::GUESS],
            // The proposers of `synthesize` are the caller's, so their places are all that is known.
            _ => &[],
        };
        let name = |place: usize| roles.get(place).map_or(place.to_string(), |role| role.to_string());
        let proposers = states.into_iter().enumerate().map(|(place, state)| (name(place), state)).collect();
        self.whole.paused.insert(phase, Paused { proposers, ..Paused::default() });
        self
    }
}

#[derive(Debug)]
struct OpenFile {
    subject: Subject,
    states: States,
    written: Instant,
    /// The part that is running.
    last_part: Option<String>,
}

impl Checkpoint {
    /// A checkpoint that is written every 15 seconds.
    pub fn new(path: impl Into<PathBuf>, resume: bool) -> Checkpoint {
        let interval = Duration::from_secs(15);
        Checkpoint { path: path.into(), resume, interval, in_place: false, part: None, open: Arc::default() }
    }

    /// The checkpoint for a search that runs within or after the one that has begun with this. It keeps
    /// its state in the same file, under `name`.
    pub fn for_part(&self, name: &str) -> Checkpoint {
        let part = self.part.as_ref().map_or(name.into(), |outer| format!("{outer} / {name}"));
        Checkpoint { part: Some(part), ..self.clone() }
    }

    /// The saved state, if resuming. `subject` must describe the same work as when it was saved.
    pub(crate) fn load<T: serde::de::DeserializeOwned>(&self, subject: &Subject) -> Result<Option<T>> {
        if !self.resume {
            return Ok(None);
        }
        let Saved { subject: saved, mut state } = fetch::<Saved<Value>>(&self.path, "checkpoint")?;
        let fail = |cause| Error::file(self.path.display(), cause);
        if saved.task != subject.task {
            let edited = if saved.task.name() == subject.task.name() { " as it was before an edit" } else { "" };
            return Err(fail(format!(
                "this checkpoint is of {}{edited}, not of {}",
                saved.task.name(),
                subject.task.name()
            )));
        }
        if saved.name != subject.name {
            if !self.in_place || !state.is_object() || saved.but_for_table() != subject.but_for_table() {
                return Err(fail(format!(
                    "this checkpoint is of another search ({}), not of this one ({})",
                    saved.name, subject.name
                )));
            }
            // The input holds the gains. The counterexamples are all that still applies.
            let (rounds, counterexamples) = (state["rounds"].take(), state["counterexamples"].take());
            state = serde_json::json!({"rounds": rounds, "counterexamples": counterexamples, "gains": null});
        }
        if saved.inputs.is_some() && saved.inputs != subject.inputs {
            return Err(fail("this checkpoint is of another search, which was given other mazes".into()));
        }
        serde_json::from_value(state).map_err(|error| fail(format!("this checkpoint is damaged: {error}")))
    }

    pub(crate) fn write(&self, subject: &Subject, state: &impl Serialize) -> Result<()> {
        store(&self.path, "checkpoint", &Saved { subject: subject.clone(), state })
    }

    fn file(&self) -> MutexGuard<'_, Option<OpenFile>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where the search of `subject` was, or its beginning.
    pub(super) fn begin(&self, subject: Subject) -> Result<State> {
        if let Some(part) = &self.part {
            let file = self.file();
            return Ok(file.as_ref().and_then(|file| file.states.parts.get(part)).cloned().unwrap_or_default());
        }
        let states = self.load::<States>(&subject)?.unwrap_or_default().migrated();
        if !self.resume {
            // However early the search is stopped, it can be resumed.
            self.write(&subject, &states)?;
        }
        let state = states.whole.clone();
        *self.file() = Some(OpenFile { subject, states, written: Instant::now(), last_part: None });
        Ok(state)
    }

    pub(super) fn is_due(&self) -> bool {
        self.file().as_ref().is_some_and(|file| file.written.elapsed() >= self.interval)
    }

    /// Forgets the parts that a gain has left behind.
    pub(super) fn forget_finished_parts(&self) {
        if let Some(file) = self.file().as_mut().filter(|_| self.part.is_none()) {
            file.states.parts.retain(|part, _| Some(part) == file.last_part.as_ref());
        }
    }

    /// Writes the file, with `state` for this search.
    pub(super) fn save(&self, state: &State) -> Result<()> {
        let mut file = self.file();
        let Some(file) = file.as_mut() else { return Ok(()) };
        match &self.part {
            Some(part) => {
                file.states.parts.insert(part.clone(), state.clone());
                file.last_part = Some(part.clone());
            }
            None => file.states.whole = state.clone(),
        }
        let written = self.write(&file.subject, &file.states);
        file.written = Instant::now();
        written
    }
}
