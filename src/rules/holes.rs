//! What a `?` stands for.
//!
//! An open `?` is a whole part, a set, what comes before `is`, or one word of these. Texts of each
//! kind are put in its place, and the parser keeps those that fit. Two sets that agree on the
//! colours in use count as one.

use super::palette::{Palette, RELATIONS, Values, arrow_values, members, only, up_to};
use super::parse::Parsed;
use super::print::{TURNS, order_text};
use super::rule::{Amount, Test, WSEN, Way, order};
use super::vocabulary::{Vocabulary, compass_orders};
use crate::model::SIDE_NAMES;
use crate::sorting::Sort;

const MOST_OPTIONS: usize = 100_000;
/// The most texts for one open hole.
const MOST_OPEN: usize = 60_000;

/// How far an open hole ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Over the usual orders, and sets of one word. These are quick to search and easy to read.
    Plain,
    /// Over all that the language can say, or as much of it as can be listed.
    Whole,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Condition,
    Paint,
    Act,
}

/// All that one part of a rule can become.
pub struct Expansion {
    pub texts: Vec<String>,
    /// Whether it has an open hole, so that not all of the texts need fit.
    pub open: bool,
    /// If some texts are left out, what the others are.
    pub limited_to: Option<&'static str>,
}

/// The words at hand in one place.
struct Words<'a> {
    palette: &'a Palette,
    top: u8,
    ways: Vec<Way>,
}

impl Words<'_> {
    fn relations(&self) -> &'static [&'static str] {
        if self.palette.cycles.is_empty() { &[] } else { &RELATIONS }
    }

    /// Sets of one word, or with `pairs` of one or two; each also with `not`.
    fn short_sets(&self, pairs: bool) -> Vec<String> {
        let named = self.palette.named().map(|set| Test::of(set.1));
        let mut tests: Vec<Test> = Vocabulary::new(self.palette, self.top)
            .tests
            .into_iter()
            .chain(named)
            .chain((0..self.relations().len()).map(Test::relation))
            .collect();
        if pairs {
            let singles = tests.clone();
            tests.extend(
                (0..singles.len()).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| singles[i].or(singles[j])),
            );
        }
        let mut seen = rustc_hash::FxHashSet::default();
        tests.retain(|&test| seen.insert(test));
        let negated = tests.iter().map(|test| test.not());
        tests.iter().copied().chain(negated).map(|test| self.palette.test_text(test)).collect()
    }

    /// Every set, the shortest first, unless there are more than `most`.
    fn all_sets(&self, most: usize) -> Option<Vec<String>> {
        let families = self.palette.arrows().map(arrow_values);
        let pointing = families.flat_map(|all: Values| {
            [Test { inward: all, ..Test::default() }, Test { outward: all, ..Test::default() }]
        });
        let relative: Vec<Test> = pointing.chain((0..self.relations().len()).map(Test::relation)).collect();
        // Without arrows or labels, `not` says nothing new.
        let signs = 1 + usize::from(!relative.is_empty());
        let atoms: Vec<Test> = members(up_to(self.top)).map(|value| Test::of(only(value))).chain(relative).collect();
        (signs << atoms.len() <= most).then(|| {
            let mut subsets: Vec<usize> = (0..1 << atoms.len()).collect();
            subsets.order_by_key(|subset| subset.count_ones());
            let union = |subset: usize| {
                (0..atoms.len()).filter(|i| subset >> i & 1 == 1).fold(Test::default(), |all, i| all.or(atoms[i]))
            };
            let tests =
                subsets.into_iter().flat_map(|subset| [union(subset), union(subset).not()].into_iter().take(signs));
            tests.map(|test| self.palette.test_text(test)).collect()
        })
    }

    /// Orders of one to four different ways: the usual ones, and with `all` every other after them.
    fn orders(&self, all: bool) -> Vec<String> {
        let mut orders = Vocabulary::new(self.palette, self.top).orders;
        let mut longest: Vec<Vec<Way>> = vec![Vec::new()];
        for _ in 0..if all { 4 } else { 0 } {
            let longer = |ways: Vec<Way>| {
                let unused: Vec<Way> = self.ways.iter().copied().filter(|way| !ways.contains(way)).collect();
                unused.into_iter().map(move |way| [&ways[..], &[way]].concat())
            };
            longest = longest.into_iter().flat_map(longer).collect();
            orders.extend(longest.iter().map(|ways| order(ways)));
        }
        orders.into_iter().map(order_text).collect()
    }

    fn sides(all: bool) -> Vec<String> {
        let letters = |sides: u8| (0..4).filter(|side| sides >> side & 1 == 1).map(|side| SIDE_NAMES[side]).collect();
        (1..16).filter(|sides| all || [0b0110, 0b1001].contains(sides)).map(letters).collect()
    }

    /// What can come before `is`.
    fn subjects(&self, all: bool) -> Vec<String> {
        let amounts = Amount::ALL.map(Amount::word);
        let mut texts: Vec<String> = ["own"].into_iter().chain(amounts).map(String::from).collect();
        texts.extend(self.ways.iter().map(Way::to_string));
        texts.extend(self.orders(all).iter().map(|order| format!("first {order}")));
        texts.extend(Words::sides(all).iter().flat_map(|sides| amounts.map(|amount| format!("{amount} of {sides}"))));
        texts
    }

    /// Single words that are no set.
    fn small_words(&self) -> Vec<String> {
        let fixed = ["start", "goal", "not start", "not goal", "not", "is", "of", "first", "own", "in", "out"];
        let words = fixed
            .into_iter()
            .chain(self.relations().iter().copied())
            .chain(TURNS)
            .chain(Amount::ALL.map(Amount::word))
            .map(String::from);
        let numbers = members(up_to(self.top)).map(|value| value.to_string());
        let names = self.palette.named().map(|set| set.0.to_string());
        words.chain(self.ways.iter().map(Way::to_string)).chain(numbers).chain(names).collect()
    }

    fn conditions(&self, reach: Reach) -> (Vec<String>, Option<&'static str>) {
        let cross = |subjects: Vec<String>, sets: Vec<String>| {
            let joined = sets.iter().flat_map(|set| subjects.iter().map(move |subject| format!("{subject} is {set}")));
            ["any", "start", "goal", "not start", "not goal"]
                .map(String::from)
                .into_iter()
                .chain(joined)
                .collect::<Vec<_>>()
        };
        let mut plain_sets = self.short_sets(false);
        plain_sets.retain(|set| set != "any" && set != "not any");
        let plain = cross(self.subjects(false), plain_sets);
        if reach == Reach::Plain {
            return (plain, Some("conditions on a set of one word, with the usual orders"));
        }
        let subjects = self.subjects(true);
        if let Some(sets) = self.all_sets(MOST_OPEN / subjects.len()) {
            return ([plain, cross(subjects, sets)].concat(), None);
        }
        let subjects =
            [self.subjects(false), compass_orders().map(|order| format!("first {}", order_text(order))).collect()]
                .concat();
        let pairs = self.short_sets(true);
        if pairs.len() * subjects.len() > MOST_OPEN {
            return self.conditions(Reach::Plain);
        }
        (
            [plain, cross(subjects, pairs)].concat(),
            Some("conditions on a set of one or two words, with compass orders and the usual turning ones"),
        )
    }

    /// The texts for an open hole between `before` and `after`.
    fn fillings(&self, kind: Kind, before: &str, after: &str, reach: Reach) -> (Vec<String>, Option<&'static str>) {
        let has_verb = |text: &str| text.split_whitespace().any(|word| word.eq_ignore_ascii_case("is"));
        let whole = reach == Reach::Whole;
        let ways = || self.ways.iter().map(Way::to_string);
        let mut texts = Vec::new();
        let mut limited_to = None;
        match kind {
            Kind::Paint => {
                let colours = (0..=self.top).map(|colour| self.palette.name_of(colour as i8));
                let arrows = self
                    .palette
                    .families
                    .iter()
                    .flat_map(|family| ways().map(move |way| format!("{}.{way}", family.0)));
                let paints: Vec<String> =
                    colours.chain(self.relations().iter().skip(1).map(|word| word.to_string())).chain(arrows).collect();
                texts.extend(
                    ["keep".into(), "paint".into()]
                        .into_iter()
                        .chain(paints.iter().map(|paint| format!("paint {paint}"))),
                );
                texts.extend(paints);
            }
            Kind::Act => texts.extend(
                ["stay", "stop", "go"].map(String::from).into_iter().chain(ways().map(|way| format!("go {way}"))),
            ),
            Kind::Condition if before.trim().is_empty() && after.trim().is_empty() => return self.conditions(reach),
            Kind::Condition if has_verb(after) => {
                texts.extend([self.subjects(whole), self.orders(whole), Words::sides(true)].concat());
                texts.extend(compass_orders().map(order_text));
                limited_to = (!whole).then_some("compass orders and the usual turning ones");
            }
            Kind::Condition if before.ends_with('.') || after.starts_with('.') => {}
            Kind::Condition => {
                texts.extend(self.short_sets(false));
                let all = self.all_sets(MOST_OPEN).filter(|_| whole);
                limited_to =
                    all.is_none().then_some(if whole { "sets of one or two words" } else { "sets of one word" });
                texts.extend(all.unwrap_or_else(|| if whole { self.short_sets(true) } else { Vec::new() }));
                // Here the hole may hold the verb as well, and more than can be listed.
                let bare = !has_verb(before) && !before.ends_with('|') && !after.starts_with('|');
                limited_to = if bare { Some("sets and single words") } else { limited_to };
            }
        }
        ([texts, self.small_words()].concat(), limited_to)
    }
}

/// Every text that the part `text` can become. `bound` says whether there may be an `it`.
pub fn expand(text: &str, kind: Kind, palette: &Palette, bound: bool, top: u8, reach: Reach) -> Parsed<Expansion> {
    let mut all = Expansion { texts: vec![String::new()], open: false, limited_to: None };
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('?') {
        let options: Vec<String> = if let Some(listed) = after.trim_start().strip_prefix('{') {
            let (inside, tail) = listed.split_once('}').ok_or("a hole's `{` is never closed")?;
            rest = tail;
            if inside.contains(['?', '{']) {
                return Err("holes cannot be nested".into());
            }
            inside.split(',').map(|option| option.trim().to_string()).collect()
        } else if std::mem::replace(&mut all.open, true) {
            return Err("one part of a rule has two open holes; list the choices of one, as in `?{0, 1}`, or make the whole part `?`".into());
        } else {
            rest = after;
            let its = (0..4).filter(|_| bound).map(Way::It);
            let owns = (0..4).filter(|_| !palette.families.is_empty()).map(Way::Own);
            let words = Words { palette, top, ways: its.chain(WSEN).chain(owns).collect() };
            let before = &text[..text.len() - after.len() - 1];
            let (fillings, limited_to) = words.fillings(kind, before, after, reach);
            all.limited_to = limited_to;
            fillings
        };
        if all.texts.len() * options.len() > MOST_OPTIONS {
            return Err("one part of a rule has more than 100,000 choices".into());
        }
        let longer = |text: &String| options.iter().map(|option| format!("{text}{before}{option}")).collect::<Vec<_>>();
        all.texts = all.texts.iter().flat_map(longer).collect();
    }
    all.texts.iter_mut().for_each(|text| *text += rest);
    Ok(all)
}
