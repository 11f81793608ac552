//! Short rules for a table that passes, free to answer otherwise where no run goes.

use crate::control::Control;
use crate::document::Document;
use crate::engine::{Proposal, Proposer, method};
use crate::model::{Cells, Table, View};
use crate::rules::{Change, MOST_RULES, Palette, RuleList, recover_on};
use crate::sim::Runner;
use crate::verify::Verdict;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Calls `visit` on every tuple in which each two places hold values that they hold together in
/// one of `seen`. From the views that many runs read, this gives nearly all that any run can.
pub fn each_plausible(seen: impl Iterator<Item = [u8; 5]>, mut visit: impl FnMut([u8; 5])) {
    // For each later place, earlier place and value there: the values met with it.
    let mut with = vec![[[Cells::default(); 256]; 4]; 5];
    let mut owns = Cells::default();
    for tuple in seen {
        owns = owns.with(tuple[0] as usize, true);
        for (later, earlier) in (1..5).flat_map(|later| (0..later).map(move |earlier| (later, earlier))) {
            let values = &mut with[later][earlier][tuple[earlier] as usize];
            *values = values.with(tuple[later] as usize, true);
        }
    }
    let mut stack: Vec<([u8; 5], usize)> = owns.iter().map(|own| ([own as u8; 5], 1)).collect();
    while let Some((mut tuple, place)) = stack.pop() {
        for value in (0..place)
            .fold(Cells([u64::MAX; 4]), |values, earlier| values & with[place][earlier][tuple[earlier] as usize])
            .iter()
        {
            tuple[place] = value as u8;
            if place == 4 { visit(tuple) } else { stack.push((tuple, place + 1)) }
        }
    }
}

/// The views that [`each_plausible`] makes of `seen`.
pub fn plausible(seen: impl Iterator<Item = View>) -> FxHashSet<View> {
    let mut views = FxHashSet::default();
    each_plausible(seen.map(|view| view.0.map(|value| (value + 2) as u8)), |tuple| {
        _ = views.insert(View(tuple.map(|digit| digit as i8 - 2)))
    });
    views
}

/// Proposes rules, or patches on a base, that agree with the model on the views known to matter.
pub struct Distiller<'a> {
    model: &'a Table,
    base: Option<&'a Table>,
    palette: Palette,
    matter: BTreeSet<View>,
    control: &'a Control,
    /// The last proposal: with a base, its patches; without, its rules.
    pub change: Change,
    pub list: RuleList,
    /// Whether the model itself fails a counterexample.
    refuted: bool,
}

impl<'a> Distiller<'a> {
    pub fn new(
        model: &'a Table,
        base: Option<&'a Table>,
        verdict: &Verdict,
        palette: Palette,
        control: &'a Control,
    ) -> Distiller<'a> {
        Distiller {
            model,
            base,
            palette,
            matter: verdict.reached.keys().copied().collect(),
            control,
            change: Change::default(),
            list: RuleList::default(),
            refuted: false,
        }
    }
}

impl Proposer for Distiller<'_> {
    fn propose(&mut self) -> Proposal {
        if self.refuted {
            return Proposal::Exhausted;
        }
        let (model, top) = (self.model, self.model.z_star());
        let Some(base) = self.base else {
            self.list = recover_on(model, self.matter.iter().copied(), self.palette.clone(), self.control);
            return Proposal::Table(self.list.table());
        };
        let views = || View::occurring(top);
        let binding = views().filter(|view| self.matter.contains(view) || model.get(*view) == base.get(*view));
        self.change = Change::between(base, model, binding, self.palette.clone(), true, MOST_RULES, self.control);
        let mut table = base.clone();
        for view in views() {
            let patched = self.change.patches.iter().find_map(|patch| patch.apply(view, base.get(view), &self.palette));
            if let Some(it) = patched.filter(|it| it.is_none_or(|it| it.colour <= top)) {
                table.set(view, it);
            }
        }
        Proposal::Table(table)
    }

    fn learn(&mut self, verdict: &Verdict) {
        let mut runner = Runner::new(self.model.z_star(), self.control);
        for maze in verdict.counterexamples.iter().chain(verdict.reached.values()) {
            let ending = runner.run(maze, |view| {
                self.matter.insert(view);
                self.model.get(view)
            });
            self.refuted |= !ending.passed();
        }
    }

    fn method(&self) -> &'static str {
        method::GIVEN
    }

    fn document(&self) -> Option<Document> {
        self.base.is_none().then(|| Document::of_rules(&self.list))
    }
}
