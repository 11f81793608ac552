//! A `.rules` file: its text, kept as written, and the rules and holes that the text states.

use super::palette::{Palette, members};
use super::parse::{Parsed, act, after};
use super::rule::{Act, Condition, Paint, Rule, RuleList, Scene};
use super::vocabulary::Vocabulary;
use crate::error::{Error, Result};
use std::ops::Range;

const MOST_RULES: usize = 1_000_000;
const MOST_OPTIONS: usize = 100_000;
const MOST_HOLES: usize = 1_000;

/// The meaning of the text between two commas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Condition(Condition),
    Paint(Paint),
    Act(Act),
}

impl Piece {
    /// The effect of a condition that holds and leaves `it` unset.
    pub const NO_IT: u8 = 4;

    /// What the piece makes of a scene: the side that is `it` afterwards, the colour, or the
    /// action's number. `None` if it keeps its rule from matching.
    #[inline]
    pub fn effect(&self, mut scene: Scene) -> Option<u8> {
        match *self {
            Piece::Condition(condition) => {
                scene.check(&condition).then(|| scene.it.map_or(Piece::NO_IT, |side| side as u8))
            }
            Piece::Paint(paint) => scene.colour(paint),
            Piece::Act(act) => scene.action(act).map(|action| action as u8),
        }
    }

    /// False for a paint above `top`.
    pub fn fits(&self, top: u8) -> bool {
        !matches!(self, Piece::Paint(paint) if paint.highest() > top)
    }
}

/// The text between two commas, with everything that it can stand for.
#[derive(Clone, Debug)]
pub struct Part {
    /// Where it stands in its line.
    pub(super) span: Range<usize>,
    /// Its number among the file's holes, if it has a `?`.
    pub hole: Option<usize>,
    pub options: Vec<(String, Piece)>,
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

/// Every text that `text` can become, and whether it has an open hole, not all of whose texts need fit.
fn expand(text: &str, snippets: &mut dyn FnMut() -> Vec<String>) -> Parsed<(Vec<String>, bool)> {
    let mut texts = vec![String::new()];
    let mut rest = text;
    let mut open = false;
    while let Some((before, after)) = rest.split_once('?') {
        let options: Vec<String> = if let Some(listed) = after.trim_start().strip_prefix('{') {
            let (inside, tail) = listed.split_once('}').ok_or("a hole's `{` is never closed")?;
            rest = tail;
            if inside.contains(['?', '{']) {
                return Err("holes cannot be nested".into());
            }
            inside.split(',').map(|option| option.trim().to_string()).collect()
        } else if std::mem::replace(&mut open, true) {
            return Err("one part of a rule has two open holes; list the choices of one, as in `?{0, 1}`, or make the whole part `?`".into());
        } else {
            rest = after;
            snippets()
        };
        if texts.len() * options.len() > MOST_OPTIONS {
            return Err("one part of a rule has more than 100,000 choices".into());
        }
        texts =
            texts.iter().flat_map(|text| options.iter().map(move |option| format!("{text}{before}{option}"))).collect();
    }
    Ok((texts.into_iter().map(|text| text + rest).collect(), open))
}

impl RuleFile {
    pub fn parse(name: &str, text: &str) -> Result<RuleFile> {
        let file = RuleFile::parse_for(name, text, 1)?;
        if file.holes == 0 { Ok(file) } else { file.with_colours(file.mentioned().max(1)) }
    }

    /// The same file, with open holes ranging over the colours up to `top`.
    pub fn with_colours(&self, top: u8) -> Result<RuleFile> {
        RuleFile::parse_for(&self.name, &self.text(), top)
    }

    fn parse_for(name: &str, text: &str, top: u8) -> Result<RuleFile> {
        let lines = text.split_inclusive('\n').map(String::from).collect();
        let mut file = RuleFile { name: name.into(), lines, palette: Palette::default(), rules: Vec::new(), holes: 0 };
        for (index, line) in text.split_inclusive('\n').enumerate() {
            let code = line.split('#').next().unwrap_or_default();
            let arrow =
                ["->", "→", "−>", "–>"].iter().find_map(|arrow| code.find(arrow).map(|at| at..at + arrow.len()));
            let title = file.rules.is_empty() && file.palette == Palette::default() && index < 3;
            let read = match arrow {
                _ if code.len() > 10_000 => Err("the line is longer than 10,000 bytes".into()),
                _ if code.trim().is_empty() => Ok(()),
                Some(arrow) => file.state(index, code, arrow, top),
                None if title && is_title(code) => Ok(()),
                None => file.palette.declare(&code.replace('−', "-")),
            };
            read.map_err(|cause| Error::line(name, index + 1, cause))?;
        }
        Ok(file)
    }

    fn state(&mut self, line: usize, code: &str, arrow: Range<usize>, top: u8) -> Parsed<()> {
        let unlocked = after(&code[..arrow.start], "locked");
        let start = unlocked.map_or(0, |rest| code[..arrow.start].trim_end().len() - rest.len());
        let conditions = split(code, start..arrow.start);
        let head = split(code, arrow.end..code.len());
        let mut parts = Vec::new();
        for span in conditions {
            parts.push(self.part(code, span, top, |palette, text| palette.condition(text).map(Piece::Condition))?);
        }
        match &head[..] {
            [word] if code[word.clone()].eq_ignore_ascii_case("undefined") => {}
            [paint, action] => {
                parts.push(self.part(code, paint.clone(), top, |palette, text| palette.paint(text).map(Piece::Paint))?);
                parts.push(self.part(code, action.clone(), top, |_, text| act(text).map(Piece::Act))?);
            }
            _ => return Err("after `->` come a paint and an action, as in `paint 1, go E`, or `undefined`".into()),
        }
        let mut stated = Stated { line, locked: unlocked.is_some(), parts };
        let binds =
            |part: &Part| part.options.iter().any(|option| matches!(option.1, Piece::Condition(Condition::First(..))));
        for index in 0..stated.parts.iter().position(binds).unwrap_or(stated.parts.len()) {
            stated.parts[index].options.retain(|option| !uses_it(option.1));
            if stated.parts[index].options.is_empty() {
                return Err("`it` needs a `first` condition before it, as in `first WSEN is 0`".into());
            }
        }
        self.rules.push(stated);
        match (self.rules.len() > MOST_RULES, self.holes > MOST_HOLES) {
            (true, _) => Err("more than 1,000,000 rules; use a .tbl file".into()),
            (_, true) => Err("more than 1,000 holes; use a .tbl file".into()),
            _ => Ok(()),
        }
    }

    fn part(
        &mut self,
        code: &str,
        span: Range<usize>,
        top: u8,
        parse: impl Fn(&Palette, &str) -> Parsed<Piece>,
    ) -> Parsed<Part> {
        let text = code[span.clone()].replace(['−', '–'], "-");
        let (texts, open) = expand(&text, &mut || Vocabulary::new(&self.palette, top).snippets(&self.palette))?;
        let mut options = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        for text in texts {
            match parse(&self.palette, &text) {
                Ok(piece) if seen.insert(piece) => options.push((text, piece)),
                Err(cause) if !open => return Err(cause),
                _ => {}
            }
        }
        if options.is_empty() {
            return Err(format!("nothing fits the hole in {}", crate::error::quote(&text)));
        }
        let hole = text.contains('?').then_some(self.holes);
        self.holes += usize::from(hole.is_some());
        Ok(Part { span, hole, options })
    }

    /// The highest colour that the file declares, paints, or tests for by itself.
    pub fn mentioned(&self) -> u8 {
        let pieces = self.rules.iter().flat_map(|rule| &rule.parts).flat_map(|part| &part.options);
        let named = |values: u32| members(values).last().filter(|&value| value < 19).unwrap_or(0).max(0) as u8;
        let highest = pieces.map(|option| match option.1 {
            Piece::Paint(paint) => paint.highest(),
            Piece::Condition(Condition::Own(values)) => named(values),
            Piece::Condition(Condition::Side(_, test) | Condition::First(_, test) | Condition::Count(_, _, test)) => {
                named(test.values)
            }
            _ => 0,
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
                .filter(|&piece| !uses_it(piece))
                .filter_map(|piece| if let Piece::Condition(c) = piece { Some(c) } else { None });
            Rule { conditions: conditions.collect(), head: None }
        };
        RuleList { palette: self.palette.clone(), rules: self.rules.iter().map(rule).collect() }
    }

    /// The file that states `list`.
    pub fn of(name: &str, list: &RuleList) -> RuleFile {
        RuleFile::parse(name, &list.to_string()).expect("printed rules parse")
    }
}

fn uses_it(piece: Piece) -> bool {
    let rule = match piece {
        Piece::Condition(condition) => Rule { conditions: vec![condition], head: None },
        Piece::Paint(paint) => Rule { conditions: Vec::new(), head: Some((paint, Act::Stay)) },
        Piece::Act(act) => Rule { conditions: Vec::new(), head: Some((Paint::Keep, act)) },
    };
    !rule.is_bound()
}

/// Whether a first line is prose, and so not a rule or a declaration with a slip in it.
fn is_title(code: &str) -> bool {
    let words = ["colour", "color", "set", "arrows", "paint", "keep", "go", "stay", "stop", "is"];
    let numbers = code.split_whitespace().filter(|word| word.parse::<i32>().is_ok()).count();
    !code.contains(['=', '>', '|', '?'])
        && numbers < 3
        && !code.split([' ', '\t', ',']).any(|word| words.contains(&word.trim()))
}
