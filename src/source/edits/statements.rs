//! Slips in the flow of control: branches in the wrong order, a forgotten `break`, `continue` or
//! `else`, a forgotten flag, a statement too many.

use super::edit::{EditKind, Editor, Role, SourceEdit};
use crate::source::names::{Kind, is_boolean};
use crate::source::syntax::Node;

pub fn is_in_block(statement: Node) -> bool {
    ["compound_statement", "case_statement"].contains(&statement.parent_kind())
}

pub fn is_if(node: Node) -> bool {
    node.kind() == "if_statement" && !node.is_loop_macro()
}

/// What follows the `else` of `branch`.
pub fn otherwise(branch: Node<'_>) -> Option<Node<'_>> {
    branch.child("alternative")?.children().pop()
}

/// The statements that could end the work on one case at `node`.
pub fn exits(node: Node) -> Vec<&'static str> {
    // Where a macro is used is not known, so the compiler must say which of them fit.
    if node.is_in_macro() && !node.lineage().any(Node::is_function) {
        return vec!["break;", "continue;", "return;"];
    }
    let around = || node.lineage().skip(1).take_while(|node| !node.is_function());
    let in_loop = around().any(Node::is_loop);
    let returns_value = |node: Node| node.kind() == "return_statement" && !node.children().is_empty();
    let void = node.lineage().find(|node| node.is_function()).is_some_and(|function| match function.child("type") {
        Some(name) => name.text() == "void",
        None => !function.descendants().into_iter().any(returns_value),
    });
    let in_switch = around().any(|node| node.kind() == "switch_statement");
    [("break;", in_loop || in_switch), ("continue;", in_loop), ("return;", void)]
        .into_iter()
        .filter(|exit| exit.1)
        .map(|exit| exit.0)
        .collect()
}

/// `condition` joined with `more`, in brackets where it would bind otherwise.
pub fn joined<'a>(editor: &Editor<'a>, condition: Node<'a>, operator: &str, more: &str, cost: f32) -> SourceEdit {
    let loose = operator == "&&" && ["||", "or"].contains(&condition.operator())
        || ["conditional_expression", "assignment_expression"].contains(&condition.kind());
    let (start, end) = (condition.range().start, condition.range().end);
    let mut splices = vec![(end..end, format!("{} {operator} {more}", if loose { ")" } else { "" }).into_bytes())];
    splices.extend(loose.then(|| (start..start, "(".into())));
    editor.within(condition, splices, cost)
}

/// Whether a term may have been left out of `node`: a whole condition, or the value of a flag.
pub fn takes_terms(node: Node) -> bool {
    let whole_value = ["init_declarator", "return_statement", "assignment_expression"].contains(&node.parent_kind());
    node.is_sound() && (node.is_condition() || is_boolean(node) && whole_value && !node.children().is_empty())
}

fn conditions<'a>(editor: &Editor<'a>, node: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let endless = node
        .lineage()
        .nth(1)
        .into_iter()
        .chain(node.lineage().nth(2))
        .any(|owner| ["for_statement", "while_statement"].contains(&owner.kind()));
    for forced in ["false", "true"].into_iter().take(if endless { 1 } else { 2 }) {
        let edit = editor.replace(node, forced, 9.0).of_kind(EditKind::Condition);
        edits.push(if endless { edit } else { edit.with_role(Role::Probe(node.range())) });
    }
    let negated =
        if node.kind() == "binary_expression" { format!("!({})", node.text()) } else { format!("!{}", node.text()) };
    edits.extend((!endless && node.operator() != "!").then(|| {
        editor.replace(node, negated, if node.operator().is_empty() { 3.5 } else { 7.5 }).of_kind(EditKind::Condition)
    }));
    for flag in editor.names.visible(node.range().start).into_iter().filter(|name| name.kind == Kind::Flag).take(6) {
        for (operator, sign, cost) in
            [("&&", "", 6.0), ("&&", "!", 6.1), ("||", "", 6.0)].into_iter().take(if endless { 2 } else { 3 })
        {
            edits
                .push(joined(editor, node, operator, &format!("{sign}{}", flag.text), cost).of_kind(EditKind::AddFlag));
        }
    }
}

/// The edit that takes `statement` away, with its line if it is alone there.
fn deletion<'a>(editor: &Editor<'a>, statement: Node<'a>) -> SourceEdit {
    let edit = editor.replace(statement, ";", 8.0).of_kind(EditKind::DropStatement);
    let (gap, end) = (editor.gap_before(statement), statement.range().end);
    let is_alone = gap != " " && editor.code.bytes[end..editor.code.lines_around(end..end).end].trim_ascii().is_empty();
    let start = statement.range().start - if is_alone { gap.len() } else { 0 };
    if is_in_block(statement) {
        SourceEdit { splices: vec![(start..statement.range().end, Vec::new())], ..edit }
    } else {
        edit
    }
}

/// The edit that puts `more` after `statement`, in the same block.
pub fn followed<'a>(editor: &Editor<'a>, statement: Node<'a>, more: &str, cost: f32) -> SourceEdit {
    let (start, end) = (statement.range().start, statement.range().end);
    let braced = vec![(start..start, "{ ".into()), (end..end, format!(" {more} }}").into_bytes())];
    let edit = editor.within(statement, braced, cost).of_kind(EditKind::Exit);
    if is_in_block(statement) {
        SourceEdit { splices: vec![editor.after(statement, &editor.gap_before(statement), more)], ..edit }
    } else {
        edit
    }
}

fn simple<'a>(editor: &Editor<'a>, node: Node<'a>, edits: &mut Vec<SourceEdit>) {
    match (node.kind(), node.children().first()) {
        ("return_statement", Some(value)) => {
            // Taking a `return` away could leave a function without one, so the probe returns a blank.
            let blank = if value.kind() == "initializer_list" {
                "{}".into()
            } else {
                format!("std::decay_t<decltype({})>()", value.text())
            };
            edits.push(
                editor
                    .replace(node, format!("return {blank};"), f32::INFINITY)
                    .of_kind(EditKind::DropStatement)
                    .with_role(Role::Answer(node.range())),
            );
            return;
        }
        ("expression_statement", Some(_)) => edits.push(deletion(editor, node).with_role(Role::Answer(node.range()))),
        ("break_statement" | "continue_statement" | "return_statement", _) => {
            edits.push(SourceEdit { kind: EditKind::Exit, cost: 5.5, ..deletion(editor, node) });
            edits.extend(
                exits(node)
                    .into_iter()
                    .filter(|&exit| exit != node.text())
                    .map(|exit| editor.replace(node, exit, 4.0).of_kind(EditKind::Exit)),
            );
            return;
        }
        _ if is_in_block(node) && node.kind() != "compound_statement" => {}
        _ => return,
    }
    let last = !is_in_block(node) || node.parent().and_then(|block| block.children().pop()) == Some(node);
    let is_a_case = |outer: Node| is_if(outer) || ["case_statement", "preproc_arg"].contains(&outer.kind());
    if last && node.lineage().skip(1).take(3).any(is_a_case) {
        edits.extend(
            exits(node).into_iter().zip([3.8, 4.0, 4.0]).map(|(exit, cost)| followed(editor, node, exit, cost)),
        );
    }
    // A map that should keep its first entry for each key.
    let target = node
        .children()
        .first()
        .and_then(|value| value.child("left"))
        .filter(|left| left.kind() == "subscript_expression");
    if let Some((map, key)) =
        target.and_then(|target| target.child("argument").zip(target.child("indices")?.children().pop()))
        && editor.names.resolve(map).is_some_and(|name| name.kind == Kind::Map)
    {
        edits.push(
            editor
                .replace(node, format!("if (!{}.count({})) {}", map.text(), key.text(), node.text()), 5.0)
                .of_kind(EditKind::Guard),
        );
    }
}

fn branches<'a>(editor: &Editor<'a>, node: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let parts = |branch: Node<'a>| branch.child("condition").zip(branch.child("consequence"));
    let (Some((condition, body)), Some(next)) = (parts(node), otherwise(node)) else { return };
    let later =
        std::iter::successors(Some(next), |&branch| otherwise(branch)).take_while(|&branch| is_if(branch)).take(3);
    for (distance, (other_condition, other_body)) in later.filter_map(parts).enumerate() {
        edits.push(
            editor
                .swap(node, &[[condition, other_condition], [body, other_body]], 4.8 + distance as f32)
                .of_kind(EditKind::Order),
        );
    }
    if !is_if(next) {
        edits.push(editor.swap(node, &[[body, next]], 5.2).of_kind(EditKind::Order));
    }
    if let Some(clause) = node.child("alternative").filter(|_| is_in_block(node)) {
        edits.push(
            editor
                .within(node, vec![(clause.range().start..next.range().start, Vec::new())], 6.0)
                .of_kind(EditKind::Else),
        );
    }
}

fn neighbours<'a>(editor: &Editor<'a>, block: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let items = block.children();
    for (index, &first) in items.iter().enumerate().filter(|item| item.1.is_statement() && item.1.is_sound()) {
        let later = items[index + 1..].iter().take_while(|item| item.is_statement() && item.is_sound());
        for (distance, &second) in later.take(3).enumerate() {
            let exchanged = editor
                .replace(first, editor.bytes(second), 0.0)
                .and(&editor.replace(second, editor.bytes(first), 0.0), 5.0 + 1.5 * distance as f32);
            edits.extend((distance == 0 || first.kind() == second.kind()).then(|| exchanged.of_kind(EditKind::Order)));
            let open_ended = std::iter::successors(Some(first), |&branch| otherwise(branch)).all(is_if);
            if distance == 0 && open_ended {
                let both = [editor.bytes(first), b" else ", editor.bytes(second)].concat();
                let splices = vec![(second.range().start..second.range().start, "else ".into())];
                edits.push(SourceEdit {
                    kind: EditKind::Else,
                    splices,
                    ..editor.replace(first, both, 0.0).and(&editor.replace(second, ";", 0.0), 3.6)
                });
            }
        }
    }
}

/// A macro whose body is one call or assignment, such as `#define GO(a) set_instruction(S, 1, a)`, may lack an exit.
fn lone_macro<'a>(editor: &Editor<'a>, body: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let [statement] = body.children()[..] else { return };
    let Some(work) = statement.children().pop().filter(|_| !statement.is_sound()) else { return };
    let is_work = work.kind() == "call_expression" && work.text().starts_with("set_instruction")
        || ["assignment_expression", "comma_expression"].contains(&work.kind());
    for exit in exits(statement).into_iter().filter(|_| is_work) {
        let edit = editor.replace(work, format!("{{ {}; {exit} }}", work.text()), 4.5).of_kind(EditKind::Exit);
        edits.push(SourceEdit { alternatives: Vec::new(), ..edit });
    }
}

pub fn list(editor: &Editor) -> Vec<SourceEdit> {
    let mut edits = Vec::new();
    for &node in &editor.nodes {
        if node.kind() == "preproc_arg" {
            lone_macro(editor, node, &mut edits);
        }
        if takes_terms(node) {
            conditions(editor, node, &mut edits);
        }
        if ["compound_statement", "case_statement"].contains(&node.kind()) {
            neighbours(editor, node, &mut edits);
        }
        if node.is_statement() && node.is_sound() {
            simple(editor, node, &mut edits);
        }
        if is_if(node) && node.is_sound() {
            branches(editor, node, &mut edits);
        }
    }
    edits
}
