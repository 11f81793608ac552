//! Adds a clean-up phase from specs/ to a table that earns `partial`.
//!
//! The phase gets new colours of its own. Sharing those with the table's is a recolouring.

use crate::control::Control;
use crate::engine::{Proposal, Proposer, method};
use crate::model::{Action, Instruction, MAX_COLOUR, Maze, Table, View};
use crate::rules::{RuleFile, RuleList};
use crate::sim::Runner;
use crate::verify::Verdict;

/// The phases, those with fewer colours and steps first.
const PHASES: [(&str, &str); 3] = [
    ("specs/cleanup-erase.rules", include_str!("../../specs/cleanup-erase.rules")),
    ("specs/cleanup-flood.rules", include_str!("../../specs/cleanup-flood.rules")),
    ("specs/cleanup-anywhere.rules", include_str!("../../specs/cleanup-anywhere.rules")),
];

/// `table`, and where it would stop, `phase`. With `turned`, the phase sees the maze upside down.
fn joined(table: &Table, phase: &RuleList, turned: bool) -> Option<Table> {
    // The phase's highest colour stands for all of the table's above 1, and the ones below it are new.
    let (own_top, dirty) = (table.z_star().max(1) as i8, phase.palette.highest() as i8);
    let top = Some((own_top + dirty - 2) as u8).filter(|&top| top <= MAX_COLOUR)?;
    let inward = |value: i8| {
        if value > own_top {
            value - own_top + 1
        } else if value > 1 {
            dirty
        } else {
            value
        }
    };
    let (answers, turn) = (Table::from_fn(dirty as u8, |view| phase.answer(view)), 2 * usize::from(turned));
    let cleaning = |view: View| {
        let seen = View(std::array::from_fn(|place| {
            inward(if place == 0 { view.own() } else { view.side((place - 1 + turn) % 4) })
        }));
        let it = answers.get(seen)?;
        let colour = match it.colour as i8 {
            colour @ (0 | 1) => colour,
            colour if colour == dirty => view.own(),
            colour => colour + own_top - 1,
        };
        Some(Instruction {
            colour: colour as u8,
            action: it.action.side().map_or(it.action, |side| Action::toward((side + turn) % 4)),
        })
    };
    Some(Table::from_fn(top, |view| match table.get(view).filter(|_| view.highest() <= own_top) {
        Some(it) if it.action == Action::Stop => cleaning(view.with(0, it.colour as i8)),
        None if view.highest() > own_top => cleaning(view),
        answer => answer,
    }))
}

pub struct Cleanup<'a> {
    table: &'a Table,
    control: &'a Control,
    /// The phase to try, counting each twice: as it is, and turned round.
    next: usize,
    mazes: Vec<Maze>,
}

impl<'a> Cleanup<'a> {
    pub fn new(table: &'a Table, mazes: Vec<Maze>, control: &'a Control) -> Cleanup<'a> {
        Cleanup { table, control, next: 0, mazes }
    }

    /// What was added in the last proposal, and from where.
    pub fn note(&self) -> String {
        format!(
            "A clean-up phase was added, from {}. It begins where the input would have stopped.",
            PHASES[(self.next - 1) / 2].0
        )
    }
}

impl Proposer for Cleanup<'_> {
    fn propose(&mut self) -> Proposal {
        let Some((name, text)) = PHASES.get(self.next / 2) else { return Proposal::Exhausted };
        let phase = RuleFile::parse(name, text).expect("the built-in specs parse").list();
        self.next += 1;
        let passes = |table: &Table| {
            let mut runner = Runner::new(table.z_star(), self.control);
            self.mazes.iter().all(|maze| runner.run(maze, |view| table.get(view)).passed())
        };
        joined(self.table, &phase, self.next.is_multiple_of(2))
            .filter(passes)
            .map_or(Proposal::Working, Proposal::Table)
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
    fn some_phase_finishes_a_table_wherever_on_the_path_it_stops() {
        let control = Control::default();
        let mazes = Bounds::from(Class::General).training(300, &mut control.random(0));
        let steps_back = "goal, first WN is 1 -> 3, go it\nsome is 3, first SE is 3 -> 4, go it\n";
        let beside_goal = "3, some is 4, first WN is 4 -> 1, go it\n4 -> 1, stop\n";
        for (before, phase) in [(String::new(), "flood"), (format!("{beside_goal}{steps_back}"), "anywhere")] {
            let table = RuleFile::parse("t", &(before + LABELS)).unwrap().list().table();
            let mut cleanup = Cleanup::new(&table, mazes.clone(), &control);
            let whole = (0..6)
                .find_map(|_| if let Proposal::Table(table) = cleanup.propose() { Some(table) } else { None })
                .unwrap();
            assert!(cleanup.note().contains(phase), "{}", cleanup.note());
            for maze in &mazes {
                let ((_, old), (run, new)) = (reference::trace(&table, maze), reference::trace(&whole, maze));
                assert!(run.outcome == Outcome::Pass && new.starts_with(&old[..old.len() - 1]));
            }
        }
    }
}
