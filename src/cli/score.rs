use super::Session;
use super::options::Mazes;
use anyhow::{Result, bail};
use pulisynth::front_end::{MarkSheet, beside, check_writable, class_page, tables_in};
use pulisynth::{Grading, Marks, Report, Status, Task, grade};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Print each subtask's outcome and points, and the total, for one table or a whole class
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pulisynth score robot.cpp\n  pulisynth score class --csv > marks.csv\n  pulisynth score class --maze tests --only --report marks.html"
)]
pub struct Arguments {
    /// The tables, or folders of them
    #[arg(required = true, value_name = "TABLE")]
    pub tables: Vec<PathBuf>,
    #[command(flatten)]
    pub mazes: Mazes,
    /// Print comma-separated values
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Search as hard as `verify` does, not just a sample
    #[arg(long)]
    thorough: bool,
    /// Write a web page with the marks, and for each lost subtask its maze, its replay and the suspect lines
    #[arg(long, value_name = "OUT.html")]
    pub report: Option<PathBuf>,
}

fn whose(task: Task) -> &'static str {
    if task.is_contest() { "the contest's" } else { "the task's" }
}

/// Each way in which the marks are not those that a judge would give, in a sentence.
fn caveats(grading: &Grading) -> Vec<String> {
    let (mut caveats, whose) = (Vec::new(), whose(grading.within.task));
    if let Some(class) = grading.class {
        caveats.push(format!("Only the subtask {class} was scored."));
    }
    if grading.only {
        caveats
            .push(format!("Only the given mazes count ({}), so these may not be {whose} marks.", grading.mazes.len()));
    } else if grading.within.is_custom() {
        caveats.push(format!("Only the mazes of {} count, so these are not {whose} marks.", grading.within.name()));
    }
    caveats
}

/// Where an unfinished report goes, so that it does not replace a whole one.
fn sparing_old_report(path: &Path, session: &Session) -> PathBuf {
    if !path.is_file() {
        return path.into();
    }
    let aside = beside(path, "unfinished");
    session.warn(&format!("{} is kept as it was; the unfinished report is {}", path.display(), aside.display()));
    aside
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Report> {
        self.report.as_deref().map(check_writable).transpose()?;
        let (control, scope) = (&session.control, self.mazes.scope_of_any_class(session)?);
        let mut grading = Grading::default();
        (grading.thorough, grading.mazes, grading.only) = (self.thorough, scope.mazes.clone(), scope.only);
        grading.class = session.subtask()?;
        grading.within = session.scope.clone();
        if session.scope.is_custom() {
            session.warn(&format!(
                "only the mazes of {} count, so these are not {} points",
                session.scope.name(),
                whose(scope.task)
            ));
        }
        let paths = tables_in(&self.tables, control)?;
        let alone = paths.len() == 1 && paths == self.tables && !self.csv;
        let printing = !alone && !session.common.json;
        let (sheet, heading) = MarkSheet::new(&paths, scope.task, self.csv);
        let sheet = Mutex::new(sheet);
        let with_sheet = |rows: &dyn Fn(&mut MarkSheet) -> String| {
            let mut sheet = sheet.lock().unwrap_or_else(PoisonError::into_inner);
            // If printing fails, it does so again for the last rows, and is reported then.
            if printing { session.print(rows(&mut sheet)) } else { Ok(true) }
        };
        with_sheet(&|_| heading.clone())?;
        session.count_to("scoring", paths.len());
        let graded = grade(&paths, &grading, control, &|place, marks| {
            _ = with_sheet(&|sheet| sheet.add(place, marks));
            session.count_one();
        });
        with_sheet(&MarkSheet::rest)?;
        let unscored = graded.iter().position(Option::is_none);
        let all: Vec<Marks> = graded.into_iter().flatten().collect();
        if let ([Marks { score: Err(error), .. }], true) = (&all[..], alone) {
            bail!("{error}");
        }
        let mut report = Report::of_marks(&all, alone);
        if let Some(path) = &self.report {
            session.count_to("explaining", all.len());
            let page = class_page(&all, &scope, control, &|| session.count_one());
            session.conclude();
            let mut caveats = caveats(&grading);
            let mut path = path.clone();
            if unscored.is_some() || control.stopped() {
                caveats.insert(0, format!(
                    "This report is unfinished: it was stopped with {} of {} files scored, and explanations may be missing.",
                    all.len(),
                    paths.len()
                ));
                path = sparing_old_report(&path, session);
                report.status = Status::Undecided;
            }
            // The rows may be going into a file, so this says nothing there.
            let mut unsaid = Report::default();
            session.write(page.html(&caveats), &path, if alone { &mut report } else { &mut unsaid })?;
        }
        if let Some(place) = unscored {
            session.warn(&format!("stopped before {} was scored", paths[place].display()));
            report.status = Status::Undecided;
        }
        let broken = all.iter().filter(|marks| marks.score.is_err()).count();
        if broken > 0 {
            report.fail(format!(
                "{broken} of {} files could not be read, compiled or run; their rows say why",
                paths.len()
            ));
        }
        Ok(report)
    }
}
