//! `robot.bin`, which the contest's viewer plays.

use crate::model::{Maze, Table};
use crate::sim::{Outcome, reference};

/// The run of `table` on `maze`, as the sample grader records it.
pub fn robot_bin(table: &Table, maze: &Maze) -> Vec<u8> {
    let mut bytes = vec![maze.height() as u8, maze.width() as u8];
    bytes.extend(
        (0..maze.height()).flat_map(|r| (0..maze.width()).map(move |c| if maze.is_free(r, c) { 0 } else { 0xFF })),
    );
    let run = reference::watch(table, maze, |step| {
        bytes.push(step.instruction.map_or(0, |it| (1 + it.action as u8) << 5 | it.colour))
    });
    bytes.extend((run.outcome == Outcome::TooManySteps).then_some(0xE0));
    bytes
}
