//! A claim of impossibility, as it is stored.

use crate::error::{Error, Result};
use crate::format::{fetch, name, store};
use crate::model::{Class, MAX_COLOUR, Maze, Task};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::Path;

/// What the tables in question must keep to.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Sketch {
    /// As `.tbl`; a missing entry is free.
    Entries(String),
    /// As `.rules`; only the holes are free, and each lists its options.
    Rules(String),
}

/// The claim that no table with colours up to `max_colour`, and that fits a sketch, passes all of `mazes`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Certificate {
    /// The class that all the mazes belong to, and so the class that no such table solves.
    pub class: Class,
    /// The highest colour that may be written.
    pub max_colour: u8,
    pub(crate) sketch: Sketch,
    /// The mazes.
    pub mazes: Vec<Maze>,
    /// What the robot is to do on them.
    #[serde(default, skip_serializing_if = "Task::is_contest")]
    pub task: Task,
}

impl Certificate {
    /// Reads a certificate.
    pub fn load(path: &Path) -> Result<Certificate> {
        let damaged = |cause| Error::file(name(path), format!("this certificate is damaged: {cause}"));
        Certificate::read(fetch(path, "certificate")?).map_err(damaged)
    }

    pub(crate) fn read(content: Value) -> std::result::Result<Certificate, String> {
        let mut claim: Certificate = serde_json::from_value(content).map_err(|error| error.to_string())?;
        let mazes = claim.mazes.iter().map(|maze| maze.under(claim.task)).collect::<Option<_>>();
        claim.mazes = mazes.ok_or("it has a maze that its task does not allow")?;
        if claim.max_colour > MAX_COLOUR { Err("its colours go above 19".into()) } else { Ok(claim) }
    }

    /// Writes the certificate.
    pub fn save(&self, path: &Path) -> Result<()> {
        store(path, "certificate", self)
    }

    /// The certificate as it is read back from a file.
    pub(super) fn as_stored(&self) -> Certificate {
        Certificate::read(serde_json::json!(self)).expect("a certificate reads as it is written")
    }

    /// Whether the claim is about all tables, and not only those that fit a sketch.
    pub fn is_unconditional(&self) -> bool {
        matches!(&self.sketch, Sketch::Entries(text) if text.trim().is_empty())
    }
}
