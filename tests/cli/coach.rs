//! Grading a class, and building its tests.

use crate::{Desk, assert_has};
use serde_json::Value;

/// A folder with right, partly right, equal and broken work.
fn class() -> Desk {
    let desk = Desk::new();
    desk.shell("mkdir -p class/late && cp results/open.rules results/two-row.rules results/partial.rules class && cp results/open.rules 'class/late/<b>copy.rules'");
    desk.write("class/notes.md", "Not a table.");
    desk.write("class/broken.cpp", "void program_pulibot() { oops }");
    desk.write(
        "class/twice.cpp",
        "#include \"robot.h\"\nvoid program_pulibot() { for (int i : {0, 1}) set_instruction({0, 0, 0, 0, 0}, i, 'T'); }",
    );
    desk
}

fn points(report: &Value) -> Vec<u64> {
    report["tables"].as_array().unwrap().iter().map(|row| row["points"].as_u64().unwrap()).collect()
}

#[test]
fn every_file_of_a_folder_gets_its_row_and_the_built_tests_give_the_same_marks() {
    let desk = class();
    let report = desk.json(2, "score class");
    assert_eq!(points(&report), [0, 6, 6, 66, 0, 10], "{report}");
    assert_eq!(
        (&report["status"], &report["tables"][2]["same_as"]),
        (&"error".into(), &"class/late/<b>copy.rules".into())
    );
    assert_has(report["tables"][0]["error"].as_str().unwrap(), "broken.cpp:1: compile error");
    assert_has(report["tables"][4]["error"].as_str().unwrap(), "is set twice");
    assert_has(report["warnings"][0].as_str().unwrap(), "class/notes.md");

    desk.write("class/partial.rules", &desk.read("specs/broken.rules"));
    let built = desk.json(0, "tests class -o tests");
    assert!(
        built["classes"]
            .as_array()
            .unwrap()
            .iter()
            .all(|class| class["least"] == true && class["tests"].as_u64() <= Some(2)),
        "{built}"
    );
    assert_eq!(points(&desk.json(2, "score class --maze tests --only")), points(&desk.json(2, "score class")));
    assert!(desk.read("tests/matrix.csv").starts_with("table,open-001.in,two-row-001.in"));
    assert_eq!(desk.run(2, "score class --csv --maze tests --only").out.lines().count(), 7);

    desk.run(0, "tests class/open.rules -o tests --class tree");
    assert!(desk.path("tests/open-001.in").exists());
    desk.write("tests/tree-007.in", "the coach's own");
    assert_has(&desk.run(2, "tests rotor -o tests").err, "tree-007.in: this is no test of an earlier run");
}

#[test]
fn a_given_maze_counts_in_each_of_its_classes_and_a_class_without_one_earns_nothing() {
    let report = Desk::new().json(0, "score results/partial.rules --only --maze - <<< $'2 3\\n0 1 0\\n0 0 0'");
    let outcomes: Vec<&str> =
        report["subtasks"].as_array().unwrap().iter().map(|subtask| subtask["outcome"].as_str().unwrap()).collect();
    assert_eq!((outcomes, &report["points"]), (vec!["no-test", "pass", "pass", "pass", "pass"], &94.into()));
}

#[test]
fn tests_against_mutants_kill_more_than_random_mazes() {
    let report = Desk::new().json(0, "tests prune -o tests --mutants --class tree --count 5");
    let kills = &report["classes"][0]["kills"];
    assert!(
        report["classes"][0]["tests"] == 5 && kills["killed"].as_u64() > kills["killed_at_random"].as_u64(),
        "{report}"
    );
}

/// Follows the link of a lost subtask, and writes down what its replay shows.
const DRIVER: &str = r#"<script>
document.querySelector("a").click();
setTimeout(() => { document.title = document.querySelector("details[open] iframe").contentDocument.querySelector("section").textContent; }, 1000);
</script>"#;

#[test]
fn the_class_report_works_in_chromium_and_keeps_names_as_text() {
    let desk = class();
    if !desk.has("chromium") {
        return;
    }
    desk.run(2, "score class/late class/broken.cpp --report page.html");
    let page = desk.browse(&(desk.read("page.html") + DRIVER));
    assert_has(&page, "<title>class/late/&lt;b&gt;copy.rules✗ wrong-path");
    assert_has(&page, "<td>class/late/&lt;b&gt;copy.rules</td>");
    assert_has(&page, "<li>line ");
    assert_has(&page, "<summary>does not compile</summary><pre>class/broken.cpp:1: compile error");
}

#[test]
fn each_lost_subtask_has_its_own_maze_and_its_own_suspects() {
    let desk = Desk::new();
    // The first line is wrong only beside an obstacle, and the second only where there are three rows.
    desk.write("two.rules", "start, S is wall, E is 0 -> 0, go E\nW is edge, S is 0, N is 1 -> 0, go S\ngoal -> 1, stop\nfirst SE is 0 -> 1, go it\n");
    desk.run(0, "score two.rules --report page.html");
    let page = desk.read("page.html");
    let data = page.split("type=\"application/json\">").nth(1).unwrap().split("</script>").next().unwrap();
    let losses = serde_json::from_str::<Value>(data).unwrap()["rows"][0]["losses"].clone();
    for (place, maze, line) in [(0, "3 2\n0 0\n0 0\n0 0\n", "line 2:"), (1, "2 2\n0 0\n1 0\n", "line 1:")] {
        assert_eq!(losses[place]["maze"], maze, "{losses}");
        assert_has(losses[place]["suspects"][0].as_str().unwrap(), line);
    }
}
