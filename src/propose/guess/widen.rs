//! From "this view should get that instruction" to the rule that says so for all like it.

use super::draft::{Draft, Fix};
use super::probe::{GLANCE, Probe};
use crate::model::{Instruction, View};
use crate::rules::{Act, Amount, Condition, Paint, Patch, Rule, Scene, Way, only};
use crate::sorting::Sort;
use rustc_hash::FxHashSet;

/// Tries rules around `seeds`, then around the other changes to the target's run, the
/// likeliest first, and climbs from the best.
pub fn find_rules(probe: &mut Probe, mut seeds: Vec<(View, Instruction)>, budget: u64) {
    let mut others = Vec::new();
    for &view in &probe.target.reads {
        others.extend(probe.options(view).iter().map(|&(cost, it)| (cost, view, it)));
    }
    others.order_by(|a, b| a.0.total_cmp(&b.0));
    let sure = seeds.len();
    seeds.extend(others.into_iter().map(|(_, view, it)| (view, it)));
    let conditions = extra_conditions(probe);
    let mut tried = FxHashSet::default();
    let mut starts = Vec::<Fix>::new();
    for (narrowed, seeds) in [(false, &seeds[..]), (true, &seeds[..sure]), (true, &seeds[sure..])] {
        probe.allow(2 * budget);
        for &(view, it) in seeds {
            if probe.spent() {
                break;
            }
            let scene = Scene::new(view, probe.context.prior.palette());
            let holding: Vec<Option<Condition>> =
                conditions.iter().filter(|c| narrowed && { scene }.check(c)).copied().map(Some).chain([None]).collect();
            for (stem, condition) in
                stems(probe, view, it).iter().flat_map(|stem| holding.iter().map(move |c| (stem, c)))
            {
                let patch = condition.map_or_else(|| stem.clone(), |condition| stem.with(condition));
                if !tried.insert(patch.clone()) {
                    continue;
                }
                let edits = [Draft::Rule(patch)];
                probe.runner.forget();
                probe.runner.work += 40;
                if probe.context.passes(probe.runner, &edits, probe.target) {
                    // A rule that is too wide is a fine start, so its gain may be negative.
                    let bar = starts.get(5).map_or(-2.0 * probe.context.suite.loss() as f32, |fix| fix.gain + 0.01);
                    let fix = probe.context.assess(probe.runner, &edits, GLANCE / 2, bar);
                    starts.extend(fix.filter(|fix| {
                        starts.iter().all(|other| (other.share - fix.share).abs() > 1e-6 || other.cost > fix.cost)
                    }));
                    starts.order_by(|a, b| b.gain.total_cmp(&a.gain));
                    starts.truncate(6);
                }
            }
        }
    }
    let groups =
        probe.fixes.iter().filter(|fix| fix.edits.iter().all(|edit| matches!(edit, Draft::Rule(_)))).take(2).cloned();
    for start in groups.collect::<Vec<_>>().into_iter().chain(starts) {
        probe.allow(2 * budget);
        let fix = climb(probe, &start.edits, &conditions);
        probe.keep(fix.filter(|fix| fix.gain > 0.0));
    }
}

/// The conditions that a rule may gain.
fn extra_conditions(probe: &Probe) -> Vec<Condition> {
    let mut conditions = probe.vocabulary.conditions();
    conditions.retain(|condition| !matches!(condition, Condition::Own(_) | Condition::Count(Amount::AtMostOne, ..)));
    conditions
}

/// The widest rules that give `it` on `view`: by own colour or family, and by the old answer.
fn stems(probe: &Probe, view: View, it: Instruction) -> Vec<Patch> {
    let vocabulary = &probe.vocabulary;
    let was = probe.context.table.get(view);
    let whole = vocabulary.orders.iter().filter(|order| order[2] != order[3] && order[0] != Way::Fixed(3));
    let firsts = whole.flat_map(|&order| vocabulary.targets().map(move |test| Some(Condition::First(order, test))));
    let mut stems = Vec::new();
    for first in [None].into_iter().chain(firsts) {
        let mut scene = Scene::new(view, probe.context.prior.palette());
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
fn climb(probe: &mut Probe, start: &[Draft], conditions: &[Condition]) -> Option<Fix> {
    let mut best = probe.context.assess(probe.runner, start, GLANCE, f32::MIN)?;
    loop {
        let from = best.clone();
        for (index, edit) in from.edits.iter().enumerate() {
            let Draft::Rule(patch) = edit else { continue };
            for neighbour in neighbours(probe, patch, conditions) {
                let mut edits = from.edits.clone();
                edits[index] = Draft::Rule(neighbour);
                probe.runner.forget();
                if !probe.spent() && probe.context.passes(probe.runner, &edits, probe.target) {
                    best = probe.context.assess(probe.runner, &edits, GLANCE, best.gain + 0.01).unwrap_or(best);
                }
            }
        }
        if best.gain == from.gain {
            return Some(best);
        }
    }
}

fn neighbours(probe: &Probe, patch: &Patch, conditions: &[Condition]) -> Vec<Patch> {
    let rules =
        probe.vocabulary.neighbours(&patch.rule, if patch.rule.conditions.len() < 6 { conditions } else { &[] });
    rules
        .into_iter()
        .map(|rule| Patch { rule, was: patch.was.clone() })
        .chain([Patch { was: Vec::new(), ..patch.clone() }])
        .collect()
}
