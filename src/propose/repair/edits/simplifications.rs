//! Edits of a candidate that passes, towards one that is shorter.

use super::editor::{Draft, Editor};
use crate::propose::repair::candidate::Line;
use crate::propose::repair::guards::anchor;
use crate::rules::{Amendment, Reply};
use rand::seq::IndexedRandom;

impl<'a, 'b: 'a> Editor<'a, 'b> {
    /// Offers the parent without each new rule and each new condition, and with each of the author's rules as it was.
    pub fn undo_each(&mut self) {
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
    pub fn rewrite_rules(&mut self) {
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
        let rule = Amendment { guard: anchor(&covered, &self.tools.words, self.trial, self.random), reply };
        let mut spared = self.parent.passed.clone();
        spared.retain(|&view| ![index, later].contains(&self.parent.reading(view).line));
        let conflicts = self.conflicts(&rule, index, spared);
        let rewords = self.lines()[index].place().or(self.lines()[later].place());
        self.offer_narrowed(rest, index, Draft { rule, rewords, covered, conflicts });
    }
}
