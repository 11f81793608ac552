//! An edit of the source, and how to put it behind a switch.

use crate::control::Control;
use crate::source::code::{Code, Splice, spliced};
use crate::source::names::Names;
use crate::source::submission::Submission;
use crate::source::syntax::{Node, Syntax};
use std::ops::{Range, RangeInclusive};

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

/// What an edit does, and so which slip it would undo.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditKind {
    /// `<=` for `<`, `||` for `&&`, a `!` too many.
    #[default]
    Operator,
    /// Drops one side of `a && b` or `a + b`.
    DropTerm,
    /// `d + 1` for `d`.
    AddTerm,
    Brackets,
    Number,
    /// Another action, or another character.
    Letter,
    /// Changes or exchanges the characters of a string.
    Pattern,
    Variable,
    /// Exchanges two arguments, items or operands.
    Swap,
    /// The same change to a constant in several places.
    Repeated,
    /// One more value in a list, or in a chain of `==`.
    AddValue,
    CaseLabel,
    /// Negates a condition, or forces it to `true` or `false`.
    Condition,
    /// Joins a flag to a condition.
    AddFlag,
    DropStatement,
    /// Adds, drops or changes a `break`, `continue` or `return`.
    Exit,
    /// Adds or drops an `else`.
    Else,
    /// Exchanges two branches or statements.
    Order,
    /// Moves a declaration, resets a variable, or stops one from hiding another.
    Scope,
    /// Adds a condition, or a whole case.
    Guard,
}

#[derive(Clone, Debug)]
pub struct SourceEdit {
    pub kind: EditKind,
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

    pub fn of_kind(self, kind: EditKind) -> SourceEdit {
        SourceEdit { kind, ..self }
    }

    pub fn with_role(self, role: Role) -> SourceEdit {
        SourceEdit { role, ..self }
    }

    /// Both edits as one.
    pub fn and(&self, other: &SourceEdit, cost: f32) -> SourceEdit {
        let switched = !self.alternatives.is_empty() && !other.alternatives.is_empty();
        let alternatives = if switched { [&self.alternatives[..], &other.alternatives].concat() } else { Vec::new() };
        SourceEdit {
            kind: self.kind,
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
    /// The nodes of the code that ran, each before its children.
    pub nodes: Vec<Node<'a>>,
    /// The bytes that may be edited.
    allowed: Vec<Range<usize>>,
}

impl<'a> Editor<'a> {
    /// Edits only code that ran, and if any `lines` are given, only on those.
    pub fn of(
        submission: &'a Submission,
        syntax: &'a Syntax,
        lines: &[RangeInclusive<usize>],
        control: &Control,
    ) -> Editor<'a> {
        let (code, live) = (&submission.code, submission.live(control));
        let mut nodes: Vec<Node> = syntax.nodes().filter(|&node| live.has(node)).collect();
        let names = Names::of(&nodes);
        nodes.retain(|&node| live.ran(node));
        let all = [1..=usize::MAX];
        let allowed = if lines.is_empty() { &all } else { lines }.iter().map(|lines| code.bytes_of(lines)).collect();
        Editor { code, names, nodes, allowed }
    }

    /// Whether `splices` keep to the lines that may be edited.
    pub fn allows(&self, splices: &[Splice]) -> bool {
        splices.iter().all(|(range, _)| {
            // A statement is deleted with the line ending before it.
            let start = range.start + self.code.bytes[range.clone()].iter().take_while(|b| b"\r\n".contains(b)).count();
            self.allowed.iter().any(|allowed| allowed.start <= start && range.end <= allowed.end)
        })
    }

    /// The splice that puts `more` after `statement`: on a line of its own if that has one, and then
    /// below any comment on it.
    pub fn after(&self, statement: Node, gap: &str, more: &str) -> Splice {
        let end = statement.range().end;
        let line_end = self.code.lines_around(end..end).end;
        let rest = self.code.bytes[end..line_end].trim_ascii();
        let is_comment = rest.starts_with(b"//") || rest.starts_with(b"/*") && rest.ends_with(b"*/");
        match gap {
            gap if gap != " " && (rest.is_empty() || is_comment) => (line_end..line_end, format!("{gap}{more}").into()),
            _ => (end..end, format!(" {more}").into()),
        }
    }

    pub fn bytes(&self, node: Node) -> &'a [u8] {
        &self.code.bytes[node.range()]
    }

    /// A line ending and the indentation of `node` if it begins its line; otherwise a space.
    pub fn gap_before(&self, node: Node) -> String {
        let before = &self.code.bytes[self.code.lines_around(node.range()).start..node.range().start];
        if before.iter().all(u8::is_ascii_whitespace) && !node.is_in_macro() {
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
        SourceEdit { kind: EditKind::default(), splices, cost, alternatives, well_typed: false, role: Role::Plain }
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
        self.within(holder, pairs.iter().flat_map(both).collect(), cost).of_kind(EditKind::Swap)
    }
}
