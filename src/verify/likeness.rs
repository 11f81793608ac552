//! Whether two tables make the same moves. Colours and stays do not count.

use super::oracle::verify;
use super::scope::Scope;
use super::verdict::Evidence;
use crate::control::Control;
use crate::mazes::small;
use crate::model::{Maze, Table, View};
use crate::sim::{Outcome, Runner, STEP_LIMIT};

/// The steps that the random mazes may take, after all the smallest have been run.
const WORK: u64 = 30_000_000;

/// How the walks of two tables compare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// They walk alike. That is proved if they agree on every view that a proof allows a run to read.
    Alike(Evidence),
    /// They part on this maze, the smallest found, after this many moves.
    Apart(Maze, usize),
    /// The search was stopped too soon to say.
    Unknown,
}

struct Walker<'a> {
    table: &'a Table,
    runner: Runner,
}

impl Walker<'_> {
    /// The cells in order, and whether the run was cut off.
    fn walk(&mut self, maze: &Maze) -> (Vec<u8>, bool) {
        let mut cells = Vec::new();
        let ending = self.runner.walk(maze, STEP_LIMIT, |view| self.table.get(view), |cell| cells.push(cell));
        cells.dedup();
        (cells, ending.outcome == Outcome::TooManySteps)
    }
}

/// After how many moves the walks part. Two loops are noticed at different times, so where one walk was cut
/// off, only what both have is compared.
fn parting([one, other]: &mut [Walker; 2], maze: &Maze) -> Option<usize> {
    let ((one, one_loops), (other, other_loops)) = (one.walk(maze), other.walk(maze));
    let shared = one.iter().zip(&other).take_while(|(one, other)| one == other).count();
    let (is_one_over, is_other_over) = (shared == one.len(), shared == other.len());
    let are_alike = is_one_over && is_other_over || (is_one_over || is_other_over) && one_loops && other_loops;
    (!are_alike).then(|| shared - 1)
}

/// Looks for a maze of `scope` on which two tables make different moves.
pub fn compare_walks(one: &Table, other: &Table, scope: &Scope, control: &Control) -> Likeness {
    let mut walkers = [one, other].map(|table| Walker { table, runner: Runner::new(table.z_star(), control) });
    let mut first_parting = |mazes: &mut dyn Iterator<Item = Maze>, work: u64| {
        let end = walkers[0].runner.work.saturating_add(work);
        for maze in mazes {
            if walkers[0].runner.work > end || control.stopped() {
                break;
            }
            if parting(&mut walkers, &maze).is_some() {
                let maze = scope.shrink(&maze, |maze| parting(&mut walkers, maze).is_some());
                return parting(&mut walkers, &maze).map(|moves| Likeness::Apart(maze, moves));
            }
        }
        None
    };
    let smallest =
        scope.classes().flat_map(|class| small(class, scope.task)).copied().filter(|maze| scope.has_like(maze));
    if let Some(apart) = first_parting(&mut smallest.chain(scope.given().iter().copied()), u64::MAX) {
        return apart;
    }
    let top = one.z_star().max(other.z_star());
    let differing: Vec<View> =
        View::occurring(top).filter(|&view| scope.task.may_show(view) && one.get(view) != other.get(view)).collect();
    if differing.is_empty() {
        return Likeness::Alike(Evidence::Proved);
    }
    // The proof matters here, and the hunt only for the mazes that it breeds, so a short one will do.
    let mut brief = control.clone();
    brief.settings.check_work /= 10;
    let verdict = verify(one, scope, false, &brief);
    if !differing.iter().any(|&view| verdict.may_read(view)) {
        return Likeness::Alike(Evidence::Proved);
    }
    // A wrong table parts from a right one where it fails, however rare that is.
    let failing = [verdict.counterexamples.clone(), verify(other, scope, false, &brief).counterexamples].concat();
    let mut telling = failing.into_iter().chain(differing.iter().filter_map(|view| verdict.reached.get(view).copied()));
    let apart = first_parting(&mut telling, WORK).or_else(|| first_parting(&mut scope.fresh(control), WORK));
    apart.unwrap_or(if control.stopped() { Likeness::Unknown } else { Likeness::Alike(Evidence::Tested) })
}
