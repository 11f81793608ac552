//! A mended table, stated as a few more cases in the author's C++.
//!
//! The cases need only agree with the table on the views that runs reach, which is what makes them
//! short. A maze that they fail shows further views on which they must. If there are no such cases,
//! the calls are sent through the rules of the change, which are learnt from the same views.

use crate::control::Control;
use crate::document::Document;
use crate::engine::{Proposal, Proposer, method};
use crate::model::{Maze, Table, View};
use crate::rules::{Change, Palette};
use crate::sim::Runner;
use crate::smt::least_cover;
use crate::source::{Submission, Wish, rerouted, restate};
use crate::verify::Verdict;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// With more rules than this, the change is no repair to the source.
const MOST_RULES: usize = 60;

pub struct Restater<'a> {
    submission: &'a Submission,
    table: &'a Table,
    lines: &'a [RangeInclusive<usize>],
    control: &'a Control,
    palette: Palette,
    reached: BTreeSet<View>,
    /// Whether cases have been given up.
    by_rules: bool,
    proposed: Option<Submission>,
}

impl<'a> Restater<'a> {
    /// `table` passes, and its runs read `reached`. If any `lines` are given, only those are edited.
    pub fn new(
        submission: &'a Submission,
        table: &'a Table,
        palette: Palette,
        reached: BTreeSet<View>,
        lines: &'a [RangeInclusive<usize>],
        control: &'a Control,
    ) -> Restater<'a> {
        Restater { submission, table, lines, control, palette, reached, by_rules: false, proposed: None }
    }

    fn with_cases(&self) -> Option<Submission> {
        let wish = Wish { table: self.table, reached: &self.reached, lines: self.lines };
        restate(self.submission, &wish, &|costs, lists| least_cover(costs, lists, self.control), self.control)
    }

    fn with_rules(&self) -> Option<Submission> {
        let (old, views) = (self.submission, self.reached.iter().copied());
        let asks_was = old.recording.violations == 0;
        let change =
            Change::between(&old.table, self.table, views, self.palette.clone(), asks_was, MOST_RULES, self.control);
        let code = rerouted(old, &change, self.table).filter(|_| change.patches.len() <= MOST_RULES)?;
        Submission::of(code, self.control).ok().filter(|built| built.recording.violations == 0)
    }

    /// Makes the cases agree with the table on all that it reads on `mazes`.
    pub fn follow(&mut self, mazes: &[Maze]) {
        let mut runner = Runner::new(self.table.z_star(), self.control);
        for maze in mazes {
            runner.run(maze, |view| self.table.get(view).inspect(|_| _ = self.reached.insert(view)));
        }
    }
}

impl Proposer for Restater<'_> {
    fn propose(&mut self) -> Proposal {
        self.proposed = if self.by_rules { None } else { self.with_cases() };
        if self.proposed.is_none() && self.lines.is_empty() {
            (self.by_rules, self.proposed) = (true, self.with_rules());
        }
        self.proposed.as_ref().map_or(Proposal::Exhausted, |built| Proposal::Table(built.table.clone()))
    }

    fn learn(&mut self, verdict: &Verdict) {
        self.follow(&verdict.counterexamples);
    }

    fn method(&self) -> &'static str {
        method::GIVEN
    }

    fn document(&self) -> Option<Document> {
        self.proposed.clone().map(Document::of_submission)
    }

    fn suspects(&self) -> Box<dyn Fn(View) -> bool + Sync + '_> {
        Box::new(|view| self.proposed.as_ref().is_some_and(|built| built.table.get(view) != self.table.get(view)))
    }
}
