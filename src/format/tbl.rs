//! `.tbl`: one entry a line.

use super::words::{integer, is_heading, words};
use crate::error::{Error, Result, quote};
use crate::model::{Action, EDGE, Instruction, MAX_COLOUR, Partial, Table, View};
use std::collections::BTreeMap;
use std::fmt::Write;

/// What a header may call each column.
const COLUMNS: [&[&str]; 7] = [
    &["own", "self", "here", "cur", "current", "centre", "center"],
    &["w", "west", "l", "left"],
    &["s", "south", "d", "down", "bottom", "below"],
    &["e", "east", "r", "right"],
    &["n", "north", "u", "up", "top", "above"],
    &["colour", "color", "paint"],
    &["action", "move"],
];
/// A title and a row of column names.
const MOST_HEADINGS: usize = 3;

/// The entries that have a `?`.
pub type Holes = BTreeMap<View, Partial>;

fn entry(line: &str) -> std::result::Result<Option<(View, Partial)>, String> {
    let (mut fields, mut count) = ([""; 7], 0);
    for word in words(line).take(100) {
        fields[count.min(6)] = word;
        count += 1;
    }
    match count {
        0 => return Ok(None),
        7 => {}
        _ => return Err(format!("expected 7 fields, `own W S E N colour action`, but found {count}")),
    }
    let number = |word: &str, low: i8, what: &str| {
        let value = integer(word).filter(|value| (low.into()..=MAX_COLOUR.into()).contains(value));
        value
            .map(|value| value as i8)
            .ok_or_else(|| format!("{} is not a {what}: expected a number from {low} to 19", quote(word)))
    };
    let mut view = View([0; 5]);
    for (value, word) in view.0.iter_mut().zip(fields) {
        *value = number(word, EDGE, "cell value")?;
    }
    let colour = (fields[5] != "?").then(|| number(fields[5], 0, "colour")).transpose()?.map(|colour| colour as u8);
    let letter = fields[6].parse::<char>().ok().and_then(|letter| Action::from_letter(letter.to_ascii_uppercase()));
    if letter.is_none() && fields[6] != "?" {
        return Err(format!("{} is not an action: expected H, W, S, E, N, T or ?", quote(fields[6])));
    }
    Ok(Some((view, Partial { colour, action: letter })))
}

/// A header that names our columns in another order would be misread if it were skipped.
fn is_reordered(line: &str) -> bool {
    let column = |word: &str| COLUMNS.iter().position(|names| names.contains(&word.to_lowercase().as_str()));
    let named: Vec<usize> = words(line).filter_map(column).collect();
    named.len() >= 4 && !named.is_sorted()
}

/// The lines before the first entry that [`parse`] skips, if it succeeds.
pub fn titles(text: &str) -> Vec<(usize, &str)> {
    let before = (1..).zip(text.lines()).take_while(|(_, line)| !matches!(entry(line), Ok(Some(_))));
    before.filter(|(_, line)| entry(line).is_err()).collect()
}

pub fn parse(name: &str, text: &str) -> Result<(Table, Holes)> {
    let mut table = Table::default();
    let mut holes = Holes::new();
    let mut started = false;
    let mut heading = None;
    let mut headings = 0;
    for (index, line) in text.lines().enumerate() {
        let fail = |cause| Error::line(name, index + 1, cause);
        let (view, partial) = match entry(line) {
            Ok(Some(entry)) => entry,
            Ok(None) => continue,
            Err(_) if !started && is_reordered(line) => {
                return Err(fail("the columns must come in the order `own W S E N colour action`".into()));
            }
            Err(cause) if !started && headings < MOST_HEADINGS && is_heading(line) => {
                headings += 1;
                heading = heading.or((words(line).count() != 7).then(|| fail(cause)));
                continue;
            }
            Err(cause) => return Err(fail(cause)),
        };
        started = true;
        if table.get(view).is_some() || holes.contains_key(&view) {
            let earlier = text
                .lines()
                .position(|line| entry(line).is_ok_and(|entry| entry.is_some_and(|entry| entry.0 == view)))
                .unwrap_or(index);
            return Err(fail(format!(
                "the view `{view}` is set twice, here and on line {}; the grader refuses that",
                earlier + 1
            )));
        }
        match partial {
            Partial { colour: Some(colour), action: Some(action) } => {
                table.set(view, Some(Instruction { colour, action }))
            }
            _ => drop(holes.insert(view, partial)),
        }
    }
    // Prose with no entry after it is not an empty table with a title.
    heading.filter(|_| !started).map_or(Ok((table, holes)), Err)
}

pub fn print(table: &Table, holes: &Holes) -> String {
    let mut text = String::new();
    let written = table.entries().try_for_each(|(view, instruction)| writeln!(text, "{view} {instruction}"));
    written
        .and(holes.iter().try_for_each(|(view, partial)| writeln!(text, "{view} {partial}")))
        .expect("strings accept writes");
    text
}
