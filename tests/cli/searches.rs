use crate::{Desk, assert_has};

/// Every `nth` entry of `table`, with colours renamed by `names`.
fn thinned(desk: &Desk, table: &str, nth: usize, names: [&str; 7]) -> String {
    let rename = |word: &str| word.parse::<usize>().map_or(word.to_string(), |colour| names[colour].to_string());
    desk.entries(table)
        .iter()
        .step_by(nth)
        .map(|line| line.split(' ').map(rename).collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

#[test]
fn fill_completes_a_renamed_strategy_from_the_strategy_and_keeps_what_is_given() {
    let desk = Desk::new();
    desk.write("part.tbl", &thinned(&desk, "bfs", 19, ["0", "1", "5", "2", "6", "3", "4"]));
    let report = desk.json(0, "fill part.tbl -o whole.tbl --class two-row");
    assert!(report["provenance"]["strategy"].as_u64() > Some(30_000), "{report}");
    assert!(desk.entries("part.tbl").is_subset(&desk.entries("whole.tbl")));
}

#[test]
fn fill_learns_from_the_table_itself_and_honours_half_holes() {
    let desk = Desk::new();
    let part = thinned(&desk, "rotor", 7, ["0", "1", "2", "3", "4", "5", "6"])
        .lines()
        .filter(|line| !line.starts_with("0 -2 0 0 -2 "))
        .collect::<Vec<_>>()
        .join("\n");
    desk.write("part.tbl", &format!("{part}\n0 -2 0 0 -2 ? E\n-1 0 0 0 0 2 ?\n"));
    let report = desk.json(0, "fill part.tbl -o whole.tbl --strategy none");
    assert_eq!((&report["evidence"], &report["provenance"]["strategy"]), (&"proved".into(), &0.into()));
    assert_has(&desk.read("whole.tbl"), "\n0 -2 0 0 -2 4 E\n");
    assert_has(&desk.read("whole.tbl"), "-1 0 0 0 0 2 ");
}

#[test]
fn fill_changes_only_the_lines_with_holes() {
    let desk = Desk::new();
    desk.run(0, "fill specs/bfs-sketch.rules -o whole.rules --strategy none");
    let sketch = desk.read("specs/bfs-sketch.rules");
    let whole = desk.read("whole.rules");
    assert!(sketch.lines().zip(whole.lines()).all(|(old, new)| (old == new) != old.contains('?')), "{whole}");
}

#[test]
fn fill_solves_two_rows_from_nothing_and_one_seed_gives_one_answer() {
    let desk = Desk::new();
    for output in ["a", "b"] {
        let report = desk.json(
            0,
            &format!("fill empty.tbl -o {output}.tbl --class two-row --strategy none --max-color 1 --jobs 1 --seed 5"),
        );
        assert_eq!((&report["evidence"], &report["z_star"]), (&"proved".into(), &1.into()));
    }
    assert_eq!(desk.read("a.tbl"), desk.read("b.tbl"));
}

#[test]
fn fill_refers_a_wrong_table_to_repair() {
    let desk = Desk::new();
    let ran = desk.run(1, "fill specs/broken.rules -o out.tbl");
    assert_has(&ran.out, "The table fails this");
    assert_has(&ran.out, "impossible: that run reads only given entries, which `fill` never changes. Use `repair`.");
    assert!(!desk.path("out.tbl").exists());
    desk.run(0, "check out.tbl.certificate.json");
}

#[test]
fn certificates_are_confirmed_and_corrupted_ones_are_not() {
    let desk = Desk::new();
    desk.write("s.rules", "not goal, ? -> ?, go E\nnot goal -> ?, ?{go E, stay}\nany -> 1, stop\n");
    assert_eq!(desk.json(1, "fill s.rules -o s.tbl --class open --max-colour 1")["status"], "impossible");
    assert_eq!(desk.json(1, "explore -o none --class tree --strategy none --max-colour 0")["status"], "impossible");
    for (file, from, to, code) in [
        ("s.tbl.certificate.json", "go E, stay", "go S, stay", 1),
        ("s.tbl.certificate.json", "\"open\"", "\"tree\"", 1),
        ("s.tbl.certificate.json", "\"version\":1", "\"version\":2", 2),
        ("none/search.certificate.json", "\"max_colour\":0", "\"max_colour\":1", 1),
        ("none/search.certificate.json", "\"mazes\":[\"0", "\"mazes\":[\"1", 2),
        ("none/search.certificate.json", "}", "", 2),
    ] {
        assert_eq!(desk.json(0, &format!("check {file}"))["evidence"], "proved");
        assert_has(&desk.read(file), from);
        desk.write("bad.json", &desk.read(file).replace(from, to));
        desk.run(code, "check bad.json");
    }
}

#[test]
fn repair_restores_flipped_entries_and_nothing_else() {
    let desk = Desk::new();
    desk.run(0, "convert rotor -o good.tbl");
    desk.write(
        "bad.tbl",
        &desk
            .read("good.tbl")
            .replace("\n0 -2 0 0 -2 3 S\n", "\n0 -2 0 0 -2 1 E\n")
            .replace("\n0 4 0 0 -2 2 W\n", "\n0 4 0 0 -2 0 S\n"),
    );
    assert_eq!(desk.json(0, "repair bad.tbl -o fixed.tbl --strategy none")["changed"], 2);
    assert_eq!(desk.json(0, "repair good.tbl -o same.tbl --class two-row")["changed"], 0);
    assert_eq!(desk.read("same.tbl"), desk.read("good.tbl"));
}

#[test]
fn repair_restores_many_entries_though_some_resemble_each_other() {
    let desk = Desk::new();
    desk.run(0, "convert rotor -o good.tbl");
    let flips = [
        ("5 5 -1 2 3", 4, 5),
        ("5 -1 -1 2 3", 4, 5),
        ("2 3 -1 0 2", 0, 1),
        ("4 -1 -2 4 3", 4, 5),
        ("0 4 0 0 5", 2, 3),
        ("0 0 -1 2 -1", 4, 5),
        ("0 -2 -1 -1 3", 5, 0),
        ("3 -1 2 -1 1", 1, 2),
        ("4 4 -1 2 5", 2, 3),
    ];
    let mut table = desk.read("good.tbl");
    for (view, right, wrong) in flips {
        let entry = format!("\n{view} {right} ");
        assert!(table.contains(&entry), "{entry}");
        table = table.replace(&entry, &format!("\n{view} {wrong} "));
    }
    desk.write("bad.tbl", &table);
    let report = desk.json(0, "repair bad.tbl -o fixed.tbl --strategy none");
    assert!(report["changed"].as_u64().unwrap() <= flips.len() as u64, "{report}");
}

#[test]
fn repair_prefers_one_rule_to_corrections_that_work_around_the_fault() {
    let desk = Desk::new();
    desk.write("bad.rules", &desk.read("specs/rotor.rules").replace("\nfirst WSEN is", "\nfirst SEN is"));
    desk.run(0, "convert bad.rules -o bad.tbl");
    assert_eq!(desk.json(0, "repair bad.tbl -o fixed.tbl --strategy none --seed 1 --jobs 1")["rules"], 1);
}

#[test]
fn repair_changes_one_line_of_a_rule_file_and_spares_a_locked_one() {
    let desk = Desk::new();
    desk.run(0, "repair specs/broken.rules -o fixed.rules --strategy none");
    let broken = desk.read("specs/broken.rules");
    assert_eq!(broken.lines().zip(desk.read("fixed.rules").lines()).filter(|(old, new)| old != new).count(), 1);
    desk.write("locked.rules", &broken.replace("arrow, some of WN", "locked arrow, some of WN"));
    desk.run(1, "verify locked.rules --counterexample m.txt");
    desk.run(0, "repair locked.rules -o fixed.rules --strategy none --maze m.txt --only");
    assert_has(&desk.read("fixed.rules"), "locked arrow, some of WN is path, ahead is free  -> paint path, go ahead");
}

#[test]
fn repair_mends_two_faults_that_each_fail_every_maze() {
    let desk = Desk::new();
    let right = desk.read("specs/rotor.rules");
    let [turn, walk] = ["arrow, ahead is arrow.in", "first WSEN is arrow.in"]
        .map(|start| right.lines().find(|line| line.starts_with(start)).unwrap());
    let swapped = right.replace(turn, "TURN").replace(walk, turn).replace("TURN", walk);
    desk.write("two.rules", &swapped.replace("blank, goal", "free, goal"));
    let report = desk.json(0, "repair two.rules -o fixed.rules --strategy none --jobs 1");
    assert!(report["rules"].as_u64().unwrap() <= 3, "more than the two swapped lines and the mistyped one: {report}");
    let fixed = desk.read("fixed.rules");
    assert!(fixed.find(turn).unwrap() < fixed.find(walk).unwrap(), "{fixed}");
}

#[test]
fn repair_widens_a_class_or_fixes_just_the_given_mazes() {
    let desk = Desk::new();
    desk.write("open.tbl", "0 -2 0 0 -2 1 E\n0 1 0 0 -2 1 E\n0 1 0 -2 -2 1 S\n0 0 0 -2 1 1 S\n0 0 -2 -2 1 1 T\n");
    assert_eq!(desk.json(0, "repair open.tbl -o wide.tbl --class two-row --strategy none")["evidence"], "proved");
    desk.write("m.txt", "3 3\n0 0 1\n1 0 0\n1 1 0\n");
    assert_has(
        &desk.run(0, "repair open.tbl -o one.tbl --maze m.txt --only --strategy none").out,
        "nothing else was checked",
    );
    desk.run(0, "run one.tbl m.txt");
}

#[test]
fn minimize_merges_colours_and_says_what_they_stand_for() {
    let desk = Desk::new();
    let ran = desk.run(0, "minimise rotor -o small.tbl --class two-row");
    assert_has(&ran.out, "  1 stands for ");
    assert_has(&ran.out, "Z* went from 5 to 1");
    assert_has(&ran.out, "the class's floor");
    desk.run(0, "verify small.tbl --class two-row");
    assert_has(&desk.run(1, "minimize specs/broken.rules -o no.tbl").out, "Repair it first");
    assert_eq!(desk.json(0, "repair specs/broken.rules -o both.rules --class open --minimize")["z_star"], 1);
}

#[test]
fn minimize_replaces_a_table_that_is_only_too_slow_and_says_so() {
    let desk = Desk::new();
    // Dead ends are forgotten, so an open room that leads nowhere takes exponential time.
    desk.write(
        "slow.rules",
        "goal, first WN is 2|3 -> 1, go it\nsome of SE is 1, first WN is 2|3 -> 1, go it\nsome of SE is 1 -> 1, stop\n\
         0, S is 0 -> 2, go S\n0|2, E is 0 -> 3, go E\nfirst WN is 2|3 -> 0, go it\n",
    );
    desk.write(
        "room.txt",
        &format!(
            "15 15\n{}{}{}\n",
            "0 ".repeat(15) + "\n",
            ("0 ".repeat(13) + "1 0\n").repeat(13),
            "1 ".repeat(14) + "0"
        ),
    );
    assert_has(
        &desk.run(1, "minimize slow.rules -o no.tbl --class monotone --maze room.txt --objective steps").out,
        "Repair it",
    );
    let ran = desk.run(0, "minimize slow.rules -o new.tbl --class monotone --maze room.txt --jobs 1 --seed 1");
    assert_has(&ran.out, "too-many-steps");
    assert_has(&ran.out, "it is not the input's strategy");
    assert_has(&ran.out, "Z* went from 3 to 2, and the score in the subtask monotone from 0 to 20");
    desk.run(0, "run new.tbl room.txt");
}

#[test]
fn minimize_shortens_rules_and_runs() {
    let desk = Desk::new();
    desk.write(
        "slow.rules",
        "0 -> 1, stay\ngoal -> 1, stop\nE is edge, S is 0 -> 1, go S\nE is 0, S is 0 -> 1, go E\nE is 0 -> 1, go E\n",
    );
    assert_has(&desk.run(0, "minimize slow.rules -o a.rules --class open --objective steps").out, "went from 58 to 29");
    assert_has(&desk.run(0, "minimize slow.rules -o b.rules --class open --objective rules").out, "went from 5 to 2");
}

#[test]
fn explore_finds_strategies_that_walk_differently() {
    let desk = Desk::new();
    let report = desk.json(0, "explore -o found --class two-row --strategy none --max-colour 1 --count 3");
    desk.run(0, "maze --class two-row --count 60 > m.txt");
    let walk = |number| {
        assert!(
            desk.entries(&format!("found/strategy-{number}.rules"))
                == desk.entries(&format!("found/strategy-{number}.tbl"))
        );
        desk.shell(&format!("pulisynth run found/strategy-{number}.tbl m.txt --trace | grep -o '([0-9,]*)' | uniq")).out
    };
    assert_eq!([1, 2, 3].map(walk).into_iter().collect::<std::collections::BTreeSet<_>>().len(), 3, "{report}");
    let sketched = "explore -o sketched --class two-row --strategy specs/two-row-sketch.rules";
    for (flags, by_z3) in [("", true), ("--without solver", false)] {
        let report = desk.json(0, &format!("{sketched} {flags}"));
        assert_eq!(report["strategies"][0]["method"].as_str().unwrap().contains("Z3"), by_z3);
        assert_eq!(report["solver_queries"] != 0, by_z3);
    }
}

#[test]
fn repair_undoes_two_slips_in_one_rule() {
    let desk = Desk::new();
    let right = desk.read("specs/rotor.rules");
    let line = right.lines().find(|line| line.contains("some is path")).unwrap();
    desk.write("bad.rules", &right.replace(line, &line.replace("is path", "is free").replace("go ahead", "go back")));
    desk.run(0, "repair bad.rules -o fixed.rules --strategy none");
    assert_eq!(desk.read("fixed.rules"), right);
}

#[test]
fn explore_keeps_a_strategy_that_earns_partial_on_the_way() {
    let desk = Desk::new();
    desk.write("m", "3 3\n000\n011\n000\n3 3\n010\n000\n010\n3 3\n000\n000\n110\n3 3\n000\n010\n010\n3 4\n0000\n0110\n0010\n3 4\n0001\n0111\n0000\n");
    let report = desk.json(0, "explore -o found --strategy none --max-colour 3 --maze m --only -j1");
    desk.run(0, "verify found/strategy-1.rules --maze m --only");
    assert_eq!(report["partial"]["name"], "partial");
    assert_eq!(desk.json(1, "run found/partial.rules m")["outcome"], "partial");
}
