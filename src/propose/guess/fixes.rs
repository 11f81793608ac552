//! One round of the simulator's search for edits to single entries.

use super::draft::{Context, Fix};
use super::entries::find_sets;
use super::pool::{Edit, Pool};
use super::probe::Probe;
use super::widen::find_rules;
use crate::control::Control;
use crate::engine::Problem;
use crate::propose::prior::Prior;
use crate::settings::Heuristic;
use crate::sim::Runner;
use crate::sorting::Sort;

/// The work on one failing maze, which doubles each time that it comes back, up to so many times.
pub const TARGET_WORK: u64 = 1_500_000;
const MOST_DOUBLINGS: u32 = 4;

/// Finds sets of edits that make a target pass, and keeps those that help. Returns whether one did.
/// On a target's first try they are single entries; later ones also widen those into rules.
pub fn try_fixes(
    pool: &mut Pool,
    targets: &[(usize, u32)],
    prior: &Prior,
    problem: &Problem,
    control: &Control,
) -> bool {
    let context = Context { problem, table: &pool.table, suite: &pool.suite, prior, control };
    let found = Control::map(&mut Runner::each(problem.top, control), targets, |runner, &(test, tries)| {
        let work = TARGET_WORK << (tries - 1).min(MOST_DOUBLINGS);
        let mut probe = Probe::new(context, &context.suite.tests[test], runner);
        let mut seeds = find_sets(&mut probe, work, if tries > 1 { usize::MAX } else { 12 });
        if tries > 1 && control.settings.uses(Heuristic::Widening) {
            seeds.truncate(12);
            find_rules(&mut probe, seeds, work);
        }
        probe.finalists()
    });
    let mut fixes: Vec<Fix> = found.into_iter().flatten().collect();
    fixes.order_by(|a, b| b.gain.total_cmp(&a.gain));
    fixes.dedup_by(|a, b| a.gain == b.gain && a.cost == b.cost);
    let sets: Vec<Vec<Edit>> = control.each(&fixes, |fix| fix.edits.iter().map(|edit| context.spelt(edit)).collect());
    let mut changed = false;
    for edits in sets.into_iter().take_while(|_| !control.stopped()) {
        let ids: Vec<usize> = edits.into_iter().map(|edit| pool.add(edit)).collect();
        changed |= pool.attempt(pool.with(ids));
    }
    changed
}
