//! Takes each step of a conversion to the fields of a tuple, struct or enum, and to the elements of a sequence.

use super::{Call, Cross, Layout, Name, Pass, copy, find, lower, raise, relink};
use core::marker::PhantomData;

/// One step of a conversion.
pub trait Visit {
    /// The field is at these offsets in the two forms.
    unsafe fn field<U, T: Cross<U>>(&mut self, rust: usize, c: usize);
}

/// Walks over fields in the order of their declaration.
pub struct Fields<'a, V> {
    visit: &'a mut V,
    rust: usize,
    c: usize,
}

impl<'a, V: Visit> Fields<'a, V> {
    #[inline]
    pub fn of_struct(visit: &'a mut V) -> Self {
        Fields { visit, rust: 0, c: 0 }
    }

    /// Visits the tag, and goes on to the fields.
    #[inline]
    pub unsafe fn of_enum<U, Tag: Cross<U>>(visit: &'a mut V, layout: Layout) -> Self {
        unsafe { visit.field::<U, Tag>(0, 0) };
        Fields { visit, rust: layout.payload.0, c: layout.payload.1 }
    }

    /// The next field of a `repr(C)` type. The argument is as for [`layout`](super::layout()).
    #[inline]
    pub unsafe fn next<U, T: Cross<U>>(&mut self, _: PhantomData<T>) {
        unsafe { self.at::<U, T>(self.rust.next_multiple_of(align_of::<T>())) }
    }

    /// The next field, which Rust has put at `rust`.
    #[inline]
    pub(super) unsafe fn at<U, T: Cross<U>>(&mut self, rust: usize) {
        let c = self.c.next_multiple_of(const { T::LAYOUT.c.align });
        unsafe { self.visit.field::<U, T>(rust, c) };
        (self.rust, self.c) = (rust + size_of::<T>(), c + const { T::LAYOUT.c.size });
    }
}

pub(super) struct Lower<'a> {
    pub rust: *mut u8,
    pub c: *mut u8,
    pub pass: Pass<'a>,
}

impl Visit for Lower<'_> {
    #[inline]
    unsafe fn field<U, T: Cross<U>>(&mut self, rust: usize, c: usize) {
        unsafe { lower::<U, T>(self.rust.add(rust), self.c.add(c), self.pass) }
    }
}

pub(super) struct Raise<'a> {
    pub c: *mut u8,
    pub rust: *mut u8,
    pub pass: Pass<'a>,
}

impl Visit for Raise<'_> {
    #[inline]
    unsafe fn field<U, T: Cross<U>>(&mut self, rust: usize, c: usize) {
        unsafe { raise::<U, T>(self.c.add(c), self.rust.add(rust), self.pass) }
    }
}

pub(super) struct Relink<'a> {
    pub rust: *mut u8,
    pub call: &'a Call,
}

impl Visit for Relink<'_> {
    #[inline]
    unsafe fn field<U, T: Cross<U>>(&mut self, rust: usize, _: usize) {
        unsafe { relink::<U, T>(self.rust.add(rust), self.call) }
    }
}

pub(super) struct Find<'a> {
    pub rust: *mut u8,
    pub offset: usize,
    pub wanted: &'a Name,
    pub found: Option<*mut u8>,
}

impl Visit for Find<'_> {
    unsafe fn field<U, T: Cross<U>>(&mut self, rust: usize, c: usize) {
        if let (None, Some(inside)) = (self.found, self.offset.checked_sub(c)) {
            self.found = unsafe { find::<U, T>(self.rust.add(rust), inside, self.wanted) };
        }
    }
}

/// `len` elements in a row, in both forms.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub rust: *mut u8,
    pub c: *mut u8,
    pub len: usize,
}

impl Run {
    #[inline]
    pub unsafe fn lower<U, T: Cross<U>>(self, pass: Pass) {
        if const { T::LAYOUT.direct } {
            return unsafe { copy(self.rust, self.c, self.len * size_of::<T>()) };
        }
        for at in 0..self.len {
            unsafe { T::lower(self.rust.add(at * size_of::<T>()), self.c.add(at * T::LAYOUT.c.size), pass) }
        }
    }

    #[inline]
    pub unsafe fn raise<U, T: Cross<U>>(self, pass: Pass) {
        if const { T::LAYOUT.direct } {
            return unsafe { copy(self.c, self.rust, self.len * size_of::<T>()) };
        }
        for at in 0..self.len {
            unsafe { T::raise(self.c.add(at * T::LAYOUT.c.size), self.rust.add(at * size_of::<T>()), pass) }
        }
    }

    #[inline]
    pub unsafe fn relink<U, T: Cross<U>>(self, call: &Call) {
        if const { T::LAYOUT.borrows } {
            for at in 0..self.len {
                unsafe { T::relink(self.rust.add(at * size_of::<T>()), call) }
            }
        }
    }

    /// As [`Cross::find`], from the first element at `rust`.
    pub unsafe fn find<U, T: Cross<U>>(rust: *mut u8, offset: usize, wanted: &Name) -> Option<*mut u8> {
        let at = offset.checked_div(T::LAYOUT.c.size)?;
        unsafe { find::<U, T>(rust.add(at * size_of::<T>()), offset - at * T::LAYOUT.c.size, wanted) }
    }
}
