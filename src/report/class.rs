//! A whole class on one self-contained web page: the marks, and why each subtask was lost.

use super::diagnosis::diagnosis;
use super::replay::{data, frame, in_script};
use super::runs::{Locator, draw};
use super::scores::outcome;
use crate::control::Control;
use crate::document::Document;
use crate::jobs::{Marks, suspects};
use crate::sim::{reference, run};
use crate::verify::{Scope, Score, Subtask, Verdict};
use serde_json::{Value, json};

/// What to show of each subtask that `document` lost.
fn losses(document: &Document, name: &str, score: &Score, control: &Control) -> Vec<Value> {
    let lost: Vec<&Subtask> = score.subtasks.iter().filter(|subtask| subtask.maze.is_some()).collect();
    // The lines are ranked once, for the last class that is lost, which takes in most of the others.
    let Some(hardest) = lost.last() else { return Vec::new() };
    document.locate(control);
    let known = Verdict::failing(hardest.maze.into_iter().collect());
    let locator = Locator::new(document);
    let ranked = suspects(document, &Scope::from(hardest.class), &known, control).unwrap_or_default();
    let lines: Vec<String> = ranked.iter().take(5).map(|suspect| locator.quote(suspect.line)).collect();
    let loss = |subtask: &&Subtask| {
        let maze = subtask.maze.as_ref()?;
        let run = run(document.table(), maze);
        Some(json!({
            "class": subtask.class,
            "outcome": subtask.outcome,
            "diagnosis": diagnosis(&run, maze, reference::find_loop(document.table(), maze)),
            "maze": maze.to_string(),
            "grid": draw(&run),
            "suspects": lines,
            "replay": data(&[(name, document)], maze, true, control),
        }))
    };
    lost.iter().filter_map(loss).collect()
}

/// The rows of the page.
pub struct ClassPage(Vec<Value>);

impl ClassPage {
    /// The page, with `caveats` at its top.
    pub fn html(&self, caveats: &[String]) -> String {
        let data = json!({"frame": frame(), "rows": self.0, "caveats": caveats});
        let page = include_str!("class.html").replacen("/*SCRIPT*/", include_str!("class.js"), 1);
        page.replacen("/*CLASS*/", &in_script(&data), 1)
    }
}

/// The page for `all`. Each file that lost a subtask is read again, and `done` is called after each file.
pub fn class_page(all: &[Marks], control: &Control, done: &(dyn Fn() + Sync)) -> ClassPage {
    let each = Control { jobs: if all.len() > 1 { 1 } else { control.jobs }, warner: None, ..control.clone() };
    let row = |marks: &Marks| {
        let name = marks.path.display().to_string();
        let row = match &marks.score {
            Err(error) => json!({"name": name, "points": 0, "error": error, "cells": [], "losses": []}),
            Ok(score) => {
                let flawed = score.subtasks.iter().any(|subtask| subtask.maze.is_some());
                let document = flawed.then(|| Document::load(&marks.path, &each).ok()).flatten();
                let losses = document.map_or(Vec::new(), |document| losses(&document, &name, score, &each));
                let cells: Vec<Value> = score
                    .subtasks
                    .iter()
                    .map(|subtask| json!([subtask.class, subtask.points, outcome(subtask)]))
                    .collect();
                let same_as = marks.same_as.as_ref().map(|first| first.display().to_string());
                json!({"name": name, "points": score.points, "z_star": score.z_star, "same_as": same_as, "cells": cells, "losses": losses})
            }
        };
        done();
        row
    };
    ClassPage(control.each(all, row))
}
