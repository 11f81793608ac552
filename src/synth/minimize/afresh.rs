//! The last resort: a table that owes nothing to the input. The report always says so.

use super::{Descent, Objective};
use crate::error::Result;
use crate::model::Maze;
use crate::sim::{Runner, STEP_LIMIT};
use crate::synth::request::ROUNDS_A_COLOUR;
use crate::synth::search::End;
use crate::synth::{evolve::Evolution, problem::Problem, unroller::Unroller};

/// Evolution solves `tree` and `monotone` within this many colours, and more only slow it.
const EVOLVED_TOP: u8 = 3;

impl Descent<'_> {
    /// Asks Z3 for a table with Z\* = 1.
    pub(super) fn start_over(&mut self) -> Result<()> {
        let control = self.search.control;
        let problem = Problem { top: 1, ..Problem::default() };
        let depths = Unroller::paces(None)[..1].to_vec();
        let mut unroller = Unroller::new(&problem, depths, self.request.training(300, control), control);
        if let End::Found(found) = self.search.solve("Z* = 1 from nothing", &mut [&mut unroller], 100)? {
            let note = "Z* = 1 by a new table that Z3 found from nothing; it is not the input's strategy.";
            self.adopt(*found, [note.into()])?;
        }
        Ok(())
    }

    /// Looks for fewer colours from nothing, if all that is known against the input is that it
    /// passes the step limit without looping. Every recolouring of its walk would do so too.
    pub(super) fn replace_if_too_slow(&mut self) -> Result<bool> {
        let control = self.search.control;
        let table = &self.input.table;
        let mut runner = Runner::new(table.z_star());
        let at_worst_slow = |maze: &Maze| {
            let ending = runner.run(maze, |view| table.get(view));
            ending.passed() || ending.steps == STEP_LIMIT
        };
        if self.reduction.objective != Objective::Colours
            || self.request.needs_patience()
            || table.z_star() < 2
            || !self.search.journal.counterexamples().iter().all(at_worst_slow)
        {
            return Ok(false);
        }
        let problem = Problem { top: EVOLVED_TOP.min(table.z_star() - 1), ..Problem::default() };
        let mut evolution =
            Evolution::new(&problem, Vec::new(), self.request.training(400, control), false, 0, control);
        let phase = format!("Z* = {} from nothing", problem.top);
        let End::Found(found) = self.search.solve(&phase, &mut [&mut evolution], 2 * ROUNDS_A_COLOUR)? else {
            return Ok(false);
        };
        let notes = [
            "The input is too slow for that maze, and so is every recolouring of its walk.".into(),
            format!(
                "Z* = {} by a new table evolved from nothing; it is not the input's strategy.",
                found.table.z_star()
            ),
        ];
        self.adopt(*found, notes).map(|()| true)
    }
}
