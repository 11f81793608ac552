//! Small changes to a rule list: all of them in turn, or one at random.

use super::palette::{FREE, Palette, only};
use super::rule::{Act, Amount, Condition, Paint, Rule, Test, Way};
use super::vocabulary::{Vocabulary, compass_orders};
use crate::control::Random;
use crate::model::View;
use rand::Rng;
use rand::seq::IndexedRandom;
use std::borrow::Borrow;

/// One change, naming rules by their place in the list before any change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tweak {
    Replace(usize, Rule),
    Delete(usize),
    /// Puts a new rule before that one, or last if there is none.
    Insert(usize, Rule),
    /// Replaces the first rule, which was inserted there, by the second.
    Amend(usize, Rule, Rule),
    /// Puts the second rule before the first, which was inserted there.
    Precede(usize, Rule, Rule),
    /// Puts the first rule where the second is.
    Move(usize, usize),
}

impl Tweak {
    /// The place of the rule that it changes, or that a new rule goes before.
    pub fn subject(&self) -> usize {
        let (Tweak::Replace(subject, _)
        | Tweak::Delete(subject)
        | Tweak::Insert(subject, _)
        | Tweak::Amend(subject, ..)
        | Tweak::Precede(subject, ..)
        | Tweak::Move(subject, _)) = *self;
        subject
    }

    /// `rules` with `tweaks` made, each rule with its former place.
    pub fn apply<'a>(rules: &[Rule], tweaks: impl IntoIterator<Item = &'a Tweak>) -> Vec<(Option<usize>, Rule)> {
        let mut rules: Vec<_> = rules.iter().cloned().enumerate().map(|(place, rule)| (Some(place), rule)).collect();
        tweaks.into_iter().for_each(|tweak| tweak.make(&mut rules, Rule::clone));
        rules
    }

    /// The rule that it adds, if it does.
    pub fn added(&mut self) -> Option<&mut Rule> {
        match self {
            Tweak::Insert(_, rule) | Tweak::Precede(.., rule) => Some(rule),
            _ => None,
        }
    }

    /// Where among `rules`, each of which has its former place, the change is made.
    pub fn place_in<R: Borrow<Rule>>(&self, rules: &[(Option<usize>, R)]) -> Option<usize> {
        rules.iter().position(|(place, rule)| match self {
            Tweak::Amend(_, old, _) | Tweak::Precede(_, old, _) => place.is_none() && rule.borrow() == old,
            _ => *place == Some(self.subject()),
        })
    }

    /// The change that makes `new` of `old`, which has the former `place`, or is new and stands before `next`.
    pub fn restating(place: Option<usize>, next: usize, old: &Rule, new: Rule) -> Tweak {
        match place {
            Some(place) => Tweak::Replace(place, new),
            None => Tweak::Amend(next, old.clone(), new),
        }
    }

    /// Makes this change to `rules`, each of which has its former place. `held` says how a new one is kept.
    pub fn make<'a, R: Borrow<Rule>>(&'a self, rules: &mut Vec<(Option<usize>, R)>, held: impl Fn(&'a Rule) -> R) {
        let at = self.place_in(rules).unwrap_or(rules.len());
        match self {
            Tweak::Insert(_, rule) | Tweak::Precede(.., rule) => rules.insert(at, (None, held(rule))),
            _ if at == rules.len() => {}
            Tweak::Replace(_, rule) | Tweak::Amend(.., rule) => rules[at].1 = held(rule),
            Tweak::Delete(_) => drop(rules.remove(at)),
            Tweak::Move(_, to) => {
                let to = rules.iter().position(|rule| rule.0 == Some(*to)).unwrap_or(at);
                let rule = rules.remove(at);
                rules.insert(to, rule);
            }
        }
    }
}

impl Vocabulary {
    /// The conditions that differ from `condition` in one word.
    pub fn variants(&self, condition: Condition) -> Vec<Condition> {
        let toggled = |test: Test, by: Test| Test {
            values: test.values ^ by.values,
            inward: test.inward ^ by.inward,
            outward: test.outward ^ by.outward,
            related: test.related ^ by.related,
            ..test
        };
        let tests = |test: Test| {
            self.tests
                .iter()
                .flat_map(move |&other| [Test { negated: test.negated, ..other }, toggled(test, other)])
                .chain([test.not()])
        };
        match condition {
            Condition::Own(values) => self
                .owns
                .iter()
                .flat_map(|&own| [own, values ^ own])
                .filter(|&own| own & FREE != 0)
                .map(Condition::Own)
                .collect(),
            Condition::Start(wanted) => vec![Condition::Start(!wanted), Condition::Goal(wanted)],
            Condition::Goal(wanted) => vec![Condition::Goal(!wanted), Condition::Start(wanted)],
            Condition::Side(way, test) => tests(test)
                .map(|test| Condition::Side(way, test))
                .chain(self.ways.iter().map(|&way| Condition::Side(way, test)))
                .collect(),
            Condition::First(order, test) => {
                let orders =
                    self.orders.iter().copied().chain(compass_orders().skip(1).filter(|_| order[2] != order[3]));
                tests(test)
                    .map(|test| Condition::First(order, test))
                    .chain(orders.map(|order| Condition::First(order, test)))
                    .collect()
            }
            Condition::Count(amount, sides, test) => {
                let others =
                    Amount::ALL.map(|amount| (amount, sides)).into_iter().chain(SIDES.map(|sides| (amount, sides)));
                tests(test)
                    .map(|test| Condition::Count(amount, sides, test))
                    .chain(others.map(|(amount, sides)| Condition::Count(amount, sides, test)))
                    .collect()
            }
        }
    }

    /// The rules that differ from `rule` in its paint, in its action, or in one of its conditions,
    /// which may also go or be one of `more`.
    pub fn neighbours(&self, rule: &Rule, more: &[Condition]) -> Vec<Rule> {
        let heads = rule.head.into_iter().flat_map(|(paint, act)| {
            self.paints.iter().map(move |&paint| (paint, act)).chain(self.acts.iter().map(move |&act| (paint, act)))
        });
        let mut all: Vec<Rule> = heads.map(|head| Rule { head: Some(head), ..rule.clone() }).collect();
        let mut splice = |range: std::ops::Range<usize>, new: Option<Condition>| {
            let mut other = rule.clone();
            other.conditions.splice(range, new);
            all.push(other);
        };
        for (at, &condition) in rule.conditions.iter().enumerate() {
            for new in [None].into_iter().chain(self.variants(condition).into_iter().map(Some)) {
                splice(at..at + 1, new);
            }
        }
        let before_first = rule
            .conditions
            .iter()
            .position(|condition| matches!(condition, Condition::First(..)))
            .unwrap_or(rule.conditions.len());
        for &condition in more {
            splice(before_first..before_first, Some(condition));
        }
        all.retain(|other| other.is_bound() && other != rule);
        all
    }

    fn random_test(&self, random: &mut Random) -> Test {
        let mut draw = || *self.tests.choose(random).expect("there are tests");
        let (test, other) = (draw(), draw());
        match random.random_range(0..10) {
            0 => test.or(other),
            1 | 2 if !test.is_plain() => test.or(Test::of(only(0))),
            1..=7 if test.values & !FREE != 0 => other,
            _ => test,
        }
    }

    fn random_condition(&self, random: &mut Random) -> Condition {
        match random.random_range(0..12) {
            0 => Condition::Start(random.random()),
            1 | 2 => Condition::Goal(random.random()),
            3 if self.ways.contains(&Way::Own(0)) => Condition::Side(Way::Own(0), self.random_test(random)),
            _ => Condition::Count(
                Amount::ALL[random.random_range(0..5)],
                SIDES[random.random_range(0..5) % 4 % 3],
                self.random_test(random),
            ),
        }
    }

    pub fn random_rule(&self, random: &mut Random) -> Rule {
        let owns = (0..[1, 1, 1, 2, 0][random.random_range(0..5)])
            .fold(0, |owns, _| owns | self.owns.choose(random).unwrap_or(&only(0)));
        let mut conditions: Vec<Condition> = (owns != 0).then_some(Condition::Own(owns)).into_iter().collect();
        conditions.extend((0..[0, 0, 1, 1, 2][random.random_range(0..5)]).map(|_| self.random_condition(random)));
        let act = match random.random_range(0..12) {
            0 => Act::Stay,
            1 => Act::Stop,
            2 if self.ways.contains(&Way::Own(0)) => Act::Go(Way::Own(0)),
            _ => Act::Go(Way::It(0)),
        };
        let first = Condition::First(*self.orders.choose(random).expect("there are orders"), self.random_test(random));
        conditions.extend((act == Act::Go(Way::It(0))).then_some(first));
        let plain = self.paints.iter().filter(|paint| !matches!(paint, Paint::Arrow(..))).count();
        let paints = if random.random() { &self.paints[..plain] } else { &self.paints[..] };
        let rule = Rule { conditions, head: Some((*paints.choose(random).unwrap_or(&Paint::Keep), act)) };
        if rule.is_bound() { rule } else { Rule { head: Some((Paint::Keep, act)), ..rule } }
    }

    fn alter(&self, rule: &Rule, random: &mut Random) -> Rule {
        let mut new = rule.clone();
        let fresh = self.random_rule(random);
        let at = random.random_range(0..rule.conditions.len().max(1));
        match (random.random_range(0..10), rule.head.zip(fresh.head), rule.conditions.get(at)) {
            (0 | 1, Some(((_, act), (paint, _))), _) => new.head = Some((paint, act)),
            (2, Some(((paint, _), (_, act))), _) => {
                let is_first = |condition: &Condition| matches!(condition, Condition::First(..));
                new.conditions.retain(|condition| !is_first(condition));
                new.conditions.extend(fresh.conditions.into_iter().filter(is_first));
                new.head = Some((paint, act));
            }
            (3, _, Some(_)) => drop(new.conditions.remove(at)),
            (4..=7, _, Some(&condition)) => {
                new.conditions[at] = *self.variants(condition).choose(random).unwrap_or(&condition)
            }
            (8, ..) if !matches!(rule.conditions.first(), Some(Condition::Own(_))) => {
                new.conditions.insert(0, Condition::Own(*self.owns.choose(random).unwrap_or(&FREE)))
            }
            _ if rule.conditions.len() < 4 => {
                new.conditions.insert(rule.conditions.len().saturating_sub(1), self.random_condition(random))
            }
            _ => {}
        }
        if new.is_bound() { new } else { rule.clone() }
    }

    /// Makes one random change. A new rule is often made to match one of `views`, ahead of the
    /// rule that answers it now.
    pub fn mutate(&self, rules: &mut Vec<Rule>, views: &[View], palette: &Palette, random: &mut Random) {
        let at = random.random_range(0..rules.len().max(1));
        let gap = random.random_range(0..=rules.len());
        match (random.random_range(0..16), views.choose(random)) {
            (0..=3, Some(&view)) => {
                let answering =
                    rules.iter().position(|rule| rule.apply(view, palette).is_some()).unwrap_or(rules.len());
                let fits = |rule: &Rule| rule.apply(view, palette).flatten().is_some_and(|it| it.is_sensible(view));
                let rule = (0..40).map(|_| self.random_rule(random)).find(fits);
                if let Some(rule) = rule {
                    rules.insert(if gap % 2 == 0 { answering } else { gap.min(answering) }, rule);
                }
            }
            (kind, _) if kind <= 4 || rules.is_empty() => rules.insert(gap, self.random_rule(random)),
            (5 | 6, _) => drop(rules.remove(at)),
            (7, _) => {
                let rule = rules.remove(at);
                rules.insert(gap.min(rules.len()), rule);
            }
            (8 | 9, _) => rules.insert(at, self.alter(&rules[at], random)),
            _ => rules[at] = self.alter(&rules[at], random),
        }
    }
}

/// All sides, S and E, and W and N.
const SIDES: [u8; 3] = [0b1111, 0b0110, 0b1001];
