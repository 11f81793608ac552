//! What becomes of a checkpoint when its command ends.

use pulisynth::{Checkpoint, Report, Status};

/// Removes a checkpoint that has served its purpose, or says how to go on from it.
pub fn settle(checkpoint: Option<&Checkpoint>, cut_short: bool, report: &mut Report) {
    let Some(path) = checkpoint.map(|checkpoint| &checkpoint.path).filter(|path| path.is_file()) else { return };
    if report.status != Status::Undecided && !cut_short {
        // A leftover checkpoint does no harm.
        _ = std::fs::remove_file(path);
    } else {
        report.say(format!("The same command with --resume goes on from {}.", path.display()));
        report.set("checkpoint", path.display().to_string());
    }
}
