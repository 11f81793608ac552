//! `fill`: chooses holes and missing entries, and never changes a given one.

use super::holes::widening;
use super::shorten::shorten;
use crate::control::Control;
use crate::document::{Document, Source};
use crate::engine::{Answer, Clock, Problem, Proposer, Provenance, Request, Search, Synthesis, tops};
use crate::error::{Error, Result};
use crate::model::{Action, Instruction, Maze};
use crate::propose::repair::Repairer;
use crate::propose::{bounded::Unroller, genetic::Evolution, refute::refute, sketch::Filler, strategy::advice};
use crate::rules::RuleFile;
use crate::settings::Heuristic;
use crate::sim::{Outcome, run};

/// Completes `input` so that it passes the request's mazes.
///
/// The highest colour defaults to the highest that the input mentions, or else the strategy's;
/// with nothing to go by, the search starts at 1 and rises.
pub fn fill(input: &Document, request: &Request, control: &Control) -> Result<Synthesis> {
    let clock = Clock::new(control);
    let mut search = request.begin("fill", Some(input), &clock)?;
    let mentioned = Some(input.mentioned()).filter(|&top| top > 0 || !input.table.is_empty());
    let known = request.max_colour.or(mentioned).or(request.strategy.as_ref().map(Document::mentioned));
    let written = input
        .holes
        .values()
        .filter_map(|hole| hole.colour)
        .fold(input.rule_file().map_or(input.table.z_star(), RuleFile::painted), u8::max);
    if known.is_some_and(|top| top < written) {
        return Err(Error::Usage(format!(
            "the table already writes colour {written}, and `fill` changes no given entry; raise the highest colour, or use `minimize`"
        )));
    }
    let mut result = Synthesis::default();
    for top in tops(known, search.control) {
        let rounds = if known.is_some() { usize::MAX } else { control.settings.rounds_a_colour };
        result = match input.rule_file().filter(|file| file.holes > 0) {
            Some(file) => fill_rules(file, top, rounds, request, &mut search)?,
            None => fill_entries(input, top, rounds, request, &mut search)?,
        };
        if result.answer.is_some() {
            break;
        } else if known.is_none() {
            result = Synthesis::default();
        }
    }
    Ok(result.after(&search))
}

fn fill_rules(sketch: &RuleFile, top: u8, rounds: usize, request: &Request, search: &mut Search) -> Result<Synthesis> {
    let control = search.control;
    let problem = Problem { top, ..Problem::default() };
    let answer = widening(sketch, top, search, |sketch, search| {
        let mazes = request.scope.training(120, control);
        let unrolls = top <= 2 && sketch.holes > 8 && control.settings.uses(Heuristic::Solver);
        let mut unroller =
            unrolls.then(|| Unroller::new(&problem, Unroller::paces(Some(sketch)), mazes.clone(), control));
        let mut filler = Filler::new(sketch, top, mazes, control);
        Ok((search.solve("filling holes", &mut [&mut filler, &mut unroller], rounds)?, filler.ruled_out))
    })?;
    let Answer::Solved(found) = answer else { return Ok(answer.into()) };
    let filled = found.document().rule_file().into_iter().flat_map(|file| &file.lines);
    let changed = (1..).zip(sketch.lines.iter().zip(filled)).filter(|(_, (old, new))| old != new);
    let notes = changed.map(|(number, (_, new))| format!("line {number}: {}", new.trim())).collect();
    let given = Problem { given: sketch.list().table(), ..Problem::default() };
    let provenance = Some(given.provenance(found.table(), |_| true));
    Ok(Synthesis { provenance, notes, ..Synthesis::from(*found) })
}

fn fill_entries(input: &Document, top: u8, rounds: usize, request: &Request, search: &mut Search) -> Result<Synthesis> {
    let control = search.control;
    let given = &input.table;
    let problem = Problem {
        given: given.clone(),
        holes: input.holes.clone(),
        frozen: given.clone(),
        top,
        palette: input.palette(),
        advice: request.strategy.as_ref().and_then(|strategy| advice(strategy.table(), given, top, control)),
        no_prior: request.no_prior,
        rules: None,
    };
    let mazes = request.scope.training(300, control);
    let glance = search.oracle.sample(given, 20_000_000);
    search.claim = Some(problem.claim());
    if let Some(mazes) = refute(&problem, &[&glance.counterexamples[..], &mazes].concat(), 100_000, control) {
        let doomed = mazes.iter().find(|maze| is_doomed(&problem, maze));
        let smallest = doomed.map(|maze| vec![request.scope.shrink(maze, |maze| is_doomed(&problem, maze))]);
        return Ok(unfilled(&problem, search.refute(smallest.unwrap_or(mazes))?));
    }

    let sparse = given.len() < control.settings.sparse_entries && problem.advice.is_none();
    let mut unroller =
        (sparse && top <= 2).then(|| Unroller::new(&problem, Unroller::paces(None), mazes.clone(), control));
    let mut evolution =
        sparse.then(|| Evolution::new(&problem, Vec::new(), mazes, request.needs_patience(), 0, control));
    let mut guesser = None;
    // From nothing, evolution finds a short list at once if there is one.
    let mut end =
        search.solve("evolving", &mut [&mut evolution], if top == 1 && problem.is_blank() { 12 } else { 0 })?;
    // Z3 alone settles the easy classes, so with one colour it goes next.
    if end.is_undecided() {
        end = search.solve("unrolling runs", &mut [&mut unroller], if top == 1 && sparse { 80 } else { 0 })?;
    }
    if end.is_undecided() {
        guesser = (!sparse || !given.is_empty()).then(|| Repairer::new(&problem, true, &request.scope, control));
        end = search.solve("filling", &mut [&mut guesser, &mut evolution], if sparse { 12 } else { 0 })?;
        if end.is_undecided() {
            end = search.solve("filling", &mut [&mut guesser, &mut evolution, &mut unroller], rounds)?;
        }
    }
    let Answer::Solved(mut found) = end else { return Ok(unfilled(&problem, end)) };

    let guesser = guesser.filter(|guesser| guesser.method() == found.method);
    if !matches!(input.source, Source::Entries) && !request.scope.only {
        shorten(&mut found, given, &problem.palette, search)?;
    }
    // A hole that no run can reach still gets an instruction.
    let mut table = found.table().clone();
    for (&view, hole) in &input.holes {
        let any = Instruction { colour: hole.colour.unwrap_or(0), action: hole.action.unwrap_or(Action::Stop) };
        table.set(view, table.get(view).or(Some(any)));
    }
    let provenance = problem.provenance(&table, |view| guesser.as_ref().is_none_or(|it| it.edited(view)));
    Ok(Synthesis { provenance: Some(provenance), ..found.stated_as(input.revised(table, &search.clock.whole)).into() })
}

/// Whether the run on `maze` fails though it reads only entries that may not change.
fn is_doomed(problem: &Problem, maze: &Maze) -> bool {
    !matches!(run(&problem.frozen, maze).outcome, Outcome::Pass | Outcome::Undefined)
}

fn unfilled(problem: &Problem, answer: Answer) -> Synthesis {
    let result = Synthesis::from(answer);
    let Some(certificate) = &result.certificate else { return result };
    let counterexample = certificate.mazes.iter().copied().find(|maze| is_doomed(problem, maze));
    let provenance = Some(Provenance { input: problem.given.len(), ..Provenance::default() });
    Synthesis { counterexample, doomed: counterexample.is_some(), provenance, ..result }
}
