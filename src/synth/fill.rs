//! `fill`: chooses holes and missing entries, and never changes a given one.

use super::distil::Distiller;
use super::edit::Editor;
use super::evolve::Evolution;
use super::problem::Problem;
use super::refute::refute;
use super::request::{Provenance, Request, Synthesis};
use super::search::{End, Search};
use super::sketcher::Sketcher;
use super::strategy::advice;
use super::unroller::Unroller;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::{Document, Source};
use crate::mazes::shrink;
use crate::model::{Action, Instruction, MAX_COLOUR, Maze, Table, View};
use crate::rules::RuleFile;
use crate::sim::{Outcome, run};

/// With fewer entries than this, the prior has little to learn from.
pub const SPARSE: usize = 150;
/// The rounds that each number of colours gets when the search has to find out how many it needs.
pub const ROUNDS_A_COLOUR: usize = 400;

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
    for top in known.map_or(1..=MAX_COLOUR, |top| top..=top).take_while(|_| !control.stopped()) {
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
    let (control, problem) = (search.control, Problem { top, ..Problem::default() });
    let mut sketcher = Sketcher::new(sketch, top, request.training(120, control), control);
    let depths = if top <= 2 && sketch.holes > 8 { Unroller::paces(Some(sketch)) } else { Vec::new() };
    let mut unroller = Unroller::new(&problem, depths, request.training(120, control), control);
    Ok(match search.solve("filling holes", &mut [&mut sketcher, &mut unroller], rounds)? {
        End::Found(finder, table, verdict) => {
            let (filled, method) = if finder == 0 {
                (Some(sketch.filled(&sketcher.chosen)), "Z3 on run clauses")
            } else {
                (unroller.filled, "Z3 on unrolled runs")
            };
            let given = sketch.list().table();
            let input = table.entries().filter(|&(view, it)| given.get(view) == Some(it)).count();
            let (filled, provenance) = (
                filled.expect("a sketch was filled"),
                Some(Provenance { input, solver: table.len() - input, ..Provenance::default() }),
            );
            let changed = sketch.lines.iter().zip(&filled.lines).enumerate().filter(|(_, (old, new))| old != new);
            let notes = changed
                .map(|(index, (_, new))| {
                    format!("line {}: {}", index + 1, new.split_whitespace().collect::<Vec<_>>().join(" "))
                })
                .collect();
            Synthesis { provenance, notes, ..Synthesis::found(Document::of_file(filled), &verdict, method) }
        }
        End::Refuted(mazes) => Synthesis::impossible(request.certificate(&problem, Some(sketch.text()), mazes)),
        End::Undecided => Synthesis::default(),
    })
}

fn fill_entries(input: &Document, top: u8, rounds: usize, request: &Request, search: &mut Search) -> Result<Synthesis> {
    let (control, given) = (search.control, &input.table);
    let advice = request.strategy.as_ref().and_then(|strategy| advice(strategy.table(), given, top, control));
    let problem = Problem {
        given: given.clone(),
        holes: input.holes.clone(),
        frozen: given.clone(),
        top,
        palette: input.palette(),
        advice,
        no_prior: request.no_prior,
        rules: None,
    };
    let mazes = request.training(300, control);
    let (sparse, glance) =
        (given.len() < SPARSE && problem.advice.is_none(), search.oracle.check(given, 20_000_000, &|_| false));
    if let Some(mazes) = refute(&problem, &[&glance.counterexamples[..], &mazes].concat(), 100_000) {
        return Ok(impossible(&problem, mazes, request));
    }
    let mut unroller = Unroller::new(
        &problem,
        if sparse && top <= 2 { Unroller::paces(None) } else { Vec::new() },
        mazes.clone(),
        control,
    );
    // Z3 alone settles the easy classes, so with one colour it goes first.
    let mut end = search.solve("unrolling runs", &mut [&mut unroller], if top == 1 && sparse { 80 } else { 0 })?;
    let (mut editor, mut finder) = (None, 2);
    if matches!(end, End::Undecided) {
        let mut evolution =
            sparse.then(|| Evolution::new(&problem, Vec::new(), mazes, request.needs_patience(), 0, control));
        editor = (!sparse || !given.is_empty()).then(|| Editor::new(&problem, true, &request.scope, control));
        end = search.solve("filling", &mut [&mut editor, &mut evolution], if sparse { 12 } else { 0 })?;
        if matches!(end, End::Undecided) {
            end = search.solve("filling", &mut [&mut editor, &mut evolution, &mut unroller], rounds)?;
        }
        finder = if let End::Found(finder, ..) = end { finder } else { 0 };
    }
    let (mut table, mut verdict) = match end {
        End::Found(_, table, verdict) => (table, verdict),
        End::Refuted(mazes) => return Ok(impossible(&problem, mazes, request)),
        End::Undecided => return Ok(Synthesis::default()),
    };
    let (method, editor) = (
        ["the prior, and Z3 on run clauses", "evolution", "Z3 on unrolled runs"][finder],
        editor.filter(|_| finder == 0),
    );
    if !matches!(input.source, Source::Entries) && !request.scope.only {
        let model = table.clone();
        let mut distiller = Distiller::new(&model, Some(given), &verdict, problem.palette.clone(), control);
        if let End::Found(_, shorter, passed) = search.solve("shortening the patch", &mut [&mut distiller], 8)? {
            (table, verdict) = (shorter, passed);
        }
    }
    // A hole that no run can reach still gets an instruction.
    for (&view, hole) in &input.holes {
        let any = Instruction { colour: hole.colour.unwrap_or(0), action: hole.action.unwrap_or(Action::Stop) };
        table.set(view, table.get(view).or(Some(any)));
    }
    let provenance =
        Some(provenance(&problem, &table, |view| editor.as_ref().is_none_or(|editor| editor.edited(view))));
    Ok(Synthesis { provenance, ..Synthesis::found(input.revised(table, control), &verdict, method) })
}

fn impossible(problem: &Problem, mazes: Vec<Maze>, request: &Request) -> Synthesis {
    let hopeless = |maze: &Maze| !matches!(run(&problem.frozen, maze).outcome, Outcome::Pass | Outcome::Undefined);
    let counterexample = mazes.iter().copied().find(hopeless).map(|maze| {
        if request.scope.only || !request.scope.class.contains(&maze) {
            maze
        } else {
            shrink(&maze, request.scope.class, hopeless)
        }
    });
    let provenance = Some(Provenance { input: problem.given.len(), ..Provenance::default() });
    Synthesis {
        counterexample,
        provenance,
        ..Synthesis::impossible(request.certificate(problem, None, counterexample.map_or(mazes, |maze| vec![maze])))
    }
}

/// Sorts the entries of `table` by their source; `searched` tells those that the search chose.
pub fn provenance(problem: &Problem, table: &Table, searched: impl Fn(View) -> bool) -> Provenance {
    let mut counts = Provenance::default();
    for (view, it) in table.entries() {
        *match () {
            () if problem.given.get(view) == Some(it) => &mut counts.input,
            () if searched(view) => &mut counts.solver,
            () if problem.advice.as_ref().is_some_and(|advice| advice.0.get(view) == Some(it)) => &mut counts.strategy,
            () => &mut counts.prior,
        } += 1;
    }
    counts
}
