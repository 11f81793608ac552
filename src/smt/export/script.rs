//! The text of a query, and the given entries in it.

use crate::document::Document;
use crate::model::{Action, EDGE, Maze, Partial, View};
use crate::rules::{Values, members, only, up_to};
use crate::sorting::Sort;
use std::collections::BTreeMap;

/// What to export.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Query {
    /// The mazes to pass.
    pub mazes: Vec<Maze>,
    /// The steps allowed on each; by default, what a table of the input's kind might need.
    pub steps: Option<usize>,
    /// The highest colour; by default the highest that the table mentions, and at least 1.
    pub max_colour: Option<u8>,
    /// How many given entries the solver may replace, which makes the problem a repair.
    pub edits: usize,
    /// SyGuS-IF, and not SMT-LIB.
    pub sygus: bool,
}

pub const PLACES: [&str; 5] = ["own", "w", "s", "e", "n"];
/// The action that stands for "unknown" or "undefined".
pub const NO_ACTION: usize = 7;

pub struct Script<'a> {
    pub query: &'a Query,
    pub top: u8,
    /// The bits in a cell, which holds its value plus two; all ones is "unknown".
    pub bits: usize,
    pub text: String,
    /// The sub-tables defined so far, by their text.
    pub nodes: BTreeMap<String, String>,
}

pub fn vector(value: usize, bits: usize) -> String {
    format!("#b{value:0bits$b}")
}

pub fn joined(operator: &str, terms: impl IntoIterator<Item = String>) -> String {
    match &terms.into_iter().collect::<Vec<_>>()[..] {
        [] => (operator == "and").to_string(),
        [single] => single.clone(),
        terms => format!("({operator} {})", terms.join(" ")),
    }
}

/// The value of the first case whose guard holds; the last case needs none.
pub fn cases(cases: impl IntoIterator<Item = (String, String)>) -> String {
    let mut cases: Vec<_> = cases.into_iter().collect();
    let last = cases.pop().map(|case| case.1).unwrap_or_default();
    format!(
        "{}{last}{}",
        cases.iter().map(|(guard, value)| format!("(ite {guard} {value} ")).collect::<String>(),
        ")".repeat(cases.len())
    )
}

impl Script<'_> {
    pub fn say(&mut self, line: String) {
        self.text += &(line + "\n");
    }

    pub fn cell(&self, value: i8) -> String {
        vector((value + 2) as usize, self.bits)
    }

    pub fn sort(&self, more: usize) -> String {
        format!("(_ BitVec {})", self.bits + more)
    }

    pub fn parameters(&self, from: usize) -> String {
        format!(
            "({})",
            PLACES[from..].iter().map(|place| format!("({place} {})", self.sort(0))).collect::<Vec<_>>().join(" ")
        )
    }

    pub fn require(&mut self, term: String) {
        self.say(format!("({} {term})", if self.query.sygus { "constraint" } else { "assert" }));
    }

    pub fn define(&mut self, name: String, sort: &str, term: String) -> String {
        self.say(if self.query.sygus {
            format!("(define-fun {name} () {sort} {term})")
        } else {
            format!("(declare-const {name} {sort})\n(assert (= {name} {term}))")
        });
        name
    }

    pub fn unknown(&mut self, name: String, bits: usize) -> String {
        let sort = format!("(_ BitVec {bits})");
        self.say(if self.query.sygus {
            format!("(synth-fun {name} () {sort})")
        } else {
            format!("(declare-fun {name} () {sort})")
        });
        name
    }

    pub fn instruction(&self, partial: Partial) -> String {
        let colour = partial.colour.map_or((1 << self.bits) - 1, |colour| colour as usize + 2);
        vector(colour << 3 | partial.action.map_or(NO_ACTION, |action| action as usize), self.bits + 3)
    }

    /// The given entries from `place` on, for the views that begin as `view` does.
    pub fn diagram(&mut self, document: &Document, view: View, place: usize) -> String {
        if place == 5 {
            let given = document.table.get(view).map(|it| Partial { colour: Some(it.colour), action: Some(it.action) });
            return self.instruction(given.or(document.holes.get(&view).copied()).unwrap_or_default());
        }
        let mut branches: BTreeMap<String, Values> = BTreeMap::new();
        for value in if place == 0 { 0 } else { EDGE }..=self.top as i8 {
            *branches.entry(self.diagram(document, view.with(place, value), place + 1)).or_default() |= only(value);
        }
        self.node(place, branches)
    }

    /// The term that is each of `branches` for its values at `place`. Equal terms are defined once.
    pub fn node(&mut self, place: usize, branches: BTreeMap<String, Values>) -> String {
        let mut branches: Vec<(String, Values)> = branches.into_iter().collect();
        branches.order_by_key(|branch| branch.1.count_ones());
        if let [(only, _)] = &branches[..] {
            return only.clone();
        }
        let definition = format!(
            "{} {} {}",
            self.parameters(place),
            self.sort(3),
            cases(branches.into_iter().map(|(term, values)| (self.among(PLACES[place], values), term)))
        );
        if !self.nodes.contains_key(&definition) {
            self.say(format!("(define-fun given{} {definition})", self.nodes.len()));
            self.nodes.insert(definition.clone(), format!("(given{} {})", self.nodes.len(), PLACES[place..].join(" ")));
        }
        self.nodes[&definition].clone()
    }

    pub fn among(&self, subject: &str, values: Values) -> String {
        joined("or", members(values & up_to(self.top)).map(|value| format!("(= {subject} {})", self.cell(value))))
    }

    /// Holes and missing entries are one unknown function; in SyGuS, a decision list.
    pub fn entries(&mut self, document: &Document) -> String {
        let given = self.diagram(document, View([0; 5]), 0);
        let wide = self.sort(3);
        let cell = self.sort(0);
        let instructions = (0..=self.top)
            .flat_map(|colour| Action::ALL.map(|action| Partial { colour: Some(colour), action: Some(action) }));
        let (instructions, values): (Vec<String>, Vec<String>) = (
            instructions.map(|it| self.instruction(it)).collect(),
            members(up_to(self.top)).map(|value| self.cell(value)).collect(),
        );
        self.say(if self.query.sygus {
            let rules = format!("(I {wide} ({} (ite B I I))) (B Bool ((= P V) (and B B) (not B))) (P {cell} (own w s e n)) (V {cell} ({}))", instructions.join(" "), values.join(" "));
            format!("(synth-fun free {} {wide} ((I {wide}) (B Bool) (P {cell}) (V {cell})) ({rules}))", self.parameters(0))
        } else {
            format!("(declare-fun free ({}) {wide})", [cell.as_str(); 5].join(" "))
        });
        let field = |high: usize, low: usize| {
            let ours = format!("((_ extract {high} {low}) g)");
            let blank = vector((2 << (high - low)) - 1, high - low + 1);
            format!("(ite (= {ours} {blank}) ((_ extract {high} {low}) f) {ours})")
        };
        format!("(let ((g {given}) (f (free own w s e n))) (concat {} {}))", field(self.bits + 2, 3), field(2, 0))
    }
}
