//! The words that edits are made of, each with its cost in bits: the more usual the word, the fewer.
//!
//! `own is 0, first WSEN is arrow.in -> paint arrow.it, go it` costs 6 for being a rule, 2 for its
//! guard, 1 for the order, 1.5 for the set and 2 for the paint: 12.5 bits.

use super::candidate::Subject;
use crate::control::Random;
use crate::model::{Action, EDGE, WALL};
use crate::rules::{
    Act, Amendment, Amount, Analogy, Atom, Condition, FREE, Finder, NAMED_CYCLES, Order, Paint, Palette, Reply,
};
use crate::rules::{Test, Values, Way, arrow_values, compass_orders, only, order, up_to, values_of};
use rand::Rng;
use rand::distr::{Distribution, weighted::WeightedIndex};
use rustc_hash::FxHashMap;
use std::mem::discriminant;

const RULE_BITS: f32 = 6.0;
/// What it costs to borrow an answer from a similar view. That says less to a reader than a plain rule.
const ANALOGY_BITS: f32 = 12.0;
/// The cost of a word that is not listed here, as an author's may be; and the most for one that the author uses.
const UNLISTED_BITS: f32 = 12.0;
const AUTHORS_BITS: f32 = 5.0;
/// What it costs to reword an author's rule at all, and to leave out one of its parts.
const REWORDING_BITS: f32 = 3.0;
const OMISSION_BITS: f32 = 2.0;
/// A wrong condition of the same kind is a likelier slip than a forgotten one.
const REPLACEMENT_SAVES: f32 = 0.5;

/// Words of one kind, from which the short ones are drawn more often.
struct Drawer<T> {
    words: Vec<T>,
    bits: FxHashMap<T, f32>,
    chances: WeightedIndex<f32>,
}

impl<T: Copy + Eq + std::hash::Hash> Drawer<T> {
    fn new(listed: Vec<(T, f32)>) -> Drawer<T> {
        let chances = WeightedIndex::new(listed.iter().map(|(_, bits)| (-0.7 * bits).exp2())).expect("there are words");
        Drawer { words: listed.iter().map(|(word, _)| *word).collect(), bits: least_bits(&listed), chances }
    }

    fn draw(&self, random: &mut Random) -> T {
        self.words[self.chances.sample(random)]
    }

    fn bits(&self, word: T) -> f32 {
        self.bits.get(&word).copied().unwrap_or(UNLISTED_BITS)
    }
}

fn least_bits<T: Copy + Eq + std::hash::Hash>(listed: &[(T, f32)]) -> FxHashMap<T, f32> {
    let mut least = FxHashMap::default();
    for &(word, bits) in listed {
        least.entry(word).and_modify(|old: &mut f32| *old = old.min(bits)).or_insert(bits);
    }
    least
}

/// The side that a reply acts on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Named(Way),
    Found(Finder),
}

pub struct Words {
    /// Those on the own colour or the old answer come first; they are the `anchors`.
    pub atoms: Vec<(Atom, f32)>,
    pub anchors: usize,
    atom_bits: FxHashMap<Atom, f32>,
    sides: Drawer<Side>,
    /// `None` is the old paint, and `it` stands for the reply's side.
    paints: Drawer<Option<Paint>>,
    analogies: Drawer<Analogy>,
}

impl Words {
    pub fn new(subject: &Subject) -> Words {
        let lister =
            Lister { palette: &subject.palette, top: subject.problem.top, speaks_of_old: !subject.has_rules() };
        let [sets, unions] = lister.sets();
        let mut atoms = lister.anchors();
        let anchors = atoms.len();
        atoms.extend(lister.atoms_on_neighbours(&sets, &unions));
        let mut sides = lister.sides(&[sets, unions].concat());
        for rule in &subject.rules {
            let stands_alone =
                |atom: &&Atom| !matches!(atom, Atom::Plain(Condition::First(..) | Condition::Side(Way::It(_), _)));
            atoms.extend(rule.guard.iter().filter(stands_alone).map(|&atom| (atom, AUTHORS_BITS)));
            if let Reply::Does { finder: Some(finder), .. } = rule.reply {
                sides.push((Side::Found(finder), AUTHORS_BITS));
            }
        }
        Words {
            atom_bits: least_bits(&atoms),
            atoms,
            anchors,
            sides: Drawer::new(sides),
            paints: Drawer::new(lister.paints()),
            analogies: Drawer::new(lister.analogies()),
        }
    }

    /// The conditions with `first` that cost at most so many bits.
    pub fn firsts(&self, most: f32) -> Vec<Condition> {
        let short = self.sides.words.iter().filter(|&&side| self.sides.bits(side) <= most);
        short
            .filter_map(|side| {
                if let Side::Found(Finder::First(order, test)) = *side {
                    Some(Condition::First(order, test))
                } else {
                    None
                }
            })
            .collect()
    }

    pub fn draw_analogy(&self, random: &mut Random) -> Reply {
        Reply::AsIf(self.analogies.draw(random))
    }

    pub fn draw_reply(&self, random: &mut Random) -> Reply {
        let act = match random.random_range(0..20) {
            0 => Act::Stop,
            1 | 2 => Act::Stay,
            _ => Act::Go(Way::It(0)),
        };
        reply(self.sides.draw(random), self.paints.draw(random), act)
    }

    /// `model` with another side or another paint.
    pub fn vary_reply(&self, model: Reply, random: &mut Random) -> Reply {
        let Reply::Does { finder, paint, act } = model else { return self.draw_reply(random) };
        match (finder, act) {
            (_, Act::Go(_)) if random.random_bool(0.7) => reply(self.sides.draw(random), paint, Act::Go(Way::It(0))),
            (Some(finder), _) => reply(Side::Found(finder), self.paints.draw(random), act),
            (None, Act::Go(way)) => reply(Side::Named(way), self.paints.draw(random), act),
            (None, _) => reply(self.sides.draw(random), self.paints.draw(random), act),
        }
    }

    pub fn atom_bits(&self, atom: &Atom) -> f32 {
        self.atom_bits.get(atom).copied().unwrap_or(UNLISTED_BITS)
    }

    /// The bits of a reply's side, paint and action, each 0 if `known` has the same.
    fn reply_bits(&self, reply: Reply, known: Option<Reply>) -> f32 {
        let (finder, paint, act) = match reply {
            _ if Some(reply) == known => return 0.0,
            Reply::Does { finder, paint, act } => (finder, paint, act),
            Reply::AsIf(analogy) => return self.analogies.bits(analogy),
            Reply::Undefined => return UNLISTED_BITS,
        };
        let mut bits = [
            finder.map_or(0.0, |finder| self.sides.bits(Side::Found(finder))),
            match paint {
                Some(Paint::Arrow(arrows, Way::Own(turns))) => {
                    self.paints.bits(Some(Paint::Arrow(arrows, Way::It(turns))))
                }
                paint => self.paints.bits(paint),
            },
            match act {
                Act::Go(Way::It(0)) => 0.0,
                Act::Go(way) => self.sides.bits(Side::Named(way)),
                Act::Stay | Act::Stop => 3.0,
            },
        ];
        if let Some(Reply::Does { finder: old_finder, paint: old_paint, act: old_act }) = known {
            for (bits, same) in bits.iter_mut().zip([finder == old_finder, paint == old_paint, act == old_act]) {
                *bits = if same { 0.0 } else { bits.max(OMISSION_BITS) };
            }
        }
        bits.iter().sum()
    }

    pub fn bits(&self, rule: &Amendment) -> f32 {
        RULE_BITS + self.reply_bits(rule.reply, None) + rule.guard.iter().map(|atom| self.atom_bits(atom)).sum::<f32>()
    }

    /// What it takes to say how `new` differs from the author's `old`.
    pub fn rewording_bits(&self, old: &Amendment, new: &Amendment) -> f32 {
        let added: Vec<&Atom> = new.guard.iter().filter(|atom| !old.guard.contains(atom)).collect();
        let mut bits = REWORDING_BITS + added.iter().map(|atom| self.atom_bits(atom)).sum::<f32>();
        for omitted in old.guard.iter().filter(|atom| !new.guard.contains(atom)) {
            let is_replaced = added.iter().any(|atom| match (omitted, atom) {
                (Atom::Plain(old), Atom::Plain(new)) => discriminant(old) == discriminant(new),
                _ => false,
            });
            bits += if is_replaced { -REPLACEMENT_SAVES } else { OMISSION_BITS };
        }
        bits + self.reply_bits(new.reply, Some(old.reply))
    }
}

/// The reply in which `it` is `side`. A side that nothing uses is left out.
fn reply(side: Side, paint: Option<Paint>, act: Act) -> Reply {
    let uses_side = matches!(paint, Some(Paint::Arrow(_, Way::It(_)))) || matches!(act, Act::Go(Way::It(_)));
    let named = match side {
        Side::Found(finder) => return Reply::Does { finder: uses_side.then_some(finder), paint, act },
        Side::Named(way) => way,
    };
    let paint = match (paint, named) {
        (Some(Paint::Arrow(arrows, Way::It(turns))), Way::Fixed(side)) => {
            Some(Paint::Colour(arrows[(side + turns) as usize % 4]))
        }
        (Some(Paint::Arrow(arrows, Way::It(turns))), Way::Own(side)) => {
            Some(Paint::Arrow(arrows, Way::Own((side + turns) % 4)))
        }
        _ => paint,
    };
    Reply::Does { finder: None, paint, act: if matches!(act, Act::Go(_)) { Act::Go(named) } else { act } }
}

/// Lists the words for one palette.
struct Lister<'a> {
    palette: &'a Palette,
    top: u8,
    speaks_of_old: bool,
}

impl Lister<'_> {
    /// Every strategy uses 0 and 1.
    fn colour_bits(&self, colour: u8) -> f32 {
        if colour < 2 { 2.0 } else { 1.0 + f32::from(self.top).log2() }
    }

    fn families(&self) -> Vec<[u8; 4]> {
        self.palette.arrows().filter(|arrows| arrows.iter().all(|&colour| colour <= self.top)).collect()
    }

    fn family_bits(&self) -> f32 {
        (self.families().len() as f32).log2()
    }

    fn highest_label(&self) -> Option<u8> {
        self.palette.highest_label().filter(|&highest| highest <= self.top)
    }

    /// `same`, `next` and `previous`; with several cycles, also in each of them.
    fn relations(&self) -> impl Iterator<Item = (u8, f32)> {
        let cycles = self.palette.cycles.len().min(NAMED_CYCLES);
        let named = if self.speaks_of_old && cycles > 1 { cycles as u8 } else { 0 };
        (0..3 * (1 + named))
            .map(move |relation| (relation, if relation < 3 { 2.5 } else { 2.5 + f32::from(named).log2() }))
    }

    /// The sets of one word, and those of two, which only `some` and `first` take.
    fn sets(&self) -> [Vec<(Test, f32)>; 2] {
        let mut sets: Vec<_> =
            (0..=self.top).map(|colour| (Test::of(only(colour as i8)), self.colour_bits(colour))).collect();
        let families: Vec<Values> = self.families().into_iter().map(arrow_values).collect();
        for &family in &families {
            sets.push((Test::of(family), 3.0 + self.family_bits()));
            sets.push((Test { outward: family, ..Test::default() }, 5.0 + self.family_bits()));
            sets.push((Test { inward: family, ..Test::default() }, 1.5 + self.family_bits()));
        }
        if families.len() > 1 {
            sets.push((Test { inward: families.iter().fold(0, |all, family| all | family), ..Test::default() }, 3.0));
        }
        if self.highest_label().is_some() {
            sets.extend(self.relations().map(|(relation, bits)| (Test::relation(relation.into()), bits)));
            sets.extend(self.palette.cycles.iter().map(|(_, labels)| (Test::of(values_of(labels)), 3.5)));
        }
        let mut unions = Vec::new();
        for (index, &(first, bits)) in sets.iter().enumerate() {
            // With many colours, a union is listed only if it has 0 or 1 in it.
            if index < 2 || self.top <= 4 {
                let extra = f32::from(index > 0);
                unions.extend(sets[index + 1..].iter().map(|&(second, more)| (first.or(second), bits + more + extra)));
            }
        }
        if self.top > 2 {
            sets.push((Test::of(up_to(self.top) & !up_to(1)), 4.0));
        }
        sets.extend([(Test::of(FREE), 3.0), (Test::of(only(EDGE)), 4.0), (Test::of(only(WALL)), 4.0)]);
        [sets, unions]
    }

    fn anchors(&self) -> Vec<(Atom, f32)> {
        let mut colours: Vec<(Values, f32)> =
            (0..=self.top).map(|colour| (only(colour as i8), self.colour_bits(colour))).collect();
        colours.extend((0..self.top).map(|colour| (values_of(&[colour, colour + 1]), self.colour_bits(colour) + 3.0)));
        colours.extend(self.families().into_iter().map(|arrows| (arrow_values(arrows), 1.5 + self.family_bits())));
        colours.extend(self.palette.cycles.iter().map(|(_, labels)| (values_of(labels), 2.0)));
        let mut atoms = Vec::new();
        for &(values, bits) in &colours {
            atoms.push((Atom::Plain(Condition::Own(values)), bits));
            atoms.push((Atom::Plain(Condition::Own(FREE & !values)), bits + 3.0));
        }
        if self.speaks_of_old {
            atoms.extend([(Atom::OldIs(None), 1.0), (Atom::OldKeeps, 4.0), (Atom::OldMoves, 5.0)]);
            atoms.extend(Action::ALL.map(|action| (Atom::OldDoes(action), 4.5)));
            atoms.extend(colours.iter().map(|&(values, bits)| (Atom::OldPaints(values), bits + 1.5)));
        }
        atoms
    }

    fn named_ways(&self) -> Vec<(Way, f32)> {
        let mut ways: Vec<(Way, f32)> = (0..4).map(|side| (Way::Fixed(side), 3.0)).collect();
        if !self.families().is_empty() {
            ways.extend([(Way::Own(0), 2.0), (Way::Own(1), 6.0), (Way::Own(2), 6.0), (Way::Own(3), 6.0)]);
        }
        ways
    }

    fn atoms_on_neighbours(&self, sets: &[(Test, f32)], unions: &[(Test, f32)]) -> Vec<(Atom, f32)> {
        const ALL_SIDES: u8 = 0b1111;
        const SOUTH_EAST: u8 = 0b0110;
        const WEST_NORTH: u8 = 0b1001;
        let counts = [
            (Amount::Some, ALL_SIDES, 2.0),
            (Amount::None, ALL_SIDES, 2.0),
            (Amount::One, ALL_SIDES, 4.0),
            (Amount::Many, ALL_SIDES, 4.0),
            (Amount::AtMostOne, ALL_SIDES, 4.5),
            (Amount::Some, SOUTH_EAST, 5.5),
            (Amount::None, SOUTH_EAST, 5.5),
            (Amount::Some, WEST_NORTH, 5.5),
            (Amount::None, WEST_NORTH, 5.5),
        ];
        let corners = [Condition::Start(true), Condition::Start(false), Condition::Goal(true), Condition::Goal(false)];
        let mut atoms: Vec<(Atom, f32)> = corners.map(|corner| (Atom::Plain(corner), 3.5)).into();
        for &(set, set_bits) in sets {
            for (test, test_bits) in [(set, set_bits), (set.not(), set_bits + 1.0)] {
                let ways = self.named_ways().into_iter();
                atoms.extend(ways.map(|(way, bits)| (Atom::Plain(Condition::Side(way, test)), bits + test_bits)));
                atoms.extend(self.speaks_of_old.then_some((Atom::OldWayIs(test), 2.5 + test_bits)));
            }
            atoms.extend(
                counts
                    .map(|(amount, sides, bits)| (Atom::Plain(Condition::Count(amount, sides, set)), bits + set_bits)),
            );
        }
        for amount in [Amount::Some, Amount::None] {
            atoms.extend(
                unions.iter().map(|&(set, bits)| (Atom::Plain(Condition::Count(amount, ALL_SIDES, set)), 2.5 + bits)),
            );
        }
        atoms
    }

    fn orders(&self) -> Vec<(Order, f32)> {
        let fixed = |sides: &[u8]| order(&sides.iter().map(|&side| Way::Fixed(side)).collect::<Vec<Way>>());
        let mut orders = vec![(fixed(&[0, 1, 2, 3]), 1.0)];
        orders.extend([[3, 2, 1, 0], [1, 2, 0, 3], [2, 1, 0, 3]].map(|sides| (fixed(&sides), 5.0)));
        orders.extend([&[1, 2, 3][..], &[2, 3], &[1, 2], &[2, 1], &[0, 3], &[3, 0]].map(|sides| (fixed(sides), 7.0)));
        orders.extend(compass_orders().map(|order| (order, 9.0)));
        if !self.families().is_empty() {
            let turning = [([1, 2, 3, 0], 3.0), ([3, 2, 1, 0], 4.0), ([0, 1, 2, 3], 6.0), ([0, 3, 2, 1], 7.0)];
            orders.extend(turning.map(|(turns, bits)| (turns.map(Way::Own), bits)));
        }
        orders
    }

    fn sides(&self, sets: &[(Test, f32)]) -> Vec<(Side, f32)> {
        let mut sides: Vec<(Side, f32)> =
            self.named_ways().into_iter().map(|(way, bits)| (Side::Named(way), bits)).collect();
        sides.extend(self.speaks_of_old.then_some((Side::Found(Finder::OldWay), 2.5)));
        let orders = self.orders();
        for &(set, bits) in sets.iter().filter(|(set, _)| set.values & !FREE == 0) {
            sides.extend(orders.iter().map(|&(order, more)| (Side::Found(Finder::First(order, set)), bits + more)));
            if self.speaks_of_old && !self.families().is_empty() {
                sides.push((Side::Found(Finder::Later(set)), bits + 3.5));
            }
        }
        sides
    }

    fn paints(&self) -> Vec<(Option<Paint>, f32)> {
        let mut paints = vec![(Some(Paint::Keep), 1.5)];
        paints.extend(self.speaks_of_old.then_some((None, 3.0)));
        paints.extend((0..=self.top).map(|colour| (Some(Paint::Colour(colour)), self.colour_bits(colour) + 0.5)));
        for arrows in self.families() {
            paints.push((Some(Paint::Arrow(arrows, Way::It(0))), 2.0 + self.family_bits()));
            paints.push((Some(Paint::Arrow(arrows, Way::It(2))), 6.0 + self.family_bits()));
            if self.families().len() > 1 {
                paints.push((Some(Paint::Arrow(arrows, Way::Own(0))), 2.0 + self.family_bits()));
            }
        }
        if let Some(highest) = self.highest_label() {
            let others = self.relations().skip(1);
            paints.extend(others.map(|(relation, bits)| (Some(Paint::Relative(relation, highest)), bits + 0.5)));
        }
        paints
    }

    fn analogies(&self) -> Vec<(Analogy, f32)> {
        let symmetries = [Analogy::Turned(1), Analogy::Turned(2), Analogy::Turned(3), Analogy::Mirrored];
        let mut analogies: Vec<(Analogy, f32)> = symmetries.map(|analogy| (analogy, ANALOGY_BITS)).into();
        for place in 1..5 {
            for value in EDGE..=self.top as i8 {
                analogies
                    .push((Analogy::Replaced { place, value }, ANALOGY_BITS + self.colour_bits(value.max(0) as u8)));
            }
        }
        // A whole family or cycle can be taken for another, and a colour for another; any of them for a wall.
        let singles = (0..=self.top).map(|colour| [colour; 4]).collect();
        let cycles = self
            .palette
            .cycles
            .iter()
            .map(|(_, labels)| [0, 1, 2, 2].map(|place| labels[place % labels.len()]))
            .collect();
        for groups in [singles, self.families(), cycles] {
            let groups: Vec<[i8; 4]> =
                groups.into_iter().map(|group: [u8; 4]| group.map(|colour| colour as i8)).collect();
            let bits = ANALOGY_BITS + 2.0 * (groups.len() as f32).log2();
            for &from in &groups {
                analogies.push((Analogy::Renamed { own: false, from, to: [WALL; 4] }, bits));
                for &to in groups.iter().filter(|&&to| to != from) {
                    analogies.extend([true, false].map(|own| (Analogy::Renamed { own, from, to }, bits)));
                }
            }
        }
        analogies
    }
}
