//! Tasks other than the contest's.

use crate::{Desk, assert_has};

/// The robot must stop against something to its east, and for full points leave no paint.
const EAST: &str = "title = 'East'
goal = 'optional'
pass = ['robot => E is not free', 'any => own is 0']
partial = ['robot => E is not free']
[[subtask]]
class = 'tree'
points = 40
[[subtask]]
class = 'two-row'
points = { 0 = 60, 19 = 20 }
";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("east.toml", EAST);
    desk.write("other.toml", &EAST.replace("E is not", "S is not"));
    desk.write("east.rules", "E is free -> 0, go E\nany -> 0, stop\n");
    desk.write("trail.rules", "E is free -> 1, go E\nany -> 0, stop\n");
    desk
}

#[test]
fn the_tasks_subtasks_give_the_points_and_the_numbers_of_the_classes() {
    let desk = desk();
    let sheet = desk.run(0, "score east.rules trail.rules --task east.toml --csv").out;
    assert_has(&sheet, "table,z_star,tree,tree_points,two-row,two-row_points,points,");
    assert_has(&sheet, "east.rules,0,pass,40,pass,60,100,");
    assert_has(&sheet, "trail.rules,1,partial,20,partial,10,30,");
    let failed = desk.json(1, "verify trail.rules --task east.toml --class 1");
    assert_eq!((&failed["class"], &failed["task"]), (&"tree".into(), &"East".into()));
    assert_has(failed["diagnosis"].as_str().unwrap(), "breaks `any => own is 0` at (0,0)");
    assert_has(&desk.run(2, "verify east.rules --task east.toml --class 3").err, "has no such subtask");
    assert_has(&desk.run(2, "score east.rules --task east.toml --class open").err, "is no subtask of the task “East”");
}

#[test]
fn without_a_class_every_subtask_counts() {
    let desk = desk();
    desk.write("tall.toml", &EAST.replace("E is not", "S is not"));
    desk.write("once.rules", "start, S is free -> 0, go S\nany -> 0, stop\n");
    desk.run(0, "verify once.rules --task tall.toml --class two-row");
    desk.run(1, "verify once.rules --task tall.toml");
    assert_has(&desk.run(0, "repair once.rules -o all.rules --task tall.toml").out, "the classes tree and two-row");
    desk.run(0, "verify all.rules --task tall.toml --class tree");
}

#[test]
fn every_search_answers_the_task() {
    let desk = desk();
    desk.write("sketch.rules", "? -> 0, go ?\nany -> 0, stop\n");
    for (search, answer) in [
        ("fill sketch.rules -o filled.rules", "filled.rules"),
        ("improve trail.rules -o better.rules", "better.rules"),
        ("explore -o found", "found/strategy-1.rules"),
    ] {
        desk.run(0, &format!("{search} --task east.toml"));
        desk.run(0, &format!("verify {answer} --task east.toml"));
    }
    desk.write("wasteful.rules", "0, E is free -> 7, stay\nE is free -> 0, go E\nany -> 0, stop\n");
    assert_eq!(desk.json(0, "minimize wasteful.rules -o small.rules --task east.toml")["z_star"], 1);
}

#[test]
fn certificates_checkpoints_and_shards_hold_their_task() {
    let desk = desk();
    desk.run(0, "verify east.rules --task east.toml --class tree --certificate proof.json");
    assert_has(&desk.run(0, "check proof.json east.rules").out, "\"robot => E is not free\"");
    assert_has(&desk.run(1, "check proof.json --task other.toml").out, "for another task");
    desk.write("forged.json", &desk.read("proof.json").replace("E is not", "S is not"));
    desk.run(1, "check forged.json");

    desk.run(3, "explore -o found --task east.toml --timeout 0");
    for other in ["--task other.toml", "--strategy none"] {
        assert_has(&desk.run(2, &format!("explore -o found --resume {other}")).err, "task");
    }
    desk.run(0, "explore -o found --task east.toml --resume");

    let shard = |code, number: u8, task: &str| {
        desk.run(
            code,
            &format!("verify east.rules --class tree --exhaustive 3x3 --shard {number}/2 -o shards --task {task}"),
        )
    };
    desk.write("renamed.toml", &EAST.replace("East", "Sunrise"));
    shard(0, 1, "east.toml");
    shard(0, 2, "renamed.toml");
    assert_has(&desk.run(2, "merge shards").err, "task");
    shard(0, 2, "east.toml");
    desk.run(0, "merge shards --task east.toml");
}

#[test]
fn a_start_anywhere_is_marked_in_mazes_and_read_back() {
    let desk = desk();
    desk.write("m.txt", "2 3\n#S.\n..#\n");
    let ran = desk.json(1, "run trail.rules m.txt --task specs/cleaner.toml");
    assert_eq!(ran["grid"], serde_json::json!([[-1, 1, 0], [0, 0, -1]]));
    let mazes = desk.run(0, "maze --task specs/cleaner.toml --count 20 | tee many.txt").out;
    assert_eq!(mazes.matches('S').count(), 20);
    assert_eq!(desk.json(1, "run trail.rules many.txt --task specs/cleaner.toml")["mazes"], 20);
    assert_has(&desk.run(2, "run trail.rules many.txt").err, "`S` is not a cell");
}

#[test]
fn no_claim_names_a_size_that_the_task_lacks() {
    let desk = desk();
    desk.write("small.toml", "max-size = '3x3'\nmax-steps = 3\npass = ['robot => E is not free']\n");
    for (flags, claim) in [
        ("--max-size 2x15", "up to 2x3"),
        ("--exhaustive 4x4", "up to 3x3"),
        ("--max-size 9x9 --certificate c.json", "Wrote c.json"),
    ] {
        assert_has(&desk.run(0, &format!("verify east.rules --task small.toml --class open {flags}")).out, claim);
    }
    assert_has(desk.json(1, "check c.json --class tree")["diagnosis"].as_str().unwrap(), "only for the class open");
}
