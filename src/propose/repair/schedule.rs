//! How far a repair has got, and so how hard and how choosily its next round searches.

use crate::settings::{Heuristic, Settings};

#[derive(Default)]
pub struct Schedule {
    /// The rounds since the last fresh start, and since the fewest failures.
    pub age: u32,
    pub stalled: u32,
    fewest: Option<usize>,
    pub starts: u32,
    /// Whether the faults seem to be many single entries. That is believed until the first fresh start.
    pub scattered: bool,
}

impl Schedule {
    /// The share of the failures that an edit must mend. Each fresh start stays choosy for longer.
    pub fn least_share(&self, settings: &Settings) -> f32 {
        let share = settings.least_shares.get(self.age.saturating_sub(self.starts.min(3)) as usize);
        share.copied().filter(|_| settings.uses(Heuristic::Thresholds)).unwrap_or(0.0)
    }

    /// Ends a round that left this many failures. Returns whether it is time to start afresh.
    pub fn end_round(&mut self, failures: usize, by_entries: bool, settings: &Settings) -> bool {
        // Single entries gain slowly. A wide edit that gains as slowly only works around the fault.
        let (percent, patience) = if by_entries { (90, 2) } else { (70, 1) };
        if self.fewest.is_none_or(|fewest| failures * 100 < fewest * percent) {
            (self.stalled, self.fewest) = (0, Some(failures));
        } else {
            self.stalled += 1;
        }
        self.age += 1;
        failures > 0 && self.stalled > patience * settings.stalled_rounds[0] + settings.stalled_rounds[1] * self.starts
    }

    /// The suite passed, and new counterexamples have come.
    pub fn go_on(&mut self) {
        (self.stalled, self.fewest, self.age) = (0, None, self.age.min(1));
    }

    pub fn start_afresh(&mut self) {
        *self = Schedule { starts: self.starts + 1, ..Schedule::default() };
    }
}
