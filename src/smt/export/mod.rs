//! A whole problem for another solver: SyGuS-IF, or one SMT-LIB query over bit-vectors.
//!
//! The given entries become a decision diagram with shared parts. Each run is simulated for as
//! long as it reads nothing unknown, and unrolled from there over just the cells within reach.

mod run;
mod script;
mod sketch;

pub use script::Query;

use crate::document::Document;
use crate::error::{Error, Result};
use crate::model::Maze;
use script::{Script, cases};
use std::collections::BTreeMap;

const MOST_CELL_STEPS: usize = 1_000_000;

/// The problem of completing `document` so that it passes the query's mazes.
pub fn export(document: &Document, query: &Query) -> Result<String> {
    let top = query.max_colour.unwrap_or(document.mentioned().max(1));
    let steps = |maze: &Maze| query.steps.unwrap_or(maze.bulk().0 * if top <= 2 { 3 } else { 4 + maze.bulk().0 });
    if query.mazes.is_empty() || query.steps == Some(0) {
        return Err(Error::Usage(
            "a query needs mazes and at least one step; give them with --maze and --steps".into(),
        ));
    } else if top < document.table.z_star().max(1) || top > 19 {
        return Err(Error::Usage("the highest colour must be from 1 to 19, and no lower than the table's Z*".into()));
    } else if query
        .mazes
        .iter()
        .map(|maze| steps(maze).saturating_mul(maze.bulk().0))
        .fold(query.edits.saturating_mul(1000), usize::saturating_add)
        > MOST_CELL_STEPS
    {
        return Err(Error::Usage(
            "the query would unroll over a million cell-steps; use fewer or smaller mazes, or fewer steps".into(),
        ));
    }
    let mut script = Script {
        query,
        top,
        bits: (top as usize + 3).ilog2() as usize + 1,
        text: String::new(),
        nodes: BTreeMap::new(),
    };
    script.say(format!(
        "; A Pulibot table. A cell is its value plus 2; an instruction is a cell and then HWSENT from 0.\n{}",
        if query.sygus { "(set-logic BV)" } else { "(set-option :produce-models true)\n(set-logic QF_UFBV)" }
    ));
    let body = match document.rule_file().filter(|file| file.holes > 0) {
        Some(file) => sketch::term(&mut script, &file.with_colours(top)?),
        None => script.entries(document),
    };
    let edits: Vec<(String, String)> = (0..query.edits)
        .map(|i| {
            (
                format!(
                    "(= (concat own (concat w (concat s (concat e n)))) {})",
                    script.unknown(format!("view{i}"), 5 * script.bits)
                ),
                script.unknown(format!("edit{i}"), script.bits + 3),
            )
        })
        .collect();
    script.say(format!(
        "(define-fun table {} {} {})",
        script.parameters(0),
        script.sort(3),
        cases(edits.into_iter().chain([(String::new(), body)]))
    ));
    let reads: Vec<String> = query
        .mazes
        .iter()
        .enumerate()
        .flat_map(|(number, maze)| run::require_pass(&mut script, document, number, maze, steps(maze)))
        .collect();
    script.say(match (query.sygus, reads.is_empty()) {
        (true, _) => "(check-synth)".into(),
        (false, true) => "(check-sat)".into(),
        (false, false) => format!(
            "(check-sat)\n; For each step: whether it is taken, the view and the instruction.\n(get-value ({}))",
            reads.join(" ")
        ),
    });
    Ok(script.text)
}
