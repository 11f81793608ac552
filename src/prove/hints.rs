//! Guesses the cues of a plan from real runs. A bad guess can only lose a proof.

use super::sample::{ByCell, Run, Step};
use crate::model::MAX_COLOUR;
use crate::proof::correct::cell::Heading;
use crate::proof::correct::plan::{Cue, Intent, Levels};
use crate::sorting::Sort;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// What the steps on the root show of where laps begin.
#[derive(Default)]
struct LapEvidence {
    /// The steps from when one level is finished until the next is entered.
    pauses: BTreeSet<Vec<Cue>>,
    /// Those taken while a level was unfinished.
    mid_level: FxHashSet<Cue>,
    /// For each step in a pause, a bit for each colour that other cells then had.
    clutter: FxHashMap<Cue, u32>,
}

impl LapEvidence {
    fn watch(&mut self, run: &Run, levels: Levels, cue_of: fn(Intent) -> Cue, root_retires: &[Cue]) {
        let levels = run.levels(levels);
        let mut visited: ByCell<bool> = [false; 256];
        let mut colours = [0; MAX_COLOUR as usize + 1];
        colours[0] = run.maze.free().count();
        let (mut deepest, mut unvisited, mut root) = (None, 0, 0);
        let mut pause = Vec::new();
        for (index, &Step { cell, intent }) in run.steps.iter().enumerate() {
            if levels[cell] > deepest && deepest.is_some() {
                self.pauses.insert(std::mem::take(&mut pause));
            }
            while deepest < levels[cell] {
                deepest = Some(deepest.map_or(0, |level| level + 1));
                unvisited += levels.iter().filter(|&&level| level == deepest).count();
            }
            unvisited -= usize::from(!std::mem::replace(&mut visited[cell], true));
            colours[intent.view.own() as usize] -= 1;
            if cell == root && unvisited > 0 {
                self.mid_level.insert(cue_of(intent));
            } else if cell == root {
                pause.push(cue_of(intent));
                let present = (0..colours.len()).filter(|&colour| colours[colour] > 0);
                *self.clutter.entry(cue_of(intent)).or_default() |= present.map(|colour| 1 << colour).sum::<u32>();
            }
            colours[intent.paint as usize] += 1;
            if cell == run.maze.goal() {
                return;
            }
            if cell == root && intent.is_among(root_retires) {
                root = run.steps[index + 1].cell;
            }
        }
    }
}

/// Steps on the root of which, if all goes well, each pause between two levels has exactly one, and the
/// rest of the search has none.
///
/// The shortest pauses have the least choice, so they choose first. Each takes the moment at which the maze
/// is tidiest, and of those the last. With `rotor`, a pause may be the one step on which the start turns
/// its arrow from its last child back to its first.
pub fn laps(runs: &[Run], levels: Levels, cue_of: fn(Intent) -> Cue, root_retires: &[Cue]) -> Vec<Cue> {
    let mut evidence = LapEvidence::default();
    for run in runs {
        evidence.watch(run, levels, cue_of, root_retires);
    }
    let mut pauses: Vec<Vec<Cue>> = evidence.pauses.into_iter().collect();
    pauses.order_by_key(Vec::len);
    let mut chosen = Vec::new();
    let ticks = |pause: &[Cue], chosen: &[Cue]| pause.iter().filter(|cue| chosen.contains(cue)).count();
    for pause in &pauses {
        let mut candidates: Vec<Cue> = pause.iter().rev().copied().collect();
        candidates.retain(|cue| !evidence.mid_level.contains(cue));
        candidates.order_by_key(|cue| evidence.clutter[cue].count_ones());
        for cue in candidates {
            if ticks(pause, &chosen) > 0 {
                break;
            }
            chosen.push(cue);
            if pauses.iter().any(|pause| ticks(pause, &chosen) > 1) {
                chosen.pop();
            }
        }
    }
    chosen
}

/// For a table that goes on searching after it has reached the goal: the repaints with which its clean-up
/// begins. Those are the first of a kind that is never followed by a visit to a new cell.
pub fn turns(runs: &[Run]) -> Vec<Cue> {
    let mut searching = FxHashSet::default();
    let mut endings = Vec::new();
    let mut searches_on = false;
    for run in runs {
        let mut visited: ByCell<bool> = [false; 256];
        let mut last_find = 0;
        for (index, step) in run.steps.iter().enumerate() {
            if !visited[step.cell] {
                searches_on |= visited[run.maze.goal()];
                (visited[step.cell], last_find) = (true, index);
            }
        }
        endings.push(run.steps.split_at(last_find));
    }
    if !searches_on {
        return Vec::new();
    }
    searching.extend(endings.iter().flat_map(|(search, _)| *search).map(|step| step.intent.repaint()));
    let novel = |steps: &[Step]| -> Vec<Cue> {
        steps.iter().map(|step| step.intent.repaint()).filter(|cue| !searching.contains(cue)).collect()
    };
    let mut endings: Vec<Vec<Cue>> = endings.iter().map(|it| novel(it.1)).filter(|it| !it.is_empty()).collect();
    // A rare step of the search can look like a turn, so the common ones are taken first.
    let mut runs_begun: FxHashMap<Cue, usize> = FxHashMap::default();
    for ending in &endings {
        *runs_begun.entry(ending[0]).or_default() += 1;
    }
    endings.order_by_key(|ending| Reverse(runs_begun[&ending[0]]));
    let mut turns = Vec::new();
    for ending in endings {
        if !ending.iter().any(|cue| turns.contains(cue)) {
            turns.push(ending[0]);
        }
    }
    turns
}

/// The kinds of repaint after which the robot has never come back to the cell, in these stretches of runs.
pub fn retiring<'a>(stretches: impl Iterator<Item = &'a [Step]>) -> Vec<Cue> {
    let (mut last, mut earlier) = (BTreeSet::new(), FxHashSet::default());
    for steps in stretches {
        let mut comes_back: ByCell<bool> = [false; 256];
        for step in steps.iter().rev() {
            if std::mem::replace(&mut comes_back[step.cell], true) {
                earlier.insert(step.intent.stroke());
            } else if step.intent.heading != Heading::Stop && step.intent.view.own() != step.intent.paint as i8 {
                last.insert(step.intent.stroke());
            }
        }
    }
    last.into_iter().filter(|cue| !earlier.contains(cue)).collect()
}

/// After how many levels the colours that new cells get repeat: 2 for colours that tell odd laps from even,
/// 3 for labels that count to three, 6 for both, and otherwise 1.
pub fn period(runs: &[Run], levels: Levels) -> u8 {
    let mut colours = [0u32; 6];
    for run in runs {
        let mut levels = run.levels(levels);
        for step in run.steps.iter().take_while(|step| step.cell != run.maze.goal()) {
            if let Some(level) = levels[step.cell].take().filter(|_| step.cell != 0) {
                colours[usize::from(level) % 6] |= 1 << step.intent.paint;
            }
        }
    }
    // Rare colours are not seen on every level, so it is enough that two levels share one.
    let repeats = |&period: &u8| (0..6).all(|level| colours[level] & colours[(level + usize::from(period)) % 6] != 0);
    [1, 2, 3].into_iter().find(repeats).unwrap_or(6)
}
