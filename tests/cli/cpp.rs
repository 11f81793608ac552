use crate::{Desk, assert_has};
use rand::{Rng, SeedableRng, rngs::StdRng};

fn program(body: &str) -> String {
    format!("#include \"robot.h\"\n#include <cstdlib>\nvoid program_pulibot() {{\n{body}\n}}\n")
}

#[test]
fn written_submissions_compile_to_the_same_table() {
    let desk = Desk::new();
    let mut random = StdRng::seed_from_u64(1);
    let noise = |n: u32| {
        format!(
            "{} {} {} {} {} {} {}\n",
            n % 4,
            n / 4 % 6,
            n / 24 % 6,
            n / 144 % 8,
            n / 1152,
            random.random_range(0..8),
            ["H", "W", "S", "E", "N", "T"][random.random_range(0..6)]
        )
    };
    desk.write("noise.tbl", &(0..9000).map(noise).collect::<String>());
    desk.write("odd.rules", "arrows a = 5 3 4 2\nfirst left S is not a.out|wall, it.back is 0..1 -> a.it.left, go it\nat-most-one of WN is a.in -> a.back, go right\n");
    desk.write(
        "cycle.rules",
        "cycle c = 3 1 2\nS is not same|0, some is next -> previous, go W\nnone is previous -> next, stay\n",
    );
    for table in ["bfs", "prune", "cycle.rules", "odd.rules", "noise.tbl"] {
        let warning = desk.run(0, &format!("convert {table} -o out.cpp")).err;
        assert_eq!(warning.contains("packed"), table == "noise.tbl");
        assert!(desk.entries("out.cpp") == desk.entries(table), "{table}");
    }
}

/// Builds `file` as the contest would.
#[track_caller]
fn assert_builds_without_a_new_macro(desk: &Desk, file: &str, macros: usize) {
    let ran = desk.shell(&format!("g++ -std=gnu++17 -fsyntax-only -I'{}/src/source' {file}", crate::ROOT));
    assert_eq!((ran.code, desk.read(file).matches("#define").count()), (0, macros), "{}", ran.err);
}

#[test]
fn a_change_that_no_case_can_state_goes_through_one_function_and_can_be_mended_again() {
    let desk = Desk::new();
    // The last call is out of range, and its macros use the names that our code does.
    let calls = "set_instruction({0, -2, 0, 0, -2}, 1, 'E');\nfor (int c = 2; c <= 20; c++) set_instruction({c, -2, -2, 0, 0}, 0, 'T');";
    desk.write("robot.cpp", &format!("#include <vector>\n#define view 42\n#define answer(x) x\n{}", program(calls)));
    desk.run(0, "repair robot.cpp -o fixed.cpp --edit table --class open");
    assert_builds_without_a_new_macro(&desk, "fixed.cpp", 2);
    assert_has(&desk.read("fixed.cpp"), &calls.replace("set_instruction", "mended::set"));
    assert_eq!(desk.run(0, "verify fixed.cpp --class open").err, "");
    desk.run(0, "repair fixed.cpp -o twice.cpp --class two-row --edit table");
    desk.run(0, "verify twice.cpp --class two-row");
}

#[test]
fn a_patch_of_macros_from_an_earlier_release_still_reads() {
    let desk = Desk::new();
    let patched = "#include <vector>\nvoid set_instruction(std::vector<int> S, int Z, char A);
#pragma push_macro(\"set_instruction\")\n#pragma push_macro(\"program_pulibot\")
#define set_instruction pulisynth_patch1_record\n#define program_pulibot pulisynth_patch1_original
void set_instruction(std::vector<int> S, int Z, char A);
#include \"robot.h\"\nvoid program_pulibot() { set_instruction({0, 0, 0, 0, 0}, 1, 'E'); }
#pragma pop_macro(\"set_instruction\")\n#pragma pop_macro(\"program_pulibot\")
void pulisynth_patch1_record(std::vector<int> S, int Z, char) { set_instruction(S, Z, 'S'); }
void program_pulibot() { pulisynth_patch1_original(); }\n";
    desk.write("old.cpp", patched);
    assert_eq!(desk.run(0, "convert old.cpp -o -").out, "0 0 0 0 0 1 S\n");
}

#[test]
fn submissions_may_print_declare_the_api_and_set_unreachable_views() {
    let desk = Desk::new();
    let body = "puts(\"0 0 0 0 0 9 T\"); auto [z, a] = std::pair(1, 'E');\nset_instruction({-1, 0, 0, 0, 0}, z, a);";
    desk.write(
        "-odd name;.cpp",
        &format!(
            "#include <cstdio>\n#include <vector>\nvoid set_instruction(std::vector<int>, int, char);\n{}",
            program(body)
        ),
    );
    assert_eq!(desk.run(0, "convert './-odd name;.cpp' -o -").out, "-1 0 0 0 0 1 E\n");
}

#[test]
fn each_way_for_a_submission_to_go_wrong_has_its_own_message() {
    let desk = Desk::new();
    for (body, message) in [
        ("oops;", "bad.cpp:4: compile error"),
        ("*(volatile int *)0 = 1;", "bad.cpp:4: the program crashed with a segmentation fault"),
        ("exit(0);", "before `program_pulibot` returned"),
        ("for (volatile int i = 0;; i = 1) {}", "endless loop"),
        (
            "std::vector<int> v(3);\nv.at(3) = 1;",
            "bad.cpp:5: the program crashed with signal 6; it last printed: what():",
        ),
        (
            "set_instruction({0, 0, 0, 0}, 1, 'E');",
            "bad.cpp:4: protocol violation: set_instruction got a view of 4 values",
        ),
        (
            "set_instruction({0, 0, 0, 0, 0}, 1, 'E');\nset_instruction({0, 0, 0, 0, 0}, 2, 'W');",
            "`0 0 0 0 0` is set twice: to `1 E` on line 4, then to `2 W` on line 5",
        ),
    ] {
        desk.write("bad.cpp", &program(body));
        assert_has(&desk.run(2, "verify bad.cpp").err, message);
    }
    assert_has(&desk.shell("CXX=no-such-compiler pulisynth verify bad.cpp").err, "cannot start the C++ compiler");
}

#[test]
fn a_submission_is_built_and_run_as_in_the_contest_and_leaves_no_process() {
    let desk = Desk::new();
    let body = "#ifdef EVAL\nvolatile char big[100 << 20];\nfor (volatile char &c : big) c = 1;\nset_instruction({0, 0, 0, 0, 0}, big[5], 'T');\n#endif\n";
    desk.write(
        "big.cpp",
        &program(&format!("{body}system(\"sleep 600 & echo $! > {}\");", desk.path("pid").display())),
    );
    desk.write("my cc", "#!/bin/sh\ntest \"$1\" = c++ && exec \"$@\"\n");
    let ran = desk
        .shell("chmod +x 'my cc'; CXX=\"'./my cc' c++ -O1\" XDG_CACHE_HOME=$PWD/cache pulisynth convert big.cpp -o - --unconfined");
    assert_eq!(ran.out, "0 0 0 0 0 1 T\n", "{}", ran.err);
    assert_eq!(desk.shell("ls cache/pulisynth/*/grader.o").code, 0);
    let state = std::fs::read_to_string(format!("/proc/{}/stat", desk.read("pid").trim())).unwrap_or_default();
    assert!(state.is_empty() || state.contains(") Z "), "{state}");
}
