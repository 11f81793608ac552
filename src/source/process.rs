//! Runs another program under limits of time, memory and output, and sees that it leaves nothing running.

use super::confine::Cage;
use crate::control::Control;
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::FileExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Limits {
    /// By the clock, not counting the wait for a free processor.
    pub time: Duration,
    /// The stack may take all of it, as in the contest.
    pub memory: u64,
    /// For each file that the program writes, its printing included.
    pub output: u64,
}

/// How to run a program.
pub struct Launch<'a> {
    pub limits: Limits,
    /// The processor time after which it is killed, rounded up to whole seconds.
    pub processor: Option<Duration>,
    pub cage: Option<Cage>,
    /// The one open file of ours that it gets, under the same number.
    pub shared: Option<&'a File>,
}

/// How a program ended.
pub struct Ended {
    /// `None` if it had to be stopped.
    pub status: Option<ExitStatus>,
    /// Its standard error, without the middle if that is long.
    pub printed: String,
    pub processor: Duration,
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

/// A file with no name, which a full disk cannot cut short and a program cannot replace.
pub fn memory_file() -> io::Result<File> {
    // SAFETY: the name is a C string, and a new descriptor has no other owner.
    match unsafe { libc::memfd_create(c"pulisynth".as_ptr(), libc::MFD_CLOEXEC) } {
        -1 => Err(io::Error::last_os_error()),
        descriptor => Ok(unsafe { File::from_raw_fd(descriptor) }),
    }
}

/// Up to `most` bytes of `file`, from `start` on.
pub fn part_of(file: &File, start: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; file.metadata()?.len().saturating_sub(start).min(most) as usize];
    file.read_exact_at(&mut bytes, start).map(|()| bytes)
}

/// How long the process has been ready to run while others had the processors.
fn queued(child: u32) -> Duration {
    let counts = std::fs::read_to_string(format!("/proc/{child}/schedstat")).unwrap_or_default();
    Duration::from_nanos(counts.split(' ').nth(1).and_then(|count| count.parse().ok()).unwrap_or(0))
}

impl Launch<'_> {
    /// Runs `command` to its end, with no input. Whatever it started in its process group ends with it.
    pub fn run(self, command: &mut Command, control: &Control) -> io::Result<Ended> {
        let (log, group, time) = (memory_file()?, Group::new()?, self.limits.time);
        command.stdin(Stdio::null()).stderr(log.try_clone()?).process_group(group.0.id() as i32);
        let child = self.spawn(command)?.id();
        let end = Instant::now() + time;
        let finished = std::thread::scope(|scope| {
            let (sender, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                await_end(child);
                drop(sender);
            });
            let mut finished = false;
            while !finished && !control.stopped() && (Instant::now() < end || Instant::now() < end + queued(child)) {
                finished = ended.recv_timeout(Duration::from_millis(25)) != Err(mpsc::RecvTimeoutError::Timeout);
            }
            drop(group);
            if !finished {
                // SAFETY: it is not yet reaped, so the number is still its own. Unconfined, it may have left the group.
                unsafe { libc::kill(child as i32, libc::SIGKILL) };
            }
            finished
        });
        let (status, processor) = reap(child)?;
        let head = part_of(&log, 0, 1 << 20)?;
        let tail = part_of(&log, log.metadata()?.len().saturating_sub(1 << 14).max(head.len() as u64), 1 << 14)?;
        let printed = String::from_utf8_lossy(&[head, tail].concat()).into_owned();
        Ok(Ended { status: finished.then_some(status), printed, processor })
    }

    fn spawn(self, command: &mut Command) -> io::Result<Child> {
        let Launch { limits, processor, mut cage, shared } = self;
        let resources = [
            (libc::RLIMIT_AS, limits.memory),
            // The C library gives each thread a stack as large as any finite limit, which would leave room for none.
            (libc::RLIMIT_STACK, if limits.memory == u64::MAX { 1 << 30 } else { u64::MAX }),
            (libc::RLIMIT_FSIZE, limits.output),
            (libc::RLIMIT_CPU, processor.map_or(u64::MAX, |time| time.as_secs() + 1)),
            (libc::RLIMIT_CORE, 0),
        ];
        let shared = shared.map(File::as_raw_fd);
        // SAFETY: these calls only touch the structs and the child's own descriptors.
        let restrict = move || unsafe {
            for (resource, most) in resources {
                let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
                libc::getrlimit(resource, &mut limit);
                let most = most.min(limit.rlim_max);
                libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most });
            }
            // Whoever started us may have left files open, which Landlock does not guard.
            if cage.is_some() && libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) != 0 {
                return Err(io::Error::from_raw_os_error(libc::ENOTSUP));
            }
            if let Some(descriptor) = shared {
                libc::fcntl(descriptor, libc::F_SETFD, 0);
            }
            cage.as_mut().map_or(Ok(()), Cage::enter)
        };
        // SAFETY: between fork and exec the closure neither allocates nor locks.
        unsafe { command.pre_exec(restrict) }.spawn().map_err(|error| match error.raw_os_error() {
            Some(libc::ENOTSUP) => {
                io::Error::other("the kernel refuses to confine it; `--unconfined` runs it with your own rights")
            }
            _ => error,
        })
    }
}

/// Waits until `child` has ended, and leaves it to be reaped.
fn await_end(child: u32) {
    // SAFETY: the call only fills in the struct.
    let wait = || unsafe { libc::waitid(libc::P_PID, child, &mut std::mem::zeroed(), libc::WEXITED | libc::WNOWAIT) };
    while wait() != 0 && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted {}
}

/// How `child` ended, and the processor time that it took.
fn reap(child: u32) -> io::Result<(ExitStatus, Duration)> {
    // SAFETY: `rusage` is plain data, and the call only fills it in.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    if unsafe { libc::wait4(child as i32, &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::other("its exit status was lost; is SIGCHLD ignored?"));
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok((ExitStatus::from_raw(status), time(usage.ru_utime) + time(usage.ru_stime)))
}

/// Runs a program that the user trusts, with its output going to `stdout.txt` in `folder`.
/// Returns how it ended, `None` if it had to be stopped; and its standard error.
pub fn run_limited(
    command: &mut Command,
    folder: &Path,
    limits: &Limits,
    control: &Control,
) -> io::Result<(Option<ExitStatus>, String)> {
    command.stdout(File::create(folder.join("stdout.txt"))?);
    let ended = Launch { limits: *limits, processor: None, cage: None, shared: None }.run(command, control)?;
    Ok((ended.status, ended.printed))
}
