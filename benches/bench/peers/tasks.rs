//! The kinds of task, each in growing sizes.

use crate::common::{Bench, load, passes, reached};
use anyhow::Result;
use pulisynth::{Class, Instruction, Maze, Table, View, run};
use rand::seq::IndexedRandom;

#[derive(Clone, Copy)]
pub enum Kind {
    FromNothing(Class),
    /// The sketch of this name, and a strategy that fits it.
    Sketch(&'static str, &'static str),
    Holes(&'static str),
    Faults(&'static str),
}

pub const KINDS: [Kind; 7] = [
    Kind::FromNothing(Class::TwoRow),
    Kind::FromNothing(Class::Monotone),
    Kind::Sketch("two-row", "results/two-row.rules"),
    Kind::Sketch("rotor", "rotor"),
    Kind::Holes("rotor"),
    Kind::Holes("prune"),
    Kind::Faults("rotor"),
];
/// For each level: how many mazes, their size, and their width if they have two rows.
pub const LEVELS: [(usize, (usize, usize), usize); 8] = [
    (1, (2, 2), 4),
    (2, (2, 3), 6),
    (2, (3, 3), 8),
    (4, (3, 4), 10),
    (6, (4, 4), 12),
    (8, (5, 5), 15),
    (16, (6, 6), 15),
    (32, (7, 7), 15),
];

pub struct Task {
    pub name: String,
    pub input: String,
    pub mazes: Vec<Maze>,
    pub top: u8,
    /// The steps that a known answer takes.
    pub steps: u32,
    /// The wrong entries; with none, the task is to fill.
    pub edits: usize,
}

impl Kind {
    pub fn task(self, level: usize, bench: &mut Bench) -> Result<Task> {
        let (class, known) = match self {
            Kind::FromNothing(class) => (class, load(format!("results/{class}.rules"))?),
            Kind::Sketch(name, known) => (name.parse().unwrap_or_default(), load(known)?),
            Kind::Holes(name) | Kind::Faults(name) => (Class::General, load(name)?),
        };
        let (count, size, width) = LEVELS[level];
        let (count, size) = if class == Class::TwoRow { (2 * count, (2, width)) } else { (count, size) };
        let mazes = bench.mazes(class, Some(size), count)?;
        let read: Vec<View> = reached(&known, &mazes).into_iter().collect();
        let (mut table, mut edits) = (known.clone(), 0);
        let (name, input) = match self {
            Kind::FromNothing(class) => (format!("`{class}` from nothing"), bench.write_table(&Table::default())?),
            Kind::Sketch(name, _) => (format!("fill {name}-sketch"), format!("specs/{name}-sketch.rules")),
            Kind::Holes(name) => {
                read.choose_multiple(&mut bench.random, 2 + 2 * level).for_each(|&view| table.set(view, None));
                (format!("fill {} entries of {name}", 2 + 2 * level), bench.write_table(&table)?)
            }
            Kind::Faults(name) => {
                edits = 1 + level / 3;
                while passes(&table, &mazes) {
                    table = known.clone();
                    for &view in read.choose_multiple(&mut bench.random, edits) {
                        let next =
                            |it: Instruction| Instruction { colour: (it.colour + 1) % (known.z_star() + 1), ..it };
                        table.set(view, known.get(view).map(next));
                    }
                }
                (format!("repair {edits} of {name}"), bench.write_table(&table)?)
            }
        };
        let steps = mazes.iter().map(|maze| run(&known, maze).steps).max().unwrap_or(1);
        Ok(Task {
            name: format!("{name}, {count} × {}x{}", size.0, size.1),
            input,
            mazes,
            top: known.z_star(),
            steps,
            edits,
        })
    }
}
