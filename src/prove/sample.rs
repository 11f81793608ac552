//! A few hundred real runs, from which the hints are guessed and on which plans are rehearsed.

use crate::control::Random;
use crate::mazes::Bounds;
use crate::model::{Action, Maze, OFFSETS, Table};
use crate::proof::correct::cell::{Heading, MAX_AGE, MAX_COST};
use crate::proof::correct::plan::{Cue, Handover, Intent, Levels, Plan, Walk};
use crate::proof::correct::{Claim, Fault, Refusal};
use crate::sim::Board;
use crate::sorting::Sort;
use rand::SeedableRng;
use std::cmp::Ordering;

const RUNS: usize = 600;
/// The most rows and columns of their mazes.
const SIDE: usize = 10;
/// On such a maze, no table that can be proved takes this many steps.
const PATIENCE: usize = 100_000;
/// The sample ends early once it holds this many steps.
const MOST_STEPS: usize = 2_000_000;

/// Something about each cell, by its number: 16 times its row, plus its column.
pub type ByCell<T> = [T; 256];

#[derive(Clone, Copy)]
pub struct Step {
    pub cell: usize,
    pub intent: Intent,
}

pub struct Run {
    pub maze: Maze,
    pub steps: Vec<Step>,
    /// None for the cells that cannot be reached.
    pub depths: ByCell<Option<u8>>,
}

/// The runs, on the least bulky mazes first. They are the same for every seed, and so is the proof.
/// The error is a maze on which the claim is false, or on which the table loops or is very slow.
pub fn take(table: &Table, claim: Claim) -> Result<Vec<Run>, Maze> {
    let (bounds, mut random) = (Bounds::of(claim.class, claim.task), Random::seed_from_u64(1));
    let (mut runs, mut steps) = (Vec::new(), 0);
    while runs.len() < RUNS && steps < MOST_STEPS {
        let run = Run::new(table, bounds.draw(if runs.len() % 2 == 0 { SIDE } else { SIDE / 2 }, &mut random), claim)?;
        steps += run.steps.len();
        runs.push(run);
    }
    runs.order_by_key(|run| run.maze.bulk());
    Ok(runs)
}

impl Run {
    pub fn new(table: &Table, maze: Maze, claim: Claim) -> Result<Run, Maze> {
        let mut depths = [None; 256];
        for (depth, layer) in maze.layers_from(0).into_iter().enumerate() {
            layer.iter().for_each(|cell| depths[cell] = Some(depth as u8));
        }
        let (mut board, mut cell, mut steps) = (Board::new(&maze), 0usize, Vec::new());
        while steps.len() < PATIENCE.min(claim.task.max_steps() as usize) {
            let view = board.view(cell as u8);
            let instruction = table.get(view).filter(|it| it.action.fits(view)).ok_or(maze)?;
            board.write(cell as u8, instruction.colour + 2);
            let next = instruction.action.side().map_or(cell, |side| cell.wrapping_add_signed(OFFSETS[side]));
            let heading = match depths[next].cmp(&depths[cell]) {
                Ordering::Less => Heading::Up,
                Ordering::Greater => Heading::Down,
                Ordering::Equal if instruction.action == Action::Stop => Heading::Stop,
                Ordering::Equal => Heading::Stay,
            };
            steps.push(Step { cell, intent: Intent { view, paint: instruction.colour, heading, is_again: false } });
            if heading == Heading::Stop {
                let outcome = board.judge(&maze, cell as u8);
                return if outcome <= claim.outcome { Ok(Run { maze, steps, depths }) } else { Err(maze) };
            }
            cell = next;
        }
        Err(maze)
    }

    /// The steps before the first of `turns`, and the rest.
    pub fn split(&self, turns: &[Cue]) -> (&[Step], &[Step]) {
        self.steps.split_at(self.steps.iter().position(|it| it.intent.is_among(turns)).unwrap_or(self.steps.len()))
    }

    pub fn levels(&self, levels: Levels) -> ByCell<Option<u8>> {
        std::array::from_fn(|cell| {
            self.depths[cell].map(|depth| match levels {
                Levels::Flat => 0,
                Levels::Depth => depth,
                Levels::Detours => (depth - (cell / 16 + cell % 16) as u8) / 2,
            })
        })
    }

    /// Whether this run keeps the promises of a plan. Finding out is much quicker than an attempt.
    pub fn rehearse(&self, plan: &Plan) -> Result<(), Refusal> {
        let levels = self.levels(plan.levels).map(|level| i32::from(level.unwrap_or(0)));
        let highest = levels.into_iter().fold(0, i32::max);
        let (mut costs, mut retired): (ByCell<u8>, ByCell<bool>) = ([0; 256], [false; 256]);
        let mut entries: ByCell<Option<usize>> = [None; 256];
        let mut this_lap: ByCell<bool> = [false; 256];
        let (mut phase, mut passes, mut lap, mut root) = (0, 0, 0, 0);
        for (index, &Step { cell, mut intent }) in self.steps.iter().enumerate() {
            let next = self.steps.get(index + 1).map_or(cell, |step| step.cell);
            intent.is_again = this_lap[next];
            while intent.is_among(&plan.phases[phase].ends) {
                (phase, root) = (phase + 1, 0);
                (costs, retired) = ([0; 256], [false; 256]);
                if plan.phases[phase].handover == Handover::NewStack {
                    entries.fill(None);
                }
            }
            let now = &plan.phases[phase];
            if cell == root && intent.is_among(&now.laps) {
                passes += 1;
                lap += i32::from(now.searching && passes % i32::from(plan.passes) == 0);
                (costs, this_lap) = ([0; 256], [false; 256]);
                if now.retiring.is_empty() && lap - highest >= i32::from(MAX_AGE) {
                    return Err(Refusal::EndlessLaps);
                }
            }
            this_lap[cell] = true;
            let require = |holds: bool, fault| if holds { Ok(()) } else { Err(Refusal::Fault(fault)) };
            require(!now.searching || lap - levels[cell] > -i32::from(MAX_AGE), Fault::AheadOfLaps)?;
            require(costs[cell] <= MAX_COST, Fault::TooManyVisits)?;
            require(!retired[cell], Fault::Retired)?;
            retired[cell] = intent.is_among(&now.retiring);
            match intent.heading {
                Heading::Up => {
                    require(now.walk == Walk::Free || entries[cell].is_none_or(|it| it == next), Fault::OffStack)?;
                    costs[cell] += 2;
                }
                Heading::Down => {
                    require(
                        now.walk != Walk::Ordered || entries[next].is_none_or(|it| it == cell),
                        Fault::SecondParent,
                    )?;
                    entries[next] = Some(cell);
                    if plan.moves_root(phase) && cell == root && retired[cell] {
                        root = next;
                    }
                }
                _ => costs[cell] += 1,
            }
        }
        Ok(())
    }
}
