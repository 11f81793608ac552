//! What a submission set in one run, as grader.cpp records it.

use crate::model::{Action, EDGE, Instruction, MAX_COLOUR, Table, View};
use std::time::Duration;

/// How the error for a refused call begins.
pub const VIOLATION: &str = "protocol violation";
/// The code of a view on which the protocol was violated.
const SPOILT: u8 = 255;
/// The size of grader.cpp's `Header`.
const HEADER_INTS: usize = 62;
/// The size of the longest record.
pub const MOST_BYTES: u64 = 4 * HEADER_INTS as u64 + 22u64.pow(5);

/// The first call that the grader refuses.
#[derive(Clone, Debug)]
pub struct Violation([i32; 11]);

impl Violation {
    /// The addresses of the call, and of the earlier one for the same view.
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
        format!("{VIOLATION}: {cause}")
    }
}

fn decoded(code: u8) -> Option<Instruction> {
    (1..=120)
        .contains(&code)
        .then(|| Instruction { colour: (code - 1) / 6, action: Action::ALL[(code as usize - 1) % 6] })
}

/// The place of `view` in grader.cpp's arrays.
pub fn index_of(view: View) -> usize {
    view.0.iter().fold(0, |index, &value| index * 22 + (value - EDGE) as usize)
}

/// `answers` as grader.cpp reads them.
pub fn encoded(answers: &[(View, Instruction)]) -> Vec<u8> {
    let mut codes = vec![0; answers.iter().map(|answer| index_of(answer.0) + 1).max().unwrap_or(0)];
    for &(view, instruction) in answers {
        codes[index_of(view)] = 1 + 6 * instruction.colour + instruction.action as u8;
    }
    codes
}

/// What a program set. A view on which it violated the protocol counts as unset.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    radix: usize,
    codes: Vec<u8>,
    /// The calls that the grader refuses. A crash counts as one more.
    pub violations: u32,
    pub first_violation: Option<Violation>,
    /// Whether `program_pulibot` returned.
    pub returned: bool,
    /// After a crash, the addresses on the stack, the innermost first.
    pub frames: Vec<i32>,
    /// The processor time of the run.
    pub time: Duration,
}

impl Recording {
    /// Reads a record. The submission could have written anything there, so nothing in it is trusted.
    pub fn read(record: &[u8], time: Duration) -> Recording {
        let mut recording = Recording { time, ..Recording::default() };
        let Some((header, codes)) = record.split_at_checked(4 * HEADER_INTS) else { return recording };
        let header: Vec<i32> = header.as_chunks::<4>().0.iter().map(|&int| i32::from_ne_bytes(int)).collect();
        let (radix, violations, returned) = (header[0].clamp(3, 22) as usize, header[1], header[2]);
        recording.violations = violations.max(0) as u32;
        recording.first_violation = header[3..14].try_into().ok().filter(|_| violations > 0).map(Violation);
        recording.frames = header[14..].iter().copied().filter(|&address| address > 0).collect();
        if let Some(codes) = codes.get(..radix.pow(5))
            && codes.iter().all(|&code| code <= 120 || code == SPOILT)
        {
            (recording.radix, recording.codes, recording.returned) = (radix, codes.to_vec(), returned == 1);
        }
        recording
    }

    /// How many views the table has room for. A run takes time in proportion.
    pub fn size(&self) -> usize {
        self.codes.len()
    }

    /// Whether both runs made the same calls.
    pub fn is_like(&self, other: &Recording) -> bool {
        (&self.codes, self.violations) == (&other.codes, other.violations)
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
