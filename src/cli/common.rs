//! The options that shape a whole invocation.

use anyhow::Context;
use clap::Args;
use pulisynth::{Class, Generator, Heuristic, Task};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args, Clone)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Another job for the robot, in a TOML file [default: the contest's]
    #[arg(long, global = true, value_name = "FILE")]
    pub task: Option<PathBuf>,
    /// open, two-row, tree, monotone or general, or a subtask's number [default: general, or a task's subtasks]
    #[arg(long, global = true, value_name = "C", value_parser = class)]
    pub class: Option<ClassName>,
    /// Count only the class's mazes with at most these rows and columns
    #[arg(long, global = true, value_name = "HxW", value_parser = super::options::size)]
    pub max_size: Option<(usize, usize)>,
    /// In place of a class, the mazes that this command prints when given a seed
    #[arg(long, global = true, value_name = "COMMAND", value_parser = Generator::new, conflicts_with = "class")]
    pub generator: Option<Generator>,
    /// A limit for the whole command [default: 300 in a search, 60 in a hint]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub timeout: Option<Duration>,
    /// With --jobs 1, the same seed gives the same answer
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The threads to use [default: all cores]
    #[arg(long, short, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Build and run C++ with your own rights: it can then read and write your files
    #[arg(long, global = true)]
    pub unconfined: bool,
    /// The processor time that C++ may take to set its table [default: 1, as in the contest]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = time_limit, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// Print no progress and no warnings
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

/// What a number means depends on the task.
#[derive(Clone, Copy)]
pub enum ClassName {
    Named(Class),
    Subtask(usize),
}

impl ClassName {
    pub fn in_task(self, task: Task) -> anyhow::Result<Class> {
        match self {
            ClassName::Named(class) => Ok(class),
            ClassName::Subtask(number) => task
                .classes()
                .get(number - 1)
                .copied()
                .with_context(|| format!("--class {number}: {} has no such subtask", task.name())),
        }
    }
}

fn class(text: &str) -> Result<ClassName, String> {
    let class = text.parse()?;
    Ok(text.parse().map_or(ClassName::Named(class), ClassName::Subtask))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=1e9).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds from 0 to 1e9")
}

fn time_limit(text: &str) -> Result<Duration, &'static str> {
    seconds(text).ok().filter(|time| time.as_millis() > 0).ok_or("expected a number of seconds from 0.001 to 1e9")
}

#[derive(Args)]
pub struct Tuning {
    /// Save everything that Z3 is asked, as an SMT-LIB script
    #[arg(long, value_name = "OUT")]
    pub emit_smt2: Option<PathBuf>,
    /// Switch a heuristic off, to measure what it is worth; may be repeated
    #[arg(long, value_enum, value_name = "HEURISTIC", hide_short_help = true)]
    pub without: Vec<Heuristic>,
}
