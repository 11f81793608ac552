//! Sets of edits to single entries.

use super::draft::Draft;
use super::probe::Probe;
use crate::model::{Instruction, View};
use crate::sorting::Sort;

const MOST_SETS: usize = 300;

/// Offers the sets that make the target pass, the cheapest first, until there are `enough`.
/// Returns the entries of the smallest sets first, as seeds for rules.
pub fn find_sets(probe: &mut Probe, budget: u64, enough: usize) -> Vec<(View, Instruction)> {
    let mut sets = Vec::new();
    probe.allow(budget);
    for bound in (1..24).map(|step| 2.0 * step as f32) {
        extend(probe, &mut sets, &mut Vec::new(), bound);
        if probe.spent() || sets.len() >= enough {
            break;
        }
    }
    probe.allow(2 * budget);
    for set in &sets {
        if !probe.spent() {
            probe.offer(set);
        }
    }
    sets.order_by_key(Vec::len);
    sets.iter()
        .flatten()
        .filter_map(|edit| if let Draft::Entry(view, it) = edit { Some((*view, *it)) } else { None })
        .collect()
}

/// Collects the sets that extend `edits`, cost up to `slack` more, and make the target pass.
/// Each edit comes later in the run than the one before, so no set is met twice.
fn extend(probe: &mut Probe, sets: &mut Vec<Vec<Draft>>, edits: &mut Vec<Draft>, slack: f32) {
    let (context, mut reads) = (probe.context, Vec::new());
    probe.runner.forget();
    let answer = |view| {
        reads.push(view);
        context.answer(edits, view)
    };
    let passed = probe.runner.walk(&probe.target.maze, probe.target.patience(), answer, |_| ()).passed();
    probe.runner.work += 6 * reads.len() as u64;
    if passed {
        // Cheaper sets were collected under the bound before this one.
        return sets.extend((slack < 2.0 && sets.len() < MOST_SETS).then(|| edits.clone()));
    } else if slack < 1.0 {
        return;
    }
    let edited = |edit: &Draft, view: View| context.effect(edit, view, context.table.get(view)).is_some();
    let from = edits.last().and_then(|last| reads.iter().position(|&view| edited(last, view))).map_or(0, |at| at + 1);
    for &view in reads[from..].iter().rev() {
        if probe.spent() || edits.iter().any(|edit| edited(edit, view)) {
            continue;
        }
        for &(cost, it) in probe.options(view).iter().take_while(|option| option.0 <= slack) {
            edits.push(Draft::Entry(view, it));
            extend(probe, sets, edits, slack - cost);
            edits.pop();
        }
    }
}
