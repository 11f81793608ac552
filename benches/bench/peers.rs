//! The same tasks and mazes for pulisynth, cvc5's SyGuS solver, and Z3 on the whole query.
//!
//! Everyone has one thread, and the two peers run side by side. The peers are told the step bound that a known answer needs, and for
//! a repair the number of wrong entries; the time to write their query is not counted.

use crate::common::{Bench, Timed, load, passes, reached, setting};
use anyhow::{Result, ensure};
use pulisynth::{Action, Class, Instruction, Maze, Table, View, run as simulate};
use rand::seq::IndexedRandom;

struct Task {
    name: String,
    /// A file's name and its text.
    input: (&'static str, String),
    mazes: Vec<Maze>,
    top: u8,
    steps: u32,
    /// The wrong entries; with none, the task is to fill.
    edits: usize,
}

fn text(table: &Table) -> String {
    table.entries().map(|(view, it)| format!("{view} {it}\n")).collect()
}

fn tasks(bench: &mut Bench) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    let mut add = |name: String, input, mazes: Vec<Maze>, known: &Table, edits| {
        let steps = mazes.iter().map(|maze| simulate(known, maze).steps).max().unwrap_or(1);
        tasks.push(Task {
            name: format!("{name}, {} × {}x{}", mazes.len(), mazes[0].height(), mazes[0].width()),
            input,
            mazes,
            top: known.z_star(),
            steps,
            edits,
        });
    };
    for (class, size, count) in [(Class::Open, (3, 3), 1), (Class::TwoRow, (2, 6), 8), (Class::Monotone, (4, 4), 8)] {
        add(
            format!("`{class}` from nothing"),
            ("input.tbl", String::new()),
            bench.mazes(class, Some(size), count)?,
            &load(format!("results/{class}.rules"))?,
            0,
        );
    }
    for (name, holes, size, count) in
        [("rotor", 3, (3, 3), 2), ("rotor", 20, (4, 4), 4), ("rotor", 200, (6, 6), 10), ("bfs", 20, (4, 4), 4)]
    {
        let table = load(name)?;
        let mazes = bench.mazes(Class::General, Some(size), count)?;
        let (mut holed, read): (Table, Vec<View>) = (table.clone(), reached(&table, &mazes).into_iter().collect());
        for &view in read.choose_multiple(&mut bench.random, holes) {
            holed.set(view, None);
        }
        add(format!("fill {holes} entries of {name}"), ("input.tbl", text(&holed)), mazes, &table, 0);
    }
    for (name, known, size, count) in
        [("two-row", "results/two-row.rules", (2, 4), 2), ("rotor", "rotor", (3, 3), 4), ("bfs", "bfs", (4, 4), 4)]
    {
        let sketch = std::fs::read_to_string(format!("specs/{name}-sketch.rules"))?;
        add(
            format!("fill {name}-sketch"),
            ("input.rules", sketch),
            bench.mazes(Class::General, Some(size), count)?,
            &load(known)?,
            0,
        );
    }
    for (name, faults, size, count) in [("rotor", 1, (3, 3), 2), ("rotor", 3, (5, 5), 6), ("bfs", 2, (5, 5), 4)] {
        let table = load(name)?;
        let mazes = bench.mazes(Class::General, Some(size), count)?;
        let (mut faulty, read): (Table, Vec<View>) = (table.clone(), reached(&table, &mazes).into_iter().collect());
        while passes(&faulty, &mazes) {
            faulty = table.clone();
            for &view in read.choose_multiple(&mut bench.random, faults) {
                faulty.set(
                    view,
                    table.get(view).map(|it| Instruction { colour: (it.colour + 1) % (table.z_star() + 1), ..it }),
                );
            }
        }
        add(format!("repair {faults} of {name}"), ("input.tbl", text(&faulty)), mazes, &table, faults);
    }
    Ok(tasks)
}

/// The entries in Z3's answer to a query's `get-value`: seven values for each step.
fn entries(output: &str) -> Table {
    let words = output.split(|c: char| c.is_whitespace() || "()".contains(c));
    let value = |word: &str| match word.split_at_checked(2) {
        Some(("#b", digits)) => u8::from_str_radix(digits, 2).ok(),
        Some(("#x", digits)) => u8::from_str_radix(digits, 16).ok(),
        _ => word.parse::<bool>().ok().map(u8::from),
    };
    let values = words.filter_map(value).collect::<Vec<u8>>();
    let actions = [Action::Stay, Action::West, Action::South, Action::East, Action::North, Action::Stop];
    let entry = |step: &[u8]| {
        (
            View(std::array::from_fn(|i| step[1 + i] as i8 - 2)),
            Instruction { colour: (step[6] >> 3) - 2, action: actions[step[6] as usize & 7] },
        )
    };
    values.chunks_exact(7).filter(|step| step[0] == 1).map(entry).collect()
}

/// Checks a peer's answer with our verifier. Z3 reads the entries off cvc5's functions.
fn checked(bench: &Bench, task: &Task, input: &str, timed: Timed) -> Result<(Timed, bool)> {
    let query = bench.path("query.smt2");
    let mut model = timed.output.clone();
    if model.contains("(define-fun") {
        let definition = |line: &str| {
            timed
                .output
                .lines()
                .find(|other| other.starts_with("(define-fun") && other.split(' ').nth(1) == line.split(' ').nth(1))
        };
        let text = std::fs::read_to_string(&query)?;
        let closed: Vec<&str> = text
            .lines()
            .map(|line| if line.starts_with("(declare-fun") { definition(line).unwrap_or(line) } else { line })
            .collect();
        model = bench.time("z3", &[&bench.write("closed.smt2", &closed.join("\n"))?], 600.0)?.output;
    }
    if !model.starts_with("sat") {
        return Ok((timed, false));
    }
    let (given, found) = (load(input)?, entries(&model));
    let changed = found.entries().filter(|&(view, it)| given.get(view).is_some_and(|old| old != it)).count();
    let whole: Table = given.entries().chain(found.entries()).collect();
    ensure!(
        changed <= task.edits && passes(&whole, &task.mazes),
        "a peer's answer to \"{}\" is wrong, so the export is",
        task.name
    );
    Ok((timed, true))
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let limit = setting("LIMIT", 120);
    let mut ratios = Vec::new();
    println!(
        "| Task | pulisynth | no strategy | no strategy, no prior | cvc5 | Z3 | Better peer / pulisynth |\n|---|---|---|---|---|---|---|"
    );
    for task in tasks(bench)? {
        let input = bench.write(task.input.0, &task.input.1)?;
        let mazes = bench.write_mazes(&task.mazes)?;
        let [top, steps, edits] = [task.top as usize, task.steps as usize, task.edits].map(|number| number.to_string());
        for query in ["query.sl", "query.smt2"] {
            let written = bench.ours(
                &[
                    "convert",
                    &input,
                    "-o",
                    &bench.path(query),
                    "--maze",
                    &mazes,
                    "--max-colour",
                    &top,
                    "--steps",
                    &steps,
                    "--edits",
                    &edits,
                ],
                600.0,
            )?;
            ensure!(written.code == Some(0), "cannot export {}", task.name);
        }
        let command = [
            if task.edits == 0 { "fill" } else { "repair" },
            &input,
            "--maze",
            &mazes,
            "--only",
            "--max-colour",
            &top,
            "--jobs",
            "1",
        ];
        let mut results = Vec::new();
        for way in [&[][..], &["--strategy", "none"], &["--strategy", "none", "--no-prior"]] {
            let (timed, answer) = bench.search(&[&command, way].concat(), limit, &task.mazes)?;
            results.push((timed, answer.is_some()));
        }
        let [cvc5, z3] = std::thread::scope(|scope| {
            let bench = &*bench;
            let task = &task;
            let input = &input;
            let solvers = [("cvc5", "query.sl"), ("z3", "query.smt2")]
                .map(|(solver, query)| scope.spawn(move || bench.time(solver, &[&bench.path(query)], limit as f64)));
            solvers
                .map(|solver| solver.join().expect("timing does not panic"))
                .map(|timed| checked(bench, task, input, timed?))
        });
        results.extend([cvc5?, z3?]);
        let seconds = |index: usize| if results[index].1 { results[index].0.seconds } else { limit as f64 };
        let cell = |(timed, solved): &(Timed, bool)| {
            format!(
                "{} s, {:.0} MB",
                if *solved { format!("{:.3}", timed.seconds) } else { format!("†{limit}") },
                timed.megabytes
            )
        };
        let finished = results[3].1 || results[4].1;
        let ratio = seconds(3).min(seconds(4)) / seconds(0);
        println!(
            "| {} | {} | {}{ratio:.1}{} |",
            task.name,
            results.iter().map(cell).collect::<Vec<_>>().join(" | "),
            if finished { "" } else { "over " },
            if ratio < 1.0 { " (a peer wins)" } else { "" }
        );
        ratios.extend(finished.then_some(ratio));
    }
    println!(
        "\n† no answer within the limit. Geometric mean over the tasks that a peer finished: {:.0}.",
        (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
    );
    Ok(())
}
