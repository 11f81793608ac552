//! Rules that help only together, which no loss leads to one at a time.
//!
//! One to three open rules go where the failing runs cast suspicion:
//!
//! ```text
//! ?{own is wall, own is 0, …}, ?{any, start, …}, ?{any, …}, ?{any, first WSEN is 0, …} -> ?, ?
//! ```
//!
//! The sketcher then chooses their conditions and instructions at once, on the small mazes of the
//! working set. No cell is a wall, so the first choice leaves a rule out, and that chooses the places.

use super::candidate::{Candidate, Line, Subject};
use super::words::Words;
use crate::control::Control;
use crate::engine::{Proposal, Proposer};
use crate::model::Maze;
use crate::propose::sketch::Filler;
use crate::rules::{Amendment, Atom, Condition, Piece, RELATIONS, Reach, RuleFile};

/// Only the words that cost at most so many bits are offered, which keeps the sketch small.
const MOST_BITS: f32 = 7.5;
/// The sketcher's slices of work on one sketch.
const SLICES: usize = 2;

fn open_rule(words: &Words, subject: &Subject) -> String {
    // A `.rules` file knows only the labels of the own cycle.
    let is_in_language = |condition: &&Condition| {
        Piece::Condition(**condition).test().is_none_or(|test| test.related < 1 << RELATIONS.len())
    };
    let choice = |first: &str, conditions: Vec<Condition>| {
        let texts: Vec<String> = conditions
            .iter()
            .filter(is_in_language)
            .map(|condition| subject.palette.condition_text(condition))
            .collect();
        format!("?{{{first}, {}}}", texts.join(", "))
    };
    let plain = |atoms: &[(Atom, f32)]| {
        let short = atoms.iter().filter(|(_, bits)| *bits <= MOST_BITS);
        short.filter_map(|(atom, _)| if let Atom::Plain(condition) = atom { Some(*condition) } else { None }).collect()
    };
    let (owns, others) = words.atoms.split_at(words.anchors);
    let (own, condition) = (choice("own is wall, any", plain(owns)), choice("any", plain(others)));
    format!("{own}, {condition}, {condition}, {} -> ?, ?", choice("any", words.firsts(MOST_BITS + 2.0)))
}

/// Rules to put before the lines of `base` at `places`, which ascend, so that it passes `mazes`.
pub fn open_rules(
    base: &Candidate,
    places: &[usize],
    mazes: Vec<Maze>,
    words: &Words,
    subject: &Subject,
    control: &Control,
) -> Option<Vec<(usize, Amendment)>> {
    let (palette, top) = (&subject.palette, subject.problem.top);
    // Rules that speak of the old answer cannot stand in a sketch, so there it stands in front of their table.
    let table = (!subject.has_rules()).then(|| base.table(subject));
    let text = |line: &Line| Some(palette.rule_text(&line.rule(subject).rule()?));
    let mut lines: Vec<String> = base.lines.iter().filter(|_| table.is_none()).map(text).collect::<Option<_>>()?;
    let places: Vec<usize> = places.iter().map(|&place| place.min(lines.len())).collect();
    for &place in places.iter().rev() {
        lines.insert(place, open_rule(words, subject));
    }
    let sketch = RuleFile::parse_for("sketch", &format!("{palette}{}", lines.join("\n")), top, Reach::Plain).ok()?;
    let mut filler = Filler::new(&sketch, top, mazes, control).in_front_of(table.as_ref());
    (0..SLICES).find(|_| matches!(filler.propose(), Proposal::Table(_)))?;
    let filled = places.iter().enumerate().map(|(earlier, &place)| (place, filler.rule(place + earlier)));
    let used = filled.filter(|(_, rule)| rule.is_bound() && !rule.conditions.contains(&Condition::Own(0)));
    Some(used.map(|(place, rule)| (place, Amendment::from(&rule))).collect())
}
