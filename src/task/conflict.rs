//! Looks for a small maze on which no final grid meets a task, whatever the robot can do.
//!
//! It tries each cell for the robot, and colours the cells one by one. A cell is checked as soon as it and its
//! neighbours have colours. `any => own is 1` with `goal => own is 0` fails so on the very first maze.

use crate::mazes::small;
use crate::model::{MAX_COLOUR, Maze, Requirement, Site, Statement, Task};
use crate::sim::reference::Robot;

/// The most free cells of a maze that is tried, and the most checks of a cell for all mazes together.
const MOST_CELLS: usize = 9;
const MOST_CHECKS: usize = 2_000_000;

struct Colouring<'a> {
    requirements: Vec<&'a Requirement>,
    /// One colour of each kind that the requirements tell apart.
    colours: &'a [i8],
    /// Each cell, with the places in this list of its free neighbours.
    cells: Vec<(Site, [Option<usize>; 4])>,
    chosen: Vec<i8>,
    checks_left: &'a mut usize,
}

impl Colouring<'_> {
    /// Whether the cells that the last choice has settled meet the requirements.
    fn is_consistent(&mut self, robot: usize) -> bool {
        let last = self.chosen.len() - 1;
        for (place, (site, around)) in self.cells.iter().enumerate() {
            if around.iter().flatten().fold(place, |latest, &other| latest.max(other)) != last {
                continue;
            }
            let mut site = Site { has_robot: place == robot, view: site.view.with(0, self.chosen[place]), ..*site };
            for (side, other) in around.iter().enumerate() {
                site.view.0[1 + side] = other.map_or(site.view.side(side), |other| self.chosen[other]);
            }
            if !self.requirements.iter().all(|requirement| requirement.holds(&site)) {
                return false;
            }
        }
        true
    }

    /// False only if no colours for the other cells will do.
    fn may_complete(&mut self, robot: usize) -> bool {
        if self.chosen.len() == self.cells.len() || *self.checks_left == 0 {
            return true;
        }
        *self.checks_left -= 1;
        self.colours.iter().any(|&colour| {
            self.chosen.push(colour);
            let may = self.is_consistent(robot) && self.may_complete(robot);
            self.chosen.pop();
            may
        })
    }

    fn is_impossible(&mut self) -> bool {
        !(0..self.cells.len()).any(|robot| self.may_complete(robot))
    }
}

fn cells(maze: &Maze) -> Vec<(Site, [Option<usize>; 4])> {
    let sites = Robot::new(maze).sites();
    let place = |wanted| sites.iter().position(|&(position, _)| position == wanted);
    let around =
        |(r, c): (usize, usize)| [(r, c.wrapping_sub(1)), (r + 1, c), (r, c + 1), (r.wrapping_sub(1), c)].map(place);
    sites.iter().map(|&(position, site)| (site, around(position))).collect()
}

/// Such a maze of one of the subtasks, and the places in `pass` of requirements that cannot all be met on it.
pub fn find(task: Task, statement: &Statement) -> Option<(Maze, Vec<usize>)> {
    let is_new = |&colour: &i8| !(0..colour).any(|lower| statement.pass.iter().all(|it| it.confuses(lower, colour)));
    let colours: Vec<i8> = (0..=MAX_COLOUR as i8).filter(is_new).collect();
    let mut checks_left = MOST_CHECKS;
    let mut is_impossible = |maze: &Maze, places: &[usize]| {
        let requirements = places.iter().map(|&place| &statement.pass[place]).collect();
        let (cells, chosen) = (cells(maze), Vec::new());
        Colouring { requirements, colours: &colours, cells, chosen, checks_left: &mut checks_left }.is_impossible()
    };
    let mut places: Vec<usize> = (0..statement.pass.len()).collect();
    let mazes = statement.prizes.iter().flat_map(|prize| {
        small(prize.class, task)
            .iter()
            .take_while(|maze| maze.bulk().0 <= MOST_CELLS)
            .filter(|maze| maze.bulk().1 <= MOST_CELLS)
    });
    let maze = *mazes.into_iter().find(|maze| is_impossible(maze, &places))?;
    for place in 0..statement.pass.len() {
        let others: Vec<usize> = places.iter().copied().filter(|&other| other != place).collect();
        if is_impossible(&maze, &others) {
            places = others;
        }
    }
    Some((maze, places))
}
