use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// The mazes of one subtask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// No obstacles.
    Open,
    /// Two rows.
    TwoRow,
    /// Exactly one path between every two free cells.
    Tree,
    /// The shortest path only goes south and east.
    Monotone,
    /// Any maze.
    #[default]
    General,
}

impl Class {
    /// The classes in the order of their subtasks.
    pub const ALL: [Class; 5] = [Class::Open, Class::TwoRow, Class::Tree, Class::Monotone, Class::General];
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["open", "two-row", "tree", "monotone", "general"][*self as usize])
    }
}

impl FromStr for Class {
    type Err = String;

    fn from_str(text: &str) -> Result<Class, String> {
        let named =
            |class: &Class| text.eq_ignore_ascii_case(&class.to_string()) || text == (*class as u8 + 1).to_string();
        let choices = "expected open, two-row, tree, monotone, general, or a subtask from 1 to 5";
        Class::ALL.into_iter().find(named).ok_or_else(|| choices.into())
    }
}
