//! Reports of `verify` and `check`.

use super::text::{Report, count};
use crate::control::Shard;
use crate::document::Document;
use crate::engine::Status;
use crate::error::Error;
use crate::jobs::Explanation;
use crate::model::{Maze, Task};
use crate::proof::{Certificate, Checked};
use crate::verify::{Evidence, Lint, Scope, Sweep, Verdict};
use serde_json::json;

impl Report {
    /// Says what an `ok` rests on.
    pub(super) fn evidence(&mut self, evidence: Option<Evidence>, scope: &Scope, z_star: u8) {
        let given = count(scope.mazes.len(), "given maze");
        let also = if scope.mazes.is_empty() { String::new() } else { format!(", and the {given}") };
        self.say(match evidence {
            _ if scope.only => format!(
                "ok, tested: Z* = {z_star}, and it passes the {given}. Only those count: nothing else was checked."
            ),
            Some(Evidence::Proved) => {
                format!("ok, proved: Z* = {z_star}, and it passes every maze of {}{also}.", scope.name())
            }
            _ => {
                format!("ok, tested: Z* = {z_star}, and it passes every maze tried in {}{also}.", scope.name())
            }
        });
        self.set("evidence", evidence);
        self.set("max_size", scope.max_size);
        self.set("generator", scope.supply.as_ref().map(|supply| supply.family.name()));
    }

    fn failed(&mut self, document: &Document, maze: &Maze) {
        self.status = Status::Failed;
        self.say(format!("failed on this {}x{} maze:", maze.height(), maze.width()));
        let outcome = self.failure(document, maze).outcome;
        self.set("outcome", outcome);
    }

    fn lint(&mut self, document: &Document, task: Task) {
        let lint = Lint::of(document.table(), task);
        self.say(format!(
            "Of the views that could occur, reached or not, {} are undefined and {} move into a wall.",
            lint.undefined, lint.into_wall
        ));
        self.set("static", lint);
        self.set("z_star", document.table().z_star());
    }

    /// The result of a search for failing mazes.
    pub fn of_verdict(document: &Document, scope: &Scope, verdict: &Verdict) -> Report {
        let mut report = Report::default();
        if let Some(maze) = verdict.counterexamples.first() {
            report.failed(document, maze);
        } else if verdict.evidence.is_some() {
            report.status = Status::Ok;
            let evidence = evidence_for(document, verdict.evidence);
            report.evidence(evidence, scope, document.table().z_star());
            report.grounds(evidence, verdict.step_bound, verdict.unproved.as_deref());
        } else {
            report.say("undecided: no maze has failed, but the search was stopped too soon to mean anything.");
        }
        report.say(format!("Ran {} and {}.", count(verdict.mazes, "maze"), count(verdict.steps, "step")));
        if !scope.only && report.status == Status::Ok {
            let growth = if verdict.late_views == 0 {
                "that number has stopped growing".into()
            } else {
                format!("that number is still growing, by {} in the last half of the search", verdict.late_views)
            };
            if verdict.proof.is_none() && verdict.proofs_by_class.is_empty() {
                report.say(format!("Reached {}; {growth}.", count(verdict.reached.len(), "view")));
            }
            report.set("views", verdict.reached.len());
            report.set("views_growing", verdict.late_views > 0);
        }
        if let Some((steps, _)) = verdict.longest.filter(|_| report.status == Status::Ok) {
            report.say(format!("The longest run took {}.", count(steps, "step")));
            report.set("longest_run", steps);
        }
        report.lint(document, scope.task);
        report.set("class", scope.class);
        report.set("only", scope.only);
        report.set("mazes", verdict.mazes);
        report.set("steps", verdict.steps);
        report
    }

    /// The result of `explain`. A submission may have a `violation` of the protocol.
    pub fn of_explanation(
        document: &Document,
        violation: Option<&Error>,
        scope: &Scope,
        explanation: &Explanation,
    ) -> Report {
        let mut report = Report::default();
        match (violation, explanation.verdict.counterexamples.first()) {
            (Some(error), _) => {
                report = Report::new(Status::Failed, format!("failed before any maze: {error}\n"));
                report.set("diagnosis", error.to_string());
            }
            (None, Some(maze)) => report.failed(document, maze),
            (None, None) => {
                report = Report::of_verdict(document, scope, &explanation.verdict);
                if evidence_for(document, explanation.verdict.evidence) == Some(Evidence::Proved) {
                    report.understanding(document, &explanation.verdict);
                }
                return report;
            }
        }
        report.set("suspects", &explanation.suspects);
        report.suspects(document, &explanation.suspects);
        report.set("class", scope.class);
        report.set("z_star", document.table().z_star());
        report
    }

    /// The result of an exhaustive check. Without its table, a failing maze is shown but not run.
    pub fn of_sweep(document: Option<&Document>, sweep: &Sweep) -> Report {
        let mut report = Report::default();
        let (rows, columns) = sweep.task.max_size();
        let (height, width) = (sweep.size.0.min(rows), sweep.size.1.min(columns));
        let whole = sweep.shard == Shard::default();
        let part = if whole { String::new() } else { format!("shard {} of ", sweep.shard) };
        match (sweep.counterexample, document) {
            (Some(maze), Some(document)) => report.failed(document, &maze),
            (Some(maze), None) => {
                report = Report::new(Status::Failed, format!("failed on this maze:\n{maze}"));
                report.set("counterexample", json!({"maze": maze.to_string()}));
            }
            (None, _) if sweep.finished => {
                let proved = whole && sweep.covers_class() && !document.is_some_and(Document::varies);
                report.status = Status::Ok;
                report.say(format!(
                    "ok, {}: it passes {part}every maze of the class {} up to {height}x{width}{}.",
                    if proved { "proved" } else { "tested" },
                    sweep.class,
                    sweep.task.suffix()
                ));
                report.set("evidence", if proved { Evidence::Proved } else { Evidence::Tested });
                // Runs share their steps, so a sweep only knows that none passed the task's limit.
                report.set("step_bound", proved.then_some(sweep.task.max_steps()));
                report.set("unproved", (!proved).then_some("the sweep does not take in every run on the class"));
            }
            (None, _) => report.say(format!(
                "undecided: no failure so far, but {part}the mazes up to {height}x{width} are not all run."
            )),
        }
        report.say(format!(
            "Made {} and {}; a run stands for all mazes that agree on the cells that it saw.",
            count(sweep.runs, "run"),
            count(sweep.steps, "step")
        ));
        if let Some(document) = document {
            report.lint(document, sweep.task);
        }
        report.set("class", sweep.class);
        report.set_task(sweep.task);
        report.set("max_size", sweep.max_size);
        report.set(
            "exhaustive",
            json!({"size": format!("{height}x{width}"), "shard": sweep.shard.to_string(), "complete": sweep.finished}),
        );
        report.set("mazes", sweep.runs);
        report.set("steps", sweep.steps);
        report
    }

    /// What a certificate that has been confirmed shows.
    pub fn of_proof(certificate: &Certificate) -> Report {
        Report::new(Status::Impossible, format!("impossible: {}.\n", claim(certificate)))
    }

    /// What the checker made of a certificate.
    pub fn of_check(certificate: &Certificate, checked: &Checked) -> Report {
        let (status, text) = match checked {
            Checked::Confirmed(cases) => {
                (Status::Ok, format!("ok, proved in {}: {}.", count(cases, "case"), claim(certificate)))
            }
            Checked::Refuted(why) => (Status::Failed, format!("failed: the certificate is wrong; {why}.")),
            Checked::Undecided => (Status::Undecided, "undecided: the check did not finish, or the certificate has an open `?` whose options cannot all be listed.".into()),
        };
        let mut report = Report::new(status, text + "\n");
        report.set("evidence", (status == Status::Ok).then_some(Evidence::Proved));
        report.spell_out(certificate.task);
        report.set("class", certificate.class);
        report.set("max_colour", certificate.max_colour);
        report.set("mazes", certificate.mazes.len());
        report
    }
}

/// What the `evidence` for a table shows of the program: a proof for one random draw is only a test of it.
pub(super) fn evidence_for(document: &Document, evidence: Option<Evidence>) -> Option<Evidence> {
    if document.varies() { evidence.and(Some(Evidence::Tested)) } else { evidence }
}

pub fn claim(certificate: &Certificate) -> String {
    let subject = if certificate.is_unconditional() { "no table" } else { "no filling of the sketch" };
    let top = certificate.max_colour;
    format!(
        "{subject} with Z* ≤ {top} passes a set of {} in the class {}{}",
        count(certificate.mazes.len(), "maze"),
        certificate.class,
        certificate.task.suffix()
    )
}
