//! One population of rule lists.
//!
//! It works in three stages, each begun from the winner of the last: reach the goal, earn
//! `partial`, pass. Parents are chosen by lexicase selection on a few mazes, and every few
//! generations a maze that the best list fails replaces the one that most lists pass. When a stage
//! makes no more progress, the island starts again under the next regime.

use super::genome::{Genome, Role};
use super::regime::Regime;
use crate::control::{Control, Random};
use crate::model::View;
use crate::propose::fitness::{Errors, FitnessCase};
use crate::rules::Rule;
use crate::sim::Runner;
use crate::sorting::Sort;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use std::collections::BTreeMap;
use std::sync::Arc;

const POPULATION: usize = 100;
const COURSES: usize = 24;
/// The most rules for meeting the cells in order. With more, lists learn a few layers by heart.
const ORDERLY_RULES: usize = 5;
/// The generations between two measures of progress.
const REVIEW: u32 = 20;
/// How many of a run's errors count in each stage, and how many must be 0 to end it.
const COUNTED: [usize; 3] = [1, 2, 4];

#[derive(Clone)]
struct Member {
    rules: Vec<Rule>,
    errors: Vec<Errors>,
    /// The views that its runs read.
    views: Vec<View>,
    size: usize,
}

pub struct Island {
    pub random: Random,
    runner: Runner,
    cases: Vec<FitnessCase>,
    members: Vec<Arc<Member>>,
    pub stage: usize,
    pub generation: u32,
    /// The place of this start in the schedule.
    pub turn: usize,
    regime: Regime,
    /// The fewest of all the mazes that the best list has failed in this stage, and the generations since.
    fewest: (usize, u32),
}

impl Island {
    pub fn new(top: u8, turn: usize, random: Random, control: &Control) -> Island {
        Island {
            random,
            runner: Runner::new(top, control),
            cases: Vec::new(),
            members: Vec::new(),
            stage: 0,
            generation: 0,
            turn,
            regime: Regime::default(),
            fewest: (usize::MAX, 0),
        }
    }

    /// Begins `stage` with copies of `rules`, on a fresh draw from the smaller mazes of `all`.
    pub fn begin(&mut self, stage: usize, rules: Vec<Rule>, genome: &Genome, all: &[FitnessCase]) {
        if stage == 0 || self.cases.is_empty() {
            let regime = genome.schedule[self.turn % genome.schedule.len()];
            self.regime = Regime { lasting: regime.lasting && genome.last_stage == 2, ..regime };
            self.cases = all[..(all.len() / 2).max(COURSES.min(all.len()))]
                .choose_multiple(&mut self.random, COURSES)
                .cloned()
                .collect();
            let demanding: Vec<&FitnessCase> =
                all.iter().filter(|case| genome.patient && case.maze.is_demanding()).collect();
            let chosen = demanding[..demanding.len() / 2].choose_multiple(&mut self.random, COURSES * 2 / 3);
            self.cases.iter_mut().zip(chosen).for_each(|(place, &case)| *place = case.clone());
            self.cases.order_by_key(|case| case.maze.bulk());
        }
        let stage = if self.regime.direct { 2 } else { stage };
        (self.stage, self.generation, self.fewest) = (stage, 0, (usize::MAX, 0));
        self.members = self.grade(rules, genome, None).map(Arc::new).into_iter().collect();
    }

    fn total(&self, member: &Member) -> (usize, u32, usize) {
        let errors = || {
            member
                .errors
                .iter()
                .map(|errors| errors[..COUNTED[self.stage]].iter().map(|&error| u32::from(error)).sum::<u32>())
        };
        (errors().filter(|&error| error > 0).count(), errors().sum(), member.size)
    }

    /// The best list, and how many of the island's mazes it fails in this stage.
    pub fn best(&self) -> Option<(&[Rule], usize)> {
        self.members
            .iter()
            .min_by_key(|member| self.total(member))
            .map(|member| (&member.rules[..], self.total(member).0))
    }

    /// `None` if the list gets less near the goal than `parent`. New rules that never fire are dropped.
    fn grade(&mut self, mut rules: Vec<Rule>, genome: &Genome, parent: Option<&Member>) -> Option<Member> {
        let mut errors = Vec::with_capacity(COURSES);
        let mut views = Vec::with_capacity(128);
        let mut fired = 0u128;
        let mut slack: i32 = parent
            .filter(|_| !self.regime.direct)
            .map_or(i32::MAX, |parent| parent.errors.iter().map(|errors| i32::from(errors[0])).sum());
        self.runner.forget();
        for case in &self.cases {
            let graded = self.regime.errors(self.stage, case, &mut self.runner, |view| {
                let (rule, answer) = genome.answer(&rules, view);
                fired |= rule.map_or(0, |rule| 1 << rule.min(127));
                views.push(view);
                answer
            });
            slack -= i32::from(graded[0]);
            errors.push(Some(graded).filter(|_| slack >= 0)?);
        }
        let mut places = 0..;
        rules.retain(|_| places.next().is_some_and(|place: usize| fired >> place.min(127) & 1 == 1));
        Some(Member { size: rules.len(), rules, errors, views })
    }

    /// For each error that tells members apart, the sets of members with each value, the best first.
    fn rankings(&self) -> Vec<Vec<u128>> {
        let ranking = |(case, kind): (usize, usize)| {
            let mut ranks: BTreeMap<u16, u128> = BTreeMap::new();
            for (place, member) in self.members.iter().enumerate() {
                *ranks.entry(member.errors[case][kind]).or_default() |= 1 << place;
            }
            (ranks.len() > 1).then(|| ranks.into_values().collect())
        };
        (0..self.cases.len())
            .flat_map(|case| (0..COUNTED[self.stage]).map(move |kind| (case, kind)))
            .filter_map(ranking)
            .collect()
    }

    fn select(&mut self, rankings: &mut [Vec<u128>]) -> usize {
        let mut left = (1u128 << self.members.len()) - 1;
        for turn in 0..rankings.len() {
            rankings.swap(turn, self.random.random_range(turn..rankings.len()));
            left = rankings[turn].iter().map(|rank| rank & left).find(|&best| best != 0).unwrap_or(left);
            if left.is_power_of_two() {
                break;
            }
        }
        let mut draw = || {
            (0..self.random.random_range(0..left.count_ones())).fold(left, |left, _| left & (left - 1)).trailing_zeros()
                as usize
        };
        std::cmp::min_by_key(draw(), draw(), |&member| self.members[member].size)
    }

    fn breed(&mut self, genome: &Genome) {
        let mut cases = self.rankings();
        let mut children: Vec<Arc<Member>> =
            self.members.iter().min_by_key(|member| self.total(member)).cloned().into_iter().collect();
        while children.len() < POPULATION {
            let parent = self.select(&mut cases);
            let parent = self.members[parent].clone();
            let child = (0..4).find_map(|_| {
                let rules = self.varied(&parent, &mut cases, genome);
                self.viable(rules, &parent, genome)
            });
            children.push(child.map_or(parent, Arc::new));
        }
        self.members = children;
    }

    fn varied(&mut self, parent: &Member, cases: &mut [Vec<u128>], genome: &Genome) -> Vec<Rule> {
        let mut rules = parent.rules.clone();
        if self.random.random_ratio(1, 10) {
            let donor = self.select(cases);
            let borrowed: Vec<Rule> = self.members[donor].rules.choose_multiple(&mut self.random, 2).cloned().collect();
            for rule in borrowed {
                rules.insert(self.random.random_range(0..=rules.len()), rule);
            }
        }
        let vocabulary = &genome.vocabularies[usize::from(self.regime.isotropic)];
        for _ in 0..1 + self.random.random::<u32>().trailing_zeros().min(3) {
            vocabulary.mutate(&mut rules, &parent.views, &genome.palette, &mut self.random);
        }
        rules
    }

    /// The member for `rules`, if it is worth a place beside `parent`.
    fn viable(&mut self, rules: Vec<Rule>, parent: &Member, genome: &Genome) -> Option<Member> {
        let orders = self.regime.orderly && self.stage == 0 && genome.role == Role::Whole;
        let most = if orders { genome.ancestor.len() + ORDERLY_RULES } else { genome.most_size };
        if rules == parent.rules {
            return None;
        }
        self.grade(rules, genome, Some(parent)).filter(|child| child.size <= most)
    }

    /// Those of `all` on which `rules` fall short of this stage.
    fn counterexamples<'a>(
        &mut self,
        rules: &[Rule],
        genome: &Genome,
        all: impl IntoIterator<Item = &'a FitnessCase>,
    ) -> impl Iterator<Item = &'a FitnessCase> {
        self.runner.forget();
        all.into_iter().filter(move |case| {
            self.regime.errors(self.stage, case, &mut self.runner, |view| genome.answer(rules, view).1)[self.stage] > 0
        })
    }

    fn swap_in(&mut self, case: &FitnessCase, genome: &Genome) {
        let mut places: Vec<usize> = (0..self.cases.len()).collect();
        places.shuffle(&mut self.random);
        let passers =
            |&place: &usize| self.members.iter().filter(|member| member.errors[place][self.stage] == 0).count();
        let Some(easiest) = places.into_iter().max_by_key(passers) else { return };
        self.cases[easiest] = case.clone();
        for member in self.members.iter_mut().map(Arc::make_mut) {
            self.runner.forget();
            member.errors[easiest] =
                self.regime.errors(self.stage, case, &mut self.runner, |view| genome.answer(&member.rules, view).1);
        }
    }

    /// One generation. Returns a list that passes all of `all`, if the best one does.
    pub fn advance(&mut self, genome: &Genome, all: &[FitnessCase]) -> Option<Vec<Rule>> {
        if self.members.is_empty() || self.fewest.1 >= genome.patience[self.stage] {
            self.turn += usize::from(!self.members.is_empty());
            self.begin(0, genome.ancestor.clone(), genome, all);
        }
        let (rules, failing) = self.best().map(|(rules, failing)| (rules.to_vec(), failing))?;
        if self.generation % REVIEW == REVIEW - 1 {
            let failures = self.counterexamples(&rules, genome, all).count();
            if failures + failures / 16 < self.fewest.0 {
                self.fewest = (failures, 0);
            }
        }
        if failing == 0 || self.generation % 5 == 4 {
            let from = if failing == 0 { 0 } else { self.random.random_range(0..all.len().div_ceil(2)) };
            let known: Vec<_> = self.cases.iter().map(|case| case.maze).collect();
            let fresh = all[from..].iter().filter(|case| !known.contains(&case.maze)).take(if failing == 0 {
                usize::MAX
            } else {
                40
            });
            let counterexample = self.counterexamples(&rules, genome, fresh).next();
            match counterexample {
                Some(case) => self.swap_in(case, genome),
                None if failing > 0 => {}
                None if self.stage >= genome.last_stage => return Some(rules),
                None => {
                    self.begin(if self.regime.lasting { 2 } else { self.stage + 1 }, rules, genome, all);
                    return None;
                }
            }
        }
        self.breed(genome);
        self.generation += 1;
        self.fewest.1 += 1;
        None
    }
}
