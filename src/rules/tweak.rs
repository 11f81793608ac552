//! Small changes to a rule list, all of them in turn.

use super::palette::FREE;
use super::rule::{Amount, Condition, Order, Rule, Test, Way};
use super::vocabulary::{Vocabulary, compass_orders, turning_orders};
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
                let orders: Vec<Order> = if matches!(order[0], Way::It(_)) {
                    turning_orders().into()
                } else {
                    let all = compass_orders().skip(1).filter(|_| self.compass && order[2] != order[3]);
                    self.orders.iter().copied().chain(all).collect()
                };
                tests(test)
                    .map(|test| Condition::First(order, test))
                    .chain(orders.into_iter().map(|order| Condition::First(order, test)))
                    .collect()
            }
            Condition::Count(amount, sides, test) => {
                let elsewhere = self.counted_sides().iter().map(|&sides| (amount, sides));
                let others = Amount::ALL.map(|amount| (amount, sides)).into_iter().chain(elsewhere);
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
}
