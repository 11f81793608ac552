//! A table's runs with each colour split by how it was written.
//!
//! A *part* is a colour together with the action that went with it, whether that led onto a 0, and
//! perhaps the colour that it replaced. Strategies often use one colour both to break new ground and
//! to tidy up, and the step onto a 0 tells the two uses apart for few more parts.

use crate::control::Control;
use crate::model::{Action, Instruction, Maze, OFFSETS, Table, Task, View};
use crate::propose::distil::each_plausible;
use crate::rules::Palette;
use crate::sim::{Outcome, Runner};
use crate::sorting::Sort;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// Pairs of parts of which one must stay apart, unless the last pair is joined.
pub type Clash = (Vec<[u8; 2]>, Option<[u8; 2]>);

/// How finely colours are split.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    Action,
    ActionAndOldColour,
    /// Also by the colour of the cell that the robot moved to, and by whether that was a corner.
    WholeStep,
}

impl Split {
    pub const ALL: [Split; 3] = [Split::Action, Split::ActionAndOldColour, Split::WholeStep];
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Split::Action => "splitting by action and merging",
            Split::ActionAndOldColour => "splitting by action and old colour and merging",
            Split::WholeStep => "splitting by action, old colour, next cell and corner, and merging",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shade {
    pub colour: i8,
    /// `None` for what the maze begins with.
    action: Option<Action>,
    onto_blank: bool,
    replaced: Option<i8>,
    /// What the next cell held, and whether this one is the start or the goal.
    around: Option<(i8, bool)>,
}

impl Shade {
    /// The shortest name that covers none of `others`.
    fn name(&self, others: &[Shade], palette: &Palette) -> String {
        let kin: Vec<&Shade> = others.iter().filter(|other| other.colour == self.colour).collect();
        let action = match self.action {
            _ if kin.is_empty() => return palette.name_of(self.colour),
            None => return "0 (never painted)".into(),
            Some(action) => action,
        };
        let suffices = |&(by_target, by_old): &(bool, bool)| {
            kin.iter().all(|other| {
                other.action != self.action
                    || by_target && other.onto_blank != self.onto_blank
                    || by_old && other.replaced != self.replaced
            })
        };
        let (by_target, by_old) =
            [(false, false), (true, false), (false, true)].into_iter().find(suffices).unwrap_or((true, true));
        let over =
            self.replaced.filter(|_| by_old).map_or(String::new(), |old| format!(" over {}", palette.name_of(old)));
        let onto = match (by_target, self.onto_blank) {
            (false, _) => "",
            (true, true) => " onto 0",
            (true, false) => " onto paint",
        };
        let alike = |other: &&Shade| {
            (other.action, other.replaced, other.onto_blank) == (self.action, self.replaced, self.onto_blank)
        };
        let onto = match self.around.filter(|_| kin.iter().any(alike)) {
            Some((next, corner)) => {
                format!(" onto {}{}", palette.name_of(next), if corner { " in a corner" } else { "" })
            }
            None => onto.into(),
        };
        format!("{}{over} with {}{onto}", palette.name_of(self.colour), action.letter())
    }
}

fn packed(view: [u8; 5]) -> u64 {
    view.into_iter().rev().fold(0, |key, part| key << 8 | u64::from(part))
}

/// The runs so far, in parts. Parts 0, 1 and 2 are the edge, an obstacle and an unpainted cell.
pub struct SplitRuns {
    table: Table,
    split: Split,
    pub parts: Vec<Shade>,
    /// By [`packed`] view: the part that is written, and the action.
    entries: FxHashMap<u64, (u8, Action)>,
    /// The parts that are on the grid when a run ends, and so must keep their colour.
    pub lasting: BTreeSet<u8>,
    /// With `Partial`, a lasting part that is not on the path may take any colour but 1.
    pub tolerated: Outcome,
    pub task: Task,
}

impl SplitRuns {
    pub fn new(table: &Table, split: Split) -> SplitRuns {
        let parts = (-2..=0)
            .map(|colour| Shade { colour, action: None, onto_blank: false, replaced: None, around: None })
            .collect();
        SplitRuns {
            table: table.clone(),
            split,
            parts,
            entries: FxHashMap::default(),
            lasting: BTreeSet::from([2]),
            tolerated: Outcome::Pass,
            task: Task::CONTEST,
        }
    }

    /// Whether `colours` maps every part so far, and keeps the walk and the final grids.
    pub fn allows(&self, colours: &[i8]) -> bool {
        let keeps = |&part: &u8| self.may_last(part, colours[part as usize]);
        colours.len() == self.parts.len() && self.lasting.iter().all(keeps) && self.clashes(colours).is_empty()
    }

    /// Whether a run may end with `part` in this `colour`.
    pub fn may_last(&self, part: u8, colour: i8) -> bool {
        let old = self.parts[part as usize];
        colour == old.colour
            || old.action.is_some() && self.task.confuses(old.colour as u8, colour as u8)
            || self.tolerated == Outcome::Partial && old.action.is_some() && old.colour != 1 && colour != 1
    }

    pub fn original_passes(&self, maze: &Maze, control: &Control) -> bool {
        Runner::new(self.table.z_star(), control).run(maze, |view| self.table.get(view)).outcome <= self.tolerated
    }

    fn written(&self, view: [u8; 5]) -> Option<(Shade, Action)> {
        let plain = View(view.map(|part| self.parts[part as usize].colour));
        let Instruction { colour, action } = self.table.get(plain)?;
        let replaced = (self.split != Split::Action).then_some(plain.own());
        let next = action.side().map_or(plain.own(), |side| plain.side(side));
        let around = (self.split == Split::WholeStep).then_some((next, plain.is_start() || plain.is_goal()));
        let onto_blank = action.side().is_some_and(|side| plain.side(side) == 0);
        Some((Shade { colour: colour as i8, action: Some(action), onto_blank, replaced, around }, action))
    }

    fn entries(&self) -> impl Iterator<Item = ([u8; 5], u8, Action)> {
        self.entries
            .iter()
            .map(|(key, &(part, action))| (std::array::from_fn(|i| (key >> (8 * i)) as u8), part, action))
    }

    #[cold]
    fn add(&mut self, view: [u8; 5]) -> Option<(u8, Action)> {
        let (part, action) =
            self.written(view).filter(|(_, action)| action.side().is_none_or(|side| view[1 + side] >= 2))?;
        let place = self.parts.iter().position(|&other| other == part);
        let number = u8::try_from(place.unwrap_or(self.parts.len())).ok()?;
        self.parts.extend(place.is_none().then_some(part));
        self.entries.insert(packed(view), (number, action));
        Some((number, action))
    }

    /// `None` if the table fails the maze, or if there are more parts than a byte can number.
    pub fn run(&mut self, maze: &Maze) -> Option<()> {
        let (mut grid, mut at) = ([0u8; 288], 16 + maze.start());
        for r in 0..maze.height() {
            for c in 0..maze.width() {
                grid[16 + r * 16 + c] = 1 + u8::from(maze.is_free(r, c));
            }
        }
        for _ in 0..maze.task().max_steps() {
            let view = [grid[at], grid[at - 1], grid[at + 16], grid[at + 1], grid[at - 16]];
            let (part, action) = match self.entries.get(&packed(view)) {
                Some(&entry) => entry,
                None => self.add(view)?,
            };
            grid[at] = part;
            at = at.wrapping_add_signed(action.side().map_or(0, |side| OFFSETS[side]));
            if action == Action::Stop {
                self.lasting.extend(grid.into_iter().filter(|&part| part > 2));
                return Some(());
            }
        }
        None
    }

    /// The views that `colours` makes equal though their instructions differ, the most alike first.
    pub fn clashes(&self, colours: &[i8]) -> Vec<Clash> {
        let mut groups: FxHashMap<View, Vec<([u8; 5], u8, Action)>> = FxHashMap::default();
        let mut clashes = FxHashSet::default();
        let pair = |a: u8, b: u8| [a.min(b), a.max(b)];
        for (view, part, action) in self.entries() {
            let group = groups.entry(View(view.map(|part| colours[part as usize]))).or_default();
            let rivals = group
                .iter()
                .rev()
                .take(24)
                .filter(|other| other.2 != action || colours[other.1 as usize] != colours[part as usize]);
            if let Some(other) =
                rivals.min_by_key(|other| (0..5).filter(|&place| other.0[place] != view[place]).count())
            {
                let apart: BTreeSet<[u8; 2]> = (0..5)
                    .filter(|&place| other.0[place] != view[place])
                    .map(|place| pair(other.0[place], view[place]))
                    .collect();
                clashes
                    .insert((apart.into_iter().collect::<Vec<_>>(), (other.2 == action).then(|| pair(other.1, part))));
            }
            group.push((view, part, action));
        }
        let mut clashes: Vec<_> = clashes.into_iter().collect();
        clashes.order_by_key(|clash| (clash.0.len(), clash.1.is_some()));
        clashes
    }

    /// A line for each of the new `colours`, on the parts that it stands for.
    pub fn legend(&self, colours: &[i8], palette: &Palette) -> Vec<String> {
        let mapped = || self.parts.iter().copied().zip(colours.iter().copied()).skip(2);
        let mut groups: BTreeMap<i8, BTreeSet<Shade>> = BTreeMap::new();
        for (part, colour) in mapped() {
            groups.entry(colour).or_default().insert(part);
        }
        let line = |(colour, parts): (i8, BTreeSet<Shade>)| {
            let others: Vec<Shade> = mapped().filter(|other| other.1 != colour).map(|other| other.0).collect();
            let mut named = BTreeSet::new();
            let names = parts.iter().map(|part| part.name(&others, palette)).filter(|name| named.insert(name.clone()));
            format!("  {colour} stands for {}", names.collect::<Vec<_>>().join(", "))
        };
        groups.into_iter().map(line).collect()
    }

    /// The entries that the runs read, in the new colours.
    fn merged(&self, colours: &[i8]) -> impl Iterator<Item = (View, Instruction)> {
        self.entries().map(move |(view, part, action)| {
            (
                View(view.map(|part| colours[part as usize])),
                Instruction { colour: colours[part as usize] as u8, action },
            )
        })
    }

    /// The table in the new colours. A view that no run read takes the majority's answer among the
    /// plausible views that it could stand for.
    pub fn carried(&self, colours: &[i8]) -> Table {
        let image = |view: [u8; 5]| View(view.map(|part| colours[part as usize]));
        let numbers: FxHashMap<Shade, usize> = self.parts.iter().copied().zip(0..).collect();
        let mut votes: FxHashMap<View, (Instruction, u32)> = FxHashMap::default();
        each_plausible(self.entries().map(|entry| entry.0), |view| {
            let Some(it) = self
                .written(view)
                .and_then(|(part, action)| Some(Instruction { colour: colours[*numbers.get(&part)?] as u8, action }))
            else {
                return;
            };
            let (leader, lead) = votes.entry(image(view)).or_insert((it, 0));
            (*leader, *lead) = if *lead == 0 || *leader == it { (it, *lead + 1) } else { (*leader, *lead - 1) };
        });
        votes.into_iter().map(|(view, vote)| (view, vote.0)).chain(self.merged(colours)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::RuleFile;

    /// Goes east in 2 and comes back in 1. On the way out it first steps back from each new cell.
    const RULES: &str = "0, start -> 2, go E\n0, not goal, N is edge -> 3, go W\n2, E is 3 -> 2, go E\n\
        3, E is 0 -> 2, go E\n3 -> 2, go S\nstart -> 1, stop\nfirst NW is 2 -> 1, go it\n";

    #[test]
    fn a_step_onto_a_blank_makes_a_part_of_its_own_and_the_legend_says_so() {
        let table = RuleFile::parse("rules", RULES).unwrap().list().table();
        let mut runs = SplitRuns::new(&table, Split::Action);
        runs.run(&Maze::new(2, 4, |_, _| true).unwrap()).unwrap();
        let same: Vec<i8> = runs.parts.iter().map(|part| part.colour).collect();
        assert!(runs.allows(&same));
        assert!(!runs.allows(&same.iter().map(|&colour| colour.min(1)).collect::<Vec<_>>()));

        let moved = |part: &Shade| if part.colour == 2 && !part.onto_blank { 4 } else { part.colour };
        let legend = runs.legend(&runs.parts.iter().map(moved).collect::<Vec<_>>(), &Palette::default());
        assert_eq!(legend[2], "  2 stands for 2 with S, 2 with E onto 0");
        assert_eq!(legend[4], "  4 stands for 2 with E onto paint");
    }
}
