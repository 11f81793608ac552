//! A run, or two side by side, as one self-contained web page.

use super::change::changed_lines;
use super::runs::Locator;
use crate::control::Control;
use crate::document::Document;
use crate::model::{Maze, View};
use crate::rules::{MOST_RULES, RuleFile, recover_on};
use crate::sim::reference;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// How many turns of a loop are played.
const TURNS: u32 = 3;

/// The page that plays each titled table on `maze`.
pub fn replay(tables: &[(&str, &Document)], maze: &Maze, control: &Control) -> String {
    frame().replacen("/*DATA*/", &in_script(&data(tables, maze, control)), 1)
}

/// The page without its data.
pub fn frame() -> String {
    include_str!("replay.html")
        .replacen("/*STYLE*/", concat!(include_str!("theme.css"), include_str!("replay.css")), 1)
        .replacen("/*SCRIPT*/", include_str!("replay.js"), 1)
}

/// Inside a script element only `<` can end the data, so the user's text stays text.
pub fn in_script(data: &Value) -> String {
    data.to_string().replace('<', "\\u003c")
}

/// What the page plays. Of two tables, it shows the lines that differ too.
pub fn data(tables: &[(&str, &Document)], maze: &Maze, control: &Control) -> Value {
    let runs: Vec<Value> = tables.iter().map(|(title, document)| record(title, document, maze, control)).collect();
    let rows: Vec<Vec<bool>> =
        (0..maze.height()).map(|r| (0..maze.width()).map(|c| maze.is_free(r, c)).collect()).collect();
    let edit = match tables {
        [(_, old), (_, new)] => {
            Some((old.lines(), new.lines())).filter(|(old, new)| !old.is_empty() && !new.is_empty())
        }
        _ => None,
    };
    let edit: Vec<String> =
        edit.iter().flat_map(|(old, new)| changed_lines(old, new)).map(|line| line.to_string()).collect();
    json!({"task": maze.task().title(), "free": rows, "start": maze.start_position(), "runs": runs, "edit": edit})
}

fn record(title: &str, document: &Document, maze: &Maze, control: &Control) -> Value {
    let (run, mut steps) = reference::trace(document.table(), maze);
    let repeating = reference::find_loop(document.table(), maze);
    steps.truncate(repeating.map_or(usize::MAX, |it| (it.step - 1 + TURNS * it.period) as usize));

    let bytes: Vec<u8> =
        steps.iter().filter_map(|step| step.instruction).map(|it| (it.action as u8) << 5 | it.colour).collect();
    let (views, palette): (BTreeSet<View>, _) = (steps.iter().map(|step| step.view).collect(), document.palette());
    let locator = Locator::new(document);
    let rules: BTreeMap<String, String> = if locator.knows_lines() {
        views.iter().filter_map(|&view| Some((view.to_string(), locator.rule(view)?))).collect()
    } else {
        let list = recover_on(document.table(), views.iter().copied(), palette.clone(), control);
        let recovered = Document::of_file(RuleFile::of("rules", &list));
        let locator = Locator::new(&recovered);
        let named = |&view: &View| {
            Some((view.to_string(), format!("recovered from this run: {}", locator.rule(view)?.split_once(": ")?.1)))
        };
        views.iter().filter(|_| list.rules.len() <= MOST_RULES).filter_map(named).collect()
    };
    let arrows: Vec<Option<usize>> = (0..20).map(|colour| palette.direction(colour)).collect();
    json!({"title": title, "steps": BASE64_STANDARD.encode(bytes), "outcome": run.outcome, "cause": run.cause, "loop": repeating, "arrows": arrows, "rules": rules})
}
