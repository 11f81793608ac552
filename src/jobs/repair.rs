//! `repair`: may change any entry, and changes few.

use super::complete::complete;
use super::in_source::{self, changed};
use super::keeping::keeping_subtasks;
use super::shorten::shorten;
use super::symptoms::Symptoms;
use crate::control::Control;
use crate::document::Document;
use crate::engine::{Answer, Budget, Clock, Editing, Found, Plan, Problem, Request, Search, Synthesis, Team};
use crate::engine::{method, role};
use crate::error::{Error, Result};
use crate::meter::CORE_SECOND;
use crate::model::{Maze, Table, View};
use crate::propose::guess::Guesser;
use crate::propose::repair::{Repairer, SourceRepairer, Subject};
use crate::propose::{bounded::Unroller, genetic::Evolution, strategy::advice};
use crate::rules::{Amendments, Change, first_match};
use crate::sim::{Outcome, run};
use crate::source::{Submission, Syntax};
use crate::verify::Finding;

/// The rounds that the likeliest method has by itself, before the others take turns with it.
const HEAD_START: Budget = Budget::Rounds(12);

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
    let top = request.max_colour.unwrap_or(input.table.z_star().max(1));
    let submission = input.submission();
    let lawful = submission.is_none_or(|submission| submission.recording.violations == 0);
    let failing = match search.check(&input.table, &|_| false) {
        Finding::Stopped => return Ok(Synthesis::default().after(&search)),
        Finding::Passed(verified) if input.table.z_star() <= top && lawful => {
            let found = Found::new(*verified, method::GIVEN).stated_as(input.revised(input.table.clone(), control));
            return Ok(Synthesis { changed: Some((0, 0)), ..found.into() }.after(&search));
        }
        Finding::Passed(_) => Vec::new(),
        Finding::Failed(verdict) => verdict.counterexamples,
    };
    search.journal.add(&failing);
    // With spare colours, a table that only lacks a clean-up gets one.
    let dirty = |maze: &Maze| run(&input.table, maze).outcome == Outcome::Partial;
    let spare = top > input.table.z_star()
        && request.editing != Editing::Source
        && request.lines.is_empty()
        && !input.rule_file().is_some_and(|file| file.rules.iter().any(|rule| rule.locked));
    if spare && lawful && failing.iter().all(dirty) {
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

/// Single entries are guessed first if they are in `doubt`; then the search over edits has its turn. Later, Z3 on
/// unrolled runs joins in for tiny tables, and evolution where a whole phase may be lacking.
fn plan(problem: &Problem, symptoms: &Symptoms, doubt: bool, request: &Request) -> Plan {
    let everyone = Plan::suited(&[
        (role::GUESS, doubt),
        (role::REPAIR, true),
        (role::UNROLL, problem.top <= 1),
        (role::EVOLVE, problem.top <= 2 || symptoms.lacks_cleanup),
    ]);
    Plan::default()
        .then("guessing entries", &Plan::suited(&[(role::GUESS, doubt)]), HEAD_START)
        .then("repairing", &[role::REPAIR], HEAD_START)
        .then("repairing more widely", &everyone, request.rounds.map_or(Budget::Unlimited, Budget::Rounds))
}

fn mend(input: &Document, problem: &Problem, request: &Request, search: &mut Search) -> Result<Synthesis> {
    let (control, scope) = (search.control, &request.scope);
    let mazes = scope.training(300, control);
    let symptoms = Symptoms::of(problem, &[&mazes, search.journal.counterexamples()].concat(), control);
    let (subject, doubted) = (Subject::new(problem), symptoms.doubted(problem));
    let mut repairer = Repairer::new(&subject, scope, control);
    let (mut guesser, mut unroller, mut evolution) = (None, None, None);
    let mut team = Team::default()
        .with_later(role::GUESS, &mut guesser, || Guesser::new(doubted.as_ref().unwrap_or(problem), scope, control))
        .with(role::REPAIR, &mut repairer)
        .with_later(role::UNROLL, &mut unroller, || {
            Unroller::new(problem, Unroller::paces(None), mazes.clone(), control)
        })
        .with_later(role::EVOLVE, &mut evolution, || {
            Evolution::new(problem, Vec::new(), mazes.clone(), request.needs_patience(), 0, control)
        });
    search.pose(problem);
    let end = search.follow(&plan(problem, &symptoms, doubted.is_some(), request), &mut team)?;
    drop(team);
    let Answer::Solved(mut found) = end else {
        let suspects = input.rule_file().map_or(Vec::new(), |file| repairer.suspect_lines(file));
        return Ok(Synthesis { suspects, ..end.into() });
    };

    let guesser = guesser.filter(|_| found.role == Some(role::GUESS));
    let (change, rewritten) = if found.role == Some(role::REPAIR) {
        let rewritten = input.rule_file().zip(repairer.rules());
        let change = Amendments { palette: subject.palette.clone(), rules: repairer.amendments() };
        (Some(change), rewritten.map(|(file, rules)| Document::of_file(file.revised(&rules))))
    } else {
        let may_shorten = guesser.is_none() || problem.given.len() < control.settings.sparse_entries;
        (tidy(&mut found, &input.table, problem, may_shorten, search)?.map(Amendments::from), None)
    };
    let table = found.table().clone();
    let provenance = Some(problem.provenance(&table, |view| guesser.as_ref().is_none_or(|it| it.edited(view))));
    let changed = Some(changed(&input.table, &found));
    let answer = rewritten.as_ref().unwrap_or(input).revised(table, &search.clock.whole);
    Ok(Synthesis { provenance, change, changed, ..found.stated_as(answer).into() })
}

/// Looks for a shorter change that does as well, and describes the change unless it is a wholesale filling.
fn tidy(
    found: &mut Found,
    old: &Table,
    problem: &Problem,
    may_shorten: bool,
    search: &mut Search,
) -> Result<Option<Change>> {
    let control = &search.clock.whole;
    let views = || View::occurring(problem.top);
    let changed = views().filter(|&view| found.table().get(view) != old.get(view));
    let (read, unread): (Vec<View>, Vec<View>) = changed.partition(|view| found.verdict().reached.contains_key(view));
    let describe =
        |table: &Table, most| Change::between(old, table, views(), problem.palette.clone(), true, most, control);
    let exact = (read.len() < 2000).then(|| describe(found.table(), if unread.is_empty() { 100 } else { 4 }));
    if unread.is_empty() || exact.as_ref().is_some_and(|change| change.patches.len() <= 4) {
        return Ok(exact);
    }
    if may_shorten
        && !search.scope.only
        && old.z_star() <= problem.top
        && let Some(change) = shorten(found, old, &problem.palette, search)?
    {
        return Ok(Some(change));
    }
    Ok(exact.map(|_| describe(found.table(), 40)))
}
