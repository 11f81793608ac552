//! A second run must not cost the user what the first one, or the user, made.

use crate::{Desk, assert_has};

const TESTS: &str = "tests results/open.rules -o t --max-size 3x3";

#[test]
fn tests_replaces_only_its_own_untouched_files_of_the_classes_asked_for() {
    let desk = Desk::new();
    desk.run(0, TESTS);
    let (tree, edited) = (desk.read("t/tree-001.in"), "2 4\n0 0 0 0\n0 0 0 0\n");
    desk.write("t/open-001.in", edited);
    desk.write("t/matrix.csv", "the coach's notes");
    for _ in 0..2 {
        assert_has(&desk.run(0, &format!("{TESTS} --class open")).err, "open-001.in: kept");
        assert_eq!([desk.read("t/tree-001.in"), desk.read("t/open-001.in")], [&tree, edited]);
        assert_eq!(
            desk.shell("ls t/open* t/matrix*").out,
            "t/matrix.csv\nt/matrix.previous.csv\nt/open-001.in\nt/open-002.in\n"
        );
    }
    assert_eq!(desk.read("t/matrix.previous.csv"), "the coach's notes");
    assert_has(&desk.read("t/matrix.csv"), "table,open-001.in,open-002.in,two-row-001.in,tree-001.in");

    // A folder of version 0.1 has no record, so any of its tests may have been edited.
    desk.shell("rm t/.written.json");
    desk.write("t/tree-001.in", edited);
    desk.run(0, TESTS);
    assert_eq!([desk.read("t/tree-001.in"), desk.read("t/tree-002.in")], [edited, &tree]);
    assert!(!desk.path("t/open-003.in").exists());
}

#[test]
fn a_report_on_less_than_everything_says_so_and_an_unfinished_one_replaces_none() {
    let desk = Desk::new();
    desk.write("m.txt", "2 2\n0 0\n0 0\n");
    for (flags, caveat) in [
        ("--max-size 2x2", "up to 2x2 count"),
        ("--maze m.txt --only", "Only the given mazes count"),
        (r#"--generator "sh -c 'cat m.txt'""#, "Only the mazes of the family"),
        ("--class open", "Only the subtask open"),
    ] {
        desk.run(0, &format!("score results/open.rules --report r.html {flags}"));
        assert_has(&desk.read("r.html"), caveat);
    }
    let whole = desk.read("r.html");
    desk.run(3, "score rotor bfs --report r.html --timeout 0");
    assert!(desk.read("r.html") == whole);
    if desk.has("chromium") {
        assert_has(
            &desk.browse(&desk.read("r.unfinished.html")),
            "<p>This report is unfinished: it was stopped with 0 of 2",
        );
    }
}
