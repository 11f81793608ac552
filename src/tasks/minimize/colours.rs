//! The moves that save a colour, in the order in which they are tried.

use super::afresh::in_one_colour;
use super::descent::Descent;
use super::shorter::distil;
use crate::document::Format;
use crate::engine::Answer;
use crate::error::Result;
use crate::model::{Class, Table};
use crate::propose::recolour::{Recolouring, Split, forced, without_stays};
use crate::propose::repair::Repairer;
use crate::sim::Outcome;
use crate::verify::points;

/// A table that recolouring may start from, with what earlier tries have shown.
struct Ancestor {
    table: Table,
    /// What was done to the table before, in words that lead into those for the recolouring.
    preface: &'static str,
    /// For each split, the highest Z\* that Z3 showed it cannot reach, and the patience of the last try.
    tried: [(u8, usize); 2],
}

/// What the tries at one Z\* have shown.
#[derive(Default)]
struct Findings {
    /// Whether Z3 showed that no recolouring of the best table saves a colour.
    proved: bool,
    /// The share of its mazes that the best forced merge failed, and its name.
    nearest: Option<(f64, String)>,
}

/// `was_slow` says that the input passed the step limit.
pub fn fewer(descent: &mut Descent, was_slow: bool) -> Result<()> {
    let control = descent.search.control;
    let mut ancestors = Vec::new();
    let mut findings = Findings::default();
    let mut started_over = false;
    'gains: while descent.top() > 1 {
        let top = descent.top();
        let direct = Some(without_stays(descent.best.table())).filter(|direct| *direct != *descent.best.table());
        let ancestor = |table, preface| Ancestor { table, preface, tried: Default::default() };
        ancestors.retain(|ancestor: &Ancestor| ancestor.preface.is_empty());
        ancestors.insert(0, ancestor(descent.best.table().clone(), ""));
        ancestors.extend(direct.map(|direct| ancestor(direct, "dropping the steps that only stay, then ")));
        findings = Findings::default();
        for patience in (0..16).map(|doublings| 1 << doublings) {
            // A merge can close the way to a better one, so earlier tables are tried again too.
            for ancestor in &mut ancestors {
                if recolour(descent, ancestor, patience)? {
                    continue 'gains;
                }
            }
            findings.proved = ancestors[0].tried[1].0 >= top - 1;
            if !std::mem::replace(&mut started_over, true) {
                in_one_colour(descent)?;
            }
            if descent.top() < top || top > 2 && force(descent, patience, &mut findings)? {
                continue 'gains;
            }
            if !descent.reduction.persist || control.stopped() {
                break;
            }
        }
        break;
    }
    let gained = descent.top() < descent.input.table.z_star();
    if gained && descent.reduction.format.is_some_and(|format| format != Format::Tbl) {
        distil(descent)?;
    }
    descent.notes.extend([outcome(descent, was_slow), outlook(descent, findings.proved)]);
    if let Some((failing, way)) = findings.nearest.filter(|_| descent.top() > 1) {
        descent.notes.push(format!("The nearest miss, {way}, still failed {:.2}% of its mazes.", 100.0 * failing));
    }
    Ok(())
}

/// Z\* and the score, before and after.
fn outcome(descent: &Descent, was_slow: bool) -> String {
    let class = descent.request.scope.class;
    let [before, after] = [descent.input.table.z_star(), descent.top()];
    let total = |outcome, z_star| {
        let counted = Class::ALL.into_iter().filter(|&other| other == class || class == Class::General);
        counted.map(|class| points(class, outcome, z_star)).sum::<u32>()
    };
    if descent.request.scope.only {
        return format!("Z* went from {before} to {after}.");
    }
    let subtask = if class == Class::General { String::new() } else { format!(" in the subtask {class}") };
    let old = total(if was_slow { Outcome::TooManySteps } else { Outcome::Pass }, before);
    format!("Z* went from {before} to {after}, and the score{subtask} from {old} to {}.", total(Outcome::Pass, after))
}

/// What is known about going lower.
fn outlook(descent: &Descent, proved: bool) -> String {
    let lower = descent.top().saturating_sub(1);
    if lower == 0 {
        "This is the class's floor: the path itself needs colour 1.".into()
    } else if proved {
        format!(
            "No recolouring of this walk, with colours split by action and by the colour replaced, has Z* = {lower}; another walk might."
        )
    } else if descent.search.control.stopped() {
        format!("Time ran out while looking for Z* = {lower}; nothing is known about it.")
    } else {
        format!("The search for Z* = {lower} was given up undecided; nothing is known about it.")
    }
}

/// Takes the first split that saves a colour, and returns whether one did.
fn recolour(descent: &mut Descent, ancestor: &mut Ancestor, patience: usize) -> Result<bool> {
    let control = descent.search.control;
    let top = descent.top();
    for (split, (ruled_out, tried)) in Split::ALL.into_iter().zip(&mut ancestor.tried) {
        if *ruled_out >= top - 1 || *tried >= patience || control.stopped() {
            continue;
        }
        let mut recolouring = Recolouring::new(&ancestor.table, top, split, &descent.mazes(3000), patience, control);
        let end = descent.search.solve(&format!("Z* = {top}: {split}"), &mut [&mut recolouring], 1000 * patience)?;
        *ruled_out = recolouring.ruled_out.max(*ruled_out);
        *tried = patience;
        if let Answer::Solved(found) = end {
            let heading = format!(
                "Z* = {} by {}{split}. In the colours of the table with Z* = {}:",
                found.table().z_star(),
                ancestor.preface,
                ancestor.table.z_star()
            );
            descent.adopt(*found, [heading].into_iter().chain(recolouring.legend()))?;
            return Ok(true);
        }
    }
    Ok(false)
}

/// Forces merges that nearly work, and lets the repairer mend what clashes. Returns whether it could.
fn force(descent: &mut Descent, patience: usize, findings: &mut Findings) -> Result<bool> {
    let control = descent.search.control;
    let top = descent.top();
    let ways = forced(descent.best.table(), descent.best.verdict());
    for (way, problem) in ways.into_iter().take(3 * patience).take_while(|_| !control.stopped()) {
        let mut repairer = Repairer::new(&problem, true, &descent.request.scope, control);
        descent.search.nearest = None;
        if let Answer::Solved(found) =
            descent.search.solve(&format!("Z* = {top}: {way}"), &mut [&mut repairer], 3 * patience)?
        {
            let note = format!(
                "Z* = {} by {way} and mending what clashed; higher colours moved down by one, and the walk may have changed.",
                found.table().z_star()
            );
            return descent.adopt(*found, [note]).map(|()| true);
        }
        let miss = descent.search.nearest.take().map(|attempt| (attempt.1, way));
        findings.nearest = miss.into_iter().chain(findings.nearest.take()).min_by(|a, b| a.0.total_cmp(&b.0));
    }
    Ok(false)
}
