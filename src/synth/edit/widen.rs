//! From "this view should get that instruction" to the rule that says so for all like it.

use super::fix::{Edit, Fix};
use super::scout::{GLANCE, Scout};
use crate::model::{Instruction, View};
use crate::rules::{Act, Amount, Condition, Paint, Patch, Rule, Scene, Way, only};
use rustc_hash::FxHashSet;

impl Scout<'_> {
    /// Tries rules around `seeds`, then around the other changes to the target's run, the
    /// likeliest first, and climbs from the best.
    pub fn find_rules(&mut self, mut seeds: Vec<(View, Instruction)>, budget: u64) {
        let mut others = Vec::new();
        for &view in &self.target.reads {
            others.extend(self.options(view).iter().map(|&(cost, it)| (cost, view, it)));
        }
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        let sure = seeds.len();
        seeds.extend(others.into_iter().map(|(_, view, it)| (view, it)));
        let conditions = self.conditions();
        let mut tried = FxHashSet::default();
        let mut starts = Vec::<Fix>::new();
        for (narrowed, seeds) in [(false, &seeds[..]), (true, &seeds[..sure]), (true, &seeds[sure..])] {
            self.until = self.runner.work + 2 * budget;
            for &(view, it) in seeds {
                if self.spent() {
                    break;
                }
                let scene = Scene::new(view, self.bench.prior.palette());
                let holding: Vec<Option<Condition>> = conditions
                    .iter()
                    .filter(|c| narrowed && { scene }.check(c))
                    .copied()
                    .map(Some)
                    .chain([None])
                    .collect();
                for (stem, condition) in
                    self.stems(view, it).iter().flat_map(|stem| holding.iter().map(move |c| (stem, c)))
                {
                    let patch = condition.map_or_else(|| stem.clone(), |condition| stem.with(condition));
                    if !tried.insert(patch.clone()) {
                        continue;
                    }
                    let edits = [Edit::Rule(patch)];
                    self.runner.forget();
                    self.runner.work += 40;
                    if self.bench.passes(self.runner, &edits, self.target) {
                        // A rule that is too wide is a fine start, so its gain may be negative.
                        let bar = starts.get(5).map_or(-2.0 * self.bench.corpus.loss() as f32, |fix| fix.gain + 0.01);
                        let fix = self.bench.assess(self.runner, &edits, GLANCE / 2, bar);
                        starts.extend(fix.filter(|fix| {
                            starts.iter().all(|other| (other.share - fix.share).abs() > 1e-6 || other.cost > fix.cost)
                        }));
                        starts.sort_by(|a, b| b.gain.total_cmp(&a.gain));
                        starts.truncate(6);
                    }
                }
            }
        }
        let groups =
            self.fixes.iter().filter(|fix| fix.edits.iter().all(|edit| matches!(edit, Edit::Rule(_)))).take(2).cloned();
        for start in groups.collect::<Vec<_>>().into_iter().chain(starts) {
            self.until = self.runner.work + 2 * budget;
            let fix = self.climb(&start.edits, &conditions);
            self.keep(fix.filter(|fix| fix.gain > 0.0));
        }
    }

    pub fn conditions(&self) -> Vec<Condition> {
        let mut conditions = self.vocabulary.conditions();
        conditions
            .retain(|condition| !matches!(condition, Condition::Own(_) | Condition::Count(Amount::AtMostOne, ..)));
        conditions
    }

    /// The widest rules that give `it` on `view`: by own colour or family, and by the old answer.
    pub fn stems(&self, view: View, it: Instruction) -> Vec<Patch> {
        let vocabulary = &self.vocabulary;
        let was = self.bench.table.get(view);
        let whole = vocabulary.orders.iter().filter(|order| order[2] != order[3] && order[0] != Way::Fixed(3));
        let firsts = whole.flat_map(|&order| vocabulary.targets().map(move |test| Some(Condition::First(order, test))));
        let mut stems = Vec::new();
        for first in [None].into_iter().chain(firsts) {
            let mut scene = Scene::new(view, self.bench.prior.palette());
            if first.is_some_and(|first| !scene.check(&first)) {
                continue;
            }
            for (paint, act) in vocabulary.heads(scene, it) {
                let directed = !matches!((paint, act), (Paint::Keep | Paint::Colour(_), Act::Go(Way::Fixed(_))));
                for &own in vocabulary
                    .owns
                    .iter()
                    .filter(|&&own| own & only(view.own()) != 0 && (own.count_ones() > 1 || paint != Paint::Keep))
                {
                    let rule = Rule {
                        conditions: [Condition::Own(own)].into_iter().chain(first).collect(),
                        head: Some((paint, act)),
                    };
                    stems.extend(first.is_none().then(|| Patch { rule: rule.clone(), was: vec![was] }));
                    stems.extend(directed.then(|| Patch { rule, was: Vec::new() }));
                }
            }
        }
        stems
    }

    /// Takes the best change to one condition, again and again, while that gains.
    fn climb(&mut self, start: &[Edit], conditions: &[Condition]) -> Option<Fix> {
        let mut best = self.bench.assess(self.runner, start, GLANCE, f32::MIN)?;
        loop {
            let from = best.clone();
            for (index, edit) in from.edits.iter().enumerate() {
                let Edit::Rule(patch) = edit else { continue };
                for neighbour in self.neighbours(patch, conditions) {
                    let mut edits = from.edits.clone();
                    edits[index] = Edit::Rule(neighbour);
                    self.runner.forget();
                    if !self.spent() && self.bench.passes(self.runner, &edits, self.target) {
                        best = self.bench.assess(self.runner, &edits, GLANCE, best.gain + 0.01).unwrap_or(best);
                    }
                }
            }
            if best.gain == from.gain {
                return Some(best);
            }
        }
    }

    fn neighbours(&self, patch: &Patch, conditions: &[Condition]) -> Vec<Patch> {
        let rules =
            self.vocabulary.neighbours(&patch.rule, if patch.rule.conditions.len() < 6 { conditions } else { &[] });
        rules
            .into_iter()
            .map(|rule| Patch { rule, was: patch.was.clone() })
            .chain([Patch { was: Vec::new(), ..patch.clone() }])
            .collect()
    }
}
