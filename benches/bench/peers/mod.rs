//! The same tasks and mazes for pulisynth and for general solvers, grown until those stop finishing.
//!
//! Everyone has one thread, and two peers run side by side. The peers are told the step bound that a known
//! answer needs, and for a repair the number of wrong entries. Writing their queries is not counted.

mod answers;
mod tasks;

use crate::common::{Bench, load, setting};
use anyhow::{Result, ensure};
use pulisynth::{Maze, Outcome, run as simulate};
use rayon::prelude::*;
use tasks::{KINDS, LEVELS, Task};

struct Peer {
    name: &'static str,
    /// The program and its options.
    command: &'static [&'static str],
    extension: &'static str,
    /// Whether it is shown only the mazes that its earlier answers failed, as in a textbook loop.
    lazy: bool,
}

const PEERS: [Peer; 5] = [
    Peer { name: "cvc5, SyGuS", command: &["cvc5"], extension: "sl", lazy: false },
    Peer { name: "cvc5", command: &["cvc5"], extension: "smt2", lazy: false },
    Peer { name: "Z3", command: &["z3"], extension: "smt2", lazy: false },
    Peer { name: "Z3, SMT core", command: &["z3", "tactic.default_tactic=smt"], extension: "smt2", lazy: false },
    Peer { name: "Z3 in a loop", command: &["z3"], extension: "smt2", lazy: true },
];

impl Peer {
    /// The seconds that it takes to answer, if at most `limit`.
    fn race(&self, task: &Task, limit: f64) -> Result<Option<f64>> {
        let bench = Bench::new()?;
        let given = load(&task.input)?;
        let mut shown: Vec<Maze> = task.mazes[..if self.lazy { 1 } else { task.mazes.len() }].to_vec();
        let mut seconds = 0.0;
        loop {
            let [top, steps, edits] =
                [task.top as usize, task.steps as usize, task.edits].map(|number| number.to_string());
            let export = |extension: &str| {
                let (query, mazes) = (bench.path(&format!("query.{extension}")), bench.write_mazes(&shown)?);
                let bounds = ["--max-colour", &top, "--steps", &steps, "--edits", &edits];
                let written = bench
                    .ours(&[&["convert", &task.input, "-o", &query, "--maze", &mazes], &bounds[..]].concat(), 600.0)?;
                ensure!(written.code == Some(0), "cannot export {}", task.name);
                Ok(query)
            };
            let (query, plain) = (export(self.extension)?, export("smt2")?);
            let timed = bench.time(self.command[0], &[&self.command[1..], &[&query]].concat(), limit - seconds)?;
            seconds += timed.seconds;
            let Some(chosen) = answers::chosen(&bench, &plain, &timed.output)?.filter(|_| timed.code.is_some()) else {
                return Ok(None);
            };
            let changed = chosen.entries().filter(|&(view, it)| given.get(view).is_some_and(|old| old != it)).count();
            let table = given.entries().chain(chosen.entries()).collect();
            let failing = task.mazes.iter().find(|maze| simulate(&table, maze).outcome != Outcome::Pass);
            ensure!(
                changed <= task.edits && failing.is_none_or(|maze| !shown.contains(maze)),
                "a peer's answer to \"{}\" is wrong, so the export is",
                task.name
            );
            match failing {
                Some(maze) => shown.push(*maze),
                None => return Ok(Some(seconds)),
            }
        }
    }
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let (limit, mut ratios) = (setting("LIMIT", 120), Vec::new());
    println!(
        "| Task | pulisynth | {} | Best peer / pulisynth |\n|{}",
        PEERS.map(|peer| peer.name).join(" | "),
        "---|".repeat(PEERS.len() + 3)
    );
    for kind in KINDS {
        // A peer that has run out of time gets no larger task of the kind.
        let mut running = [true; PEERS.len()];
        for level in 0..LEVELS.len() {
            let task = kind.task(level, bench)?;
            let (verb, mazes, top) = (
                if task.edits == 0 { "fill" } else { "repair" },
                bench.write_mazes(&task.mazes)?,
                task.top.to_string(),
            );
            let command = [
                verb,
                &task.input,
                "--maze",
                &mazes,
                "--only",
                "--max-colour",
                &top,
                "--jobs",
                "1",
                "--strategy",
                "none",
            ];
            let (ours, answer) = bench.search(&command, limit, &task.mazes)?;
            let race =
                |(peer, &running): (&Peer, &bool)| if running { peer.race(&task, limit as f64) } else { Ok(None) };
            let times: Vec<Option<f64>> =
                PEERS.par_iter().zip(&running).with_max_len(1).map(race).collect::<Result<_>>()?;
            let cell = |(time, ran): (&Option<f64>, bool)| {
                time.map_or(if ran { "†" } else { "" }.into(), |time| format!("{time:.2}"))
            };
            let cells: Vec<String> = times.iter().zip(running).map(cell).collect();
            running = std::array::from_fn(|peer| times[peer].is_some());
            let best = times.into_iter().flatten().reduce(f64::min);
            let ratio = best.unwrap_or(limit as f64) / ours.seconds;
            let (time, bound) = match (&answer, best) {
                (None, _) => ("†".into(), "under "),
                (_, best) => (format!("{:.3}", ours.seconds), if best.is_none() { "over " } else { "" }),
            };
            println!("| {} | {time} | {} | {bound}{ratio:.1} |", task.name, cells.join(" | "));
            ratios.extend(best.map(|_| ratio));
            if best.is_none() {
                break;
            }
        }
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let [least, most] = [f64::min, f64::max].map(|extreme| ratios.iter().copied().fold(f64::NAN, extreme));
    println!(
        "\n† no answer in {limit} s. Over the {} tasks that a peer finished: {least:.1} to {most:.0}, geometric mean {mean:.0}.",
        ratios.len()
    );
    Ok(())
}
