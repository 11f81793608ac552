//! The C++ compiler that `CXX` names, called as the contest calls it.

use super::failure::Failure;
use crate::control::Control;
use crate::model::fingerprint;
use crate::source::confine::{Cage, Inmate};
use crate::source::process::{Ended, Launch, Limits, memory_file, part_of};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const COMPILING: Limits = Limits { time: Duration::from_secs(120), memory: 8 << 30, output: 1 << 30 };
/// The contest's flags. Even `-w` would differ, since it lets a narrowing conversion pass.
const FLAGS: [&str; 3] = ["-DEVAL", "-std=gnu++17", "-O2"];
/// Where the system keeps its programs, among them the assembler, the linker and a wrapper's shell.
const PROGRAMS: [&str; 6] =
    ["/bin", "/usr/bin", "/usr/libexec", "/usr/local/bin", "/usr/local/libexec", "/etc/ld.so.conf"];

pub struct Toolchain {
    /// What the user wrote in `CXX`.
    pub name: String,
    /// The program, and the words before its first flag, as in `ccache g++`.
    words: Vec<String>,
    /// These come after the contest's, and so win.
    pub flags: Vec<String>,
    /// Tells it from any other compiler or version.
    pub fingerprint: String,
    /// Its programs, libraries and headers.
    files: Vec<PathBuf>,
}

/// The file that the shell would run for `word`.
fn on_path(word: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).map(|folder| folder.join(word)).find(|file| file.is_absolute() && file.is_file())
}

impl Toolchain {
    /// The value of `CXX`, or its default.
    pub fn name() -> String {
        std::env::var("CXX").ok().filter(|text| !text.trim().is_empty()).unwrap_or("c++".into())
    }

    /// Asks the compiler what it is and where its files are. It sees no submission yet, so it is not confined.
    pub fn named(name: String, folder: &Path, control: &Control) -> Result<Toolchain, Failure> {
        let words = if Path::new(&name).is_file() { Some(vec![name.clone()]) } else { shlex::split(&name) };
        let mut words =
            words.filter(|words| !words.is_empty()).ok_or(Failure::Ours(format!("CXX is not a command: `{name}`")))?;
        let flags = words.split_off(1 + words[1..].iter().take_while(|word| !word.starts_with('-')).count());
        for word in words.iter_mut().filter(|word| word.contains('/')) {
            *word = std::path::absolute(&*word).map_or(word.clone(), |path| path.display().to_string());
        }
        let mut toolchain = Toolchain { name, words, flags, fingerprint: String::new(), files: Vec::new() };
        let ask = |arguments: &[&str]| {
            let (ended, output) = run(toolchain.command().args(arguments), folder, None, control)
                .map_err(|error| toolchain.unstartable(&error))?;
            if control.stopped() { Err(Failure::Stopped) } else { Ok(ended.printed + &output) }
        };
        let said = ask(&["-v", "-fsyntax-only", "-x", "c++", "/dev/null"])? + &ask(&["-print-search-dirs"])?;
        let mut files: Vec<PathBuf> = PROGRAMS.iter().map(PathBuf::from).collect();
        files.extend(toolchain.words.iter().map(String::as_str).chain(["as", "ld"]).filter_map(on_path));
        files.extend(toolchain.flags.iter().map(PathBuf::from).filter(|file| file.is_file()));
        files.extend(std::env::var_os("LD_LIBRARY_PATH").iter().flat_map(std::env::split_paths));
        files.extend(search_paths(&said));
        files.retain(|file| file.is_absolute());
        files.sort();
        files.dedup();
        let versions: Vec<&str> = said.lines().filter(|line| line.contains(" version ")).collect();
        let identity = format!("{:?} {FLAGS:?} {:?} {versions:?} {files:?}", toolchain.words, toolchain.flags);
        (toolchain.fingerprint, toolchain.files) = (fingerprint(identity.into_bytes()), files);
        Ok(toolchain)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        // A cache that all builds could write to would let one submission spoil the next.
        command.args(&self.words[1..]).args(FLAGS).args(&self.flags).env("CCACHE_DISABLE", "1");
        command
    }

    fn unstartable(&self, error: &io::Error) -> Failure {
        let advice = if error.kind() == io::ErrorKind::NotFound { "; install g++, or name one in CXX" } else { "" };
        Failure::Ours(format!("cannot start the C++ compiler `{}`: {error}{advice}", self.name))
    }

    /// The rights of a tool that works in `folder`, and may also read `more`.
    fn cage(&self, folder: &Path, more: &[PathBuf], control: &Control) -> Result<Option<Cage>, Failure> {
        let cage = || Cage::new(Inmate::Tool, folder, &[&self.files, more].concat()).map_err(Failure::Ours);
        (!control.unconfined).then(cage).transpose()
    }

    /// The folders from which a program that it built may load libraries.
    pub fn libraries(&self) -> Vec<PathBuf> {
        let is_library = |file: &&PathBuf| file.iter().any(|part| part.as_encoded_bytes().starts_with(b"lib"));
        self.files.iter().filter(is_library).cloned().collect()
    }

    /// Calls the compiler in `folder`. Besides its own files, it may read only `readable`.
    pub fn call(
        &self,
        arguments: &[&OsStr],
        folder: &Path,
        readable: &[PathBuf],
        control: &Control,
    ) -> Result<(), Failure> {
        let cage = self.cage(folder, readable, control)?;
        let (ended, _) =
            run(self.command().args(arguments), folder, cage, control).map_err(|error| self.unstartable(&error))?;
        match ended.status {
            Some(status) if status.success() => Ok(()),
            Some(status) if status.code().is_some() => Err(Failure::Rejected(ended.printed)),
            Some(status) => Err(Failure::Ours(format!("the C++ compiler was ended by {status}"))),
            None if control.stopped() => Err(Failure::Stopped),
            None => Err(Failure::Rejected("error: compiling took over 120 s".into())),
        }
    }

    /// The first line of `submission.cpp` that `addresses` of the program in `folder` come from.
    pub fn line_at(&self, addresses: &[i32], folder: &Path, control: &Control) -> Option<usize> {
        let mut command = Command::new("addr2line");
        command.args(["-i", "-e", "submission"]).args(addresses.iter().map(|address| format!("{address:#x}")));
        let cage = self.cage(folder, &Vec::from_iter(on_path("addr2line")), control).ok()?;
        let (_, places) = run(&mut command, folder, cage, control).ok()?;
        places.lines().find_map(|place| place.split_once("submission.cpp:")?.1.split(' ').next()?.parse().ok())
    }
}

/// Runs a tool in `folder`, and returns its standard output too.
fn run(command: &mut Command, folder: &Path, cage: Option<Cage>, control: &Control) -> io::Result<(Ended, String)> {
    let output = memory_file()?;
    command.current_dir(folder).env("TMPDIR", folder).env("LC_ALL", "C").stdout(output.try_clone()?);
    let ended = Launch { limits: COMPILING, processor: None, cage, shared: None }.run(command, control)?;
    Ok((ended, String::from_utf8_lossy(&part_of(&output, 0, 1 << 20)?).into_owned()))
}

/// The compiler's own folders, from what it says under `-v` and `-print-search-dirs`.
fn search_paths(said: &str) -> Vec<PathBuf> {
    let headers = said.lines().skip_while(|line| !line.ends_with("search starts here:"));
    let headers = headers.take_while(|line| !line.starts_with("End of")).filter_map(|line| line.strip_prefix(' '));
    let lists = said.lines().filter_map(|line| line.strip_prefix("programs: =").or(line.strip_prefix("libraries: =")));
    let driver = said.lines().filter_map(|line| on_path(line.strip_prefix("COLLECT_GCC=")?));
    headers.chain(lists.flat_map(|list| list.split(':'))).map(PathBuf::from).chain(driver).collect()
}
