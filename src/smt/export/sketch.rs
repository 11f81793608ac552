//! A rule file with holes, as a term. What each piece means is tabulated from [`Piece::effect`].

use super::script::{Script, cases, vector};
use crate::model::{EDGE, Partial, View};
use crate::rules::{Palette, Piece, RuleFile, Scene, Values, members, only, up_to};
use std::collections::BTreeMap;

/// The effect of `piece` from `place` on, for the views that begin as the scene's does. An effect
/// is a vector as wide as an instruction, and all ones where the piece does not match.
fn diagram(script: &mut Script, piece: Piece, palette: &Palette, it: u8, view: View, place: usize) -> String {
    if place == 5 {
        let effect = piece.effect(Scene::new(view, palette).with_it(it));
        let fitting =
            effect.map(|effect| if let Piece::Paint(_) = piece { effect.min(script.top + 1) } else { effect });
        return vector(fitting.map_or((8 << script.bits) - 1, usize::from), script.bits + 3);
    }
    // One value stands for all that the piece cannot tell apart.
    let mut alike: BTreeMap<(i8, bool), Values> = BTreeMap::new();
    for value in members(up_to(script.top)).filter(|&value| place > 0 || value >= 0) {
        let passes =
            place > 0 && piece.test().is_some_and(|test| test.on(view.own(), place - 1, palette) & only(value) != 0);
        *alike.entry((if place == 0 || value == EDGE { value } else { 0 }, passes)).or_default() |= only(value);
    }
    let mut branches: BTreeMap<String, Values> = BTreeMap::new();
    for values in alike.into_values() {
        let view = view.with(place, values.trailing_zeros() as i8 + EDGE);
        *branches.entry(diagram(script, piece, palette, it, view, place + 1)).or_default() |= values;
    }
    script.node(place, branches)
}

/// Each hole is one unknown number.
pub fn term(script: &mut Script, file: &RuleFile) -> String {
    let width = |options: usize| options.max(2).next_power_of_two().ilog2() as usize;
    for (hole, part) in file.hole_parts().enumerate() {
        script.unknown(format!("hole{hole}"), width(part.options.len()));
    }
    let bits = script.bits;
    let number = |value: usize| vector(value, bits + 3);
    let undefined = script.instruction(Partial::default());
    let mut rules = Vec::new();
    for rule in &file.rules {
        let mut bindings = format!("(let ((it {}) (ok true)) ", number(Piece::NO_IT.into()));
        let mut answer = undefined.clone();
        for part in &rule.parts {
            let mut options = Vec::new();
            for (index, &(_, piece)) in part.options.iter().enumerate() {
                let mut by_it: Vec<(String, String)> = (0..=Piece::NO_IT)
                    .map(|it| {
                        (
                            format!("(= it {})", number(it.into())),
                            diagram(script, piece, &file.palette, it, View([0; 5]), 0),
                        )
                    })
                    .collect();
                let unset = by_it[Piece::NO_IT as usize].clone();
                by_it.retain(|case| case.1 != unset.1);
                let chosen =
                    part.hole.map(|hole| format!("(= hole{hole} {})", vector(index, width(part.options.len()))));
                options.push((chosen.unwrap_or_default(), cases(by_it.into_iter().chain([unset]))));
            }
            let name = match part.options[0].1 {
                Piece::Condition(_) => "it",
                Piece::Paint(_) => "paint",
                Piece::Act(_) => {
                    let cell = format!("(bvadd ((_ extract {} 0) paint) {})", bits - 1, script.cell(0));
                    answer = format!("(concat {cell} ((_ extract 2 0) act))");
                    "act"
                }
            };
            let no_match = number((8 << bits) - 1);
            bindings +=
                &format!("(let (({name} {})) (let ((ok (and ok (distinct {name} {no_match})))) ", cases(options));
        }
        let closed = |body: &str| format!("{bindings}{body}{}", ")".repeat(2 * rule.parts.len() + 1));
        rules.push((closed("ok"), closed(&answer)));
    }
    cases(rules.into_iter().chain([(String::new(), undefined)]))
}
