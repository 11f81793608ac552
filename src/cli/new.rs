use anyhow::{Context, Result, bail};
use pulisynth::front_end::{starters, write_file};
use pulisynth::{Report, Status};
use std::path::PathBuf;

/// Write a short, commented starter: a submission, rules, or a task
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pulisynth new robot.cpp\n  pulisynth new robot.rules\n  pulisynth new task.toml")]
pub struct Arguments {
    /// A .cpp, .rules or .toml file that is not there yet; C++ gets robot.h and grader.cpp beside it
    file: PathBuf,
}

impl Arguments {
    pub fn run(&self) -> Result<Report> {
        let (file, name) = (&self.file, self.file.display());
        let (text, next, companions) = match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("cpp" | "cc" | "cxx") => (starters::SUBMISSION, "score", &starters::COMPANIONS[..]),
            Some("rules") => (starters::RULES, "score", &[][..]),
            Some("toml") => (starters::TASK, "explore -o found --task", &[][..]),
            _ => bail!("{name}: a starter is a .cpp, .rules or .toml file"),
        };
        if file.symlink_metadata().is_ok() {
            bail!("{name}: this is there already, and would be lost; choose another name");
        }
        if companions.iter().any(|(companion, _)| file.ends_with(companion)) {
            bail!("{name}: the sample grader has this name; choose another");
        }
        if let Some(folder) = file.parent() {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("{}: cannot make this folder", folder.display()))?;
        }
        let (mut report, mut written) = (Report::new(Status::Ok, ""), Vec::new());
        let beside = companions.iter().map(|&(companion, text)| (file.with_file_name(companion), text));
        for (path, text) in [(file.clone(), text)].into_iter().chain(beside) {
            if path.symlink_metadata().is_ok() {
                report.say(format!("Kept {}, which is there already.", path.display()));
            } else {
                write_file(&path, text.as_bytes())?;
                report.say(format!("Wrote {}.", path.display()));
                written.push(path.display().to_string());
            }
        }
        report.say(format!("Next: pulisynth {next} {}", shlex::try_quote(&file.to_string_lossy())?));
        report.set("files", written);
        Ok(report)
    }
}
