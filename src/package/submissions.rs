//! The submissions of a package, each filed under the verdict that it earns on the package's tests.

use crate::control::Control;
use crate::document::{Document, Format};
use crate::error::{Error, Result};
use crate::format::read_bytes;
use crate::jobs::ClassTests;
use crate::model::{Table, Task};
use crate::sim::{Outcome, Runner};
use crate::source::{Code, OVER_TIME, VIOLATION, own_headers};
use crate::verify::{Grading, score_on};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// One submission.
#[derive(Serialize)]
pub struct Entry {
    /// The file that was given.
    pub table: String,
    /// Where it is in the package.
    pub file: String,
    /// The name of its folder there.
    pub verdict: &'static str,
    pub points: u32,
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    program: Program,
}

enum Program {
    Working(Document),
    /// C++ that sets no table, with its verdict on every test.
    Failing(Code, &'static str),
}

impl Program {
    fn read(path: &Path, control: &Control) -> Result<Program> {
        let verdict = match Document::load_to_mend(path, control) {
            Ok(document) => match document.submission() {
                Some(read) if read.recording.first_violation.is_some() => "wrong_answer",
                Some(read) if read.crash.is_some() => "run_time_error",
                _ if document.holes() > 0 => {
                    return Err(Error::file(path.display(), "it has holes; `fill` them first"));
                }
                _ => return Ok(Program::Working(document)),
            },
            Err(Error::Line { cause, .. } | Error::File { cause, .. }) if cause.starts_with(VIOLATION) => {
                "wrong_answer"
            }
            Err(Error::File { cause, .. }) if cause.starts_with(OVER_TIME) => "time_limit_exceeded",
            Err(error) => return Err(error),
        };
        Ok(Program::Failing(Code::new("", path, &read_bytes(path)?), verdict))
    }
}

/// A name for the file at `path` that judges accept, and that none of the `earlier` entries has.
fn free_name(path: &Path, earlier: &[Entry]) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let words: Vec<&str> = stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let plain: String = if words.is_empty() { "submission".into() } else { words.join("-").chars().take(60).collect() };
    let taken: BTreeSet<String> =
        earlier.iter().map(|entry| entry.name.to_lowercase()).chain(["grader".into()]).collect();
    let mut names = [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain}-{number}")));
    names.find(|name| !taken.contains(&name.to_lowercase())).expect("numbers never run out")
}

fn enter(entries: &mut Vec<Entry>, path: &Path, program: Program) {
    let (table, name) = (path.display().to_string(), free_name(path, entries));
    entries.push(Entry { table, file: String::new(), verdict: "", points: 0, name, program });
}

/// The format has no verdict for a file that does not compile, so that is left out, with a warning.
pub fn read(paths: &[PathBuf], control: &Control) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (path, read) in paths.iter().zip(control.each(paths, |path| Program::read(path, control))) {
        match read {
            Ok(program) => enter(&mut entries, path, program),
            Err(error @ (Error::Line { .. } | Error::File { .. })) if paths.len() > 1 && path.exists() => {
                control.warn(&format!("left out {error}"))
            }
            Err(error) => return Err(error),
        }
    }
    Ok(entries)
}

/// The table of an entry with full marks, which a package must have. For the contest, a built-in one is added if need be.
pub fn solution(entries: &mut Vec<Entry>, task: Task, control: &Control) -> Result<Table> {
    let grading = Grading { thorough: true, ..task.into() };
    for table in entries.iter().filter_map(Entry::table).filter(|table| table.z_star() <= task.enough_colours()) {
        if score_on(table, &grading, control).ok_or(Error::Stopped)?.points == task.full_marks() {
            return Ok(table.clone());
        }
    }
    if !task.is_contest() {
        let cause = "a package needs a submission with full marks, and none of these has them";
        return Err(Error::Usage(format!("{cause}; `explore` or `improve` may find one")));
    }
    control.warn("none of these has full marks, so the built-in `rotor` is added as the accepted submission");
    let rotor = Document::load("rotor", control)?;
    let table = rotor.table().clone();
    enter(entries, Path::new("rotor"), Program::Working(rotor));
    Ok(table)
}

fn points(table: &Table, task: Task, tests: &[ClassTests], control: &Control) -> u32 {
    let mut runner = Runner::new(table.z_star(), control);
    let earned = |group: &ClassTests| {
        let outcomes = group.mazes.iter().map(|maze| runner.run(maze, |view| table.get(view)).outcome);
        task.points(group.class, outcomes.max().unwrap_or(Outcome::Pass), table.z_star())
    };
    tests.iter().map(earned).sum()
}

impl Entry {
    pub(super) fn table(&self) -> Option<&Table> {
        if let Program::Working(document) = &self.program { Some(document.table()) } else { None }
    }

    /// Judges it on `tests`, and returns its files in the package.
    pub(super) fn file(
        &mut self,
        task: Task,
        tests: &[ClassTests],
        control: &Control,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        self.points = self.table().map_or(0, |table| points(table, task, tests, control));
        self.verdict = match self.program {
            Program::Failing(_, verdict) => verdict,
            _ if self.points == task.full_marks() => "accepted",
            _ if self.points > 0 => "partially_accepted",
            _ => "wrong_answer",
        };
        let code = match &self.program {
            Program::Failing(code, _) => code.clone(),
            Program::Working(document) => match document.submission() {
                Some(submission) => submission.code.clone(),
                None => Code::new("", Path::new("-"), &document.bytes(Format::Cpp, control)?.0),
            },
        };
        let mut headers = own_headers(&code.bytes, &code.home);
        headers.remove(Path::new("robot.h"));
        let asks_for_eval =
            headers.values().chain([&code.bytes]).any(|text| text.windows(4).any(|word| word == b"EVAL"));
        let prefix = if asks_for_eval {
            "#define EVAL 1 // The contest's compiler defines this, and Kattis's does not.\n"
        } else {
            ""
        };
        // A submission with headers of its own is a folder.
        let place = PathBuf::from(format!("submissions/{}/{}", self.verdict, self.name));
        let source = if headers.is_empty() { place.clone() } else { place.join(&self.name) }.with_extension("cpp");
        self.file = source.display().to_string();
        let headers = headers.into_iter().map(|(name, text)| (place.join(name), text));
        Ok(headers.chain([(source, [prefix.as_bytes(), &code.bytes].concat())]).collect())
    }
}
