//! What is to be mended, and one way to mend it.
//!
//! A candidate is a list of lines in front of a table. For the author's own rules, the list starts
//! as those rules, with nothing behind them. For a table, it starts empty. For C++ it stays empty,
//! and edits of the source change the table behind it.

use crate::engine::Problem;
use crate::model::{Instruction, Table, View};
use crate::rules::{Amendment, Palette, Question, Reply, Rule, RuleList, arrows_by_moves};
use crate::source::Delta;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::Arc;

/// A longer list of rules is mended as the table that it states.
const MOST_GIVEN_RULES: usize = u128::BITS as usize;

/// The faulty program.
pub struct Subject<'a> {
    pub problem: &'a Problem,
    /// The author's rules, if it is those that are edited.
    pub rules: Vec<Amendment>,
    pub palette: Palette,
}

/// What the faulty program makes of one view.
#[derive(Clone, Copy)]
pub struct Entry {
    pub view: View,
    pub old: Option<Instruction>,
    /// A bit for each of the author's rules that matches.
    matching: u128,
}

impl Entry {
    /// The place of the author's rule that answers.
    pub fn rule(&self) -> Option<usize> {
        (self.matching != 0).then(|| self.matching.trailing_zeros() as usize)
    }
}

impl<'a> Subject<'a> {
    pub fn new(problem: &'a Problem) -> Subject<'a> {
        let fits = |rule: &Rule| rule.head.is_none_or(|(paint, _)| paint.highest() <= problem.top);
        match &problem.rules {
            Some((rules, _)) if (1..=MOST_GIVEN_RULES).contains(&rules.len()) && rules.iter().all(fits) => Subject {
                problem,
                rules: rules.iter().map(Amendment::from).collect(),
                palette: problem.palette.clone(),
            },
            _ => Subject::of_table(problem, problem.palette.clone()),
        }
    }

    /// Rules as the table that they state; or a table with other arrows, if its moves suggest others than its palette has.
    pub fn read_otherwise(&self) -> Option<Subject<'a>> {
        if self.has_rules() {
            return Some(Subject::of_table(self.problem, self.palette.clone()));
        }
        let families = arrows_by_moves(&self.problem.given);
        let is_new = families.iter().any(|&family| self.palette.arrows().all(|known| known != family));
        is_new.then(|| Subject::of_table(self.problem, Palette::of_arrows(&families)))
    }

    fn of_table(problem: &'a Problem, mut palette: Palette) -> Subject<'a> {
        // Any three colours in a row that mean nothing else may count round. A wrong guess only adds words.
        for first in 2..problem.top.saturating_sub(1) {
            let labels = vec![first, first + 1, first + 2];
            let is_plain =
                |&label: &u8| palette.direction(label as i8).is_none() && palette.related(label as i8, 1) == 0;
            if labels.iter().all(is_plain) {
                palette.add_cycle(format!("label{first}"), labels);
            }
        }
        Subject { problem, rules: Vec::new(), palette }
    }

    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    pub fn is_locked(&self, line: &Line) -> bool {
        line.place().zip(self.problem.rules.as_ref()).is_some_and(|(place, (_, locked))| locked[place])
    }

    pub fn entry(&self, view: View) -> Entry {
        let question = Question::new(view, &self.problem.given, &self.palette);
        let matching =
            self.rules.iter().rev().fold(0, |bits, rule| bits << 1 | u128::from(rule.on(&question).is_some()));
        Entry { view, old: question.old, matching }
    }

    #[inline]
    pub fn question(&self, entry: &Entry) -> Question<'_> {
        Question { view: entry.view, old: entry.old, table: &self.problem.given, palette: &self.palette }
    }

    /// The candidate that changes nothing.
    pub fn unchanged(&self) -> Candidate {
        Candidate { lines: (0..self.rules.len()).map(Line::Given).collect(), ..Candidate::default() }
    }
}

#[derive(Clone)]
pub enum Line {
    /// The author's rule from this place, as it was.
    Given(usize),
    Written(Arc<Written>),
}

/// A rule that the search wrote.
pub struct Written {
    pub rule: Amendment,
    /// The place of the author's rule of which this is a rewording.
    pub rewords: Option<usize>,
    /// What it takes to say the rule, or the rewording.
    pub bits: f32,
}

impl Line {
    /// The place of the author's rule that it continues.
    pub fn place(&self) -> Option<usize> {
        match self {
            Line::Given(place) => Some(*place),
            Line::Written(written) => written.rewords,
        }
    }

    pub fn rule<'a>(&'a self, subject: &'a Subject) -> &'a Amendment {
        match self {
            Line::Given(place) => &subject.rules[*place],
            Line::Written(written) => &written.rule,
        }
    }
}

/// An edit of the C++, by its number, with what it does to the table.
#[derive(Clone)]
pub struct SourceChange {
    pub number: usize,
    pub delta: Arc<Delta>,
}

#[derive(Clone, Default)]
pub struct Candidate {
    pub lines: Vec<Line>,
    pub source: Vec<SourceChange>,
    /// How many edits it makes, and what it takes to say them.
    pub edits: usize,
    pub bits: f32,
}

impl Candidate {
    /// The first line from `from` on that matches, or the number of lines; and the answer.
    #[inline]
    pub fn answer_from(&self, from: usize, entry: &Entry, subject: &Subject) -> (usize, Option<Instruction>) {
        let question = subject.question(entry);
        for (index, line) in self.lines.iter().enumerate().skip(from) {
            let answer = match line {
                Line::Given(place) if entry.matching >> place & 1 == 0 => None,
                Line::Given(place) if entry.rule() == Some(*place) => Some(entry.old),
                line => line.rule(subject).on(&question),
            };
            if let Some(answer) = answer {
                return (index, answer);
            }
        }
        let edited = self.source.iter().rev().find_map(|change| change.delta.get(entry.view));
        (self.lines.len(), if subject.has_rules() { None } else { edited.unwrap_or(entry.old) })
    }

    pub fn written(&self) -> impl Iterator<Item = &Written> {
        self.lines.iter().filter_map(|line| if let Line::Written(written) = line { Some(&**written) } else { None })
    }

    /// Whether some rule borrows the answer to a similar view.
    pub fn borrows(&self) -> bool {
        self.written().any(|written| matches!(written.rule.reply, Reply::AsIf(_)))
    }

    /// A view that a locked rule answers, and this candidate answers otherwise.
    pub fn broken_lock(&self, subject: &Subject) -> Option<View> {
        let mut frozen = subject.problem.frozen.entries();
        frozen
            .find(|&(view, it)| self.answer_from(0, &subject.entry(view), subject).1 != Some(it))
            .map(|(view, _)| view)
    }

    /// Whether this is `other` less some rules or conditions that the search wrote.
    pub fn is_part_of(&self, other: &Candidate) -> bool {
        let within = |mine: &Written, theirs: &Written| {
            mine.rule.reply == theirs.rule.reply && mine.rule.guard.iter().all(|atom| theirs.rule.guard.contains(atom))
        };
        self.written().all(|mine| other.written().any(|theirs| within(mine, theirs)))
    }

    /// A hash that candidates share if they differ only in their guards.
    pub fn family(&self) -> u64 {
        let replies = self.written().fold(0, |hash, written| FxBuildHasher.hash_one((hash, written.rule.reply)));
        let order = self
            .lines
            .iter()
            .filter_map(Line::place)
            .fold(replies, |hash, place| FxBuildHasher.hash_one((hash, place)));
        self.source.iter().fold(order, |hash, change| hash ^ FxBuildHasher.hash_one(change.number + 1))
    }

    /// A hash of the whole candidate.
    pub fn fingerprint(&self) -> u64 {
        self.lines.iter().enumerate().fold(self.family(), |hash, (index, line)| match line {
            Line::Given(_) => hash,
            Line::Written(written) => FxBuildHasher.hash_one((hash, index, &written.rule.guard)),
        })
    }

    /// The lines as plain rules, each with the place of the author's rule that it continues.
    pub fn rules(&self, subject: &Subject) -> Option<Vec<(Option<usize>, Rule)>> {
        let (given, _) = subject.problem.rules.as_ref().filter(|_| subject.has_rules())?;
        let rule = |line: &Line| match line {
            Line::Given(place) => Some((Some(*place), given[*place].clone())),
            Line::Written(written) => Some((written.rewords, written.rule.rule()?)),
        };
        self.lines.iter().map(rule).collect()
    }

    pub fn table(&self, subject: &Subject) -> Table {
        if let Some(rules) = self.rules(subject) {
            let rules = rules.into_iter().map(|(_, rule)| rule).collect();
            return RuleList { palette: subject.palette.clone(), rules }.table();
        }
        let mut table = subject.problem.given.clone();
        for view in View::occurring(subject.problem.top) {
            table.set(view, self.answer_from(0, &subject.entry(view), subject).1);
        }
        table
    }
}
