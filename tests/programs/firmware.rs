//! A program for a target with no system. On x86-64 it also runs under Linux, as it needs only the call to exit.
#![no_std]
#![no_main]

#[stipula::contracts]
mod unit {
    pub struct Wide {
        pub flag: u8,
        pub value: u128,
    }

    pub fn sum(items: &[u32]) -> u32 {
        let mut total = 0_u32;
        for item in items {
            total = total.wrapping_add(*item);
        }
        total
    }

    pub fn low(records: &[Wide]) -> u64 {
        records[1].value as u64
    }
}

#[cfg(floats)]
#[stipula::contracts]
mod floats {
    pub fn product(a: f64, b: f32) -> f64 {
        a * b as f64
    }
}

fn exit(status: u32) -> ! {
    #[cfg(target_arch = "x86_64")]
    unsafe {
        core::arch::asm!("syscall", in("rax") 60, in("rdi") status, options(noreturn))
    }
    #[cfg(not(target_arch = "x86_64"))]
    loop {
        core::hint::black_box(status);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(101)
}

#[unsafe(no_mangle)]
extern "C" fn check() -> u32 {
    let records = [1, 2].map(|value| unit::Wide { flag: 9, value });
    assert!(unit::sum(&[3; 100]) == 300 && unit::low(&records) == 2);
    #[cfg(floats)]
    assert!(floats::product(6.0, 7.0) as u32 == 42);
    0
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    exit(check())
}
