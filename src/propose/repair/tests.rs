use super::candidate::Subject;
use super::edits::RuleEdits;
use super::guards::Guards;
use super::repairer::Repairer;
use super::survey::Survey;
use super::together::open_rules;
use super::trial::Trial;
use super::words::Words;
use crate::control::Control;
use crate::engine::{Problem, Proposal, Proposer};
use crate::model::{Class, Table, View};
use crate::rules::{Question, RuleFile, built_in, first_match};
use crate::sim::{Outcome, run};
use crate::verify::Scope;
use rand::seq::IndexedRandom;
use std::sync::Arc;

fn one_thread() -> Control {
    Control { jobs: 1, ..Control::default() }
}

/// `rotor` with one text in place of another.
fn rotor_with(old: &str, new: &str) -> RuleFile {
    let text = built_in("rotor").unwrap().text();
    assert!(text.contains(old));
    RuleFile::parse("rotor", &text.replace(old, new)).unwrap()
}

fn as_table(file: &RuleFile) -> Problem {
    let given = file.list().table();
    Problem { top: given.z_star(), given, palette: file.palette.clone(), ..Problem::default() }
}

fn as_rules(file: &RuleFile) -> Problem {
    let (rules, locked) = (file.list().rules, file.rules.iter().map(|rule| rule.locked).collect::<Vec<bool>>());
    let problem = as_table(file);
    let is_locked = |view: &View| first_match(&rules, *view, &file.palette).is_some_and(|(place, _)| locked[place]);
    let frozen = problem.given.entries().filter(|(view, _)| is_locked(view)).collect();
    Problem { frozen, rules: Some((rules, locked)), ..problem }
}

fn passes(table: &Table, scope: &Scope) -> bool {
    let fresh = scope.training(400, &Control { seed: 99, ..one_thread() });
    fresh.iter().all(|maze| run(table, maze).outcome == Outcome::Pass)
}

fn first_proposal(repairer: &mut Repairer) -> Table {
    let proposal = |_| if let Proposal::Table(table) = repairer.propose() { Some(table) } else { None };
    (0..40).find_map(proposal).expect("a proposal")
}

#[test]
fn a_guard_holds_on_the_covered_views_and_on_no_conflict() {
    let (problem, control) = (as_table(&built_in("rotor").unwrap()), one_thread());
    let subject = Subject::new(&problem);
    let (words, mut trial, mut guards) = (Words::new(&subject), Trial::new(&subject, &control), Guards::default());
    let views: Vec<usize> = View::occurring(5).step_by(31).map(|view| trial.number(view)).collect();
    let random = &mut control.random(1);
    for _ in 0..50 {
        let drawn: Vec<usize> = views.choose_multiple(random, 6).copied().collect();
        let guard = guards.exclude(&drawn[..1], &drawn[1..], &words, &trial, random);
        let holds = |view: usize| guard.iter().all(|atom| atom.holds(&trial.question(view)));
        assert!(holds(drawn[0]) && !drawn[1..].iter().any(|&view| holds(view)), "{guard:?}");
    }
}

#[test]
fn a_table_gets_one_rule_in_front_of_which_no_condition_can_go() {
    let problem = as_table(&rotor_with("arrow, start, ahead is free ", "#"));
    let (subject, scope, control) = (Subject::new(&problem), Scope::default(), one_thread());
    let mut repairer = Repairer::new(&subject, &scope, &control);
    let table = first_proposal(&mut repairer);
    let [rule] = &repairer.amendments().rules[..] else { panic!("one rule will do") };
    let amended = |rule: &crate::rules::Amendment| {
        Table::from_fn(5, |view| {
            rule.on(&Question::new(view, &problem.given, &subject.palette)).unwrap_or(problem.given.get(view))
        })
    };
    assert!(passes(&table, &scope) && table.agrees_with(&amended(rule)));
    for atom in 0..rule.guard.len() {
        let mut wider = rule.clone();
        wider.guard.remove(atom);
        assert!(!passes(&amended(&wider), &scope), "{wider:?}");
    }
}

#[test]
fn rules_are_reworded_moved_deleted_or_added_one_at_a_time() {
    let erase = "arrow, ahead is free                      -> paint blank, go ahead\n";
    let moved = rotor_with(erase, "").text().replace("arrow, start, ahead", &format!("{erase}arrow, start, ahead"));
    for file in [
        rotor_with("some is path", "none is path"),
        RuleFile::parse("moved", &moved).unwrap(),
        rotor_with("# Clean-up:", "arrow, many is blank -> keep, stop\n#"),
        rotor_with("first WSEN is arrow.in                    ->", "#"),
    ] {
        let problem = as_rules(&file);
        let (subject, scope, control) = (Subject::new(&problem), Scope::default(), one_thread());
        let mut repairer = Repairer::new(&subject, &scope, &control);
        let table = first_proposal(&mut repairer);
        let mended = file.revised(&repairer.rules().unwrap());
        assert!(!passes(&problem.given, &scope) && passes(&table, &scope) && mended.list().table() == table);
        assert!(mended.lines.iter().filter(|line| !file.lines.contains(line)).count() <= 1, "{}", mended.text());
        assert!(file.lines.iter().filter(|line| !mended.lines.contains(line)).count() <= 1, "{}", mended.text());
    }
}

#[test]
fn a_locked_rule_keeps_its_words_and_its_answers() {
    let text = rotor_with("arrow, start, ahead is free ", "#")
        .text()
        .replace("\narrow, some is path", "\nlocked arrow, some is path");
    let file = RuleFile::parse("locked", &text).unwrap();
    let problem = as_rules(&file);
    let (subject, scope, control) = (Subject::new(&problem), Scope::default(), one_thread());
    let mut repairer = Repairer::new(&subject, &scope, &control);
    let table = first_proposal(&mut repairer);
    assert!(passes(&table, &scope) && !problem.frozen.is_empty());
    assert!(problem.frozen.entries().all(|(view, it)| table.get(view) == Some(it)));
    assert!(file.revised(&repairer.rules().unwrap()).text().contains("locked arrow, some is path, ahead is free "));
}

#[test]
fn the_sketcher_fills_two_open_rules_of_which_neither_passes_alone() {
    let file = RuleFile::parse("start", "start, first ES is 0 -> 1, go it").unwrap();
    let (scope, control) = (Scope::from(Class::Open), one_thread());
    for problem in [as_rules(&file), as_table(&file)] {
        let subject = Subject::new(&problem);
        let survey = Survey::new(&mut Trial::new(&subject, &control), &scope, &[], &control);
        let (edits, base) = (RuleEdits::new(&subject, Arc::new(survey)), subject.unchanged());
        let rules =
            open_rules(&base, &[0, 0], scope.training(60, &control), &edits.tools.words, &subject, &control).unwrap();
        assert_eq!(rules.len(), 2);
        assert!(passes(&edits.with_rules(&base, rules, &subject).table(&subject), &scope));
    }
}

#[test]
fn arrows_that_the_palette_lacks_are_found_by_the_moves() {
    let table = built_in("rotor").unwrap().list().table();
    let problem = Problem { given: table, top: 5, ..Problem::default() };
    let other = Subject::new(&problem).read_otherwise().unwrap();
    assert_eq!(other.palette.arrows().collect::<Vec<_>>(), [[2, 3, 4, 5]]);
    assert!(other.read_otherwise().is_none());
}
