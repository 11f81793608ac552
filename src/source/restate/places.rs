//! The places where a case could be added, and the ways in which the author would answer there.

use super::answers::{answer_in, call_arguments};
use super::values::{self, Value};
use crate::sorting::Sort;
use crate::source::code::Splice;
use crate::source::edits::{Editor, exits, is_if, is_in_block, otherwise};
use crate::source::names::Kind;
use crate::source::syntax::Node;

const MOST_PLACES: usize = 120;
/// How many of the nearest statements that give an answer serve as models at one place.
const MODELS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    /// As a last branch of this `if`, which has no `else`.
    Else,
    /// After the last statement of a block.
    After,
}

/// A statement that gives an answer, as the text around its colour and its action.
#[derive(Clone, PartialEq)]
struct Model([String; 3]);

/// How a new case keeps the old code from answering too.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// It need not: it returns, or overwrites the answer, or there is none.
    Plain,
    /// The old statement becomes its `else`.
    Else,
    Exit(&'static str),
}

#[derive(Clone, PartialEq)]
pub struct Form {
    model: Model,
    pub ending: Ending,
}

/// A new case, in C++: `if (TERMS) ANSWER`.
pub struct Case {
    pub terms: Vec<String>,
    pub colour: String,
    pub action: String,
    /// Whether the colour or the action is anything but a constant.
    pub is_computed: bool,
}

pub struct Place<'a> {
    pub statement: Node<'a>,
    pub side: Side,
    /// An expression for the view that is being answered. The recorder's trial shows whether it really is.
    pub view: String,
    pub values: Vec<Value>,
    /// The most natural first. The same trial shows which of them work.
    pub forms: Vec<Form>,
}

impl Form {
    /// The statement that answers so.
    pub fn answer(&self, colour: &str, action: &str) -> String {
        let [before, between, after] = &self.model.0;
        // Of `col = 1, act = act;` only the half that does something is written.
        let statement = if *between == format!(", {action} = ") {
            format!("{before}{colour}{after}")
        } else if *before == format!("{colour} = ") {
            format!("{}{action}{after}", between.trim_start_matches(", "))
        } else {
            format!("{before}{colour}{between}{action}{after}")
        };
        if let Ending::Exit(exit) = self.ending { format!("{{ {statement} {exit} }}") } else { statement }
    }
}

/// `statement` as a model for one at `at`, if it gives one answer and the rest of it can stand there.
fn model<'a>(editor: &Editor<'a>, statement: Node<'a>, at: usize) -> Option<Model> {
    let parts = statement.descendants();
    let answers: Vec<[Node; 2]> = parts.iter().filter_map(|&list| answer_in(editor, list)).collect();
    let [[colour, action]] = answers[..] else { return None };
    let (answer, whole) = (colour.range().start..action.range().end, statement.range());
    let mut rest = parts.iter().filter(|part| part.kind() == "identifier" && !answer.contains(&part.range().start));
    let pieces = [whole.start..answer.start, colour.range().end..action.range().start, answer.end..whole.end];
    let pieces = pieces.map(|range| String::from_utf8_lossy(&editor.code.bytes[range]).into_owned());
    let is_simple = !pieces.concat().contains(['\n', '\r', '?']);
    (is_simple && rest.all(|&word| editor.names.can_move(word, at))).then_some(Model(pieces))
}

/// The ways to give an answer at `at`: as the nearest statements of the function do, by setting the
/// variables that a call takes, or by a call.
fn models<'a>(editor: &Editor<'a>, place: Node<'a>, at: usize, view: &str) -> Vec<Model> {
    let function = |node: Node<'a>| node.lineage().find(|node| node.is_function());
    let gives = |node: &Node<'a>| {
        ["expression_statement", "return_statement"].contains(&node.kind()) && function(*node) == function(place)
    };
    let mut statements: Vec<Node> = editor.nodes.iter().copied().filter(gives).collect();
    statements.order_by_key(|statement| statement.range().start.abs_diff(at));
    let is_variable = |word: &Node<'a>| {
        let name = editor.names.resolve(*word).and_then(|name| editor.names.meaning(name.text, at));
        name.is_some_and(|name| matches!(name.kind, Kind::Number | Kind::Letter))
    };
    let calls = editor.nodes.iter().filter_map(|&node| call_arguments(node));
    let assigned = calls.filter(|call| call[1..].iter().all(is_variable)).map(|[_, colour, action]| {
        Model([format!("{} = ", colour.text()), format!(", {} = ", action.text()), ";".into()])
    });
    let mut models: Vec<Model> = Vec::new();
    // A call for some one view, or for a view that is written otherwise, is no model here.
    let is_here = |model: &Model| !model.0[0].contains('{') || model.0[0].contains(view) || model.0[0].ends_with('{');
    for model in assigned.chain(statements.into_iter().filter_map(|statement| model(editor, statement, at))) {
        if models.len() < MODELS && !models.contains(&model) && is_here(&model) {
            models.push(model);
        }
    }
    if !models.iter().any(|model| model.0[0].contains("set_instruction")) {
        models.push(Model([format!("set_instruction({view}, "), ", ".into(), ");".into()]));
    }
    models
}

/// The cells of the view at `at`, and an expression for all of it.
fn view_at<'a>(editor: &Editor<'a>, at: usize) -> Option<(Vec<String>, String)> {
    let names = &editor.names;
    let is_known = |node: Node<'a>| {
        let words = node.descendants().into_iter().filter(|word| word.kind() == "identifier");
        let words: Vec<Node> = words.filter(|&word| names.resolve(word).is_some()).collect();
        !words.is_empty() && names.can_move(node, at) && !node.text().contains(['\n', '\r'])
    };
    let listed = |items: &[Node]| items.iter().map(|item| item.text().to_string()).collect::<Vec<_>>();
    let indexed = |name: &str| (0..5).map(|cell| format!("{name}[{cell}]")).collect::<Vec<_>>();
    let braced = |cells: Vec<String>| {
        let whole = format!("{{{}}}", cells.join(", "));
        (cells, whole)
    };
    let mut near = editor.nodes.clone();
    near.order_by_key(|node| node.range().start.abs_diff(at));
    let passed = near.iter().filter_map(|&node| call_arguments(node)).map(|call| call[0]).find(|&view| is_known(view));
    if let Some(view) = passed {
        let first = view.descendants().into_iter().find(|&word| names.resolve(word).is_some())?;
        let list = view.descendants().into_iter().find(|list| list.kind() == "initializer_list");
        return Some((list.map_or_else(|| indexed(first.text()), |list| listed(&list.children())), view.text().into()));
    }
    // Else the view is handed about: as five numbers, or as a sequence that is a parameter or an argument.
    near.iter().find_map(|&list| {
        let items = list.children();
        let word = |item: Node<'a>| item.descendants().into_iter().rfind(|word| word.kind() == "identifier");
        let items: Vec<Node> = match list.kind() {
            "parameter_list" => items.into_iter().filter_map(word).collect(),
            "argument_list" | "initializer_list" => items,
            _ => return None,
        };
        let is_a = |item: &Node, kind| names.meaning(item.text(), at).is_some_and(|name| name.kind == kind);
        if items.len() >= 5 && items[..5].iter().all(|item| is_a(item, Kind::Number)) {
            return Some(braced(listed(&items[..5])));
        }
        let sequence = items.first().filter(|item| is_a(item, Kind::Sequence))?;
        Some(braced(indexed(sequence.text())))
    })
}

impl<'a> Place<'a> {
    fn at(editor: &Editor<'a>, statement: Node<'a>, side: Side) -> Option<Place<'a>> {
        let offset = if side == Side::Before { statement.range().start } else { statement.range().end };
        let (cells, view) = view_at(editor, offset)?;
        let is_simple = is_if(statement) || statement.kind() == "expression_statement";
        let mut endings = vec![Ending::Plain];
        endings.extend((side == Side::Before && is_simple).then_some(Ending::Else));
        endings.extend(exits(statement).into_iter().rev().filter(|_| side != Side::After).map(Ending::Exit));
        let mut forms = Vec::new();
        for model in models(editor, statement, offset, &view) {
            let endings = &endings[..if model.0[0].starts_with("return") { 1 } else { endings.len() }];
            forms.extend(endings.iter().map(|&ending| Form { model: model.clone(), ending }));
        }
        // A statement that is not in a block can only become the `else` of a new case.
        if side == Side::Before && !is_in_block(statement) {
            forms.retain(|form| !matches!(form.ending, Ending::Exit(_)));
            forms.iter_mut().for_each(|form| form.ending = Ending::Else);
            forms.dedup();
        }
        Some(Place { statement, side, view, values: values::at(editor, offset, &cells), forms })
    }

    /// The splice that adds `cases`, each on a line of its own unless the code around shares lines too.
    pub fn written(&self, form: &Form, cases: &[Case], editor: &Editor<'a>) -> Splice {
        let statement = self.statement;
        // A branch of a chain is indented as the chain is.
        let is_link = |node: &Node| node.parent_kind() == "else_clause" || node.kind() == "else_clause";
        let gap = editor.gap_before(statement.lineage().find(|node| !is_link(node)).unwrap_or(statement));
        let text = String::from_utf8_lossy(&editor.code.bytes);
        let branch = |case: &Case| {
            let answer = form.answer(&case.colour, &case.action);
            let plain =
                if case.terms.is_empty() { answer } else { format!("if ({}) {answer}", case.terms.join(" && ")) };
            spaced_like(&text, plain)
        };
        let leaves = matches!(form.ending, Ending::Exit(_)) || form.model.0[0].starts_with("return");
        let chained = !leaves || self.side == Side::Else || form.ending == Ending::Else;
        let new =
            cases.iter().map(branch).collect::<Vec<_>>().join(&format!("{gap}{}", if chained { "else " } else { "" }));
        let start = statement.range().start;
        match (self.side, form.ending) {
            (Side::Else, _) => editor.after(statement, &gap, &format!("else {new}")),
            (Side::After, _) => editor.after(statement, &gap, &new),
            (_, Ending::Else) if cases.iter().any(|case| case.terms.is_empty()) => (statement.range(), new.into()),
            (_, Ending::Else) => (start..start, format!("{new}{gap}else ").into()),
            _ => (start..start, format!("{new}{gap}").into()),
        }
    }
}

/// `new` without the spaces that the author of `source` leaves out.
fn spaced_like(source: &str, mut new: String) -> String {
    let is_tight = |spaced: &str, word: &str| 2 * source.matches(spaced).count() < source.matches(word).count();
    if source.matches("if(").count() > source.matches("if (").count() {
        new = new.replace("if (", "if(");
    }
    if is_tight(", ", ",") {
        new = new.replace(", ", ",");
    }
    if is_tight(" == ", "==") {
        for operator in ["==", "!=", ">=", "<", "="] {
            new = new.replace(&format!(" {operator} "), operator);
        }
    }
    if is_tight(" && ", "&&") { new.replace(" && ", "&&") } else { new }
}

/// Every place in the code that ran, in order.
pub fn list<'a>(editor: &Editor<'a>) -> Vec<Place<'a>> {
    let mut places = Vec::new();
    for &node in editor.nodes.iter().filter(|node| node.is_statement() && node.is_sound() && !node.is_in_macro()) {
        let is_last = is_in_block(node) && node.parent().and_then(|block| block.children().pop()) == Some(node);
        let is_body = node.parent_kind() == "else_clause" || node.parent().is_some_and(Node::is_loop);
        // After `if (a) if (b) x;` an `else` would go to the inner one.
        let is_closed = |body: Node| !body.kind().contains("if_") && !body.is_loop();
        let sides = [
            (Side::Before, (is_in_block(node) || is_body) && node.kind() != "compound_statement"),
            (Side::Else, is_if(node) && otherwise(node).is_none() && node.child("consequence").is_some_and(is_closed)),
            (Side::After, is_last && (is_if(node) || node.is_loop())),
        ];
        for (side, _) in sides.into_iter().filter(|side| side.1) {
            let at = if side == Side::Before { node.range().start } else { node.range().end };
            if places.len() < MOST_PLACES && editor.allows(&[(at..at, Vec::new())]) {
                places.extend(Place::at(editor, node, side));
            }
        }
    }
    places
}
