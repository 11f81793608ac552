//! The line of a submission that gives each entry its answer.
//!
//! That is the narrowest statement without which the entry changes, which works whether the program
//! decides view by view or fills a map first.

use super::edits::{Editor, Role, SourceEdit, slips};
use super::names::is_boolean;
use super::recording::Delta;
use super::schemata::Schemata;
use super::submission::Submission;
use super::syntax::{Node, Syntax};
use crate::control::Control;
use crate::model::View;
use crate::sorting::Sort;

/// A statement, and what disabling it does.
#[derive(Clone, Debug)]
struct Statement {
    line: usize,
    delta: Delta,
    /// How little it looks like one that gives answers; 0 if the entries that depend on it only vanish without it.
    doubt: u8,
}

#[derive(Clone, Debug, Default)]
pub struct Lines {
    /// The narrowest first.
    statements: Vec<Statement>,
    /// A statement that changes more entries than this only passes answers on.
    most: usize,
}

/// Whether `statement` returns or assigns the answer to a question, which steers to an entry but is none.
fn asks(statement: Node) -> bool {
    let value = statement.children().pop().map(|value| match value.kind() {
        "assignment_expression" => value.child("right").unwrap_or(value),
        _ => value,
    });
    value.is_some_and(is_boolean)
}

impl Lines {
    pub fn of(submission: &Submission, control: &Control) -> Lines {
        let syntax = Syntax::of(&submission.code.bytes);
        let editor = Editor::of(submission, &syntax, &[], control);
        let mut probes = slips(&editor);
        probes.retain(|edit| matches!(edit.role, Role::Answer(_)));
        let schemata = Schemata::build(submission, &probes, control);
        probes.retain(|probe| schemata.needs_build(probe) == Some(false));
        let statement = |probe: &SourceEdit| {
            let Role::Answer(range) = &probe.role else { return None };
            let delta = schemata.run(probe, u32::MAX / 2, control).ok()?;
            let is_question = editor.nodes.iter().any(|&node| node.range() == *range && asks(node));
            let doubt = if is_question { 2 } else { u8::from(delta.entries.iter().any(|entry| entry.1.is_some())) };
            Some(Statement { line: submission.code.line_of(range.start), delta, doubt })
        };
        let mut statements: Vec<Statement> = control.each(&probes, statement).into_iter().flatten().collect();
        statements.order_by_key(|statement| statement.delta.entries.len());
        Lines { statements, most: submission.table.entries().filter(|entry| entry.0.can_occur()).count() * 19 / 20 }
    }

    /// The line behind the entry for `view`, counted from 1.
    pub fn line(&self, view: View) -> Option<usize> {
        let rank = |statement: &Statement| {
            // Without the statement that gives the answer, there is often none at all.
            let is_still_answered = statement.delta.get(view)?.is_some();
            let passes_on = statement.delta.entries.len() > self.most;
            Some(((passes_on, statement.doubt == 2, is_still_answered, statement.doubt), statement.line))
        };
        self.statements.iter().filter_map(rank).min_by_key(|ranked| ranked.0).map(|ranked| ranked.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_of_an_entry_is_its_call_and_not_a_helper_that_leads_there() {
        let submission = Submission::of_text(
            "#include \"robot.h\"\nvoid program_pulibot() { for (int e = -2; e < 9; e++) {
            auto is_odd = [&] { return e == 7; };
            if (e < 0) set_instruction({0, 0, 0, e, 0}, 1, 'S');
            else if (e < 5 || is_odd()) set_instruction({0, 0, 0, e, 0}, 1, 'E');\n} }",
        );
        assert_eq!(Lines::of(&submission, &Control::default()).line(View([0, 0, 0, 7, 0])), Some(5));
    }
}
