//! Says why a submission does not build, and whether another judge would build it.

use super::toolchain::Toolchain;
use super::{Failure, Program, Purpose};
use crate::control::Control;
use crate::error::Error;
use crate::source::code::Code;

/// A way in which other judges differ from the contest.
struct Habit {
    flags: &'static [&'static str],
    judges: &'static str,
    /// Whether it could matter, given the source and the compiler's first error. Trying it takes a build.
    may_help: fn(&str, &str) -> bool,
}

const HABITS: [Habit; 4] = [
    Habit {
        flags: &["-DONLINE_JUDGE"],
        judges: "define ONLINE_JUDGE",
        may_help: |source, _| source.contains("ONLINE_JUDGE"),
    },
    Habit {
        flags: &["-include", "robot.h"],
        judges: "put robot.h in front",
        may_help: |_, error| error.contains("set_instruction") || error.contains("vector"),
    },
    Habit { flags: &["-I."], judges: "find <robot.h>", may_help: |source, _| source.contains("<robot.h>") },
    Habit {
        flags: &["-std=gnu++20"],
        judges: "use C++20",
        may_help: |_, error| !error.contains("expected ',' or ';'"),
    },
];

impl Failure {
    /// The error for a failure to build `code` for judging.
    pub fn explained(self, code: &Code, control: &Control) -> Error {
        let printed = match self {
            Failure::Stopped => return Error::Stopped,
            Failure::Ours(cause) => return Error::Machine(cause),
            Failure::Rejected(printed) => printed.replace(|c: char| c.is_control() && c != '\n', " "),
        };
        let (line, cause) = match linker_cause(&printed) {
            Some(cause) => (None, cause),
            None => compiler_cause(&printed),
        };
        let advice = other_judges(code, &cause, control).unwrap_or_default();
        code.error(line, cause.replace("submission.cpp", &code.name) + &advice)
    }
}

/// The first error with what follows it, and its line if that is in the submission.
fn compiler_cause(printed: &str) -> (Option<usize>, String) {
    let first = printed.lines().position(|line| line.contains("error: ")).unwrap_or(0);
    let said: Vec<String> = printed.lines().skip(first).take(12).map(|line| line.chars().take(400).collect()).collect();
    let said = said.join("\n");
    let line = said.strip_prefix("submission.cpp:").and_then(|rest| rest.split(':').next()?.parse().ok());
    let unread = ["Permission denied", "No such file", "file not found"].iter().any(|words| said.contains(words));
    let note = "\nnote: of your files, a build reads only the source and the headers beside it, unless `--unconfined`";
    (line, format!("compile error:\n{said}{}", if unread && said.contains("#include \"") { note } else { "" }))
}

/// What the linker misses or finds twice, without the names of its temporary files.
fn linker_cause(printed: &str) -> Option<String> {
    let failed = printed.contains("ld returned") || printed.contains("linker command failed");
    let marks = ["undefined reference to", "multiple definition of", "relocation truncated"];
    let causes = printed.lines().filter(|_| failed).filter_map(|line| {
        let start = marks.iter().find_map(|mark| line.find(mark))?;
        line[start..].split("; ").next()
    });
    let mut causes: Vec<&str> = causes.collect();
    // A file that includes the grader repeats our grader's own names too, of which its author knows nothing.
    causes.retain(|cause| !cause.starts_with("multiple definition of") || !cause.contains("pulisynth"));
    causes.dedup();
    causes.truncate(4);
    if causes.iter().any(|cause| cause.starts_with("undefined reference to `program_pulibot")) {
        return Some("does not define `void program_pulibot()`".into());
    }
    let mut cause = format!("link error: {}", Some(causes.join("\n")).filter(|all| !all.is_empty())?);
    if cause.contains("definition of `main'") {
        cause += "\nnote: the grader has the `main`, so a submission must not define one";
    } else if cause.contains("reference to `set_instruction(") {
        cause += "\nnote: the grader's is `set_instruction(std::vector<int>, int, char)`; does a macro change `int`?";
    }
    Some(cause)
}

/// The `CXX` with which `code` builds, if the habits of other judges are all that it needs.
fn other_judges(code: &Code, cause: &str, control: &Control) -> Option<String> {
    let source = String::from_utf8_lossy(&code.bytes);
    let mut habits: Vec<&Habit> = HABITS.iter().filter(|habit| (habit.may_help)(&source, cause)).collect();
    let flags = |habits: &[&Habit]| habits.iter().flat_map(|habit| habit.flags).copied().collect::<Vec<&str>>();
    let builds = |habits: &[&Habit]| {
        let flags = [flags(habits), vec!["-O0", "-Wfatal-errors"]].concat();
        !habits.is_empty() && Program::build(code, Purpose::Examining(&flags), control).is_ok()
    };
    if cause.contains("took over") || !builds(&habits) {
        return None;
    }
    for place in (0..habits.len()).rev() {
        let without = [&habits[..place], &habits[place + 1..]].concat();
        if builds(&without) {
            habits = without;
        }
    }
    let judges: Vec<&str> = habits.iter().map(|habit| habit.judges).collect();
    Some(format!(
        "\nhelp: some judges {}, unlike the contest; it builds with CXX=\"{} {}\"",
        judges.join(" and "),
        Toolchain::name(),
        flags(&habits).join(" ")
    ))
}
