//! `minimize`: the same strategy in fewer colours, rules or steps.

mod afresh;
mod colours;
mod recolour;
mod reshape;
mod shades;
mod shorter;

use super::proposer::Method;
use super::request::{Request, Status, Synthesis};
use super::search::{Found, Search};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::{Document, Format, tbl};
use crate::model::{Maze, Table};
use crate::sim::{Outcome, Runner};
use crate::verify::{THOROUGH, Verdict};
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
    input: &'a Document,
    reduction: Reduction,
    /// A maze that the input fails.
    flaw: Option<Maze>,
    best: Document,
    verdict: Verdict,
    notes: Vec<String>,
    method: Method,
    keep: &'a mut dyn FnMut(&Document) -> Result<()>,
}

/// Improves `input`. `keep` is given each verified gain at once.
///
/// A table that fails the request's mazes is refused, unless it is merely too slow and a new table
/// with fewer colours turns up.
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
    let gains = &search.journal.gains;
    let saved = gains["table"].as_str().map(|text| tbl::parse("the checkpoint's table", text)).transpose()?;
    let notes = serde_json::from_value(gains["notes"].clone()).unwrap_or_default();
    let best = saved.map_or_else(|| input.clone(), |saved| saved.0.into());

    search.announce("checking the input", None);
    search.work = THOROUGH / 2;
    let verdict = search.check(&best.table, &|_| false);
    if verdict.counterexamples.is_empty() && verdict.evidence.is_none() {
        return Ok(Synthesis::default().after(&search));
    }
    search.journal.add(&verdict.counterexamples);
    search.work = THOROUGH;
    search.oracle.quota.failures = 64;

    let method = Method::Given;
    let mut descent = Descent { search, request, input, reduction, flaw: None, best, verdict, notes, method, keep };
    let passes = descent.run()?;
    let Descent { search, flaw, best, verdict, notes, method, .. } = descent;
    let result = if passes {
        Synthesis { notes, ..Synthesis::found(best, &verdict, method) }
    } else {
        Synthesis { status: Status::Failed, ..Synthesis::default() }
    };
    Ok(Synthesis { counterexample: flaw, ..result }.after(&search))
}

impl Descent<'_> {
    /// Returns whether the best table passes. A counterexample to some later try can show that it does not.
    fn run(&mut self) -> Result<bool> {
        loop {
            if self.failure(&self.best.table).is_some() && !self.recover()? {
                return Ok(false);
            }
            match self.reduction.objective {
                Objective::Colours => self.colours()?,
                Objective::Rules => self.rules()?,
                Objective::Steps => self.steps()?,
            }
            if self.failure(&self.best.table).is_none() {
                return Ok(true);
            }
        }
    }

    /// The first counterexample so far that `table` fails.
    fn failure(&self, table: &Table) -> Option<Maze> {
        let mut runner = Runner::new(table.z_star());
        let mazes = self.search.journal.counterexamples();
        mazes.iter().copied().find(|maze| runner.run(maze, |view| table.get(view)).outcome != Outcome::Pass)
    }

    /// Gives up a best table that fails, for the input or for a new one. Returns whether one passes.
    fn recover(&mut self) -> Result<bool> {
        self.notes.clear();
        if self.failure(&self.input.table).is_none() {
            let verdict = self.search.check(&self.input.table, &|_| false);
            self.search.journal.add(&verdict.counterexamples);
            if verdict.counterexamples.is_empty() {
                return self.gain(self.input.clone(), verdict, Method::Given, []).map(|()| true);
            }
        }
        self.flaw = self.failure(&self.input.table);
        self.replace_if_too_slow()
    }

    fn gain(
        &mut self,
        best: Document,
        verdict: Verdict,
        method: Method,
        notes: impl IntoIterator<Item = String>,
    ) -> Result<()> {
        self.best = best;
        self.verdict = verdict;
        self.method = method;
        self.notes.extend(notes);
        (self.keep)(&self.best)?;
        let gains = || json!({"table": tbl::print(&self.best.table, &Default::default()), "notes": self.notes});
        self.search.journal.remember(gains)
    }

    fn adopt(&mut self, found: Found, notes: impl IntoIterator<Item = String>) -> Result<()> {
        self.gain(found.document(), found.verdict, found.method, notes)
    }

    /// Mazes that between them read every view that the best table is known to read.
    fn mazes(&self, more: usize) -> Vec<Maze> {
        let mazes: BTreeSet<Maze> =
            self.verdict.reached.values().copied().chain(self.request.training(more, self.search.control)).collect();
        let mut mazes: Vec<Maze> = mazes.into_iter().collect();
        mazes.sort_by_key(Maze::bulk);
        mazes
    }
}
