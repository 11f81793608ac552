//! How the time grows with the number of holes, and what the prior and the strategy are worth.

use crate::common::{Bench, load, reached, setting};
use anyhow::Result;
use pulisynth::{Class, Table, View};
use rand::seq::IndexedRandom;

pub fn run(bench: &mut Bench) -> Result<()> {
    let rotor = load("rotor")?;
    let limit = setting("LIMIT", 120);
    let known = reached(&rotor, &bench.mazes(Class::General, None, 20_000)?);
    let fresh = bench.mazes(Class::General, None, 100_000)?;
    let known: Vec<View> = known.into_iter().collect();
    let cell = |bench: &Bench, arguments: &[&str]| {
        let (timed, answer) = bench.search(arguments, limit, &fresh)?;
        anyhow::Ok(
            answer
                .map_or(format!("none in {limit} s"), |_| format!("{:.1} s, {:.0} MB", timed.seconds, timed.megabytes)),
        )
    };
    println!(
        "| `fill` rotor, holes among {} reached entries | `--strategy rotor` | `--strategy none` | and `--no-prior` |\n|---|---|---|---|",
        known.len()
    );
    for holes in [10, 100, 1000, 3000] {
        let mut table: Table = rotor.clone();
        for &view in known.choose_multiple(&mut bench.random, holes) {
            table.set(view, None);
        }
        let table: Table =
            table.entries().filter(|entry| known.binary_search(&entry.0).is_ok() || holes < 1000).collect();
        let file = bench.write_table(&table)?;
        let ways: [&[&str]; 3] = [&["rotor"], &["none"], &["none", "--no-prior"]];
        let cells = ways
            .iter()
            .map(|way| cell(bench, &[&["fill", &file, "--strategy"], *way].concat()))
            .collect::<Result<Vec<_>>>()?;
        println!("| {holes}{} | {} |", if holes < 1000 { "" } else { ", and all unreached" }, cells.join(" | "));
    }
    Ok(())
}
