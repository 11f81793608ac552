//! The part of a submission that runs, without the template that contestants paste into every file.
//!
//! A definition is *needed* if `program_pulibot` names it, or something needed does. The others are
//! blanked out, which keeps every offset and line and makes each later build quick. One run of what
//! is left shows that it still sets the same table, and which of its functions never ran.

use super::build::{Program, Purpose};
use super::code::{Code, Splice, spliced};
use super::recording::Recording;
use super::run::Options;
use super::syntax::{Node, Syntax, is_word};
use crate::control::Control;
use std::collections::BTreeSet;
use std::ops::Range;

/// A file with fewer lines is searched whole, in less time than one more build takes.
const FEW_LINES: usize = 150;
/// A definition this many lines from a needed one is kept: a slip may be just that it is not used.
const NEARBY: usize = 12;

#[derive(Clone, Debug)]
pub struct Live {
    /// The source, with spaces for the definitions that nothing needs.
    pub code: Code,
    /// Where those were, in order.
    blanked: Vec<Range<usize>>,
    /// What is still there, but did not run.
    idle: Vec<Range<usize>>,
}

/// Something that stands at the top level or in a namespace.
struct Item<'a> {
    node: Node<'a>,
    /// Empty for what is needed in any case, such as `using namespace std`.
    defines: Vec<&'a str>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

/// The names by which other code can refer to `node`.
fn defined<'a>(node: Node<'a>, types: &BTreeSet<&str>) -> Vec<&'a str> {
    let all = |nodes: Vec<Node<'a>>| nodes.into_iter().flat_map(|node| defined(node, types)).collect();
    let fields =
        |wanted: &[&str]| node.tokens().filter(|child| wanted.contains(&child.field().unwrap_or(""))).collect();
    match node.kind() {
        "identifier" | "type_identifier" => vec![node.text()],
        "template_declaration" | "reference_declarator" => all(Vec::from_iter(node.children().pop())),
        "enum_specifier" => all(fields(&["name", "body"])),
        "enumerator_list" => all(node.children()),
        // A method that is defined outside its class goes with the class.
        "qualified_identifier" => words(node.text()).take(1).collect(),
        // An operator goes with the types that it takes.
        "function_declarator" if node.text().starts_with("operator") => {
            words(node.text()).filter(|word| types.contains(word)).collect()
        }
        "function_definition" | "declaration" | "type_definition" => {
            let bodied = node.child("type").filter(|name| name.child("body").is_some());
            all(bodied.into_iter().chain(fields(&["declarator"])).collect())
        }
        kind if kind.ends_with("declarator") => all(fields(&["declarator"])),
        "preproc_def"
        | "preproc_function_def"
        | "alias_declaration"
        | "struct_specifier"
        | "class_specifier"
        | "enumerator"
        | "template_type"
        | "template_function" => all(fields(&["name"])),
        _ => Vec::new(),
    }
}

fn items(syntax: &Syntax) -> Vec<Item<'_>> {
    let is_type = |node: &Node| ["struct_specifier", "class_specifier"].contains(&node.kind());
    let types = syntax.nodes().filter(is_type).filter_map(|node| Some(node.child("name")?.text())).collect();
    let holds_items = |node: Node| {
        ["translation_unit", "namespace_definition", "declaration_list", "preproc_ifdef", "preproc_if", "preproc_else"]
            .contains(&node.kind())
    };
    let (mut items, mut stack) = (Vec::new(), Vec::from_iter(syntax.nodes().next()));
    while let Some(node) = stack.pop() {
        if holds_items(node) {
            stack.extend(node.children().into_iter().rev());
        } else {
            let is_known = node.is_sound() && node.kind() != "identifier";
            items.push(Item { node, defines: if is_known { defined(node, &types) } else { Vec::new() } });
        }
    }
    items
}

/// Marks in `kept` every item that those which are marked name, however indirectly.
fn close(items: &[Item], kept: &mut [bool]) {
    let mut unread: Vec<usize> = (0..items.len()).filter(|&place| kept[place]).collect();
    while let Some(place) = unread.pop() {
        let named: BTreeSet<&str> = words(items[place].node.text()).collect();
        for (other, item) in items.iter().enumerate() {
            if !kept[other] && item.defines.iter().any(|name| named.contains(name)) {
                kept[other] = true;
                unread.push(other);
            }
        }
    }
}

/// The definitions that can be blanked out, and those that stay though nothing needs them.
fn unneeded(syntax: &Syntax) -> [Vec<Range<usize>>; 2] {
    let items = items(syntax);
    let is_entry = |item: &Item| item.defines.contains(&"program_pulibot");
    let mut needed: Vec<bool> = items.iter().map(|item| item.defines.is_empty() || is_entry(item)).collect();
    close(&items, &mut needed);
    let ends: Vec<usize> = syntax.text.match_indices('\n').map(|found| found.0).collect();
    let lines = |node: Node| [node.range().start, node.range().end].map(|at| ends.partition_point(|&end| end < at));
    let is_used = |(item, needed): &(&Item, &bool)| **needed && !item.defines.is_empty();
    let used: Vec<[usize; 2]> = items.iter().zip(&needed).filter(is_used).map(|pair| lines(pair.0.node)).collect();
    let is_near =
        |[first, last]: [usize; 2]| used.iter().any(|used| used[0] <= first + NEARBY && last <= used[1] + NEARBY);
    let mut kept: Vec<bool> =
        items.iter().zip(&needed).map(|(item, &needed)| needed || is_near(lines(item.node))).collect();
    close(&items, &mut kept);
    let (mut blanked, mut idle) = (Vec::new(), Vec::new());
    for (place, item) in items.iter().enumerate().filter(|item| !needed[item.0]) {
        if kept[place] { &mut idle } else { &mut blanked }.push(item.node.range());
    }
    [blanked, idle]
}

impl Live {
    /// `recording` is what `code` set. If it `crashed`, code that did not run may yet have been meant to.
    pub fn of(code: &Code, recording: &Recording, crashed: bool, control: &Control) -> Live {
        let whole = Live { code: code.clone(), blanked: Vec::new(), idle: Vec::new() };
        if code.line_of(code.bytes.len()) < FEW_LINES {
            return whole;
        }
        let syntax = Syntax::of(&code.bytes);
        let [blanked, idle] = unneeded(&syntax);
        let mut bytes = code.bytes.clone();
        // A macro costs nothing to compile, and an `#if` may ask for it.
        for range in blanked.iter().filter(|range| code.bytes[range.start] != b'#') {
            bytes[range.clone()].iter_mut().filter(|byte| !b"\r\n".contains(byte)).for_each(|byte| *byte = b' ');
        }
        // A global that nothing names may still do work in its constructor.
        for mut live in [Live { code: code.with(bytes), blanked, idle }, whole.clone()] {
            if let Some(unrun) = live.unrun(&syntax, recording, crashed, control) {
                live.idle.extend(unrun.into_iter().filter(|_| !crashed));
                return live;
            }
        }
        whole
    }

    /// The functions that do not run. `None` unless this code sets what the submission does.
    fn unrun(
        &self,
        syntax: &Syntax,
        wanted: &Recording,
        crashed: bool,
        control: &Control,
    ) -> Option<Vec<Range<usize>>> {
        let is_plain = |node: &Node| !node.is_in_macro() && !node.tokens().any(|token| token.text() == "constexpr");
        let functions = syntax.nodes().filter(|node| node.kind() == "function_definition" && self.has(*node));
        let bodies = functions.filter(is_plain).filter_map(|node| node.child("body"));
        let bodies: Vec<Node> = bodies.filter(|body| body.kind() == "compound_statement").collect();
        let mark = |(number, body): (usize, &Node)| -> Splice {
            let start = body.range().start + 1;
            (start..start, format!(" PULISYNTH_RAN({number}) ").into_bytes())
        };
        let marked = spliced(&self.code.bytes, 0, &bodies.iter().enumerate().map(mark).collect::<Vec<_>>())?;
        let program = Program::build(&self.code.with(marked), Purpose::Trying, control).ok()?;
        let run = program.run(Options::within(10 * control.time_limit), control).ok()?;
        let unrun = bodies.iter().zip(0..).filter(|body| !run.notes.contains(&body.1)).map(|body| body.0.range());
        (crashed || run.recording.is_like(wanted)).then(|| unrun.collect())
    }

    /// Whether `node` is still in the code.
    pub fn has(&self, node: Node) -> bool {
        let start = node.range().start;
        let next = self.blanked.get(self.blanked.partition_point(|range| range.end <= start));
        node.parent().is_none() || next.is_none_or(|range| start < range.start)
    }

    /// Whether `node` is in code that ran.
    pub fn ran(&self, node: Node) -> bool {
        self.has(node) && !self.idle.iter().any(|range| range.contains(&node.range().start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Submission;

    #[test]
    fn what_nothing_needs_is_blanked_and_what_did_not_run_is_idle() {
        let unused =
            "struct Tree { int get(); };\nint Tree::get() { return 1; }\nTree operator+(Tree a, Tree) { return a; }\n";
        let gap = "\n".repeat(FEW_LINES);
        let mine = "int spare() { return 2; }\nint skipped() { return 3; }\n\
            void program_pulibot() { set_instruction({0, 0, 0, 0, 0}, colour ? colour : skipped(), 'T'); }\n";
        // The second template changes the table through a global that nothing names.
        for (more, is_blanked) in [("", true), ("int ready = colour = 4;", false)] {
            let text = format!("#include \"robot.h\"\nint colour = 1;{gap}{unused}{more}{gap}{mine}");
            let submission = Submission::of_text(&text);
            let (live, syntax) = (submission.live(&Control::default()), Syntax::of(text.as_bytes()));
            let ran = |text: &str| live.ran(syntax.nodes().find(|node| node.text() == text).unwrap());
            assert_eq!(String::from_utf8_lossy(&live.code.bytes).contains("Tree"), !is_blanked);
            assert_eq!(["return 1;", "return 2;", "return 3;", "'T'"].map(ran), [false, false, false, true]);
        }
    }
}
