//! A submission's syntax tree, with the bodies of its macros parsed too.

use std::ops::Range;

struct Entry {
    kind: &'static str,
    field: Option<&'static str>,
    range: Range<usize>,
    parent: Option<usize>,
    children: Vec<usize>,
    named: bool,
    damaged: bool,
}

pub struct Syntax {
    /// The source, with `_` for each byte that is not ASCII.
    pub text: String,
    entries: Vec<Entry>,
}

/// A node of the tree.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    syntax: &'a Syntax,
    id: usize,
}

impl std::hash::Hash for Node<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl Eq for Node<'_> {}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Node) -> bool {
        self.id == other.id
    }
}

fn parse(text: &str) -> tree_sitter::Tree {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).expect("the grammar suits the parser");
    parser.parse(text, None).expect("parsing has no limit")
}

pub fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl Syntax {
    pub fn of(bytes: &[u8]) -> Syntax {
        let lone_return = |at: usize| bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        let plain = |at: usize| {
            if lone_return(at) {
                '\n'
            } else if bytes[at].is_ascii() {
                bytes[at] as char
            } else {
                '_'
            }
        };
        let text: String = (0..bytes.len()).map(plain).collect();
        let mut syntax = Syntax { text: text.clone(), entries: Vec::new() };
        syntax.graft(parse(&text).root_node(), None, None);
        let heads_loop = |node: &Node| {
            node.child("value")
                .is_some_and(|body| body.text().starts_with("for") && body.text().trim_end().ends_with(')'))
        };
        let macros = syntax.nodes().filter(|node| node.kind().ends_with("_def")).filter(heads_loop);
        let loop_macros =
            macros.filter_map(|node| Some((node.child("name")?.text(), node.child("parameters").is_some())));

        // A macro that heads a loop is shown to the parser as something of the same length that takes a
        // statement: `rep(i, n)` as an `if` whose condition is the arguments, and a bare `SIDES` as a label.
        let mut shown = text.clone();
        for (name, has_arguments) in loop_macros.filter(|found| found.0.len() > 1) {
            let head = if has_arguments { "if" } else { "_:" };
            for (at, _) in text.match_indices(name) {
                let (before, after) = (&text[..at], &text[at + name.len()..]);
                if !before.ends_with(is_word)
                    && !after.starts_with(is_word)
                    && (!has_arguments || after.trim_start().starts_with('('))
                    && !before.trim_end().ends_with("define")
                {
                    shown.replace_range(at..at + name.len(), &(head.to_string() + &" ".repeat(name.len() - 2)));
                }
            }
        }
        syntax.entries.clear();
        syntax.graft(parse(&shown).root_node(), None, None);
        let bodies = syntax.nodes().filter(|node| node.kind() == "preproc_arg" && node.field() == Some("value"));
        for (id, body) in bodies.map(|node| (node.id, node.range())).collect::<Vec<_>>() {
            const HEAD: &str = "int f(){";
            let alone = format!("{HEAD}{}\n;}}", &shown[body.clone()]);
            let (tree, first) = (parse(&alone), syntax.entries.len());
            let block = tree.root_node().child(0).and_then(|function| function.child_by_field_name("body"));
            for statement in block.iter().flat_map(|block| block.named_children(&mut block.walk()).collect::<Vec<_>>())
            {
                syntax.graft(statement, None, Some(id));
            }
            // The semicolon that was added belongs to no node.
            for entry in &mut syntax.entries[first..] {
                entry.range = entry.range.start + body.start - HEAD.len()..entry.range.end + body.start - HEAD.len();
                entry.damaged |= entry.range.end > body.end;
                entry.range = entry.range.start.min(body.end)..entry.range.end.min(body.end);
            }
        }
        syntax
    }

    fn graft(&mut self, root: tree_sitter::Node, field: Option<&'static str>, parent: Option<usize>) {
        let mut stack = vec![(root, field, parent)];
        while let Some((node, field, parent)) = stack.pop() {
            let id = self.entries.len();
            let (kind, range, named, damaged) = (node.kind(), node.byte_range(), node.is_named(), node.has_error());
            self.entries.push(Entry { kind, field, range, parent, children: Vec::new(), named, damaged });
            if let Some(parent) = parent {
                self.entries[parent].children.push(id);
            }
            let children: Vec<_> = node.children(&mut node.walk()).collect();
            let kept = children.into_iter().enumerate().filter(|child| child.1.kind() != "comment");
            stack.extend(kept.rev().map(|(index, child)| (child, node.field_name_for_child(index as u32), Some(id))));
        }
    }

    /// Every node, each before its children.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.entries.len()).map(|id| Node { syntax: self, id })
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.syntax.entries[self.id]
    }

    pub fn kind(self) -> &'static str {
        self.entry().kind
    }

    /// What this is to its parent.
    pub fn field(self) -> Option<&'static str> {
        self.entry().field
    }

    pub fn range(self) -> Range<usize> {
        self.entry().range.clone()
    }

    pub fn text(self) -> &'a str {
        &self.syntax.text[self.range()]
    }

    /// Whether the parser understood all of it.
    pub fn is_sound(self) -> bool {
        !self.entry().damaged
    }

    pub fn parent(self) -> Option<Node<'a>> {
        self.entry().parent.map(|id| Node { id, ..self })
    }

    pub fn parent_kind(self) -> &'static str {
        self.parent().map_or("", Node::kind)
    }

    /// This node, its parent, and so on.
    pub fn lineage(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// The children, punctuation and keywords included.
    pub fn tokens(self) -> impl Iterator<Item = Node<'a>> {
        self.entry().children.iter().map(move |&id| Node { id, ..self })
    }

    pub fn children(self) -> Vec<Node<'a>> {
        self.tokens().filter(|child| child.entry().named).collect()
    }

    pub fn child(self, field: &str) -> Option<Node<'a>> {
        self.tokens().find(|child| child.field() == Some(field))
    }

    /// This node and all below it.
    pub fn descendants(self) -> Vec<Node<'a>> {
        let (mut all, mut stack) = (Vec::new(), vec![self]);
        while let Some(node) = stack.pop() {
            all.push(node);
            stack.extend(node.tokens().collect::<Vec<_>>().into_iter().rev());
        }
        all
    }

    pub fn operator(self) -> &'a str {
        self.child("operator").map_or("", Node::text)
    }

    /// Whether this is the use of a macro that heads a loop.
    pub fn is_loop_macro(self) -> bool {
        let after_word = self.text().trim_start_matches(is_word);
        match self.kind() {
            "if_statement" => self.text().len() - after_word.len() != 2 || !self.text().starts_with("if"),
            "labeled_statement" => !after_word.trim_start().starts_with(':'),
            _ => false,
        }
    }

    pub fn is_loop(self) -> bool {
        ["for_statement", "for_range_loop", "while_statement", "do_statement"].contains(&self.kind())
            || self.is_loop_macro()
    }

    pub fn is_function(self) -> bool {
        ["function_definition", "lambda_expression"].contains(&self.kind())
    }

    pub fn is_in_macro(self) -> bool {
        self.lineage().any(|node| node.kind() == "preproc_arg")
    }

    pub fn is_statement(self) -> bool {
        self.kind().ends_with("_statement") && self.kind() != "case_statement" || self.kind() == "for_range_loop"
    }

    /// Whether this is the whole condition of an `if`, a loop or a `?:`.
    pub fn is_condition(self) -> bool {
        let owner = self
            .parent()
            .filter(|_| self.parent_kind() == "condition_clause" && self.field() == Some("value"))
            .and_then(Node::parent);
        owner.is_some_and(|owner| owner.kind() != "switch_statement" && !owner.is_loop_macro())
            || self.field() == Some("condition") && self.kind() != "condition_clause"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_body_of_a_macro_is_parsed_wherever_it_stands() {
        for padding in [0, 70_000] {
            let syntax = Syntax::of(format!("{}#define T(x) x + 17\n", "\n".repeat(padding)).as_bytes());
            let sum = syntax.nodes().find(|node| node.kind() == "binary_expression").unwrap();
            assert_eq!((sum.text(), sum.range().start), ("x + 17", padding + 13));
        }
    }
}
