//! What a sketch answers when its holes are only partly chosen.

use super::file::RuleFile;
use super::piece::Piece;
use super::rule::Scene;
use crate::model::{Action, Instruction, View};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A box of choices: for each hole, the options that are still open.
pub type Cube = Vec<Rc<[usize]>>;

/// A hole whose open options differ on some view, and those options grouped by what they do there.
pub type Split = (usize, Vec<Rc<[usize]>>);

/// What every choice in `cube` answers on `view`, or the first hole on which they differ.
pub fn answer_within(sketch: &RuleFile, cube: &Cube, view: View) -> Result<Option<Instruction>, Split> {
    let scene = Scene::new(view, &sketch.palette);
    let rules_out = |piece: &Piece| {
        matches!(piece, Piece::Condition(_)) && !piece.needs_it() && !piece.binds() && piece.effect(scene).is_none()
    };
    'rules: for rule in sketch
        .rules
        .iter()
        .filter(|rule| !rule.parts.iter().any(|part| part.hole.is_none() && rules_out(&part.options[0].1)))
    {
        let (mut scene, mut colour) = (scene, 0);
        for part in &rule.parts {
            let open: &[usize] = part.hole.map_or(&[0], |hole| &cube[hole]);
            let effect_of = |&option: &usize| part.options[option].1.effect(scene);
            let effect = effect_of(&open[0]);
            if let Some(hole) = part.hole.filter(|_| open[1..].iter().any(|option| effect_of(option) != effect)) {
                let mut groups: BTreeMap<Option<u8>, Vec<usize>> = BTreeMap::new();
                for option in open {
                    groups.entry(effect_of(option)).or_default().push(*option);
                }
                return Err((hole, groups.into_values().map(Rc::from).collect()));
            }
            let Some(effect) = effect else { continue 'rules };
            match part.options[0].1 {
                Piece::Condition(_) => scene = scene.with_it(effect),
                Piece::Paint(_) => colour = effect,
                Piece::Act(_) => return Ok(Some(Instruction { colour, action: Action::ALL[effect as usize] })),
            }
        }
        return Ok(None);
    }
    Ok(None)
}
