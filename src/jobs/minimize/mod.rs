//! `minimize`: the same strategy in fewer colours, rules or steps.

mod afresh;
mod colours;
mod descent;
mod merging;
mod shorter;

pub use descent::{Objective, Reduction};

use super::keeping::keeping_subtasks;
use crate::control::Control;
use crate::document::Document;
use crate::engine::{Clock, Found, Request, Search, Status, Synthesis, method};
use crate::error::{Error, Result};
use crate::model::Table;
use crate::verify::Finding;
use descent::{Descent, Keep, Saved};

/// Improves `input`. `keep` is given each verified gain at once.
///
/// A table that fails the request's mazes is refused, unless it is merely too slow and a new table
/// with fewer colours turns up.
pub fn minimize(
    input: &Document,
    reduction: Reduction,
    request: &Request,
    control: &Control,
    keep: &mut dyn FnMut(&Document) -> Result<()>,
) -> Result<Synthesis> {
    minimize_keeping(input, reduction, request, control, &mut |found| keep(found.document()))
}

/// The same, for a job that needs to know what each gain's check showed.
pub fn minimize_keeping(
    input: &Document,
    reduction: Reduction,
    request: &Request,
    control: &Control,
    keep: Keep,
) -> Result<Synthesis> {
    let result = descend(input, reduction, request, control, keep)?;
    let top = result.answer.as_ref().map_or(0, |answer| answer.table().z_star());
    keeping_subtasks(input, result, request, control, |wider, control| match reduction.objective {
        Objective::Colours => colours::recoloured(input, top, wider, control),
        _ => Ok(Synthesis::default()),
    })
}

fn descend(
    input: &Document,
    reduction: Reduction,
    request: &Request,
    control: &Control,
    keep: Keep,
) -> Result<Synthesis> {
    if input.holes() > 0 {
        return Err(Error::Usage("the table has holes; `fill` them first".into()));
    }
    let clock = Clock::new(control);
    let mut search = request.begin(&format!("minimize {:?}", reduction.objective), Some(input), &clock)?;
    let (mut saved, mut notes) = (None, Vec::new());
    if let Ok(gains) = serde_json::from_value::<Saved>(search.journal.gains().clone()) {
        (saved, notes) = (Some(gains.best.document(input, control)?), gains.notes);
    }
    search.oracle.quota.failures = 64;
    // A counterexample to some later try can show that the best table fails. The search then starts again.
    loop {
        search.announce("checking the input", None);
        let (resumed, mut flaw) = (saved.is_some(), None);
        let start = saved.take().unwrap_or_else(|| input.clone());
        search.limit_colours(start.table().z_star());
        let best = match check(start.table(), &mut search) {
            Finding::Stopped => return Ok(Synthesis::default().after(&search)),
            Finding::Passed(verified) => Found::new(*verified, method::GIVEN).stated_as(start),
            Finding::Failed(_) if resumed => {
                notes.clear();
                continue;
            }
            Finding::Failed(verdict) => {
                search.journal.add(&verdict.counterexamples);
                flaw = verdict.counterexamples.first().copied();
                let Some((found, why)) = afresh::instead_of_slow(input.table(), reduction, request, &mut search)?
                else {
                    return Ok(Synthesis { status: Status::Failed, counterexample: flaw, ..Synthesis::default() }
                        .after(&search));
                };
                keep(&found)?;
                notes = why;
                found
            }
        };
        let mut descent = Descent {
            search: &mut search,
            request,
            input,
            reduction,
            best,
            notes: std::mem::take(&mut notes),
            summary: Vec::new(),
            worded: input.table().z_star() + u8::from(reduction.unworded),
            keep,
        };
        match reduction.objective {
            Objective::Colours => colours::fewer(&mut descent, flaw.is_some())?,
            Objective::Rules => shorter::fewer_rules(&mut descent)?,
            Objective::Steps => shorter::fewer_steps(&mut descent)?,
        }
        let Descent { best, notes, summary, .. } = descent;
        if search.failing(best.table()).is_empty() {
            let reason = search.control.stopped().then(|| search.stop_reason());
            return Ok(Synthesis {
                summing_up: summary.len(),
                notes: [notes, summary].concat(),
                counterexample: flaw,
                reason,
                ..best.into()
            }
            .after(&search));
        }
    }
}

/// The whole check, unless a known counterexample settles it.
fn check(table: &Table, search: &mut Search) -> Finding {
    match search.failing(table) {
        known if known.is_empty() => search.check(table, &|_| false),
        known => Finding::Failed(crate::verify::Verdict::failing(known)),
    }
}
