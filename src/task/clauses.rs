//! The requirements on one maze, as clauses for a solver.
//!
//! Each way in which a cell could break a requirement gives a clause that forbids it. In colours up to 2,
//! `robot => own is 1` gives for each cell: the robot does not stop there, or the cell is 1.

use crate::model::{Cells, Maze, OFFSETS, Site};
use crate::sim::reference::Robot;
use std::collections::BTreeSet;

/// Something about the end of a run, and whether it is so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Colour { cell: usize, colour: u8, is: bool },
    Robot { cell: usize, is: bool },
}

impl Maze {
    /// A run in colours up to `top` passes just when it stops, and some fact of each clause holds. Only the cells
    /// that the robot can reach occur.
    pub(crate) fn right_ending(&self, top: u8) -> Vec<Vec<Fact>> {
        if self.task().is_contest() { self.shortest_path_clauses() } else { self.requirement_clauses(top) }
    }

    pub(super) fn requirement_clauses(&self, top: u8) -> Vec<Vec<Fact>> {
        let mut clauses = BTreeSet::new();
        for ((row, column), site) in Robot::new(self).sites() {
            let cell = row * 16 + column;
            let options = site.view.0.map(|value| if value < 0 { vec![value] } else { (0..=top as i8).collect() });
            for requirement in &self.task().statement().pass {
                let [here, away] =
                    [true, false].map(|has_robot| requirement.failures(Site { has_robot, ..site }, &options));
                for failure in here.iter().chain(&away) {
                    let others = if failure.has_robot { &away } else { &here };
                    let needs_robot = others.iter().all(|other| other.view != failure.view);
                    let mut clause =
                        Vec::from_iter(needs_robot.then_some(Fact::Robot { cell, is: !failure.has_robot }));
                    for (place, offset) in [0].into_iter().chain(OFFSETS).enumerate() {
                        let unlike =
                            options[place].iter().filter(|&&it| !requirement.confuses(it, failure.view.0[place]));
                        let cell = cell.wrapping_add_signed(offset);
                        clause.extend(unlike.map(|&colour| Fact::Colour { cell, colour: colour as u8, is: true }));
                    }
                    clauses.insert(clause);
                }
            }
        }
        clauses.into_iter().collect()
    }

    /// The contest's, which say outright what a solver would have to find: only cells of shortest paths can be 1,
    /// and one of them at each depth.
    fn shortest_path_clauses(&self) -> Vec<Vec<Fact>> {
        let has = |cell, colour| Fact::Colour { cell, colour, is: true };
        let (one, not_one) = (|cell| has(cell, 1), |cell| Fact::Colour { cell, colour: 1, is: false });
        let mut clauses = Vec::new();
        let (mut previous, mut useful) = (Cells::default(), Cells::default());
        for layer in self.path_layers() {
            clauses.push(layer.iter().map(one).collect());
            for cell in layer.iter() {
                clauses.push(vec![has(cell, 0), one(cell)]);
                let rivals = layer.iter().take_while(|&other| other < cell);
                clauses.extend(rivals.map(|other| vec![not_one(cell), not_one(other)]));
                let before = (Cells::one(cell).grown() & previous).iter().map(one);
                clauses.extend((cell > 0).then(|| before.chain([not_one(cell)]).collect()));
            }
            (previous, useful) = (layer, useful | layer);
        }
        clauses.extend((self.reachable() - useful).iter().map(|cell| vec![has(cell, 0)]));
        clauses
    }
}
