//! Reads a certificate of either kind.

use super::correct::Correctness;
use super::impossible::Certificate;
use crate::error::{Error, Result};
use crate::format::{name, read_text, unpack};
use serde_json::Value;
use std::path::Path;

/// A file with more of these would take gigabytes to read. The largest proof that can be checked has fewer.
const MOST_VALUES: usize = 12_000_000;
const MOST_OBJECTS: usize = 300_000;

/// What a certificate claims.
#[derive(Clone, Debug)]
pub enum AnyCertificate {
    /// That no table can be right.
    Impossible(Certificate),
    /// That a table is right on every maze of a class.
    Correct(Box<Correctness>),
}

impl AnyCertificate {
    /// Reads a certificate, without checking it.
    pub fn load(path: &Path) -> Result<AnyCertificate> {
        let text = read_text(path)?;
        if text.matches([',', '[']).count() > MOST_VALUES || text.matches('{').count() > MOST_OBJECTS {
            return Err(Error::file(name(path), "this certificate is too large to check"));
        }
        let content: Value = unpack(path, &text, "certificate")?;
        let read = if content.get("claim").is_some() {
            Correctness::read(content).map(|proof| AnyCertificate::Correct(Box::new(proof)))
        } else {
            Certificate::read(content).map(AnyCertificate::Impossible)
        };
        read.map_err(|cause| Error::file(name(path), format!("this certificate is damaged: {cause}")))
    }
}
