//! What a first look at the failing runs says about the kind of fault, and so about the methods worth trying.

use crate::control::Control;
use crate::engine::Problem;
use crate::model::{Maze, View};
use crate::propose::guess::is_outlier;
use crate::settings::Heuristic;
use crate::sim::{Outcome, Runner};
use rustc_hash::{FxHashMap, FxHashSet};

/// A way of ending counts if this share of the failing runs has it.
const NEARLY_ALL: f64 = 0.9;

pub struct Symptoms {
    /// The failing runs mark a shortest path, and leave other colours behind.
    pub lacks_cleanup: bool,
    /// Most views have no entry, and the failing runs end on one.
    pub lacks_entries: bool,
    /// Most failing runs read entries that look out of place, and that no passing run reads.
    pub has_outliers: bool,
}

impl Symptoms {
    pub fn of(problem: &Problem, mazes: &[Maze], control: &Control) -> Symptoms {
        let table = &problem.given;
        let mut runner = Runner::new(problem.top, control);
        let (mut failing, mut confirmed) = (Vec::new(), FxHashSet::default());
        for maze in mazes {
            let mut reads = Vec::new();
            runner.forget();
            let ending = runner.run(maze, |view| {
                reads.push(view);
                table.get(view)
            });
            if ending.passed() { confirmed.extend(reads) } else { failing.push((ending.outcome, reads)) }
        }
        let is_usual = |runs: usize| runs as f64 > NEARLY_ALL * failing.len() as f64;
        let ending_in = |wanted: Outcome| failing.iter().filter(|(outcome, _)| *outcome == wanted).count();
        let mut judged = FxHashMap::default();
        let mut is_odd = |view: &View| *judged.entry(*view).or_insert_with(|| is_outlier(table, *view));
        let odd_runs =
            failing.iter().filter(|(_, reads)| reads.iter().any(|view| !confirmed.contains(view) && is_odd(view)));
        // Rules have no single entries.
        let has_entries = problem.rules.is_none();
        Symptoms {
            lacks_cleanup: problem.task.is_contest() && is_usual(ending_in(Outcome::Partial)),
            lacks_entries: has_entries
                && is_usual(ending_in(Outcome::Undefined))
                && 3 * table.len() < View::all(problem.top).count(),
            has_outliers: has_entries
                && 2 * odd_runs.count() > failing.len()
                && control.settings.uses(Heuristic::Outliers),
        }
    }
}
