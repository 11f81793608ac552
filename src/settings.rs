//! Every knob of the searches, with its default and its reason.
//!
//! Only the heuristics can be set from outside. Work is counted in simulated steps, never in seconds.

use std::collections::BTreeSet;

/// A part of the search that can be switched off, to measure what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
#[non_exhaustive]
pub enum Heuristic {
    /// Z3 fills holes, and chooses among edits
    Solver,
    /// A repair knows how near a failing run came to passing
    GradedLoss,
    /// Of candidates that do alike on every maze, a repair keeps only the cheapest
    Archive,
    /// A new rule may borrow the table's answer to a similar view
    Analogies,
    /// A repair has the sketcher fill open rules, which may help only together
    Together,
    /// Entries that are unlike their neighbours are guessed afresh
    Outliers,
    /// Changes to guessed entries are widened into rules
    Widening,
    /// Edits of C++ share one build; without it, each is compiled by itself
    Schemata,
    /// Starts of evolution set themselves limits: no compass, cells in order, a 1 that stays
    Regimes,
}

/// How the searches spend their effort.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The heuristics that are switched off. None.
    pub without: BTreeSet<Heuristic>,
    /// The work that an answer must survive, or at least a third of it once few new views turn up.
    /// 3 billion is about a million mazes. It is not a setting to lower: it is what `tested` means.
    pub(crate) check_work: u64,
    /// The rounds that each number of colours gets when none is given. 400 lets evolution restart a few times.
    pub(crate) rounds_a_colour: usize,
    /// A table with fewer entries teaches the prior too little, and is searched from nothing. 150.
    pub(crate) sparse_entries: usize,

    /// The rounds of a second repair that tries to keep the other subtasks. 40, some tens of seconds.
    pub(crate) keeping_rounds: usize,

    /// The simulator's work around each of Z3's fillings of a sketch. 30 million.
    pub(crate) sketch_work: u64,
    /// The conflicts that Z3 may take over a filling, over unrolled runs, and over a recolouring.
    /// 50,000, 8,000 and 25,000 each take about a second.
    pub(crate) conflicts: [u32; 3],
    /// Mazes with more free cells are not unrolled, since the formula grows with their square. 32.
    pub(crate) most_unrolled_cells: usize,
    /// The generations of one round of evolution. 40.
    pub(crate) generations: u32,
    /// The generations without progress after which evolution gives up reaching the goal, `partial` and
    /// `pass`. 120, 120 and 200, since most winners come early.
    pub(crate) stage_generations: [u32; 3],
    /// The work of one thread in one round of local search. 40 million.
    pub(crate) local_search_work: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            without: BTreeSet::new(),
            check_work: 3_000_000_000,
            rounds_a_colour: 400,
            sparse_entries: 150,
            keeping_rounds: 40,
            sketch_work: 30_000_000,
            conflicts: [50_000, 8_000, 25_000],
            most_unrolled_cells: 32,
            generations: 40,
            stage_generations: [120, 120, 200],
            local_search_work: 40_000_000,
        }
    }
}

impl Settings {
    pub(crate) fn uses(&self, heuristic: Heuristic) -> bool {
        !self.without.contains(&heuristic)
    }
}
