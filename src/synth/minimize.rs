//! `minimize`: the same strategy in fewer colours, rules or steps.

use super::distil::Distiller;
use super::drift::{Aim, Drift};
use super::edit::Editor;
use super::problem::Problem;
use super::recolour::{Map, Recolouring};
use super::shades::{Shade, Split};
use super::request::{Request, Status, Synthesis};
use super::reshape::{forced, without_stays};
use super::search::{End, Search};
use super::unroller::Unroller;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::{Document, Format, tbl};
use crate::mazes::random_mazes;
use crate::model::{Class, Maze, Table};
use crate::rules::{RuleList, palette_of};
use crate::sim::{Outcome, run};
use crate::verify::{Oracle, THOROUGH, Verdict, points};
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

/// A table that recolouring may start from, with what earlier tries have shown.
struct Ancestor {
    table: Table,
    near_miss: Option<Map>,
    /// The patience with which splitting by action alone has been tried.
    coarse_tried: usize,
}

impl Ancestor {
    fn new(table: Table) -> Ancestor {
        Ancestor { table, near_miss: None, coarse_tried: 0 }
    }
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
pub fn minimize(input: &Document, reduction: Reduction, request: &Request, control: &Control, keep: &mut dyn FnMut(&Document) -> Result<()>) -> Result<Synthesis> {
    if input.holes() > 0 {
        return Err(Error::Usage("the table has holes; `fill` them first".into()));
    }
    let mut search = request.begin(&format!("minimize {:?}", reduction.objective), Some(input), control)?;
    let saved = search.journal.gains["table"].as_str().map(|text| tbl::parse("the checkpoint's table", text)).transpose()?;
    let best = saved.map_or_else(|| input.clone(), |saved| saved.0.into());
    search.announce("checking the input", None);
    search.work = THOROUGH / 2;
    let verdict = search.check(&best.table, &|_| false);
    search.work = THOROUGH;
    if let Some(&maze) = verdict.counterexamples.first() {
        return Ok(Synthesis { status: Status::Failed, counterexample: Some(maze), ..Synthesis::default() }.after(&search));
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
    fn gain(&mut self, best: Document, verdict: Verdict, method: &'static str, notes: impl IntoIterator<Item = String>) -> Result<()> {
        (self.best, self.verdict, self.method) = (best, verdict, method);
        self.notes.extend(notes);
        (self.keep)(&self.best)?;
        self.search.journal.remember(|| json!({"table": tbl::print(&self.best.table, &Default::default()), "notes": self.notes}))
    }

    /// Mazes that between them read every view that the best table is known to read.
    fn mazes(&self, more: usize) -> Vec<Maze> {
        let mazes: BTreeSet<Maze> = self.verdict.reached.values().copied().chain(self.request.training(more, self.search.control)).collect();
        let mut mazes: Vec<Maze> = mazes.into_iter().collect();
        mazes.sort_by_key(Maze::bulk);
        mazes
    }

    fn colours(&mut self, before: u8, reduction: Reduction) -> Result<()> {
        let (control, mut patience, mut nearest) = (self.search.control, 1, None);
        let mut ancestors: Vec<Ancestor> = Vec::new();
        let limit = loop {
            let (table, top) = (self.best.table.clone(), self.best.table.z_star());
            let gained = |descent: &Descent| descent.best.table.z_star() < top;
            ancestors.retain(|ancestor| ancestor.table.z_star() > top);
            ancestors.push(Ancestor::new(table.clone()));
            // A merge can close the way to a better one, so earlier tables are tried again too.
            let mut proved = false;
            for (age, ancestor) in ancestors.iter_mut().rev().enumerate().filter(|_| top > 1) {
                if !gained(self) {
                    proved |= self.recolour(ancestor, "", patience)? && age == 0;
                }
            }
            let direct = without_stays(&table);
            if !gained(self) && top > 1 && direct != table {
                self.recolour(&mut Ancestor::new(direct), "dropping the steps that only stay, then ", patience)?;
            }
            if !gained(self) && top > 1 {
                self.start_over()?;
            }
            if !gained(self) && top > 2 {
                self.force(patience, &mut nearest)?;
            }
            let lower = top.saturating_sub(1);
            match () {
                () if gained(self) => nearest = None,
                () if top <= 1 => break "This is the class's floor: the path itself needs colour 1.".into(),
                () if reduction.persist && !control.stopped() => patience *= 2,
                () if proved => break format!("No recolouring of this walk, with colours split by action and by the colour replaced, has Z* = {lower}; another walk might."),
                () if control.stopped() => break format!("Time ran out while looking for Z* = {lower}; nothing is known about it."),
                () => break format!("The search for Z* = {lower} was given up undecided; nothing is known about it."),
            }
        };
        if self.best.table.z_star() < before && reduction.format.is_some_and(|format| format != Format::Tbl) {
            self.distil()?;
        }
        let (class, after) = (self.request.scope.class, self.best.table.z_star());
        let total = |z_star| Class::ALL.into_iter().filter(|&other| other == class || class == Class::General).map(|class| points(class, Outcome::Pass, z_star)).sum::<u32>();
        let subtask = if class == Class::General { String::new() } else { format!(" in the subtask {class}") };
        self.notes.push(format!("Z* went from {before} to {after}{}.", if self.request.scope.only { String::new() } else { format!(", and the score{subtask} from {} to {}", total(before), total(after)) }));
        self.notes.push(limit);
        self.notes.extend(nearest.map(|(failing, way): (f64, String)| format!("The nearest miss, {way}, still failed {:.1}% of its mazes.", 100.0 * failing)));
        Ok(())
    }

    /// Takes the first split that saves a colour. Returns whether it is proved that none does.
    fn recolour(&mut self, ancestor: &mut Ancestor, preface: &str, patience: usize) -> Result<bool> {
        let (control, top, Ancestor { table, near_miss, coarse_tried }) = (self.search.control, self.best.table.z_star(), ancestor);
        let splits = [(Split::ByAction, "splitting by action and merging"), (Split::ByActionAndOldColour, "splitting by action and old colour and merging")];
        for (split, name) in splits.into_iter().skip(usize::from(*coarse_tried >= patience)) {
            let near = near_miss.take().filter(|map| split != Split::ByAction && map.values().all(|&colour| colour < top as i8));
            let mazes = if split == Split::ByAction { self.request.training(2000, control) } else { self.mazes(2000) };
            let mut recolouring = Recolouring::new(table, top, split, &mazes, patience, control);
            let random = random_mazes(self.request.scope.class, None, control)?.take(if self.request.scope.only { 0 } else { 2500 });
            (recolouring.reserve, recolouring.near_miss) = (vec![self.mazes(0), random.collect()], near);
            let end = self.search.solve(&format!("Z* = {top}: {name}"), &mut [&mut recolouring], 2000)?;
            (*near_miss, *coarse_tried) = (recolouring.near_miss.take().filter(|_| split == Split::ByAction), patience);
            if let End::Found(_, smaller, verdict) = end {
                let heading = format!("Z* = {} by {preface}{name}. In the colours of the table with Z* = {}:", smaller.z_star(), table.z_star());
                let (meanings, all) = (recolouring.meanings(), recolouring.meanings().into_values().flatten().collect());
                let meanings = meanings.into_iter().map(|(colour, shades)| format!("  {colour} stands for {}", meaning(&shades, &all)));
                return self.gain(smaller.into(), *verdict, "Z3 on a recolouring", [heading].into_iter().chain(meanings)).map(|()| false);
            } else if split == Split::ByActionAndOldColour {
                return Ok(recolouring.impossible);
            }
        }
        Ok(false)
    }

    /// Forces merges that nearly work, and lets the editor mend what clashes.
    fn force(&mut self, patience: usize, nearest: &mut Option<(f64, String)>) -> Result<()> {
        let (control, top) = (self.search.control, self.best.table.z_star());
        for (_, way, problem) in forced(&self.best.table, &self.verdict).into_iter().take(3 * patience).take_while(|_| !control.stopped()) {
            let mut editor = Editor::new(&problem, true, &self.request.scope, control);
            self.search.attempt = None;
            if let End::Found(_, smaller, verdict) = self.search.solve(&format!("Z* = {top}: {way}"), &mut [&mut editor], 3 * patience)? {
                let note = format!("Z* = {} by {way} and mending what clashed; higher colours moved down by one, and the walk may have changed.", smaller.z_star());
                return self.gain(smaller.into(), *verdict, "the prior, and Z3 on run clauses", [note]);
            }
            let miss = self.search.attempt.take().map(|attempt| (attempt.1, way));
            *nearest = miss.into_iter().chain(nearest.take()).min_by(|a, b| a.0.total_cmp(&b.0));
        }
        Ok(())
    }

    /// Asks Z3 for a table with Z\* = 1 that owes nothing to the input.
    fn start_over(&mut self) -> Result<()> {
        let (control, problem) = (self.search.control, Problem { top: 1, ..Problem::default() });
        let mut unroller = Unroller::new(&problem, Unroller::paces(None)[..1].to_vec(), self.request.training(300, control), control);
        if let End::Found(_, table, verdict) = self.search.solve("Z* = 1 from nothing", &mut [&mut unroller], 100)? {
            self.gain(table.into(), *verdict, "Z3 on unrolled runs", ["Z* = 1 by a new table that Z3 found from nothing; it is not the input's strategy.".into()])?;
        }
        Ok(())
    }

    /// Restates the best table as rules for the views that it reaches, if those are fewer than `bar`.
    fn distil(&mut self) -> Result<()> {
        let (model, control) = (self.best.table.clone(), self.search.control);
        let palette = self.best.rule_file().map_or_else(|| palette_of(&model), |file| file.palette.clone());
        let mut distiller = Distiller::new(&model, None, &self.verdict, palette, control);
        if let End::Found(_, _, verdict) = self.search.solve("finding short rules", &mut [&mut distiller], if self.request.scope.only { 0 } else { 12 })? {
            if self.best.rule_file().is_none_or(|file| distiller.list.rules.len() < file.rules.len()) {
                self.gain(Document::of_rules(&distiller.list), *verdict, self.method, [])?;
            }
        }
        Ok(())
    }

    /// Wanders from `list` for as long as that keeps paying.
    fn drift(&mut self, list: RuleList, aim: Aim, persist: bool, mut accept: impl FnMut(&Table, &mut Aim) -> bool) -> Result<()> {
        let mut drift = Drift::new(list, self.best.table.z_star(), aim, self.mazes(200).into_iter().step_by(2).collect(), 0, self.search.control);
        while let End::Found(_, table, verdict) = self.search.solve("varying the rules", &mut [&mut drift], if persist { usize::MAX } else { 20 })? {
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
            self.gain(self.best.revised(direct, control), verdict, "dropping stays", ["Steps that only stay and repaint were dropped.".into()])?;
        }
        self.drift(self.best.rules(control), Aim::Steps(record.1), persist, |table, aim| {
            let better = worst(table).filter(|new| new.0 < record.0 && !control.stopped());
            record = better.unwrap_or(record);
            *aim = Aim::Steps(record.1);
            better.is_some()
        })?;
        let [before, after] = [input, &self.best.table].map(|table| slow.iter().map(|maze| run(table, maze).steps).max().unwrap_or(0));
        self.notes.push(format!("The steps on the slowest maze found went from {before} to {after}: the fewest found, not a proved minimum."));
        Ok(())
    }
}

/// Names `shades` briefly: a colour alone, if all of its shades in `all` are here.
fn meaning(shades: &BTreeSet<Shade>, all: &BTreeSet<Shade>) -> String {
    let whole = |like: &dyn Fn(&Shade) -> bool| all.iter().filter(|other| like(other)).all(|other| shades.contains(other));
    let name = |shade: &Shade| match (shade.action, shade.replaced) {
        _ if whole(&|other| other.colour == shade.colour) => shade.colour.to_string(),
        (None, _) => "0 (never painted)".into(),
        (Some(action), Some(old)) if !whole(&|other| (other.colour, other.action) == (shade.colour, shade.action)) => format!("{} over {old} with {}", shade.colour, action.letter()),
        (Some(action), _) => format!("{} with {}", shade.colour, action.letter()),
    };
    let mut names: Vec<String> = shades.iter().map(name).collect();
    names.dedup();
    names.join(", ")
}
