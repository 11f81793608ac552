//! Fewer rules, and fewer steps.

use super::Descent;
use super::reshape::without_stays;
use crate::error::Result;
use crate::format::Document;
use crate::model::{Maze, Table};
use crate::sim::run;
use crate::synth::distil::Distiller;
use crate::synth::drift::{Aim, Drift};
use crate::synth::proposer::Method;
use crate::synth::search::{End, Found};
use crate::verify::{Oracle, THOROUGH, Verdict};

impl Descent<'_> {
    /// Restates the best table as rules for the views that it reaches, if those are fewer than it has.
    pub(super) fn distil(&mut self) -> Result<()> {
        let model = self.best.table.clone();
        let mut distiller = Distiller::new(&model, None, &self.verdict, self.best.palette(), self.search.control);
        let rounds = if self.request.scope.only { 0 } else { 12 };
        if let End::Found(found) = self.search.solve("finding short rules", &mut [&mut distiller], rounds)?
            && self.best.rule_file().is_none_or(|file| distiller.list.rules.len() < file.rules.len())
        {
            self.adopt(Found { method: self.method, ..*found }, [])?;
        }
        Ok(())
    }

    /// Wanders from the best table's rules for as long as that keeps paying.
    fn drift(&mut self, aim: Aim, mut accept: impl FnMut(&Table, &mut Aim) -> bool) -> Result<()> {
        let control = self.search.control;
        let mazes = self.mazes(200).into_iter().step_by(2).collect();
        let mut drift = Drift::new(self.best.rules(control), self.best.table.z_star(), aim, mazes, 0, control);
        let rounds = if self.reduction.persist { usize::MAX } else { 20 };
        while let End::Found(found) = self.search.solve("varying the rules", &mut [&mut drift], rounds)?
            && accept(&found.table, &mut drift.aim)
        {
            drift.accept();
            self.adopt(*found, [])?;
        }
        Ok(())
    }

    pub(super) fn rules(&mut self) -> Result<()> {
        let exact = self.best.rules(self.search.control);
        let before = exact.rules.len();
        if self.best.rule_file().is_none() {
            self.best = Document::of_rules(&exact);
        }
        self.distil()?;
        self.drift(Aim::Rules, |_, _| true)?;
        let after = self.best.rules(self.search.control).rules.len();
        self.notes.push(format!("The rules went from {before} to {after}: the fewest found, not a proved minimum."));
        Ok(())
    }

    pub(super) fn steps(&mut self) -> Result<()> {
        let control = self.search.control;
        let scope = &self.request.scope;
        let mut slow: Vec<Maze> = self.verdict.longest.map(|longest| longest.1).into_iter().collect();
        let mut worst = |table: &Table| {
            let mut oracle = Oracle::new(scope, control);
            oracle.slow_share = 16;
            let verdict = oracle.check(table, THOROUGH / 3, &|_| false);
            slow.extend(verdict.longest.map(|longest| longest.1).into_iter().chain(verdict.counterexamples));
            slow.iter().map(|maze| (run(table, maze).steps, *maze)).max()
        };
        let Some(mut record) = worst(&self.best.table) else { return Ok(()) };
        let direct = without_stays(&self.best.table);
        let verdict = (direct != self.best.table).then(|| self.search.check(&direct, &|_| false));
        if let Some(verdict) = verdict.filter(Verdict::is_clean) {
            record = worst(&direct).unwrap_or(record);
            let note = "Steps that only stay and repaint were dropped.".into();
            self.gain(self.best.revised(direct, control), verdict, Method::DroppingStays, [note])?;
        }
        self.drift(Aim::Steps(record.1), |table, aim| {
            let better = worst(table).filter(|new| new.0 < record.0 && !control.stopped());
            record = better.unwrap_or(record);
            *aim = Aim::Steps(record.1);
            better.is_some()
        })?;
        let [before, after] = [&self.input.table, &self.best.table]
            .map(|table| slow.iter().map(|maze| run(table, maze).steps).max().unwrap_or(0));
        self.notes.push(format!(
            "The steps on the slowest maze found went from {before} to {after}: the fewest found, not a proved minimum."
        ));
        Ok(())
    }
}
