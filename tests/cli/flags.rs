//! Every flag that a command's help shows must act. A new flag needs a case here.

use crate::{Desk, assert_has};
use std::collections::BTreeSet;

/// These have tests of their own. All but the last are handled in one place for every command.
const ELSEWHERE: &str = "--help --timeout --seed --jobs --quiet --json --unconfined --time-limit --without --persist";

const SEARCHES: &str = "fill repair minimize explore";
const CHECKS: &str = "verify hint explain fill repair minimize explore";
const SCOPED: &str = "verify hint explain score tests fill repair minimize explore convert diff maze";

/// For each command, a line that runs in a moment.
const LINES: &[&str] = &[
    "run open.rules small.txt",
    "verify open.rules",
    "hint open.rules",
    "explain open.rules",
    "score open.rules",
    "tests open.rules -o out",
    "package stuck.rules -o out",
    "fill sketch.rules -o out.rules",
    "repair open.rules -o out.rules",
    "improve stuck.rules -o out.rules",
    "minimize open.rules -o out.rules",
    "explore -o out --strategy sketch.rules",
    "convert open.rules -o out.rules",
    "diff open.rules stuck.rules",
    "maze",
    "check proof.json",
    "merge shards",
    "route route.txt",
    "clean clean.txt",
];

/// Commands, a flag, what follows their lines without it, and what follows them with it. A line that begins with
/// the command's name stands for itself. `~` keeps the mazes few, and `+` stands for the words without the flag.
const CASES: &[(&str, &str, &str, &str)] = &[
    (SCOPED, "--class", "~", "--class two-row --max-size 2x2"),
    (SCOPED, "--max-size", "~", "--class open --max-size 3x3"),
    (SCOPED, "--generator", "--generator 'sh print small.txt'", "--generator 'sh print wide.txt'"),
    (SCOPED, "--task", "~ --json --timeout 2", "+ --task task.toml"),
    ("run check merge", "--task", "", "--task task.toml"),
    ("improve", "--task", "--json --timeout 0", "+ --task task.toml"),
    ("package", "--task", "--timeout 0", "--task task.toml"),
    ("package", "--count", "--task task.toml", "+ --count 1"),
    ("hint", "--level", "hint stuck.rules --timeout 1 ~", "+ --level 2"),
    (CHECKS, "--maze", "~", "+ --maze small.txt"),
    ("score", "--maze", "--max-size 2x2", "+ --maze dead-end.txt"),
    ("score", "--only", "--max-size 2x2 --maze small.txt --json", "+ --only"),
    (CHECKS, "--only", "~ --maze small.txt", "+ --only"),
    (SEARCHES, "--emit-smt2", "~", "+ --emit-smt2 out.smt2"),
    (SEARCHES, "--checkpoint", "~ --timeout 0", "+ --checkpoint state.json"),
    (SEARCHES, "--resume", "~ --timeout 0", "+ --resume"),
    ("improve", "--emit-smt2", "--timeout 0", "+ --emit-smt2 out.smt2"),
    ("improve", "--checkpoint", "--timeout 0", "+ --checkpoint state.json"),
    ("improve", "--resume", "--timeout 0", "+ --resume"),
    ("improve", "--class", "--timeout 0", "+ --class open"),
    ("fill repair explore", "--max-colour", "~ --timeout 2", "+ --max-colour 0"),
    ("run", "--class", "run open.rules wide.txt", "+ --class open"),
    ("run", "--max-size", "run open.rules wide.txt", "+ --max-size 2x2"),
    ("run route clean", "--trace", "", "--trace"),
    ("run", "--replay", "", "--replay out.html"),
    ("run", "--robot-bin", "", "--robot-bin out.bin"),
    ("verify", "--counterexample", "verify stuck.rules", "+ --counterexample out.txt"),
    ("verify", "--certificate", "--class open", "+ --certificate out.json"),
    ("check", "--class", "", "--class two-row"),
    ("verify", "--exhaustive", "~", "+ --exhaustive 2x2"),
    ("verify", "--shard", "--exhaustive 2x2", "+ --shard 1/2"),
    ("verify", "--output", "--exhaustive 2x2", "+ --output out"),
    ("verify", "--checkpoint", "--exhaustive 2x2 --resume", "+ --checkpoint state.json"),
    ("verify", "--resume", "--exhaustive 2x2 --checkpoint state.json", "+ --resume"),
    ("score", "--csv", "~", "+ --csv"),
    (
        "score",
        "--thorough",
        "score open.rules --generator 'pulisynth maze --max-size 6x6 --count 60000 --seed' --json",
        "+ --thorough",
    ),
    ("score", "--report", "~", "+ --report out.html"),
    ("tests", "--mutants", "--class open --max-size 3x3", "+ --mutants"),
    ("tests", "--count", "tests stuck.rules open.rules -o out --class open --max-size 4x4 --mutants", "+ --count 1"),
    ("fill", "--strategy", "fill gaps.tbl -o out.tbl --max-size 2x2", "+ --strategy rotor"),
    ("fill", "--no-prior", "fill gaps.tbl -o out.tbl --max-size 2x2", "+ --no-prior"),
    ("repair", "--strategy", "repair gaps.tbl -o out.tbl --max-size 2x2", "+ --strategy rotor"),
    ("repair", "--no-prior", "repair gaps.tbl -o out.tbl --max-size 2x2", "+ --no-prior"),
    ("repair", "--edit", "~", "+ --edit source"),
    ("repair", "--lines", "~", "+ --lines 1"),
    ("repair", "--output", "repair open.rules ~", "+ -o out.rules"),
    ("repair", "--minimize", "~", "+ --minimize"),
    ("repair", "--replay", "~", "+ --replay out.html"),
    ("minimize", "--objective", "~ --timeout 1", "+ --objective rules"),
    ("explore", "--count", "~", "+ --count 2"),
    ("explore", "--shard", "~", "+ --shard 1/2"),
    ("explore", "--strategy", "~", "explore -o out --strategy none ~"),
    ("explore", "--max-memory", "~ --max-colour 2", "+ --max-memory 1"),
    ("convert", "--maze", "convert sketch.rules -o out.sl --maze small.txt", "+ --maze wide.txt"),
    ("convert", "--steps", "convert sketch.rules -o out.sl --maze small.txt", "+ --steps 4"),
    ("convert", "--max-colour", "convert sketch.rules -o out.sl --maze small.txt", "+ --max-colour 3"),
    ("convert", "--edits", "convert one.tbl -o out.sl --maze small.txt", "+ --edits 1"),
    ("maze", "--size", "", "--size 2x2"),
    ("maze", "--count", "", "--count 2"),
    ("merge", "--output", "", "--output out"),
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.shell("mkdir in && cd in && pulisynth convert rotor -o - | awk 'NR % 5 == 0' > gaps.tbl");
    for (name, text) in [
        ("open.rules", "goal -> 1, stop\nfirst ES is 0 -> 1, go it\n"),
        ("sketch.rules", "goal -> ?{0, 1}, stop\nfirst ?{SE, ES} is 0 -> 1, go it\n"),
        ("stuck.rules", "locked any -> 0, stop\n"),
        ("task.toml", "max-size = '3x3'\npass = ['any => own is 0']\n"),
        ("one.tbl", "0 -2 0 0 -2 1 E\n"),
        ("small.txt", "2 2\n0 0\n0 0\n"),
        ("wide.txt", "2 4\n0 0 0 1\n1 1 0 0\n"),
        ("dead-end.txt", "3 3\n0 0 1\n0 1 1\n0 0 0\n"),
        ("print", "cat $1\n"),
        ("route.txt", "1 2\n0 0\n1 1 1\n1 2 1\n"),
        ("clean.txt", "3 3\n1 1 0\n1 1 1\n1 0 1\n1 1 1\n"),
    ] {
        desk.write(&format!("in/{name}"), text);
    }
    desk.run(0, "explore -o in/shards --strategy in/sketch.rules --class open --max-size 2x2 --shard 1/1");
    desk.run(0, "verify in/open.rules --class open --certificate in/proof.json");
    desk
}

/// All that a user can see of running `line` in a fresh folder.
fn effects(desk: &Desk, line: &str) -> String {
    let files = "find . -type f | sort | xargs cksum";
    let ran =
        desk.shell(&format!("rm -rf here && cp -r in here && cd here && pulisynth {line} -j 1; echo $?; {files}"));
    assert!(!ran.err.contains("Usage:") && !ran.err.contains("has no use"), "{line}\n{}", ran.err);
    ran.out + &ran.err
}

#[test]
fn every_flag_of_every_command_has_a_case() {
    let desk = Desk::new();
    let help = desk.run(0, "--help").out;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|&name| !["", "help"].contains(&name));
    let mut shown = BTreeSet::new();
    for command in commands {
        let help = desk.run(0, &format!("{command} --help")).out;
        let usage = help.lines().find(|line| line.starts_with("Usage:")).unwrap();
        let options = help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
        let flags = options.filter_map(|line| line.split_whitespace().find(|word| word.starts_with("--")));
        // A flag that is required is in every line of the command.
        let optional = flags.filter(|flag| !usage.contains(flag) && !ELSEWHERE.split(' ').any(|other| other == *flag));
        shown.extend(optional.map(|flag| format!("{command} {flag}")));
    }
    let cases = CASES.iter().flat_map(|case| case.0.split(' ').map(|command| format!("{command} {}", case.1)));
    let cases: BTreeSet<String> = cases.collect();
    assert!(shown == cases, "no case, or no flag: {:?}", Vec::from_iter(shown.symmetric_difference(&cases)));
}

#[test]
fn each_flag_changes_what_its_command_does() {
    let (desk, mut seen, mut idle) = (desk(), std::collections::BTreeMap::new(), Vec::new());
    for &(commands, flag, without, with) in CASES {
        for command in commands.split(' ') {
            let usual = LINES.iter().find(|line| line.split(' ').next() == Some(command)).unwrap();
            let [without, with] = [without.into(), with.replace('+', without)].map(|words: String| {
                let line = if words.starts_with(command) { words } else { format!("{usual} {words}") };
                let line = line.replace('~', "--class open --max-size 2x2");
                seen.entry(line.clone()).or_insert_with(|| effects(&desk, &line)).clone()
            });
            if without == with {
                idle.push(format!("{command} {flag}"));
            }
        }
    }
    assert!(idle.is_empty(), "these changed nothing: {idle:?}");
}

#[test]
fn a_flag_that_could_not_act_is_refused() {
    let desk = desk();
    for (line, cause) in [
        ("route in/route.txt --class tree", "`route` has no use for --class"),
        ("--max-size 2x2 merge in/shards", "`merge` has no use for --max-size"),
        ("maze --unconfined", "`maze` has no use for --unconfined"),
        ("explore -o out --no-prior", "`explore` has no use for --no-prior"),
        ("verify rotor --resume", "are for --exhaustive"),
        ("verify rotor --maze in/wide.txt --only --class open", "in/wide.txt: maze 1 is not in the class open"),
        ("verify rotor --maze in/wide.txt --only --generator true", "cannot be used with"),
        ("convert rotor -o out.tbl --class open", "are for .rules and .cpp output"),
    ] {
        assert_has(desk.json(2, line)["error"].as_str().unwrap(), cause);
    }
}
