//! The difference between two tables, in rules.

use super::runs::squeezed;
use super::text::{Report, count};
use crate::control::Control;
use crate::document::Document;
use crate::engine::Status;
use crate::model::{Instruction, Table, Task, View};
use crate::rules::{Amendments, Atom, Change, Question, constant};
use imara_diff::{Algorithm, Diff, InternedInput};
use serde_json::json;
use std::collections::BTreeSet;
use std::fmt;

/// More rules than this are left out of the text.
const MOST_SHOWN: usize = 40;

/// A line that only one of two files has.
pub struct ChangedLine {
    pub is_new: bool,
    /// Counted from 1.
    pub number: usize,
    text: String,
}

impl fmt::Display for ChangedLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} line {}: {}", if self.is_new { '+' } else { '-' }, self.number, self.text)
    }
}

pub fn changed_lines(old: &[String], new: &[String]) -> Vec<ChangedLine> {
    let [old, new] = [old, new].map(|lines| lines.iter().map(|line| squeezed(line) + "\n").collect::<String>());
    let texts = InternedInput::new(old.as_str(), new.as_str());
    let mut lines = Vec::new();
    for hunk in Diff::compute(Algorithm::Myers, &texts).hunks() {
        for (is_new, side, range) in [(false, &texts.before, hunk.before), (true, &texts.after, hunk.after)] {
            for index in range {
                let text = texts.interner[side[index as usize]];
                lines.push(ChangedLine { is_new, number: index as usize + 1, text: text.trim_end().into() });
            }
        }
    }
    lines
}

impl Report {
    /// Lists each patch with the answers that it replaces.
    pub(super) fn patches(&mut self, change: &Amendments, old: &Table, new: &Table, task: Task) {
        let shown = change.rules.len().min(MOST_SHOWN);
        let mut replaced: Vec<(usize, BTreeSet<Option<Instruction>>)> = vec![Default::default(); shown];
        for view in View::all(old.z_star().max(new.z_star()))
            .filter(|&view| task.may_show(view) && old.get(view) != new.get(view))
        {
            let question = Question::new(view, old, &change.palette);
            if let Some(index) = change.rules[..shown].iter().position(|rule| rule.on(&question).is_some()) {
                replaced[index].0 += 1;
                replaced[index].1.insert(old.get(view));
            }
        }
        let (palette, mut listed) = (&change.palette, Vec::new());
        for (rule, (entries, olds)) in change.rules.iter().zip(replaced) {
            let olds: Vec<String> = olds.into_iter().map(|old| palette.head_text(constant(old))).collect();
            let before = if olds.len() > 3 { format!("one of {} answers", olds.len()) } else { olds.join(" / ") };
            // A condition on the whole old answer is the line with the `-`.
            let mut plain = rule.clone();
            plain.guard.retain(|atom| !matches!(atom, Atom::OldIs(_)));
            let only_if_before = plain != *rule;
            let (when, after) = (plain.when(palette), rule.then(palette));
            self.say(format!(
                "  when {when}{}  ({})",
                if only_if_before { ", and the answer was as below" } else { "" },
                count(entries, "entry")
            ));
            self.say(format!("    - {before}\n    + {after}"));
            listed.push(json!({"when": when, "only_if_before": only_if_before, "before": before, "after": after, "entries": entries}));
        }
        if change.rules.len() > shown {
            self.say(format!("  and {} more", change.rules.len() - shown));
        }
        if self.text.contains("arrow") {
            palette
                .families
                .iter()
                .for_each(|(name, arrows)| self.say(format!("  ({name}: the colours {arrows:?} point W, S, E and N)")));
        }
        if ["label", "same", "next", "previous"]
            .iter()
            .any(|word| self.text.contains(&format!(" {word}")) || self.text.contains(&format!(".{word}")))
        {
            palette
                .cycles
                .iter()
                .for_each(|(name, labels)| self.say(format!("  ({name}: the colours {labels:?} count round)")));
        }
        self.set("rules", change.rules.len());
        self.set("change", listed);
    }

    /// Lists the lines that differ, if both documents are rule files. Returns whether they are.
    pub(super) fn lines(&mut self, old: &Document, new: &Document) -> bool {
        let Some((old, new)) = old.rule_file().zip(new.rule_file()) else { return false };
        let lines = changed_lines(&old.lines, &new.lines);
        for line in lines.iter().take(2 * MOST_SHOWN) {
            self.say(format!("  {line}"));
        }
        self.set(
            "rules",
            [true, false].map(|is_new| lines.iter().filter(|line| line.is_new == is_new).count()).iter().max(),
        );
        self.set("lines", Vec::from_iter(lines.iter().map(ChangedLine::to_string)));
        true
    }

    /// What turns `old` into `new`, on the views that a robot can stand on in the contest.
    pub fn of_diff(old: &Document, new: &Document, control: &Control) -> Report {
        let mut report = Report::new(Status::Ok, "");
        let top = old.table.z_star().max(new.table.z_star());
        let can_meet = |view: View| Task::CONTEST.may_show(view) && view.is_within(top);
        let views = || View::all(top).filter(|&view| can_meet(view));
        let changed = views().filter(|&view| old.table.get(view) != new.table.get(view)).count();
        let elsewhere = |a: &Table, b: &Table| {
            a.entries()
                .filter(|&(view, it)| !can_meet(view) && b.get(view) != Some(it))
                .map(|entry| entry.0)
                .collect::<Vec<_>>()
        };
        let unreachable: BTreeSet<View> =
            [elsewhere(&old.table, &new.table), elsewhere(&new.table, &old.table)].concat().into_iter().collect();
        if changed == 0 {
            report.say("The tables agree on every view that can occur.");
            report.set("rules", 0);
        } else {
            report.say(format!(
                "The tables differ in {}. From the first to the second, the first match winning:",
                count(changed, "entry")
            ));
            report.patches(
                &Change::between(&old.table, &new.table, views(), old.palette(), true, MOST_SHOWN, control).into(),
                &old.table,
                &new.table,
                Task::CONTEST,
            );
        }
        if !unreachable.is_empty() {
            report.say(format!("They differ in {} that no robot can meet.", count(unreachable.len(), "further entry")));
        }
        if old.table.z_star() != new.table.z_star() {
            report.say(format!("Z* goes from {} to {}.", old.table.z_star(), new.table.z_star()));
        }
        report.set("changed", changed);
        report.set("changed_unreachable", unreachable.len());
        report.set("z_star", new.table.z_star());
        report
    }
}
