//! Reports of `fill`, `repair`, `minimize` and `explore`.

use super::checks::claim;
use super::runs::{Locator, describe, draw, squeezed};
use super::text::{Report, count};
use crate::document::Document;
use crate::engine::{Effort, Status, StopReason, Synthesis};
use crate::jobs::{Discovery, Exploration, Improvement, WrongStep, parting};
use crate::model::{Instruction, Maze, STEP_LIMIT};
use crate::sim::run;
use crate::verify::{Evidence, Scope};
use serde_json::json;

impl Report {
    fn effort(&mut self, effort: Effort) {
        let Effort { rounds, counterexamples, mazes, steps, solver_queries } = effort;
        self.say(format!(
            "Took {}, {} and {} to Z3; ran {}.",
            count(rounds, "round"),
            count(counterexamples, "counterexample"),
            count(solver_queries, "query"),
            count(mazes, "maze")
        ));
        self.set("rounds", rounds);
        self.set("counterexamples", counterexamples);
        self.set("mazes", mazes);
        self.set("steps", steps);
        self.set("solver_queries", solver_queries);
    }

    fn undecided(&mut self, reason: Option<&StopReason>, attempt: Option<&(Document, f64)>) {
        let reason = reason.unwrap_or(&StopReason::Exhausted);
        self.say(format!("undecided: {reason}. That does not show that there is no answer."));
        self.set("reason", reason.name());
        if let StopReason::PartlyCovered(covered) = reason {
            self.set("covered", covered);
        }
        if let Some((_, failing)) = attempt {
            self.say(format!(
                "The best attempt fails {:.2}% of the search's own mazes, and is not verified.",
                100.0 * failing
            ));
            self.set("failing_share", failing);
        }
    }

    /// Shows the first step on `maze` at which the two tables part, and the new one passing.
    fn parting(&mut self, old: &Document, new: &Document, maze: &Maze) {
        if let Some(WrongStep { number, step, .. }) = parting(old.table(), new.table(), maze) {
            let name = |it: Option<Instruction>| it.map_or("no entry".into(), |it| format!("`{it}`"));
            let (row, column) = step.position;
            self.say(format!(
                "\nIt first goes wrong at step {number}, at ({row},{column}), seeing {}:",
                describe(step.view)
            ));
            self.say(format!(
                "it has {}, and the repair has {}.",
                name(step.instruction),
                name(new.table().get(step.view))
            ));
            if let Some(rule) = Locator::new(old).rule(step.view) {
                self.say(format!("Rule: {rule}"));
            }
            self.set("first_wrong_step", json!({"step": number, "position": step.position, "view": step.view}));
        }
    }

    /// The result of `fill`, `repair` or `minimize` on `input`.
    pub fn of_synthesis(input: &Document, scope: &Scope, result: &Synthesis) -> Report {
        let mut report = Report::new(result.status, "");
        if let Some(maze) = &result.counterexample {
            report.say(format!("The table fails this {}x{} maze:", maze.height(), maze.width()));
            let outcome = report.failure(input, maze).outcome;
            report.set("outcome", (result.status != Status::Ok).then_some(outcome));
        }
        match (&result.answer, &result.certificate) {
            (Some(answer), _) => report.answer(input, answer, scope, result),
            (_, Some(_)) if result.doomed => {
                report.say("impossible: that run reads only given entries, which `fill` never changes. Use `repair`.");
            }
            (_, Some(certificate)) => {
                let steps = if scope.task.max_steps() < STEP_LIMIT { " or a higher `max-steps`" } else { "" };
                report.say(format!(
                    "impossible: {}. Allow more colours{steps}, or let `repair` change more.",
                    claim(certificate)
                ));
            }
            _ if result.status == Status::Failed => {
                report.say("failed: only a table that passes can be minimised. Repair it first, or use `improve`.")
            }
            _ => report.undecided(result.reason.as_ref(), result.attempt.as_ref()),
        }
        report.suspects(input, &result.suspects);
        report.effort(result.effort);
        report.set("class", scope.class);
        report.set("only", scope.only);
        report.set("z_star", result.answer.as_ref().unwrap_or(input).table().z_star());
        report
    }

    fn answer(&mut self, input: &Document, answer: &Document, scope: &Scope, result: &Synthesis) {
        if let Some((all, reached)) = result.changed {
            if let Some(maze) = &result.counterexample {
                self.parting(input, answer, maze);
            }
            if all == 0 && result.edits.is_empty() {
                self.say("The table needs no repair, and is unchanged.");
                self.set("rules", 0);
            } else {
                let read = if scope.only { String::new() } else { format!(", of which runs reached {reached}") };
                self.say(format!("\nThe change, to {}{read}:", count(all, "entry")));
                self.change(input, answer, scope, result);
            }
            if let Some(run) = result.counterexample.map(|maze| run(answer.table(), &maze)) {
                self.say(format!(
                    "\nThe same maze now:\n{}\n{} after {}\n",
                    draw(&run),
                    run.outcome,
                    count(run.steps, "step")
                ));
            }
            self.set("changed", all);
            self.set("changed_reached", (!scope.only).then_some(reached));
        }
        self.notes(&result.notes);
        self.set("points_before", result.points.map(|points| points.0));
        self.set("points", result.points.map(|points| points.1));
        let evidence = super::checks::evidence_for(answer, result.evidence);
        self.evidence(evidence, scope, answer.table().z_star());
        self.grounds(evidence, result.step_bound, result.unproved.as_deref());
        if let Some(from) = result.provenance {
            self.say(format!(
                "Entries: {} from the input, {} from the strategy, {} from the prior, {} from the search.",
                from.input, from.strategy, from.prior, from.solver
            ));
        }
        if !result.method.is_empty() {
            self.say(format!("Found by {}.", result.method));
            self.set("method", result.method);
        }
        self.set("provenance", result.provenance);
    }

    /// Shows the change in the form that `input` is written in.
    pub(super) fn change(&mut self, input: &Document, answer: &Document, scope: &Scope, result: &Synthesis) {
        if !result.edits.is_empty() {
            self.edits(input, &result.edits);
        } else if !self.lines(input, answer) {
            match &result.change {
                Some(change) => self.patches(change, input.table(), answer.table(), scope.task),
                None => self.say("  too many for a few rules; `pulisynth diff` describes them"),
            }
        }
    }

    fn notes(&mut self, notes: &[String]) {
        for note in notes {
            self.say(format!("{}{}", if note.starts_with(' ') { "  " } else { "" }, squeezed(note)));
        }
        self.set("notes", notes);
    }

    /// The result of `improve` on `input`.
    pub fn of_improvement(input: &Document, result: &Improvement) -> Report {
        let mut report = Report::new(result.status, "");
        if !result.edits.is_empty() {
            report.edits(input, &result.edits);
        }
        report.notes(&result.notes);
        report.say("\npoints  Z*  after");
        for stage in &result.stages {
            report.say(format!("{:>6}  {:>2}  {}", stage.points, stage.z_star, stage.stage));
        }
        report.set("stages", &result.stages);
        let before = result.stages.first().map(|stage| stage.points);
        report.set("points_before", before);
        match &result.answer {
            Some((_, score)) => {
                let cut_short = result.reason.as_ref().map_or(String::new(), |reason| format!(", before {reason}"));
                let from = before
                    .filter(|&before| before < score.points)
                    .map_or("no more were found".into(), |before| format!("up from {before}"));
                let evidence = report.scores_evidence(&[score]);
                report.say(format!(
                    "\nok, {evidence}: {} with Z* = {}; {from}{cut_short}.",
                    count(score.points, "point"),
                    score.z_star
                ));

                report.set("points", score.points);
                report.set("z_star", score.z_star);
                report.set("subtasks", &score.subtasks);
            }
            None => report.undecided(result.reason.as_ref(), None),
        }
        report.effort(result.effort);
        report
    }

    /// A table of strategies, with the best trade-offs marked.
    pub fn of_discoveries(status: Status, found: &[Discovery]) -> Report {
        let mut report = Report::new(status, "");
        let measures = |one: &Discovery| [u32::from(one.z_star), one.rules as u32, one.worst_steps];
        let is_best = |one: &Discovery| {
            !found
                .iter()
                .map(measures)
                .any(|other| other != measures(one) && other.iter().zip(measures(one)).all(|(a, b)| *a <= b))
        };
        if let Some(width) = found.iter().map(|one| one.name.len()).max() {
            report.say(format!("  {:width$}  Z*  rules  worst steps  evidence  found by", "strategy"));
            for one in found {
                let mark = if is_best(one) { '*' } else { ' ' };
                let evidence = if one.evidence == Some(Evidence::Proved) { "proved" } else { "tested" };
                report.say(format!(
                    "{mark} {:width$}  {:>2}  {:>5}  {:>11}  {evidence:8}  {}",
                    one.name, one.z_star, one.rules, one.worst_steps, one.method
                ));
            }
            report.say("* no other is as good in colours, rules and steps, and better in one");
        }
        for one in found {
            for difference in &one.differences {
                report.say(format!("{} {difference}.", one.name));
            }
        }
        let proved = found.iter().all(|one| one.evidence == Some(Evidence::Proved));
        report.set(
            "evidence",
            (status == Status::Ok).then_some(if proved { Evidence::Proved } else { Evidence::Tested }),
        );
        if status == Status::Ok {
            report.set("step_bound", found.iter().filter_map(|one| one.step_bound).max().filter(|_| proved));
            report.set("unproved", found.iter().find_map(|one| one.unproved.as_ref()));
        }
        report.set("z_star", found.iter().map(|one| one.z_star).min());
        let row = |one: &Discovery| json!({"name": one.name, "z_star": one.z_star, "rules": one.rules, "worst_steps": one.worst_steps, "evidence": one.evidence, "step_bound": one.step_bound, "unproved": one.unproved,  "method": one.method, "differences": one.differences, "best": is_best(one)});
        report.set("strategies", found.iter().map(row).collect::<Vec<_>>());
        report
    }

    /// The result of `explore`.
    pub fn of_exploration(scope: &Scope, result: &Exploration) -> Report {
        let mut report = Report::of_discoveries(result.status, &result.discoveries);
        match (&result.certificate, result.status) {
            (_, Status::Ok) => report.say(format!("ok: found {}.", count(result.discoveries.len(), "strategy"))),
            (Some(certificate), _) => report.say(format!("impossible: {}.", claim(certificate))),
            _ if result.discoveries.is_empty() => report.undecided(result.reason.as_ref(), result.attempt.as_ref()),
            _ => {
                report.say("There are fewer strategies than were asked for.");
                report.undecided(result.reason.as_ref(), None);
            }
        }
        if let Some(Discovery { name, z_star, rules, .. }) = &result.partial {
            report.say(format!(
                "On the way, {name}.rules earned `partial`, with Z* = {z_star} in {}.",
                count(*rules, "rule")
            ));
            report.set("partial", json!({"name": name, "z_star": z_star, "rules": rules}));
        }
        if scope.only {
            report.say("Only the given mazes count: nothing else was checked.");
        } else if scope.is_custom() {
            report.say(format!("Only the mazes of {} count.", scope.name()));
        }
        report.effort(result.effort);
        report.set("class", scope.class);
        report
    }
}
