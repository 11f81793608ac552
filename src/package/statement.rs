//! The statement, in LaTeX. `own is 1, not start => some of parents is 1` reads:
//! "If a cell is of colour 1 and is not the start, then it has a parent that is of colour 1."

use crate::model::{
    Among, Check, Class, EDGE, Implication, MAX_COLOUR, Mark, Prize, Requirement, Task, Values, WALL, only,
};

const SIDES: [&str; 4] = ["west", "south", "east", "north"];
const COLOURS: Values = (only(MAX_COLOUR as i8) << 1) - only(0);

pub fn title(task: Task) -> &'static str {
    if task.title().is_empty() { "Pulibot" } else { task.title() }
}

fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text.chars().map(letter).collect()
}

/// `a`, `a or b`, or `a, b or c`.
fn series(words: impl Iterator<Item = impl ToString>, joint: &str) -> String {
    let words: Vec<String> = words.map(|word| word.to_string()).collect();
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} {joint} {last}", others.join(", ")),
        _ => words.concat(),
    }
}

/// What follows "is", as in "is an obstacle or of colour 1".
fn kind(values: Values) -> String {
    let colours = |values: Values| series((0..=MAX_COLOUR as i8).filter(|&colour| values & only(colour) != 0), "or");
    let free = match (values & COLOURS).count_ones() {
        0 => None,
        1..=10 => Some(format!("of colour {}", colours(values))),
        11..=19 => Some(format!("of a colour other than {}", colours(!values))),
        _ => Some("free".into()),
    };
    let others = [(EDGE, "outside the grid"), (WALL, "an obstacle")].into_iter().filter(|it| values & only(it.0) != 0);
    let kinds = series(others.map(|it| it.1.to_string()).chain(free), "or");
    if kinds.is_empty() { "of no colour at all".into() } else { kinds }
}

/// What is said of a cell, without the subject.
fn predicate(check: &Check) -> String {
    match *check {
        Check::Own(values) => format!("is {}", kind(values & COLOURS)),
        Check::Is(Mark::Solvable, wanted) => {
            format!("{} be joined to the goal by a path", if wanted { "can" } else { "cannot" })
        }
        Check::Is(Mark::Robot, wanted) => if wanted { "holds the robot" } else { "does not hold the robot" }.into(),
        Check::Is(mark, wanted) => {
            format!("is {}the {}", if wanted { "" } else { "not " }, if mark == Mark::Start { "start" } else { "goal" })
        }
        Check::Count { among, values, counts } => {
            let amount = match counts {
                0b00001 => "no",
                0b00010 => "exactly one",
                0b00011 => "at most one",
                0b11100 => "more than one",
                _ => "a",
            };
            let neighbour = match among {
                Among::Parents => "parent".into(),
                Among::Children => "child".into(),
                Among::Sides(0b1111) => "neighbour".into(),
                Among::Sides(sides) => {
                    let named = (0..4).filter(|side| sides >> side & 1 == 1).map(|side| SIDES[side]);
                    format!("neighbour to the {}", series(named, "or"))
                }
            };
            format!("has {amount} {neighbour} that is {}", kind(values))
        }
    }
}

fn sentence(Implication { premises, conclusions }: &Implication) -> String {
    let [premises, conclusions] = [premises, conclusions].map(|checks| series(checks.iter().map(predicate), "and"));
    if premises.is_empty() {
        format!("Every cell {conclusions}.")
    } else {
        format!("If a cell {premises}, then it {conclusions}.")
    }
}

fn items(requirements: &[Requirement]) -> String {
    let items = requirements.iter().flat_map(|it| &it.implications).map(|it| format!("  \\item {}\n", sentence(it)));
    format!("\\begin{{itemize}}\n{}\\end{{itemize}}\n", items.collect::<String>())
}

/// One number, or as in "70 for Z ≤ 2, and 50 for Z ≤ 5".
fn points(points: &[u32; 20]) -> String {
    if points[0] == points[19] {
        return points[0].to_string();
    }
    let is_last = |&z: &usize| points.get(z + 1) != Some(&points[z]);
    series((0..20).filter(is_last).map(|z| format!("{} for $Z^* \\le {z}$", points[z])), "and")
}

fn subtask(prize: &Prize, has_partial: bool) -> String {
    let mazes = match prize.class {
        Class::Open => "There are no obstacles",
        Class::TwoRow => "$H = 2$",
        Class::Tree => "There is exactly one path between every two free cells",
        Class::Monotone => "Some path from the start to the goal only goes south and east",
        Class::General => "Any maze",
    };
    let partial = if has_partial { format!(" If partly right: {}.", points(&prize.partial)) } else { String::new() };
    format!("  \\item {mazes}. Points: {}.{partial}\n", points(&prize.pass))
}

fn scoring(task: Task) -> String {
    let (statement, mut text) = (task.statement(), String::new());
    if statement.prizes.iter().any(|prize| prize.pass[0] != prize.pass[19] || prize.partial[0] != prize.partial[19]) {
        text += "$Z^*$ is the highest colour that any entry of your table paints, whether it is used or not.\n";
    }
    let subtasks: String = statement.prizes.iter().map(|prize| subtask(prize, !statement.partial.is_empty())).collect();
    text += &format!("\\begin{{enumerate}}\n{subtasks}\\end{{enumerate}}\n");
    if !statement.partial.is_empty() {
        text += &format!("\nA final grid is partly right if at least this is true:\n\n{}", items(&statement.partial));
    }
    text
}

pub fn tex(task: Task) -> String {
    let (statement, (rows, columns)) = (task.statement(), task.max_size());
    let start = if task.starts_anywhere() { "may be any free cell" } else { "is the top left cell, and is free" };
    let goal =
        if task.goal_is_optional() { "it may be an obstacle, or cut off" } else { "a path of free cells leads there" };
    let mut pass = items(&statement.pass);
    if statement.asks_for_depth() {
        pass += "\nThe parents of a cell are its free neighbours that take fewer moves to reach from the start. Its children are\nthose that take more.\n";
    }
    if task.is_contest() {
        pass += "In short, one shortest path from the start to the goal has colour 1, and every other free cell has colour 0.\n";
    }
    let blanks = [
        ("@ROWS@", rows.to_string()),
        ("@COLUMNS@", columns.to_string()),
        (
            "@MAZES@",
            format!("The robot begins on the start, which {start}. The goal is the bottom right cell; {goal}."),
        ),
        ("@STEPS@", task.max_steps().to_string()),
        ("@PASS@", pass),
        ("@SCORING@", scoring(task)),
        ("@START@", if task.starts_anywhere() { " and \\texttt{S} for the start" } else { "" }.into()),
        // The user's text goes in last, so that nothing in it is taken for a blank.
        ("@TITLE@", escaped(title(task))),
    ];
    blanks
        .iter()
        .fold(include_str!("statement.tex").into(), |text: String, (blank, words)| text.replacen(blank, words, 1))
}
