//! The three stages as one proposer, for `fill`, `repair` and `minimize`.

use super::candidates::{
    Candidates, Corrections, Knowledge, Offer, Offered, Pairs, PartialFixes, TableEdits, narrowed,
};
use super::guess::Guesser;
use super::localise::{Suspects, Targets, ranked, rule_spectrum};
use super::pool::{Edit, Pool};
use super::schedule::Schedule;
use super::select::Selector;
use crate::control::Control;
use crate::engine::{Problem, Proposal, Proposer, Suspect, method};
use crate::model::{Instruction, Maze, Table, View};
use crate::propose::refute::refute;
use crate::rules::{Rule, RuleFile, Tweak};
use crate::settings::Heuristic;
use crate::sim::Outcome;
use crate::verify::{Scope, Verdict};
use serde_json::{Value, json};
use std::collections::{BTreeSet, VecDeque};

/// With this many single entries corrected, the faults that are left are taken to be single entries too.
const SCATTERED: usize = 5;
/// The share of failing mazes below which faults no longer hide each other.
const NEARLY_MENDED: f64 = 0.02;

/// Edits that are taken on trust, and the partial fixes that are still to be tried on top of them.
struct Branch {
    trusted: BTreeSet<usize>,
    fixes: Option<VecDeque<Offer>>,
    /// How many likelier fixes were passed over on the way here. The branch with the fewest goes next.
    detours: usize,
}

/// What one more fix on trust counts as, in fixes passed over.
const DEEPER: usize = 3;

pub struct Repairer<'a> {
    problem: &'a Problem,
    control: &'a Control,
    /// Whether the prior fills the missing entries before any edit is made.
    guessing: bool,
    pool: Pool,
    schedule: Schedule,
    targets: Targets<'a>,
    guesser: Guesser<'a>,
    knowledge: Knowledge<'a>,
    selector: Selector<'a>,
    /// Empty unless the given table fails nearly every maze.
    branches: Vec<Branch>,
    offered: Offered,
    /// The suspicion of each of the author's rules, before any edit.
    spectrum: Vec<f64>,
    /// The corrections of outliers that are in the pool.
    corrections: Vec<usize>,
}

impl<'a> Repairer<'a> {
    pub fn new(problem: &'a Problem, guessing: bool, scope: &'a Scope, control: &'a Control) -> Repairer<'a> {
        let mut pool = Pool::new(problem.given.clone(), problem.top, control);
        pool.add_mazes(scope.training(control.settings.repair_mazes, control));
        if !guessing && pool.suite.failing_share() > 0.5 && control.settings.uses(Heuristic::Demanding) {
            let first = pool.suite.tests.len();
            pool.add_mazes(scope.demanding(control.settings.repair_mazes / 4, control));
            pool.suite.tests[first..].iter_mut().for_each(|test| test.weight *= 3);
        }
        let doubting = !guessing && control.settings.uses(Heuristic::Outliers);
        let mut guesser = Guesser::new(problem, &pool, doubting, scope.only, control);
        if guessing {
            guesser.guess(&mut pool, Vec::new());
        }
        if guessing && !scope.only {
            guesser.reguess(&mut pool);
        }
        Repairer {
            problem,
            control,
            guessing,
            spectrum: rule_spectrum(problem, &pool.suite),
            pool,
            schedule: Schedule::default(),
            targets: Targets::new(scope, control),
            guesser,
            knowledge: Knowledge::new(problem, !guessing, control),
            selector: Selector::new(control),
            branches: Vec::new(),
            offered: Offered::default(),
            corrections: Vec::new(),
        }
    }

    /// Whether an edit, and not the input or the prior, gave `view` its entry.
    pub fn edited(&self, view: View) -> bool {
        self.guesser.edited(&self.pool, view)
    }

    /// Whether the faults seem to be many single entries.
    pub fn sees_scattered_faults(&self) -> bool {
        self.schedule.scattered
    }

    /// The share of the failing runs that end in `outcome`.
    pub fn share_failing(&self, outcome: Outcome) -> f64 {
        let suite = &self.pool.suite;
        suite.tests.iter().filter(|test| test.outcome == outcome).count() as f64 / suite.failures().max(1) as f64
    }

    /// The rules that state the given table, if they are known by now and few.
    pub fn rules(&self) -> Option<&[Rule]> {
        self.knowledge.rules()
    }

    /// The edits in force that are changes to the rules which state the table.
    pub fn tweaks(&self) -> Vec<Tweak> {
        self.pool.tweaks()
    }

    /// The lines of `file`, which states the given table, that most likely hold the fault.
    pub fn suspect_lines(&self, file: &RuleFile) -> Vec<Suspect> {
        let line = |place: usize| file.rules.get(place).or(file.rules.last()).map_or(1, |rule| rule.line + 1);
        let score = 1.0 - self.pool.suite.failing_share() / 2.0;
        let tweaked = self.tweaks().into_iter().map(|tweak| (line(tweak.subject()), score));
        ranked(tweaked.chain(self.spectrum.iter().enumerate().map(|(place, suspicion)| (line(place), suspicion / 2.0))))
    }

    fn round(&mut self) {
        let settings = &self.control.settings;
        let mut changed = !self.guessing && self.correct_outliers();
        // The faults are many and small, so no one edit need explain most failures.
        let by_entries = self.guessing || self.schedule.scattered;
        let mended_by_one = self.pool.on.len() == 1 && self.pool.suite.failures() == 0;
        if changed && !by_entries && !mended_by_one && self.schedule.age == 0 {
            self.try_uncorrected();
        }
        // Recovering rules takes a while, and the first rounds often do without.
        if !by_entries && self.schedule.age >= 2 && !self.knowledge.studied {
            self.knowledge.study();
        }
        let Schedule { age, stalled, starts, .. } = self.schedule;
        let least_share = if by_entries { 0.0 } else { self.schedule.least_share(settings) };
        let suspects = self.targets.suspects(&mut self.pool, settings.targets[usize::from(by_entries)]);
        let mut edits = TableEdits {
            knowledge: &mut self.knowledge,
            guesser: &self.guesser,
            doublings: (if by_entries { 0 } else { stalled.min(2) + starts.min(2) }, 4),
            by_entries,
            least_share,
        };
        let offers = edits.offers(&self.pool, &suspects);
        changed |= self.selector.try_each(&mut self.pool, offers);
        if !by_entries && (age, starts) == (2, 0) && self.pool.suite.failures() > 0 {
            changed |= self.try_pairs(BTreeSet::new());
        }
        let stuck = self.pool.suite.failing_share() > if stalled > 0 { NEARLY_MENDED } else { settings.wrecked_share };
        if !by_entries && self.knowledge.studied && stuck {
            changed |= self.build_on_partial_fixes();
        }
        if changed && !self.guessing {
            self.narrow();
            self.selector.drop_needless(&mut self.pool);
        }
        self.selector.choose(&mut self.pool);

        for &(test, _) in suspects.targets.iter().filter(|_| least_share == 0.0) {
            let test = &mut self.pool.suite.tests[test];
            test.weight += if test.passed() { 0 } else { test.weight.min(4 * settings.maze_weight) };
        }
        if self.schedule.end_round(self.pool.suite.failures(), by_entries, settings) {
            self.start_afresh();
        } else if self.guessing && changed && self.pool.on.len() >= 3 {
            self.guesser.reguess(&mut self.pool);
        }
    }

    /// Offers the corrections of outliers together, since one only lets a run go on to the next fault.
    fn correct_outliers(&mut self) -> bool {
        let Repairer { problem, pool, selector, control, schedule, guesser, offered, corrections, .. } = self;
        let (before, wrecked) = (pool.on.clone(), pool.suite.failing_share() > control.settings.wrecked_share);
        // Every other start does without, and an author's rules are first mended by changing rules.
        if (schedule.starts % 2 == 1) == problem.rules.is_some() && control.settings.uses(Heuristic::Outliers) {
            let (mut source, known) = (Corrections { problem, guesser, control, offered }, corrections.clone());
            let mut more = |pool: &mut Pool| {
                let offers = source.offers(pool, &Suspects { targets: Vec::new() });
                let ids: Vec<usize> =
                    offers.into_iter().flat_map(|offer| offer.edits).map(|edit| pool.add(edit)).collect();
                corrections.extend(&ids);
                ids
            };
            let new = more(pool);
            if !new.is_empty() || schedule.age == 0 {
                selector.explore(pool, &[known, new].concat(), more);
            }
        }
        let is_wide = |id: &usize| pool.edits[*id].entries.len() > 1;
        schedule.scattered |=
            schedule.starts == 0 && pool.on.difference(&before).filter(|id| !is_wide(id)).count() >= SCATTERED;
        if wrecked && self.branches.is_empty() && control.settings.uses(Heuristic::PartialFixes) {
            let roots = BTreeSet::from([
                corrections.iter().copied().filter(is_wide).collect(),
                pool.on.clone(),
                BTreeSet::new(),
            ]);
            self.branches = roots.into_iter().map(|trusted| Branch { trusted, fixes: None, detours: 0 }).collect();
        }
        pool.on != before
    }

    /// Searches without the corrections, which can work around a fault and so hide the one edit that mends it.
    fn try_uncorrected(&mut self) {
        let corrected = self.pool.on.clone();
        self.pool.switch(BTreeSet::new());
        let suspects = self.targets.suspects(&mut self.pool, self.control.settings.targets[0]);
        let (knowledge, guesser) = (&mut self.knowledge, &self.guesser);
        let mut edits = TableEdits { knowledge, guesser, doublings: (0, 0), by_entries: false, least_share: 1.0 };
        let offers = edits.offers(&self.pool, &suspects);
        self.pool.switch(corrected.clone());
        self.selector.try_on(&mut self.pool, &BTreeSet::new(), offers);
        // With failures left there are several faults, and the corrections are the likelier start.
        if self.pool.suite.failures() > 0 {
            self.pool.switch(corrected);
        }
    }

    /// Failing tests that no edit has ever passed, the least bulky first. Others may pass by luck:
    /// most small mazes yield to a walk that only goes south and east.
    fn stubborn(&self) -> Vec<(usize, u32)> {
        let suite = &self.pool.suite;
        suite.sorted(&suite.failing).filter(|&test| !self.pool.ever_passed(test)).map(|test| (test, 1)).collect()
    }

    /// Tries to finish the repair on top of the next few partial fixes. Returns whether that gained.
    fn build_on_partial_fixes(&mut self) -> bool {
        let before = self.pool.objective();
        let mut best = (before, self.pool.on.clone());
        let mut targets = Vec::new();
        for _ in 0..self.control.settings.partial_fixes {
            let next = (0..self.branches.len()).min_by_key(|&branch| self.branches[branch].detours);
            let Some(next) = next.filter(|_| !self.control.stopped()) else { break };
            let mut branch = self.branches.remove(next);
            self.pool.switch(branch.trusted.clone());
            let suspects = Suspects { targets: self.stubborn() };
            let mut partial = PartialFixes { knowledge: &mut self.knowledge, guesser: &self.guesser };
            // The first try on a root is with its trusted edits alone.
            let alone = (branch.detours == 0).then(|| Offer { edits: Vec::new() });
            let fixes = branch
                .fixes
                .get_or_insert_with(|| alone.into_iter().chain(partial.offers(&self.pool, &suspects)).collect());
            let Some(fix) = fixes.pop_front() else { continue };
            let deeper = (!fix.edits.is_empty()).then_some(branch.detours + DEEPER);
            let ids: Vec<usize> = fix.edits.into_iter().map(|edit| self.pool.add(edit)).collect();
            let trusted = self.pool.with(ids);
            self.pool.switch(trusted.clone());
            targets = self.stubborn().into_iter().step_by(8).chain(targets).take(2).collect();
            let (knowledge, guesser) = (&mut self.knowledge, &self.guesser);
            let mut edits = TableEdits { knowledge, guesser, doublings: (0, 0), by_entries: false, least_share: 0.3 };
            let offers = edits.offers(&self.pool, &Suspects { targets: targets.clone() });
            self.selector.try_each(&mut self.pool, offers);
            if branch.trusted.is_empty() && deeper.is_some() && self.pool.suite.failing_share() > NEARLY_MENDED {
                self.try_pairs(trusted.clone());
            }
            let few = self.pool.on.len() <= branch.trusted.len() + 2;
            self.branches.extend(deeper.map(|detours| Branch { trusted, fixes: None, detours }));
            self.branches.push(Branch { detours: branch.detours + 1, ..branch });
            best = best.min((self.pool.objective(), self.pool.on.clone()));
            // A repair that took more edits may only have worked around a wrong partial fix.
            if self.pool.suite.failing_share() <= NEARLY_MENDED && few {
                break;
            }
        }
        self.pool.switch(best.1);
        best.0 < before
    }

    /// Tries every two tweaks on top of `trusted`, and keeps the best if it beats the edits in force. Returns whether one did.
    fn try_pairs(&mut self, trusted: BTreeSet<usize>) -> bool {
        let before = self.pool.on.clone();
        if self.control.settings.uses(Heuristic::Pairs) {
            self.pool.switch(trusted.clone());
            let suspects = Suspects { targets: self.stubborn() };
            let offers = Pairs { knowledge: &mut self.knowledge, guesser: &self.guesser }.offers(&self.pool, &suspects);
            self.pool.switch(before.clone());
            self.selector.try_on(&mut self.pool, &trusted, offers);
        }
        self.pool.on != before
    }

    /// Replaces each wide edit of which runs read only a few entries by those entries.
    fn narrow(&mut self) {
        for id in self.pool.on.clone().into_iter().filter(|_| self.problem.rules.is_none()) {
            let Some(singles) = narrowed(&self.pool, id) else { continue };
            let ids: Vec<usize> = singles.into_iter().map(|edit| self.pool.add(edit)).collect();
            self.pool.attempt(self.pool.with(ids).into_iter().filter(|&other| other != id).collect());
        }
    }

    /// Takes back every edit. The mazes stay, and the ones that were hard keep some of their weight.
    fn start_afresh(&mut self) {
        self.schedule.start_afresh();
        self.targets.forget_visits();
        self.selector.solver_helped = false;
        for test in &mut self.pool.suite.tests {
            test.weight = test.weight.min(3 * self.control.settings.maze_weight);
        }
        if self.guessing {
            self.guesser.guess(&mut self.pool, Vec::new());
        } else {
            self.pool.forget();
        }
    }

    /// Mazes that no choice of the free entries can pass, if the simulator can soon show that.
    fn refuted(&self) -> Option<Vec<Maze>> {
        let suite = &self.pool.suite;
        let mut failing = suite.sorted(&suite.failing).map(|test| &suite.tests[test]);
        let hopeless = failing.find(|test| test.reads.iter().all(|&view| self.problem.is_frozen(view)));
        hopeless.map(|test| vec![test.maze]).or_else(|| {
            let mut hard: Vec<_> = suite
                .tests
                .iter()
                .filter(|test| test.weight > suite.weight && self.schedule.stalled % 3 == 2)
                .collect();
            hard.sort_by_key(|test| (std::cmp::Reverse(test.weight), test.maze.bulk()));
            let all = suite.order.iter().map(|&test| &suite.tests[test]);
            let mazes: Vec<Maze> = hard.iter().copied().chain(all).map(|test| test.maze).collect();
            (!hard.is_empty())
                .then(|| refute(self.problem, &mazes, 10 * self.control.settings.candidate_work, self.control))?
        })
    }
}

impl Proposer for Repairer<'_> {
    fn propose(&mut self) -> Proposal {
        if self.pool.suite.failures() > 0 {
            if let Some(mazes) = self.refuted() {
                return Proposal::Refuted(mazes);
            }
            self.round();
        }
        if self.pool.suite.failures() > 0 { Proposal::Working } else { Proposal::Table(self.pool.table.clone()) }
    }

    fn learn(&mut self, verdict: &Verdict) {
        let solved = self.pool.suite.failures() == 0;
        self.targets.learn(&mut self.pool, verdict);
        if solved {
            self.schedule.go_on();
            // Rule upon rule suggests that an early one was lucky; the new mazes may show a better.
            let wide = self.pool.on.iter().filter(|&&id| self.pool.edits[id].entries.len() > 1).count();
            if !self.guessing && !verdict.counterexamples.is_empty() && wide >= 4 + self.schedule.starts as usize {
                self.start_afresh();
            }
        }
    }

    fn method(&self) -> &'static str {
        let edited = !self.pool.on.is_empty() || !self.guesser.settled.is_empty();
        match (self.guessing, edited, self.selector.solver_helped) {
            (true, false, _) => method::PRIOR,
            (true, true, false) => method::PRIOR_AND_IN_TURN,
            (true, true, true) => method::PRIOR_AND_RUN_CLAUSES,
            (false, _, false) => method::IN_TURN,
            (false, _, true) => method::RUN_CLAUSES,
        }
    }

    fn attempt(&self) -> Option<(&Table, f64)> {
        Some((&self.pool.table, self.pool.suite.failing_share()))
    }

    fn suspects(&self) -> Box<dyn Fn(View) -> bool + Sync + '_> {
        let (pool, given) = (&self.pool, &self.problem.given);
        Box::new(|view| pool.table.get(view) != given.get(view) && pool.suite.support(view) < 5)
    }

    fn save(&self) -> Value {
        let edit =
            |&id: &usize| json!((self.pool.edits[id].cost, self.pool.edits[id].entries.iter().collect::<Vec<_>>()));
        let settled =
            self.guesser.settled.iter().filter_map(|&view| Some(json!([1, [(view, self.pool.base.get(view)?)]])));
        settled.chain(self.pool.on.iter().map(edit)).collect()
    }

    fn restore(&mut self, saved: Value) {
        let edits: Vec<(u32, Vec<(View, Instruction)>)> = serde_json::from_value(saved).unwrap_or_default();
        let valid =
            |&(view, it): &(View, Instruction)| view.is_within(self.problem.top) && self.problem.allows(view, it);
        let edits =
            edits.into_iter().map(|(cost, entries)| Edit::of(entries.into_iter().filter(valid), cost.min(1000) as f32));
        let on = edits.map(|edit| self.pool.add(edit)).collect();
        self.pool.switch(on);
    }
}
