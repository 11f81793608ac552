use crate::{Desk, assert_has};

const WALK: &str = "0 -2 0 0 -2 1 E\n0 1 -1 0 -2 1 E\n0 1 0 -2 -2 1 S\n0 -1 -2 -2 1 1 T\n";

#[test]
fn run_prints_the_grid_and_records_the_run_as_the_sample_grader_does() {
    let desk = Desk::new();
    desk.write("t.tbl", WALK);
    desk.write("m.txt", "2 3\n0 0 0\n0 1 0\n");
    assert_eq!(desk.run(0, "run t.tbl m.txt --robot-bin robot.bin").out, " 1  1  1\n 0 -1  1\n");
    assert_eq!(std::fs::read(desk.path("robot.bin")).unwrap(), [2, 3, 0, 0, 0, 0, 0xFF, 0, 0x81, 0x81, 0x61, 0xC1]);
    assert_eq!(desk.run(0, "run t.tbl m.txt --trace").out.lines().count(), 6);
    let failed = desk.json(1, "run empty.tbl m.txt --robot-bin robot.bin");
    assert_eq!((&failed["status"], &failed["outcome"]), (&"failed".into(), &"undefined".into()));
    assert_eq!(std::fs::read(desk.path("robot.bin")).unwrap()[8..], [0]);
}

#[test]
fn verify_shrinks_a_failure_within_its_class_and_saves_it() {
    let desk = Desk::new();
    assert_has(&desk.run(1, "verify results/two-row.rules --class 3 --counterexample m.txt").out, "Last view: own");
    desk.run(1, "run results/two-row.rules m.txt");
    desk.run(0, "run results/tree.rules m.txt");
    assert!(desk.read("m.txt").matches('0').count() <= 8);
    assert_has(&desk.run(0, "verify bfs --maze m.txt --only").out, "nothing else was checked");
    assert_eq!(desk.json(0, "verify bfs --class two-row")["evidence"], "proved");
}

#[test]
fn score_gives_a_row_for_each_table() {
    let desk = Desk::new();
    assert_eq!(desk.json(0, "score results/two-row.rules")["points"], 10);
    desk.write("a,b.tbl", WALK);
    let csv = desk.run(0, "score 'a,b.tbl' results/open.rules --csv").out;
    assert!(csv.lines().nth(1).unwrap().starts_with("\"a,b.tbl\",1,undefined,0,") && csv.lines().count() == 3, "{csv}");
}

#[test]
fn tables_survive_gzip_rules_and_pipes() {
    let desk = Desk::new();
    desk.run(0, "convert rotor -o a.tbl.gz && pulisynth convert a.tbl.gz -o a.rules.gz && gunzip < a.tbl.gz | pulisynth convert - -o b.tbl");
    assert!(desk.entries("a.rules.gz") == desk.entries("rotor") && desk.entries("b.tbl") == desk.entries("rotor"));
    desk.run(0, "convert rotor -o narrow.rules --class two-row && pulisynth verify narrow.rules --class two-row");
}

#[test]
fn diff_speaks_in_rules() {
    let desk = Desk::new();
    let diff = desk.json(0, "diff specs/broken.rules rotor");
    assert!(diff["changed"].as_u64() > Some(100) && diff["rules"].as_u64() <= Some(4), "{diff}");
    assert_eq!(desk.json(0, "diff rotor specs/rotor.rules")["changed"], 0);
}

#[test]
fn bad_input_exits_2_with_its_place_and_writes_nothing() {
    let desk = Desk::new();
    desk.write("bad.tbl", "0 -2 0 0 -2 1 E\n0 1 0 0 -2 1 X\n");
    desk.write("out.tbl", "precious");
    assert_has(&desk.run(2, "repair bad.tbl -o out.tbl").err, "bad.tbl:2: `X` is not an action");
    assert_has(&desk.run(2, "fill empty.tbl -o nowhere/out.tbl").err, "there is no folder nowhere");
    assert_has(&desk.run(2, "fill rotor -o out.tbl --max-colour 3").err, "already writes colour 5");
    assert_has(&desk.run(2, "verify missing.tbl").err, "missing.tbl: No such file");
    assert_has(&desk.run(2, "convert rotor -o out.txt").err, "ends in .tbl, .rules or .cpp");
    assert_has(
        &desk.shell("gzip < bad.tbl | head -c 20 > cut.tbl.gz; pulisynth verify cut.tbl.gz").err,
        "cannot unpack",
    );
    for usage in [
        "verify rotor --only",
        "verify rotor --timeout -1",
        "maze --size 1x5",
        "maze --class two-row --size 3x3",
        "verify rotor --jobs 0",
    ] {
        desk.run(2, usage);
    }
    assert_eq!(desk.read("out.tbl"), "precious");
}

#[test]
fn a_closed_pipe_is_no_error_and_a_pipe_gets_no_progress() {
    let ran = Desk::new().shell("set -o pipefail; pulisynth maze --count 100000000 | head -1");
    assert_eq!((ran.code, ran.err.as_str()), (0, ""));
    assert_eq!(Desk::new().run(0, "fill empty.tbl -o o.tbl --class open --strategy none").err, "");
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let desk = Desk::new();
    let completions = desk.run(0, "completions bash").out;
    for command in "run verify score fill repair minimize explore convert diff maze check merge route clean".split(' ')
    {
        assert_has(
            desk.run(0, &format!("{command} --help")).out.split_once("Example").unwrap().1,
            &format!("pulisynth {command}"),
        );
        assert_has(&completions, command);
    }
}

#[test]
fn the_grid_robots_print_just_the_answer() {
    let desk = Desk::new();
    desk.write("route.txt", "1 5\n0 0 0 0 0\n1 1 2\n1 5 1\n");
    assert_eq!(desk.run(0, "route < route.txt").out, "4\n");
    assert_has(&desk.run(0, "route route.txt --trace").out, "S>>>E\n4\n");
    assert_has(&desk.run(1, "route <<< $'1 3\\n0 1 0\\n1 1 1\\n1 3 1'").out, "unreachable");
    assert_eq!(desk.run(0, "clean <<< $'2 2\\n0 0 0\\n0 0\\n0 1'").out, "3\n");
}
