//! Every knob of the searches, with its default and its reason.
//!
//! Work is counted in simulated steps, never in seconds. Costs are on one scale, roughly the
//! negative logarithm of how likely an edit is to be the mend of a real fault.

use std::collections::BTreeSet;

/// A part of the search that can be switched off, to measure what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
#[non_exhaustive]
pub enum Heuristic {
    /// Z3 selects edits and fills holes; without it, the best single change is taken in turn
    Solver,
    /// Entries that are unlike the table's answers in the other directions are corrected together
    Outliers,
    /// Changes to entries are widened into rules
    Widening,
    /// The rules that state the table are changed in one word
    Tweaks,
    /// When nearly every maze fails, edits that only bring runs nearer to passing are built on
    PartialFixes,
    /// There too, every two small changes to the rules are tried together
    Pairs,
    /// Early rounds take only edits that mend most failures
    Thresholds,
    /// When most mazes fail, those that no simple walk passes are added, and weigh more
    Demanding,
    /// Variants of each counterexample join the search's mazes
    Variants,
    /// When many mazes fail, the rules that state the table are also bred, within a few changes
    Breeding,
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
    pub rounds_a_colour: usize,
    /// A table with fewer entries teaches the prior too little, and is searched from nothing. 150.
    pub sparse_entries: usize,

    /// The mazes that a repair starts with. 1,200 read nearly every view that a common fault spoils.
    pub repair_mazes: usize,
    /// The most mazes that a repair keeps; each edit reruns those that read it. 6,000.
    pub most_repair_mazes: usize,
    /// What a failing maze costs at first. 40 is above any one rule, so one failure justifies a rule.
    pub maze_weight: u32,
    /// The failing mazes that a round works on: for a few wide faults, and for many single entries. 4 and 16.
    pub targets: [usize; 2],
    /// The work for one kind of candidate on one target. 1.5 million, doubled for stubborn targets.
    pub candidate_work: u64,
    /// The share of the failures that an edit must mend in each early round, since one that passes
    /// a maze by luck hides the real fault. 0.9, 0.5, 0.15, 0.05, and then any.
    pub least_shares: Vec<f32>,
    /// The rounds without progress after which all edits are taken back. 4, and 3 more each time.
    pub stalled_rounds: [u32; 2],
    /// The rounds that the repairer has before slower proposers take turns with it. 3.
    pub head_start: usize,
    /// Above this share of failing mazes, a table may have faults that hide each other. 0.8.
    pub wrecked_share: f64,
    /// The partial fixes that a round builds on. 8, which takes a few seconds.
    pub partial_fixes: usize,
    /// The cost of a rule that overrides the table, and of each of its conditions. 20 and 2.5.
    pub rule_cost: [f32; 2],
    /// The cost of a changed word in the author's rules, and in recovered ones. 1 and 18.
    pub tweak_cost: [f32; 2],
    /// The edits that Z3 chooses among besides those in force, the newest. 80 keeps a query in milliseconds.
    pub edits_on_offer: usize,
    /// How often Z3 may choose again in one round after the simulator contradicts it. 6.
    pub selections: usize,
    /// The untried sets of outliers' corrections that Z3 may try in one round. 40.
    pub explorations: usize,
    /// The rounds of a second repair that tries to keep the other subtasks. 40, some tens of seconds.
    pub keeping_rounds: usize,

    /// The simulator's work around each of Z3's fillings of a sketch. 30 million.
    pub sketch_work: u64,
    /// The conflicts that Z3 may take over a filling, over unrolled runs, and over a recolouring.
    /// 50,000, 8,000 and 25,000 each take about a second.
    pub conflicts: [u32; 3],
    /// Mazes with more free cells are not unrolled, since the formula grows with their square. 32.
    pub most_unrolled_cells: usize,
    /// The generations of one round of evolution. 40.
    pub generations: u32,
    /// The generations without progress after which evolution gives up reaching the goal, `partial` and
    /// `pass`. 120, 120 and 200, since most winners come early.
    pub stage_generations: [u32; 3],
    /// The work of one thread in one round of local search. 40 million.
    pub local_search_work: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            without: BTreeSet::new(),
            check_work: 3_000_000_000,
            rounds_a_colour: 400,
            sparse_entries: 150,
            repair_mazes: 1200,
            most_repair_mazes: 6000,
            maze_weight: 40,
            targets: [4, 16],
            candidate_work: 1_500_000,
            least_shares: vec![0.9, 0.5, 0.15, 0.05],
            stalled_rounds: [4, 3],
            head_start: 3,
            wrecked_share: 0.8,
            partial_fixes: 8,
            rule_cost: [20.0, 2.5],
            tweak_cost: [1.0, 18.0],
            edits_on_offer: 80,
            selections: 6,
            explorations: 40,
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
