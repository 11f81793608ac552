//! Single-entry faults that only 1 random maze in 20,000 to 500,000 exposes, and what catches them.

use crate::common::{Bench, median, passes, setting};
use crate::plain::Plain;
use anyhow::Result;
use pulisynth::{Action, Class, Control, Instruction, Maze, Outcome, Table, View, read_mazes, run as simulate};
use pulisynth::{Proposal, Proposer, Request, Verdict, synthesize};
use rand::{Rng, seq::SliceRandom};
use std::collections::BTreeMap;

const SAMPLE: usize = 500_000;

/// `count` copies of `table`, each with one rare fault.
fn planted(bench: &mut Bench, table: &Table, mazes: &[Maze], count: u64) -> Vec<Table> {
    // A view's readers are listed until there are too many for a fault there to be rare.
    let plain = Plain::new(table);
    let mut readers = BTreeMap::<View, Vec<&Maze>>::new();
    for maze in mazes {
        for view in plain.views(maze) {
            let list = readers.entry(view).or_default();
            if list.len() <= 500 {
                list.push(maze);
            }
        }
    }
    let mut rare: Vec<_> = readers.into_iter().filter(|entry| entry.1.len() <= 500).collect();
    rare.shuffle(&mut bench.random);
    let faulty = rare.into_iter().filter_map(|(view, readers)| {
        let action = [Action::Stay, Action::West, Action::South, Action::East, Action::North, Action::Stop]
            [bench.random.random_range(0..6)];
        let mut faulty = table.clone();
        faulty.set(view, Some(Instruction { colour: bench.random.random_range(0..=table.z_star()), action }));
        let exposing = readers.iter().filter(|maze| simulate(&faulty, maze).outcome != Outcome::Pass);
        (1..=SAMPLE / 20_000).contains(&exposing.take(SAMPLE / 20_000 + 1).count()).then_some(faulty)
    });
    faulty.take(count as usize).collect()
}

/// Proposes one table.
struct Once(Option<Table>);

impl Proposer for Once {
    fn propose(&mut self) -> Proposal {
        self.0.take().map_or(Proposal::Exhausted, Proposal::Table)
    }

    fn learn(&mut self, _: &Verdict) {}

    fn method(&self) -> &'static str {
        "planting"
    }
}

/// How many `verify` catches, and the check behind every `ok` of a search.
pub fn run(bench: &mut Bench) -> Result<()> {
    let mazes = bench.mazes(Class::General, None, SAMPLE)?;
    println!("| Table | Planted | Caught | Median s | Most s | By a search's last check |\n|---|---|---|---|---|---|");
    for (name, table) in bench.correct_tables()?.into_iter().filter(|table| table.1.z_star() <= 6) {
        let (mut caught, mut refused, mut times) = (0, 0, Vec::new());
        for faulty in planted(bench, &table, &mazes, setting("COUNT", 40)) {
            let timed = bench.ours(&["verify", &bench.write_table(&faulty)?], 10.0)?;
            caught += usize::from(timed.code == Some(1));
            times.push(timed.seconds);
            refused += usize::from(
                synthesize(&mut [&mut Once(Some(faulty))], &Request::default(), &Control::default())?.answer.is_none(),
            );
        }
        let most = times.iter().copied().fold(0.0, f64::max);
        println!("| {name} | {} | {caught} | {:.2} | {most:.1} | {refused} |", times.len(), median(times.clone()));
    }
    Ok(())
}

/// How many a set of tests catches that was built from the right table alone.
pub fn mutants(bench: &mut Bench) -> Result<()> {
    let (folder, seed) = (bench.path("tests"), bench.seed.to_string());
    let command =
        ["tests", "rotor", "--mutants", "--class", "general", "--count", "300", "-o", &folder, "--seed", &seed];
    let timed = bench.ours(&command, 600.0)?;
    let mut tests = Vec::new();
    for name in timed.json()["tests"].as_array().into_iter().flatten().filter_map(|name| name.as_str()) {
        tests.extend(read_mazes(format!("{folder}/{name}").as_ref(), &Control::default())?);
    }
    let (mazes, random) = (bench.mazes(Class::General, None, SAMPLE)?, bench.mazes(Class::General, None, tests.len())?);
    let faulty = planted(bench, &crate::common::load("rotor")?, &mazes, setting("COUNT", 200));
    let caught = |tests: &[Maze]| faulty.iter().filter(|table| !passes(table, tests)).count();
    println!("| Tests | Seconds | Planted | Caught | By as many random mazes |\n|---|---|---|---|---|");
    println!(
        "| {} | {:.0} | {} | {} | {} |",
        tests.len(),
        timed.seconds,
        faulty.len(),
        caught(&tests),
        caught(&random)
    );
    Ok(())
}
