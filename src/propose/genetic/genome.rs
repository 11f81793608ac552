//! How a rule list becomes a table.

use super::regime::Regime;
use crate::engine::Problem;
use crate::model::{Action, Instruction, View};
use crate::rules::{Act, Paint, Palette, Rule, RuleList, Vocabulary, first_match};

/// What a list stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A whole table, which stops where no rule matches.
    Whole,
    /// A patch over the given entries, within their holes.
    Patch,
}

/// What the islands share: how a rule list becomes a table.
pub struct Genome<'a> {
    pub problem: &'a Problem,
    pub role: Role,
    pub palette: Palette,
    /// All the words, and the isotropic ones.
    pub vocabularies: [Vocabulary; 2],
    pub schedule: Vec<Regime>,
    /// Where each fresh start begins.
    pub ancestor: Vec<Rule>,
    /// The most rules in a list.
    pub most_size: usize,
    /// The generations without progress after which each stage is given up.
    pub patience: [u32; 3],
    /// Whether runs may be as long as a breadth-first search's.
    pub patient: bool,
    /// The stage whose winner is proposed: 1 while `partial` will do, and otherwise 2.
    pub last_stage: usize,
}

impl Genome<'_> {
    /// The rule that fires, if any, and the answer. What no rule matches keeps its given entry, or stops.
    #[inline]
    pub fn answer(&self, rules: &[Rule], view: View) -> (Option<usize>, Option<Instruction>) {
        let stop = Some(Instruction { colour: view.own() as u8, action: Action::Stop });
        if self.role == Role::Whole {
            return first_match(rules, view, &self.palette).map_or((None, stop), |(rule, it)| (Some(rule), it));
        }
        let fixed = self.problem.constraint(view);
        let found = if self.problem.is_frozen(view) { None } else { first_match(rules, view, &self.palette) };
        let it = found.map_or_else(|| self.problem.given.get(view).or(stop), |found| found.1);
        (
            found.map(|found| found.0),
            it.map(|it| Instruction {
                colour: fixed.colour.unwrap_or(it.colour),
                action: fixed.action.unwrap_or(it.action),
            }),
        )
    }

    pub fn list(&self, rules: &[Rule]) -> RuleList {
        let stop = Rule { conditions: Vec::new(), head: Some((Paint::Keep, Act::Stop)) };
        RuleList { palette: self.palette.clone(), rules: rules.iter().cloned().chain([stop]).collect() }
    }
}
