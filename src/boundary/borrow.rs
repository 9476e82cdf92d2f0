//! References: passed as they are where they can be, and otherwise as a loan of a converted value.

use super::call::Loan;
use super::record::Run;
use super::{Call, Cross, Layout, Name, Pass, give_up, statics};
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
                Layout::whole::<Self, Wide>(true)
            } else {
                let pointee = P::Element::LAYOUT;
                let direct = pointee.c.size > 0 && !needs_loan(pointee, $mutable);
                Layout { direct, ..Layout::whole::<Self, *mut u8>(true) }
            };

            #[inline]
            unsafe fn lower(rust: *mut u8, c: *mut u8, pass: Pass) {
                unsafe {
                    let (start, len) = P::split(rust.cast::<*mut P>().read());
                    let start = lend::<U, P::Element>(start, len, Pass { shared: pass.shared || !$mutable, ..pass });
                    if P::WIDE { c.cast::<Wide>().write(Wide(start, len)) } else { c.cast::<*mut u8>().write(start) }
                }
            }

            #[inline]
            unsafe fn raise(c: *mut u8, rust: *mut u8, pass: Pass) {
                unsafe {
                    let Wide(start, len) = if P::WIDE { c.cast::<Wide>().read() } else { Wide(*c.cast(), 1) };
                    let start = borrow::<U, P::Element>(start, len, Pass { shared: pass.shared || !$mutable, ..pass });
                    rust.cast::<*mut P>().write(P::join(start, len));
                }
            }

            #[inline]
            unsafe fn relink(rust: *mut u8, call: &Call) {
                unsafe {
                    let (start, len) = P::split(rust.cast::<*mut P>().read());
                    rust.cast::<*mut P>().write(P::join(original::<U, P::Element>(start, len, call), len));
                }
            }
        }
    };
}

reference!("&", false, &);
reference!("&mut", true, &mut);

/// Even a direct value needs a loan if the C can store a reference in it, which may have to be relinked.
const fn needs_loan(pointee: Layout, mutable: bool) -> bool {
    !pointee.direct || (mutable && pointee.borrows)
}

/// The C form of the values at `rust`.
#[inline]
pub(super) unsafe fn lend<U, T: Cross<U>>(rust: *mut u8, len: usize, pass: Pass) -> *mut u8 {
    let Pass { call, shared } = pass;
    if call.from_c {
        if len > 0 && T::LAYOUT.c.size > 0 && (!T::LAYOUT.direct || call.loan_of(rust).is_some()) {
            give_up(&"a reference to a converted value out of a function that a unit calls through a pointer");
        }
        return rust;
    }
    if const { !needs_loan(T::LAYOUT, true) } || (shared && const { T::LAYOUT.direct }) {
        return rust;
    }
    let c = if !shared && const { T::LAYOUT.in_place() } {
        rust
    } else {
        call.scratch(len, T::LAYOUT.c.size, T::LAYOUT.c.align)
    };
    let run = Run { rust, c, len };
    unsafe { run.lower::<U, T>(pass) };
    let mut loan = view::<U, T>(run);
    if !shared {
        loan.restore = Some(restore::<U, T>);
        loan.relink = T::LAYOUT.borrows.then_some(Run::relink::<U, T>);
    }
    call.lend(loan);
    c
}

#[inline]
unsafe fn restore<U, T: Cross<U>>(run: Run, call: &Call) {
    unsafe { run.raise::<U, T>(call.pass()) }
}

/// A loan that only tells where the parts of a C form are in the Rust form.
#[inline]
pub(super) fn view<U, T: Cross<U>>(run: Run) -> Loan {
    Loan { run, copy: (run.c, run.len * T::LAYOUT.c.size), restore: None, relink: None, find: Run::find::<U, T> }
}

/// Where a reference to the values at `c` points for now. If C is the caller, that is to a Rust form of them.
#[inline]
pub(super) unsafe fn borrow<U, T: Cross<U>>(c: *mut u8, len: usize, pass: Pass) -> *mut u8 {
    if len == 0 || size_of::<T>() == 0 {
        // C has no rule for a pointer to nothing, but Rust wants even that one aligned and not null.
        return if !c.is_null() && c.cast::<T>().is_aligned() { c } else { ptr::dangling_mut::<T>().cast() };
    }
    if const { T::LAYOUT.direct } || !pass.call.from_c {
        return c;
    }
    let run = Run { rust: pass.call.scratch(len, size_of::<T>(), align_of::<T>()), c, len };
    unsafe { run.raise::<U, T>(pass) };
    let mut loan = Loan { copy: (run.rust, len * size_of::<T>()), ..view::<U, T>(run) };
    if !pass.shared {
        loan.restore = Some(|run, call| unsafe { run.lower::<U, T>(call.pass()) });
    }
    pass.call.lend(loan);
    run.rust
}

/// The Rust values that the C knew as those at `c`.
#[inline]
unsafe fn original<U, T: Cross<U>>(c: *mut u8, len: usize, call: &Call) -> *mut u8 {
    if len == 0 || size_of::<T>() == 0 {
        return c;
    }
    match call.loan_of(c) {
        Some((loan, offset)) => unsafe { (loan.find)(loan.run.rust, offset, &T::NAME) }
            .unwrap_or_else(|| give_up(&"a reference that points to no part of its value")),
        None if const { T::LAYOUT.direct } => c,
        None => unsafe { statics::converted::<U, T>(c, len, call) },
    }
}
