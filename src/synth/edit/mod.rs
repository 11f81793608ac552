//! The editor: mends a table that is nearly right, for `fill`, `repair` and `minimize`.
//!
//! Each round, scouts find fixes for a few failing mazes, the fixes join the pool, and Z3 chooses
//! from the pool. Early rounds take only fixes that explain many failures, since an edit that
//! passes by luck hides the real fault.

mod corpus;
mod fix;
mod guess;
mod hunches;
mod mend;
mod pool;
mod regions;
mod scout;
mod strays;
mod targets;
mod tweaks;
mod widen;

use super::prior::{Example, Prior};
use super::problem::Problem;
use super::proposer::{Method, Proposal, Proposer};
use super::refute::refute;
use crate::control::{Control, Random};
use crate::mazes::{mutate, shrink, training};
use crate::model::{Instruction, Maze, Table, View};
use crate::rules::Tweak;
use crate::sim::Outcome;
use crate::verify::{Scope, Verdict};
use corpus::WEIGHT;
use fix::Edit;
use guess::passes;
use pool::{Pool, Pooled};
use rand::seq::IndexedRandom;
use regions::Regions;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use strays::stray;
use tweaks::Stated;

const MOST_MAZES: usize = 6000;

pub struct Editor<'a> {
    problem: &'a Problem,
    scope: &'a Scope,
    control: &'a Control,
    random: Random,
    /// Whether the prior fills the missing entries before any edit is made.
    guessing: bool,
    examples: Vec<Example>,
    prior: Prior,
    pool: Pool,
    regions: Regions,
    /// If the table has any, two fresh starts in three make rule edits that respect them.
    symmetries: Vec<Vec<u8>>,
    /// The given table as rules, once they are known.
    stated: Option<Stated>,
    /// Whether the given table fails nearly every maze.
    wrecked: bool,
    /// Whether its faults seem to be many single entries. That is believed until the first fresh start.
    scattered: bool,
    /// The hunches that are left, once they are ranked.
    hunches: Option<Vec<Edit>>,
    /// The entries that edits had set when the base was last replaced.
    settled: FxHashSet<View>,
    /// For each trial, how often it was a target.
    visits: FxHashMap<usize, u32>,
    /// The rounds since the last fresh start, and since the fewest failures.
    age: u32,
    stalled: u32,
    fewest: usize,
    starts: u32,
    /// The highest age at which the given table was studied.
    studied: u32,
}

impl<'a> Editor<'a> {
    pub fn new(problem: &'a Problem, guessing: bool, scope: &'a Scope, control: &'a Control) -> Editor<'a> {
        let mut random = control.random(0xed17 + u64::from(guessing));
        let entries: Vec<Example> = problem
            .given
            .entries()
            .filter(|entry| entry.0.can_occur() && !problem.no_prior)
            .map(|(view, it)| (view, it, 1.0))
            .collect();
        let mut pool = Pool::new(problem.given.clone(), problem.top, control);
        pool.add_mazes(if scope.only { Vec::new() } else { training(scope.class, 1200, &mut random) });
        pool.add_mazes(scope.mazes.iter().take(1000).copied());
        let (mut read, unread): (Vec<Example>, Vec<Example>) =
            entries.iter().partition(|example| pool.corpus.readers(example.0).is_some());
        // The prior would learn a stray entry by heart, and then never doubt it.
        read.retain(|example| guessing || stray(&problem.given, example.0).is_none());
        let examples: Vec<Example> = read
            .iter()
            .take(12_000)
            .chain(unread.choose_multiple(&mut random, if scope.only { 600 } else { 16_000 }))
            .copied()
            .collect();
        let prior = Prior::train(
            examples.clone(),
            passes(scope),
            problem.top,
            &problem.palette,
            problem.advice.clone(),
            &mut random,
        );
        let stated =
            problem.rules.as_ref().filter(|_| !guessing).and_then(|rules| Stated::new(rules.0.clone(), &problem.given));
        let (regions, settled, visits) = Default::default();
        let mut editor = Editor {
            problem,
            scope,
            control,
            random,
            guessing,
            examples,
            prior,
            pool,
            regions,
            symmetries: Vec::new(),
            stated,
            wrecked: false,
            scattered: false,
            hunches: None,
            settled,
            visits,
            age: 0,
            stalled: 0,
            fewest: usize::MAX,
            starts: 0,
            studied: 0,
        };
        editor.wrecked = !guessing && editor.failing_share() > 0.8;
        if guessing {
            editor.guess(Vec::new());
        }
        if guessing && !scope.only {
            editor.reguess();
        }
        editor
    }

    /// Whether an edit, and not the input or the prior, gave `view` its entry.
    pub fn edited(&self, view: View) -> bool {
        self.settled.contains(&view) || self.pool.editor(view).is_some()
    }

    /// The share of the failing runs that end in `outcome`.
    pub fn share_failing(&self, outcome: Outcome) -> f64 {
        self.pool.corpus.trials.iter().filter(|trial| trial.outcome == outcome).count() as f64
            / self.pool.corpus.failures().max(1) as f64
    }

    /// Whether the faults are many and small, so that no one edit need explain most failures.
    fn by_entries(&self) -> bool {
        self.guessing || self.scattered
    }

    fn failing_share(&self) -> f64 {
        self.pool.corpus.failures() as f64 / self.pool.corpus.trials.len().max(1) as f64
    }

    /// The edits in force that are changes to the rules which state the table.
    pub fn tweaks(&self) -> Vec<Tweak> {
        self.pool.on.iter().filter_map(|&id| self.pool.edits[id].tweak.clone()).collect()
    }

    fn round(&mut self) {
        let mut changed = !self.guessing && self.correct_strays();
        self.study();
        let targets = self.targets();
        let least_share = if self.by_entries() {
            0.0
        } else {
            [0.9, 0.5, 0.15, 0.05].get(self.age.saturating_sub(self.starts.min(3)) as usize).copied().unwrap_or(0.0)
        };
        changed |= self.mend(&targets, None, least_share);
        if self.wrecked && !self.scattered && self.studied >= 2 && self.failing_share() > hunches::NEARLY_MENDED {
            self.follow_hunches();
            changed = true;
        }
        if changed && !self.guessing {
            self.narrow();
            self.pool.drop_needless(self.pool.on.iter().copied().collect(), self.control);
        }
        if !self.pool.edits.is_empty() {
            self.pool.choose(self.control);
        }
        for &trial in targets.iter().filter(|_| least_share == 0.0) {
            let trial = &mut self.pool.corpus.trials[trial];
            trial.weight += if trial.passed() { 0 } else { trial.weight.min(4 * WEIGHT) };
        }
        let failures = self.pool.corpus.failures();
        self.stalled = if failures * 10 < self.fewest.saturating_mul(9) { 0 } else { self.stalled + 1 };
        self.fewest = if self.stalled == 0 { failures } else { self.fewest };
        self.age += 1;
        if self.stalled > 8 + 4 * self.starts && failures > 0 {
            self.start_afresh();
        } else if self.guessing && changed && self.pool.on.len() >= 3 {
            self.reguess();
        }
    }

    /// Takes back every edit. The mazes stay, and the ones that were hard keep some of their weight.
    fn start_afresh(&mut self) {
        self.age = 0;
        self.stalled = 0;
        self.fewest = usize::MAX;
        self.starts += 1;
        self.scattered = false;
        for trial in &mut self.pool.corpus.trials {
            trial.weight = trial.weight.min(3 * WEIGHT);
        }
        for visits in self.visits.values_mut() {
            *visits = (*visits).min(1);
        }
        if self.guessing {
            self.guess(Vec::new());
        } else {
            self.pool.rebase(self.problem.given.clone());
        }
    }

    /// Mazes that no choice of the free entries can pass, if the simulator can soon show that.
    fn refuted(&mut self) -> Option<Vec<Maze>> {
        let corpus = &self.pool.corpus;
        let mut failing = corpus.sorted(&corpus.failing).map(|trial| &corpus.trials[trial]);
        let hopeless = failing.find(|trial| trial.reads.iter().all(|&view| self.problem.is_frozen(view)));
        hopeless.map(|trial| vec![trial.maze]).or_else(|| {
            let mut hard: Vec<_> =
                corpus.trials.iter().filter(|trial| trial.weight > WEIGHT && self.stalled % 3 == 2).collect();
            hard.sort_by_key(|trial| (std::cmp::Reverse(trial.weight), trial.maze.bulk()));
            let mazes: Vec<Maze> = hard
                .iter()
                .map(|trial| trial.maze)
                .chain(corpus.order.iter().map(|&trial| corpus.trials[trial].maze))
                .collect();
            (!hard.is_empty()).then(|| refute(self.problem, &mazes, 10 * mend::BUDGET))?
        })
    }
}

impl Proposer for Editor<'_> {
    fn propose(&mut self) -> Proposal {
        if self.pool.corpus.failures() > 0 {
            if let Some(mazes) = self.refuted() {
                return Proposal::Refuted(mazes);
            }
            self.round();
        }
        if self.pool.corpus.failures() > 0 { Proposal::Working } else { Proposal::Table(self.pool.table.clone()) }
    }

    /// Besides the counterexamples, keeps variants of them, which show what the failure depends
    /// on, and mazes for the views that no kept maze reads, which guard those against edits.
    fn learn(&mut self, verdict: &Verdict) {
        let Pool { table, corpus, runners, .. } = &mut self.pool;
        let mut mazes = verdict.counterexamples.clone();
        if !self.scope.only && corpus.trials.len() < MOST_MAZES {
            let (runner, class) = (&mut runners[0], self.scope.class);
            runner.forget();
            let mut fails = |maze: &Maze| !self.control.stopped() && !runner.run(maze, |view| table.get(view)).passed();
            for maze in verdict.counterexamples.iter().filter(|maze| class.contains(maze)).take(16) {
                let (failing, passing): (Vec<Maze>, Vec<Maze>) =
                    (0..40).map(|_| mutate(maze, class, &mut self.random)).partition(&mut fails);
                mazes.extend(failing.iter().take(1).map(|variant| shrink(variant, class, &mut fails)));
                mazes.extend(failing.into_iter().take(3).chain(passing.into_iter().take(2)));
            }
            mazes.extend(
                verdict
                    .reached
                    .iter()
                    .filter(|(view, _)| corpus.readers(**view).is_none())
                    .map(|(_, &maze)| maze)
                    .take(150),
            );
        }
        let solved = corpus.failures() == 0;
        self.pool.add_mazes(mazes);
        if solved {
            (self.stalled, self.fewest) = (0, usize::MAX);
            self.age = self.age.min(1);
            // Rule upon rule suggests that an early one was lucky; the new mazes may show a better.
            let wide = self.pool.on.iter().filter(|&&id| self.pool.edits[id].entries.len() > 1).count();
            if !self.guessing && !verdict.counterexamples.is_empty() && wide >= 3 + self.starts as usize {
                self.start_afresh();
            }
        }
    }

    fn method(&self) -> Method {
        if self.guessing { Method::Guessing } else { Method::RunClauses }
    }

    fn attempt(&self) -> Option<(&Table, f64)> {
        Some((&self.pool.table, self.failing_share()))
    }

    fn suspects(&self) -> Box<dyn Fn(View) -> bool + Sync + '_> {
        Box::new(|view| self.pool.table.get(view) != self.problem.given.get(view) && self.pool.corpus.support(view) < 5)
    }

    fn save(&self) -> Value {
        let edit = |&id: &usize| (self.pool.edits[id].cost, self.pool.edits[id].entries.iter().collect::<Vec<_>>());
        let settled: Vec<_> = self
            .settled
            .iter()
            .filter_map(|&view| Some((view, self.pool.base.get(view)?)))
            .map(|entry| serde_json::json!([1, [entry]]))
            .collect();
        settled.into_iter().chain(self.pool.on.iter().map(|id| serde_json::json!(edit(id)))).collect()
    }

    fn restore(&mut self, saved: Value) {
        let edits: Vec<(u32, Vec<(View, Instruction)>)> = serde_json::from_value(saved).unwrap_or_default();
        let valid =
            |&(view, it): &(View, Instruction)| view.is_within(self.problem.top) && self.problem.allows(view, it);
        let on = edits
            .into_iter()
            .map(|(cost, entries)| {
                self.pool.add(Pooled {
                    entries: entries.into_iter().filter(valid).collect(),
                    cost: cost.min(1000),
                    tweak: None,
                })
            })
            .collect();
        self.pool.switch(on);
    }
}
