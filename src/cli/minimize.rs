use super::Session;
use super::job::{Job, Searching};
use anyhow::Result;
use pulisynth::{Document, Format, Objective, Reduction, Report, Synthesis, minimize};
use std::path::{Path, PathBuf};

/// Give a correct table fewer colours, rules or steps
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth minimize robot.cpp -o small.cpp\n  pulisynth minimize bfs -o short.rules --objective rules"
)]
pub struct Arguments {
    /// The correct table
    table: PathBuf,
    /// Where to write the answer; each gain is saved at once
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    /// What to have less of
    #[arg(long, value_enum, default_value_t = Less::Colours)]
    objective: Less,
    /// Keep trying, ever harder, until --timeout
    #[arg(long)]
    persist: bool,
    #[command(flatten)]
    pub searching: Searching,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Less {
    #[value(alias = "colors")]
    Colours,
    Rules,
    Steps,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let (input, job) = self.searching.rewrite(&self.table, &self.output, None, session)?;
        let mut reduction = Reduction::default();
        reduction.objective = [Objective::Colours, Objective::Rules, Objective::Steps][self.objective as usize];
        reduction.persist = self.persist;
        job.conclude(&input, &descend(&input, false, reduction, &job, &self.output)?, &self.output)
    }
}

/// Minimises `input`, saving each gain to `output`, and `input` itself first if it is `verified`.
pub fn descend(
    input: &Document,
    verified: bool,
    mut reduction: Reduction,
    job: &Job,
    output: &Path,
) -> Result<Synthesis> {
    reduction.format = Some(Format::of(output)?);
    let mut keep = |gain: &Document| job.keep(gain, None, output);
    if verified {
        keep(input)?;
    }
    Ok(minimize(input, reduction, &job.request, &job.control, &mut keep)?)
}
