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
    assert_has(&desk.run(2, "improve t.rules -o o.rules --max-size 3x5").err, "whole subtasks");
}

#[test]
fn only_what_a_generator_prints_counts() {
    let desk = Desk::new();
    desk.write("t.rules", EAST_THEN_SOUTH);
    desk.write("one.txt", "3 4\n0 0 0 0\n0 1 1 1\n0 0 0 0\n");
    let failed = desk.run(1, r#"verify t.rules --generator "sh -c 'cat one.txt'" --counterexample found.txt"#);
    assert_eq!(desk.read("found.txt"), desk.read("one.txt"), "{}", failed.out);
    desk.run(0, r#"tests t.rules -o tests --generator "sh -c 'cat one.txt'""#);
    assert_eq!(desk.read("tests/general-001.in"), desk.read("one.txt") + "p\n");
    assert_eq!(desk.json(0, r#"score rotor --generator "sh -c 'cat one.txt'""#)["subtasks"][0]["outcome"], "no-test");
    let family = "--generator 'pulisynth maze --class two-row --count 20000 --seed'";
    let repaired = desk.run(0, &format!("repair t.rules -o o.rules --strategy none {family}"));
    assert_has(&repaired.out, "ok, tested: Z* = 1, and it passes every maze tried in the family `pulisynth maze");
    desk.run(0, "verify o.rules --class two-row");
}

#[test]
fn few_different_mazes_are_called_weak_by_every_command() {
    let desk = Desk::new();
    desk.write("same.txt", &"2 2\n0 0\n0 0\n".repeat(100));
    for command in
        ["verify rotor", "verify rotor --timeout 3", "repair rotor -o o.tbl", "score rotor", "tests rotor -o t"]
    {
        let report = desk.json(0, &format!(r#"{command} --generator "sh -c 'cat same.txt'""#));
        assert_has(&report["warnings"].to_string(), "the family gave only one maze in");
    }
    assert_eq!(desk.json(0, r#"verify rotor --generator "sh -c 'cat same.txt'""#)["mazes"], 1);
    let varied = "--generator 'pulisynth maze --max-size 6x6 --count 50000 --seed'";
    assert!(desk.json(0, &format!("verify rotor {varied}"))["warnings"].is_null());
}

#[test]
fn a_score_calls_a_generator_until_it_has_enough() {
    let desk = Desk::new();
    desk.write("t.rules", EAST_THEN_SOUTH);
    // Each call prints another maze that the table passes, until the 250th.
    let script = r#"echo >> calls; n=$(wc -l < calls)
        if [ $n = 250 ]; then printf '3 3\n000\n011\n000\n'; exit; fi
        printf '3 10\n0000000000\n'; for b in 0 1 2 3 4 5 6 7 8; do printf $((n >> b & 1)); done; printf '0\n0000000000\n'"#;
    desk.write("late.sh", script);
    assert_eq!(desk.json(0, "score t.rules --generator 'sh late.sh'")["subtasks"][4]["points"], 0);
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
