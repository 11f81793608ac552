//! A mark is what the contest would give.

use crate::{Desk, ROOT, assert_has};
use serde_json::{Value, json};

/// Passes `open` and no more, for 6 points.
const CALLS: &str = "for (signed w = -2; w < 2; w++) for (signed n = -2; n < 2; n++) {
    set_instruction({0, w, 0, 0, n}, 1, 'E');
    set_instruction({0, w, 0, -2, n}, 1, 'S');
    set_instruction({0, w, -2, -2, n}, 1, 'T');
}";

fn program(top: &str, first: &str) -> String {
    format!("{top}\nvoid program_pulibot() {{\n{first}\n{CALLS}\n}}\n")
}

fn including(top: &str, first: &str) -> String {
    program(&format!("#include \"robot.h\"\n{top}"), first)
}

#[test]
fn a_file_builds_if_and_only_if_plain_gcc_builds_it() {
    let prototype = "void set_instruction(std::vector<int>, int, char);";
    // Each with what its message must say, if it does not build.
    let files = [
        (program("#include <vector>", ""), "CXX=\"c++ -include robot.h\""),
        (program(&format!("#include <vector>\n{prototype}"), ""), ""),
        (program(prototype, ""), "'vector' is not a member"),
        (program("#include <vector>\n#define int long long\n#include \"robot.h\"", ""), "does a macro change `int`?"),
        (including("#define int long long", ""), ""),
        (including("/*\n#include <bits/stdc++.h>\n*/\nint y1, time, write, read, index, signal;", ""), ""),
        (including("#if 0\n#include <bits/stdc++.h>\n#endif", "std::map<int, int> m;"), "'map' is not a member"),
        (program("#include <robot.h>", ""), "CXX=\"c++ -I.\""),
        (including("", "char narrow[] = {300};"), "narrowing conversion"),
        (including("#include <thread>", "std::thread([] {}).join();"), ""),
        (including("int helper(int);", "helper(1);"), "undefined reference to `helper(int)'"),
        (including("int main() {}", ""), "multiple definition of `main'"),
        (including("#ifndef ONLINE_JUDGE\n#include \"grader.cpp\"\n#endif", ""), "CXX=\"c++ -DONLINE_JUDGE\""),
        (including("#include \"grader.cpp\"", ""), "multiple definition of `main'"),
        (including("#ifndef EVAL\nint main() {}\n#endif", ""), ""),
        (including("template <class T> concept Any = true;", ""), "CXX=\"c++ -std=gnu++20\""),
        ("static void program_pulibot() {}".into(), "does not define `void program_pulibot()`"),
    ];
    let desk = Desk::new();
    desk.write(
        "grader.cpp",
        "#include \"robot.h\"\nvoid set_instruction(std::vector<int>, int, char) {}\nint main() { program_pulibot(); }",
    );
    let gcc = "g++ -DEVAL -std=gnu++17 -O2";
    assert_eq!(desk.shell(&format!("cp '{ROOT}/src/source/robot.h' . && {gcc} -c grader.cpp")).code, 0);
    files.iter().zip(10..).for_each(|(file, number)| desk.write(&format!("{number}.cpp"), &file.0));
    let report: Value = serde_json::from_str(&desk.shell("CXX= pulisynth score [0-9]*.cpp --json").out).unwrap();
    for (((text, message), number), row) in files.iter().zip(10..).zip(report["tables"].as_array().unwrap()) {
        let builds = desk.shell(&format!("{gcc} {number}.cpp grader.o")).code == 0;
        assert_eq!((builds, &row["points"]), (message.is_empty(), &json!(if builds { 6 } else { 0 })), "{text}{row}");
        assert_has(row["error"].as_str().unwrap_or_default(), message);
        assert_eq!(row["seconds"].is_f64(), builds);
    }
}

#[test]
fn the_limit_is_on_processor_time_and_a_time_near_it_is_pointed_out() {
    let desk = Desk::new();
    desk.write("slow.cpp", &including("#include <ctime>", "while (std::clock() < 0.3 * CLOCKS_PER_SEC) {}"));
    assert_has(&desk.run(2, "score slow.cpp --time-limit 0.1").err, "over the time limit of 0.1 s: it was stopped");
    assert_has(&desk.run(2, "score slow.cpp --time-limit 0.25").err, "on a faster machine it may pass");
    let report = desk.json(0, "score slow.cpp --time-limit 0.55");
    assert_has(report["warnings"][0].as_str().unwrap(), "on a slower machine");
    assert!(report["points"] == 6 && report["tables"][0]["seconds"].as_f64().unwrap() >= 0.3);
    desk.write("idle.cpp", &including("#include <unistd.h>", "usleep(300000);"));
    assert_eq!(desk.json(0, "score idle.cpp --time-limit 0.2")["points"], 6);
}

#[test]
fn a_crash_after_the_table_is_set_is_still_a_crash() {
    let desk = Desk::new();
    for end in ["std::abort()", "std::_Exit(3)"] {
        desk.write("late.cpp", &including(&format!("#include <cstdlib>\nstruct L {{ ~L() {{ {end}; }} }} last;"), ""));
        assert_has(&desk.run(2, "score late.cpp").err, "after `program_pulibot` returned");
    }
}

#[test]
fn a_table_that_differs_between_runs_is_never_proved() {
    let desk = Desk::new();
    let toss = "set_instruction({1, 0, 0, 0, 0}, time(nullptr) % 2, 'H');";
    desk.write("coin.cpp", &including("#include <ctime>", toss));
    for command in
        ["score", "verify --class open", "verify --class open --exhaustive 15x15", "repair --class open -o out.cpp"]
    {
        let report = desk.json(0, &format!("{command} coin.cpp"));
        assert_has(report["warnings"][0].as_str().unwrap(), "its table differs between runs");
        assert!(!report.to_string().contains(":\"proved\""), "{report}");
    }
}

#[test]
fn a_fault_of_this_machine_gives_no_mark() {
    let desk = Desk::new();
    desk.write("a.cpp", &including("", ""));
    desk.write("b.cpp", "oops");
    desk.write(
        "cxx",
        "#!/bin/sh\ncase \"$*\" in *'-o submission'*) echo 'ld: cannot find -lm' >&2; exit 1;; esac\nexec c++ \"$@\"",
    );
    // No temporary folder; no room in it; a linker that is broken.
    for fault in ["TMPDIR=$PWD/none", "trap '' XFSZ; ulimit -f 6;", "chmod +x cxx; XDG_CACHE_HOME=$PWD CXX=./cxx"] {
        let ran = desk.shell(&format!("{fault} pulisynth score a.cpp b.cpp --json"));
        let row = &serde_json::from_str::<Value>(&ran.out).unwrap()["tables"][0];
        assert!(ran.code == 2 && row["points"].is_null() && row["error"].is_string(), "{fault}: {}", ran.out);
    }
    assert_has(&desk.shell("TMPDIR=$PWD/none pulisynth score a.cpp --csv").out, "a.cpp,,no-mark,,no-mark,,");
}

#[test]
fn a_damaged_or_stale_cache_changes_no_mark() {
    let desk = Desk::new();
    desk.write("a.cpp", &including("", ""));
    for compiler in ["g++", "clang++"].into_iter().filter(|name| desk.shell(&format!("command -v {name}")).code == 0) {
        let score = format!("XDG_CACHE_HOME=$PWD/{compiler} CXX={compiler} pulisynth score a.cpp --json");
        for damage in [":", "truncate -s 3000 *.o *.gch", "touch -d 2001-01-01 least.h", "echo oops > least.h"] {
            let ran = desk.shell(&format!("(cd {compiler}/pulisynth/* && {damage}); {score}"));
            assert_eq!(serde_json::from_str::<Value>(&ran.out).unwrap()["points"], 6, "{damage}: {}", ran.out);
        }
    }
}

#[test]
fn an_ignored_sigchld_does_no_harm() {
    let desk = Desk::new();
    desk.write("a.cpp", &including("", ""));
    let ran = desk.shell("trap '' CHLD; exec pulisynth score a.cpp --json");
    assert_eq!(serde_json::from_str::<Value>(&ran.out).unwrap()["points"], 6, "{}", ran.err);
}

#[test]
fn undefined_behaviour_gets_a_warning_with_its_line() {
    let desk = Desk::new();
    desk.write("lucky.cpp", &including("int a[2][2], i = 2;", "a[0][i] = 1;"));
    let warning = desk.run(0, "verify lucky.cpp --class open").err;
    assert_has(&warning, "lucky.cpp:4: undefined behaviour");
    assert_has(&warning, "index 2 out of bounds");
}
