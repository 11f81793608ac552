//! What a search is asked, and what it answers.

use super::certificate::{Certificate, Sketch};
use super::checkpoint::{Checkpoint, Journal};
use super::problem::{Problem, Provenance};
use super::proposer::Method;
use super::search::{Effort, Search};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::{Document, tbl};
use crate::mazes::training;
use crate::model::{Class, MAX_COLOUR, Maze, Table};
use crate::rules::Change;
use crate::verify::{Evidence, Scope, Verdict};
use serde::Serialize;

/// The rounds that each number of colours gets when a search has to find out how many it needs.
pub const ROUNDS_A_COLOUR: usize = 400;

/// The highest colours to try in turn: the one that is `known`, or else all from 1 up.
pub fn tops(known: Option<u8>, control: &Control) -> impl Iterator<Item = u8> {
    known.map_or(1..=MAX_COLOUR, |top| top..=top).take_while(|_| !control.stopped())
}

/// The options that all searches share.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// The mazes to pass.
    pub scope: Scope,
    /// The highest colour that may be written; each search has its own default.
    pub max_colour: Option<u8>,
    /// A known strategy to draw on.
    pub strategy: Option<Document>,
    /// Keeps the prior from learning anything, to measure what it is worth.
    pub no_prior: bool,
    /// Where to keep the search's state.
    pub checkpoint: Option<Checkpoint>,
}

impl Request {
    /// Begins or resumes the search called `command` on `input`.
    pub(crate) fn begin<'a>(
        &'a self,
        command: &str,
        input: Option<&Document>,
        control: &'a Control,
    ) -> Result<Search<'a>> {
        if self.max_colour.is_some_and(|top| top > MAX_COLOUR) {
            return Err(Error::Usage("colours go up to 19".into()));
        } else if self.scope.only && self.scope.mazes.is_empty() {
            return Err(Error::Usage("no mazes are given, so there is nothing to pass".into()));
        }
        let name = |document: Option<&Document>| {
            document
                .map_or("none".into(), |document| format!("{}+{}", document.table().fingerprint(), document.holes()))
        };
        let scope = &self.scope;
        let colours = self.max_colour.map_or("default".into(), |top| top.to_string());
        let only = if scope.only { "only " } else { "" };
        let task = || {
            format!(
                "{command}, table {}, class {}, {only}{} mazes, max colour {colours}, strategy {}",
                name(input),
                scope.class,
                scope.mazes.len(),
                name(self.strategy.as_ref())
            )
        };
        Ok(Search::new(scope, Journal::open(self.checkpoint.as_ref(), task)?, control))
    }

    /// Mazes to begin a search with, the least bulky first.
    pub(crate) fn training(&self, count: usize, control: &Control) -> Vec<Maze> {
        let mut mazes =
            if self.scope.only { Vec::new() } else { training(self.scope.class, count, &mut control.random(0x7a11)) };
        mazes.extend(self.scope.mazes.iter().take(count));
        mazes.sort_by_key(Maze::bulk);
        mazes
    }

    /// Whether runs may need as long as a breadth-first search.
    pub(crate) fn needs_patience(&self) -> bool {
        self.scope.class == Class::General || self.scope.only
    }

    pub(crate) fn certificate(&self, problem: &Problem, rules: Option<String>, mazes: Vec<Maze>) -> Certificate {
        let class =
            if mazes.iter().all(|maze| self.scope.class.contains(maze)) { self.scope.class } else { Class::General };
        let sketch = rules.map_or_else(|| Sketch::Entries(tbl::print(&problem.frozen, &problem.holes)), Sketch::Rules);
        Certificate { class, max_colour: problem.top, sketch, mazes }
    }
}

/// How a command came out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It did what was asked.
    Ok,
    /// A maze fails.
    Failed,
    /// It is proved that there is no answer.
    Impossible,
    /// Time ran out, or only a bounded search came up empty.
    #[default]
    Undecided,
}

/// The result of `fill`, `repair` or `minimize`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Synthesis {
    /// How it came out.
    pub status: Status,
    /// With `Ok`: the table, which passed verification.
    pub answer: Option<Document>,
    /// With `Ok`: why the answer is believed.
    pub evidence: Option<Evidence>,
    /// Without an answer: the table that came nearest, and the share of the search's mazes that it fails.
    pub attempt: Option<(Document, f64)>,
    /// With `Impossible`: the proof.
    pub certificate: Option<Certificate>,
    /// The smallest maze found that the input fails.
    pub counterexample: Option<Maze>,
    /// What found the answer.
    pub method: &'static str,
    /// Where its entries came from.
    pub provenance: Option<Provenance>,
    /// What it cost.
    pub effort: Effort,
    /// Further findings, a sentence each.
    pub notes: Vec<String>,
    /// With `Impossible`: whether the counterexample reads nothing but entries that may not change.
    pub(crate) doomed: bool,
    pub(crate) change: Option<Change>,
    /// For a repair, how many entries differ from the input's, and how many of those some run read.
    pub(crate) changed: Option<(usize, usize)>,
}

impl Synthesis {
    pub(crate) fn found(answer: Document, verdict: &Verdict, method: Method) -> Synthesis {
        Synthesis {
            status: Status::Ok,
            answer: Some(answer),
            evidence: verdict.evidence,
            method: method.name(),
            ..Synthesis::default()
        }
    }

    pub(crate) fn impossible(certificate: Certificate) -> Synthesis {
        Synthesis { status: Status::Impossible, certificate: Some(certificate), ..Synthesis::default() }
    }

    /// Adds what `search` spent, and its best attempt if there is no answer.
    pub(crate) fn after(self, search: &Search) -> Synthesis {
        let attempt = search
            .attempt
            .clone()
            .filter(|_| self.status == Status::Undecided)
            .map(|(table, failing): (Table, f64)| (table.into(), failing));
        Synthesis { effort: search.effort(), attempt, ..self }
    }
}
