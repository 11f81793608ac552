//! Finds the line of a fault, with a further build that only serves for that.

use super::build::{Program, Purpose};
use super::code::Code;
use super::recording::Violation;
use super::run::{Ending, Options, Run};
use crate::control::Control;
use crate::error::Error;
use std::time::Duration;

/// These builds run many times slower than the contest's.
const TIME: Duration = Duration::from_secs(10);

/// Without `-no-pie` an address would not say where it is in the file.
const LOCATING: [&str; 4] = ["-w", "-g1", "-no-pie", "-fno-optimize-sibling-calls"];
const SANITIZING: [&str; 4] =
    ["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"];
/// A confined program cannot read these from /proc. Aborting lets grader.cpp record the stack.
const SANITIZER_OPTIONS: &str = r#"
extern "C" const char *__asan_default_options() { return "abort_on_error=1:symbolize=0:detect_leaks=0:disable_coredump=0:hard_rss_limit_mb=4096"; }
extern "C" const char *__ubsan_default_options() { return "abort_on_error=1:symbolize=0:disable_coredump=0"; }
"#;

fn located_run(code: &Code, flags: &[&str], options: Options, control: &Control) -> Option<(Program, Run)> {
    let program = Program::build(code, Purpose::Examining(&[&LOCATING, flags].concat()), control).ok()?;
    let run = program.run(Options { locating: true, ..options }, control).ok()?;
    Some((program, run))
}

/// The error for `violation`. Only a build without inlining can say which lines made the calls.
pub fn violation(code: &Code, violation: &Violation, control: &Control) -> Error {
    let located = || {
        let (program, run) = located_run(code, &["-O0"], Options { tolerated: 0, ..Options::within(TIME) }, control)?;
        let violation = run.recording.first_violation?;
        let lines = violation.callers().map(|address| program.line_at(&[address], control));
        Some(code.error(lines[0], violation.cause(lines)))
    };
    located().unwrap_or_else(|| code.error(None, violation.cause([None; 2])))
}

/// The first thing that goes wrong under the sanitizers.
pub struct Finding {
    pub line: Option<usize>,
    /// The undefined behaviour, in words. `None` for a plain crash, such as an exception that nothing catches.
    pub undefined: Option<String>,
}

/// Runs `code` under the address and undefined-behaviour sanitizers, and the library's own checks of indices.
pub fn sanitized(code: &Code, control: &Control) -> Option<Finding> {
    let code = code.with([&code.bytes[..], b"\n", SANITIZER_OPTIONS.as_bytes()].concat());
    let (program, run) =
        located_run(&code, &SANITIZING, Options { sanitized: true, ..Options::within(TIME) }, control)?;
    let Ending::Crashed(_) = run.ending else { return None };
    let named = run
        .printed
        .lines()
        .filter(|line| line.contains(": runtime error: "))
        .find_map(|line| line.strip_prefix("submission.cpp:")?.split(':').next()?.parse().ok());
    let line = named.or_else(|| program.line_at(&run.recording.frames, control));
    Some(Finding { line, undefined: run.printed.lines().find_map(undefined_behaviour) })
}

/// What a line of a sanitizer's report says went wrong.
fn undefined_behaviour(line: &str) -> Option<String> {
    let words = if let Some((_, words)) = line.split_once(": runtime error: ") {
        words
    } else if let Some((_, report)) = line.split_once("ERROR: AddressSanitizer: ") {
        match report.split([' ', ':']).next()? {
            kind if kind.contains("-buffer-") => "an index is outside its array",
            kind if kind.contains("-use-after-") => "it uses something that no longer exists",
            kind => kind,
        }
    } else if line.contains("/c++/") && line.contains("Assertion '") {
        if line.contains("empty()") { "the container is empty" } else { "an index is outside its container" }
    } else {
        return None;
    };
    Some(words.chars().filter(|c| !c.is_control()).take(200).collect())
}

/// The error for a crash, which the contest's build showed as `cause`.
pub fn crash(code: &Code, cause: &str, control: &Control) -> Error {
    let has_place = !["out of memory", "exited with", "256 MiB"].iter().any(|words| cause.contains(words));
    match has_place.then(|| sanitized(code, control)).flatten() {
        Some(Finding { line, undefined: Some(undefined) }) => code.error(line, format!("{cause}: {undefined}")),
        finding => code.error(finding.and_then(|finding| finding.line), cause.into()),
    }
}
