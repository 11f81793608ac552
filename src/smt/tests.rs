//! Each encoding against brute force or the simulator.

use super::*;
use crate::control::Control;
use crate::mazes::small;
use crate::model::{Class, Task, View};
use crate::rules::RuleFile;
use crate::sim::{Outcome, run};
use proptest::prelude::*;

fn is_satisfiable(solver: &mut Solver, assumptions: &[Literal]) -> bool {
    match solver.solve(assumptions, 100_000) {
        Answer::Model(_) => true,
        Answer::Conflict(_) => false,
        Answer::Unknown => panic!("Z3 gave up on a tiny query"),
    }
}

/// Short lists are encoded pair by pair, and long ones as a sum.
#[test]
fn a_choice_has_exactly_one_allowed_option() {
    let control = Control::default();
    for count in [3, 10] {
        let mut solver = Solver::new(&control);
        let options = solver.choice(count, |option| option != 1);
        for (option, &literal) in options.iter().enumerate() {
            assert_eq!(is_satisfiable(&mut solver, &[literal]), option != 1);
        }
        assert!(!is_satisfiable(&mut solver, &[options[0], options[count - 1]]));
        assert!(!is_satisfiable(&mut solver, &Vec::from_iter(options.iter().map(|&option| !option))));
    }
}

#[test]
fn a_conflict_names_only_the_assumptions_in_it_and_is_put_on_the_meter() {
    let control = Control::default();
    let mut solver = Solver::new(&control);
    let [a, b, c] = [(); 3].map(|()| solver.variable());
    let both = solver.all([a, b]);
    solver.clause([!both]);
    assert!(matches!(solver.solve(&[a, c, b], 100), Answer::Conflict(core) if core == [a, b]));
    assert!(control.meter.work() > 0 && control.solver_queries() == 1);
}

#[test]
fn a_sketchs_unrolled_run_passes_just_when_the_simulators_does() {
    let control = Control::default();
    let sketch = RuleFile::parse("t", "goal -> ?{0, 1}, stop\nfirst ?{SE, ES, ESN} is 0 -> 1, go it").unwrap();
    let mut passes = Vec::new();
    for maze in small(Class::TwoRow, Task::CONTEST).iter().step_by(5).take(8) {
        let mut solver = Solver::new(&control);
        let choices = Choices::new(&mut solver, &sketch, 1);
        let mut slots = std::collections::BTreeMap::<View, Slot>::new();
        unroll(&mut solver, maze, 1, 12, &mut |solver, view| {
            slots.entry(view).or_insert_with(|| choices.slot(solver, view, 1)).clone()
        });
        for filling in (0..6).map(|code| [code % 2, code / 2]) {
            let passed = run(&sketch.filled(&filling).list().table(), maze).outcome == Outcome::Pass;
            let chosen = [choices.options[0][filling[0]], choices.options[1][filling[1]]];
            assert_eq!(is_satisfiable(&mut solver, &chosen), passed, "{filling:?} on\n{maze}");
            passes.push(passed);
        }
    }
    assert!(passes.contains(&true) && passes.contains(&false));
}

#[test]
fn conjunctions_come_shortest_first_and_never_twice() {
    let control = Control::default();
    let (mut conjunction, mut found) = (Conjunction::new(3, 2, &control), Vec::new());
    while let Some(terms) = conjunction.next() {
        // On view `i` only term `i` is false, so these views tell all conjunctions apart.
        conjunction.rule_out((0..3).map(|term| (vec![term], !terms.contains(&term))));
        found.push(terms.len().max(1));
    }
    assert_eq!(found, [1, 1, 1, 1, 2, 2, 2]);
}

proptest! {
    #![proptest_config(crate::seeded(25))]

    /// Each element is given as the mask of the sets that hold it.
    #[test]
    fn the_least_cover_is_that_of_brute_force(costs in prop::array::uniform6(1..9u32), elements in prop::collection::vec(1..64usize, 1..7)) {
        let sets = |mask: usize| (0..6).filter(|set| mask >> set & 1 == 1).collect::<Vec<usize>>();
        let size = |sets: Vec<usize>| (sets.len(), sets.iter().map(|&set| costs[set]).sum::<u32>());
        let holders: Vec<Vec<usize>> = elements.iter().map(|&mask| sets(mask)).collect();
        let cover = least_cover(&costs, &holders, &Control::default()).unwrap();
        prop_assert!(holders.iter().all(|holders| holders.iter().any(|set| cover.contains(set))));
        let covers = (0..64).filter(|mask| elements.iter().all(|element| element & mask != 0));
        prop_assert_eq!(Some(size(cover)), covers.map(|mask| size(sets(mask))).min());
    }
}
