//! The prior: a log-linear model with which a table predicts its own entries.
//!
//! Most features are relative to the move, so the four directions share their evidence. Each
//! feature is a row of weights, one for each new colour and one for keeping the own colour. If the
//! table uses arrows, every feature comes again with the arrows turned along with the move.

use crate::control::{Control, Random};
use crate::engine::Advice;
use crate::model::{Action, Instruction, Table, Task, View};
use crate::rules::Palette;
use crate::sorting::Sort;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

const RATE: f32 = 0.35;
/// About how many examples training looks at, over all its passes.
const TRAINING: usize = 36_000;

/// Rows are padded to a multiple of this, so that adding one takes a few vector instructions.
const LANES: usize = 8;

/// An entry to learn from, and how much it counts.
pub type Example = (View, Instruction, f32);

#[derive(Clone)]
pub struct Prior {
    top: u8,
    task: Task,
    palette: Palette,
    /// For each colour that is an arrow, its family's number and colours, and its direction.
    arrows: Vec<Option<(u64, [u8; 4], usize)>>,
    pub advice: Advice,
    rows: FxHashMap<u64, usize>,
    weights: Vec<f32>,
}

/// A value for each action and colour.
type Scores = [[f32; 21]; 6];

impl Prior {
    /// Trains for up to `passes` over the examples; fewer if there are many.
    pub fn train(
        mut examples: Vec<Example>,
        passes: usize,
        (top, task): (u8, Task),
        palette: &Palette,
        advice: Advice,
        random: &mut Random,
    ) -> Prior {
        let family = |colour: u8| {
            palette.arrows().zip(0..).find(|(arrows, _)| arrows.contains(&colour) && arrows.iter().all(|&c| c <= top))
        };
        let arrows = (0..=top)
            .map(|colour| {
                family(colour).map(|(arrows, number)| (number, arrows, palette.direction(colour as i8).unwrap_or(0)))
            })
            .collect();
        let mut prior = Prior {
            top,
            task,
            palette: palette.clone(),
            arrows,
            advice,
            rows: FxHashMap::default(),
            weights: Vec::new(),
        };
        examples.retain(|(view, it, _)| {
            view.can_occur() && view.highest() <= top as i8 && it.colour <= top && it.is_sensible(*view, task)
        });
        let width = prior.width();
        let mut squares = Vec::new();
        let mut keys = Vec::new();
        for _ in 0..(TRAINING / examples.len().max(1)).clamp(2, passes) {
            examples.shuffle(random);
            for &(view, it, weight) in &examples {
                let mut errors = prior.chances(view);
                errors[it.action as usize][it.colour as usize] -= 1.0;
                for action in Action::ALL
                    .into_iter()
                    .filter(|&action| errors[action as usize].iter().any(|error| error.abs() > 0.004))
                {
                    for turned in prior.frames() {
                        let mut gradient = [0.0; 21];
                        for colour in 0..=top {
                            gradient[prior.column(colour, action, turned)] =
                                errors[action as usize][colour as usize] * weight;
                        }
                        gradient[width - 1] = errors[action as usize][view.own() as usize] * weight;
                        prior.features(view, action, turned, &mut keys);
                        for &key in &keys {
                            let row = *prior.rows.entry(key).or_insert(prior.weights.len());
                            prior.weights.resize(prior.weights.len().max(row + width.next_multiple_of(LANES)), 0.0);
                            squares.resize(prior.weights.len(), 0.15f32);
                            for ((weight, square), slope) in
                                prior.weights[row..row + width].iter_mut().zip(&mut squares[row..]).zip(gradient)
                            {
                                *square += slope * slope;
                                *weight -= RATE * slope / square.sqrt();
                            }
                        }
                    }
                }
            }
        }
        prior
    }

    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    fn width(&self) -> usize {
        self.top as usize + 2
    }

    fn frames(&self) -> impl Iterator<Item = bool> + use<> {
        [false, true].into_iter().take(1 + usize::from(self.arrows.iter().any(Option::is_some)))
    }

    fn column(&self, colour: u8, action: Action, turned: bool) -> usize {
        match (self.arrows[colour as usize], action.side()) {
            (Some((_, family, direction)), Some(side)) if turned => family[(direction + 4 - side) % 4] as usize,
            _ => colour as usize,
        }
    }

    fn features(&self, view: View, action: Action, turned: bool, keys: &mut Vec<u64>) {
        let arrow = |value: i8| self.arrows.get(value as usize).copied().flatten().filter(|_| turned);
        // An arrow is known by whether it points in, out or across.
        let codes: [u64; 4] = std::array::from_fn(|side| {
            arrow(view.side(side)).map_or((view.side(side).max(-1) + 1) as u64, |(family, _, direction)| {
                24 + 3 * family + [0, 1, 2, 1][(direction + 4 - side) % 4]
            })
        });
        let side = action.side();
        let ahead = arrow(view.own()).map(|arrow| arrow.2);
        let own = arrow(view.own()).map_or(view.own() as u64, |arrow| 24 + arrow.0);
        let turn = side.zip(ahead).map_or(4, |(side, ahead)| (side + 4 - ahead) as u64 % 4);
        let kind = side.map_or(action as u64, |_| 1);
        let target = side.map_or(63, |side| codes[side]);
        let (some, many) = codes
            .iter()
            .filter(|&&code| code > 0)
            .fold((0u64, 0u64), |(some, many), code| (some | 1 << code, many | some & 1 << code));
        let corner = u64::from(view.is_start()) + 2 * u64::from(view.is_goal());
        let facing = ahead.map_or(63, |ahead| codes[ahead]);
        keys.clear();
        let mut add = |parts: &[u64]| {
            keys.push(parts.iter().fold(kind * 2 + u64::from(turned) + 1, |key, &part| {
                (key.rotate_left(23) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1)
            }))
        };
        add(&[0, own, turn]);
        add(&[1, target, turn]);
        add(&[2, own, target, turn]);
        add(&[3, own, target, action as u64]);
        add(&[4, own, target, some, turn, corner]);
        add(&[5, own, some, corner]);
        add(&[6, target, some]);
        add(&[7, own, target, corner, turn]);
        add(&[8, own, target, many, corner]);
        add(&[9, own, corner, action as u64]);
        if ahead.is_some() {
            add(&[10, own, target, facing, turn]);
            add(&[11, own, facing, some, u64::from(turn == 0), corner]);
        }
        for other in (0..4).filter(|&other| Some(other) != side) {
            let place = side.map_or(2 + other as u64, |side| u64::from(other < side));
            add(&[12, own, target, codes[other], place]);
            add(&[13, own, target, codes[other], u64::from(turn == 0), corner]);
            add(&[14, target, codes[other], place]);
            if let Some((side, ahead)) = side.zip(ahead) {
                let rank = |side: usize| [(side + 3 - ahead) % 4, (ahead + 3 - side) % 4];
                add(&[
                    15,
                    own,
                    target,
                    codes[other],
                    u64::from(rank(other)[0] < rank(side)[0]),
                    u64::from(rank(other)[1] < rank(side)[1]),
                    facing,
                ]);
            }
        }
    }

    /// The rows of these features, added up.
    fn sums(&self, keys: &[u64]) -> [f32; 3 * LANES] {
        let mut sums = [0.0; 3 * LANES];
        let padded = self.width().next_multiple_of(LANES);
        for &row in keys.iter().filter_map(|key| self.rows.get(key)) {
            let weights = self.weights[row..row + padded].as_chunks::<LANES>().0;
            for (sums, weights) in sums.as_chunks_mut::<LANES>().0.iter_mut().zip(weights) {
                for lane in 0..LANES {
                    sums[lane] += weights[lane];
                }
            }
        }
        sums
    }

    /// The probability of each instruction on `view`; 0 for those that make no sense there.
    fn chances(&self, view: View) -> Scores {
        let mut scores = [[f32::NEG_INFINITY; 21]; 6];
        let mut keys = Vec::with_capacity(24);
        let width = self.width();
        for action in Action::ALL.into_iter().filter(|action| action.fits(view)) {
            let line = &mut scores[action as usize];
            for colour in (0..=self.top).filter(|&colour| Instruction { colour, action }.is_sensible(view, self.task)) {
                line[colour as usize] = 0.0;
            }
            for turned in self.frames() {
                self.features(view, action, turned, &mut keys);
                let sums = self.sums(&keys);
                for colour in 0..=self.top {
                    line[colour as usize] += sums[self.column(colour, action, turned)];
                }
                line[view.own() as usize] += sums[width - 1];
            }
        }
        if let Some((it, trust)) = self.advice.as_ref().and_then(|(table, trust)| Some((table.get(view)?, trust))) {
            scores[it.action as usize][it.colour as usize] += trust;
        }
        let width = width - 1;
        let best = scores.iter().flat_map(|line| &line[..width]).fold(-1e30f32, |best, &score| best.max(score));
        let (mut chances, mut total) = ([[0.0; 21]; 6], 1e-30);
        for (chance, &score) in
            chances.iter_mut().zip(&scores).flat_map(|(chances, scores)| chances.iter_mut().zip(&scores[..width]))
        {
            *chance = if score > best - 16.0 {
                (score - best).exp()
            } else if score.is_finite() {
                1e-7 / (best - score - 15.0)
            } else {
                0.0
            };
            total += *chance;
        }
        for line in &mut chances {
            for chance in &mut line[..width] {
                *chance /= total;
            }
        }
        chances
    }

    /// The sensible instructions for `view` with their costs, −ln p, the likeliest first.
    pub fn ranked(&self, view: View) -> Vec<(f32, Instruction)> {
        let chances = self.chances(view);
        let mut ranked: Vec<_> = Instruction::sensible(view, self.top, self.task)
            .map(|it| (-chances[it.action as usize][it.colour as usize].ln(), it))
            .collect();
        ranked.order_by(|a, b| a.0.total_cmp(&b.0));
        ranked
    }

    /// The likeliest instruction among those that are `allowed`.
    pub fn guess(&self, view: View, allowed: impl Fn(Instruction) -> bool) -> Option<Instruction> {
        let chances = self.chances(view);
        let chance = |it: &Instruction| chances[it.action as usize][it.colour as usize];
        let all = Action::ALL
            .into_iter()
            .rev()
            .flat_map(|action| (0..=self.top).rev().map(move |colour| Instruction { colour, action }));
        all.filter(|&it| allowed(it)).max_by(|a, b| chance(a).total_cmp(&chance(b)))
    }

    /// Gives every view that can occur and that `table` lacks its likeliest `allowed` instruction.
    pub fn complete(&self, table: &mut Table, allowed: impl Fn(View, Instruction) -> bool + Sync, control: &Control) {
        let missing: Vec<View> =
            View::all(self.top).filter(|&view| view.can_occur() && table.get(view).is_none()).collect();
        let guess = |&view: &View| (view, self.guess(view, |it| allowed(view, it)));
        let guesses = control.each(&missing.chunks(1024).collect::<Vec<_>>(), |views| {
            views.iter().take(if control.stopped() { 0 } else { usize::MAX }).map(guess).collect::<Vec<_>>()
        });
        for (view, it) in guesses.into_iter().flatten() {
            table.set(view, it);
        }
    }
}
