//! Slips in one expression: a wrong operator, constant, action or variable, or two things swapped.
//!
//! The costs put first what people get wrong most: a comparison, `&&` for `||`, the order of
//! arguments; a number or an action; a sum; another variable; a forgotten flag.

use super::edit::{EditKind, Editor, SourceEdit};
use crate::source::names::{Kind, is_boolean};
use crate::source::syntax::Node;
use std::collections::{BTreeMap, BTreeSet};

pub const ACTIONS: &str = "HWSENT";

/// The operators that `operator` may have been meant to be, with their costs.
fn other_operators(operator: &str) -> &'static [(&'static str, f32)] {
    match operator {
        "<" => &[("<=", 2.0), (">", 4.0), (">=", 4.0), ("==", 5.0), ("!=", 5.0)],
        "<=" => &[("<", 2.0), (">=", 4.0), (">", 4.0), ("==", 4.5), ("!=", 5.0)],
        ">" => &[(">=", 2.0), ("<", 4.0), ("<=", 4.0), ("==", 5.0), ("!=", 4.5)],
        ">=" => &[(">", 2.0), ("<=", 4.0), ("<", 4.0), ("==", 4.5), ("!=", 5.0)],
        "==" => &[("!=", 2.5), (">=", 4.0), ("<=", 4.0), (">", 5.0), ("<", 5.0)],
        "!=" => &[("==", 2.5), (">", 4.5), ("<", 4.5), (">=", 5.0), ("<=", 5.0)],
        "&&" => &[("||", 2.0)],
        "||" => &[("&&", 2.0)],
        "and" => &[("or", 2.0)],
        "or" => &[("and", 2.0)],
        "+" => &[("-", 3.5), ("^", 6.0), ("*", 6.0)],
        "-" => &[("+", 3.5)],
        "*" => &[("+", 4.5), ("/", 5.0)],
        "/" => &[("%", 3.5), ("*", 5.0)],
        "%" => &[("/", 3.5), ("&", 4.5)],
        "^" => &[("|", 4.0), ("&", 4.0), ("+", 4.0)],
        "&" => &[("|", 3.0), ("%", 4.0), ("^", 4.0)],
        "|" => &[("&", 3.0), ("^", 4.0)],
        "<<" => &[(">>", 4.0)],
        ">>" => &[("<<", 4.0)],
        "++" => &[("--", 4.5)],
        "--" => &[("++", 4.5)],
        "+=" => &[("-=", 4.0), ("=", 4.0)],
        "-=" => &[("+=", 4.0), ("=", 4.5)],
        "|=" => &[("&=", 3.5), ("=", 3.5)],
        "&=" => &[("|=", 3.5), ("=", 3.5)],
        "=" => &[("|=", 7.0), ("+=", 7.0)],
        _ => &[],
    }
}

pub fn number(node: Node) -> Option<i64> {
    node.text().parse().ok().filter(|value: &i64| node.kind() == "number_literal" && value.abs() < 1000)
}

/// The whole chain of operators that `node` is in, since a new operator may bind otherwise.
pub fn chain(node: Node<'_>) -> Node<'_> {
    node.lineage().take_while(|outer| *outer == node || outer.kind() == "binary_expression").last().unwrap_or(node)
}

/// `value` as it can be written in place of `node`.
fn written(editor: &Editor, node: Node, value: i64) -> String {
    let after_sign = editor.code.bytes[..node.range().start].last().is_some_and(|byte| b"+-".contains(byte));
    if value < 0 && after_sign { format!("({value})") } else { value.to_string() }
}

fn operators<'a>(editor: &Editor<'a>, node: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let Some(operator) = node.child("operator") else { return };
    let mut replace = |holder, range: std::ops::Range<usize>, text: &str, cost| {
        let kind = if range == operator.range() { EditKind::Operator } else { EditKind::DropTerm };
        edits.push(editor.within(holder, vec![(range, text.into())], cost).of_kind(kind))
    };
    for &(other, cost) in other_operators(operator.text())
        .iter()
        .filter(|_| node.kind() != "unary_expression" && node.kind() != "pointer_expression")
    {
        replace(chain(node), operator.range(), other, cost);
    }
    match (node.kind(), operator.text(), node.child("left").zip(node.child("right"))) {
        ("assignment_expression", "=", _) if node.parent_kind() != "expression_statement" => {
            replace(node, operator.range(), "==", 2.0)
        }
        ("binary_expression", "==", _) if node.parent_kind() == "expression_statement" => {
            replace(node, operator.range(), "=", 2.0)
        }
        ("unary_expression", "!" | "-" | "not", _) => replace(node, operator.range(), "", 3.5),
        ("binary_expression", "&&" | "||" | "and" | "or" | "+" | "-" | "^" | "%", Some((left, right))) => {
            replace(chain(node), left.range().end..right.range().end, "", 6.0);
            replace(chain(node), left.range().start..right.range().start, "", 6.5);
        }
        _ => {}
    }
    // Forgotten brackets: `a && b || c` for `a && (b || c)`, or `d + 2 % 4` for `(d + 2) % 4`.
    for inner in node
        .children()
        .into_iter()
        .filter(|inner| node.kind() == "binary_expression" && inner.kind() == "binary_expression")
    {
        let span = match (inner.field(), inner.child("left"), inner.child("right")) {
            _ if inner.operator() == node.operator() || is_boolean(node) != is_boolean(inner) => continue,
            _ if ["&&", "||"].contains(&node.operator()) && !["&&", "||"].contains(&inner.operator()) => continue,
            (Some("left"), _, Some(right)) => right.range().start..node.range().end,
            (_, Some(left), _) => node.range().start..left.range().end,
            _ => continue,
        };
        edits.push(
            editor
                .within(chain(node), vec![(span.start..span.start, "(".into()), (span.end..span.end, ")".into())], 4.5)
                .of_kind(EditKind::Brackets),
        );
    }
    if let (true, Some((left, right))) = (operator.text() == "-", node.child("left").zip(node.child("right"))) {
        edits.push(editor.swap(chain(node), &[[left, right]], 4.5));
    }
}

fn literals<'a>(editor: &Editor<'a>, node: Node<'a>, numbers: &BTreeSet<i64>, edits: &mut Vec<SourceEdit>) {
    let inside = node.text().get(1..node.text().len().max(2) - 1).unwrap_or_default();
    match node.kind() {
        "number_literal" => {
            let Some(value) = number(node) else { return };
            let mut others: BTreeMap<i64, f32> =
                numbers.iter().map(|&other| (other, 6.0 + (other - value).abs() as f32 / 20.0)).collect();
            others.extend([(value - 2, 4.5), (value + 2, 4.5), (-value, 4.5), (value - 1, 3.0), (value + 1, 3.0)]);
            others.remove(&value);
            // An array can only be too small.
            if node.field() == Some("size") {
                others = [(value + 1, 4.0), (2 * value, 5.0)].into();
            }
            edits.extend(others.into_iter().map(|(other, cost)| {
                editor.replace(node, written(editor, node, other), cost).of_kind(EditKind::Number)
            }));
        }
        "char_literal" if ACTIONS.contains(&inside.to_uppercase()) || ["U", "D", "L", "R"].contains(&inside) => {
            edits.extend(
                ACTIONS
                    .chars()
                    .filter(|&letter| inside != letter.to_string())
                    .map(|letter| editor.replace(node, format!("'{letter}'"), 3.2).of_kind(EditKind::Letter)),
            );
        }
        "char_literal" => {
            let others = editor.nodes.iter().filter(|other| other.kind() == "char_literal").map(|other| other.text());
            let others: BTreeSet<&str> = others.filter(|&other| other != node.text()).collect();
            edits.extend(others.into_iter().map(|other| editor.replace(node, other, 5.0).of_kind(EditKind::Letter)));
        }
        "true" => edits.push(editor.replace(node, "false", 3.0).of_kind(EditKind::Number)),
        "false" => edits.push(editor.replace(node, "true", 3.0).of_kind(EditKind::Number)),
        _ => {}
    }
}

fn variables<'a>(editor: &Editor<'a>, node: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let names = &editor.names;
    if node.kind() == "field_identifier" && node.parent_kind() == "field_expression" {
        let fields: Vec<&str> =
            names.all.iter().filter(|name| name.kind == Kind::Field).map(|name| name.text).collect();
        for group in [&["first", "second"][..], &["front", "back"], &fields]
            .into_iter()
            .filter(|group| group.contains(&node.text()))
        {
            edits.extend(
                group
                    .iter()
                    .filter(|&&other| other != node.text())
                    .take(8)
                    .map(|&other| editor.replace(node, other, 4.5).of_kind(EditKind::Variable)),
            );
        }
    }
    let Some(name) = names.resolve(node) else { return };
    let scalar = |kind| matches!(kind, Kind::Number | Kind::Constant | Kind::Field);
    let others = names.visible(node.range().start).into_iter().filter(|other| other.text != name.text);
    let fitting = others
        .filter(|other| other.kind == name.kind && name.kind != Kind::Other || scalar(other.kind) && scalar(name.kind));
    // Things of different types cannot share a switch, so the expression around them is switched.
    let holder = if scalar(name.kind) || name.kind == Kind::Flag {
        node
    } else {
        node.lineage().skip(1).find(|outer| outer.kind() != "argument_list").unwrap_or(node)
    };
    for (rank, other) in fitting.take(14).enumerate() {
        let cost = if other.kind == name.kind { 4.0 } else { 6.5 } + rank as f32 / 10.0;
        edits.push(editor.within(holder, vec![(node.range(), other.text.into())], cost).of_kind(EditKind::Variable));
    }
}

/// A forgotten `+ 1`, after a whole number that is stored, passed on, compared or used as an index.
fn lost_terms<'a>(editor: &Editor<'a>, node: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let Some(parent) = node.parent() else { return };
    let is_whole = match parent.kind() {
        "subscript_argument_list" | "argument_list" | "initializer_list" | "return_statement" => true,
        "init_declarator" => node.field() == Some("value"),
        "assignment_expression" => node.field() == Some("right"),
        "conditional_expression" => node.field() != Some("condition"),
        _ => ["==", "!="].contains(&parent.operator()) && node.field() == Some("right"),
    };
    let kind_of = |name: Node<'a>| editor.names.resolve(name).map(|name| name.kind);
    let is_number = match node.kind() {
        "identifier" => matches!(kind_of(node), Some(Kind::Number | Kind::Constant | Kind::Field)),
        "subscript_expression" => node.child("argument").is_some_and(|items| !holds_letters(editor, items)),
        "call_expression" => node.child("function").is_some_and(|name| name.kind() != "template_function"),
        "field_expression" => true,
        // A sum that has a number in it is mended by changing the number.
        "binary_expression" => match node.operator() {
            "+" | "-" => !node.children().into_iter().any(|part| number(part).is_some()),
            operator => ["*", "%", "/"].contains(&operator),
        },
        _ => false,
    };
    if is_whole && is_number {
        let (end, unlikely) = (node.range().end, if parent.kind() == "subscript_argument_list" { 0.0 } else { 1.0 });
        for (more, cost) in [(" + 1", 5.0), (" - 1", 5.5), (" + 2", 5.8), (" - 2", 6.5)] {
            edits.push(editor.within(node, vec![(end..end, more.into())], cost + unlikely).of_kind(EditKind::AddTerm));
        }
    }
}

/// Whether `items` is a string, or names a list of characters.
pub fn holds_letters<'a>(editor: &Editor<'a>, items: Node<'a>) -> bool {
    let value = editor.names.resolve(items).and_then(|name| name.value).unwrap_or(items);
    value.text().trim_start_matches(['{', ' ']).starts_with(['"', '\''])
}

fn swaps<'a>(editor: &Editor<'a>, node: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let items = match node.kind() {
        "argument_list" | "initializer_list" | "enumerator_list" => node.children(),
        "conditional_expression" => node.child("consequence").into_iter().chain(node.child("alternative")).collect(),
        _ => return,
    };
    for (i, j) in
        (0..items.len()).flat_map(|i| (0..i).map(move |j| (i, j))).filter(|(i, j)| items.len() <= 8 || i - j == 1)
    {
        let [a, b] = [items[j], items[i]];
        let cost = 3.0 + (i - j) as f32 / 10.0;
        let is_letter = |item: Node| item.kind() == "char_literal";
        // A colour before an action is the right way round.
        if a.text() == b.text() || number(a).is_some() && is_letter(b) {
            continue;
        }
        // A template takes a function for a number, and complains only later, far from the call.
        let is_function = |item: Node| {
            item.kind() == "lambda_expression"
                || editor.names.resolve(item).is_some_and(|name| matches!(name.kind, Kind::Function(..)))
        };
        if is_function(a) != is_function(b) {
            continue;
        }
        let (whole, apart) = (
            editor.swap(node, &[[a, b]], cost),
            editor.replace(a, editor.bytes(b), 0.0).and(&editor.replace(b, editor.bytes(a), 0.0), cost),
        );
        let listed = node.kind() != "argument_list" && whole.alternatives.is_empty();
        edits.push(SourceEdit { kind: EditKind::Swap, well_typed: listed, ..if listed { apart } else { whole } });
    }
}

/// The same wrong constant in two places, or in all, is one slip.
fn repeated(editor: &Editor, edits: &mut Vec<SourceEdit>) {
    let mut uses: BTreeMap<&str, Vec<Node>> = BTreeMap::new();
    for node in editor.nodes.iter().copied().filter(|&node| number(node).is_some() || node.kind() == "char_literal") {
        uses.entry(node.text()).or_default().push(node);
    }
    for nodes in uses.into_values().filter(|nodes| nodes.len() > 1) {
        let pairs =
            (0..nodes.len()).flat_map(|i| (0..i).map(move |j| (j, i))).filter(|(j, i)| nodes.len() <= 5 || i - j == 1);
        let groups =
            pairs.map(|(j, i)| vec![nodes[j], nodes[i]]).chain((3..=6).contains(&nodes.len()).then(|| nodes.clone()));
        for group in groups {
            for variant in 0..if number(group[0]).is_some() { 2 } else { ACTIONS.len() } {
                let text = |node| {
                    number(node).map_or(format!("'{}'", &ACTIONS[variant..=variant]), |value| {
                        written(editor, node, value + [1, -1][variant])
                    })
                };
                let singles =
                    group.iter().map(|&node| editor.replace(node, text(node), 0.0).of_kind(EditKind::Repeated));
                let all = singles.reduce(|all, one| all.and(&one, 6.0 + group.len() as f32 / 4.0));
                edits.extend(all.filter(|all| text(group[0]) != group[0].text() && !all.alternatives.is_empty()));
            }
        }
    }
}

pub fn list(editor: &Editor) -> Vec<SourceEdit> {
    let numbers: BTreeSet<i64> = editor
        .nodes
        .iter()
        .copied()
        .filter_map(number)
        .filter(|value| (-2..=19).contains(value))
        .chain(-2..=5)
        .collect();
    let mut edits = Vec::new();
    // The labels of a `switch` have edits of their own.
    let is_label =
        |node: Node| node.lineage().any(|it| it.field() == Some("value") && it.parent_kind() == "case_statement");
    for &node in editor.nodes.iter().filter(|node| node.is_sound() && !node.range().is_empty() && !is_label(**node)) {
        lost_terms(editor, node, &mut edits);
        operators(editor, node, &mut edits);
        literals(editor, node, &numbers, &mut edits);
        variables(editor, node, &mut edits);
        swaps(editor, node, &mut edits);
    }
    repeated(editor, &mut edits);
    edits
}
