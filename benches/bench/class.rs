//! Grades a folder of submissions, beside a loop of g++ and a contest-style grader.

use crate::common::{Bench, setting};
use crate::slips::{KINDS, originals, plant};
use anyhow::Result;
use pulisynth::Class;
use std::time::Instant;

/// `text` with one more entry, which no run reads, so that no two files have equal tables.
fn distinct(text: &str, number: usize) -> String {
    let entry = format!("set_instruction({{-1, {}, {}, 19, 19}}, 0, 'H');", number % 20, number / 20 % 20);
    format!("{}\nvoid program_pulibot() {{ original(); {entry} }}\n", text.replace("program_pulibot", "original"))
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let (originals, count) = (originals()?, setting("COUNT", 100) as usize);
    std::fs::create_dir(bench.path("class"))?;
    let mut slips = Vec::new();
    for ((path, class), kind) in originals.iter().cycle().take(2 * originals.len()).zip(KINDS[..5].iter().cycle()) {
        let probes = bench.mazes(*class, None, 500)?;
        slips.extend(plant(bench, &std::fs::read_to_string(path)?, kind, &probes)?.map(|slip| slip.0));
    }
    let right: Vec<_> = originals.iter().filter(|original| original.1 == Class::General).collect();
    for number in 0..count {
        let text = match number {
            _ if number % 3 == 0 => std::fs::read_to_string(&right[number / 3 % right.len()].0)?,
            _ if number % 20 == 1 => slips[number % slips.len()].replacen(';', "", 3),
            _ => slips[number / 2 % slips.len()].clone(),
        };
        bench.write(&format!("class/{number:03}.cpp"), &distinct(&text, number))?;
    }
    let timed = bench.ours(&["score", &bench.path("class")], 1200.0)?;
    let rows = timed.json()["tables"].as_array().cloned().unwrap_or_default();

    // The loop would take far longer, so it grades an even sample, on as many mazes as we ran for each.
    let sample: Vec<usize> = (0..count).step_by(setting("EVERY", 10) as usize).collect();
    let two_rows =
        bench.ours(&["verify", "rotor", "--class", "two-row"], 60.0)?.json()["mazes"].as_u64().unwrap_or(0) as usize;
    let mut plain = 0.0;
    for &number in &sample {
        // Most of our mazes are the whole class `two-row`, whose runs are short.
        let count = rows[number]["mazes"].as_u64().unwrap_or(0) as usize;
        let short = if rows[number]["subtasks"][1]["outcome"] == "pass" { count.min(two_rows) } else { 0 };
        let mazes =
            [bench.mazes(Class::TwoRow, None, short)?, bench.mazes(Class::General, None, count - short)?].concat();
        let (mazes, file, program) =
            (bench.write_mazes(&mazes)?, bench.path(&format!("class/{number:03}.cpp")), bench.path("plain"));
        let script = r#"g++ -O2 -std=c++17 -Isrc/source benches/grader.cpp "$1" -o "$2" 2>/dev/null && "$2" < "$3""#;
        let start = Instant::now();
        bench.time("sh", &["-c", script, "sh", &file, &program, &mazes], 600.0)?;
        plain += start.elapsed().as_secs_f64();
    }
    let with = |wanted: &dyn Fn(&serde_json::Value) -> bool| rows.iter().filter(|row| wanted(row)).count();
    println!(
        "| Files | Pass `general` | Broken | Seconds | MB | The plain loop, on {} of them | Scaled to all |\n|---|---|---|---|---|---|---|",
        sample.len()
    );
    println!(
        "| {} | {} | {} | {:.0} | {:.0} | {plain:.0} s | {:.0} s |",
        rows.len(),
        with(&|row| row["points"].as_u64() >= Some(80)),
        with(&|row| row["error"].is_string()),
        timed.seconds,
        timed.megabytes,
        plain * count as f64 / sample.len() as f64
    );
    Ok(())
}
