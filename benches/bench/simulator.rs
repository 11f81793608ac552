//! `verify --only` from end to end, beside two baselines that only step.

use crate::common::{BUILT_IN, Bench, load, median};
use crate::plain::{Plain, TreeMap};
use anyhow::{Result, ensure};
use pulisynth::{Class, Maze, Task};
use std::time::Instant;

/// A machine's speed drifts, so each round measures everything, and ratios are taken within a round.
const ROUNDS: usize = 9;

fn rate(mazes: &[Maze], run: impl Fn(&Maze) -> u32) -> f64 {
    let start = Instant::now();
    mazes.iter().map(|maze| f64::from(run(maze))).sum::<f64>() / start.elapsed().as_secs_f64() / 1e6
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let mazes = bench.mazes(Class::General, Some((15, 15)), 100_000)?;
    let file = bench.write_mazes(&mazes)?;
    // Under another title, the contest is a task like any other, and is judged by its requirements.
    let retitled = bench.write("task.toml", &Task::CONTEST.text().replace("Robot Contest", "Again"))?;
    println!(
        "| Million steps a second | Tree map | Plain loop | One job | Two jobs | One job / plain | Two / one | By requirements / one |\n|---|---|---|---|---|---|---|---|"
    );
    for name in BUILT_IN {
        let table = load(name)?;
        let map = TreeMap::new(&table);
        let plain = Plain::new(&table);
        let ours = |jobs, more: &[&str]| {
            let timed =
                bench.ours(&[&["verify", name, "--maze", &file, "--only", "--jobs", jobs], more].concat(), 600.0)?;
            ensure!(timed.code == Some(0), "{name} failed: {}", timed.output);
            Ok(timed.json()["steps"].as_f64().unwrap_or(0.0) / timed.seconds / 1e6)
        };
        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            let map = rate(&mazes[..300], |maze| map.run(maze));
            let plain = rate(&mazes[..4000], |maze| plain.run(maze, |_| ()));
            let (one, two, general) = (ours("1", &[])?, ours("2", &[])?, ours("1", &["--task", &retitled])?);
            rounds.push([map, plain, one, two, one / plain, two / one, general / one]);
        }
        let [map, plain, one, two, gain, scaling, general] =
            std::array::from_fn(|column| median(rounds.iter().map(|round| round[column]).collect()));
        println!(
            "| `{name}` | {map:.1} | {plain:.0} | {one:.0} | {two:.0} | {gain:.1} | {scaling:.2} | {general:.2} |"
        );
    }
    let sweep = bench.ours(&["verify", "rotor", "--exhaustive", "5x6"], 600.0)?;
    println!("\n`verify rotor --exhaustive 5x6`: {} runs in {:.1} s.", sweep.json()["mazes"], sweep.seconds);
    Ok(())
}
