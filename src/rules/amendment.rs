//! A rule that stands in front of a table, and may speak of the `old` answer that it replaces.
//!
//! ```text
//! old paints 0, start -> paint 1, go old way
//! old is undefined    -> as if N is wall
//! ```
//!
//! The first says "where you erased the start, paint it instead". The second fills in what a loop
//! that stopped too early left out, with the table's own answers to similar views.

use super::learn::Patch;
use super::palette::{FREE, Palette, Values, only};
use super::piece::Piece;
use super::recover::Change;
use super::rule::{Act, Condition, Order, Paint, Rule, Scene, Test, Way, constant};
use crate::model::{Action, Instruction, SIDE_NAMES, Table, View};

/// A view, and all that an amendment may ask about it.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub view: View,
    /// What `table` answers on the view.
    pub old: Option<Instruction>,
    pub table: &'a Table,
    pub palette: &'a Palette,
}

impl<'a> Question<'a> {
    pub fn new(view: View, table: &'a Table, palette: &'a Palette) -> Question<'a> {
        Question { view, old: table.get(view), table, palette }
    }

    #[inline]
    fn scene(&self) -> Scene<'a> {
        Scene::new(self.view, self.palette)
    }

    #[inline]
    fn old_side(&self) -> Option<usize> {
        self.old?.action.side()
    }
}

/// One condition of an amendment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Plain(Condition),
    OldIs(Option<Instruction>),
    OldPaints(Values),
    OldKeeps,
    OldMoves,
    OldDoes(Action),
    /// The old answer moves onto a neighbour that passes the test.
    OldWayIs(Test),
}

impl Atom {
    pub fn holds(&self, question: &Question) -> bool {
        self.check(question, &mut question.scene())
    }

    #[inline(always)]
    fn check(&self, question: &Question, scene: &mut Scene) -> bool {
        let old = question.old;
        match *self {
            Atom::Plain(ref condition) => scene.check(condition),
            Atom::OldIs(answer) => old == answer,
            Atom::OldPaints(values) => old.is_some_and(|old| values & only(old.colour as i8) != 0),
            Atom::OldKeeps => old.is_some_and(|old| old.colour as i8 == question.view.own()),
            Atom::OldMoves => question.old_side().is_some(),
            Atom::OldDoes(action) => old.is_some_and(|old| old.action == action),
            Atom::OldWayIs(test) => {
                question.old_side().is_some_and(|side| scene.check(&Condition::Side(Way::Fixed(side as u8), test)))
            }
        }
    }

    fn text(&self, palette: &Palette) -> String {
        match *self {
            Atom::Plain(condition) => palette.condition_text(&condition),
            Atom::OldIs(answer) => format!("old is {}", palette.head_text(constant(answer))),
            Atom::OldPaints(values) => format!("old paints {}", palette.test_text(Test::of(values))),
            Atom::OldKeeps => "old keeps".into(),
            Atom::OldMoves => "old moves".into(),
            Atom::OldDoes(Action::Stay) => "old stays".into(),
            Atom::OldDoes(Action::Stop) => "old stops".into(),
            Atom::OldDoes(action) => format!("old goes {}", action.letter()),
            Atom::OldWayIs(test) => format!("old way is {}", palette.test_text(test)),
        }
    }
}

/// How a reply finds the side that it calls `it`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Finder {
    First(Order, Test),
    /// The first that passes of the sides after the own arrow's, in the order W, S, E, N.
    Later(Test),
    OldWay,
}

/// A similar view, whose old answer is borrowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Analogy {
    /// After so many left turns of the view and of the arrows in it.
    Turned(u8),
    /// With west and north exchanged, and south and east.
    Mirrored,
    /// With another value on one side, numbered as in `[own, W, S, E, N]`.
    Replaced { place: u8, value: i8 },
    /// With each value of `from` taken for that of `to`, on the own cell or else on all its neighbours.
    Renamed { own: bool, from: [i8; 4], to: [i8; 4] },
}

impl Analogy {
    fn answer(self, question: &Question) -> Option<Instruction> {
        let Question { view, table, palette, .. } = *question;
        let sides = match self {
            Analogy::Replaced { place, value } => return table.get(view.with(place as usize, value)),
            Analogy::Renamed { own, from, to } => {
                let mut image = view;
                for value in if own { &mut image.0[..1] } else { &mut image.0[1..] } {
                    *value = from.iter().position(|old| old == value).map_or(*value, |place| to[place]);
                }
                // Where the similar view keeps its colour, so does this one.
                let mut answer = table.get(image).filter(|_| image != view)?;
                if answer.colour as i8 == image.own() {
                    answer.colour = view.own() as u8;
                }
                return Some(answer);
            }
            Analogy::Mirrored => [3, 2, 1, 0],
            Analogy::Turned(turns) => std::array::from_fn(|side| (side + turns as usize) % 4),
        };
        Some(palette.carried_back(table.get(palette.image(view, sides))?, sides))
    }

    fn text(self, palette: &Palette) -> String {
        match self {
            Analogy::Turned(turns) => format!("as if turned {}", super::print::TURNS[turns as usize]),
            Analogy::Mirrored => "as if mirrored".into(),
            Analogy::Renamed { own, from, to } => {
                let [from, to] = [from, to].map(|values| {
                    palette.test_text(Test::of(values.into_iter().map(only).fold(0, |all, one| all | one)))
                });
                format!("as if {}{from} is {to}", if own { "own " } else { "" })
            }
            Analogy::Replaced { place, value } => {
                format!("as if {} is {}", SIDE_NAMES[place as usize - 1], palette.name_of(value))
            }
        }
    }
}

/// The right side of an amendment. It gives different instructions on different views.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reply {
    /// Without a paint, it paints as the old answer did.
    Does {
        finder: Option<Finder>,
        paint: Option<Paint>,
        act: Act,
    },
    AsIf(Analogy),
    Undefined,
}

impl Reply {
    /// `None` where the reply names a side, a label or an old answer that is not there.
    pub fn on(&self, question: &Question) -> Option<Option<Instruction>> {
        self.after(question, question.scene())
    }

    #[inline(always)]
    fn after(&self, question: &Question, mut scene: Scene) -> Option<Option<Instruction>> {
        let (finder, paint, act) = match *self {
            Reply::Does { finder, paint, act } => (finder, paint, act),
            Reply::AsIf(analogy) => return analogy.answer(question).map(Some),
            Reply::Undefined => return Some(None),
        };
        match finder {
            Some(Finder::First(order, test)) if !scene.check(&Condition::First(order, test)) => return None,
            Some(Finder::Later(test)) => {
                let mut later = question.palette.direction(question.view.own())? + 1..4;
                scene.it = Some(later.find(|&side| scene.check(&Condition::Side(Way::Fixed(side as u8), test)))?);
            }
            Some(Finder::OldWay) => scene.it = Some(question.old_side()?),
            _ => {}
        }
        let colour = match paint {
            Some(paint) => scene.colour(paint)?,
            None => question.old?.colour,
        };
        Some(Some(Instruction { colour, action: scene.action(act)? }))
    }
}

/// A rule in two halves, which a search can change apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Amendment {
    pub guard: Vec<Atom>,
    pub reply: Reply,
}

impl Amendment {
    /// `None` if it does not match; otherwise its answer, which may be "undefined".
    #[inline]
    pub fn on(&self, question: &Question) -> Option<Option<Instruction>> {
        let mut scene = question.scene();
        if !self.guard.iter().all(|atom| atom.check(question, &mut scene)) {
            return None;
        }
        self.reply.after(question, scene)
    }

    /// The same as a rule of a `.rules` file; `None` if it speaks of the old answer, or of an `it` that nothing finds.
    pub fn rule(&self) -> Option<Rule> {
        let plain = |atom: &Atom| if let Atom::Plain(condition) = atom { Some(*condition) } else { None };
        let mut conditions: Vec<Condition> = self.guard.iter().map(plain).collect::<Option<_>>()?;
        let head = match self.reply {
            Reply::Undefined => None,
            Reply::AsIf(_) | Reply::Does { finder: Some(Finder::OldWay | Finder::Later(_)), .. } => return None,
            Reply::Does { finder, paint, act } => {
                if let Some(Finder::First(order, test)) = finder {
                    conditions.push(Condition::First(order, test));
                }
                Some((paint?, act))
            }
        };
        Some(Rule { conditions, head }).filter(Rule::is_bound)
    }

    /// The text before the `->`.
    pub fn when(&self, palette: &Palette) -> String {
        let mut texts: Vec<String> = self.guard.iter().map(|atom| atom.text(palette)).collect();
        match self.reply {
            Reply::Does { finder: Some(Finder::First(order, test)), .. } => {
                texts.push(palette.condition_text(&Condition::First(order, test)))
            }
            Reply::Does { finder: Some(Finder::Later(test)), .. } => {
                texts.push(format!("first later is {}", palette.test_text(test)))
            }
            _ => {}
        }
        if texts.is_empty() { "any".into() } else { texts.join(", ") }
    }

    /// The text after it.
    pub fn then(&self, palette: &Palette) -> String {
        match self.reply {
            Reply::Undefined => "undefined".into(),
            Reply::AsIf(analogy) => analogy.text(palette),
            Reply::Does { finder, paint, act } => {
                let paint = paint.map_or("old paint".into(), |paint| palette.paint_text(paint));
                match finder {
                    Some(Finder::OldWay) => {
                        format!("{paint}, {act}").replace(".it", ".old way").replace("go it", "go old way")
                    }
                    _ => format!("{paint}, {act}"),
                }
            }
        }
    }
}

impl From<&Rule> for Amendment {
    fn from(rule: &Rule) -> Amendment {
        let mut conditions = rule.conditions.clone();
        conditions.retain(|&condition| condition != Condition::Own(FREE));
        let mut reply = Reply::Undefined;
        if let Some((paint, act)) = rule.head {
            // The last `first` belongs to the reply, unless a later condition looks at what it found.
            let last = conditions.iter().rposition(|&condition| {
                let piece = Piece::Condition(condition);
                piece.binds() || piece.needs_it()
            });
            let mut finder = None;
            if let Some(place) = last
                && let Condition::First(order, test) = conditions[place]
            {
                conditions.remove(place);
                finder = Some(Finder::First(order, test));
            }
            reply = Reply::Does { finder, paint: Some(paint), act };
        }
        Amendment { guard: conditions.into_iter().map(Atom::Plain).collect(), reply }
    }
}

impl From<&Patch> for Amendment {
    fn from(patch: &Patch) -> Amendment {
        let mut amendment = Amendment::from(&patch.rule);
        amendment.guard.extend(patch.was.iter().map(|&was| Atom::OldIs(was)));
        amendment
    }
}

/// Rules in front of a table. The first that matches wins; with none, the old answer stands.
#[derive(Clone, Debug)]
pub struct Amendments {
    pub palette: Palette,
    pub rules: Vec<Amendment>,
}

impl From<Change> for Amendments {
    fn from(change: Change) -> Amendments {
        Amendments { rules: change.patches.iter().map(Amendment::from).collect(), palette: change.palette }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::built_in;

    #[test]
    fn a_rule_means_the_same_as_an_amendment_and_back() {
        for name in ["bfs", "rotor", "prune"] {
            let list = built_in(name).unwrap().list();
            let table = list.table();
            for rule in &list.rules {
                let amendment = Amendment::from(rule);
                let back = amendment.rule().unwrap();
                for view in View::all(list.top()).step_by(7) {
                    let answer = rule.apply(view, &list.palette);
                    assert_eq!(amendment.on(&Question::new(view, &table, &list.palette)), answer);
                    assert_eq!(back.apply(view, &list.palette), answer);
                }
            }
        }
    }

    #[test]
    fn an_analogy_carries_the_arrows_and_the_move_there_and_back() {
        let palette = Palette::of_arrows(&[[2, 3, 4, 5]]);
        // With an arrow that points east on the west side, paint a west arrow and go west.
        let table: Table =
            [(View([0, 4, -1, -1, -1]), Instruction { colour: 2, action: Action::West })].into_iter().collect();
        let from_north = Question::new(View([0, -1, -1, -1, 3]), &table, &palette);
        let north = Some(Instruction { colour: 5, action: Action::North });
        assert_eq!(Analogy::Turned(1).answer(&from_north), north);
        assert_eq!(Analogy::Mirrored.answer(&from_north), north);
        assert_eq!(Analogy::Turned(2).answer(&from_north), None);
    }
}
