//! The given table as rules.

use crate::model::{Instruction, Table, View};
use crate::rules::{Palette, Rule, RuleList, Scene, Tweak, Vocabulary};
use std::sync::Arc;

/// A longer rule list has too many small changes to try.
const MOST_RULES: usize = 100;

/// The given table as rules, and what the tweaks in force make of them.
pub struct Stated {
    pub rules: Vec<Rule>,
    made: Vec<Tweak>,
    /// The rules after those tweaks, each with its place before them.
    pub current: Vec<(Option<usize>, Rule)>,
    pub table: Table,
}

impl Stated {
    /// `None` if the rules are too many.
    pub fn new(rules: Vec<Rule>, table: &Table) -> Option<Stated> {
        (rules.len() <= MOST_RULES).then(|| Stated {
            current: Tweak::apply(&rules, []),
            rules,
            made: Vec::new(),
            table: table.clone(),
        })
    }

    /// Makes `made` the tweaks in force.
    pub fn follow(&mut self, made: Vec<Tweak>, palette: &Palette) {
        if made != self.made {
            self.current = Tweak::apply(&self.rules, &made);
            let rules = self.current.iter().map(|rule| rule.1.clone()).collect();
            self.table = RuleList { palette: palette.clone(), rules }.table();
            self.made = made;
        }
    }

    /// The former place of the rule that answers `view`; for a new rule, of the next old one.
    pub fn answering(&self, view: View, palette: &Palette) -> Option<usize> {
        self.current.iter().skip_while(|rule| rule.1.apply(view, palette).is_none()).find_map(|rule| rule.0)
    }

    /// The tweak that puts `rule` just before the one that answers `view`.
    pub fn insertion(&self, view: View, rule: Rule, palette: &Palette) -> Tweak {
        let place = self.answering(view, palette).unwrap_or(self.rules.len());
        match self.current.iter().find(|rule| rule.1.apply(view, palette).is_some()) {
            Some((None, inserted)) => Tweak::Precede(place, inserted.clone(), rule),
            _ => Tweak::Insert(place, rule),
        }
    }

    /// The tweaks that make the rule which answers `view` give `it` there, by a new paint and action.
    pub fn new_heads(&self, view: View, it: Instruction, vocabulary: &Vocabulary, palette: &Palette) -> Vec<Tweak> {
        let Some((place, old)) = self.current.iter().find(|rule| rule.1.apply(view, palette).is_some()) else {
            return Vec::new();
        };
        let mut scene = Scene::new(view, palette);
        old.conditions.iter().for_each(|condition| _ = scene.check(condition));
        let next = self.answering(view, palette).unwrap_or(self.rules.len());
        let restated = |head| Tweak::restating(*place, next, old, Rule { head: Some(head), ..old.clone() });
        vocabulary.heads(scene, it).chain(vocabulary.heads(Scene::new(view, palette), it)).map(restated).collect()
    }

    /// The rules after one more tweak.
    pub fn after(&self, tweak: &Tweak) -> Arc<[Rule]> {
        let rules = Tweak::apply(&self.rules, self.made.iter().chain([tweak]));
        rules.into_iter().map(|rule| rule.1).collect()
    }
}
