//! Ctrl-C, and the signals that a batch system or a closed terminal sends in its place.

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::sync::{Arc, atomic::AtomicBool};

/// Whether the process was started with hang-ups ignored, as by `nohup`.
fn ignores_hang_ups() -> bool {
    // SAFETY: `sigaction` is plain data, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

/// Makes each of those signals set `cancel`.
pub fn cancel_on_signals(cancel: &Arc<AtomicBool>) {
    for signal in [SIGINT, SIGTERM].into_iter().chain((!ignores_hang_ups()).then_some(SIGHUP)) {
        // Without a handler the signal still ends the process, and writes are atomic either way.
        _ = signal_hook::flag::register(signal, cancel.clone());
    }
}

/// Whoever started us may have ignored SIGCHLD. The kernel would then discard how our children end.
pub fn keep_exit_statuses() {
    // SAFETY: the default action needs no handler.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}
