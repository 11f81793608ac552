//! Work that is split over machines: what each shard leaves behind, and how the parts are joined.

use super::explore::{Discovery, distinct};
use crate::control::{Control, Shard};
use crate::engine::{Checkpoint, Request, Subject};
use crate::error::{Error, Result};
use crate::format::{fetch, store};
use crate::model::{Maze, Table, Task};
use crate::proof::{Certificate, Proof, Sketch, prove};
use crate::sorting::Sort;
use crate::verify::{Scope, Sweep};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// The result of one shard.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// Of an exhaustive check.
    Verify(Sweep),
    /// Of `explore`: the shard, the mazes to pass, the highest colour asked for, and the strategies found.
    Explore(Shard, Scope, Option<u8>, Vec<Discovery>),
}

/// The shards of one job, joined.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// What they come to together, as if one shard had done it all.
    pub whole: Part,
    /// The shards that left no result, or one that is unfinished.
    pub missing: Vec<Shard>,
    /// If every shard of `explore` proved that its part of the tables fails: the proof for them all.
    pub certificate: Option<Certificate>,
}

impl Part {
    fn shard(&self) -> Shard {
        match self {
            Part::Verify(sweep) => sweep.shard,
            Part::Explore(shard, ..) => *shard,
        }
    }

    fn task(&self) -> Task {
        match self {
            Part::Verify(sweep) => sweep.task,
            Part::Explore(_, scope, ..) => scope.task,
        }
    }

    fn same_job(&self, other: &Part) -> bool {
        self.shard().count == other.shard().count
            && match (self, other) {
                (Part::Verify(a), Part::Verify(b)) => {
                    (a.class, a.size, &a.fingerprint) == (b.class, b.size, &b.fingerprint)
                }
                (Part::Explore(_, scope, top, _), Part::Explore(_, other_scope, other_top, _)) => {
                    (scope, top) == (other_scope, other_top)
                }
                _ => false,
            }
    }

    /// Writes the result into `folder`, as `shard-I-of-N.json`.
    pub fn save(&self, folder: &Path) -> Result<()> {
        store(&folder.join(format!("shard-{}-of-{}.json", self.shard().index, self.shard().count)), "shard", self)
    }
}

/// Joins the shards in `paths`, which are their files or folders that hold them.
pub fn merge(paths: &[PathBuf], control: &Control) -> Result<Merged> {
    let mut files = Vec::new();
    for path in paths {
        let is_shard = |file: &PathBuf| {
            file.file_name().and_then(|name| name.to_str()).is_some_and(|name| {
                name.starts_with("shard-") && name.contains("-of-") && name.split('.').skip(1).eq(["json"])
            })
        };
        files.extend(std::fs::read_dir(path).map_or(vec![path.clone()], |folder| {
            folder.flatten().map(|entry| entry.path()).filter(is_shard).collect()
        }));
    }
    files.sort();
    let mut parts: Vec<Part> = Vec::new();
    for file in &files {
        let part: Part = fetch(file, "shard")?;
        if let Some(first) = parts.first().filter(|first| first.task() != part.task()) {
            let (its, other) = (part.task().name(), first.task().name());
            let other = if its == other { "another version of it".into() } else { other };
            return Err(Error::file(
                file.display(),
                format!("this shard is of {its}, and {} of {other}", files[0].display()),
            ));
        }
        if part.shard().to_string().parse::<Shard>().is_err()
            || parts.first().is_some_and(|first| !first.same_job(&part))
        {
            return Err(Error::file(
                file.display(),
                format!("this shard is not of the same job as {}", files[0].display()),
            ));
        }
        parts.push(part);
    }
    let finished =
        |part: &Part| !matches!(part, Part::Verify(sweep) if !sweep.finished && sweep.counterexample.is_none());
    parts.order_by_key(|part| (part.shard().index, !finished(part)));
    parts.dedup_by_key(|part| part.shard().index);
    let mut whole = parts
        .first()
        .cloned()
        .ok_or_else(|| Error::Usage("found no shard files, which are named shard-I-of-N.json".into()))?;
    let all = (1..=whole.shard().count).map(|index| Shard { index, ..whole.shard() });
    let missing: Vec<Shard> =
        all.filter(|&shard| !parts.iter().any(|part| part.shard() == shard && finished(part))).collect();
    for part in parts.into_iter().skip(1) {
        match (&mut whole, part) {
            (Part::Verify(all), Part::Verify(one)) => {
                (all.runs, all.steps, all.counterexample) =
                    (all.runs + one.runs, all.steps + one.steps, all.counterexample.or(one.counterexample))
            }
            (Part::Explore(.., all), Part::Explore(.., more)) => all.extend(more),
            _ => unreachable!("the parts are of one job"),
        }
    }
    match &mut whole {
        Part::Verify(all) => {
            (all.shard, all.finished) = (Shard::default(), missing.is_empty() && all.counterexample.is_none())
        }
        Part::Explore(shard, scope, _, all) => {
            (*shard, *all) = (
                Shard::default(),
                distinct(std::mem::take(all), &Request { scope: scope.clone(), ..Request::default() }, control)?,
            )
        }
    }
    let certificate = if missing.is_empty() { joint_proof(&files, control)? } else { None };
    Ok(Merged { whole, missing, certificate })
}

/// The proof that no table passes the mazes of the certificates beside `files`, if each has one.
fn joint_proof(files: &[PathBuf], control: &Control) -> Result<Option<Certificate>> {
    let paths: Vec<PathBuf> = files.iter().map(|file| file.with_extension("certificate.json")).collect();
    if !paths.iter().all(|path| path.is_file()) {
        return Ok(None);
    }
    let parts = paths.iter().map(|path| Certificate::load(path)).collect::<Result<Vec<_>>>()?;
    let mut mazes: Vec<Maze> = parts.iter().flat_map(|part| part.mazes.clone()).collect();
    mazes.order_by_key(|maze| (maze.bulk(), *maze));
    mazes.dedup();
    let whole = Certificate { sketch: Sketch::Entries(String::new()), mazes, ..parts[0].clone() };
    Ok(prove(whole, control)?.ok().map(Proof::into_certificate))
}

/// Advances `sweep`, or the state of it that `checkpoint` holds, and keeps that up to date.
pub fn sweep_with(
    mut sweep: Sweep,
    table: &Table,
    checkpoint: Option<&Checkpoint>,
    control: &Control,
) -> Result<Sweep> {
    let name = format!(
        "verify up to {}x{}, shard {}, table {}, class {}",
        sweep.size.0, sweep.size.1, sweep.shard, sweep.fingerprint, sweep.class
    );
    let subject = Subject { name, inputs: None, task: sweep.task };
    sweep = checkpoint.map(|checkpoint| checkpoint.load(&subject)).transpose()?.flatten().unwrap_or(sweep);
    sweep.counterexample = sweep.counterexample.and_then(|maze| maze.under(sweep.task));
    let (mut written, mut outcome) = (Instant::now(), Ok(()));
    sweep.advance(table, control, |sweep| {
        if let Some(checkpoint) =
            checkpoint.filter(|checkpoint| written.elapsed() >= checkpoint.interval || control.stopped())
        {
            outcome = checkpoint.write(&subject, sweep);
            written = Instant::now();
        }
        outcome.is_ok()
    });
    outcome.map(|()| sweep)
}
