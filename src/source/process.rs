//! Runs another program under limits of time, memory and output. This is no sandbox.

use crate::control::Control;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    /// For each file that the program writes, its printing included.
    pub output: u64,
}

/// How the program ended, `None` if it had to be stopped; and the start of its standard error.
pub fn run_limited(
    command: &mut Command,
    folder: &Path,
    limits: &Limits,
    control: &Control,
) -> io::Result<(Option<ExitStatus>, String)> {
    let log = folder.join("stderr.txt");
    command
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(File::create(folder.join("stdout.txt"))?)
        .stderr(File::create(&log)?)
        .process_group(0);
    let resources = [
        (libc::RLIMIT_AS, limits.memory),
        (libc::RLIMIT_FSIZE, limits.output),
        (libc::RLIMIT_CORE, 0),
        (libc::RLIMIT_CPU, limits.time.as_secs() + 2),
    ];
    let restrict = move || {
        for (resource, most) in resources {
            // SAFETY: setrlimit only reads the struct. If it fails, a stricter limit already holds.
            unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }) };
        }
        Ok(())
    };
    // SAFETY: between fork and exec the closure neither allocates nor locks.
    let mut child = unsafe { command.pre_exec(restrict) }.spawn()?;
    let end = Instant::now() + limits.time;
    let mut status = None;
    while status.is_none() && Instant::now() < end && !control.stopped() {
        status = child.wait_timeout(Duration::from_millis(50))?;
    }
    if status.is_none() {
        // SAFETY: the child is not yet reaped, so its number still names the group made for it.
        unsafe { libc::killpg(child.id() as i32, libc::SIGKILL) };
        child.wait()?;
    }
    let mut printed = Vec::new();
    File::open(log)?.take(1 << 16).read_to_end(&mut printed)?;
    Ok((status, String::from_utf8_lossy(&printed).into_owned()))
}
