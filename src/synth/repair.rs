//! `repair`: may change any entry, and changes few.

use super::distil::shorten;
use super::edit::Editor;
use super::evolve::Evolution;
use super::problem::{Problem, SPARSE};
use super::proposer::{Method, Proposer};
use super::request::{Request, Synthesis};
use super::search::{End, Found, Search};
use super::strategy::advice;
use super::unroller::Unroller;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::Document;
use crate::model::{Table, View};
use crate::rules::{Change, Tweak, first_match};
use crate::sim::Outcome;

/// The rounds that the editor has to itself; more if it is nearly there.
const HEAD_START: usize = 3;

/// Changes `input` until it passes the request's mazes. A table that passes comes back unchanged.
///
/// The highest colour defaults to the input's Z\*.
pub fn repair(input: &Document, request: &Request, control: &Control) -> Result<Synthesis> {
    if input.rule_file().is_some_and(|file| file.holes > 0) {
        return Err(Error::Usage("the rules have holes; use `fill` for those".into()));
    }
    let mut search = request.begin("repair", Some(input), control)?;
    let top = request.max_colour.unwrap_or(input.table.z_star().max(1));
    let first = search.check(&input.table, &|_| false);
    if first.counterexamples.is_empty() && input.table.z_star() <= top {
        let unchanged = Synthesis {
            changed: Some((0, 0)),
            ..Synthesis::found(input.revised(input.table.clone(), control), &first, Method::Given)
        };
        return Ok(if first.complete { unchanged } else { Synthesis::default() }.after(&search));
    }
    search.journal.add(&first.counterexamples);
    let result = mend(input, &problem(input, top, request, control)?, request, &mut search)?;
    Ok(Synthesis { counterexample: first.counterexamples.first().copied(), ..result }.after(&search))
}

fn problem(input: &Document, top: u8, request: &Request, control: &Control) -> Result<Problem> {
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
        .filter(|_| given.len() >= SPARSE)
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
    let mut editor = Editor::new(problem, false, &request.scope, control);
    let mut guesser = None;
    let mut end = search.solve("repairing", &mut [&mut editor], HEAD_START)?;
    if end.is_undecided() && editor.attempt().is_some_and(|attempt| attempt.1 < 0.03) {
        end = search.solve("repairing", &mut [&mut editor], 4 * HEAD_START)?;
    }
    if end.is_undecided() && !control.stopped() {
        // Other ways join in where they suit: guessing where entries are missing wholesale, Z3 on
        // unrolled runs for tiny tables, and evolution where a whole phase may be lacking.
        let mazes = request.training(300, control);
        let patchy = 3 * problem.given.len() < View::all(problem.top).count();
        guesser = (patchy && editor.share_failing(Outcome::Undefined) > 0.9)
            .then(|| Editor::new(problem, true, &request.scope, control));
        let mut unroller =
            (problem.top <= 1).then(|| Unroller::new(problem, Unroller::paces(None), mazes.clone(), control));
        let mut evolution = (problem.top <= 4 || editor.share_failing(Outcome::Partial) > 0.9)
            .then(|| Evolution::new(problem, Vec::new(), mazes, request.needs_patience(), 0, control));
        let proposers: &mut [&mut dyn Proposer] = &mut [&mut guesser, &mut editor, &mut unroller, &mut evolution];
        end = search.solve("repairing more widely", proposers, usize::MAX)?;
    }
    let mut found = match end {
        End::Found(found) => *found,
        End::Refuted(mazes) => return Ok(Synthesis::impossible(request.certificate(problem, None, mazes))),
        End::Undecided => return Ok(Synthesis::default()),
    };

    let tweaks =
        if found.method == Method::RunClauses && problem.rules.is_some() { editor.tweaks() } else { Vec::new() };
    let guesser = guesser.filter(|_| found.method == Method::Guessing);
    let may_shorten = tweaks.is_empty() && (guesser.is_none() || problem.given.len() < SPARSE);
    let change = tidy(&mut found, &input.table, problem, may_shorten, search)?;
    let Found { table, verdict, method, .. } = found;
    let differs = |view: &View| table.get(*view) != input.table.get(*view);
    let all = View::all(problem.top.max(input.table.z_star())).filter(differs).count();
    let changed = Some((all, verdict.reached.keys().filter(|view| differs(view)).count()));
    let provenance = Some(problem.provenance(&table, |view| guesser.as_ref().is_none_or(|it| it.edited(view))));
    let answer = restated(input, &tweaks, table, control);
    Ok(Synthesis { provenance, change, changed, ..Synthesis::found(answer, &verdict, method) })
}

/// Looks for a shorter change that does as well, and describes the change unless it is a wholesale filling.
fn tidy(
    found: &mut Found,
    old: &Table,
    problem: &Problem,
    may_shorten: bool,
    search: &mut Search,
) -> Result<Option<Change>> {
    let control = search.control;
    let views = || View::occurring(problem.top);
    let changed = views().filter(|&view| found.table.get(view) != old.get(view));
    let (read, unread): (Vec<View>, Vec<View>) = changed.partition(|view| found.verdict.reached.contains_key(view));
    let describe =
        |table: &Table, most| Change::between(old, table, views(), problem.palette.clone(), true, most, control);
    let exact = (read.len() < 2000).then(|| describe(&found.table, if unread.is_empty() { 100 } else { 4 }));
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
    Ok(exact.map(|_| describe(&found.table, 40)))
}

/// The input with `tweaks` made to its rules, if it has any, and whatever else `table` takes.
fn restated(input: &Document, tweaks: &[Tweak], table: Table, control: &Control) -> Document {
    match input.rule_file().filter(|_| !tweaks.is_empty()) {
        Some(file) => {
            Document::of_file(file.revised(&Tweak::apply(&file.list().rules, tweaks))).revised(table, control)
        }
        None => input.revised(table, control),
    }
}
