//! What no search may ever say, tested against brute force and against planted answers.

use super::*;
use crate::control::{Control, Random, Shard};
use crate::document::{Document, Format};
use crate::engine::{Checkpoint, Proposal, Proposer, Request, Status, StopReason, Synthesis, method};
use crate::mazes::small;
use crate::model::{Class, Instruction, Maze, Table, Task};
use crate::proof::Checked;
use crate::rules::built_in;
use crate::sim::{Outcome, Runner, reference, run};
use crate::verify::{Scope, Verdict};
use proptest::prelude::*;
use rand::Rng;
use rand::seq::IndexedRandom;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// One thread, a short check, and a stop after `rounds`.
fn limits(seed: u64, rounds: usize) -> Control {
    let mut control = Control { seed, jobs: 1, ..Control::default() };
    control.settings.check_work = 20_000_000;
    let cancel = control.cancel.clone();
    control.listener = Some(Arc::new(move |progress| _ = cancel.fetch_or(progress.round >= rounds, Relaxed)));
    control
}

fn rules(text: &str) -> Document {
    Document::parse("t", text, Format::Rules, &Control::default()).unwrap()
}

fn request(scope: impl Into<Scope>, max_colour: Option<u8>) -> Request {
    Request { scope: scope.into(), max_colour, ..Request::default() }
}

fn only(mazes: &[Maze]) -> Scope {
    Scope { mazes: mazes.to_vec(), only: true, ..Scope::default() }
}

fn passes(table: &Table, mazes: &[Maze]) -> bool {
    mazes.iter().all(|maze| run(table, maze).outcome == Outcome::Pass)
}

/// Whether some instructions for the missing views pass `mazes`, trying them all.
fn can_be_filled(table: &mut Table, mazes: &[Maze], runner: &mut Runner) -> bool {
    let mut missing = None;
    let mut fails = |maze: &Maze| {
        runner.forget();
        let answer = |view| {
            missing = table.get(view).is_none().then_some(view);
            table.get(view)
        };
        !runner.run(maze, answer).passed()
    };
    !mazes.iter().any(&mut fails)
        || missing.is_some_and(|view| {
            let filled = Instruction::sensible(view, 1, Task::CONTEST).any(|it| {
                table.set(view, Some(it));
                can_be_filled(table, mazes, runner)
            });
            table.set(view, None);
            filled
        })
}

/// `text` with one word or one whole part of a rule left open.
fn cut(text: &str, random: &mut Random) -> String {
    let mut lines: Vec<String> =
        text.lines().map(|line| line.split('#').next().unwrap().replace("->", ", -> ,")).collect();
    let line = *(0..lines.len()).filter(|&i| lines[i].contains("->")).collect::<Vec<_>>().choose(random).unwrap();
    let mut parts: Vec<String> = lines[line].split(',').map(|part| part.trim().to_string()).collect();
    let part = *(0..parts.len()).filter(|&i| parts[i] != "->").collect::<Vec<_>>().choose(random).unwrap();
    let mut words: Vec<&str> = parts[part].split(' ').collect();
    let word = random.random_range(0..words.len());
    words[word] = "?";
    parts[part] = if random.random() { "?".into() } else { words.join(" ") };
    lines[line] = parts.join(",");
    lines.join("\n").replace(",->,", " -> ").replace(", -> ,", "->")
}

#[track_caller]
fn assert_true(result: &Synthesis, mazes: &[Maze], exists: bool) {
    match result.status {
        Status::Ok => assert!(passes(result.answer.as_ref().unwrap().table(), mazes)),
        Status::Impossible => {
            let checked = result.certificate.as_ref().unwrap().check(&Control::default()).unwrap();
            assert!(!exists && matches!(checked, Checked::Confirmed(_)));
        }
        _ => panic!("a tiny task was left undecided: {:?}", result.reason),
    }
}

proptest! {
    #![proptest_config(crate::seeded(30))]

    #[test]
    fn filling_entries_agrees_with_brute_force(seed: u64) {
        let mut random = limits(seed, 0).random(0);
        let mazes: Vec<Maze> = small(Class::TwoRow, Task::CONTEST)[..8].choose_multiple(&mut random, 2).copied().collect();
        let right = rules(include_str!("../../results/two-row.rules")).table;
        let mut table = Table::default();
        for step in mazes.iter().flat_map(|maze| reference::trace(&right, maze).1) {
            let other = Instruction::sensible(step.view, 1, Task::CONTEST).collect::<Vec<_>>().choose(&mut random).copied();
            table.set(step.view, *[None, other, step.instruction, step.instruction].choose(&mut random).unwrap());
        }
        let result = fill(&table.clone().into(), &request(only(&mazes), Some(1)), &limits(seed, 3000)).unwrap();
        if let Some(answer) = &result.answer {
            prop_assert!(table.entries().all(|(view, it)| answer.table().get(view) == Some(it)), "a given entry changed");
        }
        assert_true(&result, &mazes, can_be_filled(&mut table, &mazes, &mut Runner::new(1, &Control::default())));
    }

    #[test]
    fn filling_holes_agrees_with_brute_force(seed: u64) {
        let mut random = limits(seed, 0).random(0);
        let mazes: Vec<Maze> = small(Class::General, Task::CONTEST)[..400].choose_multiple(&mut random, 3).copied().collect();
        let sketch = rules("?{goal, none is 0} -> ?{0, 1}, stop\nfirst ?{SE, ES, it S E, ENS} is ?{0, free} -> 1, go it");
        let filling = |code: usize| sketch.rule_file().unwrap().filled(&[code % 2, code / 2 % 2, code / 4]).list().table();
        let result = fill(&sketch, &request(only(&mazes), Some(1)), &limits(seed, 3000)).unwrap();
        assert_true(&result, &mazes, (0..32).any(|code| passes(&filling(code), &mazes)));
    }

    #[test]
    fn a_sketch_cut_from_a_right_strategy_is_never_impossible(seed: u64) {
        let mut random = limits(seed, 0).random(0);
        let (text, top) = [("rotor", 5), ("prune", 4)].map(|(name, top)| (built_in(name).unwrap().text(), top)).choose(&mut random).cloned().unwrap();
        let sketch = cut(&text, &mut random);
        let result = fill(&rules(&sketch), &request(Class::General, Some(top)), &limits(seed, 12)).unwrap();
        prop_assert_ne!(result.status, Status::Impossible, "{}", sketch);
    }
}

/// The input is wrong on one maze, which comes late in a long list. Each job is stopped after ever
/// more work, by a thread that watches the meter, and in the end not at all.
#[test]
fn a_search_stopped_at_any_point_never_calls_a_wrong_table_ok() {
    let mut mazes = small(Class::TwoRow, Task::CONTEST).to_vec();
    mazes.push(Maze::try_from("000/010/000".to_string()).unwrap());
    mazes.push(Maze::try_from("000/110/000/011/000".to_string()).unwrap());
    let wrong = rules("goal -> 1, stop\nfirst ESN is 0 -> 1, go it\nown is 2 -> 2, stay");
    let right = rules("goal -> 1, stop\nfirst ESNW is 0 -> 1, go it\nown is 2 -> 2, stay");
    assert!(!passes(wrong.table(), &mazes) && passes(right.table(), &mazes));
    let request = request(only(&mazes), None);
    for job in ["fill", "repair", "minimize", "explore"] {
        let mut answered = Vec::new();
        for work in [0, 1 << 14, 1 << 17, 1 << 20, 1 << 23, u64::MAX] {
            let control = if work == 0 { limits(0, 0) } else { limits(0, 2000) };
            let mut kept = Vec::new();
            let mut keep = |gain: &Document| {
                kept.push(gain.clone());
                Ok(())
            };
            let answer = std::thread::scope(|scope| {
                control.cancel.store(work == 0, Relaxed);
                scope.spawn(|| {
                    while control.meter.work() < work && !control.cancelled() {
                        std::thread::sleep(std::time::Duration::from_micros(50));
                    }
                    control.cancel.store(true, Relaxed);
                });
                let answer = match job {
                    "fill" => fill(&wrong, &request, &control).map(|result| result.answer),
                    "repair" => repair(&wrong, &request, &control).map(|result| result.answer),
                    "minimize" => minimize(&right, Reduction::default(), &request, &control, &mut keep)
                        .map(|result| result.answer),
                    _ => explore(&request, 1, Shard::default(), &control, &mut |found| keep(&found.document()?))
                        .map(|_| None),
                };
                control.cancel.store(true, Relaxed);
                answer.unwrap()
            });
            kept.extend(answer);
            assert!(kept.iter().all(|answer| passes(answer.table(), &mazes)), "{job} after {work}");
            answered.push(!kept.is_empty());
        }
        assert_eq!((answered.first(), answered.last()), (Some(&false), Some(&true)), "{job}");
    }
}

/// A deadline that is far off must change nothing, however slow the machine.
#[test]
fn one_seed_and_one_thread_give_one_answer() {
    let broken = rules(include_str!("../../specs/broken.rules"));
    let answers = |seconds: Option<u64>, pause: u64| {
        let mut control = limits(5, usize::MAX);
        control.deadline = seconds.map(|seconds| std::time::Instant::now() + std::time::Duration::from_secs(seconds));
        control.listener = Some(Arc::new(move |_| std::thread::sleep(std::time::Duration::from_millis(pause))));
        let repaired = repair(&broken, &Request::default(), &control).unwrap().answer.unwrap();
        let sketch = rules(include_str!("../../specs/rotor-sketch.rules"));
        let filled = fill(&sketch, &Request::default(), &control).unwrap().answer.unwrap();
        // This one is hopeless, so that it is the allowance of work that ends it.
        let allowance = control.within(crate::meter::CORE_SECOND / 4);
        let hopeless =
            explore(&request(Class::General, Some(2)), 1, Shard::default(), &allowance, &mut |_| Ok(())).unwrap();
        assert_eq!(hopeless.reason, Some(StopReason::Exhausted));
        let tables = [repaired, filled, hopeless.attempt.unwrap().0].map(|document| document.table().fingerprint());
        (tables, control.statistics())
    };
    // Z3 keeps a context for each thread, so each run gets a new one, as a command does.
    let [quick, slow] = [(None, 0), (Some(3000), 5)]
        .map(|(seconds, pause)| std::thread::scope(|scope| scope.spawn(|| answers(seconds, pause)).join().unwrap()));
    assert_eq!(quick, slow);
}

#[test]
fn a_persistent_minimising_goes_on_until_it_is_stopped() {
    let input = rules("goal -> 1, stop\nfirst ES is 0 -> 1, go it");
    let reasons = [false, true].map(|persist| {
        let mut control = limits(0, 50);
        control.settings.local_search_work = 10_000;
        let reduction = Reduction { objective: Objective::Rules, persist, ..Reduction::default() };
        minimize(
            &input,
            reduction,
            &request(only(&small(Class::Open, Task::CONTEST)[..3]), None),
            &control,
            &mut |_| Ok(()),
        )
        .unwrap()
        .reason
    });
    assert_eq!(reasons, [None, Some(StopReason::Interrupted)]);
}

#[test]
fn a_resumed_exploration_checks_its_stored_strategies_and_a_winner_starts_again() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let explored = |resume| {
        let request =
            Request { checkpoint: Some(Checkpoint::new(file.path(), resume)), ..request(Class::Open, Some(2)) };
        explore(&request, 2, Shard::default(), &limits(0, 200), &mut |_| Ok(())).unwrap().discoveries
    };
    assert_eq!(Vec::from_iter(explored(false).iter().map(|found| found.method.as_str())), [method::EVOLUTION; 2]);
    let mut stored: serde_json::Value = serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
    stored["content"]["state"]["gains"][0]["text"] = "any -> 1, stop".into();
    std::fs::write(file.path(), stored.to_string()).unwrap();
    let found = explored(true);
    assert!(
        found.len() == 2
            && found.iter().all(|found| passes(found.document().unwrap().table(), small(Class::Open, Task::CONTEST)))
    );
}

#[test]
fn improve_calls_nothing_ok_that_earns_nothing() {
    let stuck = rules("locked any -> 0, stop");
    let mut keep = |_: &Document, _: &crate::verify::Score| panic!("a table without points was kept");
    let result = improve(&stuck, None, &Request::default(), &limits(0, 99), &mut keep).unwrap();
    assert!(result.status == Status::Undecided && result.answer.is_none());
}

#[test]
fn a_kept_gain_comes_back_with_its_rules_or_its_source() {
    let control = Control::default();
    let restored = |gain: &Document, input: &Document| {
        let stored = serde_json::to_value(kept::Kept::of(gain)).unwrap();
        serde_json::from_value::<kept::Kept>(stored).unwrap().document(input, &control).unwrap()
    };
    let worded = rules("goal -> 1, stop # arrived\nfirst ES is 0 -> 1, go it\n");
    assert_eq!(restored(&worded, &Document::default()).rule_file().unwrap().text(), worded.rule_file().unwrap().text());
    let code = "#include \"robot.h\"\nvoid program_pulibot() { set_instruction({0, 0, 0, 0, 0}, 1, 'T'); }";
    let input = Document::parse("mine.cpp", code, Format::Cpp, &control).unwrap();
    let patched = restored(&input.revised(worded.table().clone(), &control), &input);
    assert!(patched.table() == worded.table() && patched.submission().unwrap().code.bytes == code.as_bytes());
}

#[test]
fn the_exact_search_ends_undecided_at_its_limit_on_memory() {
    let mut control = limits(0, 5000);
    control.settings.generations = 1;
    let request = Request { max_megabytes: Some(1), ..request(Class::Tree, Some(1)) };
    let result = explore(&request, 1, "2/2".parse().unwrap(), &control, &mut |_| Ok(())).unwrap();
    assert_eq!((result.status, result.reason), (Status::Undecided, Some(StopReason::OutOfMemory)));
}

#[test]
fn a_check_that_is_cut_short_is_no_evidence() {
    // The listener stops the search as the check of the input begins.
    let input = Document::of_file(built_in("rotor").unwrap());
    let result = minimize(&input, Reduction::default(), &Request::default(), &limits(0, 0), &mut |_| Ok(())).unwrap();
    assert_eq!((result.status, result.reason), (Status::Undecided, Some(StopReason::Interrupted)));
}

#[test]
fn an_open_hole_ranges_over_all_that_the_language_can_say() {
    let filled = |text: &str, class: Class| fill(&rules(text), &request(class, None), &limits(0, 500)).unwrap();
    let rotor = built_in("rotor").unwrap().text();
    assert_eq!(filled(&rotor.replace("some is arrow.in", "some is arrow.?"), Class::General).status, Status::Ok);
    assert_eq!(filled("goal -> 1, stop\n? -> 1, go it", Class::TwoRow).status, Status::Ok);
    assert_eq!(filled("first it S E is 0 -> 1, go it\nany -> ?{0, 1}, stop", Class::Open).status, Status::Ok);
    assert_eq!(filled("goal -> 1, stop\n? -> 1, go it", Class::Tree).status, Status::Impossible);
    let too_much = filled("arrows a = 2 3 4 5\ngoal -> 1, stop\n? -> 1, go it", Class::Tree);
    assert!(matches!(too_much.reason, Some(StopReason::PartlyCovered(text)) if text.ends_with("on line 3")));
}

/// Says the same whatever it is told.
struct Stubborn(fn() -> Proposal);

impl Proposer for Stubborn {
    fn propose(&mut self) -> Proposal {
        self.0()
    }

    fn learn(&mut self, _: &Verdict) {}

    fn method(&self) -> &'static str {
        "stubborn"
    }
}

#[test]
fn a_faulty_proposer_can_neither_spin_nor_lie() {
    let ending = |say| synthesize(&mut [&mut Stubborn(say)], &request(Class::Open, Some(1)), &limits(0, 99)).unwrap();
    let spinning = ending(|| Proposal::Table(Table::default()));
    assert!(matches!(spinning.reason, Some(StopReason::Repeated("stubborn", _))) && spinning.effort.rounds == 2);
    let lying = ending(|| Proposal::Refuted(small(Class::Open, Task::CONTEST)[..1].to_vec()));
    assert_eq!((lying.status, lying.reason), (Status::Undecided, Some(StopReason::Unconfirmed)));
}

#[test]
fn the_method_names_z3_only_if_z3_chose() {
    let mut table = built_in("rotor").unwrap().list().table();
    table.set(crate::model::View([0, -2, 0, 0, -2]), None);
    let control = Control { jobs: 0, ..limits(0, 99) };
    let guessed = fill(&table.into(), &Request::default(), &control).unwrap();
    assert_eq!((guessed.method, guessed.effort.solver_queries), (method::PRIOR, 0));
    let chosen = fill(&rules(include_str!("../../specs/rotor-sketch.rules")), &Request::default(), &control).unwrap();
    assert!(chosen.method == method::RUN_CLAUSES && chosen.effort.solver_queries > 0);
}

#[test]
fn a_checkpoint_knows_the_users_mazes_and_an_undecided_search_counts_its_runs() {
    let folder = tempfile::tempdir().unwrap();
    let search = |rows: &str, resume| {
        let scope = Scope { mazes: vec![Maze::try_from(rows.to_string()).unwrap()], ..Scope::default() };
        let checkpoint = Some(Checkpoint::new(folder.path().join("state.json"), resume));
        explore(&Request { checkpoint, ..request(scope, Some(2)) }, 1, Shard::default(), &limits(0, 2), &mut |_| Ok(()))
    };
    assert!(search("00/00", false).unwrap().effort.mazes > 10_000);
    assert!(search("00/10", true).unwrap_err().to_string().contains("other mazes"));
    assert!(search("00/00", true).is_ok());
}
