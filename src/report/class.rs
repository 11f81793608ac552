//! A whole class on one self-contained web page: the marks, and why each subtask was lost.

use super::diagnosis::diagnosis;
use super::replay::{data, frame, in_script};
use super::runs::{Locator, draw};
use super::scores::outcome;
use crate::control::Control;
use crate::document::Document;
use crate::jobs::{Marks, suspects};
use crate::model::{Maze, Task};
use crate::sim::{reference, run};
use crate::verify::{Scope, Score, Subtask, Verdict, smallest_like};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// What to show of each subtask that `document` lost.
fn losses(document: &Document, name: &str, score: &Score, within: &Scope, control: &Control) -> Vec<Value> {
    document.locate(control);
    let locator = Locator::new(document);
    // Subtasks that are lost on the very same maze share one ranking, which takes seconds.
    let mut ranked: BTreeMap<Maze, Vec<String>> = BTreeMap::new();
    let loss = |subtask: &Subtask| {
        let scope = Scope { class: subtask.class, ..within.clone() };
        let maze = smallest_like(subtask.maze.as_ref()?, document.table(), &scope, control);
        let lines = ranked.entry(maze).or_insert_with(|| {
            let (scope, known) = (within.whole(subtask.class), Verdict::failing(vec![maze]));
            let suspects = suspects(document, &scope, &known, control).unwrap_or_default();
            suspects.iter().take(5).map(|suspect| locator.quote(suspect.line)).collect()
        });
        let run = run(document.table(), &maze);
        Some(json!({
            "class": subtask.class,
            "outcome": subtask.outcome,
            "diagnosis": diagnosis(&run, &maze, reference::find_loop(document.table(), &maze)),
            "maze": maze.to_string(),
            "grid": draw(&run),
            "suspects": lines,
            "replay": data(&[(name, document)], &maze, control),
        }))
    };
    score.subtasks.iter().filter_map(loss).collect()
}

/// The rows of the page.
pub struct ClassPage {
    rows: Vec<Value>,
    task: Task,
}

impl ClassPage {
    /// The page, with `caveats` at its top.
    pub fn html(&self, caveats: &[String]) -> String {
        let (title, classes) = (self.task.title(), self.task.classes());
        let data = json!({"frame": frame(), "title": title, "classes": classes, "rows": self.rows, "caveats": caveats});
        let page = include_str!("class.html").replacen("/*THEME*/", include_str!("theme.css"), 1).replacen(
            "/*SCRIPT*/",
            include_str!("class.js"),
            1,
        );
        page.replacen("/*CLASS*/", &in_script(&data), 1)
    }
}

/// The page for `all`. Each file that lost a subtask is read again, and `done` is called after each file.
pub fn class_page(all: &[Marks], within: &Scope, control: &Control, done: &(dyn Fn() + Sync)) -> ClassPage {
    let each = Control { jobs: if all.len() > 1 { 1 } else { control.jobs }, warner: None, ..control.clone() };
    let row = |marks: &Marks| {
        let name = marks.path.display().to_string();
        let row = match &marks.score {
            Err(error) => json!({"name": name, "points": 0, "error": error, "cells": [], "losses": []}),
            Ok(score) => {
                let flawed = score.subtasks.iter().any(|subtask| subtask.maze.is_some());
                let document = flawed.then(|| Document::load(&marks.path, &each).ok()).flatten();
                let losses = document.map_or(Vec::new(), |document| losses(&document, &name, score, within, &each));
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
    ClassPage { rows: control.each(all, row), task: within.task }
}
