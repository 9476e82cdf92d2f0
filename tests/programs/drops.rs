//! A `Drop` runs once, where Rust runs it, whichever side holds the value and whether or not the call returns.

mod counting;

use std::panic::{AssertUnwindSafe, catch_unwind};

#[stipula::contracts]
pub mod unit {
    pub struct Guard<'a> {
        pub count: &'a mut u8,
        pub owned: Vec<u8>,
    }

    impl Drop for Guard<'_> {
        fn drop(&mut self) {
            *self.count = self.count.wrapping_add(1);
        }
    }

    pub fn guard(count: &mut u8) -> Guard<'_> {
        Guard { count, owned: vec![1] }
    }

    pub fn consume(guard: Option<Guard>) -> bool {
        guard.is_some()
    }

    pub fn indexed(count: &mut u8, at: usize) -> u8 {
        // Only the C can check the step of an open range in every profile.
        guard(count).owned[(at..).next().unwrap_or(0)]
    }

    #[requires(is_fine)]
    pub fn required(_guard: Guard, is_fine: bool) -> bool {
        is_fine
    }

    pub fn calling(count: &mut u8, callback: fn()) {
        let _guard = guard(count);
        callback();
    }
}

use unit::*;

fn all() {
    let mut count = 0;
    drop(guard(&mut count));
    assert!(consume(Some(guard(&mut count))));
    assert!(catch_unwind(AssertUnwindSafe(|| indexed(&mut count, 1))).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| required(guard(&mut count), false))).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| calling(&mut count, || panic!()))).is_err());
    assert_eq!(count, 5);
}

fn main() {
    // The first panic makes what the runtime keeps.
    all();
    counting::allocations(all);
}
