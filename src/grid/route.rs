//! `route` (BOJ 1726): the fewest commands from one pose to another.

use super::input::{Grid, HEADINGS, Input, Pose};
use super::solution::Solution;
use crate::error::Result;
use std::collections::VecDeque;

const COMMANDS: [&str; 5] = ["Turn left", "Turn right", "Go 1", "Go 2", "Go 3"];
const UNSEEN: u8 = u8::MAX;

pub fn solve(name: &str, text: &str, trace: bool) -> Result<Solution> {
    let mut input = Input::new(name, text);
    let mut grid = input.size()?;
    input.cells(&mut grid)?;
    let start = input.pose(&grid, "start", 1, [1, 3, 2, 0])?;
    let end = input.pose(&grid, "end", 1, [1, 3, 2, 0])?;
    input.end()?;
    let route = search(&grid, start, end);
    let trace = trace.then(|| {
        let steps = route.as_deref().unwrap_or_default();
        let lines = steps.iter().enumerate().map(|(i, &(command, pose))| {
            format!("{:>4}  {:<10}  to {}\n", i + 1, COMMANDS[command], grid.describe(pose, 1))
        });
        let passed = steps.iter().flat_map(|&(command, pose)| {
            let behind = std::iter::successors(Some(pose.cell), |&cell| grid.step(cell, pose.heading + 2))
                .take(if command < 2 { 0 } else { command - 1 });
            behind.map(|cell| (cell, HEADINGS[pose.heading].1)).collect::<Vec<_>>()
        });
        lines.collect::<String>() + &grid.draw(passed.chain([(start.cell, 'S'), (end.cell, 'E')]))
    });
    Ok(Solution { answer: route.map(|route| route.len()), trace, warning: input.warning() })
}

fn after(grid: &Grid, pose: Pose, command: usize) -> Option<Pose> {
    match command {
        0 | 1 => Some(Pose { heading: (pose.heading + [3, 1][command]) % 4, ..pose }),
        _ => Some(Pose { cell: (1..command).try_fold(pose.cell, |cell, _| grid.step(cell, pose.heading))?, ..pose }),
    }
}

/// The commands, each with the pose that it leads to. Every command costs one, so a half turn is two.
fn search(grid: &Grid, start: Pose, end: Pose) -> Option<Vec<(usize, Pose)>> {
    let index = |pose: Pose| pose.cell * 4 + pose.heading;
    let mut came_by = vec![UNSEEN; grid.walls.len() * 4];
    let mut queue = VecDeque::from([start]);
    came_by[index(start)] = 0;
    while came_by[index(end)] == UNSEEN {
        let pose = queue.pop_front()?;
        for (command, next) in (0..COMMANDS.len()).map_while(|command| Some((command, after(grid, pose, command)?))) {
            if came_by[index(next)] == UNSEEN {
                came_by[index(next)] = command as u8;
                queue.push_back(next);
            }
        }
    }
    let (mut route, mut pose) = (Vec::new(), end);
    while pose != start {
        let command = came_by[index(pose)] as usize;
        route.push((command, pose));
        let turned = |pose: Pose| Pose { heading: (pose.heading + 2) % 4, ..pose };
        pose = if command < 2 { after(grid, pose, 1 - command)? } else { turned(after(grid, turned(pose), command)?) };
    }
    route.reverse();
    Some(route)
}
