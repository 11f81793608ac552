//! Mends and explains the faulty submissions of `benches/mistakes`, or of the folder `MISTAKES`.

use crate::common::{Bench, load, median, passes, setting};
use anyhow::{Context, Result};
use pulisynth::Class;
use std::collections::BTreeMap;
use std::fs;

/// An answer with more new lines than this is not one that its author would have written.
const MOST_LINES: usize = 12;

#[derive(Default)]
struct Tally {
    files: usize,
    /// The seconds of each repair that was right and short.
    short: Vec<f64>,
    long: usize,
    explained: usize,
}

/// Whether `line` is among `lines`, which are written as in `3,17-19`.
fn is_among(line: u64, lines: &str) -> bool {
    let holds = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some((first.parse().ok()?..=last.parse().ok()?).contains(&line))
    };
    lines.split(',').any(|range| holds(range) == Some(true))
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let folder = std::env::var("MISTAKES").unwrap_or("benches/mistakes".into());
    let (limit, every) = (setting("LIMIT", 120), setting("EVERY", 1) as usize);
    let index = fs::read_to_string(format!("{folder}/index.tsv")).with_context(|| format!("{folder}/index.tsv"))?;
    let mut rows = index.lines().map(|row| row.split('\t').collect::<Vec<&str>>());
    let heading = rows.next().unwrap_or_default();
    let rows = rows.map(|row| heading.iter().copied().zip(row).collect::<BTreeMap<&str, &str>>());
    let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
    for row in rows.filter(|row| row.get("kind") != Some(&"right")).step_by(every) {
        let (file, output) = (format!("{folder}/{}", row["file"]), bench.path("mended.cpp"));
        let class: Class = row["class"].parse().map_err(|_| anyhow::anyhow!("{file}: no such class"))?;
        let flags = ["--class", row["class"], "--strategy", "none", "--timeout", &limit.to_string()];
        let repair = bench.ours(&[&["repair", &file, "-o", &output][..], &flags].concat(), limit as f64 + 10.0)?;
        // Loading the answer builds it as the contest does.
        let fresh = bench.mazes(class, None, 100_000)?;
        let mut new_lines = None;
        if repair.code == Some(0) && load(&output).is_ok_and(|table| passes(&table, &fresh)) {
            let (old, new) = (fs::read_to_string(&file)?, fs::read_to_string(&output)?);
            let diff = bench.time("diff", &[&file, &output], 10.0)?.output;
            let has_new_macro = new.matches("#define").count() > old.matches("#define").count();
            new_lines = (!has_new_macro).then(|| diff.lines().filter(|line| line.starts_with('>')).count());
        }
        let report = bench.ours(&["explain", &file, "--class", row["class"], "--timeout", "20"], 25.0)?.json();
        let suspects = report["suspects"].as_array().into_iter().flatten().take(5);
        let explained =
            suspects.filter_map(|suspect| suspect["line"].as_u64()).any(|line| is_among(line, row["lines"]));
        println!("{file}: new lines {new_lines:?}, in {:.1} s; explained {explained}", repair.seconds);
        for kind in [row.get("kind").copied().unwrap_or("slip"), "all"] {
            let tally = tallies.entry(kind).or_default();
            tally.files += 1;
            tally.explained += usize::from(explained);
            match new_lines {
                Some(..=MOST_LINES) => tally.short.push(repair.seconds),
                other => tally.long += usize::from(other.is_some()),
            }
        }
    }
    println!(
        "\n| Kind | Files | In at most {MOST_LINES} new lines | Median s | In more | Among `explain`'s first five |\n\
         |---|---|---|---|---|---|"
    );
    for (kind, Tally { files, short, long, explained }) in tallies {
        println!("| {kind} | {files} | {} | {:.1} | {long} | {explained} |", short.len(), median(short.clone()));
    }
    Ok(())
}
