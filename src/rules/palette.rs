//! Sets of cell values, and the names that a rule file gives them.

use crate::model::{Action, EDGE, Instruction, MAX_COLOUR, SIDE_NAMES, View, WALL};

pub(crate) use crate::model::{Values, only};
pub const ANY: Values = (1 << (MAX_COLOUR + 3)) - 1;
pub const FREE: Values = ANY & !3;

/// The values from −2 to `top`.
pub const fn up_to(top: u8) -> Values {
    (only(top as i8) << 1) - 1
}

pub fn members(values: Values) -> impl Iterator<Item = i8> {
    (EDGE..=MAX_COLOUR as i8).filter(move |&value| values & only(value) != 0)
}

/// Four colours that point W, S, E and N.
pub type Arrows = [u8; 4];

pub fn values_of(colours: &[u8]) -> Values {
    colours.iter().fold(0, |values, &colour| values | only(colour as i8))
}

pub fn arrow_values(arrows: Arrows) -> Values {
    values_of(&arrows)
}

/// What a label can be to the own one. Bit `i` of a set of relations stands for word `i`.
pub const RELATIONS: [&str; 3] = ["same", "next", "previous"];

/// An amendment may also name the label that has such a place in one of the first few cycles, as in
/// `label5.next`. That relation's number is `3 * (1 + cycle)` higher.
pub const NAMED_CYCLES: usize = 4;
const ALL_RELATIONS: usize = 3 * (1 + NAMED_CYCLES);

/// The names of colours, arrows, cycles and sets. A colour points in at most one direction, and is
/// in at most one cycle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Palette {
    pub names: Vec<(String, Values)>,
    pub families: Vec<(String, Arrows)>,
    pub cycles: Vec<(String, Vec<u8>)>,
    /// For each side, the colours that point to it.
    pointing: [Values; 4],
    /// For each colour of a cycle, its [`RELATIONS`]; then those of its twin in each named cycle.
    relatives: Vec<[Values; ALL_RELATIONS]>,
}

impl Palette {
    /// A palette that calls its families `arrow`, `arrow2` and so on.
    pub fn of_arrows(families: &[Arrows]) -> Palette {
        let mut palette = Palette::default();
        for (i, &arrows) in families.iter().enumerate() {
            palette.add_arrows(if i == 0 { "arrow".into() } else { format!("arrow{}", i + 1) }, arrows);
        }
        palette
    }

    /// The same, unless it has only names that [`Palette::of_arrows`] made up.
    pub fn named_only(self) -> Palette {
        if self.names.is_empty() && self.families == Palette::of_arrows(&self.arrows().collect::<Vec<_>>()).families {
            Palette::default()
        } else {
            self
        }
    }

    pub fn add_arrows(&mut self, name: String, arrows: Arrows) {
        for (pointing, colour) in self.pointing.iter_mut().zip(arrows) {
            *pointing |= only(colour as i8);
        }
        self.families.push((name, arrows));
    }

    pub fn add_cycle(&mut self, name: String, labels: Vec<u8>) {
        self.cycles.push((name, labels));
        self.relatives.resize(MAX_COLOUR as usize + 1, [0; ALL_RELATIONS]);
        for (_, own) in &self.cycles {
            let named = self.cycles.iter().take(NAMED_CYCLES).map(|(_, labels)| labels);
            for (group, labels) in [own].into_iter().chain(named).enumerate() {
                for (place, &label) in own.iter().enumerate() {
                    let relatives =
                        [0, 1, labels.len() - 1].map(|steps| only(labels[(place + steps) % labels.len()] as i8));
                    self.relatives[label as usize][3 * group..3 * group + 3].copy_from_slice(&relatives);
                }
            }
        }
    }

    /// The labels that stand in one of `relations` to `own`; none if it is in no cycle.
    #[inline]
    pub fn related(&self, own: i8, mut relations: u16) -> Values {
        let Some(relatives) = self.relatives.get(own as usize) else { return 0 };
        let mut labels = 0;
        while relations != 0 {
            labels |= relatives.get(relations.trailing_zeros() as usize).copied().unwrap_or(0);
            relations &= relations - 1;
        }
        labels
    }

    pub fn relation_text(&self, relation: usize) -> String {
        match (relation / 3).checked_sub(1).and_then(|cycle| self.cycles.get(cycle)) {
            Some((name, _)) => format!("{name}.{}", RELATIONS[relation % 3]),
            None => RELATIONS[relation % 3].into(),
        }
    }

    /// The highest colour of any cycle.
    pub fn highest_label(&self) -> Option<u8> {
        self.cycles.iter().flat_map(|cycle| cycle.1.iter().copied()).max()
    }

    pub fn pointing(&self, side: usize) -> Values {
        self.pointing[side % 4]
    }

    pub fn direction(&self, value: i8) -> Option<usize> {
        (0..4).find(|&side| self.pointing[side] & only(value) != 0)
    }

    pub fn arrows(&self) -> impl Iterator<Item = Arrows> + '_ {
        self.families.iter().map(|family| family.1)
    }

    /// `value`, or if it is an arrow that points to side `i`, the one of its family that points to `sides[i]`.
    fn carried(&self, value: i8, sides: [usize; 4]) -> i8 {
        let within = |arrows: Arrows| Some(arrows[sides[arrows.iter().position(|&arrow| arrow as i8 == value)?]] as i8);
        self.arrows().find_map(within).unwrap_or(value)
    }

    /// `view` turned or mirrored so that each side `i` comes to `sides[i]`, with the arrows in it.
    pub fn image(&self, view: View, sides: [usize; 4]) -> View {
        let mut image = view.with(0, self.carried(view.own(), sides));
        for (side, there) in sides.into_iter().enumerate() {
            image.0[1 + there] = self.carried(view.side(side), sides);
        }
        image
    }

    /// The instruction for a view, of which the [`Palette::image`] under `sides` has `answer`.
    pub fn carried_back(&self, answer: Instruction, sides: [usize; 4]) -> Instruction {
        let mut back = [0; 4];
        for (side, there) in sides.into_iter().enumerate() {
            back[there] = side;
        }
        Instruction {
            colour: self.carried(answer.colour as i8, back) as u8,
            action: answer.action.side().map_or(answer.action, |side| Action::toward(back[side])),
        }
    }

    pub fn family(&self, name: &str) -> Option<Arrows> {
        let alike = || self.families.iter().find(|family| family.0.eq_ignore_ascii_case(name));
        self.families.iter().find(|family| family.0 == name).or_else(alike).map(|family| family.1)
    }

    /// Every set that has a name, the language's own included.
    pub fn named(&self) -> impl Iterator<Item = (&str, Values)> {
        let own = [("any", ANY), ("free", FREE), ("blocked", ANY & !FREE), ("edge", only(EDGE)), ("wall", only(WALL))];
        let families = self.families.iter().map(|(name, arrows)| (name.as_str(), arrow_values(*arrows)));
        let cycles = self.cycles.iter().map(|(name, labels)| (name.as_str(), values_of(labels)));
        own.into_iter()
            .chain(families)
            .chain(cycles)
            .chain(self.names.iter().map(|(name, values)| (name.as_str(), *values)))
    }

    pub fn name_of(&self, value: i8) -> String {
        let named = self.named().find(|set| set.1 == only(value)).map(|set| set.0.to_string());
        let pointing = |(name, arrows): &(String, Arrows)| {
            Some(format!("{name}.{}", SIDE_NAMES[arrows.iter().position(|&c| c as i8 == value)?]))
        };
        named.or_else(|| self.families.iter().find_map(pointing)).unwrap_or_else(|| value.to_string())
    }
}
