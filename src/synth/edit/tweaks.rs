//! Small changes to the rules that state the table.

use super::fix::Edit;
use super::scout::Scout;
use crate::model::{Table, View};
use crate::rules::{Palette, Rule, RuleList, Tweak};
use rustc_hash::FxHashSet;

/// A longer rule list has too many small changes to try.
const MOST_RULES: usize = 100;

/// The given table as rules, and what the tweaks in force make of them.
pub struct Stated {
    rules: Vec<Rule>,
    made: Vec<Tweak>,
    /// The rules after those tweaks, each with its place before them.
    current: Vec<(Option<usize>, Rule)>,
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
    fn answering(&self, view: View, palette: &Palette) -> Option<usize> {
        self.current.iter().skip_while(|rule| rule.1.apply(view, palette).is_none()).find_map(|rule| rule.0)
    }

    /// The edit that makes one more tweak.
    pub fn edit(&self, tweak: Tweak) -> Edit {
        let rules = Tweak::apply(&self.rules, self.made.iter().chain([&tweak]));
        Edit::Tweak(tweak, rules.into_iter().map(|rule| rule.1).collect())
    }
}

impl Scout<'_> {
    /// Tries each small change to the table's own rules.
    pub fn find_tweaks(&mut self, budget: u64) {
        let Some(stated) = self.bench.stated else { return };
        for (tweaks, budget) in [(self.alterations(stated, true), 20 * budget), (self.insertions(stated), 10 * budget)]
        {
            self.until = self.runner.work + budget;
            for tweak in tweaks {
                let edits = [stated.edit(tweak)];
                self.runner.forget();
                self.runner.work += 30 * stated.rules.len() as u64;
                if self.spent() {
                    break;
                } else if self.bench.passes(self.runner, &edits, self.target) {
                    self.offer(&edits);
                }
            }
        }
    }

    /// Each rule moved, deleted or changed in a word; last, with `narrowed`, those that the target
    /// uses with one more condition.
    pub fn alterations(&self, stated: &Stated, narrowed: bool) -> Vec<Tweak> {
        let rules = &stated.rules;
        let palette = self.bench.prior.palette();
        let conditions = if narrowed { self.conditions() } else { Vec::new() };
        let locked = |index: usize| self.bench.problem.rules.as_ref().is_some_and(|given| given.1[index]);
        let fired: FxHashSet<usize> =
            self.target.reads.iter().filter_map(|&view| stated.answering(view, palette)).collect();
        let mut tweaks = Vec::new();
        for index in (0..rules.len()).filter(|&index| !locked(index)) {
            let near = index.saturating_sub(12)..rules.len().min(index + 13);
            tweaks.extend(near.map(|to| Tweak::Move(index, to)).chain([Tweak::Delete(index)]).map(|tweak| (0, tweak)));
            for rule in
                self.vocabulary.neighbours(&rules[index], if fired.contains(&index) { &conditions } else { &[] })
            {
                let added = rule.conditions.len().saturating_sub(rules[index].conditions.len());
                tweaks.push((added, Tweak::Replace(index, rule)));
            }
        }
        tweaks.sort_by_key(|tweak| tweak.0);
        tweaks.into_iter().map(|tweak| tweak.1).collect()
    }

    /// Rules that may have been forgotten, each just before the one that answers in its place.
    pub fn insertions(&mut self, stated: &Stated) -> Vec<Tweak> {
        let mut insertions = Vec::new();
        let mut known = FxHashSet::default();
        for &view in &self.target.reads {
            let place = stated.answering(view, self.bench.prior.palette()).unwrap_or(stated.rules.len());
            for &(cost, it) in self.options(view).iter() {
                for stem in self.stems(view, it).into_iter().filter(|stem| known.insert((place, stem.rule.clone()))) {
                    insertions.push((cost + 4.0 * stem.rule.conditions.len() as f32, Tweak::Insert(place, stem.rule)));
                }
            }
        }
        insertions.sort_by(|a, b| a.0.total_cmp(&b.0));
        insertions.into_iter().map(|tweak| tweak.1).collect()
    }
}
