//! Learns a decision list: takes the exact rule that settles most cases, removes them, repeats.
//!
//! Rules are grown on a sample, as bit sets, and then checked on every remaining case. Cases that
//! a rule gets wrong join the sample, so what comes out is exact.

use super::palette::{FREE, Palette, Values, arrow_values, up_to, values_of};
use super::rule::{Condition, Head, Order, Rule, Scene, Test, Way};
use super::vocabulary::{Vocabulary, compass_orders};
use crate::control::{Control, Random};
use crate::model::{Instruction, View};
use crate::sorting::Sort;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

const SAMPLE: usize = 1536;
const SEEDS: usize = 14;

/// One view and what the rules must answer on it.
#[derive(Clone, Copy)]
pub struct Case {
    pub view: View,
    pub now: Option<Instruction>,
    /// The answer of the table that is being patched.
    pub was: Option<Instruction>,
    /// If false, no rule need match, but one that does must be right.
    pub needed: bool,
}

/// A rule that overrides a table, perhaps only where that table gave one answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Patch {
    pub rule: Rule,
    /// A list of one answer, or empty for any.
    pub was: Vec<Option<Instruction>>,
}

impl Patch {
    /// The same patch with one more condition.
    pub fn with(&self, condition: Condition) -> Patch {
        let mut narrower = self.clone();
        narrower.rule.conditions.push(condition);
        narrower
    }

    #[inline]
    pub fn apply(&self, view: View, was: Option<Instruction>, palette: &Palette) -> Option<Option<Instruction>> {
        if self.was.iter().all(|&wanted| wanted == was) { self.rule.apply(view, palette) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Literal {
    Holds(Condition),
    Was(Option<Instruction>),
}

type Bits = Vec<u64>;

fn bits<T>(cases: &[T], holds: impl Fn(&T) -> bool) -> Bits {
    cases.chunks(64).map(|chunk| chunk.iter().rev().fold(0, |word, case| word << 1 | u64::from(holds(case)))).collect()
}

fn common(a: &Bits, b: &Bits) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum()
}

/// A rule's head, with the `first` that it may need.
type Stem = (Option<(Order, Test)>, Head);

pub struct Learner<'a> {
    palette: &'a Palette,
    vocabulary: Vocabulary,
    conditions: Vec<Condition>,
    colours: Values,
    /// Whether patches may ask what the old answer was.
    pub asks_was: bool,
    random: Random,
}

impl<'a> Learner<'a> {
    pub fn new(palette: &'a Palette, top: u8, random: Random) -> Learner<'a> {
        let vocabulary = Vocabulary::new(palette, top);
        Learner {
            palette,
            conditions: vocabulary.conditions(),
            vocabulary,
            colours: FREE & up_to(top),
            asks_was: false,
            random,
        }
    }

    /// Patches that settle every needed case, the first match winning. Past `most` of them, or
    /// when time is up, the cases that are left get a patch each.
    pub fn cover(&mut self, all: &[Case], most: usize, control: &Control) -> Vec<Patch> {
        let (mut cases, mut patches) = (all.to_vec(), Vec::new());
        let mut unsettled = Vec::new();
        loop {
            let left = cases.iter().filter(|case| case.needed && case.now != case.was).count();
            unsettled.push(left);
            // If the last 30 rules set a pace that cannot finish in time, the rest is noise.
            let hopeless = unsettled
                .iter()
                .rev()
                .nth(30)
                .is_some_and(|before| (before - left) * (most - patches.len()) < 30 * left);
            if left == 0 {
                break;
            } else if patches.len() == most || hopeless || control.stopped() {
                let left = cases.iter().filter(|case| case.needed && case.now != case.was);
                patches.extend(left.map(|case| Patch { rule: Rule::entry(case.view, case.now), was: Vec::new() }));
                return patches;
            }
            let mut patch = self.next(&cases);
            for condition in &mut patch.rule.conditions {
                self.shorten(condition);
            }
            cases.retain(|case| patch.apply(case.view, case.was, self.palette).is_none());
            patches.push(patch);
        }
        self.prune(all, &mut patches);
        patches
    }

    /// States a set of own colours by its members or by the others, whichever are fewer.
    fn shorten(&self, condition: &mut Condition) {
        if let Condition::Own(values) = condition {
            let inside = *values & self.colours;
            let outside = !*values & self.colours;
            *values = if inside.count_ones() <= outside.count_ones() + 1
                || self.palette.arrows().any(|arrows| arrow_values(arrows) == inside)
                || self.palette.cycles.iter().any(|cycle| values_of(&cycle.1) == inside)
            {
                inside
            } else {
                FREE & !outside
            };
        }
    }

    /// Drops the patches whose cases later ones answer as well.
    fn prune(&self, cases: &[Case], patches: &mut Vec<Patch>) {
        let first = |patches: &[Patch], from: usize, case: &Case| {
            (from..patches.len()).find_map(|i| Some((i, patches[i].apply(case.view, case.was, self.palette)?)))
        };
        let mut owned: Vec<Vec<&Case>> = vec![Vec::new(); patches.len()];
        for case in cases {
            if let Some((i, _)) = first(patches, 0, case) {
                owned[i].push(case);
            }
        }
        for i in (0..patches.len()).rev() {
            if owned[i].iter().all(|case| first(patches, i + 1, case).map_or(case.was, |found| found.1) == case.now) {
                patches.remove(i);
                for case in owned.remove(i) {
                    if let Some((heir, _)) = first(patches, i, case) {
                        owned[heir].push(case);
                    }
                }
            }
        }
    }

    fn next(&mut self, cases: &[Case]) -> Patch {
        let (needed, others): (Vec<Case>, Vec<Case>) = cases.iter().partition(|case| case.needed);
        let mut sample: Vec<Case> = [&needed, &others]
            .iter()
            .flat_map(|part| part.choose_multiple(&mut self.random, SAMPLE))
            .copied()
            .collect();
        let seeds: Vec<Case> = sample.iter().take(SEEDS.min(needed.len())).copied().collect();
        let mut stems: Vec<Stem> = seeds.iter().flat_map(|seed| self.stems(seed)).collect();
        stems.sort_unstable();
        stems.dedup();
        for _ in 0..40 {
            let Some(patch) = self.best(&sample, &seeds, &mut stems) else { break };
            let wrong: Vec<&Case> = cases
                .iter()
                .filter(|case| patch.apply(case.view, case.was, self.palette).is_some_and(|answer| answer != case.now))
                .collect();
            if wrong.is_empty() {
                return patch;
            }
            sample.extend(wrong.choose_multiple(&mut self.random, 48).copied());
        }
        Patch { rule: Rule::entry(seeds[0].view, seeds[0].now), was: Vec::new() }
    }

    /// The stems that answer `seed` rightly.
    fn stems(&self, seed: &Case) -> Vec<Stem> {
        let Some(now) = seed.now else { return vec![(None, None)] };
        let turning = self.vocabulary.orders.iter().copied().filter(|order| matches!(order[0], Way::Own(_)));
        let firsts = compass_orders()
            .chain(turning)
            .flat_map(|order| self.vocabulary.targets().map(move |test| Some((order, test))));
        let mut stems = Vec::new();
        for first in [None].into_iter().chain(firsts) {
            let mut scene = Scene::new(seed.view, self.palette);
            if first.is_none_or(|(order, test)| scene.check(&Condition::First(order, test))) {
                stems.extend(self.vocabulary.heads(scene, now).map(|head| (first, Some(head))));
            }
        }
        stems
    }

    /// The best patch that is exact on `sample`. Keeps only the promising stems for another try.
    fn best(&self, sample: &[Case], seeds: &[Case], stems: &mut Vec<Stem>) -> Option<Patch> {
        let mut literals: Vec<Literal> = self.conditions.iter().map(|&condition| Literal::Holds(condition)).collect();
        literals.extend(seeds.iter().filter(|_| self.asks_was).map(|seed| Literal::Was(seed.was)));
        let scenes: Vec<Scene> = sample.iter().map(|case| Scene::new(case.view, self.palette)).collect();
        let holding = |literal: Literal| match literal {
            Literal::Holds(condition) => bits(&scenes, |&scene| { scene }.check(&condition)),
            Literal::Was(was) => bits(sample, |case| case.was == was),
        };
        let literals: Vec<(Literal, Bits)> = literals.into_iter().map(|literal| (literal, holding(literal))).collect();
        let mut judged: Vec<(u32, Stem, Bits, Bits)> = Vec::new();
        for alike in stems.chunk_by(|a, b| a.0 == b.0) {
            let first = alike[0].0.map(|(order, test)| Condition::First(order, test));
            let reach = |(i, &(mut scene)): (usize, &Scene<'a>)| {
                first.is_none_or(|first| scene.check(&first)).then_some((i, scene))
            };
            let reached: Vec<(usize, Scene)> = scenes.iter().enumerate().filter_map(reach).collect();
            for &stem in alike {
                let mut right = vec![0; sample.len().div_ceil(64)];
                let mut wrong = right.clone();
                for &(i, scene) in &reached {
                    let Some(answer) = scene.answer(stem.1) else { continue };
                    right[i / 64] |= u64::from(answer == sample[i].now && sample[i].needed) << (i % 64);
                    wrong[i / 64] |= u64::from(answer != sample[i].now) << (i % 64);
                }
                judged.push((common(&right, &right), stem, right, wrong));
            }
        }
        judged.order_by_key(|entry| std::cmp::Reverse(entry.0));
        let (mut found, mut bar) = (Vec::new(), 1);
        for (_, stem, right, wrong) in &judged {
            for caution in [1.0, 2.5] {
                if let Some((settled, chosen)) = grow(right, wrong, &literals, bar, caution) {
                    bar = bar.max(settled * 3 / 4);
                    found.push((settled, *stem, assemble(*stem, &chosen)));
                }
            }
        }
        found.order_by_key(|(settled, _, patch)| (std::cmp::Reverse(*settled), patch.rule.conditions.len()));
        *stems = found.iter().take(24).map(|entry| entry.1).collect();
        stems.dedup();
        let widened = found.into_iter().take(3).map(|entry| self.widen(entry.2, sample));
        widened
            .min_by_key(|(settled, patch)| (std::cmp::Reverse(*settled), patch.rule.conditions.len()))
            .map(|entry| entry.1)
    }

    /// Adds values to the patch's sets while that settles more of `sample` and none wrongly.
    fn widen(&self, mut patch: Patch, sample: &[Case]) -> (usize, Patch) {
        let settled = |patch: &Patch| {
            sample.iter().try_fold(0, |count, case| match patch.apply(case.view, case.was, self.palette) {
                Some(answer) => (answer == case.now).then_some(count + usize::from(case.needed)),
                None => Some(count),
            })
        };
        let mut best = settled(&patch).unwrap_or(0);
        for index in 0..patch.rule.conditions.len() {
            for &more in &self.vocabulary.tests {
                let mut wider = patch.clone();
                match &mut wider.rule.conditions[index] {
                    Condition::Own(values) => *values |= more.values & FREE,
                    Condition::Side(_, test) | Condition::First(_, test) | Condition::Count(_, _, test)
                        if !test.negated =>
                    {
                        *test = test.or(more)
                    }
                    _ => continue,
                }
                if let Some(count) = settled(&wider).filter(|&count| count > best) {
                    (best, patch) = (count, wider);
                }
            }
        }
        (best, patch)
    }
}

/// Adds literals by information gain until no wrong case is left, then drops the needless ones.
/// Gives up once fewer than `bar` right cases are left.
fn grow(
    right: &Bits,
    wrong: &Bits,
    literals: &[(Literal, Bits)],
    bar: u32,
    caution: f64,
) -> Option<(u32, Vec<Literal>)> {
    let narrowed = |set: &Bits, chosen: &[usize]| -> Bits {
        (0..set.len()).map(|w| chosen.iter().fold(set[w], |word, &i| word & literals[i].1[w])).collect()
    };
    let mut chosen: Vec<usize> = Vec::new();
    loop {
        let good = narrowed(right, &chosen);
        let bad = narrowed(wrong, &chosen);
        let goods = common(&good, &good);
        let bads = common(&bad, &bad);
        if goods < bar {
            return None;
        } else if bads == 0 {
            break;
        }
        let purity = |goods: u32, bads: u32| (f64::from(goods) / f64::from(goods + bads)).ln();
        let gains = literals.iter().enumerate().filter_map(|(i, (_, set))| {
            let kept = Some(common(&good, set)).filter(|&kept| kept >= bar)?;
            let left = Some(common(&bad, set)).filter(|&left| left < bads)?;
            Some((f64::from(kept).powf(caution) * (purity(kept, left) - purity(goods, bads)), i))
        });
        chosen.push(gains.reduce(|best, next| if next.0 > best.0 { next } else { best })?.1);
    }
    for index in (0..chosen.len()).rev() {
        let without = [&chosen[..index], &chosen[index + 1..]].concat();
        if narrowed(wrong, &without).iter().all(|&word| word == 0) {
            chosen = without;
        }
    }
    Some((common(&narrowed(right, &chosen), right), chosen.into_iter().map(|i| literals[i].0).collect()))
}

/// The patch with these parts, its conditions on one subject joined into one.
fn assemble((first, head): Stem, literals: &[Literal]) -> Patch {
    let (mut conditions, mut was) = (Vec::new(), Vec::new());
    for &literal in literals {
        match literal {
            Literal::Was(answer) => was = vec![answer],
            Literal::Holds(new) if !conditions.iter_mut().any(|old| join(old, new)) => conditions.push(new),
            Literal::Holds(_) => {}
        }
    }
    conditions.sort_unstable();
    conditions.extend(first.map(|(order, test)| Condition::First(order, test)));
    Patch { rule: Rule { conditions, head }, was }
}

fn join(old: &mut Condition, new: Condition) -> bool {
    use super::rule::Amount::None as No;
    match (old, new) {
        (Condition::Own(values), Condition::Own(others)) => *values &= others,
        (Condition::Side(way, test), Condition::Side(same, other)) if *way == same && test.negated && other.negated => {
            *test = test.or(other)
        }
        (Condition::Count(No, _, test), Condition::Count(No, _, other)) => *test = test.or(other),
        _ => return false,
    }
    true
}
