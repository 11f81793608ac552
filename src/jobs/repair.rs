//! `repair`: may change any entry, and changes few.

use super::complete::complete;
use super::in_source;
use super::keeping::keeping_subtasks;
use super::shorten::shorten;
use crate::control::Control;
use crate::document::Document;
use crate::engine::{Answer, Clock, Editing, Found, Problem, Proposer, Request, Search, Synthesis, method};
use crate::error::{Error, Result};
use crate::model::{Maze, Table, View};
use crate::propose::{bounded::Unroller, genetic::Evolution, repair::Repairer, strategy::advice};
use crate::rules::{Change, Tweak, first_match};
use crate::settings::Heuristic;
use crate::sim::{Outcome, run};
use crate::source::Submission;
use crate::verify::Finding;

/// Rules are bred only if they fail above this share of mazes. With fewer, too little tells lists apart.
const WIDELY_FAILING: f64 = 0.1;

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
        && !input.rule_file().is_some_and(|file| file.rules.iter().any(|rule| rule.locked));
    if spare && lawful && failing.iter().all(dirty) {
        let completed = complete(input, top, None, request, &control.for_share(0.8), &mut |_, _| Ok(()))?;
        if completed.answer.as_ref().is_some_and(|answer| answer.table().z_star() <= top) {
            return Ok(Synthesis { counterexample: failing.first().copied(), ..completed });
        }
    }
    let result = match submission.filter(|_| request.editing != Editing::Table) {
        Some(submission) => source_first(input, submission, top, request, &mut search)?,
        None => mend(input, &problem(input, top, request, control)?, request, &mut search)?,
    };
    Ok(Synthesis { counterexample: failing.first().copied(), ..result }.after(&search))
}

fn source_first(
    input: &Document,
    submission: &Submission,
    top: u8,
    request: &Request,
    search: &mut Search,
) -> Result<Synthesis> {
    let only = request.editing == Editing::Source;
    let limits = search.control.for_share(if only { 1.0 } else { search.control.settings.source_share });
    let (answer, edits, suspects) = in_source::mend(submission, request, search, &limits)?;
    match answer {
        Answer::Solved(found) => {
            Ok(Synthesis { edits, changed: Some(changed(&input.table, &found)), ..Synthesis::from(*found) })
        }
        answer if only => Ok(Synthesis { suspects, ..answer.into() }),
        _ => {
            let mut result = mend(input, &problem(input, top, request, search.control)?, request, search)?;
            result.notes.push("No edit of the source was found, so the source is unchanged, and a patch at its end changes the table.".into());
            Ok(Synthesis { suspects, ..result })
        }
    }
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

fn mend(input: &Document, problem: &Problem, request: &Request, search: &mut Search) -> Result<Synthesis> {
    let control = search.control;
    let mut repairer = Repairer::new(problem, false, &request.scope, control);
    let (mut guesser, mut breeder) = (None, None);
    let widely_failing = repairer.attempt().is_some_and(|attempt| attempt.1 > WIDELY_FAILING);
    search.claim = Some(problem.claim());
    let mut end = search.solve("repairing", &mut [&mut repairer], control.settings.head_start)?;
    if end.is_undecided() && repairer.attempt().is_some_and(|attempt| attempt.1 < 0.03) {
        end = search.solve("repairing", &mut [&mut repairer], 4 * control.settings.head_start)?;
    }
    if end.is_undecided() && !control.stopped() {
        // Other ways join in where they suit: guessing where entries are missing wholesale, Z3 on
        // unrolled runs for tiny tables, and evolution where whole rules or a phase may be lacking.
        let mazes = request.scope.training(300, control);
        let patchy = 3 * problem.given.len() < View::all(problem.top).count();
        guesser = (patchy && repairer.share_failing(Outcome::Undefined) > 0.9)
            .then(|| Repairer::new(problem, true, &request.scope, control));
        let mut unroller =
            (problem.top <= 1).then(|| Unroller::new(problem, Unroller::paces(None), mazes.clone(), control));
        let breeds = widely_failing && problem.frozen.is_empty() && !repairer.sees_scattered_faults();
        let fits = input.table.z_star() <= problem.top && control.settings.uses(Heuristic::Breeding);
        breeder = repairer.rules().filter(|_| breeds && fits).map(|rules| {
            let courses = [mazes.clone(), request.scope.demanding(200, control)].concat();
            Evolution::mending(problem, rules.to_vec(), courses, request.needs_patience(), control)
        });
        let small_change = repairer.sees_scattered_faults()
            || problem.rules.is_some() && problem.top > 2
            || breeder.is_some() && problem.top > 3;
        let mut evolution = (problem.top <= 4 && !small_change || repairer.share_failing(Outcome::Partial) > 0.9)
            .then(|| Evolution::new(problem, Vec::new(), mazes, request.needs_patience(), 0, control));
        let proposers: &mut [&mut dyn Proposer] =
            &mut [&mut guesser, &mut repairer, &mut unroller, &mut evolution, &mut breeder];
        end = search.solve("repairing more widely", proposers, request.rounds.unwrap_or(usize::MAX))?;
    }
    let Answer::Solved(mut found) = end else {
        let suspects = input.rule_file().map_or(Vec::new(), |file| repairer.suspect_lines(file));
        return Ok(Synthesis { suspects, ..end.into() });
    };

    let guesser = guesser.filter(|guesser| guesser.method() == found.method);
    let by_repairer = repairer.attempt().is_some_and(|attempt| attempt.0 == found.table());
    let rewritten = problem.rules.as_ref().and_then(|(rules, _)| match breeder {
        Some(breeder) if breeder.method() == found.method => Some(breeder.lineage()),
        _ => Some(repairer.tweaks())
            .filter(|tweaks| by_repairer && !tweaks.is_empty())
            .map(|tweaks| Tweak::apply(rules, &tweaks)),
    });
    let may_shorten =
        rewritten.is_none() && (guesser.is_none() || problem.given.len() < control.settings.sparse_entries);
    let change = tidy(&mut found, &input.table, problem, may_shorten, search)?;
    let table = found.table().clone();
    let provenance = Some(problem.provenance(&table, |view| guesser.as_ref().is_none_or(|it| it.edited(view))));
    let changed = Some(changed(&input.table, &found));
    let rewritten = input.rule_file().zip(rewritten).map(|(file, rules)| Document::of_file(file.revised(&rules)));
    let answer = rewritten.as_ref().unwrap_or(input).revised(table, &search.clock.whole);
    Ok(Synthesis { provenance, change, changed, ..found.stated_as(answer).into() })
}

/// How many entries differ from `old`, and how many of those some run read.
fn changed(old: &Table, found: &Found) -> (usize, usize) {
    let differs = |view: &View| found.table().get(*view) != old.get(*view);
    let all = View::all(found.table().z_star().max(old.z_star())).filter(differs).count();
    (all, found.verdict().reached.keys().filter(|view| differs(view)).count())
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
