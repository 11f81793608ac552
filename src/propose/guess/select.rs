//! Which edits of the pool to have on.
//!
//! Trying an edit makes every maze that it touches remember how it ran. Z3 then chooses the whole
//! set afresh against all those runs, so no edit is final.

use super::pool::Pool;
use crate::control::Control;
use crate::smt::cheapest;
use std::collections::{BTreeMap, BTreeSet};

/// The newest edits that Z3 chooses among, besides those in force. So few keep a query in milliseconds.
const EDITS_ON_OFFER: usize = 80;
/// How often Z3 may choose again after the simulator contradicts it.
const QUERIES: usize = 6;

/// Lets Z3 choose, by the sets with which each maze has passed. Returns whether that gained.
pub fn choose(pool: &mut Pool, control: &Control) -> bool {
    let off = (0..pool.edits.len()).rev().filter(|id| !pool.on.contains(id));
    let offered = pool.with(off.take(EDITS_ON_OFFER));
    let costs: BTreeMap<usize, u32> = offered.iter().map(|&id| (id, pool.edits[id].cost)).collect();
    let before = pool.objective();
    if offered.len() > 1 {
        for _ in 0..QUERIES {
            let Some(chosen) = cheapest(&costs, &pool.demands(&costs), control) else { break };
            let chosen: BTreeSet<usize> = chosen.into_iter().collect();
            if chosen == pool.on || pool.attempt(chosen) {
                break;
            }
        }
    }
    pool.objective() < before
}
