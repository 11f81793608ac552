//! The moves that save a colour, in the order in which they are tried.

use super::afresh::{EVOLVED_TOP, evolved, in_one_colour};
use super::descent::Descent;
use super::merging::merged;
use super::shorter::distil;
use crate::control::Control;
use crate::document::{Document, Format};
use crate::engine::{Answer, Budget, Clock, Request, Synthesis, role};
use crate::error::Result;
use crate::model::{Class, Table};
use crate::propose::recolour::{Recolouring, Split, without_stays};
use crate::rules::Palette;
use crate::sim::Outcome;

/// A table that recolouring may start from, with what earlier tries have shown.
struct Ancestor {
    table: Table,
    /// What was done to the table before, in words that lead into those for the recolouring.
    preface: &'static str,
    /// For each split, the highest Z\* that Z3 showed it cannot reach, and the patience of the last try.
    tried: [(u8, usize); Split::ALL.len()],
}

/// What the tries at one Z\* have shown.
#[derive(Default)]
struct Findings {
    /// The finest split with which Z3 showed that no recolouring of the best table saves a colour.
    proved: Option<Split>,
    /// The share of its mazes that the best forced merge failed, and its name.
    nearest: Option<(f64, String)>,
}

/// One way to save a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Move {
    /// Keep the walk, and have Z3 recolour it.
    Recolour,
    /// Have Z3 find a new table with Z\* = 1.
    InOneColour,
    /// Evolve a new table in few colours.
    Evolve,
    /// Merge two colours of the table before the best, repair what breaks, and recolour that.
    MergeEarlier,
    /// Merge two colours, and repair what breaks.
    Merge,
}

/// The moves to try in order at this `patience`. Z3 only starts from nothing `at_first`.
fn plan(descent: &Descent, patience: usize, at_first: bool) -> Vec<Move> {
    let (scope, mut moves) = (&descent.request.scope, vec![Move::Recolour]);
    // The other moves may change the walk, and only know how to pass.
    if scope.partial {
        return moves;
    }
    if at_first && descent.reduction.enough <= 1 {
        moves.push(Move::InOneColour);
    }
    if descent.top() > EVOLVED_TOP && scope.is_custom() && patience == 1 {
        moves.push(Move::Evolve);
    }
    if descent.top() > scope.task.enough_colours() {
        moves.push(Move::MergeEarlier);
    }
    if descent.top() > 2 {
        moves.push(Move::Merge);
    }
    moves
}

/// `was_slow` says that the input passed the step limit.
pub fn fewer(descent: &mut Descent, was_slow: bool) -> Result<()> {
    let control = descent.search.control;
    let mut ancestors = Vec::new();
    let mut findings = Findings::default();
    let mut started_over = false;
    'gains: while descent.top() > descent.reduction.enough.max(1) {
        let top = descent.top();
        let direct = Some(without_stays(descent.best.table())).filter(|direct| *direct != *descent.best.table());
        let ancestor = |table, preface| Ancestor { table, preface, tried: Default::default() };
        ancestors.retain(|ancestor: &Ancestor| ancestor.preface.is_empty());
        ancestors.insert(0, ancestor(descent.best.table().clone(), ""));
        ancestors.extend(direct.map(|direct| ancestor(direct, "dropping the steps that only stay, then ")));
        for patience in (0..16).map(|doublings| 1 << doublings) {
            for next in plan(descent, patience, !started_over) {
                match next {
                    Move::Recolour => recolour_any(descent, &mut ancestors, patience, &mut findings)?,
                    Move::InOneColour => {
                        started_over = true;
                        in_one_colour(descent)?;
                    }
                    Move::Evolve => evolved(descent)?,
                    Move::MergeEarlier => merge_earlier(descent, &ancestors, patience)?,
                    Move::Merge => merge_best(descent, patience, &mut findings)?,
                }
                if descent.top() < top {
                    findings = Findings::default();
                    continue 'gains;
                }
            }
            if !descent.reduction.persist || descent.request.scope.partial || control.stopped() {
                break;
            }
        }
        break;
    }
    put_in_words(descent)?;
    descent.summary = vec![outcome(descent, was_slow), outlook(descent, findings.proved)];
    if let Some((failing, way)) = findings.nearest.filter(|_| descent.top() > 1) {
        descent.summary.push(format!("The nearest miss, {way}, still failed {:.2}% of its mazes.", 100.0 * failing));
    }
    Ok(())
}

fn merge_best(descent: &mut Descent, patience: usize, findings: &mut Findings) -> Result<()> {
    let table = descent.best.table().clone();
    let Some((found, name)) = merged(descent, &table, patience, &mut findings.nearest)? else { return Ok(()) };
    let note = format!(
        "Z* = {} by {name} and repairing what broke; higher colours moved down by one, and the walk may have changed.",
        found.table().z_star()
    );
    descent.adopt(found, [note])
}

/// A recolouring scrambles what the colours mean, after which no merge is a small fault. The table from
/// before it may merge to as few colours, with another walk, which may recolour further.
fn merge_earlier(descent: &mut Descent, ancestors: &[Ancestor], patience: usize) -> Result<()> {
    let Some(earlier) = ancestors.iter().find(|ancestor| ancestor.table.z_star() == descent.top() + 1) else {
        return Ok(());
    };
    let Some((found, _)) = merged(descent, &earlier.table, patience, &mut None)? else { return Ok(()) };
    let preface =
        "merging two colours of the earlier table, repairing what broke, dropping the steps that only stay, then ";
    let ancestor = Ancestor { table: without_stays(found.table()), preface, tried: Default::default() };
    recolour_any(descent, &mut [ancestor], patience, &mut Findings::default())
}

/// Finds short rules for the last gain, if it will be saved as rules or C++. This comes before any slow
/// search for the next gain, which may take all the time that is left.
fn put_in_words(descent: &mut Descent) -> Result<()> {
    let is_new = std::mem::replace(&mut descent.worded, descent.best.table().z_star()) > descent.top();
    if is_new && descent.reduction.format.is_some_and(|format| format != Format::Tbl) {
        distil(descent)
    } else {
        Ok(())
    }
}

/// Z\* and the score, before and after.
fn outcome(descent: &Descent, was_slow: bool) -> String {
    let (class, task) = (descent.request.scope.class, descent.request.scope.task);
    let [before, after] = [descent.input.table.z_star(), descent.top()];
    let total = |outcome, z_star| {
        let counted = Class::ALL.into_iter().filter(|&other| other == class || class == Class::General);
        counted.map(|class| task.points(class, outcome, z_star)).sum::<u32>()
    };
    if before == after && !was_slow && descent.reduction.enough > 1 {
        return format!("Z* stays at {after}.");
    } else if descent.request.scope.only || descent.request.scope.is_custom() {
        return format!("Z* went from {before} to {after}.");
    }
    let subtask = if class == Class::General { String::new() } else { format!(" in the subtask {class}") };
    let old = total(if was_slow { Outcome::TooManySteps } else { Outcome::Pass }, before);
    format!("Z* went from {before} to {after}, and the score{subtask} from {old} to {}.", total(Outcome::Pass, after))
}

/// What is known about going lower.
fn outlook(descent: &Descent, proved: Option<Split>) -> String {
    let lower = descent.top().saturating_sub(1);
    if lower == 0 && descent.request.scope.task.is_contest() {
        "This is the class's floor: the path itself needs colour 1.".into()
    } else if descent.top() <= descent.reduction.enough.max(1) {
        "No lower Z* was looked for.".into()
    } else if let Some(split) = proved {
        format!("No recolouring of this walk by {split} has Z* = {lower}, as Z3 proved; another walk might.")
    } else if descent.search.control.cut_short() {
        format!("Time ran out while looking for Z* = {lower}; nothing is known about it.")
    } else {
        format!("The search for Z* = {lower} was given up undecided; nothing is known about it.")
    }
}

/// A merge can close the way to a better one, so earlier tables are tried again too.
fn recolour_any(
    descent: &mut Descent,
    ancestors: &mut [Ancestor],
    patience: usize,
    findings: &mut Findings,
) -> Result<()> {
    for ancestor in ancestors.iter_mut() {
        if recolour(descent, ancestor, patience)? {
            return Ok(());
        }
    }
    let ruled_out = Split::ALL.into_iter().zip(ancestors[0].tried).filter(|(_, tried)| tried.0 >= descent.top() - 1);
    findings.proved = ruled_out.map(|(split, _)| split).next_back();
    put_in_words(descent)
}

/// Takes the first split that saves a colour, and returns whether one did.
fn recolour(descent: &mut Descent, ancestor: &mut Ancestor, patience: usize) -> Result<bool> {
    let control = descent.search.control;
    let top = descent.top();
    for (split, (ruled_out, tried)) in Split::ALL.into_iter().zip(&mut ancestor.tried) {
        if *ruled_out >= top - 1 || *tried >= patience || control.stopped() {
            continue;
        } else if split != Split::Action {
            put_in_words(descent)?;
        }
        let mut recolouring = Recolouring::new(
            &ancestor.table,
            top,
            split,
            (&descent.mazes(3000), descent.request.scope.tolerated()),
            patience,
            control,
        )
        .down_to(descent.reduction.enough);
        let phase = format!("Z* = {top}: {}{split}, from Z* = {}", ancestor.preface, ancestor.table.z_star());
        let end = descent.search.solve(&phase, role::RECOLOUR, &mut recolouring, Budget::Rounds(1000 * patience))?;
        *ruled_out = recolouring.ruled_out.max(*ruled_out);
        *tried = patience;
        if let Answer::Solved(found) = end {
            // The names are the input's, so they only fit its own colours.
            let palette = if ancestor.table == descent.input.table {
                descent.input.palette().named_only()
            } else {
                Palette::default()
            };
            let heading = format!(
                "Z* = {} by {}{split}. In the colours of the table with Z* = {}:",
                found.table().z_star(),
                ancestor.preface,
                ancestor.table.z_star()
            );
            descent.adopt(*found, [heading].into_iter().chain(recolouring.legend(&palette)))?;
            return Ok(true);
        }
    }
    Ok(false)
}

/// A recolouring of `input` with colours up to `top`, if the two coarser splits have one.
pub fn recoloured(input: &Document, top: u8, request: &Request, control: &Control) -> Result<Synthesis> {
    let clock = Clock::new(control);
    let mut search = request.begin("recolour", Some(input), &clock)?;
    search.limit_colours(top);
    let mazes = request.scope.training(3000, control);
    for split in &Split::ALL[..2] {
        let mut recolouring =
            Recolouring::new(input.table(), top + 1, *split, (&mazes, Outcome::Pass), 1, search.control).down_to(top);
        if let Answer::Solved(found) =
            search.solve("keeping the other subtasks", role::RECOLOUR, &mut recolouring, Budget::Rounds(1000))?
        {
            let heading = format!("Z* went from {} to {} by {split}:", input.table().z_star(), found.table().z_star());
            let notes = [heading].into_iter().chain(recolouring.legend(&input.palette().named_only())).collect();
            return Ok(Synthesis { notes, ..Synthesis::from(*found) }.after(&search));
        }
    }
    Ok(Synthesis::default().after(&search))
}
