//! What a search is asked.

use super::checkpoint::{Checkpoint, Subject};
use super::journal::Journal;
use super::plan::Budget;
use super::search::{Clock, Search};

use crate::document::Document;
use crate::error::{Error, Result};
use crate::model::{Class, MAX_COLOUR, fingerprint};
use crate::verify::Scope;

/// The rounds of a first try at some number of colours, in a task other than the contest's.
const FIRST_ROUNDS: usize = 12;

/// What `repair` may change in a submission.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Editing {
    /// The table. C++ that is written for it sends the author's calls through the rules of the change.
    #[default]
    Table,
    /// The table, with the change then written as new cases in the source if a few will do.
    Cases,
    /// The tokens and statements of the source.
    Source,
    /// The source, and failing that as `Cases` does.
    SourceFirst,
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
    /// What `repair` may change in a submission.
    pub editing: Editing,
    /// The lines of the submission that `repair` may edit, counted from 1. With none, it may edit any.
    pub lines: Vec<std::ops::RangeInclusive<usize>>,
    /// The most rounds for a search that would otherwise go on until the deadline.
    pub(crate) rounds: Option<usize>,
    /// The most megabytes that the exact search in one colour may take. The default is 1,024.
    pub max_megabytes: Option<usize>,
    /// Where to keep the search's state.
    pub checkpoint: Option<Checkpoint>,
}

impl Request {
    /// Begins or resumes the search called `command` on `input`.
    pub(crate) fn begin<'a>(&'a self, command: &str, input: Option<&Document>, clock: &'a Clock) -> Result<Search<'a>> {
        if self.max_colour.is_some_and(|top| top > MAX_COLOUR) {
            return Err(Error::Usage("colours go up to 19".into()));
        } else if self.scope.only && self.scope.mazes.is_empty() {
            return Err(Error::Usage("no mazes are given, so there is nothing to pass".into()));
        }
        self.scope.failure()?;
        let name = |document: Option<&Document>| {
            document
                .map_or("none".into(), |document| format!("{}+{}", document.table().fingerprint(), document.holes()))
        };
        let scope = &self.scope;
        let colours = self.max_colour.map_or("default".into(), |top| top.to_string());
        let only = if scope.only { "only " } else { "" };
        let mut mazes = scope.mazes.clone();
        mazes.sort_unstable();
        let inputs = mazes.into_iter().map(String::from);
        let subject = || Subject {
            task: scope.task,
            inputs: Some(fingerprint(inputs.flat_map(|text| (text + ";").into_bytes()))),
            name: format!(
                "{command}, table {}, class {}, {only}{} mazes, max colour {colours}, strategy {}",
                name(input),
                if scope.is_custom() || !scope.task.is_contest() { scope.name() } else { scope.class.to_string() },
                scope.mazes.len(),
                name(self.strategy.as_ref())
            ),
        };
        if scope.supply.is_some()
            && !scope.only
            && scope.training(scope.mazes.len() + 1, &clock.whole).len() == scope.mazes.len()
        {
            scope.failure()?;
            let none = Error::Usage(format!("there seems to be no maze in {}", scope.name()));
            return Err(if clock.whole.stopped() { Error::Stopped } else { none });
        }
        let mut search = Search::new(scope, Journal::open(self.checkpoint.as_ref(), scope, subject)?, clock);
        search.limit_colours(self.max_colour.unwrap_or(MAX_COLOUR));
        Ok(search)
    }

    /// The highest colours to try in turn, each with its budget: the one that is `known`, or else in the contest all
    /// from 1 up, for so many `rounds`.
    ///
    /// Of another task nobody knows what it needs. It gets its own colours with 0, 1, 2, 4 and 8 to spare, of which each four
    /// make arrows, and then all those again for twice as long.
    pub(crate) fn tops(&self, known: Option<u8>, rounds: impl Fn(u8) -> usize) -> Vec<(u8, Budget)> {
        let task = self.scope.task;
        if let Some(top) = known {
            return vec![(top, Budget::Unlimited)];
        } else if task.is_contest() {
            return (1..=MAX_COLOUR).map(|top| (top, Budget::Rounds(rounds(top)))).collect();
        }
        let (named, spare) = (task.highest_named(), task.spare_colours());
        let with_spare = [0, 1, 3, 7].into_iter().filter_map(|place| spare.get(place)).map(|&last| named.max(last));
        let mut tops: Vec<u8> = [named].into_iter().chain(with_spare).collect();
        tops.dedup();

        (0..24)
            .flat_map(|doublings| tops.iter().map(move |&top| (top, Budget::Rounds(FIRST_ROUNDS << doublings))))
            .collect()
    }

    /// The checkpoint for the search called `name` within this one.
    pub(crate) fn checkpoint_for(&self, name: &str) -> Option<Checkpoint> {
        self.checkpoint.as_ref().map(|checkpoint| checkpoint.for_part(name))
    }

    /// Whether runs may need as long as a breadth-first search.
    pub(crate) fn needs_patience(&self) -> bool {
        let is_any_maze = self.scope.class == Class::General || self.scope.only || self.scope.supply.is_some();
        is_any_maze && self.scope.task.statement().asks_for_depth()
    }
}
