//! A `.rules` file: its text, kept as written, and the rules and holes that the text states.

use super::holes::{Kind, Reach, expand};
use super::palette::{Palette, members};
use super::parse::{Parsed, act, after};
use super::piece::Piece;
use super::rule::{Condition, Rule, RuleList, Way, order};
use crate::error::{Error, Result};
use std::ops::Range;

const MOST_RULES: usize = 1_000_000;
const LONGEST_LINE: usize = 10_000;
const MOST_HOLES: usize = 1_000;

/// The text between two commas, with everything that it can stand for.
#[derive(Clone, Debug)]
pub struct Part {
    /// Where it stands in its line.
    pub(super) span: Range<usize>,
    /// Its number among the file's holes, if it has a `?`.
    pub hole: Option<usize>,
    pub options: Vec<(String, Piece)>,
    /// Whether it has a `?` that lists no choices.
    pub open: bool,
    /// If the options are not all that the language can say here, which they are.
    pub limited_to: Option<&'static str>,
}

/// A rule as a line states it.
#[derive(Clone, Debug)]
pub struct Stated {
    /// Counted from 0.
    pub line: usize,
    pub locked: bool,
    /// The conditions; then the paint and the action, unless the rule says `undefined`.
    pub parts: Vec<Part>,
}

impl Stated {
    /// The rule when hole `h` takes option `choice(h)`.
    pub fn rule(&self, choice: impl Fn(usize) -> usize) -> Rule {
        let mut conditions = Vec::new();
        let mut paint = None;
        let mut act = None;
        for part in &self.parts {
            match part.options[part.hole.map_or(0, &choice)].1 {
                Piece::Condition(condition) => conditions.push(condition),
                Piece::Paint(piece) => paint = Some(piece),
                Piece::Act(piece) => act = Some(piece),
            }
        }
        // Before the first `first` there is no `it`, so ways from it are skipped.
        if let Some(Condition::First(ways, _)) = conditions.iter_mut().find(|c| matches!(c, Condition::First(..))) {
            let usable: Vec<Way> = ways.iter().copied().filter(|way| !matches!(way, Way::It(_))).collect();
            *ways = if usable.is_empty() { *ways } else { order(&usable) };
        }
        Rule { conditions, head: paint.zip(act) }
    }
}

#[derive(Clone, Debug)]
pub struct RuleFile {
    pub name: String,
    /// Each with its line ending.
    pub lines: Vec<String>,
    pub palette: Palette,
    pub rules: Vec<Stated>,
    pub holes: usize,
}

/// The spans between the commas that are outside braces.
fn split(text: &str, within: Range<usize>) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut start = within.start;
    let mut depth = 0;
    for (at, c) in text[within.clone()].char_indices().map(|(at, c)| (within.start + at, c)).chain([(within.end, ',')])
    {
        depth += i32::from(c == '{') - i32::from(c == '}');
        if c == ',' && depth <= 0 || at == within.end {
            let piece = &text[start..at];
            let left = start + piece.len() - piece.trim_start().len();
            spans.push(left..left + piece.trim().len());
            start = at + 1;
        }
    }
    spans
}

impl RuleFile {
    pub fn parse(name: &str, text: &str) -> Result<RuleFile> {
        let code = |line: &str| line.split('#').next().unwrap_or_default().len();
        if let Some(long) = text.lines().position(|line| code(line) > LONGEST_LINE) {
            return Err(Error::line(name, long + 1, "the line is longer than 10,000 bytes"));
        }
        let file = RuleFile::parse_for(name, text, 1, Reach::Plain)?;
        if file.holes == 0 { Ok(file) } else { file.with_colours(file.mentioned().max(1)) }
    }

    /// The same file, with open holes ranging over plain words for the colours up to `top`.
    pub fn with_colours(&self, top: u8) -> Result<RuleFile> {
        RuleFile::parse_for(&self.name, &self.text(), top, Reach::Plain)
    }

    /// Reads lines of any length, with open holes that range this far over the colours up to `top`.
    pub fn parse_for(name: &str, text: &str, top: u8, reach: Reach) -> Result<RuleFile> {
        let lines = text.split_inclusive('\n').map(String::from).collect();
        let mut file = RuleFile { name: name.into(), lines, palette: Palette::default(), rules: Vec::new(), holes: 0 };
        for (index, line) in text.split_inclusive('\n').enumerate() {
            let code = line.split('#').next().unwrap_or_default();
            let arrow =
                ["->", "→", "−>", "–>"].iter().find_map(|arrow| code.find(arrow).map(|at| at..at + arrow.len()));
            let title = file.rules.is_empty() && file.palette == Palette::default() && index < 3;
            let read = match arrow {
                _ if code.trim().is_empty() => Ok(()),
                Some(arrow) => file.state(index, code, arrow, top, reach),
                None if title && is_title(code) => Ok(()),
                None if !file.rules.is_empty() && after(code, "cycle").is_some() => {
                    Err("a cycle must be declared before the first rule".into())
                }
                None => file.palette.declare(&code.replace('−', "-")),
            };
            read.map_err(|cause| Error::line(name, index + 1, cause))?;
        }
        Ok(file)
    }

    fn state(&mut self, line: usize, code: &str, arrow: Range<usize>, top: u8, reach: Reach) -> Parsed<()> {
        let unlocked = after(&code[..arrow.start], "locked");
        let start = unlocked.map_or(0, |rest| code[..arrow.start].trim_end().len() - rest.len());
        let conditions = split(code, start..arrow.start);
        let head = split(code, arrow.end..code.len());
        let mut kinds: Vec<_> = conditions.into_iter().map(|span| (span, Kind::Condition)).collect();
        match &head[..] {
            [word] if code[word.clone()].eq_ignore_ascii_case("undefined") => {}
            [paint, action] => kinds.extend([(paint.clone(), Kind::Paint), (action.clone(), Kind::Act)]),
            _ => return Err("after `->` come a paint and an action, as in `paint 1, go E`, or `undefined`".into()),
        }
        let mut parts: Vec<Part> = Vec::new();
        for (span, kind) in kinds {
            let bound = parts.iter().flat_map(|part| &part.options).any(|option| option.1.binds());
            parts.push(self.part(code, span, kind, bound, top, reach)?);
        }
        self.rules.push(Stated { line, locked: unlocked.is_some(), parts });
        match (self.rules.len() > MOST_RULES, self.holes > MOST_HOLES) {
            (true, _) => Err("more than 1,000,000 rules; use a .tbl file".into()),
            (_, true) => Err("more than 1,000 holes; use a .tbl file".into()),
            _ => Ok(()),
        }
    }

    /// `bound` says whether a part before this one may name a side `it`.
    fn part(&mut self, code: &str, span: Range<usize>, kind: Kind, bound: bool, top: u8, reach: Reach) -> Parsed<Part> {
        let text = code[span.clone()].replace(['−', '–'], "-");
        let texts = expand(&text, kind, &self.palette, bound, top, reach)?;
        let mut options = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        for text in texts.texts {
            let piece = match kind {
                Kind::Condition => self.palette.condition(&text).map(Piece::Condition),
                Kind::Paint => self.palette.paint(&text).map(Piece::Paint),
                Kind::Act => act(&text).map(Piece::Act),
            };
            match piece {
                Ok(piece) if seen.insert(piece) => options.push((text, piece)),
                Err(cause) if !texts.open => return Err(cause),
                _ => {}
            }
        }
        if options.is_empty() {
            return Err(format!("nothing fits the hole in {}", crate::error::quote(&text)));
        }
        options.retain(|option| bound || !option.1.needs_it());
        if options.is_empty() {
            return Err("`it` needs a `first` condition before it, as in `first WSEN is 0`".into());
        }
        let hole = text.contains('?').then_some(self.holes);
        self.holes += usize::from(hole.is_some());
        Ok(Part { span, hole, options, open: texts.open, limited_to: texts.limited_to })
    }

    /// The highest colour that the file declares, paints, or tests for by itself.
    pub fn mentioned(&self) -> u8 {
        let pieces = self.rules.iter().flat_map(|rule| &rule.parts).flat_map(|part| &part.options);
        let named = |values: u32| members(values).last().filter(|&value| value < 19).unwrap_or(0).max(0) as u8;
        let highest = pieces.map(|option| match option.1 {
            Piece::Paint(paint) => paint.highest(),
            Piece::Condition(Condition::Own(values)) => named(values),
            piece => piece.test().map_or(0, |test| named(test.values)),
        });
        highest.fold(self.palette.highest(), u8::max)
    }

    /// The highest colour that is painted whatever the holes become.
    pub fn painted(&self) -> u8 {
        let fixed = self.rules.iter().flat_map(|rule| &rule.parts).filter(|part| part.hole.is_none());
        fixed
            .map(|part| if let Piece::Paint(paint) = part.options[0].1 { paint.highest() } else { 0 })
            .max()
            .unwrap_or(0)
    }

    pub fn text(&self) -> String {
        self.lines.concat()
    }

    pub fn hole_parts(&self) -> impl Iterator<Item = &Part> {
        self.rules.iter().flat_map(|rule| &rule.parts).filter(|part| part.hole.is_some())
    }

    /// The rules, in the file's order. One with a hole leaves undefined whatever it might match.
    pub fn list(&self) -> RuleList {
        let rule = |stated: &Stated| {
            if stated.parts.iter().all(|part| part.hole.is_none()) {
                return stated.rule(|_| 0);
            }
            let certain = stated.parts.iter().filter(|part| part.hole.is_none()).map(|part| part.options[0].1);
            let conditions = certain
                .filter(|piece| !piece.needs_it())
                .filter_map(|piece| if let Piece::Condition(c) = piece { Some(c) } else { None });
            Rule { conditions: conditions.collect(), head: None }
        };
        RuleList { palette: self.palette.clone(), rules: self.rules.iter().map(rule).collect() }
    }

    /// The lines that were skipped as prose.
    pub fn titles(&self) -> Vec<(usize, &str)> {
        let code = self.lines.iter().map(|line| line.split('#').next().unwrap_or_default());
        let is_rule = |line: usize| self.rules.iter().any(|rule| rule.line == line - 1);
        (1..)
            .zip(code)
            .filter(|&(line, code)| !code.trim().is_empty() && !code.contains('=') && !is_rule(line))
            .collect()
    }

    /// The file that states `list`.
    pub fn of(name: &str, list: &RuleList) -> RuleFile {
        RuleFile::parse(name, &list.to_string()).expect("printed rules parse")
    }
}

/// Whether a first line is prose, and so not a rule or a declaration with a slip in it.
fn is_title(code: &str) -> bool {
    let words = ["colour", "color", "set", "arrows", "paint", "keep", "go", "stay", "stop", "is"];
    let numbers = code.split_whitespace().filter(|word| word.parse::<i32>().is_ok()).count();
    let after_comma = code.rsplit_once(',').map_or("", |split| split.1.trim());
    !code.contains(['=', '>', '|', '?'])
        && super::parse::act(after_comma).is_err()
        && numbers < 3
        && !code.split([' ', '\t', ',']).any(|word| words.contains(&word.trim()))
}
