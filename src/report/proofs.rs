//! What a proof shows of a table, why there is none, and the report of `check` on one.

use super::runs::Locator;
use super::text::{Report, count};
use crate::control::Control;
use crate::document::Document;
use crate::engine::Status;
use crate::proof::{Claim, Correctness, Refusal};
use crate::prove::Meaning;
use crate::sim::Outcome;
use crate::verify::{Evidence, Likeness, Scope, Score, Verdict, compare_walks};
use serde_json::json;
use std::collections::BTreeSet;

/// The step bound if `evidence` is a proof, and otherwise why there is none. A table that has a step bound
/// and is only tested came from a submission that sets another table each time.
pub(super) fn grounds(
    evidence: Option<Evidence>,
    step_bound: Option<u32>,
    unproved: Option<&str>,
) -> (Option<u32>, Option<&str>) {
    match evidence {
        Some(Evidence::Proved) => (step_bound, None),
        Some(Evidence::Tested) if step_bound.is_some() => (None, Some("the submission's table differs between runs")),
        Some(Evidence::Tested) => (None, unproved),
        None => (None, None),
    }
}

impl Report {
    pub(super) fn grounds(&mut self, evidence: Option<Evidence>, step_bound: Option<u32>, unproved: Option<&str>) {
        let (step_bound, unproved) = grounds(evidence, step_bound, unproved);
        if let Some(steps) = step_bound {
            self.say(format!("No run takes more than {}.", count(steps, "step")));
        }
        if let Some(reason) = unproved {
            self.say(format!("There is no proof: {reason}."));
        }
        self.set("step_bound", step_bound);
        self.set("unproved", unproved);
    }

    /// Sets the evidence of all these scores together, and returns it as a word. A subtask without points
    /// has a failing maze, which leaves nothing to prove.
    pub(super) fn scores_evidence(&mut self, scores: &[&Score]) -> &'static str {
        let earning = || scores.iter().flat_map(|score| &score.subtasks).filter(|it| it.evidence.is_some());
        let proved = earning().count() > 0 && earning().all(|it| it.evidence == Some(Evidence::Proved));
        let mut all = earning().map(|it| grounds(it.evidence, it.step_bound, it.unproved.as_deref()));
        if proved {
            self.set("step_bound", all.filter_map(|it| it.0).max());
        } else {
            self.set("unproved", all.rfind(|it| it.1.is_some()).map(|it| it.1));
        }
        let word = if proved { "proved" } else { "tested" };
        self.set("evidence", word);
        word
    }

    /// For a table that is proved right: what its colours mean, and which of its lines no run can use.
    pub(super) fn understanding(&mut self, document: &Document, verdict: &Verdict) {
        let meanings = verdict.meanings();
        for phase in meanings.chunk_by(|one, next| one.phase == next.phase) {
            self.say(format!("\nIn the {}, away from the start, the goal and the robot:", phase[0].phase));
            for Meaning { colour, meaning, .. } in phase {
                self.say(format!("  {colour:>2}  {meaning}"));
            }
        }
        self.set("colours", meanings);
        let views = || document.table().entries().map(|entry| entry.0);
        let unused_entries = views().filter(|&view| !verdict.may_read(view)).count();
        let (unread, all) = (count(unused_entries, "entry"), count(document.table().len(), "entry"));
        self.say(format!("\nOf the table's {all}, {unread} cannot be read by any run."));
        self.set("unused_entries", unused_entries);
        let locator = Locator::new(document);
        if locator.knows_lines() {
            let mut unused: BTreeSet<usize> = match document.rule_file() {
                Some(file) => file.rules.iter().map(|rule| rule.line + 1).collect(),
                None => views().filter_map(|view| locator.line(view)).collect(),
            };
            for line in views().filter(|&view| verdict.may_read(view)).filter_map(|view| locator.line(view)) {
                unused.remove(&line);
            }
            self.say(if unused.is_empty() { "No line is shown to be unused." } else { "No run can use:" });
            for &line in &unused {
                self.say(format!("  {}", locator.quote(line)));
            }
            self.set("unused", unused);
        }
    }

    /// Adds whether two tables make the same moves on the mazes of `scope`, or a maze on which they do not.
    pub fn compare_walks(&mut self, old: &Document, new: &Document, scope: &Scope, control: &Control) {
        match compare_walks(old.table(), new.table(), scope, control) {
            Likeness::Alike(evidence) => {
                let is_proved = evidence == Evidence::Proved && !old.varies() && !new.varies();
                let mazes = if is_proved { "every maze of" } else { "every maze tried in" };
                self.say(format!("They walk alike on {mazes} {}.", scope.name()));
                self.set("alike", true);
                self.set("alike_evidence", if is_proved { Evidence::Proved } else { Evidence::Tested });
            }
            Likeness::Apart(maze, moves) => {
                self.say(format!("Their walks part after {} on this maze, the smallest found:", count(moves, "move")));
                self.text += &maze.to_string();
                self.set("alike", false);
                self.set("counterexample", json!({"maze": maze.to_string(), "moves": moves}));
            }
            Likeness::Unknown => self.say("The search for a maze on which their walks part was stopped."),
        }
    }

    /// What the checker made of `claim`, with the proof in `certificate`.
    pub fn of_correctness(certificate: &Correctness, claim: Claim, checked: Result<u32, Refusal>) -> Report {
        let earns = if claim.outcome == Outcome::Pass { "passes" } else { "earns at least `partial` on" };
        let (z_star, class) = (certificate.table().z_star(), format!("{}{}", claim.class, claim.task.suffix()));
        let mut report = match checked {
            Ok(_) => Report::new(
                Status::Ok,
                format!("ok, proved: the table has Z* = {z_star}, and it {earns} every maze of the class {class}.\n"),
            ),
            Err(refusal @ (Refusal::TooLarge | Refusal::Stopped)) => {
                return Report::new(Status::Undecided, format!("undecided: {refusal}.\n"));
            }
            Err(refusal) => {
                let claimed = certificate.claim().class;
                let cause = match refusal {
                    Refusal::Malformed(_) if claimed != claim.class => format!("it is only for the class {claimed}"),
                    refusal => refusal.to_string(),
                };
                let why = format!("this is no proof that the table {earns} the class {class}; {cause}");
                let mut report = Report::new(Status::Failed, format!("failed: {why}.\n"));
                report.set("diagnosis", why);
                return report;
            }
        };
        report.grounds(Some(Evidence::Proved), checked.ok(), None);
        report.set("evidence", Evidence::Proved);
        report.spell_out(claim.task);
        report.set("class", claim.class);
        report.set("outcome", claim.outcome);
        report.set("z_star", z_star);
        report
    }
}
