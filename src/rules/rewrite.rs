//! Changes to a rule file that keep the rest of its text as the author wrote it.

use super::file::{Part, RuleFile, Stated};
use super::rule::{Rule, RuleList};
use crate::sorting::Sort;

impl RuleFile {
    /// The file with each hole replaced by the text of its chosen option.
    pub fn filled(&self, choices: &[usize]) -> RuleFile {
        let mut lines = self.lines.clone();
        for stated in &self.rules {
            for part in stated.parts.iter().rev() {
                if let Some(hole) = part.hole {
                    lines[stated.line].replace_range(part.span.clone(), &part.options[choices[hole]].0);
                }
            }
            // A filling that never sets `it` makes a rule that never matches.
            if !stated.rule(|hole| choices[hole]).is_bound() {
                lines[stated.line].insert_str(0, "# never matches: ");
            }
        }
        RuleFile::parse(&self.name, &lines.concat()).expect("a hole's options parse")
    }

    /// The text with the options of each open hole listed in its place.
    pub fn spelt_out(&self) -> String {
        let mut lines = self.lines.clone();
        for stated in &self.rules {
            for part in stated.parts.iter().rev().filter(|part| part.open) {
                let options: Vec<&str> = part.options.iter().map(|option| option.0.as_str()).collect();
                lines[stated.line].replace_range(part.span.clone(), &format!("?{{{}}}", options.join(", ")));
            }
        }
        lines.concat()
    }

    /// The file stating `rules`, each with the index of the rule that it continues, if any.
    /// Unchanged parts keep their text, and comments stay where they are.
    pub fn revised(&self, rules: &[(Option<usize>, Rule)]) -> RuleFile {
        let ending = if self.lines.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
        let mut lines = self.lines.clone();
        if let Some(line) = lines.last_mut().filter(|line| !line.ends_with('\n')) {
            line.push_str(ending);
        }
        let restate =
            |index: usize, rule: &Rule| self.restate(&self.rules[index], &lines[self.rules[index].line], rule);
        let texts: Vec<String> = rules
            .iter()
            .map(|(old, rule)| old.map_or_else(|| self.palette.rule_text(rule) + ending, |index| restate(index, rule)))
            .collect();
        // The kept rules take the kept rules' lines, in their new order; new ones go before the next kept.
        let mut slots: Vec<usize> = rules.iter().filter_map(|rule| Some(self.rules[rule.0?].line)).collect();
        slots.order_by(|a, b| b.cmp(a));
        for stated in &self.rules {
            lines[stated.line].clear();
        }
        lines.push(String::new());
        for ((old, _), text) in rules.iter().zip(texts) {
            let slot = if old.is_some() { slots.pop() } else { slots.last().copied() };
            let slot = slot.unwrap_or(lines.len() - 1);
            lines[slot].push_str(&text);
        }
        // A rule that moved up may now come before a name that it uses.
        RuleFile::parse(&self.name, &lines.concat()).unwrap_or_else(|_| {
            RuleFile::of(
                &self.name,
                &RuleList { palette: self.palette.clone(), rules: rules.iter().map(|rule| rule.1.clone()).collect() },
            )
        })
    }

    fn restate(&self, stated: &Stated, line: &str, rule: &Rule) -> String {
        let old = stated.rule(|_| 0);
        let mut line = line.to_string();
        let (conditions, head) = stated.parts.split_at(old.conditions.len());
        let whole = |parts: &[Part]| parts[0].span.start..parts[parts.len() - 1].span.end;
        match (old.head, rule.head) {
            (Some(before), Some((paint, act))) => {
                (before.1 != act).then(|| line.replace_range(head[1].span.clone(), &act.to_string()));
                (before.0 != paint).then(|| line.replace_range(head[0].span.clone(), &self.palette.paint_text(paint)));
            }
            (None, None) => {}
            _ => {
                let end = line.split('#').next().unwrap_or_default().trim_end().len();
                line.replace_range(whole(conditions).end..end, &format!(" -> {}", self.palette.head_text(rule.head)));
            }
        }
        if old.conditions != rule.conditions {
            let written = |condition| {
                old.conditions
                    .iter()
                    .position(|old| old == condition)
                    .map(|at| line[conditions[at].span.clone()].to_string())
            };
            let texts: Vec<String> =
                rule.conditions.iter().map(|c| written(c).unwrap_or_else(|| self.palette.condition_text(c))).collect();
            line.replace_range(whole(conditions), &if texts.is_empty() { "any".into() } else { texts.join(", ") });
        }
        line
    }
}
