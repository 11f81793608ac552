//! Sets of edits to single entries, or to groups with one own colour and one instruction.

use super::draft::Draft;
use super::probe::Probe;
use crate::model::{Instruction, View};
use crate::rules::{Condition, Patch, Rule, constant, only};

const MOST_SETS: usize = 300;

/// Offers the sets that make the target pass, the cheapest first, until there are `enough`.
/// Returns the entries of the smallest sets first, as seeds for rules.
pub fn find_sets(probe: &mut Probe, grouped: bool, budget: u64, enough: usize) -> Vec<(View, Instruction)> {
    let mut sets = Vec::new();
    probe.allow(budget);
    for bound in (1..24).map(|step| 2.0 * step as f32) {
        extend(probe, &mut sets, &mut Vec::new(), grouped, bound);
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
    sets.sort_by_key(Vec::len);
    sets.iter()
        .flatten()
        .filter_map(|edit| if let Draft::Entry(view, it) = edit { Some((*view, *it)) } else { None })
        .collect()
}

/// Collects the sets that extend `edits`, cost up to `slack` more, and make the target pass.
/// Each edit comes later in the run than the one before, so no set is met twice.
fn extend(probe: &mut Probe, sets: &mut Vec<Vec<Draft>>, edits: &mut Vec<Draft>, grouped: bool, slack: f32) {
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
    let group = |view: View| (view.own(), context.table.get(view));
    for (at, &view) in reads.iter().enumerate().skip(from).rev() {
        let leads_group = grouped && slack >= 3.0 && reads[..at].iter().all(|&earlier| group(earlier) != group(view));
        if probe.spent() || grouped && !leads_group || edits.iter().any(|edit| edited(edit, view)) {
            continue;
        }
        let options = probe.options(view);
        let was = context.table.get(view);
        for &(cost, it) in options.iter().take_while(|option| grouped || option.0 <= slack) {
            let cost = match was {
                _ if !grouped => cost,
                None => 3.0 + cost.min(8.0) / 4.0,
                Some(was) => {
                    cost.min(12.0) / 6.0
                        + if was.action == it.action {
                            3.0
                        } else if was.colour == it.colour {
                            4.0
                        } else {
                            6.5
                        }
                }
            };
            if cost <= slack {
                let rule = || Rule { conditions: vec![Condition::Own(only(view.own()))], head: constant(Some(it)) };
                edits.push(if grouped {
                    Draft::Rule(Patch { rule: rule(), was: vec![was] })
                } else {
                    Draft::Entry(view, it)
                });
                extend(probe, sets, edits, grouped, slack - cost);
                edits.pop();
            }
        }
    }
}
