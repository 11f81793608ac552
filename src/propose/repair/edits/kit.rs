//! Which edits a turn makes.

use super::editor::{Editor, MOST_EDITS, Tools, priced};
use crate::control::Random;
use crate::propose::repair::candidate::{Candidate, Line, Subject, Written};
use crate::propose::repair::guards::Guards;
use crate::propose::repair::parent::Parent;
use crate::propose::repair::pivots::Pivots;
use crate::propose::repair::search::{Edit, Edits};
use crate::propose::repair::survey::Survey;
use crate::propose::repair::trial::Trial;
use crate::propose::repair::words::Words;
use crate::rules::{Amendment, Vocabulary};
use rand::Rng;
use std::sync::Arc;

/// The pivots of one turn, and the simplifications of one batch.
const PIVOTS: usize = 100;
const REWRITES: usize = 160;
/// The work of one of these, in steps of the robot.
const DRAFT_WORK: u64 = 1500;

pub struct RuleEdits {
    survey: Arc<Survey>,
    pub tools: Tools,
}

impl RuleEdits {
    pub fn new(subject: &Subject, survey: Arc<Survey>) -> RuleEdits {
        let tools = Tools {
            words: Words::new(subject),
            vocabulary: Vocabulary::new(&subject.palette, subject.problem.top),
            guards: Guards::default(),
            analogies: false,
            locked: Vec::new(),
        };
        RuleEdits { survey, tools }
    }

    /// `base` with more rules, each before the line at its place.
    pub fn with_rules(&self, base: &Candidate, rules: Vec<(usize, Amendment)>, subject: &Subject) -> Candidate {
        let mut lines = base.lines.clone();
        for (place, rule) in rules.into_iter().rev() {
            lines.insert(
                place,
                Line::Written(Arc::new(Written { bits: self.tools.words.bits(&rule), rule, rewords: None })),
            );
        }
        priced(lines, subject)
    }
}

impl Edits for RuleEdits {
    fn fixes(&mut self, parent: &Parent, trial: &mut Trial, random: &mut Random) -> Vec<Edit> {
        let Some(pivots) = Pivots::new(parent, &self.survey, trial) else {
            // It passes, and so is here for changing what a locked rule answers.
            let candidates = self.simplifications(parent, trial, random);
            return candidates.into_iter().map(|candidate| Edit { candidate, target: None }).collect();
        };
        trial.charge(PIVOTS as u64 * DRAFT_WORK);
        let mut editor = Editor { tools: &mut self.tools, parent, trial, random, target: None, edits: Vec::new() };
        for _ in 0..PIVOTS {
            let pivot = pivots.draw(editor.random);
            editor.target = Some(pivot.run);
            let may_add = parent.candidate.edits < MOST_EDITS;
            match if parent.candidate.lines.is_empty() { 0 } else { editor.random.random_range(0..20) } {
                0..9 if may_add => editor.add_rule(pivot),
                0..15 => editor.reword_rule(pivot),
                15..18 => editor.change_word(pivot),
                18 => editor.move_rule(pivot),
                _ => editor.drop_something(pivot),
            }
        }
        editor.edits
    }

    fn simplifications(&mut self, parent: &Parent, trial: &mut Trial, random: &mut Random) -> Vec<Candidate> {
        trial.charge(REWRITES as u64 * DRAFT_WORK);
        let mut editor = Editor { tools: &mut self.tools, parent, trial, random, target: None, edits: Vec::new() };
        editor.undo_each();
        for _ in 0..REWRITES {
            editor.rewrite_rules();
        }
        editor.edits.into_iter().map(|edit| edit.candidate).collect()
    }

    fn admits(&mut self, candidate: &Candidate, trial: &mut Trial) -> bool {
        let changed = candidate.broken_lock(trial.subject);
        self.tools.locked.extend(changed.map(|view| trial.number(view)));
        changed.is_none()
    }
}
