//! The options that several commands share, and what they come to once checked.

use super::Session;
use super::test_folder::{MATRIX, RECORD};
use anyhow::{Result, bail};
use clap::Args;
use pulisynth::front_end::{beside, check_writable, is_stream};
use pulisynth::{Checkpoint, Maze, Scope};
use std::path::{Path, PathBuf};

pub fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (2..=15).contains(side));
    text.split_once(['x', 'X', '×'])
        .and_then(|(height, width)| side(height).zip(side(width)))
        .ok_or("expected rows and columns from 2 to 15, as in 5x6")
}

pub fn colour() -> clap::builder::RangedI64ValueParser<u8> {
    clap::value_parser!(u8).range(0..=19)
}

/// Makes `folder` if need be, and fails now if nothing could be written into it.
pub fn prepare_folder(folder: &Path) -> Result<()> {
    if is_stream(folder) {
        bail!("{}: this command writes several files, so it needs a folder", folder.display());
    } else if let Err(error) = std::fs::create_dir_all(folder) {
        bail!("{}: cannot make this folder: {error}", folder.display());
    }
    Ok(check_writable(&folder.join("strategy"))?)
}

/// Where only given mazes count, a class and a size say what those must be.
pub fn check_fit(file: &Path, mazes: &[Maze], session: &Session) -> Result<()> {
    let (scope, class) = (&session.scope, session.class.unwrap_or_default());
    let (rows, columns) = scope.max_size.unwrap_or((usize::MAX, usize::MAX));
    let fits = |maze: &Maze| class.contains(maze) && maze.height() <= rows && maze.width() <= columns;
    match mazes.iter().position(|maze| !fits(maze)) {
        Some(place) => bail!("{}: maze {} is not in {}", file.display(), place + 1, scope.name()),
        None => Ok(()),
    }
}

#[derive(Args)]
pub struct Mazes {
    /// Mazes to pass besides the class's: files, or folders of .in and .txt files; may be repeated
    #[arg(long = "maze", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Count only those mazes; they must fit any --class and --max-size
    #[arg(long, requires = "files", conflicts_with = "generator")]
    only: bool,
}

impl Mazes {
    /// Without `--class`, every subtask counts.
    pub fn scope(&self, session: &Session) -> Result<Scope> {
        let scope = self.scope_of_one_class(session)?;
        Ok(if session.class.is_none() { scope.with_other_subtasks() } else { scope })
    }

    pub fn scope_of_one_class(&self, session: &Session) -> Result<Scope> {
        self.read(session, self.only)
    }

    /// For `score`, where a class picks a subtask, in which only its own mazes count.
    pub fn scope_of_any_class(&self, session: &Session) -> Result<Scope> {
        self.read(session, self.only && session.scope.max_size.is_some())
    }

    fn read(&self, session: &Session, must_fit: bool) -> Result<Scope> {
        let mut scope = session.scope.clone();
        scope.only = self.only;
        for file in &self.files {
            let is_test = |path: &PathBuf| {
                path.extension().is_some_and(|extension| {
                    extension.eq_ignore_ascii_case("in") || extension.eq_ignore_ascii_case("txt")
                })
            };
            let listed = file.read_dir().map(|folder| folder.flatten().map(|entry| entry.path()).partition(is_test));
            let (mut inside, others): (Vec<PathBuf>, Vec<PathBuf>) = listed.unwrap_or((vec![file.clone()], Vec::new()));
            // `tests` leaves these beside the mazes.
            let names = others
                .iter()
                .filter_map(|path| path.file_name()?.to_str())
                .filter(|name| ![MATRIX, RECORD].contains(name));
            let mut skipped: Vec<&str> = names.collect();
            skipped.sort_unstable();
            if !skipped.is_empty() {
                let more = if skipped.len() > 10 { ", and more" } else { "" };
                skipped.truncate(10);
                session.warn(&format!(
                    "{}: skipped, as no .in or .txt file: {}{more}",
                    file.display(),
                    skipped.join(", ")
                ));
            }
            inside.sort();
            if inside.is_empty() {
                bail!("{}: this folder holds no .in or .txt file", file.display());
            }
            for file in inside {
                let mazes = session.read_mazes(&file)?;
                if must_fit {
                    check_fit(&file, &mazes, session)?;
                }
                scope.mazes.extend(mazes);
            }
        }
        Ok(scope)
    }
}

#[derive(Args)]
pub struct Resuming {
    /// Where to keep the state of a long run [default: beside the output]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Go on from that state
    #[arg(long)]
    resume: bool,
}

impl Resuming {
    pub fn is_given(&self) -> bool {
        self.resume || self.checkpoint.is_some()
    }

    pub fn checkpoint(&self, default: Option<PathBuf>, session: &Session) -> Result<Option<Checkpoint>> {
        let Some(path) = self.checkpoint.clone().or(default) else {
            return if self.resume { bail!("--resume needs --checkpoint FILE here") } else { Ok(None) };
        };
        check_writable(&path)?;
        if is_stream(&path) {
            bail!("{}: a checkpoint must be a file", path.display());
        } else if self.checkpoint.is_none() && session.files.names(&path) {
            bail!("{}: the checkpoint goes there; choose another name, or give --checkpoint", path.display());
        }
        if path.is_file() && !self.resume {
            let aside = beside(&path, "previous");
            std::fs::rename(&path, &aside)?;
            session.warn(&format!(
                "starting afresh; the earlier checkpoint is now {}, and --resume would have gone on from it",
                aside.display()
            ));
        }
        let mut checkpoint = Checkpoint::new(path, self.resume);
        checkpoint.in_place = session.files.in_place();
        if let Some(words) = session.last_words().as_mut() {
            words.checkpoint = Some(checkpoint.clone());
        }
        Ok(Some(checkpoint))
    }
}
