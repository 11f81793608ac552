use super::Fact;
use crate::control::{Control, Random, Shard};
use crate::mazes::{Bounds, small};
use crate::model::{Action, Cells, Class, Instruction, Maze, Table, Task, Values, only};
use crate::rules::{RuleFile, built_in};
use crate::sim::reference::Robot;
use crate::sim::{Outcome, Runner, run};
use crate::verify::{Evidence, Scope, Sweep, verify};
use proptest::prelude::*;
use rand::Rng;
use rand::seq::IndexedRandom;

const CONDITIONS: [&str; 20] = [
    "any",
    "own is 1",
    "own is 0|2",
    "own is not 0",
    "start",
    "not start",
    "goal",
    "not goal",
    "robot",
    "not robot",
    "solvable",
    "not solvable",
    "some of parents is 1",
    "none of children is 0|1",
    "one of children is 1",
    "many of WSEN is not 0",
    "at-most-one of SE is wall",
    "N is edge",
    "W is not free",
    "first SEN is 1, it.back is not 0",
];

fn task(text: &str) -> Task {
    Task::parse("t", text).unwrap()
}

/// A task as it is stored, which is not searched for a maze that nothing meets.
fn stored(text: &str) -> Task {
    serde_json::from_value(text.into()).unwrap()
}

fn table(rules: &str) -> Table {
    RuleFile::parse("r", rules).unwrap().list().table()
}

fn random_task(random: &mut Random) -> Task {
    let mut requirement = || {
        let [one, other, last] = [(); 3].map(|()| CONDITIONS.choose(random).unwrap());
        format!("'{one}, {other} => {last}'")
    };
    let text =
        format!("pass = [{}, {}]\npartial = [{}]\nmax-steps = 60\n", requirement(), requirement(), requirement());
    stored(
        &(text
            + ["", "goal = 'optional'", "start = 'anywhere'", "goal = 'optional'\nstart = 'anywhere'"]
                .choose(random)
                .unwrap()),
    )
}

/// It wanders, paints 0 to 2, and soon stops.
fn random_table(random: &mut Random) -> Table {
    Table::from_fn(2, |view| {
        let action = Some(Action::ALL[random.random_range(1..5)]).filter(|action| action.fits(view));
        let action = action.unwrap_or(if random.random_ratio(1, 3) { Action::Stop } else { Action::ALL[0] });
        Some(Instruction { colour: random.random_range(0..=2), action })
    })
}

fn damaged_rotor(random: &mut Random) -> Table {
    let mut table = built_in("rotor").unwrap().list().table();
    for (view, it) in table.clone().entries().filter(|_| random.random_ratio(1, 150)) {
        table.set(view, Some(Instruction { colour: (it.colour + 1) % 3, ..it }));
    }
    table
}

/// Whether `clauses` allow the end of the run of `table`.
fn allow(clauses: &[Vec<Fact>], table: &Table, maze: &Maze) -> bool {
    let run = run(table, maze);
    let holds = |fact: &Fact| match *fact {
        Fact::Colour { cell, colour, is } => (run.grid[cell / 16][cell % 16] == colour as i8) == is,
        Fact::Robot { cell, is } => (run.position == (cell / 16, cell % 16)) == is,
    };
    run.outcome <= Outcome::WrongPath && clauses.iter().all(|clause| clause.iter().any(holds))
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn the_fast_judge_and_the_clauses_agree_with_the_reference_on_any_task(seed: u64) {
        let (control, random) = (Control::default(), &mut Control { seed, ..Control::default() }.random(0));
        let (task, table) = (random_task(random), random_table(random));
        let mut runner = Runner::new(2, &control);
        for most in [3, 4, 15].repeat(10) {
            let maze = Bounds::of(Class::General, task).draw(most, random);
            let expected = run(&table, &maze).outcome;
            prop_assert_eq!(runner.run(&maze, |view| table.get(view)).outcome, expected, "{}{}", task.text(), maze);
let is_allowed = |&(values, cells): &(Values, Cells)| (cells - runner.board.holding(&maze, values)).is_empty();
prop_assert!(expected != Outcome::Pass || maze.domains().iter().all(is_allowed));
            prop_assert!(most > 4 || allow(&maze.right_ending(2), &table, &maze) == (expected == Outcome::Pass));
        }
        prop_assert_eq!(stored(task.text()), task);
    }
}

proptest! {
    #![proptest_config(crate::seeded(6))]

    #[test]
    fn the_contests_own_judges_and_clauses_say_what_its_requirements_do(seed: u64) {
        let (control, random) = (Control::default(), &mut Control { seed, ..Control::default() }.random(0));
        let (general, table) = (stored(&Task::CONTEST.text().replace("Robot Contest", "Again")), damaged_rotor(random));
        let mut runner = Runner::new(table.z_star(), &control);
        for turn in 0..200 {
            let maze = Bounds::from(Class::General).draw(5, random);
            let outcome = runner.run(&maze, |view| table.get(view)).outcome;
            prop_assert_eq!(runner.run(&maze.under(general).unwrap(), |view| table.get(view)).outcome, outcome);
            if turn < 20 && outcome <= Outcome::WrongPath {
                for clauses in [maze.right_ending(table.z_star()), maze.requirement_clauses(table.z_star())] {
                    prop_assert_eq!(allow(&clauses, &table, &maze), outcome == Outcome::Pass);
                }
            }
        }
    }
}

#[test]
fn a_bad_file_gets_its_line_and_cause() {
    for (text, wanted) in [
        ("title = 'x'", "t:1: a task needs `pass`"),
        ("pass = ['any => own is 1']\nsize = 3", "t:2: `size` is no key of a task"),
        ("pass = [\n'any => own is 1',\n'own is 1',\n]", "t:3: `own is 1` is not a requirement"),
        ("pass = ['any => parents is 1']", "write it as in `some of parents is 1`"),
        ("pass = ['any => it is 1']", "`it` needs a `first` before it"),
        ("pass = [“any => own is 1”]", "use plain quotes"),
        ("pass\u{a0}= ['any => any']", "has a non-breaking or wide space"),
        ("pass = ['any => any']\nmax-steps = 500001", "t:2: expected a whole number from 1 to 500000"),
        ("pass = ['any => any']\nmax-size = '16x2'", "t:2: expected rows and columns from 2 to 15"),
        ("pass = ['any => any']\n[[subtask]]\nclass = 'trees'\npoints = 1", "t:3: expected \"open\""),
        (
            "pass = ['any => any']\n[[subtask]]\nclass = 'tree'\npoints = 1\ngoal = 'optional'",
            "t:5: `goal` is no key of a subtask",
        ),
        (
            "pass = ['any => any']\n[[subtask]]\nclass = 'tree'\npoints = { 2 = 1, 3 = 5 }",
            "t:4: more colours cannot earn more",
        ),
        (
            "pass = [\n'any => own is 1',\n'robot => start',\n'goal => own is 0',\n]",
            "t:4: no final grid meets `any => own is 1` together with `goal => own is 0` on this maze:\n2 2",
        ),
        ("goal = 'optional'\npass = ['robot => goal']", "t:2: no final grid meets `robot => goal` on this maze"),
    ] {
        let said = Task::parse("t", text).unwrap_err().to_string();
        assert!(said.contains(wanted), "{said}");
    }
}

#[test]
fn the_contests_file_is_the_built_in_task_and_gives_its_points() {
    let contest = task(include_str!("../../specs/contest.toml"));
    assert!(contest.is_contest());
    let points = |class, outcome, z_star| contest.points(class, outcome, z_star);
    assert_eq!([6, 7, 10, 11, 19].map(|z_star| points(Class::General, Outcome::Pass, z_star)), [46, 42, 31, 28, 20]);
    assert_eq!([points(Class::General, Outcome::Partial, 8), points(Class::Tree, Outcome::Partial, 19)], [29, 9]);
}

#[test]
fn a_goal_that_is_cut_off_and_a_start_elsewhere_count_in_proofs_and_sweeps() {
    let (control, rotor) = (Control::default(), built_in("rotor").unwrap().list().table());
    let painted = "pass = ['goal => own is 1']\n";
    assert_eq!(verify(&rotor, &Scope::of(task(painted)), false, &control).evidence, Some(Evidence::Proved));
    let east = table("E is free -> 0, go E\nany -> 0, stop");
    for (table, text) in [
        (&rotor, format!("{painted}goal = 'optional'")),
        (&east, "pass = ['start, not solvable => own is 1']\ngoal = 'optional'".into()),
        (&east, "pass = ['robot => N is edge']\nstart = 'anywhere'\n[[subtask]]\nclass = 'open'\npoints = 1".into()),
    ] {
        let scope = Scope::of(task(&text));
        let verdict = verify(table, &scope, false, &control);
        assert!(
            verdict.evidence.is_none() && run(table, &verdict.counterexamples[0]).outcome > Outcome::Pass,
            "{text}"
        );
        let mut sweep = Sweep::new(table, scope.class, (3, 3), Shard::default());
        sweep.task = scope.task;
        sweep.advance(table, &control, |_| true);
        assert!(sweep.counterexample.is_some(), "{text}");
    }
}

#[test]
fn only_the_cells_that_can_be_reached_are_judged() {
    let task = task("goal = 'optional'\npass = ['any => own is 1']");
    let walled_in = small(Class::General, task)[0];
    assert_eq!((walled_in.is_solvable(), Robot::new(&walled_in).sites().len()), (false, 1));
    assert_eq!(run(&table("any -> 1, stop"), &walled_in).outcome, Outcome::Pass);
}

#[test]
fn domains_spread_from_the_start_and_back_from_the_goal() {
    let domains = |text: &str| {
        Maze::for_task(task(text), (2, 3), (0, 0), |row, column| (row, column) != (1, 1)).unwrap().domains()
    };
    let cells = |all: &[usize]| all.iter().fold(Cells::default(), |cells, &cell| cells.with(cell, true));
    let rings = domains("pass = ['start => own is 1', 'some of parents is 1 => own is 2']");
    assert_eq!(rings, [(only(1), cells(&[0])), (only(2), cells(&[1, 16]))]);
    let path = domains(&Task::CONTEST.text().replace("Robot Contest", "Again"));
    assert!(path.contains(&(only(1), cells(&[0, 1, 2, 18]))), "{path:?}");
}
