//! From some points to more: `improve`, added clean-ups, and subtasks that must not be lost.

use crate::{Desk, assert_has};
use serde_json::Value;

fn stages(report: &Value) -> Vec<(&str, u64)> {
    let stages = report["stages"].as_array().unwrap();
    stages.iter().map(|stage| (stage["stage"].as_str().unwrap(), stage["points"].as_u64().unwrap())).collect()
}

#[test]
fn improve_adds_a_clean_up_says_so_and_writes_cpp_that_a_person_can_read() {
    let desk = Desk::new();
    let report = desk.json(0, "improve results/partial.rules -o better.cpp");
    assert_eq!(stages(&report), [("the input", 66), ("added a clean-up", 100)]);
    assert_has(&report["notes"].to_string(), "A clean-up phase was added, from specs/cleanup-");
    assert!(desk.read("better.cpp").lines().count() <= 300);
    desk.run(0, "verify better.cpp");
}

#[test]
fn improve_mends_a_submission_in_its_own_source() {
    let desk = Desk::new();
    let report = desk.json(0, "improve specs/robot.cpp -o better.cpp");
    assert_eq!(stages(&report).last(), Some(&("repaired it for general", 100)));
    assert_eq!(desk.read("better.cpp"), desk.read("specs/robot.cpp").replace("ahead > 0", "ahead >= 0"));
}

#[test]
fn improve_takes_fewer_colours_and_keeps_the_walk() {
    let desk = Desk::new();
    desk.write("wasteful.rules", &desk.read("specs/rotor.rules").replace("= 2 3 4 5", "= 2 4 7 9"));
    let report = desk.json(0, "improve wasteful.rules -o better.tbl");
    assert_eq!((&report["points_before"], &report["points"]), (&88.into(), &100.into()));
    desk.write("m.txt", "4 5\n0 0 0 0 0\n0 1 1 1 0\n0 0 0 1 0\n0 1 0 0 0\n");
    let [before, after] = ["wasteful.rules", "better.tbl"].map(|name| desk.json(0, &format!("run {name} m.txt")));
    assert!(before["steps"].is_u64() && before["steps"] == after["steps"], "{before} {after}");
}

#[test]
fn improve_leaves_full_marks_alone_and_claims_nothing_without_time() {
    let desk = Desk::new();
    assert_eq!(stages(&desk.json(0, "improve prune -o same.tbl")), [("the input", 100)]);
    assert!(desk.entries("same.tbl") == desk.entries("prune"));

    assert_eq!(desk.json(3, "improve results/partial.rules -o none.tbl --timeout 0.001")["status"], "undecided");
    assert!(!desk.path("none.tbl").exists());
    assert_has(&desk.run(2, "improve specs/rotor-sketch.rules -o none.tbl").err, "`fill` them first");
}

#[test]
fn repair_adds_a_clean_up_when_it_is_given_spare_colours() {
    let desk = Desk::new();
    let ran = desk.run(0, "repair results/partial.rules -o whole.tbl --max-colour 6 --strategy none");
    assert_has(&ran.out, "A clean-up phase was added");
    desk.run(0, "verify whole.tbl");
}

#[test]
fn a_search_on_one_class_gives_the_points_before_and_after() {
    let desk = Desk::new();
    let report = desk.json(0, "minimize bfs -o small.tbl --class open");
    assert_eq!(report["points_before"], 100);
    assert_eq!(report["points"], desk.json(0, "score small.tbl")["points"]);
    assert_has(&report["notes"].to_string(), "general");
}
