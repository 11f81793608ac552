//! Runs one candidate after another. Views get numbers as runs meet them, so that all that is known
//! about a view can be kept in arrays.

use super::candidate::{Candidate, Entry, Subject};
use super::loss::{GradedMaze, Loss, Visits};
use crate::control::Control;
use crate::model::{Instruction, Maze, Space, View};
use crate::rules::Question;
use crate::sim::{Outcome, Runner, STEP_LIMIT};
use std::cell::Cell;

/// The work of asking a candidate about one view, in steps of the robot.
const ANSWER_WORK: u64 = 4;

/// A run, as far as edits need to know it.
#[derive(Clone)]
pub struct Trace {
    pub loss: Loss,
    /// The numbers of the views, in the order in which they were first read.
    pub views: Vec<usize>,
    /// How many of them had been read when the robot first came to a cell too early.
    pub first_disorder: Option<usize>,
    /// Whether the last view is undefined, or its move is invalid.
    pub stuck: bool,
}

/// The views met so far, and the answers of the candidate on trial.
struct Answers<'a> {
    subject: &'a Subject<'a>,
    space: Space,
    /// For each view, its number plus one; 0 until it is met.
    numbers: Vec<u32>,
    entries: Vec<Entry>,
    /// For each view, the last answer, and the version of the candidate that gave it.
    known: Vec<(u32, Option<Instruction>)>,
    candidate: Candidate,
    version: u32,
    work: u64,
}

impl Answers<'_> {
    #[inline]
    fn number(&mut self, view: View) -> usize {
        let number = &mut self.numbers[self.space.index(view)];
        if *number == 0 {
            self.entries.push(self.subject.entry(view));
            self.known.push((0, None));
            *number = self.entries.len() as u32;
        }
        *number as usize - 1
    }

    #[inline]
    fn of_number(&mut self, view: usize) -> Option<Instruction> {
        if self.known[view].0 != self.version {
            self.work += ANSWER_WORK;
            self.known[view] = (self.version, self.candidate.answer_from(0, &self.entries[view], self.subject).1);
        }
        self.known[view].1
    }

    #[inline]
    fn of(&mut self, view: View) -> Option<Instruction> {
        let number = self.number(view);
        self.of_number(number)
    }
}

pub struct Trial<'a> {
    pub subject: &'a Subject<'a>,
    answers: Answers<'a>,
    runner: Runner,
    reported: u64,
}

impl<'a> Trial<'a> {
    pub fn new(subject: &'a Subject<'a>, control: &Control) -> Trial<'a> {
        let top = subject.problem.top.max(subject.problem.given.z_star());
        let space = Space::holding(top);
        let answers = Answers {
            subject,
            space,
            numbers: vec![0; space.size()],
            entries: Vec::new(),
            known: Vec::new(),
            candidate: subject.unchanged(),
            version: 1,
            work: 0,
        };
        Trial { subject, answers, runner: Runner::new(top, control), reported: 0 }
    }

    /// From now on, answers and runs are those of `candidate`.
    pub fn put(&mut self, candidate: &Candidate) {
        self.answers.candidate.lines.clone_from(&candidate.lines);
        self.answers.candidate.source.clone_from(&candidate.source);
        self.answers.version += 1;
        self.runner.forget();
    }

    /// The work so far, which unlike time is the same on every machine.
    pub fn work(&self) -> u64 {
        self.runner.work + self.answers.work
    }

    pub fn charge(&mut self, work: u64) {
        self.answers.work += work;
    }

    /// Tells the meter of the work since the last call. The runner tells it of its own.
    pub fn report(&mut self, control: &Control) {
        control.meter.spend(self.answers.work - self.reported);
        self.reported = self.answers.work;
    }

    pub fn number(&mut self, view: View) -> usize {
        self.answers.number(view)
    }

    pub fn views_met(&self) -> usize {
        self.answers.entries.len()
    }

    pub fn entry(&self, view: usize) -> &Entry {
        &self.answers.entries[view]
    }

    #[inline]
    pub fn question(&self, view: usize) -> Question<'a> {
        self.subject.question(self.entry(view))
    }

    #[inline]
    pub fn answer(&mut self, view: usize) -> Option<Instruction> {
        self.answers.of_number(view)
    }

    pub fn passes(&mut self, maze: &Maze) -> bool {
        self.runner.run(maze, |view| self.answers.of(view)).passed()
    }

    pub fn loss(&mut self, graded: &GradedMaze) -> Loss {
        run(&mut self.runner, graded, &mut |view| self.answers.of(view), &mut || ()).0
    }

    /// The loss if just this view had another instruction.
    pub fn loss_if(&mut self, graded: &GradedMaze, changed: View, instruction: Option<Instruction>) -> Loss {
        self.runner.forget();
        let answer = &mut |view| if view == changed { instruction } else { self.answers.of(view) };
        let (loss, _) = run(&mut self.runner, graded, answer, &mut || ());
        self.runner.forget();
        loss
    }

    pub fn trace(&mut self, graded: &GradedMaze) -> Trace {
        let (mut views, read, mut first_disorder) = (Vec::new(), Cell::new(0), None);
        // The runner then asks once for each view, when it first reads it.
        self.runner.forget();
        let answer = &mut |view| {
            let number = self.answers.number(view);
            views.push(number);
            read.set(views.len());
            self.answers.of_number(number)
        };
        let (loss, outcome) =
            run(&mut self.runner, graded, answer, &mut || _ = first_disorder.get_or_insert(read.get()));
        Trace { loss, views, first_disorder, stuck: matches!(outcome, Outcome::Undefined | Outcome::InvalidMove) }
    }
}

/// `too_early` is called whenever the robot comes to a cell before some nearer one.
fn run(
    runner: &mut Runner,
    graded: &GradedMaze,
    answer: &mut dyn FnMut(View) -> Option<Instruction>,
    too_early: &mut dyn FnMut(),
) -> (Loss, Outcome) {
    let mut visits = Visits::new(graded);
    let visit = |cell| {
        if visits.visit(cell) {
            too_early();
        }
    };
    let outcome = runner.walk(&graded.maze, STEP_LIMIT, answer, visit).outcome;
    (visits.loss(&runner.board, outcome), outcome)
}
