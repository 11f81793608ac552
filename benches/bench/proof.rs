//! The proof, beside the two other ways to check a right table: the hunt and the exhaustive sweep.

use crate::common::{Bench, setting};
use anyhow::Result;
use pulisynth::{Control, Scope, hunt};
use std::time::Instant;

/// The largest square whose every maze a sweep runs within the limit, and the seconds that it takes.
fn largest_sweep(bench: &Bench, table: &str, limit: f64) -> Result<(usize, f64)> {
    let mut largest = (0, 0.0);
    for side in 4..=15 {
        let timed = bench.ours(&["verify", table, "--exhaustive", &format!("{side}x{side}")], limit)?;
        if timed.code != Some(0) {
            break;
        }
        largest = (side, timed.seconds);
    }
    Ok(largest)
}

pub fn run(bench: &mut Bench) -> Result<()> {
    println!(
        "| Table | Evidence | s | MB | Step bound | `check`, s | Hunt | Sweep |\n|---|---|---|---|---|---|---|---|"
    );
    for (name, table) in bench.correct_tables()? {
        let (path, certificate) = (bench.write_table(&table)?, bench.path("proof.json"));
        let proof = bench.ours(&["verify", &path], 60.0)?;
        bench.ours(&["verify", &path, "--certificate", &certificate], 120.0)?;
        let check = bench.ours(&["check", &certificate, &path], 60.0)?;
        let began = Instant::now();
        let mazes = hunt(&table, &Scope::default(), &Control::default()).mazes;
        let hunting = began.elapsed().as_secs_f64();
        let (side, sweep) = largest_sweep(bench, &path, setting("LIMIT", 60) as f64)?;
        let report = proof.json();
        println!(
            "| {name} | {} | {:.1} | {:.0} | {} | {:.1} | {mazes} mazes in {hunting:.1} s | {side}×{side} in {sweep:.1} s |",
            report["evidence"].as_str().unwrap_or("none"),
            proof.seconds,
            proof.megabytes,
            report["step_bound"],
            check.seconds
        );
    }
    Ok(())
}
