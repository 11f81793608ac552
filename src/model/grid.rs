//! The contest's requirements in the form that is quickest to judge. `task/` has them as it has any task's, and tests
//! that the two agree.

use super::{Cells, Maze};

impl Maze {
    /// Whether `ones` are the cells of one shortest path.
    #[inline]
    pub(crate) fn is_shortest_path(&self, ones: Cells) -> bool {
        // Cells that join the corners, and are as few as a shortest path's, are one.
        ones.count() == self.distance() + 1 && ones.distance(self.goal()).is_some()
    }
}
