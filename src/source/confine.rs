//! Confines a submission, or the compiler that builds it, with the kernel's own means.
//!
//! Landlock says which files a process may open. It leaves much else alone, such as `chmod`, UDP and
//! signals, so a seccomp filter then lists the system calls that may be made at all. Both pass on to
//! every thread and child, and neither can be lifted. docs/submissions.md states the result.

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, RulesetStatus, path_beneath_rules,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

/// What any program needs in order to start.
const LIBRARIES: [&str; 9] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/etc/ld.so.cache",
    "/nix/store",
    "/gnu/store",
];

/// Stands in the filter for the number of the process, which is known only after the fork.
const OWN_NUMBER: u32 = 0x7ABC_DEF1;

#[derive(Clone, Copy, PartialEq)]
pub enum Inmate {
    /// One process, which may have threads.
    Submission,
    /// The compiler and its like, which start other programs and make folders.
    Tool,
}

/// The rights of one process that is about to start.
pub struct Cage {
    files: Option<RulesetCreated>,
    calls: BpfProgram,
}

impl Cage {
    /// The process may write in `folder`, and may also read and run the libraries and all of `readable`.
    /// The error is for the user, and names the way out.
    pub fn new(inmate: Inmate, folder: &Path, readable: &[PathBuf]) -> Result<Cage, String> {
        let refusal = |cause: &str| {
            format!(
                "C++ cannot be confined here, as {cause}; `--unconfined` runs it with your own rights, if you trust it"
            )
        };
        let files = files(inmate, folder, readable)
            .map_err(|_| refusal("the kernel offers no Landlock (Linux 5.13 or later)"))?;
        let calls = calls(inmate).map_err(|_| refusal("there is no seccomp filter for this processor"))?;
        Ok(Cage { files: Some(files), calls })
    }

    /// Confines the calling process. This neither allocates nor locks, so it can run between fork and exec.
    pub fn enter(&mut self) -> io::Result<()> {
        let status = self.files.take().and_then(|files| files.restrict_self().ok());
        if status.is_none_or(|status| status.ruleset == RulesetStatus::NotEnforced) {
            return Err(io::Error::from_raw_os_error(libc::ENOTSUP));
        }
        for instruction in self.calls.iter_mut().filter(|instruction| instruction.k == OWN_NUMBER) {
            instruction.k = std::process::id();
        }
        seccompiler::apply_filter(&self.calls).map_err(|_| io::Error::from_raw_os_error(libc::ENOTSUP))
    }
}

fn files(inmate: Inmate, folder: &Path, readable: &[PathBuf]) -> Result<RulesetCreated, RulesetError> {
    let read = AccessFs::from_read(ABI::V1);
    let write = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    // No links and no pipes: whatever is left in the folder is a plain file that is safe to read and to remove.
    let mut own = write | AccessFs::ReadDir | AccessFs::MakeReg | AccessFs::RemoveFile;
    if inmate == Inmate::Tool {
        own |= AccessFs::MakeDir | AccessFs::RemoveDir | AccessFs::Refer;
    }
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(ABI::V3))?
        .create()?
        .add_rules(path_beneath_rules(LIBRARIES, read))?
        .add_rules(path_beneath_rules(readable, read))?
        .add_rules(path_beneath_rules(["/dev/null"], write))?
        .add_rules(path_beneath_rules([folder], own))
}

/// The calls that touch only the process itself, its open files, or files that Landlock guards.
#[rustfmt::skip]
fn harmless(inmate: Inmate) -> Vec<i64> {
    use libc::*;
    let mut calls = vec![
        // Memory and threads.
        SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_futex, SYS_rseq,
        SYS_set_tid_address, SYS_set_robust_list, SYS_sched_yield, SYS_sched_getaffinity, SYS_membarrier,
        SYS_execve, SYS_exit, SYS_exit_group, SYS_restart_syscall,
        // Its own signals, clocks and identity.
        SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_sigaltstack,
        SYS_setitimer, SYS_getitimer, SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres,
        SYS_gettimeofday, SYS_times, SYS_getrusage, SYS_getrandom, SYS_sysinfo, SYS_uname, SYS_umask,
        SYS_getpid, SYS_gettid, SYS_getppid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
        // Files.
        SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64, SYS_lseek, SYS_close, SYS_dup, SYS_dup3,
        SYS_ppoll, SYS_pselect6, SYS_fsync, SYS_ftruncate, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_getdents64,
        SYS_getcwd, SYS_readlinkat, SYS_faccessat, SYS_faccessat2, SYS_unlinkat, SYS_renameat2,
    ];
    #[cfg(target_arch = "x86_64")]
    calls.extend([
        SYS_arch_prctl, SYS_time, SYS_alarm, SYS_pause, SYS_getrlimit, SYS_getpgrp, SYS_dup2, SYS_poll, SYS_select,
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_unlink, SYS_rename, SYS_renameat,
    ]);
    if inmate == Inmate::Tool {
        // A child cannot leave the process group, so it ends with the group.
        calls.extend([SYS_clone, SYS_wait4, SYS_waitid, SYS_pipe2, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_statfs]);
        #[cfg(target_arch = "x86_64")]
        calls.extend([SYS_fork, SYS_vfork, SYS_pipe, SYS_mkdir, SYS_rmdir]);
    }
    calls
}

/// Any other call fails as if the kernel lacked it, which makes the C library try an older one.
fn calls(inmate: Inmate) -> Result<BpfProgram, seccompiler::BackendError> {
    // Allows a call whose argument, under the mask, has one of the values.
    let when = |argument: u8, choices: &[(i32, i32)]| -> Result<Vec<SeccompRule>, _> {
        let rule = |&(mask, value): &(i32, i32)| {
            let masked = SeccompCmpOp::MaskedEq(u64::from(mask as u32));
            SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, masked, value as u64)?])
        };
        choices.iter().map(rule).collect()
    };
    // Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    let openings = [(libc::O_TRUNC, 0), (libc::O_ACCMODE, libc::O_WRONLY), (libc::O_ACCMODE, libc::O_RDWR)];
    // The other commands can signal a process, or hold a lease on a file.
    let commands = [libc::F_DUPFD, libc::F_DUPFD_CLOEXEC, libc::F_GETFD, libc::F_SETFD, libc::F_GETFL, libc::F_SETFL];
    // Root could otherwise raise its own limits.
    let is_zero = |argument| SeccompCondition::new(argument, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0);
    let reads_own_limit = vec![is_zero(0)?, is_zero(2)?];
    let mut rules = BTreeMap::from([
        (libc::SYS_openat, when(2, &openings)?),
        (libc::SYS_fcntl, when(1, &commands.map(|command| (!0, command)))?),
        (libc::SYS_clone, when(0, &[(libc::CLONE_THREAD, libc::CLONE_THREAD)])?),
        (libc::SYS_kill, when(0, &[(!0, OWN_NUMBER as i32)])?),
        (libc::SYS_tgkill, when(0, &[(!0, OWN_NUMBER as i32)])?),
        (libc::SYS_prlimit64, vec![SeccompRule::new(reads_own_limit)?]),
    ]);
    #[cfg(target_arch = "x86_64")]
    rules.insert(libc::SYS_open, when(1, &openings)?);
    rules.extend(harmless(inmate).into_iter().map(|call| (call, Vec::new())));
    let missing = SeccompAction::Errno(libc::ENOSYS as u32);
    SeccompFilter::new(rules, missing, SeccompAction::Allow, std::env::consts::ARCH.try_into()?)?.try_into()
}
