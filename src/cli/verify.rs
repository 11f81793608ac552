use super::Session;
use super::checkpoint::settle;
use super::options::{Mazes, Resuming, prepare_folder, size};
use anyhow::Result;
use pulisynth::front_end::{check_writable, is_same_file};
use pulisynth::{Document, Maze, Part, Report, Shard, Sweep, sweep_with};
use pulisynth::{verify, verify_with_certificate};
use std::path::PathBuf;

/// Prove a table right on every maze, or search for one that it fails: for a few seconds, or until --timeout
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth verify robot.cpp --counterexample maze.txt\n  pulisynth verify bfs --certificate proof.json\n  pulisynth verify rotor --exhaustive 6x6 --shard 1/8 -o shards"
)]
pub struct Arguments {
    /// The table
    table: PathBuf,
    #[command(flatten)]
    mazes: Mazes,
    /// Save the shrunk failing maze
    #[arg(long, value_name = "OUT")]
    counterexample: Option<PathBuf>,
    /// Save the proof, for `check`; the search for one may then take up to a minute
    #[arg(long, value_name = "OUT", conflicts_with_all = ["exhaustive", "only", "generator"])]
    certificate: Option<PathBuf>,
    /// Instead, run every maze of the class up to this size
    #[arg(long, value_name = "HxW", value_parser = size, conflicts_with = "files")]
    exhaustive: Option<(usize, usize)>,
    /// Do one of N parts of that
    #[arg(long, value_name = "I/N", requires = "exhaustive")]
    shard: Option<Shard>,
    /// The folder for that part's result, which `merge` reads
    #[arg(long, short, value_name = "DIR", requires = "exhaustive")]
    output: Option<PathBuf>,
    #[command(flatten)]
    resuming: Resuming,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        for path in self.counterexample.iter().chain(&self.certificate) {
            check_writable(path)?;
        }
        if self.certificate.as_deref().is_some_and(|path| is_same_file(path, &self.table)) {
            anyhow::bail!("--certificate names the table itself, which would be lost");
        }
        if self.resuming.is_given() && self.exhaustive.is_none() {
            anyhow::bail!("--checkpoint and --resume are for --exhaustive; a search for failing mazes keeps no state");
        }
        let document = Document::load_to_run(&self.table, &session.control)?;
        let (mut report, failing) = match self.exhaustive {
            Some(size) => self.sweep(&document, size, session)?,
            None => {
                let scope = match self.certificate {
                    Some(_) => self.mazes.scope_of_one_class(session)?,
                    None => self.mazes.scope(session)?,
                };
                let (table, exhaust_time) = (document.table(), session.common.timeout.is_some());
                let (verdict, proof) = match self.certificate {
                    Some(_) => verify_with_certificate(table, &scope, exhaust_time, &session.control),
                    None => (verify(table, &scope, exhaust_time, &session.control), None),
                };
                if !verdict.counterexamples.is_empty() {
                    document.locate(&session.control);
                }
                document.warn_of_undefined_behaviour(&session.control);
                let mut report = Report::of_verdict(&document, &scope, &verdict);
                match (&self.certificate, proof.filter(|_| !document.varies())) {
                    (Some(path), Some(proof)) => session.write(proof.text(), path, &mut report)?,
                    (Some(_), None) => report.say("No certificate was written, since the whole class is not proved."),
                    (None, _) => {}
                }
                (report, verdict.counterexamples.first().copied())
            }
        };
        if let Some((path, maze)) = self.counterexample.as_ref().zip(failing) {
            session.write(maze.to_string(), path, &mut report)?;
        }
        Ok(report)
    }

    fn sweep(&self, document: &Document, size: (usize, usize), session: &Session) -> Result<(Report, Option<Maze>)> {
        if session.common.generator.is_some() {
            anyhow::bail!("--exhaustive lists the mazes of a class, so it takes no --generator");
        }
        let most = session.scope.max_size.unwrap_or(session.scope.task.max_size());
        let size = (size.0.min(most.0), size.1.min(most.1));
        let shard = self.shard.unwrap_or_default();
        self.output.as_deref().map(prepare_folder).transpose()?;
        let beside = self
            .output
            .as_ref()
            .map(|folder| folder.join(format!("shard-{}.checkpoint.json", shard.to_string().replace('/', "-of-"))));
        let checkpoint = self.resuming.checkpoint(beside, session)?;
        let mut sweep = Sweep::new(document.table(), session.scope.class, size, shard);
        sweep.task = session.scope.task;
        let mut sweep = sweep_with(sweep, document.table(), checkpoint.as_ref(), &session.control)?;
        sweep.max_size = session.scope.max_size;
        if sweep.counterexample.is_some() {
            document.locate(&session.control);
        }
        let mut report = Report::of_sweep(Some(document), &sweep);
        let failing = sweep.counterexample;
        match &self.output {
            Some(folder) => Part::Verify(sweep).save(folder)?,
            None if self.shard.is_some() => session.warn("without -o DIR this shard leaves nothing for `merge`"),
            None => {}
        }
        settle(checkpoint.as_ref(), false, &mut report);
        Ok((report, failing))
    }
}
