//! Places where a condition or a whole case may have been forgotten, and the terms at hand there.
//!
//! A guard is an edit with a blank for a condition. It *fires* on the views where the blank makes a
//! difference, so always firing shows all that it could do.

use super::edit::{EditKind, Editor, SourceEdit};
use super::statements::{exits, followed, is_if, is_in_block, joined, otherwise, takes_terms};
use crate::sorting::Sort;
use crate::source::names::{Kind, is_boolean};
use crate::source::syntax::Node;
use std::collections::BTreeSet;

const MOST_TERMS: usize = 90;

#[derive(Clone)]
enum Form {
    /// `condition || TERMS`
    Wider,
    /// `condition && !TERMS`
    Narrower,
    /// `if (!TERMS) statement`
    Skipped,
    /// `if (TERMS) body` before the statement; with the flag, as a branch of its chain.
    Before(String, bool),
    /// The same after it.
    After(String, bool),
}

#[derive(Clone)]
pub struct Guard<'a> {
    node: Node<'a>,
    form: Form,
    pub cost: f32,
}

/// A condition that binds at least as tightly as `&&`, and its opposite.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(String, String);

impl Term {
    fn flag(text: &str) -> Term {
        Term(text.into(), format!("!{text}"))
    }

    fn comparison(left: &str, operator: &str, right: &str) -> Option<Term> {
        let opposites = [("==", "!="), ("!=", "=="), ("<", ">="), (">=", "<"), (">", "<="), ("<=", ">")];
        let opposite = opposites.into_iter().find(|pair| pair.0 == operator)?.1;
        Some(Term(format!("{left} {operator} {right}"), format!("{left} {opposite} {right}")))
    }

    pub fn always() -> Term {
        Term("true".into(), "false".into())
    }

    pub fn negated(&self) -> Term {
        Term(self.1.clone(), self.0.clone())
    }
}

impl<'a> Guard<'a> {
    /// Where it stands.
    pub fn offset(&self) -> usize {
        if let Form::After(..) = self.form { self.node.range().end - 1 } else { self.node.range().start }
    }

    /// Whether it may be asked several times for one view, as in a short loop or a helper.
    pub fn may_repeat(&self) -> bool {
        let repeats = |node: &Node| node.is_loop() || node.is_function();
        !matches!(self.form, Form::Before(..) | Form::After(..))
            && self.node.lineage().find(repeats).is_some_and(|around| around.text().len() < 400)
    }

    /// The edit that fires where all of `terms` hold.
    pub fn edit(&self, editor: &Editor<'a>, terms: &[Term]) -> SourceEdit {
        let (node, cost) = (self.node, self.cost + terms.len() as f32);
        let all = terms.iter().map(|term| term.0.as_str()).collect::<Vec<_>>().join(" && ");
        let not_all = terms.iter().map(|term| term.1.as_str()).collect::<Vec<_>>().join(" || ");
        let bracketed = |text: String| if terms.len() > 1 { format!("({text})") } else { text };
        let insert = |at: usize, text: String| editor.within(node, vec![(at..at, text.into_bytes())], cost);
        // A branch of a chain is indented as the line that it begins on is.
        let gap =
            editor.gap_before(if node.parent_kind() == "else_clause" { node.parent().unwrap_or(node) } else { node });
        let edit = match &self.form {
            Form::Wider => joined(editor, node, "||", &bracketed(all), cost),
            Form::Narrower => joined(editor, node, "&&", &bracketed(not_all), cost),
            Form::Skipped => insert(node.range().start, format!("if ({not_all}) ")),
            Form::Before(body, chained) => {
                insert(node.range().start, format!("if ({all}) {body}{gap}{}", if *chained { "else " } else { "" }))
            }
            Form::After(body, true) => {
                let branch = format!("else if ({all}) {body}");
                let splices = vec![editor.after(node, &gap, &branch)];
                SourceEdit { splices, ..insert(node.range().end, format!(" {branch}")) }
            }
            Form::After(body, false) => followed(editor, node, &format!("if ({all}) {body}"), cost),
        };
        edit.of_kind(EditKind::Guard)
    }

    /// What can be asked here, the likeliest first: flags, what the source asks elsewhere, and the
    /// values of variables.
    pub fn terms(&self, editor: &Editor<'a>) -> Vec<Term> {
        let (names, at) = (&editor.names, self.offset());
        let visible = names.visible(at);
        let of_kind =
            |kind| visible.iter().filter(move |name| name.kind == kind && name.text.len() < 20).map(|name| name.text);
        let mut terms: Vec<Term> = of_kind(Kind::Flag).map(Term::flag).collect();
        let asks = |node: &Node<'a>| {
            let tested = node.is_condition() || ["&&", "||", "!"].contains(&node.parent().map_or("", Node::operator));
            let pure = node
                .descendants()
                .iter()
                .all(|part| !["assignment_expression", "update_expression"].contains(&part.kind()));
            (tested || node.kind() == "binary_expression")
                && pure
                && node.text().len() < 60
                && !node.is_in_macro()
                && names.can_move(*node, at)
        };
        let mut asked: Vec<Node> = editor
            .nodes
            .iter()
            .copied()
            .filter(|node| node.is_sound() && node.parent_kind() != "for_statement")
            .filter(asks)
            .collect();
        asked.order_by_key(|node| node.range().start.abs_diff(at));
        terms.extend(
            asked
                .into_iter()
                .filter_map(|node| match node.kind() {
                    "call_expression" | "subscript_expression" | "field_expression" => Some(Term::flag(node.text())),
                    _ => Term::comparison(node.child("left")?.text(), node.operator(), node.child("right")?.text()),
                })
                .take(24),
        );
        let compared = |subject: String| {
            [("==", "-1"), ("==", "0"), ("==", "-2"), ("==", "1"), ("<", "0"), (">", "1")]
                .map(|(operator, value)| Term::comparison(&subject, operator, value))
        };
        let mut elements: Vec<Node> = editor
            .nodes
            .iter()
            .copied()
            .filter(|&node| ["subscript_expression", "call_expression"].contains(&node.kind()) && node.is_sound())
            .filter(|node| node.parent().is_some_and(is_boolean) && node.text().len() < 30 && names.can_move(*node, at))
            .collect();
        // One that is picked by a variable is likelier than one that is picked by a number.
        elements.order_by_key(|node| {
            (
                node.text().trim_end_matches([']', ')']).ends_with(|c: char| c.is_ascii_digit()),
                node.range().start.abs_diff(at),
            )
        });
        let mut seen = BTreeSet::new();
        let elements = elements.into_iter().map(Node::text).filter(|text| seen.insert(*text));
        terms.extend(elements.take(3).flat_map(|text| compared(text.into())).flatten());
        let numbers: Vec<&str> = of_kind(Kind::Number).take(8).collect();
        terms.extend(numbers.iter().flat_map(|name| compared(name.to_string())).flatten());
        terms.extend(
            (1..numbers.len().min(4))
                .flat_map(|i| (0..i).map(move |j| (i, j)))
                .filter_map(|(i, j)| Term::comparison(numbers[j], "==", numbers[i])),
        );
        let source = String::from_utf8_lossy(&editor.code.bytes);
        let is_view = |name: &&str| {
            [format!("{name}[0]"), format!("set_instruction({name},")].iter().any(|usage| source.contains(usage))
        };
        terms.extend(
            of_kind(Kind::Sequence)
                .filter(is_view)
                .take(1)
                .flat_map(|name| (0..5).flat_map(move |index| compared(format!("{name}[{index}]"))))
                .flatten(),
        );
        let mut seen = BTreeSet::new();
        terms.retain(|term| seen.insert(term.clone()) && seen.insert(term.negated()));
        terms.truncate(MOST_TERMS);
        terms
    }
}

/// The statements near `place` that could be the body of a forgotten case there, with their costs.
fn bodies<'a>(editor: &Editor<'a>, place: Node<'a>, at: usize) -> Vec<(String, f32)> {
    let Some(function) = place.lineage().find(|node| node.is_function()) else {
        return Vec::new();
    };
    let mut models: Vec<Node> = function
        .descendants()
        .into_iter()
        .filter(|node| ["expression_statement", "return_statement", "init_declarator"].contains(&node.kind()))
        .collect();
    models.retain(|&model| {
        model.is_sound() && model.text().len() < 90 && !model.text().contains('\n') && editor.names.can_move(model, at)
    });
    models.order_by_key(|model| model.range().start.abs_diff(at));
    let visible = editor.names.visible(at);
    let mut bodies: Vec<(String, f32)> = exits(place).into_iter().map(|exit| (exit.to_string(), 0.5)).collect();
    for (rank, &model) in models.iter().take(8).enumerate() {
        let assignable = |name: Node| {
            visible.iter().any(|known| {
                known.text == name.text() && matches!(known.kind, Kind::Number | Kind::Flag | Kind::Letter)
            })
        };
        match model.child("declarator") {
            Some(name) => bodies.extend(
                (assignable(name) && model.text().contains('='))
                    .then(|| (format!("{};", model.text()), 0.5 + rank as f32 / 4.0)),
            ),
            None => bodies.push((model.text().into(), rank as f32 / 4.0)),
        }
    }
    // An answer is a colour and then an action, so those of different lines can be combined.
    let is_action = |node: &Node| {
        let ends_pair =
            node.parent().is_some_and(|list| list.kind() == "initializer_list" && list.children()[1..] == [*node]);
        node.kind() == "char_literal"
            || ends_pair && node.kind() == "call_expression"
            || node
                .child("argument")
                .and_then(|letters| editor.names.resolve(letters)?.value)
                .is_some_and(|value| value.text().contains(['"', '\'']))
    };
    let answers: Vec<(Node, Node, Node)> = models
        .iter()
        .flat_map(|&model| {
            let lists = model
                .descendants()
                .into_iter()
                .filter(move |list| list.kind().ends_with("_list") && model.kind() != "init_declarator");
            lists.filter_map(move |list| {
                list.children().windows(2).find(|pair| is_action(&pair[1])).map(|pair| (model, pair[0], pair[1]))
            })
        })
        .collect();
    if let Some(&(model, colour, action)) = answers.first() {
        let distinct = |part: fn(&(Node<'a>, Node<'a>, Node<'a>)) -> Node<'a>, more: &[&'static str]| {
            let mut seen = BTreeSet::new();
            answers
                .iter()
                .map(|answer| part(answer).text())
                .take(4)
                .chain(more.iter().copied())
                .filter(|text| seen.insert(*text))
                .collect::<Vec<_>>()
        };
        let (start, text) = (model.range().start, model.text());
        for new_colour in distinct(|answer| answer.1, &["1", "0"]) {
            for new_action in distinct(|answer| answer.2, &["'T'", "'H'"]) {
                let [before, between, after] = [
                    0..colour.range().start - start,
                    colour.range().end - start..action.range().start - start,
                    action.range().end - start..text.len(),
                ]
                .map(|range| &text[range]);
                bodies.push((format!("{before}{new_colour}{between}{new_action}{after}"), 2.5));
            }
        }
    }
    let mut seen = BTreeSet::new();
    bodies.retain(|body| seen.insert(body.0.clone()));
    bodies
}

/// Every guard, the likeliest first.
pub fn list<'a>(editor: &Editor<'a>) -> Vec<Guard<'a>> {
    let mut guards = Vec::new();
    for &node in editor.nodes.iter().filter(|node| node.is_sound() && !node.is_in_macro()) {
        let mut add = |form, cost| guards.push(Guard { node, form, cost });
        if takes_terms(node) && node.parent_kind() != "for_statement" {
            add(Form::Wider, 6.0);
            add(Form::Narrower, 6.0);
        }
        if node.kind() == "expression_statement" && is_in_block(node) {
            add(Form::Skipped, 6.5);
        }
        let chained = is_if(node) && (otherwise(node).is_some() || node.parent_kind() == "else_clause")
            || node.parent_kind() == "else_clause";
        if !node.is_statement() || !is_in_block(node) && !chained || node.kind() == "compound_statement" && !chained {
            continue;
        }
        for (body, cost) in bodies(editor, node, node.range().start) {
            // Among cases that each end with an exit, a new one needs one too.
            let exit = exits(node).into_iter().find(|&exit| {
                is_if(node)
                    && !chained
                    && body.ends_with(");")
                    && node.text().trim_end_matches(['}', ' ', '\n', '\r', '\t']).ends_with(exit)
            });
            add(Form::Before(exit.map_or(body.clone(), |exit| format!("{{ {body} {exit} }}")), chained), 7.0 + cost);
        }
        let last = node.parent().and_then(|block| block.children().pop()) == Some(node);
        let open_chain = is_if(node) && otherwise(node).is_none();
        if open_chain || last && is_in_block(node) && !node.text().starts_with("return") {
            for (body, cost) in bodies(editor, node, node.range().start) {
                add(Form::After(body, open_chain), 7.2 + cost);
            }
        }
    }
    guards.retain(|guard| editor.allows(&guard.edit(editor, &[Term::always()]).splices));
    guards.order_by(|a, b| a.cost.total_cmp(&b.cost));
    guards
}
