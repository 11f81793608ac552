//! What every long computation shares: its limits, its randomness and its way to report.
//!
//! Searches ration their effort by counting work, never by reading the clock. The clock only
//! stops them, so one seed and one job always give one answer.

use crate::meter::{Meter, Statistics};
use crate::settings::Settings;
use crate::sorting::Sort;
use rand::SeedableRng;
use rayon::prelude::*;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

pub(crate) type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// Where a search stands.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// What the search is doing, in a few words.
    pub phase: String,
    /// The rounds of the counterexample loop so far.
    pub round: usize,
    /// The counterexamples so far.
    pub counterexamples: usize,
    /// The share of the search's mazes that its best table fails, if it keeps count.
    pub failing: Option<f64>,
}

/// A receiver of progress.
pub type Listener = Arc<dyn Fn(&Progress) + Send + Sync>;

/// A receiver of warnings.
pub type Warner = Arc<dyn Fn(&str) + Send + Sync>;

/// The limits and the seed of a computation.
#[derive(Clone)]
#[non_exhaustive]
pub struct Control {
    /// Seeds all randomness.
    pub seed: u64,
    /// How many threads to use; 0 counts as 1.
    pub jobs: usize,
    /// When to stop.
    pub deadline: Option<Instant>,
    /// Set this from any thread to stop early.
    pub cancel: Arc<AtomicBool>,
    /// Called after each round of a search.
    pub listener: Option<Listener>,
    /// Called with each warning, as about a line of a file that is skipped.
    pub warner: Option<Warner>,
    /// If set, receives everything that Z3 is asked, as an SMT-LIB script.
    pub transcript: Option<Arc<Mutex<String>>>,
    /// How the searches spend their effort.
    pub settings: Settings,
    /// Whether C++ is built and run with the rights of this process. By default it is confined.
    pub unconfined: bool,
    /// The processor time that a submission may take to set its table. The default is the contest's 1 s.
    pub time_limit: std::time::Duration,
    pub(crate) meter: Arc<Meter>,
    /// The computation stops once this meter shows this much work.
    pub(crate) allowance: Option<(Arc<Meter>, u64)>,
}

impl Default for Control {
    fn default() -> Control {
        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        Control {
            seed: 0,
            jobs,
            deadline: None,
            cancel: Arc::default(),
            listener: None,
            warner: None,
            transcript: None,
            settings: Settings::default(),
            unconfined: false,
            time_limit: std::time::Duration::from_secs(1),
            meter: Arc::default(),
            allowance: None,
        }
    }
}

impl Control {
    /// Whether the computation must stop: it is out of time or of work, or was cancelled.
    pub fn stopped(&self) -> bool {
        self.cut_short() || self.work_left() == 0
    }

    /// Whether it was stopped from outside, by the deadline or by being cancelled.
    pub(crate) fn cut_short(&self) -> bool {
        self.cancelled() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn work_left(&self) -> u64 {
        self.allowance.as_ref().map_or(u64::MAX, |(meter, most)| most.saturating_sub(meter.work()))
    }

    pub(crate) fn cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// How often Z3 has been asked under this control.
    pub fn solver_queries(&self) -> u64 {
        self.meter.solver_queries()
    }

    /// What each proposer has done under this control, in the order of their first turns.
    pub fn statistics(&self) -> Vec<Statistics> {
        self.meter.proposers()
    }

    pub(crate) fn threads(&self) -> usize {
        self.jobs.max(1)
    }

    /// The same limits, with the counts at zero.
    pub(crate) fn metered(&self) -> Control {
        Control { meter: self.meter.inner(), ..self.clone() }
    }

    /// The same limits, and at most this much work from now on.
    pub(crate) fn within(&self, work: u64) -> Control {
        let meter = self.meter.inner();
        Control { allowance: Some((meter.clone(), work.min(self.work_left()))), meter, ..self.clone() }
    }

    /// Tells the user of something that is no error.
    pub(crate) fn warn(&self, warning: &str) {
        if let Some(warner) = &self.warner {
            warner(warning);
        }
    }

    /// An independent random stream for each number.
    pub(crate) fn random(&self, stream: u64) -> Random {
        Random::seed_from_u64(
            self.seed.wrapping_mul(0xD134_2543_DE82_EF95) ^ stream.wrapping_mul(0xA24B_AED4_963E_E407),
        )
    }

    /// Runs `work` on each worker, a thread each, and returns the results in order.
    pub(crate) fn parallel<W: Send, R: Send>(
        workers: impl IntoIterator<Item = W>,
        work: impl Fn(W) -> R + Sync,
    ) -> Vec<R> {
        let slots: Vec<Mutex<(Option<W>, Option<R>)>> =
            workers.into_iter().map(|worker| Mutex::new((Some(worker), None))).collect();
        side_by_side(slots.len(), &|place| {
            let mut slot = slots[place].lock().expect("each slot has one thread");
            slot.1 = slot.0.take().map(&work);
        });
        slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
    }

    /// Maps `items` in order, on as many threads as there are jobs.
    pub(crate) fn each<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        Control::map(&mut vec![(); self.threads()], items, |(), item| work(item))
    }

    /// Maps `items` in order, handing each to whichever of `tools` is idle.
    pub(crate) fn map<T: Sync, W: Send, R: Send>(
        tools: &mut [W],
        items: &[T],
        work: impl Fn(&mut W, &T) -> R + Sync,
    ) -> Vec<R> {
        if let [tool] = tools {
            return items.iter().map(|item| work(tool, item)).collect();
        }
        let next = std::sync::atomic::AtomicUsize::new(0);
        let done = Control::parallel(tools.iter_mut().take(items.len()), |tool| {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            turns.map_while(|i| Some((i, work(tool, items.get(i)?)))).collect::<Vec<_>>()
        });
        let mut done: Vec<_> = done.into_iter().flatten().collect();
        done.order_by_key(|&(i, _)| i);
        done.into_iter().map(|(_, result)| result).collect()
    }
}

/// Runs `task` for each number below `count`. It is not generic, so that rayon is compiled once.
#[inline(never)]
fn side_by_side(count: usize, task: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(task);
}

/// One of several equal parts of a job, written `I/N` with I counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

impl Default for Shard {
    fn default() -> Shard {
        Shard { index: 1, count: 1 }
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let shard =
            text.split_once('/').and_then(|(i, n)| Some(Shard { index: i.parse().ok()?, count: n.parse().ok()? }));
        shard
            .filter(|s| (1..=s.count).contains(&s.index) && s.count <= 100_000)
            .ok_or_else(|| "expected I/N with 1 ≤ I ≤ N ≤ 100000".into())
    }
}
