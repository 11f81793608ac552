//! `repair`: may change any entry, and changes few.

use super::distil::Distiller;
use super::edit::Editor;
use super::evolve::Evolution;
use super::fill::{SPARSE, provenance};
use super::problem::Problem;
use super::request::{Request, Synthesis};
use super::search::{End, Proposer, Search};
use super::strategy::advice;
use super::unroller::Unroller;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::Document;
use crate::model::{Table, View};
use crate::rules::{Change, Tweak, first_match};
use crate::sim::Outcome;
use crate::verify::Verdict;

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
            ..Synthesis::found(input.revised(input.table.clone(), control), &first, "")
        };
        return Ok(if first.complete { unchanged } else { Synthesis::default() }.after(&search));
    }
    search.journal.add(&first.counterexamples);
    let result = mend(input, &problem(input, top, request, control)?, request, &mut search)?;
    Ok(Synthesis { counterexample: first.counterexamples.first().copied(), ..result }.after(&search))
}

fn problem(input: &Document, top: u8, request: &Request, control: &Control) -> Result<Problem> {
    let given: Table = input.table.entries().filter(|entry| entry.1.colour <= top).collect();
    let (mut frozen, rules) = (
        Table::default(),
        input
            .rule_file()
            .map(|file| (file.list().rules, file.rules.iter().map(|rule| rule.locked).collect::<Vec<_>>())),
    );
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
    let (control, scope) = (search.control, &request.scope);
    let mut editor = Editor::new(problem, false, scope, control);
    let (mut guesser, mut finder) = (None, 0);
    let mut end = search.solve("repairing", &mut [&mut editor], HEAD_START)?;
    if matches!(end, End::Undecided) && editor.attempt().is_some_and(|attempt| attempt.1 < 0.03) {
        end = search.solve("repairing", &mut [&mut editor], 4 * HEAD_START)?;
    }
    if matches!(end, End::Undecided) && !control.stopped() {
        // Other ways join in where they suit: guessing where entries are missing wholesale, Z3 on
        // unrolled runs for tiny tables, and evolution where a whole phase may be lacking.
        let (mazes, small) = (request.training(300, control), problem.top <= 4);
        guesser = (editor.share_failing(Outcome::Undefined) > 0.9
            && 3 * problem.given.len() < View::all(problem.top).count())
        .then(|| Editor::new(problem, true, scope, control));
        let mut unroller = Unroller::new(
            problem,
            if problem.top <= 1 { Unroller::paces(None) } else { Vec::new() },
            mazes.clone(),
            control,
        );
        let mut evolution = (small || editor.share_failing(Outcome::Partial) > 0.9)
            .then(|| Evolution::new(problem, Vec::new(), mazes, request.needs_patience(), 0, control));
        end = search.solve(
            "repairing more widely",
            &mut [&mut guesser, &mut editor, &mut unroller, &mut evolution],
            usize::MAX,
        )?;
        finder = if let End::Found(finder, ..) = end { [1, 0, 2, 3][finder] } else { 0 };
    }
    let (table, verdict) = match end {
        End::Found(_, table, verdict) => (table, *verdict),
        End::Refuted(mazes) => return Ok(Synthesis::impossible(request.certificate(problem, None, mazes))),
        End::Undecided => return Ok(Synthesis::default()),
    };
    let tweaks = if finder == 0 { editor.tweaks() } else { Vec::new() };
    let (table, verdict, change) = tidy(
        input,
        problem,
        table,
        verdict,
        tweaks.is_empty() && (finder != 1 || problem.given.len() < SPARSE),
        search,
    )?;
    let differs = |view: &View| table.get(*view) != input.table.get(*view);
    let changed = Some((
        View::all(problem.top.max(input.table.z_star())).filter(differs).count(),
        verdict.reached.keys().filter(|view| differs(view)).count(),
    ));
    let provenance = Some(provenance(problem, &table, |view| {
        finder != 1 || guesser.as_ref().is_some_and(|guesser| guesser.edited(view))
    }));
    let method = ["Z3 on run clauses", "the prior, and Z3 on run clauses", "Z3 on unrolled runs", "evolution"][finder];
    Ok(Synthesis {
        provenance,
        change,
        changed,
        ..Synthesis::found(restated(input, &tweaks, table, control), &verdict, method)
    })
}

/// Looks for a shorter change that does as well, and describes the change unless it is a wholesale filling.
fn tidy(
    input: &Document,
    problem: &Problem,
    table: Table,
    verdict: Verdict,
    shorten: bool,
    search: &mut Search,
) -> Result<(Table, Verdict, Option<Change>)> {
    let (control, old) = (search.control, &input.table);
    let views = || View::all(problem.top).filter(|view| view.can_occur());
    let changed = views().filter(|&view| table.get(view) != old.get(view));
    let (read, unread): (Vec<View>, Vec<View>) = changed.partition(|view| verdict.reached.contains_key(view));
    let describe =
        |table: &Table, most| Change::between(old, table, views(), problem.palette.clone(), true, most, control);
    let exact = (read.len() < 2000).then(|| describe(&table, if unread.is_empty() { 100 } else { 4 }));
    if shorten
        && !unread.is_empty()
        && exact.as_ref().is_none_or(|change| change.patches.len() > 4)
        && !search.scope.only
        && old.z_star() <= problem.top
    {
        let mut distiller = Distiller::new(&table, Some(old), &verdict, problem.palette.clone(), control);
        if let End::Found(_, shorter, passed) = search.solve("shortening the change", &mut [&mut distiller], 8)? {
            return Ok((shorter, *passed, Some(distiller.change)));
        }
    }
    let change =
        exact.map(|change| if change.patches.len() > 4 && !unread.is_empty() { describe(&table, 40) } else { change });
    Ok((table, verdict, change))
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
