//! The last resort: a table that owes nothing to the input. The report always says so.

use super::descent::{Descent, Objective, Reduction};
use crate::engine::{Answer, Budget, Found, Problem, Request, Search, role};
use crate::error::Result;
use crate::model::{Maze, Table};
use crate::propose::{bounded::Unroller, genetic::Evolution};
use crate::sim::Runner;

/// Evolution solves `tree` and `monotone` within this many colours, and more only slow it.
pub const EVOLVED_TOP: u8 = 3;

/// Asks Z3 for a table with Z\* = 1.
pub fn in_one_colour(descent: &mut Descent) -> Result<()> {
    let control = descent.search.control;
    let problem = Problem::free(descent.request.scope.task, 1);
    let depths = Unroller::paces(None)[..1].to_vec();
    let mut unroller = Unroller::new(&problem, depths, descent.request.scope.training(300, control), control);
    if let Answer::Solved(found) =
        descent.search.solve("Z* = 1 from nothing", role::UNROLL, &mut unroller, Budget::Rounds(100))?
    {
        let note = "Z* = 1 by a new table that Z3 found from nothing; it is not the input's strategy.";
        descent.adopt(*found, [note.into()])?;
    }
    Ok(())
}

/// Evolves a table in few colours. The user's own mazes may ask far less than the input can do.
pub fn evolved(descent: &mut Descent) -> Result<()> {
    let control = descent.search.control;
    // Small mazes are quick and show one thing at a time, and a family's cannot be shrunk.
    let mut mazes = descent.request.scope.training(3000, control);
    let mut places = 0..;
    mazes.retain(|_| places.next().is_some_and(|place: usize| place < 400 || place.is_multiple_of(20)));
    for top in 2..=EVOLVED_TOP {
        let problem = Problem::free(descent.request.scope.task, top);
        let mut evolution = Evolution::new(&problem, Vec::new(), mazes.clone(), false, 0, control);
        let (phase, rounds) = (format!("Z* = {top} from nothing"), control.settings.rounds_a_colour * top as usize);
        if let Answer::Solved(found) =
            descent.search.solve(&phase, role::EVOLVE, &mut evolution, Budget::Rounds(rounds))?
        {
            let note = evolved_note(&found);
            return descent.adopt(*found, [note]);
        }
    }
    Ok(())
}

fn evolved_note(found: &Found) -> String {
    format!("Z* = {} by a new table evolved from nothing; it is not the input's strategy.", found.table().z_star())
}

/// Looks for fewer colours from nothing, if all that is known against `table` is that it passes
/// the step limit without looping. Every recolouring of its walk would do so too.
pub fn instead_of_slow(
    table: &Table,
    reduction: Reduction,
    request: &Request,
    search: &mut Search,
) -> Result<Option<(Found, Vec<String>)>> {
    let control = search.control;
    let mut runner = Runner::new(table.z_star(), control);
    let only_slow = |maze: &Maze| runner.run(maze, |view| table.get(view)).steps == maze.task().max_steps();
    let suits = reduction.objective == Objective::Colours && !request.needs_patience() && table.z_star() >= 2;
    if !suits || !search.failing(table).iter().all(only_slow) {
        return Ok(None);
    }
    let problem = Problem::free(request.scope.task, EVOLVED_TOP.min(table.z_star() - 1));
    let mut evolution = Evolution::new(&problem, Vec::new(), request.scope.training(400, control), false, 0, control);
    let phase = format!("Z* = {} from nothing", problem.top);
    let Answer::Solved(found) =
        search.solve(&phase, role::EVOLVE, &mut evolution, Budget::Rounds(2 * control.settings.rounds_a_colour))?
    else {
        return Ok(None);
    };
    let notes = vec![
        "The input is too slow for that maze, and so is every recolouring of its walk.".into(),
        evolved_note(&found),
    ];
    Ok(Some((*found, notes)))
}
