//! Every kind of edit to a table or its rules that the simulator can find for a failing maze.

use super::draft::{Context, Fix};
use super::entries::find_sets;
use super::offer::{Candidates, Offer};
use super::probe::Probe;
use super::rules::find_rules;
use super::stated::Stated;
use super::tweaks::find_tweaks;
use crate::control::Control;
use crate::engine::Problem;
use crate::model::View;
use crate::propose::repair::guess::Guesser;
use crate::propose::repair::localise::Suspects;
use crate::propose::repair::pool::Pool;
use crate::rules::{Rule, recover_on};
use crate::settings::Heuristic;
use crate::sim::Runner;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Above this Z\*, recovering rules takes longer than tweaking them could save.
const MOST_RECOVERED: u8 = 6;

/// What has been learned about the given table.
pub struct Knowledge<'a> {
    problem: &'a Problem,
    control: &'a Control,
    stated: Option<Stated>,
    /// Whether [`Knowledge::study`] has run.
    pub studied: bool,
}

impl<'a> Knowledge<'a> {
    /// `tweaking` says whether the author's rules may be changed.
    pub fn new(problem: &'a Problem, tweaking: bool, control: &'a Control) -> Knowledge<'a> {
        let rules = problem.rules.as_ref().filter(|_| tweaking && control.settings.uses(Heuristic::Tweaks));
        let stated = rules.and_then(|rules| Stated::new(rules.0.clone(), &problem.given));
        Knowledge { problem, control, stated, studied: false }
    }

    /// Recovers the rules that state the table, unless the author gave them.
    pub fn study(&mut self) {
        let (Problem { given, top, palette, .. }, settings) = (self.problem, &self.control.settings);
        self.studied = true;
        if self.stated.is_none() && *top <= MOST_RECOVERED && settings.uses(Heuristic::Tweaks) {
            self.stated =
                Stated::new(recover_on(given, View::occurring(*top), palette.clone(), self.control).rules, given);
        }
    }

    /// The rules that state the given table, if they are known by now and few.
    pub fn rules(&self) -> Option<&[Rule]> {
        self.stated.as_ref().map(|stated| &stated.rules[..])
    }

    /// Brings the stated rules up to date with the tweaks in force.
    pub(super) fn follow(&mut self, pool: &Pool) {
        if let Some(stated) = &mut self.stated {
            stated.follow(pool.tweaks(), &self.problem.palette);
        }
    }

    pub(super) fn context<'b>(&'b self, pool: &'b Pool, guesser: &'b Guesser) -> Context<'b> {
        Context {
            problem: self.problem,
            table: &pool.table,
            suite: &pool.suite,
            prior: &guesser.prior,
            control: self.control,
            stated: self.stated.as_ref(),
        }
    }
}

/// One round's search for edits.
pub struct TableEdits<'a, 'b> {
    pub knowledge: &'b mut Knowledge<'a>,
    pub guesser: &'b Guesser<'a>,
    /// How often the work is doubled at least and at most; in between, once for each earlier visit.
    pub doublings: (u32, u32),
    /// Whether a target's first visit looks at single entries only.
    pub by_entries: bool,
    /// The share of the failures that an edit must mend, unless the prior believes it.
    pub least_share: f32,
}

impl Candidates for TableEdits<'_, '_> {
    fn offers(&mut self, pool: &Pool, suspects: &Suspects) -> Vec<Offer> {
        self.knowledge.follow(pool);
        let context = self.knowledge.context(pool, self.guesser);
        let settings = &context.control.settings;
        let mut runners = Runner::each(context.problem.top, context.control);
        let settled = AtomicBool::new(false);
        let found = Control::map(&mut runners, &suspects.targets, |runner, &(test, visits)| {
            if settled.load(Relaxed) {
                return Vec::new();
            }
            let budget = settings.candidate_work << (visits - 1).clamp(self.doublings.0, self.doublings.1);
            let wide = !self.by_entries || visits > 1;
            let mut probe = Probe::new(context, &pool.suite.tests[test], runner);
            let mut seeds = find_sets(&mut probe, budget, if wide { usize::MAX } else { 12 });
            if wide {
                find_tweaks(&mut probe, budget);
                settled.fetch_or(probe.is_settled(), Relaxed);
            }
            if wide && !settled.load(Relaxed) && settings.uses(Heuristic::Widening) {
                seeds.truncate(12);
                find_rules(&mut probe, seeds, budget);
            }
            probe.finalists()
        });
        let mut fixes: Vec<Fix> = found.into_iter().flatten().collect();
        fixes.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        fixes.dedup_by(|a, b| a.gain == b.gain && a.cost == b.cost);
        fixes.retain(|fix| fix.share >= self.least_share || fix.cost <= 3.5 * fix.edits.len() as f32);
        context.control.each(&fixes, |fix| Offer { edits: fix.edits.iter().map(|edit| context.spelt(edit)).collect() })
    }
}
