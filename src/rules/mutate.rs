//! Random rules, and random changes to a rule list.

use super::palette::{FREE, Palette, only};
use super::rule::{Act, Amount, Condition, Paint, Rule, Test, Way};
use super::vocabulary::{Vocabulary, turning_orders};
use crate::control::Random;
use crate::model::View;
use rand::Rng;
use rand::seq::IndexedRandom;

impl Vocabulary {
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
            3 | 4 if self.ways.contains(&Way::Own(0)) => Condition::Side(Way::Own(0), self.random_test(random)),
            _ => Condition::Count(
                Amount::ALL[random.random_range(0..5)],
                self.counted_sides()
                    .get(random.random_range(0..5.max(self.counted_sides().len() + 2)))
                    .copied()
                    .unwrap_or(0b1111),
                self.random_test(random),
            ),
        }
    }

    /// Now and then, a second `first` that looks round from the side that the one before it found.
    fn random_turn(&self, random: &mut Random) -> Option<Condition> {
        (self.turning && random.random_ratio(1, 3))
            .then(|| Condition::First(turning_orders()[random.random_range(0..4)], self.random_test(random)))
    }

    fn random_rule(&self, random: &mut Random) -> Rule {
        let owns = (0..[1, 1, 1, 2, 0][random.random_range(0..5)])
            .fold(0, |owns, _| owns | self.owns.choose(random).unwrap_or(&only(0)));
        let mut conditions: Vec<Condition> = (owns != 0).then_some(Condition::Own(owns)).into_iter().collect();
        conditions.extend((0..[0, 0, 1, 1, 2][random.random_range(0..5)]).map(|_| self.random_condition(random)));
        let act = match random.random_range(0..12) {
            0 => Act::Stay,
            1 => Act::Stop,
            2 | 3 if self.ways.contains(&Way::Own(0)) => Act::Go(Way::Own(0)),
            _ => Act::Go(Way::It(0)),
        };
        let first = Condition::First(*self.orders.choose(random).expect("there are orders"), self.random_test(random));
        if act == Act::Go(Way::It(0)) {
            conditions.push(first);
            conditions.extend(self.random_turn(random));
        }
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
            _ if rule.conditions.len() < 4 => match self.random_turn(random) {
                Some(turn) => new.conditions.push(turn),
                None => new.conditions.insert(rule.conditions.len().saturating_sub(1), self.random_condition(random)),
            },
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
                let fits =
                    |rule: &Rule| rule.apply(view, palette).flatten().is_some_and(|it| it.is_sensible(view, self.task));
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
