//! Writes submissions: from rules, or packed. Neither needs `robot.h`, which some judges lack.
//!
//! Each form loops over the views once, so none can set a view twice.

use crate::model::{Action, Instruction, Table, View};
use crate::rules::{
    Act, Amount, Condition, FREE, Paint, Palette, Patch, RELATIONS, RuleList, Test, Values, Way, arrow_values, members,
    up_to,
};

/// The helpers that rules use, each with the name that calls for it.
const HELPERS: [(&str, &str); 5] = [
    (
        "is(",
        "static bool is(int value, std::vector<int> set) {\n    for (int member : set) if (member == value) return true;\n    return false;\n}\n",
    ),
    (
        "at(",
        "// The neighbour on a side: 0 is west, and adding 1 turns left.\nstatic int at(int side) { return view[1 + side % 4]; }\n",
    ),
    (
        "count(",
        "template <class Test> static int count(std::vector<int> sides, Test test) {\n    int passed = 0;\n    for (int side : sides) passed += test(side);\n    return passed;\n}\n",
    ),
    (
        "first(",
        "static int it; // The side that first() found.\ntemplate <class Test> static bool first(std::vector<int> sides, Test test) {\n    for (int side : sides) if (test(side)) return it = side % 4, true;\n    return false;\n}\n",
    ),
    ("go(", "static char go(int side) { return \"WSEN\"[side % 4]; }\n"),
];

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn way(way: Way) -> String {
    let turned = |from: &str, turns| if turns == 0 { from.to_string() } else { format!("{from} + {turns}") };
    match way {
        Way::Fixed(side) => ["WEST", "SOUTH", "EAST", "NORTH"][side as usize % 4].into(),
        Way::Own(turns) => turned("ahead", turns),
        Way::It(turns) => turned("it", turns),
    }
}

/// The label in `relation` to the own one.
fn relative(relation: u8) -> String {
    format!("{}[view[0]]", RELATIONS[relation as usize].to_uppercase())
}

pub(super) struct Writer<'a> {
    pub palette: &'a Palette,
    pub top: u8,
}

impl Writer<'_> {
    fn among(&self, subject: &str, values: Values, universe: Values) -> String {
        let inside = values & universe;
        let outside = !values & universe;
        let value = |set: Values| set.trailing_zeros() as i32 - 2;
        match (inside.count_ones(), outside.count_ones()) {
            (0, _) => "false".into(),
            (_, 0) => "true".into(),
            (1, _) => format!("{subject} == {}", value(inside)),
            (_, 1) => format!("{subject} != {}", value(outside)),
            _ if outside < 1 << inside.trailing_zeros() => format!("{subject} >= {}", value(inside)),
            _ if inside < 1 << outside.trailing_zeros() => format!("{subject} < {}", value(outside)),
            _ => format!("is({subject}, {{{}}})", list(members(inside))),
        }
    }

    fn test(&self, side: &str, test: Test) -> String {
        if test.is_plain() {
            return self.among(&format!("at({side})"), test.on(0, 0, self.palette), up_to(self.top));
        }
        let mut terms: Vec<String> = (test.values != 0)
            .then(|| self.among(&format!("at({side})"), test.values, up_to(self.top)))
            .into_iter()
            .collect();
        for (family, arrows) in self.palette.arrows().enumerate() {
            let wanted = [(test.inward, " + 2"), (test.outward, "")]
                .into_iter()
                .filter(|wanted| wanted.0 & arrow_values(arrows) != 0);
            terms.extend(wanted.map(|(_, turn)| format!("at({side}) == arrow({family}, {side}{turn})")));
        }
        let related = (0..3).filter(|relation| test.related >> relation & 1 == 1);
        terms.extend(related.map(|relation| format!("at({side}) == {}", relative(relation))));
        let sign = if test.negated { "!" } else { "" };
        if terms.len() == 1 && !test.negated { terms.remove(0) } else { format!("{sign}({})", terms.join(" || ")) }
    }

    fn condition(&self, condition: &Condition) -> String {
        match *condition {
            Condition::Own(values) => self.among("own", values, up_to(self.top) & FREE),
            Condition::Start(wanted) => if wanted { "start" } else { "!start" }.into(),
            Condition::Goal(wanted) => if wanted { "goal" } else { "!goal" }.into(),
            Condition::Side(side, test) => self.test(&way(side), test),
            Condition::First(order, test) => {
                // Ways from the own arrow are skipped where the own colour is none.
                let mut ways = order.to_vec();
                ways.dedup();
                let fixed = list(ways.iter().filter(|way| !matches!(way, Way::Own(_))).map(|&side| way(side)));
                let call =
                    |ways: String| format!("first({{{ways}}}, [](int s) {{ return {}; }})", self.test("s", test));
                match (list(ways.iter().map(|&side| way(side))), fixed) {
                    (all, fixed) if all == fixed => call(all),
                    (all, fixed) if fixed.is_empty() => format!("ahead >= 0 && {}", call(all)),
                    (all, fixed) => format!("(ahead >= 0 ? {} : {})", call(all), call(fixed)),
                }
            }
            Condition::Count(amount, sides, test) => {
                let sides = list((0..4).filter(|side| sides >> side & 1 == 1).map(|side| way(Way::Fixed(side))));
                let bound = ["== 0", "> 0", "== 1", "<= 1", "> 1"]
                    [Amount::ALL.iter().position(|&other| other == amount).unwrap_or(0)];
                format!("count({{{sides}}}, [](int s) {{ return {}; }}) {bound}", self.test("s", test))
            }
        }
    }

    fn statement(&self, patch: &Patch) -> String {
        let was = |was: &Option<Instruction>| {
            was.map_or("old.action == 0".into(), |it| {
                format!("old.colour == {} && old.action == '{}'", it.colour, it.action.letter())
            })
        };
        let turns = |condition: &Condition| matches!(condition, Condition::Side(Way::Own(_), _));
        let needs_arrow = patch.rule.conditions.iter().any(turns)
            || matches!(patch.rule.head, Some((Paint::Arrow(_, Way::Own(_)), _) | (_, Act::Go(Way::Own(_)))));
        let conditions =
            patch.rule.conditions.iter().map(|condition| self.condition(condition)).filter(|term| term != "true");
        let needs_label = match patch.rule.head {
            Some((Paint::Relative(relation, _), _)) => Some(format!("{} >= 0", relative(relation))),
            _ => None,
        };
        let terms: Vec<String> = needs_arrow
            .then(|| "ahead >= 0".into())
            .into_iter()
            .chain(needs_label)
            .chain(conditions)
            .chain(patch.was.iter().map(was))
            .collect();
        let answer = patch.rule.head.map_or("0, 0".into(), |(paint, act)| {
            let colour = match paint {
                Paint::Keep => "own".into(),
                Paint::Relative(relation, _) => relative(relation),
                Paint::Colour(colour) => colour.to_string(),
                Paint::Arrow(arrows, side) => format!(
                    "arrow({}, {})",
                    self.palette.arrows().position(|family| family == arrows).unwrap_or(0),
                    way(side)
                ),
            };
            let action = match act {
                Act::Stay => "'H'".into(),
                Act::Stop => "'T'".into(),
                Act::Go(Way::Fixed(side)) => format!("'{}'", Action::toward(side as usize % 4).letter()),
                Act::Go(side) => format!("go({})", way(side)),
            };
            format!("{colour}, {action}")
        });
        let guard = if terms.is_empty() { String::new() } else { format!("if ({}) ", terms.join(" && ")) };
        format!("    {guard}return {{{answer}}};\n").replace("{WEST, SOUTH, EAST, NORTH}", "WSEN")
    }

    /// Everything up to and including `Answer decide(Answer old)`, which reads `view`.
    pub fn decide(&self, patches: &[Patch], commented: bool) -> String {
        let comment = |patch: &Patch| {
            if commented { format!("    // {}\n", self.palette.rule_text(&patch.rule)) } else { String::new() }
        };
        let body: String = patches.iter().map(|patch| comment(patch) + &self.statement(patch)).collect();
        let code: String = body.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let mut text = "enum { WEST, SOUTH, EAST, NORTH };\nstruct Answer { int colour; char action; }; // Action 0 leaves the view unset.\nstatic std::vector<int> view;\n".to_string();
        text += if code.contains("WSEN") {
            "static const std::vector<int> WSEN = {WEST, SOUTH, EAST, NORTH};\n"
        } else {
            ""
        };
        text.extend(HELPERS.iter().filter(|helper| code.contains(helper.0)).map(|helper| helper.1));
        let mut facts = String::new();
        if code.contains("arrow(") || code.contains("ahead") {
            let families = list(self.palette.arrows().map(|arrows| format!("{{{}}}", list(arrows.iter()))));
            let families = if families.is_empty() { "{-3, -3, -3, -3}".into() } else { families };
            text += &format!(
                "// The colours that point west, south, east and north.\nstatic const int ARROWS[][4] = {{{families}}};\n"
            );
            text += if code.contains("arrow(") {
                "static int arrow(int family, int side) { return ARROWS[family][side % 4]; }\n"
            } else {
                ""
            };
        }
        for (word, relation) in RELATIONS.into_iter().zip(0..).filter(|pair| code.contains(&relative(pair.1))) {
            let label = |own| members(self.palette.related(own, 1 << relation)).next().unwrap_or(-3);
            text += &format!(
                "// For each colour of a cycle, the {word} one.\nstatic const int {}[] = {{{}}};\n",
                word.to_uppercase(),
                list((0..=self.top as i8).map(label))
            );
        }
        let known = [
            ("own", "const int own = view[0];"),
            ("start", "const bool start = view[1] == -2 && view[4] == -2;"),
            ("goal", "const bool goal = view[2] == -2 && view[3] == -2;"),
            (
                "ahead",
                "int ahead = -1; // Where the own arrow points.\n    for (auto &family : ARROWS) for (int s = 0; s < 4; s++) if (family[s] == view[0]) ahead = s;",
            ),
        ];
        facts.extend(known.iter().filter(|fact| code.contains(fact.0)).map(|fact| format!("    {}\n", fact.1)));
        format!(
            "{text}\n// The first rule that matches wins.\nstatic Answer decide(Answer old) {{\n{facts}{body}    return old;\n}}\n"
        )
    }
}

/// Runs `body` with `view` set to each view from a free cell, in ascending order.
pub(super) fn each_view(top: u8, body: &str) -> String {
    let side = |name| format!("    for (int {name} = -2; {name} <= {top}; {name}++)");
    format!(
        "    for (int c = 0; c <= {top}; c++)\n{}\n{}\n{}\n{} {{\n        view = {{c, w, s, e, n}};\n{body}    }}\n",
        side('w'),
        side('s'),
        side('e'),
        side('n')
    )
}

fn submission(top: u8, definitions: &str, body: &str) -> String {
    format!(
        "// A Pulibot program, written by pulisynth.\n#include <vector>\n\nvoid set_instruction(std::vector<int> S, int Z, char A);\n\n{definitions}\nvoid program_pulibot() {{\n{}}}\n",
        each_view(top, body)
    )
}

pub fn from_rules(list: &RuleList) -> String {
    let patches: Vec<Patch> = list.rules.iter().map(|rule| Patch { rule: rule.clone(), was: Vec::new() }).collect();
    let body = "        Answer answer = decide({0, 0});\n        if (answer.action) set_instruction(view, answer.colour, answer.action);\n";
    submission(
        list.top(),
        &Writer { palette: &list.palette, top: list.top() }.decide(&patches, patches.len() <= 120),
        body,
    )
}

/// For a table with no short rules: its answers in order of view, with repeats counted.
pub fn packed(table: &Table) -> String {
    let answers: Vec<Option<Instruction>> = View::all(table.z_star()).map(|view| table.get(view)).collect();
    let run = |run: &[Option<Instruction>]| {
        let count = if run.len() > 1 { run.len().to_string() } else { String::new() };
        count + &run[0].map_or("--".into(), |it| format!("{}{}", (b'a' + it.colour) as char, it.action.letter()))
    };
    let data: String = answers.chunk_by(|a, b| a == b).map(run).collect();
    let lines: Vec<String> =
        data.as_bytes().chunks(110).map(|line| format!("    \"{}\"", String::from_utf8_lossy(line))).collect();
    let definitions = format!(
        "// For each view in turn: an optional count, a colour from 'a', and an action. \"--\" sets nothing.\n\
         static const char *next =\n{};\nstatic std::vector<int> view;\nstatic int left = 0;\n",
        lines.join("\n")
    );
    let body = "        if (left == 0) {\n            while (*next >= '0' && *next <= '9') left = left * 10 + *next++ - '0';\n            if (left == 0) left = 1;\n            next += 2;\n        }\n        \
                left--;\n        if (next[-1] != '-') set_instruction(view, next[-2] - 'a', next[-1]);\n";
    submission(table.z_star(), &definitions, body)
}
