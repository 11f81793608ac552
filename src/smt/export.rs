//! A whole problem for another solver: SyGuS-IF, or one SMT-LIB query over bit-vectors.
//!
//! The given entries become a decision diagram with shared parts. Each run is simulated for as
//! long as it reads nothing unknown, and unrolled from there over just the cells within reach.

use crate::error::{Error, Result};
use crate::format::Document;
use crate::model::{Action, Cells, EDGE, Maze, OFFSETS, Partial, View};
use crate::rules::{Act, Condition, Paint, Piece, RuleFile, Test, Values, Way, members, only, up_to};
use crate::sim::Board;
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
const MOST_TERMS: usize = 20_000_000;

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
    format!("{}{last}{}", cases.iter().map(|(guard, value)| format!("(ite {guard} {value} ")).collect::<String>(), ")".repeat(cases.len()))
}

/// The problem of completing `document` so that it passes the query's mazes.
pub fn export(document: &Document, query: &Query) -> Result<String> {
    let top = query.max_colour.unwrap_or(document.mentioned().max(1));
    let steps = |maze: &Maze| query.steps.unwrap_or(maze.bulk().0 * if top <= 2 { 3 } else { 4 + maze.bulk().0 });
    if query.mazes.is_empty() || query.steps == Some(0) {
        return Err(Error::Usage("a query needs mazes and at least one step; give them with --maze and --steps".into()));
    } else if top < document.table.z_star().max(1) || top > 19 {
        return Err(Error::Usage("the highest colour must be from 1 to 19, and no lower than the table's Z*".into()));
    } else if query.mazes.iter().map(|maze| steps(maze).saturating_mul(maze.bulk().0)).fold(query.edits.saturating_mul(1000), usize::saturating_add) > MOST_TERMS / 20 {
        return Err(Error::Usage("the query would unroll over a million cell-steps; use fewer or smaller mazes, or fewer steps".into()));
    }
    let mut script = Script { query, top, bits: (top as usize + 3).ilog2() as usize + 1, text: String::new(), nodes: BTreeMap::new() };
    script.say(format!("; A Pulibot table. A cell is its value plus 2; an instruction is a cell and then HWSENT from 0.\n(set-logic {})", if query.sygus { "BV" } else { "QF_UFBV" }));
    let body = match document.rule_file().filter(|file| file.holes > 0) {
        Some(file) => script.sketch(&file.with_colours(top)?),
        None => script.entries(document),
    };
    let edits: Vec<(String, String)> = (0..query.edits).map(|i| (format!("(= (concat own (concat w (concat s (concat e n)))) {})", script.unknown(format!("view{i}"), 5 * script.bits)), script.unknown(format!("edit{i}"), script.bits + 3))).collect();
    script.say(format!("(define-fun table {} {} {})", script.parameters(0), script.sort(3), cases(edits.into_iter().chain([(String::new(), body)]))));
    let reads: Vec<String> = query.mazes.iter().enumerate().flat_map(|(number, maze)| script.run(document, number, maze, steps(maze))).collect();
    script.say(match (query.sygus, reads.is_empty()) {
        (true, _) => "(check-synth)".into(),
        (false, true) => "(check-sat)".into(),
        (false, false) => format!("(check-sat)\n; For each step: whether it is taken, the view and the instruction.\n(get-value ({}))", reads.join(" ")),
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
        format!("({})", PLACES[from..].iter().map(|place| format!("({place} {})", self.sort(0))).collect::<Vec<_>>().join(" "))
    }

    fn require(&mut self, term: String) {
        self.say(format!("({} {term})", if self.query.sygus { "constraint" } else { "assert" }));
    }

    fn define(&mut self, name: String, sort: &str, term: String) -> String {
        self.say(if self.query.sygus { format!("(define-fun {name} () {sort} {term})") } else { format!("(declare-const {name} {sort})\n(assert (= {name} {term}))") });
        name
    }

    fn unknown(&mut self, name: String, bits: usize) -> String {
        let sort = format!("(_ BitVec {bits})");
        self.say(if self.query.sygus { format!("(synth-fun {name} () {sort})") } else { format!("(declare-fun {name} () {sort})") });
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
        (if place == 0 { 0 } else { EDGE }..=self.top as i8).for_each(|value| *branches.entry(self.diagram(document, view.with(place, value), place + 1)).or_default() |= only(value));
        let mut branches: Vec<(String, Values)> = branches.into_iter().collect();
        branches.sort_by_key(|branch| branch.1.count_ones());
        if let [(only, _)] = &branches[..] {
            return only.clone();
        }
        let definition = format!("{} {} {}", self.parameters(place), self.sort(3), cases(branches.into_iter().map(|(term, values)| (self.among(PLACES[place], values), term))));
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
        let (given, wide, cell) = (self.diagram(document, View([0; 5]), 0), self.sort(3), self.sort(0));
        let instructions = (0..=self.top).flat_map(|colour| Action::ALL.map(|action| Partial { colour: Some(colour), action: Some(action) }));
        let (instructions, values): (Vec<String>, Vec<String>) = (instructions.map(|it| self.instruction(it)).collect(), members(up_to(self.top)).map(|value| self.cell(value)).collect());
        self.say(if self.query.sygus {
            let rules = format!("(I {wide} ({} (ite B I I))) (B Bool ((= P V) (and B B) (not B))) (P {cell} (own w s e n)) (V {cell} ({}))", instructions.join(" "), values.join(" "));
            format!("(synth-fun free {} {wide} ((I {wide}) (B Bool) (P {cell}) (V {cell})) ({rules}))", self.parameters(0))
        } else {
            format!("(declare-fun free ({}) {wide})", [cell.as_str(); 5].join(" "))
        });
        let field = |high: usize, low: usize| {
            let (ours, blank) = (format!("((_ extract {high} {low}) g)"), vector((2 << (high - low)) - 1, high - low + 1));
            format!("(ite (= {ours} {blank}) ((_ extract {high} {low}) f) {ours})")
        };
        format!("(let ((g {given}) (f (free own w s e n))) (concat {} {}))", field(self.bits + 2, 3), field(2, 0))
    }

    /// Each hole is one unknown number. A side is three bits, of which 4 and up mean none.
    fn sketch(&mut self, file: &RuleFile) -> String {
        let (palette, none) = (&file.palette, vector(4, 3));
        let width = |options: usize| options.max(2).next_power_of_two().ilog2() as usize;
        file.hole_parts().enumerate().for_each(|(hole, part)| _ = self.unknown(format!("hole{hole}"), width(part.options.len())));
        let side = |way: Way| match way {
            Way::Fixed(side) => vector(side as usize, 3),
            Way::Own(turns) | Way::It(turns) => format!("(let ((from {})) (bvor (bvand from #b100) (bvand (bvadd from {}) #b011)))", if matches!(way, Way::It(_)) { "it" } else { "ahead" }, vector(turns as usize, 3)),
        };
        let on = |side: usize, test: Test| self.among(PLACES[1 + side], test.on(side, palette));
        let passes = |way: Way, test: Test| if let Way::Fixed(s) = way { on(s as usize, test) } else { joined("or", (0..4).map(|s| format!("(and (= {} {}) {})", side(way), vector(s, 3), on(s, test)))) };
        let corner = |a: &str, b: &str, wanted: bool| format!("(= {wanted} (and (= {a} {0}) (= {b} {0})))", self.cell(EDGE));
        // What a piece asks, and then the new `it`, the cell to paint or the action.
        let meaning = |piece: &Piece| match *piece {
            Piece::Condition(Condition::Own(values)) => (self.among("own", values), "it".to_string()),
            Piece::Condition(Condition::Start(wanted)) => (corner("w", "n", wanted), "it".into()),
            Piece::Condition(Condition::Goal(wanted)) => (corner("s", "e", wanted), "it".into()),
            Piece::Condition(Condition::Side(way, test)) => (passes(way, test), "it".into()),
            Piece::Condition(Condition::First(order, test)) => (joined("or", order.map(|way| passes(way, test))), cases(order.map(|way| (passes(way, test), side(way))))),
            Piece::Condition(Condition::Count(amount, sides, test)) => {
                let sum = joined("bvadd", (0..4).filter(|s| sides >> s & 1 == 1).map(|s| format!("(ite {} #b001 #b000)", on(s, test))));
                (format!("(bvule (bvsub {sum} {}) {})", vector(*amount.range().start(), 3), vector(amount.range().count() - 1, 3)), "it".into())
            }
            Piece::Paint(Paint::Keep) => ("true".into(), "own".into()),
            Piece::Paint(Paint::Colour(colour)) => ("true".into(), self.cell(colour.min(self.top + 1) as i8)),
            Piece::Paint(Paint::Arrow(arrows, way)) => (format!("(bvult {} {none})", side(way)), cases((0..4).map(|s| (format!("(= {} {})", side(way), vector(s, 3)), self.cell(arrows[s].min(self.top + 1) as i8))))),
            Piece::Act(Act::Go(way)) => (format!("(bvult {} {none})", side(way)), format!("(bvadd {} #b001)", side(way))),
            Piece::Act(act) => ("true".into(), vector(if act == Act::Stay { 0 } else { 5 }, 3)),
        };
        let (mut rules, undefined) = (Vec::new(), self.instruction(Partial::default()));
        for rule in &file.rules {
            let (mut bindings, mut answer) = (format!("(let ((it {none}) (ok true)) "), undefined.clone());
            for part in &rule.parts {
                let guard = |option: usize| part.hole.map_or(String::new(), |hole| format!("(= hole{hole} {})", vector(option, width(part.options.len()))));
                let (asks, gives): (Vec<_>, Vec<_>) = part.options.iter().enumerate().map(|(i, option)| (guard(i), meaning(&option.1))).map(|(guard, (asks, gives))| ((guard.clone(), asks), (guard, gives))).unzip();
                let name = ["it", "paint", "act"][usize::from(!matches!(part.options[0].1, Piece::Condition(_))) + usize::from(matches!(part.options[0].1, Piece::Act(_)))];
                bindings += &format!("(let ((ok (and ok {})) ({name} {})) ", cases(asks), cases(gives));
                answer = if name == "act" { "(concat paint act)".into() } else { answer };
            }
            let closed = |body: &str| format!("{bindings}{body}{}", ")".repeat(rule.parts.len() + 1));
            rules.push((closed("ok"), closed(&answer)));
        }
        let ahead = cases((0..4).map(|s| (self.among("own", palette.pointing(s)), vector(s, 3))).chain([(String::new(), none.clone())]));
        format!("(let ((ahead {ahead})) {})", cases(rules.into_iter().chain([(String::new(), undefined)])))
    }

    /// Requires that the table passes `maze`. Returns the terms that describe its steps.
    fn run(&mut self, document: &Document, number: usize, maze: &Maze, steps: usize) -> Vec<String> {
        let (mut board, mut cell, mut first) = (Board::new(maze), 0usize, 0);
        while let Some(it) = document.table.get(board.view(cell as u8)).filter(|it| self.query.edits == 0 && first + 1 < steps && it.action != Action::Stop && it.action.fits(board.view(cell as u8))) {
            board.write(cell as u8, it.colour + 2);
            (cell, first) = (cell.wrapping_add_signed(it.action.side().map_or(0, |side| OFFSETS[side])), first + 1);
        }
        let mut colour: BTreeMap<usize, String> = maze.free().component(0).iter().map(|cell| (cell, self.cell(board.view(cell as u8).own()))).collect();
        let (mut at, mut reads, sort) = (BTreeMap::from([(cell, "true".to_string())]), Vec::new(), self.sort(0));
        for step in first..steps {
            let name = |what: &str| format!("m{number}t{step}{what}");
            let live = self.define(name("live"), "Bool", joined("or", at.values().cloned()));
            let mut view = Vec::new();
            for (place, offset) in [0].into_iter().chain(OFFSETS).enumerate() {
                let read = |cell: usize| colour.get(&cell.wrapping_add_signed(offset)).cloned().unwrap_or_else(|| self.cell(board.view(cell as u8).0[place]));
                view.push(self.define(name(PLACES[place]), &sort, cases(at.iter().map(|(&cell, here)| (here.clone(), read(cell))))));
            }
            let it = self.define(name("do"), &self.sort(3), format!("(table {})", view.join(" ")));
            let (paint, does) = (format!("((_ extract {} 3) {it})", self.bits + 2), |action: Action| format!("(= ((_ extract 2 0) {it}) {})", vector(action as usize, 3)));
            let mut arrivals: BTreeMap<usize, Vec<String>> = BTreeMap::new();
            for (&cell, here) in &at {
                colour.insert(cell, self.define(name(&format!("c{cell}")), &sort, format!("(ite {here} {paint} {})", colour[&cell])));
                let targets = Action::ALL[..5].iter().map(|&action| (action, cell.wrapping_add_signed(action.side().map_or(0, |side| OFFSETS[side]))));
                let moves: Vec<(Action, usize)> = targets.filter(|target| step + 1 < steps && colour.contains_key(&target.1)).collect();
                self.require(format!("(=> {here} {})", joined("or", moves.iter().map(|target| target.0).chain([Action::Stop]).map(does))));
                moves.into_iter().for_each(|(action, target)| arrivals.entry(target).or_default().push(format!("(and {here} {})", does(action))));
            }
            self.require(format!("(=> {live} (and (bvuge {paint} {}) (bvule {paint} {})))", self.cell(0), self.cell(self.top as i8)));
            at = arrivals.into_iter().map(|(cell, ways)| (cell, self.define(name(&format!("at{cell}")), "Bool", joined("or", ways)))).collect();
            reads.extend([live].into_iter().chain(view).chain([it]));
        }
        self.path(maze, &colour);
        reads
    }

    fn path(&mut self, maze: &Maze, colour: &BTreeMap<usize, String>) {
        let (zero, one) = (self.cell(0), self.cell(1));
        let (is, layers) = (|cell: usize, value: &str| format!("(= {} {value})", colour[&cell]), maze.path_layers());
        self.require(is(maze.goal(), &one));
        for &cell in colour.keys() {
            let on_path = layers.iter().position(|layer| layer.has(cell)).map(|moves| {
                let before = (moves > 0).then(|| joined("or", (Cells::one(cell).grown() & layers[moves - 1]).iter().map(|other| is(other, &one))));
                joined("and", [is(cell, &one)].into_iter().chain(before).chain(layers[moves].with(cell, false).iter().map(|other| is(other, &zero))))
            });
            self.require(joined("or", [is(cell, &zero)].into_iter().chain(on_path)));
        }
    }
}
