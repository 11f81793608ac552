//! One instrumented build that records the values at every place, and tries out each way to answer there.
//!
//! Before `else set_instruction(v, 2, 'W');` it puts, a line each so that an error names the one to drop:
//!
//! ```cpp
//! if (recording && pulisynth_asked(v)) { note(place); note(view);
//!     note(kn);
//! }
//! if (trying == 7 && pulisynth_asked(v)) set_instruction(v, pulisynth_colour, pulisynth_action); else
//! ```

use super::places::{Case, Ending, Place, Side};
use super::values::Value;
use crate::control::Control;
use crate::model::{Action, Instruction, View};
use crate::sorting::Sort;
use crate::source::build::{Failure, Program, Purpose};
use crate::source::code::{Splice, spliced};
use crate::source::edits::{Editor, is_in_block};
use crate::source::recording::index_of;
use crate::source::run::{self, Options, Run};
use crate::source::submission::Submission;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// As in switches.h.
const UNKNOWN: i32 = -30000;
const MOST_BUILDS: usize = 5;
/// The switches: what to record, and which form to try.
const RECORDING: u16 = 0;
const TRYING: u16 = 1;
/// The choices of what to record.
const VARIABLES: u16 = 1;
const EVERYTHING: u16 = 2;

/// The values at one place for one view, each `None` if it could not be read. In a loop, a view has several.
#[derive(Clone)]
pub struct Row {
    pub view: View,
    pub values: Vec<Option<i16>>,
}

pub struct Recorded<'a> {
    pub place: usize,
    pub values: &'a [Value],
    pub rows: &'a [Row],
}

/// What one line of the instrumented source is for, by its number at its place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Line {
    Value(usize),
    Form(usize),
    View,
}

pub struct Recorder<'a> {
    submission: &'a Submission,
    control: &'a Control,
    places: Vec<Place<'a>>,
    program: Option<Program>,
    /// For each watched view, an answer that differs from the submission's.
    others: Vec<(View, Instruction)>,
    rows: Vec<Vec<Row>>,
    /// For each place that has been tried, the first form that works.
    working: BTreeMap<usize, Option<usize>>,
}

/// The choice under `TRYING` for a form.
fn trial(place: usize, form: usize) -> u16 {
    (1 + 64 * place + form) as u16
}

/// The code for a place. Each line ends in a comment that says what it is for.
fn instrumented(number: usize, place: &Place) -> Vec<Splice> {
    let asked = format!("pulisynth_asked({})", place.view);
    let mut text =
        format!("\nif (pulisynth_choice[{RECORDING}] && {asked}) {{ PULISYNTH_ROW({number}) //@ {number} view 0\n");
    for (index, value) in place.values.iter().enumerate() {
        let tests = value.safe_if.iter().flatten().map(|test| format!(" && {test}")).collect::<String>();
        let needed = if value.safe_if.is_some() { EVERYTHING } else { VARIABLES };
        text +=
            &format!("PULISYNTH_NOTE(pulisynth_what >= {needed}{tests}, {}) //@ {number} value {index}\n", value.text);
    }
    text += "}\n";
    // Those that end in `else` come last, so that the old statement is the last branch of them all.
    let mut forms: Vec<_> = place.forms.iter().enumerate().collect();
    forms.order_by_key(|(_, form)| form.ending == Ending::Else);
    for (index, form) in forms {
        let (answer, trial) = (form.answer("pulisynth_colour", "pulisynth_action"), trial(number, index));
        let otherwise = if form.ending == Ending::Else { " else" } else { "" };
        text += &format!(
            "if (pulisynth_choice[{TRYING}] == {trial} && {asked}) {{ {answer} }}{otherwise} //@ {number} form {index}\n"
        );
    }
    let (start, end) = (place.statement.range().start, place.statement.range().end);
    match place.side {
        Side::Before if is_in_block(place.statement) => vec![(start..start, text.into())],
        Side::Before => vec![(start..start, format!("{{{text}").into()), (end..end, "}".into())],
        Side::Else => vec![(end..end, format!(" else {{{text}}}").into())],
        Side::After => vec![(end..end, text.into())],
    }
}

/// The lines of `text` that the compiler's errors name, each with its place.
fn blamed(printed: &str, text: &str) -> BTreeSet<(usize, Line)> {
    let lines: Vec<&str> = text.split('\n').collect();
    let marks = ["error", "required from here", "in expansion of macro"];
    let line = |message: &str| {
        let number: usize = message.split_once("submission.cpp:")?.1.split(':').next()?.parse().ok()?;
        let label: Vec<&str> = lines.get(number.checked_sub(1)?)?.rsplit_once("//@ ")?.1.split(' ').collect();
        let [place, what, index] = label[..] else { return None };
        let (place, index) = (place.parse().ok()?, index.parse().ok()?);
        Some((
            place,
            if what == "value" {
                Line::Value(index)
            } else if what == "form" {
                Line::Form(index)
            } else {
                Line::View
            },
        ))
    };
    printed.lines().filter(|message| marks.iter().any(|mark| message.contains(mark))).filter_map(line).collect()
}

/// Builds `places` into the submission, without whatever in them does not compile.
fn build(submission: &Submission, places: &mut Vec<Place>, control: &Control) -> Option<Program> {
    let code = &submission.live(control).code;
    for _ in 0..MOST_BUILDS {
        // At one offset, what ends a statement comes before what begins the next, and an inner end before an outer.
        let mut order: Vec<(usize, &Place)> = places.iter().enumerate().collect();
        order.order_by_key(|(_, place)| {
            (
                place.statement.range().end,
                place.statement.range().len(),
                place.side != Side::Else,
                place.side == Side::After,
            )
        });
        let splices: Vec<Splice> = order.into_iter().flat_map(|(number, place)| instrumented(number, place)).collect();
        let written = code.with(spliced(&code.bytes, 0, &splices).filter(|_| !places.is_empty())?);
        let printed = match Program::build(&written, Purpose::Trying, control) {
            Ok(program) => return Some(program),
            Err(Failure::Rejected(printed)) => printed,
            Err(_) => return None,
        };
        let blamed = Some(blamed(&printed, &written.lines().join("\n"))).filter(|blamed| !blamed.is_empty())?;
        for &(place, line) in blamed.iter().rev() {
            match line {
                Line::View => places[place].forms.clear(),
                Line::Form(index) if index < places[place].forms.len() => drop(places[place].forms.remove(index)),
                Line::Value(index) => drop(places[place].values.remove(index)),
                Line::Form(_) => {}
            }
        }
        places.retain(|place| !place.forms.is_empty());
    }
    None
}

impl<'a> Recorder<'a> {
    /// Records the values at `places` for the `watched` views.
    pub fn new(
        submission: &'a Submission,
        mut places: Vec<Place<'a>>,
        watched: &BTreeSet<View>,
        control: &'a Control,
    ) -> Recorder<'a> {
        let other = |&view: &View| {
            let old = submission.table.get(view).unwrap_or(Instruction { colour: 0, action: Action::ALL[0] });
            let action = Action::ALL[(old.action as usize + 1) % Action::ALL.len()];
            (view, Instruction { colour: u8::from(old.colour == 0), action })
        };
        let (program, others) = (build(submission, &mut places, control), watched.iter().map(other).collect());
        let rows = places.iter().map(|_| Vec::new()).collect();
        let mut recorder = Recorder { submission, control, places, program, others, rows, working: BTreeMap::new() };
        // One of the author's helpers may crash, or change something, when it is called once more.
        let mut runs = [EVERYTHING, VARIABLES].into_iter().filter_map(|what| recorder.run(RECORDING, what));
        let notes = runs.find(|run| run.recording.is_like(&submission.recording)).map_or(Vec::new(), |run| run.notes);
        let views: FxHashMap<i32, View> = watched.iter().map(|&view| (index_of(view) as i32, view)).collect();
        let mut rest = &notes[..];
        while let [place, view, after @ ..] = rest
            && let Some(count) = recorder.places.get(*place as usize).map(|place| place.values.len())
            && let Some((&view, (values, after))) = views.get(view).zip(after.split_at_checked(count))
        {
            let values = values.iter().map(|&value| (value != UNKNOWN).then_some(value as i16)).collect();
            recorder.rows[*place as usize].push(Row { view, values });
            rest = after;
        }
        recorder
    }

    fn run(&self, switch: u16, choice: u16) -> Option<Run> {
        let (switches, time) = ([(switch, choice)], 10 * self.control.time_limit);
        let options = Options { tolerated: 0, switches: &switches, given: &self.others, ..Options::within(time) };
        self.program.as_ref()?.run(options, self.control).ok().filter(|run| run.ending == run::Ending::Finished)
    }

    pub fn recorded(&self) -> impl Iterator<Item = Recorded<'_>> {
        let all = self.places.iter().zip(&self.rows).enumerate();
        all.map(|(place, (found, rows))| Recorded { place, values: &found.values, rows })
    }

    /// Whether a case at `place` really decides the views that get there, and no others. To see that, each form
    /// is run with another answer for every one of them.
    pub fn takes_cases(&mut self, place: usize) -> bool {
        if !self.working.contains_key(&place) {
            let here: BTreeSet<View> = self.rows[place].iter().map(|row| row.view).collect();
            let mut wanted = self.submission.table.clone();
            for &(view, other) in self.others.iter().filter(|other| here.contains(&other.0)) {
                wanted.set(view, Some(other));
            }
            let works = |&form: &usize| {
                let table = self.run(TRYING, trial(place, form)).map(|run| run.recording.table());
                table.is_some_and(|table| table.entries().eq(wanted.entries()))
            };
            self.working.insert(place, (0..self.places[place].forms.len()).find(works));
        }
        self.working[&place].is_some()
    }

    /// The splice that adds `cases` at a place that takes them.
    pub fn written(&self, place: usize, cases: &[Case], editor: &Editor<'a>) -> Splice {
        let form = self.working[&place].expect("only a place that takes cases gets any");
        self.places[place].written(&self.places[place].forms[form], cases, editor)
    }
}
