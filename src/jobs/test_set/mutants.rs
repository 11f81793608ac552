//! Mazes that catch mistakes which nobody has made yet.
//!
//! A mistake in an entry shows only on a maze that reads it, so each maze is bred to read many views
//! that the mazes before it do not. The last ones are for mutants that are read and still survive.

use crate::control::{Control, Random};
use crate::model::{Action, Instruction, Maze, Table, View};
use crate::sim::Runner;
use crate::verify::{Oracle, Scope};
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::BTreeMap;

/// The work that one thread spends on breeding one maze.
const BREEDING: u64 = 40_000_000;
/// The mutants of each solution that are aimed at, and again that are counted.
const MUTANTS: usize = 1500;
/// What it is worth to read a view that this many earlier mazes read.
const WORTH: [u32; 3] = [20, 3, 1];

/// How many mutants a set of mazes kills.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Kills {
    /// Fresh mutants with one wrong entry, each of which some maze is known to fail.
    pub mutants: usize,
    /// Those that fail one of the tests.
    pub killed: usize,
    /// Those that fail one of as many random mazes.
    pub killed_at_random: usize,
}

/// A right table, and a maze for each view that it is known to read.
struct Solution<'a> {
    table: &'a Table,
    reached: BTreeMap<View, Maze>,
    /// For each view, the chosen mazes that read it.
    readers: FxHashMap<View, Vec<Maze>>,
}

impl Solution<'_> {
    fn reads(&self, maze: &Maze, runner: &mut Runner, mut visit: impl FnMut(View)) {
        runner.forget();
        runner.run(maze, |view| {
            visit(view);
            self.table.get(view)
        });
    }

    fn readers_of(&self, mazes: &[Maze], runner: &mut Runner) -> FxHashMap<View, Vec<Maze>> {
        let mut readers: FxHashMap<View, Vec<Maze>> = FxHashMap::default();
        mazes.iter().for_each(|maze| self.reads(maze, runner, |view| readers.entry(view).or_default().push(*maze)));
        readers
    }

    fn mutants(&self, random: &mut Random) -> Vec<(View, Instruction)> {
        let views = self.reached.keys().copied().choose_multiple(random, MUTANTS);
        let top = self.table.z_star();
        views
            .into_iter()
            .map(|view| {
                (
                    view,
                    Instruction {
                        colour: random.random_range(0..=top),
                        action: Action::ALL[random.random_range(0..6)],
                    },
                )
            })
            .collect()
    }

    fn is_killed(&self, (at, it): (View, Instruction), mazes: Option<&Vec<Maze>>, runner: &mut Runner) -> bool {
        runner.forget();
        mazes
            .into_iter()
            .flatten()
            .any(|maze| !runner.run(maze, |view| if view == at { Some(it) } else { self.table.get(view) }).passed())
    }
}

/// The best maze that hill climbing finds from those that read views which no chosen maze does.
fn breed(
    solutions: &[Solution],
    seeds: &[Maze],
    scope: &Scope,
    runner: &mut Runner,
    random: &mut Random,
) -> Option<(u32, Maze)> {
    let until = runner.work + BREEDING;
    let worth = |maze: &Maze, runner: &mut Runner| {
        let mut total = 0;
        for solution in solutions {
            let mut views = 0;
            solution.reads(maze, runner, |view| {
                views += 1;
                total += WORTH.get(solution.readers.get(&view).map_or(0, Vec::len)).unwrap_or(&0);
            });
            runner.work += 10 * views;
        }
        (total, *maze)
    };
    let mut best = seeds.choose_multiple(random, 30).map(|maze| worth(maze, runner)).max()?;
    for _ in 0..20_000 {
        let next = worth(&scope.mutate(&best.1, random), runner);
        best = if next.0 >= best.0 { next } else { best };
        if runner.work > until {
            break;
        }
    }
    Some(best)
}

/// Adds mazes to `chosen` until there are `count` or none is of use, and says what they all kill.
pub fn against_mutants(
    tables: &[&Table],
    scope: &Scope,
    chosen: &mut Vec<Maze>,
    count: usize,
    control: &Control,
) -> Kills {
    let mut runners = Runner::each(tables.iter().map(|table| table.z_star()).max().unwrap_or(0), control);
    let work = control.settings.check_work / tables.len().max(1) as u64;
    let solution = |table| Solution {
        table,
        reached: Oracle::new(scope, control).sample(table, work).reached,
        readers: FxHashMap::default(),
    };
    let mut solutions: Vec<Solution> = tables.iter().copied().map(solution).collect();
    let mut random = control.random(0x6d75);
    let adopt = |solutions: &mut Vec<Solution>, mazes: &[Maze], runner: &mut Runner| {
        for solution in solutions {
            for (view, readers) in solution.readers_of(mazes, runner) {
                solution.readers.entry(view).or_default().extend(readers);
            }
        }
    };
    adopt(&mut solutions, chosen, &mut runners[0]);
    while chosen.len() < count - count / 20 && !control.stopped() {
        let unread = solutions
            .iter()
            .flat_map(|solution| solution.reached.iter().filter(|read| !solution.readers.contains_key(read.0)));
        let seeds: Vec<Maze> = unread.map(|read| *read.1).collect();
        let workers = runners.iter_mut().map(|runner| (runner, control.random(random.random()))).collect::<Vec<_>>();
        let bred =
            Control::parallel(workers, |(runner, mut random)| breed(&solutions, &seeds, scope, runner, &mut random));
        let Some((_, maze)) = bred.into_iter().flatten().max() else { break };
        adopt(&mut solutions, &[maze], &mut runners[0]);
        chosen.push(maze);
    }
    for index in 0..solutions.len() {
        for mutant in solutions[index].mutants(&mut random) {
            let (solution, runner) = (&solutions[index], &mut runners[0]);
            let known = vec![solution.reached[&mutant.0]];
            if chosen.len() < count
                && !solution.is_killed(mutant, solution.readers.get(&mutant.0), runner)
                && solution.is_killed(mutant, Some(&known), runner)
            {
                adopt(&mut solutions, &known, runner);
                chosen.extend(known);
            }
        }
    }

    let at_random: Vec<Maze> = scope.fresh(control).take(chosen.len()).collect();
    let mut kills = Kills::default();
    for solution in &solutions {
        let (runner, mutants) = (&mut runners[0], solution.mutants(&mut random));
        let others = solution.readers_of(&at_random, runner);
        for mutant in mutants {
            let known = vec![solution.reached[&mutant.0]];
            let [ours, theirs, any] = [solution.readers.get(&mutant.0), others.get(&mutant.0), Some(&known)]
                .map(|mazes| solution.is_killed(mutant, mazes, runner));
            kills.mutants += usize::from(ours || theirs || any);
            kills.killed += usize::from(ours);
            kills.killed_at_random += usize::from(theirs);
        }
    }
    kills
}
