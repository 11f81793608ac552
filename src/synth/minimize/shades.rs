//! A table's runs with each colour split by how it was written.
//!
//! A *shade* is a colour together with the action that went with it, whether that led onto a 0, and
//! perhaps the colour that it replaced. Strategies often use one colour both to break new ground and
//! to tidy up, and the step onto a 0 tells the two uses apart for few more shades.

use crate::model::{Action, Instruction, Maze, OFFSETS, Table, View};
use crate::synth::distil::each_plausible;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// Pairs of shades of which one must stay apart, unless the last pair is joined.
pub type Clash = (Vec<[u8; 2]>, Option<[u8; 2]>);

/// How finely colours are split.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    ByAction,
    ByActionAndOldColour,
}

impl Split {
    pub const ALL: [Split; 2] = [Split::ByAction, Split::ByActionAndOldColour];
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Split::ByAction => "splitting by action and merging",
            Split::ByActionAndOldColour => "splitting by action and old colour and merging",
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
}

impl Shade {
    /// The shortest name that covers none of `others`.
    fn name(&self, others: &[Shade]) -> String {
        let kin: Vec<&Shade> = others.iter().filter(|other| other.colour == self.colour).collect();
        let action = match self.action {
            _ if kin.is_empty() => return self.colour.to_string(),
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
        let over = self.replaced.filter(|_| by_old).map_or(String::new(), |old| format!(" over {old}"));
        let onto = match (by_target, self.onto_blank) {
            (false, _) => "",
            (true, true) => " onto 0",
            (true, false) => " onto paint",
        };
        format!("{}{over} with {}{onto}", self.colour, action.letter())
    }
}

fn packed(view: [u8; 5]) -> u64 {
    view.into_iter().rev().fold(0, |key, shade| key << 8 | u64::from(shade))
}

/// The runs so far, in shades. Shades 0, 1 and 2 are the edge, an obstacle and an unpainted cell.
pub struct Shaded<'a> {
    table: &'a Table,
    split: Split,
    pub shades: Vec<Shade>,
    /// By [`packed`] view: the shade that is written, and the action.
    entries: FxHashMap<u64, (u8, Action)>,
    /// The shades that are on the grid when a run ends, and so must keep their colour.
    pub lasting: BTreeSet<u8>,
}

impl<'a> Shaded<'a> {
    pub fn new(table: &'a Table, split: Split) -> Shaded<'a> {
        let shades = (-2..=0).map(|colour| Shade { colour, action: None, onto_blank: false, replaced: None }).collect();
        Shaded { table, split, shades, entries: FxHashMap::default(), lasting: BTreeSet::from([2]) }
    }

    /// Whether `colours` maps every shade so far, and keeps the walk and the final grids.
    pub fn allows(&self, colours: &[i8]) -> bool {
        let keeps = |&shade: &u8| colours[shade as usize] == self.shades[shade as usize].colour;
        colours.len() == self.shades.len() && self.lasting.iter().all(keeps) && self.clashes(colours).is_empty()
    }

    fn written(&self, view: [u8; 5]) -> Option<(Shade, Action)> {
        let plain = View(view.map(|shade| self.shades[shade as usize].colour));
        let Instruction { colour, action } = self.table.get(plain)?;
        let replaced = (self.split == Split::ByActionAndOldColour).then_some(plain.own());
        let onto_blank = action.side().is_some_and(|side| plain.side(side) == 0);
        Some((Shade { colour: colour as i8, action: Some(action), onto_blank, replaced }, action))
    }

    fn entries(&self) -> impl Iterator<Item = ([u8; 5], u8, Action)> {
        self.entries
            .iter()
            .map(|(key, &(shade, action))| (std::array::from_fn(|i| (key >> (8 * i)) as u8), shade, action))
    }

    #[cold]
    fn add(&mut self, view: [u8; 5]) -> Option<(u8, Action)> {
        let (shade, action) =
            self.written(view).filter(|(_, action)| action.side().is_none_or(|side| view[1 + side] >= 2))?;
        let place = self.shades.iter().position(|&other| other == shade);
        let number = u8::try_from(place.unwrap_or(self.shades.len())).ok()?;
        self.shades.extend(place.is_none().then_some(shade));
        self.entries.insert(packed(view), (number, action));
        Some((number, action))
    }

    /// `None` if the table fails the maze, or if there are more shades than a byte can number.
    pub fn run(&mut self, maze: &Maze) -> Option<()> {
        let (mut grid, mut at) = ([0u8; 288], 16);
        for r in 0..maze.height() {
            for c in 0..maze.width() {
                grid[16 + r * 16 + c] = 1 + u8::from(maze.is_free(r, c));
            }
        }
        for _ in 0..crate::sim::STEP_LIMIT {
            let view = [grid[at], grid[at - 1], grid[at + 16], grid[at + 1], grid[at - 16]];
            let (shade, action) = match self.entries.get(&packed(view)) {
                Some(&entry) => entry,
                None => self.add(view)?,
            };
            grid[at] = shade;
            at = at.wrapping_add_signed(action.side().map_or(0, |side| OFFSETS[side]));
            if action == Action::Stop {
                self.lasting.extend(grid.into_iter().filter(|&shade| shade > 2));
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
        for (view, shade, action) in self.entries() {
            let group = groups.entry(View(view.map(|shade| colours[shade as usize]))).or_default();
            let rivals = group
                .iter()
                .rev()
                .take(24)
                .filter(|other| other.2 != action || colours[other.1 as usize] != colours[shade as usize]);
            if let Some(other) =
                rivals.min_by_key(|other| (0..5).filter(|&place| other.0[place] != view[place]).count())
            {
                let apart: BTreeSet<[u8; 2]> = (0..5)
                    .filter(|&place| other.0[place] != view[place])
                    .map(|place| pair(other.0[place], view[place]))
                    .collect();
                clashes
                    .insert((apart.into_iter().collect::<Vec<_>>(), (other.2 == action).then(|| pair(other.1, shade))));
            }
            group.push((view, shade, action));
        }
        let mut clashes: Vec<_> = clashes.into_iter().collect();
        clashes.sort_by_key(|clash| (clash.0.len(), clash.1.is_some()));
        clashes
    }

    /// A line for each of the new `colours`, on the shades that it stands for.
    pub fn legend(&self, colours: &[i8]) -> Vec<String> {
        let mapped = || self.shades.iter().copied().zip(colours.iter().copied()).skip(2);
        let mut groups: BTreeMap<i8, BTreeSet<Shade>> = BTreeMap::new();
        for (shade, colour) in mapped() {
            groups.entry(colour).or_default().insert(shade);
        }
        let line = |(colour, shades): (i8, BTreeSet<Shade>)| {
            let others: Vec<Shade> = mapped().filter(|other| other.1 != colour).map(|other| other.0).collect();
            let mut named = BTreeSet::new();
            let names = shades.iter().map(|shade| shade.name(&others)).filter(|name| named.insert(name.clone()));
            format!("  {colour} stands for {}", names.collect::<Vec<_>>().join(", "))
        };
        groups.into_iter().map(line).collect()
    }

    /// The entries that the runs read, in the new colours.
    fn merged(&self, colours: &[i8]) -> impl Iterator<Item = (View, Instruction)> {
        self.entries().map(move |(view, shade, action)| {
            (
                View(view.map(|shade| colours[shade as usize])),
                Instruction { colour: colours[shade as usize] as u8, action },
            )
        })
    }

    /// The table in the new colours. A view that no run read takes the majority's answer among the
    /// plausible views that it could stand for.
    pub fn carried(&self, colours: &[i8]) -> Table {
        let image = |view: [u8; 5]| View(view.map(|shade| colours[shade as usize]));
        let numbers: FxHashMap<Shade, usize> = self.shades.iter().copied().zip(0..).collect();
        let mut votes: FxHashMap<View, (Instruction, u32)> = FxHashMap::default();
        each_plausible(self.entries().map(|entry| entry.0), |view| {
            let Some(it) = self
                .written(view)
                .and_then(|(shade, action)| Some(Instruction { colour: colours[*numbers.get(&shade)?] as u8, action }))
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
    fn a_step_onto_a_blank_makes_a_shade_of_its_own_and_the_legend_says_so() {
        let table = RuleFile::parse("rules", RULES).unwrap().list().table();
        let mut shaded = Shaded::new(&table, Split::ByAction);
        shaded.run(&Maze::new(2, 4, |_, _| true).unwrap()).unwrap();
        let same: Vec<i8> = shaded.shades.iter().map(|shade| shade.colour).collect();
        assert!(shaded.allows(&same));
        assert!(!shaded.allows(&same.iter().map(|&colour| colour.min(1)).collect::<Vec<_>>()));

        let moved = |shade: &Shade| if shade.colour == 2 && !shade.onto_blank { 4 } else { shade.colour };
        let legend = shaded.legend(&shaded.shades.iter().map(moved).collect::<Vec<_>>());
        assert_eq!(legend[2], "  2 stands for 2 with S, 2 with E onto 0");
        assert_eq!(legend[4], "  4 stands for 2 with E onto paint");
    }
}
