//! Plainer wording for rules that a search has written. The table stays the same.

use super::palette::{ANY, FREE, only};
use super::rule::{Condition, Rule, RuleList, Test};
use crate::model::{MAX_COLOUR, View};

impl RuleList {
    /// The same rules without the conditions that decide nothing, and with `not 2` for `blocked|0|1|3..19`.
    pub fn tidied(&self) -> RuleList {
        let palette = &self.palette;
        let mut rules = self.rules.clone();
        let mut open: Vec<_> = View::all(self.top()).map(|view| (view, self.answer(view))).collect();
        for rule in &mut rules {
            for index in (0..rule.conditions.len()).rev() {
                let mut wider = rule.clone();
                wider.conditions.remove(index);
                let agrees = |&(view, answer): &(View, _)| match wider.apply(view, palette) {
                    Some(given) => given == answer,
                    None => rule.apply(view, palette).is_none(),
                };
                if wider.is_bound() && open.iter().all(agrees) {
                    *rule = wider;
                }
            }
            open.retain(|entry| rule.apply(entry.0, palette).is_none());
            rule.state_exceptions();
        }
        RuleList { palette: palette.clone(), rules }
    }
}

impl Rule {
    /// Restates each set that runs up to the last colour by what it leaves out.
    fn state_exceptions(&mut self) {
        for condition in &mut self.conditions {
            if let Condition::First(_, test) | Condition::Side(_, test) | Condition::Count(_, _, test) = condition
                && test.is_plain()
                && test.values & only(MAX_COLOUR as i8) != 0
                && ![ANY, FREE].contains(&test.values)
            {
                *test = Test { values: ANY & !test.values, ..test.not() };
            }
        }
    }
}
