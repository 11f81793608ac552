//! Tries to have a wrong table confirmed.
//!
//! A random forgery is almost never closed, so it tests only the first check that it meets. Each forgery
//! here passes every check but one: it is refused for that reason, and confirmed once that is waived.

use super::cell::{Cell, Frame, Heading, MAX_COST, Robot};
use super::confirm::confirm_by_running;

use super::plan::{Cue, Handover, Levels, Phase, Plan, Walk};
use super::refusal::Moment;
use super::rows::Checker;
use super::run_tests::{proof, record};
use super::{Argument, Claim, Fault, Refusal, confirm};
use crate::control::Control;
use crate::document::Document;
use crate::format::Format;
use crate::mazes::{Bounds, small};
use crate::model::{Action, Class, Instruction, Maze, Table, Task, View};
use crate::prove::attempt::Attempt;
use crate::sim::{Outcome, Runner};
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use std::collections::BTreeMap;

/// Depth-first searches that leave their dead ends at 2, and so earn `partial` on `monotone` and on `tree`.
const SOUTH_AND_EAST: &str =
    "goal -> paint 1, stop\nfirst ES is 0 -> paint 1, go it\nfirst NW is 1|3 -> paint 2, go it";
const ALL_WAYS: &str = "goal -> paint 1, stop\nfirst WSEN is 0 -> paint 1, go it\nfirst WSEN is 1 -> paint 2, go it";

const MONOTONE: Claim = Claim { class: Class::Monotone, outcome: Outcome::Partial, task: Task::CONTEST };
const TREE: Claim = Claim { class: Class::Tree, outcome: Outcome::Partial, task: Task::CONTEST };

fn table(rules: &[&str]) -> Table {
    Document::parse("forgery.rules", &rules.join("\n"), Format::Rules, &Control::default()).unwrap().table().clone()
}

fn plan(phase: Phase) -> Plan {
    Plan { period: 1, passes: 1, phases: vec![Phase { searching: true, ..phase }], ..Plan::default() }
}

fn stacked() -> Plan {
    plan(Phase { walk: Walk::Stacked, ..Phase::default() })
}

/// A plan whose laps begin with each stay on a blank.
fn with_laps() -> Plan {
    plan(Phase { laps: vec![Cue::Stroke { from: 0, to: 0, heading: Heading::Stay }], ..Phase::default() })
}

/// The closed invariants of a table, whatever they allow. None if they take too much work.
fn closure(table: &Table, claim: Claim, plan: &Plan, work: u64) -> Option<Argument> {
    let control = Control::default();
    let mut attempt = Attempt::new(table, claim, plan, work, &control);
    attempt.is_reckless = true;
    attempt.argument().ok()
}

fn assert_only_refusal(table: &Table, claim: Claim, argument: &Argument, refusal: Refusal) {
    let control = Control::default();
    assert_eq!(confirm(table, claim, argument, &control).err(), Some(refusal));
    let mut checker = Checker::new(Frame::new(claim, &argument.plan), table, &control);
    checker.waived = Some(refusal);
    assert_eq!(checker.confirm(claim, argument).err(), None, "another check does the job of {refusal:?}");
}

/// Closes the invariants of a wrong table, and lets `tamper` change them.
fn forge(rules: &[&str], claim: Claim, plan: Plan, tamper: impl FnOnce(&mut Argument), refusal: Refusal) {
    let table = table(rules);
    let mut runner = Runner::new(table.z_star(), &Control::default());
    let fails = |maze| runner.run(maze, |view| table.get(view)).outcome > claim.outcome;
    assert!(small(claim.class, Task::CONTEST).iter().any(fails), "the table for {refusal:?} must be wrong");
    let mut argument = closure(&table, claim, &plan, u64::MAX).unwrap();
    tamper(&mut argument);
    assert_only_refusal(&table, claim, &argument, refusal);
}

fn without(unwanted: fn(&Cell) -> bool) -> impl FnOnce(&mut Argument) {
    move |argument| argument.covers[0].rows.retain(|row| !unwanted(&row.0))
}

#[test]
fn each_gap_in_an_invariant_is_refused() {
    // Each table soon meets a view without an entry, and the forger leaves out the state in which it does.
    let (stays, moves) = (["0 -> paint 2, stay"], ["start, first SE is 0 -> paint 2, go it"]);
    let gap = Refusal::NotClosed;
    forge(&stays, MONOTONE, stacked(), without(|_| true), gap(Moment::Beginning));
    forge(&stays, MONOTONE, stacked(), without(|cell| cell.colour == 2), gap(Moment::Step));
    forge(&moves, MONOTONE, stacked(), without(|cell| cell.visit.came_from.is_some()), gap(Moment::Arrival));
    let unseen = |argument: &mut Argument| {
        argument.sets.iter_mut().for_each(|set| set.retain(|&face| argument.faces[face as usize].colour != 2));
    };
    forge(&stays, MONOTONE, stacked(), unseen, gap(Moment::Neighbour));

    let loops = ["any -> keep, stay"];
    let first_lap = without(|cell| cell.visit.robot == Robot::Ticked || cell.clock.age > 0);
    let mut no_ageing = with_laps();
    no_ageing.phases[0].retiring = vec![Cue::Goal];
    forge(
        &loops,
        MONOTONE,
        no_ageing,
        |argument| (first_lap(argument), argument.covers[0].idle_laps.clear()).0,
        gap(Moment::NewLap),
    );
    forge(
        &loops,
        MONOTONE,
        with_laps(),
        |argument| argument.covers[0].idle_laps.push(Vec::new()),
        gap(Moment::IdleLap),
    );

    let retiring = vec![Cue::Stroke { from: 0, to: 2, heading: Heading::Down }];
    let rooting = Plan { root_moves: true, ..plan(Phase { retiring, ..Phase::default() }) };
    let rooted = without(|cell| cell.visit.robot == Robot::Here && !cell.shape.is_start());
    forge(&moves, MONOTONE, rooting, rooted, gap(Moment::NewRoot));

    let mut two_phases = stacked();
    two_phases.phases[0].ends = vec![Cue::Goal];
    two_phases.phases.push(Phase::default());
    let no_clean_up = |argument: &mut Argument| argument.covers[1].rows.clear();
    forge(&["goal -> paint 0, stop", SOUTH_AND_EAST], MONOTONE, two_phases, no_clean_up, gap(Moment::NewPhase));
}

#[test]
fn each_fault_is_refused() {
    let refused =
        |slip: &str, plan, fault| forge(&[slip, SOUTH_AND_EAST], MONOTONE, plan, |_| (), Refusal::Fault(fault));
    refused("goal, W is 1 -> undefined", stacked(), Fault::Undefined);
    refused("goal, W is 1 -> keep, go S", stacked(), Fault::InvalidMove);
    refused("goal, W is 1 -> keep, stay", stacked(), Fault::TooManyVisits);
    refused("0, first ES is 2 -> paint 1, go it\n2, N is 2 -> paint 1, go N", stacked(), Fault::OffStack);
    refused("goal -> paint 0, stop", Plan { levels: Levels::Depth, ..stacked() }, Fault::AheadOfLaps);
    let ordered = plan(Phase { walk: Walk::Ordered, ..Phase::default() });
    refused("0, first ES is 2 -> paint 3, go it\n2 -> keep, stop", ordered, Fault::SecondParent);
    let retiring = vec![Cue::Stroke { from: 0, to: 2, heading: Heading::Stay }];
    refused(
        "0, goal -> paint 2, stay\ngoal -> keep, stop",
        plan(Phase { retiring, ..stacked().phases.remove(0) }),
        Fault::Retired,
    );
}

#[test]
fn each_flaw_in_the_final_grid_is_refused() {
    let refused = |rules: &[&str], claim, flaw| forge(rules, claim, stacked(), |_| (), Refusal::Ending(flaw));
    refused(&[SOUTH_AND_EAST], Claim { outcome: Outcome::Pass, ..MONOTONE }, "any => own is 0|1");
    refused(&["goal -> paint 0, stop", SOUTH_AND_EAST], MONOTONE, "goal => own is 1");
    refused(
        &["start, first ES is 0 -> paint 3, go it", SOUTH_AND_EAST],
        MONOTONE,
        "own is 1, not start => some of parents is 1",
    );
    let past_goal = ["0, goal, first WSEN is 0 -> paint 3, go it", "0, first WSEN is 3 -> paint 1, go it", ALL_WAYS];
    refused(&past_goal, TREE, "goal => none of children is 1");
    let side_branch = [
        "0, goal, first WSEN is 1 -> paint 3, go it",
        "1, some is 3, first WSEN is 0 -> paint 4, go it",
        "0, first WSEN is 4 -> paint 1, go it",
        "1|4, first WSEN is 3 -> paint 1, go it",
        ALL_WAYS,
    ];
    refused(&side_branch, TREE, "own is 1 => at-most-one of children is 1");
}

#[test]
fn laps_must_end_and_end_in_time() {
    forge(&["any -> keep, stay"], MONOTONE, with_laps(), |_| (), Refusal::EndlessLaps);
    // No table small enough for a test is closed and yet too slow, so here a row overstates its cost.
    let (rotor, claim) =
        (record("specs/rotor.rules"), Claim { class: Class::Tree, outcome: Outcome::Pass, task: Task::CONTEST });
    let mut argument = proof(&rotor, claim).argument;
    let mut costly = *argument.covers[0].rows.iter().find(|row| !row.0.has_robot()).unwrap();
    argument.sets.push(Vec::new());
    (costly.0.clock.cost, costly.1) = (MAX_COST + 2, [argument.sets.len() as u32 - 1; 4]);
    argument.covers[0].rows.push(costly);
    assert_only_refusal(&rotor, claim, &argument, Refusal::TooManySteps);
}

#[test]
fn a_proof_is_of_its_own_claim_only() {
    let (table, control) = (table(&[SOUTH_AND_EAST]), Control::default());
    let argument = proof(&table, MONOTONE).argument;
    let confirms =
        |class, outcome| confirm(&table, Claim { class, outcome, task: Task::CONTEST }, &argument, &control).is_ok();
    assert!(confirms(Class::Monotone, Outcome::Partial));
    assert!(!confirms(Class::Monotone, Outcome::Pass) && !confirms(Class::Monotone, Outcome::WrongPath));
    assert!(!confirms(Class::General, Outcome::Partial) && !confirms(Class::Tree, Outcome::Partial));

    let by_running =
        |class| confirm_by_running(&table, Claim { class, outcome: Outcome::Pass, task: Task::CONTEST }, &control);
    assert_eq!(by_running(Class::Open).unwrap().step_bound(), 29);
    assert_eq!(by_running(Class::TwoRow).err(), Some(Refusal::FailingMaze));
    assert!(matches!(by_running(Class::Tree), Err(Refusal::Malformed(_))));
}

#[test]
fn a_plan_cannot_claim_a_lemma_without_its_premise() {
    let after = |first, handover, walk| {
        let mut plan = plan(Phase { walk: first, ends: vec![Cue::Goal], ..Phase::default() });
        plan.phases.push(Phase { handover, walk, ..Phase::default() });
        plan
    };
    assert_eq!(after(Walk::Free, Handover::NewStack, Walk::Stacked).flaw(), None);
    assert!(after(Walk::Free, Handover::Keep, Walk::Stacked).flaw().is_some());
    assert!(after(Walk::Stacked, Handover::MarkPath, Walk::Ordered).flaw().is_some());
    assert!(after(Walk::Ordered, Handover::NewStack, Walk::Ordered).flaw().is_some());
    assert!(Plan { root_moves: true, ..after(Walk::Ordered, Handover::Keep, Walk::Free) }.flaw().is_some());
    let mut resumed = after(Walk::Free, Handover::Keep, Walk::Free);
    (resumed.phases[0].searching, resumed.phases[1].searching) = (false, true);
    assert!(resumed.flaw().is_some());
    assert!(Plan { period: 3, passes: 2, ..stacked() }.flaw().is_some());
    assert!(Plan { passes: 0, ..stacked() }.flaw().is_some());
}

#[test]
fn nonsense_in_an_argument_is_refused_or_harmless_and_never_a_panic() {
    let (table, control) = (table(&["goal, W is 1 -> keep, stay", SOUTH_AND_EAST]), Control::default());
    let closed = closure(&table, MONOTONE, &stacked(), u64::MAX).unwrap();
    let mut random = control.random(3);
    for turn in 0..200 {
        let mut argument = closed.clone();
        let other = *closed.covers[0].rows.choose(&mut random).unwrap();
        let (row, face) =
            (random.random_range(0..closed.covers[0].rows.len()), random.random_range(0..closed.faces.len()));
        let (cell, sets) = &mut argument.covers[0].rows[row];
        match turn % 10 {
            0 => cell.shape = other.0.shape,
            1 => cell.visit = other.0.visit,
            2 => cell.chains = other.0.chains,
            3 => (cell.colour, cell.clock.cost, cell.clock.pushes) = random.random(),
            4 => (cell.clock.age, cell.clock.beat, cell.clock.gap) = random.random(),
            5 => cell.order.rank = random.random(),
            6 => *sets = other.1,
            7 => *sets = random.random(),
            8 => (argument.faces[face].colour, argument.faces[face].age) = random.random(),
            _ => argument.sets.iter_mut().for_each(|set| set.push(face as u32)),
        }
        assert!(confirm(&table, MONOTONE, &argument, &control).is_err());
    }
}

/// Changes one entry at a time. Each mutant that fails a maze has its invariants closed under the plan that
/// proves the original, so that it is the checker that must refuse it. Returns how many it did refuse.
fn refused_mutants(path: &str, claim: Claim, count: usize) -> usize {
    let (original, control) = (record(path), Control::default());
    let plan = proof(&original, claim).argument.plan;
    let (mut random, mut runner) = (control.random(4), Runner::new(original.z_star(), &control));
    let mut readers: BTreeMap<View, Vec<Maze>> = BTreeMap::new();
    for maze in Bounds::from(claim.class).training(2000, &mut random) {
        runner.forget();
        runner.run(&maze, |view| original.get(view).inspect(|_| readers.entry(view).or_default().push(maze)));
    }
    let mut mutants = Vec::new();
    while mutants.len() < count {
        let (&view, mazes) = readers.iter().choose(&mut random).unwrap();
        let old = original.get(view).unwrap();
        let repainted = Instruction { colour: random.random_range(0..=original.z_star()), ..old };
        let new = if random.random() {
            repainted
        } else {
            Instruction { action: *Action::ALL.choose(&mut random).unwrap(), ..old }
        };
        runner.forget();
        let answer = |seen| if seen == view { Some(new) } else { original.get(seen) };
        if new.action.fits(view) && mazes.iter().take(50).any(|maze| runner.run(maze, answer).outcome > claim.outcome) {
            mutants.push((view, new));
        }
    }
    let refused = control.each(&mutants, |&(view, new)| {
        let mut mutant = original.clone();
        mutant.set(view, Some(new));
        let Some(argument) = closure(&mutant, claim, &plan, 60_000_000) else { return 0 };
        let refusal = confirm(&mutant, claim, &argument, &control).err();
        assert!(refusal.is_some(), "{path} is confirmed with the wrong entry {view} {new}");
        assert!(!matches!(refusal, Some(Refusal::NotClosed(_))), "the prover and the checker differ on {view} {new}");
        1
    });
    println!("{path}: {} of {count} mutants reached the checker", refused.iter().sum::<usize>());
    refused.into_iter().sum()
}

const fn passing(class: Class) -> Claim {
    Claim { class, outcome: Outcome::Pass, task: Task::CONTEST }
}

#[test]
fn no_mutant_that_fails_a_maze_is_confirmed() {
    assert_eq!(refused_mutants("results/monotone.rules", passing(Class::Monotone), 100), 100);
    assert!(refused_mutants("specs/rotor.rules", passing(Class::General), 4) > 0);
}

#[test]
#[ignore = "takes a few minutes"]
fn nor_is_any_of_thousands() {
    assert!(refused_mutants("results/monotone.rules", passing(Class::Monotone), 1500) > 1400);
    assert!(refused_mutants("results/tree.rules", passing(Class::Tree), 500) > 400);
    assert!(refused_mutants("specs/rotor.rules", passing(Class::General), 100) > 50);
    assert!(refused_mutants("specs/bfs.rules", passing(Class::General), 30) > 5);
    assert!(refused_mutants("specs/prune.rules", passing(Class::General), 20) > 0);
}
