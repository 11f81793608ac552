//! `fill`: chooses holes and missing entries, and never changes a given one.

use super::holes::widening;
use super::shorten::shorten;
use crate::control::Control;
use crate::document::{Document, Source};
use crate::engine::{Answer, Budget, Clock, Plan, Problem, Provenance, Request, Search, Synthesis, Team, role};
use crate::error::{Error, Result};
use crate::model::{Action, Instruction, Maze};
use crate::propose::guess::Guesser;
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
    let known = known.map(|top| request.max_colour.unwrap_or(top.max(least_top(request))));
    for (top, budget) in request.tops(known, |_| control.settings.rounds_a_colour) {
        if search.control.stopped() {
            break;
        }
        result = match input.rule_file().filter(|file| file.holes > 0) {
            Some(file) => fill_rules(file, top, budget, request, &mut search)?,
            None => fill_entries(input, top, budget, request, &mut search)?,
        };
        if result.answer.is_some() {
            break;
        } else if known.is_none() {
            result = Synthesis::default();
        }
    }
    Ok(result.after(&search))
}

/// The contest leaves a table in colour 0 as it is. Another task's own colours are always at hand.
fn least_top(request: &Request) -> u8 {
    if request.scope.task.is_contest() { 0 } else { request.scope.task.highest_named() }
}

fn fill_rules(sketch: &RuleFile, top: u8, budget: Budget, request: &Request, search: &mut Search) -> Result<Synthesis> {
    let control = search.control;
    let problem = Problem::free(request.scope.task, top);
    let answer = widening(sketch, top, search, |sketch, search| {
        let mazes = request.scope.training(120, control);
        let unrolls = top <= 2 && sketch.holes > 8 && control.settings.uses(Heuristic::Solver);
        let roles = Plan::suited(&[(role::SKETCH, true), (role::UNROLL, unrolls)]);
        let plan = Plan::default().then("filling holes", &roles, budget).led_by(role::SKETCH);
        let (mut filler, mut unroller) = (Filler::new(sketch, top, mazes.clone(), control), None);
        let unroll = || Unroller::new(&problem, Unroller::paces(Some(sketch)), mazes, control);
        let answer = search.follow(
            &plan,
            &mut Team::default().with(role::SKETCH, &mut filler).with_later(role::UNROLL, &mut unroller, unroll),
        )?;
        Ok((answer, filler.ruled_out))
    })?;
    let Answer::Solved(found) = answer else { return Ok(answer.into()) };
    let filled = found.document().rule_file().into_iter().flat_map(|file| &file.lines);
    let changed = (1..).zip(sketch.lines.iter().zip(filled)).filter(|(_, (old, new))| old != new);
    let notes = changed.map(|(number, (_, new))| format!("line {number}: {}", new.trim())).collect();
    let given = Problem { given: sketch.list().table(), ..Problem::default() };
    let provenance = Some(given.provenance(found.table(), |_| true));
    Ok(Synthesis { provenance, notes, ..Synthesis::from(*found) })
}

/// A `sparse` table has too few entries to guess the others from.
fn plan(problem: &Problem, sparse: bool, budget: Budget) -> Plan {
    let mut plan = Plan::default();
    if !sparse {
        return plan.then("filling", &[role::GUESS], budget);
    }
    if problem.top == 1 && (problem.task.is_contest() || budget == Budget::Unlimited) {
        if problem.is_blank() {
            // From nothing, evolution finds a short list at once if there is one.
            plan = plan.then("evolving", &[role::EVOLVE], Budget::Rounds(12));
        }
        // Z3 alone settles the easy classes.
        plan = plan.then("unrolling runs", &[role::UNROLL], Budget::Rounds(80));
    }
    let quick = [(role::GUESS, !problem.given.is_empty()), (role::EVOLVE, true)];
    let all = [quick[0], quick[1], (role::UNROLL, problem.top <= 2)];
    plan.then("filling", &Plan::suited(&quick), Budget::Rounds(12)).then("filling", &Plan::suited(&all), budget)
}

fn fill_entries(
    input: &Document,
    top: u8,
    budget: Budget,
    request: &Request,
    search: &mut Search,
) -> Result<Synthesis> {
    let control = search.control;
    let given = &input.table;
    let problem = Problem {
        task: request.scope.task,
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
    search.pose(&problem);
    if let Some(mazes) = refute(&problem, &[&glance.counterexamples[..], &mazes].concat(), 100_000, control) {
        let doomed = mazes.iter().find(|maze| is_doomed(&problem, maze));
        let smallest = doomed.map(|maze| vec![request.scope.shrink(maze, |maze| is_doomed(&problem, maze))]);
        return Ok(unfilled(&problem, search.refute(smallest.unwrap_or(mazes))?));
    }

    let sparse = given.len() < control.settings.sparse_entries && problem.advice.is_none();
    let (mut guesser, mut evolution, mut unroller) = (None, None, None);
    let stream = search.stream(0);
    let mut team = Team::default()
        .with_later(role::GUESS, &mut guesser, || Guesser::new(&problem, &request.scope, control))
        .with_later(role::EVOLVE, &mut evolution, || {
            Evolution::new(&problem, Vec::new(), mazes.clone(), request.needs_patience(), stream, control)
        })
        .with_later(role::UNROLL, &mut unroller, || {
            Unroller::new(&problem, Unroller::paces(None), mazes.clone(), control)
        });
    let end = search.follow(&plan(&problem, sparse, budget), &mut team)?;
    drop(team);
    let Answer::Solved(mut found) = end else { return Ok(unfilled(&problem, end)) };

    let guesser = guesser.filter(|_| found.role == Some(role::GUESS));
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
