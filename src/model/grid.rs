//! What a right final grid is: one shortest path is all 1, and every other free cell is 0.
//!
//! The fast simulators and every encoding take it from here. The reference simulator, which the
//! proof checker stands on, has its own on purpose.

use super::{Cells, Maze};

/// That a cell ends with a colour (`true`), or with another (`false`).
pub type Fact = (usize, u8, bool);

impl Maze {
    /// Whether `ones` are the cells of one shortest path.
    #[inline]
    pub(crate) fn is_shortest_path(&self, ones: Cells) -> bool {
        // Cells that join the corners, and are as few as a shortest path's, are one.
        ones.count() == self.distance() + 1 && ones.distance(self.goal()).is_some()
    }

    /// The same for solvers: a grid is right just when some fact of each clause holds. Only the
    /// cells that the robot can reach occur.
    pub(crate) fn right_grid(&self) -> Vec<Vec<Fact>> {
        let one = |cell| (cell, 1, true);
        let mut clauses = Vec::new();
        let (mut previous, mut useful) = (Cells::default(), Cells::default());
        for layer in self.path_layers() {
            clauses.push(layer.iter().map(one).collect());
            for cell in layer.iter() {
                clauses.push(vec![(cell, 0, true), one(cell)]);
                let rivals = layer.iter().take_while(|&other| other < cell);
                clauses.extend(rivals.map(|other| vec![(cell, 1, false), (other, 1, false)]));
                let before = (Cells::one(cell).grown() & previous).iter().map(one);
                clauses.extend((cell > 0).then(|| before.chain([(cell, 1, false)]).collect()));
            }
            (previous, useful) = (layer, useful | layer);
        }
        clauses.extend((self.free().component(0) - useful).iter().map(|cell| vec![(cell, 0, true)]));
        clauses
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clauses_hold_for_just_the_shortest_paths() {
        for (rows, paths) in [("000/000/000", 6), ("0000/0100/0000", 4), ("000/110/000/011/000", 1)] {
            let maze = Maze::try_from(rows.to_string()).unwrap();
            let (cells, clauses): (Vec<usize>, _) = (maze.free().iter().collect(), maze.right_grid());
            let right = (0..1u32 << cells.len()).filter(|bits| {
                let ones = (0..cells.len()).fold(Cells::default(), |ones, i| ones.with(cells[i], bits >> i & 1 == 1));
                let holds = |&(cell, colour, is): &Fact| (u8::from(ones.has(cell)) == colour) == is;
                assert_eq!(clauses.iter().all(|clause| clause.iter().any(holds)), maze.is_shortest_path(ones));
                maze.is_shortest_path(ones)
            });
            assert_eq!(right.count(), paths);
        }
    }
}
