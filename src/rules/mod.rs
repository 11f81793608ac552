//! The rule language: parse it, evaluate it, print it, and recover it from a table.

mod amendment;
mod arrows;
mod cube;
mod cycles;
mod file;
mod holes;
mod learn;
mod mutate;
mod palette;
mod parse;
mod piece;
mod print;
mod recover;
mod rewrite;
mod rule;
#[cfg(test)]
mod tests;
mod tidy;
mod variants;
mod vocabulary;

pub(crate) use amendment::{Amendment, Amendments, Analogy, Atom, Finder, Question, Reply};
pub(crate) use arrows::arrows_by_moves;
pub(crate) use cube::{Cube, Split, answer_within};
pub(crate) use file::{Part, RuleFile};
pub(crate) use holes::Reach;
pub(crate) use learn::Patch;
pub(crate) use palette::{
    FREE, NAMED_CYCLES, Palette, RELATIONS, Values, arrow_values, members, only, up_to, values_of,
};
pub(crate) use piece::Piece;
pub(crate) use print::order_text;
pub(crate) use recover::{Change, MOST_RULES, palette_of, recover, recover_on};
pub(crate) use rule::{
    Act, Amount, Condition, Order, Paint, Rule, RuleList, Scene, Test, Way, constant, first_match, order,
};
pub(crate) use vocabulary::{Vocabulary, compass_orders};

/// The strategy that this bare name stands for.
pub(crate) fn built_in(name: &str) -> Option<RuleFile> {
    let text = match name {
        "bfs" => include_str!("../../specs/bfs.rules"),
        "rotor" => include_str!("../../specs/rotor.rules"),
        "prune" => include_str!("../../specs/prune.rules"),
        _ => return None,
    };
    Some(RuleFile::parse(name, text).expect("the built-in specs parse"))
}
