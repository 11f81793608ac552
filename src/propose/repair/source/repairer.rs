//! The search over edits of the source, as a proposer. What it proposes has been compiled and run as it stands.
//!
//! Edits in different places mostly add up, so the search joins them on the simulator alone. Of two
//! slips that hide each other, mending one still lowers the loss, and the other is found on top of it.

use super::judge::Judge;
use super::mutants::{Mutant, Mutants};
use crate::control::{Control, Random};
use crate::document::Document;
use crate::engine::{Proposal, Proposer, Request, Suspect, method};
use crate::model::Maze;
use crate::propose::repair::candidate::{Candidate, Subject};
use crate::propose::repair::parent::Parent;
use crate::propose::repair::search::{Edit, Edits, Search};
use crate::propose::repair::survey::Survey;
use crate::propose::repair::trial::Trial;
use crate::source::edits::Editor;
use crate::source::{Splice, Submission, Syntax, spliced};
use crate::verify::Verdict;
use rand::seq::IteratorRandom;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// With more edits than this, the source is more likely worked around than mended.
const MOST_EDITS: usize = 3;
/// An edit's bits, and those for each unit of its cost. A second edit costs more than most kinds differ.
const EDIT_BITS: f32 = 16.0;
const COST_BITS: f32 = 4.0;
/// The work of joining edits after each batch, and when joining begins; and of looking at one edit.
const BATCH_WORK: u64 = 10_000_000;
const FIRST_WORK: u64 = 150_000_000;
const EDIT_WORK: u64 = 100;

/// Joins the edits that have been run.
struct Joiner<'a> {
    mutants: Mutants<'a>,
    /// The candidates that have been built, and so are not wanted again.
    built: FxHashSet<u64>,
}

fn joined<'a>(mutants: impl IntoIterator<Item = &'a Mutant>) -> Candidate {
    let mut candidate = Candidate::default();
    for mutant in mutants {
        candidate.source.push(mutant.change.clone());
        candidate.edits += 1;
        candidate.bits += EDIT_BITS + COST_BITS * mutant.edit.cost;
    }
    candidate
}

impl Joiner<'_> {
    fn parts<'b>(&'b self, candidate: &'b Candidate) -> impl Iterator<Item = &'b Mutant> {
        candidate.source.iter().map(|change| &self.mutants.kept[change.number])
    }

    fn splices(&self, candidate: &Candidate) -> Vec<Splice> {
        self.parts(candidate).flat_map(|mutant| mutant.edit.splices.clone()).collect()
    }
}

impl Edits for Joiner<'_> {
    fn fixes(&mut self, parent: &Parent, trial: &mut Trial, random: &mut Random) -> Vec<Edit> {
        trial.charge(EDIT_WORK * (1000 + self.mutants.kept.len() as u64));
        if !self.mutants.may_join || !(1..MOST_EDITS).contains(&parent.candidate.edits) {
            return Vec::new();
        }
        let target = (0..parent.runs.len()).filter(|&run| parent.runs[run].loss.failed).take(4).choose(random);
        let is_apart =
            |other: &&Mutant| self.parts(parent.candidate).all(|part| part.edit.offset() != other.edit.offset());
        let with = |other| Edit { candidate: joined(self.parts(parent.candidate).chain([other])), target };
        self.mutants.kept.iter().filter(is_apart).map(with).collect()
    }

    fn simplifications(&mut self, parent: &Parent, _: &mut Trial, _: &mut Random) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for left_out in self.parts(parent.candidate) {
            let rest = || self.parts(parent.candidate).filter(|part| part.change.number != left_out.change.number);
            candidates.push(joined(rest()));
            // A likelier edit of the same place may do as well.
            let rivals = self.mutants.kept.iter().filter(|rival| rival.edit.offset() == left_out.edit.offset());
            candidates.extend(rivals.map(|rival| joined(rest().chain([rival]))));
        }
        candidates
    }

    fn admits(&mut self, candidate: &Candidate, _: &mut Trial) -> bool {
        let violations = self.mutants.submission.recording.violations;
        let mended: u32 =
            candidate.source.iter().map(|change| violations.saturating_sub(change.delta.violations)).sum();
        mended >= violations && !self.built.contains(&candidate.fingerprint())
    }
}

pub struct SourceRepairer<'a> {
    control: &'a Control,
    search: Search<'a>,
    joiner: Joiner<'a>,
    /// How many of the search's counterexamples the judge has seen.
    judged: usize,
    proposed: Option<(Candidate, Submission)>,
}

impl<'a> SourceRepairer<'a> {
    /// `subject` is the submission's table, with the highest colour that an edit may write.
    pub fn new(
        submission: &'a Submission,
        syntax: &'a Syntax,
        subject: &'a Subject<'a>,
        request: &'a Request,
        counterexamples: &[Maze],
        control: &'a Control,
    ) -> SourceRepairer<'a> {
        let (scope, mut trial) = (&request.scope, Trial::new(subject, control));
        let survey = Survey::new(&mut trial, scope, counterexamples, control);
        let (editor, judge) = (Editor::of(submission, syntax, &request.lines, control), Judge::of(&survey, &mut trial));
        let mutants = Mutants::new(submission, editor, subject.problem.top, judge, control);
        let mut search = Search::new(trial, Arc::new(survey), scope, control);
        search.restart(control.random(0x50c3), f32::INFINITY);
        SourceRepairer {
            control,
            search,
            joiner: Joiner { mutants, built: FxHashSet::default() },
            judged: 0,
            proposed: None,
        }
    }

    /// The lines that most likely hold the fault.
    pub fn suspect_lines(&self) -> Vec<Suspect> {
        let chosen = self.proposed.iter().flat_map(|(candidate, _)| &candidate.source);
        self.joiner.mutants.suspects(&chosen.map(|change| change.number).collect::<Vec<usize>>())
    }

    /// The source with the candidate's edits, if it really passes as their sum does.
    fn build(&mut self, candidate: &Candidate) -> Option<Submission> {
        self.joiner.built.insert(candidate.fingerprint());
        let Mutants { submission, top, .. } = self.joiner.mutants;
        let bytes = spliced(&submission.code.bytes, 0, &self.joiner.splices(candidate))?;
        let built = Submission::of(submission.code.with(bytes), self.control).ok()?;
        let passes = |maze: &Maze| crate::sim::run(&built.table, maze).outcome == crate::sim::Outcome::Pass;
        let mut mazes = self.search.working.iter().map(|graded| &graded.maze).chain(self.search.counterexamples());
        (built.recording.violations == 0 && built.table.z_star() <= top && mazes.all(passes)).then_some(built)
    }

    /// Shows the judge the counterexamples that are new.
    fn update_judge(&mut self) {
        let new = self.search.counterexamples()[self.judged..].to_vec();
        self.judged += new.len();
        for &maze in new.iter().take(4) {
            self.joiner.mutants.judge.add(maze, &self.search.survey, &mut self.search.trial);
        }
        if !new.is_empty() {
            self.joiner.mutants.regrade(&mut self.search.trial);
        }
    }
}

impl Proposer for SourceRepairer<'_> {
    fn propose(&mut self) -> Proposal {
        let (known, could_join) = (self.joiner.mutants.kept.len(), self.joiner.mutants.may_join);
        if !self.search.has_passers() {
            self.update_judge();
            if self.control.stopped() || !self.joiner.mutants.advance(&mut self.search.trial) {
                return Proposal::Exhausted;
            }
        }
        for mutant in &self.joiner.mutants.kept[known..] {
            self.search.offer(joined([mutant]));
        }
        let work = match (could_join, self.joiner.mutants.may_join) {
            (false, false) => 1,
            (false, true) => FIRST_WORK,
            (true, _) => BATCH_WORK,
        };
        let until = self.search.trial.work() + work;
        let Some(found) = self.search.run(&mut self.joiner, until) else { return Proposal::Working };
        let Some(built) = self.build(&found.candidate) else { return Proposal::Working };
        let table = built.table.clone();
        self.proposed = Some((found.candidate, built));
        Proposal::Table(table)
    }

    fn learn(&mut self, verdict: &Verdict) {
        self.proposed = None;
        for &maze in &verdict.counterexamples {
            self.search.learn(maze);
        }
    }

    fn method(&self) -> &'static str {
        let mut parts = self.proposed.iter().flat_map(|(candidate, _)| self.joiner.parts(candidate));
        if parts.any(|mutant| mutant.by_solver) { method::SOURCE_CONDITION } else { method::SOURCE }
    }

    fn document(&self) -> Option<Document> {
        self.proposed.as_ref().map(|(_, built)| Document::of_submission(built.clone()))
    }
}
