//! What the standard library cannot ask of the operating system. None of it installs a signal handler, which has no
//! place inside rustc.

use std::process::{Child, Command};
use std::time::Duration;

pub struct Usage {
    /// Processor time so far.
    pub time: Duration,
    /// Whether it is running, or waiting for a processor or a disk.
    pub is_runnable: bool,
}

/// `None` where there is no `/proc`.
pub fn usage(process: u32) -> Option<Usage> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    // The fields after the program's name, as in proc_pid_stat(5). Times are in hundredths of a second.
    let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let ticks = fields.get(11)?.parse::<u64>().ok()? + fields.get(12)?.parse::<u64>().ok()?;
    Some(Usage { time: Duration::from_millis(ticks * 10), is_runnable: matches!(fields[0], "R" | "D") })
}

/// Has the kernel end the child when this thread ends, even by a kill. The child leads a group of its own, so that
/// [`kill`] also reaches what a wrapper script starts.
#[cfg(target_os = "linux")]
pub fn tie_to_this_thread(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    let tie = || {
        // SAFETY: the call takes no pointer.
        unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) };
        Ok(())
    };
    // SAFETY: between fork and exec the closure makes one system call, and neither locks nor allocates.
    unsafe { command.process_group(0).pre_exec(tie) };
}

/// Here an orphaned solver ends when it has used its budget and finds its input closed.
#[cfg(not(target_os = "linux"))]
pub fn tie_to_this_thread(_: &mut Command) {}

/// For a child that has not been waited for.
pub fn kill(child: &mut Child) {
    // SAFETY: the call takes no pointer, and until the child is waited for, no other group can have its number.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::killpg(child.id() as libc::pid_t, libc::SIGKILL)
    };
    let _ = child.kill();
}

/// rustc lets `SIGPIPE` end it. Blocked in this thread, the signal leaves just an error from the write.
pub fn survive_broken_pipes() {
    // SAFETY: `sigemptyset` initialises the set before the other calls read it.
    #[cfg(unix)]
    unsafe {
        let mut signals = std::mem::MaybeUninit::uninit();
        libc::sigemptyset(signals.as_mut_ptr());
        libc::sigaddset(signals.as_mut_ptr(), libc::SIGPIPE);
        libc::pthread_sigmask(libc::SIG_BLOCK, signals.as_ptr(), std::ptr::null_mut());
    }
}
