//! Each heuristic off in turn, on the same tasks.

use crate::common::{BUILT_IN, Bench, load, setting};
use crate::{faults, sketches};
use anyhow::Result;
use clap::ValueEnum;
use pulisynth::{Class, Heuristic};

/// A kind of task, and the arguments of each.
type Tasks = (&'static str, Vec<Vec<String>>);

fn tasks(bench: &mut Bench) -> Result<Vec<Tasks>> {
    let probes = bench.mazes(Class::General, None, 2000)?;
    let tables: Vec<_> = bench.correct_tables()?.into_iter().filter(|table| table.1.z_star() <= 6).collect();
    let mut number = 0..;
    let mut task = |bench: &Bench, command: &str, file: &str, class: &str| {
        let kept = bench.path(&format!("task-{:?}.{}", number.next(), file.rsplit('.').next().unwrap_or_default()));
        std::fs::copy(file, &kept).map(|_| [command, &kept, "--class", class].map(String::from).to_vec())
    };
    let (mut planted, mut scattered, mut holes, mut submissions) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for case in 0..setting("COUNT", 10) as usize {
        let (name, table) = &tables[case % tables.len()];
        let in_rules = BUILT_IN.contains(&name.as_str()) && case / tables.len() % 2 == 0;
        let file = faults::plant(bench, name, table, 2 + usize::from(!in_rules), in_rules, &probes)?.0;
        planted.push(task(bench, "repair", &file, "general")?);
    }
    for name in BUILT_IN {
        let faulty = faults::scatter(&load(name)?, 64, &probes[..30], &mut bench.random);
        scattered.push(task(bench, "repair", &bench.write_table(&faulty)?, "general")?);
        for heads in [true, false] {
            let sketch = sketches::cut(name, if heads { 3 } else { 5 }, heads, &mut bench.random)?;
            holes.push(task(bench, "fill", &bench.write("sketch.rules", &sketch)?, "general")?);
        }
    }
    // The faulty submissions are repaired as tables here, so these are slips that nobody planted in a table.
    if let Ok(folder) = std::env::var("SUBMISSIONS") {
        let index = std::fs::read_to_string(format!("{folder}/index.tsv"))?;
        for row in index.lines().map(|line| line.split('\t').collect::<Vec<_>>()).filter(|row| row[0].contains(".bug"))
        {
            if let Ok(table) = load(format!("{folder}/{}", row[0])) {
                submissions.push(task(bench, "repair", &bench.write_table(&table)?, row[1])?);
            }
        }
    }
    let mut given = Vec::new();
    for folder in std::env::var("FAULTY").iter() {
        let mut files: Vec<_> =
            std::fs::read_dir(folder)?.flatten().map(|entry| entry.path().display().to_string()).collect();
        files.sort();
        given.extend(files.into_iter().map(|file| vec!["repair".into(), file]));
    }
    Ok(vec![
        ("Planted faults", planted),
        ("Scattered entries", scattered),
        ("Submissions", submissions),
        ("Given", given),
        ("Sketches", holes),
    ])
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let (mut tasks, limit) = (tasks(bench)?, setting("LIMIT", 20));
    tasks.retain(|kind| !kind.1.is_empty());
    let heading: Vec<String> = tasks.iter().map(|(kind, list)| format!("{kind} ({})", list.len())).collect();
    println!("| Without | {} |\n|---|{}", heading.join(" | "), "---|".repeat(tasks.len()));
    // `slips` and `discovery` measure the other two.
    let names = Heuristic::value_variants()
        .iter()
        .filter(|&&heuristic| ![Heuristic::Schemata, Heuristic::Regimes].contains(&heuristic))
        .filter_map(ValueEnum::to_possible_value)
        .map(|name| name.get_name().to_string());
    // Heuristics can stand in for each other, so `WITHOUT` may join several with `+`.
    let rows: Vec<String> =
        std::env::var("WITHOUT").map_or(names.collect(), |list| list.split(',').map(String::from).collect());
    // The command would refuse an unknown name, and that would count as a miss on every task.
    for name in rows.iter().flat_map(|row| row.split('+')) {
        Heuristic::from_str(name, false).map_err(anyhow::Error::msg)?;
    }
    for off in [None].into_iter().chain(rows.into_iter().map(Some)) {
        let names: Vec<&str> = off.iter().flat_map(|off| off.split('+')).collect();
        let mut cells = Vec::new();
        for (kind, list) in &tasks {
            let mut times = Vec::new();
            // Only the solver has a part in filling a sketch, and few heuristics have one in mending single entries.
            let matters = names.is_empty()
                || names.iter().any(|&off| match *kind {
                    "Sketches" => off == "solver",
                    "Scattered entries" => ["outliers", "widening"].contains(&off),
                    _ => true,
                });
            for task in list.iter().filter(|_| matters) {
                let without = names.iter().flat_map(|&off| ["--without", off]);
                let arguments: Vec<&str> =
                    task.iter().map(String::as_str).chain(["--strategy", "none"]).chain(without).collect();
                let (timed, answer) = bench.search(&arguments, limit, &[])?;
                times.push(answer.map(|_| timed.seconds));
            }
            eprintln!("{off:?}: {times:.1?}");
            let total: f64 = times.iter().map(|time| time.unwrap_or(limit as f64)).sum();
            cells.push(if times.is_empty() {
                "–".into()
            } else {
                format!("{}, {total:.0} s", times.iter().flatten().count())
            });
        }
        println!("| {} | {} |", off.map_or("nothing".into(), |off| format!("`{off}`")), cells.join(" | "));
    }
    Ok(())
}
