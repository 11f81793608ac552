//! Completion: a clean-up phase for a table that earns `partial`, in as few colours as will do.

use super::minimize::{Reduction, minimize, minimize_keeping};
use crate::control::Control;
use crate::document::{Document, Format, Source};
use crate::engine::{Answer, Budget, Clock, Found, Request, Synthesis, role};
use crate::error::Result;
use crate::meter::CORE_SECOND;
use crate::propose::cleanup::Cleanup;
use crate::verify::Scope;

/// The work for giving the input fewer colours before it has a clean-up.
const SHRINKING_THE_INPUT: u64 = 120 * CORE_SECOND;

/// The work for sharing out the colours of one completed table, if another is still to be tried.
const SHARING: u64 = 250 * CORE_SECOND;

/// Receives each verified table, and what was done to get it.
pub type Gain<'a> = &'a mut dyn FnMut(&Found, &str) -> Result<()>;

/// `input` with a clean-up phase in colours of its own.
fn with_cleanup(input: &Document, request: &Request, control: &Control) -> Result<Synthesis> {
    let clock = Clock::new(control);
    let mut search = request.begin("complete", Some(input), &clock)?;
    let mut cleanup = Cleanup::new(input.table(), request.scope.training(600, control), control);
    let result = match search.solve("adding a clean-up", role::CLEAN_UP, &mut cleanup, Budget::Unlimited)? {
        Answer::Solved(found) => {
            let document = input.revised(found.table().clone(), control);
            Synthesis { notes: vec![cleanup.note()], ..found.stated_as(document).into() }
        }
        answer => answer.into(),
    };
    Ok(result.after(&search))
}

/// Adds a clean-up to `input`, and has Z3 share its colours with the input's until Z\* is `enough`.
/// The result is the one with the fewest colours, which may be more.
pub fn complete(
    input: &Document,
    enough: u8,
    format: Option<Format>,
    request: &Request,
    control: &Control,
    gain: Gain,
) -> Result<Synthesis> {
    let part = |name: &str, table: &Document| Request {
        scope: request.scope.clone(),
        checkpoint: request.checkpoint_for(&format!("{name} {}", table.table().fingerprint())),
        ..Request::default()
    };
    let top = |result: &Synthesis| result.answer.as_ref().map_or(u8::MAX, |answer| answer.table().z_star());
    let mut best = with_cleanup(input, &part("completing", input), control)?;
    let Some(direct) = best.found.clone() else { return Ok(best) };
    gain(&direct, "added a clean-up")?;
    let mut starts = vec![best.clone()];

    // The fewer colours the search itself takes, and leaves behind, the fewer the whole does.
    if top(&best) > enough {
        let partial = Request { scope: Scope { partial: true, ..request.scope.clone() }, ..part("shrinking", input) };
        let reduction =
            Reduction { enough: enough.saturating_sub(top(&best) - input.table().z_star()), ..Reduction::default() };
        let search = minimize(input, reduction, &partial, &control.within(SHRINKING_THE_INPUT), &mut |_| Ok(()))?;
        best.effort += search.effort;
        if let Some(smaller) = search.answer.as_ref().filter(|_| top(&search) < input.table().z_star()) {
            let mut completed = with_cleanup(smaller, &part("completing", smaller), control)?;
            best.effort += completed.effort;
            completed.notes = [search.history(), &completed.notes].concat();
            if let Some(answer) = &completed.found {
                gain(answer, "recoloured the search, and added a clean-up")?;
                best = Synthesis { effort: best.effort, ..completed.clone() };
                starts.push(completed);
            }
        }
    }
    let last = starts.len();
    for (left, start) in starts.into_iter().enumerate().rev() {
        let table = start.answer.as_ref().unwrap_or(direct.document());
        let unworded = left + 1 == last
            && matches!(table.source, Source::Entries)
            && format.is_some_and(|format| format != Format::Tbl);
        if top(&best) <= enough && !unworded {
            break;
        }
        let (limits, reduction) = (
            if left == 0 { control.clone() } else { control.within(SHARING) },
            Reduction { enough, format, unworded, ..Reduction::default() },
        );
        let keep = &mut |answer: &Found| gain(answer, "shared the clean-up's colours");
        let shared = minimize_keeping(table, reduction, &part("sharing", table), &limits, keep)?;
        best.effort += shared.effort;
        if top(&shared) < top(&best) + u8::from(unworded) {
            best = Synthesis { effort: best.effort, notes: [&start.notes[..], &shared.notes].concat(), ..shared };
        }
    }
    Ok(best)
}
