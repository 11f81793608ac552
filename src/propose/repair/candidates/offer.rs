//! What the selector asks of a source of edits.

use crate::propose::repair::localise::Suspects;
use crate::propose::repair::pool::{Edit, Pool};

/// A few edits that go together; of two on one entry, the later wins.
pub struct Offer {
    pub edits: Vec<Edit>,
}

/// A source of edits. It says what each does to the table, so selection need not know where it is from.
pub trait Candidates {
    /// Edits to try on top of those in force, the most promising first.
    fn offers(&mut self, pool: &Pool, suspects: &Suspects) -> Vec<Offer>;
}
