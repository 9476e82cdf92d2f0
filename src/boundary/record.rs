//! Takes each step of a conversion to the fields of a tuple, struct or enum, and to the elements of a sequence.

use super::{Cross, Layout, Pass, copy, lower, raise};
use core::marker::PhantomData;
use core::mem::MaybeUninit;

/// One step of a conversion.
pub trait Visit {
    /// The field is at these offsets in the two forms.
    unsafe fn field<U, T: Cross<U>>(&mut self, rust: usize, c: usize);

    /// An enum's tag, which both forms begin with.
    #[inline]
    unsafe fn tag<U, Tag: Cross<U> + Copy + Eq>(&mut self) {
        unsafe { self.field::<U, Tag>(0, 0) }
    }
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
    pub unsafe fn of_enum<U, Tag: Cross<U> + Copy + Eq>(visit: &'a mut V, layout: Layout) -> Self {
        unsafe { visit.tag::<U, Tag>() };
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

    #[inline]
    unsafe fn tag<U, Tag: Cross<U> + Copy + Eq>(&mut self) {
        unsafe {
            self.pass.replaces = self.pass.replaces && *self.c.cast::<Tag>() == *self.rust.cast::<Tag>();
            self.field::<U, Tag>(0, 0);
        }
    }
}

/// Walks over the C form of a [`Layout::matched`] type, in the order in which its fields lie there.
pub struct Parts<'a> {
    c: *mut u8,
    end: usize,
    pass: Pass<'a>,
}

impl<'a> Parts<'a> {
    /// The fields come after a `Tag`, and no sooner than the layout's payload.
    #[inline]
    pub fn new<Tag>(c: *mut u8, layout: Layout, pass: Pass<'a>) -> Self {
        Parts { c, end: layout.payload.1.max(size_of::<Tag>()), pass: Pass { replaces: false, ..pass } }
    }

    #[inline]
    unsafe fn next<U, T: Cross<U>>(&mut self) -> *mut u8 {
        let start = self.end.next_multiple_of(const { T::LAYOUT.c.align });
        self.end = start + const { T::LAYOUT.c.size };
        unsafe { self.c.add(start) }
    }

    /// `T` is `R`, or a supertype as for [`layout`](super::layout()).
    #[inline]
    pub unsafe fn lower<U, T: Cross<U>, R>(&mut self, _: PhantomData<T>, field: &R) {
        unsafe { lower::<U, T>(core::ptr::from_ref(field).cast_mut().cast(), self.next::<U, T>(), self.pass) }
    }

    #[inline]
    pub unsafe fn raise<U, T: Cross<U>, R>(&mut self, _: PhantomData<T>) -> R {
        let mut field = MaybeUninit::<R>::uninit();
        unsafe {
            raise::<U, T>(self.next::<U, T>(), field.as_mut_ptr().cast(), self.pass);
            field.as_ptr().read()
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
}
