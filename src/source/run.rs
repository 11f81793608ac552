//! One run of a built submission, confined, and how it ended.

use super::build::{Failure, Program, scratch};
use super::confine::{Cage, Inmate};
use super::process::{Ended, Launch, Limits, memory_file, part_of};
use super::recording::{MOST_BYTES, Recording, encoded};
use crate::control::Control;
use crate::meter::CORE_SECOND;
use crate::model::{Instruction, View};
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

/// The contest's limit on memory.
const MEMORY: u64 = 2 << 30;
/// How grader.cpp exits after more violations than it may tolerate.
const TOO_MANY_VIOLATIONS: i32 = 121;

/// Where in its record grader.cpp has the answers that it is given, and the numbers that are noted.
const GIVEN_AT: u64 = 6 << 20;
const NOTES_AT: u64 = 12 << 20;

/// The work of starting a program, and of each view that it goes through.
const STARTING: u64 = CORE_SECOND / 100;
const A_VIEW: u64 = 6;

/// How to run a program.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The processor time after which the run is ended.
    pub time: Duration,
    /// How much longer it may sleep.
    pub idle: Duration,
    /// The violations after which the run is ended.
    pub tolerated: u32,
    /// Whether to remember where each call, and a crash, came from.
    pub locating: bool,
    /// Whether it has the address sanitizer, which reserves terabytes and keeps its own limit on memory.
    pub sanitized: bool,
    /// The seconds by which `time()` is ahead.
    pub clock_shift: u32,
    /// For an instrumented program: sites, each with the alternative to take.
    pub switches: &'a [(u16, u16)],
    /// The answers that an instrumented program may ask for.
    pub given: &'a [(View, Instruction)],
}

impl Options<'_> {
    pub fn within(time: Duration) -> Options<'static> {
        Options {
            time,
            idle: Duration::from_secs(10),
            tolerated: 20_000_000,
            locating: false,
            sanitized: false,
            clock_shift: 0,
            switches: &[],
            given: &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// `program_pulibot` returned, and the program then ended well.
    Finished,
    /// It made more bad calls than were tolerated.
    Violated,
    /// It used up its processor time.
    TimedOut,
    /// It waited for something that never came.
    Stalled,
    /// With what happened, in words.
    Crashed(String),
}

pub struct Run {
    pub ending: Ending,
    /// After a crash, what was set before it.
    pub recording: Recording,
    /// Its standard error.
    pub printed: String,
    /// What an instrumented program noted.
    pub notes: Vec<i32>,
}

impl Program {
    /// Runs in a temporary folder of its own.
    pub fn run(&self, options: Options, control: &Control) -> Result<Run, Failure> {
        let unstartable = |error| Failure::Ours(format!("cannot run the compiled program: {error}"));
        let (folder, record) = (scratch()?, memory_file().map_err(unstartable)?);
        record.write_all_at(&encoded(options.given), GIVEN_AT).map_err(unstartable)?;
        let mut command = Command::new(self.path());
        let mut cage = None;
        if !control.unconfined {
            let readable = [self.files(), ["/dev/urandom", "/dev/random", "/dev/zero"].map(PathBuf::from).into()];
            cage = Some(Cage::new(Inmate::Submission, folder.path(), &readable.concat()).map_err(Failure::Ours)?);
            // The user's variables may hold secrets.
            command.env_clear().envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)));
        }
        let Options { time, tolerated, locating, clock_shift, .. } = options;
        let switches: String = options.switches.iter().map(|(site, choice)| format!(" {site} {choice}")).collect();
        let (descriptor, locating, milliseconds) = (record.as_raw_fd(), u8::from(locating), time.as_millis().max(1));
        command.env(
            "PULISYNTH_RUN",
            format!("{descriptor} {locating} {tolerated} {clock_shift} {milliseconds}{switches}"),
        );
        command.current_dir(folder.path()).env("TMPDIR", folder.path()).stdout(Stdio::null());
        let memory = if options.sanitized { u64::MAX } else { MEMORY };
        let limits = Limits { time: time + options.idle, memory, output: 256 << 20 };
        let launch = Launch { limits, processor: Some(time), cage, shared: Some(&record) };
        let ended = launch.run(&mut command, control).map_err(unstartable)?;
        let recording = Recording::read(&part_of(&record, 0, MOST_BYTES).map_err(unstartable)?, ended.processor);
        control.meter.spend(STARTING + A_VIEW * recording.size() as u64);
        if ended.status.is_none() && control.stopped() {
            return Err(Failure::Stopped);
        }
        if ended.printed.contains("error while loading shared libraries") && !recording.returned {
            return Err(unstartable(std::io::Error::other(ended.printed.lines().next().unwrap_or_default())));
        }
        let notes = part_of(&record, NOTES_AT, u64::MAX).map_err(unstartable)?;
        let notes = notes.as_chunks::<4>().0.iter().map(|&int| i32::from_ne_bytes(int)).collect();
        Ok(Run { notes, ending: ending(&ended, &recording, time), recording, printed: ended.printed })
    }
}

fn ending(ended: &Ended, recording: &Recording, time: Duration) -> Ending {
    let Some(status) = ended.status else {
        return if ended.processor >= time { Ending::TimedOut } else { Ending::Stalled };
    };
    let last_words = ended.printed.lines().last().map_or(String::new(), |line| {
        let line: String = line.trim().chars().filter(|c| !c.is_control()).take(200).collect();
        format!("; it last printed: {line}")
    });
    let when = if recording.returned { " after `program_pulibot` returned" } else { "" };
    Ending::Crashed(match (status.signal(), status.code()) {
        (_, Some(0)) if recording.returned => return Ending::Finished,
        (_, Some(TOO_MANY_VIOLATIONS)) if recording.violations > 0 => return Ending::Violated,
        (Some(libc::SIGPROF | libc::SIGXCPU), _) => return Ending::TimedOut,
        (Some(libc::SIGKILL), _) if ended.processor >= time => return Ending::TimedOut,
        (Some(libc::SIGXFSZ), _) => "the program wrote over 256 MiB of output; is there an endless loop?".into(),
        _ if ended.printed.contains("bad_alloc") => "the program ran out of memory; the limit is 2 GiB".into(),
        (Some(libc::SIGSEGV | libc::SIGBUS), _) => format!("the program crashed with a segmentation fault{when}"),
        (Some(libc::SIGFPE), _) => format!("the program crashed on a division by zero{when}"),
        (Some(signal), _) => format!("the program crashed with signal {signal}{when}{last_words}"),
        (_, code) if recording.returned => format!("the program exited with code {}{when}", code.unwrap_or(0)),
        (_, code) => format!(
            "the program exited with code {} before `program_pulibot` returned; it must not call exit",
            code.unwrap_or(0)
        ),
    })
}
