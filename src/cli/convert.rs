use super::Session;
use super::options::colour;
use anyhow::{Result, bail};
use pulisynth::front_end::check_writable;
use pulisynth::{Document, Format, Query, Report, Status, export, narrow_to};
use std::path::PathBuf;

/// Write a table in another format, or as a problem for another solver
///
/// With --class, --max-size or --generator, rules and C++ keep only what the table does on those mazes.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth convert robot.cpp -o robot.rules\n  pulisynth convert rotor -o robot.cpp\n  pulisynth convert sketch.rules -o problem.sl --maze small.txt --steps 40"
)]
pub struct Arguments {
    /// The table
    table: PathBuf,
    /// A .tbl, .rules or .cpp file; or .sl for SyGuS-IF, or .smt2 for SMT-LIB
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    /// For a solver: the mazes to pass; may be repeated
    #[arg(long, value_name = "FILE")]
    maze: Vec<PathBuf>,
    /// For a solver: the steps allowed on each maze
    #[arg(long, value_name = "N", requires = "maze")]
    steps: Option<usize>,
    /// For a solver: the highest colour
    #[arg(long, alias = "max-color", value_name = "Z", value_parser = colour(), requires = "maze")]
    max_colour: Option<u8>,
    /// For a solver: how many given entries it may replace
    #[arg(long, value_name = "N", requires = "maze")]
    edits: Option<usize>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        let name = self.output.to_string_lossy().to_lowercase();
        let control = &session.control;
        let [sygus, smt2] = [".sl", ".smt2"].map(|extension| name.trim_end_matches(".gz").ends_with(extension));
        let format = if sygus || smt2 {
            check_writable(&self.output).map(|()| None)?
        } else {
            Some(Format::check_output(&self.output)?)
        };
        if format.is_some() && !self.maze.is_empty() {
            bail!("--maze is for .sl and .smt2 output");
        }
        let (scope, limited) = (&session.scope, session.class.is_some() || session.scope.is_custom());
        if limited && format.is_none_or(|format| format == Format::Tbl) {
            bail!("--class, --max-size and --generator are for .rules and .cpp output");
        }
        let mut document = Document::load(&self.table, control)?;
        if limited && document.holes() > 0 {
            bail!("a table with holes cannot be narrowed to a class; `fill` them first");
        }
        let mut report = Report::new(Status::Ok, "");
        if format.is_none() {
            let mut query = Query::default();
            query.sygus = sygus;
            query.steps = self.steps;
            query.max_colour = self.max_colour;
            query.edits = self.edits.unwrap_or(0);
            query.mazes =
                self.maze.iter().map(|file| session.read_mazes(file)).collect::<Result<Vec<_>, _>>()?.concat();
            session.write(&export(&document, &query)?, &self.output, &mut report)?;
        } else {
            if limited {
                document = narrow_to(&document, scope, control);
                scope.failure()?;
                report.say(format!(
                    "Kept what the table does on the views that a search reached in {}, and on those like them.",
                    scope.name()
                ));
            }
            session.save(&document, &self.output, &mut report)?;
        }
        if session.common.quiet {
            report.text.clear();
        }
        report.set("z_star", document.table().z_star());
        report.set("entries", document.table().len());
        Ok(report)
    }
}
