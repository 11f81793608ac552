//! The edits that would undo the slips which people make.

mod edit;
mod guards;
mod statements;
mod tokens;

pub use edit::{Editor, Role, Shape, Site, SourceEdit, Splice, spliced};
pub use guards::{Guard, Term, list as guards};

use super::syntax::Syntax;

/// Every edit that needs no new condition, the likeliest first.
pub fn slips<'a>(editor: &Editor<'a>, syntax: &'a Syntax) -> Vec<SourceEdit> {
    let mut edits = [tokens::list(editor, syntax), statements::list(editor, syntax)].concat();
    edits.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut seen = rustc_hash::FxHashSet::default();
    edits.retain(|edit| seen.insert(edit.splices.clone()) || edit.role != Role::Plain);
    edits
}
