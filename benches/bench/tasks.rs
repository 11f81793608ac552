//! `explore` from nothing on tasks other than the contest's, each of which has a solution of about five rules.

use crate::common::{Bench, load, setting};
use anyhow::{Result, ensure};
use pulisynth::{Control, Outcome, Table, Task};
use std::path::PathBuf;

/// Whether the reference simulator finds that `table` passes fresh mazes of every subtask.
fn passes(table: &Table, task: Task, seed: u64) -> Result<bool> {
    let mut control = Control::default();
    control.seed = seed;
    for class in task.classes() {
        let mut mazes = task.random_mazes(class, None, &control)?.take(20_000);
        if mazes.any(|maze| pulisynth::run(table, &maze).outcome != Outcome::Pass) {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/tasks"))?.flatten().map(|it| it.path());
    let mut files: Vec<PathBuf> = files.filter(|path| path.extension().is_some_and(|it| it == "toml")).collect();
    files.sort();
    let (limit, seed) = (setting("LIMIT", 300), bench.seed.to_string());
    println!("| Task | Solved | Seconds | Z\\* | Rules | Evidence |\n|---|---|---|---|---|---|");
    for file in files {
        let (task, name) = (Task::load(&file)?, file.file_stem().unwrap_or_default().to_string_lossy());
        ensure!(passes(&load(file.with_extension("rules"))?, task, bench.seed)?, "{name}: its own solution fails");
        let (folder, timeout) = (bench.path(&name), limit.to_string());
        let arguments =
            ["explore", "--task", &file.to_string_lossy(), "-o", &folder, "--timeout", &timeout, "--seed", &seed];
        let timed = bench.ours(&arguments, limit as f64 + 3.0)?;
        if timed.code == Some(0) && passes(&load(format!("{folder}/strategy-1.rules"))?, task, bench.seed)? {
            let found = &timed.json()["strategies"][0];
            let evidence = found["evidence"].as_str().unwrap_or_default();
            println!("| {name} | yes | {:.1} | {} | {} | {evidence} |", timed.seconds, found["z_star"], found["rules"]);
        } else {
            println!("| {name} | no | {:.1} | | | |", timed.seconds);
        }
    }
    Ok(())
}
