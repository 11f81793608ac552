//! The islands as one proposer.

use super::genome::{Genome, Role};
use super::island::Island;
use super::regime::{Outlook, Regime};
use crate::control::{Control, Random};
use crate::document::Document;
use crate::engine::{Problem, Proposal, Proposer, method};
use crate::model::{Class, Instruction, Maze, Table, View};
use crate::propose::{fitness::FitnessCase, sketch::Filler};
use crate::rules::{Palette, Rule, RuleFile, RuleList, Vocabulary};
use crate::settings::Heuristic;
use crate::sim::Runner;
use crate::sorting::Sort;
use crate::verify::Verdict;
use rand::Rng;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// An island in a checkpoint: its stage, generation, seed, best list and place in the schedule.
#[derive(Serialize, Deserialize)]
struct Saved(usize, u32, u64, String, #[serde(default)] usize);

pub struct Evolution<'a> {
    genome: Genome<'a>,
    control: &'a Control,
    cases: Vec<FitnessCase>,
    islands: Vec<Island>,
    /// The island whose list was proposed last, until a counterexample comes.
    unrefuted: Option<usize>,
    attempt: Option<(Table, f64)>,
    /// The rules of the last proposal, and whether Z3 finished them.
    proposed: Vec<Rule>,
    by_z3: bool,
}

/// The words for a search from nothing. The `spare` colours serve as arrows, or if they are too few, as a cycle.
///
/// Outside the contest, a job may take two tours, and so two sets of arrows. And three or four colours that the task
/// names may be a cycle or arrows themselves.
fn palette_for(problem: &Problem, spare: &[u8]) -> Palette {
    let mut palette = Palette::default();
    let named: Vec<u8> =
        (1..=problem.task.highest_named().min(problem.top)).filter(|colour| !spare.contains(colour)).collect();
    let more = if problem.task.is_contest() { &[][..] } else { spare.get(4..8).unwrap_or_default() };
    for (colours, cycle, arrows) in [(spare, "label", "arrow"), (more, "", "second"), (&named, "ring", "sign")] {
        match *colours {
            [_, _, _] => palette.add_cycle(cycle.into(), colours.into()),
            [w, s, e, n, ..] => palette.add_arrows(arrows.into(), [w, s, e, n]),
            _ => {}
        }
    }
    palette
}

impl<'a> Evolution<'a> {
    /// `patient` allows runs as long as a breadth-first search's. `stream` tells shards apart.
    pub fn new(
        problem: &'a Problem,
        ancestor: Vec<Rule>,
        mut mazes: Vec<Maze>,
        patient: bool,
        stream: u64,
        control: &'a Control,
    ) -> Evolution<'a> {
        let mut palette = problem.palette.clone();
        let spare: Vec<u8> = problem.task.spare_colours().into_iter().filter(|&colour| colour <= problem.top).collect();
        if problem.given.is_empty() && palette == Palette::default() {
            palette = palette_for(problem, &spare);
        }
        // In the contest, a colour above the arrows only adds to the dead ends of an isotropic start.
        let useful = if problem.task.is_contest() { problem.top.min(5) } else { problem.top };
        let role = if problem.is_blank() { Role::Whole } else { Role::Patch };
        let schedule = if control.settings.uses(Heuristic::Regimes) {
            Regime::schedule(Outlook {
                from_nothing: role == Role::Whole && ancestor.is_empty(),
                patient,
                arrows: spare.len() >= 4,
                is_contest: problem.task.is_contest(),
                monotone: mazes.iter().all(|maze| Class::Monotone.contains(maze)),
            })
        } else {
            vec![Regime::default()]
        };
        let genome = Genome {
            problem,
            role,
            vocabularies: [Vocabulary::new(&palette, problem.top), Vocabulary::isotropic(&palette, useful)]
                .map(|words| words.for_task(problem.task)),
            palette,
            schedule,
            most_size: 14.max(ancestor.len() + 4),
            ancestor,
            patience: control.settings.stage_generations,
            patient,
            last_stage: 2,
        };
        let island = |job: usize| {
            Island::new(genome.problem.top, job, control.random(0xe0 << 56 | stream << 16 | job as u64), control)
        };
        mazes.order_by_key(Maze::bulk);
        Evolution {
            control,
            cases: mazes.into_iter().map(|maze| FitnessCase::new(maze, genome.patient)).collect(),
            islands: (0..control.threads()).map(island).collect(),
            unrefuted: None,
            attempt: None,
            proposed: Vec::new(),
            by_z3: false,
            genome,
        }
    }

    /// Whether a list that earns `partial` is proposed, from now on. If not, its island goes on from it.
    pub fn settle_for_partial(&mut self, settle: bool) {
        self.genome.last_stage = if settle { 1 } else { 2 };
        self.unrefuted = None;
    }

    fn table(&self, rules: &[Rule]) -> Table {
        let mut table = self.genome.problem.given.clone();
        for view in View::occurring(self.genome.problem.top) {
            table.set(view, self.genome.answer(rules, view).1);
        }
        table
    }

    /// Opens a rule of a near miss, or a new one, and lets Z3 fill it.
    fn finish(&self, rules: &[Rule], random: &mut Random) -> Option<RuleList> {
        let list = self.genome.list(rules);
        let top = self.genome.problem.top;
        let place = random.random_range(0..=rules.len());
        let mut lines: Vec<String> = list.rules.iter().map(|rule| list.palette.rule_text(rule)).collect();
        lines.splice(
            place..place + usize::from(place < rules.len() && random.random()),
            ["own is ?, ?, ? -> ?, ?".to_string()],
        );
        let sketch =
            RuleFile::parse("sketch", &format!("{}{}", list.palette, lines.join("\n"))).ok()?.with_colours(top).ok()?;
        let mut filler = Filler::new(&sketch, top, self.cases.iter().map(|case| case.maze).collect(), self.control);
        (0..3)
            .any(|_| matches!(filler.propose(), Proposal::Table(_)))
            .then(|| filler.document())?
            .map(|document| document.rules(self.control))
    }

    fn failing_share(&self, answer: impl Fn(View) -> Option<Instruction>) -> f64 {
        let mut runner = Runner::new(self.genome.problem.top, self.control);
        let failing = self.cases.iter().filter(|case| case.errors(&mut runner, &answer)[2] > 0);
        failing.count() as f64 / self.cases.len() as f64
    }

    /// Keeps the best list's table as the attempt if it is the best so far.
    fn note_attempt(&mut self) {
        for (rules, _) in self.islands.iter().filter_map(Island::best) {
            let share = self.failing_share(|view| self.genome.answer(rules, view).1);
            if self.attempt.as_ref().is_none_or(|best| share < best.1) {
                self.attempt = Some((self.table(rules), share));
            }
        }
    }
}

impl Proposer for Evolution<'_> {
    fn propose(&mut self) -> Proposal {
        let genome = &self.genome;
        let cases = &self.cases;
        let control = self.control;
        if let Some(island) = self.unrefuted.take() {
            self.islands[island].turn += 1;
            self.islands[island].begin(0, genome.ancestor.clone(), genome, cases);
        }
        // Over a table it takes turns with the slower repairer.
        let generations = control.settings.generations;
        let slice = |island: &mut Island| {
            (0..if genome.role == Role::Whole { generations } else { 6 * generations })
                .take_while(|_| !control.stopped())
                .find_map(|_| island.advance(genome, cases))
        };
        let winners = Control::parallel(self.islands.iter_mut(), slice);
        self.note_attempt();
        if let Some((island, rules)) =
            winners.into_iter().enumerate().find_map(|(island, rules)| Some((island, rules?)))
        {
            self.unrefuted = Some(island);
            (self.proposed, self.by_z3) = (rules, false);
            return Proposal::Table(self.table(&self.proposed));
        }
        let near = |island: &Island| {
            island.stage == 2
                && island.generation / generations % 8 == 7
                && island.best().is_some_and(|best| best.1 <= 4)
        };
        if let Some(island) = self.islands.iter().position(near).filter(|_| self.genome.role == Role::Whole) {
            let mut random = self.control.random(self.islands[island].random.random());
            if let Some(list) = self.islands[island].best().and_then(|best| self.finish(best.0, &mut random)) {
                self.unrefuted = Some(island);
                (self.proposed, self.by_z3) = (list.rules, true);
                // Its last rule is the one that stops, which every list is given.
                self.proposed.pop();
                return Proposal::Table(self.table(&self.proposed));
            }
        }
        Proposal::Working
    }

    fn learn(&mut self, verdict: &Verdict) {
        self.unrefuted = None;
        self.cases.extend(verdict.counterexamples.iter().map(|&maze| FitnessCase::new(maze, self.genome.patient)));
        self.cases.order_by_key(|case| case.maze.bulk());
        if let Some((table, _)) = self.attempt.take() {
            let failing = self.failing_share(|view| table.get(view));
            self.attempt = Some((table, failing));
        }
    }

    fn method(&self) -> &'static str {
        if self.by_z3 { method::EVOLUTION_AND_Z3 } else { method::EVOLUTION }
    }

    fn document(&self) -> Option<Document> {
        (self.genome.role == Role::Whole).then(|| Document::of_rules(&self.genome.list(&self.proposed).tidied()))
    }

    fn attempt(&self) -> Option<(&Table, f64)> {
        self.attempt.as_ref().map(|(table, failing)| (table, *failing))
    }

    fn save(&self) -> Value {
        let saved = |island: &Island| {
            let best = self.genome.list(island.best().map_or(&[], |best| best.0));
            Saved(island.stage, island.generation, island.random.clone().random(), best.to_string(), island.turn)
        };
        serde_json::json!(self.islands.iter().map(saved).collect::<Vec<_>>())
    }

    fn restore(&mut self, saved: Value) {
        let saved: Vec<Saved> = serde_json::from_value(saved).unwrap_or_default();
        for (island, Saved(stage, generation, seed, text, turn)) in self.islands.iter_mut().zip(saved) {
            let Some(mut list) = RuleFile::parse("checkpoint", &text)
                .ok()
                .map(|file| file.list())
                .filter(|list| list.top() <= self.genome.problem.top)
            else {
                continue;
            };
            list.rules.pop();
            (island.random, island.turn) = (self.control.random(seed), turn);
            island.begin(stage.min(2), list.rules, &self.genome, &self.cases);
            island.generation = generation;
        }
    }
}
