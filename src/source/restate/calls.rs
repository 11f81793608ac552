//! Edits of the calls themselves: for a program that lists them, and for one that has no place for a case.

use super::answers::call_arguments;
use crate::model::{Instruction, Table, View};
use crate::source::code::{Code, Splice, spliced};
use crate::source::edits::Editor;
use crate::source::syntax::{Node, Syntax, is_word};
use std::collections::{BTreeMap, BTreeSet};

/// The view that `list` spells out, as `{0, -2, 0, 0, -2}` does.
fn spelt_out(list: Node) -> Option<View> {
    let inside = list.text().split_once('{')?.1.strip_suffix('}')?;
    let values: Option<Vec<i8>> = inside.split(',').map(|value| value.trim().parse().ok()).collect();
    values?.try_into().ok().map(View)
}

/// Gives the `wanted` answer to each call that spells out a `wrong` view, which is then wrong no more.
pub fn correct_listed(
    editor: &Editor,
    wanted: &BTreeMap<View, Instruction>,
    wrong: &mut BTreeSet<View>,
) -> Vec<Splice> {
    let mut splices = Vec::new();
    for [list, colour, action] in editor.nodes.iter().filter_map(|&node| call_arguments(node)) {
        let Some(view) = spelt_out(list).filter(|view| wrong.contains(view)) else { continue };
        let answer = wanted[&view];
        let new = [
            (colour.range(), answer.colour.to_string().into()),
            (action.range(), format!("'{}'", answer.action.letter()).into()),
        ];
        if editor.allows(&new) {
            splices.extend(new);
            wrong.remove(&view);
        }
    }
    splices
}

/// One more call for each of `views`, at the end of `program_pulibot`. `None` if `table` has one of them already.
pub fn add_listed(
    editor: &Editor,
    wanted: &BTreeMap<View, Instruction>,
    views: &BTreeSet<View>,
    table: &Table,
) -> Option<Vec<Splice>> {
    if views.is_empty() {
        return Some(Vec::new());
    } else if views.iter().any(|&view| table.get(view).is_some()) {
        return None;
    }
    let is_entry = |node: &&Node| node.child("declarator").is_some_and(|it| it.text().starts_with("program_pulibot"));
    let body = editor.nodes.iter().filter(is_entry).find_map(|function| function.child("body"))?;
    let last = body.children().into_iter().rfind(|statement| statement.kind() != "return_statement");
    let gap = last.map_or(format!("{}    ", editor.code.ending()), |last| editor.gap_before(last));
    let call = |view: &View| {
        let (cells, answer) = (view.0.map(|value| value.to_string()).join(", "), wanted[view]);
        format!("set_instruction({{{cells}}}, {}, '{}');", answer.colour, answer.action.letter())
    };
    let calls = views.iter().map(call).collect::<Vec<_>>().join(&gap);
    let opening = body.range().start + 1;
    Some(vec![match last {
        Some(last) => editor.after(last, &gap, &calls),
        None => (opening..opening, format!("{gap}{calls}{}", editor.code.ending()).into()),
    }])
}

/// The splices that make every call of the function `old` one of `new`. A declaration keeps its name.
pub fn renamed_calls(syntax: &Syntax, old: &str, new: &str) -> Vec<Splice> {
    let is_call = |word: &Node| word.kind() == "identifier" && word.text() == old && word.field() != Some("declarator");
    syntax.nodes().filter(is_call).map(|word| (word.range(), new.into())).collect()
}

/// `code` with its calls sent through a function that only passes them on, just below the declaration that they use.
pub fn through_one_function(code: &Code) -> Option<Code> {
    let syntax = Syntax::of(&code.bytes);
    let declares = |node: &Node| match node.kind() {
        "preproc_include" => node.text().contains("robot.h"),
        kind => {
            kind == "declaration" && node.text().split(|c| !is_word(c)).take(3).any(|word| word == "set_instruction")
        }
    };
    let declaration = syntax.nodes().find(declares)?;
    let end = declaration.range().start + declaration.text().trim_end().len();
    let end = code.lines_around(end..end).end;
    let names = (1..).map(|number| if number == 1 { "set_mended".into() } else { format!("set_mended{number}") });
    let name: String = names.into_iter().find(|name: &String| !syntax.text.contains(name.as_str()))?;
    let function =
        format!("\nstatic void {name}(std::vector<int> S, int Z, char A) {{\n    set_instruction(S, Z, A);\n}}");
    let mut splices = renamed_calls(&syntax, "set_instruction", &name);
    splices.push((end..end, function.replace('\n', code.ending()).into()));
    Some(code.with(spliced(&code.bytes, 0, &splices)?))
}
