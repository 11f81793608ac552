//! `repair`: may change any entry, and changes few.

use super::complete::complete;
use super::in_source;
use super::keeping::keeping_subtasks;
use super::mend::mend;
use crate::control::Control;
use crate::document::Document;
use crate::engine::{Answer, Budget, Clock, Editing, Found, Problem, Request, Search, Synthesis};
use crate::engine::{method, role};
use crate::error::{Error, Result};
use crate::meter::CORE_SECOND;
use crate::model::{Maze, Table, Task, View};
use crate::propose::repair::{SourceRepairer, Subject};
use crate::propose::strategy::advice;
use crate::rules::{RuleFile, first_match};
use crate::sim::{Outcome, run};
use crate::source::{Submission, Syntax};
use crate::verify::Finding;

/// The work that a clean-up may take before the table is repaired like any other.
const COMPLETING: u64 = 300 * CORE_SECOND;

/// The work for the likeliest edits of a source, and then for a first try at its table.
const LIKELY_EDITS: u64 = 12 * CORE_SECOND;
const TRYING_TABLE: u64 = 30 * CORE_SECOND;
/// A mended table that takes no more new lines than this is as good as any edit.
const FEW_LINES: usize = 2;
/// The work for further edits: if there are this many lines to fall back on, and if not.
const SOME_LINES: usize = 12;
const BETTER_EDITS: u64 = 30 * CORE_SECOND;
const FURTHER_EDITS: u64 = 90 * CORE_SECOND;

/// Changes `input` until it passes the request's mazes. A table that passes comes back unchanged.
///
/// The highest colour defaults to the input's Z\*. With a higher one, a table that earns `partial` is
/// given a clean-up phase. On a class other than `general`, the other subtasks are kept if they can be.
pub fn repair(input: &Document, request: &Request, control: &Control) -> Result<Synthesis> {
    let result = repair_for(input, request, control)?;
    keeping_subtasks(input, result, request, control, |wider, control| repair_for(input, wider, control))
}

/// The repair for just the request's mazes.
pub fn repair_for(input: &Document, request: &Request, control: &Control) -> Result<Synthesis> {
    if input.rule_file().is_some_and(|file| file.holes > 0) {
        return Err(Error::Usage("the rules have holes; use `fill` for those".into()));
    }
    if request.editing == Editing::Source && input.submission().is_none() {
        return Err(Error::Usage("only a .cpp file has a source to edit".into()));
    }
    check_lines(input, request)?;
    let clock = Clock::new(control);
    let mut search = request.begin("repair", Some(input), &clock)?;
    let top = request.max_colour.unwrap_or_else(|| usual_top(input, request.scope.task));
    let submission = input.submission();
    let keeps_protocol = submission.is_none_or(|submission| submission.recording.violations == 0);
    let failing = match search.check(&input.table, &|_| false) {
        Finding::Stopped => return Ok(Synthesis::default().after(&search)),
        Finding::Passed(verified) if input.table.z_star() <= top && keeps_protocol => {
            let found = Found::new(*verified, method::GIVEN).stated_as(input.revised(input.table.clone(), control));
            return Ok(Synthesis { changed: Some((0, 0)), ..found.into() }.after(&search));
        }
        Finding::Passed(_) => Vec::new(),
        Finding::Failed(verdict) => verdict.counterexamples,
    };
    search.journal.add(&failing);
    // With spare colours, a table that only lacks a clean-up gets one.
    let dirty = |maze: &Maze| run(&input.table, maze).outcome == Outcome::Partial;
    let spare = request.scope.task.is_contest()
        && top > input.table.z_star()
        && request.editing != Editing::Source
        && request.lines.is_empty()
        && !input.rule_file().is_some_and(|file| file.rules.iter().any(|rule| rule.locked));
    if spare && keeps_protocol && failing.iter().all(dirty) {
        let completed = complete(input, top, None, request, &control.within(COMPLETING), &mut |_, _| Ok(()))?;
        if completed.answer.as_ref().is_some_and(|answer| answer.table().z_star() <= top) {
            return Ok(Synthesis { counterexample: failing.first().copied(), ..completed });
        }
    }
    let result = match (submission, request.editing) {
        (None, _) | (_, Editing::Table) => mend(input, &problem(input, top, request, control)?, request, &mut search)?,
        (Some(_), Editing::Cases) => by_cases(input, top, request, &mut search)?,
        (Some(submission), _) => source_first(input, submission, top, request, &mut search)?,
    };
    Ok(Synthesis { counterexample: failing.first().copied(), ..result }.after(&search))
}

/// The highest colour of a repair, unless one is asked for. Outside the contest, where fewer colours need not earn
/// more, a repair may use all that the task and the rules name.
pub fn usual_top(input: &Document, task: Task) -> u8 {
    let named = input.rule_file().filter(|_| !task.is_contest()).map_or(0, RuleFile::mentioned);
    input.table.z_star().max(named).max(task.highest_named())
}

fn check_lines(input: &Document, request: &Request) -> Result<()> {
    let count = input.submission().filter(|_| request.editing != Editing::Table).map(|read| read.code.lines().len());
    match (request.lines.iter().map(|lines| *lines.start()).max(), count) {
        (Some(_), None) => Err(Error::Usage("`--lines` is for a repair from .cpp to .cpp".into())),
        (Some(line), Some(count)) if line > count => Err(Error::Usage(format!("the source has no line {line}"))),
        _ => Ok(()),
    }
}

/// Mends the table, and writes the change as new cases if a few will do.
fn by_cases(input: &Document, top: u8, request: &Request, search: &mut Search) -> Result<Synthesis> {
    let mended = mend(input, &problem(input, top, request, search.control)?, request, search)?;
    let mut result =
        in_source::restated(input, mended, search.journal.counterexamples(), request, &search.clock.whole)?;
    if result.answer.is_some() && result.edits.is_empty() {
        if !request.lines.is_empty() {
            return Ok(Synthesis {
                notes: vec!["The table can be mended, but no way was found on those lines.".into()],
                ..Synthesis::default()
            });
        }
        result.notes.push("No short edit of the source was found, so the repair is to its table.".into());
    }
    Ok(result)
}

/// A slip is mended best by undoing it, and a forgotten case by adding it. Which of the two it is
/// cannot be told beforehand, so the likeliest edits and the table each have an early turn.
fn source_first(
    input: &Document,
    submission: &Submission,
    top: u8,
    request: &Request,
    search: &mut Search,
) -> Result<Synthesis> {
    search.announce("building the edits", None);
    let (syntax, editable) = (Syntax::of(&submission.code.bytes), in_source::problem(submission, request));
    let (subject, known) = (Subject::new(&editable), search.journal.counterexamples().to_vec());
    let mut editor = SourceRepairer::new(submission, &syntax, &subject, request, &known, search.control);
    // New cases can neither take back a bad call nor prevent a crash.
    let takes_cases = request.editing != Editing::Source && submission.recording.violations == 0;
    let mut mended = Synthesis::default();
    let mut further = if request.editing == Editing::Source { Budget::Unlimited } else { Budget::Work(FURTHER_EDITS) };
    if takes_cases {
        let likely = search.solve("trying likely edits", role::SOURCE, &mut editor, Budget::Work(LIKELY_EDITS))?;
        if let Answer::Solved(found) = likely {
            return Ok(in_source::edited(input, *found));
        }
        let briefly = Request { checkpoint: None, rounds: Some(0), ..request.clone() };
        let clock = Clock { proposing: search.control.within(TRYING_TABLE), whole: search.clock.whole.clone() };
        let mut aside = briefly.begin("repair", Some(input), &clock)?;
        aside.journal.add(search.journal.counterexamples());
        mended = by_cases(input, top, &briefly, &mut aside)?;
        if !mended.edits.is_empty() && in_source::new_lines(&mended.edits) <= FEW_LINES {
            return Ok(mended);
        } else if !mended.edits.is_empty() && in_source::new_lines(&mended.edits) <= SOME_LINES {
            further = Budget::Work(BETTER_EDITS);
        }
    }
    match search.solve("editing the source", role::SOURCE, &mut editor, further)? {
        Answer::Solved(found) => return Ok(in_source::edited(input, *found)),
        answer if request.editing == Editing::Source || submission.crash.is_some() => mended = answer.into(),
        _ if mended.answer.is_none() => mended = by_cases(input, top, request, search)?,
        _ => {}
    }
    Ok(Synthesis { suspects: if mended.edits.is_empty() { editor.suspect_lines() } else { Vec::new() }, ..mended })
}

pub fn problem(input: &Document, top: u8, request: &Request, control: &Control) -> Result<Problem> {
    let given: Table = input.table.entries().filter(|entry| entry.1.colour <= top).collect();
    let mut frozen = Table::default();
    let rules = input
        .rule_file()
        .map(|file| (file.list().rules, file.rules.iter().map(|rule| rule.locked).collect::<Vec<_>>()));
    if let Some((file, (rules, locked))) =
        input.rule_file().zip(rules.as_ref()).filter(|(_, rules)| rules.1.contains(&true))
    {
        let fixed = View::all(top).filter_map(|view| {
            first_match(rules, view, &file.palette)
                .filter(|found| locked[found.0])
                .and_then(|found| Some((view, found.1?)))
        });
        frozen = fixed.collect();
        if frozen.z_star() > top {
            return Err(Error::Usage(format!(
                "a locked rule paints colour {}, above the highest that is allowed",
                frozen.z_star()
            )));
        }
    }
    let advice = request
        .strategy
        .as_ref()
        .filter(|_| given.len() >= control.settings.sparse_entries)
        .and_then(|strategy| advice(strategy.table(), &given, top, control));
    Ok(Problem {
        task: request.scope.task,
        given,
        frozen,
        top,
        palette: input.palette(),
        advice,
        no_prior: request.no_prior,
        rules,
        ..Problem::default()
    })
}
