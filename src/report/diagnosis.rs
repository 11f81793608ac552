//! What went wrong in a run, in plain words.

use super::text::count;
use crate::model::{Cells, Maze};
use crate::sim::reference::Loop;
use crate::sim::{Outcome, Run};

pub fn diagnosis(run: &Run, maze: &Maze, repeating: Option<Loop>) -> String {
    let cells = |wanted: fn(i8) -> bool| {
        let row = |r: usize| run.grid[r].iter().rev().fold(0, |bits, &value| bits << 1 | u16::from(wanted(value)));
        Cells::from_rows(maze.height(), row)
    };
    let (ones, needed) = (cells(|value| value == 1), maze.distance() + 1);
    match (run.outcome, repeating, ones.distance(maze.goal())) {
        (Outcome::Pass, ..) => "It passes.".into(),
        (Outcome::Partial, ..) => format!(
            "It marks the path but never cleans up: it leaves {} above 1.",
            count(cells(|value| value > 1).count(), "cell")
        ),
        (_, Some(Loop { step, period }), _) => {
            format!("It loops: from step {step} on, it repeats itself every {}.", count(period, "step"))
        }
        (Outcome::TooManySteps, ..) => {
            "It does not loop, but is too slow: it passes the limit of 500,000 steps.".into()
        }
        (Outcome::Undefined, ..) => "It meets a view for which it has no instruction.".into(),
        (Outcome::InvalidMove, ..) => "It moves into an obstacle or off the grid.".into(),
        _ if ones.is_empty() => "It stops without having painted any of the path.".into(),
        (.., None) => "It stops before the cells painted 1 join the start to the goal.".into(),
        (.., Some(moves)) if moves + 1 > needed => {
            format!("It paints a path of {} cells, where the shortest has {needed}.", moves + 1)
        }
        _ => format!(
            "It paints a shortest path, but leaves {} outside it painted 1.",
            count(ones.count() - needed, "cell")
        ),
    }
}
