//! The loop, with proposers that follow a script.

use super::*;
use crate::control::Control;
use crate::document::{Document, Format};
use crate::mazes::small;
use crate::model::{Action, Class, Instruction, Partial, Table, Task, View};
use crate::verify::Verdict;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

const START: View = View([0, -2, 0, 0, -2]);

/// Says what it was given to say, and then works for ever. Its state is the turns that it has had.
#[derive(Default)]
struct Scripted {
    script: Vec<Proposal>,
    turns: u64,
    lessons: usize,
}

impl Scripted {
    fn saying(script: impl IntoIterator<Item = Proposal>) -> Scripted {
        Scripted { script: script.into_iter().collect(), ..Scripted::default() }
    }
}

impl Proposer for Scripted {
    fn propose(&mut self) -> Proposal {
        self.turns += 1;
        if self.script.is_empty() { Proposal::Working } else { self.script.remove(0) }
    }

    fn learn(&mut self, _: &Verdict) {
        self.lessons += 1;
    }

    fn method(&self) -> &'static str {
        "a script"
    }

    fn save(&self) -> Value {
        self.turns.into()
    }

    fn restore(&mut self, saved: Value) {
        self.turns = saved.as_u64().unwrap();
    }
}

/// A table that passes `open`, going in this order of directions.
fn walk(order: &str) -> Table {
    let rules = format!("goal -> 1, stop\nfirst {order} is 0 -> 1, go it");
    Document::parse("t", &rules, Format::Rules, &Control::default()).unwrap().table
}

/// Runs `job` on `open`, and interrupts it at this round.
fn searching<T>(checkpoint: Option<Checkpoint>, last_round: usize, job: impl FnOnce(&mut Search) -> T) -> T {
    let mut control = Control { jobs: 1, ..Control::default() };
    let cancel = control.cancel.clone();
    control.listener = Some(Arc::new(move |progress| cancel.store(progress.round >= last_round, Relaxed)));
    let (request, clock) =
        (Request { scope: Class::Open.into(), checkpoint, ..Request::default() }, Clock::new(&control));
    job(&mut request.begin("test", None, &clock).unwrap())
}

fn found(answer: crate::error::Result<Answer>) -> Found {
    let Ok(Answer::Solved(found)) = answer else { panic!("there is no answer") };
    *found
}

#[test]
fn the_loop_turns_down_a_table_that_breaks_a_constraint() {
    let mut too_high = walk("ES");
    too_high.set(View([1, 1, 1, 1, 1]), Some(Instruction { colour: 2, action: Action::Stop }));
    let frozen = Problem {
        top: 1,
        frozen: walk("ES").entries().filter(|entry| entry.0 == START).collect(),
        ..Problem::default()
    };
    let hole = Partial { colour: None, action: Some(Action::East) };
    let holed = Problem { top: 1, holes: [(START, hole)].into_iter().collect(), ..Problem::default() };
    for problem in [frozen, holed] {
        searching(None, 99, |search| {
            search.pose(&problem);
            let mut proposer = Scripted::saying([too_high.clone(), walk("SE"), walk("ES")].map(Proposal::Table));
            assert!(*found(search.solve("a", "x", &mut proposer, Budget::Unlimited)).table() == walk("ES"));
            let counts = search.control.statistics()[0];
            assert_eq!((counts.name, counts.rounds, counts.turned_down, counts.passed), ("x", 3, 2, 1));
        });
    }
}

#[test]
fn a_false_refutation_ends_only_its_own_proposer() {
    searching(None, 99, |search| {
        search.pose(&Problem { top: 1, ..Problem::default() });
        let mut liar = Scripted::saying([Proposal::Refuted(small(Class::Open, Task::CONTEST)[..1].to_vec())]);
        let mut slow = Scripted::saying([Proposal::Working, Proposal::Table(walk("ES"))]);
        let plan = Plan::default().then("a", &["liar", "slow"], Budget::Unlimited);
        let answer = search.follow(&plan, &mut Team::default().with("liar", &mut liar).with("slow", &mut slow));
        assert_eq!((found(answer).role, liar.turns), (Some("slow"), 1));
    });
}

#[test]
fn a_phase_ends_with_its_budget_or_its_leader_and_an_unneeded_proposer_is_never_made() {
    searching(None, 99, |search| {
        let (mut idle, mut leader, mut unneeded) = (Scripted::default(), Scripted::saying([Proposal::Exhausted]), None);
        let plan = Plan::default()
            .then("a", &["idle"], Budget::Rounds(3))
            .then("b", &["idle"], Budget::Work(1))
            .then("c", &["idle", "leader"], Budget::Unlimited)
            .led_by("leader");
        let mut team = Team::default().with("idle", &mut idle).with("leader", &mut leader).with_later(
            "unneeded",
            &mut unneeded,
            Scripted::default,
        );
        assert!(matches!(search.follow(&plan, &mut team).unwrap(), Answer::Undecided(StopReason::Exhausted)));
        drop(team);
        assert_eq!((idle.turns, unneeded.is_none()), (3 + 1 + 1, true));
    });
}

#[test]
fn a_winner_that_is_asked_again_is_not_told_that_it_failed() {
    searching(None, 99, |search| {
        let mut proposer = Scripted::saying([Table::default(), walk("ES"), walk("SE")].map(Proposal::Table));
        let (plan, mut team) =
            (Plan::default().then("a", &["x"], Budget::Unlimited), Team::default().with("x", &mut proposer));
        let tables = [(); 2].map(|()| found(search.follow(&plan, &mut team)).table().clone());
        drop(team);
        // It hears once at the start, and once of its empty table.
        assert!(tables == [walk("ES"), walk("SE")] && proposer.lessons == 2);
    });
}

#[test]
fn a_resumed_search_is_where_it_was_whatever_the_order_of_its_proposers() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let plan = Plan::default().then("early", &["x"], Budget::Rounds(5)).then("late", &["y", "z"], Budget::Rounds(10));
    let turns = |resume, last_round, plan: &Plan| {
        let [mut x, mut y, mut z] = [(); 3].map(|()| Scripted::default());
        let mut team = Team::default().with("x", &mut x);
        team = if resume { team.with("z", &mut z).with("y", &mut y) } else { team.with("y", &mut y).with("z", &mut z) };
        searching(Some(Checkpoint::new(file.path(), resume)), last_round, |search| {
            search.follow(plan, &mut team).unwrap()
        });
        drop(team);
        [x.turns, y.turns, z.turns]
    };
    assert_eq!(turns(false, 8, &plan), [5, 2, 1]);
    // Stopped in a phase that comes first, it still holds the state of the later one.
    assert_eq!(turns(true, 9, &Plan::default().then("new", &["x"], Budget::Unlimited)), [1, 0, 0]);
    assert_eq!(turns(true, 99, &plan), [0, 2 + 3, 1 + 4]);
}

#[test]
fn a_part_of_a_search_resumes_from_the_same_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let turns = |resume, last_round| {
        let (checkpoint, mut proposer) = (Checkpoint::new(file.path(), resume), Scripted::default());
        searching(Some(checkpoint.clone()), 99, |_| ());
        searching(Some(checkpoint.for_part("inner")), last_round, |search| {
            search.solve("a", "x", &mut proposer, Budget::Unlimited).unwrap()
        });
        proposer.turns
    };
    assert_eq!((turns(false, 4), turns(true, 0)), (4, 5));
}

#[test]
fn states_that_version_0_1_stored_by_position_find_their_proposers() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (phase, role, turns) in
        [("filling", role::EVOLVE, 20), ("repairing more widely", role::REPAIR, 20), ("searching", "own", 10)]
    {
        searching(Some(Checkpoint::new(file.path(), false)), 99, |_| ());
        let mut stored: Value = serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
        stored["content"]["state"] =
            json!({"rounds": 7, "counterexamples": [], "gains": null, "proposers": [phase, [10, 20, null]]});
        std::fs::write(file.path(), stored.to_string()).unwrap();
        let mut proposer = Scripted::default();
        searching(Some(Checkpoint::new(file.path(), true)), 99, |search| {
            search.solve(phase, role, &mut proposer, Budget::Rounds(1)).unwrap()
        });
        assert_eq!(proposer.turns, turns + 1, "{phase}");
    }
}

#[test]
fn an_allowance_counts_the_work_of_all_parts_and_never_cuts_a_check_short() {
    let outer = Control::default().within(100);
    let (first, clock) = (outer.within(1000), Clock::new(&outer));
    first.meter.spend(60);
    assert!(!outer.stopped() && !first.stopped());
    clock.proposing.meter.spend(40);
    assert!(outer.stopped() && clock.proposing.stopped() && !clock.whole.stopped() && !outer.cut_short());
}
