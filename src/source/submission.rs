//! A contestant's source, and the table that it sets when it is compiled and run.

use super::compiler::{Failure, build};
use super::recording::{Crash, Options, Recording, Violation};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::Table;
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// A source file. It is bytes, and what is not edited is written back as it was read.
#[derive(Clone, Debug)]
pub struct Code {
    pub name: String,
    /// Where its own headers are.
    pub home: PathBuf,
    /// Without a byte order mark, and in UTF-8 if the file is in UTF-16.
    pub bytes: Vec<u8>,
    /// What the byte order mark says, if there is one.
    marked: Option<&'static Encoding>,
}

impl Code {
    pub fn new(name: &str, path: &Path, file: &[u8]) -> Code {
        let home = std::path::absolute(path).ok().and_then(|path| Some(path.parent()?.into())).unwrap_or(".".into());
        let (marked, bytes) = match Encoding::for_bom(file) {
            Some((encoding, mark)) if encoding == UTF_8 => (Some(encoding), file[mark..].to_vec()),
            Some((encoding, _)) => (Some(encoding), encoding.decode(file).0.into_owned().into_bytes()),
            None => (None, file.to_vec()),
        };
        Code { name: name.into(), home, bytes, marked }
    }

    /// Other code, saved in the same way.
    pub fn with(&self, bytes: Vec<u8>) -> Code {
        Code { bytes, ..self.clone() }
    }

    /// The bytes of the file.
    pub fn file(&self) -> Vec<u8> {
        match self.marked {
            None => self.bytes.clone(),
            Some(encoding) if encoding == UTF_8 => ["\u{feff}".as_bytes(), &self.bytes].concat(),
            Some(encoding) => {
                let order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
                format!("\u{feff}{}", String::from_utf8_lossy(&self.bytes)).encode_utf16().flat_map(order).collect()
            }
        }
    }

    /// The line ending that the file uses.
    pub fn ending(&self) -> &'static str {
        match self.bytes.iter().position(|byte| b"\r\n".contains(byte)).map(|at| &self.bytes[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    pub fn ends_line(&self, at: usize) -> bool {
        self.bytes[at] == b'\n' || self.bytes[at] == b'\r' && self.bytes.get(at + 1) != Some(&b'\n')
    }

    /// The line of a byte, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        1 + (0..offset).filter(|&at| self.ends_line(at)).count()
    }

    /// The whole lines that `range` lies on, without the last one's ending.
    pub fn lines_around(&self, range: Range<usize>) -> Range<usize> {
        let start = (0..range.start).rev().find(|&at| self.ends_line(at)).map_or(0, |at| at + 1);
        start..(range.end..self.bytes.len()).find(|&at| b"\r\n".contains(&self.bytes[at])).unwrap_or(self.bytes.len())
    }

    /// The lines, for showing.
    pub fn lines(&self) -> Vec<String> {
        String::from_utf8_lossy(&self.bytes).replace("\r\n", "\n").split(['\r', '\n']).map(String::from).collect()
    }

    /// A folder with the program `submission` in it.
    pub(super) fn compile(&self, flags: &[&str], control: &Control) -> std::result::Result<TempDir, Failure> {
        let folder = tempfile::Builder::new().prefix("pulisynth-").tempdir();
        let folder =
            folder.map_err(|error| Failure::Broken(format!("cannot prepare a folder to compile in: {error}")))?;
        build(&self.bytes, &self.home, flags, folder.path(), control).map(|()| folder)
    }

    fn at(&self, line: Option<usize>, cause: String) -> Error {
        line.map_or_else(|| Error::file(&self.name, &cause), |line| Error::line(&self.name, line, &cause))
    }

    fn rejection(&self, failure: Failure) -> Error {
        let printed = match failure {
            Failure::Stopped => return Error::Stopped,
            Failure::Broken(cause) => return self.at(None, cause),
            Failure::Rejected(printed) if printed.contains("undefined reference to `program_pulibot") => {
                return self.at(None, "does not define `void program_pulibot()`".into());
            }
            Failure::Rejected(printed) => printed,
        };
        let first = printed.lines().position(|line| line.contains("error")).unwrap_or(0);
        let said = printed
            .lines()
            .skip(first)
            .take(12)
            .collect::<Vec<_>>()
            .join("\n")
            .replace(|c: char| c.is_control() && c != '\n', " ");
        let line = said.strip_prefix("submission.cpp:").and_then(|rest| rest.split(':').next()?.parse().ok());
        self.at(line, format!("compile error:\n{}", said.replace("submission.cpp", &self.name)))
    }

    /// The error for `violation`. Only a build without inlining can say which lines made the calls.
    fn located(&self, violation: &Violation, control: &Control) -> Error {
        let locate = || {
            let folder = self.compile(&["-O0", "-g", "-no-pie"], control).ok()?;
            let program = folder.path().join("submission");
            let options = Options { tolerated: 0, locating: true, ..Options::PLAIN };
            let Err(Crash::Failed(_, Some(violation))) = Recording::of(&program, folder.path(), options, control)
            else {
                return None;
            };
            let lines = violation.callers().map(|address| {
                let output = Command::new("addr2line")
                    .arg("-e")
                    .arg(&program)
                    .arg(format!("{:#x}", address - 1))
                    .output()
                    .ok()?;
                String::from_utf8_lossy(&output.stdout)
                    .split_once("submission.cpp:")?
                    .1
                    .split_whitespace()
                    .next()?
                    .parse()
                    .ok()
            });
            Some(self.at(lines[0], violation.cause(lines)))
        };
        locate().unwrap_or_else(|| self.at(None, violation.cause([None; 2])))
    }
}

/// Code that has been compiled and run to its end.
#[derive(Clone, Debug)]
pub struct Submission {
    pub code: Code,
    pub table: Table,
    pub recording: Recording,
}

impl Submission {
    /// Compiles and **runs** `code`. A violation of the protocol is no error yet.
    pub fn of(code: Code, control: &Control) -> Result<Submission> {
        let folder = code.compile(&[], control).map_err(|failure| code.rejection(failure))?;
        match Recording::of(&folder.path().join("submission"), folder.path(), Options::PLAIN, control) {
            Ok(recording) => Ok(Submission { code, table: recording.table(), recording }),
            Err(Crash::Stopped) => Err(Error::Stopped),
            Err(Crash::Failed(_, Some(violation))) => Err(code.located(&violation, control)),
            Err(Crash::Failed(cause, None)) => Err(code.at(None, cause)),
        }
    }

    /// The first call that the contest's grader would refuse, with its line.
    pub fn violation(&self, control: &Control) -> Option<Error> {
        self.recording.first_violation.as_ref().map(|violation| self.code.located(violation, control))
    }
}
