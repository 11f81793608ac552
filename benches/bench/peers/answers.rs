//! Reads a peer's answer, and checks it with our verifier.

use crate::common::Bench;
use anyhow::Result;
use pulisynth::{Action, Instruction, Table, View};

/// The entries in an answer to a query's `get-value`: seven values for each step.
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

/// The entries that a peer chose for `query`, if it found any. Z3 reads them off the functions of a SyGuS answer.
pub fn chosen(bench: &Bench, query: &str, output: &str) -> Result<Option<Table>> {
    let mut model = output.to_string();
    if output.contains("(define-fun") {
        let definition = |line: &str| {
            output
                .lines()
                .find(|other| other.starts_with("(define-fun") && other.split(' ').nth(1) == line.split(' ').nth(1))
        };
        let text = std::fs::read_to_string(query)?;
        let closed: Vec<&str> = text
            .lines()
            .map(|line| if line.starts_with("(declare-fun") { definition(line).unwrap_or(line) } else { line })
            .collect();
        model = bench.time("z3", &[&bench.write("closed.smt2", &closed.join("\n"))?], 600.0)?.output;
    }
    Ok(model.starts_with("sat").then(|| entries(&model)))
}
