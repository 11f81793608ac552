//! Small changes to the rules that state the table.

use super::draft::Draft;
use super::probe::Probe;
use super::rules::{extra_conditions, stems};
use super::stated::Stated;
use crate::rules::{Condition, Tweak};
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
    let conditions = extra_conditions(probe);
    let locked = |index: usize| probe.context.problem.rules.as_ref().is_some_and(|given| given.1[index]);
    let fired: FxHashSet<usize> =
        probe.target.reads.iter().filter_map(|&view| stated.answering(view, palette)).collect();
    let mut tweaks = Vec::new();
    for (at, (place, old)) in stated.current.iter().enumerate().filter(|rule| !rule.1.0.is_some_and(locked)) {
        if let Some(index) = *place {
            let near = index.saturating_sub(12)..rules.len().min(index + 13);
            tweaks.extend(near.map(|to| Tweak::Move(index, to)).chain([Tweak::Delete(index)]).map(|tweak| (0, tweak)));
        }
        // An inserted rule began as wide as it could be.
        let more: &[Condition] =
            if place.is_none_or(|index| narrowed && fired.contains(&index)) { &conditions } else { &[] };
        let next = stated.current[at..].iter().find_map(|rule| rule.0).unwrap_or(rules.len());
        for rule in probe.vocabulary.neighbours(old, more) {
            let added = place.map_or(0, |_| rule.conditions.len().saturating_sub(old.conditions.len()));
            tweaks.push((added, Tweak::restating(*place, next, old, rule)));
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
        for &(cost, it) in probe.options(view).iter() {
            // What a forgotten rule should have answered may be a rule of its own among recovered ones.
            let heads = stated.new_heads(view, it, &probe.vocabulary, probe.context.prior.palette());
            let recovered = heads.into_iter().filter(|_| probe.context.problem.rules.is_none());
            insertions.extend(recovered.filter(|tweak| known.insert(tweak.clone())).map(|tweak| (cost, tweak)));
            for stem in stems(probe, view, it) {
                // A rule for the start or the goal alone is a common one.
                let corner = view
                    .is_start()
                    .then_some(Condition::Start(true))
                    .or(view.is_goal().then_some(Condition::Goal(true)));
                for rule in corner.map(|corner| stem.with(corner).rule).into_iter().chain([stem.rule]) {
                    let cost = cost + 4.0 * rule.conditions.len() as f32;
                    let tweak = stated.insertion(view, rule, probe.context.prior.palette());
                    insertions.extend(known.insert(tweak.clone()).then_some((cost, tweak)));
                }
            }
        }
    }
    insertions.sort_by(|a, b| a.0.total_cmp(&b.0));
    insertions.into_iter().map(|tweak| tweak.1).collect()
}
