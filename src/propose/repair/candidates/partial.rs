//! Faults that each spoil nearly every maze, so that mending one of them passes none.
//!
//! A *partial fix* is a wide edit that brings failing runs nearer to passing. It is put in force on
//! trust, and kept only if the rest of the repair then turns up.

use super::draft::{Context, Draft};
use super::offer::{Candidates, Offer};
use super::probe::Probe;
use super::rules::{extra_conditions, stems};
use super::table::Knowledge;
use super::tweaks::{alterations, drafted, insertions};
use crate::control::Control;
use crate::model::View;
use crate::propose::fitness::{Course, Errors};
use crate::propose::repair::guess::Guesser;
use crate::propose::repair::localise::Suspects;
use crate::propose::repair::pool::Pool;
use crate::rules::{Condition, Patch};
use crate::sim::Runner;
use rand::seq::IteratorRandom;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// How many mazes grade a partial fix, and after how many one that has helped nowhere is dropped.
const COURSES: usize = 16;
const FIRST_LOOK: usize = 5;
const MOST_OFFERS: usize = 100;
/// How many of the best new rules are also tried with one change.
const NARROWED: usize = 5;

/// The sums over the courses of each kind of error.
type Grade = [u32; 5];

pub struct PartialFixes<'a, 'b> {
    pub knowledge: &'b mut Knowledge<'a>,
    pub guesser: &'b Guesser<'a>,
}

impl Candidates for PartialFixes<'_, '_> {
    fn offers(&mut self, pool: &Pool, suspects: &Suspects) -> Vec<Offer> {
        self.knowledge.follow(pool);
        let targets = || suspects.targets.iter().map(|target| target.0);
        let mut failing: Vec<usize> = targets()
            .filter(|&test| pool.suite.tests[test].maze.is_demanding())
            .step_by(3)
            .take(COURSES * 3 / 4)
            .collect();
        failing.extend(targets().step_by(1 + suspects.targets.len() / (2 * COURSES)).take(COURSES - failing.len()));
        let context = self.knowledge.context(pool, self.guesser);
        let tests = &context.suite.tests;
        let mut runners = Runner::each(context.problem.top, context.control);
        let mut edits = match failing.get(failing.len() / 2) {
            Some(&target) => wide_edits(&mut Probe::new(context, &tests[target], &mut runners[0])),
            None => Vec::new(),
        };
        let mut courses: Vec<Course> = failing.iter().map(|&test| Course::new(tests[test].maze, true)).collect();
        // The first look should span the sizes.
        courses.sort_by_key(|course| course.maze.bulk().0 % 4);
        runners[0].forget();
        let before: Vec<Errors> =
            courses.iter().map(|course| course.errors(&mut runners[0], |view| context.table.get(view))).collect();
        let mut grades =
            Control::map(&mut runners, &edits, |runner, edit| grade(context, edit, &courses, &before, runner));
        // A new rule that helps may be too wide to help more.
        if let Some((stated, &target)) = context.stated.zip(failing.first()) {
            let probe = Probe::new(context, &tests[target], &mut runners[0]);
            let conditions = extra_conditions(&probe);
            let near = |index: usize| {
                let Draft::Tweak(tweak, _) = &edits[index] else { return None };
                let rules = probe.vocabulary.neighbours(tweak.clone().added()?, &conditions);
                let with = |rule| {
                    let mut other = tweak.clone();
                    *other.added()? = rule;
                    Some(drafted(stated, other))
                };
                Some(rules.into_iter().filter_map(with).collect::<Vec<_>>())
            };
            let more = ranked(context, &edits, &grades)
                .into_iter()
                .filter_map(near)
                .take(NARROWED)
                .collect::<Vec<_>>()
                .concat();
            grades.extend(Control::map(&mut runners, &more, |runner, edit| {
                grade(context, edit, &courses, &before, runner)
            }));
            edits.extend(more);
        }
        let order = ranked(context, &edits, &grades);
        context.control.each(&order, |&index| Offer { edits: vec![context.spelt(&edits[index])] })
    }
}

/// The most promising of `edits`.
fn ranked(context: Context, edits: &[Draft], grades: &[Option<Grade>]) -> Vec<usize> {
    // An edit that changes less hides less of what the table does later.
    let views: Vec<View> =
        View::occurring(context.problem.top).choose_multiple(&mut context.control.random(0xa11c), 1000);
    let extent = |index: usize| {
        let changes = |view: &&View| context.answer(&edits[index..=index], **view) != context.table.get(**view);
        views.iter().filter(changes).count() as u32
    };
    let graded: Vec<(Grade, usize)> = (0..edits.len()).filter_map(|index| Some((grades[index]?, index))).collect();
    let least_late = graded.iter().map(|entry| entry.0[4]).min();
    let mut narrowest = context
        .control
        .each(&graded, |&(grade, index)| (Some(grade[4]) == least_late).then(|| (extent(index), grade, index)));
    narrowest.retain(Option::is_some);
    narrowest.sort_unstable();
    narrowest.dedup_by_key(|entry| entry.map(|entry| entry.1));
    // Of the edits that grade alike, the two cheapest will do.
    let mut graded = graded;
    graded.sort_by_cached_key(|entry| context.cost(&edits[entry.1], 0) as u32);
    let mut alike: BTreeMap<Grade, u32> = BTreeMap::new();
    graded.retain(|entry| *alike.entry(entry.0).and_modify(|count| *count += 1).or_insert(1) <= 2);
    // The fault that is left may lie in any phase of the run, so several measures take turns.
    let measures: [fn(Grade) -> (u32, u32); 5] = [
        |[_, path, _, left, late]| (late, path + left),
        |[_, _, all, left, late]| (late, all + left),
        |[far, path, ..]| (far, path),
        |[far, _, all, ..]| (far + all, 0),
        |[far, path, _, left, _]| (far + path, left),
    ];
    let mut rankings: Vec<Vec<usize>> = Vec::new();
    for measure in measures {
        let mut ranked = graded.clone();
        ranked.sort_by_key(|entry| measure(entry.0));
        rankings.push(ranked.into_iter().map(|entry| entry.1).collect());
    }
    rankings.insert(0, narrowest.into_iter().flatten().map(|entry| entry.2).collect());
    let turns = (0..graded.len()).flat_map(|rank| rankings.iter().filter_map(move |ranked| ranked.get(rank)));
    let mut seen = FxHashSet::default();
    turns.copied().filter(|&index| seen.insert(index)).take(MOST_OFFERS).collect()
}

/// `None` if `edit` brings no run nearer to passing than it was `before`.
fn grade(context: Context, edit: &Draft, courses: &[Course], before: &[Errors], runner: &mut Runner) -> Option<Grade> {
    let mut grade = Grade::default();
    let mut helps = false;
    runner.forget();
    for (index, (course, before)) in courses.iter().zip(before).enumerate() {
        if index == FIRST_LOOK && !helps || context.control.stopped() {
            return None;
        }
        let errors = course.errors(runner, |view| context.answer(std::slice::from_ref(edit), view));
        helps |= errors[4] < before[4]
            || errors[0] < before[0]
            || errors[0] == before[0] && (1..4).any(|kind| errors[kind] < before[kind]);
        for (sum, error) in grade.iter_mut().zip(errors) {
            *sum += u32::from(error);
        }
    }
    helps.then_some(grade)
}

/// The simple changes to the table's rules, and the simple rules, that alter the target's run.
fn wide_edits(probe: &mut Probe) -> Vec<Draft> {
    let mut edits = Vec::new();
    if let Some(stated) = probe.context.stated {
        edits.extend(alterations(probe, stated, false).into_iter().map(|tweak| drafted(stated, tweak)));
        edits.extend(insertions(probe, stated).into_iter().map(|tweak| drafted(stated, tweak)));
    }
    let mut known = FxHashSet::default();
    for &view in &probe.target.reads {
        let corner =
            view.is_start().then_some(Condition::Start(true)).or(view.is_goal().then_some(Condition::Goal(true)));
        for &(_, it) in probe.options(view).iter() {
            for stem in stems(probe, view, it) {
                let cornered = corner.map(|corner| Patch { was: Vec::new(), ..stem.with(corner) });
                let patches = cornered.into_iter().chain([stem]);
                edits.extend(patches.filter(|patch| known.insert(patch.clone())).map(Draft::Rule));
            }
        }
    }
    edits
}
