//! Which failing mazes to work on.

use super::Editor;
use super::pool::Pool;
use crate::mazes::{mutate, shrink};
use crate::model::Maze;

impl Editor<'_> {
    /// The failing trials to work on: the smallest of those that were tried least.
    pub(super) fn targets(&mut self) -> Vec<usize> {
        let corpus = &self.pool.corpus;
        let mut failing: Vec<usize> = corpus.sorted(&corpus.failing).collect();
        failing.sort_by_key(|trial| {
            (corpus.trials[*trial].maze.bulk().0 as u32) << self.visits.get(trial).unwrap_or(&0).min(&12)
        });
        let mut targets: Vec<usize> = Vec::new();
        let last_view = |trial: usize| corpus.trials[trial].reads.last();
        for distinct in [true, false] {
            for &trial in &failing {
                let fresh =
                    targets.iter().all(|&other| other != trial && !(distinct && last_view(other) == last_view(trial)));
                targets.extend((fresh && targets.len() < if self.by_entries() { 16 } else { 4 }).then_some(trial));
            }
        }
        for &trial in &targets {
            *self.visits.entry(trial).or_insert(0) += 1;
        }
        let mut targets: Vec<usize> = targets.into_iter().map(|trial| self.smaller(trial)).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// A failing trial like `trial` but smaller, and so likelier to show one fault alone; or `trial`.
    fn smaller(&mut self, trial: usize) -> usize {
        let Pool { table, corpus, runners, .. } = &mut self.pool;
        let class = self.scope.class;
        let visits = self.visits[&trial];
        let maze = corpus.trials[trial].maze;
        let next = corpus.trials.len();
        if !self.scope.has_like(&maze) {
            return trial;
        }
        runners[0].forget();
        let mut fails = |maze: &Maze| !self.control.stopped() && !runners[0].run(maze, |view| table.get(view)).passed();
        let variants: Vec<Maze> = (0..if visits > 1 { 30 } else { 0 })
            .map(|_| mutate(&maze, class, &mut self.random))
            .filter(&mut fails)
            .take(4)
            .chain([maze])
            .collect();
        let smallest = variants
            .iter()
            .map(|variant| shrink(variant, class, &mut fails))
            .min_by_key(Maze::bulk)
            .filter(|small| small.bulk() < maze.bulk());
        self.pool.add_mazes(smallest);
        let chosen = smallest
            .and_then(|small| self.pool.corpus.trials.iter().position(|trial| trial.maze == small))
            .filter(|&found| found == next || visits == 1)
            .unwrap_or(trial);
        self.visits.entry(chosen).or_insert(1);
        chosen
    }
}
