//! A sketch's holes as choices, each of which decides a whole group of entries.

use super::{Literal, Model, Slot, Solver};
use crate::model::View;
use crate::rules::{Part, Piece, RuleFile, Scene};
use std::collections::BTreeMap;

pub struct Choices<'a> {
    sketch: &'a RuleFile,
    /// For each hole, a literal for each option.
    pub options: Vec<Vec<Literal>>,
}

impl<'a> Choices<'a> {
    pub fn new(solver: &mut Solver, sketch: &'a RuleFile, top: u8) -> Choices<'a> {
        let options = sketch
            .hole_parts()
            .map(|part| solver.choice(part.options.len(), |i| part.options[i].1.fits(top)))
            .collect();
        Choices { sketch, options }
    }

    pub fn chosen(&self, solver: &Solver, model: &Model) -> Vec<usize> {
        self.options.iter().map(|choice| solver.chosen(model, choice)).collect()
    }

    /// For each effect that `part` can have on the scene, the literal saying that it does.
    fn effects(&self, solver: &mut Solver, part: &Part, scene: Scene) -> Vec<(u8, Literal)> {
        let mut groups: BTreeMap<Option<u8>, Vec<Literal>> = BTreeMap::new();
        for (i, (_, piece)) in part.options.iter().enumerate() {
            groups
                .entry(piece.effect(scene))
                .or_default()
                .push(part.hole.map_or(Literal::TRUE, |hole| self.options[hole][i]));
        }
        if groups.len() == 1 {
            return groups.into_keys().flatten().map(|effect| (effect, Literal::TRUE)).collect();
        }
        // Exactly one option holds, so one long clause for each effect ties them together.
        let which = solver.choice(groups.len(), |_| true);
        for (options, &literal) in groups.values().zip(&which) {
            solver.clause(options.iter().copied().chain([!literal]));
        }
        groups.into_keys().zip(which).filter_map(|(effect, literal)| Some((effect?, literal))).collect()
    }

    /// The instruction that the sketch gives on `view`, in terms of the choices.
    pub fn slot(&self, solver: &mut Solver, view: View, top: u8) -> Slot {
        let mut colours = vec![Vec::new(); top as usize + 1];
        let mut actions = vec![Vec::new(); 6];
        let mut unanswered = Literal::TRUE;
        for rule in &self.sketch.rules {
            // The ways for the rule to have matched so far, by what `it` is.
            let mut alive = BTreeMap::from([(Piece::NO_IT, unanswered)]);
            let mut head: Vec<(&Part, u8, u8, Literal)> = Vec::new();
            for part in &rule.parts {
                let mut next: BTreeMap<u8, Vec<Literal>> = BTreeMap::new();
                for (&it, &so_far) in alive.iter().filter(|way| *way.1 != Literal::FALSE) {
                    for (effect, literal) in
                        self.effects(solver, part, Scene::new(view, &self.sketch.palette).with_it(it))
                    {
                        let is_condition = matches!(part.options[0].1, Piece::Condition(_));
                        next.entry(if is_condition { effect } else { it })
                            .or_default()
                            .push(solver.all([so_far, literal]));
                        head.extend((!is_condition).then_some((part, it, effect, literal)));
                    }
                }
                alive = next.into_iter().map(|(it, ways)| (it, solver.any(ways))).collect();
            }
            for (part, it, effect, literal) in head {
                let list = if matches!(part.options[0].1, Piece::Paint(_)) {
                    colours.get_mut(effect as usize)
                } else {
                    actions.get_mut(effect as usize)
                };
                if let Some(list) = list {
                    list.push(solver.all([alive.get(&it).copied().unwrap_or(Literal::FALSE), literal]));
                }
            }
            let matched = solver.any(alive.into_values());
            unanswered = solver.all([unanswered, !matched]);
        }
        let mut join = |lists: Vec<Vec<Literal>>| lists.into_iter().map(|ways| solver.any(ways)).collect();
        Slot { colours: join(colours), actions: join(actions) }
    }
}
