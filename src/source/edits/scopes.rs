//! A variable that is declared in the wrong scope: too far out, so that it keeps its value from one
//! view to the next, or too far in, so that it hides the one that was meant.

use super::edit::{EditKind, Editor, Role, Shape, Site, SourceEdit};
use crate::sorting::Sort;
use crate::source::code::Splice;
use crate::source::names::{Kind, Name};
use crate::source::syntax::Node;

/// Whether the use `word` of a variable changes it.
fn is_written(word: Node) -> bool {
    let whole =
        word.lineage().find(|node| node.field() != Some("argument") || node.parent_kind() == "update_expression");
    whole.is_some_and(|whole| match whole.parent_kind() {
        "assignment_expression" => whole.field() == Some("left"),
        "update_expression" => true,
        "call_expression" => ["push", "emplace", "insert"].iter().any(|method| whole.text().contains(method)),
        _ => false,
    })
}

/// The statement that gives `name` its first value again.
fn reset(name: &Name) -> Option<String> {
    let (text, is_array) = (name.text, name.node.parent_kind() == "array_declarator");
    match (name.kind, name.value.map(Node::text)) {
        (Kind::Sequence, None | Some("{}" | "{0}")) if is_array => Some(format!("for (auto &item : {text}) item = 0;")),
        (Kind::Sequence | Kind::Map, None) => Some(format!("{text}.clear();")),
        (Kind::Number | Kind::Flag | Kind::Letter | Kind::Sequence, Some(value)) if !is_array => {
            Some(format!("{text} = {value};")).filter(|_| !value.starts_with('('))
        }
        (Kind::Flag, None) => Some(format!("{text} = false;")),
        (Kind::Number, None) => Some(format!("{text} = 0;")),
        _ => None,
    }
}

/// Starts `name` afresh in each loop or function that changes it. If it is used nowhere else and
/// has a declaration to itself, that is moved there.
fn too_far_out<'a>(editor: &Editor<'a>, name: &Name<'a>, declaration: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let Some(reset) = reset(name) else { return };
    let refers = |word: &Node<'a>| {
        word.text() == name.text && editor.names.resolve(*word).is_some_and(|it| it.node == name.node)
    };
    let uses: Vec<Node> = editor.nodes.iter().copied().filter(refers).collect();
    let is_repeated = |block: &Node| {
        block.kind() == "compound_statement"
            && block.parent().is_some_and(|owner| owner.is_loop() || owner.is_function())
            && !block.range().contains(&declaration.range().start)
    };
    let mut blocks: Vec<Node> =
        uses.iter().filter(|&&word| is_written(word)).flat_map(|word| word.lineage().filter(is_repeated)).collect();
    blocks.order_by_key(|block| block.range().start);
    blocks.dedup();
    for block in blocks.into_iter().filter(|block| !block.is_in_macro()) {
        let Some(&first) = block.children().first() else { continue };
        let (start, gap) = (first.range().start, editor.gap_before(first));
        let is_only_here = uses.iter().all(|word| block.range().contains(&word.range().start));
        let is_alone = declaration.tokens().filter(|part| part.field() == Some("declarator")).count() == 1;
        let mut splices: Vec<Splice> = vec![(start..start, format!("{reset}{gap}").into())];
        if is_only_here && is_alone && name.value.is_some() && !declaration.text().starts_with("static") {
            let own_gap = editor.gap_before(declaration);
            let from = declaration.range().start - if own_gap == " " { 0 } else { own_gap.len() };
            splices = vec![
                (from..declaration.range().end, Vec::new()),
                (start..start, [editor.bytes(declaration), gap.as_bytes()].concat()),
            ];
        }
        let opening = block.range().start + 1;
        let site =
            Site { span: (opening, opening), shape: Shape::Statement, at_compile_time: false, in_constant: false };
        let (alternatives, cost) = (vec![(site, reset.clone().into())], if is_only_here { 4.0 } else { 6.0 });
        edits.push(SourceEdit {
            kind: EditKind::Scope,
            splices,
            cost,
            alternatives,
            well_typed: false,
            role: Role::Plain,
        });
    }
}

/// `int d = 2;` for `d = 2;`, and a local that is `static` by mistake.
fn declared_amiss<'a>(editor: &Editor<'a>, name: &Name<'a>, declaration: Node<'a>, edits: &mut Vec<SourceEdit>) {
    let (start, is_local) = (declaration.range().start, declaration.lineage().any(Node::is_function));
    let hides = editor.names.meaning(name.text, start).is_some_and(|outer| outer.kind == name.kind);
    let is_first = declaration.child("declarator").and_then(|first| first.child("declarator")) == Some(name.node);
    let dropped = if declaration.text().starts_with("static ") && !declaration.text().contains("const") {
        start..start + "static ".len()
    } else if hides && is_first {
        start..name.node.range().start
    } else {
        return;
    };
    // A declaration cannot be switched, so each of these takes a build.
    let edit = editor.within(declaration, vec![(dropped, Vec::new())], 3.5).of_kind(EditKind::Scope);
    edits.extend(is_local.then_some(edit));
}

pub fn list(editor: &Editor) -> Vec<SourceEdit> {
    let mut edits = Vec::new();
    for name in editor.names.all.iter().filter(|name| editor.nodes.contains(&name.node)) {
        let owner = name.node.lineage().skip(1).find(|node| !node.kind().ends_with("declarator"));
        let Some(declaration) = owner.filter(|owner| owner.kind() == "declaration" && owner.is_sound()) else {
            continue;
        };
        if declaration.parent_kind() != "for_statement" {
            too_far_out(editor, name, declaration, &mut edits);
        }
        declared_amiss(editor, name, declaration, &mut edits);
    }
    edits
}
