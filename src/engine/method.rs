//! What follows "found by" in a report. Users' scripts read these as `method`.

/// The table was given, or only restated.
pub const GIVEN: &str = "";
/// Z3 chose a filling, or a set of edits that trying them in turn had not found.
pub const RUN_CLAUSES: &str = "Z3 on run clauses";
pub const IN_TURN: &str = "the simulator, trying edits in turn";
pub const BEST_FIRST: &str = "best-first search over edits";
pub const OPEN_RULES: &str = "Z3 on run clauses, filling open rules";
pub const CORRECTIONS: &str = "correcting entries that are unlike their neighbours";
pub const PRIOR: &str = "the prior";
pub const PRIOR_AND_IN_TURN: &str = "the prior, and the simulator trying edits in turn";
pub const PRIOR_AND_RUN_CLAUSES: &str = "the prior, and Z3 on run clauses";
pub const UNROLLING: &str = "Z3 on unrolled runs";
pub const STATES: &str = "Z3 on the states of runs";
pub const EVOLUTION: &str = "evolution";
pub const EVOLUTION_AND_Z3: &str = "evolution, finished by Z3";
pub const EVOLUTION_AND_RECOLOURING: &str = "evolution in more colours, and Z3 on a recolouring";
pub const EVOLUTION_OVER_TABLE: &str = "evolution over the given table";
pub const VARIATION: &str = "varying the rules";
pub const NOVELTY: &str = "evolution from a working strategy";
pub const RECOLOURING: &str = "Z3 on a recolouring";
pub const DROPPING_STAYS: &str = "dropping stays";
pub const SOURCE: &str = "running edits of the source";
pub const SOURCE_CONDITION: &str = "running edits of the source, and Z3 on the condition";
pub const CLEANUP: &str = "adding a clean-up phase";
