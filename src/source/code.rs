//! The text of a submission, with its encoding and its line endings.

use crate::error::Error;
use crate::sorting::Sort;
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

/// New bytes for a range of the source.
pub type Splice = (Range<usize>, Vec<u8>);

/// `bytes`, which begin at `offset` in the source, with `splices` made. `None` if two overlap.
pub fn spliced(bytes: &[u8], offset: usize, splices: &[Splice]) -> Option<Vec<u8>> {
    let mut sorted: Vec<&Splice> = splices.iter().collect();
    sorted.order_by_key(|splice| (splice.0.start, splice.0.end));
    let (mut new, mut done) = (Vec::new(), 0);
    for (range, text) in sorted {
        new.extend(bytes.get(done..range.start - offset)?.iter().chain(text));
        done = range.end - offset;
    }
    new.extend(bytes.get(done..)?);
    Some(new)
}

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

    /// The bytes of `lines`, without the last one's ending.
    pub fn bytes_of(&self, lines: &RangeInclusive<usize>) -> Range<usize> {
        let ends: Vec<usize> = (0..self.bytes.len()).filter(|&at| self.ends_line(at)).collect();
        let end_of = |line: usize| ends.get(line.saturating_sub(1)).copied().unwrap_or(self.bytes.len());
        (if *lines.start() > 1 { end_of(lines.start() - 1) + 1 } else { 0 })..end_of(*lines.end())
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

    /// An error in this file, on `line` if that is known.
    pub(super) fn error(&self, line: Option<usize>, cause: String) -> Error {
        line.map_or_else(|| Error::file(&self.name, &cause), |line| Error::line(&self.name, line, &cause))
    }
}
