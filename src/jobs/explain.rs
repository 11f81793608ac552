//! `explain`: the smallest failing maze, and the lines that most likely cause it.

use super::in_source;
use super::repair::{problem, usual_top};
use crate::control::Control;
use crate::document::Document;
use crate::engine::{Budget, Clock, Request, Suspect, role};
use crate::error::{Error, Result};
use crate::meter::CORE_SECOND;
use crate::propose::repair::{Repairer, SourceRepairer, Subject};
use crate::source::Syntax;
use crate::verify::{Scope, Verdict, verify};

/// The most work that ranking the lines takes.
const RANKING: u64 = 25 * CORE_SECOND;
/// The rounds that rules get, within which most faults are mended.
const RANKING_ROUNDS: usize = 12;

/// Why a table fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// What the search for failing mazes found.
    pub verdict: Verdict,
    /// For C++ and rules that fail: the likeliest faulty lines first.
    pub suspects: Vec<Suspect>,
}

/// Looks for a maze of `scope` that `document` fails, and for the lines on which an edit would help.
pub fn explain(document: &Document, scope: &Scope, control: &Control) -> Result<Explanation> {
    let verdict = verify(document.table(), scope, false, control);
    let violated = document.submission().is_some_and(|submission| submission.recording.violations > 0);
    let failing = !verdict.counterexamples.is_empty() || violated;
    Ok(Explanation {
        suspects: if failing { suspects(document, scope, &verdict, control)? } else { Vec::new() },
        verdict,
    })
}

/// Searches for an edit that mends `document`, and ranks its lines by what their edits did.
pub fn suspects(document: &Document, scope: &Scope, verdict: &Verdict, control: &Control) -> Result<Vec<Suspect>> {
    let request = Request { scope: scope.clone(), ..Request::default() };
    let mut limits = Control { warner: None, listener: None, ..control.within(RANKING) };
    // The mended table is thrown away, so a glance at it will do.
    limits.settings.check_work /= 30;
    let clock = Clock::new(&limits);
    let mut search = match request.begin("explain", None, &clock) {
        Err(Error::Stopped) => return Ok(Vec::new()),
        begun => begun?,
    };
    search.journal.add(&verdict.counterexamples);
    if let Some(submission) = document.submission() {
        let (syntax, problem) = (Syntax::of(&submission.code.bytes), in_source::problem(submission, &request));
        let subject = Subject::new(&problem);
        let mut repairer =
            SourceRepairer::new(submission, &syntax, &subject, &request, &verdict.counterexamples, search.control);
        search.solve("ranking the lines", role::SOURCE, &mut repairer, Budget::Unlimited)?;
        return Ok(repairer.suspect_lines());
    }
    let Some(file) = document.rule_file().filter(|file| file.holes == 0) else { return Ok(Vec::new()) };
    let problem = problem(document, usual_top(document, scope.task), &request, control)?;
    let subject = Subject::new(&problem);
    let mut repairer = Repairer::new(&subject, scope, search.control);
    search.solve("ranking the lines", role::REPAIR, &mut repairer, Budget::Rounds(RANKING_ROUNDS))?;
    Ok(repairer.suspect_lines(file))
}
