use super::Session;
use super::options::prepare_folder;
use anyhow::{Result, bail};
use pulisynth::{Class, Document, Error, Report, TestPlan, matrix, tables_in, test_set, write_file};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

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

/// The tests that an earlier run left in `folder`. Others with such names are the user's, and stop the command.
fn earlier_tests(folder: &Path) -> Result<Vec<PathBuf>> {
    let heading = csv::Reader::from_path(folder.join("matrix.csv")).and_then(|mut reader| reader.headers().cloned());
    let ours = heading.unwrap_or_default();
    let is_test = |name: &str| {
        name.strip_suffix(".in")
            .and_then(|stem| stem.rsplit_once('-'))
            .is_some_and(|(class, number)| class.parse::<Class>().is_ok() && number.len() == 3)
    };
    let names = std::fs::read_dir(folder)?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    let tests: Vec<String> = names.filter(|name| is_test(name)).collect();
    if let Some(stranger) = tests.iter().find(|name| !ours.iter().any(|listed| listed == *name)) {
        bail!(
            "{}: this is no test of an earlier run, and would be overwritten or mistaken for one; choose another folder",
            folder.join(stranger).display()
        );
    }
    Ok(tests.into_iter().map(|name| folder.join(name)).collect())
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let control = &session.control;
        let paths = tables_in(&self.tables, control)?;
        prepare_folder(&self.output)?;
        let earlier = earlier_tests(&self.output)?;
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
        (plan.class, plan.mutants, plan.count) = (session.common.class, self.mutants, self.count.map(usize::from));
        plan.within = session.scope.clone();
        let classes = test_set(&tables.iter().map(|table| table.1).collect::<Vec<_>>(), &plan, control)?;
        session.conclude();

        let numbered = classes.iter().flat_map(|tests| {
            tests.mazes.iter().zip(1..).map(|(maze, number)| (format!("{}-{number:03}.in", tests.class), *maze))
        });
        let tests: Vec<_> = numbered.collect();
        earlier.iter().try_for_each(std::fs::remove_file)?;
        write_file(&self.output.join("matrix.csv"), matrix(&tables, &tests).as_bytes())?;
        tests.iter().try_for_each(|(name, maze)| write_file(&self.output.join(name), maze.to_string().as_bytes()))?;
        let mut report = Report::of_tests(&classes);
        report.say(format!("Wrote them and matrix.csv to {}.", self.output.display()));
        report.set("tests", tests.iter().map(|test| &test.0).collect::<Vec<_>>());
        report.set("solver_queries", control.solver_queries());
        Ok(report)
    }
}
