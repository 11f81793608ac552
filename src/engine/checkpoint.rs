//! What a search has learned, and the file that lets another process go on from it.

use super::proposer::Proposer;
use crate::error::{Error, Result};
use crate::format::{fetch, store};
use crate::model::Maze;
use crate::verify::{Scope, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::PathBuf;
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
}

/// What a checkpoint is of.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    #[serde(rename = "task")]
    pub name: String,
    /// A fingerprint of the user's mazes. Without one, only their number is known.
    #[serde(default)]
    pub inputs: Option<String>,
}

impl Task {
    fn but_for_table(&self) -> Vec<&str> {
        self.name.split(", ").filter(|part| !part.starts_with("table ")).collect()
    }
}

#[derive(Serialize, Deserialize)]
struct Saved<T> {
    #[serde(flatten)]
    task: Task,
    state: T,
}

impl Checkpoint {
    /// A checkpoint that is written every 15 seconds.
    pub fn new(path: impl Into<PathBuf>, resume: bool) -> Checkpoint {
        Checkpoint { path: path.into(), resume, interval: Duration::from_secs(15), in_place: false }
    }

    /// The saved state, if resuming. `task` must describe the same work as when it was saved.
    pub(crate) fn load<T: serde::de::DeserializeOwned>(&self, task: &Task) -> Result<Option<T>> {
        let Some(mut saved) = self.resume.then(|| fetch::<Saved<Value>>(&self.path, "checkpoint")).transpose()? else {
            return Ok(None);
        };
        let fail = |cause| Error::file(self.path.display(), cause);
        if saved.task.name != task.name
            && self.in_place
            && saved.state.is_object()
            && saved.task.but_for_table() == task.but_for_table()
        {
            // The input holds the gains. The counterexamples are all that still applies.
            saved.state["gains"] = Value::Null;
            saved.state["proposers"] = serde_json::json!(["", []]);
        } else if saved.task.name != task.name {
            return Err(fail(format!(
                "this checkpoint is of another search ({}), not of this one ({})",
                saved.task.name, task.name
            )));
        }
        if saved.task.inputs.is_some() && saved.task.inputs != task.inputs {
            return Err(fail("this checkpoint is of another search, which was given other mazes".into()));
        }
        serde_json::from_value(saved.state).map_err(|error| fail(format!("this checkpoint is damaged: {error}")))
    }

    pub(crate) fn write(&self, task: &Task, state: &impl Serialize) -> Result<()> {
        store(&self.path, "checkpoint", &Saved { task: task.clone(), state })
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Journal {
    pub rounds: usize,
    counterexamples: Vec<Maze>,
    /// What the command has achieved so far, in its own terms.
    pub gains: Value,
    /// The phase that was running, and the state of each of its proposers.
    proposers: (String, Vec<Value>),
    #[serde(skip)]
    file: Option<(Checkpoint, Task, Instant)>,
}

impl Journal {
    pub fn open(checkpoint: Option<&Checkpoint>, scope: &Scope, task: impl FnOnce() -> Task) -> Result<Journal> {
        let Some(checkpoint) = checkpoint else { return Ok(Journal::default()) };
        let task = task();
        let mut saved: Journal = checkpoint.load(&task)?.unwrap_or_default();
        // The task names the family, so these came from it.
        scope.supply.iter().for_each(|supply| supply.note(&saved.counterexamples));
        saved.counterexamples.retain(|maze| scope.contains(maze));
        if !checkpoint.resume {
            // However early the search is stopped, it can be resumed.
            checkpoint.write(&task, &saved)?;
        }
        Ok(Journal { file: Some((checkpoint.clone(), task, Instant::now())), ..saved })
    }

    pub fn counterexamples(&self) -> &[Maze] {
        &self.counterexamples
    }

    /// Returns whether any was new.
    pub fn add(&mut self, mazes: &[Maze]) -> bool {
        let new: Vec<Maze> = mazes.iter().filter(|maze| !self.counterexamples.contains(maze)).copied().collect();
        self.counterexamples.extend(&new);
        !new.is_empty()
    }

    /// Whether the search was in `phase` when it was saved.
    pub fn resumes(&self, phase: &str) -> bool {
        self.proposers.0 == phase
    }

    /// Tells new proposers the counterexamples so far, and gives them back their saved state.
    pub fn brief(&mut self, phase: &str, proposers: &mut [&mut dyn Proposer]) {
        let known = Verdict::failing(self.counterexamples.clone());
        for proposer in proposers.iter_mut() {
            proposer.learn(&known);
        }
        if self.resumes(phase) {
            for (proposer, saved) in proposers.iter_mut().zip(std::mem::take(&mut self.proposers.1)) {
                proposer.restore(saved);
            }
        }
    }

    /// Records the command's gains, and writes the checkpoint if there is one.
    pub fn remember(&mut self, gains: impl FnOnce() -> Value) -> Result<()> {
        self.gains = self.file.as_ref().map_or(Value::Null, |_| gains());
        self.save("", &[], true)
    }

    /// Writes the checkpoint if it is due, or `now`.
    pub fn save(&mut self, phase: &str, proposers: &[&mut dyn Proposer], now: bool) -> Result<()> {
        let Some((checkpoint, task, _)) = self.file.clone().filter(|file| now || file.2.elapsed() >= file.0.interval)
        else {
            return Ok(());
        };
        self.proposers = (phase.into(), proposers.iter().map(|proposer| proposer.save()).collect());
        let written = checkpoint.write(&task, self);
        self.proposers = Default::default();
        self.file = Some((checkpoint, task, Instant::now()));
        written
    }
}
