//! Every edit that was ever worth a try, which of them are on, and what each maze has shown of them.
//!
//! No edit is final: Z3 chooses the whole set afresh against all the evidence.

use super::corpus::{Corpus, Trials};
use crate::control::Control;
use crate::model::{Instruction, Maze, Table, View};
use crate::rules::Tweak;
use crate::sim::Runner;
use crate::smt::{Demand, RunClause, cheapest};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// How many witnesses and failing runs a maze remembers.
const MEMORY: usize = 8;
/// How many of the edits that are off stay on offer to the solver, the newest ones.
const ON_OFFER: usize = 80;

#[derive(Clone)]
pub struct Pooled {
    pub entries: FxHashMap<View, Instruction>,
    pub cost: u32,
    /// The change to the table's rules that this stands for, if it is one.
    pub tweak: Option<Tweak>,
}

impl Pooled {
    pub fn entry(view: View, instruction: Instruction, cost: f32) -> Pooled {
        Pooled { entries: [(view, instruction)].into_iter().collect(), cost: cost.round() as u32, tweak: None }
    }
}

#[derive(Default)]
struct Record {
    witnesses: Vec<Vec<usize>>,
    /// The edits that a failing run used, and the views that it read.
    failures: Vec<(Vec<usize>, Vec<View>)>,
}

pub struct Pool {
    pub base: Table,
    /// The base with the edits that are on; of two on one entry, the later wins.
    pub table: Table,
    pub edits: Vec<Pooled>,
    pub on: BTreeSet<usize>,
    /// For each entry, the edits that would set it, in order.
    editors: FxHashMap<View, Vec<usize>>,
    pub corpus: Corpus,
    records: Vec<Record>,
    pub runners: Vec<Runner>,
}

impl Pool {
    pub fn new(base: Table, top: u8, control: &Control) -> Pool {
        let runners = (0..control.jobs).map(|_| Runner::new(top)).collect();
        Pool {
            table: base.clone(),
            base,
            edits: Vec::new(),
            on: BTreeSet::new(),
            editors: FxHashMap::default(),
            corpus: Corpus::new(top),
            records: Vec::new(),
            runners,
        }
    }

    /// Starts afresh from `base`, keeping the mazes.
    pub fn rebase(&mut self, base: Table) {
        let changed: Vec<View> = self
            .corpus
            .views(|_| true)
            .map(|read| read.0)
            .filter(|&view| base.get(view) != self.table.get(view))
            .collect();
        (self.table, self.base) = (base.clone(), base);
        (self.edits, self.on, self.editors) = Default::default();
        self.rerun_readers(&changed);
        self.records.fill_with(Record::default);
        for trial in 0..self.records.len() {
            self.record(trial);
        }
    }

    pub fn add_mazes(&mut self, mazes: impl IntoIterator<Item = Maze>) {
        let new = self.corpus.add(mazes);
        self.records.resize_with(self.corpus.trials.len(), Record::default);
        self.rerun(&new);
    }

    /// Adds an edit, switched off, and returns its number.
    pub fn add(&mut self, edit: Pooled) -> usize {
        let id = self.edits.len();
        for &view in edit.entries.keys() {
            self.editors.entry(view).or_default().push(id);
        }
        self.edits.push(edit);
        id
    }

    /// The edit that decides `view` now.
    pub fn editor(&self, view: View) -> Option<usize> {
        self.editors.get(&view)?.iter().rev().copied().find(|id| self.on.contains(id))
    }

    /// Whether the trial has passed with any set of edits since the last fresh start.
    pub fn ever_passed(&self, trial: usize) -> bool {
        !self.records[trial].witnesses.is_empty()
    }

    /// The costs of the edits that are on, plus the weights of the failing mazes.
    pub fn objective(&self) -> u32 {
        self.on.iter().map(|&id| self.edits[id].cost).sum::<u32>() + self.corpus.loss()
    }

    /// Switches just these edits on.
    pub fn switch(&mut self, on: BTreeSet<usize>) {
        let toggled: Vec<usize> = on.symmetric_difference(&self.on).copied().collect();
        self.on = on;
        let mut changed = Vec::new();
        for &view in toggled.iter().flat_map(|&id| self.edits[id].entries.keys()) {
            let answer = self.editor(view).map(|id| self.edits[id].entries[&view]).or(self.base.get(view));
            if answer != self.table.get(view) {
                self.table.set(view, answer);
                changed.push(view);
            }
        }
        self.rerun_readers(&changed);
    }

    /// Switches to `on` if that is no worse. Either way, the mazes remember what happened.
    pub fn attempt(&mut self, on: BTreeSet<usize>) -> bool {
        let before = self.on.clone();
        let objective = self.objective();
        self.switch(on);
        let kept = self.objective() <= objective;
        if !kept {
            self.switch(before);
        }
        kept
    }

    fn rerun_readers(&mut self, views: &[View]) {
        let mut trials = Trials::default();
        for readers in views.iter().filter_map(|&view| self.corpus.readers(view)) {
            trials.include(readers);
        }
        self.rerun(&self.corpus.sorted(&trials).collect::<Vec<_>>());
    }

    fn rerun(&mut self, trials: &[usize]) {
        self.corpus.rerun(trials, &self.table, &mut self.runners);
        for &trial in trials {
            self.record(trial);
        }
    }

    fn record(&mut self, number: usize) {
        let trial = &self.corpus.trials[number];
        let used: BTreeSet<usize> =
            trial.reads.iter().filter(|_| !self.on.is_empty()).filter_map(|&view| self.editor(view)).collect();
        let (record, used): (_, Vec<usize>) = (&mut self.records[number], used.into_iter().collect());
        if trial.passed() {
            record.witnesses.retain(|old| *old != used);
            record.witnesses.insert(0, used);
            record.witnesses.truncate(MEMORY);
        } else if !record.witnesses.is_empty() || !used.is_empty() {
            record.failures.retain(|old| old.0 != used);
            record.failures.insert(0, (used, trial.reads.clone()));
            record.failures.truncate(MEMORY / 2);
        }
    }

    /// Switches off each of `ids` that the mazes can do without, the dearest first.
    pub fn drop_needless(&mut self, mut ids: Vec<usize>, control: &Control) {
        ids.sort_by_key(|&id| std::cmp::Reverse(self.edits[id].cost));
        for id in ids.into_iter().take_while(|_| !control.stopped()) {
            self.attempt(self.on.iter().copied().filter(|&other| other != id).collect());
        }
    }

    /// Lets Z3 choose the edits. Where the simulator contradicts it, it gets the failing runs as
    /// clauses and chooses again.
    pub fn choose(&mut self, control: &Control) {
        for _ in 0..4 {
            let newest = (0..self.edits.len()).rev().filter(|id| !self.on.contains(id)).take(ON_OFFER);
            let costs: BTreeMap<usize, u32> =
                newest.chain(self.on.iter().copied()).map(|id| (id, self.edits[id].cost)).collect();
            let on_offer = |ids: &[usize]| ids.iter().all(|id| costs.contains_key(id));
            let mut demands = BTreeMap::new();
            for (record, trial) in self.records.iter().zip(&self.corpus.trials) {
                let clause = |(used, reads): &(Vec<usize>, Vec<View>)| {
                    let touching = reads.iter().filter_map(|view| self.editors.get(view)).flatten();
                    let missed: BTreeSet<usize> =
                        touching.copied().filter(|id| costs.contains_key(id) && !used.contains(id)).collect();
                    RunClause { used: used.clone(), missed: missed.into_iter().collect() }
                };
                let mut witnesses: Vec<Vec<usize>> =
                    record.witnesses.iter().filter(|ids| on_offer(ids)).cloned().collect();
                witnesses.sort_unstable();
                if !witnesses.is_empty() {
                    let failures = record.failures.iter().filter(|run| on_offer(&run.0)).map(clause).collect();
                    *demands.entry(Demand { witnesses, failures }).or_insert(0) += trial.weight;
                }
            }
            let Some(chosen) = cheapest(&costs, &demands, control) else { return };
            if self.attempt(chosen.into_iter().collect()) {
                return;
            }
        }
    }
}
