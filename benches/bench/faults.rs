//! Plants faults such as one wrong line would cause, and times their repair.

use crate::common::{BUILT_IN, Bench, load, median, passes, reached, setting};
use anyhow::Result;
use pulisynth::{Class, Instruction, Maze, Table, View};
use rand::rngs::StdRng;
use rand::{Rng, seq::IndexedRandom};

const IN_TABLES: [&str; 3] = ["blind", "miss", "paint"];
const IN_RULES: [&str; 3] = ["swapped", "dropped", "mistyped"];
/// Words that are easily written for one another.
const SLIPS: [&[&str]; 6] = [
    &["same", "next", "previous"],
    &["some", "none", "many", "one"],
    &["blank", "path", "arrow.in", "arrow.out", "free"],
    &["ahead", "back", "left"],
    &["start", "goal"],
    &["stay", "stop"],
];

/// Spoils every entry of `table` that is like the one at `view` in the way that `kind` says.
pub fn spoil(table: &Table, kind: &str, view: View, random: &mut StdRng) -> Table {
    let place = random.random_range(1..5);
    let colour = random.random_range(0..=table.z_star());
    let top = table.z_star() as i8;
    let answer = |other: View, it: Instruction| match kind {
        "blind" if other.0[place] == view.0[place] && view.0[place] >= 0 => {
            table.get(View(std::array::from_fn(|i| if i == place { -1 } else { other.0[i] })))
        }
        "miss" if Some(it) == table.get(view) => None,
        "paint" if Some(it) == table.get(view) => Some(Instruction { colour, ..it }),
        _ => Some(it),
    };
    let within = |other: View| other.0[0] == view.0[0] && other.0.iter().all(|&value| value <= top);
    table
        .entries()
        .filter_map(|(other, it)| Some((other, if within(other) { answer(other, it)? } else { it })))
        .collect()
}

fn slip(lines: &mut Vec<String>, kind: &str, random: &mut StdRng) {
    let rules: Vec<usize> = (0..lines.len()).filter(|&i| lines[i].contains("->")).collect();
    let at = random.random_range(0..rules.len() - 1);
    match kind {
        "swapped" => lines.swap(rules[at], rules[at + 1]),
        "dropped" => drop(lines.remove(rules[at])),
        _ => {
            let mut words: Vec<String> =
                lines[rules[at]].replace(',', " ,").split_whitespace().map(String::from).collect();
            let word = random.random_range(0..words.len());
            let like = SLIPS.iter().find(|set| set.contains(&words[word].as_str())).and_then(|set| set.choose(random));
            words[word] = like.map_or(words[word].clone(), |other| other.to_string());
            lines[rules[at]] = words.join(" ");
        }
    }
}

/// A faulty copy of `table`, as a file and a table, and the kinds of its faults. Each fault by itself
/// fails some of `probes`.
pub fn plant(
    bench: &mut Bench,
    name: &str,
    table: &Table,
    faults: usize,
    in_rules: bool,
    probes: &[Maze],
) -> Result<(String, Table, String)> {
    let views: Vec<View> = reached(table, &probes[..300]).into_iter().collect();
    let spec: Vec<String> = if in_rules {
        std::fs::read_to_string(format!("specs/{name}.rules"))?.lines().map(String::from).collect()
    } else {
        Vec::new()
    };
    let mut faulty = table.clone();
    let mut lines = spec.clone();
    let mut kinds = Vec::new();
    while kinds.len() < faults {
        let kind = if in_rules { IN_RULES } else { IN_TABLES }[bench.random.random_range(0..3)];
        for _ in 0..if table.z_star() > 6 { 4 } else { 30 } {
            let view = views[bench.random.random_range(0..views.len())];
            let mut twin = bench.random.clone();
            let (alone, together, new_lines) = if in_rules {
                let [mut alone, mut together] = [spec.clone(), lines.clone()];
                slip(&mut alone, kind, &mut twin);
                slip(&mut together, kind, &mut bench.random);
                let read = |lines: &[String]| load(bench.write("input.rules", &lines.join("\n"))?);
                let (Ok(alone), Ok(table)) = (read(&alone), read(&together)) else { continue };
                (alone, table, together)
            } else {
                (spoil(table, kind, view, &mut twin), spoil(&faulty, kind, view, &mut bench.random), Vec::new())
            };
            if together != faulty
                && together.z_star() == table.z_star()
                && !passes(&alone, probes)
                && !passes(&together, probes)
            {
                (faulty, lines) = (together, new_lines);
                kinds.push(kind);
                break;
            }
        }
    }
    let file = if in_rules && bench.random.random() {
        bench.write("input.rules", &lines.join("\n"))?
    } else {
        bench.write_table(&faulty)?
    };
    Ok((file, faulty, kinds.join("+")))
}

/// Keeps the input of a repair that missed. Exit code 0 means that the fresh mazes failed its answer.
fn keep_miss(bench: &Bench, title: &str, case: usize, file: &str, code: Option<i32>) -> Result<()> {
    let extension = file.rsplit('.').next().unwrap_or_default();
    let kept = format!("{}/{}-{case}.{extension}", env!("CARGO_TARGET_TMPDIR"), bench.seed);
    std::fs::copy(file, &kept)?;
    println!("{title}: NOT repaired (exit {code:?}); kept as {kept}");
    Ok(())
}

pub fn run(bench: &mut Bench, faults: usize, count: u64, limit: u64) -> Result<()> {
    let tables = bench.correct_tables()?;
    let probes = bench.mazes(Class::General, None, 2000)?;
    let fresh = bench.mazes(Class::General, None, 100_000)?;
    let count = setting("COUNT", count) as usize;
    let mut times = Vec::new();
    let mut ratios = Vec::new();
    let mut rules = Vec::new();
    for case in 0..count {
        let (name, table) = &tables[case % tables.len()];
        let (file, faulty, kinds) = plant(
            bench,
            name,
            table,
            faults,
            case % tables.len() < BUILT_IN.len() && case / tables.len() % 3 != 2,
            &probes,
        )?;
        let (timed, answer) =
            bench.search(&["repair", &file, "--strategy", "none"], setting("LIMIT", limit), &fresh)?;
        let size = |right: &Table| {
            reached(right, &probes).into_iter().filter(|&view| right.get(view) != faulty.get(view)).count()
        };
        let planted = size(table);
        let stated = timed.json()["rules"].as_f64().unwrap_or(f64::INFINITY);
        match answer.map(|answer| size(&answer)) {
            Some(changed) => {
                println!(
                    "{name} {kinds}: {:.1} s, {changed} reached entries for {planted}, {stated} rules",
                    timed.seconds
                );
                times.push(timed.seconds);
                ratios.push(changed as f64 / planted as f64);
                rules.push(stated);
            }
            None => keep_miss(bench, &format!("{name} {kinds}, {planted} reached entries"), case, &file, timed.code)?,
        }
    }
    println!(
        "\n| Faults | Tables | Repaired | Median s | Median change / fault | Within 3 times | Median rules | At most 5 rules |\n|---|---|---|---|---|---|---|---|"
    );
    let within = ratios.iter().filter(|&&ratio| ratio <= 3.0).count();
    let short = rules.iter().filter(|&&rules| rules <= 5.0).count();
    println!(
        "| {faults} | {count} | {} | {:.1} | {:.1} | {within} | {} | {short} |",
        times.len(),
        median(times.clone()),
        median(ratios),
        median(rules)
    );
    Ok(())
}

/// `table` with `count` of the entries that `mazes` read painting the next colour.
pub fn scatter(table: &Table, count: usize, mazes: &[Maze], random: &mut StdRng) -> Table {
    let (mut faulty, common): (Table, Vec<View>) = (table.clone(), reached(table, mazes).into_iter().collect());
    for &view in common.choose_multiple(random, count) {
        faulty
            .set(view, table.get(view).map(|it| Instruction { colour: (it.colour + 1) % (table.z_star() + 1), ..it }));
    }
    faulty
}

pub fn scattered(bench: &mut Bench) -> Result<()> {
    let fresh = bench.mazes(Class::General, None, 100_000)?;
    let count = setting("COUNT", 5) as usize;
    println!("| 64 wrong entries in | Draws | Repaired | Median s |\n|---|---|---|---|");
    for (row, name) in BUILT_IN.into_iter().enumerate() {
        let mut times = Vec::new();
        for draw in 0..count {
            let faulty = scatter(&load(name)?, 64, &fresh[..30], &mut bench.random);
            let file = bench.write_table(&faulty)?;
            let (timed, answer) =
                bench.search(&["repair", &file, "--strategy", "none"], setting("LIMIT", 120), &fresh)?;
            if answer.is_none() {
                keep_miss(bench, name, row * count + draw, &file, timed.code)?;
            }
            times.extend(answer.map(|_| timed.seconds));
        }
        println!("| `{name}` | {count} | {} | {:.1} |", times.len(), median(times.clone()));
    }
    Ok(())
}
