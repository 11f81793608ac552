//! Reads a submission by compiling it and running it against a grader that records its calls.

use super::process::{Limits, run_limited};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{Action, EDGE, Instruction, MAX_COLOUR, Table, View};
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

const COMPILING: Limits = Limits { time: Duration::from_secs(120), memory: 8 << 30, output: 1 << 30 };
const RUNNING: Limits = Limits { time: Duration::from_secs(10), memory: 2 << 30, output: 256 << 20 };

/// What grader.cpp writes for a call.
type Record = [i32; 9];

struct Build<'a> {
    name: &'a str,
    /// Where the submission's own headers are.
    home: &'a Path,
    folder: &'a Path,
    control: &'a Control,
}

/// The table that `source`, the text of the file at `path`, sets.
pub fn read(name: &str, path: &Path, source: &str, control: &Control) -> Result<Table> {
    let prepare = || {
        let folder = tempfile::Builder::new().prefix("pulisynth-").tempdir()?;
        let files = [
            ("robot.h", include_str!("robot.h")),
            ("grader.cpp", include_str!("grader.cpp")),
            ("submission.cpp", source),
        ];
        files.iter().try_for_each(|(file, text)| fs::write(folder.path().join(file), text))?;
        Ok((folder, std::path::absolute(path)?))
    };
    let (folder, path) = prepare().map_err(|error: std::io::Error| {
        Error::file(name, format!("cannot prepare a folder to compile in: {error}"))
    })?;
    let build = Build { name, home: path.parent().unwrap_or(folder.path()), folder: folder.path(), control };
    match build.table(&build.calls("-O2")?, false) {
        // Only a build without inlining can say which lines made the calls.
        Err(error) => Err(build.calls("-O0").and_then(|calls| build.table(&calls, true)).err().unwrap_or(error)),
        table => table,
    }
}

impl Build<'_> {
    fn fail(&self, cause: impl ToString) -> Error {
        Error::file(self.name, cause)
    }

    fn compile(&self, optimise: &str) -> Result<()> {
        let compiler = std::env::var("CXX").ok().filter(|compiler| !compiler.trim().is_empty()).unwrap_or("c++".into());
        let words: Vec<&str> =
            if Path::new(&compiler).is_file() { vec![&compiler] } else { compiler.split_whitespace().collect() };
        let program =
            if words[0].contains('/') { std::path::absolute(words[0]).unwrap_or_default() } else { words[0].into() };
        let mut command = Command::new(program);
        command
            .args(["-std=gnu++17", optimise, "-w", "-include", "robot.h", "-I.", "-iquote"])
            .arg(self.home)
            .args(&words[1..]);
        command.args((optimise == "-O0").then_some(["-g", "-no-pie"]).into_iter().flatten());
        command
            .args(["submission.cpp", "grader.cpp", "-o", "submission"])
            .env("TMPDIR", self.folder)
            .env("LC_ALL", "C");
        let ran = run_limited(&mut command, self.folder, &COMPILING, self.control);
        let (status, printed) = ran.map_err(|error| {
            self.fail(format!("cannot start the C++ compiler `{compiler}`: {error}; install g++, or name one in CXX"))
        })?;
        if status
            .ok_or_else(
                || if self.control.stopped() { Error::Stopped } else { self.fail("compiling took over 120 s") },
            )?
            .success()
        {
            return Ok(());
        } else if printed.contains("undefined reference to `program_pulibot") {
            return Err(self.fail("does not define `void program_pulibot()`"));
        }
        let first = printed.lines().position(|line| line.contains("error")).unwrap_or(0);
        let said = printed
            .lines()
            .skip(first)
            .take(12)
            .collect::<Vec<_>>()
            .join("\n")
            .replace(|c: char| c.is_control() && c != '\n', " ");
        let line = said.strip_prefix("submission.cpp:").and_then(|rest| rest.split(':').next()?.parse().ok());
        Err(self.at(line, format!("compile error:\n{}", said.replace("submission.cpp", self.name))))
    }

    fn calls(&self, optimise: &str) -> Result<Vec<Record>> {
        self.compile(optimise)?;
        let ran = run_limited(&mut Command::new(self.folder.join("submission")), self.folder, &RUNNING, self.control);
        let (status, printed) = ran.map_err(|error| self.fail(format!("cannot run the compiled program: {error}")))?;
        let bytes = fs::read(self.folder.join("calls.bin")).unwrap_or_default();
        let field = |record: &[u8], i: usize| i32::from_ne_bytes([0, 1, 2, 3].map(|byte| record[4 * i + byte]));
        let mut calls: Vec<Record> =
            bytes.chunks_exact(36).map(|record| std::array::from_fn(|i| field(record, i))).collect();
        if calls.pop_if(|last| last[0] == -1).is_some() || self.table(&calls, false).is_err() {
            return Ok(calls);
        }
        let last_words = printed.lines().last().map_or(String::new(), |line| {
            format!("; it last printed: {}", line.chars().filter(|c| !c.is_control()).take(200).collect::<String>())
        });
        Err(self.fail(match status.map(|status| (status.signal(), status.code())) {
            None if self.control.stopped() => return Err(Error::Stopped),
            None | Some((Some(libc::SIGXCPU), _)) => "the program ran for over 10 s; is there an endless loop?".into(),
            Some((Some(libc::SIGXFSZ), _)) => "the program wrote over 256 MiB of output; is there an endless loop?".into(),
            _ if printed.contains("bad_alloc") => "the program ran out of memory; the limit is 2 GiB".into(),
            Some((Some(libc::SIGSEGV | libc::SIGBUS), _)) => "the program crashed with a segmentation fault".into(),
            Some((Some(signal), _)) => format!("the program crashed with signal {signal}{last_words}"),
            Some((_, code)) => format!("the program exited with code {} before `program_pulibot` returned; it must not call exit or define main", code.unwrap_or(0)),
        }))
    }

    fn at(&self, line: Option<usize>, cause: String) -> Error {
        line.map_or_else(|| self.fail(&cause), |line| Error::line(self.name, line, &cause))
    }

    /// The line that made `call`, if binutils are there to say.
    fn line_of(&self, call: &Record) -> Option<usize> {
        let address = format!("{:#x}", call[8].wrapping_sub(1));
        let output =
            Command::new("addr2line").arg("-e").arg(self.folder.join("submission")).arg(address).output().ok()?;
        String::from_utf8_lossy(&output.stdout).split_once("submission.cpp:")?.1.split_whitespace().next()?.parse().ok()
    }

    fn table(&self, calls: &[Record], located: bool) -> Result<Table> {
        let line_of = |call| located.then(|| self.line_of(call)).flatten();
        let mut table = Table::default();
        for call in calls {
            let violation = |cause: String| self.at(line_of(call), format!("protocol violation: {cause}"));
            let (view, instruction) = entry(call).map_err(violation)?;
            if let Some(earlier) = table.get(view) {
                let place = |call| line_of(call).map_or(String::new(), |line| format!(" on line {line}"));
                let first = calls.iter().find(|other| other[1..6] == call[1..6]).unwrap_or(call);
                return Err(violation(format!(
                    "the view `{view}` is set twice: to `{earlier}`{}, then to `{instruction}`{}",
                    place(first),
                    place(call)
                )));
            }
            table.set(view, Some(instruction));
        }
        Ok(table)
    }
}

fn entry(call: &Record) -> std::result::Result<(View, Instruction), String> {
    let (values, colour) = (&call[1..6], call[6]);
    if call[0] != 5 {
        Err(format!("set_instruction got a view of {} values, not 5", call[0]))
    } else if !values.iter().all(|value| (EDGE.into()..=MAX_COLOUR.into()).contains(value)) {
        Err(format!("the view {values:?} has a value outside -2..19"))
    } else if !(0..=MAX_COLOUR.into()).contains(&colour) {
        Err(format!("the colour {colour}, for the view {values:?}, is outside 0..19"))
    } else {
        let letter = call[7] as u8 as char;
        let action = Action::from_letter(letter)
            .ok_or_else(|| format!("the action {letter:?}, for the view {values:?}, is not one of HWSENT"))?;
        Ok((View(std::array::from_fn(|i| values[i] as i8)), Instruction { colour: colour as u8, action }))
    }
}
