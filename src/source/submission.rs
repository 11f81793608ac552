//! A contestant's source, and the table that it sets when it is built and run as in the contest.

use super::build::{Program, Purpose};
use super::code::Code;
use super::examine::{self, Finding};
use super::live::Live;
use super::recording::Recording;
use super::run::{Ending, Options, Run};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::Table;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// How the error for a slow submission begins.
pub const OVER_TIME: &str = "over the time limit";
/// A source with one of these may draw lots, and a single toss of a coin shows only over several runs.
const CHANCE: [&str; 6] = ["rand", "time", "clock", "shuffle", "getpid", "rdtsc"];
const RUNS_WITH_CHANCE: u32 = 16;
/// After the second run, no further one starts once the runs have taken this long.
const RERUNNING: Duration = Duration::from_millis(500);

/// Code that has been built and run.
#[derive(Clone, Debug)]
pub struct Submission {
    pub code: Code,
    pub table: Table,
    pub recording: Recording,
    /// Whether another run set another table.
    pub varies: bool,
    /// How it crashed, if it did. The table is then what it had set before.
    pub crash: Option<String>,
    live: Arc<OnceLock<Live>>,
}

impl Submission {
    /// Builds and **runs** `code`. A crash or a violation of the protocol is no error yet, since an
    /// edit may mend it; both count among the recording's `violations`.
    pub fn of(code: Code, control: &Control) -> Result<Submission> {
        let explained = |failure: super::build::Failure| failure.explained(&code, control);
        let program = Program::build(&code, Purpose::Judging, control).map_err(explained)?;
        // Up to twice the limit, the time is worth knowing: on another machine it might do.
        let options = Options::within(2 * control.time_limit);
        let mut run = program.run(options, control).map_err(explained)?;
        if let (Some(violation), false) = (&run.recording.first_violation, run.recording.returned) {
            return Err(examine::violation(&code, violation, control));
        }
        if let Some(cause) = too_slow(&run, control.time_limit) {
            return Err(code.error(None, cause));
        }
        let text = String::from_utf8_lossy(&code.bytes);
        let runs = if CHANCE.iter().any(|word| text.contains(word)) { RUNS_WITH_CHANCE } else { 2 };
        let mut varies = false;
        for number in 1..runs {
            if varies || run.ending != Ending::Finished || number > 1 && run.recording.time * number > RERUNNING {
                break;
            }
            let again = program.run(Options { clock_shift: number, ..options }, control).map_err(explained)?;
            varies = again.recording.returned && !again.recording.is_like(&run.recording);
            // The contest runs it once for each test, so one bad run is enough.
            if matches!(again.ending, Ending::Crashed(_)) || again.recording.violations > run.recording.violations {
                run = again;
            }
        }
        let Run { ending, mut recording, .. } = run;
        let crash = if let Ending::Crashed(cause) = ending { Some(cause) } else { None };
        recording.violations += u32::from(crash.is_some());
        Ok(Submission { table: recording.table(), code, recording, varies, crash, live: Arc::default() })
    }

    #[cfg(test)]
    pub fn of_text(text: &str) -> Submission {
        Submission::of(Code::new("test.cpp", "-".as_ref(), text.as_bytes()), &Control::default()).unwrap()
    }

    /// The part that runs. For a long file, finding that takes a build.
    pub(super) fn live(&self, control: &Control) -> &Live {
        self.live.get_or_init(|| Live::of(&self.code, &self.recording, self.crash.is_some(), control))
    }

    /// The crash, or the first call that the contest's grader would refuse, with its line.
    pub fn violation(&self, control: &Control) -> Option<Error> {
        match (&self.recording.first_violation, &self.crash) {
            (Some(violation), _) => Some(examine::violation(&self.code, violation, control)),
            (None, Some(cause)) => Some(examine::crash(&self.live(control).code, cause, control)),
            (None, None) => None,
        }
    }

    /// What its author should know, though it set its table.
    pub fn warnings(&self, control: &Control) -> Vec<String> {
        let (name, seconds, limit) = (&self.code.name, self.recording.time, control.time_limit);
        let mut warnings = Vec::new();
        if self.varies {
            warnings.push(format!(
                "{name}: its table differs between runs, so this holds for one random draw, and proves nothing"
            ));
        }
        if 2 * seconds > limit {
            warnings.push(format!(
                "{name}: it took {:.2} s of the {} s allowed, so on a slower machine it may be over the time limit",
                seconds.as_secs_f64(),
                limit.as_secs_f64()
            ));
        }
        warnings
    }

    /// Undefined behaviour that happens to do no harm in this build. Finding it takes a build and a slow run.
    pub fn undefined_behaviour(&self, control: &Control) -> Option<Error> {
        let Finding { line, undefined } = examine::sanitized(&self.live(control).code, control)?;
        let cause = format!("undefined behaviour, so another compiler may give another table: {}", undefined?);
        Some(self.code.error(line, cause))
    }
}

/// Why `run` is over the time limit, if it is.
fn too_slow(run: &Run, limit: Duration) -> Option<String> {
    let [time, limit] = [run.recording.time, limit].map(|time| time.as_secs_f64());
    let over = format!("{OVER_TIME} of {limit} s");
    match run.ending {
        Ending::Stalled => Some(format!("{over}: it waited for 10 s without working; is there a deadlock?")),
        Ending::TimedOut => Some(format!(
            "{over}: it was stopped after {} s; is there an endless loop? `--time-limit` allows more",
            2.0 * limit
        )),
        Ending::Finished if time > limit => {
            Some(format!("{over}: it took {time:.2} s, so on a faster machine it may pass; `--time-limit` allows more"))
        }
        _ => None,
    }
}
