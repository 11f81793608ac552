use super::*;
use crate::control::Control;
use crate::model::{Action, Instruction, Table, View};
use proptest::prelude::*;
use rand::Rng;

const ARROWS: &str = "arrows a = 2 3 4 5\n";

fn answer(rule: &str, view: [i8; 5]) -> Option<String> {
    RuleFile::parse("t", &format!("{ARROWS}{rule}")).unwrap().list().answer(View(view)).map(|it| it.to_string())
}

fn random_list(seed: u64, count: usize) -> RuleList {
    let mut palette = Palette::of_arrows(&[[2, 3, 4, 5]]);
    palette.add_cycle("label".into(), vec![0, 4, 1]);
    let mut random = Control { seed, ..Control::default() }.random(0);
    let vocabulary = Vocabulary::new(&palette, 5);
    let mut rules = Vec::new();
    while rules.len() < count {
        vocabulary.mutate(&mut rules, &[], &palette, &mut random);
    }
    RuleList { palette, rules }
}

#[test]
fn each_construct_means_what_the_manual_says() {
    let cases = [
        ("0, start -> 1, E", [0, -2, 0, 0, -2], Some("1 E")),
        ("not goal -> keep, stay", [3, 0, -2, -2, 0], None),
        ("first NESW is 0|1 -> a.it.back, go it", [0, 0, 1, 4, -1], Some("5 S")),
        ("first left back right ahead is a.in -> a.it, go it", [4, 4, 0, 2, 3], Some("5 N")),
        ("some is a.out -> keep, go right", [2, 0, 3, 0, 0], Some("2 N")),
        ("ahead is any -> 1, stop", [1, 0, 0, 0, 0], None),
        ("many of SE is not free -> 7, stop", [0, 0, -1, -2, 0], Some("7 T")),
        ("one is 2..4 -> 1, stop", [0, 2, 4, 0, 0], None),
        ("W is wall -> undefined\nany -> 0, stay", [0, -1, 0, 0, 0], None),
        ("cycle c = 1 6 7\nsome is same, first WSEN is next -> previous, go it", [7, 6, 7, 1, 0], Some("6 E")),
        ("cycle c = 1 6 7\nnone is previous -> next, stay\nany -> 0, stop", [0, 7, 0, 0, 0], Some("0 T")),
        ("colour next = 1\nsome is next -> next, stop", [0, 1, 0, 0, 0], Some("1 T")),
        ("any -> 1, stop\nany -> 0, stay", [0, -1, 0, 0, 0], Some("1 T")),
    ];
    for (rule, view, expected) in cases {
        assert_eq!(answer(rule, view).as_deref(), expected, "{rule}");
    }
}

#[test]
fn errors_point_at_the_line_and_say_why() {
    let cases = [
        ("purple -> 1, stop", "`purple` is not a colour"),
        ("0 -> 20, stop", "out of range"),
        ("0 -> 1, go it", "`it` needs a `first`"),
        ("0 -> 1", "a paint and an action"),
        ("0 -> 1, jump", "not an action"),
        ("0 start -> 1, stop", "not a colour"),
        ("0 -> ?{1, 2, stop", "a paint and an action"),
        ("colour a = 1", "declared twice"),
        ("arrows b = 5 6 7 8", "only one direction"),
        ("0 -> next, stop", "needs a cycle"),
        ("cycle c = 1 1", "different colours"),
        ("cycle next = 0 1", "cannot be a name"),
        ("0, start 1, stop", "expected a rule"),
    ];
    for (line, cause) in cases {
        let error = RuleFile::parse("t", &format!("{ARROWS}\n# note\n{line}\n")).unwrap_err().to_string();
        assert!(error.starts_with("t:4: ") && error.contains(cause), "{line}: {error}");
    }
}

#[test]
fn filling_and_revising_touch_only_what_changes() {
    let file =
        RuleFile::parse("t", "colour ink = 1\r\n# why\r\nown is ?{0, ink},  start  ->  paint ?, stop  # end\r\n")
            .unwrap();
    assert_eq!(file.holes, 2);
    let filled = file.filled(&[1, 2]);
    assert_eq!(filled.text(), "colour ink = 1\r\n# why\r\nown is ink,  start  ->  paint ink, stop  # end\r\n");
    let mut rule = filled.list().rules[0].clone();
    rule.head = Some((Paint::Colour(1), Act::Stay));
    let revised =
        filled.revised(&[(None, Rule { conditions: vec![Condition::Goal(true)], head: None }), (Some(0), rule)]);
    assert_eq!(
        revised.text(),
        "colour ink = 1\r\n# why\r\ngoal -> undefined\r\nown is ink,  start  ->  paint ink, stay  # end\r\n"
    );
}

#[test]
fn the_built_in_strategies_are_recovered_exactly_with_their_arrows() {
    for name in ["rotor", "bfs"] {
        let table = built_in(name).unwrap().list().table();
        let list = recover(&table, &Control::default());
        assert_eq!(list.palette.arrows().collect::<Vec<_>>(), [[2, 3, 4, 5]]);
        assert!(list.table() == table && list.rules.len() <= 40, "{name}:\n{list}");
    }
}

#[test]
fn a_cycle_is_recovered_where_there_is_one() {
    let table = built_in("prune").unwrap().list().table();
    let list = recover(&table, &Control::default());
    assert_eq!(list.palette.cycles, [("label".to_string(), vec![2, 3, 4])]);
    assert!(list.table() == table && list.rules.len() <= 24, "{list}");
    assert_eq!(palette_of(&built_in("bfs").unwrap().list().table()).cycles, []);
}

#[test]
fn tidying_drops_idle_conditions_and_names_exceptions() {
    let text = "not goal, not goal, none is blocked|0|1|3..19 -> 2, stay\nown is 0..2, first SE is free -> 1, go it\n";
    let tidy = RuleFile::parse("t", text).unwrap().list().tidied();
    let lines: Vec<String> = tidy.rules.iter().map(|rule| tidy.palette.rule_text(rule)).collect();
    assert_eq!(lines, ["none is not 2 -> paint 2, stay", "first SE is free -> paint 1, go it"]);
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn printed_rules_read_back_as_the_same_table(seed: u64) {
        let list = random_list(seed, 10);
        let table = RuleFile::parse("t", &list.to_string()).unwrap().list().table();
        prop_assert!(table == Table::from_fn(list.top(), |view| list.answer(view)), "{list}");
    }

    #[test]
    fn tidied_rules_read_back_as_the_same_table(seed: u64) {
        let list = random_list(seed, 10);
        let tidy = list.tidied().to_string();
        prop_assert!(RuleFile::parse("t", &tidy).unwrap().list().table() == list.table(), "{list}\n{tidy}");
    }

    #[test]
    fn recovery_and_changes_are_exact_even_on_noise(seed: u64) {
        let control = Control { seed, ..Control::default() };
        let mut random = control.random(0);
        let mut noise = |view: View| (view.own() == 1 || random.random_ratio(1, 30)).then(|| Instruction { colour: 1, action: Action::ALL[random.random_range(0..2)] });
        let old = Table::from_fn(1, &mut noise);
        let new = Table::from_fn(1, &mut noise);
        prop_assert!(recover(&old, &control).table() == old);
        let change = Change::between(&old, &new, View::all(1), Palette::default(), true, 10, &control);
        for view in View::all(1) {
            let patched = change.patches.iter().find_map(|patch| patch.apply(view, old.get(view), &change.palette));
            prop_assert_eq!(patched.unwrap_or(old.get(view)), new.get(view));
        }
    }
}
