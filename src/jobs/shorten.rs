//! Shorter ways to say what a table does where runs go.

use crate::control::Control;
use crate::document::Document;
use crate::engine::{Answer, Budget, Found, Search, role};
use crate::error::Result;
use crate::model::{Table, View};
use crate::propose::distil::{Distiller, plausible};
use crate::rules::{Change, Palette, recover_on};
use crate::sim::Outcome;
use crate::verify::{Evidence, Oracle, Scope};
use std::collections::BTreeSet;

/// Rules that answer as `document` does on the views that it was seen to reach in `scope`, and on
/// those like them.
pub fn narrow_to(document: &Document, scope: &Scope, control: &Control) -> Document {
    let table = document.table();
    let mut oracle = Oracle::new(scope, control);
    oracle.quota.tolerated = Outcome::TooManySteps;
    let verdict = oracle.sample(table, control.settings.check_work);
    let mut views: BTreeSet<View> = verdict.reached.into_keys().collect();
    if verdict.evidence.is_none() {
        views.extend(View::all(table.z_star()));
    } else if verdict.evidence != Some(Evidence::Proved) {
        views.extend(plausible(views.clone().into_iter()));
    }
    Document::of_rules(&recover_on(table, views.into_iter(), document.palette(), control))
}

/// Looks for a few patches on `base` that do as well as `found`, and if there are any, makes it those.
pub fn shorten(found: &mut Found, base: &Table, palette: &Palette, search: &mut Search) -> Result<Option<Change>> {
    let mut distiller = Distiller::new(found.table(), Some(base), found.verdict(), palette.clone(), search.control);
    let Answer::Solved(shorter) =
        search.solve("shortening the change", role::DISTIL, &mut distiller, Budget::Rounds(8))?
    else {
        return Ok(None);
    };
    let change = distiller.change;
    let role = found.role;
    *found = shorter.with_method(found.method);
    found.role = role;
    Ok(Some(change))
}
