//! The rule language: parse it, evaluate it, print it, and recover it from a table.

mod arrows;
mod file;
mod learn;
mod palette;
mod parse;
mod print;
mod recover;
mod rule;
#[cfg(test)]
mod tests;
mod tweak;
mod vocabulary;

pub(crate) use file::{Part, Piece, RuleFile};
pub(crate) use learn::Patch;
pub(crate) use palette::{ANY, Arrows, FREE, Palette, Values, arrow_values, members, only, up_to};
pub(crate) use print::order_text;
pub(crate) use recover::{Change, MOST_RULES, palette_of, recover, recover_on};
pub(crate) use rule::{Act, Amount, Condition, Head, Order, Paint, Rule, RuleList, Scene, Test, WSEN, Way, constant, first_match, order};
pub(crate) use tweak::Tweak;
pub(crate) use vocabulary::{Vocabulary, compass_orders};

/// The strategy that this bare name stands for.
pub(crate) fn built_in(name: &str) -> Option<RuleFile> {
    let text = match name {
        "bfs" => include_str!("../../specs/bfs.rules"),
        "rotor" => include_str!("../../specs/rotor.rules"),
        _ => return None,
    };
    Some(RuleFile::parse(name, text).expect("the built-in specs parse"))
}
