use super::*;
use crate::control::{Control, Shard};
use crate::mazes::small;
use crate::model::{Class, Instruction, Maze, Table, Task};
use crate::rules::{RuleFile, built_in};
use crate::sim::{Outcome, reference, run};
use rand::seq::IndexedRandom;

fn rotor() -> Table {
    built_in("rotor").unwrap().list().table()
}

fn sweep(table: &Table, class: Class, size: (usize, usize), shard: Shard) -> Sweep {
    let mut sweep = Sweep::new(table, class, size, shard);
    sweep.advance(table, &Control::default(), |_| true);
    sweep
}

#[test]
fn the_lazy_sweep_agrees_with_running_every_maze() {
    let mut random = Control::default().random(0);
    let mut outcomes = [0, 0];
    for class in Class::ALL {
        let mazes: Vec<_> =
            small(class, Task::CONTEST).iter().filter(|maze| maze.height() <= 3 && maze.width() <= 4).collect();
        for _ in 0..40 {
            let mut table = rotor();
            let maze = small(Class::General, Task::CONTEST).choose(&mut random).unwrap();
            let step = *reference::trace(&table, maze).1.choose(&mut random).unwrap();
            table.set(
                step.view,
                Instruction::sensible(step.view, 5, Task::CONTEST).collect::<Vec<_>>().choose(&mut random).copied(),
            );
            let mut runner = crate::sim::Runner::new(5, &Control::default());
            let passes = mazes.iter().all(|maze| runner.run(maze, |view| table.get(view)).passed());
            let sweep = sweep(&table, class, (3, 4), Shard::default());
            assert_eq!(sweep.finished, passes);
            assert!(
                sweep
                    .counterexample
                    .is_none_or(|maze| class.contains(&maze) && run(&table, &maze).outcome != Outcome::Pass)
            );
            outcomes[usize::from(passes)] += 1;
        }
    }
    assert!(outcomes[0] > 20 && outcomes[1] > 20, "{outcomes:?}");
}

#[test]
fn a_tree_strategy_passes_the_sweep_of_trees_alone() {
    let table = RuleFile::parse("t", include_str!("../../results/tree.rules")).unwrap().list().table();
    assert!(sweep(&table, Class::Tree, (5, 5), Shard::default()).finished);
    let maze = sweep(&table, Class::General, (5, 5), Shard::default()).counterexample.unwrap();
    assert!(!Class::Tree.contains(&maze) && run(&table, &maze).outcome != Outcome::Pass);
}

#[test]
fn shards_share_out_the_runs_exactly() {
    let whole = sweep(&rotor(), Class::General, (4, 5), Shard::default());
    let parts = [1, 2, 3].map(|index| sweep(&rotor(), Class::General, (4, 5), Shard { index, count: 3 }));
    assert!(whole.finished && parts.iter().all(|part| part.finished && part.runs < whole.runs));
    assert_eq!(parts.iter().map(|part| part.runs).sum::<u64>(), whole.runs);
}

#[test]
fn a_fault_in_a_rarely_read_entry_is_found() {
    let control = Control { jobs: 1, ..Control::default() };
    let scope = Scope::default();
    let mut table = rotor();
    let reached = Oracle::new(&scope, &Control { seed: 9, ..control.clone() }).sample(&table, 100_000_000).reached;
    let common = Oracle::new(&scope, &control).sample(&table, 30_000_000).reached;
    table.set(*reached.keys().find(|view| !common.contains_key(view)).unwrap(), None);
    assert_eq!(run(&table, &verify(&table, &scope, false, &control).counterexamples[0]).outcome, Outcome::Undefined);
    assert_eq!(Lint::of(&table, Task::CONTEST), Lint { undefined: 1, into_wall: 0 });
}

#[test]
fn a_check_is_longer_once_a_searchs_own_table_has_failed() {
    let mut control = Control { jobs: 1, ..Control::default() };
    control.settings.check_work = 300_000_000;
    let table = RuleFile::parse("t", include_str!("../../results/monotone.rules")).unwrap().list().table();
    let scope = Scope::from(Class::Monotone);
    let [first, second] = [1, 2].map(|failures| {
        let mut oracle = Oracle::new(&scope, &control);
        // A proof would end the check, so none is tried.
        oracle.patience = super::proving::Patience { proving: 0, blaming: 0, steering: 0 };
        for _ in 0..failures {
            assert!(matches!(oracle.certify(&Table::default(), &[], &|_| false), Finding::Failed(_)));
        }
        let Finding::Passed(verified) = oracle.certify(&table, &[], &|_| false) else { panic!("the record passes") };
        verified.verdict().mazes
    });
    assert!(4 * second > 5 * first, "{first} and {second} mazes");
}

#[test]
fn only_a_listed_class_is_proved() {
    let evidence = |class: Class| Oracle::new(&class.into(), &Control::default()).sample(&rotor(), 1).evidence;
    assert_eq!(
        Class::ALL.map(evidence),
        [Evidence::Proved, Evidence::Proved, Evidence::Tested, Evidence::Tested, Evidence::Tested].map(Some)
    );
}

#[test]
fn points_follow_the_contests_table() {
    let points = |class, outcome, z_star| Task::CONTEST.points(class, outcome, z_star);
    let general = |outcome| [5, 6, 7, 8, 9, 10, 11, 19].map(|z_star| points(Class::General, outcome, z_star));
    assert_eq!(general(Outcome::Pass), [46, 46, 42, 38, 34, 31, 28, 20]);
    assert_eq!(general(Outcome::Partial), [36, 36, 32, 29, 26, 23, 20, 12]);
    assert_eq!(Class::ALL.map(|class| points(class, Outcome::Partial, 4)), [3, 5, 9, 10, 36]);
    assert_eq!(points(Class::Tree, Outcome::WrongPath, 4), 0);
}

#[test]
fn a_sweep_that_has_failed_stays_failed() {
    let mut table = rotor();
    table.set(reference::trace(&table, &Maze::new(4, 4, |_, _| true).unwrap()).1[100].view, None);
    let failed = sweep(&table, Class::General, (4, 4), Shard::default());
    let mut again = failed.clone();
    again.advance(&table, &Control::default(), |_| true);
    assert!(failed.counterexample.is_some() && again == failed);
}

/// Dead ends are forgotten, so an open room that leads nowhere takes exponential time.
#[test]
fn the_score_hunts_for_the_step_limit() {
    let rules = "goal, first WN is 2|3 -> 1, go it\nsome of SE is 1, first WN is 2|3 -> 1, go it\nsome of SE is 1 -> 1, stop\n\
                 0, S is 0 -> 2, go S\n0|2, E is 0 -> 3, go E\nfirst WN is 2|3 -> 0, go it\n";
    let scored = score(&RuleFile::parse("t", rules).unwrap().list().table(), false, &Control::default()).unwrap();
    assert_eq!(scored.subtasks[Class::Monotone as usize].outcome, Outcome::TooManySteps);
}
