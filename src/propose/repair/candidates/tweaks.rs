//! Small changes to the rules that state the table.

use super::draft::Draft;
use super::probe::Probe;
use super::rules::{extra_conditions, stems};
use super::stated::Stated;
use crate::rules::Tweak;
use rustc_hash::FxHashSet;

/// The edit that makes one more tweak.
pub fn drafted(stated: &Stated, tweak: Tweak) -> Draft {
    let rules = stated.after(&tweak);
    Draft::Tweak(tweak, rules)
}

/// Tries each small change to the table's own rules.
pub fn find_tweaks(probe: &mut Probe, budget: u64) {
    let Some(stated) = probe.context.stated else { return };
    for (tweaks, budget) in [(alterations(probe, stated, true), 20 * budget), (insertions(probe, stated), 10 * budget)]
    {
        probe.allow(budget);
        for tweak in tweaks {
            let edits = [drafted(stated, tweak)];
            probe.runner.forget();
            probe.runner.work += 30 * stated.rules.len() as u64;
            if probe.spent() {
                break;
            } else if probe.context.passes(probe.runner, &edits, probe.target) {
                probe.offer(&edits);
            }
        }
    }
}

/// Each rule moved, deleted or changed in a word; last, with `narrowed`, those that the target
/// uses with one more condition.
pub fn alterations(probe: &Probe, stated: &Stated, narrowed: bool) -> Vec<Tweak> {
    let rules = &stated.rules;
    let palette = probe.context.prior.palette();
    let conditions = if narrowed { extra_conditions(probe) } else { Vec::new() };
    let locked = |index: usize| probe.context.problem.rules.as_ref().is_some_and(|given| given.1[index]);
    let fired: FxHashSet<usize> =
        probe.target.reads.iter().filter_map(|&view| stated.answering(view, palette)).collect();
    let mut tweaks = Vec::new();
    for index in (0..rules.len()).filter(|&index| !locked(index)) {
        let near = index.saturating_sub(12)..rules.len().min(index + 13);
        tweaks.extend(near.map(|to| Tweak::Move(index, to)).chain([Tweak::Delete(index)]).map(|tweak| (0, tweak)));
        for rule in probe.vocabulary.neighbours(&rules[index], if fired.contains(&index) { &conditions } else { &[] }) {
            let added = rule.conditions.len().saturating_sub(rules[index].conditions.len());
            tweaks.push((added, Tweak::Replace(index, rule)));
        }
    }
    tweaks.sort_by_key(|tweak| tweak.0);
    tweaks.into_iter().map(|tweak| tweak.1).collect()
}

/// Rules that may have been forgotten, each just before the one that answers in its place.
pub fn insertions(probe: &mut Probe, stated: &Stated) -> Vec<Tweak> {
    let mut insertions = Vec::new();
    let mut known = FxHashSet::default();
    for &view in &probe.target.reads {
        let place = stated.answering(view, probe.context.prior.palette()).unwrap_or(stated.rules.len());
        for &(cost, it) in probe.options(view).iter() {
            for stem in stems(probe, view, it).into_iter().filter(|stem| known.insert((place, stem.rule.clone()))) {
                insertions.push((cost + 4.0 * stem.rule.conditions.len() as f32, Tweak::Insert(place, stem.rule)));
            }
        }
    }
    insertions.sort_by(|a, b| a.0.total_cmp(&b.0));
    insertions.into_iter().map(|tweak| tweak.1).collect()
}
