//! The repair of a table or its rules: which methods try, and how their answer is stated.

use super::in_source::changed;
use super::shorten::shorten;
use super::symptoms::Symptoms;
use crate::document::Document;
use crate::engine::{Answer, Budget, Found, Plan, Problem, Request, Search, Synthesis, Team, role};
use crate::error::Result;
use crate::model::{Table, View};
use crate::propose::guess::{Corrector, Guesser};
use crate::propose::repair::{Repairer, Subject};
use crate::propose::{bounded::Unroller, genetic::Evolution};
use crate::rules::{Amendments, Change};
use crate::verify::{Evidence, Oracle};

/// The rounds that the likeliest method has by itself, before the others take turns with it.
const HEAD_START: Budget = Budget::Rounds(12);
/// The rounds for another answer, where the first cannot be proved.
const PROVABLE: Budget = Budget::Rounds(6);
/// The most rounds for scattered entries, of which each may bring a rarer one to light.
const CORRECTING: Budget = Budget::Rounds(40);

/// Single entries come first if they are missing or odd; then the search over edits has its turn. Later, Z3 on
/// unrolled runs joins in for tiny tables, and evolution where a whole phase may be lacking.
fn plan(problem: &Problem, symptoms: &Symptoms, has_other_words: bool, request: &Request) -> Plan {
    let everyone = Plan::suited(&[
        (role::GUESS, symptoms.lacks_entries),
        (role::REPAIR, true),
        (role::REPAIR_OTHERWISE, has_other_words),
        (role::UNROLL, problem.top <= 1),
        (role::EVOLVE, problem.top <= 2 || symptoms.lacks_cleanup),
    ]);
    // An author's rules are first mended in their own terms.
    let first =
        Plan::suited(&[(role::REPAIR, true), (role::REPAIR_OTHERWISE, has_other_words && problem.rules.is_none())]);
    Plan::default()
        .then("guessing entries", &Plan::suited(&[(role::GUESS, symptoms.lacks_entries)]), HEAD_START)
        .then("correcting entries", &Plan::suited(&[(role::CORRECT, symptoms.has_outliers)]), CORRECTING)
        .then("repairing", &first, HEAD_START)
        .then("repairing more widely", &everyone, request.rounds.map_or(Budget::Unlimited, Budget::Rounds))
}

pub fn mend(input: &Document, problem: &Problem, request: &Request, search: &mut Search) -> Result<Synthesis> {
    let (control, scope) = (search.control, &request.scope);
    let mazes = scope.training(300, control);
    let symptoms = Symptoms::of(problem, &[&mazes, search.journal.counterexamples()].concat(), control);
    let subject = Subject::new(problem);
    let other_subject = subject.read_otherwise();
    let (mut repairer, mut other_repairer) = (
        Repairer::new(&subject, scope, control),
        other_subject.as_ref().map(|other| Repairer::new(other, scope, control)),
    );
    let (mut guesser, mut corrector, mut unroller, mut evolution) = (None, None, None, None);
    let mut team = Team::default()
        .with_later(role::GUESS, &mut guesser, || Guesser::new(problem, scope, control))
        .with_later(role::CORRECT, &mut corrector, || Corrector::new(problem, scope, control))
        .with(role::REPAIR, &mut repairer)
        .with_later(role::UNROLL, &mut unroller, || {
            Unroller::new(problem, Unroller::paces(None), mazes.clone(), control)
        })
        .with_later(role::EVOLVE, &mut evolution, || {
            Evolution::new(problem, Vec::new(), mazes.clone(), request.needs_patience(), 0, control)
        });
    if let Some(other) = &mut other_repairer {
        team = team.with(role::REPAIR_OTHERWISE, other);
    }
    search.pose(problem);
    let end = search.follow(&plan(problem, &symptoms, other_subject.is_some(), request), &mut team)?;
    drop(team);
    let Answer::Solved(mut found) = end else {
        let suspects = input.rule_file().map_or(Vec::new(), |file| repairer.suspect_lines(file));
        return Ok(Synthesis { suspects, ..end.into() });
    };

    let guesser = guesser.filter(|_| found.role == Some(role::GUESS));
    let winner = match found.role {
        Some(role::REPAIR) => Some(repairer),
        Some(role::REPAIR_OTHERWISE) => other_repairer,
        _ => None,
    };
    let (change, rewritten) = if let Some(mut winner) = winner {
        let (mut amendments, mut rules) = (winner.amendments(), winner.rules());
        if let Some(proved) = provable(&found, &mut winner, search)? {
            (*found, amendments, rules) = (proved, winner.amendments(), winner.rules());
        }
        let rewritten = input.rule_file().zip(rules);
        (Some(amendments), rewritten.map(|(file, rules)| Document::of_file(file.revised(&rules))))
    } else {
        let may_shorten = guesser.is_none() || problem.given.len() < control.settings.sparse_entries;
        (tidy(&mut found, &input.table, problem, may_shorten, search)?.map(Amendments::from), None)
    };
    let table = found.table().clone();
    let provenance = Some(problem.provenance(&table, |view| guesser.as_ref().is_none_or(|it| it.edited(view))));
    let changed = Some(changed(&input.table, &found));
    let answer = rewritten.as_ref().unwrap_or(input).revised(table, &search.clock.whole);
    Ok(Synthesis { provenance, change, changed, ..found.stated_as(answer).into() })
}

/// If only a few views keep `found` from being proved, looks for an answer that differs there and can be.
fn provable(found: &Found, repairer: &mut Repairer, search: &mut Search) -> Result<Option<Found>> {
    let blamed: Vec<_> = found.verdict().blamed.iter().map(|&view| (view, found.table().get(view))).collect();
    if found.verdict().evidence == Some(Evidence::Proved) || blamed.is_empty() {
        return Ok(None);
    }
    // The old oracle has lost its patience with proofs.
    search.oracle = Oracle::new(search.scope, &search.clock.whole);
    search.wanted = Some(Box::new(move |table| blamed.iter().any(|&(view, answer)| table.get(view) != answer)));
    let other = search.solve("looking for an answer that can be proved", role::REPAIR, repairer, PROVABLE);
    search.wanted = None;
    Ok(match other? {
        Answer::Solved(other) if other.verdict().evidence == Some(Evidence::Proved) => Some(*other),
        _ => None,
    })
}

/// Looks for a shorter change that does as well, and describes the change unless it is a wholesale filling.
fn tidy(
    found: &mut Found,
    old: &Table,
    problem: &Problem,
    may_shorten: bool,
    search: &mut Search,
) -> Result<Option<Change>> {
    let control = &search.clock.whole;
    let views = || View::occurring(problem.top);
    let changed = views().filter(|&view| found.table().get(view) != old.get(view));
    let (read, unread): (Vec<View>, Vec<View>) = changed.partition(|view| found.verdict().reached.contains_key(view));
    let describe =
        |table: &Table, most| Change::between(old, table, views(), problem.palette.clone(), true, most, control);
    let exact = (read.len() < 2000).then(|| describe(found.table(), if unread.is_empty() { 100 } else { 4 }));
    if unread.is_empty() || exact.as_ref().is_some_and(|change| change.patches.len() <= 4) {
        return Ok(exact);
    }
    if may_shorten
        && !search.scope.only
        && old.z_star() <= problem.top
        && let Some(change) = shorten(found, old, &problem.palette, search)?
    {
        return Ok(Some(change));
    }
    Ok(exact.map(|_| describe(found.table(), 40)))
}
