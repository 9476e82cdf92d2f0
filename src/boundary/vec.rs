//! `Vec`, by its raw parts. Both sides use Rust's allocator, so a buffer of direct elements only changes its owner.

use super::borrow::{borrow, lend};
use super::record::Run;
use super::{Call, Cross, Layout, Pass};
use core::ptr;

/// The parts of a `Vec` in either form, and its C form.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RawVec {
    pub start: *mut u8,
    pub len: usize,
    pub capacity: usize,
}

impl RawVec {
    pub const fn layout<Vec>() -> Layout {
        Layout::whole::<Vec, RawVec>()
    }

    #[inline]
    pub unsafe fn lower<U, T: Cross<U>>(self, pass: Pass) -> RawVec {
        if const { T::LAYOUT.direct } {
            return self;
        }
        if pass.shared {
            return RawVec { start: unsafe { lend::<U, T>(self.start, self.len, pass) }, ..self };
        }
        let (rust, c) = (T::LAYOUT.rust, T::LAYOUT.c);
        // Elements of no size in Rust may have one in C.
        let own = RawVec { capacity: if rust.size == 0 { self.len } else { self.capacity }, ..self };
        let start =
            if const { keeps_buffer(T::LAYOUT) } { self.start } else { own.allocate(pass.call, c.size, c.align) };
        unsafe {
            Run { rust: self.start, c: start, len: self.len }.lower::<U, T>(pass);
            if const { !keeps_buffer(T::LAYOUT) } {
                pass.call.heap().resize(self.start, self.capacity * rust.size, 0, rust.align);
            }
        }
        RawVec { start, ..own }
    }

    #[inline]
    pub unsafe fn raise<U, T: Cross<U>>(self, pass: Pass) -> RawVec {
        let (rust, c) = (T::LAYOUT.rust, T::LAYOUT.c);
        if self.capacity == 0 || rust.size == 0 {
            if c.size != 0 && self.capacity != 0 && !pass.shared {
                unsafe { pass.call.heap().resize(self.start, self.capacity * c.size, 0, c.align) };
            }
            // The C keeps no capacity for elements of no size, and Rust asks for one of at least the length.
            let capacity = if rust.size == 0 { usize::MAX } else { 0 };
            return RawVec { start: ptr::dangling_mut::<T>().cast(), len: self.len, capacity };
        }
        if const { T::LAYOUT.direct } {
            return self;
        }
        if pass.shared {
            return RawVec { start: unsafe { borrow::<U, T>(self.start, self.len, pass.behind(false)) }, ..self };
        }
        let start = if const { keeps_buffer(T::LAYOUT) } {
            self.start
        } else {
            self.allocate(pass.call, rust.size, rust.align)
        };
        unsafe {
            Run { rust: start, c: self.start, len: self.len }.raise::<U, T>(pass.behind(true));
            if const { !keeps_buffer(T::LAYOUT) } {
                pass.call.heap().resize(self.start, self.capacity * c.size, 0, c.align);
            }
        }
        RawVec { start, ..self }
    }

    fn allocate(self, call: &Call, size: usize, align: usize) -> *mut u8 {
        unsafe { call.heap().resize(ptr::null_mut(), 0, self.capacity.saturating_mul(size), align) }
    }
}

/// A buffer is freed with the alignment that it was allocated with.
const fn keeps_buffer(element: Layout) -> bool {
    element.in_place() && element.rust.align == element.c.align
}

/// Implements [`Cross`] for `Vec`, for the unit `$unit`.
#[doc(hidden)]
#[macro_export]
macro_rules! __cross_vec {
    ($alloc:ident, $unit:ty) => {
        const _: () = {
            use $alloc::vec::Vec;
            use $crate::__boundary::{Cross, Layout, Name, Pass, RawVec};

            /// The `Vec` may be behind a shared reference, but its buffer has rights of its own.
            #[inline]
            unsafe fn __parts<T>(__rust: *mut u8) -> RawVec {
                let mut __vec = unsafe { __rust.cast::<::core::mem::ManuallyDrop<Vec<T>>>().read() };
                RawVec { start: __vec.as_mut_ptr().cast(), len: __vec.len(), capacity: __vec.capacity() }
            }

            unsafe impl<T: Cross<$unit>> Cross<$unit> for Vec<T> {
                const NAME: Name = Name::new("Vec", &[T::NAME]);
                const LAYOUT: Layout = RawVec::layout::<Self>();

                #[inline]
                unsafe fn lower(__rust: *mut u8, __c: *mut u8, __pass: Pass<'_>) {
                    unsafe { __c.cast::<RawVec>().write(__parts::<T>(__rust).lower::<$unit, T>(__pass)) }
                }

                #[inline]
                unsafe fn raise(__c: *mut u8, __rust: *mut u8, __pass: Pass<'_>) {
                    unsafe {
                        let __raw = __c.cast::<RawVec>().read().raise::<$unit, T>(__pass);
                        __rust.cast::<Self>().write(Vec::from_raw_parts(__raw.start.cast(), __raw.len, __raw.capacity));
                    }
                }
            }
        };
    };
}
