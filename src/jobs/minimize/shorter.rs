//! Fewer rules, and fewer steps.

use super::descent::Descent;
use crate::document::Document;
use crate::engine::{Answer, Budget, Found, Search, method, role};
use crate::error::Result;
use crate::model::{Maze, Table};
use crate::propose::local_search::{Aim, LocalSearch};
use crate::propose::{distil::Distiller, recolour::without_stays};
use crate::sim::{Outcome, run};
use crate::verify::{Finding, Oracle};

/// Restates the best table as rules for the views that it reaches, if those are fewer than it has.
pub fn distil(descent: &mut Descent) -> Result<()> {
    if descent.request.scope.only {
        return Ok(());
    }
    let model = descent.best.table().clone();
    let mut distiller =
        Distiller::new(&model, None, descent.best.verdict(), descent.best.document().palette(), descent.search.control);
    if let Answer::Solved(found) =
        descent.search.solve("finding short rules", role::DISTIL, &mut distiller, Budget::Rounds(12))?
        && descent.best.document().rule_file().is_none_or(|file| distiller.list.rules.len() < file.rules.len())
    {
        descent.adopt(found.with_method(descent.best.method), [])?;
    }
    Ok(())
}

/// Searches from the best table's rules for as long as that keeps paying.
fn local_search(
    descent: &mut Descent,
    aim: Aim,
    mut accept: impl FnMut(&Table, &mut Aim, &mut Search) -> bool,
) -> Result<()> {
    let control = descent.search.control;
    let mazes = descent.mazes(200).into_iter().step_by(2).collect();
    let mut varying = LocalSearch::new(descent.best.document().rules(control), descent.top(), aim, mazes, 0, control);
    let budget = if descent.reduction.persist { Budget::Unlimited } else { Budget::Rounds(20) };
    while let Answer::Solved(found) = descent.search.solve("varying the rules", role::VARY, &mut varying, budget)?
        && accept(found.table(), &mut varying.aim, descent.search)
    {
        varying.accept();
        descent.adopt(*found, [])?;
    }
    Ok(())
}

pub fn fewer_rules(descent: &mut Descent) -> Result<()> {
    let exact = descent.best.document().rules(descent.search.control);
    let before = exact.rules.len();
    if descent.best.document().rule_file().is_none() {
        descent.best = descent.best.clone().stated_as(Document::of_rules(&exact));
    }
    distil(descent)?;
    local_search(descent, Aim::Rules, |_, _, _| true)?;
    let after = descent.best.document().rules(descent.search.control).rules.len();
    descent.notes.push(format!("The rules went from {before} to {after}: the fewest found, not a proved minimum."));
    Ok(())
}

/// Hunts for slow mazes, adds them to `slow`, and returns the slowest of those for `table`.
/// A maze that fails is a counterexample, and then there is no slowest.
fn slowest(table: &Table, slow: &mut Vec<Maze>, search: &mut Search) -> Option<(u32, Maze)> {
    let mut oracle = Oracle::new(search.scope, search.control);
    oracle.slow_share = 16;
    let verdict = oracle.sample(table, search.control.settings.check_work / 3);
    search.journal.add(&verdict.counterexamples);
    slow.extend(verdict.longest.map(|longest| longest.1));
    let runs: Vec<_> = slow.iter().map(|maze| (run(table, maze), *maze)).collect();
    let failing: Vec<Maze> = runs.iter().filter(|run| run.0.outcome != Outcome::Pass).map(|run| run.1).collect();
    search.journal.add(&failing);
    verdict.evidence.filter(|_| failing.is_empty())?;
    runs.into_iter().map(|(run, maze)| (run.steps, maze)).max()
}

pub fn fewer_steps(descent: &mut Descent) -> Result<()> {
    let mut slow: Vec<Maze> = descent.best.verdict().longest.map(|longest| longest.1).into_iter().collect();
    let Some(mut record) = slowest(descent.best.table(), &mut slow, descent.search) else { return Ok(()) };
    let direct = without_stays(descent.best.table());
    if direct != *descent.best.table()
        && let Some(faster) = slowest(&direct, &mut slow, descent.search)
        && let Finding::Passed(verified) = descent.search.check(&direct, &|_| false)
    {
        record = faster;
        let document = descent.best.document().revised(direct, descent.search.control);
        let note = "Steps that only stay and repaint were dropped.".into();
        descent.adopt(Found::new(*verified, method::DROPPING_STAYS).stated_as(document), [note])?;
    }
    local_search(descent, Aim::Steps(record.1), |table, aim, search| {
        let better = slowest(table, &mut slow, search).filter(|new| new.0 < record.0);
        record = better.unwrap_or(record);
        *aim = Aim::Steps(record.1);
        better.is_some()
    })?;
    let [before, after] = [&descent.input.table, descent.best.table()]
        .map(|table| slow.iter().map(|maze| run(table, maze).steps).max().unwrap_or(0));
    descent.notes.push(format!(
        "The steps on the slowest maze found went from {before} to {after}: the fewest found, not a proved minimum."
    ));
    Ok(())
}
