//! The moves that save a colour, in the order in which they are tried.

use super::recolour::{Map, Recolouring};
use super::reshape::{forced, without_stays};
use super::shades::{Shade, Split};
use super::{Descent, Reduction};
use crate::error::Result;
use crate::format::Format;
use crate::mazes::random_mazes;
use crate::model::{Class, Table};
use crate::sim::Outcome;
use crate::synth::{edit::Editor, problem::Problem, search::End, unroller::Unroller};
use crate::verify::points;
use std::collections::BTreeSet;

/// A table that recolouring may start from, with what earlier tries have shown.
struct Ancestor {
    table: Table,
    near_miss: Option<Map>,
    /// The patience with which splitting by action alone has been tried.
    coarse_tried: usize,
}

impl Ancestor {
    fn new(table: Table) -> Ancestor {
        Ancestor { table, near_miss: None, coarse_tried: 0 }
    }
}

impl Descent<'_> {
    pub(super) fn colours(&mut self, before: u8, reduction: Reduction) -> Result<()> {
        let (control, mut patience, mut nearest) = (self.search.control, 1, None);
        let mut ancestors: Vec<Ancestor> = Vec::new();
        let limit = loop {
            let (table, top) = (self.best.table.clone(), self.best.table.z_star());
            let gained = |descent: &Descent| descent.best.table.z_star() < top;
            ancestors.retain(|ancestor| ancestor.table.z_star() > top);
            ancestors.push(Ancestor::new(table.clone()));
            // A merge can close the way to a better one, so earlier tables are tried again too.
            let mut proved = false;
            for (age, ancestor) in ancestors.iter_mut().rev().enumerate().filter(|_| top > 1) {
                if !gained(self) {
                    proved |= self.recolour(ancestor, "", patience)? && age == 0;
                }
            }
            let direct = without_stays(&table);
            if !gained(self) && top > 1 && direct != table {
                self.recolour(&mut Ancestor::new(direct), "dropping the steps that only stay, then ", patience)?;
            }
            if !gained(self) && top > 1 {
                self.start_over()?;
            }
            if !gained(self) && top > 2 {
                self.force(patience, &mut nearest)?;
            }
            let lower = top.saturating_sub(1);
            match () {
                () if gained(self) => nearest = None,
                () if top <= 1 => break "This is the class's floor: the path itself needs colour 1.".into(),
                () if reduction.persist && !control.stopped() => patience *= 2,
                () if proved => {
                    break format!(
                        "No recolouring of this walk, with colours split by action and by the colour replaced, has Z* = {lower}; another walk might."
                    );
                }
                () if control.stopped() => {
                    break format!("Time ran out while looking for Z* = {lower}; nothing is known about it.");
                }
                () => break format!("The search for Z* = {lower} was given up undecided; nothing is known about it."),
            }
        };
        if self.best.table.z_star() < before && reduction.format.is_some_and(|format| format != Format::Tbl) {
            self.distil()?;
        }
        let (class, after) = (self.request.scope.class, self.best.table.z_star());
        let total = |z_star| {
            Class::ALL
                .into_iter()
                .filter(|&other| other == class || class == Class::General)
                .map(|class| points(class, Outcome::Pass, z_star))
                .sum::<u32>()
        };
        let subtask = if class == Class::General { String::new() } else { format!(" in the subtask {class}") };
        self.notes.push(format!(
            "Z* went from {before} to {after}{}.",
            if self.request.scope.only {
                String::new()
            } else {
                format!(", and the score{subtask} from {} to {}", total(before), total(after))
            }
        ));
        self.notes.push(limit);
        self.notes.extend(nearest.map(|(failing, way): (f64, String)| {
            format!("The nearest miss, {way}, still failed {:.1}% of its mazes.", 100.0 * failing)
        }));
        Ok(())
    }

    /// Takes the first split that saves a colour. Returns whether it is proved that none does.
    fn recolour(&mut self, ancestor: &mut Ancestor, preface: &str, patience: usize) -> Result<bool> {
        let (control, top, Ancestor { table, near_miss, coarse_tried }) =
            (self.search.control, self.best.table.z_star(), ancestor);
        let splits = [
            (Split::ByAction, "splitting by action and merging"),
            (Split::ByActionAndOldColour, "splitting by action and old colour and merging"),
        ];
        for (split, name) in splits.into_iter().skip(usize::from(*coarse_tried >= patience)) {
            let near = near_miss
                .take()
                .filter(|map| split != Split::ByAction && map.values().all(|&colour| colour < top as i8));
            let mazes = if split == Split::ByAction { self.request.training(2000, control) } else { self.mazes(2000) };
            let mut recolouring = Recolouring::new(table, top, split, &mazes, patience, control);
            let random = random_mazes(self.request.scope.class, None, control)?.take(if self.request.scope.only {
                0
            } else {
                2500
            });
            (recolouring.reserve, recolouring.near_miss) = (vec![self.mazes(0), random.collect()], near);
            let end = self.search.solve(&format!("Z* = {top}: {name}"), &mut [&mut recolouring], 2000)?;
            (*near_miss, *coarse_tried) = (recolouring.near_miss.take().filter(|_| split == Split::ByAction), patience);
            if let End::Found(_, smaller, verdict) = end {
                let heading = format!(
                    "Z* = {} by {preface}{name}. In the colours of the table with Z* = {}:",
                    smaller.z_star(),
                    table.z_star()
                );
                let (meanings, all) =
                    (recolouring.meanings(), recolouring.meanings().into_values().flatten().collect());
                let meanings = meanings
                    .into_iter()
                    .map(|(colour, shades)| format!("  {colour} stands for {}", meaning(&shades, &all)));
                return self
                    .gain(smaller.into(), *verdict, "Z3 on a recolouring", [heading].into_iter().chain(meanings))
                    .map(|()| false);
            } else if split == Split::ByActionAndOldColour {
                return Ok(recolouring.impossible);
            }
        }
        Ok(false)
    }

    /// Forces merges that nearly work, and lets the editor mend what clashes.
    fn force(&mut self, patience: usize, nearest: &mut Option<(f64, String)>) -> Result<()> {
        let (control, top) = (self.search.control, self.best.table.z_star());
        for (_, way, problem) in
            forced(&self.best.table, &self.verdict).into_iter().take(3 * patience).take_while(|_| !control.stopped())
        {
            let mut editor = Editor::new(&problem, true, &self.request.scope, control);
            self.search.attempt = None;
            if let End::Found(_, smaller, verdict) =
                self.search.solve(&format!("Z* = {top}: {way}"), &mut [&mut editor], 3 * patience)?
            {
                let note = format!(
                    "Z* = {} by {way} and mending what clashed; higher colours moved down by one, and the walk may have changed.",
                    smaller.z_star()
                );
                return self.gain(smaller.into(), *verdict, "the prior, and Z3 on run clauses", [note]);
            }
            let miss = self.search.attempt.take().map(|attempt| (attempt.1, way));
            *nearest = miss.into_iter().chain(nearest.take()).min_by(|a, b| a.0.total_cmp(&b.0));
        }
        Ok(())
    }

    /// Asks Z3 for a table with Z\* = 1 that owes nothing to the input.
    fn start_over(&mut self) -> Result<()> {
        let (control, problem) = (self.search.control, Problem { top: 1, ..Problem::default() });
        let mut unroller =
            Unroller::new(&problem, Unroller::paces(None)[..1].to_vec(), self.request.training(300, control), control);
        if let End::Found(_, table, verdict) = self.search.solve("Z* = 1 from nothing", &mut [&mut unroller], 100)? {
            self.gain(
                table.into(),
                *verdict,
                "Z3 on unrolled runs",
                ["Z* = 1 by a new table that Z3 found from nothing; it is not the input's strategy.".into()],
            )?;
        }
        Ok(())
    }
}

/// Names `shades` briefly: a colour alone, if all of its shades in `all` are here.
fn meaning(shades: &BTreeSet<Shade>, all: &BTreeSet<Shade>) -> String {
    let whole =
        |like: &dyn Fn(&Shade) -> bool| all.iter().filter(|other| like(other)).all(|other| shades.contains(other));
    let name = |shade: &Shade| match (shade.action, shade.replaced) {
        _ if whole(&|other| other.colour == shade.colour) => shade.colour.to_string(),
        (None, _) => "0 (never painted)".into(),
        (Some(action), Some(old)) if !whole(&|other| (other.colour, other.action) == (shade.colour, shade.action)) => {
            format!("{} over {old} with {}", shade.colour, action.letter())
        }
        (Some(action), _) => format!("{} with {}", shade.colour, action.letter()),
    };
    let mut names: Vec<String> = shades.iter().map(name).collect();
    names.dedup();
    names.join(", ")
}
