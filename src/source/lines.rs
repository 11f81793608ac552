//! The line of a submission that gives each entry its answer.
//!
//! That is the narrowest statement without which the entry changes, which works whether the program
//! decides view by view or fills a map first.

use super::edits::{Editor, Role, slips};
use super::names::Names;
use super::recording::Delta;
use super::schemata::Schemata;
use super::submission::Submission;
use super::syntax::Syntax;
use crate::control::Control;
use crate::model::View;

#[derive(Clone, Debug, Default)]
pub struct Lines {
    /// What disabling each statement does, and its line; the narrowest first.
    statements: Vec<(Delta, usize)>,
    /// A statement that changes more entries than this only passes answers on.
    most: usize,
}

impl Lines {
    pub fn of(submission: &Submission, control: &Control) -> Lines {
        let code = &submission.code;
        let syntax = Syntax::of(&code.bytes);
        let mut probes = slips(&Editor { code, names: Names::of(&syntax) }, &syntax);
        probes.retain(|edit| matches!(edit.role, Role::Answer(_)));
        let schemata = Schemata::build(submission, &probes, control);
        probes.retain(|probe| schemata.needs_build(probe) == Some(false));
        let statement = |probe: &super::edits::SourceEdit| {
            let Role::Answer(range) = &probe.role else { return None };
            Some((schemata.run(probe, u32::MAX / 2, control).ok()?, code.line_of(range.start)))
        };
        let mut statements: Vec<_> = control.each(&probes, statement).into_iter().flatten().collect();
        statements.sort_by_key(|statement| statement.0.entries.len());
        Lines { statements, most: submission.table.entries().filter(|entry| entry.0.can_occur()).count() * 19 / 20 }
    }

    /// The line behind the entry for `view`, counted from 1.
    pub fn line(&self, view: View) -> Option<usize> {
        let changing = self
            .statements
            .iter()
            .filter_map(|(delta, line)| Some((delta.entries.len() > self.most, delta.get(view)?.is_some(), *line)));
        // Without the statement that gives the answer, there is often none at all.
        changing.min_by_key(|&(passes_on, answered, _)| (passes_on, answered)).map(|found| found.2)
    }
}
