//! What is asked of each cell when the robot stops: the task's requirements, for every colour that its row allows.

use super::cell::{Beside, Cell, Side};
use super::claim::Claim;
use crate::model::{EDGE, Site, View, WALL};
use crate::sim::Outcome;

/// The text of each requirement that `cell` may break at the stop. `colours(side)` lists what the free neighbour on
/// that side may show.
pub fn flaws(cell: &Cell, claim: Claim, colours: impl Fn(Side) -> Vec<i8>) -> Vec<&'static str> {
    let (shape, statement) = (cell.shape, claim.task.statement());
    let [w, s, e, n] = Side::ALL.map(|side| match shape.sides[side] {
        Beside::Boundary => vec![EDGE],
        Beside::Obstacle => vec![WALL],
        Beside::Parent | Beside::Child => colours(side),
    });
    let options = [vec![cell.colour as i8], w, s, e, n];
    let site = Site {
        view: View([0; 5]),
        is_start: shape.is_start(),
        is_goal: shape.is_goal(),
        has_robot: cell.has_robot(),
        is_solvable: true,
        parents: Side::ALL.into_iter().map(|side| u8::from(shape.is_parent(side)) << side as u8).sum(),
    };
    // No cell but the goal knows whether the goal can be reached.
    let unsolvable = (!claim.has_goal() && !shape.is_goal()).then_some(Site { is_solvable: false, ..site });
    let is_partial = claim.outcome == Outcome::Partial && !statement.partial.is_empty();
    let requirements = if is_partial { &statement.partial } else { &statement.pass };
    let broken = requirements
        .iter()
        .filter(|it| [site].into_iter().chain(unsolvable).any(|site| !it.failures(site, &options).is_empty()));
    broken.map(|requirement| requirement.text.as_str()).collect()
}
