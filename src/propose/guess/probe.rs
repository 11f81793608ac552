//! The search for fixes to one failing maze: its budget, its options and its shortlist.
//!
//! Trying an edit costs the simulator microseconds, so it goes first, and only the few best reach the pool.

use super::draft::{Context, Draft, Fix};
use super::suite::TestRun;
use crate::model::{Instruction, View};
use crate::rules::Vocabulary;
use crate::sim::Runner;
use crate::sorting::Sort;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How many tests of each kind judge a fix at first.
pub const GLANCE: usize = 20;
/// And how many judge the best.
const STUDY: usize = 400;

pub struct Probe<'a> {
    pub context: Context<'a>,
    pub target: &'a TestRun,
    pub runner: &'a mut Runner,
    pub vocabulary: Vocabulary,
    /// For each view, its other instructions and what trying each costs, the cheapest first.
    options: FxHashMap<View, Rc<[(f32, Instruction)]>>,
    /// The runner's work at which the present step ends.
    until: u64,
    /// The best so far, best first.
    pub fixes: Vec<Fix>,
}

impl<'a> Probe<'a> {
    pub fn new(context: Context<'a>, target: &'a TestRun, runner: &'a mut Runner) -> Probe<'a> {
        let vocabulary = Vocabulary::new(context.prior.palette(), context.problem.top);
        Probe { context, target, runner, vocabulary, options: FxHashMap::default(), until: 0, fixes: Vec::new() }
    }

    pub fn spent(&self) -> bool {
        self.runner.work >= self.until || self.context.control.stopped()
    }

    /// Begins a step that may take `budget` of work.
    pub fn allow(&mut self, budget: u64) {
        self.until = self.runner.work + budget;
    }

    /// The two best fixes, judged on many more tests.
    pub fn finalists(self) -> Vec<Fix> {
        let mut exact: Vec<Fix> = Vec::new();
        for fix in &self.fixes {
            let bar = exact.iter().map(|fix| fix.gain * 0.8).fold(0.0, f32::max);
            exact.extend(self.context.assess(self.runner, &fix.edits, STUDY, bar));
        }
        exact.order_by(|a, b| b.gain.total_cmp(&a.gain));
        exact.truncate(2);
        exact
    }

    /// Keeps `edits` if they are among the best.
    pub fn offer(&mut self, edits: &[Draft]) {
        let bar = self
            .fixes
            .get(7)
            .map_or(0.0, |fix| fix.gain + 0.01)
            .max(self.fixes.first().map_or(0.0, |best| best.gain * 0.4));
        let fix = self.context.assess(self.runner, edits, GLANCE, bar);
        self.keep(fix);
    }

    pub fn keep(&mut self, fix: Option<Fix>) {
        self.fixes.extend(fix.filter(|fix| self.fixes.iter().all(|other| other.gain != fix.gain)));
        self.fixes.order_by(|a, b| b.gain.total_cmp(&a.gain));
        self.fixes.truncate(8);
    }

    pub fn options(&mut self, view: View) -> Rc<[(f32, Instruction)]> {
        let Context { problem, table, suite, prior, .. } = self.context;
        let options = self.options.entry(view).or_insert_with(|| {
            if problem.is_frozen(view) {
                return Rc::new([]);
            }
            let mut ranked = prior.ranked(view);
            let was = table.get(view);
            let doubt = ranked.iter().find(|option| Some(option.1) == was).map_or(8.0, |option| option.0).min(8.0);
            let habit = (1.0 + suite.support(view) as f32).ln();
            ranked.retain(|&(_, it)| Some(it) != was && problem.allows(view, it));
            ranked
                .into_iter()
                .map(|(cost, it)| ((2.5 + 3.0 * (1.0 + cost).ln() + 0.15 * cost - doubt).max(1.0) + habit, it))
                .collect()
        });
        self.runner.work += 3;
        options.clone()
    }
}
