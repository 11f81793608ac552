//! A whole problem for another solver: SyGuS-IF, or one SMT-LIB query over bit-vectors.
//!
//! The given entries become a decision diagram with shared parts. Each run is simulated for as
//! long as it reads nothing unknown, and unrolled from there over just the cells within reach.

mod run;
mod sketch;

use crate::error::{Error, Result};
use crate::format::Document;
use crate::model::{Action, EDGE, Maze, Partial, View};
use crate::rules::{Values, members, only, up_to};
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

const PLACES: [&str; 5] = ["own", "w", "s", "e", "n"];
/// The action that stands for "unknown" or "undefined".
const NO_ACTION: usize = 7;
const MOST_CELL_STEPS: usize = 1_000_000;

struct Script<'a> {
    query: &'a Query,
    top: u8,
    /// The bits in a cell, which holds its value plus two; all ones is "unknown".
    bits: usize,
    text: String,
    /// The sub-tables defined so far, by their text.
    nodes: BTreeMap<String, String>,
}

fn vector(value: usize, bits: usize) -> String {
    format!("#b{value:0bits$b}")
}

fn joined(operator: &str, terms: impl IntoIterator<Item = String>) -> String {
    match &terms.into_iter().collect::<Vec<_>>()[..] {
        [] => (operator == "and").to_string(),
        [single] => single.clone(),
        terms => format!("({operator} {})", terms.join(" ")),
    }
}

/// The value of the first case whose guard holds; the last case needs none.
fn cases(cases: impl IntoIterator<Item = (String, String)>) -> String {
    let mut cases: Vec<_> = cases.into_iter().collect();
    let last = cases.pop().map(|case| case.1).unwrap_or_default();
    format!(
        "{}{last}{}",
        cases.iter().map(|(guard, value)| format!("(ite {guard} {value} ")).collect::<String>(),
        ")".repeat(cases.len())
    )
}

/// The problem of completing `document` so that it passes the query's mazes.
pub fn export(document: &Document, query: &Query) -> Result<String> {
    let top = query.max_colour.unwrap_or(document.mentioned().max(1));
    let steps = |maze: &Maze| query.steps.unwrap_or(maze.bulk().0 * if top <= 2 { 3 } else { 4 + maze.bulk().0 });
    if query.mazes.is_empty() || query.steps == Some(0) {
        return Err(Error::Usage(
            "a query needs mazes and at least one step; give them with --maze and --steps".into(),
        ));
    } else if top < document.table.z_star().max(1) || top > 19 {
        return Err(Error::Usage("the highest colour must be from 1 to 19, and no lower than the table's Z*".into()));
    } else if query
        .mazes
        .iter()
        .map(|maze| steps(maze).saturating_mul(maze.bulk().0))
        .fold(query.edits.saturating_mul(1000), usize::saturating_add)
        > MOST_CELL_STEPS
    {
        return Err(Error::Usage(
            "the query would unroll over a million cell-steps; use fewer or smaller mazes, or fewer steps".into(),
        ));
    }
    let mut script = Script {
        query,
        top,
        bits: (top as usize + 3).ilog2() as usize + 1,
        text: String::new(),
        nodes: BTreeMap::new(),
    };
    script.say(format!("; A Pulibot table. A cell is its value plus 2; an instruction is a cell and then HWSENT from 0.\n(set-logic {})", if query.sygus { "BV" } else { "QF_UFBV" }));
    let body = match document.rule_file().filter(|file| file.holes > 0) {
        Some(file) => script.sketch(&file.with_colours(top)?),
        None => script.entries(document),
    };
    let edits: Vec<(String, String)> = (0..query.edits)
        .map(|i| {
            (
                format!(
                    "(= (concat own (concat w (concat s (concat e n)))) {})",
                    script.unknown(format!("view{i}"), 5 * script.bits)
                ),
                script.unknown(format!("edit{i}"), script.bits + 3),
            )
        })
        .collect();
    script.say(format!(
        "(define-fun table {} {} {})",
        script.parameters(0),
        script.sort(3),
        cases(edits.into_iter().chain([(String::new(), body)]))
    ));
    let reads: Vec<String> = query
        .mazes
        .iter()
        .enumerate()
        .flat_map(|(number, maze)| script.run(document, number, maze, steps(maze)))
        .collect();
    script.say(match (query.sygus, reads.is_empty()) {
        (true, _) => "(check-synth)".into(),
        (false, true) => "(check-sat)".into(),
        (false, false) => format!(
            "(check-sat)\n; For each step: whether it is taken, the view and the instruction.\n(get-value ({}))",
            reads.join(" ")
        ),
    });
    Ok(script.text)
}

impl Script<'_> {
    fn say(&mut self, line: String) {
        self.text += &(line + "\n");
    }

    fn cell(&self, value: i8) -> String {
        vector((value + 2) as usize, self.bits)
    }

    fn sort(&self, more: usize) -> String {
        format!("(_ BitVec {})", self.bits + more)
    }

    fn parameters(&self, from: usize) -> String {
        format!(
            "({})",
            PLACES[from..].iter().map(|place| format!("({place} {})", self.sort(0))).collect::<Vec<_>>().join(" ")
        )
    }

    fn require(&mut self, term: String) {
        self.say(format!("({} {term})", if self.query.sygus { "constraint" } else { "assert" }));
    }

    fn define(&mut self, name: String, sort: &str, term: String) -> String {
        self.say(if self.query.sygus {
            format!("(define-fun {name} () {sort} {term})")
        } else {
            format!("(declare-const {name} {sort})\n(assert (= {name} {term}))")
        });
        name
    }

    fn unknown(&mut self, name: String, bits: usize) -> String {
        let sort = format!("(_ BitVec {bits})");
        self.say(if self.query.sygus {
            format!("(synth-fun {name} () {sort})")
        } else {
            format!("(declare-fun {name} () {sort})")
        });
        name
    }

    fn instruction(&self, partial: Partial) -> String {
        let colour = partial.colour.map_or((1 << self.bits) - 1, |colour| colour as usize + 2);
        vector(colour << 3 | partial.action.map_or(NO_ACTION, |action| action as usize), self.bits + 3)
    }

    /// The given entries from `place` on, for the views that begin as `view` does.
    fn diagram(&mut self, document: &Document, view: View, place: usize) -> String {
        if place == 5 {
            let given = document.table.get(view).map(|it| Partial { colour: Some(it.colour), action: Some(it.action) });
            return self.instruction(given.or(document.holes.get(&view).copied()).unwrap_or_default());
        }
        let mut branches: BTreeMap<String, Values> = BTreeMap::new();
        for value in if place == 0 { 0 } else { EDGE }..=self.top as i8 {
            *branches.entry(self.diagram(document, view.with(place, value), place + 1)).or_default() |= only(value);
        }
        let mut branches: Vec<(String, Values)> = branches.into_iter().collect();
        branches.sort_by_key(|branch| branch.1.count_ones());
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

    fn among(&self, subject: &str, values: Values) -> String {
        joined("or", members(values & up_to(self.top)).map(|value| format!("(= {subject} {})", self.cell(value))))
    }

    /// Holes and missing entries are one unknown function; in SyGuS, a decision list.
    fn entries(&mut self, document: &Document) -> String {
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
