//! A task as the rest of the library and its users meet it.

use super::{conflict, file};
use crate::error::{Error, Result};
use crate::format::{name, read_text};
use crate::model::{Class, MAX_COLOUR, Mark, Statement, Task};
use crate::sim::Outcome;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::path::Path;
use std::sync::LazyLock;

static CONTEST: LazyLock<Statement> = LazyLock::new(|| {
    file::read("contest.toml", include_str!("../../specs/contest.toml")).expect("it is built in").statement
});

impl Task {
    /// Reads a task file.
    pub fn load(path: impl AsRef<Path>) -> Result<Task> {
        Task::parse(&name(path.as_ref()), &read_text(path.as_ref())?)
    }

    /// Reads a task from `text`, which errors call `name`. If no final grid can meet it on some small maze, the
    /// error shows that maze.
    ///
    /// ```
    /// use pulisynth::{Control, Document, Evidence, Format, Scope, Task, verify};
    ///
    /// let task = Task::parse("east.toml", "pass = ['robot => E is not free']")?;
    /// let control = Control::default();
    /// let rules = Document::parse("east", "E is free -> 0, go E\nany -> 0, stop", Format::Rules, &control)?;
    /// assert_eq!(verify(rules.table(), &Scope::of(task), false, &control).evidence, Some(Evidence::Proved));
    /// # Ok::<(), pulisynth::Error>(())
    /// ```
    pub fn parse(name: &str, text: &str) -> Result<Task> {
        let file::TaskFile { statement, lines } = file::read(name, text)?;
        let task = Task::stating(statement);
        let Some((maze, places)) = task.custom().and_then(|statement| conflict::find(task, statement)) else {
            return Ok(task);
        };
        let quoted: Vec<String> =
            places.iter().map(|&place| format!("`{}`", task.statement().pass[place].text)).collect();
        let cause = format!("no final grid meets {} on this maze:\n{maze}", quoted.join(" together with "));
        Err(Error::line(name, lines[places[places.len() - 1]], cause.trim_end()))
    }

    fn stating(statement: Statement) -> Task {
        if statement == *CONTEST { Task::CONTEST } else { Task::of(statement) }
    }

    pub(crate) fn statement(self) -> &'static Statement {
        self.custom().unwrap_or_else(|| &CONTEST)
    }

    /// Its title, which may be empty.
    pub fn title(self) -> &'static str {
        &self.statement().title
    }

    /// The task as a file, in one fixed form.
    pub fn text(self) -> &'static str {
        &self.statement().text
    }

    /// What a sentence calls it.
    pub fn name(self) -> String {
        match self.title() {
            _ if self.is_contest() => "the contest's task".into(),
            "" => "the untitled task".into(),
            title => format!("the task “{title}”"),
        }
    }

    /// What follows the name of a class in a sentence. The contest's task goes without saying.
    pub(crate) fn suffix(self) -> String {
        if self.is_contest() { String::new() } else { format!(" in {}", self.name()) }
    }

    /// The classes of its subtasks, in order.
    pub fn classes(self) -> Vec<Class> {
        self.statement().prizes.iter().map(|prize| prize.class).collect()
    }

    /// The class that counts unless another is asked for: `general` if that is a subtask, and else the last.
    pub fn usual_class(self) -> Class {
        let classes = self.classes();
        if classes.contains(&Class::General) { Class::General } else { classes[classes.len() - 1] }
    }

    /// What `outcome` earns in the subtask of `class`.
    pub fn points(self, class: Class, outcome: Outcome, z_star: u8) -> u32 {
        let prize = self.statement().prizes.iter().find(|prize| prize.class == class);
        let by_colours = prize.and_then(|prize| match outcome {
            Outcome::Pass => Some(prize.pass),
            Outcome::Partial => Some(prize.partial),
            _ => None,
        });
        by_colours.and_then(|points| points.get(z_star as usize).copied()).unwrap_or(0)
    }

    /// The points of a table that passes everything with this Z\*.
    pub(crate) fn total(self, z_star: u8) -> u32 {
        self.statement().prizes.iter().map(|prize| prize.pass[z_star as usize]).sum()
    }

    /// The most points that there are.
    pub fn full_marks(self) -> u32 {
        self.total(0)
    }

    /// The highest Z\* that earns full marks.
    pub(crate) fn enough_colours(self) -> u8 {
        (0..=MAX_COLOUR).rfind(|&z_star| self.total(z_star) == self.full_marks()).unwrap_or(0)
    }

    /// Whether some requirement of `pass` speaks of this.
    pub(crate) fn mentions(self, mark: Mark) -> bool {
        self.statement().pass.iter().any(|requirement| requirement.mentions(mark))
    }

    /// Whether a final grid is as good with one of these colours as with the other.
    pub(crate) fn confuses(self, one: u8, other: u8) -> bool {
        self.statement().pass.iter().all(|requirement| requirement.confuses(one as i8, other as i8))
    }

    /// The highest colour that the requirements single out, and at least 1.
    pub(crate) fn highest_named(self) -> u8 {
        (1..MAX_COLOUR).rfind(|&colour| !self.confuses(colour, MAX_COLOUR)).unwrap_or(1)
    }

    /// The colours from 2 up that the requirements do not single out, and that a strategy may use for its own notes.
    pub(crate) fn spare_colours(self) -> Vec<u8> {
        let kin = |colour: u8| (2..=MAX_COLOUR).filter(move |&other| self.confuses(colour, other));
        (2..=MAX_COLOUR).map(|colour| kin(colour).collect::<Vec<u8>>()).max_by_key(Vec::len).unwrap_or_default()
    }
}

/// Stored files hold a task as its text. Those without one mean the contest's.
impl Serialize for Task {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text())
    }
}

impl<'de> Deserialize<'de> for Task {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Task, D::Error> {
        let read = file::read("its task", &String::deserialize(deserializer)?).map_err(serde::de::Error::custom)?;
        Ok(Task::stating(read.statement))
    }
}
