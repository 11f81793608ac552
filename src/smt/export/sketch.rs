//! A rule file with holes, as a term.

use super::{PLACES, Script, cases, joined, vector};
use crate::model::{EDGE, Partial};
use crate::rules::{Act, Condition, Paint, Piece, RuleFile, Test, Way};

impl Script<'_> {
    /// Each hole is one unknown number. A side is three bits, of which 4 and up mean none.
    pub(super) fn sketch(&mut self, file: &RuleFile) -> String {
        let (palette, none) = (&file.palette, vector(4, 3));
        let width = |options: usize| options.max(2).next_power_of_two().ilog2() as usize;
        for (hole, part) in file.hole_parts().enumerate() {
            self.unknown(format!("hole{hole}"), width(part.options.len()));
        }
        let side = |way: Way| match way {
            Way::Fixed(side) => vector(side as usize, 3),
            Way::Own(turns) | Way::It(turns) => format!(
                "(let ((from {})) (bvor (bvand from #b100) (bvand (bvadd from {}) #b011)))",
                if matches!(way, Way::It(_)) { "it" } else { "ahead" },
                vector(turns as usize, 3)
            ),
        };
        let on = |side: usize, test: Test| self.among(PLACES[1 + side], test.on(side, palette));
        let passes = |way: Way, test: Test| {
            if let Way::Fixed(s) = way {
                on(s as usize, test)
            } else {
                joined("or", (0..4).map(|s| format!("(and (= {} {}) {})", side(way), vector(s, 3), on(s, test))))
            }
        };
        let corner =
            |a: &str, b: &str, wanted: bool| format!("(= {wanted} (and (= {a} {0}) (= {b} {0})))", self.cell(EDGE));
        // What a piece asks, and then the new `it`, the cell to paint or the action.
        let meaning = |piece: &Piece| match *piece {
            Piece::Condition(Condition::Own(values)) => (self.among("own", values), "it".to_string()),
            Piece::Condition(Condition::Start(wanted)) => (corner("w", "n", wanted), "it".into()),
            Piece::Condition(Condition::Goal(wanted)) => (corner("s", "e", wanted), "it".into()),
            Piece::Condition(Condition::Side(way, test)) => (passes(way, test), "it".into()),
            Piece::Condition(Condition::First(order, test)) => (
                joined("or", order.map(|way| passes(way, test))),
                cases(order.map(|way| (passes(way, test), side(way)))),
            ),
            Piece::Condition(Condition::Count(amount, sides, test)) => {
                let sum = joined(
                    "bvadd",
                    (0..4).filter(|s| sides >> s & 1 == 1).map(|s| format!("(ite {} #b001 #b000)", on(s, test))),
                );
                (
                    format!(
                        "(bvule (bvsub {sum} {}) {})",
                        vector(*amount.range().start(), 3),
                        vector(amount.range().count() - 1, 3)
                    ),
                    "it".into(),
                )
            }
            Piece::Paint(Paint::Keep) => ("true".into(), "own".into()),
            Piece::Paint(Paint::Colour(colour)) => ("true".into(), self.cell(colour.min(self.top + 1) as i8)),
            Piece::Paint(Paint::Arrow(arrows, way)) => (
                format!("(bvult {} {none})", side(way)),
                cases((0..4).map(|s| {
                    (format!("(= {} {})", side(way), vector(s, 3)), self.cell(arrows[s].min(self.top + 1) as i8))
                })),
            ),
            Piece::Act(Act::Go(way)) => {
                (format!("(bvult {} {none})", side(way)), format!("(bvadd {} #b001)", side(way)))
            }
            Piece::Act(act) => ("true".into(), vector(if act == Act::Stay { 0 } else { 5 }, 3)),
        };
        let mut rules = Vec::new();
        let undefined = self.instruction(Partial::default());
        for rule in &file.rules {
            let mut bindings = format!("(let ((it {none}) (ok true)) ");
            let mut answer = undefined.clone();
            for part in &rule.parts {
                let guard = |option: usize| {
                    part.hole.map_or(String::new(), |hole| {
                        format!("(= hole{hole} {})", vector(option, width(part.options.len())))
                    })
                };
                let (asks, gives): (Vec<_>, Vec<_>) = part
                    .options
                    .iter()
                    .enumerate()
                    .map(|(i, option)| (guard(i), meaning(&option.1)))
                    .map(|(guard, (asks, gives))| ((guard.clone(), asks), (guard, gives)))
                    .unzip();
                let name = ["it", "paint", "act"][usize::from(!matches!(part.options[0].1, Piece::Condition(_)))
                    + usize::from(matches!(part.options[0].1, Piece::Act(_)))];
                bindings += &format!("(let ((ok (and ok {})) ({name} {})) ", cases(asks), cases(gives));
                answer = if name == "act" { "(concat paint act)".into() } else { answer };
            }
            let closed = |body: &str| format!("{bindings}{body}{}", ")".repeat(rule.parts.len() + 1));
            rules.push((closed("ok"), closed(&answer)));
        }
        let ahead = cases(
            (0..4)
                .map(|s| (self.among("own", palette.pointing(s)), vector(s, 3)))
                .chain([(String::new(), none.clone())]),
        );
        format!("(let ((ahead {ahead})) {})", cases(rules.into_iter().chain([(String::new(), undefined)])))
    }
}
