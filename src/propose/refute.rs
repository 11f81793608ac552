//! Proofs that no filling exists, by trying every instruction for each free entry as a run reads it.

use crate::control::Control;
use crate::engine::Problem;
use crate::model::{Instruction, Maze, View};
use crate::sim::Runner;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

struct Prover<'a> {
    problem: &'a Problem,
    mazes: &'a [Maze],
    runner: Runner,
    budget: u64,
    chosen: FxHashMap<View, Instruction>,
    /// The mazes that some filling failed.
    needed: BTreeSet<usize>,
}

/// Some of `mazes` that no filling passes together, if `budget` of work suffices to show it.
pub fn refute(problem: &Problem, mazes: &[Maze], budget: u64, control: &Control) -> Option<Vec<Maze>> {
    let mut prover = Prover {
        problem,
        mazes,
        runner: Runner::new(problem.top, control),
        budget,
        chosen: FxHashMap::default(),
        needed: BTreeSet::new(),
    };
    prover.blame(0)?;
    Some(prover.needed.iter().map(|&index| mazes[index]).collect())
}

impl Prover<'_> {
    /// The chosen entries that doom the mazes from `first` on; `None` if that is not shown.
    fn blame(&mut self, first: usize) -> Option<BTreeSet<View>> {
        for index in first..self.mazes.len() {
            if self.runner.work > self.budget || self.chosen.len() > 400 {
                return None;
            }
            let (mut read, mut open) = (BTreeSet::new(), None);
            self.runner.forget();
            let ending = self.runner.run(&self.mazes[index], |view| {
                self.problem.frozen.get(view).or_else(|| {
                    let chosen = self.chosen.get(&view).copied();
                    read.extend(chosen.map(|_| view));
                    open = chosen.is_none().then_some(view);
                    chosen
                })
            });
            self.runner.work += 20 * read.len() as u64;
            if !ending.passed() {
                self.needed.insert(index);
                return open.map_or(Some(read.clone()), |view| self.branch(view, index, read));
            }
        }
        None
    }

    /// Tries every instruction for `view`, which maze `index` reads after the entries in `blamed`.
    fn branch(&mut self, view: View, index: usize, mut blamed: BTreeSet<View>) -> Option<BTreeSet<View>> {
        for it in
            Instruction::sensible(view, self.problem.top, self.problem.task).filter(|&it| self.problem.allows(view, it))
        {
            self.chosen.insert(view, it);
            let blame = self.blame(index);
            self.chosen.remove(&view);
            let mut blame = blame?;
            if !blame.remove(&view) {
                return Some(blame);
            }
            blamed.extend(blame);
        }
        Some(blamed)
    }
}
