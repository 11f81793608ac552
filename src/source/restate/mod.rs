//! States a change to the table as C++ that its author could have written.
//!
//! Say the mended table goes north on 14 views on which the program goes west. At each place where a
//! case could be added (`places`), one run records the values in scope for every view that gets there
//! (`values`, `recorder`). In the branch `w == 2`, the flag `kn` then turns out to hold on just those
//! 14, among the views that any maze reaches (`cases`). So the answer is one line there:
//!
//! ```cpp
//! else if (kn) set_instruction(v, 1, 'N');
//! ```
//!
//! A program that lists its calls has one changed or added instead, and if the cases fit no place, the
//! calls are sent through one small function, which is a place for all of them (`calls`).

mod answers;
mod calls;
mod cases;
mod places;
mod recorder;
#[cfg(test)]
mod tests;
mod values;

pub use calls::renamed_calls;
pub use cases::LeastCover;

use super::code::{Splice, spliced};
use super::edits::Editor;
use super::submission::Submission;
use super::syntax::Syntax;
use crate::control::Control;
use crate::model::{Instruction, Table, View};
use cases::Sheet;
use places::Case;
use rand::seq::IteratorRandom;
use recorder::Recorder;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// With more cases than this, the rules of the change are the shorter way to say it.
const MOST_CASES: usize = 16;
/// With no more than this, a function that all calls go through would not save a line.
const FEW_CASES: usize = 6;
/// How many views that no maze reaches are looked at too, since even there a case must not make a bad call.
const UNREACHED: usize = 3000;

/// What the edited program must set.
pub struct Wish<'a> {
    pub table: &'a Table,
    /// The views on which it must agree with that table. On the others, any lawful answer will do.
    pub reached: &'a BTreeSet<View>,
    /// The lines that may be edited; all, if there are none.
    pub lines: &'a [RangeInclusive<usize>],
}

impl Wish<'_> {
    fn is_met_by(&self, submission: &Submission) -> bool {
        submission.recording.violations == 0
            && submission.table.z_star() <= self.table.z_star()
            && self.reached.iter().all(|&view| submission.table.get(view) == self.table.get(view))
    }
}

/// `submission` with a few more lines, built and run, if such are found that meet `wish`.
pub fn restate(submission: &Submission, wish: &Wish, cover: LeastCover, control: &Control) -> Option<Submission> {
    // New cases cannot take back a bad call, or a colour that is too high.
    if submission.recording.violations > 0 || submission.table.z_star() > wish.table.z_star() {
        return None;
    }
    let in_place = add_cases(submission, wish, cover, control);
    if in_place.as_ref().is_some_and(|found| found.1 <= FEW_CASES) || !wish.lines.is_empty() {
        return in_place.map(|found| found.0);
    }
    let through_one = calls::through_one_function(&submission.code)
        .and_then(|code| Submission::of(code, control).ok())
        .filter(|routed| routed.table == submission.table)
        .and_then(|routed| add_cases(&routed, wish, cover, control))
        .map(|(found, cases)| (found, cases + FEW_CASES));
    in_place.into_iter().chain(through_one).min_by_key(|found| found.1).map(|found| found.0)
}

/// The edited submission, and the number of its new cases.
fn add_cases(
    submission: &Submission,
    wish: &Wish,
    cover: LeastCover,
    control: &Control,
) -> Option<(Submission, usize)> {
    let syntax = Syntax::of(&submission.code.bytes);
    let editor = Editor::of(submission, &syntax, wish.lines, control);
    let wanted: BTreeMap<View, Instruction> =
        wish.reached.iter().filter_map(|&view| Some((view, wish.table.get(view)?))).collect();
    let mut wrong: BTreeSet<View> =
        wanted.keys().copied().filter(|&view| submission.table.get(view) != wish.table.get(view)).collect();
    let corrected = calls::correct_listed(&editor, &wanted, &mut wrong);

    let places = if wrong.is_empty() { Vec::new() } else { places::list(&editor) };
    let others = submission.table.entries().map(|entry| entry.0).chain(View::all(wish.table.z_star()));
    let unreached = others.choose_multiple(&mut control.random(0xca5e), UNREACHED);
    let watched: BTreeSet<View> = wanted.keys().copied().chain(unreached).collect();
    let mut recorder = Recorder::new(submission, places, &watched, control);
    // An answer that is computed may be a bad call on some view that was not looked at. A constant cannot.
    for computed_answers in [true, false] {
        let mut left = wrong.clone();
        let sheet = |place| Sheet::new(place, &wanted, &wrong, wish.table.z_star(), computed_answers);
        let mut sheets: Vec<Sheet> = recorder.recorded().map(sheet).collect();
        let mut cases: BTreeMap<usize, Vec<Case>> = BTreeMap::new();
        let mut count = 0;
        while count < MOST_CASES && !control.stopped() {
            let drafts = control.each(&sheets, |sheet| sheet.best(&left));
            let Some((best, draft)) = cases::most_telling(drafts) else { break };
            if !recorder.takes_cases(sheets[best].place) {
                sheets.remove(best);
                continue;
            }
            let case = sheets[best].settle(draft, &mut left, cover);
            cases.entry(sheets[best].place).or_default().push(case);
            count += 1;
        }
        count += left.len();
        let added = calls::add_listed(&editor, &wanted, &left, &submission.table).filter(|_| count <= MOST_CASES)?;
        let written = cases.iter().map(|(&place, cases)| recorder.written(place, cases, &editor));
        let splices: Vec<Splice> = written.chain(corrected.clone()).chain(added).collect();
        let edited = spliced(&submission.code.bytes, 0, &splices).filter(|_| editor.allows(&splices))?;
        match Submission::of(submission.code.with(edited), control) {
            Ok(built) if wish.is_met_by(&built) => return Some((built, count)),
            _ if cases.values().flatten().all(|case| !case.is_computed) => return None,
            _ => {}
        }
    }
    None
}
