//! Tests that run the real binary.

mod coach;
mod commands;
mod confinement;
mod cpp;
mod families;
mod files;
mod flags;
mod hints;
mod improve;
mod layers;
mod long_runs;
mod manual;
mod marks;
mod nothing_lost;
mod other_tools;
mod package;
mod proofs;
mod searches;
mod source;
mod tasks;
mod true_words;

use serde_json::Value;
use std::path::PathBuf;
use std::process::{Command, Stdio};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A temporary folder that holds the specs, with `pulisynth` on its path.
struct Desk(tempfile::TempDir);

struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        assert_eq!(
            desk.shell(&format!("cp -r '{ROOT}/specs' '{ROOT}/scripts' '{ROOT}/results' . && : > empty.tbl")).code,
            0
        );
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let binary = PathBuf::from(env!("CARGO_BIN_EXE_pulisynth"));
        let mut command = Command::new("bash");
        command.args(["-c", line]).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("PATH", format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap()));
        command
    }

    fn shell(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ran { code: output.status.code().unwrap_or(-1), out, err }
    }

    /// Runs pulisynth, and requires this exit code.
    #[track_caller]
    fn run(&self, code: i32, arguments: &str) -> Ran {
        let ran = self.shell(&format!("pulisynth {arguments}"));
        assert_eq!(ran.code, code, "pulisynth {arguments}\n{}{}", ran.out, ran.err);
        ran
    }

    #[track_caller]
    fn json(&self, code: i32, arguments: &str) -> Value {
        serde_json::from_str(&self.run(code, &format!("{arguments} --json")).out).unwrap()
    }

    /// The entries of a table, a line each.
    fn entries(&self, table: &str) -> std::collections::BTreeSet<String> {
        self.run(0, &format!("convert {table} -o -")).out.lines().map(String::from).collect()
    }

    /// The document that Chromium makes of `page`.
    fn browse(&self, page: &str) -> String {
        self.write("driven.html", page);
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
        let sandbox = "$([ $(id -u) = 0 ] && echo --no-sandbox)";
        self.shell(&format!("chromium {flags} {sandbox} --user-data-dir=profile --virtual-time-budget=3000 --dump-dom \"file://$PWD/driven.html\"")).out
    }

    /// Whether `tool` is installed. CI must have them all.
    fn has(&self, tool: &str) -> bool {
        let found = self.shell(&format!("command -v {tool}")).code == 0;
        assert!(found || std::env::var_os("PULISYNTH_ALL_TOOLS").is_none(), "{tool} is not installed");
        if !found {
            eprintln!("skipped: {tool} is not installed");
        }
        found
    }
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "expected {wanted:?} in:\n{text}");
}
