//! Files in and out: gzip, text encodings, size limits and atomic writes.

use crate::error::{Error, Result};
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

/// The lower-case extension that names the format, looking past `.gz`.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let plain = name.strip_suffix(".gz").unwrap_or(&name);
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

/// UTF-8 or UTF-16, with or without a byte order mark; anything else is read as Windows-1252.
pub fn decode(bytes: Vec<u8>) -> std::result::Result<String, &'static str> {
    let unmarked = match bytes[..] {
        [1..=255, 0, _, 0, ..] => Some((encoding_rs::UTF_16LE, 0)),
        [0, 1..=255, 0, _, ..] => Some((encoding_rs::UTF_16BE, 0)),
        _ => None,
    };
    let text = match encoding_rs::Encoding::for_bom(&bytes).or(unmarked) {
        Some((encoding, mark)) => encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned(),
        None => String::from_utf8(bytes)
            .unwrap_or_else(|error| encoding_rs::WINDOWS_1252.decode(error.as_bytes()).0.into_owned()),
    };
    let mut head = text.bytes().take(1 << 16);
    if head.clone().any(|byte| byte == 0) {
        return Err("this is not a text file");
    }
    Ok(if head.any(|byte| byte == b'\n') {
        text
    } else if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    })
}

/// Where a write to `path` lands: a link is followed, not replaced.
fn target(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let existing = fs::metadata(path).ok();
    if path.as_os_str().is_empty()
        || path.to_string_lossy().ends_with('/')
        || existing.as_ref().is_some_and(fs::Metadata::is_dir)
    {
        return Err(io::Error::other("it names a folder, not a file"));
    } else if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(io::Error::other(format!("there is no folder {}", folder.display())));
    }
    let usual = std::os::unix::fs::PermissionsExt::from_mode(0o666);
    tempfile::Builder::new()
        .prefix(".pulisynth-")
        .permissions(existing.map_or(usual, |found| found.permissions()))
        .tempfile_in(folder)
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::file(path.display(), format!("cannot write: {error}"))
}

/// Fails now if [`write_file`] would fail for want of a folder or of permission.
pub fn check_writable(path: &Path) -> Result<()> {
    if path == Path::new("-") || is_device(path) {
        Ok(())
    } else {
        temporary_beside(&target(path)).map(drop).map_err(unwritable(path))
    }
}

/// Replaces a file in one step, so that it never holds half of anything. `.gz` compresses.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        if is_device(path) {
            return fs::write(path, bytes);
        }
        let mut file = temporary_beside(&target(path))?;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            let mut zipper = GzEncoder::new(file.as_file_mut(), Compression::default());
            zipper.write_all(bytes)?;
            zipper.finish()?;
        } else {
            file.as_file_mut().write_all(bytes)?;
        }
        file.as_file().sync_all()?;
        file.persist(target(path)).map(drop).map_err(|error| error.error)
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
