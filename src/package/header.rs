//! The task as C++, for the validators. `robot => own is 1` becomes
//!
//! ```text
//! {"robot => own is 1", [](const Cell &cell) { return (!(cell.has_robot) || (cell.own_is({1}))); }},
//! ```

use crate::model::{Among, Check, EDGE, Implication, MAX_COLOUR, Mark, Requirement, SIDE_NAMES, Task, Values, only};

fn list(numbers: impl Iterator<Item = impl ToString>) -> String {
    format!("{{{}}}", numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(", "))
}

fn set(values: Values) -> String {
    list((EDGE..=MAX_COLOUR as i8).filter(|&value| values & only(value) != 0))
}

fn check(check: &Check) -> String {
    match *check {
        Check::Own(values) => format!("cell.own_is({})", set(values)),
        Check::Is(mark, wanted) => {
            let field = match mark {
                Mark::Start => "is_start",
                Mark::Goal => "is_goal",
                Mark::Robot => "has_robot",
                Mark::Solvable => "is_solvable",
            };
            format!("{}cell.{field}", if wanted { "" } else { "!" })
        }
        Check::Count { among, values, counts } => {
            let sides = match among {
                Among::Parents => "cell.parents".into(),
                Among::Children => "cell.children".into(),
                Among::Sides(sides) => list((0..4).filter(|side| sides >> side & 1 == 1).map(|side| SIDE_NAMES[side])),
            };
            let counts = list((0..=4).filter(|count| counts >> count & 1 == 1));
            format!("among({counts}, cell.count({sides}, {}))", set(values))
        }
    }
}

/// Any byte but the plainest is written in octal.
fn literal(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" =>,|.-".contains(&byte);
    let letter = |byte: u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") };
    format!("\"{}\"", text.bytes().map(letter).collect::<String>())
}

fn all(terms: impl Iterator<Item = String>) -> String {
    terms.reduce(|before, term| format!("{before} && {term}")).unwrap_or("true".into())
}

fn requirements(name: &str, requirements: &[Requirement]) -> String {
    let implication = |it: &Implication| {
        format!("(!({}) || ({}))", all(it.premises.iter().map(check)), all(it.conclusions.iter().map(check)))
    };
    let row = |it: &Requirement| {
        let holds = all(it.implications.iter().map(implication));
        format!("    {{{}, [](const Cell &cell) {{ return {holds}; }}}},\n", literal(&it.text))
    };
    format!("const std::vector<Requirement> {name} = {{\n{}}};\n", requirements.iter().map(row).collect::<String>())
}

/// The text of `task.h`.
pub fn of(task: Task) -> String {
    let (statement, (rows, columns)) = (task.statement(), task.max_size());
    let mut text = "// The task: which mazes there are, what a right final grid is, and what it earns.\n".to_string();
    text += "#pragma once\n#include \"cell.h\"\n\n";
    text += &format!("const int MOST_ROWS = {rows}, MOST_COLUMNS = {columns}, MOST_STEPS = {};\n", task.max_steps());
    text += &format!(
        "const bool GOAL_IS_OPTIONAL = {}, STARTS_ANYWHERE = {};\n\n",
        task.goal_is_optional(),
        task.starts_anywhere()
    );
    text += &requirements("PASS", &statement.pass);
    text += "// If there are none, nothing is partly right.\n";
    text += &requirements("PARTIAL", &statement.partial);
    text += "\nconst std::vector<Subtask> SUBTASKS = {\n";
    for prize in &statement.prizes {
        text += &format!(
            "    {{\"{}\",\n     {},\n     {}}},\n",
            prize.class,
            list(prize.pass.iter()),
            list(prize.partial.iter())
        );
    }
    text + "};\n"
}
