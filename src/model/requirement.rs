//! What a task asks of each cell of the final grid.
//!
//! `own is 1, not goal => one of children is 1` is one implication with two premises. On a cell that is 1 and is
//! not the goal, it holds just if exactly one of the neighbours that are farther from the start is 1 too.

use super::view::{Values, View, only};

/// What a cell can be, whatever its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The robot began here.
    Start,
    Goal,
    /// The robot stopped here.
    Robot,
    /// The goal can be reached.
    Solvable,
}

/// Which neighbours are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    /// A bit for each side.
    Sides(u8),
    /// The free ones that are nearer to the start.
    Parents,
    Children,
}

/// A question about one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Own(Values),
    Is(Mark, bool),
    /// Bit `n` of `counts` is set if it will do that just `n` of those neighbours have one of the values.
    Count {
        among: Among,
        values: Values,
        counts: u8,
    },
}

/// All that a check can know of a cell.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub view: View,
    pub is_start: bool,
    pub is_goal: bool,
    pub has_robot: bool,
    pub is_solvable: bool,
    /// A bit for each side with a parent. The other free sides have children.
    pub parents: u8,
}

impl Among {
    pub fn has(self, side: usize, site: &Site) -> bool {
        match self {
            Among::Sides(sides) => sides >> side & 1 == 1,
            Among::Parents => site.parents >> side & 1 == 1,
            Among::Children => site.parents >> side & 1 == 0 && site.view.side(side) >= 0,
        }
    }
}

impl Check {
    pub fn holds(self, site: &Site) -> bool {
        match self {
            Check::Own(values) => values & only(site.view.own()) != 0,
            Check::Is(Mark::Start, wanted) => site.is_start == wanted,
            Check::Is(Mark::Goal, wanted) => site.is_goal == wanted,
            Check::Is(Mark::Robot, wanted) => site.has_robot == wanted,
            Check::Is(Mark::Solvable, wanted) => site.is_solvable == wanted,
            Check::Count { among, values, counts } => {
                let passing = (0..4).filter(|&side| among.has(side, site) && values & only(site.view.side(side)) != 0);
                counts >> passing.count() & 1 == 1
            }
        }
    }

    /// The values that it tells from the others.
    pub fn values(self) -> Option<Values> {
        match self {
            Check::Own(values) | Check::Count { values, .. } => Some(values),
            Check::Is(..) => None,
        }
    }
}

/// Where all the premises hold, so must all the conclusions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Implication {
    pub premises: Vec<Check>,
    pub conclusions: Vec<Check>,
}

/// One line of `pass` or `partial`. It has several implications if it uses `first`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub text: String,
    pub implications: Vec<Implication>,
}

impl Requirement {
    pub fn holds(&self, site: &Site) -> bool {
        let all = |checks: &[Check]| checks.iter().all(|check| check.holds(site));
        self.implications.iter().all(|it| !all(&it.premises) || all(&it.conclusions))
    }

    pub fn checks(&self) -> impl Iterator<Item = Check> + '_ {
        self.implications.iter().flat_map(|it| it.premises.iter().chain(&it.conclusions)).copied()
    }

    pub fn mentions(&self, mark: Mark) -> bool {
        self.checks().any(|check| matches!(check, Check::Is(other, _) if other == mark))
    }

    /// Whether the two colours are alike to it, on a cell and beside one.
    pub fn confuses(&self, one: i8, other: i8) -> bool {
        let both = only(one) | only(other);
        self.checks().filter_map(Check::values).all(|values| values & both == 0 || values & both == both)
    }

    /// The sites on which it fails, among those like `site` with one of the `options` in each of the five places of
    /// the view. Of the options that it confuses, only the first is tried.
    pub fn failures(&self, site: Site, options: &[Vec<i8>; 5]) -> Vec<Site> {
        let mut sites = vec![site];
        for (place, values) in options.iter().enumerate() {
            let is_new = |&at: &usize| !values[..at].iter().any(|&earlier| self.confuses(earlier, values[at]));
            let distinct: Vec<i8> = (0..values.len()).filter(is_new).map(|at| values[at]).collect();
            let mut longer = Vec::with_capacity(sites.len() * distinct.len());
            for site in sites {
                longer.extend(distinct.iter().map(|&value| Site { view: site.view.with(place, value), ..site }));
            }
            sites = longer;
        }
        sites.retain(|site| !self.holds(site));
        sites
    }
}
