//! Repairs in the contestant's own C++.

use crate::{Desk, assert_has};
use serde_json::json;

/// Right on `two-row`, with a place for each kind of slip.
const RIGHT: &str = r#"#include "robot.h"
#define rep(i, a, b) for (int i = a; i < b; i++)
#define PATH 1
enum { WEST, SOUTH, EAST, NORTH };
const char MOVES[] = "WSEN";
const int ORDER[] = {EAST, SOUTH, NORTH};
void answer(std::vector<int> S) {
    int south = S[2], east = S[3];
    if (south == -2 && east == -2) set_instruction(S, PATH, 'T');
    else rep(i, 0, 3) {
        if (S[1 + ORDER[i]] == 0) {
            set_instruction(S, PATH, MOVES[ORDER[i]]);
            break;
        }
    }
}
void program_pulibot() {
    rep(w, -2, 2) rep(s, -2, 2) rep(e, -2, 2) rep(n, -2, 2) answer({0, w, s, e, n});
}
"#;

const REPAIR: &str = "repair bad.cpp -o fixed.cpp --class two-row --strategy none --edit source";

#[track_caller]
fn assert_undone(slips: &[(&str, &str)]) {
    let desk = Desk::new();
    desk.write("bad.cpp", &slips.iter().fold(RIGHT.to_string(), |text, (right, wrong)| text.replacen(right, wrong, 1)));
    let report = desk.json(0, REPAIR);
    assert_eq!(desk.read("fixed.cpp"), RIGHT, "{report}");
}

#[test]
fn a_wrong_token_is_undone_wherever_it_stands() {
    assert_undone(&[("south == -2 && east", "south == -2 || east")]);
    assert_undone(&[("PATH 1", "PATH 0")]);
    assert_undone(&[("= \"WSEN\"", "= \"WNES\"")]);
    assert_undone(&[("PATH, 'T'", "PATH, 'H'")]);
}

#[test]
fn the_names_in_a_prototype_are_no_variables() {
    let desk = Desk::new();
    let right = RIGHT
        .replace("#include \"robot.h\"", "#include <vector>\nvoid set_instruction(std::vector<int> V, int Z, char A);");
    desk.write("bad.cpp", &right.replace("'T'", "'H'"));
    desk.write("cxx", "#!/bin/sh\nc++ \"$@\" 2>errors; code=$?; tee -a \"$LOG\" <errors >&2; exit $code\n");
    assert_eq!(
        desk.shell(&format!(
            "chmod +x cxx; LOG=$PWD/log XDG_CACHE_HOME=$PWD CXX=./cxx pulisynth {REPAIR} --unconfined"
        ))
        .code,
        0
    );
    assert_eq!(desk.read("fixed.cpp"), right);
    assert!(!desk.read("log").contains("not declared"), "{}", desk.read("log"));
}

#[test]
fn a_view_set_twice_or_a_bad_colour_is_mended_like_any_other_fault() {
    assert_undone(&[("\n            break;", "")]);
    assert_undone(&[("PATH 1", "PATH -1")]);
}

#[test]
fn two_slips_that_hide_each_other_are_undone_together() {
    assert_undone(&[("PATH, 'T'", "PATH, 'H'"), ("]] == 0", "]] != 0")]);
}

#[test]
fn z3_finds_a_forgotten_condition() {
    let desk = Desk::new();
    desk.write("bad.cpp", &RIGHT.replace("south == -2 && east == -2", "east == -2").replace("south = S[2], ", ""));
    let report = desk.json(0, REPAIR);
    assert_has(report["method"].as_str().unwrap(), "Z3 on the condition");
    assert_has(report["edits"][0]["new"].as_str().unwrap(), "if (east == -2 && S[2] ");
    assert_eq!(desk.json(0, "verify fixed.cpp --class two-row")["evidence"], "proved");
}

#[test]
fn every_other_byte_stays_whatever_the_encoding_and_the_line_ending() {
    let desk = Desk::new();
    let forms: [fn(&str) -> Vec<u8>; 3] = [
        |text| [b"// \xd7\xdf\xb1\xdf\r\n", text.replace('\n', "\r\n").as_bytes()].concat(),
        |text| format!("\u{feff}// é\r{}", text.replace('\n', "\r")).into_bytes(),
        |text| format!("\u{feff}// é\n{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let line = RIGHT.lines().nth(8).unwrap();
    for form in forms {
        std::fs::write(desk.path("bad.cpp"), form(&RIGHT.replace("'T'", "'H'"))).unwrap();
        let edits = json!([{"line": 10, "old": line.replace("'T'", "'H'"), "new": line}]);
        assert_eq!(desk.json(0, REPAIR)["edits"], edits);
        assert_eq!(std::fs::read(desk.path("fixed.cpp")).unwrap(), form(RIGHT));
    }
}

#[test]
fn with_no_edit_to_be_found_the_calls_go_through_new_rules() {
    let desk = Desk::new();
    let source = b"// \xd7\xdf\nvoid program_pulibot() {}\n";
    std::fs::write(desk.path("bad.cpp"), source).unwrap();
    assert_eq!(desk.json(3, REPAIR)["reason"], "exhausted");
    assert_has(&desk.run(0, "repair bad.cpp -o fixed.cpp --class open --strategy none").out, "+ namespace mended {");
    assert!(std::fs::read(desk.path("fixed.cpp")).unwrap().windows(6).any(|part| part == &source[..6]));
}

#[test]
fn a_forgotten_case_comes_back_as_an_if_and_without_an_output_nothing_is_written() {
    let desk = Desk::new();
    let east_then_south = "#include \"robot.h\"
void program_pulibot() {
  for (int w = -2; w < 2; w++) for (int s = -2; s < 2; s++) for (int e = -2; e < 2; e++) for (int n = -2; n < 2; n++) {
    if (e == 0) set_instruction({0, w, s, e, n}, 1, 'E');
    else if (s == 0) set_instruction({0, w, s, e, n}, 1, 'S');
    else set_instruction({0, w, s, e, n}, 1, 'T');
  }
}
";
    desk.write("bad.cpp", east_then_south);
    let before = desk.shell("ls -R").out;
    let report = desk.json(0, "repair bad.cpp --class two-row --strategy none --edit table");
    let [edit] = &report["edits"].as_array().unwrap()[..] else { panic!("{report}") };
    let added = edit["new"].as_str().unwrap().lines().last().unwrap();
    assert!(
        added.starts_with("    else if (") && added.ends_with(") set_instruction({0, w, s, e, n}, 1, 'N');"),
        "{edit}"
    );
    assert_eq!((&report["evidence"], desk.shell("ls -R").out), (&json!("proved"), before));
}

#[test]
fn a_crash_is_mended_like_any_other_fault() {
    let desk = Desk::new();
    let right = RIGHT.replace("south = S[2], east = S[3]", "south = S.at(2), east = S.at(3)");
    desk.write("bad.cpp", &right.replace("S.at(3)", "S.at(5)"));
    assert_has(&desk.run(0, REPAIR).err, "bad.cpp:8: the program crashed");
    assert_eq!(desk.read("fixed.cpp"), right);
}

#[test]
fn only_code_that_ran_and_the_lines_asked_for_are_edited() {
    let desk = Desk::new();
    let unused = |number| format!("int spare{number}(int x) {{ return x < {number} ? x + 1 : x * 2; }}\n");
    let right = (0..2000).map(unused).collect::<String>() + RIGHT;
    desk.write("bad.cpp", &right.replace("PATH, 'T'", "PATH, 'H'"));
    assert_eq!(desk.json(0, &format!("{REPAIR} --lines 1-5 --lines 2009"))["edits"][0]["line"], 2009);
    assert_eq!(desk.read("fixed.cpp"), right);
    desk.write("bad.cpp", &RIGHT.replace("PATH, 'T'", "PATH, 'H'"));
    assert_eq!(desk.json(3, &format!("{REPAIR} --lines 3-4"))["reason"], "exhausted");
    assert_has(&desk.run(2, &format!("{REPAIR} --lines 99")).err, "no line 99");
    assert_has(&desk.run(2, "repair rotor --lines 3").err, "from .cpp to .cpp");
}

#[test]
fn explain_says_what_went_wrong_and_on_which_line() {
    let desk = Desk::new();
    desk.write("bad.cpp", &RIGHT.replace("PATH, 'T'", "0, 'H'"));
    let report = desk.json(1, "explain bad.cpp --class two-row --timeout 100");
    assert_eq!((&report["loop"], &report["counterexample"]["line"]), (&json!({"step": 3, "period": 1}), &json!(9)));
    assert_eq!(report["suspects"][0]["line"], 9);
    let trace = desk.run(1, "run bad.cpp - --trace <<< $'2 2\\n0 0\\n0 0'").out;
    assert!(
        trace.lines().count() == 6 && trace.contains("1 E    # line 12: set_instruction(S, PATH, MOVES"),
        "{trace}"
    );

    assert_eq!(desk.json(1, "explain specs/broken.rules --timeout 100")["suspects"][0]["line"], 19);
    desk.write(
        "dirty.rules",
        "goal, W is 0 -> 1, go W\ngoal -> 1, stop\nS is edge -> 2, stop\nfirst ES is 0 -> 1, go it",
    );
    assert_has(
        &desk.run(1, "explain dirty.rules --maze - --only <<< $'2 2\\n0 0\\n0 0'").out,
        "marks the path but never cleans up",
    );
    desk.run(0, "explain results/open.rules --class open");
}

#[test]
fn a_forgotten_condition_is_found_in_a_loop_that_asks_it_many_times() {
    let desk = Desk::new();
    let search = "else { int i = 0; while (i < 3 && S[1 + ORDER[i]] != 0) i++;\n\
        if (i < 3 && S[1 + ORDER[i]] >= 0) set_instruction(S, PATH, MOVES[ORDER[i]]); }\n}\n";
    let right =
        RIGHT[..RIGHT.find("else rep").unwrap()].to_string() + search + &RIGHT[RIGHT.find("void program").unwrap()..];
    desk.write("bad.cpp", &right.replace(" && S[1 + ORDER[i]] != 0", ""));
    desk.run(0, REPAIR);
    // No run meets a 1 there, so the two conditions are as good.
    assert_eq!(desk.read("fixed.cpp").replace("]] < 0) i++", "]] != 0) i++"), right);
}
