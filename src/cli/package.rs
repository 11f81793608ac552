use super::Session;
use super::options::prepare_folder;
use anyhow::{Result, bail};
use pulisynth::Report;
use pulisynth::front_end::{Package, tables_in};
use std::path::PathBuf;

/// Write a finished problem for a judge, in the Kattis package format
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth package class -o robot\n  pulisynth package found/strategy-1.rules class --task cleaner.toml -o cleaner"
)]
pub struct Arguments {
    /// The submissions, or folders of them; with --task, one must earn full marks
    #[arg(required = true, value_name = "TABLE")]
    tables: Vec<PathBuf>,
    /// A new or empty folder; judges take its name, in a-z and 0-9, as the problem's
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// The most tests in a subtask [default: 40]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..1000))]
    count: Option<u16>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let (folder, control) = (&self.output, &session.control);
        let paths = tables_in(&self.tables, control)?;
        if folder.read_dir().is_ok_and(|mut files| files.next().is_some()) {
            bail!(
                "{}: this folder is not empty, and a package would be mixed with its files; choose another",
                folder.display()
            );
        }
        prepare_folder(folder)?;
        let name = folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if !name.bytes().all(|letter| letter.is_ascii_lowercase() || letter.is_ascii_digit()) {
            session.warn(&format!("Kattis takes only a-z and 0-9 in a problem's name, so rename the folder `{name}`"));
        }
        let package = Package::of(&paths, session.scope.task, self.count.map(usize::from), control)?;
        session.conclude();
        package.save(folder)?;
        let mut report = Report::of_package(&package);
        report.say(format!("\nWrote the problem to {}; Kattis's `verifyproblem` checks it.", folder.display()));
        Ok(report)
    }
}
