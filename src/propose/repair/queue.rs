//! The order in which candidates are edited further: the best first, until they tire.
//!
//! A priority is in bits, and less is better. It is what the candidate costs, plus some bits for each
//! doubling of its loss, plus some for each doubling of the turns that it and its like have had. So
//! a rule of 20 bits that halves the loss starts level with the candidate that it was added to, and
//! overtakes it as that one's edits come to nothing.

use super::candidate::Candidate;
use super::loss::Loss;
use crate::control::Random;
use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::BTreeMap;
use std::hash::BuildHasher;

/// The bits for each doubling of the loss, on average over restarts; of a candidate's own turns; and
/// of the turns of all that differ from it only in their guards.
const LOSS_BITS: f32 = 20.0;
const OWN_TURN_BITS: f32 = 5.0;
const FAMILY_TURN_BITS: f32 = 6.0;
/// Added to the loss, so that the last few points are not worth any number of rules.
const LOSS_FLOOR: f32 = 500.0;
/// The share of the turns for candidates with one more edit, against those with one fewer.
const SHARE_OF_LONGER: f32 = 0.8;

#[derive(Clone)]
pub struct Node {
    pub candidate: Candidate,
    /// Its bits, and a charge for changing what passing runs did.
    pub cost: f32,
    /// On the working set, as far as that went when the node was last looked at.
    pub losses: Vec<Loss>,
    pub turns: u32,
}

impl Node {
    pub fn passes(&self) -> bool {
        self.losses.iter().all(|loss| !loss.failed)
    }

    pub fn loss(&self) -> i32 {
        self.losses.iter().map(|loss| i32::from(loss.points)).sum()
    }
}

#[derive(Default)]
pub struct Queue {
    /// For each number of edits, the nodes by priority and then by age.
    waiting: Vec<BTreeMap<(u32, u64), Node>>,
    pushed: u64,
    /// The least cost that has been seen for each list of losses.
    archive: FxHashMap<u64, f32>,
    /// These outlast a restart, so that the next one tries other ideas first.
    family_turns: FxHashMap<u64, u32>,
    loss_bits: f32,
}

impl Queue {
    /// Empties the queue. Each restart is greedy to another degree.
    pub fn restart(&mut self, random: &mut Random) {
        self.waiting.clear();
        self.archive.clear();
        self.loss_bits = LOSS_BITS * random.random_range(-1.0f32..1.0).exp2();
    }

    fn priority(&self, node: &Node) -> u32 {
        let family_turns = self.family_turns.get(&node.candidate.family()).copied().unwrap_or(0);
        let bits = node.cost
            + self.loss_bits * (LOSS_FLOOR + node.loss() as f32).log2()
            + OWN_TURN_BITS * (1.0 + node.turns as f32).log2()
            + FAMILY_TURN_BITS * (1.0 + family_turns as f32).log2();
        // Rounded, so that the last digit of a machine's logarithm hardly ever decides.
        (bits * 16.0) as u32
    }

    pub fn push(&mut self, node: Node) {
        let edits = node.candidate.edits;
        if self.waiting.len() <= edits {
            self.waiting.resize_with(edits + 1, BTreeMap::new);
        }
        self.pushed += 1;
        let key = (self.priority(&node), self.pushed);
        self.waiting[edits].insert(key, node);
    }

    /// Takes back a node that has had a turn.
    pub fn push_tired(&mut self, mut node: Node) {
        node.turns += 1;
        *self.family_turns.entry(node.candidate.family()).or_default() += 1;
        self.push(node);
    }

    /// Whether no node that cost as little has had the same losses. If so, this one is remembered.
    pub fn is_new(&mut self, node: &Node) -> bool {
        let least = self.archive.entry(FxBuildHasher.hash_one(&node.losses)).or_insert(f32::INFINITY);
        let is_new = node.cost < *least;
        *least = least.min(node.cost);
        is_new
    }

    /// Each number of edits has its share of the turns, so that long candidates cannot crowd out short
    /// ones. Priorities only worsen, so they are brought up to date only at the head of a queue:
    /// `catch_up` runs a node on the mazes that are new to it, and says whether there were any.
    pub fn pop(&mut self, random: &mut Random, mut catch_up: impl FnMut(&mut Node) -> bool) -> Option<Node> {
        let sizes: Vec<usize> = (0..self.waiting.len()).filter(|&edits| !self.waiting[edits].is_empty()).collect();
        let &edits = sizes.choose_weighted(random, |&edits| SHARE_OF_LONGER.powi(edits as i32)).ok()?;
        loop {
            let (_, mut node) = self.waiting[edits].pop_first()?;
            let was_stale = catch_up(&mut node);
            let Some(&(next, _)) = self.waiting[edits].keys().next() else { return Some(node) };
            if was_stale && !self.is_new(&node) {
                continue;
            }
            if self.priority(&node) <= next {
                return Some(node);
            }
            self.push(node);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::Control;

    fn node(cost: f32, points: i16) -> Node {
        Node { candidate: Candidate::default(), cost, losses: vec![Loss { points, failed: true }], turns: 0 }
    }

    #[test]
    fn the_best_node_goes_first_until_it_tires() {
        let (mut queue, random) = (Queue::default(), &mut Control::default().random(1));
        queue.restart(random);
        queue.push(node(18.0, 400));
        queue.push(node(10.0, 400));
        let mut costs = Vec::new();
        for _ in 0..4 {
            let best = queue.pop(random, |_| false).unwrap();
            costs.push(best.cost);
            queue.push_tired(best);
        }
        // Three turns cost 10 bits, which is more than the other is behind.
        assert_eq!(costs, [10.0, 10.0, 10.0, 18.0]);
    }

    #[test]
    fn of_nodes_with_the_same_losses_only_a_cheaper_one_is_new() {
        let mut queue = Queue::default();
        let news = [(20.0, 400), (25.0, 400), (25.0, 300), (15.0, 400)]
            .map(|(cost, points)| queue.is_new(&node(cost, points)));
        assert_eq!(news, [true, false, true, true]);
    }
}
