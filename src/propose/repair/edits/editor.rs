//! What all edits of rules share: the views to spare, replies that suit, and what an edit costs.

use crate::control::Random;
use crate::model::{Action, Instruction};
use crate::propose::repair::candidate::{Candidate, Line, Subject, Written};
use crate::propose::repair::guards::Guards;
use crate::propose::repair::parent::Parent;
use crate::propose::repair::pivots::Pivot;
use crate::propose::repair::search::Edit;
use crate::propose::repair::trial::Trial;
use crate::propose::repair::words::Words;
use crate::rules::{Amendment, Atom, Reply, Vocabulary};
use rand::Rng;
use std::sync::Arc;

pub const MOST_EDITS: usize = 6;
const DELETION_BITS: f32 = 5.0;
const MOVE_BITS: f32 = 5.0;
const ANALOGY_CHANCE: f64 = 0.1;

/// What lasts from one parent to the next.
pub struct Tools {
    pub words: Words,
    pub vocabulary: Vocabulary,
    pub guards: Guards,
    /// Whether replies may borrow the answers to similar views.
    pub analogies: bool,
    /// Views of locked rules that some candidate would have changed.
    pub locked: Vec<usize>,
}

/// A rule whose guard is still too wide.
pub struct Draft {
    pub rule: Amendment,
    pub rewords: Option<usize>,
    /// The views on which it must match, and those on which it should not.
    pub covered: Vec<usize>,
    pub conflicts: Vec<usize>,
}

/// The candidate with these lines. A rule counts as moved unless it is in the longest run that kept its order.
pub fn priced(lines: Vec<Line>, subject: &Subject) -> Candidate {
    let (mut kept, mut run_ends) = (0, Vec::new());
    for place in lines.iter().filter_map(Line::place) {
        kept += 1;
        match run_ends.partition_point(|&end| end < place) {
            length if length == run_ends.len() => run_ends.push(place),
            length => run_ends[length] = place,
        }
    }
    let (deleted, moved) = (subject.rules.len() - kept, kept - run_ends.len());
    let mut candidate = Candidate { lines, ..Candidate::default() };
    candidate.edits = deleted + moved + candidate.written().count();
    candidate.bits = DELETION_BITS * deleted as f32
        + MOVE_BITS * moved as f32
        + candidate.written().map(|written| written.bits).sum::<f32>();
    candidate
}

/// The atoms of `new`: those that `old` has in their places, and the others in the places of those that it has lost.
fn in_authors_order(old: &[Atom], new: &[Atom]) -> Vec<Atom> {
    let mut added = new.iter().filter(|atom| !old.contains(atom));
    let mut guard: Vec<Atom> =
        old.iter().filter_map(|atom| if new.contains(atom) { Some(atom) } else { added.next() }).copied().collect();
    guard.extend(added);
    guard
}

/// Makes the edits of one parent.
pub struct Editor<'a, 'b> {
    pub tools: &'a mut Tools,
    pub parent: &'a Parent<'a>,
    pub trial: &'a mut Trial<'b>,
    pub random: &'a mut Random,
    pub target: Option<usize>,
    pub edits: Vec<Edit>,
}

impl<'a, 'b: 'a> Editor<'a, 'b> {
    pub fn lines(&self) -> &'a [Line] {
        &self.parent.candidate.lines
    }

    pub fn rule(&self, index: usize) -> &'a Amendment {
        self.lines()[index].rule(self.trial.subject)
    }

    pub fn chance(&mut self, chance: f64) -> bool {
        self.random.random_bool(chance)
    }

    /// The line that answers the pivot, with this chance; otherwise any. `None` if it is locked.
    pub fn choose_line(&mut self, pivot: Pivot, chance: f64) -> Option<usize> {
        let (answering, count) = (self.parent.reading(pivot.view).line, self.lines().len());
        let index =
            if answering < count && self.chance(chance) { answering } else { self.random.random_range(0..count) };
        (!self.trial.subject.is_locked(&self.lines()[index])).then_some(index)
    }

    pub fn without(&self, index: usize) -> Vec<Line> {
        [&self.lines()[..index], &self.lines()[index + 1..]].concat()
    }

    pub fn offer(&mut self, lines: Vec<Line>) {
        let candidate = priced(lines, self.trial.subject);
        let keeps = |&view: &usize| {
            let entry = self.trial.entry(view);
            candidate.answer_from(0, entry, self.trial.subject).1 == entry.old
        };
        if candidate.edits <= MOST_EDITS && self.tools.locked.iter().all(keeps) {
            self.edits.push(Edit { candidate, target: self.target });
        }
    }

    /// Offers `lines` with `rule` put in at `index`, as a new rule or as a rewording of the author's.
    pub fn offer_with(&mut self, mut lines: Vec<Line>, index: usize, mut rule: Amendment, rewords: Option<usize>) {
        let subject = self.trial.subject;
        if let Some(place) = rewords {
            rule.guard = in_authors_order(&subject.rules[place].guard, &rule.guard);
        }
        if subject.has_rules() && rule.rule().is_none() {
            return;
        }
        let line = match rewords {
            Some(place) if subject.rules[place] == rule => Line::Given(place),
            Some(place) => {
                let bits = self.tools.words.rewording_bits(&subject.rules[place], &rule);
                Line::Written(Arc::new(Written { rule, rewords, bits }))
            }
            None => Line::Written(Arc::new(Written { bits: self.tools.words.bits(&rule), rule, rewords })),
        };
        lines.insert(index, line);
        self.offer(lines);
    }

    /// The same after narrowing the rule to avoid the conflicts. A guard that avoids them all may be
    /// too narrow, so a shorter beginning of it is offered too.
    pub fn offer_narrowed(&mut self, lines: Vec<Line>, index: usize, draft: Draft) {
        let Draft { mut rule, rewords, covered, conflicts } = draft;
        let more = self.tools.guards.exclude(&covered, &conflicts, &self.tools.words, self.trial, self.random);
        if !more.is_empty() {
            let mut wider = rule.clone();
            wider.guard.extend(&more[..self.random.random_range(0..more.len())]);
            self.offer_with(lines.clone(), index, wider, rewords);
        }
        rule.guard.extend(more);
        self.offer_with(lines, index, rule, rewords);
    }

    /// The views whose answers an edit should keep: those that lead up to the pivot, those of passing
    /// runs, and half of the time the trusted ones.
    pub fn spared(&mut self, pivot: Pivot) -> Vec<usize> {
        let parent = self.parent;
        let before = parent.runs[pivot.run].views[..pivot.position].iter();
        let mut views = parent.passed.clone();
        views.extend(before.filter(|&&view| parent.reading(view).passing_runs == 0));
        if self.chance(0.5) {
            views.extend(&parent.trusted);
        }
        views.retain(|&view| view != pivot.view);
        views
    }

    /// Those of `views` whose answers would change without the line.
    pub fn dependants(&self, index: usize, views: &[usize]) -> Vec<usize> {
        let depends = |&view: &usize| {
            let reading = self.parent.reading(view);
            let without = || self.parent.candidate.answer_from(index + 1, self.trial.entry(view), self.trial.subject).1;
            reading.line == index && without() != reading.answer
        };
        views.iter().copied().filter(depends).collect()
    }

    /// Those of the `spared` views that `rule`, put at `index`, would answer otherwise.
    pub fn conflicts(&self, rule: &Amendment, index: usize, mut spared: Vec<usize>) -> Vec<usize> {
        spared.retain(|&view| {
            let reading = self.parent.reading(view);
            reading.line >= index && rule.on(&self.trial.question(view)).is_some_and(|answer| answer != reading.answer)
        });
        spared.extend(self.tools.locked.iter().filter(|&&view| {
            let (line, answer) = self.parent.candidate.answer_from(0, self.trial.entry(view), self.trial.subject);
            line >= index && rule.on(&self.trial.question(view)).is_some_and(|new| new != answer)
        }));
        spared
    }

    /// The instruction that `reply` gives `view`, if that is a change and does not fail at once.
    pub fn change(&self, reply: &Reply, view: usize) -> Option<Instruction> {
        let question = self.trial.question(view);
        let new = reply.on(&question)??;
        let is_idle = new.action == Action::Stay && new.colour as i8 == question.view.own();
        (Some(new) != self.parent.reading(view).answer && !is_idle && new.action.fits(question.view)).then_some(new)
    }

    pub fn keeps_answers(&self, reply: &Reply, views: &[usize]) -> bool {
        views.iter().all(|&view| reply.on(&self.trial.question(view)) == Some(self.parent.reading(view).answer))
    }

    /// Draws replies until one suits. Half of the time they are variants of the `model`, if there is one.
    pub fn draw_reply(
        &mut self,
        tries: usize,
        model: Option<Reply>,
        suits: impl Fn(&Self, &Reply) -> bool,
    ) -> Option<Reply> {
        let model = model.filter(|_| self.chance(0.5));
        (0..tries).find_map(|_| {
            let reply = match model {
                Some(model) => self.tools.words.vary_reply(model, self.random),
                None if self.tools.analogies && self.chance(ANALOGY_CHANCE) => {
                    self.tools.words.draw_analogy(self.random)
                }
                None => self.tools.words.draw_reply(self.random),
            };
            suits(self, &reply).then_some(reply)
        })
    }
}
