//! `explore` from nothing, on several seeds, with the regimes of evolution and without.

use crate::common::{Bench, load, median, passes, setting};
use anyhow::Result;
use pulisynth::Class;
use rand::Rng;

/// The class, the highest colour, the seeds and the seconds for each.
const TASKS: [(Class, u8, u64, u64); 3] =
    [(Class::Monotone, 2, 10, 30), (Class::Tree, 3, 10, 30), (Class::General, 6, 3, 600)];

pub fn run(bench: &mut Bench) -> Result<()> {
    println!(
        "| Class | Z\\* at most | Without | Limit s | Seeds | Solved | Median s | Most s |\n|---|---|---|---|---|---|---|---|"
    );
    for (class, top, seeds, limit) in TASKS {
        let fresh = bench.mazes(class, None, 100_000)?;
        let (seeds, limit) = (setting("COUNT", seeds).min(seeds), setting("LIMIT", limit).min(limit));
        // On `monotone` there is only one regime.
        let baselines = if class == Class::Monotone { 0 } else { setting("BASELINES", seeds).min(seeds) };
        for (without, seeds) in [(None, seeds), (Some("regimes"), baselines)].into_iter().filter(|row| row.1 > 0) {
            let mut times = Vec::new();
            for _ in 0..seeds {
                let seed: u32 = bench.random.random();
                let folder = bench.path(&seed.to_string());
                let flags = format!(
                    "explore --strategy none --class {class} --max-colour {top} --seed {seed} --timeout {limit}"
                );
                let more = ["-o", &folder].into_iter().chain(without.into_iter().flat_map(|off| ["--without", off]));
                let timed = bench.ours(&flags.split(' ').chain(more).collect::<Vec<_>>(), limit as f64 + 3.0)?;
                if timed.code == Some(0) && passes(&load(format!("{folder}/strategy-1.rules"))?, &fresh) {
                    times.push(timed.seconds);
                }
            }
            let most = times.iter().copied().fold(f64::NAN, f64::max);
            let (off, solved) = (without.unwrap_or("nothing"), times.len());
            println!("| `{class}` | {top} | {off} | {limit} | {seeds} | {solved} | {:.1} | {most:.1} |", median(times));
        }
    }
    Ok(())
}
