//! Local search among the rule lists that still pass, towards fewer rules, fewer steps or a new walk.

use super::walk::Walks;
use crate::control::{Control, Random};
use crate::document::Document;
use crate::engine::{Proposal, Proposer, method};
use crate::model::{Maze, View};
use crate::rules::{Rule, RuleList, Vocabulary, first_match};
use crate::sim::Runner;
use crate::verify::Verdict;
use rand::Rng;

pub enum Aim {
    Rules,
    /// On this maze, the slowest known.
    Steps(Maze),
    /// A walk unlike these; with the flag, even on mazes that leave no choice of direction.
    Novelty(Walks, bool),
}

struct Walker {
    rules: Vec<Rule>,
    /// Those that refuted a change most recently come first.
    mazes: Vec<Maze>,
    runner: Runner,
    random: Random,
}

pub struct LocalSearch<'a> {
    /// The list to improve on, which is known to pass.
    anchor: RuleList,
    pub aim: Aim,
    vocabulary: Vocabulary,
    control: &'a Control,
    walkers: Vec<Walker>,
    proposed: RuleList,
}

impl<'a> LocalSearch<'a> {
    pub fn new(
        anchor: RuleList,
        top: u8,
        aim: Aim,
        mazes: Vec<Maze>,
        stream: u64,
        control: &'a Control,
    ) -> LocalSearch<'a> {
        let walker = |job| Walker {
            rules: anchor.rules.clone(),
            mazes: mazes.clone(),
            runner: Runner::new(top, control),
            random: control.random(0xd7 << 56 | stream << 16 | job),
        };
        let walkers = (0..control.threads() as u64).map(walker).collect();
        LocalSearch {
            vocabulary: Vocabulary::new(&anchor.palette, top)
                .for_task(mazes.first().map(Maze::task).unwrap_or_default()),
            proposed: anchor.clone(),
            anchor,
            aim,
            control,
            walkers,
        }
    }

    /// Makes the last proposal the list to improve on.
    pub fn accept(&mut self) {
        self.anchor = self.proposed.clone();
        for walker in &mut self.walkers {
            walker.rules = self.anchor.rules.clone();
        }
    }

    /// Lower is better.
    fn merit(&self, rules: &[Rule], runner: &mut Runner) -> (u32, usize) {
        let answer = |view| first_match(rules, view, &self.anchor.palette)?.1;
        let size = rules.iter().map(|rule| rule.conditions.len()).sum();
        match &self.aim {
            Aim::Rules => (rules.len() as u32, size),
            Aim::Steps(maze) => (
                Some(runner.run(maze, answer)).filter(|ending| ending.passed()).map_or(u32::MAX, |ending| ending.steps),
                rules.len(),
            ),
            Aim::Novelty(walks, deeply) => (u32::from(!walks.is_new(runner, answer, *deeply)), rules.len()),
        }
    }

    /// Whether `rules` pass the walker's first `count` mazes, and if so the views and the rules used.
    fn passes(&self, walker: &mut Walker, rules: &[Rule], count: usize) -> Option<(Vec<View>, Vec<bool>)> {
        let mut views = Vec::new();
        let mut fired = vec![false; rules.len()];
        walker.runner.forget();
        let failing = walker.mazes.iter().take(count).position(|maze| {
            let answer = |view| {
                let (rule, answer) = first_match(rules, view, &self.anchor.palette)?;
                fired[rule] = true;
                views.push(view);
                answer
            };
            !walker.runner.run(maze, answer).passed()
        });
        walker.runner.work += 200 + (views.len() * (4 + rules.len())) as u64;
        if let Some(failing) = failing {
            walker.mazes[failing / 4..=failing].rotate_right(1);
        }
        failing.is_none().then_some((views, fired))
    }

    fn climb(&self, walker: &mut Walker) -> (u32, usize) {
        let until = walker.runner.work + self.control.settings.local_search_work;
        let start = walker.rules.clone();
        let mut views = self.passes(walker, &start, usize::MAX).map(|passed| passed.0).unwrap_or_else(|| {
            walker.rules = self.anchor.rules.clone();
            Vec::new()
        });
        walker.runner.forget();
        let mut merit = self.merit(&walker.rules, &mut walker.runner);
        let mut best = (merit, walker.rules.clone());
        while walker.runner.work < until && !self.control.stopped() {
            let mut rules = walker.rules.clone();
            for _ in 0..1 + walker.random.random::<u32>().trailing_zeros().min(2) {
                self.vocabulary.mutate(&mut rules, &views, &self.anchor.palette, &mut walker.random);
            }
            if rules == walker.rules || self.passes(walker, &rules, 12).is_none() {
                continue;
            }
            // Now and then a list may grow, so that the search can get round a corner.
            let next = self.merit(&rules, &mut walker.runner);
            let leeway = walker.random.random_ratio(1, 8);
            let grows = match self.aim {
                Aim::Rules => leeway && next.0 <= best.0.0 + 1,
                _ => next.0 <= merit.0 && (leeway || next.0 < merit.0) && next.1 <= self.anchor.rules.len() + 4,
            };
            if let Some((read, fired)) =
                (next <= merit || grows).then(|| self.passes(walker, &rules, usize::MAX)).flatten()
            {
                // A last rule without conditions stays, so that every view is defined.
                walker.rules = rules
                    .into_iter()
                    .zip(fired)
                    .filter(|(rule, fired)| *fired || rule.conditions.is_empty() && !matches!(self.aim, Aim::Rules))
                    .map(|rule| rule.0)
                    .collect();
                views = read;
                merit = self.merit(&walker.rules, &mut walker.runner);
                best = best.min((merit, walker.rules.clone()));
            }
        }
        walker.rules = if merit.0 > best.0.0 || best.0.0 < self.merit_of_anchor(&mut walker.runner).0 {
            best.1
        } else {
            std::mem::take(&mut walker.rules)
        };
        best.0
    }

    fn merit_of_anchor(&self, runner: &mut Runner) -> (u32, usize) {
        runner.forget();
        self.merit(&self.anchor.rules, runner)
    }
}

impl Proposer for LocalSearch<'_> {
    fn propose(&mut self) -> Proposal {
        let mut walkers = std::mem::take(&mut self.walkers);
        let merits = Control::parallel(walkers.iter_mut(), |walker| self.climb(walker));
        let bar = self.merit_of_anchor(&mut walkers[0].runner).0;
        self.walkers = walkers;
        let bar = if matches!(self.aim, Aim::Steps(_)) { bar - bar / 100 } else { bar };
        let Some(best) = (0..merits.len()).min_by_key(|&i| merits[i]).filter(|&i| merits[i].0 < bar) else {
            return Proposal::Working;
        };
        self.proposed.rules = self.walkers[best].rules.clone();
        Proposal::Table(self.proposed.table())
    }

    fn learn(&mut self, verdict: &Verdict) {
        for walker in &mut self.walkers {
            drop(walker.mazes.splice(0..0, verdict.counterexamples.iter().copied()));
        }
    }

    fn method(&self) -> &'static str {
        if matches!(self.aim, Aim::Novelty(..)) { method::NOVELTY } else { method::VARIATION }
    }

    fn document(&self) -> Option<Document> {
        Some(Document::of_rules(&self.proposed.tidied()))
    }
}
