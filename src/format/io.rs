//! Files in and out: gzip, size limits, streams and atomic writes.

use crate::error::{Error, Result};
use atomic_write_file::AtomicWriteFile;
use flate2::{Compression, read::MultiGzDecoder, write::GzEncoder};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// A full table of 5.2 million entries takes about 100 MiB, or twice that in UTF-16.
const MOST_BYTES: u64 = 512 << 20;

/// How messages name `path`.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// The lower-case extension that names the format, looking past `.gz`, and past a `.txt` that an editor added.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let plain = name.strip_suffix(".gz").unwrap_or(&name);
    let plain = plain.strip_suffix(".txt").filter(|stem| stem.contains('.')).unwrap_or(plain);
    plain.rsplit_once('.').map_or("", |split| split.1).into()
}

fn read_limited(source: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("larger than the limit of 512 MiB");
    if expected > MOST_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Reads a file, or standard input for `-`, as text.
pub fn read_text(path: &Path) -> Result<String> {
    decode(read_bytes(path)?).map_err(|cause| Error::file(name(path), cause))
}

/// Reads a file, or standard input for `-`, and unpacks it if it is gzip.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let bytes = if path == Path::new("-") {
            read_limited(io::stdin().lock(), 0)?
        } else {
            let file = File::open(path)?;
            read_limited(&file, file.metadata()?.len())?
        };
        let unzip = |error: io::Error| io::Error::other(format!("cannot unpack this gzip file: {error}"));
        if bytes.starts_with(&[0x1f, 0x8b]) {
            read_limited(MultiGzDecoder::new(&bytes[..]), 0).map_err(unzip)
        } else {
            Ok(bytes)
        }
    };
    read().map_err(|error| Error::file(name(path), error))
}

/// UTF-8, unless a byte order mark says otherwise. A lone NUL is no character of any of our formats.
pub fn decode(bytes: Vec<u8>) -> std::result::Result<String, &'static str> {
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    drop(bytes);
    if text.contains("\0\0") {
        return Err("this is not a text file");
    }
    let text = if text.contains('\0') { text.replace('\0', "") } else { text };
    let has_line_feeds = text.bytes().take(1 << 16).any(|byte| byte == b'\n');
    Ok(if has_line_feeds { text } else { text.replace("\r\n", "\n").replace('\r', "\n") })
}

/// `path`, and then each path that its links lead to.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.into()), follow).take(40)
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a write to `path` lands: a link is followed, not replaced, even if it leads to no file yet.
fn target(path: &Path) -> PathBuf {
    let last = links(path).last().unwrap_or_default();
    let whole = fs::canonicalize(folder(&last)).ok().zip(last.file_name());
    whole.map_or(last.clone(), |(folder, name)| folder.join(name))
}

/// Whether two paths name one file, now or once it is written.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    target(one) == target(other)
        || one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

/// Whether `path` names standard output, wherever that goes.
pub fn is_standard_output(path: &Path) -> bool {
    let names = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
    path == Path::new("-") || links(path).any(|link| names.iter().any(|name| link == Path::new(name)))
}

/// Whether `path` is a pipe, a device or an open descriptor, which is added to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    is_standard_output(path)
        || links(path).any(|link| link.starts_with("/dev/fd") || link.starts_with("/proc/self/fd"))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn replacement(path: &Path) -> io::Result<AtomicWriteFile> {
    let target = target(path);
    if path.as_os_str().is_empty() || path.to_string_lossy().ends_with('/') || path.is_dir() {
        Err(io::Error::other("it names a folder, not a file"))
    } else if fs::metadata(path).is_ok_and(|found| found.permissions().readonly()) {
        Err(io::Error::other("the file is read-only"))
    } else if !folder(&target).is_dir() {
        Err(io::Error::other(format!("there is no folder {}", folder(&target).display())))
    } else {
        AtomicWriteFile::open(target)
    }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::file(path.display(), format!("cannot write: {error}"))
}

/// Fails now if [`write_file`] would fail for want of a folder or of permission.
pub fn check_writable(path: &Path) -> Result<()> {
    if is_stream(path) {
        Ok(())
    } else {
        replacement(path).and_then(AtomicWriteFile::discard).map_err(unwritable(path))
    }
}

/// Replaces a file in one step, so that it never holds half of anything, and keeps its mode. `.gz` compresses.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        if is_standard_output(path) {
            return io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
        } else if is_stream(path) {
            return File::options().append(true).open(path)?.write_all(bytes);
        }
        let mut file = replacement(path)?;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            let mut zipper = GzEncoder::new(&mut file, Compression::default());
            zipper.write_all(bytes)?;
            zipper.finish()?;
        } else {
            file.write_all(bytes)?;
        }
        file.commit()
    };
    write().map_err(unwritable(path))
}

/// `path` with `word` before its extensions: `fixed.tbl.gz` becomes `fixed.WORD.tbl.gz`.
pub fn beside(path: &Path, word: &str) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let zipped = if name.to_ascii_lowercase().ends_with(".gz") { 3 } else { 0 };
    let (stem, extensions) = name.split_at(name[..name.len() - zipped].rfind('.').unwrap_or(name.len() - zipped));
    path.with_file_name(format!("{stem}.{word}{extensions}"))
}
