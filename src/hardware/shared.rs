//! Values that are shared with interrupts.

use core::cell::{Cell, UnsafeCell};
use critical_section::RestoreState;

/// The states of a shared value, as the C has them too. It sets 0 once it has made sure of the invariants.
const HELD: u8 = 1;
const UNCHECKED: u8 = 2;

/// A value that one thread or interrupt at a time can hold, inside a critical section of the `critical-section` crate.
///
/// To a unit, the invariants of `T` hold whenever the value is free.
#[repr(C)]
pub struct Shared<T> {
    state: Cell<u8>,
    value: UnsafeCell<T>,
}

// Both fields are used only inside a critical section, and `state` keeps the one `&mut` alone there.
unsafe impl<T: Send> Sync for Shared<T> {}

impl<T> Shared<T> {
    pub const fn new(value: T) -> Self {
        Shared { state: Cell::new(UNCHECKED), value: UnsafeCell::new(value) }
    }

    /// Does `work` on the value, inside a critical section.
    ///
    /// # Panics
    ///
    /// If `work` or its caller holds the value already, or if an earlier `work` has panicked.
    #[track_caller]
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let result = critical_section::with(|_| {
            (self.state.replace(HELD) != HELD).then(|| {
                let result = work(unsafe { &mut *self.value.get() });
                self.state.set(UNCHECKED);
                result
            })
        });
        result.expect("the shared value is held, or was when a check failed")
    }
}

const _: () = assert!(size_of::<RestoreState>() <= size_of::<u64>());

#[inline]
pub unsafe fn critical_acquire(saved: *mut u64) {
    unsafe { saved.cast::<RestoreState>().write(critical_section::acquire()) }
}

#[inline]
pub unsafe fn critical_release(saved: *const u64) {
    unsafe { critical_section::release(saved.cast::<RestoreState>().read()) }
}
