//! Whose fault it is that there is no program.

use crate::control::Control;

/// Why there is no program.
#[derive(Debug)]
pub enum Failure {
    /// The compiler's messages.
    Rejected(String),
    /// Something is wrong with this machine, which says nothing of the submission.
    Ours(String),
    Stopped,
}

impl Failure {
    pub(super) fn no_folder(error: std::io::Error) -> Failure {
        Failure::Ours(format!("cannot work in the temporary folder {}: {error}", std::env::temp_dir().display()))
    }

    /// The failure to build code that is known to be right.
    pub(super) fn into_ours(self, compiler: &str, control: &Control) -> Failure {
        let Failure::Rejected(printed) = self else { return self };
        let denied = !control.unconfined && ["denied", "not implemented"].iter().any(|words| printed.contains(words));
        Failure::Ours(format!(
            "the compiler `{compiler}` cannot build even a right program here{}:\n{}",
            if denied { ", unless perhaps with `--unconfined`" } else { "" },
            printed.lines().take(6).collect::<Vec<_>>().join("\n")
        ))
    }
}
