//! Slips in a list of things: a value left out, a wrong label in a `switch`, a wrong character in a string.

use super::edit::{EditKind, Editor, SourceEdit};
use super::tokens::{ACTIONS, number};
use crate::sorting::Sort;
use crate::source::names::Kind;
use crate::source::syntax::Node;
use std::collections::BTreeSet;

/// The value of `3` or `-2`.
fn signed(node: Node) -> Option<i64> {
    number(node).or_else(|| Some(-number(node.child("argument").filter(|_| node.operator() == "-")?)?))
}

/// The values like `items` that are not among them: numbers in or next to their range, other actions,
/// or the constants that are declared with theirs.
fn missing<'a>(editor: &Editor<'a>, items: &[Node<'a>]) -> Vec<String> {
    let mut values: Vec<String> = Vec::new();
    if let Some(numbers) = items.iter().map(|&item| signed(item)).collect::<Option<BTreeSet<i64>>>()
        && let Some((least, most)) = numbers.first().zip(numbers.last())
    {
        values.extend(((least - 2).max(-2)..=(most + 2).min(19)).map(|value| value.to_string()));
    } else if items.iter().all(|item| item.kind() == "char_literal") {
        values.extend(ACTIONS.chars().map(|letter| format!("'{letter}'")));
    } else if let Some(first) = items.first().and_then(|&item| editor.names.resolve(item)) {
        let mut others = editor.names.visible(items[0].range().start);
        others.retain(|other| other.kind == first.kind && matches!(other.kind, Kind::Constant | Kind::Number));
        others.order_by_key(|other| other.node.range().start.abs_diff(first.node.range().start));
        values.extend(others.iter().take(items.len() + 3).map(|other| other.text.to_string()));
    }
    values.retain(|value| items.iter().all(|item| item.text() != value));
    values
}

/// `{0, 1, 3}` for `{0, 1, 2, 3}`.
fn list_values<'a>(editor: &Editor<'a>, list: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let items = list.children();
    // A view has its five values, and an answer its two.
    let is_open = ["for_range_loop", "init_declarator", "compound_literal_expression"].contains(&list.parent_kind())
        || list.parent_kind() == "argument_list" && items.len() != 5;
    let Some(last) = items.last().filter(|_| is_open && items.len() <= 12) else { return };
    let numbers: Option<Vec<i64>> = items.iter().map(|&item| signed(item)).collect();
    let holder = if list.parent_kind() == "for_range_loop" { list.parent().unwrap_or(list) } else { list };
    for value in missing(editor, &items) {
        // In a list that is in order, a value has its place.
        let sorted = numbers.as_ref().filter(|numbers| numbers.is_sorted()).zip(value.parse::<i64>().ok());
        let own_place = sorted.map(|(numbers, value)| numbers.partition_point(|&other| other < value));
        for place in (0..=items.len()).filter(|&place| own_place.is_none_or(|own| own == place)) {
            let (at, text) = match items.get(place) {
                Some(next) => (next.range().start, format!("{value}, ")),
                None => (last.range().end, format!(", {value}")),
            };
            let cost = if own_place.is_some() { 5.0 } else { 6.0 };
            edits.push(editor.within(holder, vec![(at..at, text.into())], cost).of_kind(EditKind::AddValue));
        }
    }
}

/// `c == 2 || c == 4` for `c == 2 || c == 3 || c == 4`, and the same with `!=` and `&&`.
fn chain_values<'a>(editor: &Editor<'a>, chain: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let (join, compare) = match chain.operator() {
        "||" => ("||", "=="),
        "&&" => ("&&", "!="),
        _ => return,
    };
    if chain.parent().is_some_and(|outer| outer.operator() == join) {
        return;
    }
    let links = std::iter::successors(Some(chain), |link| link.child("left").filter(|_| link.operator() == join));
    let terms = links.filter_map(|link| if link.operator() == join { link.child("right") } else { Some(link) });
    let sides: Vec<[Node; 2]> = terms
        .filter(|term| term.operator() == compare)
        .filter_map(|term| Some([term.child("left")?, term.child("right")?]))
        .collect();
    // Either side may be the one that stays the same, as in `w == 8 || s == 8`.
    for (same, other) in [(0, 1), (1, 0)] {
        if sides.len() < 2 || sides.iter().any(|pair| pair[same].text() != sides[0][same].text()) {
            continue;
        }
        for value in missing(editor, &sides.iter().map(|pair| pair[other]).collect::<Vec<_>>()) {
            let mut term = [sides[0][same].text(); 2];
            term[other] = &value;
            let (end, more) = (chain.range().end, format!(" {join} {} {compare} {}", term[0], term[1]));
            edits.push(editor.within(chain, vec![(end..end, more.into())], 5.0).of_kind(EditKind::AddValue));
        }
    }
}

/// A wrong label, a missing one, or two that are exchanged. A label cannot be switched at run time,
/// so the value that the `switch` asks for is changed in its place.
fn labels<'a>(editor: &Editor<'a>, switch: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let Some(asked) = switch.child("condition").and_then(|clause| clause.child("value")) else { return };
    let cases = switch.child("body").map_or(Vec::new(), Node::children);
    let labels: Vec<Node> = cases.iter().filter_map(|case| case.child("value")).collect();
    let mut offer = |splices, jumps: &[(&str, &str)], cost| {
        let jump = |(from, to): &(&str, &str)| format!("({}) == ({from}) ? ({to}) : ", asked.text());
        let instead =
            editor.replace(asked, format!("{}({})", jumps.iter().map(jump).collect::<String>(), asked.text()), cost);
        edits.push(SourceEdit { kind: EditKind::CaseLabel, splices, well_typed: true, ..instead });
    };
    for (place, label) in labels.iter().enumerate() {
        let (own, end) = (label.text(), label.range().end);
        for other in missing(editor, &labels) {
            offer(vec![(label.range(), other.clone().into())], &[(&other, own), (own, "-99")], 3.5);
            offer(vec![(end..end, format!(": case {other}").into())], &[(&other, own)], 5.0);
        }
        for other in &labels[..place] {
            let splices = vec![(label.range(), other.text().into()), (other.range(), own.into())];
            offer(splices, &[(own, other.text()), (other.text(), own)], 3.5);
        }
    }
}

/// What stands between the quotes of a short string without escapes.
fn letters<'a>(node: Node<'a>) -> Option<&'a [u8]> {
    let inside = node.text().strip_prefix('"')?.strip_suffix('"')?.as_bytes();
    let is_plain = inside.iter().all(|&letter| (b' '..=b'~').contains(&letter) && letter != b'\\');
    (node.kind() == "string_literal" && node.parent_kind() != "preproc_include" && is_plain)
        .then_some(inside)
        .filter(|inside| (2..=24).contains(&inside.len()))
}

/// A wrong character, two that are exchanged, or an action left out. A table of patterns such as
/// `".*BB*T"` has its own alphabet, which its other rows show.
fn pattern<'a>(editor: &Editor<'a>, node: Node<'a>, strings: &[&[u8]], edits: &mut Vec<SourceEdit>) {
    let Some(inside) = letters(node).filter(|inside| editor.bytes(node)[1..].starts_with(inside)) else { return };
    let rows: Vec<&[u8]> = strings.iter().copied().filter(|other| other.len() == inside.len()).collect();
    let mut offer = |text: Vec<u8>, cost, kind| {
        edits.extend(
            (text != inside).then(|| editor.replace(node, [b"\"", &text[..], b"\""].concat(), cost).of_kind(kind)),
        );
    };
    let is_action = |letter: u8| ACTIONS.as_bytes().contains(&letter);
    for (at, &own) in inside.iter().enumerate() {
        // In a long table, only neighbours are likely to be exchanged.
        for other in (0..at).filter(|other| inside.len() <= 12 && rows.len() <= 8 || at - other == 1) {
            let mut text = inside.to_vec();
            text.swap(at, other);
            offer(text, 3.0, EditKind::Pattern);
        }
        let column: BTreeSet<u8> = rows.iter().map(|row| row[at]).collect();
        let mut alphabet = column.clone();
        if column.iter().all(|&letter| is_action(letter)) {
            alphabet.extend(ACTIONS.bytes());
        } else if inside.iter().all(u8::is_ascii_digit) {
            alphabet.extend(b'0'..=b'9');
        } else if rows.len() > 1 && column != [b' '].into() {
            let is_like = |letter: &u8| *letter != b' ' && (!is_action(*letter) || column.contains(letter));
            alphabet.extend(rows.concat().into_iter().filter(is_like));
        }
        for letter in alphabet.into_iter().filter(|&letter| letter != own) {
            let cost = if column.contains(&letter) { 4.2 } else { 4.5 };
            offer([&inside[..at], &[letter], &inside[at + 1..]].concat(), cost, EditKind::Pattern);
        }
    }
    if inside.len() < 4 && inside.iter().all(|&letter| is_action(letter)) {
        for letter in "WSEN".bytes().filter(|letter| !inside.contains(letter)) {
            (0..=inside.len())
                .for_each(|at| offer([&inside[..at], &[letter], &inside[at..]].concat(), 5.5, EditKind::AddValue));
        }
    }
}

pub fn list(editor: &Editor) -> Vec<SourceEdit> {
    let strings: Vec<&[u8]> = editor.nodes.iter().filter_map(|&node| letters(node)).collect();
    let mut edits = Vec::new();
    for &node in editor.nodes.iter().filter(|node| node.is_sound()) {
        match node.kind() {
            "initializer_list" => list_values(editor, node, &mut edits),
            "binary_expression" => chain_values(editor, node, &mut edits),
            "switch_statement" => labels(editor, node, &mut edits),
            "string_literal" => pattern(editor, node, &strings, &mut edits),
            _ => {}
        }
    }
    edits
}
