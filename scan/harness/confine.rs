// Has the kernel end the process at the first attempt of this thread to reach outside it. A call that merely failed would
// make panics that no user could reproduce.

#[cfg(not(all(target_os = "linux", target_pointer_width = "64", any(target_arch = "x86_64", target_arch = "aarch64"))))]
fn confine() -> bool {
    false
}

#[cfg(all(target_os = "linux", target_pointer_width = "64", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn confine() -> bool {
    // Each of these pairs has the number for x86-64, and then that for AArch64.
    const ARCHITECTURE: [u32; 2] = [0xc000_003e, 0xc000_00b7];
    // `read` and `write`, for the three standard streams, which all lead to the tool.
    const ON_STREAMS: [[u32; 2]; 2] = [[0, 63], [1, 64]];
    // `mmap`, `mprotect`, `munmap`, `brk`, `mremap` and `madvise`; `sigaltstack`, `gettid`, `futex`, `clock_gettime`,
    // `exit_group` and `getrandom`.
    const ALWAYS: [[u32; 2]; 12] = [
        [9, 222], [10, 226], [11, 215], [12, 214], [25, 216], [28, 233],
        [131, 132], [186, 178], [202, 98], [228, 113], [231, 94], [318, 278],
    ];
    const SET_DUMPABLE: i32 = 4;
    const SET_SECCOMP: i32 = 22;
    const SET_NO_NEW_PRIVILEGES: i32 = 38;
    const MODE_FILTER: usize = 2;

    // An instruction of BPF: its code, how many to skip if its test holds and if not, and its operand.
    #[repr(C)]
    #[derive(Clone, Copy)]
    struct Step(u16, u8, u8, u32);
    #[repr(C)]
    struct Filter(u16, *const Step);
    extern "C" {
        fn prctl(option: i32, ...) -> i32;
    }

    let own = usize::from(cfg!(target_arch = "aarch64"));
    let [number, architecture, first_argument] = [0, 4, 16].map(|offset| Step(0x20, 0, 0, offset));
    let [allow, kill] = [0x7fff_0000, 0x8000_0000].map(|action| Step(0x06, 0, 0, action));
    let if_equal = |value: u32, steps: u8| Step(0x15, 0, steps, value);
    let mut steps = vec![architecture, Step(0x15, 1, 0, ARCHITECTURE[own]), kill, number];
    for call in ALWAYS {
        steps.extend([if_equal(call[own], 1), allow]);
    }
    for call in ON_STREAMS {
        steps.extend([if_equal(call[own], 4), first_argument, Step(0x25, 0, 1, 2), kill, allow]);
    }
    steps.push(kill);
    let filter = Filter(steps.len() as u16, steps.as_ptr());
    [(SET_DUMPABLE, 0, 0), (SET_NO_NEW_PRIVILEGES, 1, 0), (SET_SECCOMP, MODE_FILTER, &filter as *const Filter as usize)]
        .into_iter()
        .all(|(option, first, second)| unsafe { prctl(option, first, second, 0usize, 0usize) } == 0)
}
