//! Two small changes to the rules that state the table, of which neither passes a maze by itself.
//!
//! Nothing says which first change is right, so each is followed by every second one.

use super::draft::{Context, Draft};
use super::offer::{Candidates, Offer};
use super::probe::Probe;
use super::table::Knowledge;
use super::tweaks::alterations;
use crate::control::Control;
use crate::model::{Instruction, View};
use crate::propose::repair::guess::Guesser;
use crate::propose::repair::localise::Suspects;
use crate::propose::repair::pool::{Edit, Origin, Pool};
use crate::propose::repair::suite::TestRun;
use crate::rules::{Palette, Rule, Tweak, Vocabulary};
use crate::sim::Runner;

/// The work grows with the square of the rules.
const MOST_RULES: usize = 40;
/// The failing mazes that judge a pair, and how many of the smallest it must pass.
const TARGETS: [usize; 2] = [24, 4];
const MOST_OFFERS: usize = 8;

/// A view, the place of the rule that answers it, and the answer.
type Read = (View, usize, Option<Instruction>);

/// Rules, each with its place before any tweak.
type Listed<'a> = Vec<(Option<usize>, &'a Rule)>;

fn read(rules: &Listed, view: View, palette: &Palette) -> Read {
    let found = rules.iter().enumerate().find_map(|(place, rule)| Some((view, place, rule.1.apply(view, palette)?)));
    found.unwrap_or((view, rules.len(), None))
}

/// False if `tweak` surely changes none of `reads`.
fn may_change(tweak: &Tweak, rules: &Listed, reads: &[Read], palette: &Palette) -> bool {
    let Some(at) = tweak.place_in(rules) else { return false };
    reads.iter().any(|&(view, fired, answer)| match tweak {
        Tweak::Replace(_, rule) | Tweak::Amend(.., rule) if fired >= at => {
            rule.apply(view, palette).map_or(fired == at, |new| new != answer)
        }
        Tweak::Move(..) if fired < at => rules[at].1.apply(view, palette).is_some(),
        _ => fired == at,
    })
}

struct Trial<'a> {
    palette: &'a Palette,
    vocabulary: Vocabulary,
    rules: Listed<'a>,
    tweaks: &'a [Tweak],
    targets: Vec<&'a TestRun>,
}

impl Trial<'_> {
    fn passes(&self, rules: &Listed, target: &TestRun, runner: &mut Runner, mut seen: impl FnMut(Read)) -> bool {
        let answer = |view| {
            let read = read(rules, view, self.palette);
            seen(read);
            read.2
        };
        runner.walk(&target.maze, target.patience(), answer, |_| ()).passed()
    }

    /// The second tweaks that go well with `first`, each with the number of targets that the two fail.
    fn seconds(&self, first: &Tweak, runner: &mut Runner) -> Vec<(usize, Tweak)> {
        let (mut rules, mut reads) = (self.rules.clone(), Vec::new());
        first.make(&mut rules, |rule| rule);
        let fails = |target: &&&TestRun| {
            runner.forget();
            reads.clear();
            !self.passes(&rules, target, runner, |read| reads.push(read))
        };
        let Some(failing) = self.targets.iter().find(fails) else { return Vec::new() };
        // A second change to the same rule starts from the first.
        let again: Vec<Tweak> = match first {
            Tweak::Replace(place, rule) => {
                self.vocabulary.neighbours(rule, &[]).into_iter().map(|rule| Tweak::Replace(*place, rule)).collect()
            }
            _ => Vec::new(),
        };
        let others = self.tweaks.iter().filter(|second| again.is_empty() || second.subject() != first.subject());
        let mut found = Vec::new();
        for second in others.chain(&again).filter(|second| may_change(second, &rules, &reads, self.palette)) {
            let mut both = rules.clone();
            second.make(&mut both, |rule| rule);
            runner.forget();
            let mut passes = |target: &&TestRun| self.passes(&both, target, runner, |_| ());
            if passes(failing) && self.targets.iter().take(TARGETS[1]).all(&mut passes) {
                found.push((self.targets.iter().filter(|target| !passes(target)).count(), second.clone()));
            }
        }
        found.sort_by_key(|pair| pair.0);
        found.truncate(2);
        found
    }

    fn offer(&self, context: Context, pair: [&Tweak; 2]) -> Offer {
        let mut rules = self.rules.clone();
        let edit = |tweak| {
            let before = rules.clone();
            Tweak::make(tweak, &mut rules, |rule| rule);
            let changed = View::occurring(context.problem.top).filter_map(|view| {
                let new = read(&rules, view, self.palette).2?;
                (read(&before, view, self.palette).2 != Some(new) && context.problem.allows(view, new))
                    .then_some((view, new))
            });
            let edit = Edit::of(changed, 0.0);
            let read = edit.entries.keys().filter(|&&view| context.suite.readers(view).is_some()).count();
            let cost = context.cost(&Draft::Tweak(tweak.clone(), [].into()), read).round() as u32;
            Edit { cost, origin: Origin::Rules(tweak.clone()), ..edit }
        };
        Offer { edits: pair.map(edit).into() }
    }
}

pub struct Pairs<'a, 'b> {
    pub knowledge: &'b mut Knowledge<'a>,
    pub guesser: &'b Guesser<'a>,
}

impl Candidates for Pairs<'_, '_> {
    fn offers(&mut self, pool: &Pool, suspects: &Suspects) -> Vec<Offer> {
        self.knowledge.follow(pool);
        let context = self.knowledge.context(pool, self.guesser);
        let all = suspects.targets.iter().map(|target| &pool.suite.tests[target.0]);
        let spread = all.clone().skip(TARGETS[1]).step_by(1 + suspects.targets.len() / (2 * TARGETS[0]));
        let targets: Vec<&TestRun> = all.take(TARGETS[1]).chain(spread).take(TARGETS[0]).collect();
        let stated = context.stated.filter(|stated| stated.rules.len() <= MOST_RULES);
        let Some((stated, &target)) = stated.zip(targets.first()) else { return Vec::new() };
        let mut runners = Runner::each(context.problem.top, context.control);
        let probe = Probe::new(context, target, &mut runners[0]);
        let (tweaks, palette) = (alterations(&probe, stated, false), context.prior.palette());
        let rules = stated.current.iter().map(|(place, rule)| (*place, rule)).collect();
        let trial = Trial { palette, vocabulary: probe.vocabulary, rules, tweaks: &tweaks, targets };
        let reads: Vec<Read> = target.reads.iter().map(|&view| read(&trial.rules, view, palette)).collect();
        let firsts: Vec<&Tweak> =
            tweaks.iter().filter(|first| may_change(first, &trial.rules, &reads, palette)).collect();
        let seconds = Control::map(&mut runners, &firsts, |runner, first| {
            if context.control.stopped() { Vec::new() } else { trial.seconds(first, runner) }
        });
        let pairs =
            firsts.iter().zip(&seconds).flat_map(|(&first, all)| all.iter().map(move |it| (it.0, [first, &it.1])));
        let mut pairs: Vec<(usize, [&Tweak; 2])> = pairs.filter(|pair| 2 * pair.0 <= trial.targets.len()).collect();
        pairs.sort_by_key(|pair| pair.0);
        pairs.truncate(MOST_OFFERS);
        context.control.each(&pairs, |pair| trial.offer(context, pair.1))
    }
}
