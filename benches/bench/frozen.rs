//! Repairs a fixed set of faults, so that two versions of the search meet the same ones.

use crate::common::{BUILT_IN, Bench, load, median, setting};
use anyhow::Result;

/// A faulty file and its class.
type Fault = (String, String);

/// The faulty submissions of `benches/mistakes`, as tables.
fn submissions(bench: &Bench) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for row in std::fs::read_to_string("benches/mistakes/index.tsv")?.lines().skip(1) {
        let [file, class, _, kind, ..] = row.split('\t').collect::<Vec<_>>()[..] else { continue };
        if kind != "right" {
            let kept = bench.path(&format!("{file}.tbl"));
            std::fs::rename(bench.write_table(&load(format!("benches/mistakes/{file}"))?)?, &kept)?;
            faults.push((kept, class.into()));
        }
    }
    Ok(faults)
}

/// Each built-in strategy without each of the rules that runs use.
fn dropped_rules(bench: &Bench) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for name in BUILT_IN {
        let text = std::fs::read_to_string(format!("specs/{name}.rules"))?;
        let rules = text.lines().filter(|line| line.contains("->") && !line.starts_with("any"));
        for (number, rule) in (1..).zip(rules) {
            let rest: Vec<&str> = text.lines().filter(|line| *line != rule).collect();
            faults.push((bench.write(&format!("{name}-without-{number}.rules"), &rest.join("\n"))?, "general".into()));
        }
    }
    Ok(faults)
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let without = std::env::var("WITHOUT").unwrap_or_default();
    let mut rows = Vec::new();
    for (kind, faults) in [("Submissions, as tables", submissions(bench)?), ("A dropped rule", dropped_rules(bench)?)] {
        let (mut times, mut rules) = (Vec::new(), Vec::new());
        for (file, class) in &faults {
            let fresh = bench.mazes(class.parse().map_err(anyhow::Error::msg)?, None, 100_000)?;
            let mut arguments = vec!["repair", file, "--class", class, "--strategy", "none", "--jobs", "1"];
            arguments.extend(without.split_terminator('+').flat_map(|name| ["--without", name]));
            let (timed, answer) = bench.search(&arguments, setting("LIMIT", 30), &fresh)?;
            let name = file.rsplit('/').next().unwrap_or_default();
            println!("{name}: {} after {:.1} s", if answer.is_some() { "mended" } else { "NOT mended" }, timed.seconds);
            if answer.is_some() {
                times.push(timed.seconds);
                rules.extend(timed.json()["rules"].as_f64());
            }
        }
        rows.push(format!(
            "| {kind} | {} | {} | {:.1} | {} |",
            faults.len(),
            times.len(),
            median(times),
            median(rules)
        ));
    }
    println!("\n| Faults | Count | Mended | Median s | Median rules |\n|---|---|---|---|---|\n{}", rows.join("\n"));
    Ok(())
}
