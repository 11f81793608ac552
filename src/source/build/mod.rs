//! Builds a submission as the contest does: plain g++, against a grader that is compiled apart.

mod cache;
mod failure;
mod headers;
mod rejection;
mod toolchain;

pub use failure::Failure;
pub use headers::own_headers;

use super::code::Code;
use crate::control::Control;
use crate::meter::CORE_SECOND;
use cache::{Cache, GRADER};
use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use tempfile::TempDir;
use toolchain::Toolchain;

/// A new, empty temporary folder.
pub fn scratch() -> Result<TempDir, Failure> {
    tempfile::Builder::new().prefix("pulisynth-").tempdir().map_err(Failure::no_folder)
}

/// What a build is for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// The contest's own build.
    Judging,
    /// An edited or instrumented copy, quick to build. What it shows is confirmed by a build for judging.
    Trying,
    /// With these further flags, which no precompiled header suits.
    Examining(&'a [&'a str]),
}

/// The compiler, with what has been made for it.
struct Builder {
    toolchain: Toolchain,
    cache: Cache,
}

/// A built submission.
pub struct Program {
    folder: TempDir,
    builder: Arc<Builder>,
}

impl Builder {
    /// The one that `CXX` names, set up in `folder` on first use.
    fn get(folder: &Path, control: &Control) -> Result<Arc<Builder>, Failure> {
        static LAST: Mutex<Option<Arc<Builder>>> = Mutex::new(None);
        let (mut last, name) = (LAST.lock().unwrap_or_else(PoisonError::into_inner), Toolchain::name());
        if let Some(builder) = last.as_ref().filter(|builder| builder.toolchain.name == name) {
            return Ok(builder.clone());
        }
        let toolchain = Toolchain::named(name, folder, control)?;
        let cache = Cache::of(&toolchain, folder, control)?;
        Ok(last.insert(Arc::new(Builder { toolchain, cache })).clone())
    }

    /// Builds `source` in `folder`, after `header` if there is one.
    fn link(
        &self,
        source: &str,
        header: Option<&Path>,
        flags: &[&OsStr],
        folder: &Path,
        control: &Control,
    ) -> Result<(), Failure> {
        let mut arguments: Vec<&OsStr> = header.iter().flat_map(|path| ["-include".as_ref(), path.as_ref()]).collect();
        arguments.extend(flags);
        arguments.extend([source, "grader.o", "-o", "submission"].map(OsStr::new));
        let cache = Vec::from_iter(header.and_then(Path::parent).map(PathBuf::from));
        self.toolchain.call(&arguments, folder, &cache, control)
    }

    /// Builds the submission, and makes sure that a rejection is its own fault: a right program must build.
    fn judge(&self, header: Option<&Path>, flags: &[&OsStr], folder: &Path, control: &Control) -> Result<(), Failure> {
        let printed = match self.link("submission.cpp", header, flags, folder, control) {
            Err(Failure::Rejected(printed)) => printed,
            done => return done,
        };
        if ["No space left", "Disk quota", "File size limit"].iter().any(|words| printed.contains(words)) {
            fs::write(folder.join("room"), vec![1; 64 << 20]).map_err(Failure::no_folder)?;
        }
        if printed.contains("Killed signal terminated program") || printed.contains("execute command: Killed") {
            return Err(Failure::Ours("the C++ compiler was killed; is this machine out of memory?".into()));
        }
        fs::write(folder.join("right.cpp"), "void program_pulibot() {}\n").map_err(Failure::no_folder)?;
        // Damage deep in a precompiled header may show only when that part is used, and then as a crash.
        let crashed = printed.contains("internal compiler error") || printed.contains("frontend command failed");
        match (self.link("right.cpp", header, flags, folder, control), header) {
            (Err(Failure::Stopped), _) => Err(Failure::Stopped),
            (right, Some(header)) if right.is_err() || crashed => {
                Cache::discard(header);
                self.judge(None, flags, folder, control)
            }
            (Err(failure), _) => Err(failure.into_ours(&self.toolchain.name, control)),
            (Ok(()), _) => Err(Failure::Rejected(printed)),
        }
    }
}

impl Program {
    /// Builds `code`, which the compiler knows as `submission.cpp`.
    pub fn build(code: &Code, purpose: Purpose, control: &Control) -> Result<Program, Failure> {
        control.meter.spend(CORE_SECOND);
        let scratch = scratch()?;
        let folder = scratch.path();
        let put = |name: &Path, bytes: &[u8]| {
            let path = folder.join(name);
            let made = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, bytes));
            made.map_err(Failure::no_folder)
        };
        put("robot.h".as_ref(), include_bytes!("../robot.h"))?;
        put("grader.cpp".as_ref(), GRADER.as_bytes())?;
        let builder = Builder::get(folder, control)?;
        put("grader.o".as_ref(), &builder.cache.grader)?;
        put("submission.cpp".as_ref(), &code.bytes)?;
        let mut own_headers = headers::own_headers(&code.bytes, &code.home);
        own_headers.remove(Path::new("robot.h"));
        own_headers.iter().try_for_each(|(name, bytes)| put(name, bytes))?;

        let mut flags: Vec<&OsStr> = Vec::new();
        if control.unconfined {
            flags.extend(["-iquote".as_ref(), code.home.as_os_str()]);
        }
        // The opening includes mean what they say only if nothing comes before them or stands in for them.
        let is_plain = !builder.toolchain.flags.iter().any(|flag| flag.starts_with("-i"))
            && !own_headers.contains_key(Path::new("bits/stdc++.h"));
        let prelude = headers::prelude(&code.bytes).filter(|_| is_plain);
        let header = || builder.cache.header(prelude?, &builder.toolchain, control);
        match purpose {
            Purpose::Judging => builder.judge(header().as_deref(), &flags, folder, control)?,
            Purpose::Trying => {
                put("pulisynth-switches.h".as_ref(), include_bytes!("../switches.h"))?;
                flags.extend(["-O1", "-w", "-include", "pulisynth-switches.h"].map(OsStr::new));
                builder.link("submission.cpp", header().as_deref(), &flags, folder, control)?;
            }
            Purpose::Examining(more) => {
                flags.extend(more.iter().map(OsStr::new));
                builder.link("submission.cpp", None, &flags, folder, control)?;
            }
        }
        // The linker may not call chmod, which Landlock does not guard.
        let program = Program { folder: scratch, builder };
        fs::set_permissions(program.path(), fs::Permissions::from_mode(0o700)).map_err(Failure::no_folder)?;
        Ok(program)
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("submission")
    }

    /// What a run must be able to read: the program, and the compiler's libraries.
    pub fn files(&self) -> Vec<PathBuf> {
        [vec![self.path()], self.builder.toolchain.libraries()].concat()
    }

    /// The first line of the submission that one of `addresses` comes from. This needs `-g -no-pie`.
    pub fn line_at(&self, addresses: &[i32], control: &Control) -> Option<usize> {
        self.builder.toolchain.line_at(addresses, self.folder.path(), control)
    }
}
