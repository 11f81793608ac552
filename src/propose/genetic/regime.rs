//! The limits that one start of evolution sets itself.
//!
//! Each shuts out some strategies, and with them many dead ends, so the starts take turns with them.

use crate::model::{Instruction, View};
use crate::propose::fitness::{Errors, FitnessCase};
use crate::sim::Runner;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Regime {
    /// Whether rules use only the words that mean the same in every direction.
    pub isotropic: bool,
    /// Whether the first stage asks for the cells in order of distance.
    pub orderly: bool,
    /// Whether a 1 may never be painted over. Such a start does not stop at `partial`.
    pub lasting: bool,
    /// Whether it goes for everything at once, and not in stages.
    pub direct: bool,
}

/// What is known of a search before it starts.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// Whether there is neither a table nor a rule to start from.
    pub from_nothing: bool,
    /// Whether a breadth-first search may be needed.
    pub patient: bool,
    /// Whether there are colours enough for arrows.
    pub arrows: bool,
    /// Whether every shortest path runs south and east, so that the compass shows the way.
    pub monotone: bool,
    pub is_contest: bool,
}

impl Regime {
    /// The regimes that take turns, some more often than others.
    pub fn schedule(outlook: Outlook) -> Vec<Regime> {
        let free = Regime::default();
        let (isotropic, orderly) = (Regime { isotropic: true, ..free }, Regime { orderly: true, ..free });
        let both = Regime { orderly: true, ..isotropic };
        let all = Regime { lasting: true, ..both };
        let direct = |regime: Regime| Regime { direct: true, ..regime };
        match outlook {
            Outlook { is_contest: false, patient: false, .. } => vec![isotropic, direct(free), direct(isotropic), free],
            Outlook { is_contest: false, .. } => vec![both, direct(free), isotropic, orderly, direct(isotropic)],
            Outlook { from_nothing: false, patient: true, .. } => vec![free, orderly],
            Outlook { from_nothing: false, .. } | Outlook { monotone: true, .. } => vec![free],
            Outlook { patient: false, .. } => vec![isotropic, isotropic, isotropic, free],
            Outlook { arrows: false, .. } => vec![free, orderly, isotropic, both],
            Outlook { arrows: true, .. } => [vec![all; 10], vec![orderly, free]].concat(),
        }
    }

    /// The errors of a run, with the one that the first stage counts first.
    pub fn errors(
        self,
        stage: usize,
        case: &FitnessCase,
        runner: &mut Runner,
        mut answer: impl FnMut(View) -> Option<Instruction>,
    ) -> Errors {
        let answer = |view: View| answer(view).filter(|it| !self.lasting || view.own() != 1 || it.colour == 1);
        if self.orderly && stage == 0 {
            return [case.late(runner, answer), 0, 0, 0, 0];
        }
        let mut errors = case.errors(runner, answer);
        errors[0] = errors[if self.orderly { 4 } else { 0 }];
        errors
    }
}
