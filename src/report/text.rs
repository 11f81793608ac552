//! A result as text and as fields. The other files add what each command has to say.

use crate::engine::Status;
use crate::model::Task;
use serde_json::{Map, Value};

/// One result, for people and for programs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// How the command came out.
    pub status: Status,
    /// For people.
    pub text: String,
    /// What went wrong with some of the input, though there is a result. The command then exits 2.
    pub error: Option<String>,
    fields: Map<String, Value>,
}

impl Report {
    /// A report that says only `text`.
    pub fn new(status: Status, text: impl Into<String>) -> Report {
        Report { status, text: text.into(), error: None, fields: Map::new() }
    }

    /// Adds a line of text.
    pub fn say(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    /// Says that some of the input was bad, or that something could not be written.
    pub fn fail(&mut self, error: impl Into<String>) {
        self.error = Some(error.into());
    }

    /// Adds a field to the JSON.
    pub fn set(&mut self, field: &str, value: impl serde::Serialize) {
        let value = serde_json::to_value(value).expect("results serialise");
        if !value.is_null() {
            self.fields.insert(field.into(), value);
        }
    }

    /// Names the task in the JSON, unless it is the contest's.
    pub fn set_task(&mut self, task: Task) {
        self.set("task", (!task.is_contest()).then(|| task.title()));
    }

    /// Prints the whole task of a certificate, since anyone can give a task any title.
    pub(super) fn spell_out(&mut self, task: Task) {
        if !task.is_contest() {
            self.say("The task:");
            task.text().lines().for_each(|line| self.say(format!("  {line}")));
            self.set_task(task);
            self.set("task_file", task.text());
        }
    }

    /// Removes a field from the JSON, and returns it.
    pub fn take(&mut self, field: &str) -> Option<Value> {
        self.fields.remove(field)
    }

    /// Adds the text and the fields of a later step, whose status now counts.
    pub fn then(&mut self, next: Report) {
        self.text += &format!("\n{}", next.text);
        self.fields.extend(next.fields);
        (self.status, self.error) = (next.status, next.error.or(self.error.take()));
    }

    /// For programs: one object, on one line.
    pub fn json(&self) -> String {
        let mut whole = self.clone();
        whole.set("status", self.status);
        whole.set("status", self.error.as_ref().map(|_| "error"));
        whole.set("error", &self.error);
        Value::Object(whole.fields).to_string()
    }
}

/// `number` with its thousands separated, and `noun` in the right number.
pub fn count(number: impl ToString, noun: &str) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let plural = noun.strip_suffix('y').map_or(format!("{noun}s"), |stem| format!("{stem}ies"));
    format!("{} {}", groups.join(","), if digits == "1" { noun } else { &plural })
}
