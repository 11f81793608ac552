//! Random mazes for the user.

use super::Bounds;
use super::generate::generate;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{Class, MAX_SIDE, Maze, Task};

/// An endless stream of varied mazes of `class`, all of one size if `size` gives rows and columns.
pub fn random_mazes(
    class: Class,
    size: Option<(usize, usize)>,
    control: &Control,
) -> Result<impl Iterator<Item = Maze> + use<>> {
    Task::CONTEST.random_mazes(class, size, control)
}

impl Task {
    /// As [`random_mazes`], for this task.
    pub fn random_mazes(
        self,
        class: Class,
        size: Option<(usize, usize)>,
        control: &Control,
    ) -> Result<impl Iterator<Item = Maze> + use<>> {
        if let Some((height, width)) = size {
            let (rows, columns) = self.max_size();
            if !(2..=MAX_SIDE).contains(&height) || !(2..=MAX_SIDE).contains(&width) {
                return Err(Error::Usage(format!("a maze has 2 to 15 rows and columns, not {height}x{width}")));
            }
            if height > rows || width > columns {
                return Err(Error::Usage(format!("this task's mazes are at most {rows}x{columns}")));
            }
            if class == Class::TwoRow && height != 2 {
                return Err(Error::Usage(format!("a two-row maze cannot have {height} rows")));
            }
        }
        let mut random = control.random(0x6d61_7a65);
        Ok(std::iter::repeat_with(move || match size {
            Some(size) => generate(class, self, size, &mut random),
            None => Bounds::of(class, self).draw(MAX_SIDE, &mut random),
        }))
    }
}
