//! What the generated wrappers call to pass values to the C and back. None of it is for use by hand.
//!
//! A value has a Rust form and a C form. Where the two are known to be the same bytes the value is *direct*, and a
//! reference to it is passed as it is. Any other is *lowered* to its C form and *raised* from it, and a reference to it
//! becomes a *loan*, which lasts for one [`Call`]. No reference that comes back points into a loan: a function
//! through whose signature one could is run as Rust.
//!
//! # Safety
//!
//! Every unsafe function here wants the same: a `rust` pointer is aligned and valid for the Rust form of the type, a `c`
//! pointer for its C form, and the one that is read holds a value. The two are one pointer only where
//! [`Layout::in_place`] allows it, and otherwise do not overlap.
#![allow(clippy::missing_safety_doc, reason = "the module's comment states the one rule for all")]

mod borrow;
mod call;
mod checks;
mod function;
mod heap;
mod layout;
mod name;
mod numbers;
mod overflow;
mod record;
mod values;
mod vec;

pub use borrow::Pointee;
pub use call::{Call, Pass, Room};
pub use checks::{Bits, is, is_value, item, looks_like, once, recurse, retyped, same, slice};
pub use function::{FunctionPointer, unknown_function};
pub use heap::Heap;
pub use layout::Layout;
pub use name::Name;
pub use numbers::{Narrow, Wide};
pub use overflow::{Operator, overflows};
pub use record::{Fields, Parts, Visit};
pub use vec::RawVec;

use core::marker::PhantomData;
use core::ptr;

/// A type that has a C form.
///
/// This crate must not link `alloc`, and cannot know how a unit passes a `fn` pointer's arguments. So a unit that needs
/// either implements this trait for those types itself, which Rust allows when `U` is a type of that unit.
///
/// The provided methods serve a struct, tuple or enum that lists its [`fields`](Cross::fields).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to this Stipula unit",
    label = "not among the unit's instances",
    note = "outside its unit, a generic item can be used only as its `#[instances(..)]` lists it"
)]
pub unsafe trait Cross<U>: Sized {
    const NAME: Name;
    const LAYOUT: Layout;

    /// Visits each field of the value, which is in either form. An enum's tag comes first.
    #[inline]
    unsafe fn fields(_value: *const u8, _visit: &mut impl Visit) {}

    #[inline]
    unsafe fn lower(rust: *mut u8, c: *mut u8, pass: Pass) {
        unsafe { Self::fields(rust, &mut record::Lower { rust, c, pass }) }
    }

    #[inline]
    unsafe fn raise(c: *mut u8, rust: *mut u8, pass: Pass) {
        unsafe { Self::fields(c, &mut record::Raise { c, rust, pass }) }
    }
}

/// The `U` of [`Cross`] for a unit that passes no `Vec` and no `fn` pointer.
pub struct Plain;

#[inline]
unsafe fn lower<U, T: Cross<U>>(rust: *mut u8, c: *mut u8, pass: Pass) {
    unsafe { if const { T::LAYOUT.direct } { copy(rust, c, size_of::<T>()) } else { T::lower(rust, c, pass) } }
}

#[inline]
unsafe fn raise<U, T: Cross<U>>(c: *mut u8, rust: *mut u8, pass: Pass) {
    unsafe { if const { T::LAYOUT.direct } { copy(c, rust, size_of::<T>()) } else { T::raise(c, rust, pass) } }
}

#[inline]
unsafe fn copy(from: *const u8, to: *mut u8, bytes: usize) {
    if from != to {
        unsafe { ptr::copy_nonoverlapping(from, to, bytes) }
    }
}

/// The layout of `T`. The argument lets `T` be a supertype of what was written: no `impl` can cover every
/// `for<'a> fn(&'a A)`, but each is a `fn(B)` for some `B`.
pub const fn layout<U, T: Cross<U>>(_: PhantomData<T>) -> Layout {
    T::LAYOUT
}

/// Takes a mutable reference, given as a pointer, for one to a supertype as [`layout()`] does.
#[inline]
pub unsafe fn widened<'a, T: ?Sized>(pointer: *const T) -> &'a mut T {
    unsafe { &mut *pointer.cast_mut() }
}

/// Gives up an argument that the C now owns.
#[inline(always)]
pub fn given<T>(argument: T) {
    core::mem::forget(argument);
}

/// Takes a function's original body, for rustc to check. It is never called, so that no code is made of the body, and
/// the generic instances that only the body uses are not mistaken for uses from outside.
pub fn retained<R>(body: impl FnOnce() -> R) -> R {
    core::mem::forget(body);
    unreachable!("a retained body never runs")
}

/// The message of a failed check, which is valid for `len` bytes.
pub unsafe fn trap_text<'a>(message: *const u8, len: usize) -> &'a str {
    let bytes = unsafe { core::slice::from_raw_parts(message, len) };
    bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

/// Tells a unit's messages apart. The macro computes the same for each of them.
pub fn trap_key(text: &str) -> u32 {
    text.bytes().fold(0, |key, byte| (key ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Turns a failed check into a panic.
#[cold]
#[track_caller]
pub const fn trap(text: &str) -> ! {
    panic!("{}", text)
}

/// Ends the program, where unwinding would leave the caller with a value that is half converted.
#[cold]
extern "C" fn give_up(why: &&str) -> ! {
    panic!("Stipula cannot pass {why}")
}
