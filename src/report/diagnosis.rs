//! What went wrong in a run, in plain words.

use super::text::count;
use crate::model::{Cells, Maze};
use crate::sim::reference::{Loop, Robot};
use crate::sim::{Outcome, Run};

pub fn diagnosis(run: &Run, maze: &Maze, repeating: Option<Loop>) -> String {
    match (run.outcome, repeating) {
        (Outcome::Pass, _) => "It passes.".into(),
        (_, Some(Loop { step, period })) => {
            format!("It loops: from step {step} on, it repeats itself every {}.", count(period, "step"))
        }
        (Outcome::TooManySteps, _) => {
            format!(
                "It does not loop, but is too slow: it passes the limit of {}.",
                count(maze.task().max_steps(), "step")
            )
        }
        (Outcome::Undefined, _) => "It meets a view for which it has no instruction.".into(),
        (Outcome::InvalidMove, _) => "It moves into an obstacle or off the grid.".into(),
        _ if maze.task().is_contest() => wrong_path(run, maze),
        _ => broken_requirements(run, maze),
    }
}

fn broken_requirements(run: &Run, maze: &Maze) -> String {
    let sites = Robot::after(run, maze).sites();
    let mut broken = Vec::new();
    for requirement in &maze.task().statement().pass {
        let mut cells = sites.iter().filter(|(_, site)| !requirement.holds(site));
        if let Some(((row, column), _)) = cells.next() {
            let others = cells.count();
            let more = if others == 0 { String::new() } else { format!(" and {}", count(others, "more cell")) };
            broken.push(format!("`{}` at ({row},{column}){more}", requirement.text));
        }
    }
    format!("The final grid breaks {}.", broken.join("; and "))
}

fn wrong_path(run: &Run, maze: &Maze) -> String {
    let cells = |wanted: fn(i8) -> bool| {
        let row = |r: usize| run.grid[r].iter().rev().fold(0, |bits, &value| bits << 1 | u16::from(wanted(value)));
        Cells::from_rows(maze.height(), row)
    };
    let (ones, needed) = (cells(|value| value == 1), maze.distance() + 1);
    match ones.distance(maze.goal()) {
        _ if run.outcome == Outcome::Partial => format!(
            "It marks the path but never cleans up: it leaves {} above 1.",
            count(cells(|value| value > 1).count(), "cell")
        ),
        _ if ones.is_empty() => "It stops without having painted any of the path.".into(),
        None => "It stops before the cells painted 1 join the start to the goal.".into(),
        Some(moves) if moves + 1 > needed => {
            format!("It paints a path of {} cells, where the shortest has {needed}.", moves + 1)
        }
        Some(_) => format!(
            "It paints a shortest path, but leaves {} outside it painted 1.",
            count(ones.count() - needed, "cell")
        ),
    }
}
