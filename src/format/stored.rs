//! The JSON files that the tool reads back: checkpoints, certificates and shards.

use super::io::{name, read_text, write_file};
use crate::error::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::path::Path;

/// Raising this needs a migration from every earlier version.
const VERSION: u64 = 1;

/// Writes `content` with its `kind` and the format's version.
pub fn store(path: &Path, kind: &str, content: &impl Serialize) -> Result<()> {
    write_file(path, pack(kind, content).as_bytes())
}

/// The text that [`store`] writes.
pub fn pack(kind: &str, content: &impl Serialize) -> String {
    json!({"pulisynth": kind, "version": VERSION, "content": content}).to_string() + "\n"
}

/// Reads what [`store`] wrote.
pub fn fetch<T: DeserializeOwned>(path: &Path, kind: &str) -> Result<T> {
    unpack(path, &read_text(path)?, kind)
}

/// The same, once the file has been read.
pub fn unpack<T: DeserializeOwned>(path: &Path, text: &str, kind: &str) -> Result<T> {
    let fail = |cause: String| Error::file(name(path), cause);
    let mut stored: Value = serde_json::from_str(text)
        .map_err(|error| Error::line(&name(path), error.line(), format!("not a {kind}: {error}")))?;
    match stored["version"].as_u64() {
        _ if stored["pulisynth"] != kind => Err(fail(format!("not a {kind} of pulisynth"))),
        Some(VERSION) => serde_json::from_value(stored["content"].take())
            .map_err(|error| fail(format!("this {kind} is damaged: {error}"))),
        _ => Err(fail(format!(
            "this {kind} has format version {}, and this release reads version {VERSION}; upgrade pulisynth",
            stored["version"]
        ))),
    }
}
