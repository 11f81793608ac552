//! What a command reports if it is stopped and some step does not return in time, as when Z3 holds gigabytes.

use super::checkpoint::settle;
use pulisynth::{Checkpoint, Progress, Report, Status, StopReason};

#[derive(Default)]
pub struct LastWords {
    /// The report on a gain that is already saved.
    pub gain: Option<Report>,
    pub progress: Option<Progress>,
    pub checkpoint: Option<Checkpoint>,
}

impl LastWords {
    pub fn report(self, reason: &StopReason) -> Report {
        let mut report = self.gain.unwrap_or_else(|| {
            let mut report = Report::new(Status::Undecided, "undecided: stopped before there was a result.\n");
            report.set("reason", reason.name());
            report
        });
        if let Some(Progress { phase, round, counterexamples, .. }) = self.progress {
            report.say(format!("It was in round {round} ({phase}) when {reason}."));
            report.set("rounds", round);
            report.set("counterexamples", counterexamples);
        }
        settle(self.checkpoint.as_ref(), true, &mut report);
        report
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    #[test]
    fn a_search_that_is_ended_outright_says_why_how_far_it_got_and_where_to_resume() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut progress = Progress::default();
        (progress.phase, progress.round, progress.counterexamples) = ("repairing".into(), 91, 7);
        let words =
            LastWords { gain: None, progress: Some(progress), checkpoint: Some(Checkpoint::new(file.path(), false)) };
        let report = words.report(&StopReason::OutOfTime);
        assert_eq!(
            serde_json::from_str::<Value>(&report.json()).unwrap(),
            json!({"status": "undecided", "reason": "out-of-time", "rounds": 91, "counterexamples": 7, "checkpoint": file.path()})
        );
        assert!(report.text.contains("round 91 (repairing) when time ran out"), "{}", report.text);
    }
}
