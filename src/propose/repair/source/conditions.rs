//! A forgotten condition or case, as Nopol and Angelix find one: first what the table must do, then
//! the shortest condition that does it.

use super::judge::{Judge, touches};
use crate::control::Control;
use crate::model::{Maze, Table, View};
use crate::sim::Runner;
use crate::smt::Conjunction;
use crate::sorting::Sort;
use crate::source::Delta;

/// The runs that may be spent on finding where a guard must fire in one maze.
const RUNS_A_MAZE: usize = 600;
const MOST_TERMS: usize = 3;
const MOST_QUERIES: usize = 300;

/// Whether `maze` passes if `all` applies on up to `more` further views, which the run reads after its `from`th.
fn can_pass(
    base: &Table,
    all: &Delta,
    maze: &Maze,
    firing: &mut Vec<View>,
    (from, more): (usize, usize),
    runs: &mut usize,
    runner: &mut Runner,
) -> bool {
    let mut reads = Vec::new();
    *runs += 1;
    runner.forget();
    let ending = runner.run(maze, |view| {
        let changed = all.get(view);
        reads.extend(changed.map(|_| view));
        changed.filter(|_| firing.contains(&view)).unwrap_or_else(|| base.get(view))
    });
    ending.passed()
        || more > 0
            && (from..reads.len()).rev().any(|at| {
                firing.push(reads[at]);
                let passed = *runs < RUNS_A_MAZE && can_pass(base, all, maze, firing, (at + 1, more - 1), runs, runner);
                firing.pop();
                passed
            })
}

/// How many of the smaller failing mazes would pass if a guard, which does `all` when it always
/// fires, could fire just where it is needed. 0 if some failing run reads nothing that it changes.
pub fn promise(judge: &Judge, base: &Table, all: &Delta, runner: &mut Runner) -> usize {
    if !judge.failing.iter().all(|test| touches(all, &test.reads)) {
        return 0;
    }
    let (mut mended, mut missed) = (0, 0);
    for test in judge.failing.iter().take(12) {
        let maze = &test.graded.maze;
        runner.forget();
        let mut runs = 0;
        let passes = runner.run(maze, |view| all.get(view).unwrap_or_else(|| base.get(view))).passed()
            || (1..=6).any(|more| can_pass(base, all, maze, &mut Vec::new(), (0, more), &mut runs, runner));
        *if passes { &mut mended } else { &mut missed } += 1;
        if missed > mended + 1 {
            break;
        }
    }
    mended
}

/// The fewest terms whose conjunction makes the guard pass the judge's mazes, the earliest among
/// equals. `single[i]` is what the guard does with term `i` alone; term `i + single.len()` is its opposite.
pub fn shortest(
    judge: &Judge,
    base: &Table,
    all: &Delta,
    single: &[&Delta],
    runner: &mut Runner,
    control: &Control,
) -> Option<Vec<usize>> {
    let count = single.len();
    let holds = |term: usize, view| single[term % count].get(view).is_some() == (term < count);
    let mut failure = |terms: &[usize]| {
        let fires = |view| terms.iter().all(|&term| holds(term, view));
        let failure =
            judge.first_failure(runner, |view| all.get(view).filter(|_| fires(view)).unwrap_or_else(|| base.get(view)));
        failure.map(|failure| {
            failure
                .1
                .into_iter()
                .filter(|&view| all.get(view).is_some())
                .map(|view| (view, fires(view)))
                .collect::<Vec<_>>()
        })
    };
    let mut conjunction = Conjunction::new(2 * count, MOST_TERMS, control);
    for _ in 0..MOST_QUERIES {
        let mut terms = conjunction.next()?;
        let Some(reads) = failure(&terms) else {
            for place in 0..terms.len() {
                let mut earlier = (0..terms[place] % count).flat_map(|term| [term, term + count]);
                let swapped = |term| [&terms[..place], &[term], &terms[place + 1..]].concat();
                terms[place] = earlier.find(|&term| failure(&swapped(term)).is_none()).unwrap_or(terms[place]);
            }
            terms.order_by_key(|term| term % count);
            return Some(terms);
        };
        conjunction.rule_out(
            reads.into_iter().map(|(view, fired)| ((0..2 * count).filter(|&term| !holds(term, view)).collect(), fired)),
        );
    }
    None
}
