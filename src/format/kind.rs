//! The formats of a table, and which one a file has.

use super::io::{check_writable, extension, is_stream, name};
use crate::error::{Error, Result};
use std::path::Path;

/// A way to write a table down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One entry a line.
    Tbl,
    /// The rule language.
    Rules,
    /// A contest submission.
    Cpp,
}

impl Format {
    /// The format that the extension of `path` names. `-`, devices, `.csv` and `.tsv` are `.tbl`.
    pub fn of(path: &Path) -> Result<Format> {
        match extension(path).as_str() {
            "tbl" | "csv" | "tsv" => Ok(Format::Tbl),
            "rules" => Ok(Format::Rules),
            "cpp" | "cc" | "cxx" => Ok(Format::Cpp),
            "" if is_stream(path) => Ok(Format::Tbl),
            _ => Err(Error::file(
                name(path),
                "a table's file ends in .tbl, .rules or .cpp, perhaps with .gz; the built-in ones are bfs, rotor and prune",
            )),
        }
    }

    /// Fails now if a table could not be saved at `path`.
    pub fn check_output(path: &Path) -> Result<Format> {
        if ["csv", "tsv"].contains(&extension(path).as_str()) {
            return Err(Error::file(name(path), "a table is written as .tbl, .rules or .cpp"));
        }
        check_writable(path).and_then(|()| Format::of(path))
    }
}
