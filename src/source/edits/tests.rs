use super::edit::EditKind;
use super::*;
use crate::control::Control;
use crate::source::schemata::{NoTable, Schemata};
use crate::source::{Submission, Syntax, spliced};

/// The source after `edit`.
fn after(submission: &Submission, edit: &SourceEdit) -> String {
    String::from_utf8(spliced(&submission.code.bytes, 0, &edit.splices).unwrap_or_default()).unwrap()
}

fn listed(submission: &Submission, lines: &[std::ops::RangeInclusive<usize>]) -> Vec<SourceEdit> {
    let syntax = Syntax::of(&submission.code.bytes);
    slips(&Editor::of(submission, &syntax, lines, &Control::default()))
}

/// After a change to the edits, run this with `BLESS=1`, and read the difference in `sample.txt`.
#[test]
fn the_edits_of_a_sample_are_as_listed() {
    let submission = Submission::of_text(include_str!("sample.cpp"));
    let old = submission.code.lines();
    let show = |edit: &SourceEdit| {
        let new = after(&submission, edit);
        let changed: Vec<&str> = new.lines().filter(|line| !old.iter().any(|old| old == line)).map(str::trim).collect();
        let line = submission.code.line_of(edit.offset());
        format!("{line} {:?} {:.1}: {}", edit.kind, edit.cost, changed.join(" ")).trim_end().to_string() + "\n"
    };
    let mut list: Vec<String> = listed(&submission, &[5..=6]).iter().map(show).collect();
    list.sort();
    let path = std::path::Path::new(file!()).with_file_name("sample.txt");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, list.concat()).unwrap();
    }
    assert_eq!(list.concat(), std::fs::read_to_string(path).unwrap());
}

/// Has a place for each of the slips below.
const RIGHT: &str = r##"#include "robot.h"
#define SIDES for (int k = 0; k < 3; k++)
#define TRY(value, action) if (value == 0) { set_instruction(S, 2, action); continue; }
#define STOP { set_instruction(S, 0, 'T'); continue; }
const char *PATTERNS[] = {"#*E", ".#S", "*.N"};
void program_pulibot() {
    for (int code = 0; code < 125; code++) {
        std::vector<int> S = {0, -2, code % 5 - 2, code / 5 % 5 - 2, code / 25 - 2};
        bool near = false;
        int offset[] = {2, 1, 3}, colour = 1;
        char a = 'H';
        SIDES if (S[offset[k] + 1] == 0) { a = "ESN"[k]; break; }
        for (int side : {2, 3, 4}) {
            if (S[side] == 2) {
                near = true; // The first will do.
                break;
            }
            colour = side;
        }
        if (S[2] == -1 || S[2] == 1 || S[2] == 2) colour = 5;
        switch (S[3]) {
            case -2: colour = 6; break;
            case 1: colour = 7; break;
        }
        if (near) TRY(S[4], 'N')
        if (code == 7) STOP;
        set_instruction(S, colour, PATTERNS[1][0] == '.' && code == 62 ? 'W' : a);
    }
}
"##;

#[test]
fn each_kind_of_slip_has_the_edit_that_undoes_it_and_its_switch_does_the_same() {
    let (right, control) = (Submission::of_text(RIGHT), Control::default());
    let slips: [(EditKind, &[(&str, &str)]); 12] = [
        (EditKind::AddTerm, &[("offset[k] + 1", "offset[k]")]),
        (EditKind::AddValue, &[("{2, 3, 4}", "{2, 4}")]),
        (EditKind::AddValue, &[(" || S[2] == 2", "")]),
        (EditKind::CaseLabel, &[("case 1:", "case 2:")]),
        (EditKind::Pattern, &[("\".#S\"", "\"##S\"")]),
        (EditKind::Exit, &[("{ a = \"ESN\"[k]; break; }", "a = \"ESN\"[k];")]),
        (EditKind::Exit, &[("action); continue;", "action);")]),
        (EditKind::Exit, &[("{ set_instruction(S, 0, 'T'); continue; }", "set_instruction(S, 0, 'T')")]),
        (EditKind::Exit, &[("will do.\n                break;", "will do.")]),
        (EditKind::Scope, &[("\n        char a = 'H';", ""), ("pulibot() {", "pulibot() {\n    char a = 'H';")]),
        (EditKind::Scope, &[("colour = side", "int colour = side")]),
        (EditKind::Scope, &[("bool near", "static bool near")]),
    ];
    control.each(&slips, |(kind, changes)| {
        let wrong =
            Submission::of_text(&changes.iter().fold(RIGHT.into(), |text: String, it| text.replace(it.0, it.1)));
        let lines = |text: &str| text.lines().map(String::from).collect::<std::collections::BTreeSet<_>>();
        // A declaration that is moved goes to the top of its block.
        let undoes = |edit: &SourceEdit| edit.kind == *kind && lines(&after(&wrong, edit)) == lines(RIGHT);
        let edit = listed(&wrong, &[]).into_iter().find(undoes).unwrap_or_else(|| panic!("{changes:?}"));
        let delta = Schemata::build(&wrong, [&edit], &control).run(&edit, 0, &control);
        assert_eq!(delta, Ok(wrong.recording.delta(&right.recording)), "{changes:?}");
        assert!(!delta.unwrap().entries.is_empty(), "{changes:?}");
    });
}

#[test]
fn an_edit_that_gives_no_table_says_why() {
    let submission = Submission::of_text(
        "#include \"robot.h\"\nvolatile int go = 1;\nvoid program_pulibot() { set_instruction({0, 0, 0, 0, 0}, 7, 'T'); }",
    );
    let (syntax, control) = (Syntax::of(&submission.code.bytes), Control::default());
    let editor = Editor::of(&submission, &syntax, &[], &control);
    let colour = syntax.nodes().find(|node| node.text() == "7").unwrap();
    let texts = ["oops", "(throw 1, 7)", "[] { while (go) {} return 7; }()", "20", "8"];
    let edits = texts.map(|text| editor.replace(colour, text, 0.0));
    let schemata = Schemata::build(&submission, &edits, &control);
    let outcomes = edits.each_ref().map(|edit| schemata.run(edit, 0, &control).map(|delta| delta.z_star));
    use NoTable::*;
    assert_eq!(outcomes, [Err(DidNotBuild), Err(Crashed), Err(TimedOut), Err(Violated), Ok(8)]);
}
