//! A repair in the contestant's own C++: by edits of its tokens, or by new cases for a mended table.

use crate::control::Control;
use crate::document::Document;
use crate::engine::{Answer, Budget, Clock, Found, LineEdit, Problem, Request, Synthesis, role};
use crate::error::Result;
use crate::model::{MAX_COLOUR, Maze, Table, View};
use crate::propose::restate::Restater;
use crate::source::{Code, Submission};
use crate::verify::Oracle;
use imara_diff::{Algorithm, Diff, InternedInput};

/// How often new cases may fail a maze before they are given up.
const RESTATING: Budget = Budget::Rounds(8);

/// An edit may write any colour that the submission writes or has a view for. After a crash, those are not known.
pub fn problem(submission: &Submission, request: &Request) -> Problem {
    let mentioned = submission.table.entries().map(|(view, it)| it.colour.max(view.highest().max(1) as u8)).max();
    let top = request.max_colour.or(mentioned.filter(|_| submission.crash.is_none())).unwrap_or(MAX_COLOUR);
    Problem { given: submission.table.clone(), ..Problem::free(request.scope.task, top) }
}

/// How many entries differ from `old`, and how many of those some run read.
pub fn changed(old: &Table, found: &Found) -> (usize, usize) {
    let differs = |view: &View| found.table().get(*view) != old.get(*view);
    let all = View::all(found.table().z_star().max(old.z_star())).filter(differs).count();
    (all, found.verdict().reached.keys().filter(|view| differs(view)).count())
}

/// The result for `found`, which is the source of `input` with some lines changed.
pub fn edited(input: &Document, found: Found) -> Synthesis {
    let sources = input.submission().zip(found.document().submission());
    let edits = sources.map_or(Vec::new(), |(old, new)| line_edits(&old.code, &new.code));
    Synthesis { edits, changed: Some(changed(input.table(), &found)), ..found.into() }
}

/// `mended`, a repair of the table of `input`, as a few new cases or rules in its source. If none are
/// found, it comes back as it is. They differ from it on views that no run reached, so they are checked anew.
pub fn restated(
    input: &Document,
    mended: Synthesis,
    known: &[Maze],
    request: &Request,
    control: &Control,
) -> Result<Synthesis> {
    let Some((submission, answer)) = input.submission().zip(mended.answer.as_ref()) else { return Ok(mended) };
    let (clock, request) = (Clock::new(control), Request { checkpoint: None, ..request.clone() });
    if control.stopped() {
        return Ok(mended);
    }
    let mut search = request.begin("restate", Some(input), &clock)?;
    search.journal.add(known);
    search.announce("writing the change in the source", None);
    let reached = Oracle::new(&request.scope, control).sample(answer.table(), control.settings.check_work / 4).reached;
    let mut restater = Restater::new(
        submission,
        answer.table(),
        input.palette(),
        reached.into_keys().collect(),
        &request.lines,
        search.control,
    );
    restater.follow(&[&request.scope.given(), known].concat());
    let Answer::Solved(found) =
        search.solve("writing the change in the source", role::RESTATE, &mut restater, RESTATING)?
    else {
        return Ok(mended);
    };
    let mut result = edited(input, found.with_method(mended.method));
    result.notes = mended.notes;
    Ok(result)
}

/// How many lines `edits` add or change.
pub fn new_lines(edits: &[LineEdit]) -> usize {
    let new_in = |edit: &LineEdit| edit.new.lines().filter(|line| !edit.old.lines().any(|old| old == *line)).count();
    edits.iter().map(new_in).sum()
}

/// The lines that differ. Lines that are only added or only dropped come with the one above them.
fn line_edits(old: &Code, new: &Code) -> Vec<LineEdit> {
    let lines = [old, new].map(Code::lines);
    let texts = lines.each_ref().map(|lines| lines.join("\n") + "\n");
    let interned = InternedInput::new(texts[0].as_str(), texts[1].as_str());
    let edit = |hunk: imara_diff::Hunk| {
        let is_one_sided = hunk.before.is_empty() || hunk.after.is_empty();
        let (above, below) = match hunk.before.start {
            0 => (0, u32::from(is_one_sided)),
            _ => (u32::from(is_one_sided), 0),
        };
        let [before, after] =
            [hunk.before, hunk.after].map(|it| (it.start - above) as usize..(it.end + below) as usize);
        let line = before.start + 1;
        LineEdit { line, old: lines[0][before].join(old.ending()), new: lines[1][after].join(old.ending()) }
    };
    Diff::compute(Algorithm::Myers, &interned).hunks().map(edit).collect()
}
