use crate::{Desk, assert_has};
use pulisynth::{Checkpoint, Class, Control, Document, Request, Shard, Status, Sweep, explore, sweep_with};
use std::sync::{Arc, atomic::Ordering};
use std::time::Duration;

const HOPELESS: &str = "explore -o out --strategy none --max-colour 2";

#[test]
fn a_search_out_of_time_is_undecided_and_resumes() {
    let desk = Desk::new();
    let mut request = Request::default();
    request.max_colour = Some(2);
    request.checkpoint = Some(Checkpoint::new(desk.path("state.json"), false));
    let after_rounds = |request: &Request, rounds: usize| {
        let mut control = Control::default();
        let cancel = control.cancel.clone();
        control.listener = Some(Arc::new(move |progress| cancel.store(progress.round >= rounds, Ordering::Relaxed)));
        explore(request, 1, Shard::default(), &control, &mut |_| Ok(()))
    };
    let first = after_rounds(&request, 2).unwrap();
    assert!(first.status == Status::Undecided && first.effort.rounds == 2 && first.attempt.is_some());
    assert_has(&desk.read("state.json"), "\"version\":1");
    request.checkpoint = Some(Checkpoint::new(desk.path("state.json"), true));
    assert_eq!(after_rounds(&request, 0).unwrap().effort.rounds, 3);
    request.max_colour = Some(3);
    assert_has(&after_rounds(&request, 0).unwrap_err().to_string(), "of another search");
}

#[test]
fn a_stopped_search_writes_no_answer() {
    let desk = Desk::new();
    assert_eq!(desk.json(3, &format!("{HOPELESS} --timeout 0.5"))["status"], "undecided");
    assert!(!desk.path("out/strategy-1.tbl").exists());
    desk.run(3, "repair specs/broken.rules -o fixed.tbl --timeout 0");
    assert!(!desk.path("fixed.tbl").exists());
    assert_has(&desk.run(2, "fill empty.tbl -o new.tbl --resume").err, "new.tbl.checkpoint.json: No such file");
}

#[test]
fn ctrl_c_exits_130() {
    let desk = Desk::new();
    let mut child = desk.command(&format!("exec pulisynth {HOPELESS} > report.txt")).spawn().unwrap();
    while !desk.path("out").exists() {
        std::thread::sleep(Duration::from_millis(10));
    }
    desk.shell(&format!("kill -INT {}", child.id()));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_has(&desk.read("report.txt"), "undecided");
}

#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    let desk = Desk::new();
    desk.write("out.tbl", "precious");
    let ran = desk.shell("trap '' XFSZ; ulimit -f 8; pulisynth convert rotor -o out.tbl");
    assert!(ran.code == 2 && ran.err.contains("out.tbl: cannot write"), "{}", ran.err);
    assert_eq!(desk.read("out.tbl"), "precious");
    assert_eq!(desk.shell("ls -A | grep -c pulisynth").out, "0\n");
}

#[test]
fn an_exhaustive_check_goes_on_from_its_checkpoint() {
    let (desk, control) = (Desk::new(), Control::default());
    let rotor = Document::load("rotor", &control).unwrap();
    let fresh = Sweep::new(rotor.table(), Class::General, (4, 5), Shard::default());
    let mut checkpoint = Checkpoint::new(desk.path("state.json"), false);
    checkpoint.interval = Duration::ZERO;
    let whole = sweep_with(fresh.clone(), rotor.table(), Some(&checkpoint), &control).unwrap();
    let (mut half, mut batches) = (fresh.clone(), 0..3);
    half.advance(rotor.table(), &control, |_| batches.next().is_some());
    assert!(!half.finished && half.runs < whole.runs);
    let mut stored: serde_json::Value = serde_json::from_str(&desk.read("state.json")).unwrap();
    half.runs += 1;
    stored["content"]["state"] = serde_json::to_value(half).unwrap();
    desk.write("state.json", &stored.to_string());
    checkpoint.resume = true;
    let resumed = sweep_with(fresh, rotor.table(), Some(&checkpoint), &control).unwrap();
    assert_eq!((resumed.finished, resumed.runs), (true, whole.runs + 1));
}

#[test]
fn merge_names_a_missing_shard_and_refuses_a_stranger() {
    let desk = Desk::new();
    let shard = |table, index| desk.run(0, &format!("verify {table} --exhaustive 4x4 --shard {index}/3 -o parts"));
    shard("rotor", 1);
    shard("rotor", 3);
    assert_has(&desk.run(3, "merge parts").out, "Missing or unfinished shards: 2/3.");
    shard("bfs", 2);
    assert_has(&desk.run(2, "merge parts").err, "not of the same job");
    shard("rotor", 2);
    assert_eq!(desk.json(0, "merge parts")["mazes"], desk.json(0, "verify rotor --exhaustive 4x4")["mazes"]);
}

#[test]
fn merge_joins_the_proofs_of_the_shards() {
    let desk = Desk::new();
    for index in 1..=2 {
        desk.run(1, &format!("explore -o parts --class open --strategy none --max-colour 0 --shard {index}/2"));
        assert_eq!(desk.shell("pulisynth merge parts -o all").code, [3, 1][index - 1]);
    }
    assert_has(&desk.run(0, "check all/merged.certificate.json").out, "no table with Z* ≤ 0");
}
