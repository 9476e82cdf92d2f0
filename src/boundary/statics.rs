//! The Rust forms of a unit's constants, for a `&'static` reference to one that is not direct. Each is made on first
//! use, and kept for the rest of the program.

use super::{Call, Cross};

#[cfg(target_has_atomic = "ptr")]
pub(super) unsafe fn converted<U, T: Cross<U>>(c: *mut u8, len: usize, call: &Call) -> *mut u8 {
    use super::{Name, Pass, record::Run};
    use core::ptr::null_mut;
    use core::sync::atomic::{AtomicPtr, Ordering};

    struct Kept {
        run: Run,
        name: Name,
        next: *mut Kept,
    }
    const LISTS: usize = 251;
    static KEPT: [AtomicPtr<Kept>; LISTS] = [const { AtomicPtr::new(null_mut()) }; LISTS];

    let list = &KEPT[c.addr() % LISTS];
    let mut next = list.load(Ordering::Acquire);
    while let Some(kept) = unsafe { next.as_ref() } {
        if kept.run.c == c && kept.run.len >= len && kept.name.is(&T::NAME) {
            return kept.run.rust;
        }
        next = kept.next;
    }

    let allocate = |bytes, align| unsafe { call.heap().resize(null_mut(), 0, bytes, align) };
    let run = Run { rust: allocate(len * size_of::<T>(), align_of::<T>()), c, len };
    let kept = allocate(size_of::<Kept>(), align_of::<Kept>()).cast::<Kept>();
    unsafe {
        run.raise::<U, T>(Pass { call, shared: true });
        run.relink::<U, T>(call);
    }
    // Two threads may each add a copy, and both are right.
    list.update(Ordering::AcqRel, Ordering::Acquire, |next| {
        unsafe { kept.write(Kept { run, name: T::NAME, next }) };
        kept
    });
    run.rust
}

#[cfg(not(target_has_atomic = "ptr"))]
pub(super) unsafe fn converted<U, T: Cross<U>>(_: *mut u8, _: usize, _: &Call) -> *mut u8 {
    super::give_up(&"a reference to a converted constant on a target without atomics")
}
