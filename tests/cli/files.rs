//! Nothing of the user's is lost, and nothing is misread.

use crate::{Desk, assert_has};

const ARROWS: &str = "arrows arrow = 2 3 4 5\n";

#[test]
fn two_paths_of_one_command_may_not_be_one_file() {
    let desk = Desk::new();
    desk.shell("cp specs/broken.rules x.rules; ln -s x.rules soft; ln x.rules hard; ln -s new.tbl dangling; mkdir d; pulisynth maze | tee m > d/a.in");
    let files = || desk.shell("ls -A . d; cat x.rules m d/a.in").out;
    let before = files();
    for line in [
        "verify x.rules --counterexample x.rules",
        "verify x.rules --counterexample soft",
        "verify x.rules --counterexample d/../hard",
        "verify x.rules --maze d --counterexample d/a.in",
        "run x.rules m --replay x.rules",
        "run x.rules m --robot-bin m",
        "run x.rules - --robot-bin m < m",
        "run x.rules m --robot-bin out --replay ./out",
        "repair x.rules -o new.tbl --emit-smt2 x.rules",
        "repair x.rules -o new.tbl --replay new.tbl.checkpoint.json",
        "fill empty.tbl -o new.tbl --checkpoint dangling",
        "fill empty.tbl -o x.rules --strategy x.rules",
        "score x.rules --report soft",
    ] {
        assert_has(&desk.run(2, line).err, "choose another name");
        assert_eq!(files(), before, "{line}");
    }
}

#[test]
fn a_search_in_place_resumes_after_its_input_was_overwritten() {
    let desk = Desk::new();
    desk.run(0, "convert bfs -o x.rules");
    let search = "minimize x.rules -o x.rules";
    assert_eq!(signalled(&desk, "", search, "kill $!"), "130\n");
    // This stands for a gain that the stopped search wrote.
    desk.run(0, "convert rotor -o x.rules; cp x.rules y.rules");
    assert_has(&desk.run(2, "minimize y.rules -o x.rules --checkpoint state.json --resume").err, "another search");
    let resumed = desk.shell(&format!("pulisynth {search} --checkpoint state.json --resume --timeout 1"));
    assert!([0, 3].contains(&resumed.code), "{}", resumed.err);
}

#[test]
fn streams_are_added_to_and_hold_only_the_table() {
    let desk = Desk::new();
    desk.write("t.tbl", "0 -2 0 0 -2 1 E\n");
    desk.shell("echo before > log; pulisynth convert t.tbl -o /dev/stdout >> log; pulisynth convert t.tbl -o /dev/fd/3 3>> log");
    assert_eq!(desk.read("log"), "before\n0 -2 0 0 -2 1 E\n0 -2 0 0 -2 1 E\n");
    assert_eq!(desk.run(0, "convert t.tbl -o /dev/stdout | cat").out, desk.read("t.tbl"));
    let quiet = desk.run(0, "convert t.tbl -o u.tbl -q");
    assert_eq!(quiet.out + &quiet.err, "");
    assert_eq!(
        desk.shell("umask 077; chmod 664 u.tbl; pulisynth convert t.tbl -o u.tbl -q; ls -l u.tbl").out[..10],
        *"-rw-rw-r--"
    );
}

#[test]
fn a_repair_outlives_its_replay_and_removes_a_stale_attempt() {
    let desk = Desk::new();
    desk.write("t.rules", "goal -> 1, stop\nany -> 1, go E\n");
    desk.write("o.tbl.unfinished.tbl", "");
    assert_has(&desk.run(2, "repair t.rules -o o.tbl --class open --replay /dev/full").err, "/dev/full: cannot write");
    desk.run(0, "verify o.tbl --class open");
    assert!(!desk.path("o.tbl.unfinished.tbl").exists());
    desk.write("o.tbl.unfinished.tbl", "");
    desk.run(0, "fill o.tbl.unfinished.tbl -o o.tbl --class open");
    assert!(desk.path("o.tbl.unfinished.tbl").exists());
}

/// Starts a search that cannot succeed, sends it `signals` once it is under way, and returns its exit code.
fn signalled(desk: &Desk, prefix: &str, search: &str, signals: &str) -> String {
    let wait = "until [ -f state.json ] || ! kill -0 $!; do sleep 0.02; done";
    desk.shell(&format!(
        "{prefix} pulisynth {search} --checkpoint state.json >log 2>&1 & {wait}; {signals}; wait $!; echo $?"
    ))
    .out
}

#[test]
fn term_and_hang_up_act_as_ctrl_c_unless_under_nohup() {
    let search = "explore -o found --strategy none --max-colour 2";
    for signal in ["TERM", "HUP"] {
        let desk = Desk::new();
        assert_eq!(signalled(&desk, "env --default-signal", search, &format!("kill -{signal} $!")), "130\n");
        desk.run(3, &format!("{search} --checkpoint state.json --resume --timeout 0.2"));
    }
    assert_eq!(signalled(&Desk::new(), "nohup", &format!("{search} --timeout 3"), "kill -HUP $!"), "3\n");
}

#[test]
fn a_command_that_waits_for_its_input_ends_at_the_time_limit_and_says_so() {
    let desk = Desk::new();
    assert_eq!(desk.shell("mkfifo never.tbl").code, 0);
    assert_eq!(desk.json(3, "repair never.tbl -o o.tbl --timeout 0.1")["reason"], "out-of-time");
}

#[test]
fn a_signal_ends_the_submission_that_is_running() {
    let desk = Desk::new();
    // It can write only in its own folder, which is made below TMPDIR.
    let spin = "FILE *f = fopen(\"pid\", \"w\"); fprintf(f, \"%d\", getpid()); fclose(f); for (;;) pause();";
    desk.write("spin.cpp", &format!("#include <cstdio>\n#include <unistd.h>\nvoid program_pulibot() {{ {spin} }}\n"));
    let wait = "until cat pulisynth-*/pid >pid && [ -s pid ] || ! kill -0 $!; do sleep 0.02; done";
    let ran = desk.shell(&format!(
        "TMPDIR=$PWD pulisynth verify spin.cpp >log & {wait}; kill $!; wait $!; echo $?; kill -0 $(cat pid) || echo gone"
    ));
    assert_eq!(ran.out, "130\ngone\n");
}

#[test]
fn every_skipped_line_is_named_and_no_mistyped_rule_or_header_is_skipped() {
    let desk = Desk::new();
    for (name, text, line) in [
        ("t.rules", "# mine\nMy robot\nany -> 1, E\n", "convert t.rules -o o.tbl"),
        ("t.csv", "\nown,W,S,E,N,colour,action\n0,-2,0,0,-2,1,E\n", "convert t.csv -o o.tbl"),
        ("t.tbl.txt", "\nMy robot\n0 -2 0 0 -2 1 E\n", "convert t.tbl.txt -o o.tbl"),
        ("m", "\nMaze 1\n2x2\n0 0\n0 0\nMaze 2\n2 2\n0 0\n0 0\n", "run rotor m"),
        ("g", "\nRoom\n1 1\n0 0 0\n0\n", "clean g"),
    ] {
        desk.write(name, text);
        assert_has(&desk.run(0, line).err, &format!("warning: {name}:2: skipped `"));
    }
    assert_eq!(desk.json(0, "run rotor m")["warnings"][0], "m:2: skipped `Maze 1` as a title, and likewise line 6");
    desk.write("t.rules", "goal, 1, T\nany -> 1, E\n");
    let refused = desk.run(2, "verify t.rules").err;
    assert_has(&refused, "t.rules:1: expected a rule");
    assert_has(&refused, "1 | goal, 1, T\n");
    desk.write("t.tbl", "own up right down left colour action\n0 -2 0 0 -2 1 E\n");
    assert_has(&desk.run(2, "verify t.tbl").err, "t.tbl:1: the columns must come in the order");
}

#[test]
fn mazes_and_rules_as_people_type_them_read_as_the_clean_ones() {
    let desk = Desk::new();
    let grid = |text: &str| {
        desk.write("m", text);
        desk.run(0, "run rotor m").out
    };
    let clean = grid("2 3\n0 0 1\n1 0 0\n");
    for typed in [
        "2x3\n..# # top\n#.. # the way out\n",
        "2 x 3\n[[0, 0, 1],\n[1, 0, 0]]\n",
        "2 3\n. . #\n# a remark\n# . . # out\n",
    ] {
        assert_eq!(grid(typed), clean, "{typed}");
    }
    desk.write("m", "2 3\n..#\n#.. out\n");
    assert_has(&desk.run(2, "run rotor m").err, "m:3: `o` is not a cell");
    desk.write("lower.rules", &format!("{ARROWS}first WSEN is arrow.in -> arrow.it, go it\n"));
    desk.write("upper.rules", &format!("{ARROWS}FIRST WSEN IS ARROW.IN -> ARROW.IT, GO IT\n"));
    assert_eq!(desk.entries("upper.rules"), desk.entries("lower.rules"));
}

#[test]
fn with_json_an_error_is_one_object_too() {
    let desk = Desk::new();
    for (line, cause) in
        [("verify missing.tbl", "missing.tbl"), ("verify rotor --class round", "round"), ("verify", "required")]
    {
        let refused = desk.json(2, line);
        assert_eq!(refused["status"], "error");
        assert_has(refused["error"].as_str().unwrap(), cause);
    }
}

#[test]
fn many_runs_are_printed_in_batches_as_one_text_or_one_object() {
    let desk = Desk::new();
    desk.run(0, "maze --size 3x3 --count 300 > m");
    assert_eq!(
        desk.run(0, "run rotor m").out.split("\n\n").map(|grid| grid.lines().count()).collect::<Vec<_>>(),
        [3; 300]
    );
    let whole = desk.json(0, "run rotor m --trace");
    let runs = whole["runs"].as_array().unwrap();
    let steps: u64 = runs.iter().map(|run| run["steps"].as_u64().unwrap()).sum();
    assert_eq!((runs.len(), &whole["mazes"], &whole["steps"]), (300, &300.into(), &steps.into()));
    assert_eq!((whole["trace"].as_array().unwrap().len() as u64, &whole["grid"]), (steps, &runs[299]["grid"]));
}

#[test]
fn an_attempt_in_many_colours_holds_only_what_it_reads() {
    let desk = Desk::new();
    desk.run(3, "explore -o found --strategy none --max-colour 19 --timeout 3");
    assert!(std::fs::metadata(desk.path("found/search.unfinished.tbl")).map_or(0, |found| found.len()) < 2 << 20);
}
