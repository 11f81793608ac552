//! Runs another program under limits of time, memory and output. This is no sandbox.

use crate::control::Control;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

pub struct Limits {
    pub time: Duration,
    /// The stack may take all of it, as in the contest.
    pub memory: u64,
    /// For each file that the program writes, its printing included.
    pub output: u64,
}

/// A process group that ends when this is dropped, or when we die in any way: its leader waits for
/// a pipe from us to close, and then kills the group.
struct Group(Child);

impl Group {
    fn new() -> io::Result<Group> {
        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "trap '' HUP INT TERM; read line; kill -9 0"]).stdin(Stdio::piped());
        leader.stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn().map(Group)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // SAFETY: the leader is not yet reaped, so its number still names the group made for it.
        unsafe { libc::killpg(self.0.id() as i32, libc::SIGKILL) };
        _ = self.0.wait();
    }
}

/// How the program ended, `None` if it had to be stopped; and the start of its standard error.
/// Its output goes to `stdout.txt` in `folder`. Whatever it started ends with it.
pub fn run_limited(
    command: &mut Command,
    folder: &Path,
    limits: &Limits,
    control: &Control,
) -> io::Result<(Option<ExitStatus>, String)> {
    let log = folder.join("stderr.txt");
    let group = Group::new()?;
    command.stdin(Stdio::null()).stdout(File::create(folder.join("stdout.txt"))?).stderr(File::create(&log)?);
    let resources = [
        (libc::RLIMIT_AS, limits.memory),
        (libc::RLIMIT_STACK, limits.memory),
        (libc::RLIMIT_FSIZE, limits.output),
        (libc::RLIMIT_CORE, 0),
    ];
    let restrict = move || {
        for (resource, most) in resources {
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            // SAFETY: both calls only touch the struct. A limit cannot be raised past the hard one.
            unsafe {
                libc::getrlimit(resource, &mut limit);
                let most = most.min(limit.rlim_max);
                libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most });
            }
        }
        Ok(())
    };
    // SAFETY: between fork and exec the closure neither allocates nor locks.
    let mut child = unsafe { command.process_group(group.0.id() as i32).pre_exec(restrict) }.spawn()?;
    let end = Instant::now() + limits.time;
    let mut status = None;
    while status.is_none() && Instant::now() < end && !control.stopped() {
        status = child.wait_timeout(Duration::from_millis(25))?;
    }
    drop(group);
    if status.is_none() {
        // It may have left the group.
        child.kill()?;
        child.wait()?;
    }
    let mut printed = Vec::new();
    File::open(log)?.take(1 << 20).read_to_end(&mut printed)?;
    Ok((status, String::from_utf8_lossy(&printed).into_owned()))
}
