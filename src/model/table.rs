use super::{EDGE, Instruction, MAX_COLOUR, View};
use std::fmt;

/// A dense numbering of the views up to some colour: five digits, each a cell's value plus two.
///
/// Only a few radices are used, so that the simulator can be compiled once for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Space(usize);

/// Above every radix if `value` is out of range.
#[inline(always)]
fn digit(value: i8) -> usize {
    value.wrapping_sub(EDGE) as u8 as usize
}

impl Space {
    pub fn holding(colour: u8) -> Space {
        Space([8, 9, 12, 16].into_iter().find(|&radix| colour as usize + 3 <= radix).unwrap_or(22))
    }

    pub fn radix(self) -> usize {
        self.0
    }

    pub fn size(self) -> usize {
        self.0.pow(5)
    }

    #[inline(always)]
    fn contains(self, view: View) -> bool {
        let [own, w, s, e, n] = view.0;
        digit(own).max(digit(w)).max(digit(s)).max(digit(e)).max(digit(n)) < self.0
    }

    #[inline(always)]
    pub fn index(self, view: View) -> usize {
        let [own, w, s, e, n] = view.0;
        (((digit(own) * self.0 + digit(w)) * self.0 + digit(s)) * self.0 + digit(e)) * self.0 + digit(n)
    }

    pub fn view(self, index: usize) -> View {
        let (mut rest, mut view) = (index as u32, [0; 5]);
        for value in view.iter_mut().rev() {
            *value = (rest % self.0 as u32) as i8 - 2;
            rest /= self.0 as u32;
        }
        View(view)
    }
}

/// A hash (FNV-1a) that is the same on every machine and in every release.
pub fn fingerprint(bytes: impl IntoIterator<Item = u8>) -> String {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix))
}

/// A Pulibot program: a partial map from views to instructions.
#[derive(Clone)]
pub struct Table {
    space: Space,
    slots: Vec<Option<Instruction>>,
}

impl Default for Table {
    fn default() -> Table {
        Table::in_space(Space::holding(0))
    }
}

impl Table {
    pub(crate) fn in_space(space: Space) -> Table {
        Table { space, slots: vec![None; space.size()] }
    }

    /// The table that gives `answer` on every view from a free cell with colours up to `top`.
    pub(crate) fn from_fn(top: u8, mut answer: impl FnMut(View) -> Option<Instruction>) -> Table {
        let mut table = Table::in_space(Space::holding(top));
        for view in View::all(top) {
            table.set(view, answer(view));
        }
        table
    }

    /// The instruction for `view`, if there is one.
    #[inline]
    pub fn get(&self, view: View) -> Option<Instruction> {
        self.space.contains(view).then(|| self.slots[self.space.index(view)]).flatten()
    }

    /// Sets or removes an entry.
    ///
    /// # Panics
    /// If a value of the view is outside −2..=19, or the colour is above 19.
    pub fn set(&mut self, view: View, instruction: Option<Instruction>) {
        assert!(instruction.is_none_or(|it| it.colour <= MAX_COLOUR), "colour out of range");
        if !self.space.contains(view) {
            let space = Space::holding(view.highest().max(0) as u8);
            assert!(space.contains(view), "view out of range");
            let mut wider = Table::in_space(space);
            for (view, it) in self.entries() {
                wider.set(view, Some(it));
            }
            *self = wider;
        }
        self.slots[self.space.index(view)] = instruction;
    }

    /// The entries, in ascending order of view.
    pub fn entries(&self) -> impl Iterator<Item = (View, Instruction)> + '_ {
        let slots = self.slots.iter().enumerate();
        slots.filter_map(|(index, slot)| slot.map(|it| (self.space.view(index), it)))
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.slots.iter().flatten().count()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.slots.iter().all(Option::is_none)
    }

    /// Whether the two answer alike on every view that can occur in either's runs.
    pub(crate) fn agrees_with(&self, other: &Table) -> bool {
        self.z_star() == other.z_star()
            && View::all(self.z_star()).all(|view| !view.can_occur() || self.get(view) == other.get(view))
    }

    pub(crate) fn fingerprint(&self) -> String {
        let bytes =
            |(view, it): (View, Instruction)| view.0.map(|v| v as u8).into_iter().chain([it.colour, it.action as u8]);
        fingerprint(self.entries().flat_map(bytes))
    }

    /// Z\*: the highest colour that any entry writes, reached or not.
    pub fn z_star(&self) -> u8 {
        self.slots.iter().flatten().map(|it| it.colour).max().unwrap_or(0)
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Table) -> bool {
        self.entries().eq(other.entries())
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Table({} entries, Z* = {})", self.len(), self.z_star())
    }
}

impl FromIterator<(View, Instruction)> for Table {
    fn from_iter<I: IntoIterator<Item = (View, Instruction)>>(entries: I) -> Table {
        let mut table = Table::default();
        for (view, it) in entries {
            table.set(view, Some(it));
        }
        table
    }
}
