//! The edits that would undo the slips which people make.

mod edit;
mod guards;
mod lists;
mod scopes;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;

use crate::sorting::Sort;

pub use edit::{Editor, Role, Shape, Site, SourceEdit};
pub use guards::{Guard, Term, list as guards};
pub(super) use statements::{exits, is_if, is_in_block, otherwise};
pub(super) use tokens::holds_letters;

/// Every edit that needs no new condition, the likeliest first.
pub fn slips(editor: &Editor) -> Vec<SourceEdit> {
    let mut edits = [tokens::list, lists::list, statements::list, scopes::list].map(|list| list(editor)).concat();
    edits.retain(|edit| editor.allows(&edit.splices));
    edits.order_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut seen = rustc_hash::FxHashSet::default();
    edits.retain(|edit| seen.insert(edit.splices.clone()) || edit.role != Role::Plain);
    edits
}
