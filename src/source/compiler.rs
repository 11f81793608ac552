//! The C++ compiler, called as the contest calls it, with what every build needs made once and cached.

use super::process::{Limits, run_limited};
use crate::control::Control;
use crate::model::fingerprint;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const COMPILING: Limits = Limits { time: Duration::from_secs(120), memory: 8 << 30, output: 1 << 30 };
const FLAGS: [&str; 4] = ["-DEVAL", "-std=gnu++17", "-O2", "-w"];
const GRADER: &str = include_str!("grader.cpp");

/// Why there is no program.
pub enum Failure {
    /// The compiler's messages.
    Rejected(String),
    /// It could not be run to its end.
    Broken(String),
    Stopped,
}

struct Compiler {
    /// The program, and the words before its first flag, as in `ccache g++`.
    words: Vec<String>,
    /// These come after ours, and so win.
    flags: Vec<String>,
}

impl Compiler {
    fn named() -> Result<Compiler, Failure> {
        let text = std::env::var("CXX").ok().filter(|text| !text.trim().is_empty()).unwrap_or("c++".into());
        let words = if Path::new(&text).is_file() { Some(vec![text.clone()]) } else { shlex::split(&text) };
        let mut words = words
            .filter(|words| !words.is_empty())
            .ok_or(Failure::Broken(format!("CXX is not a command: `{text}`")))?;
        let flags = words.split_off(1 + words[1..].iter().take_while(|word| !word.starts_with('-')).count());
        for word in words.iter_mut().filter(|word| word.contains('/')) {
            *word = std::path::absolute(&*word).map_or(word.clone(), |path| path.display().to_string());
        }
        Ok(Compiler { words, flags })
    }

    fn call(&self, arguments: &[&OsStr], folder: &Path, control: &Control) -> Result<(), Failure> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).args(FLAGS).args(&self.flags).args(arguments);
        command.current_dir(folder).env("TMPDIR", folder).env("LC_ALL", "C");
        let unstartable = |error| {
            let name = self.words.join(" ");
            Failure::Broken(format!("cannot start the C++ compiler `{name}`: {error}; install g++, or name one in CXX"))
        };
        match run_limited(&mut command, folder, &COMPILING, control).map_err(unstartable)? {
            (Some(status), _) if status.success() => Ok(()),
            (Some(_), printed) => Err(Failure::Rejected(printed)),
            (None, _) if control.stopped() => Err(Failure::Stopped),
            (None, _) => Err(Failure::Broken("compiling took over 120 s".into())),
        }
    }

    /// This compiler's folder in the user's cache, with `output` in it, made from `input` if need be.
    /// `None` if that cannot be done; the build then does without.
    fn cached(&self, input: (&str, &str), output: &str, language: &str, control: &Control) -> Option<PathBuf> {
        static FOLDER: Mutex<Option<(Vec<String>, PathBuf)>> = Mutex::new(None);
        let mut known = FOLDER.lock().unwrap_or_else(PoisonError::into_inner);
        let words = [&self.words[..], &self.flags].concat();
        if known.as_ref().is_none_or(|known| known.0 != words) {
            let scratch = tempfile::tempdir().ok()?;
            self.call(&["--version".as_ref()], scratch.path(), control).ok()?;
            let version = fs::read_to_string(scratch.path().join("stdout.txt")).ok()?;
            let key = fingerprint(format!("{words:?} {FLAGS:?} {version} {GRADER}").into_bytes());
            *known = Some((words, dirs::cache_dir()?.join("pulisynth").join(key)));
        }
        let folder = known.as_ref()?.1.clone();
        if !folder.join(output).is_file() {
            fs::create_dir_all(&folder).ok()?;
            let scratch = tempfile::tempdir_in(&folder).ok()?;
            fs::write(scratch.path().join(input.0), input.1).ok()?;
            fs::rename(scratch.path().join(input.0), folder.join(input.0)).ok()?;
            let source = folder.join(input.0);
            let arguments =
                ["-x".as_ref(), language.as_ref(), "-c".as_ref(), source.as_os_str(), "-o".as_ref(), output.as_ref()];
            self.call(&arguments, scratch.path(), control).ok()?;
            fs::rename(scratch.path().join(output), folder.join(output)).ok()?;
        }
        Some(folder)
    }
}

/// Whether `code` includes the whole standard library before it defines anything.
fn wants_everything(code: &[u8]) -> bool {
    let text = String::from_utf8_lossy(code);
    let mut directives = text.lines().filter_map(|line| line.trim_start().strip_prefix('#')).map(str::trim_start);
    directives
        .find(|line| line.contains("bits/stdc++.h") || line.starts_with("define") || line.starts_with("if"))
        .is_some_and(|line| line.starts_with("include"))
}

/// Builds `code` as `submission.cpp` into the program `submission` in `folder`. Its own headers are in `home`.
pub fn build(code: &[u8], home: &Path, more_flags: &[&str], folder: &Path, control: &Control) -> Result<(), Failure> {
    let compiler = Compiler::named()?;
    let files = [
        ("robot.h", include_bytes!("robot.h").as_slice()),
        ("pulisynth-switches.h", include_bytes!("switches.h").as_slice()),
        ("grader.cpp", GRADER.as_bytes()),
        ("submission.cpp", code),
    ];
    let written = files.iter().try_for_each(|(file, bytes)| fs::write(folder.join(file), bytes));
    written.map_err(|error| Failure::Broken(format!("cannot prepare a folder to compile in: {error}")))?;
    let cached = |input, output, language| compiler.cached(input, output, language, control);
    let grader =
        cached(("grader.cpp", GRADER), "grader.o", "c++").map_or("grader.cpp".into(), |cache| cache.join("grader.o"));
    // robot.h needs <vector>, so that much is precompiled for every source.
    let (header, precompiled) = if wants_everything(code) {
        (("all.h", "#include <bits/stdc++.h>\n"), "all.h.gch")
    } else {
        (("least.h", "#include <vector>\n"), "least.h.gch")
    };
    let header = cached(header, precompiled, "c++-header").map(|cache| cache.join(header.0));
    let mut arguments: Vec<&OsStr> =
        header.iter().flat_map(|header| ["-include".as_ref(), header.as_os_str()]).collect();
    arguments.extend(["-include", "robot.h", "-I.", "-iquote"].map(OsStr::new));
    arguments.push(home.as_os_str());
    arguments.extend(more_flags.iter().chain(&["submission.cpp", "-o", "submission"]).map(OsStr::new));
    arguments.push(grader.as_os_str());
    compiler.call(&arguments, folder, control)
}
