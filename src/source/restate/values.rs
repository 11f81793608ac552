//! What can be asked at a place: the author's variables, and the expressions and helpers that the
//! author uses elsewhere.

use super::answers::answer_in;
use crate::sorting::Sort;
use crate::source::edits::{Editor, holds_letters};
use crate::source::names::{Kind, is_boolean};
use crate::source::syntax::Node;
use std::collections::BTreeSet;

const MOST_VARIABLES: usize = 16;
const MOST_EXPRESSIONS: usize = 40;
/// How many variables are tried in place of one that is out of sight.
const STAND_INS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    /// It is asked as it is.
    Truth,
    /// It is compared with numbers, and may be a colour.
    Number,
    /// The author gives it as a colour.
    Colour,
    Action,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub text: String,
    pub usage: Usage,
    /// For a comparison, its opposite.
    pub opposite: Option<String>,
    /// The tests that must hold for it to be safe to evaluate. `None` for a plain variable.
    pub safe_if: Option<Vec<String>>,
}

/// An expression of the source, in which one variable may be replaced.
#[derive(Clone, Copy)]
struct Borrowed<'a, 'b> {
    node: Node<'a>,
    replaced: Option<(&'a str, &'b str)>,
}

impl<'a> Borrowed<'a, '_> {
    fn text(self, part: Node<'a>) -> String {
        let (mut text, start) = (part.text().to_string(), part.range().start);
        if let Some((old, new)) = self.replaced {
            for word in part.descendants().iter().rev().filter(|word| word.kind() == "identifier" && word.text() == old)
            {
                text.replace_range(word.range().start - start..word.range().end - start, new);
            }
        }
        text
    }

    fn value(self, editor: &Editor<'a>, usage: Usage) -> Value {
        let mut safe_if = Vec::new();
        for part in self.node.descendants().into_iter().rev() {
            if let Some((items, index)) =
                part.child("argument").zip(part.child("indices").and_then(|list| list.children().pop()))
            {
                // An author who writes a negative index knows where the pointer points.
                let is_variable = index.descendants().iter().any(|word| word.kind() == "identifier");
                safe_if.extend(
                    is_variable.then(|| format!("pulisynth_has({}, {}, 0)", self.text(items), self.text(index))),
                );
            }
            // A helper's variable argument is most likely a side.
            let is_number = editor.names.resolve(part).is_some_and(|name| name.kind == Kind::Number);
            if is_number && part.parent_kind() == "argument_list" {
                safe_if.push(format!("{0} >= 0 && {0} < 5", self.text(part)));
            }
        }
        let opposites = [("==", "!="), ("!=", "=="), ("<", ">="), (">=", "<"), (">", "<="), ("<=", ">")];
        let opposite = opposites.iter().find(|pair| pair.0 == self.node.operator()).and_then(|(_, opposite)| {
            Some(format!("{} {opposite} {}", self.text(self.node.child("left")?), self.text(self.node.child("right")?)))
        });
        Value { text: self.text(self.node), usage, opposite, safe_if: Some(safe_if) }
    }
}

/// Whether evaluating `node` once more changes nothing, and cannot throw or divide by zero.
fn is_harmless<'a>(editor: &Editor<'a>, node: Node<'a>, at: usize) -> bool {
    let is_helper = |callee: Node<'a>| {
        let word = callee.child("field").unwrap_or(callee).text();
        let mut helpers =
            editor.names.all.iter().filter(|name| name.text == word && matches!(name.kind, Kind::Function(..)));
        helpers.any(|name| {
            let whole = name.value.or_else(|| name.node.lineage().find(|node| node.is_function()));
            whole.is_some_and(|whole| !whole.range().contains(&at) && !whole.text().contains("set_instruction"))
        })
    };
    node.descendants().into_iter().all(|part| match part.kind() {
        "assignment_expression" | "update_expression" | "lambda_expression" | "pointer_expression" => false,
        "call_expression" => part.child("function").is_some_and(|callee| {
            is_helper(callee) || [".size", ".empty"].iter().any(|method| callee.text().ends_with(method))
        }),
        "binary_expression" if ["/", "%"].contains(&part.operator()) => {
            part.child("right").is_some_and(|divisor| divisor.kind() == "number_literal")
        }
        _ => editor.names.resolve(part).is_none_or(|name| name.kind != Kind::Map),
    })
}

fn is_tested(node: Node) -> bool {
    node.is_condition() || ["&&", "||", "!"].contains(&node.parent().map_or("", Node::operator))
}

/// What `node` is to its author, if it is worth asking again.
fn usage_of<'a>(editor: &Editor<'a>, node: Node<'a>) -> Option<Usage> {
    let is_lookup = ["subscript_expression", "call_expression", "field_expression"].contains(&node.kind());
    let is_whole = !matches!(node.field(), Some("function" | "argument")) || node.parent_kind() == "unary_expression";
    let is_comparison =
        node.kind() == "binary_expression" && is_boolean(node) && !["&&", "||", "and", "or"].contains(&node.operator());
    match node.parent().and_then(|list| answer_in(editor, list)) {
        _ if !is_whole || ["expression_statement", "for_statement"].contains(&node.parent_kind()) => None,
        Some([colour, _]) if colour == node => Some(Usage::Colour),
        Some([_, action]) if action == node => Some(Usage::Action),
        _ if is_comparison || is_lookup && is_tested(node) => Some(Usage::Truth),
        _ if node.child("argument").is_some_and(|items| is_lookup && holds_letters(editor, items)) => {
            Some(Usage::Action)
        }
        _ => is_lookup.then_some(Usage::Number),
    }
}

/// The values that can be asked at `at`, where the view has these `cells`.
pub fn at<'a>(editor: &Editor<'a>, at: usize, cells: &[String]) -> Vec<Value> {
    let names = &editor.names;
    let plain = |text: &str, usage| Value { text: text.into(), usage, opposite: None, safe_if: None };
    let is_term =
        |cell: &&String| cell.contains(char::is_alphabetic) && !cell.contains([' ', '+', '-', '%', '&', '>', '?']);
    let mut values: Vec<Value> = cells.iter().filter(is_term).map(|cell| plain(cell, Usage::Number)).collect();
    let mut variables = names.visible(at);
    variables.retain(|name| matches!(name.kind, Kind::Flag | Kind::Number | Kind::Letter | Kind::Field));
    variables.truncate(MOST_VARIABLES);
    for name in &variables {
        let is_flag = name.kind == Kind::Flag || name.value.is_some_and(is_boolean);
        let usage = if is_flag {
            Usage::Truth
        } else if name.kind == Kind::Letter {
            Usage::Action
        } else {
            Usage::Number
        };
        values.push(plain(name.text, usage));
    }
    let stand_ins = variables.iter().filter(|name| name.kind == Kind::Number && !name.value.is_some_and(is_boolean));
    let stand_ins = stand_ins.map(|name| name.text).filter(|text| cells.iter().all(|cell| cell != text));
    let stand_ins: Vec<&str> = stand_ins.take(STAND_INS).chain(["0", "1", "2", "3"]).collect();

    let is_short =
        |node: &&Node| node.is_sound() && node.text().len() < 50 && !node.text().contains(['\n', '\r', '\\']);
    let used =
        editor.nodes.iter().filter(is_short).filter(|node| !node.is_in_macro() && !node.kind().ends_with("_literal"));
    let mut used: Vec<(Node, Usage)> = used.filter_map(|&node| Some((node, usage_of(editor, node)?))).collect();
    used.order_by_key(|(node, _)| node.range().start.abs_diff(at));
    let mut seen: BTreeSet<String> = values.iter().map(|value| value.text.clone()).collect();
    let most = values.len() + MOST_EXPRESSIONS;
    for (node, usage) in used {
        // A comparison of a variable with a number is made anyway.
        let is_made = |side: Node| ["identifier", "unary_expression", "number_literal"].contains(&side.kind());
        let is_named =
            node.descendants().into_iter().any(|word| names.resolve(word).is_some_and(|it| it.kind == Kind::Constant));
        if values.len() >= most
            || usage == Usage::Truth
                && node.kind() == "binary_expression"
                && node.children().into_iter().all(is_made)
                && !is_named
            || !is_harmless(editor, node, at)
        {
            continue;
        }
        let words = node.descendants().into_iter().filter_map(|word| names.resolve(word));
        let (mut unseen, mut numbers) = (BTreeSet::new(), BTreeSet::new());
        for name in words {
            unseen.extend(names.meaning(name.text, at).is_none().then_some(name.text));
            numbers.extend((name.kind == Kind::Number).then_some(name.text));
        }
        let mut variants = Vec::from_iter(unseen.is_empty().then_some(None));
        // What the author asks of one side, as in `isChild(d)`, can be asked of any.
        if let Some(&side) =
            numbers.first().filter(|side| numbers.len() == 1 && unseen.iter().all(|name| name == *side))
            && node.text().contains(['(', '['])
        {
            // With a number for the side, an action or a colour is better written as a constant.
            let is_worth =
                |new: &&&str| matches!(usage, Usage::Truth | Usage::Number) || !new.starts_with(char::is_numeric);
            variants.extend(stand_ins.iter().filter(is_worth).map(|&new| Some((side, new))));
        }
        let variants = variants.into_iter().map(|replaced| Borrowed { node, replaced }.value(editor, usage));
        values.extend(variants.filter(|value| seen.insert(value.text.clone())));
    }
    let mut seen = BTreeSet::new();
    values.retain(|value| seen.insert(value.text.clone()));
    values
}
