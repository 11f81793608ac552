//! Two faults that each spoil nearly every maze, so that mending either passes none.
//!
//! A *hunch* is a wide edit that brings failing runs nearer to passing. Each is put in force on
//! trust, and kept only if the scouts then find the other half of the repair.

use super::Editor;
use super::fix::{Bench, Edit};
use super::scout::Scout;
use crate::control::Control;
use crate::rules::{Condition, Patch};
use crate::sim::Runner;
use crate::synth::fitness::{Course, Errors};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// How many mazes grade a hunch, and after how many one that has helped nowhere is dropped.
const COURSES: usize = 16;
const FIRST_LOOK: usize = 5;
const HUNCHES_A_ROUND: usize = 6;
/// The share of failing mazes below which the scouts need no more hunches.
pub const NEARLY_MENDED: f64 = 0.02;

/// The sums over the courses of each kind of error.
type Grade = [u32; 4];

impl Editor<'_> {
    /// Tries the next few hunches, each on the given table, and keeps the best edits seen.
    pub(super) fn follow_hunches(&mut self) {
        let mut best = (self.pool.objective(), self.pool.on.clone());
        let mut targets = Vec::new();
        for _ in 0..HUNCHES_A_ROUND {
            if self.control.stopped() || self.hunches.as_ref().is_some_and(Vec::is_empty) {
                break;
            }
            self.pool.switch(BTreeSet::new());
            self.restate();
            if self.hunches.is_none() {
                self.hunches = Some(self.rank_hunches());
            }
            let Some(hunch) = self.hunches.as_mut().and_then(Vec::pop) else { break };
            let edit = self.bench(&self.pool.table).pooled(&hunch);
            let id = self.pool.add(edit);
            self.pool.switch([id].into());
            targets = self.stubborn().into_iter().step_by(8).chain(targets).take(2).collect();
            self.mend(&targets, Some(0), 0.3);
            if self.pool.objective() < best.0 {
                best = (self.pool.objective(), self.pool.on.clone());
            }
            // A repair that took more edits may only have worked around a wrong hunch.
            if self.failing_share() <= NEARLY_MENDED && self.pool.on.len() <= 2 {
                break;
            }
        }
        self.pool.switch(best.1);
    }

    /// Failing trials that no edit has ever passed, the least bulky first. Others may pass by luck:
    /// most small mazes yield to a walk that only goes south and east.
    fn stubborn(&self) -> Vec<usize> {
        let corpus = &self.pool.corpus;
        corpus.sorted(&corpus.failing).filter(|&trial| !self.pool.ever_passed(trial)).collect()
    }

    /// The most promising last.
    fn rank_hunches(&mut self) -> Vec<Edit> {
        let stubborn = self.stubborn();
        let failing: Vec<usize> =
            stubborn.iter().copied().step_by(1 + stubborn.len() / (2 * COURSES)).take(COURSES).collect();
        let mut edits = self.suspect_regions(&failing, 16);
        let regions = edits.len();
        let bench = self.bench(&self.pool.table);
        let trials = &bench.corpus.trials;
        let mut runners: Vec<Runner> = (0..self.control.jobs).map(|_| Runner::new(self.problem.top)).collect();
        if let Some(&target) = failing.get(failing.len() / 2) {
            edits.extend(Scout::new(bench, &trials[target], &mut runners[0]).wide_edits());
        }
        let mut courses: Vec<Course> = failing.iter().map(|&trial| Course::new(trials[trial].maze, true)).collect();
        // The first look should span the sizes.
        courses.sort_by_key(|course| course.maze.bulk().0 % 4);
        runners[0].forget();
        let before: Vec<Errors> =
            courses.iter().map(|course| course.errors(&mut runners[0], |view| bench.table.get(view))).collect();
        let grades = Control::map(&mut runners, &edits, |runner, edit| grade(bench, edit, &courses, &before, runner));

        // Of the edits that grade alike, the two cheapest will do.
        let mut graded: Vec<(Grade, f32, usize)> =
            (0..edits.len()).filter_map(|i| Some((grades[i]?, bench.cost(&edits[i], 0), i))).collect();
        graded.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut alike: FxHashMap<Grade, u32> = FxHashMap::default();
        graded.retain(|entry| {
            let count = alike.entry(entry.0).or_default();
            *count += 1;
            *count <= 2
        });
        // The fault that is left may lie in any phase of the run, so several measures take turns.
        let measures: [fn(Grade) -> (u32, u32); 3] = [
            |[far, path, ..]| (far, path),
            |[far, _, all, _]| (far + all, 0),
            |[far, path, _, left]| (far + path, left),
        ];
        let mut rankings: Vec<Vec<usize>> = Vec::new();
        for measure in measures {
            let mut ranked = graded.clone();
            ranked.sort_by_key(|entry| measure(entry.0));
            rankings.push(ranked.into_iter().map(|entry| entry.2).collect());
        }
        rankings.insert(0, rankings[2].iter().copied().filter(|&index| index < regions).collect());
        let turns = (0..graded.len()).flat_map(|rank| rankings.iter().filter_map(move |ranked| ranked.get(rank)));
        let mut seen = FxHashSet::default();
        let order: Vec<usize> = turns.copied().filter(|&index| seen.insert(index)).take(200).collect();
        order.into_iter().rev().map(|index| edits[index].clone()).collect()
    }
}

/// `None` if `edit` brings no run nearer to passing than it was `before`.
fn grade(bench: Bench, edit: &Edit, courses: &[Course], before: &[Errors], runner: &mut Runner) -> Option<Grade> {
    let mut grade = Grade::default();
    let mut helps = false;
    runner.forget();
    for (index, (course, before)) in courses.iter().zip(before).enumerate() {
        if index == FIRST_LOOK && !helps || bench.control.stopped() {
            return None;
        }
        let errors = course.errors(runner, |view| bench.answer(std::slice::from_ref(edit), view));
        helps |= errors[0] < before[0] || errors[0] == before[0] && (1..4).any(|kind| errors[kind] < before[kind]);
        for (sum, error) in grade.iter_mut().zip(errors) {
            *sum += u32::from(error);
        }
    }
    helps.then_some(grade)
}

impl Scout<'_> {
    /// The simple changes to the table's rules, and the simple rules, that alter the target's run.
    fn wide_edits(&mut self) -> Vec<Edit> {
        let mut edits = Vec::new();
        if let Some(stated) = self.bench.stated {
            edits.extend(self.alterations(stated, false).into_iter().map(|tweak| stated.edit(tweak)));
            edits.extend(self.insertions(stated).into_iter().map(|tweak| stated.edit(tweak)));
        }
        let mut known = FxHashSet::default();
        for &view in &self.target.reads {
            let corner =
                view.is_start().then_some(Condition::Start(true)).or(view.is_goal().then_some(Condition::Goal(true)));
            for &(_, it) in self.options(view).iter() {
                for stem in self.stems(view, it) {
                    let cornered = corner.map(|corner| Patch { was: Vec::new(), ..stem.with(corner) });
                    let patches = cornered.into_iter().chain([stem]);
                    edits.extend(patches.filter(|patch| known.insert(patch.clone())).map(Edit::Rule));
                }
            }
        }
        edits
    }
}
