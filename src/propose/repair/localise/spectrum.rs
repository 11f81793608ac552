//! Spectrum-based localisation: suspect what failing runs read and passing runs do not.

use crate::propose::repair::suite::{Suite, TestSet};

/// How suspect something is that just these `readers` read, from 0 to 1. Missing a failing run
/// weighs more than being in a passing one, as in the D* measure.
pub fn suspicion(suite: &Suite, readers: &TestSet) -> f64 {
    let failing = readers.common(&suite.failing) as f64;
    (failing / suite.failures().max(1) as f64).powi(2) * failing / (1 + readers.common(readers)) as f64
}
