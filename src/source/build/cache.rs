//! What every build needs, made once: the grader's object file, and the precompiled headers.
//!
//! They are made from our own text alone, and a submission's build can only read them. The cache
//! only saves time: whatever is missing, stale or damaged is made again or done without.

use super::failure::Failure;
use super::headers::Prelude;
use super::toolchain::Toolchain;
use crate::control::Control;
use crate::model::fingerprint;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub const GRADER: &str = include_str!("../grader.cpp");

pub struct Cache {
    /// `None` if the user has no folder for caches.
    folder: Option<PathBuf>,
    pub grader: Vec<u8>,
    /// Held while a header is precompiled. Lists those that could not be.
    failed: Mutex<BTreeSet<Prelude>>,
}

/// Writes a file that no reader can meet half-written.
fn store(path: &Path, bytes: &[u8], replace: bool) -> Option<()> {
    fs::create_dir_all(path.parent()?).ok()?;
    let file = tempfile::NamedTempFile::new_in(path.parent()?).ok()?;
    fs::write(&file, bytes).ok()?;
    if replace { file.persist(path) } else { file.persist_noclobber(path) }.ok().map(drop)
}

impl Cache {
    /// Opens the cache of `toolchain`. If the grader is not in it, whole, that is compiled in `scratch`.
    pub fn of(toolchain: &Toolchain, scratch: &Path, control: &Control) -> Result<Cache, Failure> {
        let key = fingerprint(toolchain.fingerprint.bytes().chain(GRADER.bytes()));
        let folder = dirs::cache_dir().filter(|home| home.is_absolute()).map(|home| home.join("pulisynth").join(key));
        // The stored file is the object file, and then its fingerprint.
        let sealed = |object: &[u8]| [object, fingerprint(object.iter().copied()).as_bytes()].concat();
        let path = folder.as_ref().map(|folder| folder.join("grader.o"));
        let stored = path.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let mut grader = stored[..stored.len().saturating_sub(sealed(&[]).len())].to_vec();
        if sealed(&grader) != stored {
            let arguments = ["-c", "grader.cpp", "-o", "grader.o"].map(OsStr::new);
            toolchain
                .call(&arguments, scratch, &[], control)
                .map_err(|failure| failure.into_ours(&toolchain.name, control))?;
            grader = fs::read(scratch.join("grader.o")).map_err(Failure::no_folder)?;
            path.and_then(|path| store(&path, &sealed(&grader), true));
        }
        Ok(Cache { folder, grader, failed: Mutex::default() })
    }

    /// The header that holds `prelude`, with its precompiled form beside it.
    pub fn header(&self, prelude: Prelude, toolchain: &Toolchain, control: &Control) -> Option<PathBuf> {
        let (name, text) = match prelude {
            Prelude::Everything => ("all.h", "#include <bits/stdc++.h>\n"),
            Prelude::Vector => ("least.h", "#include <vector>\n"),
        };
        let folder = self.folder.as_ref()?;
        let (header, precompiled) = (folder.join(name), folder.join(format!("{name}.gch")));
        let is_whole = || fs::read(&header).is_ok_and(|bytes| bytes == text.as_bytes());
        if is_whole() && precompiled.is_file() {
            return Some(header);
        }
        let mut failed = self.failed.lock().unwrap_or_else(PoisonError::into_inner);
        let make = || {
            // Clang notes when the header was written, so a whole one is never written again.
            if !is_whole() {
                _ = fs::remove_file(&precompiled);
                store(&header, text.as_bytes(), header.exists());
            }
            if !precompiled.is_file() {
                let scratch = tempfile::tempdir_in(folder).ok()?;
                let arguments = ["-x".as_ref(), "c++-header".as_ref(), header.as_os_str(), "-omade".as_ref()];
                toolchain.call(&arguments, scratch.path(), std::slice::from_ref(&header), control).ok()?;
                fs::rename(scratch.path().join("made"), &precompiled).ok()?;
            }
            is_whole().then_some(())
        };
        if failed.contains(&prelude) || make().is_none() {
            failed.extend((!control.stopped()).then_some(prelude));
            return None;
        }
        Some(header)
    }

    /// Drops the precompiled form of `header`, so that the next build makes it again.
    pub fn discard(header: &Path) {
        _ = fs::remove_file(header.with_extension("h.gch"));
    }
}
