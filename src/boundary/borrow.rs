//! References: passed as they are where they can be, and otherwise as a loan of a converted value.

use super::call::Loan;
use super::record::Run;
use super::{Cross, Layout, Name, Pass, give_up};
use core::ptr;

/// What a reference can point to: one value, or a row of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to this Stipula unit",
    note = "outside its unit, a generic item can be used only as its `#[instances(..)]` lists it"
)]
pub trait Pointee<U> {
    type Element: Cross<U>;
    const POINTEE_NAME: Name;
    /// A reference to it has a length.
    const WIDE: bool;

    fn split(pointer: *mut Self) -> (*mut u8, usize);
    fn join(start: *mut u8, len: usize) -> *mut Self;
}

impl<U, T: Cross<U>> Pointee<U> for T {
    type Element = T;
    const POINTEE_NAME: Name = T::NAME;
    const WIDE: bool = false;

    #[inline]
    fn split(pointer: *mut T) -> (*mut u8, usize) {
        (pointer.cast(), 1)
    }

    #[inline]
    fn join(start: *mut u8, _: usize) -> *mut T {
        start.cast()
    }
}

impl<U, T: Cross<U>> Pointee<U> for [T] {
    type Element = T;
    const POINTEE_NAME: Name = Name::new("[]", &[T::NAME]);
    const WIDE: bool = true;

    #[inline]
    fn split(pointer: *mut [T]) -> (*mut u8, usize) {
        (pointer.cast(), pointer.len())
    }

    #[inline]
    fn join(start: *mut u8, len: usize) -> *mut [T] {
        ptr::slice_from_raw_parts_mut(start.cast(), len)
    }
}

impl<U> Pointee<U> for str {
    type Element = u8;
    const POINTEE_NAME: Name = Name::new("str", &[]);
    const WIDE: bool = true;

    #[inline]
    fn split(pointer: *mut str) -> (*mut u8, usize) {
        (pointer.cast(), (pointer as *mut [u8]).len())
    }

    #[inline]
    fn join(start: *mut u8, len: usize) -> *mut str {
        ptr::slice_from_raw_parts_mut(start, len) as *mut str
    }
}

/// The C form of a reference with a length.
#[repr(C)]
struct Wide(*mut u8, usize);

macro_rules! reference {
    ($name:literal, $mutable:literal, $($reference:tt)*) => {
        unsafe impl<U, P: ?Sized + Pointee<U>> Cross<U> for $($reference)* P {
            const NAME: Name = Name::new($name, &[P::POINTEE_NAME]);
            const LAYOUT: Layout = if P::WIDE {
                Layout::whole::<Self, Wide>()
            } else {
                let pointee = P::Element::LAYOUT;
                Layout { direct: pointee.c.size > 0 && pointee.direct, ..Layout::whole::<Self, *mut u8>() }
            };

            #[inline]
            unsafe fn lower(rust: *mut u8, c: *mut u8, pass: Pass) {
                unsafe {
                    let (start, len) = P::split(rust.cast::<*mut P>().read());
                    let start = lend::<U, P::Element>(start, len, pass.behind($mutable));
                    if P::WIDE { c.cast::<Wide>().write(Wide(start, len)) } else { c.cast::<*mut u8>().write(start) }
                }
            }

            #[inline]
            unsafe fn raise(c: *mut u8, rust: *mut u8, pass: Pass) {
                unsafe {
                    let Wide(start, len) = if P::WIDE { c.cast::<Wide>().read() } else { Wide(*c.cast(), 1) };
                    let start = borrow::<U, P::Element>(start, len, pass.behind($mutable));
                    rust.cast::<*mut P>().write(P::join(start, len));
                }
            }
        }
    };
}

reference!("&", false, &);
reference!("&mut", true, &mut);

/// The C form of the values at `rust`.
#[inline]
pub(super) unsafe fn lend<U, T: Cross<U>>(rust: *mut u8, len: usize, pass: Pass) -> *mut u8 {
    if const { T::LAYOUT.direct || T::LAYOUT.c.size == 0 } || pass.call.from_c && len == 0 {
        return rust;
    } else if pass.call.from_c {
        give_up(&"a reference to a converted value out of a function that a unit calls");
    }
    let c = if !pass.shared && const { T::LAYOUT.in_place() } {
        rust
    } else {
        pass.call.scratch(len, T::LAYOUT.c.size, T::LAYOUT.c.align)
    };
    let run = Run { rust, c, len };
    unsafe { run.lower::<U, T>(pass) };
    if !pass.shared {
        let restore = |run: Run, pass: Pass| unsafe { run.raise::<U, T>(Pass { replaces: true, ..pass }) };
        pass.call.lend(Loan { run, restore });
    }
    c
}

/// The Rust form of the values at `c`.
#[inline]
pub(super) unsafe fn borrow<U, T: Cross<U>>(c: *mut u8, len: usize, pass: Pass) -> *mut u8 {
    if len == 0 || size_of::<T>() == 0 {
        // C has no rule for a pointer to nothing, but Rust wants even that one aligned and not null.
        return if !c.is_null() && c.cast::<T>().is_aligned() { c } else { ptr::dangling_mut::<T>().cast() };
    } else if const { T::LAYOUT.direct } {
        return c;
    } else if !pass.call.from_c {
        give_up(&"a reference to a converted value out of a unit");
    }
    let run = Run { rust: pass.call.scratch(len, size_of::<T>(), align_of::<T>()), c, len };
    unsafe { run.raise::<U, T>(pass) };
    if !pass.shared {
        pass.call.lend(Loan { run, restore: |run, pass| unsafe { run.lower::<U, T>(pass) } });
    }
    run.rust
}
