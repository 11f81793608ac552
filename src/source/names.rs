//! The names that a submission declares: what kind of thing each is, and where it can be used.

use super::code::Code;
use super::syntax::{Node, Syntax, is_word};
use crate::sorting::Sort;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Flag,
    Number,
    /// A number that is given a name.
    Constant,
    Letter,
    Sequence,
    Map,
    /// With this many parameters, of which this many are `auto`.
    Function(usize, usize),
    Field,
    Other,
}

#[derive(Clone)]
pub struct Name<'a> {
    pub text: &'a str,
    pub kind: Kind,
    pub node: Node<'a>,
    /// What it is initialised with or stands for.
    pub value: Option<Node<'a>>,
    visible: Range<usize>,
}

pub struct Names<'a> {
    pub all: Vec<Name<'a>>,
    /// For each spelling, its places in `all`.
    spelt: FxHashMap<&'a str, Vec<usize>>,
    /// The values of names that the compiler needs, as in the size of an array.
    needed: FxHashSet<Node<'a>>,
}

const SCOPES: [&str; 9] = [
    "compound_statement",
    "for_statement",
    "for_range_loop",
    "if_statement",
    "lambda_expression",
    "function_definition",
    "field_declaration_list",
    "preproc_function_def",
    "translation_unit",
];

pub fn is_boolean(node: Node) -> bool {
    match node.kind() {
        "parenthesized_expression" => node.children().into_iter().all(is_boolean),
        "true" | "false" => true,
        _ => ["==", "!=", "<", "<=", ">", ">=", "&&", "||", "!", "and", "or", "not"].contains(&node.operator()),
    }
}

fn arity(function: Node) -> Kind {
    let parameters =
        function.child("declarator").unwrap_or(function).child("parameters").or(function.child("parameters"));
    let parameters = parameters.map_or(Vec::new(), |list| list.children());
    let is_generic = |parameter: &&Node| parameter.child("type").is_some_and(|name| name.text() == "auto");
    Kind::Function(parameters.len(), parameters.iter().filter(is_generic).count())
}

/// The name that `node` declares, if it does. `records` are the names of the author's structs and classes.
fn declared<'a>(node: Node<'a>, records: &BTreeSet<&str>) -> Option<Name<'a>> {
    let parent = node.parent().filter(|_| ["identifier", "field_identifier"].contains(&node.kind()))?;
    let mut owner = parent;
    let (kind, value) = match parent.kind() {
        "enumerator" | "preproc_def" if node.field() == Some("name") => {
            let letter = parent.child("value").is_some_and(|value| value.text().starts_with('\''));
            let number = parent.kind() == "enumerator"
                || parent
                    .child("value")?
                    .text()
                    .trim_start_matches(['(', '-', ' '])
                    .starts_with(|c: char| c.is_ascii_digit());
            (
                if letter {
                    Kind::Letter
                } else if number {
                    Kind::Constant
                } else {
                    Kind::Other
                },
                parent.child("value"),
            )
        }
        "preproc_function_def" if node.field() == Some("name") => (arity(parent), parent.child("value")),
        "preproc_params" | "structured_binding_declarator" => (Kind::Number, None),
        "comma_expression" if node.field() == Some("left") && parent.parent()?.parent()?.is_loop_macro() => {
            (Kind::Number, None)
        }
        "condition_clause" if parent.parent()?.is_loop_macro() => (Kind::Number, None),
        _ if node.field() == Some("declarator") || parent.kind() == "reference_declarator" => {
            let wrappers: Vec<Node> =
                node.lineage().skip(1).take_while(|node| node.kind().ends_with("declarator")).collect();
            owner = wrappers.last().unwrap_or(&node).parent()?;
            let value = wrappers.iter().find_map(|wrapper| wrapper.child("value")).or(owner.child("default_value"));
            let wrapped = |kind: &str| wrappers.iter().find(|wrapper| wrapper.kind() == kind);
            let name = owner.child("type").map_or("", Node::text).trim_start_matches("std::");
            let constant =
                owner.tokens().any(|token| token.text().starts_with("const") && token.kind() == "type_qualifier");
            let is_literal = |value: Node| {
                value
                    .descendants()
                    .iter()
                    .all(|node| node.kind() != "identifier" || !node.text().starts_with(char::is_lowercase))
            };
            let kind = match (name.split(['<', ' ']).next()?, value) {
                (_, Some(value)) if value.kind() == "lambda_expression" => arity(value),
                _ if wrapped("function_declarator").is_some() => arity(*wrapped("function_declarator")?),
                _ if wrapped("array_declarator").or(wrapped("pointer_declarator")).is_some() => Kind::Sequence,
                (name, _) if records.contains(name) => Kind::Other,
                ("vector" | "array" | "string" | "vi" | "deque", _) => Kind::Sequence,
                ("map" | "set" | "unordered_map", _) => Kind::Map,
                _ if node.kind() == "field_identifier" => Kind::Field,
                ("bool", _) => Kind::Flag,
                ("auto", Some(value)) if is_boolean(value) => Kind::Flag,
                ("char", _) => Kind::Letter,
                ("auto", None) if owner.kind() == "parameter_declaration" => Kind::Other,
                ("pair" | "tuple" | "function", _) => Kind::Other,
                (_, Some(value)) if constant && is_literal(value) => Kind::Constant,
                _ => Kind::Number,
            };
            (kind, value)
        }
        _ => return None,
    };
    // The parameters of a prototype can be used nowhere.
    let holds_body = |node: &Node| node.kind().ends_with("declaration") || SCOPES.contains(&node.kind());
    if owner.kind().ends_with("parameter_declaration")
        && owner.lineage().skip(1).find(holds_body)?.kind().ends_with("declaration")
    {
        return None;
    }
    let is_function = matches!(kind, Kind::Function(..)) && SCOPES.contains(&owner.kind());
    let scope = owner.lineage().skip(usize::from(is_function)).find(|node| SCOPES.contains(&node.kind()))?;
    // The methods of a class see all its members.
    let start =
        if scope.kind() == "field_declaration_list" { scope.range().start } else { value.unwrap_or(node).range().end };
    let end = if parent.kind() == "enumerator" && scope.kind() == "field_declaration_list" {
        usize::MAX
    } else {
        scope.range().end
    };
    Some(Name { text: node.text(), kind, node, value, visible: start..end })
}

/// Whether `node` stands where C++ demands a constant.
fn demands_constant(node: Node) -> bool {
    node.field() == Some("size")
        || node.field() == Some("value") && ["case_statement", "enumerator"].contains(&node.parent_kind())
        || ["template_argument_list", "static_assert_declaration", "bitfield_clause"].contains(&node.kind())
}

impl<'a> Names<'a> {
    /// The names that `nodes` declare.
    pub fn of(nodes: &[Node<'a>]) -> Names<'a> {
        let is_record = |node: &&Node| ["struct_specifier", "class_specifier"].contains(&node.kind());
        let records = nodes.iter().filter(is_record).filter_map(|node| Some(node.child("name")?.text())).collect();
        let mut all: Vec<Name> = nodes.iter().filter_map(|&node| declared(node, &records)).collect();
        let declared = all.len();
        // A macro that heads a loop declares its variables wherever it is used.
        for head in nodes.iter().filter(|node| node.kind() == "labeled_statement" && node.is_loop_macro()) {
            let word = head.text().split(|c| !is_word(c)).next();
            let is_its = |name: &&Name| {
                let definition = name.node.lineage().find(|node| node.kind() == "preproc_def");
                name.kind == Kind::Number && definition.and_then(|node| node.child("name")).map(Node::text) == word
            };
            let lent = all[..declared].iter().filter(is_its).map(|name| Name { visible: head.range(), ..name.clone() });
            let lent: Vec<Name> = lent.collect();
            all.extend(lent);
        }
        let mut spelt: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        all.iter().enumerate().for_each(|(place, name)| spelt.entry(name.text).or_default().push(place));
        let (mut needed, mut seen) = (FxHashSet::default(), BTreeSet::new());
        let mut stack: Vec<Node> = nodes.iter().copied().filter(|&node| demands_constant(node)).collect();
        while let Some(node) = stack.pop() {
            let words = node.descendants().into_iter().filter(|node| node.kind().ends_with("identifier"));
            for places in words.filter(|word| seen.insert(word.text())).filter_map(|word| spelt.get(word.text())) {
                for name in places.iter().map(|&place| &all[place]) {
                    stack.extend(name.value);
                    needed.extend(name.value.filter(|_| name.kind != Kind::Number));
                }
            }
        }
        Names { all, spelt, needed }
    }

    fn spelt(&self, text: &str) -> impl Iterator<Item = &Name<'a>> {
        self.spelt.get(text).into_iter().flatten().map(|&place| &self.all[place])
    }

    /// What the word `text` would mean at `offset`.
    pub fn meaning(&self, text: &str, offset: usize) -> Option<&Name<'a>> {
        let visible = self.spelt(text).filter(|name| name.visible.contains(&offset));
        visible.min_by_key(|name| std::cmp::Reverse(name.visible.start))
    }

    /// The names that can be used at `offset`, the nearest first.
    pub fn visible(&self, offset: usize) -> Vec<&Name<'a>> {
        let mut visible: Vec<&Name> = self.all.iter().filter(|name| name.visible.contains(&offset)).collect();
        visible.order_by_key(|name| std::cmp::Reverse(name.visible.start));
        let mut seen = BTreeSet::new();
        visible.retain(|name| seen.insert(name.text));
        visible
    }

    /// What the identifier `node` refers to, unless it is a declaration.
    pub fn resolve(&self, node: Node<'a>) -> Option<&Name<'a>> {
        let used = node.kind() == "identifier" && self.spelt(node.text()).all(|name| name.node != node);
        self.meaning(node.text(), node.range().start).filter(|_| used)
    }

    /// Whether every name that `node` takes from outside itself is also known at `offset`.
    pub fn can_move(&self, node: Node<'a>, offset: usize) -> bool {
        let outside = node.descendants().into_iter().filter_map(|word| self.resolve(word));
        outside
            .filter(|name| !node.range().contains(&name.node.range().start))
            .all(|name| self.meaning(name.text, offset).is_some())
    }

    /// Whether the compiler needs the value of `node`.
    pub fn must_be_constant(&self, node: Node<'a>) -> bool {
        node.lineage().any(|node| demands_constant(node) || self.needed.contains(&node))
    }
}

/// The constants of `code` that seem to name the colours up to `top`: given a value, and never a
/// bound or an index. A colour with several names keeps its first.
pub fn colour_names(code: &Code, top: u8) -> Vec<(String, u8)> {
    let syntax = Syntax::of(&code.bytes);
    let names = Names::of(&syntax.nodes().collect::<Vec<_>>());
    let counts = |node: Node| {
        node.parent_kind() == "subscript_argument_list"
            || node
                .parent()
                .is_some_and(|outer| outer.field() == Some("condition") && outer.parent_kind() == "for_statement")
    };
    let counting: BTreeSet<&str> = syntax.nodes().filter(|&node| counts(node)).map(Node::text).collect();
    let constants = names.all.iter().filter(|name| name.kind == Kind::Constant && !counting.contains(name.text));
    let mut named: Vec<(String, u8)> =
        constants.filter_map(|name| Some((name.text.into(), name.value?.text().trim().parse().ok()?))).collect();
    let mut seen = BTreeSet::new();
    named.retain(|name| name.1 <= top && seen.insert(name.1));
    named
}
