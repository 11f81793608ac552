//! `package`: a problem in the Kattis package format, in its legacy version, which DOMjudge imports too.
//!
//! The problem is interactive, so that a submission never sees the maze. The included grader sends the table to
//! the output validator, which runs the robot and gives the test its subtask's points. A subtask scores its
//! worst test.

mod header;
mod statement;
mod submissions;

pub use submissions::Entry;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::write_file;
use crate::jobs::{ClassTests, TestPlan, test_set};
use crate::model::{Class, Maze, Table, Task};
use crate::sim::{Outcome, run};
use crate::starters;
use crate::verify::Scope;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A problem, and what its submissions earn in it.
pub struct Package {
    files: BTreeMap<PathBuf, Vec<u8>>,
    pub(crate) tests: Vec<ClassTests>,
    pub(crate) entries: Vec<Entry>,
}

/// In YAML as in JSON.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A small maze that shows the task at work: of a few, the one on which the robot comes to the most cells.
fn sample(task: Task, control: &Control) -> Result<Maze> {
    let (class, (rows, columns)) = (task.usual_class(), task.max_size());
    let size = (if class == Class::TwoRow { 2 } else { rows.min(4) }, columns.min(5));
    let mazes = task.random_mazes(class, Some(size), control)?.take(30);
    let merit = |maze: &Maze| (maze.free().count() + 4 <= size.0 * size.1, maze.reachable().count());
    Ok(mazes.max_by_key(merit).expect("mazes never run out"))
}

impl Package {
    /// The problem for `task`, with up to `count` tests in a subtask, which are made to judge the files at `paths`.
    pub fn of(paths: &[PathBuf], task: Task, count: Option<usize>, control: &Control) -> Result<Package> {
        let mut entries = submissions::read(paths, control)?;
        let solution = submissions::solution(&mut entries, task, control)?;
        let tables: Vec<&Table> = entries.iter().filter_map(Entry::table).collect();
        let plan = TestPlan { class: None, mutants: true, count, within: Scope::of(task) };
        let tests = test_set(&tables, &plan, control)?;
        if control.stopped() {
            return Err(Error::Stopped);
        }
        let mut package = Package { files: BTreeMap::new(), tests: Vec::new(), entries: Vec::new() };
        package.add_judge(task, control);
        package.add_group("data/sample", None, &[sample(task, control)?], &solution);
        for (number, group) in (1..).zip(&tests) {
            let folder = format!("data/secret/{number}-{}", group.class);
            package.add_group(&folder, Some(group.class), &group.mazes, &solution);
        }
        for entry in &mut entries {
            package.files.extend(entry.file(task, &tests, control)?);
        }
        Ok(Package { tests, entries, ..package })
    }

    fn add(&mut self, path: impl Into<PathBuf>, text: impl Into<String>) {
        self.files.insert(path.into(), text.into().into_bytes());
    }

    /// All that follows from the task alone.
    fn add_judge(&mut self, task: Task, control: &Control) {
        let (name, total) = (quoted(statement::title(task)), task.full_marks());
        let grading = "grading:\n  show_test_data_groups: true\n";
        let limits = "limits:\n  memory: 2048\n  time_multiplier: 1\n";
        self.add(
            "problem.yaml",
            format!("name: {name}\ntype: scoring\nvalidation: custom interactive score\n{grading}{limits}"),
        );
        self.add("domjudge-problem.ini", format!("timelimit = {}\n", control.time_limit.as_secs_f64()));
        self.add("problem_statement/problem.en.tex", statement::tex(task));
        for (folder, flags) in [("data", "ignore_sample"), ("data/secret", "sum accept_if_any_accepted")] {
            self.add(
                format!("{folder}/testdata.yaml"),
                format!("on_reject: continue\nrange: 0 {total}\ngrader_flags: {flags}\n"),
            );
        }
        let validators = [
            ("input_validators/maze", include_str!("check_maze.cpp")),
            ("output_validators/robot", include_str!("check_robot.cpp")),
        ];
        for (folder, program) in validators {
            self.add(format!("{folder}/validate.cpp"), program);
            self.add(format!("{folder}/maze.h"), include_str!("maze.h"));
            self.add(format!("{folder}/cell.h"), include_str!("cell.h"));
            self.add(format!("{folder}/task.h"), header::of(task));
        }
        for (name, text) in starters::COMPANIONS {
            self.add(format!("attachments/{name}"), text);
            self.add(
                format!("include/cpp/{name}"),
                if name == "grader.cpp" { include_str!("grader.cpp") } else { text },
            );
        }
    }

    /// The tests of a subtask, or without a `class` the sample. An answer is one right final grid, for people to read.
    fn add_group(&mut self, folder: &str, class: Option<Class>, mazes: &[Maze], solution: &Table) {
        let (most, flags) = match class {
            None => (0, String::new()),
            Some(class) => {
                let most = mazes[0].task().points(class, Outcome::Pass, 0);
                (most, format!("input_validator_flags: {class}\noutput_validator_flags: {class}\n"))
            }
        };
        self.add(
            format!("{folder}/testdata.yaml"),
            format!("on_reject: break\nrange: 0 {most}\ngrader_flags: min\n{flags}"),
        );
        for (number, maze) in (1..).zip(mazes) {
            let row =
                |row: &Vec<i8>| row.iter().map(|value| format!("{value:>2}")).collect::<Vec<_>>().join(" ") + "\n";
            self.add(format!("{folder}/{number:03}.in"), maze.to_string());
            self.add(format!("{folder}/{number:03}.ans"), run(solution, maze).grid.iter().map(row).collect::<String>());
        }
    }

    /// Writes the files below `folder`.
    pub fn save(&self, folder: &Path) -> Result<()> {
        for (name, bytes) in &self.files {
            let path = folder.join(name);
            let made = std::fs::create_dir_all(path.parent().unwrap_or(folder));
            made.map_err(|error| Error::file(path.display(), format!("cannot write: {error}")))?;
            write_file(&path, bytes)?;
        }
        Ok(())
    }
}
