use super::Session;
use super::options::prepare_folder;
use anyhow::Result;
use pulisynth::{Part, Report, Shard, Status, merge};
use std::path::PathBuf;

/// Combine the shards of `explore` or of `verify --exhaustive`, and name any that is missing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pulisynth merge shards -o found")]
pub struct Arguments {
    /// The shards' files, or folders that hold them
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// The folder for the different strategies that the shards found, or for their joint proof
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let merged = merge(&self.shards, &session.control)?;
        let task = match &merged.whole {
            Part::Verify(sweep) => sweep.task,
            Part::Explore(_, scope, ..) => scope.task,
        };
        if session.common.task.is_some() && task != session.scope.task {
            anyhow::bail!("these shards are of another task than the one given: {}", task.name());
        }
        let mut report = match &merged.whole {
            Part::Verify(sweep) => Report::of_sweep(None, sweep),
            Part::Explore(.., found) => {
                if let Some(folder) = &self.output {
                    prepare_folder(folder)?;
                    found.iter().try_for_each(|discovery| super::explore::save(discovery, folder, &session.control))?;
                }
                let mut report = Report::of_discoveries(
                    if found.is_empty() || !merged.missing.is_empty() { Status::Undecided } else { Status::Ok },
                    found,
                );
                report.say(format!("Different strategies among the shards: {}.", found.len()));
                report
            }
        };
        if let Some(certificate) = &merged.certificate {
            report = Report::of_proof(certificate);
            if let Some(path) = self.output.as_ref().map(|folder| folder.join("merged.certificate.json")) {
                certificate.save(&path)?;
                report.say(format!("Wrote the proof to {}; `pulisynth check` confirms it.", path.display()));
                report.set("certificate", path.display().to_string());
            }
        }
        let missing: Vec<String> = merged.missing.iter().map(Shard::to_string).collect();
        if !missing.is_empty() {
            report.say(format!("Missing or unfinished shards: {}.", missing.join(", ")));
        }
        report.set("missing", missing);
        report.set_task(task);
        Ok(report)
    }
}
