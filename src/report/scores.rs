//! Reports of `score`.

use super::text::Report;
use crate::engine::Status;
use crate::model::Class;
use crate::verify::{Evidence, Score, Subtask};
use serde_json::json;

impl Report {
    /// The scores of named tables: a line for each subtask if there is one table, else a row each.
    pub fn of_scores(scores: &[(String, Score)], csv: bool) -> Report {
        let mut report = Report::new(Status::Ok, "");
        match scores {
            _ if csv => report.score_records(scores),
            [] => {}
            [(_, score)] => report.subtasks(score),
            _ => report.score_rows(scores),
        }
        let table = |(name, score): &(String, Score)| json!({"table": name, "points": score.points, "z_star": score.z_star, "subtasks": score.subtasks});
        report.set("tables", scores.iter().map(table).collect::<Vec<_>>());
        report.set("evidence", Evidence::Tested);
        report.set("mazes", scores.iter().map(|score| score.1.mazes).sum::<u64>());
        report.set("steps", scores.iter().map(|score| score.1.steps).sum::<u64>());
        report
    }

    fn subtasks(&mut self, Score { points, z_star, subtasks, .. }: &Score) {
        for (number, subtask) in (1..).zip(subtasks) {
            let evidence = match subtask.evidence {
                None => "",
                Some(Evidence::Proved) => "  proved",
                Some(Evidence::Tested) => "  tested",
            };
            self.say(format!("{number}  {:9} {:15} {:>3}{evidence}", subtask.class, subtask.outcome, subtask.points));
        }
        self.say(format!("{:28} {points:>3}", format!("total, with Z* = {z_star}")));
        self.set("points", points);
        self.set("z_star", z_star);
        self.set("subtasks", subtasks);
    }

    fn score_rows(&mut self, scores: &[(String, Score)]) {
        let width = scores.iter().map(|score| score.0.chars().count()).fold(5, usize::max);
        self.say(format!("{:width$}  Z*  {}total", "table", Class::ALL.map(|class| format!("{class:19}")).concat()));
        for (name, Score { points, z_star, subtasks, .. }) in scores {
            let cell = |subtask: &Subtask| format!("{:>2} {:16}", subtask.points, subtask.outcome);
            let cells: String = subtasks.iter().map(cell).collect();
            self.say(format!("{name:width$}  {z_star:>2}  {cells}{points:>5}"));
        }
    }

    fn score_records(&mut self, scores: &[(String, Score)]) {
        let classes = Class::ALL.map(|class| format!("{class},{class}_points")).join(",");
        self.say(format!("table,z_star,{classes},points"));
        for (name, Score { points, z_star, subtasks, .. }) in scores {
            let fields: String =
                subtasks.iter().map(|subtask| format!("{},{},", subtask.outcome, subtask.points)).collect();
            self.say(format!("{},{z_star},{fields}{points}", csv_field(name)));
        }
    }
}

fn csv_field(name: &str) -> String {
    // A spreadsheet must not take a file's name for a formula.
    let guard = if name.len() > 1 && name.starts_with(['=', '+', '-', '@']) { "./" } else { "" };
    if name.contains([',', '"', '\n', '\r']) {
        format!("\"{guard}{}\"", name.replace('"', "\"\""))
    } else {
        format!("{guard}{name}")
    }
}
