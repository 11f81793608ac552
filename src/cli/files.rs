//! The files that one command line names, so that nothing it writes lands on another of them.

use anyhow::{Result, bail};
use clap::ArgMatches;
use pulisynth::front_end::{is_same_file, is_stream};
use std::path::{Path, PathBuf};

/// The arguments that name something to write. Every other path is read.
const WRITTEN: [&str; 7] = ["output", "replay", "robot_bin", "counterexample", "emit_smt2", "checkpoint", "report"];

#[derive(Clone, Default)]
pub struct Files {
    command: String,
    /// Each path, after the name of its argument.
    read: Vec<(String, PathBuf)>,
    written: Vec<(String, PathBuf)>,
}

impl Files {
    pub fn of(matches: &ArgMatches) -> Files {
        let Some((command, matches)) = matches.subcommand() else { return Files::default() };
        let mut files = Files { command: command.into(), ..Files::default() };
        for id in matches.ids().map(|id| id.as_str()) {
            let paths = matches.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten();
            if WRITTEN.contains(&id) {
                files.written.extend(paths.filter(|path| !is_stream(path)).map(|path| (id.into(), path.clone())));
            } else {
                files.read.extend(
                    paths.map(|path| {
                        (id.into(), if path == Path::new("-") { "/dev/stdin".into() } else { path.clone() })
                    }),
                );
            }
        }
        files
    }

    /// Whether the answer replaces the table that it is made from.
    pub fn in_place(&self) -> bool {
        let is_table = |path| self.read.iter().any(|(id, table)| id == "table" && is_same_file(path, table));
        self.command != "verify" && self.written.iter().any(|(id, path)| id == "output" && is_table(path))
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.read.iter().any(|read| is_same_file(path, &read.1))
    }

    pub fn names(&self, path: &Path) -> bool {
        self.reads(path) || self.written.iter().any(|written| is_same_file(path, &written.1))
    }

    /// Whether writing `path` for the argument `id` would replace some of `input`.
    fn destroys(&self, id: &str, path: &Path, input: &Path) -> bool {
        let inside = |file: &Path, folder: &Path| {
            file.is_file()
                && file
                    .canonicalize()
                    .is_ok_and(|file| folder.canonicalize().is_ok_and(|folder| file.starts_with(folder)))
        };
        let is_found = input.file_name().is_some_and(|name| name.to_string_lossy().contains("strategy-"));
        match (id, self.command.as_str()) {
            ("output", "explore") => is_found && input.parent().is_some_and(|folder| is_same_file(folder, path)),
            ("output", "merge" | "tests") => false,
            ("output", _) if self.in_place() => false,
            _ => {
                is_same_file(path, input)
                    || inside(path, input) && path.extension().is_none_or(|extension| extension != "html")
            }
        }
    }

    pub fn check(&self) -> Result<()> {
        let flag = |id: &str| format!("--{}", id.replace('_', "-"));
        for (index, (id, path)) in self.written.iter().enumerate() {
            if let Some((_, input)) = self.read.iter().find(|read| self.destroys(id, path, &read.1)) {
                bail!(
                    "{} {} would overwrite the input {}; choose another name",
                    flag(id),
                    path.display(),
                    input.display()
                );
            } else if let Some((other, _)) = self.written[..index].iter().find(|other| is_same_file(path, &other.1)) {
                bail!(
                    "{} and {} are the same file, {}; choose another name for one",
                    flag(other),
                    flag(id),
                    path.display()
                );
            }
        }
        Ok(())
    }
}
