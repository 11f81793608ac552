use super::Session;
use super::job::{Guidance, Searching};
use super::options::prepare_folder;
use anyhow::Result;
use pulisynth::{Control, Discovery, Part, Report, Shard, explore};
use std::path::{Path, PathBuf};

/// Find new strategies: from a strategy, from a sketch with holes, or from nothing
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth explore -o found --class tree --strategy none --max-colour 3\n  pulisynth explore -o found --count 3\n  pulisynth explore -o found --strategy sketch.rules --shard 2/8"
)]
pub struct Arguments {
    /// The folder for the strategies, each as .tbl and .rules
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// How many different strategies to find
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    count: u16,
    /// Search one of N sets of seeds, and leave a result for `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// With --max-colour 1, the memory at which the exact search gives up [default: 1024]
    #[arg(long, value_name = "MEGABYTES", requires = "max_colour")]
    max_memory: Option<usize>,
    #[command(flatten)]
    guidance: Guidance,
    #[command(flatten)]
    pub searching: Searching,
}

pub fn save(discovery: &Discovery, folder: &Path, control: &Control) -> Result<(), pulisynth::Error> {
    let document = discovery.document()?;
    ["rules", "tbl"].into_iter().try_for_each(|extension| {
        document.save(folder.join(format!("{}.{extension}", discovery.name)), control).map(drop)
    })
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        if self.shard.is_some() && session.common.generator.is_some() {
            anyhow::bail!("--shard takes no --generator; give each run its own --seed and folder");
        }
        prepare_folder(&self.output)?;
        let (shard, stem) = (
            self.shard.unwrap_or_default(),
            self.shard.map_or("search".into(), |shard| format!("shard-{}", shard.to_string().replace('/', "-of-"))),
        );
        if self.max_memory.is_some() && self.guidance.max_colour != Some(1) {
            anyhow::bail!("--max-memory limits the exact search, which only runs with --max-colour 1");
        }
        let mut job = self.searching.job(Some(&self.guidance), Some(self.output.join(stem)), session)?;
        job.request.max_megabytes = self.max_memory;
        let result = explore(&job.request, self.count.into(), shard, &session.control, &mut |found| {
            save(found, &self.output, &session.control)
        })?;
        session.conclude();
        let mut report = Report::of_exploration(&job.request.scope, &result);
        job.leave(result.attempt.as_ref(), result.certificate.as_ref(), result.reason.is_some(), &mut report)?;
        if self.shard.is_some() {
            if result.certificate.as_ref().is_some_and(|certificate| !certificate.is_unconditional()) {
                report.say("That may be only this shard's part of the tables; `merge` joins the proofs.");
            }
            Part::Explore(shard, job.request.scope, job.request.max_colour, result.discoveries).save(&self.output)?;
        }
        Ok(report)
    }
}
