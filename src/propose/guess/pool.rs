//! Every edit that was ever worth a try, which of them are on, and what each maze has shown of them.
//!
//! `table` is always `base` with the edits that are on, and the suite's runs are always of `table`.

use super::suite::{Suite, TestSet};
use crate::control::Control;
use crate::model::{Instruction, Maze, Table, View};
use crate::sim::Runner;
use crate::smt::{Demand, RunClause};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// How many witnesses and failing runs a maze remembers.
const MEMORY: usize = 8;
/// What a failing maze costs at first. That is above any one rule, so one failure justifies a rule.
pub const MAZE_WEIGHT: u32 = 40;

/// A change to the table, spelt out as entries.
#[derive(Clone)]
pub struct Edit {
    pub entries: FxHashMap<View, Instruction>,
    pub cost: u32,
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
    pub edits: Vec<Edit>,
    pub on: BTreeSet<usize>,
    /// For each entry, the edits that would set it, in order.
    editors: FxHashMap<View, Vec<usize>>,
    pub suite: Suite,
    records: Vec<Record>,
    pub runners: Vec<Runner>,
}

impl Pool {
    pub fn new(base: Table, top: u8, control: &Control) -> Pool {
        let runners = Runner::each(top, control);
        Pool {
            table: base.clone(),
            base,
            edits: Vec::new(),
            on: BTreeSet::new(),
            editors: FxHashMap::default(),
            suite: Suite::new(top, MAZE_WEIGHT),
            records: Vec::new(),
            runners,
        }
    }

    /// Starts afresh from `base`, keeping the mazes.
    pub fn rebase(&mut self, base: Table) {
        let changed: Vec<View> = self
            .suite
            .views(|_| true)
            .map(|read| read.0)
            .filter(|&view| base.get(view) != self.table.get(view))
            .collect();
        (self.table, self.base) = (base.clone(), base);
        (self.edits, self.on, self.editors) = Default::default();
        self.rerun_readers(&changed);
        self.forget_runs();
    }

    fn forget_runs(&mut self) {
        self.records.fill_with(Record::default);
        (0..self.records.len()).for_each(|test| self.record(test));
    }

    pub fn add_mazes(&mut self, mazes: impl IntoIterator<Item = Maze>) {
        let new = self.suite.add(mazes);
        self.records.resize_with(self.suite.tests.len(), Record::default);
        self.rerun(&new);
    }

    /// Adds an edit, switched off, and returns its number.
    pub fn add(&mut self, edit: Edit) -> usize {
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

    /// The costs of the edits that are on, plus the weights of the failing mazes.
    pub fn objective(&self) -> u32 {
        self.on.iter().map(|&id| self.edits[id].cost).sum::<u32>() + self.suite.loss()
    }

    /// The edits that are on, and `more`.
    pub fn with(&self, more: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        self.on.iter().copied().chain(more).collect()
    }

    /// Switches just these edits on.
    pub fn switch(&mut self, on: BTreeSet<usize>) {
        let toggled: Vec<usize> = on.symmetric_difference(&self.on).copied().collect();
        self.on = on;
        let mut changed = Vec::new();
        for &view in toggled.iter().flat_map(|&id| self.edits[id].entries.keys()) {
            let answer = self.editor(view).map_or(self.base.get(view), |id| Some(self.edits[id].entries[&view]));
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
        let mut tests = TestSet::default();
        for readers in views.iter().filter_map(|&view| self.suite.readers(view)) {
            tests.include(readers);
        }
        self.rerun(&self.suite.sorted(&tests).collect::<Vec<_>>());
    }

    fn rerun(&mut self, tests: &[usize]) {
        self.suite.rerun(tests, &self.table, &mut self.runners);
        for &test in tests {
            self.record(test);
        }
    }

    fn record(&mut self, number: usize) {
        let test = &self.suite.tests[number];
        let used: BTreeSet<usize> =
            test.reads.iter().filter(|_| !self.on.is_empty()).filter_map(|&view| self.editor(view)).collect();
        let (record, used): (_, Vec<usize>) = (&mut self.records[number], used.into_iter().collect());
        if test.passed() {
            record.witnesses.retain(|old| *old != used);
            record.witnesses.insert(0, used);
            record.witnesses.truncate(MEMORY);
        } else {
            record.failures.retain(|old| old.0 != used);
            record.failures.insert(0, (used, test.reads.clone()));
            record.failures.truncate(MEMORY);
        }
    }

    /// What the mazes have shown of the `offered` edits, each demand with the weight of its mazes.
    pub fn demands(&self, offered: &BTreeMap<usize, u32>) -> BTreeMap<Demand, u32> {
        let on_offer = |ids: &[usize]| ids.iter().all(|id| offered.contains_key(id));
        let clause = |(used, reads): &(Vec<usize>, Vec<View>)| {
            let touching = reads.iter().filter_map(|view| self.editors.get(view)).flatten();
            let missed: BTreeSet<usize> =
                touching.copied().filter(|id| offered.contains_key(id) && !used.contains(id)).collect();
            RunClause { used: used.clone(), missed: missed.into_iter().collect() }
        };
        let mut demands = BTreeMap::new();
        for (record, test) in self.records.iter().zip(&self.suite.tests) {
            let mut witnesses: Vec<Vec<usize>> = record.witnesses.iter().filter(|ids| on_offer(ids)).cloned().collect();
            witnesses.sort_unstable();
            if !witnesses.is_empty() {
                let failures = record.failures.iter().filter(|run| on_offer(&run.0)).map(clause).collect();
                *demands.entry(Demand { witnesses, failures }).or_insert(0) += test.weight;
            }
        }
        demands
    }
}
