//! How many single-entry faults `verify` catches that only 1 random maze in 20,000 to 500,000 exposes.

use crate::common::{Bench, median, setting};
use crate::plain::Plain;
use anyhow::Result;
use pulisynth::{Action, Class, Instruction, Maze, Outcome, View, run as simulate};
use rand::{Rng, seq::SliceRandom};
use std::collections::BTreeMap;

const SAMPLE: usize = 500_000;

pub fn run(bench: &mut Bench) -> Result<()> {
    let mazes = bench.mazes(Class::General, None, SAMPLE)?;
    println!("| Table | Planted | Caught | Median s | Most s |\n|---|---|---|---|---|");
    for (name, table) in bench.correct_tables()?.into_iter().filter(|table| table.1.z_star() <= 6) {
        // A view's readers are listed until there are too many for a fault there to be rare.
        let plain = Plain::new(&table);
        let mut readers = BTreeMap::<View, Vec<&Maze>>::new();
        for maze in &mazes {
            for view in plain.views(maze) {
                let list = readers.entry(view).or_default();
                if list.len() <= 500 {
                    list.push(maze);
                }
            }
        }
        let mut rare: Vec<_> = readers.into_iter().filter(|entry| entry.1.len() <= 500).collect();
        rare.shuffle(&mut bench.random);
        let (mut caught, mut times) = (0, Vec::new());
        for (view, readers) in rare {
            let action = [Action::Stay, Action::West, Action::South, Action::East, Action::North, Action::Stop]
                [bench.random.random_range(0..6)];
            let mut faulty = table.clone();
            faulty.set(view, Some(Instruction { colour: bench.random.random_range(0..=table.z_star()), action }));
            let exposing = readers
                .iter()
                .filter(|maze| simulate(&faulty, maze).outcome != Outcome::Pass)
                .take(SAMPLE / 20_000 + 1)
                .count();
            if (1..=SAMPLE / 20_000).contains(&exposing) {
                let timed = bench.ours(&["verify", &bench.write_table(&faulty)?], 10.0)?;
                caught += usize::from(timed.code == Some(1));
                times.push(timed.seconds);
            }
            if times.len() as u64 == setting("COUNT", 40) {
                break;
            }
        }
        println!(
            "| {name} | {} | {caught} | {:.2} | {:.1} |",
            times.len(),
            median(times.clone()),
            times.iter().copied().fold(0.0, f64::max)
        );
    }
    Ok(())
}
