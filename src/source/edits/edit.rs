//! An edit of the source, and how to put it behind a switch.

use crate::source::code::Code;
use crate::source::names::Names;
use crate::source::syntax::Node;
use std::ops::Range;

/// New bytes for a range of the source.
pub type Splice = (Range<usize>, Vec<u8>);

/// `bytes`, which begin at `offset` in the source, with `splices` made. `None` if two overlap.
pub fn spliced(bytes: &[u8], offset: usize, splices: &[Splice]) -> Option<Vec<u8>> {
    let mut sorted: Vec<&Splice> = splices.iter().collect();
    sorted.sort_by_key(|splice| (splice.0.start, splice.0.end));
    let (mut new, mut done) = (Vec::new(), 0);
    for (range, text) in sorted {
        new.extend(bytes.get(done..range.start - offset)?.iter().chain(text));
        done = range.end - offset;
    }
    new.extend(bytes.get(done..)?);
    Some(new)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Statement,
    Expression,
    /// A string that fills an array, with this many letters.
    Letters(usize),
}

/// A piece of the source for which a run can take an alternative.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub span: (usize, usize),
    pub shape: Shape,
    /// Whether it may also be evaluated by the compiler: in a macro, or in a `constexpr` function.
    pub at_compile_time: bool,
    /// Whether it is in the value of a constant.
    pub in_constant: bool,
}

/// What the runs of an edit are used for, besides being a possible repair.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Plain,
    /// It disables the code in this range, so its effect shows which entries depend on that code.
    Probe(Range<usize>),
    /// The same for a statement that may give an entry its answer.
    Answer(Range<usize>),
}

#[derive(Clone, Debug)]
pub struct SourceEdit {
    pub splices: Vec<Splice>,
    /// How unlikely it is as the mend of a slip.
    pub cost: f32,
    /// The alternatives that together have its effect; none if it takes a build of its own.
    pub alternatives: Vec<(Site, Vec<u8>)>,
    /// Whether it compiles in the source even if it does not behind a switch.
    pub well_typed: bool,
    pub role: Role,
}

impl SourceEdit {
    /// Where it begins.
    pub fn offset(&self) -> usize {
        self.splices.iter().map(|splice| splice.0.start).min().unwrap_or(0)
    }

    pub fn with_role(self, role: Role) -> SourceEdit {
        SourceEdit { role, ..self }
    }

    /// Both edits as one.
    pub fn and(&self, other: &SourceEdit, cost: f32) -> SourceEdit {
        let switched = !self.alternatives.is_empty() && !other.alternatives.is_empty();
        let alternatives = if switched { [&self.alternatives[..], &other.alternatives].concat() } else { Vec::new() };
        SourceEdit {
            splices: [&self.splices[..], &other.splices].concat(),
            cost,
            alternatives,
            well_typed: false,
            role: Role::Plain,
        }
    }
}

/// Makes edits to one source.
pub struct Editor<'a> {
    pub code: &'a Code,
    pub names: Names<'a>,
}

impl<'a> Editor<'a> {
    pub fn bytes(&self, node: Node) -> &'a [u8] {
        &self.code.bytes[node.range()]
    }

    /// A line ending and the indentation of `node` if it begins its line; otherwise a space.
    pub fn gap_before(&self, node: Node) -> String {
        let before = &self.code.bytes[self.code.lines_around(node.range()).start..node.range().start];
        if before.iter().all(u8::is_ascii_whitespace) {
            self.code.ending().to_string() + &String::from_utf8_lossy(before)
        } else {
            " ".into()
        }
    }

    /// The smallest site that holds `node`.
    pub fn site(&self, node: Node<'a>) -> Option<Site> {
        let is_value = |node: &Node| {
            (node.kind().ends_with("_expression") && node.kind() != "lambda_expression"
                || node.kind().ends_with("_literal")
                || ["identifier", "true", "false"].contains(&node.kind()))
                && node.field() != Some("function")
                && !(node.kind() == "comma_expression" || node.parent_kind() == "qualified_identifier")
        };
        // What is assigned to, and a call that may be void, cannot stand in a `?:` beside anything else.
        let is_loose = |node: &Node| match node.parent_kind() {
            "assignment_expression" => node.field() == Some("left"),
            "update_expression" => true,
            parent => parent.ends_with("_statement") && parent != "for_statement" && node.kind() == "call_expression",
        };
        let holder = node
            .lineage()
            .find(|node| is_value(node) && !is_loose(node) || node.is_statement() || node.kind() == "declaration")?;
        let fills_array = holder.kind() == "string_literal"
            && holder.parent()?.child("declarator").is_some_and(|declarator| declarator.kind() == "array_declarator");
        let shape = match holder.kind() {
            "declaration" => return None,
            _ if !holder.is_sound() || self.names.must_be_constant(holder) => return None,
            _ if holder.is_statement() => Shape::Statement,
            _ if fills_array => Shape::Letters(holder.text().len() - 2),
            _ => Shape::Expression,
        };
        let qualified = |node: Node, word: &str| {
            node.tokens().any(|token| token.kind() == "type_qualifier" && token.text().starts_with(word))
        };
        let at_compile_time = holder.is_in_macro()
            || holder.lineage().any(|node| node.kind() == "function_definition" && qualified(node, "constexpr"));
        let in_constant = holder
            .lineage()
            .find(|node| node.kind().ends_with("declaration") || node.is_statement())
            .is_some_and(|node| qualified(node, "const"));
        Some(Site { span: (holder.range().start, holder.range().end), shape, at_compile_time, in_constant })
    }

    /// The edit that makes `splices`, all of which lie in `holder`.
    pub fn within(&self, holder: Node<'a>, splices: Vec<Splice>, cost: f32) -> SourceEdit {
        let alternative = |site: Site| {
            let (start, end) = site.span;
            Some((site, spliced(&self.code.bytes[start..end], start, &splices)?))
        };
        let alternatives = self.site(holder).and_then(alternative).into_iter().collect();
        SourceEdit { splices, cost, alternatives, well_typed: false, role: Role::Plain }
    }

    pub fn replace(&self, node: Node<'a>, text: impl Into<Vec<u8>>, cost: f32) -> SourceEdit {
        SourceEdit {
            well_typed: node.kind().ends_with("_literal"),
            ..self.within(node, vec![(node.range(), text.into())], cost)
        }
    }

    /// The edit that exchanges two parts of `holder`.
    pub fn swap(&self, holder: Node<'a>, pairs: &[[Node<'a>; 2]], cost: f32) -> SourceEdit {
        let both = |&[a, b]: &[Node; 2]| [(a.range(), self.bytes(b).to_vec()), (b.range(), self.bytes(a).to_vec())];
        self.within(holder, pairs.iter().flat_map(both).collect(), cost)
    }
}
