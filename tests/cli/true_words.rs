//! Reports and files that once said more, or less, than had been shown.

use crate::{Desk, assert_has};
use serde_json::json;

const EAST_THEN_SOUTH: &str = "goal -> 1, stop\nfirst ES is 0 -> 1, go it\n";

#[test]
fn a_certificate_holds_as_it_is_stored_even_if_a_hole_has_no_option() {
    let desk = Desk::new();
    for sketch in ["any -> ?{2, 3}, stop", "goal -> ?{2, 3}, stop\nfirst ES is 0 -> 1, go it"] {
        desk.write("s.rules", sketch);
        desk.run(1, "fill s.rules -o o.rules --class open --max-colour 1");
        desk.run(0, "check o.rules.certificate.json");
    }
}

#[test]
fn the_report_of_a_loop_is_of_one_step() {
    let desk = Desk::new();
    desk.write("t.rules", "E is free -> 2, go E\nany -> 3, go W");
    let failure = &desk.json(1, "verify t.rules --class open --max-size 2x2")["counterexample"];
    assert_eq!((&failure["position"], &failure["view"]), (&json!([0, 0]), &json!([2, -2, 0, 3, -2])));
    assert_eq!(failure["line"], 1);
}

#[test]
fn an_exhaustive_check_of_a_narrowed_class_is_a_proof_in_shards_too() {
    let desk = Desk::new();
    assert_eq!(desk.json(0, "verify rotor --exhaustive 3x4 --max-size 3x3")["evidence"], "proved");
    assert_eq!(desk.json(0, "verify rotor --exhaustive 3x3 --max-size 3x4")["evidence"], "tested");
    for index in 1..=2 {
        let shard = desk.json(0, &format!("verify rotor --exhaustive 3x3 --max-size 3x3 --shard {index}/2 -o parts"));
        assert_eq!(shard["evidence"], "tested");
    }
    assert_eq!(desk.json(0, "merge parts")["evidence"], "proved");
}

#[test]
fn score_and_diff_keep_to_a_class() {
    let desk = Desk::new();
    let scored = desk.json(0, "score results/two-row.rules --class two-row");
    assert_eq!((&scored["points"], &scored["subtasks"][0]["outcome"]), (&10.into(), &"no-test".into()));
    desk.write("a.rules", EAST_THEN_SOUTH);
    desk.write("b.rules", &EAST_THEN_SOUTH.replace("ES", "ESN"));
    assert_eq!(desk.json(0, "diff a.rules b.rules --class open")["changed"], 0);
    let [within, everywhere] =
        ["--class two-row", ""].map(|flag| desk.json(0, &format!("diff a.rules b.rules {flag}"))["changed"].as_u64());
    assert!(Some(0) < within && within < everywhere);
}

#[test]
fn an_undecided_check_says_why() {
    assert_eq!(Desk::new().json(3, "verify rotor --exhaustive 9x9 --timeout 0.2")["reason"], "out-of-time");
}

#[test]
fn only_the_tests_of_subtask_5_select_its_scale() {
    let desk = Desk::new();
    desk.write("a.rules", EAST_THEN_SOUTH);
    desk.run(0, "tests a.rules -o t --max-size 3x3");
    assert_has(&desk.shell("grep -lx p t/*.in").out, "t/general-001.in\n");
    assert_eq!(desk.shell("grep -lx p t/*.in | grep -v general; grep -Lx p t/general*").out, "");
}
