//! A whole class of submissions: find them, read them, and score each different table once.

use crate::control::Control;
use crate::document::{Document, Format};
use crate::error::{Error, Result};
use crate::format::extension;
use crate::verify::{Evidence, Grading, Score, score_on};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// How one file did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Marks {
    /// The file.
    pub path: PathBuf,
    /// Its score, or why it could not be read, compiled or run.
    pub score: std::result::Result<Score, String>,
    /// Whether that error is this machine's, so that the file has no mark, not a mark of 0.
    pub unmarked: bool,
    /// For C++ that set its table, the processor time that this took.
    pub seconds: Option<f64>,
    /// Another file with the very same table.
    pub same_as: Option<PathBuf>,
    pub(crate) fingerprint: Option<String>,
}

/// `paths`, with each folder replaced by the tables and submissions below it, in order of name.
pub fn tables_in(paths: &[PathBuf], control: &Control) -> Result<Vec<PathBuf>> {
    let mut tables = Vec::new();
    for path in paths {
        if !path.is_dir() {
            tables.push(path.clone());
            continue;
        }
        let visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let (mut found, mut others) = (Vec::new(), Vec::new());
        for entry in
            walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(visible)
        {
            // A file that cannot be opened is kept, so that it gets its row.
            let file = entry.map_or_else(|error| error.path().unwrap_or(path).into(), walkdir::DirEntry::into_path);
            // In a folder, a spreadsheet is more likely the marks than a table.
            let is_table = Format::of(&file).is_ok() && !["csv", "tsv", ""].contains(&extension(&file).as_str());
            if !file.is_dir() {
                if is_table { &mut found } else { &mut others }.push(file);
            }
        }
        if found.is_empty() {
            return Err(Error::file(path.display(), "this folder holds no .cpp, .rules or .tbl file"));
        } else if !others.is_empty() {
            let names: Vec<String> = others.iter().take(10).map(|file| file.display().to_string()).collect();
            let more = if others.len() > 10 { format!(" and {} more", others.len() - 10) } else { String::new() };
            control.warn(&format!("skipped, as no .cpp, .rules or .tbl file: {}{more}", names.join(", ")));
        }
        tables.extend(found);
    }
    Ok(tables)
}

/// Scores the files side by side, and shows `ready` each one's place and marks as they come,
/// as yet without `same_as`.
/// A file is `None` if `control` stopped the work before it was scored.
pub fn grade(
    paths: &[PathBuf],
    grading: &Grading,
    control: &Control,
    ready: &(dyn Fn(usize, &Marks) + Sync),
) -> Vec<Option<Marks>> {
    type Judged = Arc<OnceLock<Option<Score>>>;
    let judged: Mutex<HashMap<String, Judged>> = Mutex::default();
    // The jobs share out the files; a few files share out the jobs.
    let each = Control { jobs: if paths.len() > 1 { 1 } else { control.jobs }, ..control.clone() };
    let mark = |place: &usize| {
        let path = &paths[*place];
        let marks = match (!control.stopped()).then(|| Document::load_to_run(path, &each))? {
            Err(Error::Stopped) => return None,
            Err(error) => Marks {
                unmarked: matches!(error, Error::Machine(_)),
                ..Marks::new(path.clone(), Err(error.to_string()))
            },
            Ok(document) => {
                let fingerprint = document.table().fingerprint();
                let shared = judged
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .entry(fingerprint.clone())
                    .or_default()
                    .clone();
                let mut score = shared.get_or_init(|| score_on(document.table(), grading, &each)).clone()?;
                if document.varies() {
                    for evidence in score.subtasks.iter_mut().filter_map(|subtask| subtask.evidence.as_mut()) {
                        *evidence = Evidence::Tested;
                    }
                }
                Marks {
                    seconds: document.submission().map(|submission| submission.recording.time.as_secs_f64()),
                    fingerprint: Some(fingerprint),
                    ..Marks::new(path.clone(), Ok(score))
                }
            }
        };
        ready(*place, &marks);
        Some(marks)
    };
    let mut all = control.each(&(0..paths.len()).collect::<Vec<_>>(), mark);
    let mut firsts = HashMap::new();
    all.iter_mut().flatten().for_each(|marks| marks.compare_with_earlier(&mut firsts));
    all
}

impl Marks {
    pub(crate) fn new(path: PathBuf, score: std::result::Result<Score, String>) -> Marks {
        Marks { path, score, unmarked: false, seconds: None, same_as: None, fingerprint: None }
    }

    /// Makes `same_as` name the first of the files so far with this table.
    pub(crate) fn compare_with_earlier(&mut self, firsts: &mut HashMap<String, PathBuf>) {
        let first =
            self.fingerprint.clone().map(|fingerprint| firsts.entry(fingerprint).or_insert(self.path.clone()).clone());
        self.same_as = first.filter(|first| *first != self.path);
    }
}
