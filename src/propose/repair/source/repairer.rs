//! Edits of the source as a proposer. What it proposes has been compiled and run as it stands.

use super::search::SourceEdits;
use crate::control::Control;
use crate::document::Document;
use crate::engine::{Proposal, Proposer, Suspect, method};
use crate::model::Table;
use crate::propose::repair::candidates::Candidates;
use crate::propose::repair::localise::{Suspects, Targets};
use crate::propose::repair::pool::{Origin, Pool};
use crate::propose::repair::select::Selector;
use crate::source::edits::{Splice, spliced};
use crate::source::{Submission, Syntax};
use crate::verify::{Scope, Verdict};

/// With more edits than this, the source is more likely worked around than mended.
const MOST_EDITS: usize = 3;

pub struct SourceRepairer<'a> {
    submission: &'a Submission,
    control: &'a Control,
    top: u8,
    pool: Pool,
    targets: Targets<'a>,
    edits: SourceEdits<'a>,
    selector: Selector<'a>,
    proposed: Option<Submission>,
}

impl<'a> SourceRepairer<'a> {
    /// `known` are the counterexamples so far; no edit may raise Z\* above `top`.
    pub fn new(
        submission: &'a Submission,
        syntax: &'a Syntax,
        top: u8,
        scope: &'a Scope,
        known: &Verdict,
        control: &'a Control,
    ) -> SourceRepairer<'a> {
        let mut pool = Pool::new(submission.table.clone(), top.max(submission.table.z_star()), control);
        let mut targets = Targets::new(scope, control);
        pool.add_mazes(scope.training(control.settings.repair_mazes / 2, control));
        targets.learn(&mut pool, known);
        pool.barred.extend((submission.recording.violations > 0).then(Default::default));
        let edits = SourceEdits::new(submission, syntax, top, &pool, control);
        SourceRepairer {
            submission,
            control,
            top,
            pool,
            targets,
            edits,
            selector: Selector::new(control),
            proposed: None,
        }
    }

    fn chosen(&self) -> Vec<usize> {
        self.pool
            .on
            .iter()
            .filter_map(|&id| if let Origin::Source(index) = self.pool.edits[id].origin { Some(index) } else { None })
            .collect()
    }

    /// The changes to the text in the edits that are on.
    pub fn splices(&self) -> Vec<Splice> {
        self.chosen().into_iter().flat_map(|index| self.edits.tried[index].edit.splices.clone()).collect()
    }

    /// The lines that most likely hold the fault.
    pub fn suspect_lines(&self) -> Vec<Suspect> {
        self.edits.suspects(&if self.pool.suite.failures() == 0 { self.chosen() } else { Vec::new() })
    }

    /// The source with the edits that are on, if it really does what their deltas add up to.
    fn built(&mut self) -> Option<Submission> {
        let code = &self.submission.code;
        let bytes = spliced(&code.bytes, 0, &self.splices()).filter(|_| self.pool.on.len() <= MOST_EDITS)?;
        let built = Submission::of(code.with(bytes), self.control).ok();
        let built = built.filter(|built| built.recording.violations == 0 && built.table.z_star() <= self.top)?;
        let runner = &mut self.pool.runners[0];
        runner.forget();
        self.pool
            .suite
            .tests
            .iter()
            .all(|test| runner.run(&test.maze, |view| built.table.get(view)).passed())
            .then_some(built)
    }
}

impl Proposer for SourceRepairer<'_> {
    fn propose(&mut self) -> Proposal {
        if self.pool.suite.failures() > 0 || self.pool.barred.contains(&self.pool.on) {
            if self.edits.is_exhausted() || self.control.stopped() {
                return Proposal::Exhausted;
            }
            let offers = self.edits.offers(&self.pool, &Suspects { targets: Vec::new() });
            if offers.is_empty() {
                return Proposal::Working;
            }
            self.selector.try_on(&mut self.pool, &Default::default(), offers);
            self.selector.choose(&mut self.pool);
        }
        while self.pool.suite.failures() == 0 && !self.pool.barred.contains(&self.pool.on) && !self.control.stopped() {
            self.proposed = self.built();
            if let Some(built) = &self.proposed {
                return Proposal::Table(built.table.clone());
            }
            self.pool.barred.push(self.pool.on.clone());
            self.selector.choose(&mut self.pool);
        }
        if self.control.stopped() { Proposal::Exhausted } else { Proposal::Working }
    }

    fn learn(&mut self, verdict: &Verdict) {
        let before = self.pool.suite.tests.len();
        self.pool.barred.extend(self.proposed.take().map(|_| self.pool.on.clone()));
        self.targets.learn(&mut self.pool, verdict);
        if self.pool.suite.tests.len() > before {
            self.edits.learn(&self.pool, &verdict.counterexamples);
            self.selector.reconsider(&mut self.pool);
        }
    }

    fn method(&self) -> &'static str {
        match self.chosen().iter().any(|index| self.edits.synthesised.contains(index)) {
            true => method::SOURCE_CONDITION,
            false if self.selector.solver_helped => method::SOURCE_AND_Z3,
            false => method::SOURCE,
        }
    }

    fn document(&self) -> Option<Document> {
        self.proposed.clone().map(Document::of_submission)
    }

    fn attempt(&self) -> Option<(&Table, f64)> {
        Some((&self.pool.table, self.pool.suite.failing_share()))
    }
}
