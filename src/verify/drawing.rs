//! The calls that one check or one score makes on a family.
//!
//! Only different mazes count. A generator that ignores its seed prints 4,000 mazes in 4,000 calls,
//! but a table that passes them has passed one.

use super::scope::Scope;
use crate::control::{Control, Random};
use crate::model::Maze;
use rustc_hash::FxHashSet;
use std::time::{Duration, Instant};

/// A whole check asks no more after this many calls, or this many different mazes.
const ENOUGH_CALLS: usize = 4000;
const ENOUGH_MAZES: usize = 300_000;

/// Nor does it wait longer than this for a slow generator, whose speed no count of ours can measure.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// A family that gives no new maze in this many calls has probably given all that it has.
const DRY_CALLS: usize = 200;

/// Fewer different mazes than this are weak evidence.
const FEW: usize = 10_000;

pub struct Drawing<'a> {
    scope: &'a Scope,
    control: &'a Control,
    random: Random,
    calls: usize,
    /// The calls up to the last that gave a new maze.
    fruitful_calls: usize,
    waited: Duration,
    seen: FxHashSet<Maze>,
}

impl<'a> Drawing<'a> {
    pub fn new(scope: &'a Scope, random: Random, control: &'a Control) -> Drawing<'a> {
        let seen = FxHashSet::default();
        Drawing { scope, control, random, calls: 0, fruitful_calls: 0, waited: Duration::ZERO, seen }
    }

    /// The new mazes of a few more calls. `None` if the family failed or the work was stopped.
    pub fn more(&mut self) -> Option<Vec<Maze>> {
        let (calls, began) = (2 + (self.calls / 4).min(30), Instant::now());
        let mut mazes = self.scope.supplied(calls, &mut self.random, self.control)?;
        self.waited += began.elapsed();
        self.calls += calls;
        // Past enough, a repeat does no harm, and a search until the deadline must not fill the memory.
        if self.seen.len() < ENOUGH_MAZES {
            mazes.retain(|maze| self.seen.insert(*maze));
        }
        if !mazes.is_empty() {
            self.fruitful_calls = self.calls;
        }
        Some(mazes)
    }

    /// How many different mazes there have been.
    pub fn distinct(&self) -> usize {
        self.seen.len()
    }

    /// Whether the family has been asked enough for this share of a whole check.
    pub fn is_enough(&self, share: f64) -> bool {
        let is_dry = self.distinct() > 0 && self.calls - self.fruitful_calls >= DRY_CALLS;
        is_dry
            || self.calls as f64 >= share * ENOUGH_CALLS as f64
            || self.distinct() as f64 >= share * ENOUGH_MAZES as f64
            || self.waited >= LONGEST_WAIT.mul_f64(share)
    }

    /// Tells the user, once for a family, if it gave too few different mazes to go by.
    pub fn warn_if_few(&self) {
        if self.distinct() < FEW && self.scope.supply.as_ref().is_some_and(|supply| supply.is_first_warning()) {
            let mazes = if self.distinct() == 1 { "one maze".into() } else { format!("{} mazes", self.distinct()) };
            self.control.warn(&format!(
                "the family gave only {mazes} in {} calls, repeats aside, which is weak evidence; \
                 have it use its seed, and give many mazes in each call",
                self.calls
            ));
        }
    }
}

/// The most mazes of a family that a score is taken on, unless it is thorough.
const SAMPLE: usize = 20_000;

/// The different mazes of the scope's family on which every table is scored. `None` if the family
/// failed or the work was stopped.
pub fn family_sample<'a>(scope: &'a Scope, thorough: bool, control: &Control) -> Option<&'a [Maze]> {
    let supply = scope.supply.as_ref()?;
    let draw = || {
        // This thread holds up all others that want the sample, so it must not wait for one of them.
        let control = &Control { jobs: 1, ..control.clone() };
        let mut drawing = Drawing::new(scope, control.random(0x5c0e), control);
        let (mut mazes, most) = (Vec::new(), if thorough { ENOUGH_MAZES } else { SAMPLE });
        while mazes.len() < most && !drawing.is_enough(1.0) {
            mazes.extend(drawing.more()?);
        }
        drawing.warn_if_few();
        mazes.truncate(most);
        supply.note(&mazes);
        Some(mazes)
    };
    supply.sample.get_or_init(draw).as_deref()
}
