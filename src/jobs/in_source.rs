//! A repair in the contestant's own C++.

use crate::engine::{Answer, Budget, LineEdit, Problem, Request, Search, Suspect, role};
use crate::error::Result;
use crate::propose::repair::{SourceRepairer, Subject};
use crate::source::edits::{Splice, spliced};
use crate::source::{Code, Submission, Syntax};

/// An edit may write any colour that the submission writes or has a view for.
pub fn problem(submission: &Submission, request: &Request) -> Problem {
    let mentioned = submission.table.entries().map(|(view, it)| it.colour.max(view.highest().max(1) as u8)).max();
    let top = request.max_colour.or(mentioned).unwrap_or(crate::model::MAX_COLOUR);
    Problem { given: submission.table.clone(), top, ..Problem::default() }
}

/// Searches until `budget` is spent. With the answer come its edits, and the suspect lines.
pub fn mend(
    submission: &Submission,
    request: &Request,
    search: &mut Search,
    budget: Budget,
) -> Result<(Answer, Vec<LineEdit>, Vec<Suspect>)> {
    search.announce("building the edits", None);
    let (syntax, problem) = (Syntax::of(&submission.code.bytes), problem(submission, request));
    let subject = Subject::new(&problem);
    let mut repairer = SourceRepairer::new(
        submission,
        &syntax,
        &subject,
        search.scope,
        search.journal.counterexamples(),
        search.control,
    );
    let answer = search.solve("editing the source", role::SOURCE, &mut repairer, budget)?;
    let edits = if answer.is_undecided() { Vec::new() } else { by_lines(&submission.code, repairer.splices()) };
    Ok((answer, edits, repairer.suspect_lines()))
}

/// `splices` as changes to whole lines, those on the same lines together.
fn by_lines(code: &Code, mut splices: Vec<Splice>) -> Vec<LineEdit> {
    splices.sort_by_key(|splice| splice.0.start);
    let mut groups: Vec<(std::ops::Range<usize>, Vec<Splice>)> = Vec::new();
    for splice in splices {
        let lines = code.lines_around(splice.0.clone());
        match groups.last_mut().filter(|last| lines.start <= last.0.end) {
            Some(last) => {
                last.0.end = last.0.end.max(lines.end);
                last.1.push(splice);
            }
            None => groups.push((lines, vec![splice])),
        }
    }
    let edit = |(lines, splices): (std::ops::Range<usize>, Vec<Splice>)| {
        let old = &code.bytes[lines.clone()];
        let [old, new] =
            [old, &spliced(old, lines.start, &splices)?].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Some(LineEdit { line: code.line_of(lines.start), old, new })
    };
    groups.into_iter().filter_map(edit).collect()
}
