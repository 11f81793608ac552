//! Rules as text that [`super::parse`] reads back.

use super::palette::{ANY, FREE, Palette, Values, arrow_values, members, only};
use super::rule::{Act, Condition, Head, Order, Paint, Rule, RuleList, Test, Way};
use crate::model::{MAX_COLOUR, SIDE_NAMES};
use std::fmt;

pub const TURNS: [&str; 4] = ["ahead", "left", "back", "right"];

impl fmt::Display for Way {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Way::Fixed(turns) => write!(f, "{}", SIDE_NAMES[turns as usize % 4]),
            Way::Own(turns) => f.write_str(TURNS[turns as usize % 4]),
            Way::It(0) => f.write_str("it"),
            Way::It(turns) => write!(f, "it.{}", TURNS[turns as usize % 4]),
        }
    }
}

impl fmt::Display for Act {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Act::Stay => f.write_str("stay"),
            Act::Stop => f.write_str("stop"),
            Act::Go(way) => write!(f, "go {way}"),
        }
    }
}

pub fn order_text(order: Order) -> String {
    let mut ways: Vec<String> = order.iter().map(Way::to_string).collect();
    ways.dedup();
    ways.join(if order.iter().all(|way| matches!(way, Way::Fixed(_))) { "" } else { " " })
}

impl Palette {
    fn words(&self, mut values: Values) -> Vec<String> {
        let mut words = Vec::new();
        while let Some((name, set)) = self
            .named()
            .filter(|set| set.1.count_ones() > 1 && set.1 & !values == 0)
            .max_by_key(|set| set.1.count_ones())
        {
            words.push(name.to_string());
            values &= !set;
        }
        let rest: Vec<i8> = members(values).collect();
        let plain = |value: i8| self.name_of(value) == value.to_string();
        for run in rest.chunk_by(|&a, &b| a + 1 == b && plain(a) && plain(b)) {
            match run {
                [low, _, .., high] => words.push(format!("{low}..{high}")),
                _ => words.extend(run.iter().map(|&value| self.name_of(value))),
            }
        }
        words
    }

    pub fn test_text(&self, test: Test) -> String {
        let mut words = self.words(test.values);
        for (name, arrows) in &self.families {
            let suffixes = [("in", test.inward), ("out", test.outward)].into_iter();
            words.extend(
                suffixes
                    .filter(|suffix| suffix.1 & arrow_values(*arrows) != 0)
                    .map(|suffix| format!("{name}.{}", suffix.0)),
            );
        }
        words.extend((0..16).filter(|place| test.related >> place & 1 == 1).map(|place| self.relation_text(place)));
        if words.is_empty() {
            return self.test_text(Test { values: ANY, ..test.not() });
        }
        format!("{}{}", if test.negated { "not " } else { "" }, words.join("|"))
    }

    pub fn condition_text(&self, condition: &Condition) -> String {
        match *condition {
            Condition::Own(values) if values & FREE == FREE => "any".into(),
            Condition::Own(values) if values & only(MAX_COLOUR as i8) != 0 && values.count_ones() > 1 => {
                format!("own is {}", self.test_text(Test::of(FREE & !values).not()))
            }
            Condition::Own(values) => format!("own is {}", self.test_text(Test::of(values))),
            Condition::Start(wanted) => if wanted { "start" } else { "not start" }.into(),
            Condition::Goal(wanted) => if wanted { "goal" } else { "not goal" }.into(),
            Condition::Side(way, test) => format!("{way} is {}", self.test_text(test)),
            Condition::First(order, test) => format!("first {} is {}", order_text(order), self.test_text(test)),
            Condition::Count(amount, 15, test) => format!("{} is {}", amount.word(), self.test_text(test)),
            Condition::Count(amount, sides, test) => {
                let letters: String =
                    (0..4).filter(|side| sides >> side & 1 == 1).map(|side| SIDE_NAMES[side]).collect();
                format!("{} of {letters} is {}", amount.word(), self.test_text(test))
            }
        }
    }

    pub fn paint_text(&self, paint: Paint) -> String {
        match paint {
            Paint::Keep => "keep".into(),
            Paint::Relative(relation, _) => format!("paint {}", self.relation_text(relation as usize)),
            Paint::Colour(colour) => format!("paint {}", self.name_of(colour as i8)),
            Paint::Arrow(arrows, way) => {
                let family = self.families.iter().find(|family| family.1 == arrows);
                format!("paint {}.{way}", family.map_or("arrow", |family| &family.0))
            }
        }
    }

    pub fn head_text(&self, head: Head) -> String {
        head.map_or("undefined".into(), |(paint, act)| format!("{}, {act}", self.paint_text(paint)))
    }

    pub fn conditions_text(&self, conditions: &[Condition]) -> String {
        let texts: Vec<String> = conditions.iter().map(|condition| self.condition_text(condition)).collect();
        if texts.is_empty() { "any".into() } else { texts.join(", ") }
    }

    pub fn rule_text(&self, rule: &Rule) -> String {
        format!("{} -> {}", self.conditions_text(&rule.conditions), self.head_text(rule.head))
    }
}

/// The declarations, a line each.
impl fmt::Display for Palette {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (name, values) in &self.names {
            let keyword = if values.count_ones() == 1 && values & FREE != 0 { "colour" } else { "set" };
            writeln!(f, "{keyword} {name} = {}", Palette::default().words(*values).join("|"))?;
        }
        for (name, labels) in &self.cycles {
            writeln!(f, "cycle {name} = {}", labels.iter().map(u8::to_string).collect::<Vec<_>>().join(" "))?;
        }
        self.families.iter().try_for_each(|(name, [w, s, e, n])| writeln!(f, "arrows {name} = {w} {s} {e} {n}"))
    }
}

impl fmt::Display for RuleList {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.palette != Palette::default() {
            writeln!(f, "{}", self.palette)?;
        }
        let conditions: Vec<String> =
            self.rules.iter().map(|rule| self.palette.conditions_text(&rule.conditions)).collect();
        let width = conditions.iter().map(String::len).filter(|&width| width <= 72).max().unwrap_or(0);
        conditions
            .iter()
            .zip(&self.rules)
            .try_for_each(|(text, rule)| writeln!(f, "{text:width$} -> {}", self.palette.head_text(rule.head)))
    }
}
