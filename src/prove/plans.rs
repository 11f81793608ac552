//! The plans that are worth an attempt, the likeliest and cheapest first.

use super::hints;
use super::sample::Run;
use crate::model::{Class, View};
use crate::proof::correct::Claim;
use crate::proof::correct::plan::Handover::{Keep, MarkPath, NewStack};
use crate::proof::correct::plan::Walk::{Free, Ordered, Stacked};
use crate::proof::correct::plan::{Cue, Handover, Intent, Levels, Memory, Phase, Plan, Walk};
use rustc_hash::FxHashSet;

/// The search's walk, what becomes of its stack, and the clean-up's walk.
type Walks = (Walk, Handover, Walk);

/// Only the first of these groups that fits the runs is tried, since a stricter walk proves more.
const WALKS: [&[Walks]; 3] = [
    &[(Stacked, MarkPath, Stacked), (Ordered, MarkPath, Ordered), (Ordered, MarkPath, Stacked)],
    &[(Stacked, NewStack, Stacked), (Ordered, NewStack, Stacked)],
    &[(Free, NewStack, Stacked), (Stacked, MarkPath, Free), (Free, NewStack, Free)],
];

/// A search and, if it `turns` to one, a clean-up, with no promise yet about their walks.
fn outline(levels: Levels, laps: Vec<Cue>, passes: u8, turns: &[Cue]) -> Plan {
    let mut phases = vec![Phase { searching: true, laps, ends: turns.to_vec(), ..Phase::default() }];
    phases.extend((!turns.is_empty()).then(Phase::default));
    Plan { levels, period: passes, passes, phases, ..Plan::default() }
}

fn with_walks(outline: &Plan, (search, handover, clean_up): Walks) -> Plan {
    let mut plan = outline.clone();
    plan.phases[0].walk = search;
    if let Some(phase) = plan.phases.get_mut(1) {
        (phase.handover, phase.walk) = (handover, clean_up);
    }
    plan
}

/// The same, with the time from reaching the goal until the clean-up as a phase of its own.
fn with_last_laps(plan: &Plan) -> Option<Plan> {
    let [search, clean_up] = &plan.phases[..] else { return None };
    let (first, second) = if clean_up.handover == MarkPath { (MarkPath, Keep) } else { (Keep, clean_up.handover) };
    let phases = vec![
        Phase { ends: vec![Cue::Goal], ..search.clone() },
        Phase { handover: first, ..search.clone() },
        Phase { handover: second, ..clean_up.clone() },
    ];
    (search.ends != [Cue::Goal] && !plan.root_moves).then(|| Plan { phases, ..plan.clone() })
}

/// The same, with cells that know the lap, and so can tell what a colour that counts laps means.
fn with_period(plan: &Plan, runs: &[Run]) -> Option<Plan> {
    let period = hints::period(runs, plan.levels).max(2) * plan.passes;
    (plan.levels != Levels::Flat).then(|| Plan { period, ..plan.clone() })
}

/// Lists plans family by family, since most tables need only the first.
pub struct Planner {
    runs: Vec<Run>,
    claim: Claim,
    /// The guesses at when the clean-up begins.
    turns: Vec<Vec<Cue>>,
    families_listed: usize,
    /// The plans of the families so far, before any extras.
    plain: Vec<Plan>,
}

impl Planner {
    pub fn new(runs: Vec<Run>, claim: Claim) -> Planner {
        let mut turns: Vec<Vec<Cue>> =
            [hints::turns(&runs), vec![Cue::Goal]].into_iter().filter(|turns| !turns.is_empty()).collect();
        if !claim.task.is_contest() {
            // Another task may have no second phase.
            turns.insert(0, Vec::new());
        }
        Planner { runs, claim, turns, families_listed: 0, plain: Vec::new() }
    }

    /// The next family, which may be empty. None after the last.
    pub fn next_family(&mut self) -> Option<Vec<Plan>> {
        self.families_listed += 1;
        let outlines = match self.families_listed {
            1 => self.by_views(),
            2 => self.by_returns(),
            3 if self.plain.is_empty() => self.withering(),
            3 => Vec::new(),
            4 => return Some(self.loose()),
            _ => return None,
        };
        let fitting = |group: &[Walks]| -> Vec<Plan> {
            let all = outlines.iter().flat_map(|outline| group.iter().map(|&walks| with_walks(outline, walks)));
            let mut plans: Vec<Plan> = all.filter(|plan| self.fits(plan)).collect();
            plans.dedup();
            plans
        };
        let mut plans = WALKS.into_iter().map(fitting).find(|plans| !plans.is_empty()).unwrap_or_default();
        let likeliest = plans.iter().filter(|plan| plan.phases[0].ends == plans[0].phases[0].ends);
        let plain: Vec<Plan> = likeliest.cloned().collect();
        plans.extend(plain.iter().filter_map(with_last_laps));
        plans.extend(plain.iter().filter_map(|plan| with_period(plan, &self.runs)));
        self.plain.extend(plain);
        Some(plans)
    }

    /// The views that the runs read.
    pub fn views(&self) -> FxHashSet<View> {
        self.runs.iter().flat_map(|run| &run.steps).map(|step| step.intent.view).collect()
    }

    fn fits(&self, plan: &Plan) -> bool {
        plan.flaw().is_none() && self.runs.iter().all(|run| run.rehearse(plan).is_ok())
    }

    /// Searches without laps, and those whose laps begin at certain views on the start.
    fn by_views(&self) -> Vec<Plan> {
        let laps = |levels| (levels, hints::laps(&self.runs, levels, |intent| Cue::View(intent.view), &[]));
        let laps = [Levels::Depth, Levels::Detours].map(laps);
        let mut outlines = Vec::new();
        for turns in &self.turns {
            outlines.push(outline(Levels::Flat, Vec::new(), 1, turns));
            if self.claim.class == Class::Monotone {
                outlines.push(Plan { south_first: true, ..outline(Levels::Flat, Vec::new(), 1, turns) });
            }
            outlines.extend(laps.iter().map(|(levels, laps)| outline(*levels, laps.clone(), 1, turns)));
        }
        outlines
    }

    /// Searches whose laps begin when the start goes down to a child once more. They may take two for a level:
    /// one to add it, and one to reset the colours.
    fn by_returns(&self) -> Vec<Plan> {
        let mut outlines = Vec::new();
        for turns in &self.turns {
            for levels in [Levels::Depth, Levels::Detours] {
                outlines.extend([2, 1].map(|passes| outline(levels, vec![Cue::Again], passes, turns)));
            }
        }
        outlines
    }

    /// Searches that retire the cells that lead nowhere, and whose root walks down the path. They may have
    /// no clean-up at all.
    fn withering(&self) -> Vec<Plan> {
        let mut outlines = Vec::new();
        for turns in [&[][..], &self.turns[0]] {
            let retiring = hints::retiring(self.runs.iter().map(|run| run.split(turns).0));
            for laps in [hints::laps(&self.runs, Levels::Depth, Intent::stroke, &retiring), vec![Cue::Again]] {
                let mut plan =
                    Plan { memory: Memory::Live, root_moves: true, ..outline(Levels::Depth, laps, 1, turns) };
                plan.phases[0].retiring = retiring.clone();

                outlines.push(plan);
            }
        }
        outlines
    }

    /// For a search that leaves its stack on rare mazes only.
    fn loose(&self) -> Vec<Plan> {
        let stacked = self.plain.first().filter(|plan| plan.phases[0].walk != Free);
        let loose = stacked.map(|plan| with_walks(plan, WALKS[2][0]));
        loose.iter().cloned().chain(loose.as_ref().and_then(|plan| with_period(plan, &self.runs))).collect()
    }
}

/// The plan to try at once, if only a search that might go on for ever kept `plan` from being a proof.
/// The table may be one that stops when a lap finds nothing new.
pub fn with_growth(plan: &Plan) -> Option<Plan> {
    (plan.memory == Memory::Nothing).then(|| Plan { memory: Memory::Growth, ..plan.clone() })
}
