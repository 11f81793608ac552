//! Lines of numbers, as editors and spreadsheets save them.

use crate::error::quote;

/// The words of a line before its `#`. Commas, semicolons, quotes and brackets count as spaces.
pub fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let code = line.split('#').next().unwrap_or_default();
    let is_gap = |c: char| {
        c <= ' ' || !c.is_ascii_alphanumeric() && (c.is_whitespace() || ",;|\"'[](){}\u{feff}\u{200b}“”‘’".contains(c))
    };
    code.split(is_gap).filter(|word| !word.is_empty())
}

/// A whole number, also with a typographic minus or a spreadsheet's `.0`.
pub fn integer(word: &str) -> Option<i64> {
    word.parse().ok().or_else(|| {
        let whole = word
            .split_once('.')
            .filter(|split| split.1.bytes().all(|digit| digit == b'0'))
            .map_or(word, |split| split.0);
        whole.replace(['−', '–', '—', '‐', '‑'], "-").parse().ok()
    })
}

/// Whether a line before the data is a title or a row of column names.
pub fn is_heading(line: &str) -> bool {
    let mut words = words(line);
    words.clone().filter(|&word| integer(word).is_some() || word == "?").count() < 3
        && words.clone().any(|word| word.chars().filter(|c| c.is_alphabetic()).count() > 0)
        && words.next().is_some_and(|word| integer(word).is_none())
}

/// The warning for the lines of the file `name` that were skipped as titles, if there are any.
pub fn skipped(name: &str, titles: &[(usize, &str)]) -> Option<String> {
    const NAMED: usize = 20;
    let ((line, title), others) = titles.split_first()?;
    let lines: Vec<String> = others.iter().take(NAMED).map(|title| title.0.to_string()).collect();
    let also = match others.len() {
        0 => String::new(),
        1 => format!(", and likewise line {}", lines[0]),
        2..=NAMED => format!(", and likewise lines {}", lines.join(", ")),
        more => format!(", and likewise lines {} and {} more", lines.join(", "), more - NAMED),
    };
    Some(format!("{name}:{line}: skipped {} as a title{also}", quote(title.trim())))
}
