use anyhow::Result;
use pulisynth::{Report, Solution, Status};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The judge's input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// First list the commands or moves, and draw the grid
    #[arg(long)]
    trace: bool,
}

impl Arguments {
    pub fn run(
        &self,
        robot: fn(&Path, bool) -> Result<Solution, pulisynth::Error>,
        session: &super::Session,
    ) -> Result<Report> {
        let solution = robot(&self.file, self.trace)?;
        solution.warning.iter().for_each(|warning| session.warn(warning));
        let status = if solution.answer.is_some() { Status::Ok } else { Status::Impossible };
        let mut report = Report::new(status, solution.trace.clone().unwrap_or_default());
        report.say(
            solution
                .answer
                .map_or("unreachable: no commands take the robot to the end".into(), |answer| answer.to_string()),
        );
        report.set("answer", solution.answer);
        report.set("trace", solution.trace);
        Ok(report)
    }
}
