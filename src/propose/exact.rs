//! Decides Z\* = 1 for the contest's task: finds a table, or a set of mazes that none passes in any number of steps.

use crate::control::{Control, Shard};
use crate::engine::{Problem, Proposal, Proposer, method};
use crate::mazes::small;
use crate::model::{Class, Instruction, Maze, Partial, Task, View};
use crate::sim::{Runner, reference};
use crate::smt::states::{Finding, Paths};
use crate::sorting::Sort;
use crate::verify::Verdict;
use std::collections::BTreeMap;

/// The queries of one round.
const QUERIES: usize = 40;

/// The tables in one colour that `shard` is to search. The shards split them by the colours of the
/// entries that a walk through small mazes reads most.
pub fn part(shard: Shard) -> Problem {
    let forward = |view| {
        Instruction::sensible(view, 1, Task::CONTEST)
            .find(|it| it.colour == 1 && it.action.side().is_some_and(|side| view.side(side) == 0))
    };
    let walk = crate::model::Table::from_fn(1, forward);
    let mut reads: BTreeMap<View, i32> = BTreeMap::new();
    for maze in small(Class::Tree, Task::CONTEST) {
        reference::watch(&walk, maze, |step| *reads.entry(step.view).or_default() -= 1);
    }
    let mut views: Vec<View> = reads.keys().copied().collect();
    views.order_by_key(|view| reads[view]);
    let (mut problem, mut place, mut count) = (Problem { top: 1, ..Problem::default() }, shard.index - 1, shard.count);
    for view in views {
        if count == 1 {
            break;
        }
        problem.holes.insert(view, Partial { colour: Some(place as u8 % 2), action: None });
        (count, place) = ((count + 1 - place % 2) / 2, place / 2);
    }
    problem
}

pub struct Exact<'a> {
    paths: Paths<'a>,
    control: &'a Control,
    mazes: Vec<Maze>,
    runner: Runner,
    /// Whether the last proposal has met no counterexample.
    is_unrefuted: bool,
    /// The formula only grows, so the search gives up once Z3 holds this many megabytes.
    most_megabytes: usize,
}

impl<'a> Exact<'a> {
    /// Among the tables whose entries are all `allowed`.
    pub fn new(
        allowed: &'a dyn Fn(View, Instruction) -> bool,
        mazes: Vec<Maze>,
        most_megabytes: usize,
        control: &'a Control,
    ) -> Exact<'a> {
        Exact {
            paths: Paths::new(allowed, control),
            control,
            mazes,
            runner: Runner::new(1, control),
            is_unrefuted: false,
            most_megabytes,
        }
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.paths.megabytes() >= self.most_megabytes
    }
}

impl Proposer for Exact<'_> {
    fn propose(&mut self) -> Proposal {
        for _ in (0..QUERIES).take_while(|_| !self.is_unrefuted) {
            if self.is_out_of_memory() {
                return Proposal::Exhausted;
            }
            let table = match self.paths.solve(self.control.settings.conflicts[1]) {
                Finding::Table(table) => table,
                Finding::Refuted => return Proposal::Refuted(self.paths.mazes.clone()),
                Finding::Open => continue,
            };
            self.runner.forget();
            match self.mazes.iter().find(|maze| !self.runner.run(maze, |view| table.get(view)).passed()) {
                Some(&maze) => self.paths.add(maze),
                None => {
                    self.is_unrefuted = true;
                    return Proposal::Table(table);
                }
            }
        }
        if self.is_unrefuted { Proposal::Exhausted } else { Proposal::Working }
    }

    fn learn(&mut self, verdict: &Verdict) {
        self.is_unrefuted = false;
        self.mazes.extend(&verdict.counterexamples);
        self.mazes.order_by_key(Maze::bulk);
    }

    fn method(&self) -> &'static str {
        method::STATES
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Answer, Budget, Clock, Request, role};
    use crate::model::Action;
    use crate::verify::Evidence;

    fn decide(problem: &Problem, class: Class) -> Answer {
        let control = Control { jobs: 1, ..Control::default() };
        let (request, clock) = (Request { scope: class.into(), ..Request::default() }, Clock::new(&control));
        let mut search = request.begin("test", None, &clock).unwrap();
        search.claim = Some(problem.claim());
        let allowed = |view, it| problem.allows(view, it);
        let mut exact = Exact::new(&allowed, small(class, Task::CONTEST).to_vec(), usize::MAX, &control);
        search.solve("test", role::EXACT, &mut exact, Budget::Rounds(2000)).unwrap()
    }

    #[test]
    fn the_encoding_agrees_with_what_is_known() {
        let mut problem = part(Shard::default());
        for class in [Class::Open, Class::TwoRow] {
            assert!(
                matches!(decide(&problem, class), Answer::Solved(found) if found.verdict().evidence == Some(Evidence::Proved))
            );
        }
        // A robot that never erases cannot come back from a dead end.
        problem.holes = View::all(1).map(|view| (view, Partial { colour: Some(1), action: None })).collect();
        assert!(matches!(decide(&problem, Class::Monotone), Answer::Impossible(_)));
    }

    #[test]
    fn the_shards_share_out_the_tables_exactly() {
        let parts: Vec<Problem> = (1..=11).map(|index| part(Shard { index, count: 11 })).collect();
        let views: Vec<View> =
            parts.iter().max_by_key(|part| part.holes.len()).unwrap().holes.keys().copied().collect();
        for colours in 0..1u8 << views.len() {
            let entry = |place: usize| Instruction { colour: colours >> place & 1, action: Action::Stop };
            let holds = |part: &&Problem| (0..views.len()).all(|place| part.allows(views[place], entry(place)));
            assert_eq!(parts.iter().filter(holds).count(), 1);
        }
    }
}
