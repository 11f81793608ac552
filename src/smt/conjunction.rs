//! The shortest conjunction of terms that no failing run rules out.

use super::{Answer, Literal, Solver};
use crate::control::Control;

/// Chooses terms. The conjunction *fires* on a view where every chosen term holds.
pub struct Conjunction<'a> {
    solver: Solver<'a>,
    /// For each place in the conjunction, a literal for each term and a last one for none.
    places: Vec<Vec<Literal>>,
    chosen: Vec<Literal>,
    length: usize,
}

impl<'a> Conjunction<'a> {
    /// Of at most `most` among `terms`.
    pub fn new(terms: usize, most: usize, control: &'a Control) -> Conjunction<'a> {
        let mut solver = Solver::new(control);
        let places: Vec<Vec<Literal>> = (0..most).map(|_| solver.choice(terms + 1, |_| true)).collect();
        let chosen = (0..terms).map(|term| solver.any(places.iter().map(|place| place[term]))).collect();
        Conjunction { solver, places, chosen, length: 1 }
    }

    /// Rules out the conjunctions that fire on just the same of these views as the last one did.
    /// Each view comes as the terms that are false on it, and whether it fired.
    pub fn rule_out(&mut self, views: impl IntoIterator<Item = (Vec<usize>, bool)>) {
        let differs = |(false_terms, fired): (Vec<usize>, bool)| {
            let silent = self.solver.any(false_terms.into_iter().map(|term| self.chosen[term]));
            if fired { silent } else { !silent }
        };
        let clause: Vec<Literal> = views.into_iter().map(differs).collect();
        self.solver.clause(clause);
    }

    /// One of the shortest that are left.
    pub fn next(&mut self) -> Option<Vec<usize>> {
        while self.length <= self.places.len() {
            let unused: Vec<Literal> =
                self.places[self.length..].iter().filter_map(|place| place.last().copied()).collect();
            match self.solver.solve(&unused, 20_000) {
                Answer::Model(model) => {
                    return Some(
                        (0..self.chosen.len()).filter(|&term| self.solver.holds(&model, self.chosen[term])).collect(),
                    );
                }
                Answer::Conflict(_) => self.length += 1,
                Answer::Unknown => break,
            }
        }
        None
    }
}
