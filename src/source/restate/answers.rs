//! Where the source gives an answer: a colour, and then an action.

use crate::source::edits::{Editor, holds_letters};
use crate::source::names::Kind;
use crate::source::syntax::Node;

/// The arguments of `node`, if it is a call of `set_instruction`.
pub fn call_arguments(node: Node<'_>) -> Option<[Node<'_>; 3]> {
    node.child("function").filter(|name| name.text() == "set_instruction")?;
    node.child("arguments")?.children().try_into().ok()
}

/// A colour and an action that stand side by side in `list`.
pub fn answer_in<'a>(editor: &Editor<'a>, list: Node<'a>) -> Option<[Node<'a>; 2]> {
    if let Some([_, colour, action]) = list.parent().and_then(call_arguments).filter(|_| list.kind() == "argument_list")
    {
        return Some([colour, action]);
    }
    let is_action = |node: Node<'a>| match node.kind() {
        "char_literal" => true,
        "subscript_expression" => node.child("argument").is_some_and(|letters| holds_letters(editor, letters)),
        _ => editor.names.resolve(node).is_some_and(|name| name.kind == Kind::Letter),
    };
    let items =
        if ["argument_list", "initializer_list"].contains(&list.kind()) { list.children() } else { return None };
    items.windows(2).find(|pair| !is_action(pair[0]) && is_action(pair[1])).map(|pair| [pair[0], pair[1]])
}
