use super::reading::{Effect, effect};
use super::*;
use crate::control::Control;
use crate::mazes::small;
use crate::model::{Class, Maze, Task, View};
use crate::rules::{Piece, Reach, RuleFile, Scene};
use crate::sim::{Outcome, run};
use proptest::prelude::*;
use rand::seq::{IndexedRandom, IteratorRandom};

fn claim(rules: &str, mazes: Vec<Maze>) -> Certificate {
    Certificate { class: Class::TwoRow, max_colour: 1, sketch: Sketch::Rules(rules.into()), mazes, task: Task::CONTEST }
}

#[test]
fn the_checker_reads_each_piece_as_the_searches_do() {
    let text = "arrows a = 2 3 4 5\ncycle label = 1 3 4\nfirst WSEN is 0, ? -> ?, ?";
    let file = RuleFile::parse_for("t", text, 5, Reach::Whole).unwrap();
    let mut random = Control::default().random(0);
    let views = View::all(5).choose_multiple(&mut random, 40);
    for &(_, piece) in file.hole_parts().flat_map(|part| &part.options) {
        for (&view, it) in views.iter().zip((0..=Piece::NO_IT).cycle()) {
            let ours = effect(piece, view, (it < 4).then_some(it.into()), &file.palette).map(|effect| match effect {
                Effect::Holds(side) => side.map_or(Piece::NO_IT, |side| side as u8),
                Effect::Paints(colour) => colour,
                Effect::Does(action) => action as u8,
            });
            assert_eq!(ours, piece.effect(Scene::new(view, &file.palette).with_it(it)), "{piece:?} on {view}");
        }
    }
}

#[test]
fn a_proof_keeps_only_the_mazes_that_it_needs() {
    let control = Control::default();
    let whole = claim("goal -> 1, stop\nany -> 1, go ?{S, E}", small(Class::TwoRow, Task::CONTEST).to_vec());
    let proved = prove(whole, &control).unwrap().unwrap().into_certificate();
    assert_eq!(proved.mazes.len(), 1);
    assert!(matches!(proved.check(&control).unwrap(), Checked::Confirmed(_)));
}

#[test]
fn a_stored_claim_with_an_open_hole_is_about_all_that_the_language_can_say() {
    let check = |rules| claim(rules, small(Class::TwoRow, Task::CONTEST).to_vec()).check(&Control::default()).unwrap();
    assert!(matches!(check("goal -> 1, stop\n? -> 1, go it"), Checked::Refuted(_)));
    assert!(matches!(check("goal -> 1, stop\n? -> 0, go it"), Checked::Confirmed(_)));
    assert_eq!(check("arrows a = 2 3 4 5\ngoal -> 1, stop\n? -> 0, go it"), Checked::Undecided);
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    /// Dropping mazes and adding options spoils some true claims and not others.
    #[test]
    fn the_checker_confirms_a_spoilt_certificate_only_if_it_is_still_true(seed: u64) {
        let control = Control { seed, ..Control::default() };
        let mut random = control.random(0);
        let mut some = |options: &[&str]| options.choose_multiple(&mut random, 2).copied().collect::<Vec<_>>().join(", ");
        let rules = format!(
            "?{{{}}} -> 1, stop\nfirst ?{{{}}} is 0 -> ?{{{}}}, go it",
            some(&["goal", "start", "none is 0"]), some(&["SE", "ES", "ESN", "NE", "WS"]), some(&["1", "0", "keep"]),
        );
        let mazes: Vec<Maze> = small(Class::TwoRow, Task::CONTEST)[..80].choose_multiple(&mut random, 1 + seed as usize % 9).copied().collect();
        let file = RuleFile::parse("t", &rules).unwrap();
        let fills = (0..8).any(|bits| {
            let table = file.filled(&[bits & 1, bits >> 1 & 1, bits >> 2]).list().table();
            mazes.iter().all(|maze| run(&table, maze).outcome == Outcome::Pass)
        });
        let checked = claim(&rules, mazes).check(&control).unwrap();
        let verdicts = [matches!(checked, Checked::Refuted(_)), matches!(checked, Checked::Confirmed(_))];
        prop_assert_eq!(verdicts, [fills, !fills]);
    }
}
