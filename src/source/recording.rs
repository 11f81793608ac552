//! One run of a compiled submission, as grader.cpp records it.

use super::process::{Limits, run_limited};
use crate::control::Control;
use crate::model::{Action, EDGE, Instruction, MAX_COLOUR, Table, View};
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// The code of a view on which the protocol was violated.
const SPOILT: u8 = 255;

/// How to run a program.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub time: Duration,
    /// The processor time after which the run is ended; zero for no limit.
    pub busy: Duration,
    /// The violations after which the run is ended.
    pub tolerated: u32,
    /// Whether to remember where each call came from.
    pub locating: bool,
    /// For an instrumented program: sites, each with the alternative to take.
    pub switches: &'a [(u16, u16)],
}

impl Options<'_> {
    pub const PLAIN: Options<'static> = Options {
        time: Duration::from_secs(10),
        busy: Duration::ZERO,
        tolerated: 20_000_000,
        locating: false,
        switches: &[],
    };
}

/// The first call that the grader refuses.
#[derive(Clone, Debug)]
pub struct Violation([i32; 11]);

impl Violation {
    /// The addresses that the call, and the earlier one for the same view, return to.
    pub fn callers(&self) -> [i32; 2] {
        [self.0[8], self.0[10]]
    }

    /// What is wrong, given the lines of those callers.
    pub fn cause(&self, lines: [Option<usize>; 2]) -> String {
        let (values, colour, letter) = (&self.0[1..6], self.0[6], self.0[7] as u8 as char);
        let [second, first] = lines.map(|line| line.map_or(String::new(), |line| format!(" on line {line}")));
        let cause = if self.0[0] != 5 {
            format!("set_instruction got a view of {} values, not 5", self.0[0])
        } else if !values.iter().all(|value| (EDGE.into()..=MAX_COLOUR.into()).contains(value)) {
            format!("the view {values:?} has a value outside -2..19")
        } else if !(0..=MAX_COLOUR.into()).contains(&colour) {
            format!("the colour {colour}, for the view {values:?}, is outside 0..19")
        } else if let Some((earlier, _)) = decoded(self.0[9] as u8).zip(Action::from_letter(letter)) {
            let view = View(std::array::from_fn(|i| values[i] as i8));
            format!("the view `{view}` is set twice: to `{earlier}`{first}, then to `{colour} {letter}`{second}")
        } else {
            format!("the action {letter:?}, for the view {values:?}, is not one of HWSENT")
        };
        format!("protocol violation: {cause}")
    }
}

fn decoded(code: u8) -> Option<Instruction> {
    (code != 0 && code != SPOILT)
        .then(|| Instruction { colour: (code - 1) / 6, action: Action::ALL[(code as usize - 1) % 6] })
}

/// What a program set. A view on which it violated the protocol counts as unset.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    radix: usize,
    codes: Vec<u8>,
    pub violations: u32,
    pub first_violation: Option<Violation>,
    pub time: Duration,
}

/// Why a run left no table.
pub enum Crash {
    /// What happened, and the violation that came before, if one did.
    Failed(String, Option<Violation>),
    Stopped,
}

impl Recording {
    /// Runs `program` in `folder`.
    pub fn of(program: &Path, folder: &Path, options: Options, control: &Control) -> Result<Recording, Crash> {
        let switches: String = options.switches.iter().map(|(site, choice)| format!(" {site} {choice}")).collect();
        let mut command = Command::new(program);
        command.current_dir(folder).env(
            "PULISYNTH_RUN",
            format!("{} {} {}{switches}", u8::from(options.locating), options.tolerated, options.busy.as_millis()),
        );
        let limits = Limits { time: options.time, memory: 2 << 30, output: 256 << 20 };
        let start = Instant::now();
        let ran = run_limited(&mut command, folder, &limits, control);
        let (status, printed) =
            ran.map_err(|error| Crash::Failed(format!("cannot run the compiled program: {error}"), None))?;
        let time = start.elapsed();
        let take = |name: &str| {
            let bytes = fs::read(folder.join(name)).unwrap_or_default();
            _ = fs::remove_file(folder.join(name));
            bytes
        };
        let ints =
            |bytes: &[u8]| bytes.as_chunks::<4>().0.iter().map(|&int| i32::from_ne_bytes(int)).collect::<Vec<i32>>();
        let first_violation = ints(&take("violation.bin")).try_into().ok().map(Violation);
        let bytes = take("table.bin");
        if let Some((header, codes)) = bytes.split_at_checked(8)
            && let [radix @ 3..=22, violations] = ints(header)[..]
            && codes.len() == (radix as usize).pow(5)
            && codes.iter().all(|&code| code <= 120 || code == SPOILT)
        {
            return Ok(Recording {
                radix: radix as usize,
                codes: codes.to_vec(),
                violations: violations as u32,
                first_violation,
                time,
            });
        }
        let last_words = printed.lines().last().map_or(String::new(), |line| {
            format!("; it last printed: {}", line.chars().filter(|c| !c.is_control()).take(200).collect::<String>())
        });
        let cause = match status.map(|status| (status.signal(), status.code())) {
            None if control.stopped() => return Err(Crash::Stopped),
            None => format!("the program ran for over {} s; is there an endless loop?", options.time.as_secs()),
            Some((Some(libc::SIGXFSZ), _)) => {
                "the program wrote over 256 MiB of output; is there an endless loop?".into()
            }
            _ if printed.contains("bad_alloc") => "the program ran out of memory; the limit is 2 GiB".into(),
            Some((Some(libc::SIGSEGV | libc::SIGBUS), _)) => "the program crashed with a segmentation fault".into(),
            Some((Some(signal), _)) => format!("the program crashed with signal {signal}{last_words}"),
            Some((_, code)) => format!(
                "the program exited with code {} before `program_pulibot` returned; it must not call exit or define main",
                code.unwrap_or(0)
            ),
        };
        Err(Crash::Failed(cause, first_violation))
    }

    /// The codes for the views that begin with these four digits.
    fn row(&self, digits: [usize; 4]) -> &[u8] {
        let start = digits.iter().fold(0, |index, digit| index * self.radix + digit) * self.radix;
        if digits.iter().all(|&digit| digit < self.radix) { &self.codes[start..start + self.radix] } else { &[] }
    }

    pub fn table(&self) -> Table {
        Recording::default().differences(self, 0).filter_map(|(view, it)| Some((view, it?))).collect()
    }

    /// The entries of `other` that differ from these, in order, from the own value `from - 2` on.
    fn differences<'a>(
        &'a self,
        other: &'a Recording,
        from: usize,
    ) -> impl Iterator<Item = (View, Option<Instruction>)> + 'a {
        let radix = self.radix.max(other.radix);
        let rows = (from * radix.pow(3)..radix.pow(4))
            .map(move |row| [3, 2, 1, 0].map(|place| row / radix.pow(place) % radix));
        rows.filter(|&digits| self.row(digits) != other.row(digits)).flat_map(move |digits @ [own, w, s, e]| {
            let [old, new] = [self.row(digits), other.row(digits)];
            (0..radix).filter_map(move |n| {
                let [old, new] = [old, new].map(|row| decoded(row.get(n).copied().unwrap_or(0)));
                (old != new).then(|| (View([own, w, s, e, n].map(|digit| digit as i8 + EDGE)), new))
            })
        })
    }

    /// What turns this table into that of `other`.
    pub fn delta(&self, other: &Recording) -> Delta {
        let entries = self.differences(other, 2).filter(|entry| entry.0.can_occur());
        let highest = other.codes.iter().filter(|&&code| code != SPOILT).max().and_then(|&code| decoded(code));
        Delta { entries: entries.collect(), z_star: highest.map_or(0, |it| it.colour), violations: other.violations }
    }
}

/// What an edit of the source does to the table, on the views that can occur.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Delta {
    /// In order of view; `None` removes the entry.
    pub entries: Vec<(View, Option<Instruction>)>,
    pub z_star: u8,
    pub violations: u32,
}

impl Delta {
    /// The new answer for `view`, if there is a change.
    #[inline]
    pub fn get(&self, view: View) -> Option<Option<Instruction>> {
        self.entries.binary_search_by_key(&view, |entry| entry.0).ok().map(|index| self.entries[index].1)
    }
}
