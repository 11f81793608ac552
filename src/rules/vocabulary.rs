//! The tests, ways and conditions that searches choose from.

use super::palette::{FREE, Palette, arrow_values, members, only, up_to, values_of};
use super::rule::{Act, Amount, Condition, Order, Paint, Scene, Test, WSEN, Way, order};
use crate::model::{Instruction, Task};

/// The 24 orders of the compass, `WSEN` first.
pub fn compass_orders() -> impl Iterator<Item = Order> {
    let digits = (0..=255u8).map(|code| [6, 4, 2, 0].map(|shift| code >> shift & 3));
    digits.filter(|sides| sides.iter().fold(0, |seen, side| seen | 1 << side) == 15).map(|sides| sides.map(Way::Fixed))
}

/// The orders that go round from `it`, either way, and end beside it or on it.
pub fn turning_orders() -> [Order; 4] {
    [[1, 2, 3, 3], [3, 2, 1, 1], [1, 2, 3, 0], [3, 2, 1, 0]].map(|turns| turns.map(Way::It))
}

/// The building blocks for one palette and one highest colour.
#[derive(Clone)]
pub struct Vocabulary {
    /// Each value, `free`, each family as a whole, inward and outward, each cycle, and the relations.
    pub tests: Vec<Test>,
    /// The sets of own colours worth naming.
    pub owns: Vec<u32>,
    pub ways: Vec<Way>,
    /// Forwards and backwards, on all sides or two; with arrows, also turning either way.
    pub orders: Vec<Order>,
    pub paints: Vec<Paint>,
    pub acts: Vec<Act>,
    /// Whether rules may tell the directions of the compass apart, other than to break a tie.
    pub compass: bool,
    /// Whether a new rule may look round from the side that its `first` found.
    pub turning: bool,
    /// What the rules are for.
    pub task: Task,
}

impl Vocabulary {
    pub fn new(palette: &Palette, top: u8) -> Vocabulary {
        let families: Vec<_> = palette.arrows().filter(|arrows| arrows.iter().all(|&colour| colour <= top)).collect();
        let wholes = families.iter().map(|&arrows| arrow_values(arrows));
        let mut tests: Vec<Test> =
            members(up_to(top)).map(only).chain([FREE]).chain(wholes.clone()).map(Test::of).collect();
        tests.extend(
            wholes
                .clone()
                .flat_map(|all| [Test { inward: all, ..Test::default() }, Test { outward: all, ..Test::default() }]),
        );
        let highest_label = palette.highest_label().filter(|&highest| highest <= top);
        let cycles = palette.cycles.iter().filter(|_| highest_label.is_some()).map(|cycle| values_of(&cycle.1));
        tests
            .extend(cycles.clone().map(Test::of).chain((0..3).filter(|_| highest_label.is_some()).map(Test::relation)));
        let steps = highest_label.into_iter().flat_map(|highest| [1, 2].map(|step| Paint::Relative(step, highest)));
        let mut ways: Vec<Way> = (0..4).map(Way::It).chain(WSEN).collect();
        let fixed: [&[u8]; 6] = [&[0, 1, 2, 3], &[3, 2, 1, 0], &[1, 2], &[2, 1], &[0, 3], &[3, 0]];
        let mut orders: Vec<Order> =
            fixed.iter().map(|sides| order(&sides.iter().map(|&side| Way::Fixed(side)).collect::<Vec<_>>())).collect();
        if !families.is_empty() {
            ways.extend((0..4).map(Way::Own));
            orders.extend([[1, 2, 3, 0], [3, 2, 1, 0]].map(|turns| turns.map(Way::Own)));
        }
        let relative = ways.iter().filter(|way| !matches!(way, Way::Fixed(_)));
        let arrows = families.iter().flat_map(|&arrows| relative.clone().map(move |&way| Paint::Arrow(arrows, way)));
        Vocabulary {
            tests,
            owns: (0..=top as i8).map(only).chain(wholes).chain(cycles).collect(),
            paints: [Paint::Keep].into_iter().chain((0..=top).map(Paint::Colour)).chain(steps).chain(arrows).collect(),
            acts: [Act::Stay, Act::Stop].into_iter().chain(ways.iter().map(|&way| Act::Go(way))).collect(),
            ways,
            orders,
            compass: true,
            turning: false,
            task: Task::CONTEST,
        }
    }

    /// The contest's goal lies to the south-east, and its words lean that way. Another task has them for each side.
    pub fn for_task(mut self, task: Task) -> Vocabulary {
        if !task.is_contest() && self.compass {
            self.orders.extend(WSEN.map(|side| order(&[side])));
        }
        Vocabulary { task, ..self }
    }

    /// Only the words that mean the same whichever way the robot faces. They make far fewer rules.
    pub fn isotropic(palette: &Palette, top: u8) -> Vocabulary {
        let is_arrow = |values| palette.arrows().flatten().any(|colour| only(colour as i8) == values);
        let is_straight = |way: &Way| matches!(way, Way::It(0 | 2) | Way::Own(0));
        // Without a colour to spare, the order of a cell's neighbours is all that a robot can go by.
        let mut words = Vocabulary { compass: false, turning: top <= 2, ..Vocabulary::new(palette, top) };
        words.tests.retain(|test| !is_arrow(test.values) && test.values & !FREE == 0);
        words.owns.retain(|&values| !is_arrow(values));
        words.ways.retain(is_straight);
        words.orders.retain(|order| *order == WSEN || matches!(order[0], Way::Own(_)));
        words.paints.retain(|&paint| match paint {
            Paint::Colour(colour) => !is_arrow(only(colour as i8)),
            Paint::Arrow(_, way) => matches!(way, Way::It(0 | 2)),
            _ => true,
        });
        words.acts.retain(|act| !matches!(act, Act::Go(way) if !is_straight(way)));
        words
    }

    /// The sets of sides that may be counted: all, S and E, and W and N; and outside the contest, each by itself.
    pub fn counted_sides(&self) -> &'static [u8] {
        match (self.compass, self.task.is_contest()) {
            (false, _) => &[0b1111],
            (true, true) => &[0b1111, 0b0110, 0b1001],
            (true, false) => &[0b1111, 0b0110, 0b1001, 0b0001, 0b0010, 0b0100, 0b1000],
        }
    }

    /// What a `first` might look for: a test that only free cells pass, or an arrow or a blank.
    pub fn targets(&self) -> impl Iterator<Item = Test> + '_ {
        let or_blank = self.tests.iter().filter(|test| test.values == 0).map(|test| test.or(Test::of(only(0))));
        self.tests.iter().copied().filter(|test| test.values & !FREE == 0).chain(or_blank)
    }

    /// The heads that give `instruction` on `scene`. If it has an `it`, they make use of that.
    pub fn heads<'a>(&'a self, scene: Scene<'a>, instruction: Instruction) -> impl Iterator<Item = (Paint, Act)> + 'a {
        let paints = self.paints.iter().filter(move |&&paint| scene.colour(paint) == Some(instruction.colour));
        let acts = self.acts.iter().filter(move |&&act| scene.action(act) == Some(instruction.action));
        let uses_it = |head: &(Paint, Act)| {
            matches!(
                head,
                (_, Act::Go(Way::It(0))) | (Paint::Arrow(_, Way::It(0 | 2)), Act::Stay | Act::Go(Way::Own(0)))
            )
        };
        paints
            .flat_map(move |&paint| acts.clone().map(move |&act| (paint, act)))
            .filter(move |head| scene.it.is_none() || uses_it(head))
    }

    /// Every condition on one thing that neither sets nor uses `it`.
    pub fn conditions(&self) -> Vec<Condition> {
        let mut all: Vec<Condition> =
            self.owns.iter().flat_map(|&values| [values, FREE & !values].map(Condition::Own)).collect();
        all.extend([true, false].into_iter().flat_map(|wanted| [Condition::Start(wanted), Condition::Goal(wanted)]));
        for &test in &self.tests {
            all.extend(Amount::ALL.map(|amount| Condition::Count(amount, 15, test)));
            let ways = self.ways.iter().filter(|way| matches!(way, Way::Fixed(_) | Way::Own(0)));
            all.extend(ways.flat_map(|&way| [Condition::Side(way, test), Condition::Side(way, test.not())]));
        }
        all
    }
}
