//! Wanders among the rule lists that still pass, towards fewer rules, fewer steps or a new walk.

use super::proposer::{Method, Proposal, Proposer};
use super::walk::Walks;
use crate::control::{Control, Random};
use crate::model::{Maze, View};
use crate::rules::{Rule, RuleFile, RuleList, Vocabulary, first_match};
use crate::sim::Runner;
use crate::verify::Verdict;
use rand::Rng;

/// The work of one wanderer in one round.
const SLICE: u64 = 40_000_000;

pub enum Aim {
    Rules,
    /// On this maze, the slowest known.
    Steps(Maze),
    /// A walk unlike these; with the flag, even on mazes that leave no choice of direction.
    Novelty(Walks, bool),
}

struct Wanderer {
    rules: Vec<Rule>,
    /// Those that refuted a change most recently come first.
    mazes: Vec<Maze>,
    runner: Runner,
    random: Random,
}

pub struct Drift<'a> {
    /// The list to improve on, which is known to pass.
    anchor: RuleList,
    pub aim: Aim,
    vocabulary: Vocabulary,
    control: &'a Control,
    wanderers: Vec<Wanderer>,
    proposed: RuleList,
}

impl<'a> Drift<'a> {
    pub fn new(anchor: RuleList, top: u8, aim: Aim, mazes: Vec<Maze>, stream: u64, control: &'a Control) -> Drift<'a> {
        let wanderer = |job| Wanderer {
            rules: anchor.rules.clone(),
            mazes: mazes.clone(),
            runner: Runner::new(top),
            random: control.random(0xd7 << 56 | stream << 16 | job),
        };
        let wanderers = (0..control.jobs as u64).map(wanderer).collect();
        Drift {
            vocabulary: Vocabulary::new(&anchor.palette, top),
            proposed: anchor.clone(),
            anchor,
            aim,
            control,
            wanderers,
        }
    }

    /// Makes the last proposal the list to improve on.
    pub fn accept(&mut self) {
        self.anchor = self.proposed.clone();
        for wanderer in &mut self.wanderers {
            wanderer.rules = self.anchor.rules.clone();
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

    /// Whether `rules` pass the wanderer's first `count` mazes, and if so the views and the rules used.
    fn passes(&self, wanderer: &mut Wanderer, rules: &[Rule], count: usize) -> Option<(Vec<View>, Vec<bool>)> {
        let mut views = Vec::new();
        let mut fired = vec![false; rules.len()];
        wanderer.runner.forget();
        let failing = wanderer.mazes.iter().take(count).position(|maze| {
            let answer = |view| {
                let (rule, answer) = first_match(rules, view, &self.anchor.palette)?;
                fired[rule] = true;
                views.push(view);
                answer
            };
            !wanderer.runner.run(maze, answer).passed()
        });
        wanderer.runner.work += 200 + (views.len() * (4 + rules.len())) as u64;
        if let Some(failing) = failing {
            wanderer.mazes[failing / 4..=failing].rotate_right(1);
        }
        failing.is_none().then_some((views, fired))
    }

    fn wander(&self, wanderer: &mut Wanderer) -> (u32, usize) {
        let until = wanderer.runner.work + SLICE;
        let start = wanderer.rules.clone();
        let mut views = self.passes(wanderer, &start, usize::MAX).map(|passed| passed.0).unwrap_or_else(|| {
            wanderer.rules = self.anchor.rules.clone();
            Vec::new()
        });
        wanderer.runner.forget();
        let mut merit = self.merit(&wanderer.rules, &mut wanderer.runner);
        let mut best = (merit, wanderer.rules.clone());
        while wanderer.runner.work < until && !self.control.stopped() {
            let mut rules = wanderer.rules.clone();
            for _ in 0..1 + wanderer.random.random::<u32>().trailing_zeros().min(2) {
                self.vocabulary.mutate(&mut rules, &views, &self.anchor.palette, &mut wanderer.random);
            }
            if rules == wanderer.rules || self.passes(wanderer, &rules, 12).is_none() {
                continue;
            }
            // Now and then a list may grow, so that the search can get round a corner.
            let next = self.merit(&rules, &mut wanderer.runner);
            let leeway = wanderer.random.random_ratio(1, 8);
            let grows = match self.aim {
                Aim::Rules => leeway && next.0 <= best.0.0 + 1,
                _ => next.0 <= merit.0 && (leeway || next.0 < merit.0) && next.1 <= self.anchor.rules.len() + 4,
            };
            if let Some((read, fired)) =
                (next <= merit || grows).then(|| self.passes(wanderer, &rules, usize::MAX)).flatten()
            {
                // A last rule without conditions stays, so that every view is defined.
                wanderer.rules = rules
                    .into_iter()
                    .zip(fired)
                    .filter(|(rule, fired)| *fired || rule.conditions.is_empty() && !matches!(self.aim, Aim::Rules))
                    .map(|rule| rule.0)
                    .collect();
                views = read;
                merit = self.merit(&wanderer.rules, &mut wanderer.runner);
                best = best.min((merit, wanderer.rules.clone()));
            }
        }
        wanderer.rules = if merit.0 > best.0.0 || best.0.0 < self.merit_of_anchor(&mut wanderer.runner).0 {
            best.1
        } else {
            std::mem::take(&mut wanderer.rules)
        };
        best.0
    }

    fn merit_of_anchor(&self, runner: &mut Runner) -> (u32, usize) {
        runner.forget();
        self.merit(&self.anchor.rules, runner)
    }
}

impl Proposer for Drift<'_> {
    fn propose(&mut self) -> Proposal {
        let mut wanderers = std::mem::take(&mut self.wanderers);
        let merits = Control::parallel(wanderers.iter_mut(), |wanderer| self.wander(wanderer));
        let bar = self.merit_of_anchor(&mut wanderers[0].runner).0;
        self.wanderers = wanderers;
        let bar = if matches!(self.aim, Aim::Steps(_)) { bar - bar / 100 } else { bar };
        let Some(best) = (0..merits.len()).min_by_key(|&i| merits[i]).filter(|&i| merits[i].0 < bar) else {
            return Proposal::Working;
        };
        self.proposed.rules = self.wanderers[best].rules.clone();
        Proposal::Table(self.proposed.table())
    }

    fn learn(&mut self, verdict: &Verdict) {
        for wanderer in &mut self.wanderers {
            drop(wanderer.mazes.splice(0..0, verdict.counterexamples.iter().copied()));
        }
    }

    fn method(&self) -> Method {
        if matches!(self.aim, Aim::Novelty(..)) { Method::Novelty } else { Method::Variation }
    }

    fn rules(&self) -> Option<RuleFile> {
        Some(RuleFile::of("strategy", &self.proposed.tidied()))
    }
}
