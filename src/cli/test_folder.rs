//! The folder that `tests` writes, which the coach may have worked in since the last run.
//!
//! A record in the folder holds each file as it was written. A run replaces only files that are
//! still as recorded, and only of the classes that it is asked for.

use super::Session;
use anyhow::{Context, Result, bail};
use pulisynth::front_end::{beside, write_file};
use pulisynth::{Class, ClassTests, Maze};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub const MATRIX: &str = "matrix.csv";
pub const RECORD: &str = ".written.json";

pub struct TestFolder<'a> {
    path: &'a Path,
    /// The text that each file was written with.
    record: BTreeMap<String, String>,
}

/// The class of a file that is named as a test is, `CLASS-NNN.in`.
fn class_of(name: &str) -> Option<Class> {
    let (class, number) = name.strip_suffix(".in")?.rsplit_once('-')?;
    class.parse().ok().filter(|_| number.len() == 3)
}

/// Without a `p` after the maze, the contest's manager gives all or half, whatever Z\* is.
fn text(maze: &Maze, class: Class) -> String {
    if class == Class::General && maze.task().is_contest() { format!("{maze}p\n") } else { maze.to_string() }
}

impl<'a> TestFolder<'a> {
    pub fn open(path: &'a Path) -> Result<TestFolder<'a>> {
        let file = path.join(RECORD);
        let record = if file.exists() {
            serde_json::from_slice(&std::fs::read(&file)?)
                .with_context(|| format!("{}: this record of earlier tests is damaged; remove it", file.display()))?
        } else {
            // Version 0.1 only listed its tests in the matrix, so whether they were edited is not known.
            let heading = csv::Reader::from_path(path.join(MATRIX)).and_then(|mut reader| reader.headers().cloned());
            let heading = heading.unwrap_or_default();
            heading.iter().filter(|name| class_of(name).is_some()).map(|name| (name.into(), String::new())).collect()
        };
        let folder = TestFolder { path, record };
        if let Some(stranger) = folder.tests()?.iter().find(|name| !folder.record.contains_key(*name)) {
            bail!(
                "{}: this is no test of an earlier run, and would be mistaken for one; rename it, or choose another folder",
                path.join(stranger).display()
            );
        }
        Ok(folder)
    }

    /// The files that are named as tests are, by class and number.
    fn tests(&self) -> Result<Vec<String>> {
        let names =
            std::fs::read_dir(self.path)?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
        let tests: BTreeSet<(u8, String)> = names.filter_map(|name| Some((class_of(&name)? as u8, name))).collect();
        Ok(tests.into_iter().map(|(_, name)| name).collect())
    }

    fn holds(&self, name: &str, text: &str) -> bool {
        std::fs::read(self.path.join(name)).is_ok_and(|bytes| bytes == text.as_bytes())
    }

    fn is_untouched(&self, name: &str) -> bool {
        self.record.get(name).is_some_and(|text| self.holds(name, text))
    }

    fn write(&mut self, files: &[(String, String)]) -> Result<()> {
        // The record goes first, so that a run which is ended leaves no test that the next takes for a stranger.
        self.record.extend(files.iter().cloned());
        write_file(&self.path.join(RECORD), &serde_json::to_vec(&self.record)?)?;
        Ok(files.iter().try_for_each(|(name, text)| write_file(&self.path.join(name), text.as_bytes()))?)
    }

    /// Replaces the untouched tests of one class. Returns the names of the new ones.
    pub fn replace(&mut self, tests: &ClassTests, session: &Session) -> Result<Vec<String>> {
        let earlier = self.tests()?.into_iter().filter(|name| class_of(name) == Some(tests.class));
        let (untouched, kept): (Vec<String>, Vec<String>) = earlier.partition(|name| self.is_untouched(name));
        let mut free =
            (1..1000).map(|number| format!("{}-{number:03}.in", tests.class)).filter(|name| !kept.contains(name));
        let mut files = Vec::new();
        for text in tests.mazes.iter().map(|maze| text(maze, tests.class)) {
            let same = kept.iter().find(|name| self.holds(name, &text)).cloned();
            files.push((same.or_else(|| free.next()).context("a class cannot have over 999 tests")?, text));
        }
        self.write(&files)?;
        let names: Vec<String> = files.into_iter().map(|(name, _)| name).collect();
        for name in untouched.iter().filter(|name| !names.contains(name)) {
            std::fs::remove_file(self.path.join(name))?;
            self.record.remove(name);
        }
        for name in kept.iter().filter(|name| !names.contains(name)) {
            session.warn(&format!("{}: kept, since it may have been edited", self.path.join(name).display()));
        }
        Ok(names)
    }

    /// Every maze of every test in the folder, after its file's name.
    pub fn mazes(&self, session: &Session) -> Result<Vec<(String, Maze)>> {
        let mut all = Vec::new();
        for name in self.tests()? {
            match session.scope.task.read_mazes(&self.path.join(&name), &session.grace()) {
                Ok(mazes) => all.extend(mazes.into_iter().map(|maze| (name.clone(), maze))),
                Err(error) => session.warn(&format!("left out of {MATRIX}: {error}")),
            }
        }
        Ok(all)
    }

    /// An earlier matrix that may have been edited is moved aside.
    pub fn write_matrix(&mut self, matrix: String, session: &Session) -> Result<()> {
        let path = self.path.join(MATRIX);
        if path.exists() && !self.is_untouched(MATRIX) && !self.holds(MATRIX, &matrix) {
            let mut aside: PathBuf = beside(&path, "previous");
            while aside.exists() {
                aside = beside(&aside, "previous");
            }
            std::fs::rename(&path, &aside)?;
            session.warn(&format!("the earlier {MATRIX} may have been edited, and is now {}", aside.display()));
        }
        self.write(&[(MATRIX.into(), matrix)])
    }
}
