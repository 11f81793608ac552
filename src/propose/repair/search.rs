//! The best-first search over candidates, inside its own small counterexample loop.
//!
//! Candidates are judged on a *working set* of a few dozen small mazes. The best in the queue is
//! edited in many ways, and the edits that help join the queue. One that passes the working set is
//! screened on more mazes: a maze that it fails joins the set, and otherwise it is shortened and
//! handed over.

use super::candidate::Candidate;
use super::loss::{GradedMaze, Loss};
use super::parent::Parent;
use super::pivots::Pivots;
use super::queue::{Node, Queue};
use super::screen::Screen;
use super::survey::Survey;
use super::trial::Trial;
use crate::control::{Control, Random};
use crate::model::Maze;
use crate::settings::Heuristic;
use crate::sorting::Sort;
use crate::verify::Scope;
use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The counterexamples that a restart takes into its working set.
const COUNTEREXAMPLES_KEPT: usize = 16;
/// The loss that an edit may add over all mazes, for helping on its own.
const MOST_HARM: i32 = 700;
/// The chance of going on with an edit that gains nothing on its maze.
const SIDESTEP_CHANCE: f64 = 0.2;
/// The bits for each doubling of the trusted views that a candidate changes.
const DISTURBANCE_BITS: f32 = 3.0;
/// The work of screening a candidate at first, and before it is handed over.
const QUICK_SCREEN: u64 = 1_000_000;
const LAST_SCREEN: u64 = 15_000_000;
/// The batches of simplifications in a row that must find nothing shorter.
const FRUITLESS_BATCHES: usize = 12;

pub struct Edit {
    pub candidate: Candidate,
    /// The maze of the working set that it is meant to help, if it is meant for one.
    pub target: Option<usize>,
}

/// A kind of edit.
pub trait Edits {
    /// Edits that may bring the parent's failing runs nearer to passing.
    fn fixes(&mut self, parent: &Parent, trial: &mut Trial, random: &mut Random) -> Vec<Edit>;

    /// Shorter candidates that may pass as the parent does, among them all with one part less.
    fn simplifications(&mut self, parent: &Parent, trial: &mut Trial, random: &mut Random) -> Vec<Candidate>;

    /// Whether the candidate may be an answer, if it passes.
    fn admits(&mut self, candidate: &Candidate, trial: &mut Trial) -> bool;
}

pub struct Search<'a> {
    control: &'a Control,
    pub survey: Arc<Survey>,
    pub trial: Trial<'a>,
    screen: Screen<'a>,
    random: Random,
    /// The numbers of the survey's trusted views.
    trusted: Vec<usize>,
    pub working: Vec<GradedMaze>,
    queue: Queue,
    /// The nodes that pass the working set, and wait to be screened.
    passers: Vec<Node>,
    tried: FxHashSet<(u64, Option<usize>)>,
    /// Only candidates that cost less are wanted.
    bound: f32,
    /// The node with the least loss since the last restart.
    pub nearest: Option<Node>,
}

impl<'a> Search<'a> {
    pub fn new(mut trial: Trial<'a>, survey: Arc<Survey>, scope: &'a Scope, control: &'a Control) -> Search<'a> {
        Search {
            control,
            trusted: survey.trusted.iter().map(|&view| trial.number(view)).collect(),
            survey,
            trial,
            screen: Screen::new(scope),
            random: control.random(0),
            working: Vec::new(),
            queue: Queue::default(),
            passers: Vec::new(),
            tried: FxHashSet::default(),
            bound: f32::INFINITY,
            nearest: None,
        }
    }

    /// Begins again from the faulty program, for candidates that cost less than `bound`.
    pub fn restart(&mut self, random: Random, bound: f32) {
        (self.random, self.bound, self.nearest) = (random, bound, None);
        let mut mazes = self.survey.first_mazes(&mut self.random);
        mazes.extend(self.screen.counterexamples.choose_multiple(&mut self.random, COUNTEREXAMPLES_KEPT));
        mazes.order_by_key(|maze| (maze.bulk(), *maze));
        mazes.dedup();
        self.working = mazes.into_iter().map(|maze| GradedMaze::new(maze, self.survey.grading)).collect();
        self.queue.restart(&mut self.random);
        self.tried.clear();
        self.passers.clear();
        self.offer(self.trial.subject.unchanged());
    }

    /// Whether some candidate waits to be screened.
    pub fn has_passers(&self) -> bool {
        !self.passers.is_empty()
    }

    pub fn lift_bound(&mut self) {
        self.bound = f32::INFINITY;
    }

    /// The share of the survey's mazes and of `counterexamples` that `candidate` fails.
    pub fn failing_share(&mut self, candidate: &Candidate, counterexamples: &[Maze]) -> f64 {
        self.trial.put(candidate);
        let mazes = || self.survey.mazes().chain(counterexamples);
        mazes().filter(|maze| !self.trial.passes(maze)).count() as f64 / mazes().count().max(1) as f64
    }

    /// The lines of `candidate` that answer `count` pivots, in order.
    pub fn suspect_places(&mut self, candidate: &Candidate, count: usize) -> Option<Vec<usize>> {
        let parent = Parent::new(candidate, &self.working, &self.trusted, &mut self.trial);
        let pivots = Pivots::new(&parent, &self.survey, &self.trial)?;
        let mut places: Vec<usize> =
            (0..count).map(|_| parent.reading(pivots.draw(&mut self.random).view).line).collect();
        places.sort_unstable();
        Some(places)
    }

    /// Puts a candidate from elsewhere into the search.
    pub fn offer(&mut self, candidate: Candidate) {
        let mut node = Node { cost: self.cost(&candidate), candidate, losses: Vec::new(), turns: 0 };
        catch_up(&mut node, &self.working, &mut self.trial);
        self.enqueue(node);
    }

    /// Keeps a counterexample for the screen, which takes it into the working set once it is needed.
    pub fn learn(&mut self, maze: Maze) {
        self.screen.learn(maze);
    }

    pub fn counterexamples(&self) -> &[Maze] {
        &self.screen.counterexamples
    }

    /// Searches until a candidate survives the screen, or until the trial's work is `until`.
    pub fn run(&mut self, edits: &mut dyn Edits, until: u64) -> Option<Node> {
        while self.trial.work() < until && !self.control.stopped() {
            self.trial.report(self.control);
            let cheapest =
                (0..self.passers.len()).min_by(|&a, &b| self.passers[a].cost.total_cmp(&self.passers[b].cost));
            let Some(cheapest) = cheapest else {
                let node = self.queue.pop(&mut self.random, |node| catch_up(node, &self.working, &mut self.trial))?;
                self.expand(&node, edits);
                self.queue.push_tired(node);
                continue;
            };
            let mut node = self.passers.swap_remove(cheapest);
            catch_up(&mut node, &self.working, &mut self.trial);
            if node.passes() && edits.admits(&node.candidate, &mut self.trial) && self.survives(&node, QUICK_SCREEN) {
                let shortest = self.shortened(node.clone(), edits);
                if self.survives(&shortest, LAST_SCREEN) {
                    // Should the whole check fail the short one, the search goes on from both.
                    self.passers.extend([node, shortest.clone()]);
                    return Some(shortest);
                }
                self.offer(shortest.candidate);
                self.offer(node.candidate);
                continue;
            }
            catch_up(&mut node, &self.working, &mut self.trial);
            self.queue.push(node);
        }
        None
    }

    /// A candidate's bits, and a charge for changing what the faulty program did in passing runs.
    fn cost(&mut self, candidate: &Candidate) -> f32 {
        self.trial.put(candidate);
        self.cost_on_trial(candidate)
    }

    fn cost_on_trial(&mut self, candidate: &Candidate) -> f32 {
        let changed =
            self.trusted.iter().filter(|&&view| self.trial.answer(view) != self.trial.entry(view).old).count();
        candidate.bits + DISTURBANCE_BITS * (1.0 + changed as f32).log2()
    }

    fn enqueue(&mut self, node: Node) {
        let is_nearer = |best: &Node| best.losses.len() < node.losses.len() || node.loss() < best.loss();
        if self.nearest.as_ref().is_none_or(is_nearer) {
            self.nearest = Some(node.clone());
        }
        if node.passes() { self.passers.push(node) } else { self.queue.push(node) }
    }

    /// If a maze fails, it joins the working set, and may tell apart edits that looked alike.
    fn survives(&mut self, node: &Node, work: u64) -> bool {
        self.trial.put(&node.candidate);
        let Some(maze) = self.screen.failure(&mut self.trial, &self.survey, work, &mut self.random) else {
            return true;
        };
        self.working.push(GradedMaze::new(maze, self.survey.grading));
        self.tried.clear();
        false
    }

    fn expand(&mut self, node: &Node, edits: &mut dyn Edits) {
        let working = std::mem::take(&mut self.working);
        let parent = Parent::new(&node.candidate, &working, &self.trusted, &mut self.trial);
        for Edit { candidate, target } in edits.fixes(&parent, &mut self.trial, &mut self.random) {
            if candidate.edits == 0
                || candidate.bits >= self.bound
                || !self.tried.insert((candidate.fingerprint(), target))
            {
                continue;
            }
            self.trial.put(&candidate);
            let Some(losses) = self.losses(&parent, target) else { continue };
            let child = Node { cost: self.cost_on_trial(&candidate), candidate, losses, turns: 0 };
            if child.cost < self.bound && (self.queue.is_new(&child) || !self.control.settings.uses(Heuristic::Archive))
            {
                self.enqueue(child);
            }
        }
        self.working = working;
    }

    /// The losses of the candidate on trial, unless it does not help its target, or does much harm elsewhere.
    fn losses(&mut self, parent: &Parent, target: Option<usize>) -> Option<Vec<Loss>> {
        let mut on_target = Loss::default();
        if let Some(target) = target {
            on_target = parent.loss_of_child(target, &mut self.trial);
            let gain = parent.runs[target].loss.points - on_target.points;
            if on_target.failed && (gain < 0 || gain == 0 && !self.random.random_bool(SIDESTEP_CHANCE)) {
                return None;
            }
        }
        let (mut losses, mut harm) = (Vec::with_capacity(parent.runs.len()), 0);
        for (maze, run) in parent.runs.iter().enumerate() {
            let loss = if target == Some(maze) { on_target } else { parent.loss_of_child(maze, &mut self.trial) };
            harm += i32::from(loss.points - run.loss.points);
            if harm > MOST_HARM && target.is_some() {
                return None;
            }
            losses.push(loss);
        }
        Some(losses)
    }

    /// Climbs down in cost among candidates that pass.
    fn shortened(&mut self, mut best: Node, edits: &mut dyn Edits) -> Node {
        let (mut seen, mut fruitless) = (FxHashSet::default(), 0);
        while fruitless < FRUITLESS_BATCHES && best.candidate.edits > 0 && !self.control.stopped() {
            catch_up(&mut best, &self.working, &mut self.trial);
            if !best.passes() {
                break;
            }
            fruitless += 1;
            if let Some(shorter) = self.simpler(&best, edits, &mut seen) {
                // One that fails the screen has added a maze, so the batch has taught something too.
                fruitless = 0;
                if self.survives(&shorter, QUICK_SCREEN) {
                    best = shorter;
                }
            }
        }
        best
    }

    /// A simplification of `node` that passes the working set, and costs less or has lost a part.
    fn simpler(&mut self, node: &Node, edits: &mut dyn Edits, seen: &mut FxHashSet<u64>) -> Option<Node> {
        let working = std::mem::take(&mut self.working);
        let parent = Parent::new(&node.candidate, &working, &self.trusted, &mut self.trial);
        let mut candidates = edits.simplifications(&parent, &mut self.trial, &mut self.random);
        candidates.retain(|candidate| candidate.bits < node.candidate.bits);
        candidates.order_by(|a, b| a.bits.total_cmp(&b.bits));
        let simpler =
            candidates.into_iter().filter(|candidate| seen.insert(candidate.fingerprint())).find_map(|candidate| {
                self.trial.put(&candidate);
                let passing = |maze| Some(parent.loss_of_child(maze, &mut self.trial)).filter(|loss| !loss.failed);
                let losses = (0..working.len()).map(passing).collect::<Option<Vec<Loss>>>()?;
                let cost = self.cost_on_trial(&candidate);
                let is_better = cost < node.cost || candidate.is_part_of(&node.candidate);
                (is_better && edits.admits(&candidate, &mut self.trial)).then_some(Node {
                    candidate,
                    cost,
                    losses,
                    turns: 0,
                })
            });
        self.working = working;
        simpler
    }
}

/// Runs `node` on the mazes that have joined the working set since. Returns whether there were any.
fn catch_up(node: &mut Node, working: &[GradedMaze], trial: &mut Trial) -> bool {
    let new = &working[node.losses.len()..];
    trial.put(&node.candidate);
    node.losses.extend(new.iter().map(|graded| trial.loss(graded)));
    !new.is_empty()
}
