//! Reads a requirement with the rule language's parser, and spells out each `first` as cases.
//!
//! `first SE is 1 => it.back is 0` becomes two implications, which need no `it`:
//!
//! ```text
//! S is 1             => N is 0
//! S is not 1, E is 1 => W is 0
//! ```

use crate::error::quote;
use crate::model::{Among, Check, Implication, Mark, Requirement, Values};
use crate::rules::{Amount, Condition, Palette, Test, Way};

const MOST_CASES: usize = 64;
/// The counts of neighbours that `none` and `some` allow.
const NONE: u8 = 0b00001;
const SOME: u8 = 0b11110;

type Parsed<T> = Result<T, String>;

/// A condition, as far as it can be read without knowing what `it` is.
enum Word {
    Check(Check),
    Side(Way, Values),
    First([Way; 4], Values),
}

/// One way in which the conditions so far can hold.
#[derive(Clone, Default)]
struct Case {
    premises: Vec<Check>,
    it: Option<u8>,
}

fn values(test: Test) -> Values {
    test.on(0, 0, &Palette::default())
}

fn count(sides: u8, values: Values, counts: u8) -> Check {
    Check::Count { among: Among::Sides(sides), values, counts }
}

fn word(text: &str) -> Parsed<Word> {
    let lower = text.to_ascii_lowercase();
    let mut words: Vec<&str> = lower.split_whitespace().collect();
    let mut among = None;
    match words[..] {
        ["robot"] | ["not", "robot"] => return Ok(Word::Check(Check::Is(Mark::Robot, words.len() == 1))),
        ["solvable"] | ["not", "solvable"] => return Ok(Word::Check(Check::Is(Mark::Solvable, words.len() == 1))),
        [_, "of", "parents", ..] => among = Some(Among::Parents),
        [_, "of", "children", ..] => among = Some(Among::Children),
        _ if words.contains(&"parents") || words.contains(&"children") => {
            return Err(format!("{} is not a condition; write it as in `some of parents is 1`", quote(text.trim())));
        }
        _ => {}
    }
    if among.is_some() {
        words[2] = "WSEN";
    }
    let condition = Palette::default().condition(&if among.is_some() { words.join(" ") } else { text.trim().into() });
    // A task declares no names.
    let without_advice = |cause: String| cause.split("; declare names").next().unwrap_or_default().to_string();
    Ok(match condition.map_err(without_advice)? {
        Condition::Own(values) => Word::Check(Check::Own(values)),
        Condition::Start(wanted) => Word::Check(Check::Is(Mark::Start, wanted)),
        Condition::Goal(wanted) => Word::Check(Check::Is(Mark::Goal, wanted)),
        Condition::Side(way, test) => Word::Side(way, values(test)),
        Condition::First(order, test) => Word::First(order, values(test)),
        Condition::Count(amount, sides, test) => {
            let counts = match amount {
                Amount::None => NONE,
                Amount::Some => SOME,
                Amount::One => 0b00010,
                Amount::AtMostOne => 0b00011,
                Amount::Many => 0b11100,
            };
            Word::Check(Check::Count { among: among.unwrap_or(Among::Sides(sides)), values: values(test), counts })
        }
    })
}

impl Case {
    fn side(&self, way: Way) -> Parsed<u8> {
        match (way, self.it) {
            (Way::Fixed(side), _) => Ok(side),
            (Way::It(turns), Some(it)) => Ok((it + turns) % 4),
            (Way::It(_), None) => Err("`it` needs a `first` before it".into()),
            (Way::Own(_), _) => Err("`ahead`, `left`, `back` and `right` need arrows, which a task has not".into()),
        }
    }

    /// The check that holds just where `word` does.
    fn check(&self, word: &Word) -> Parsed<Check> {
        Ok(match *word {
            Word::Check(check) => check,
            Word::Side(way, values) => count(1 << self.side(way)?, values, SOME),
            Word::First(order, values) => count(
                order.into_iter().try_fold(0, |sides, way| self.side(way).map(|side| sides | 1 << side))?,
                values,
                SOME,
            ),
        })
    }

    /// A case for each side that a `first` may find.
    fn split(&self, order: [Way; 4], values: Values) -> Parsed<Vec<Case>> {
        let (mut cases, mut earlier) = (Vec::new(), 0);
        for way in order {
            let side = self.side(way)?;
            if earlier >> side & 1 == 0 {
                let mut premises = self.premises.clone();
                premises.extend((earlier != 0).then(|| count(earlier, values, NONE)));
                premises.push(count(1 << side, values, SOME));
                cases.push(Case { premises, it: Some(side) });
            }
            earlier |= 1 << side;
        }
        Ok(cases)
    }
}

pub fn parse(text: &str) -> Parsed<Requirement> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let [left, right] = text.split("=>").collect::<Vec<_>>()[..] else {
        return Err(format!("{} is not a requirement: expected `CONDITIONS => CONDITIONS`", quote(&text)));
    };
    let (mut cases, mut implications) = (vec![Case::default()], Vec::<Implication>::new());
    let premises = left.split(',').map(|text| (text, true));
    for (text, is_premise) in premises.chain(right.split(',').map(|text| (text, false))) {
        let (word, mut next) = (word(text)?, Vec::new());
        for mut case in cases {
            let check = case.check(&word)?;
            if !is_premise {
                match implications.iter_mut().find(|it| it.premises == case.premises) {
                    Some(implication) => implication.conclusions.push(check),
                    None => {
                        implications.push(Implication { premises: case.premises.clone(), conclusions: vec![check] })
                    }
                }
            }
            if let Word::First(order, values) = word {
                next.extend(case.split(order, values)?);
                continue;
            }
            if is_premise && !text.trim().eq_ignore_ascii_case("any") {
                case.premises.push(check);
            }
            next.push(case);
        }
        if next.len() > MOST_CASES {
            return Err("this requirement has too many `first`s; three always fit".into());
        }
        cases = next;
    }
    Ok(Requirement { text, implications })
}
