//! Registers behind a model, atomics and shared values, each used from the unit and from plain Rust.

use std::panic::catch_unwind;
use std::sync::Mutex;
use std::sync::atomic::Ordering::SeqCst;
use stipula::hardware::{Access, set_model};

#[stipula::contracts]
pub mod board {
    use core::sync::atomic::{AtomicBool, AtomicI8, AtomicUsize, Ordering, fence};
    use stipula::hardware::{ReadOnly, ReadWrite, Shared, WriteOnly};

    #[derive(Clone, Copy)]
    #[invariant(self.0 % 2 == 0)]
    struct Even(u16);

    const STATUS: ReadOnly<u8> = unsafe { ReadOnly::at(0x10) };
    const DIVISOR: WriteOnly<Even> = unsafe { WriteOnly::at(0x20) };
    const TIMERS: [ReadWrite<i64>; 2] = [unsafe { ReadWrite::at(0x30) }, unsafe { ReadWrite::at(0x38) }];

    pub fn touch(timer: usize) -> u8 {
        let [first, _, third] = [STATUS.read(), STATUS.read(), STATUS.read()];
        for _ in 0..2 {
            TIMERS[timer].write(-1);
        }
        TIMERS[0].write(TIMERS[timer].read());
        third.wrapping_sub(first)
    }

    pub fn divide_by(divisor: u16) {
        DIVISOR.write(Even(divisor));
    }

    pub static COUNTS: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];
    static LEAST: AtomicI8 = AtomicI8::new(5);
    static FLAG: AtomicBool = AtomicBool::new(true);

    pub fn count(times: usize) {
        for _ in 0..times {
            COUNTS[1].fetch_add(1, Ordering::Relaxed);
        }
    }

    pub fn atomics(order: Ordering) -> (i8, bool, Result<i8, i8>, Result<i8, i8>, i8) {
        fence(Ordering::Acquire);
        let was = (LEAST.fetch_min(-3, order), FLAG.fetch_not(order) & !FLAG.load(order));
        let refused = LEAST.compare_exchange(0, 1, order, Ordering::Relaxed);
        let updated = LEAST.fetch_update(order, Ordering::Relaxed, |least| least.checked_mul(2));
        (was.0, was.1, refused, updated, LEAST.swap(0, order))
    }

    pub fn in_order(is_valid: bool) -> (i8, bool, Result<i8, i8>, Result<i8, i8>, i8) {
        atomics(if is_valid { Ordering::Acquire } else { Ordering::Release })
    }

    #[invariant(self.len <= 4)]
    pub struct Stack {
        pub items: [u8; 4],
        pub len: usize,
    }

    pub static STACK: Shared<Stack> = Shared::new(Stack { items: [0; 4], len: 0 });
    pub static OTHER: Shared<Stack> = Shared::new(Stack { items: [0; 4], len: 0 });
    pub static TOTAL: Shared<u64> = Shared::new(7);

    #[panics(never)]
    pub fn pop() -> Option<u8> {
        STACK.with(|stack| {
            stack.len = stack.len.checked_sub(1)?;
            Some(stack.items[stack.len])
        })
    }

    pub fn overfill() {
        OTHER.with(|stack| stack.len += 5);
    }

    pub fn add(times: u32) -> u64 {
        for _ in 0..times {
            TOTAL.with(|total| *total += 1);
        }
        TOTAL.with(|total| *total)
    }
}

static LOG: Mutex<Vec<(usize, usize, Option<u64>)>> = Mutex::new(Vec::new());

fn model(Access { address, bytes, written }: Access) -> u64 {
    let mut log = LOG.lock().unwrap();
    log.push((address, bytes, written));
    log.len() as u64
}

#[track_caller]
fn fails<T>(work: fn() -> T, part: &str) {
    let panic = catch_unwind(work).err().expect(part);
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied()).unwrap();
    assert!(message.contains(part), "{message}");
}

fn main() {
    set_model(model);
    assert_eq!(board::touch(1), 2);
    board::divide_by(6);
    fails(|| board::divide_by(7), "the register does not take this value");
    let (read, set) = ((0x10, 1, None), (0x38, 8, Some(u64::MAX)));
    assert_eq!(*LOG.lock().unwrap(), [read, read, read, set, set, (0x38, 8, None), (0x30, 8, Some(6)), (0x20, 2, Some(6))]);

    assert_eq!(board::in_order(true), (5, true, Err(-3), Ok(-3), -6));
    assert!(catch_unwind(|| board::in_order(false)).is_err());

    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| (board::count(10_000), board::add(10_000)));
        }
        for _ in 0..10_000 {
            board::COUNTS[1].fetch_add(1, SeqCst);
            board::TOTAL.with(|total| *total += 1);
        }
    });
    assert_eq!((board::COUNTS[1].load(SeqCst), board::add(0)), (30_000, 30_007));

    board::STACK.with(|stack| *stack = board::Stack { items: [1, 2, 3, 4], len: 2 });
    assert_eq!((board::pop(), board::STACK.with(|stack| stack.len)), (Some(2), 1));
    board::STACK.with(|stack| stack.len = 99);
    fails(board::pop, "plain Rust left a shared value without its invariant");
    fails(board::pop, "is held, or was");

    fails(board::overfill, "is left without its invariant");
    fails(|| board::OTHER.with(|_| ()), "is held, or was");
    // A trap has ended its critical section, so another thread can begin one.
    assert_eq!(std::thread::spawn(|| board::add(1)).join().unwrap(), 30_008);
    fails(|| board::TOTAL.with(|_| board::add(1)), "is held, or was");
}
