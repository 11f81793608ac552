//! Every flag that a command accepts must act, so a common option is refused where it has no use.
//!
//! `--timeout`, `--jobs`, `--seed`, `--quiet` and `--json` are promises that every command keeps.

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

/// The options that say which mazes count, and those that say how C++ is run.
const MAZES: &[&str] = &["class", "max_size", "generator"];
const CPP: &[&str] = &["unconfined", "time_limit"];

/// The options that `command` has no use for.
fn idle(command: &str) -> Vec<&'static str> {
    match command {
        "run" => vec!["generator"],
        "improve" => vec!["max_size", "generator"],
        "explore" => vec!["no_prior"],
        "check" => vec!["max_size", "generator"],
        "maze" => CPP.to_vec(),
        "package" => MAZES.to_vec(),
        "merge" => [MAZES, CPP].concat(),
        "route" | "clean" | "completions" | "new" => [MAZES, CPP, &["task"]].concat(),
        _ => Vec::new(),
    }
}

/// Leaves the idle options out of each command's help.
pub fn hide_idle(all: Command) -> Command {
    let common: Vec<clap::Arg> = all.get_arguments().cloned().collect();
    all.mut_subcommands(|command| {
        let idle = idle(command.get_name());
        let is_idle = |option: &clap::Arg| idle.contains(&option.get_id().as_str());
        // A command's own copy of a common option takes that one's place.
        let copies = common.iter().filter(|option| is_idle(option)).cloned();
        command.args(copies).mut_args(|option| if is_idle(&option) { option.hide(true) } else { option })
    })
}

pub fn refuse_idle(matches: &ArgMatches) -> Result<(), clap::Error> {
    let Some((command, matches)) = matches.subcommand() else { return Ok(()) };
    let is_given = |id: &&str| matches.value_source(id) == Some(ValueSource::CommandLine);
    let Some(id) = idle(command).into_iter().find(is_given) else { return Ok(()) };
    let hint = if command == "improve" { "; it is about whole subtasks, so use `repair` or `minimize`" } else { "" };
    let cause = format!("`{command}` has no use for --{}{hint}\n", id.replace('_', "-"));
    Err(clap::Error::raw(ErrorKind::ArgumentConflict, cause))
}
