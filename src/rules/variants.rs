//! The conditions and rules that differ from another in one word.

use super::palette::FREE;
use super::rule::{Amount, Condition, Order, Rule, Test, Way};
use super::vocabulary::{Vocabulary, compass_orders, turning_orders};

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
