//! From tables back to rules: a whole table, or the difference between two.

use super::arrows::find_arrows;
use super::cycles::find_cycle;
use super::learn::{Case, Learner, Patch};
use super::palette::Palette;
use super::rule::{Rule, RuleList};
use crate::control::Control;
use crate::model::{EDGE, Table, View};
use rustc_hash::FxHashSet;

/// Past this many rules a table is taken to have no short form, and its entries are listed.
pub const MOST_RULES: usize = 600;

/// The palette of a table's arrows, and of a cycle among its other colours.
pub fn palette_of(table: &Table) -> Palette {
    let mut palette = Palette::of_arrows(&find_arrows(table));
    let others: Vec<u8> = (2..=table.z_star()).filter(|&colour| palette.direction(colour as i8).is_none()).collect();
    find_cycle(table, &others).into_iter().for_each(|cycle| palette.add_cycle("label".into(), cycle.into()));
    palette
}

/// Rules that answer as `table` does on every view that a robot can stand on.
pub fn recover(table: &Table, control: &Control) -> RuleList {
    recover_on(table, View::all(table.z_star()), palette_of(table), control)
}

/// Rules that answer as `table` does on `views`.
pub fn recover_on(table: &Table, views: impl Iterator<Item = View>, palette: Palette, control: &Control) -> RuleList {
    let cases: Vec<Case> = views.map(|view| Case { view, now: table.get(view), was: None, needed: true }).collect();
    let patches = Learner::new(&palette, table.z_star(), control.random(1)).cover(&cases, MOST_RULES, control);
    RuleList { rules: patches.into_iter().map(|patch| patch.rule).collect(), palette }
}

/// What turns one table into another.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub palette: Palette,
    /// The first that matches wins; with none, the old answer stands.
    pub patches: Vec<Patch>,
}

impl Change {
    /// Exact on `views`. With `asks_was`, patches may name the answer that they replace. Past
    /// `most` rules, the entries that are left are listed.
    pub fn between(
        old: &Table,
        new: &Table,
        views: impl Iterator<Item = View>,
        palette: Palette,
        asks_was: bool,
        most: usize,
        control: &Control,
    ) -> Change {
        let case = |view| Case { view, now: new.get(view), was: old.get(view), needed: new.get(view) != old.get(view) };
        let mut learner = Learner::new(&palette, old.z_star().max(new.z_star()), control.random(2));
        learner.asks_was = asks_was;
        let cases: Vec<Case> = views.map(case).collect();
        // A changed entry whose neighbours must all stay as they are is a rule by itself.
        let unchanged: FxHashSet<View> = cases.iter().filter(|case| !case.needed).map(|case| case.view).collect();
        let values = EDGE..=old.z_star().max(new.z_star()) as i8;
        let may_change = |other: View| other.can_occur() && !unchanged.contains(&other);
        let beside = |view: View| {
            (0..5)
                .any(|place| values.clone().any(|value| value != view.0[place] && may_change(view.with(place, value))))
        };
        let (single, rest): (Vec<Case>, Vec<Case>) =
            cases.into_iter().partition(|case| case.needed && !beside(case.view));
        let single = single.into_iter().map(|case| Patch { rule: Rule::entry(case.view, case.now), was: Vec::new() });
        Change { patches: single.chain(learner.cover(&rest, most, control)).collect(), palette }
    }
}
