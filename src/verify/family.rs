//! The user's own family of mazes, in place of a class.

use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::{maze, read_text};
use crate::model::{Maze, Task};
use crate::source::{Limits, run_limited};
use rand::Rng;
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

/// A source of mazes. Only those that it gives count, so none is shrunk or mutated.
///
/// ```
/// use pulisynth::{Control, Document, Error, Family, Maze, Scope, verify};
///
/// /// Mazes with one obstacle, somewhere in the middle row.
/// struct Pillar;
///
/// impl Family for Pillar {
///     fn name(&self) -> String {
///         "one pillar".into()
///     }
///
///     fn mazes(&self, seed: u64, _: &Control) -> Result<Vec<Maze>, Error> {
///         Ok(Vec::from_iter(Maze::new(3, 9, |row, column| (row, column) != (1, seed as usize % 9))))
///     }
/// }
///
/// let (scope, control) = (Scope::default().of_family(Pillar), Control::default());
/// let rotor = Document::load("rotor", &control)?;
/// assert!(verify(rotor.table(), &scope, false, &control).evidence.is_some());
/// # Ok::<(), Error>(())
/// ```
pub trait Family: Send + Sync {
    /// What reports and checkpoints call it.
    fn name(&self) -> String;

    /// One or more mazes, the same for the same seed. An error ends the work that asked for them.
    fn mazes(&self, seed: u64, control: &Control) -> Result<Vec<Maze>>;
}

/// A program that takes a seed as its last argument, and prints mazes.
#[derive(Clone, Debug)]
pub struct Generator {
    line: String,
    words: Vec<String>,
    task: Task,
}

impl Generator {
    /// `line` is split as a shell would split it, but run without one.
    pub fn new(line: &str) -> Result<Generator> {
        let words = shlex::split(line).filter(|words| !words.is_empty());
        Ok(Generator {
            line: line.into(),
            words: words.ok_or_else(|| Error::Usage(format!("the generator `{line}` is not a command")))?,
            task: Task::CONTEST,
        })
    }

    /// The same, with what it prints read as mazes of `task`.
    pub fn for_task(self, task: Task) -> Generator {
        Generator { task, ..self }
    }
}

impl Family for Generator {
    fn name(&self) -> String {
        self.line.clone()
    }

    fn mazes(&self, seed: u64, control: &Control) -> Result<Vec<Maze>> {
        const LIMITS: Limits = Limits { time: Duration::from_secs(10), memory: u64::MAX, output: 256 << 20 };
        let name = format!("the output of `{} {seed}`", self.line);
        let fail = |cause: String| Error::Usage(format!("the generator `{} {seed}` {}", self.line, cause.trim_end()));
        let unstarted = |error: std::io::Error| fail(format!("cannot be started: {error}"));
        let folder = tempfile::tempdir().map_err(unstarted)?;
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).arg(seed.to_string());
        match run_limited(&mut command, folder.path(), &LIMITS, control).map_err(unstarted)? {
            (Some(status), _) if status.success() => {}
            (Some(status), printed) => {
                return Err(fail(format!("failed, with {status}\n{}", printed.chars().take(2000).collect::<String>())));
            }
            (None, _) if control.stopped() => return Err(Error::Stopped),
            (None, _) => return Err(fail("did not end within 10 s".into())),
        }
        let text = read_text(&folder.path().join("stdout.txt"))
            .map_err(|_| fail("printed something that is not text".into()))?;
        maze::parse(&name, &text, self.task, &Control { warner: None, ..control.clone() })
    }
}

/// A family, and what has come of asking it.
#[derive(Clone)]
pub struct Supply {
    pub family: Arc<dyn Family>,
    /// The mazes of it that searches have been given.
    known: Arc<Mutex<BTreeSet<Maze>>>,
    /// What it gave for the seeds of the training mazes, which every search asks for again.
    kept: Arc<Mutex<BTreeMap<u64, Vec<Maze>>>>,
    /// The mazes that tables are scored on, drawn once so that a class is graded alike.
    pub(super) sample: Arc<OnceLock<Option<Vec<Maze>>>>,
    warned: Arc<AtomicBool>,
    failure: Arc<OnceLock<String>>,
}

impl std::fmt::Debug for Supply {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.family.name())
    }
}

impl PartialEq for Supply {
    fn eq(&self, other: &Supply) -> bool {
        self.family.name() == other.family.name()
    }
}

impl Supply {
    pub fn new(family: Arc<dyn Family>) -> Supply {
        Supply {
            family,
            known: Arc::default(),
            kept: Arc::default(),
            sample: Arc::default(),
            warned: Arc::default(),
            failure: Arc::default(),
        }
    }

    /// What the family gives for `calls` fresh seeds. `None` if it failed or was stopped.
    /// With `keep`, it is not asked for those seeds again.
    pub fn draw(&self, calls: usize, keep: bool, random: &mut impl Rng, control: &Control) -> Option<Vec<Maze>> {
        // Any language can read such a seed as an `int`.
        let seeds: Vec<u64> = (0..calls).map(|_| random.random_range(0..1 << 31)).collect();
        let drawn = control.each(&seeds, |&seed| {
            self.failure().ok()?;
            let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
            let known = kept().get(&seed).cloned();
            let cause = match known.map_or_else(|| self.family.mazes(seed, control), Ok) {
                Ok(mazes) if !mazes.is_empty() => {
                    kept().extend(keep.then(|| (seed, mazes.clone())));
                    return Some(mazes);
                }
                Ok(_) => format!("the family `{}` gave no maze for the seed {seed}", self.family.name()),
                Err(Error::Stopped) => return None,
                Err(error) => error.to_string(),
            };
            self.failure.get_or_init(|| cause);
            None
        });
        Some(drawn.into_iter().collect::<Option<Vec<_>>>()?.concat())
    }

    /// True the first time that it is asked.
    pub fn is_first_warning(&self) -> bool {
        !self.warned.swap(true, Ordering::Relaxed)
    }

    pub fn failure(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(Error::Usage(cause.clone())))
    }

    pub fn note(&self, mazes: &[Maze]) {
        self.known.lock().unwrap_or_else(PoisonError::into_inner).extend(mazes);
    }

    pub fn knows(&self, maze: &Maze) -> bool {
        self.known.lock().unwrap_or_else(PoisonError::into_inner).contains(maze)
    }
}
