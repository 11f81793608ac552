//! `minimize`: the same strategy in fewer colours, rules or steps.

mod colours;
mod recolour;
mod reshape;
mod shades;

use super::distil::Distiller;
use super::drift::{Aim, Drift};
use super::request::{Request, Status, Synthesis};
use super::search::{End, Search};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::{Document, Format, tbl};
use crate::model::{Maze, Table};
use crate::rules::{RuleList, palette_of};
use crate::sim::run;
use crate::verify::{Oracle, THOROUGH, Verdict};
use reshape::without_stays;
use serde_json::json;
use std::collections::BTreeSet;

/// What to have less of. Neither `Rules` nor `Steps` raises Z\*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// Z\*.
    #[default]
    Colours,
    /// The length of the rule list.
    Rules,
    /// The steps on the slowest maze found.
    Steps,
}

/// How `minimize` goes about it.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Reduction {
    /// What to have less of.
    pub objective: Objective,
    /// Whether to keep trying, ever harder, until the time is up.
    pub persist: bool,
    /// The format that the answer will be saved in; for rules and C++ it is made short.
    pub format: Option<Format>,
}

/// The best table so far, and the means to better it.
struct Descent<'a> {
    search: Search<'a>,
    request: &'a Request,
    best: Document,
    verdict: Verdict,
    notes: Vec<String>,
    method: &'static str,
    keep: &'a mut dyn FnMut(&Document) -> Result<()>,
}

/// Improves `input`, which must pass the request's mazes. `keep` is given each verified gain at once.
pub fn minimize(
    input: &Document,
    reduction: Reduction,
    request: &Request,
    control: &Control,
    keep: &mut dyn FnMut(&Document) -> Result<()>,
) -> Result<Synthesis> {
    if input.holes() > 0 {
        return Err(Error::Usage("the table has holes; `fill` them first".into()));
    }
    let mut search = request.begin(&format!("minimize {:?}", reduction.objective), Some(input), control)?;
    let saved =
        search.journal.gains["table"].as_str().map(|text| tbl::parse("the checkpoint's table", text)).transpose()?;
    let best = saved.map_or_else(|| input.clone(), |saved| saved.0.into());
    search.announce("checking the input", None);
    search.work = THOROUGH / 2;
    let verdict = search.check(&best.table, &|_| false);
    search.work = THOROUGH;
    if let Some(&maze) = verdict.counterexamples.first() {
        return Ok(
            Synthesis { status: Status::Failed, counterexample: Some(maze), ..Synthesis::default() }.after(&search)
        );
    } else if verdict.evidence.is_none() {
        return Ok(Synthesis::default().after(&search));
    }
    let notes = serde_json::from_value(search.journal.gains["notes"].clone()).unwrap_or_default();
    search.oracle.quota.failures = 64;
    let mut descent = Descent { search, request, best, verdict, notes, method: "", keep };
    match reduction.objective {
        Objective::Colours => descent.colours(input.table.z_star(), reduction)?,
        Objective::Rules => descent.rules(reduction.persist)?,
        Objective::Steps => descent.steps(&input.table, reduction.persist)?,
    }
    let Descent { search, best, verdict, notes, method, .. } = descent;
    Ok(Synthesis { notes, ..Synthesis::found(best, &verdict, method) }.after(&search))
}

impl Descent<'_> {
    fn gain(
        &mut self,
        best: Document,
        verdict: Verdict,
        method: &'static str,
        notes: impl IntoIterator<Item = String>,
    ) -> Result<()> {
        (self.best, self.verdict, self.method) = (best, verdict, method);
        self.notes.extend(notes);
        (self.keep)(&self.best)?;
        self.search
            .journal
            .remember(|| json!({"table": tbl::print(&self.best.table, &Default::default()), "notes": self.notes}))
    }

    /// Mazes that between them read every view that the best table is known to read.
    fn mazes(&self, more: usize) -> Vec<Maze> {
        let mazes: BTreeSet<Maze> =
            self.verdict.reached.values().copied().chain(self.request.training(more, self.search.control)).collect();
        let mut mazes: Vec<Maze> = mazes.into_iter().collect();
        mazes.sort_by_key(Maze::bulk);
        mazes
    }

    /// Restates the best table as rules for the views that it reaches, if those are fewer than it has.
    fn distil(&mut self) -> Result<()> {
        let (model, control) = (self.best.table.clone(), self.search.control);
        let palette = self.best.rule_file().map_or_else(|| palette_of(&model), |file| file.palette.clone());
        let mut distiller = Distiller::new(&model, None, &self.verdict, palette, control);
        let rounds = if self.request.scope.only { 0 } else { 12 };
        if let End::Found(_, _, verdict) = self.search.solve("finding short rules", &mut [&mut distiller], rounds)?
            && self.best.rule_file().is_none_or(|file| distiller.list.rules.len() < file.rules.len())
        {
            self.gain(Document::of_rules(&distiller.list), *verdict, self.method, [])?;
        }
        Ok(())
    }

    /// Wanders from `list` for as long as that keeps paying.
    fn drift(
        &mut self,
        list: RuleList,
        aim: Aim,
        persist: bool,
        mut accept: impl FnMut(&Table, &mut Aim) -> bool,
    ) -> Result<()> {
        let mut drift = Drift::new(
            list,
            self.best.table.z_star(),
            aim,
            self.mazes(200).into_iter().step_by(2).collect(),
            0,
            self.search.control,
        );
        while let End::Found(_, table, verdict) =
            self.search.solve("varying the rules", &mut [&mut drift], if persist { usize::MAX } else { 20 })?
        {
            if !accept(&table, &mut drift.aim) {
                break;
            }
            drift.accept();
            self.gain(Document::of_rules(&drift.proposed), *verdict, "varying the rules", [])?;
        }
        Ok(())
    }

    fn rules(&mut self, persist: bool) -> Result<()> {
        let exact = self.best.rules(self.search.control);
        let before = exact.rules.len();
        if self.best.rule_file().is_none() {
            self.best = Document::of_rules(&exact);
        }
        self.distil()?;
        self.drift(self.best.rules(self.search.control), Aim::Rules, persist, |_, _| true)?;
        let after = self.best.rules(self.search.control).rules.len();
        self.notes.push(format!("The rules went from {before} to {after}: the fewest found, not a proved minimum."));
        Ok(())
    }

    fn steps(&mut self, input: &Table, persist: bool) -> Result<()> {
        let (control, scope) = (self.search.control, &self.request.scope);
        let mut slow: Vec<Maze> = self.verdict.longest.map(|longest| longest.1).into_iter().collect();
        let mut worst = |table: &Table| {
            let mut oracle = Oracle::new(scope, control);
            oracle.slow_share = 16;
            let verdict = oracle.check(table, THOROUGH / 3, &|_| false);
            slow.extend(verdict.longest.map(|longest| longest.1).into_iter().chain(verdict.counterexamples));
            slow.iter().map(|maze| (run(table, maze).steps, *maze)).max()
        };
        let Some(mut record) = worst(&self.best.table) else { return Ok(()) };
        let direct = without_stays(&self.best.table);
        let verdict = (direct != self.best.table).then(|| self.search.check(&direct, &|_| false));
        if let Some(verdict) = verdict.filter(|verdict| verdict.complete && verdict.counterexamples.is_empty()) {
            record = worst(&direct).unwrap_or(record);
            self.gain(
                self.best.revised(direct, control),
                verdict,
                "dropping stays",
                ["Steps that only stay and repaint were dropped.".into()],
            )?;
        }
        self.drift(self.best.rules(control), Aim::Steps(record.1), persist, |table, aim| {
            let better = worst(table).filter(|new| new.0 < record.0 && !control.stopped());
            record = better.unwrap_or(record);
            *aim = Aim::Steps(record.1);
            better.is_some()
        })?;
        let [before, after] =
            [input, &self.best.table].map(|table| slow.iter().map(|maze| run(table, maze).steps).max().unwrap_or(0));
        self.notes.push(format!(
            "The steps on the slowest maze found went from {before} to {after}: the fewest found, not a proved minimum."
        ));
        Ok(())
    }
}
