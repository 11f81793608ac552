//! Unrolled runs: the robot's cell and every colour are variables at each step.

use super::{Literal, Solver};
use crate::model::{Action, Maze, OFFSETS, View};
use crate::sim::Board;
use crate::task::Fact;
use std::collections::BTreeMap;

/// The instruction for one view: a literal for each colour and for each action, at most one true.
#[derive(Clone)]
pub struct Slot {
    pub colours: Vec<Literal>,
    pub actions: Vec<Literal>,
}

/// Requires that the table whose entries `slot` gives passes `maze` within `steps`.
pub fn unroll(
    solver: &mut Solver,
    maze: &Maze,
    top: u8,
    steps: usize,
    slot: &mut dyn FnMut(&mut Solver, View) -> Slot,
) {
    let palette = top as usize + 1;
    let blank = Board::new(maze);
    let cells: Vec<usize> = maze.reachable().iter().collect();
    let mut colour: BTreeMap<usize, Vec<Literal>> =
        cells.iter().map(|&cell| (cell, (0..palette).map(|c| Literal::constant(c == 0)).collect())).collect();
    let mut at = BTreeMap::from([(maze.start(), Literal::TRUE)]);
    // For each cell, the pairs of being there and stopping, one for each step.
    let mut stops: BTreeMap<usize, Vec<[Literal; 2]>> = BTreeMap::new();
    let steps = steps.clamp(1, maze.task().max_steps() as usize);
    for step in 0..steps {
        let paint = solver.choice(palette, |_| true);
        let act = solver.choice(6, |a| step + 1 < steps || Action::ALL[a] == Action::Stop);
        let mut seeing: BTreeMap<View, Literal> = BTreeMap::new();
        for (&cell, &here) in &at {
            let mut views = vec![(blank.view(cell as u8), vec![here])];
            for (place, offset) in [0].into_iter().chain(OFFSETS).enumerate() {
                let Some(shades) = colour.get(&cell.wrapping_add_signed(offset)) else { continue };
                let shades = || shades.iter().enumerate().filter(|shade| *shade.1 != Literal::FALSE);
                views = views
                    .iter()
                    .flat_map(|(view, why)| {
                        shades().map(move |(c, &shade)| (view.with(place, c as i8), [why, &[shade][..]].concat()))
                    })
                    .collect();
            }
            for (view, why) in views {
                let seen = *seeing.entry(view).or_insert_with(|| solver.variable());
                solver.clause(why.into_iter().map(|literal| !literal).chain([seen]));
            }
        }
        for (view, seen) in seeing {
            let slot = slot(solver, view);
            let pairs = paint.iter().zip(&slot.colours).chain(act.iter().zip(&slot.actions));
            for (&taken, &listed) in pairs {
                solver.clause([!seen, !taken, listed]);
            }
        }
        let mut arrivals: BTreeMap<usize, Vec<Literal>> = BTreeMap::new();
        for (&cell, &here) in &at {
            let next: Vec<Literal> = (0..palette).map(|_| solver.variable()).collect();
            for ((&new, &old), &painted) in next.iter().zip(&colour[&cell]).zip(&paint) {
                for clause in [[!here, !painted, new], [!here, painted, !new], [here, !old, new], [here, old, !new]] {
                    solver.clause(clause);
                }
            }
            colour.insert(cell, next);
            stops.entry(cell).or_default().push([here, act[Action::Stop as usize]]);
            for (action, &taken) in Action::ALL.iter().zip(&act).filter(|pair| *pair.0 != Action::Stop) {
                match Some(cell.wrapping_add_signed(action.side().map_or(0, |side| OFFSETS[side])))
                    .filter(|target| colour.contains_key(target))
                {
                    Some(target) => arrivals.entry(target).or_default().push(solver.all([here, taken])),
                    None => solver.clause([!here, !taken]),
                }
            }
        }
        at = arrivals.into_iter().map(|(cell, ways)| (cell, solver.any(ways))).collect();
    }
    let mut stopped: BTreeMap<usize, Literal> = BTreeMap::new();
    for clause in maze.right_ending(top) {
        let mut literals = Vec::new();
        for fact in clause {
            let (holds, is) = match fact {
                Fact::Colour { cell, colour: wanted, is } => {
                    (colour[&cell].get(wanted as usize).copied().unwrap_or(Literal::FALSE), is)
                }
                Fact::Robot { cell, is } => {
                    let stops_here = stopped.entry(cell).or_insert_with(|| {
                        let ways: Vec<Literal> =
                            stops.get(&cell).into_iter().flatten().map(|&pair| solver.all(pair)).collect();
                        solver.any(ways)
                    });
                    (*stops_here, is)
                }
            };
            literals.push(if is { holds } else { !holds });
        }
        solver.clause(literals);
    }
}
