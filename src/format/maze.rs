//! Maze files: any number of mazes, each `H W` and then its rows.

use super::io::{name, read_text};
use super::words::{integer, is_heading, skipped, words};
use crate::control::Control;
use crate::error::{Error, Result, quote};
use crate::model::{Cells, MAX_SIDE, Maze, Task};
use std::path::Path;

/// Reads every maze of a file, with the turned and reflected copies that a `t` asks for.
pub fn read_mazes(path: &Path, control: &Control) -> Result<Vec<Maze>> {
    Task::CONTEST.read_mazes(path, control)
}

impl Task {
    /// As [`read_mazes`], for this task. Where the robot may start anywhere, an `S` marks its cell.
    pub fn read_mazes(self, path: &Path, control: &Control) -> Result<Vec<Maze>> {
        parse(&name(path), &read_text(path)?, self, control)
    }
}

pub fn parse(name: &str, text: &str, task: Task, control: &Control) -> Result<Vec<Maze>> {
    let jobs = control.threads();
    // Large files are cut before lines that give a size. An error or a title is found again in one piece, for its line.
    let cut = |part: usize| {
        let mut starts =
            (text.len() / jobs * part..text.len()).filter(|&at| at > 0 && text.as_bytes()[at - 1] == b'\n');
        starts
            .find(|&at| size(text[at..].lines().next().unwrap_or_default()).is_some_and(|size| size.is_ok()))
            .unwrap_or(text.len())
    };
    if jobs > 1 && text.len() > 1 << 20 {
        let cuts: Vec<usize> = [0].into_iter().chain((1..jobs).map(cut)).chain([text.len()]).collect();
        let parts = Control::parallel(cuts.windows(2), |cut| {
            let (mazes, titles) =
                Reader { name, rest: &text[cut[0]..cut[1]], line: 0, flags: None, task }.mazes().ok()?;
            titles.is_empty().then_some(mazes)
        });
        if let Some(parts) = parts.into_iter().collect::<Option<Vec<_>>>() {
            return Ok(parts.concat());
        }
    }
    let (mazes, titles) = Reader { name, rest: text, line: 0, flags: None, task }.mazes()?;
    skipped(name, &titles).inspect(|warning| control.warn(warning));
    Ok(mazes)
}

/// `None` unless the line is two numbers, as in `3 4` or `3x4`.
fn size(line: &str) -> Option<std::result::Result<(usize, usize), String>> {
    let mut numbers =
        words(line).flat_map(|word| word.split(['x', 'X', '×'])).filter(|word| !word.is_empty()).map(integer);
    let (Some(Some(height)), Some(Some(width)), None) = (numbers.next(), numbers.next(), numbers.next()) else {
        return None;
    };
    let fits = [height, width].iter().all(|side| (2..=MAX_SIDE as i64).contains(side));
    Some(if fits {
        Ok((height as usize, width as usize))
    } else {
        Err(format!("a maze has 2 to 15 rows and columns, not {height} by {width}"))
    })
}

/// The cells of a row, true for an obstacle: `0` and `1`, or `.` and `#`, spaced or not.
/// `None` for a blank line or a comment. `width` tells a drawn row from the comment after it.
pub fn row(line: &str, width: usize) -> Option<std::result::Result<Vec<bool>, String>> {
    let is_gap = |c: &char| c.is_whitespace() || ",;|\"'[](){}\u{feff}".contains(*c);
    let is_drawn = |text: &str| text.chars().filter(|c| !is_gap(c)).all(|c| c == '.' || c == '#');
    let end = line.char_indices().filter(|(_, c)| !is_gap(c)).take(width).last().map_or(0, |(at, c)| at + c.len_utf8());
    let (cells, rest) = line.split_at(end);
    let comment = rest.trim_start_matches(|c| is_gap(&c));
    let commented = comment.len() < rest.len() && comment.starts_with('#') && !is_drawn(comment);
    let line = if commented && is_drawn(cells) { cells } else { line };
    // A line that begins like `#..#` is a row with something wrong after it, and no comment.
    let drawn =
        is_drawn(line) || line.split_whitespace().next().is_some_and(|word| is_drawn(word) && word.contains('.'));
    let code = if drawn { line } else { line.split('#').next().unwrap_or_default() };
    let cell = |c: char| match c {
        '0' | '1' if !drawn => Ok(c == '1'),
        '.' | '#' if drawn => Ok(c == '#'),
        _ => Err(format!("{} is not a cell: a row is 0 (free) and 1 (obstacle), or . and #", quote(&c.to_string()))),
    };
    let mut cells = code.chars().filter(|c| !is_gap(c)).map(cell).peekable();
    cells.peek().is_some().then(|| cells.collect())
}

/// A row with a free cell in place of its `S`, and the column of that. `None` if it has none.
fn without_start(line: &str, width: usize) -> Option<(String, usize)> {
    let cells = || line.char_indices().filter(|(_, c)| c.is_alphanumeric() || ".#".contains(*c)).take(width);
    let (column, (at, _)) = cells().enumerate().find(|(_, (_, c))| c.eq_ignore_ascii_case(&'S'))?;
    let free = if cells().any(|(_, c)| c.is_ascii_digit()) { "0" } else { "." };
    cells().all(|(_, c)| "01.#Ss".contains(c)).then(|| ([&line[..at], free, &line[at + 1..]].concat(), column))
}

type Title<'a> = (usize, &'a str);

struct Reader<'a> {
    name: &'a str,
    rest: &'a str,
    line: usize,
    /// Letters that ended the last row, to be read as a line of their own.
    flags: Option<&'a str>,
    task: Task,
}

impl<'a> Reader<'a> {
    fn next_line(&mut self) -> Option<&'a str> {
        let (line, rest) = self.rest.split_once('\n').or((!self.rest.is_empty()).then_some((self.rest, "")))?;
        (self.rest, self.line) = (rest, self.line + 1);
        Some(line)
    }

    fn fail(&self, cause: impl ToString) -> Error {
        Error::line(self.name, self.line, cause)
    }

    /// The mazes, and the titles between them.
    fn mazes(mut self) -> Result<(Vec<Maze>, Vec<Title<'a>>)> {
        let mut titles = Vec::new();
        let mut mazes = Vec::<Maze>::new();
        let mut flaggable = false;
        while let Some(line) = self.flags.take().or_else(|| self.next_line()) {
            if let Some(size) = size(line) {
                let (height, width) = size.map_err(|cause| self.fail(cause))?;
                mazes.push(self.maze(height, width)?);
                flaggable = true;
                continue;
            }
            match (words(line).take(2).collect::<Vec<_>>().as_slice(), mazes.last().copied()) {
                ([], _) => {}
                ([flags], Some(maze)) if flaggable && flags.chars().all(|flag| "tpTP".contains(flag)) => {
                    let square = [maze.transposed(), maze.turned().and_then(|turned| turned.transposed())];
                    let copies =
                        [maze.turned()].into_iter().chain(square.into_iter().filter(|_| maze.height() == maze.width()));
                    for copy in copies.filter(|_| flags.contains(['t', 'T'])) {
                        mazes.push(
                            copy.ok_or_else(|| self.fail("`t` asks for a turned copy that is no maze of this task"))?,
                        );
                    }
                    flaggable = false;
                }
                _ if is_heading(line) => titles.push((self.line, line)),
                (_, last) => {
                    let hint = if last.is_some() { "; has the maze before it too many rows?" } else { "" };
                    return Err(
                        self.fail(format!("expected a maze's size, `H W`, but found {}{hint}", quote(line.trim())))
                    );
                }
            }
        }
        if mazes.is_empty() {
            Err(Error::file(self.name, "holds no maze; one begins with its size, `H W`"))
        } else {
            Ok((mazes, titles))
        }
    }

    fn maze(&mut self, height: usize, width: usize) -> Result<Maze> {
        let (most_rows, most_columns) = self.task.max_size();
        if height > most_rows || width > most_columns {
            return Err(self.fail(format!("this task's mazes are at most {most_rows}x{most_columns}")));
        }
        let (first, mut rows, mut start) = (self.line, [0; MAX_SIDE], None);
        for (done, row) in rows.iter_mut().enumerate().take(height) {
            let (bits, marked) = match self.plain_row(width) {
                Some(bits) => (bits, None),
                None => self
                    .any_row(width)?
                    .ok_or_else(|| self.fail(format!("the file ends after {done} of this maze's {height} rows")))?,
            };
            if marked.is_some_and(|column| start.replace(done * 16 + column).is_some()) {
                return Err(self.fail("this maze has a second `S`, but the robot has one start"));
            }
            *row = bits;
        }
        let free = Cells::from_rows(height, |r| !rows[r]);
        let cause = match (self.task.starts_anywhere(), start.is_some() || free.has(0)) {
            (true, false) => "the top left is an obstacle, so mark the robot's cell with `S`",
            (true, true) => "this maze has no path from the start to the bottom right",
            (false, false) if self.task.goal_is_optional() => "the robot starts on the top left, which is an obstacle",
            (false, _) => "this maze has no path from the top left to the bottom right",
        };
        Maze::posed(self.task, (height, width), start.unwrap_or(0), free)
            .ok_or_else(|| Error::line(self.name, first, cause))
    }

    /// Reads a row in the contest's own form, four cells at a time.
    fn plain_row(&mut self, width: usize) -> Option<u16> {
        let bytes: &[u8; 32] = self.rest.as_bytes().first_chunk()?;
        let (mut bits, mut stray) = (0, 0);
        for (i, chunk) in bytes.chunks_exact(8).enumerate() {
            let word = u64::from_le_bytes(chunk.try_into().ok()?) ^ 0x2030_2030_2030_2030;
            let inside =
                1u64.checked_shl((2 * width - 1).saturating_sub(8 * i) as u32 * 8).unwrap_or(0).wrapping_sub(1);
            stray |= word & inside & !0x0001_0001_0001_0001;
            bits |= ((word & 0x0001_0001_0001_0001).wrapping_mul(0x1000_2000_4000_8000) >> 60) << (4 * i);
        }
        let end = 2 * width + usize::from(bytes[2 * width - 1] == b'\r');
        if stray != 0 || bytes[end - 1] != b'\n' {
            return None;
        }
        self.rest = &self.rest[end..];
        self.line += 1;
        Some(bits as u16)
    }

    /// The obstacles of the next row, and the column of its `S`.
    fn any_row(&mut self, width: usize) -> Result<Option<(u16, Option<usize>)>> {
        while let Some(line) = self.next_line() {
            // A contest test's letters may follow the last row on its line; they stay to be read.
            let cells = line.trim_end().trim_end_matches(['t', 'p']);
            let flagged = cells.len() < line.trim_end().len()
                && cells.ends_with([' ', '\t'])
                && !cells.contains(char::is_alphabetic);
            let text = if flagged { cells } else { line };
            let unmarked = self.task.starts_anywhere().then(|| without_start(text, width)).flatten();
            let Some(row) = row(unmarked.as_ref().map_or(text, |it| &it.0), width) else { continue };
            let row = row.map_err(|cause| self.fail(cause))?;
            if row.len() != width {
                return Err(self.fail(format!("expected a row of {width} cells, but found {}", row.len())));
            }
            self.flags = flagged.then(|| &line[cells.len()..]);
            let bits = row.iter().rev().fold(0, |bits, &obstacle| bits << 1 | u16::from(obstacle));
            return Ok(Some((bits, unmarked.map(|it| it.1))));
        }
        Ok(None)
    }
}
