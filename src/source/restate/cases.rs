//! Finds the cases to add at one place, from the values that were recorded there.
//!
//! A case is an answer and a conjunction of terms. It must fire on no row on which its answer is wrong,
//! and should fire on many views that need mending. It is grown greedily from one such view, and Z3 then
//! finds the shortest conjunction that mends the same views: the fewest terms, among those that hold on
//! all of them, of which one is false on each wrong row.

use super::places::Case;
use super::recorder::{Recorded, Row};
use super::values::{Usage, Value};
use crate::model::{Action, Instruction, View};
use crate::sorting::Sort;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

/// How many views to grow a case from, and how many computed colours and actions to try for each.
const SEEDS: usize = 4;
const COMPUTED: usize = 3;
/// How many of the numbers at a place are compared with each other.
const PAIRED: usize = 9;
/// How many more wrong rows the solver is shown each time that its conjunction fires on some.
const ROWS_A_QUERY: usize = 16;

/// Given a cost for each term, and lists of terms: the fewest terms with one from each list, and of those the cheapest.
pub type LeastCover<'a> = &'a dyn Fn(&[u32], &[Vec<usize>]) -> Option<Vec<usize>>;

/// A set of rows.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Rows(Vec<u64>);

impl Rows {
    fn of(rows: &[Row], holds: impl Fn(&Row) -> bool) -> Rows {
        Rows(
            rows.chunks(64)
                .map(|chunk| chunk.iter().rev().fold(0, |word, row| word << 1 | u64::from(holds(row))))
                .collect(),
        )
    }

    fn and(&self, other: &Rows) -> Rows {
        Rows(self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect())
    }

    fn without(&self, other: &Rows) -> Rows {
        Rows(self.0.iter().zip(&other.0).map(|(a, b)| a & !b).collect())
    }

    fn shared(&self, other: &Rows) -> u32 {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones()).sum()
    }

    fn count(&self) -> u32 {
        self.shared(self)
    }

    fn has(&self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 == 1
    }

    fn members(&self) -> impl Iterator<Item = usize> {
        (0..64 * self.0.len()).filter(|&row| self.has(row))
    }
}

struct Term {
    text: String,
    holds: Rows,
    cost: u32,
}

/// One half of an answer.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Constant(i16),
    Value(usize),
}

impl Part {
    fn on(self, row: &Row) -> Option<i16> {
        match self {
            Part::Constant(constant) => Some(constant),
            Part::Value(index) => row.values[index],
        }
    }
}

/// A case whose terms may yet be shortened.
pub struct Draft {
    answer: [Part; 2],
    terms: Vec<usize>,
    /// The rows that it must not fire on, and those that it mends.
    wrong: Rows,
    mended: Rows,
    views: usize,
    cost: u32,
}

/// The rows of one place, and the terms that tell them apart.
pub struct Sheet<'a> {
    pub place: usize,
    values: Vec<Value>,
    rows: Vec<Row>,
    wanted: &'a BTreeMap<View, Instruction>,
    top: u8,
    computed_answers: bool,
    terms: Vec<Term>,
    /// The rows on which no case of this place fires yet.
    open: Rows,
}

/// The draft that mends most views, the shortest among equals, with its number.
pub fn most_telling(drafts: Vec<Option<Draft>>) -> Option<(usize, Draft)> {
    let drafts = drafts.into_iter().enumerate().filter_map(|(number, draft)| Some((number, draft?)));
    // Of two that are as good, the later is deeper in the author's own cases.
    drafts.max_by_key(|(_, draft)| (draft.views, std::cmp::Reverse(draft.cost)))
}

/// `text` as it can stand beside an operator.
fn operand(text: &str) -> String {
    let mut depth = 0;
    let is_loose = text.chars().any(|c| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        depth == 0 && "&|^?<=!".contains(c)
    });
    if is_loose { format!("({text})") } else { text.into() }
}

/// The terms over the values that could be read on every row. Of two that hold on the same rows, the plainer is kept.
fn terms(values: &[Value], rows: &[Row]) -> Vec<Term> {
    let mut terms = Vec::new();
    let mut add = |text: String, cost: u32, holds: &dyn Fn(&[Option<i16>]) -> bool| {
        terms.push(Term {
            cost: 4 * cost + text.len() as u32 / 2,
            holds: Rows::of(rows, |row| holds(&row.values)),
            text,
        });
    };
    let mut numbers: Vec<usize> = Vec::new();
    for (index, value) in values.iter().enumerate() {
        let Some(seen) = rows.iter().map(|row| row.values[index]).collect::<Option<BTreeSet<i16>>>() else { continue };
        let text = operand(&value.text);
        if value.usage == Usage::Truth {
            let opposite = value.opposite.clone().unwrap_or(format!("!{text}"));
            add(value.text.clone(), 0, &|row| row[index] != Some(0));
            add(opposite, 1, &|row| row[index] == Some(0));
        } else if seen.len() <= 22 {
            for &constant in &seen {
                let letter = Action::from_letter(constant as u8 as char).filter(|_| value.usage == Usage::Action);
                let written = letter.map_or(constant.to_string(), |action| format!("'{}'", action.letter()));
                add(format!("{text} == {written}"), 1, &|row| row[index] == Some(constant));
                add(format!("{text} != {written}"), 2, &|row| row[index] != Some(constant));
                if letter.is_none() {
                    // Comparing with 0 is how authors ask for a wall, or for "none found".
                    let cost = if constant == 0 { 1 } else { 3 };
                    add(format!("{text} >= {written}"), cost, &|row| row[index] >= Some(constant));
                    add(format!("{text} < {written}"), cost, &|row| row[index] < Some(constant));
                }
            }
            if value.usage == Usage::Number && numbers.len() < PAIRED {
                for &other in &numbers {
                    let other_text = operand(&values[other].text);
                    add(format!("{text} == {other_text}"), 3, &|row| row[index] == row[other]);
                    add(format!("{text} != {other_text}"), 4, &|row| row[index] != row[other]);
                }
                numbers.push(index);
            }
        }
    }
    terms.order_by_key(|term| term.cost);
    let mut seen = FxHashSet::default();
    terms.retain(|term| (1..rows.len() as u32).contains(&term.holds.count()) && seen.insert(term.holds.clone()));
    terms
}

impl<'a> Sheet<'a> {
    /// `wanted` has the answers on the views that are reached, and `wrong` those of them that need mending.
    pub fn new(
        recorded: Recorded,
        wanted: &'a BTreeMap<View, Instruction>,
        wrong: &BTreeSet<View>,
        top: u8,
        computed_answers: bool,
    ) -> Sheet<'a> {
        let matters = recorded.rows.iter().any(|row| wrong.contains(&row.view));
        let rows = if matters { recorded.rows.to_vec() } else { Vec::new() };
        let (terms, open) = (terms(recorded.values, &rows), Rows::of(&rows, |_| true));
        Sheet {
            place: recorded.place,
            values: recorded.values.to_vec(),
            rows,
            wanted,
            top,
            computed_answers,
            terms,
            open,
        }
    }

    /// The best case for some of the views that are `left`.
    pub fn best(&self, left: &BTreeSet<View>) -> Option<Draft> {
        let needy = Rows::of(&self.rows, |row| left.contains(&row.view)).and(&self.open);
        let seeds: Vec<usize> = needy.members().collect();
        let mut drafts = Vec::new();
        for &seed in seeds.iter().step_by(seeds.len().div_ceil(SEEDS).max(1)) {
            let Instruction { colour, action } = self.wanted[&self.rows[seed].view];
            for colour in self.parts(seed, colour.into(), &[Usage::Colour, Usage::Number]) {
                let actions = self.parts(seed, action.letter() as i16, &[Usage::Action]);
                drafts.extend(actions.into_iter().map(|action| self.grow(seed, [colour, action], &needy)));
            }
        }
        most_telling(drafts).map(|best| best.1)
    }

    /// The ways to write `constant` that are right on the row `seed`.
    fn parts(&self, seed: usize, constant: i16, usages: &[Usage]) -> Vec<Part> {
        let fits = |usage| {
            let is_right = move |&index: &usize| {
                self.values[index].usage == usage && self.rows[seed].values[index] == Some(constant)
            };
            (0..self.values.len()).filter(is_right).take(if self.computed_answers { COMPUTED } else { 0 })
        };
        usages.iter().copied().flat_map(fits).map(Part::Value).chain([Part::Constant(constant)]).collect()
    }

    fn is_right(&self, answer: [Part; 2], row: &Row) -> bool {
        let colour =
            answer[0].on(row).and_then(|colour| u8::try_from(colour).ok()).filter(|&colour| colour <= self.top);
        let action = answer[1].on(row).and_then(|letter| Action::from_letter(u8::try_from(letter).ok()? as char));
        colour.zip(action).is_some_and(|(colour, action)| {
            self.wanted.get(&row.view).is_none_or(|&wanted| wanted == Instruction { colour, action })
        })
    }

    /// Adds terms that hold on `seed`, each the one with most information gain, until no wrong row is left.
    fn grow(&self, seed: usize, answer: [Part; 2], needy: &Rows) -> Option<Draft> {
        let wrong = Rows::of(&self.rows, |row| !self.is_right(answer, row)).and(&self.open);
        let (mut mended, mut harmed, mut terms) = (needy.without(&wrong), wrong.clone(), Vec::new());
        let purity = |mended: u32, harmed: u32| (f64::from(mended) / f64::from(mended + harmed)).ln();
        while harmed.count() > 0 {
            let (before, harmed_before) = (purity(mended.count(), harmed.count()), harmed.count());
            let gain = |(number, term): (usize, &Term)| {
                let (kept, harmed) = (term.holds.shared(&mended), term.holds.shared(&harmed));
                (harmed < harmed_before).then(|| (number, f64::from(kept) * (purity(kept, harmed) - before)))
            };
            // Terms are in order of cost, and `max_by` takes the last of equals.
            let holding = self.terms.iter().enumerate().rev().filter(|term| term.1.holds.has(seed));
            let (best, _) = holding.filter_map(gain).max_by(|a, b| a.1.total_cmp(&b.1))?;
            (mended, harmed) = (mended.and(&self.terms[best].holds), harmed.and(&self.terms[best].holds));
            terms.push(best);
        }
        let views = mended.members().map(|row| self.rows[row].view).collect::<BTreeSet<View>>().len();
        // The author's own way to write an answer is as plain as a constant; a variable that happens to fit is not.
        let oddness = |part| match part {
            Part::Value(index) if self.values[index].usage == Usage::Number => 3,
            Part::Value(index) => u32::from(self.values[index].text.contains(['(', '[', '?'])) * 2,
            Part::Constant(_) => 1,
        };
        let cost = terms.iter().map(|&term| 12 + self.terms[term].cost).chain(answer.map(oddness)).sum();
        Some(Draft { answer, terms, wrong, mended, views, cost })
    }

    /// The shortest conjunction that fires on what `draft` mends, and on none of its wrong rows.
    fn shortest(&self, draft: &Draft, cover: LeastCover) -> Option<Vec<usize>> {
        let holds_on_all = |term: &usize| self.terms[*term].holds.shared(&draft.mended) == draft.mended.count();
        let usable: Vec<usize> = (0..self.terms.len()).filter(holds_on_all).collect();
        let costs: Vec<u32> = usable.iter().map(|&term| self.terms[term].cost).collect();
        let (mut chosen, mut shown): (Vec<usize>, Vec<Vec<usize>>) = (Vec::new(), Vec::new());
        loop {
            let harmed: Vec<usize> = self.firing(&chosen).and(&draft.wrong).members().collect();
            if harmed.is_empty() {
                return Some(chosen);
            }
            let false_on =
                |&row: &usize| (0..usable.len()).filter(|&term| !self.terms[usable[term]].holds.has(row)).collect();
            shown.extend(harmed.iter().step_by(harmed.len().div_ceil(ROWS_A_QUERY)).map(false_on));
            chosen = cover(&costs, &shown)?.into_iter().map(|term| usable[term]).collect();
        }
    }

    fn firing(&self, terms: &[usize]) -> Rows {
        terms.iter().fold(self.open.clone(), |rows, &term| rows.and(&self.terms[term].holds))
    }

    /// Makes `draft` the next case of this place, and takes the views that it mends from those that are `left`.
    pub fn settle(&mut self, draft: Draft, left: &mut BTreeSet<View>, cover: LeastCover) -> Case {
        let terms = self.shortest(&draft, cover).unwrap_or(draft.terms);
        let firing = self.firing(&terms);
        for row in firing.members() {
            left.remove(&self.rows[row].view);
        }
        self.open = self.open.without(&firing);
        let written = |part, constant: &dyn Fn(i16) -> String| match part {
            Part::Constant(value) => constant(value),
            Part::Value(index) => self.values[index].text.clone(),
        };
        Case {
            terms: terms.iter().map(|&term| self.terms[term].text.clone()).collect(),
            colour: written(draft.answer[0], &|colour| colour.to_string()),
            action: written(draft.answer[1], &|letter| format!("'{}'", letter as u8 as char)),
            is_computed: draft.answer.iter().any(|part| matches!(part, Part::Value(_))),
        }
    }
}
