//! Adds a clean-up phase from specs/ to a table that earns `partial`.
//!
//! The phase gets new colours of its own. Sharing those with the table's is a recolouring.

use crate::control::Control;
use crate::engine::{Proposal, Proposer, method};
use crate::model::{Action, Instruction, MAX_COLOUR, Maze, OFFSETS, Table, View, WALL};
use crate::rules::RuleFile;
use crate::sim::Runner;
use crate::verify::Verdict;
use std::collections::BTreeMap;

/// What a phase must know of the colours that the table leaves behind.
#[derive(Clone, Copy, PartialEq)]
enum Leftovers {
    /// They count the distance from the start, modulo 3.
    Labels,
    /// Each points to a neighbour that is nearer to the start.
    Arrows,
    Anything,
}

/// The phases, those with fewer colours and steps first.
const PHASES: [(&str, &str, Leftovers); 5] = [
    ("specs/cleanup-layers.rules", include_str!("../../specs/cleanup-layers.rules"), Leftovers::Labels),
    ("specs/cleanup-tree.rules", include_str!("../../specs/cleanup-tree.rules"), Leftovers::Arrows),
    ("specs/cleanup-erase.rules", include_str!("../../specs/cleanup-erase.rules"), Leftovers::Anything),
    ("specs/cleanup-flood.rules", include_str!("../../specs/cleanup-flood.rules"), Leftovers::Anything),
    ("specs/cleanup-anywhere.rules", include_str!("../../specs/cleanup-anywhere.rules"), Leftovers::Anything),
];

/// What leads a table that stops off its path to the last of the phases.
const SEEK: (&str, &str) = ("specs/cleanup-seek.rules", include_str!("../../specs/cleanup-seek.rules"));

impl Leftovers {
    /// How many things a colour can mean.
    fn kinds(self) -> u8 {
        [3, 4, 1][self as usize]
    }

    /// What each colour means that `table` leaves on `mazes`. `None` if one has no single meaning.
    fn meanings(self, table: &Table, mazes: &[Maze], control: &Control) -> Option<Vec<Option<u8>>> {
        let colours = table.z_star().max(1) as usize + 1;
        if self == Leftovers::Anything {
            return Some(vec![Some(0); colours]);
        }
        // For each colour left: the sides that always lead nearer to the start. And how often which colour follows which.
        let (mut parents, mut steps) = (vec![None; colours], BTreeMap::<_, u32>::new());
        let mut runner = Runner::new(table.z_star(), control);
        for maze in mazes {
            runner.run(maze, |view| table.get(view));
            for layers in maze.layers_from(0).windows(2) {
                for (cell, view) in
                    layers[1].iter().map(|cell| (cell, runner.board.view(cell as u8))).filter(|it| it.1.own() > 1)
                {
                    let nearer = (0..4).filter(|&side| layers[0].has(cell.wrapping_add_signed(OFFSETS[side])));
                    *parents[view.own() as usize].get_or_insert(15u8) &=
                        nearer.clone().map(|side| 1 << side).sum::<u8>();
                    let earlier = nearer.map(|side| view.side(side) as usize).filter(|&colour| colour > 1);
                    earlier.for_each(|colour| *steps.entry((colour, view.own() as usize)).or_default() += 1);
                }
            }
        }
        if self == Leftovers::Arrows {
            let direction = |sides: &Option<u8>| sides.map(|sides| sides.trailing_zeros() as u8);
            return (!parents.contains(&Some(0))).then(|| parents.iter().map(direction).collect());
        }
        // A search that stops within a lap may have counted some cells on already, so the majority decides.
        let usual = |&(parent, child): &(usize, usize)| steps.get(&(parent, child)) > steps.get(&(child, parent));
        let steps: Vec<(usize, usize)> = steps.keys().copied().filter(usual).collect();
        let mut labels = vec![None; colours];
        labels[steps.first()?.0] = Some(0);
        for &(parent, child) in steps.iter().cycle().take(colours * steps.len()) {
            if let Some(next) = labels[parent].map(|label| (label + 1) % 3) {
                (*labels[child].get_or_insert(next) == next).then_some(())?;
            }
        }
        Some(labels)
    }
}

/// `table`, and where it would stop, `phase`. With `turned`, the phase sees the maze upside down.
fn joined(
    table: &Table,
    phase: &RuleFile,
    leftovers: Leftovers,
    meanings: &[Option<u8>],
    turned: bool,
) -> Option<Table> {
    // The phase's highest colours stand for the leftovers, and the ones below those are new.
    let (own_top, first_leftover) = (table.z_star().max(1), phase.palette.highest() + 1 - leftovers.kinds());
    let top = Some(own_top + first_leftover - 2).filter(|&top| top <= MAX_COLOUR)?;
    let turn = 2 * usize::from(turned);
    let as_phase = |colour: u8| match meanings.get(colour as usize) {
        _ if colour <= 1 => Some(colour),
        None => Some(colour - own_top + 1),
        Some(meaning) if leftovers == Leftovers::Arrows => Some(first_leftover + ((*meaning)? + turn as u8) % 4),
        Some(meaning) => Some(first_leftover + (*meaning)?),
    };
    let list = phase.list();
    let answers = Table::from_fn(phase.palette.highest(), |view| list.answer(view));
    let cleaning = |view: View| {
        let value = |place: usize| if place == 0 { view.own() } else { view.side((place - 1 + turn) % 4) };
        // A colour that the table never leaves behind is not met, and may as well read as an obstacle.
        let read = |value: i8| u8::try_from(value).map_or(value, |colour| as_phase(colour).map_or(WALL, |it| it as i8));
        let it = answers.get(View(std::array::from_fn(|place| read(value(place)))))?;
        let colour =
            [view.own() as u8].into_iter().chain(0..=top).find(|&colour| as_phase(colour) == Some(it.colour))?;
        Some(Instruction {
            colour,
            action: it.action.side().map_or(it.action, |side| Action::toward((side + turn) % 4)),
        })
    };
    Some(Table::from_fn(top, |view| match table.get(view).filter(|_| view.highest() <= own_top as i8) {
        Some(it) if it.action == Action::Stop => cleaning(view.with(0, it.colour as i8)),
        None if view.highest() > own_top as i8 => cleaning(view),
        answer => answer,
    }))
}

pub struct Cleanup<'a> {
    table: &'a Table,
    control: &'a Control,
    /// The phase to try, counting each twice: as it is, and turned round. After those, one with [`SEEK`].
    next: usize,
    mazes: Vec<Maze>,
}

impl<'a> Cleanup<'a> {
    pub fn new(table: &'a Table, mazes: Vec<Maze>, control: &'a Control) -> Cleanup<'a> {
        Cleanup { table, control, next: 0, mazes }
    }

    /// What was added in the last proposal, and from where.
    pub fn note(&self) -> String {
        let sought = || format!("{} and {}", SEEK.0, PHASES[PHASES.len() - 1].0);
        let from = PHASES.get((self.next - 1) / 2).map_or_else(sought, |phase| phase.0.into());
        format!("A clean-up phase was added, from {from}. It begins where the input would have stopped.")
    }

    fn with(&self, table: &Table, (name, text, leftovers): (&str, &str, Leftovers), turned: bool) -> Option<Table> {
        let phase = RuleFile::parse(name, text).expect("the built-in specs parse");
        joined(table, &phase, leftovers, &leftovers.meanings(table, &self.mazes, self.control)?, turned)
    }
}

impl Proposer for Cleanup<'_> {
    fn propose(&mut self) -> Proposal {
        let table = match PHASES.get(self.next / 2) {
            Some(&phase) => self.with(self.table, phase, self.next % 2 == 1),
            None if self.next == 2 * PHASES.len() => self
                .with(self.table, (SEEK.0, SEEK.1, Leftovers::Anything), false)
                .and_then(|table| self.with(&table, PHASES[PHASES.len() - 1], false)),
            None => return Proposal::Exhausted,
        };
        self.next += 1;
        let passes = |table: &Table| {
            let mut runner = Runner::new(table.z_star(), self.control);
            self.mazes.iter().all(|maze| runner.run(maze, |view| table.get(view)).passed())
        };
        table.filter(passes).map_or(Proposal::Working, Proposal::Table)
    }

    fn learn(&mut self, verdict: &Verdict) {
        self.mazes.splice(0..0, verdict.counterexamples.iter().copied());
    }

    fn method(&self) -> &'static str {
        method::CLEANUP
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mazes::Bounds;
    use crate::model::Class;
    use crate::sim::{Outcome, reference};

    /// Labels every cell with 0 or 2, so it leaves gaps, and stops on the goal.
    const LABELS: &str = include_str!("../../results/partial.rules");

    #[test]
    fn some_phase_finishes_a_table_wherever_it_stops() {
        let control = Control::default();
        let mazes = Bounds::from(Class::General).training(300, &mut control.random(0));
        let steps_back = "goal, first WN is 1 -> 3, go it\nsome is 3, first SE is 3 -> 4, go it\n";
        let beside_goal = "3, some is 4, first WN is 4 -> 1, go it\n4 -> 1, stop\n";
        // From the goal it steps aside, if it can, and stops there.
        let aside = "3, first WN is 4 -> 1, go it\n3, first WN is 0|2 -> 3, go it\nsome is 3, first SE is 3 -> 4, go it\n4 -> 2, stop\n3 -> 1, stop\ngoal -> 3, stay\n";
        for (before, phase) in
            [(String::new(), "flood"), (format!("{beside_goal}{steps_back}"), "anywhere"), (aside.into(), "seek")]
        {
            let table = RuleFile::parse("t", &(before + LABELS)).unwrap().list().table();
            let mut cleanup = Cleanup::new(&table, mazes.clone(), &control);
            let whole = (0..=2 * PHASES.len())
                .find_map(|_| if let Proposal::Table(table) = cleanup.propose() { Some(table) } else { None })
                .unwrap();
            assert!(cleanup.note().contains(phase), "{}", cleanup.note());
            for maze in &mazes {
                let ((_, old), (run, new)) = (reference::trace(&table, maze), reference::trace(&whole, maze));
                assert!(run.outcome == Outcome::Pass && new.starts_with(&old[..old.len() - 1]));
            }
        }
    }

    #[test]
    fn arrows_and_labels_that_are_left_behind_save_two_colours() {
        let control = Control::default();
        let mazes = Bounds::from(Class::General).training(300, &mut control.random(0));
        for (search, phase) in [(PARENTS, "tree"), (DEPTHS, "layers")] {
            let table = RuleFile::parse("t", search).unwrap().list().table();
            let mut cleanup = Cleanup::new(&table, mazes.clone(), &control);
            let whole =
                (0..4).find_map(|_| if let Proposal::Table(table) = cleanup.propose() { Some(table) } else { None });
            assert!(cleanup.note().contains(phase), "{}", cleanup.note());
            assert_eq!(whole.unwrap().z_star(), table.z_star() + 2);
        }
    }

    /// Breadth-first searches with no clean-up. The first leaves arrows, and stops on the start.
    const PARENTS: &str = "arrows up = 2 3 4 5\narrows down = 6 7 8 9\n\
        0, start, first SE is 0 -> down.it, go it\ngoal, first WSEN is down.in -> 1, go it\n0, first WSEN is down.in -> up.it, go it\n\
        ahead is 1, down, first WSEN is down.in -> 1, go it\nstart, ahead is 1 -> 1, stop\n\
        up, first left back right is 0|up.in -> down.it, go it\nup -> keep, go ahead\n\
        start, first left back right ahead is 0|up.in -> down.it, go it\n\
        first left back right ahead is 0|up.in|down.in, it is down.in -> up.it, go it\n\
        first left back right ahead is 0|up.in -> down.it, go it\n";
    /// The second counts the depth modulo 3, in 2 to 4, and in 5 to 7 on its stack.
    const DEPTHS: &str = "cycle label = 2 3 4\n0, start -> 2, stay\n\
        goal, first WSEN is 5..7 -> 1, go it\nsome is 1, first WSEN is 5..7 -> 1, go it\nsome is 1 -> 1, stop\n\
        0, first WSEN is 5 -> 2, go it\n0, first WSEN is 6 -> 3, go it\n0, first WSEN is 7 -> 4, go it\n\
        5 -> 2, stay\n6 -> 3, stay\n7 -> 4, stay\n\
        2, first WSEN is 0|3 -> 5, go it\n3, first WSEN is 0|4 -> 6, go it\n4, first WSEN is 0|2 -> 7, go it\n\
        first WSEN is 5..7 -> previous, go it\nany -> previous, stay\n";
}
