//! Classes that the user narrows or replaces.

use crate::{Desk, assert_has};

const EAST_THEN_SOUTH: &str = "goal -> 1, stop\nfirst ES is 0 -> 1, go it\n";

#[test]
fn a_size_narrows_the_class() {
    let desk = Desk::new();
    desk.write("t.rules", EAST_THEN_SOUTH);
    assert_has(&desk.run(0, "verify t.rules --max-size 2x2").out, "in the class general up to 2x2.");
    assert_has(&desk.run(1, "verify t.rules --max-size 2x9").out, "failed on this 2x");
    assert_has(
        &desk.run(0, "verify t.rules --class open --max-size 3x4").out,
        "every maze of the class open up to 3x4.",
    );
    let mazes = desk.run(0, "maze --max-size 3x5 --count 200").out;
    let sizes: std::collections::BTreeSet<&str> = mazes.lines().filter(|line| !line.starts_with(['0', '1'])).collect();
    assert_eq!(Vec::from_iter(sizes), ["2 2", "2 3", "2 4", "2 5", "3 2", "3 3", "3 4", "3 5"]);
    assert_eq!(desk.json(0, "score t.rules --max-size 2x2")["points"], 100);
    assert_has(&desk.run(0, "verify t.rules --max-size 2x2 --exhaustive 5x5").out, "up to 2x2.");
    desk.run(0, "tests t.rules -o tests --max-size 2x5 --class general");
    assert!(desk.read("tests/general-001.in").starts_with("2 "));
    desk.write("tests/more.maze", "2 2\n00\n00\n");
    assert_has(&desk.run(1, "verify t.rules --maze tests --only").err, "skipped, as no .in or .txt file: more.maze\n");
    assert_has(&desk.run(2, "improve t.rules -o o.rules --max-size 3x5").err, "all five subtasks");
}

#[test]
fn only_what_a_generator_prints_counts() {
    let desk = Desk::new();
    desk.write("t.rules", EAST_THEN_SOUTH);
    desk.write("one.txt", "3 4\n0 0 0 0\n0 1 1 1\n0 0 0 0\n");
    let failed = desk.run(1, r#"verify t.rules --generator "sh -c 'cat one.txt'" --counterexample found.txt"#);
    assert_eq!(desk.read("found.txt"), desk.read("one.txt"), "{}", failed.out);
    desk.run(0, r#"tests t.rules -o tests --generator "sh -c 'cat one.txt'""#);
    assert_eq!(desk.read("tests/general-001.in"), desk.read("one.txt"));
    assert_eq!(desk.json(0, r#"score rotor --generator "sh -c 'cat one.txt'""#)["subtasks"][0]["outcome"], "no-test");
    let family = "--generator 'pulisynth maze --class two-row --count 20000 --seed'";
    let repaired = desk.run(0, &format!("repair t.rules -o o.rules --strategy none {family}"));
    assert_has(&repaired.out, "ok, tested: Z* = 1, and it passes every maze tried in the family `pulisynth maze");
    desk.run(0, "verify o.rules --class two-row");
}

#[test]
fn a_check_on_few_mazes_says_that_it_is_weak() {
    let desk = Desk::new();
    desk.write("one.txt", "2 2\n0 0\n0 0\n");
    desk.write("many.txt", &desk.read("one.txt").repeat(20_000));
    let warnings =
        |file| desk.json(0, &format!(r#"repair rotor -o o.tbl --generator "sh -c 'cat {file}'""#))["warnings"].clone();
    assert_has(warnings("one.txt")[0].as_str().unwrap(), "under 10000 mazes");
    assert!(warnings("many.txt").is_null());
}

#[test]
fn a_generator_that_goes_wrong_is_an_error_and_never_a_pass() {
    let desk = Desk::new();
    desk.write("once", "mkdir done 2>/dev/null && printf '2 2\\n0 0\\n0 0\\n'");
    for (generator, cause) in [
        ("./missing", "cannot be started"),
        ("sh -c \"echo oops >&2; exit 4\"", "exit status: 4\noops"),
        ("true", "holds no maze"),
        ("sh -c \"echo 2 2; echo 01; echo 10\"", "`:1: this maze has no path"),
        ("sh once", "exit status: 1"),
    ] {
        for command in ["verify rotor", "minimize rotor -o o.tbl"] {
            assert_has(&desk.run(2, &format!("{command} --generator '{generator}'")).err, cause);
        }
    }
    assert!(!desk.path("o.tbl").exists());
    desk.run(3, "verify rotor --generator 'sleep 100' --timeout 0.3");
}

#[test]
fn random_two_row_mazes_include_those_that_need_a_move_north() {
    let desk = Desk::new();
    desk.write("t.rules", EAST_THEN_SOUTH);
    desk.run(0, "maze --class two-row --count 200 > m");
    desk.run(1, "verify t.rules --maze m --only");
}
