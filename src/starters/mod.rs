//! The files that `new` writes, and that a package hands to contestants.

/// A submission that passes `open`.
pub const SUBMISSION: &str = include_str!("robot.cpp");
/// The files that it needs beside it, each after its name.
pub const COMPANIONS: [(&str, &str); 2] =
    [("robot.h", include_str!("../source/robot.h")), ("grader.cpp", include_str!("grader.cpp"))];
/// The same robot in rules.
pub const RULES: &str = include_str!("robot.rules");
/// A task, with every key.
pub const TASK: &str = include_str!("task.toml");
