//! `clean` (BOJ 14503): how many cells a left-turning cleaner cleans.

use super::input::{HEADINGS, Input, Pose};
use super::solution::Solution;
use crate::error::{Error, Result};

pub fn solve(name: &str, text: &str, trace: bool) -> Result<Solution> {
    let mut input = Input::new(name, text);
    let mut grid = input.size()?;
    let mut pose = input.pose(&grid, "start", 0, [0, 1, 2, 3])?;
    let line = input.line;
    input.cells(&mut grid)?;
    input.end()?;
    if grid.walls[pose.cell] {
        return Err(Error::line(name, line, "the start is on a wall"));
    }
    let mut cleaned = vec![false; grid.walls.len()];
    let mut trace = trace.then(String::new);
    loop {
        cleaned[pose.cell] = true;
        let mut headings = (1..=4).map(|turns| (pose.heading + 3 * turns) % 4);
        let forward = headings.find_map(|heading| {
            Some(Pose { cell: grid.step(pose.cell, heading).filter(|&cell| !cleaned[cell])?, heading })
        });
        let Some(next) = forward.or_else(|| Some(Pose { cell: grid.step(pose.cell, pose.heading + 2)?, ..pose }))
        else {
            break;
        };
        pose = next;
        if let Some(trace) = &mut trace {
            *trace += &format!("{} to {}\n", if forward.is_some() { "Step" } else { "Back" }, grid.describe(pose, 0));
        }
    }
    let marks = || (0..cleaned.len()).filter(|&cell| cleaned[cell]).map(|cell| (cell, '*'));
    let trace = trace.map(|trace| trace + &grid.draw(marks().chain([(pose.cell, HEADINGS[pose.heading].1)])));
    Ok(Solution { answer: Some(marks().count()), trace, warning: input.warning() })
}
