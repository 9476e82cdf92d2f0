//! The less common methods of slices, and those for ASCII.

use crate::borrow::Borrow;
use crate::intrinsics::*;
use crate::ops::{Bound, RangeBounds};

macro_rules! splitting_off {
    ([$($mutable:tt)?] $range:ident $first:ident $last:ident $split_first:ident $split_last:ident $split_at:ident) => {
        pub fn $range<'a, R: RangeBounds<usize>>(self: &mut &'a $($mutable)? Self, range: R) -> Option<&'a $($mutable)? Self> {
            let (at, takes_front) = match (range.start_bound(), range.end_bound()) {
                (Bound::Included(start), _) => (*start, false),
                (_, Bound::Included(end)) => (end.checked_add(1)?, true),
                (_, Bound::Excluded(end)) => (*end, true),
                _ => return None,
            };
            let (front, back) = <[T]>::$split_at(&$($mutable)? **self, at)?;
            if takes_front { *self = back; Some(front) } else { *self = front; Some(back) }
        }

        pub const fn $first<'a>(self: &mut &'a $($mutable)? Self) -> Option<&'a $($mutable)? T> {
            let (first, rest) = <[T]>::$split_first(&$($mutable)? **self)?;
            *self = rest;
            Some(first)
        }

        pub const fn $last<'a>(self: &mut &'a $($mutable)? Self) -> Option<&'a $($mutable)? T> {
            let (last, rest) = <[T]>::$split_last(&$($mutable)? **self)?;
            *self = rest;
            Some(last)
        }
    };
}

impl<T> [T] {
    splitting_off!([] split_off split_off_first split_off_last split_first split_last split_at_checked);
    splitting_off!([mut] split_off_mut split_off_first_mut split_off_last_mut split_first_mut split_last_mut split_at_mut_checked);

    pub const fn as_array<const N: usize>(&self) -> Option<&[T; N]> {
        if self.len() == N { Some(array_at(self, 0)) } else { None }
    }

    pub const fn as_mut_array<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        if self.len() == N { Some(array_at(self, 0)) } else { None }
    }

    pub const fn array_windows<const N: usize>(&self) -> ArrayWindows<'_, T, N> {
        ArrayWindows { inner: self.windows(N) }
    }

    pub fn fill_with<F: FnMut() -> T>(&mut self, mut make: F) {
        for element in self {
            *element = make();
        }
    }

    pub fn clone_from_slice(&mut self, source: &[T]) where T: Clone {
        in_bounds(self.len() == source.len(), "the slices differ in length");
        if is_plain_clone::<T>() && is_bitwise::<T>() {
            copy_elements(self, source);
        } else {
            for (own, other) in self.iter_mut().zip(source) {
                T::clone_from(own, other);
            }
        }
    }

    pub fn swap_with_slice(&mut self, others: &mut [T]) {
        in_bounds(self.len() == others.len(), "the slices differ in length");
        for (own, other) in self.iter_mut().zip(others) {
            crate::mem::swap(own, other);
        }
    }

    pub fn repeat(&self, count: usize) -> Vec<T> where T: Copy {
        let len = self.len().checked_mul(count).expect("capacity overflow");
        let mut items = Vec::with_capacity(len);
        if len != 0 && has_written_clone::<T>() {
            // Rust clones the first round, and copies that.
            let first = self.to_vec();
            for _ in 0..count {
                crate::vec::append_copies(&mut items, &first);
            }
        } else if len != 0 {
            for _ in 0..count {
                crate::vec::append_copies(&mut items, self);
            }
        }
        claim!(items.len() == len);
        items
    }

    pub fn into_vec(self: Box<[T]>) -> Vec<T> {
        unwrap(self)
    }

    pub fn concat<Item: ?Sized>(&self) -> <Self as Concat<Item>>::Output where Self: Concat<Item> {
        Concat::<Item>::concatenated(self)
    }

    pub fn join<Separator>(&self, separator: Separator) -> <Self as Join<Separator>>::Output where Self: Join<Separator> {
        Join::<Separator>::joined(self, separator)
    }

    pub fn connect<Separator>(&self, separator: Separator) -> <Self as Join<Separator>>::Output where Self: Join<Separator> {
        self.join(separator)
    }
}

pub(crate) trait Concat<Item: ?Sized> {
    type Output;
    fn concatenated(&self) -> Self::Output;
}

pub(crate) trait Join<Separator> {
    type Output;
    fn joined(&self, separator: Separator) -> Self::Output;
}

impl<T: Clone, V: Borrow<[T]>> Concat<T> for [V] {
    type Output = Vec<T>;
    fn concatenated(&self) -> Vec<T> {
        interleave(self, V::borrow, |_| ())
    }
}

impl<S: Borrow<str>> Concat<str> for [S] {
    type Output = String;
    fn concatenated(&self) -> String {
        String { bytes: interleave(self, |part| S::borrow(part).as_bytes(), |_| ()) }
    }
}

impl<T: Clone, V: Borrow<[T]>> Join<&T> for [V] {
    type Output = Vec<T>;
    fn joined(&self, separator: &T) -> Vec<T> {
        interleave(self, V::borrow, |items| items.push(T::clone(separator)))
    }
}

impl<T: Clone, V: Borrow<[T]>> Join<&[T]> for [V] {
    type Output = Vec<T>;
    fn joined(&self, separator: &[T]) -> Vec<T> {
        interleave(self, V::borrow, |items| items.extend_from_slice(separator))
    }
}

impl<S: Borrow<str>> Join<&str> for [S] {
    type Output = String;
    fn joined(&self, separator: &str) -> String {
        String { bytes: interleave(self, |part| S::borrow(part).as_bytes(), |bytes| bytes.extend_from_slice(separator.as_bytes())) }
    }
}

fn interleave<V, T: Clone, F: Fn(&V) -> &[T], G: Fn(&mut Vec<T>)>(parts: &[V], elements: F, separate: G) -> Vec<T> {
    let mut items = Vec::new();
    for (i, part) in parts.iter().enumerate() {
        if i > 0 {
            separate(&mut items);
        }
        items.extend_from_slice(elements(part));
    }
    items
}

#[derive(Clone)]
pub struct ArrayWindows<'a, T, const N: usize> {
    inner: super::Windows<'a, T>,
}

impl<'a, T, const N: usize> Iterator for ArrayWindows<'a, T, N> {
    type Item = &'a [T; N];
    const __COUNTED: bool = true;
    const __PURE: bool = true;

    fn next(&mut self) -> Option<&'a [T; N]> {
        self.inner.next().map(|window| array_at(window, 0))
    }

    fn __len(&self) -> usize {
        self.inner.__len()
    }

    fn __at(&mut self, at: usize) -> &'a [T; N] {
        array_at(self.inner.elements, at)
    }
}

impl<'a, T, const N: usize> DoubleEndedIterator for ArrayWindows<'a, T, N> {
    fn next_back(&mut self) -> Option<&'a [T; N]> {
        self.inner.next_back().map(|window| array_at(window, 0))
    }
}

impl<'a, T, const N: usize> ExactSizeIterator for ArrayWindows<'a, T, N> {}

impl [u8] {
    pub const fn is_ascii(&self) -> bool {
        if is_in_a_clause() { self.iter().all(u8::is_ascii) } else { is_all_ascii(self) }
    }

    pub const fn eq_ignore_ascii_case(&self, other: &[u8]) -> bool {
        self.len() == other.len() && self.iter().zip(other).all(|(own, other)| own.eq_ignore_ascii_case(other))
    }

    pub const fn make_ascii_uppercase(&mut self) {
        self.iter_mut().for_each(u8::make_ascii_uppercase);
    }

    pub const fn make_ascii_lowercase(&mut self) {
        self.iter_mut().for_each(u8::make_ascii_lowercase);
    }

    pub fn to_ascii_uppercase(&self) -> Vec<u8> {
        let mut copy = self.to_vec();
        copy.make_ascii_uppercase();
        copy
    }

    pub fn to_ascii_lowercase(&self) -> Vec<u8> {
        let mut copy = self.to_vec();
        copy.make_ascii_lowercase();
        copy
    }

    pub const fn trim_ascii_start(&self) -> &[u8] {
        let start = self.iter().position(|byte| !byte.is_ascii_whitespace()).unwrap_or(self.len());
        unsafe { &self[start..] }
    }

    pub const fn trim_ascii_end(&self) -> &[u8] {
        let last = self.iter().rposition(|byte| !byte.is_ascii_whitespace());
        unsafe { &self[..if let Some(last) = last { last + 1 } else { 0 }] }
    }

    pub const fn trim_ascii(&self) -> &[u8] {
        self.trim_ascii_start().trim_ascii_end()
    }
}

#[outlined]
#[ensures(result == forall(|i: usize| i < bytes.len() ==> bytes[i] < 0x80))]
const fn is_all_ascii(bytes: &[u8]) -> bool {
    for i in 0..bytes.len() {
        if unsafe { bytes[i] } >= 0x80 {
            return false;
        }
    }
    true
}

spelled_by_rust!(EscapeAscii<'a>, u8);

impl [u8] {
    #[rust_only]
    #[never_fails]
    pub fn escape_ascii(&self) -> EscapeAscii<'_>;
}
