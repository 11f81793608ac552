//! What the benchmarks share: tables, fresh mazes, a folder, and timed runs of other programs.

use anyhow::{Context, Result};
use pulisynth::{Class, Control, Document, Maze, Scope, Table, View, random_mazes, verify};
use rand::{Rng, SeedableRng, rngs::StdRng};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

pub const BUILT_IN: [&str; 3] = ["bfs", "rotor", "prune"];

pub type Run = fn(&mut Bench) -> Result<()>;

pub struct Bench {
    pub seed: u64,
    pub random: StdRng,
    folder: tempfile::TempDir,
}

/// A finished or stopped program.
pub struct Timed {
    /// `None` if it was stopped at the limit.
    pub code: Option<i32>,
    pub seconds: f64,
    pub megabytes: f64,
    pub output: String,
}

impl Timed {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.output).unwrap_or_default()
    }
}

/// A number from the environment.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(default)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

pub fn load(name: impl AsRef<std::path::Path>) -> Result<Table> {
    Ok(Document::load(name, &Control::default())?.table().clone())
}

pub fn scope(mazes: &[Maze]) -> Scope {
    let mut scope = Scope::default();
    (scope.mazes, scope.only) = (mazes.to_vec(), true);
    scope
}

pub fn passes(table: &Table, mazes: &[Maze]) -> bool {
    verify(table, &scope(mazes), false, &Control::default()).evidence.is_some()
}

/// The views that `table` reads on `mazes`.
pub fn reached(table: &Table, mazes: &[Maze]) -> BTreeSet<View> {
    let plain = crate::plain::Plain::new(table);
    let mut views = BTreeSet::new();
    for maze in mazes {
        views.extend(plain.views(maze));
    }
    views
}

impl Bench {
    pub fn new() -> Result<Bench> {
        let seed = setting("SEED", rand::rng().random::<u32>().into());
        Ok(Bench { seed, random: StdRng::seed_from_u64(seed), folder: tempfile::tempdir()? })
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    pub fn mazes(&mut self, class: Class, size: Option<(usize, usize)>, count: usize) -> Result<Vec<Maze>> {
        let mut control = Control::default();
        control.seed = self.random.random();
        Ok(random_mazes(class, size, &control)?.take(count).collect())
    }

    pub fn write(&self, name: &str, text: &str) -> Result<String> {
        fs::write(self.path(name), text)?;
        Ok(self.path(name))
    }

    pub fn write_mazes(&self, mazes: &[Maze]) -> Result<String> {
        self.write("mazes.txt", &mazes.iter().map(Maze::to_string).collect::<String>())
    }

    pub fn write_table(&self, table: &Table) -> Result<String> {
        Document::from(table.clone()).save(self.path("input.tbl"), &Control::default())?;
        Ok(self.path("input.tbl"))
    }

    /// The built-in strategies, and those tables in the folder `CASES` that pass every maze tried.
    pub fn correct_tables(&mut self) -> Result<Vec<(String, Table)>> {
        let folder = std::env::var("CASES")
            .ok()
            .map(|folder| fs::read_dir(&folder).with_context(|| format!("CASES={folder}")))
            .transpose()?;
        let mut paths: Vec<PathBuf> = folder.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        let mazes = self.mazes(Class::General, None, 5000)?;
        let mut tables = Vec::new();
        for path in BUILT_IN.map(PathBuf::from).into_iter().chain(paths) {
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .split('.')
                .next()
                .unwrap_or_default()
                .to_string();
            tables.extend(Some((name, load(&path)?)).filter(|(_, table)| passes(table, &mazes)));
        }
        Ok(tables)
    }

    /// Runs a program for at most `limit` seconds, watching its memory.
    pub fn time(&self, program: &str, arguments: &[&str], limit: f64) -> Result<Timed> {
        let log = self.path(&format!("{}.log", program.replace('/', "-")));
        let start = Instant::now();
        let mut child = Command::new(program)
            .args(arguments)
            .stdout(File::create(&log)?)
            .spawn()
            .with_context(|| format!("cannot start {program}"))?;
        let (mut code, mut megabytes) = (None, 0.0f64);
        while code.is_none() && start.elapsed().as_secs_f64() < limit {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let peak = status
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok());
            megabytes = megabytes.max(peak.unwrap_or(0.0) / 1024.0);
            code = child
                .wait_timeout(Duration::from_millis(2) + start.elapsed() / 20)?
                .map(|status| status.code().unwrap_or(-1));
        }
        let seconds = start.elapsed().as_secs_f64();
        if code.is_none() {
            child.kill()?;
            child.wait()?;
        }
        Ok(Timed { code, seconds, megabytes, output: fs::read_to_string(log)? })
    }

    /// Runs pulisynth with `--json`.
    pub fn ours(&self, arguments: &[&str], limit: f64) -> Result<Timed> {
        self.time(env!("CARGO_BIN_EXE_pulisynth"), &[arguments, &["--json", "--quiet"]].concat(), limit)
    }

    /// Runs a search, and returns its answer if there is one and it passes `mazes`.
    pub fn search(&self, arguments: &[&str], limit: u64, mazes: &[Maze]) -> Result<(Timed, Option<Table>)> {
        let output = self.path("answer.tbl");
        let timeout = limit.to_string();
        let timed = self.ours(&[arguments, &["-o", &output, "--timeout", &timeout]].concat(), limit as f64 + 3.0)?;
        let answer = (timed.code == Some(0)).then(|| load(&output)).transpose()?;
        Ok((timed, answer.filter(|answer| passes(answer, mazes))))
    }
}
