//! How far a rule list has come from the one that it was bred from, and the ways back.

use crate::control::Random;
use crate::rules::Rule;
use rand::Rng;
use rand::seq::IteratorRandom;

/// The rules to add to `ancestor`, counted twice, and those to take from it, to get `rules`.
/// A changed or a moved rule is one of each.
pub fn distance(ancestor: &[Rule], rules: &[Rule]) -> usize {
    // The longest common subsequence with each prefix of `rules`.
    let mut row = vec![0; rules.len() + 1];
    for old in ancestor {
        let mut corner = 0;
        for (place, new) in rules.iter().enumerate() {
            let kept = if old == new { corner + 1 } else { row[place].max(row[place + 1]) };
            corner = std::mem::replace(&mut row[place + 1], kept);
        }
    }
    2 * rules.len() + ancestor.len() - 3 * row[rules.len()]
}

/// The places of those of `rules` that `others` lacks.
fn lacking<'a>(rules: &'a [Rule], others: &'a [Rule]) -> impl Iterator<Item = usize> + Clone + 'a {
    (0..rules.len()).filter(|&at| !others.contains(&rules[at]))
}

/// Takes out the rule at `new`, and puts the ancestor's rule `old` back behind the ones that it followed.
fn revert(ancestor: &[Rule], rules: &mut Vec<Rule>, new: Option<usize>, old: Option<usize>) {
    if let Some(new) = new {
        rules.remove(new);
    }
    if let Some(old) = old {
        rules.retain(|rule| *rule != ancestor[old]);
        let before = ancestor[..old].iter().rev().find_map(|before| rules.iter().position(|rule| rule == before));
        rules.insert(before.map_or(0, |at| at + 1), ancestor[old].clone());
    }
}

/// Swaps two neighbours, or takes back one change.
pub fn nudge(ancestor: &[Rule], rules: &mut Vec<Rule>, random: &mut Random) {
    if rules.len() > 1 && random.random() {
        let at = random.random_range(1..rules.len());
        return rules.swap(at - 1, at);
    }
    let kind = random.random_range(0..3);
    let new = lacking(rules, ancestor).choose(random).filter(|_| kind != 0);
    let old = lacking(ancestor, rules).choose(random).filter(|_| kind != 1);
    revert(ancestor, rules, new, old);
}

/// `rules` without the changes, and the new rules' conditions, that it `works` without.
pub fn tightened(ancestor: &[Rule], mut rules: Vec<Rule>, mut works: impl FnMut(&[Rule]) -> bool) -> Vec<Rule> {
    let size =
        |rules: &[Rule]| (distance(ancestor, rules), rules.iter().map(|rule| rule.conditions.len()).sum::<usize>());
    loop {
        let mut nearer = Vec::new();
        for new in lacking(&rules, ancestor).map(Some).chain([None]) {
            for old in (0..ancestor.len()).map(Some).chain([None]) {
                nearer.push(rules.clone());
                revert(ancestor, nearer.last_mut().expect("just pushed"), new, old);
            }
        }
        for new in lacking(&rules, ancestor) {
            for condition in 0..rules[new].conditions.len() {
                let mut wider = rules.clone();
                wider[new].conditions.remove(condition);
                nearer.extend(wider[new].is_bound().then_some(wider));
            }
        }
        nearer.retain(|other| size(other) < size(&rules));
        nearer.sort_by_cached_key(|other| size(other));
        match nearer.into_iter().find(|other| works(other)) {
            Some(other) => rules = other,
            None => return rules,
        }
    }
}

/// Each of `rules` with the place of the ancestor's rule that it is, or that it stands in for.
pub fn placed(ancestor: &[Rule], rules: &[Rule]) -> Vec<(Option<usize>, Rule)> {
    let (mut unclaimed, mut next) = (vec![true; ancestor.len()], 0);
    let place = |rule: &Rule| {
        let same = (0..ancestor.len()).find(|&at| unclaimed[at] && ancestor[at] == *rule);
        let lost = ancestor.get(next).is_some_and(|old| unclaimed[next] && !rules.contains(old));
        let place = same.or(lost.then_some(next));
        if let Some(at) = place {
            (unclaimed[at], next) = (false, at + 1);
        }
        (place, rule.clone())
    };
    rules.iter().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::RuleFile;

    #[test]
    fn tightening_takes_back_all_but_the_change_that_is_needed() {
        let read = |text: &str| RuleFile::parse("t", &text.replace(';', "\n")).unwrap().list().rules;
        let ancestor = read("0 -> 1, stay; 1 -> 2, stay; 2 -> 3, stay; 3 -> 0, stop");
        let bred = read("goal -> 1, stop; 1 -> 2, stay; 0 -> 1, stay; 2, start -> 0, stay");
        assert_eq!(distance(&ancestor, &bred), 9);
        let paints_0 = |rules: &[Rule]| {
            rules.iter().any(|rule| rule.head == bred[3].head && rule.conditions.contains(&bred[3].conditions[0]))
        };
        let tight = tightened(&ancestor, bred.clone(), |rules| paints_0(rules) && !rules.contains(&ancestor[2]));
        assert!(tight.contains(&read("2 -> 0, stay")[0]));
        assert_eq!(distance(&ancestor, &tight), 3);
        let changed = read("0 -> 1, stay; goal -> 1, stop; 1 -> 2, stay; 2 -> 0, stay; 3 -> 0, stop");
        let places: Vec<_> = placed(&ancestor, &changed).into_iter().map(|rule| rule.0).collect();
        assert_eq!(places, [Some(0), None, Some(1), Some(2), Some(3)]);
    }
}
