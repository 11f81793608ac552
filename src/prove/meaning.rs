//! What each colour means, read off an invariant.
//!
//! The rows with one colour are split into a few kinds, such as those on the stack and those off it, and
//! whatever holds for all rows of a kind is put into words. Since the rows cover every cell at every
//! moment, that is true of every run. The start, the goal and the robot's own cell often have rules of
//! their own, so they are left out.

use crate::proof::correct::cell::{Cell, Side};
use crate::proof::correct::plan::{Phase, Walk};
use crate::proof::correct::{Argument, Rows};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// What a colour says of a cell in one phase of the run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Meaning {
    /// `search`, `last laps` or `clean-up`.
    pub phase: &'static str,
    /// The colour.
    pub colour: u8,
    /// It holds for every cell of that colour but the start, the goal and the robot's own.
    pub meaning: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Unvisited,
    OnStack,
    OnPath,
    Visited,
    Retired,
}

impl Kind {
    fn of(cell: &Cell) -> Kind {
        if cell.visit.exit.is_none() {
            Kind::Unvisited
        } else if cell.chains.on_path {
            Kind::OnPath
        } else if cell.visit.retired {
            Kind::Retired
        } else if cell.chains.on_stack {
            Kind::OnStack
        } else {
            Kind::Visited
        }
    }
}

/// The one answer that all cells give, if they agree.
fn shared<T: PartialEq>(cells: &[&Cell], ask: impl Fn(&Cell) -> T) -> Option<T> {
    let first = ask(cells[0]);
    cells.iter().all(|cell| ask(cell) == first).then_some(first)
}

fn pointing(cells: &[&Cell]) -> Option<String> {
    let name = |side: Side| ["west", "south", "east", "north"][side];
    let way_up = |cell: &Cell| cell.chains.entry.or(cell.visit.exit.filter(|&exit| cell.shape.is_parent(exit)));
    if let Some(side) = shared(cells, way_up).flatten() {
        return Some(format!("points {}, to its parent", name(side)));
    }
    let side = shared(cells, |cell| cell.visit.exit).flatten()?;
    let goes_down = cells.iter().all(|cell| cell.shape.is_child(side));
    Some(format!(
        "points {}, {}",
        name(side),
        if goes_down { "to the child that the robot went to" } else { "towards the robot" }
    ))
}

fn describe(kind: Kind, cells: &[&Cell], phase: &Phase) -> String {
    let has_laps = !phase.laps.is_empty();
    let state = match kind {
        Kind::Unvisited => return "not yet visited".into(),
        Kind::Retired => return "left for good".into(),
        Kind::OnPath => "on the path",
        Kind::OnStack => "on the way to the robot",
        Kind::Visited => match shared(cells, |cell| cell.clock.this_lap) {
            Some(true) if has_laps && phase.walk != Walk::Free => "finished in this lap",
            Some(true) if has_laps => "visited in this lap",
            Some(false) if has_laps => "waits for its turn in this lap",
            _ if !phase.searching => "visited, off the path",
            _ => "visited",
        },
    };
    pointing(cells).map_or(state.into(), |pointing| format!("{state}, {pointing}"))
}

/// For colours that are labels: those that the live parents of such cells can have.
fn parents(argument: &Argument, rows: &Rows, colour: u8) -> BTreeSet<u8> {
    let sets: BTreeSet<u32> = rows
        .iter()
        .filter(|(cell, _)| cell.colour == colour && cell.is_live() && !cell.has_robot() && !cell.clock.this_lap)
        .flat_map(|(cell, sets)| {
            cell.shape.free_sides().filter(|&side| cell.shape.is_parent(side)).map(|side| sets[side])
        })
        .collect();
    let faces = sets.iter().flat_map(|&set| &argument.sets[set as usize]).map(|&face| &argument.faces[face as usize]);
    faces.filter(|face| face.is_live() && !face.this_lap).map(|face| face.colour).collect()
}

pub fn meanings(argument: &Argument) -> Vec<Meaning> {
    let mut meanings = Vec::new();
    for (number, (cover, phase)) in argument.covers.iter().zip(&argument.plan.phases).enumerate() {
        let mut kinds: BTreeMap<u8, BTreeMap<Kind, Vec<&Cell>>> = BTreeMap::new();
        for (cell, _) in &cover.rows {
            if !cell.has_robot() && !cell.shape.is_start() && !cell.shape.is_goal() {
                kinds.entry(cell.colour).or_default().entry(Kind::of(cell)).or_default().push(cell);
            }
        }
        let name = if number == 0 {
            "search"
        } else if phase.searching {
            "last laps"
        } else {
            "clean-up"
        };
        for (colour, kinds) in kinds {
            let described: Vec<String> = kinds.iter().map(|(&kind, cells)| describe(kind, cells, phase)).collect();
            let mut meaning = described.join("; or ");
            let parents = Vec::from_iter(parents(argument, &cover.rows, colour));
            if let ([parent], true) = (&parents[..], phase.searching) {
                meaning += &format!("; between laps, its parents are {parent}");
            }
            meanings.push(Meaning { phase: name, colour, meaning });
        }
    }
    meanings
}
