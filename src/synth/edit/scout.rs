//! Finds the few fixes for one failing maze that are worth putting to the solver.
//!
//! Trying an edit costs the simulator microseconds, so it goes first. Sets of entry edits and of
//! group edits are tried cheapest first, and what works is widened into rules.

use super::corpus::Trial;
use super::fix::{Bench, Edit, Fix};
use crate::model::{Instruction, View};
use crate::rules::{Condition, Patch, Rule, Vocabulary, constant, only};
use crate::sim::Runner;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How many trials of each kind judge a fix at first.
pub const GLANCE: usize = 20;
const MOST_SETS: usize = 300;

pub struct Scout<'a> {
    pub bench: Bench<'a>,
    pub target: &'a Trial,
    pub runner: &'a mut Runner,
    pub vocabulary: Vocabulary,
    /// For each view, its other instructions and what trying each costs, the cheapest first.
    options: FxHashMap<View, Rc<[(f32, Instruction)]>>,
    sets: Vec<Vec<Edit>>,
    /// The runner's work at which the present step ends.
    pub until: u64,
    /// The best so far, best first.
    pub fixes: Vec<Fix>,
}

impl<'a> Scout<'a> {
    pub fn new(bench: Bench<'a>, target: &'a Trial, runner: &'a mut Runner) -> Scout<'a> {
        let vocabulary = Vocabulary::new(bench.prior.palette(), bench.problem.top);
        Scout {
            bench,
            target,
            runner,
            vocabulary,
            options: FxHashMap::default(),
            sets: Vec::new(),
            until: 0,
            fixes: Vec::new(),
        }
    }

    pub fn spent(&self) -> bool {
        self.runner.work >= self.until || self.bench.control.stopped()
    }

    /// The best fixes that about `budget` of work in each step turns up. `ready` are tried too.
    pub fn fixes(mut self, budget: u64, with_rules: bool, ready: &[Edit]) -> Vec<Fix> {
        let mut seeds = Vec::new();
        for grouped in [false, true].into_iter().take(1 + usize::from(with_rules)) {
            self.until = self.runner.work + budget;
            for bound in (1..24).map(|step| 2.0 * step as f32) {
                self.extend(&mut Vec::new(), grouped, bound);
                if self.spent() || !with_rules && self.sets.len() >= 12 {
                    break;
                }
            }
            self.until = self.runner.work + 2 * budget;
            for set in std::mem::take(&mut self.sets) {
                seeds.extend(set.iter().filter_map(|edit| {
                    if let Edit::Entry(view, it) = edit { Some((set.len(), *view, *it)) } else { None }
                }));
                if !self.spent() {
                    self.offer(&set);
                }
            }
        }
        for edit in ready {
            self.offer(std::slice::from_ref(edit));
        }
        if with_rules {
            self.find_tweaks(budget);
            seeds.sort_by_key(|seed| seed.0);
            self.find_rules(seeds.into_iter().take(12).map(|seed| (seed.1, seed.2)).collect(), budget);
        }
        let mut exact: Vec<Fix> = Vec::new();
        for fix in &self.fixes {
            let bar = exact.iter().map(|fix| fix.gain * 0.8).fold(0.0, f32::max);
            exact.extend(self.bench.assess(self.runner, &fix.edits, 400, bar));
        }
        exact.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        exact.truncate(2);
        exact
    }

    /// Keeps `edits` if they are among the best.
    pub fn offer(&mut self, edits: &[Edit]) {
        let bar = self
            .fixes
            .get(7)
            .map_or(0.0, |fix| fix.gain + 0.01)
            .max(self.fixes.first().map_or(0.0, |best| best.gain * 0.4));
        let fix = self.bench.assess(self.runner, edits, GLANCE, bar);
        self.keep(fix);
    }

    pub fn keep(&mut self, fix: Option<Fix>) {
        self.fixes.extend(fix.filter(|fix| self.fixes.iter().all(|other| other.gain != fix.gain)));
        self.fixes.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        self.fixes.truncate(8);
    }

    pub fn options(&mut self, view: View) -> Rc<[(f32, Instruction)]> {
        let Bench { problem, table, corpus, prior, .. } = self.bench;
        let options = self.options.entry(view).or_insert_with(|| {
            if problem.is_frozen(view) {
                return Rc::new([]);
            }
            let mut ranked = prior.ranked(view);
            let was = table.get(view);
            let doubt = ranked.iter().find(|option| Some(option.1) == was).map_or(8.0, |option| option.0).min(8.0);
            let habit = (1.0 + corpus.support(view) as f32).ln();
            ranked.retain(|&(_, it)| Some(it) != was && problem.allows(view, it));
            ranked
                .into_iter()
                .map(|(cost, it)| ((2.5 + 3.0 * (1.0 + cost).ln() + 0.15 * cost - doubt).max(1.0) + habit, it))
                .collect()
        });
        self.runner.work += 3;
        options.clone()
    }

    /// Collects the sets that extend `edits`, cost up to `slack` more, and make the target pass.
    /// Each edit comes later in the run than the one before, so no set is met twice.
    fn extend(&mut self, edits: &mut Vec<Edit>, grouped: bool, slack: f32) {
        let (bench, mut reads) = (self.bench, Vec::new());
        self.runner.forget();
        let answer = |view| {
            reads.push(view);
            bench.answer(edits, view)
        };
        let passed = self.runner.walk(&self.target.maze, self.target.patience(), answer, |_| ()).passed();
        self.runner.work += 6 * reads.len() as u64;
        if passed {
            // Cheaper sets were collected under the bound before this one.
            return self.sets.extend((slack < 2.0 && self.sets.len() < MOST_SETS).then(|| edits.clone()));
        } else if slack < 1.0 {
            return;
        }
        let edited = |edit: &Edit, view: View| bench.effect(edit, view, bench.table.get(view)).is_some();
        let from =
            edits.last().and_then(|last| reads.iter().position(|&view| edited(last, view))).map_or(0, |at| at + 1);
        let group = |view: View| (view.own(), bench.table.get(view));
        for (at, &view) in reads.iter().enumerate().skip(from).rev() {
            let leads_group =
                grouped && slack >= 3.0 && reads[..at].iter().all(|&earlier| group(earlier) != group(view));
            if self.spent() || grouped && !leads_group || edits.iter().any(|edit| edited(edit, view)) {
                continue;
            }
            let options = self.options(view);
            let was = bench.table.get(view);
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
                        Edit::Rule(Patch { rule: rule(), was: vec![was] })
                    } else {
                        Edit::Entry(view, it)
                    });
                    self.extend(edits, grouped, slack - cost);
                    edits.pop();
                }
            }
        }
    }
}
