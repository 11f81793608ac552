//! `explain`: the smallest failing maze, and the lines that most likely cause it.

use super::in_source::highest_colour;
use super::repair::problem;
use crate::control::Control;
use crate::document::Document;
use crate::engine::{Proposal, Proposer, Request, Suspect};
use crate::error::Result;
use crate::propose::repair::{Repairer, SourceRepairer};
use crate::source::Syntax;
use crate::verify::{Scope, Verdict, verify};
use std::time::{Duration, Instant};

/// The most time that ranking the lines takes without a deadline.
const USUAL_TIME: Duration = Duration::from_secs(13);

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
    let limits =
        Control { deadline: control.for_share(0.9).deadline.or(Some(Instant::now() + USUAL_TIME)), ..control.clone() };
    let failing = !verdict.counterexamples.is_empty() || violated;
    Ok(Explanation {
        suspects: if failing { suspects(document, scope, &verdict, &limits)? } else { Vec::new() },
        verdict,
    })
}

/// Searches for edits until one passes the search's own mazes, or `control` stops it.
pub fn suspects(document: &Document, scope: &Scope, verdict: &Verdict, control: &Control) -> Result<Vec<Suspect>> {
    let request = Request { scope: scope.clone(), ..Request::default() };
    let search = |proposer: &mut dyn Proposer, rounds| {
        (0..rounds).any(|_| control.stopped() || !matches!(proposer.propose(), Proposal::Working))
    };
    if let Some(submission) = document.submission() {
        let syntax = Syntax::of(&submission.code.bytes);
        let mut repairer =
            SourceRepairer::new(submission, &syntax, highest_colour(submission, &request), scope, verdict, control);
        search(&mut repairer, usize::MAX);
        return Ok(repairer.suspect_lines());
    }
    let Some(file) = document.rule_file().filter(|file| file.holes == 0) else { return Ok(Vec::new()) };
    let problem = problem(document, document.table().z_star().max(1), &request, control)?;
    let mut repairer = Repairer::new(&problem, false, scope, control);
    repairer.learn(verdict);
    search(&mut repairer, control.settings.head_start);
    Ok(repairer.suspect_lines(file))
}
