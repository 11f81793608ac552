//! Edits of a candidate that fails.
//!
//! An edit starts from a failing run and a *pivot*, a view on it that may have the wrong answer. Say
//! the run ends with the start erased. The pivot is the start's last view, and the reply `paint 1,
//! go ahead` gives it another instruction. That reply would also change views which lead up to the
//! pivot, and views that passing runs read; so it gets a guard that spares those, here `start`.

use super::editor::{Draft, Editor};
use crate::propose::repair::guards::{anchor, loosened};
use crate::propose::repair::pivots::Pivot;
use crate::rules::{Amendment, Atom, Condition, Finder, Reply, Vocabulary};
use rand::Rng;
use rand::seq::IndexedRandom;

/// The rules that are written for an instruction which helps on its pivot.
const RULES_IF_IT_HELPS: usize = 6;

impl<'a, 'b: 'a> Editor<'a, 'b> {
    pub fn add_rule(&mut self, pivot: Pivot) {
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
            let rule = Amendment { guard: anchor(&covered, &self.tools.words, self.trial, self.random), reply };
            let spared = self.spared(pivot);
            let conflicts = self.conflicts(&rule, index, spared);
            self.offer_narrowed(self.lines().to_vec(), index, Draft { rule, rewords: None, covered, conflicts });
        }
    }

    /// Makes a rule let go of the pivot, or take it on, while it keeps the views that depend on it.
    pub fn reword_rule(&mut self, pivot: Pivot) {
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
            guard = anchor(&covered, &self.tools.words, self.trial, self.random);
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
    pub fn change_word(&mut self, pivot: Pivot) {
        let Some(index) = self.choose_line(pivot, 0.5) else { return };
        let (old, reading) = (self.rule(index), self.parent.reading(pivot.view));
        if index > reading.line {
            return;
        }
        let mut variants = Vec::new();
        match (self.random.random_range(0..old.guard.len() + 2), old.reply) {
            (at, _) if at < old.guard.len() => {
                let Atom::Plain(condition) = old.guard[at] else { return };
                for other in self.tools.vocabulary.variants(condition) {
                    variants.push(old.clone());
                    variants.last_mut().expect("just pushed").guard[at] = Atom::Plain(other);
                }
            }
            (at, Reply::Does { finder: Some(Finder::First(order, test)), paint, act }) if at == old.guard.len() => {
                for other in self.tools.vocabulary.variants(Condition::First(order, test)) {
                    let Condition::First(order, test) = other else { continue };
                    let reply = Reply::Does { finder: Some(Finder::First(order, test)), paint, act };
                    variants.push(Amendment { guard: old.guard.clone(), reply });
                }
            }
            (_, Reply::Does { finder, paint, act }) => {
                let Vocabulary { paints, acts, .. } = &self.tools.vocabulary;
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
    pub fn move_rule(&mut self, pivot: Pivot) {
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
    pub fn drop_something(&mut self, pivot: Pivot) {
        let Some(index) = self.choose_line(pivot, 0.3) else { return };
        let atoms = self.rule(index).guard.len();
        if atoms == 0 || self.chance(0.3) {
            return self.offer(self.without(index));
        }
        let atom = self.random.random_range(0..atoms);
        self.drop_atom(index, atom);
    }

    pub fn drop_atom(&mut self, index: usize, atom: usize) {
        let mut rule = self.rule(index).clone();
        rule.guard.remove(atom);
        self.offer_with(self.without(index), index, rule, self.lines()[index].place());
    }
}
