//! One invocation's dealings with the world: the clock, the terminal and the exit code.

use super::common::{Common, Tuning};
use super::last_words::LastWords;
use super::{Files, signals};
use anyhow::Result;
use console::style;
use indicatif::{ProgressBar, ProgressStyle};
use pulisynth::front_end::{excerpt, is_standard_output, is_stream, write_file};
use pulisynth::{Class, Control, Document, Format, Maze, Progress, Report, Scope, Status, StopReason, Task};
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const SEARCH_TIME: Duration = Duration::from_secs(300);
/// How long after being stopped a command may go on writing, and when it is ended outright.
const GRACE: Duration = Duration::from_millis(700);
const LAST_MOMENT: Duration = Duration::from_millis(1700);

#[derive(Clone)]
pub struct Session {
    pub common: Common,
    pub control: Control,
    pub files: Files,
    /// The class, if one was asked for.
    pub class: Option<Class>,
    /// The task and the class, or what narrows or replaces it.
    pub scope: Scope,
    began: Instant,
    bar: ProgressBar,
    warnings: Arc<Mutex<Vec<String>>>,
    /// Whether the first fields of the JSON object have been printed.
    json_begun: Arc<AtomicBool>,
    /// Whether standard output holds a table, so that the report must go elsewhere.
    output_taken: Arc<AtomicBool>,
    /// What to report if the command must be ended outright; `None` once it is concluding.
    last_words: Arc<Mutex<Option<LastWords>>>,
}

impl Session {
    /// `searching` has the options of a search; a `busy` command shows that it is working.
    pub fn start(common: Common, files: Files, searching: Option<&Tuning>, busy: bool) -> Session {
        let mut control = Control::default();
        control.seed = common.seed;
        control.unconfined = common.unconfined;
        control.time_limit = common.time_limit.unwrap_or(control.time_limit);
        control.jobs = common.jobs.map_or(control.jobs, usize::from);
        control.deadline = common.timeout.or(searching.map(|_| SEARCH_TIME)).map(|time| Instant::now() + time);
        control.transcript = searching.and_then(|search| search.emit_smt2.as_ref()).map(|_| Arc::default());
        control.settings.without = searching.iter().flat_map(|search| search.without.iter().copied()).collect();
        let bar = if common.quiet || !busy {
            ProgressBar::hidden()
        } else {
            ProgressBar::new_spinner().with_message("working")
        };
        bar.set_style(
            ProgressStyle::with_template("{spinner} {elapsed_precise} {wide_msg}").expect("the template is valid"),
        );
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        let last_words = Arc::new(Mutex::new(Some(LastWords::default())));
        let (shown, words) = (bar.clone(), last_words.clone());
        control.listener =
            Some(Arc::new(move |progress @ Progress { phase, round, counterexamples, failing, .. }| {
                if let Some(words) = words.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
                    words.progress = Some(progress.clone());
                }
                let failing = failing.map_or(String::new(), |share| format!(", {:.1}% failing", 100.0 * share));
                shown.set_message(format!("{phase}: round {round}, {counterexamples} counterexamples{failing}"));
            }));
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let (kept, shown, quiet) = (warnings.clone(), bar.clone(), common.quiet);
        control.warner = Some(Arc::new(move |warning| {
            let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
            if kept.iter().any(|said| said == warning) {
                return;
            }
            kept.push(warning.into());
            if !quiet {
                shown.suspend(|| {
                    _ = writeln!(std::io::stderr(), "{} {warning}", style("warning:").for_stderr().yellow().bold())
                });
            }
        }));
        signals::cancel_on_signals(&control.cancel);
        signals::keep_exit_statuses();
        let session = Session {
            common,
            control,
            files,
            class: None,
            scope: Scope::default(),
            began: Instant::now(),
            bar,
            warnings,
            json_begun: Arc::default(),
            output_taken: Arc::default(),
            last_words,
        };
        let watchdog = session.clone();
        std::thread::spawn(move || watchdog.watch());
        session
    }

    /// Reads the task, and with it settles which mazes count.
    pub fn read_task(&mut self) -> Result<()> {
        let task = self.common.task.as_ref().map_or(Ok(Task::CONTEST), Task::load)?;
        self.class = self.common.class.map(|name| name.in_task(task)).transpose()?;
        let mut scope = Scope::of(task);
        scope.class = self.class.unwrap_or(scope.class);
        let (rows, columns) = task.max_size();
        let asked = self.common.max_size.map(|size| (size.0.min(rows), size.1.min(columns)));
        scope.max_size = asked.filter(|&size| task.is_contest() || size != (rows, columns));
        if let Some(generator) = self.common.generator.clone() {
            scope = scope.of_family(generator.for_task(task));
        }
        self.scope = scope;
        Ok(())
    }

    /// The class that was asked for, which must be a subtask.
    pub fn subtask(&self) -> Result<Option<Class>> {
        match self.class {
            Some(class) if !self.scope.task.classes().contains(&class) => {
                anyhow::bail!("the class {class} is no subtask of {}", self.scope.task.name())
            }
            class => Ok(class),
        }
    }

    pub fn read_mazes(&self, file: &Path) -> Result<Vec<Maze>, pulisynth::Error> {
        self.scope.task.read_mazes(file, &self.control)
    }

    /// Ends the process if some step, such as waiting for input, cannot notice that it was stopped.
    fn watch(self) {
        while !self.control.stopped() {
            std::thread::sleep(Duration::from_millis(25));
        }
        std::thread::sleep(LAST_MOMENT);
        let mut last_words = self.last_words();
        if let Some(words) = last_words.take() {
            std::process::exit(self.announce(Ok(words.report(&self.stop_reason()))).into());
        }
    }

    /// While this is held, the command is not ended outright.
    pub fn last_words(&self) -> MutexGuard<'_, Option<LastWords>> {
        self.last_words.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn transcript(&self) -> String {
        self.control.transcript.as_ref().and_then(|shared| Some(shared.lock().ok()?.clone())).unwrap_or_default()
    }

    pub fn note(&self, line: &str) {
        if !self.common.quiet {
            self.bar.suspend(|| _ = writeln!(std::io::stderr(), "{line}"));
        }
    }

    /// Shows a bar that is full after `total` calls of [`Session::count_one`].
    pub fn count_to(&self, what: &'static str, total: usize) {
        let style = ProgressStyle::with_template("{spinner} {elapsed_precise} {msg} {wide_bar} {pos}/{len}");
        self.bar.set_style(style.expect("the template is valid"));
        self.bar.set_length(total as u64);
        self.bar.set_position(0);
        self.bar.set_message(what);
    }

    pub fn count_one(&self) {
        self.bar.inc(1);
    }

    pub fn warn(&self, warning: &str) {
        self.control.warner.iter().for_each(|warner| warner(warning));
    }

    /// Runs `write` safe from being ended outright. From then on, `report` is what that would say.
    pub fn secure(
        &self,
        report: Report,
        write: impl FnOnce() -> Result<(), pulisynth::Error>,
    ) -> Result<(), pulisynth::Error> {
        let mut last_words = self.last_words();
        write().map(|()| last_words.get_or_insert_default().gain = Some(report))
    }

    /// Says that the long work is over, and only writing is left.
    pub fn conclude(&self) {
        self.last_words().take();
    }

    /// The limits for a search whose answer is to be written to `output`. C++ is built and run before it
    /// is written, perhaps twice, and each time takes about as long as reading the input has.
    pub fn leaving_time_for(&self, output: Option<&Path>) -> Control {
        let mut control = self.control.clone();
        if output.is_some_and(|output| matches!(Format::of(output), Ok(Format::Cpp))) {
            let writing = 2 * self.began.elapsed() + Duration::from_secs(1);
            control.deadline =
                control.deadline.map(|end| end - writing.min(end.saturating_duration_since(Instant::now()) / 3));
        }
        control
    }

    /// The limits for putting a result into words, which may run a little past the deadline.
    pub fn grace(&self) -> Control {
        let mut control = self.control.clone();
        control.deadline =
            if self.interrupted() { Some(Instant::now()) } else { control.deadline }.map(|deadline| deadline + GRACE);
        control.cancel = if self.interrupted() { Arc::default() } else { control.cancel };
        control
    }

    fn stop_reason(&self) -> StopReason {
        if self.interrupted() { StopReason::Interrupted } else { StopReason::OutOfTime }
    }

    fn interrupted(&self) -> bool {
        self.control.cancel.load(Relaxed)
    }

    /// Writes `text` to a file, or for `-` to standard output, or with `--json` into the report.
    pub fn write(&self, bytes: impl AsRef<[u8]>, path: &Path, report: &mut Report) -> Result<()> {
        let text = || String::from_utf8_lossy(bytes.as_ref());
        if !is_standard_output(path) {
            write_file(path, bytes.as_ref())?;
            if !is_stream(path) {
                report.say(format!("Wrote {}.", path.display()));
            }
        } else if self.common.json {
            report.set("output", text());
        } else {
            self.output_taken.store(true, Relaxed);
            self.print(bytes)?;
        }
        Ok(())
    }

    pub fn save(&self, document: &Document, path: &Path, report: &mut Report) -> Result<()> {
        self.conclude();
        let (bytes, warnings) = document.bytes(Format::of(path)?, &self.grace())?;
        warnings.iter().for_each(|warning| self.warn(warning));
        self.write(bytes, path, report)
    }

    /// Prints to standard output. Returns false if its reader has gone, which is no error.
    pub fn print(&self, bytes: impl AsRef<[u8]>) -> Result<bool> {
        let mut output = std::io::stdout().lock();
        match self.bar.suspend(|| output.write_all(bytes.as_ref()).and_then(|()| output.flush())) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(anyhow::anyhow!("standard output: cannot write: {error}"))
            }
            written => Ok(written.is_ok()),
        }
    }

    /// Prints the start of a field of the JSON object, for one that is too long to hold in the report.
    pub fn begin_field(&self, name: &str) -> Result<bool> {
        self.print(format!("{}\"{name}\":", if self.json_begun.swap(true, Relaxed) { ',' } else { '{' }))
    }

    /// Prints the result, and returns the exit code.
    pub fn finish(&self, result: Result<Report>) -> u8 {
        self.conclude();
        self.announce(self.scope.failure().map_err(Into::into).and(result))
    }

    fn announce(&self, result: Result<Report>) -> u8 {
        self.bar.finish_and_clear();
        let mut shown = None;
        let mut report = result.unwrap_or_else(|error| match error.downcast_ref() {
            Some(pulisynth::Error::Stopped) => {
                let mut report = Report::new(Status::Undecided, format!("undecided: {error}.\n"));
                report.set("reason", self.stop_reason().name());
                report
            }
            ours => {
                shown = ours.and_then(excerpt);
                let mut report = Report::default();
                report.fail(error.to_string());
                report
            }
        });
        if report.status == Status::Undecided && report.error.is_none() && self.control.stopped() {
            let reason = report.take("reason").unwrap_or(self.stop_reason().name().into());
            report.set("reason", reason);
        }
        report.set_task(self.scope.task);
        let warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner).clone();
        report.set("warnings", Some(warnings).filter(|warnings| !warnings.is_empty()));
        let printed = match (self.common.json, self.output_taken.load(Relaxed)) {
            (true, _) if self.json_begun.load(Relaxed) => self.print(format!(",{}\n", &report.json()[1..])),
            (true, _) => self.print(report.json() + "\n"),
            (false, true) => {
                report.text.lines().for_each(|line| self.note(line));
                Ok(true)
            }
            (false, false) => self.print(&report.text),
        };
        let error = report.error.or(printed.err().map(|error| error.to_string()));
        if let Some(error) = &error {
            let shown = shown.unwrap_or_default();
            _ = write!(std::io::stderr(), "{} {error}\n{shown}", style("error:").for_stderr().red().bold());
        }
        match report.status {
            _ if self.interrupted() => 130,
            _ if error.is_some() => 2,
            Status::Ok => 0,
            Status::Failed | Status::Impossible => 1,
            Status::Undecided => 3,
        }
    }
}
