//! The task file: its keys, and its one fixed form.

use super::requirement;
use crate::error::{Error, Result, quote};
use crate::model::{Class, MAX_COLOUR, MAX_SIDE, Prize, Requirement, STEP_LIMIT, Statement};
use std::ops::RangeInclusive;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const MOST_REQUIREMENTS: usize = 100;
const MOST_POINTS: u32 = 1_000_000;

pub struct TaskFile {
    pub statement: Statement,
    /// The line of each requirement of `pass`.
    pub lines: Vec<usize>,
}

type Value<'a> = Spanned<DeValue<'a>>;

struct Reader<'a> {
    name: &'a str,
    text: &'a str,
}

pub fn read(name: &str, text: &str) -> Result<TaskFile> {
    let reader = Reader { name, text };
    let table = DeTable::parse(text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        let line = text.lines().nth(reader.line(at) - 1).unwrap_or_default();
        let hint = if line.contains(['“', '”', '‘', '’']) {
            "; use plain quotes, as in \"tree\""
        } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
            "; this line has a non-breaking or wide space, so type it again"
        } else {
            ""
        };
        reader.fail(at, format!("this is not TOML: {}{hint}", error.message()))
    })?;
    let (mut statement, mut lines) = (Statement::BLANK, Vec::new());
    for (key, value) in table.get_ref() {
        match key.get_ref().as_ref() {
            "title" => statement.title = reader.title(value)?,
            "pass" => {
                statement.pass = reader.requirements(value)?;
                lines = listed(value).iter().map(|item| reader.line(item.span().start)).collect();
            }
            "partial" => statement.partial = reader.requirements(value)?,
            "goal" => statement.goal_is_optional = reader.choice(value, "reachable", "optional")?,
            "start" => statement.starts_anywhere = reader.choice(value, "corner", "anywhere")?,
            "max-size" => statement.max_size = reader.size(value)?,
            "max-steps" => statement.max_steps = reader.number(value, 1..=STEP_LIMIT)?,
            "subtask" => statement.prizes = reader.prizes(value)?,
            other => {
                let keys = "title, pass, partial, goal, start, max-size, max-steps or [[subtask]]";
                return Err(
                    reader.fail(key.span().start, format!("{} is no key of a task: expected {keys}", quote(other)))
                );
            }
        }
    }
    if statement.pass.is_empty() {
        return Err(reader.fail(0, "a task needs `pass`, its requirements, as in `pass = [\"any => own is 1\"]`"));
    }
    if statement.prizes.is_empty() {
        statement.prizes.push(Prize { class: Class::General, pass: [100; 20], partial: [50; 20] });
    }
    statement.text = fixed_form(&statement);
    Ok(TaskFile { statement, lines })
}

/// The items of a list. One value by itself is a list of one.
fn listed<'a, 'b>(value: &'a Value<'b>) -> &'a [Value<'b>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items)
}

impl Reader<'_> {
    fn line(&self, at: usize) -> usize {
        1 + self.text.bytes().take(at).filter(|&byte| byte == b'\n').count()
    }

    fn fail(&self, at: usize, cause: impl ToString) -> Error {
        Error::line(self.name, self.line(at), cause)
    }

    fn expected(&self, value: &Value, what: &str) -> Error {
        let found = self.text.get(value.span()).unwrap_or_default();
        self.fail(value.span().start, format!("expected {what}, but found {}", quote(found)))
    }

    fn title(&self, value: &Value) -> Result<String> {
        let title =
            value.get_ref().as_str().filter(|title| !title.contains(|c: char| c.is_control() || c == '\u{fffd}'));
        title.map(|title| title.trim().into()).ok_or_else(|| self.expected(value, "one line of text in quotes"))
    }

    /// Whether it is the `other` word.
    fn choice(&self, value: &Value, usual: &str, other: &str) -> Result<bool> {
        match value.get_ref().as_str().map(str::trim) {
            Some(word) if word.eq_ignore_ascii_case(usual) => Ok(false),
            Some(word) if word.eq_ignore_ascii_case(other) => Ok(true),
            _ => Err(self.expected(value, &format!("\"{usual}\" or \"{other}\""))),
        }
    }

    fn number(&self, value: &Value, range: RangeInclusive<u32>) -> Result<u32> {
        let number = value.get_ref().as_integer().and_then(|it| u32::from_str_radix(it.as_str(), it.radix()).ok());
        let wanted = format!("a whole number from {} to {}", range.start(), range.end());
        number.filter(|number| range.contains(number)).ok_or_else(|| self.expected(value, &wanted))
    }

    fn size(&self, value: &Value) -> Result<(usize, usize)> {
        let side = |side: &str| side.trim().parse().ok().filter(|side| (2..=MAX_SIDE).contains(side));
        let sides = value.get_ref().as_str().and_then(|text| text.split_once(['x', 'X', '×']));
        let size = sides.and_then(|(height, width)| side(height).zip(side(width)));
        size.ok_or_else(|| self.expected(value, "rows and columns from 2 to 15, as in \"5x6\""))
    }

    fn requirements(&self, value: &Value) -> Result<Vec<Requirement>> {
        if !(1..=MOST_REQUIREMENTS).contains(&listed(value).len()) {
            return Err(self.expected(value, &format!("1 to {MOST_REQUIREMENTS} requirements")));
        }
        let read = |item: &Value| {
            let text = item.get_ref().as_str().ok_or_else(|| self.expected(item, "a requirement in quotes"))?;
            requirement::parse(text).map_err(|cause| self.fail(item.span().start, cause))
        };
        listed(value).iter().map(read).collect()
    }

    fn prizes(&self, value: &Value) -> Result<Vec<Prize>> {
        let mut prizes: Vec<Prize> = Vec::new();
        for item in listed(value) {
            let prize = self.prize(item)?;
            if prizes.iter().any(|earlier| earlier.class == prize.class) {
                return Err(self.fail(item.span().start, format!("the class {} is a subtask twice", prize.class)));
            }
            prizes.push(prize);
        }
        Ok(prizes)
    }

    fn prize(&self, item: &Value) -> Result<Prize> {
        let table = item.get_ref().as_table().ok_or_else(|| self.expected(item, "a [[subtask]]"))?;
        let (mut class, mut pass, mut partial) = (None, None, None);
        for (key, value) in table {
            match key.get_ref().as_ref() {
                "class" => {
                    let name = value.get_ref().as_str().unwrap_or_default().trim();
                    class = Class::ALL.into_iter().find(|class| name.eq_ignore_ascii_case(&class.to_string()));
                    class.ok_or_else(|| {
                        self.expected(value, "\"open\", \"two-row\", \"tree\", \"monotone\" or \"general\"")
                    })?;
                }
                "points" => pass = Some(self.points(value, 1)?),
                "partial-points" => partial = Some(self.points(value, 0)?),
                other => {
                    let hint =
                        "expected class, points or partial-points; the task's own keys go above the first [[subtask]]";
                    return Err(self.fail(key.span().start, format!("{} is no key of a subtask: {hint}", quote(other))));
                }
            }
        }
        let (class, pass) = class
            .zip(pass)
            .ok_or_else(|| self.fail(item.span().start, "a subtask needs a `class` and its `points`"))?;
        let partial = partial.unwrap_or(pass.map(|points| points / 2));
        if partial.iter().zip(pass).any(|(&partial, pass)| partial > pass) {
            return Err(self.fail(item.span().start, "`partial-points` cannot be more than `points`"));
        }
        Ok(Prize { class, pass, partial })
    }

    /// A number, or a table such as `{ 4 = 50, 6 = 30 }`: 50 up to Z* = 4, 30 up to 6, and 0 above.
    fn points(&self, value: &Value, least: u32) -> Result<[u32; 20]> {
        let Some(table) = value.get_ref().as_table().filter(|table| !table.is_empty()) else {
            return Ok([self.number(value, least..=MOST_POINTS)?; 20]);
        };
        let mut steps = [None; 20];
        for (key, points) in table {
            let z_star = key.get_ref().parse::<usize>().ok().filter(|&z_star| z_star <= MAX_COLOUR.into());
            let cause = format!("{} is no Z*: expected 0 to 19, as in `{{ 4 = 50, 6 = 30 }}`", quote(key.get_ref()));
            let z_star = z_star.ok_or_else(|| self.fail(key.span().start, cause))?;
            steps[z_star] = Some(self.number(points, least..=MOST_POINTS)?);
        }
        let points: [u32; 20] = std::array::from_fn(|z_star| steps[z_star..].iter().find_map(|&it| it).unwrap_or(0));
        if points.windows(2).any(|pair| pair[1] > pair[0]) {
            return Err(self.fail(value.span().start, "more colours cannot earn more points"));
        }
        Ok(points)
    }
}

/// The statement as a file that says no more than it must.
fn fixed_form(statement: &Statement) -> String {
    // Without control characters, a JSON string is a TOML string too.
    let string = |text: &str| serde_json::Value::from(text).to_string();
    let list = |all: &[Requirement]| all.iter().map(|it| format!("  {},\n", string(&it.text))).collect::<String>();
    let points = |points: &[u32; 20]| {
        let is_last = |&z: &usize| points[z] > 0 && points.get(z + 1) != Some(&points[z]);
        let steps: Vec<String> = (0..20).filter(is_last).map(|z| format!("{z} = {}", points[z])).collect();
        if points[0] == points[19] { points[0].to_string() } else { format!("{{ {} }}", steps.join(", ")) }
    };
    let (rows, columns) = statement.max_size;
    let keys = [
        (!statement.title.is_empty(), format!("title = {}\n", string(&statement.title))),
        (statement.goal_is_optional, "goal = \"optional\"\n".into()),
        (statement.starts_anywhere, "start = \"anywhere\"\n".into()),
        (statement.max_size != (MAX_SIDE, MAX_SIDE), format!("max-size = \"{rows}x{columns}\"\n")),
        (statement.max_steps != STEP_LIMIT, format!("max-steps = {}\n", statement.max_steps)),
        (true, format!("pass = [\n{}]\n", list(&statement.pass))),
        (!statement.partial.is_empty(), format!("partial = [\n{}]\n", list(&statement.partial))),
    ];
    let mut text: String = keys.into_iter().filter(|(is_said, _)| *is_said).map(|(_, lines)| lines).collect();
    for prize in &statement.prizes {
        text += &format!("[[subtask]]\nclass = \"{}\"\npoints = {}\n", prize.class, points(&prize.pass));
        if prize.partial != prize.pass.map(|points| points / 2) {
            text += &format!("partial-points = {}\n", points(&prize.partial));
        }
    }
    text
}
