/// Bad input or usage. A search that finds no answer is not an error: it returns a status.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A line of a file is wrong.
    #[error("{file}:{line}: {cause}")]
    Line {
        /// The file, as the user named it.
        file: String,
        /// The line, counted from 1.
        line: usize,
        /// What is wrong, and the remedy if there is one.
        cause: String,
    },
    /// A file cannot be read or written, or is wrong as a whole.
    #[error("{file}: {cause}")]
    File {
        /// The file, as the user named it.
        file: String,
        /// What is wrong, and the remedy if there is one.
        cause: String,
    },
    /// The request makes no sense.
    #[error("{0}")]
    Usage(String),
    /// This machine cannot build, confine or run C++ just now. That says nothing of the input.
    #[error("{0}")]
    Machine(String),
    /// The deadline passed, or the work was cancelled, before the input was read and judged.
    #[error("stopped before the input was read and judged")]
    Stopped,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn line(file: &str, line: usize, cause: impl ToString) -> Error {
        let mut cause = cause.to_string();
        if cause.contains('\u{fffd}') && !cause.contains('\n') {
            cause += "; if the file is not UTF-8, save it as that";
        }
        Error::Line { file: file.into(), line, cause }
    }

    pub(crate) fn file(file: impl ToString, cause: impl ToString) -> Error {
        Error::File { file: file.to_string(), cause: cause.to_string() }
    }
}

/// The user's text, made safe and short enough for a message.
pub(crate) fn quote(text: &str) -> String {
    let shown: String = text.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(40).is_some() { "…" } else { "" })
}
