//! Finds a guard that holds on some views and on none of some others, the *conflicts*.
//!
//! Say a new reply must answer the start, and would spoil 40 other views. `own is 0` costs 2 bits
//! and leaves 12 of them; `start` costs 3.5 and leaves none. Each doubling of the conflicts that are
//! left costs 3 bits, so `start` wins. The search is greedy, with noise, and each atom is a bit set
//! over the views.

use super::trial::Trial;
use super::words::Words;
use crate::control::Random;
use crate::rules::Atom;
use rand::Rng;

const MOST_ATOMS: usize = 5;
const BITS_TO_HALVE: f32 = 3.0;
const NOISE_BITS: f32 = 6.0;
/// The chances of beginning a guard with no atom, and of leaving out an atom that could stay.
const BARE_CHANCE: f64 = 0.1;
const LOOSEN_CHANCE: f64 = 0.3;

/// 64 views of a set.
#[derive(Clone, Copy)]
struct Block {
    index: usize,
    bits: u64,
}

#[derive(Default)]
pub struct Guards {
    /// For each view that a guard has been about, its place in the bit sets.
    slots: Vec<Option<u32>>,
    slots_used: u32,
    /// For each block and atom, the views on which the atom holds.
    holds: Vec<Vec<u64>>,
    /// For each number of conflicts, what it costs to leave them.
    prices: Vec<f32>,
}

fn holds_on_all(atom: &Atom, views: &[usize], trial: &Trial) -> bool {
    views.iter().all(|&view| atom.holds(&trial.question(view)))
}

/// A beginning for a guard: usually one atom on the own colour or the old answer.
pub fn anchor(covered: &[usize], words: &Words, trial: &Trial, random: &mut Random) -> Vec<Atom> {
    let (mut best, mut least) = (None, f32::INFINITY);
    if !random.random_bool(BARE_CHANCE) {
        for &(atom, bits) in &words.atoms[..words.anchors] {
            if bits < least && holds_on_all(&atom, covered, trial) {
                let score = bits + NOISE_BITS * random.random::<f32>();
                if score < least {
                    (best, least) = (Some(atom), score);
                }
            }
        }
    }
    best.into_iter().collect()
}

/// Another beginning: most of those atoms of `guard` that hold on all the covered views.
pub fn loosened(guard: &[Atom], covered: &[usize], trial: &Trial, random: &mut Random) -> Vec<Atom> {
    let stays = |atom: &&Atom| !random.random_bool(LOOSEN_CHANCE) && holds_on_all(atom, covered, trial);
    guard.iter().filter(stays).copied().collect()
}

impl Guards {
    /// Atoms that hold on every covered view, and together on as few conflicts as they can.
    pub fn exclude(
        &mut self,
        covered: &[usize],
        conflicts: &[usize],
        words: &Words,
        trial: &Trial,
        random: &mut Random,
    ) -> Vec<Atom> {
        if conflicts.is_empty() {
            return Vec::new();
        }
        while self.prices.len() <= conflicts.len() {
            self.prices.push(BITS_TO_HALVE * (self.prices.len() as f32 + 0.5).log2());
        }
        let mut atoms: Vec<usize> = (0..words.atoms.len()).collect();
        for Block { index, bits } in self.set_of(covered, words, trial) {
            atoms.retain(|&atom| self.holds[index][atom] & bits == bits);
        }
        let mut left = self.set_of(conflicts, words, trial);
        let mut chosen = Vec::new();
        while !left.is_empty() && chosen.len() < MOST_ATOMS {
            let Some(atom) = self.best_atom(&mut atoms, &left, words, random) else { break };
            chosen.push(words.atoms[atom].0);
            for block in &mut left {
                block.bits &= self.holds[block.index][atom];
            }
            left.retain(|block| block.bits != 0);
        }
        chosen
    }

    fn slot(&mut self, view: usize, words: &Words, trial: &Trial) -> usize {
        if self.slots.len() <= view {
            self.slots.resize(trial.views_met(), None);
        }
        if let Some(slot) = self.slots[view] {
            return slot as usize;
        }
        let slot = self.slots_used as usize;
        self.slots[view] = Some(self.slots_used);
        self.slots_used += 1;
        self.holds.resize_with(slot / 64 + 1, || vec![0; words.atoms.len()]);
        let question = trial.question(view);
        for (bits, (atom, _)) in self.holds[slot / 64].iter_mut().zip(&words.atoms) {
            *bits |= u64::from(atom.holds(&question)) << (slot % 64);
        }
        slot
    }

    /// Only the blocks that are not empty.
    fn set_of(&mut self, views: &[usize], words: &Words, trial: &Trial) -> Vec<Block> {
        let mut blocks = vec![0u64; (self.slots_used as usize + views.len()).div_ceil(64)];
        for &view in views {
            let slot = self.slot(view, words, trial);
            blocks[slot / 64] |= 1 << (slot % 64);
        }
        blocks
            .into_iter()
            .enumerate()
            .filter(|&(_, bits)| bits != 0)
            .map(|(index, bits)| Block { index, bits })
            .collect()
    }

    /// Also forgets the atoms that exclude nothing.
    fn best_atom(
        &self,
        atoms: &mut Vec<usize>,
        conflicts: &[Block],
        words: &Words,
        random: &mut Random,
    ) -> Option<usize> {
        let (mut total, mut left) = (0, vec![0; atoms.len()]);
        for &Block { index, bits } in conflicts {
            total += bits.count_ones();
            let holds = &self.holds[index];
            for (left, &atom) in left.iter_mut().zip(atoms.iter()) {
                *left += (holds[atom] & bits).count_ones();
            }
        }
        let (mut best, mut least, mut useful) = (None, f32::INFINITY, Vec::with_capacity(atoms.len()));
        for (&atom, &left) in atoms.iter().zip(&left).filter(|&(_, &left)| left < total) {
            useful.push(atom);
            let score = words.atoms[atom].1 + self.prices[left as usize];
            if score < least {
                let score = score + NOISE_BITS * random.random::<f32>();
                if score < least {
                    (best, least) = (Some(atom), score);
                }
            }
        }
        *atoms = useful;
        best
    }
}
