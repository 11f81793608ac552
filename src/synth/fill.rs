//! `fill`: chooses holes and missing entries, and never changes a given one.

use super::distil::shorten;
use super::edit::Editor;
use super::evolve::Evolution;
use super::problem::{Problem, Provenance, SPARSE};
use super::proposer::Method;
use super::refute::refute;
use super::request::{ROUNDS_A_COLOUR, Request, Synthesis, tops};
use super::search::{End, Search};
use super::sketcher::Sketcher;
use super::strategy::advice;
use super::unroller::Unroller;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::{Document, Source};
use crate::model::{Action, Instruction, Maze};
use crate::rules::RuleFile;
use crate::sim::{Outcome, run};

/// Completes `input` so that it passes the request's mazes.
///
/// The highest colour defaults to the highest that the input mentions, or else the strategy's;
/// with nothing to go by, the search starts at 1 and rises.
pub fn fill(input: &Document, request: &Request, control: &Control) -> Result<Synthesis> {
    let mut search = request.begin("fill", Some(input), control)?;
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
    for top in tops(known, control) {
        let rounds = if known.is_some() { usize::MAX } else { ROUNDS_A_COLOUR };
        result = match input.rule_file().filter(|file| file.holes > 0) {
            Some(file) => fill_rules(&file.with_colours(top)?, top, rounds, request, &mut search)?,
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
    let mazes = request.training(120, control);
    let mut unroller = (top <= 2 && sketch.holes > 8)
        .then(|| Unroller::new(&problem, Unroller::paces(Some(sketch)), mazes.clone(), control));
    let mut sketcher = Sketcher::new(sketch, top, mazes, control);
    let found = match search.solve("filling holes", &mut [&mut sketcher, &mut unroller], rounds)? {
        End::Found(found) => found,
        End::Refuted(mazes) => {
            return Ok(Synthesis::impossible(request.certificate(&problem, Some(sketch.text()), mazes)));
        }
        End::Undecided => return Ok(Synthesis::default()),
    };
    let filled = found.rules.iter().flat_map(|file| &file.lines);
    let changed = (1..).zip(sketch.lines.iter().zip(filled)).filter(|(_, (old, new))| old != new);
    let notes = changed.map(|(number, (_, new))| format!("line {number}: {}", new.trim())).collect();
    let given = Problem { given: sketch.list().table(), ..Problem::default() };
    let provenance = Some(given.provenance(&found.table, |_| true));
    Ok(Synthesis { provenance, notes, ..Synthesis::found(found.document(), &found.verdict, found.method) })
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
    let mazes = request.training(300, control);
    let glance = search.oracle.check(given, 20_000_000, &|_| false);
    if let Some(mazes) = refute(&problem, &[&glance.counterexamples[..], &mazes].concat(), 100_000) {
        return Ok(impossible(&problem, mazes, request));
    }

    let sparse = given.len() < SPARSE && problem.advice.is_none();
    let mut unroller =
        (sparse && top <= 2).then(|| Unroller::new(&problem, Unroller::paces(None), mazes.clone(), control));
    let mut guesser = None;
    // Z3 alone settles the easy classes, so with one colour it goes first.
    let mut end = search.solve("unrolling runs", &mut [&mut unroller], if top == 1 && sparse { 80 } else { 0 })?;
    if end.is_undecided() {
        let mut evolution =
            sparse.then(|| Evolution::new(&problem, Vec::new(), mazes, request.needs_patience(), 0, control));
        guesser = (!sparse || !given.is_empty()).then(|| Editor::new(&problem, true, &request.scope, control));
        end = search.solve("filling", &mut [&mut guesser, &mut evolution], if sparse { 12 } else { 0 })?;
        if end.is_undecided() {
            end = search.solve("filling", &mut [&mut guesser, &mut evolution, &mut unroller], rounds)?;
        }
    }
    let mut found = match end {
        End::Found(found) => *found,
        End::Refuted(mazes) => return Ok(impossible(&problem, mazes, request)),
        End::Undecided => return Ok(Synthesis::default()),
    };

    if !matches!(input.source, Source::Entries) && !request.scope.only {
        shorten(&mut found, given, &problem.palette, search)?;
    }
    // A hole that no run can reach still gets an instruction.
    for (&view, hole) in &input.holes {
        let any = Instruction { colour: hole.colour.unwrap_or(0), action: hole.action.unwrap_or(Action::Stop) };
        found.table.set(view, found.table.get(view).or(Some(any)));
    }
    let guesser = guesser.filter(|_| found.method == Method::Guessing);
    let provenance = problem.provenance(&found.table, |view| guesser.as_ref().is_none_or(|it| it.edited(view)));
    let answer = input.revised(found.table, control);
    Ok(Synthesis { provenance: Some(provenance), ..Synthesis::found(answer, &found.verdict, found.method) })
}

fn impossible(problem: &Problem, mazes: Vec<Maze>, request: &Request) -> Synthesis {
    let hopeless = |maze: &Maze| !matches!(run(&problem.frozen, maze).outcome, Outcome::Pass | Outcome::Undefined);
    let counterexample = mazes.iter().copied().find(hopeless).map(|maze| request.scope.shrink(&maze, hopeless));
    let proof = request.certificate(problem, None, counterexample.map_or(mazes, |maze| vec![maze]));
    let provenance = Some(Provenance { input: problem.given.len(), ..Provenance::default() });
    Synthesis { counterexample, doomed: counterexample.is_some(), provenance, ..Synthesis::impossible(proof) }
}
