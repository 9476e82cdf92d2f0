//! What the standard library cannot ask of the operating system. None of it installs a signal handler, which has no
//! place inside rustc.

use std::process::{Child, Command};
use std::time::Duration;

#[derive(Default)]
pub struct Usage {
    /// Processor time so far. It stays 0 on a system that does not tell.
    pub time: Duration,
    /// It is known to be neither running, nor waiting for a processor or a disk.
    pub is_asleep: bool,
}

#[cfg(any(target_os = "linux", target_os = "android"))]
pub fn usage(child: &Child) -> Option<Usage> {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).ok()?;
    // The fields after the program's name, as in proc_pid_stat(5). Times are in hundredths of a second.
    let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let ticks = fields.get(11)?.parse::<u64>().ok()? + fields.get(12)?.parse::<u64>().ok()?;
    Some(Usage { time: Duration::from_millis(ticks * 10), is_asleep: !matches!(fields[0], "R" | "D") })
}

#[cfg(windows)]
pub fn usage(child: &Child) -> Option<Usage> {
    use std::os::windows::io::{AsRawHandle, RawHandle};
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetProcessTimes(process: RawHandle, start: &mut u64, end: &mut u64, kernel: &mut u64, user: &mut u64)
        -> i32;
    }
    let [mut start, mut end, mut kernel, mut user] = [0; 4];
    // SAFETY: the child's handle is open, and a `FILETIME` has the bytes of a `u64`. It counts in steps of 100 ns.
    let is_known = unsafe { GetProcessTimes(child.as_raw_handle(), &mut start, &mut end, &mut kernel, &mut user) } != 0;
    is_known.then(|| Usage { time: Duration::from_nanos((kernel + user) * 100), is_asleep: false })
}

#[cfg(target_os = "macos")]
pub fn usage(child: &Child) -> Option<Usage> {
    unsafe extern "C" {
        safe fn mach_timebase_info(fraction: &mut [u32; 2]) -> libc::c_int;
    }
    // SAFETY: the struct is all integers, and the call writes one of the version that it is told.
    let (status, used) = unsafe {
        let mut used: libc::rusage_info_v0 = std::mem::zeroed();
        (libc::proc_pid_rusage(child.id() as libc::c_int, libc::RUSAGE_INFO_V0, (&raw mut used).cast()), used)
    };
    // The times are in ticks, and a tick is this fraction of nanoseconds.
    let mut tick = [1, 1];
    mach_timebase_info(&mut tick);
    let nanoseconds = (used.ri_user_time + used.ri_system_time) * u64::from(tick[0]) / u64::from(tick[1]);
    (status == 0).then(|| Usage { time: Duration::from_nanos(nanoseconds), is_asleep: false })
}

#[cfg(not(any(target_os = "linux", target_os = "android", windows, target_os = "macos")))]
pub fn usage(_: &Child) -> Option<Usage> {
    None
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::Stdio;

    /// Runs itself again as a child that works, and as one that waits.
    #[test]
    fn only_work_is_counted() {
        const ROLE: &str = "STIPULA_TEST_ROLE";
        match std::env::var(ROLE).as_deref() {
            Ok("work") => (0..u64::MAX).for_each(|step| _ = std::hint::black_box(step)),
            Ok(_) => std::thread::sleep(Duration::from_secs(600)),
            Err(_) => {}
        }
        let mut children = ["work", "wait"].map(|role| {
            let mut command = Command::new(std::env::current_exe().unwrap());
            tie_to_this_thread(&mut command);
            command.arg("only_work_is_counted").env(ROLE, role).stdout(Stdio::null()).spawn().unwrap()
        });
        let time = |child: &Child| usage(child).unwrap_or_default().time;
        let enough = Duration::from_millis(400);
        let has_worked = (0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            time(&children[0]) >= enough
        });
        let waited = time(&children[1]);
        children.iter_mut().for_each(kill);
        assert!(has_worked && waited < enough, "{has_worked}, {waited:?}");
    }
}
