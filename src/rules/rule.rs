//! What a rule is and what it answers.

use super::palette::{ANY, Arrows, FREE, Palette, Values, members, only, up_to};
use crate::model::{Action, Instruction, Space, Table, View};
use serde::{Deserialize, Serialize};

/// A question about one neighbour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Test {
    pub values: Values,
    /// Arrows that count if they point at the robot.
    pub inward: Values,
    /// Arrows that count if they point straight away from it.
    pub outward: Values,
    /// A bit for each relation to the own label that counts.
    #[serde(default)]
    pub related: u16,
    pub negated: bool,
}

impl Test {
    pub fn of(values: Values) -> Test {
        Test { values, ..Test::default() }
    }

    /// The test for one relation to the own label, by its place in the list of their words.
    pub fn relation(place: usize) -> Test {
        Test { related: 1 << place, ..Test::default() }
    }

    /// Whether the same values pass on every side of every cell.
    #[inline]
    pub fn is_plain(self) -> bool {
        self.inward | self.outward == 0 && self.related == 0
    }

    pub fn not(self) -> Test {
        Test { negated: !self.negated, ..self }
    }

    pub fn or(self, other: Test) -> Test {
        Test {
            values: self.values | other.values,
            inward: self.inward | other.inward,
            outward: self.outward | other.outward,
            related: self.related | other.related,
            ..self
        }
    }

    /// The values that pass on `side` of a cell whose colour is `own`.
    #[inline]
    pub fn on(self, own: i8, side: usize, palette: &Palette) -> Values {
        let listed = self.values | self.inward & palette.pointing(side + 2) | self.outward & palette.pointing(side);
        let listed = if self.related == 0 { listed } else { listed | palette.related(own, self.related) };
        if self.negated { ANY & !listed } else { listed }
    }
}

/// A side, as a number of left turns from some direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Way {
    /// From west.
    Fixed(u8),
    /// From where the own arrow points.
    Own(u8),
    /// From the side that `first` found.
    It(u8),
}

/// How many neighbours must pass a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Amount {
    None,
    Some,
    One,
    AtMostOne,
    Many,
}

impl Amount {
    pub const ALL: [Amount; 5] = [Amount::None, Amount::Some, Amount::One, Amount::AtMostOne, Amount::Many];

    pub fn word(self) -> &'static str {
        ["none", "some", "one", "at-most-one", "many"][self as usize]
    }

    /// Whether the right number of bits is set in `sides`.
    #[inline]
    fn fits(self, sides: u8) -> bool {
        [0x0001u16, 0xfffe, 0x0116, 0x0117, 0xfee8][self as usize] >> (sides & 15) & 1 == 1
    }
}

/// Up to four ways, tried in turn. Short orders repeat their last way.
pub type Order = [Way; 4];
pub const WSEN: Order = [Way::Fixed(0), Way::Fixed(1), Way::Fixed(2), Way::Fixed(3)];

pub fn order(ways: &[Way]) -> Order {
    std::array::from_fn(|i| ways[i.min(ways.len() - 1)])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Condition {
    Own(Values),
    Start(bool),
    Goal(bool),
    /// Holds if some way passes, and names the first that does `it`.
    First(Order, Test),
    Side(Way, Test),
    /// The byte has a bit for each side that counts.
    Count(Amount, u8, Test),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Paint {
    Keep,
    Colour(u8),
    Arrow(Arrows, Way),
    /// The label in this relation to the own one; and the highest label that there is.
    Relative(u8, u8),
}

impl Paint {
    pub fn highest(self) -> u8 {
        match self {
            Paint::Keep => 0,
            Paint::Colour(colour) | Paint::Relative(_, colour) => colour,
            Paint::Arrow(arrows, Way::Fixed(side)) => arrows[side as usize % 4],
            Paint::Arrow(arrows, _) => arrows.into_iter().fold(0, u8::max),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Act {
    Stay,
    Stop,
    Go(Way),
}

/// What a rule does; `None` leaves its views undefined.
pub type Head = Option<(Paint, Act)>;

/// The head that gives `instruction` on every view.
pub fn constant(instruction: Option<Instruction>) -> Head {
    let act = |action: Action| match action.side() {
        Some(side) => Act::Go(Way::Fixed(side as u8)),
        None if action == Action::Stay => Act::Stay,
        None => Act::Stop,
    };
    instruction.map(|it| (Paint::Colour(it.colour), act(it.action)))
}

/// A view as one rule sees it while its conditions are checked in order.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    view: View,
    palette: &'a Palette,
    /// Each neighbour's value, as a set.
    seen: [Values; 4],
    pub it: Option<usize>,
}

impl<'a> Scene<'a> {
    #[inline]
    pub fn new(view: View, palette: &'a Palette) -> Scene<'a> {
        let [_, w, s, e, n] = view.0;
        Scene { view, palette, seen: [only(w), only(s), only(e), only(n)], it: None }
    }

    /// The same scene with `it` set to a side, or unset by a number above 3.
    pub fn with_it(self, it: u8) -> Scene<'a> {
        Scene { it: (it < 4).then_some(it as usize), ..self }
    }

    /// `None` if the way starts from an own colour that is no arrow, or from an unset `it`.
    #[inline]
    fn side(&self, way: Way) -> Option<usize> {
        let (from, turns) = match way {
            Way::Fixed(turns) => (0, turns),
            Way::Own(turns) => (self.palette.direction(self.view.own())?, turns),
            Way::It(turns) => (self.it?, turns),
        };
        Some((from + turns as usize) % 4)
    }

    /// A bit for each side that passes `test`.
    #[inline(always)]
    fn passing(&self, test: Test) -> u8 {
        let sides = |listed: [Values; 4]| {
            (0..4).fold(0, |sides, side| sides | u8::from(listed[side] & self.seen[side] != 0) << side)
        };
        if test.is_plain() {
            sides([test.values; 4]) ^ (15 * u8::from(test.negated))
        } else {
            let on = |side| test.on(self.view.own(), side, self.palette);
            sides([on(0), on(1), on(2), on(3)])
        }
    }

    #[inline(always)]
    pub fn check(&mut self, condition: &Condition) -> bool {
        match *condition {
            Condition::Own(values) => values & only(self.view.own()) != 0,
            Condition::Start(wanted) => self.view.is_start() == wanted,
            Condition::Goal(wanted) => self.view.is_goal() == wanted,
            Condition::Side(way, test) => self.side(way).is_some_and(|side| self.passing(test) >> side & 1 == 1),
            Condition::Count(amount, sides, test) => amount.fits(self.passing(test) & sides),
            Condition::First(order, test) => {
                let passing = self.passing(test);
                self.it = if passing == 0 {
                    None
                } else {
                    order.iter().find_map(|&way| self.side(way).filter(|&side| passing >> side & 1 == 1))
                };
                self.it.is_some()
            }
        }
    }

    /// `None` if the head names a way or a label that does not exist here.
    #[inline(always)]
    pub fn answer(&self, head: Head) -> Option<Option<Instruction>> {
        let Some((paint, act)) = head else { return Some(None) };
        Some(Some(Instruction { colour: self.colour(paint)?, action: self.action(act)? }))
    }

    #[inline]
    pub fn colour(&self, paint: Paint) -> Option<u8> {
        match paint {
            Paint::Keep => Some(self.view.own() as u8),
            Paint::Colour(colour) => Some(colour),
            Paint::Arrow(arrows, way) => Some(arrows[self.side(way)?]),
            Paint::Relative(relation, _) => {
                let label = self.palette.related(self.view.own(), 1 << relation);
                (label != 0).then(|| label.trailing_zeros() as u8 - 2)
            }
        }
    }

    #[inline]
    pub fn action(&self, act: Act) -> Option<Action> {
        match act {
            Act::Stay => Some(Action::Stay),
            Act::Stop => Some(Action::Stop),
            Act::Go(way) => self.side(way).map(Action::toward),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Rule {
    pub conditions: Vec<Condition>,
    pub head: Head,
}

impl Rule {
    /// The rule that matches `view` alone.
    pub fn entry(view: View, instruction: Option<Instruction>) -> Rule {
        let sides = (0..4).map(|side| Condition::Side(Way::Fixed(side), Test::of(only(view.side(side as usize)))));
        Rule {
            conditions: [Condition::Own(only(view.own()))].into_iter().chain(sides).collect(),
            head: constant(instruction),
        }
    }

    /// `None` if the rule does not match; otherwise its answer, which may be "undefined".
    #[inline]
    pub fn apply(&self, view: View, palette: &Palette) -> Option<Option<Instruction>> {
        self.apply_to(Scene::new(view, palette))
    }

    #[inline(always)]
    fn apply_to(&self, mut scene: Scene) -> Option<Option<Instruction>> {
        if !self.conditions.iter().all(|condition| scene.check(condition)) {
            return None;
        }
        scene.answer(self.head)
    }

    /// Whether `it` is only used after a `first`.
    pub fn is_bound(&self) -> bool {
        let is_it = |way: &Way| matches!(way, Way::It(_));
        for condition in &self.conditions {
            match condition {
                Condition::First(order, _) => return !order.iter().any(is_it),
                Condition::Side(way, _) if is_it(way) => return false,
                _ => {}
            }
        }
        !matches!(self.head, Some((Paint::Arrow(_, Way::It(_)), _) | (_, Act::Go(Way::It(_)))))
    }
}

/// The index of the first rule that matches `view`, and its answer.
#[inline]
pub fn first_match(rules: &[Rule], view: View, palette: &Palette) -> Option<(usize, Option<Instruction>)> {
    let scene = Scene::new(view, palette);
    rules.iter().enumerate().find_map(|(index, rule)| Some((index, rule.apply_to(scene)?)))
}

/// Rules without holes. The first that matches wins; with none, the view is undefined.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuleList {
    pub palette: Palette,
    pub rules: Vec<Rule>,
}

impl RuleList {
    pub fn answer(&self, view: View) -> Option<Instruction> {
        first_match(&self.rules, view, &self.palette)?.1
    }

    /// The highest colour that a rule names to paint. No run can meet a higher one.
    pub fn top(&self) -> u8 {
        self.rules.iter().filter_map(|rule| Some(rule.head?.0.highest())).max().unwrap_or(0)
    }

    pub fn table(&self) -> Table {
        let top = self.top();
        let space = Space::holding(self.top());
        let mut table = Table::in_space(space);
        let mut answered = vec![false; space.size()];
        // Each rule is shown only the views that its conditions on single cells allow, so a long
        // list of narrow rules takes linear time.
        for rule in &self.rules {
            let mut allowed = [up_to(top) & FREE, up_to(top), up_to(top), up_to(top), up_to(top)];
            for condition in &rule.conditions {
                match *condition {
                    Condition::Own(values) => allowed[0] &= values,
                    Condition::Side(Way::Fixed(side), test) if test.related == 0 => {
                        allowed[1 + side as usize] &= test.on(0, side as usize, &self.palette)
                    }
                    _ => {}
                }
            }
            let [owns, ws, ss, es, ns] = allowed.map(|values| members(values).collect::<Vec<i8>>());
            for (&own, &w, &s) in owns
                .iter()
                .flat_map(|own| ws.iter().map(move |w| (own, w)))
                .flat_map(|(own, w)| ss.iter().map(move |s| (own, w, s)))
            {
                for view in es.iter().flat_map(|&e| ns.iter().map(move |&n| View([own, w, s, e, n]))) {
                    if let Some(answer) =
                        (!answered[space.index(view)]).then(|| rule.apply(view, &self.palette)).flatten()
                    {
                        answered[space.index(view)] = true;
                        table.set(view, answer);
                    }
                }
            }
        }
        table
    }
}
