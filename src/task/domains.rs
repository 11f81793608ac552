//! The colours that each cell can have in a right final grid, as far as propagation shows.
//!
//! Take `start => own is 1` and `some of parents is 1 => own is 2`. At first a cell may have any colour: that is its
//! *domain*. Any colour but 1 on the start surely breaks the first requirement, so only 1 is left there. Then any
//! colour but 2 beside the start surely breaks the second.
//!
//! A search needs this. A robot that does nothing breaks one requirement on one cell, and one that rightly paints
//! the start breaks more. By the domains, the first has three cells wrong and the second only two.

use crate::model::{Cells, Check, Implication, MAX_COLOUR, Mark, Maze, OFFSETS, Site, Values, only};
use crate::sim::reference::Robot;
use std::collections::BTreeMap;

/// The domains of a cell and of its four neighbours, in the order of a view.
type Around = [Values; 5];

/// Whether `check` holds, if that is the same for all the colours left.
fn truth(check: Check, site: &Site, around: &Around) -> Option<bool> {
    let is_in = |domain: Values, values: Values| match domain & values {
        0 => Some(false),
        both => (both == domain).then_some(true),
    };
    match check {
        Check::Own(values) => is_in(around[0], values),
        Check::Is(Mark::Robot, _) => None,
        Check::Is(..) => Some(check.holds(site)),
        Check::Count { among, values, counts } => {
            let answers = || (0..4).filter(|&side| among.has(side, site)).map(|side| is_in(around[1 + side], values));
            let least = answers().filter(|&answer| answer == Some(true)).count();
            let most = answers().filter(|&answer| answer != Some(false)).count();
            is_in((2 << most) - (1 << least), counts.into())
        }
    }
}

fn is_surely_broken(implication: &Implication, site: &Site, around: &Around) -> bool {
    implication.premises.iter().all(|&check| truth(check, site, around) == Some(true))
        && implication.conclusions.iter().any(|&check| truth(check, site, around) == Some(false))
}

fn is_surely_met(implication: &Implication, site: &Site, around: &Around) -> bool {
    implication.premises.iter().any(|&check| truth(check, site, around) == Some(false))
        || implication.conclusions.iter().all(|&check| truth(check, site, around) == Some(true))
}

impl Maze {
    /// Each domain that rules something out, with the cells that have it.
    pub(crate) fn domains(&self) -> Vec<(Values, Cells)> {
        let (task, mut sites) = (self.task(), Robot::new(self).sites());
        let kin = |colour| (0..=MAX_COLOUR).filter(move |&other| task.confuses(colour, other));
        let firsts = (0..=MAX_COLOUR).filter(|&colour| kin(colour).next() == Some(colour));
        let kinds: Vec<Values> = firsts.map(|colour| kin(colour).map(|other| only(other as i8)).sum()).collect();
        let any: Values = kinds.iter().sum();
        let (mut domains, mut has_shrunk) = ([any; 256], true);
        while std::mem::take(&mut has_shrunk) {
            for ((row, column), site) in &sites {
                let cell = |place: usize| {
                    (row * 16 + column).wrapping_add_signed(if place == 0 { 0 } else { OFFSETS[place - 1] })
                };
                for implication in task.statement().pass.iter().flat_map(|it| &it.implications) {
                    let seen = site.view.0;
                    let around: Around =
                        std::array::from_fn(
                            |place| if seen[place] < 0 { only(seen[place]) } else { domains[cell(place)] },
                        );
                    if is_surely_met(implication, site, &around) {
                        continue;
                    }
                    for place in (0..5).filter(|&place| seen[place] >= 0) {
                        for &kind in kinds.iter().filter(|&&kind| around[place] & kind != 0) {
                            let mut supposed = around;
                            supposed[place] = kind;
                            if is_surely_broken(implication, site, &supposed) {
                                domains[cell(place)] &= !kind;
                                has_shrunk = true;
                            }
                        }
                    }
                }
            }
            // Some facts spread away from the start, and others towards it.
            sites.reverse();
        }
        let mut cells: BTreeMap<Values, Cells> = BTreeMap::new();
        for cell in self.reachable().iter().filter(|&cell| domains[cell] != any) {
            let alike = cells.entry(domains[cell]).or_default();
            *alike = alike.with(cell, true);
        }
        cells.into_iter().collect()
    }
}
