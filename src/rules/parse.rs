//! The grammar of declarations and of the parts of a rule. Errors are causes, without a line.

use super::palette::{ANY, FREE, Palette, RELATIONS, Values, arrow_values, members, only, up_to, values_of};
use super::print::TURNS;
use super::rule::{Act, Amount, Condition, Paint, Test, Way, order};
use crate::error::quote;
use crate::model::{EDGE, MAX_COLOUR, SIDE_NAMES};

pub type Parsed<T> = Result<T, String>;

const RESERVED: &str = "ahead any arrows at-most-one back blocked color colour edge first free go goal is it keep left locked many no none not of one own paint right set some start stay stop undefined wall";

fn side(letter: char) -> Option<u8> {
    SIDE_NAMES.iter().position(|name| name.eq_ignore_ascii_case(&letter)).map(|side| side as u8)
}

fn way(word: &str) -> Parsed<Way> {
    let lower = word.to_ascii_lowercase();
    let turns = |word: &str| TURNS.iter().position(|&turn| turn == word).map(|turns| turns as u8);
    let way = match (lower.parse::<char>(), lower.strip_prefix("it.")) {
        (Ok(letter), _) => side(letter).map(Way::Fixed),
        (_, Some(turn)) => turns(turn).map(Way::It),
        _ if lower == "it" => Some(Way::It(0)),
        _ => turns(&lower).map(Way::Own),
    };
    way.ok_or_else(|| format!("{} is not a way: expected W, S, E, N, it, ahead, left, back or right", quote(word)))
}

/// Ways separated by spaces; compass letters may be run together.
fn ways(words: &[&str]) -> Parsed<Vec<Way>> {
    let mut ways = Vec::new();
    for word in words {
        match word.chars().map(side).collect::<Option<Vec<u8>>>() {
            Some(sides) => ways.extend(sides.into_iter().map(Way::Fixed)),
            None => ways.push(way(word)?),
        }
    }
    if (1..=4).contains(&ways.len()) { Ok(ways) } else { Err("expected one to four ways, as in WSEN".into()) }
}

fn number(word: &str) -> Option<Parsed<i8>> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    let in_range = word.parse().ok().filter(|value| (EDGE..=MAX_COLOUR as i8).contains(value));
    (!digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()))
        .then(|| in_range.ok_or_else(|| format!("{} is out of range: cells read -2 to 19", quote(word))))
}

/// The text after `keyword`, if it starts with that word in any case.
pub fn after<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let (word, rest) = text.trim().split_once(char::is_whitespace)?;
    word.eq_ignore_ascii_case(keyword).then(|| rest.trim())
}

fn relation(word: &str) -> Option<usize> {
    RELATIONS.iter().position(|relation| relation.eq_ignore_ascii_case(word))
}

impl Palette {
    fn member(&self, word: &str) -> Parsed<Test> {
        if let Some(place) = relation(word).filter(|_| !self.cycles.is_empty()) {
            return Ok(Test::relation(place));
        }
        if let Some(value) = number(word) {
            return Ok(Test::of(only(value?)));
        }
        if let Some((Some(low), Some(high))) = word.split_once("..").map(|(low, high)| (number(low), number(high))) {
            let values = (low?..=high?).fold(0, |values, value| values | only(value));
            return if values == 0 { Err(format!("the range {} is empty", quote(word))) } else { Ok(Test::of(values)) };
        }
        if let Some((arrows, suffix)) =
            word.split_once('.').and_then(|(name, suffix)| Some((self.family(name)?, suffix)))
        {
            return match (suffix.to_ascii_lowercase().as_str(), way(suffix)) {
                ("in", _) => Ok(Test { inward: arrow_values(arrows), ..Test::default() }),
                ("out", _) => Ok(Test { outward: arrow_values(arrows), ..Test::default() }),
                (_, Ok(Way::Fixed(side))) => Ok(Test::of(only(arrows[side as usize] as i8))),
                _ => Err(format!("{} cannot be tested: after the dot comes in, out, W, S, E or N", quote(word))),
            };
        }
        let alike = || self.named().find(|set| set.0.eq_ignore_ascii_case(word));
        let named =
            self.named().find(|set| set.0 == word).or_else(alike).map(|set| set.1).or((word == "*").then_some(ANY));
        named.map(Test::of).ok_or_else(|| match word {
            "" => "a colour or a set is missing".into(),
            _ if relation(word).is_some() => format!("{} needs a cycle, as in `cycle label = 2 3 4`", quote(word)),
            _ => format!("{} is not a colour or a set; declare names first, as in `colour path = 1`", quote(word)),
        })
    }

    fn test(&self, text: &str) -> Parsed<Test> {
        let negated = after(text, "not");
        let start = Test { negated: negated.is_some(), ..Test::default() };
        negated.unwrap_or(text).split('|').try_fold(start, |test, word| Ok(test.or(self.member(word.trim())?)))
    }

    fn values(&self, text: &str) -> Parsed<Values> {
        match self.test(text)? {
            test if test.is_plain() => Ok(test.on(0, 0, self)),
            _ => Err("`.in`, `.out`, `same`, `next` and `previous` describe neighbours, and cannot stand here".into()),
        }
    }

    fn colour(&self, text: &str) -> Parsed<u8> {
        match members(self.values(text)?).collect::<Vec<_>>()[..] {
            [value] if value >= 0 => Ok(value as u8),
            _ => Err(format!("{} is not one colour from 0 to 19", quote(text))),
        }
    }

    pub fn condition(&self, text: &str) -> Parsed<Condition> {
        let lower = text.to_ascii_lowercase();
        let words: Vec<&str> = lower.split_whitespace().collect();
        let Some(verb) = words.iter().position(|&word| word == "is") else {
            return match words[..] {
                ["start"] | ["not", "start"] => Ok(Condition::Start(words.len() == 1)),
                ["goal"] | ["not", "goal"] => Ok(Condition::Goal(words.len() == 1)),
                [] => Err("a condition is missing; write `any` to match every view".into()),
                _ => Ok(Condition::Own(self.values(text)? & FREE)),
            };
        };
        let set = text.split_whitespace().skip(verb + 1).collect::<Vec<_>>().join(" ");
        let amount = |word: &str| {
            Amount::ALL.into_iter().find(|amount| amount.word() == word).or((word == "no").then_some(Amount::None))
        };
        match words[..verb] {
            ["own"] => Ok(Condition::Own(self.values(&set)? & FREE)),
            ["first", ref listed @ ..] => Ok(Condition::First(order(&ways(listed)?), self.test(&set)?)),
            [word] => match amount(word) {
                Some(amount) => Ok(Condition::Count(amount, 15, self.test(&set)?)),
                None => Ok(Condition::Side(way(word)?, self.test(&set)?)),
            },
            [word, "of", letters] => {
                let amount = amount(word).ok_or("before `of` comes none, some, one, at-most-one or many")?;
                let sides = letters.chars().try_fold(0, |sides, letter| Some(sides | 1 << side(letter)?));
                Ok(Condition::Count(
                    amount,
                    sides.ok_or("after `of` come compass letters, as in SE")?,
                    self.test(&set)?,
                ))
            }
            _ => Err(format!("{} is not a condition; is a comma missing?", quote(text.trim()))),
        }
    }

    pub fn paint(&self, text: &str) -> Parsed<Paint> {
        let text = after(text, "paint").unwrap_or(text.trim());
        if let Some((place @ 1.., highest)) = relation(text).zip(self.highest_label()) {
            return Ok(Paint::Relative(place as u8, highest));
        }
        match text.split_once('.').and_then(|(name, suffix)| Some((self.family(name)?, suffix))) {
            Some((arrows, suffix)) => Ok(match way(suffix)? {
                Way::Fixed(side) => Paint::Colour(arrows[side as usize]),
                way => Paint::Arrow(arrows, way),
            }),
            None if text.eq_ignore_ascii_case("keep") => Ok(Paint::Keep),
            None => self.colour(text).map(Paint::Colour),
        }
    }

    fn colours(&self, text: &str) -> Parsed<Vec<u8>> {
        text.replace(',', " ").split_whitespace().map(|word| self.colour(word)).collect()
    }

    /// Reads `colour NAME = N`, `set NAME = SET`, `arrows NAME = W S E N` or `cycle NAME = A B C`.
    pub fn declare(&mut self, text: &str) -> Parsed<()> {
        let expected = "expected a rule (`CONDITIONS -> PAINT, ACTION`) or a declaration (`colour`, `set`, `arrows` or `cycle`, a name, `=` and a value)";
        let (left, value) = text.split_once('=').ok_or(expected)?;
        let [keyword, name] = left.split_whitespace().collect::<Vec<_>>()[..] else { return Err(expected.into()) };
        let well_formed =
            name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        if !well_formed || RESERVED.split(' ').any(|word| word.eq_ignore_ascii_case(name)) {
            return Err(format!(
                "{} cannot be a name: use letters, digits, `-` and `_`, and no word of the language",
                quote(name)
            ));
        }
        if self.named().any(|set| set.0 == name) {
            return Err(format!("{} is declared twice", quote(name)));
        }
        if self.names.len() == 1000 {
            return Err("more than 1,000 names".into());
        }
        match keyword.to_ascii_lowercase().as_str() {
            "colour" | "color" => self.names.push((name.into(), only(self.colour(value.trim())? as i8))),
            "set" => self.names.push((name.into(), self.values(value.trim())?)),
            "arrows" => {
                let arrows: [u8; 4] =
                    self.colours(value)?.try_into().map_err(|_| "arrows are four colours, pointing W, S, E and N")?;
                if arrow_values(arrows).count_ones() < 4
                    || arrows.iter().any(|&colour| self.direction(colour as i8).is_some())
                {
                    return Err("a colour can point in only one direction".into());
                }
                self.add_arrows(name.into(), arrows);
            }
            "cycle" => {
                let labels = self.colours(value)?;
                let taken = labels.iter().any(|&label| self.related(label as i8, 1) != 0);
                if labels.len() < 2 || taken || values_of(&labels).count_ones() as usize != labels.len() {
                    return Err("a cycle is two or more different colours, none of them in another cycle".into());
                }
                self.add_cycle(name.into(), labels);
            }
            _ => return Err(expected.into()),
        }
        // Without a cycle these are no words of the language, and may be names.
        if let Some((name, _)) = self.named().find(|set| !self.cycles.is_empty() && relation(set.0).is_some()) {
            return Err(format!("{} cannot be a name where there is a cycle", quote(name)));
        }
        Ok(())
    }

    /// The highest colour that has a name of its own, or is an arrow or a label.
    pub fn highest(&self) -> u8 {
        let colours = self
            .names
            .iter()
            .map(|set| set.1)
            .filter(|values| values.count_ones() == 1)
            .chain(self.arrows().map(arrow_values))
            .chain(self.cycles.iter().map(|cycle| values_of(&cycle.1)));
        members(colours.fold(up_to(0), |all, values| all | values)).last().unwrap_or(0) as u8
    }
}

pub fn act(text: &str) -> Parsed<Act> {
    match after(text, "go").unwrap_or(text.trim()).to_ascii_lowercase().as_str() {
        "stay" | "h" => Ok(Act::Stay),
        "stop" | "t" => Ok(Act::Stop),
        word => way(word)
            .map(Act::Go)
            .map_err(|_| format!("{} is not an action: expected stay, stop, or go and a way", quote(text.trim()))),
    }
}
