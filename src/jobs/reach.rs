//! The views that a table reads.

use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{Table, View};
use crate::sim::Outcome;
use crate::verify::{Oracle, Scope};
use std::collections::BTreeSet;

/// The views that a search sees `table` read on the mazes of `scope`, whether it passes them or not.
pub fn views_read(table: &Table, scope: &Scope, control: &Control) -> Result<BTreeSet<View>> {
    let mut oracle = Oracle::new(scope, control);
    oracle.quota.tolerated = Outcome::TooManySteps;
    let verdict = oracle.sample(table, control.settings.check_work / 4);
    scope.failure()?;
    verdict.evidence.ok_or(Error::Stopped)?;
    Ok(verdict.reached.into_keys().collect())
}
