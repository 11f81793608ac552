//! Packages, held to Kattis's own checker.

use crate::{Desk, assert_has};

/// It paints its row as far east as it can go, and a task with a start anywhere asks for just that.
const TASK: &str = r#"title = 'East & <West> \input{x} 100%'
start = "anywhere"
max-size = "4x5"
pass = ["robot => E is not free, own is 1", "not start, own is 1 => some of parents is 1", "first SN is 1 => it.back is not 1"]
partial = ["robot => E is not free"]
[[subtask]]
class = "open"
points = 10
[[subtask]]
class = "general"
points = { 1 = 50, 19 = 30 }
"#;

/// What a submission prints, and the names that it takes, must not matter.
const NOISY: &str = r#"#include "robot.h"
#include "lib/top.h"
#include <cstdio>
int write, open;
void program_pulibot() {
    std::puts("hello");
    for (int i = 0; i < 625; i++) set_instruction({0, i % 5 - 2, i / 5 % 5 - 2, i / 25 % 5 - 2, i / 125 - 2}, i ? 1 : TOP, i / 25 % 5 == 2 ? 'E' : 'T');
}
#ifndef EVAL
int main() {}
#endif
"#;

#[test]
fn verifyproblem_finds_no_error_and_gives_every_submission_its_score() {
    let desk = Desk::new();
    desk.shell("mkdir -p class/lib");
    let calling =
        |body: &str| format!("#include \"robot.h\"\n#include <cstdlib>\nvoid program_pulibot() {{ {body} }}\n");
    for (name, text) in [
        ("../task.toml", TASK.into()),
        ("right one.rules", "E is free -> 1, go E\nany -> 1, stop\n".into()),
        ("blank.rules", "E is free -> 0, go E\nany -> 0, stop\n".into()),
        ("grader.cpp", NOISY.into()),
        ("lib/top.h", "const int TOP = 2;\n".into()),
        ("exits.cpp", calling("std::exit(0);")),
        ("twice.cpp", calling("for (int z : {0, 1}) set_instruction({0, 0, 0, 0, 0}, z, 'T');")),
        ("broken.cpp", calling("oops")),
    ] {
        desk.write(&format!("class/{name}"), &text);
    }
    let report = desk.json(0, "package class --task task.toml -o east --count 3");
    assert_has(&report["warnings"].to_string(), "left out class/broken.cpp:3: compile error");
    assert_has(
        &desk.read("east/problem_statement/problem.en.tex"),
        r"{East \& <West> \textbackslash{}input\{x\} 100\%}",
    );
    assert_has(&desk.run(2, "package class --task task.toml -o east").err, "not empty");
    assert_has(
        &desk.run(2, "package class/blank.rules --task task.toml -o none").err,
        "needs a submission with full marks",
    );
    let filed = [
        ("partially_accepted/blank.cpp", 30),
        ("run_time_error/exits.cpp", 0),
        ("partially_accepted/grader-2/grader-2.cpp", 40),
        ("accepted/right-one.cpp", 60),
        ("wrong_answer/twice.cpp", 0),
    ];
    let scores = desk.json(2, "score class --task task.toml");
    for (entry, (file, points)) in report["submissions"].as_array().unwrap().iter().zip(filed) {
        let scored = scores["tables"].as_array().unwrap().iter().find(|row| row["table"] == entry["table"]).unwrap();
        assert_eq!(
            (&entry["file"], &entry["points"], &scored["points"]),
            (&format!("submissions/{file}").into(), &points.into(), &points.into())
        );
    }
    let warnings = "-std=c++17 -Wall -Wextra -Wpedantic -Werror -fsyntax-only";
    let linted = desk.shell(&format!("c++ {warnings} east/*_validators/*/*.cpp east/include/cpp/*.cpp"));
    assert_eq!(linted.code, 0, "{}", linted.err);
    if desk.has("verifyproblem") {
        let checked = desk.shell("verifyproblem east 2>&1");
        assert_has(&checked.out, "east tested: 0 errors");
        for (name, verdict) in [("blank.cpp", "AC (30)"), ("grader-2", "AC (40)"), ("right-one.cpp", "AC (60)")] {
            assert_has(&checked.out, &format!("{name} (C++) OK: {verdict}"));
        }
    }
}
