//! Edits of a list of rules: add one, reword one, move one, or delete one.
//!
//! An edit starts from a failing run and a *pivot*, a view on it that may have the wrong answer. Say
//! the run ends with the start erased. The pivot is the start's last view, and the reply `paint 1,
//! go ahead` gives it another instruction. That reply would also change views which lead up to the
//! pivot, and views that passing runs read; so it gets a guard that spares those, here `start`.

use super::candidate::{Candidate, Line, Subject, Written};
use super::guards::{Guards, anchor, loosened};
use super::parent::Parent;
use super::pivots::{Pivot, Pivots};
use super::search::{Edit, Edits};
use super::survey::Survey;
use super::trial::Trial;
use super::words::Words;
use crate::control::Random;
use crate::model::{Action, Instruction};
use crate::rules::{Amendment, Atom, Condition, Finder, Reply, Vocabulary};
use rand::Rng;
use rand::seq::IndexedRandom;
use std::sync::Arc;

const MOST_EDITS: usize = 6;
const DELETION_BITS: f32 = 5.0;
const MOVE_BITS: f32 = 5.0;
/// The pivots of one turn, and the simplifications of one batch.
const PIVOTS: usize = 100;
const REWRITES: usize = 160;
/// The work of one of these, in steps of the robot.
const DRAFT_WORK: u64 = 1500;
/// The rules that are written for an instruction which helps on its pivot.
const RULES_IF_IT_HELPS: usize = 6;
const ANALOGY_CHANCE: f64 = 0.1;

pub struct RuleEdits {
    survey: Arc<Survey>,
    words: Words,
    vocabulary: Vocabulary,
    guards: Guards,
    /// Whether replies may borrow the answers to similar views.
    pub analogies: bool,
    /// Views of locked rules that some candidate would have changed.
    locked: Vec<usize>,
}

impl RuleEdits {
    pub fn new(subject: &Subject, survey: Arc<Survey>) -> RuleEdits {
        RuleEdits {
            survey,
            words: Words::new(subject),
            vocabulary: Vocabulary::new(&subject.palette, subject.problem.top),
            guards: Guards::default(),
            analogies: false,
            locked: Vec::new(),
        }
    }
}

impl Edits for RuleEdits {
    fn fixes(&mut self, parent: &Parent, trial: &mut Trial, random: &mut Random) -> Vec<Edit> {
        let Some(pivots) = Pivots::new(parent, &self.survey, trial) else {
            // It passes, and so is here for changing what a locked rule answers.
            let candidates = self.simplifications(parent, trial, random);
            return candidates.into_iter().map(|candidate| Edit { candidate, target: None }).collect();
        };
        trial.charge(PIVOTS as u64 * DRAFT_WORK);
        let mut editor = Editor { kit: self, parent, trial, random, target: None, edits: Vec::new() };
        for _ in 0..PIVOTS {
            let pivot = pivots.draw(editor.random);
            editor.target = Some(pivot.run);
            let may_add = parent.candidate.edits < MOST_EDITS;
            match if parent.candidate.lines.is_empty() { 0 } else { editor.random.random_range(0..20) } {
                0..9 if may_add => editor.add_rule(pivot),
                0..15 => editor.reword_rule(pivot),
                15..18 => editor.change_word(pivot),
                18 => editor.move_rule(pivot),
                _ => editor.drop_something(pivot),
            }
        }
        editor.edits
    }

    fn simplifications(&mut self, parent: &Parent, trial: &mut Trial, random: &mut Random) -> Vec<Candidate> {
        trial.charge(REWRITES as u64 * DRAFT_WORK);
        let mut editor = Editor { kit: self, parent, trial, random, target: None, edits: Vec::new() };
        editor.undo_each();
        for _ in 0..REWRITES {
            editor.rewrite_rules();
        }
        editor.edits.into_iter().map(|edit| edit.candidate).collect()
    }

    fn admits(&mut self, candidate: &Candidate, trial: &mut Trial) -> bool {
        let changed = candidate.broken_lock(trial.subject);
        self.locked.extend(changed.map(|view| trial.number(view)));
        changed.is_none()
    }
}

/// The candidate with these lines. A rule counts as moved unless it is in the longest run that kept its order.
fn priced(lines: Vec<Line>, subject: &Subject) -> Candidate {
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

/// Makes the edits of one parent.
struct Editor<'a, 'b> {
    kit: &'a mut RuleEdits,
    parent: &'a Parent<'a>,
    trial: &'a mut Trial<'b>,
    random: &'a mut Random,
    target: Option<usize>,
    edits: Vec<Edit>,
}

impl<'a, 'b: 'a> Editor<'a, 'b> {
    fn lines(&self) -> &'a [Line] {
        &self.parent.candidate.lines
    }

    fn rule(&self, index: usize) -> &'a Amendment {
        self.lines()[index].rule(self.trial.subject)
    }

    fn chance(&mut self, chance: f64) -> bool {
        self.random.random_bool(chance)
    }

    /// The line that answers the pivot, with this chance; otherwise any. `None` if it is locked.
    fn choose_line(&mut self, pivot: Pivot, chance: f64) -> Option<usize> {
        let (answering, count) = (self.parent.reading(pivot.view).line, self.lines().len());
        let index =
            if answering < count && self.chance(chance) { answering } else { self.random.random_range(0..count) };
        (!self.trial.subject.is_locked(&self.lines()[index])).then_some(index)
    }

    fn without(&self, index: usize) -> Vec<Line> {
        [&self.lines()[..index], &self.lines()[index + 1..]].concat()
    }

    fn offer(&mut self, lines: Vec<Line>) {
        let candidate = priced(lines, self.trial.subject);
        let keeps = |&view: &usize| {
            let entry = self.trial.entry(view);
            candidate.answer_from(0, entry, self.trial.subject).1 == entry.old
        };
        if candidate.edits <= MOST_EDITS && self.kit.locked.iter().all(keeps) {
            self.edits.push(Edit { candidate, target: self.target });
        }
    }

    /// Offers `lines` with `rule` put in at `index`, as a new rule or as a rewording of the author's.
    fn offer_with(&mut self, mut lines: Vec<Line>, index: usize, rule: Amendment, rewords: Option<usize>) {
        let subject = self.trial.subject;
        if subject.has_rules() && rule.rule().is_none() {
            return;
        }
        let line = match rewords {
            Some(place) if subject.rules[place] == rule => Line::Given(place),
            Some(place) => {
                let bits = self.kit.words.rewording_bits(&subject.rules[place], &rule);
                Line::Written(Arc::new(Written { rule, rewords, bits }))
            }
            None => Line::Written(Arc::new(Written { bits: self.kit.words.bits(&rule), rule, rewords })),
        };
        lines.insert(index, line);
        self.offer(lines);
    }

    /// The same after narrowing the rule to avoid the conflicts. A guard that avoids them all may be
    /// too narrow, so a shorter beginning of it is offered too.
    fn offer_narrowed(&mut self, lines: Vec<Line>, index: usize, draft: Draft) {
        let Draft { mut rule, rewords, covered, conflicts } = draft;
        let more = self.kit.guards.exclude(&covered, &conflicts, &self.kit.words, self.trial, self.random);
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
    fn spared(&mut self, pivot: Pivot) -> Vec<usize> {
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
    fn dependants(&self, index: usize, views: &[usize]) -> Vec<usize> {
        let depends = |&view: &usize| {
            let reading = self.parent.reading(view);
            let without = || self.parent.candidate.answer_from(index + 1, self.trial.entry(view), self.trial.subject).1;
            reading.line == index && without() != reading.answer
        };
        views.iter().copied().filter(depends).collect()
    }

    /// Those of the `spared` views that `rule`, put at `index`, would answer otherwise.
    fn conflicts(&self, rule: &Amendment, index: usize, mut spared: Vec<usize>) -> Vec<usize> {
        spared.retain(|&view| {
            let reading = self.parent.reading(view);
            reading.line >= index && rule.on(&self.trial.question(view)).is_some_and(|answer| answer != reading.answer)
        });
        spared.extend(self.kit.locked.iter().filter(|&&view| {
            let (line, answer) = self.parent.candidate.answer_from(0, self.trial.entry(view), self.trial.subject);
            line >= index && rule.on(&self.trial.question(view)).is_some_and(|new| new != answer)
        }));
        spared
    }

    /// The instruction that `reply` gives `view`, if that is a change and does not fail at once.
    fn change(&self, reply: &Reply, view: usize) -> Option<Instruction> {
        let question = self.trial.question(view);
        let new = reply.on(&question)??;
        let is_idle = new.action == Action::Stay && new.colour as i8 == question.view.own();
        (Some(new) != self.parent.reading(view).answer && !is_idle && new.action.fits(question.view)).then_some(new)
    }

    fn keeps_answers(&self, reply: &Reply, views: &[usize]) -> bool {
        views.iter().all(|&view| reply.on(&self.trial.question(view)) == Some(self.parent.reading(view).answer))
    }

    /// Draws replies until one suits. Half of the time they are variants of the `model`, if there is one.
    fn draw_reply(
        &mut self,
        tries: usize,
        model: Option<Reply>,
        suits: impl Fn(&Self, &Reply) -> bool,
    ) -> Option<Reply> {
        let model = model.filter(|_| self.chance(0.5));
        (0..tries).find_map(|_| {
            let reply = match model {
                Some(model) => self.kit.words.vary_reply(model, self.random),
                None if self.kit.analogies && self.chance(ANALOGY_CHANCE) => self.kit.words.draw_analogy(self.random),
                None => self.kit.words.draw_reply(self.random),
            };
            suits(self, &reply).then_some(reply)
        })
    }

    fn add_rule(&mut self, pivot: Pivot) {
        let Some(mut reply) = self.draw_reply(30, None, |editor, reply| editor.change(reply, pivot.view).is_some())
        else {
            return;
        };
        // Changing the one entry is a cheap test of how much effort the instruction deserves.
        let instruction = self.change(&reply, pivot.view);
        let alone = self.trial.loss_if(&self.parent.mazes[pivot.run], self.trial.entry(pivot.view).view, instruction);
        let rules = match self.parent.runs[pivot.run].loss.points - alone.points {
            1.. => RULES_IF_IT_HELPS,
            0 => usize::from(self.chance(0.5)),
            _ => usize::from(self.chance(0.1)),
        };
        let answering = self.parent.reading(pivot.view).line;
        for written in 0..rules {
            if written > 0 {
                let same = |editor: &Self, reply: &Reply| editor.change(reply, pivot.view) == instruction;
                let Some(other) = self.draw_reply(300, None, same) else { return };
                reply = other;
            }
            let index = if self.chance(0.5) { answering } else { self.random.random_range(0..=answering) };
            let covered = vec![pivot.view];
            let rule = Amendment { guard: anchor(&covered, &self.kit.words, self.trial, self.random), reply };
            let spared = self.spared(pivot);
            let conflicts = self.conflicts(&rule, index, spared);
            self.offer_narrowed(self.lines().to_vec(), index, Draft { rule, rewords: None, covered, conflicts });
        }
    }

    /// Makes a rule let go of the pivot, or take it on, while it keeps the views that depend on it.
    fn reword_rule(&mut self, pivot: Pivot) {
        let Some(index) = self.choose_line(pivot, 0.6) else { return };
        let (old, answering) = (self.rule(index), self.parent.reading(pivot.view).line);
        let lets_go = index == answering && self.chance(0.6);
        let spared = self.spared(pivot);
        let mut covered = self.dependants(index, &spared);
        let suits = |editor: &Self, reply: &Reply| {
            (lets_go || editor.change(reply, pivot.view).is_some()) && editor.keeps_answers(reply, &covered)
        };
        let keeps_reply = suits(self, &old.reply) && self.chance(0.7);
        let Some(reply) = (if keeps_reply { Some(old.reply) } else { self.draw_reply(100, Some(old.reply), suits) })
        else {
            return;
        };
        if !lets_go {
            covered.push(pivot.view);
        }
        if covered.is_empty() {
            return self.offer(self.without(index));
        }
        let mut guard = loosened(&old.guard, &covered, self.trial, self.random);
        if guard.is_empty() {
            guard = anchor(&covered, &self.kit.words, self.trial, self.random);
        }
        let (rule, place) = (Amendment { guard, reply }, index.min(answering));
        let mut conflicts = self.conflicts(&rule, place, spared);
        if lets_go && rule.on(&self.trial.question(pivot.view)).is_some() {
            conflicts.push(pivot.view);
        }
        let rewords = self.lines()[index].place();
        self.offer_narrowed(self.without(index), place, Draft { rule, rewords, covered, conflicts });
    }

    /// Changes one word of a rule, or its reply, so that the pivot gets another answer.
    fn change_word(&mut self, pivot: Pivot) {
        let Some(index) = self.choose_line(pivot, 0.5) else { return };
        let (old, reading) = (self.rule(index), self.parent.reading(pivot.view));
        if index > reading.line {
            return;
        }
        let mut variants = Vec::new();
        match (self.random.random_range(0..old.guard.len() + 2), old.reply) {
            (at, _) if at < old.guard.len() => {
                let Atom::Plain(condition) = old.guard[at] else { return };
                for other in self.kit.vocabulary.variants(condition) {
                    variants.push(old.clone());
                    variants.last_mut().expect("just pushed").guard[at] = Atom::Plain(other);
                }
            }
            (at, Reply::Does { finder: Some(Finder::First(order, test)), paint, act }) if at == old.guard.len() => {
                for other in self.kit.vocabulary.variants(Condition::First(order, test)) {
                    let Condition::First(order, test) = other else { continue };
                    let reply = Reply::Does { finder: Some(Finder::First(order, test)), paint, act };
                    variants.push(Amendment { guard: old.guard.clone(), reply });
                }
            }
            (_, Reply::Does { finder, paint, act }) => {
                let Vocabulary { paints, acts, .. } = &self.kit.vocabulary;
                let heads = paints.iter().map(|&paint| (Some(paint), act)).chain(acts.iter().map(|&act| (paint, act)));
                variants.extend(heads.map(|(paint, act)| Amendment {
                    guard: old.guard.clone(),
                    reply: Reply::Does { finder, paint, act },
                }));
            }
            _ => {}
        }
        let question = self.trial.question(pivot.view);
        let before = old.on(&question);
        variants.retain(|rule| ![before, Some(reading.answer)].contains(&rule.on(&question)));
        for rule in variants.choose_multiple(self.random, 3) {
            self.offer_with(self.without(index), index, rule.clone(), self.lines()[index].place());
        }
    }

    /// Moves the line that answers the pivot below another that matches it, or that one above.
    fn move_rule(&mut self, pivot: Pivot) {
        let (answering, question) = (self.parent.reading(pivot.view).line, self.trial.question(pivot.view));
        let rivals: Vec<usize> =
            (answering + 1..self.lines().len()).filter(|&index| self.rule(index).on(&question).is_some()).collect();
        let Some(&rival) = rivals.choose(self.random) else { return };
        let (from, to) = if self.chance(0.5) {
            (answering, self.random.random_range(rival..self.lines().len()))
        } else if self.chance(0.5) {
            (rival, answering)
        } else {
            (rival, self.random.random_range(0..=answering))
        };
        if !self.trial.subject.is_locked(&self.lines()[from]) {
            let mut lines = self.without(from);
            lines.insert(to, self.lines()[from].clone());
            self.offer(lines);
        }
    }

    /// Deletes a rule, or one of its conditions.
    fn drop_something(&mut self, pivot: Pivot) {
        let Some(index) = self.choose_line(pivot, 0.3) else { return };
        let atoms = self.rule(index).guard.len();
        if atoms == 0 || self.chance(0.3) {
            return self.offer(self.without(index));
        }
        let atom = self.random.random_range(0..atoms);
        self.drop_atom(index, atom);
    }

    fn drop_atom(&mut self, index: usize, atom: usize) {
        let mut rule = self.rule(index).clone();
        rule.guard.remove(atom);
        self.offer_with(self.without(index), index, rule, self.lines()[index].place());
    }

    /// Offers the parent without each new rule and each new condition, and with each of the author's rules as it was.
    fn undo_each(&mut self) {
        let subject = self.trial.subject;
        for (index, line) in self.lines().iter().enumerate() {
            let Line::Written(written) = line else { continue };
            for atom in 0..written.rule.guard.len() {
                self.drop_atom(index, atom);
            }
            let Some(place) = written.rewords else {
                self.offer(self.without(index));
                continue;
            };
            let old = &subject.rules[place];
            let mut partly = vec![old.clone(), Amendment { guard: written.rule.guard.clone(), reply: old.reply }];
            for atom in old.guard.iter().filter(|atom| !written.rule.guard.contains(atom)) {
                partly
                    .push(Amendment { guard: [&[*atom], &written.rule.guard[..]].concat(), reply: written.rule.reply });
            }
            for rule in partly {
                self.offer_with(self.without(index), index, rule, Some(place));
            }
        }
        for place in 0..subject.rules.len() {
            let mut lines = self.lines().to_vec();
            let now = lines.iter().position(|line| line.place() == Some(place));
            let line = now.map_or(Line::Given(place), |index| lines.remove(index));
            let home = lines.iter().position(|line| line.place() > Some(place)).unwrap_or(lines.len());
            lines.insert(home, line);
            self.offer(lines);
        }
    }

    /// Writes one rule in place of one or two that the search wrote. It must give their answers on one
    /// of their views or on all of them; what it does on the rest is for the runs to judge.
    fn rewrite_rules(&mut self) {
        let written: Vec<usize> =
            (0..self.lines().len()).filter(|&index| matches!(self.lines()[index], Line::Written(_))).collect();
        let (Some(&one), Some(&other)) = (written.choose(self.random), written.choose(self.random)) else { return };
        let (index, later) = (one.min(other), one.max(other));
        let (mut rest, mut covered) = (self.without(later), self.dependants(later, &self.parent.passed));
        if index < later {
            rest.remove(index);
            covered.extend(self.dependants(index, &self.parent.passed));
        }
        let Some(&any) = covered.choose(self.random) else { return };
        let exact = if self.chance(0.5) { covered.clone() } else { vec![any] };
        let old = self.rule(one).reply;
        let suits = |editor: &Self, reply: &Reply| editor.keeps_answers(reply, &exact);
        let Some(reply) = (if self.chance(0.4) { Some(old) } else { self.draw_reply(300, Some(old), suits) }) else {
            return;
        };
        let rule = Amendment { guard: anchor(&covered, &self.kit.words, self.trial, self.random), reply };
        let mut spared = self.parent.passed.clone();
        spared.retain(|&view| ![index, later].contains(&self.parent.reading(view).line));
        let conflicts = self.conflicts(&rule, index, spared);
        let rewords = self.lines()[index].place().or(self.lines()[later].place());
        self.offer_narrowed(rest, index, Draft { rule, rewords, covered, conflicts });
    }
}

/// A rule whose guard is still too wide.
struct Draft {
    rule: Amendment,
    rewords: Option<usize>,
    /// The views on which it must match, and those on which it should not.
    covered: Vec<usize>,
    conflicts: Vec<usize>,
}
