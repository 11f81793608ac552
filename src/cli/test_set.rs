use super::Session;
use super::options::prepare_folder;
use super::test_folder::TestFolder;
use anyhow::{Result, bail};
use pulisynth::front_end::{matrix, tables_in};
use pulisynth::{Document, Error, Report, TestPlan, test_set};
use rayon::prelude::*;
use std::path::PathBuf;

/// Build the fewest and smallest mazes that give each submission the marks that it deserves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth tests class -o tests\n  pulisynth tests rotor -o tests --mutants --class general --count 300"
)]
pub struct Arguments {
    /// The tables, or folders of them
    #[arg(required = true, value_name = "TABLE")]
    pub tables: Vec<PathBuf>,
    /// The folder for the tests, as CLASS-NNN.in, and for matrix.csv
    #[arg(long, short, value_name = "DIR")]
    pub output: PathBuf,
    /// Also catch mistakes that nobody has made yet, in mutants of the right tables
    #[arg(long)]
    mutants: bool,
    /// The most tests in a class [default: as needed, and 40 with --mutants]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..1000))]
    count: Option<u16>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let control = &session.control;
        let paths = tables_in(&self.tables, control)?;
        prepare_folder(&self.output)?;
        let mut folder = TestFolder::open(&self.output)?;
        let mut documents: Vec<(String, Document)> = Vec::new();
        for (path, read) in
            paths.iter().zip(paths.par_iter().map(|path| Document::load(path, control)).collect::<Vec<_>>())
        {
            match read {
                Ok(document) => documents.push((path.display().to_string(), document)),
                // It earns nothing on any test, so it needs none.
                Err(error @ (Error::Line { .. } | Error::File { .. })) if paths.len() > 1 && path.exists() => {
                    session.warn(&format!("left out {error}"))
                }
                Err(error) => return Err(error.into()),
            }
        }
        if documents.is_empty() {
            bail!("none of the files could be read, compiled and run");
        }
        let tables: Vec<_> = documents.iter().map(|(name, document)| (name.clone(), document.table())).collect();
        let mut plan = TestPlan::default();
        (plan.class, plan.mutants, plan.count) = (session.subtask()?, self.mutants, self.count.map(usize::from));
        plan.within = session.scope.clone();
        let classes = test_set(&tables.iter().map(|table| table.1).collect::<Vec<_>>(), &plan, control)?;
        session.conclude();

        let mut names = Vec::new();
        for tests in &classes {
            names.extend(folder.replace(tests, session)?);
        }
        folder.write_matrix(matrix(&tables, &folder.mazes(session)?), session)?;
        let mut report = Report::of_tests(&classes);
        report.say(format!("Wrote them and matrix.csv to {}.", self.output.display()));
        report.set("tests", names);
        report.set("solver_queries", control.solver_queries());
        Ok(report)
    }
}
