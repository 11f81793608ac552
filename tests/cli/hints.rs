//! `hint` and `new`, for someone who is learning.

use crate::{Desk, assert_has};

#[test]
fn each_level_adds_one_thing_and_gives_away_nothing_of_the_next() {
    let desk = Desk::new();
    desk.write("r.rules", "goal -> 1, stop\nS is 0 -> 1, go S\nE is 0 -> 0, go E\n");
    let files = desk.shell("ls -R").out;
    // What each level from 2 on is the first to say, in its text and in its JSON.
    let secrets =
        [["Step 2 ", "\"first_wrong_step\":2"], ["line 3: E is 0 -> 0", "\"line\":3"], ["+ line 3", "\"lines\""]];
    for level in 1..=4 {
        let line = format!("hint r.rules --class open --level {level}");
        let said = [desk.run(1, &line), desk.run(1, &format!("{line} --json"))].map(|ran| ran.out + &ran.err);
        assert_has(&said[0], "2 2\n0 0\n0 0\n");
        for (first, words) in (2..).zip(secrets) {
            assert!((0..2).all(|form| said[form].contains(words[form]) == (level >= first)), "{words:?} in {said:?}");
        }
    }
    assert_eq!(desk.shell("ls -R").out, files);
    assert_eq!(desk.json(0, "hint rotor --level 4")["evidence"], "proved");
}

#[test]
fn without_a_repair_it_says_what_the_step_rests_on() {
    let desk = Desk::new();
    desk.write("r.rules", "locked start -> 1, go E\nlocked any -> 0, stay\n");
    let first = desk.run(1, "hint r.rules --class open").out;
    assert!(first.contains("It loops for ever.") && !first.contains("step 2"), "{first}");
    let second = desk.json(1, "hint r.rules --class open --level 2 --timeout 2");
    assert_eq!((&second["first_wrong_step"], &second["step_basis"]), (&2.into(), &"loop".into()));
}

#[test]
fn the_starters_work_as_they_say_and_replace_nothing() {
    let desk = Desk::new();
    desk.run(0, "new mine/robot.cpp && pulisynth new mine/robot.rules && pulisynth new mine/task.toml");
    assert_eq!(
        desk.entries("mine/robot.cpp").intersection(&desk.entries("mine/robot.rules")).count(),
        desk.entries("mine/robot.rules").len()
    );
    assert_eq!(desk.json(0, "verify mine/robot.cpp --class open")["evidence"], "proved");
    assert_eq!(desk.json(0, "score mine/robot.rules --task mine/task.toml")["points"], 30);
    desk.write("m.txt", "2 3\n0 0 0\n1 0 0\n");
    let by_hand =
        desk.shell("c++ -std=gnu++17 -Wall -Wextra -Werror mine/robot.cpp mine/grader.cpp -o robot && ./robot < m.txt");
    assert_eq!(by_hand.out, desk.run(0, "run mine/robot.cpp m.txt").out, "{}", by_hand.err);

    desk.write("mine/grader.cpp", "my own");
    assert_has(&desk.run(2, "new mine/robot.cpp").err, "is there already");
    assert_has(&desk.run(0, "new mine/other.cpp").out, "Kept mine/grader.cpp");
    assert_eq!(desk.read("mine/grader.cpp"), "my own");
}

#[test]
fn a_refused_call_is_an_error_whose_line_waits_for_level_3() {
    let desk = Desk::new();
    desk.write(
        "r.cpp",
        "#include \"robot.h\"\nvoid program_pulibot() {\n    set_instruction({0, -2, 0, 0, -2}, 20, 'T');\n}\n",
    );
    let said = desk.run(2, "hint r.cpp --json").out;
    assert!(said.contains("the grader refuses") && !said.contains("r.cpp:3") && !said.contains("20"), "{said}");
    assert_eq!(desk.json(2, "hint r.cpp --level 3 --class open --timeout 4")["line"], 3);
}
