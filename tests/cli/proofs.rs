//! Proofs that a table is right: `verify`, `score`, `check` and `explain`.

use crate::{Desk, ROOT, assert_has};
use serde_json::{Value, json};

/// A wrong entry for `rotor`, which about one maze in 100,000 reads.
const RARE_FAULT: &str = "own is 4, W is 2, S is 3, E is 4, N is 0 -> paint 0, stay\n";

fn rotor_with(desk: &Desk, rule: &str) -> String {
    desk.read("specs/rotor.rules").replacen("blank, goal,", &format!("{rule}blank, goal,"), 1)
}

#[test]
fn a_certificate_is_confirmed_for_its_own_table_and_claim_only() {
    let desk = Desk::new();
    let verified = desk.json(0, "verify results/tree.rules --class tree --certificate proof.json");
    assert_eq!((&verified["evidence"], &verified["unproved"]), (&json!("proved"), &Value::Null));
    assert!(verified["step_bound"].as_u64() >= verified["longest_run"].as_u64());

    desk.run(0, "convert results/tree.rules -o tree.tbl");
    for arguments in ["", "results/tree.rules", "tree.tbl", "--class tree"] {
        let checked = desk.json(0, &format!("check proof.json {arguments}"));
        assert_eq!((&checked["class"], &checked["outcome"]), (&json!("tree"), &json!("pass")));
        assert_eq!(checked["step_bound"], verified["step_bound"]);
    }
    assert_has(&desk.run(1, "check proof.json specs/tree.rules").out, "the proof is of another table");
    assert_eq!(desk.json(1, "check proof.json --class general")["evidence"], Value::Null);

    let proof = desk.read("proof.json");
    desk.write("wider.json", &proof.replace(r#""class":"tree""#, r#""class":"general""#));
    desk.run(1, "check wider.json");
    desk.write("other.json", &proof.replace(" 1 T", " 0 T"));
    assert_has(&desk.run(1, "check other.json").out, "this is no proof");
    desk.write("damaged.json", &proof.replace(r#""shapes":["#, r#""shapes":[],"lost":["#));
    assert_has(&desk.run(2, "check damaged.json").err, "this certificate is damaged");
    desk.write("huge.json", &"{".repeat(400_000));
    assert_has(&desk.run(2, "check huge.json").err, "too large to check");
}

#[test]
fn a_class_that_can_be_listed_has_a_certificate_too() {
    let desk = Desk::new();
    assert_eq!(desk.json(0, "verify results/open.rules --class open --certificate proof.json")["step_bound"], 30);
    assert_eq!(desk.json(0, "check proof.json results/open.rules")["step_bound"], 30);
    desk.run(1, "check proof.json --class two-row");
}

#[test]
fn without_a_proof_no_certificate_is_written_and_nothing_is_overwritten() {
    let desk = Desk::new();
    assert_has(&desk.run(1, "verify results/tree.rules --certificate proof.json").out, "No certificate was written");
    assert!(!desk.path("proof.json").exists());
    let narrowed = desk.json(0, "verify results/monotone.rules --max-size 2x4 --certificate proof.json");
    assert_eq!((&narrowed["evidence"], &narrowed["step_bound"]), (&json!("tested"), &Value::Null));
    assert_has(narrowed["unproved"].as_str().unwrap(), "it fails a larger maze");
    assert!(!desk.path("proof.json").exists());
    desk.run(2, "verify results/tree.rules --class tree --certificate results/tree.rules");
    assert_has(&desk.read("results/tree.rules"), "->");
}

#[test]
fn a_score_is_proved_class_by_class() {
    let desk = Desk::new();
    let scored = desk.json(0, "score results/monotone.rules");
    let monotone = &scored["subtasks"][3];
    assert_eq!((&monotone["evidence"], &monotone["step_bound"]), (&json!("proved"), &json!(1125)));
    assert_eq!((&scored["subtasks"][4]["evidence"], &scored["evidence"]), (&Value::Null, &json!("proved")));
    let scored = desk.json(0, "score rotor");
    assert!(scored["subtasks"].as_array().unwrap().iter().all(|subtask| subtask["evidence"] == "proved"));
}

#[test]
fn one_rare_wrong_entry_is_found_by_plain_score() {
    let desk = Desk::new();
    desk.write("rare.rules", &rotor_with(&desk, RARE_FAULT));
    let general = desk.json(0, "score rare.rules")["subtasks"][4].take();
    assert_ne!(general["outcome"], "pass");
    desk.write("maze.txt", general["maze"].as_str().unwrap());
    desk.run(1, "run rare.rules maze.txt");
}

#[test]
fn a_right_table_is_explained() {
    let desk = Desk::new();
    let explained = desk.json(0, "explain specs/rotor.rules");
    let last_line = desk.read("specs/rotor.rules").lines().count();
    assert_eq!(explained["unused"], json!([last_line]));
    let meaning = |colour: u8| {
        let is_it = |it: &&Value| it["phase"] == "search" && it["colour"] == colour;
        explained["colours"].as_array().unwrap().iter().find(is_it).unwrap()["meaning"].as_str().unwrap()
    };
    assert_eq!(meaning(0), "not yet visited");
    assert_has(meaning(2), "points west, to its parent");
}

#[test]
fn two_tables_walk_alike_or_part_on_a_smallest_maze() {
    let desk = Desk::new();
    let walks = |other: &str| {
        desk.write("other.rules", other);
        let mut report = desk.json(0, "diff rotor other.rules");
        [report["alike"].take(), report["alike_evidence"].take(), report["counterexample"]["maze"].take()]
    };
    let rotor = desk.read("specs/rotor.rules");
    assert_eq!(walks(&rotor.replace("-> keep, stop", "-> keep, stay")), [json!(true), json!("proved"), Value::Null]);
    assert_eq!(walks(&rotor.replace("paint path, stop", "paint 0, stop")), [json!(true), json!("tested"), Value::Null]);
    let east_first = walks(&rotor.replace("first SE is free", "first ES is free"));
    assert_eq!(east_first, [json!(false), Value::Null, json!("2 2\n0 0\n0 0\n")]);
}

#[test]
fn a_search_that_goes_on_until_nothing_grows_is_proved() {
    let desk = Desk::new();
    let rules = [
        "arrows live = 2 3 4 5",
        "arrows dead = 6 7 8 9",
        "0, start, first SE is free -> paint live.it, go it",
        "0, first WSEN is live.in -> paint live.it, go it",
        "live, not start, none is 0, one is live.in, first WSEN is live.in -> paint dead.it, go it",
        "live, start, none is 0|live.in -> paint dead.N, stay",
        "live, first left back right ahead is 0|live.in -> paint live.it, go it",
        "goal -> paint 1, stop",
        "first WSEN is dead.in -> paint 1, go it",
        "first WSEN is 1 -> paint 0, go it",
    ];
    desk.write("exhausting.rules", &rules.join("\n"));
    let general = desk.json(0, "score exhausting.rules")["subtasks"][4].take();
    assert_eq!((&general["outcome"], &general["evidence"]), (&json!("partial"), &json!("proved")));
}

#[test]
fn so_are_two_laps_to_a_level_and_a_root_that_moves_before_a_clean_up() {
    let desk = Desk::new();
    for name in ["layers", "prune"] {
        assert_eq!(desk.json(0, &format!("verify '{ROOT}/benches/mistakes/{name}.cpp'"))["evidence"], "proved");
    }
}
