//! The schedule for a sketch with open holes: plain words first, then all that the language can say.

use crate::engine::{Answer, Search, StopReason};
use crate::error::Result;
use crate::proof::Sketch;
use crate::rules::{Reach, RuleFile};

/// Calls `solve` on `sketch` with ever wider holes, for as long as it rules out every filling.
///
/// The search gets a claim to prove only once every hole has all its options.
pub fn widening(
    sketch: &RuleFile,
    top: u8,
    search: &mut Search,
    mut solve: impl FnMut(&RuleFile, &mut Search) -> Result<(Answer, bool)>,
) -> Result<Answer> {
    let mut covered = Vec::new();
    for reach in [Reach::Plain, Reach::Whole] {
        let file = RuleFile::parse_for(&sketch.name, &sketch.text(), top, reach)?;
        let limits =
            file.rules.iter().flat_map(|rule| rule.parts.iter().filter_map(|part| Some((rule.line, part.limited_to?))));
        covered = limits.map(|(line, limit)| format!("{limit} on line {}", line + 1)).collect();
        search.limit_colours(top);
        search.claim = covered.is_empty().then(|| (Sketch::Rules(file.spelt_out()), top));
        let (answer, ruled_out) = solve(&file, search)?;
        if !ruled_out || covered.is_empty() {
            return Ok(answer);
        }
    }
    covered.dedup();
    Ok(Answer::Undecided(StopReason::PartlyCovered(covered.join(", and "))))
}
