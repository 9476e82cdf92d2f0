mod editing;

use crate::intrinsics::*;
use crate::leeway;
use crate::mem::ManuallyDrop;
pub use editing::Drain;

/// The IR has this type.
#[crosses]
#[structural]
pub struct Vec<T>();

const fn empty_vec<T>() -> Vec<T>;
/// Under `panics(never)`, a capacity that the code asks for must be possible. Mere growth is running out of memory.
const fn within_capacity<T>(count: usize);
const fn is_size_of_memory(count: usize) -> bool;
fn make_room<T>(items: &mut Vec<T>, more: usize);
/// It runs no `Drop`.
fn shorten<T>(items: &mut Vec<T>, len: usize);
pub(crate) fn append_copies<T>(items: &mut Vec<T>, more: &[T]);
fn push_copies<T>(items: &mut Vec<T>, value: T, count: usize);

pub(crate) fn need_capacity<T>(count: usize) {
    within_capacity::<T>(count);
    if is_scanned() {
        leeway::reserving::<T>(count);
    }
}

/// `vec![value; count]`
pub(crate) fn from_elem<T: Clone>(value: T, count: usize) -> Vec<T> {
    let mut items = Vec::new();
    need_capacity::<T>(count);
    items.push_clones(value, count);
    items
}

impl<T> Vec<T> {
    pub const fn len(&self) -> usize;
    pub fn push(&mut self, value: T);

    pub const fn new() -> Vec<T> {
        empty_vec()
    }

    pub fn with_capacity(capacity: usize) -> Vec<T> {
        let mut items = Vec::new();
        need_capacity::<T>(capacity);
        make_room(&mut items, capacity);
        items
    }

    pub fn reserve(&mut self, more: usize) {
        need_capacity::<T>(more);
        // To add what memory holds of something else, or less than half the most there can be, is mere growth.
        if !is_size_of_memory(more) {
            within_capacity::<T>(more.saturating_add(more.min(self.len())));
        }
        make_room(self, more);
    }

    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub const fn as_slice(&self) -> &[T] {
        self
    }

    pub const fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    /// It is not empty.
    fn take_last(&mut self) -> T {
        let last = unsafe { self.len() - 1 };
        let removed = unsafe { self[last] };
        shorten(self, last);
        removed
    }

    pub fn pop(&mut self) -> Option<T> {
        if self.len() != 0 { Some(self.take_last()) } else { None }
    }

    pub fn truncate(&mut self, len: usize) {
        if len < self.len() {
            drop_in_place(unsafe { &mut self[len..] });
            shorten(self, len);
        }
    }

    pub fn clear(&mut self) {
        drop_in_place(&mut self[..]);
        shorten(self, 0);
    }

    fn push_clones(&mut self, value: T, count: usize) where T: Clone {
        if is_plain_clone::<T>() {
            push_copies(self, value, count);
        } else if count > 0 {
            for _ in 1..count {
                self.push(value.clone());
            }
            self.push(value);
        }
    }

    pub fn resize(&mut self, len: usize, value: T) where T: Clone {
        self.truncate(len);
        need_capacity::<T>(len);
        self.push_clones(value, unsafe { len - self.len() });
    }

    pub fn extend_from_slice(&mut self, more: &[T]) where T: Clone {
        if is_plain_clone::<T>() {
            append_copies(self, more);
        } else {
            for item in more {
                self.push(item.clone());
            }
        }
    }

    pub fn insert(&mut self, at: usize, value: T) {
        in_bounds(at <= self.len(), "");
        self.push(value);
        unsafe {
            self[at..].reverse();
            self[at + 1..].reverse();
        }
    }

    pub fn remove(&mut self, at: usize) -> T {
        in_bounds(at < self.len(), "");
        unsafe {
            self[at + 1..].reverse();
            self[at..].reverse();
        }
        self.take_last()
    }

    pub fn swap_remove(&mut self, at: usize) -> T {
        in_bounds(at < self.len(), "");
        unsafe { self.swap(at, self.len() - 1) };
        self.take_last()
    }
}

impl<T> crate::ops::Deref for Vec<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &**self
    }
}

impl<T> crate::ops::DerefMut for Vec<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut **self
    }
}

impl<T, I: crate::slice::SliceIndex<[T]>> crate::ops::Index<I> for Vec<T> {
    type Output = I::Output;
    fn index(&self, index: I) -> &I::Output {
        element(self, index)
    }
}

impl<T, I: crate::slice::SliceIndex<[T]>> crate::ops::IndexMut<I> for Vec<T> {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        element(self, index)
    }
}

impl<T: Clone> Clone for Vec<T> {
    fn clone(&self) -> Vec<T> {
        if is_plain_clone::<T>() { deep_copy(self) } else { self.to_vec() }
    }
}

impl<T> Default for Vec<T> {
    fn default() -> Vec<T> {
        Vec::new()
    }
}

macro_rules! equal {
    ([$($generics:tt)*] $left:ty, $right:ty) => {
        impl<A: PartialEq<B>, B, $($generics)*> PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool { self[..] == other[..] }
        }
    };
}

equal!([] Vec<A>, Vec<B>);
equal!([] Vec<A>, [B]);
equal!([] Vec<A>, &[B]);
equal!([] Vec<A>, &mut [B]);
equal!([] [A], Vec<B>);
equal!([] &[A], Vec<B>);
equal!([] &mut [A], Vec<B>);
equal!([const N: usize] Vec<A>, [B; N]);
equal!([const N: usize] Vec<A>, &[B; N]);

impl<T: Eq> Eq for Vec<T> {}

impl<T: PartialOrd> PartialOrd for Vec<T> {
    fn partial_cmp(&self, other: &Vec<T>) -> Option<crate::cmp::Ordering> {
        <[T]>::partial_cmp(self, other)
    }
}

impl<T: Ord> Ord for Vec<T> {
    fn cmp(&self, other: &Vec<T>) -> crate::cmp::Ordering {
        <[T]>::cmp(self, other)
    }
}

impl<T> AsRef<[T]> for Vec<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsRef<Vec<T>> for Vec<T> {
    fn as_ref(&self) -> &Vec<T> {
        self
    }
}

impl<T> AsMut<[T]> for Vec<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T> AsMut<Vec<T>> for Vec<T> {
    fn as_mut(&mut self) -> &mut Vec<T> {
        self
    }
}

impl<T> crate::borrow::Borrow<[T]> for Vec<T> {
    fn borrow(&self) -> &[T] {
        self
    }
}

impl<T> crate::borrow::BorrowMut<[T]> for Vec<T> {
    fn borrow_mut(&mut self) -> &mut [T] {
        self.as_mut_slice()
    }
}

impl<T, const N: usize> From<[T; N]> for Vec<T> {
    fn from(elements: [T; N]) -> Vec<T> {
        Vec::from_iter(elements)
    }
}

macro_rules! from_borrowed {
    ($([$($generics:tt)*] $source:ty;)*) => {$(
        impl<T: Clone, $($generics)*> From<$source> for Vec<T> {
            fn from(elements: $source) -> Vec<T> { elements.to_vec() }
        }
    )*};
}

from_borrowed! {
    [] &[T];
    [] &mut [T];
    [const N: usize] &[T; N];
    [const N: usize] &mut [T; N];
}

impl From<&str> for Vec<u8> {
    fn from(text: &str) -> Vec<u8> {
        text.as_bytes().to_vec()
    }
}

impl<T, const N: usize> TryFrom<Vec<T>> for [T; N] {
    type Error = Vec<T>;
    fn try_from(items: Vec<T>) -> Result<[T; N], Vec<T>> {
        if items.len() != N {
            return Err(items);
        }
        let items = ManuallyDrop::new(items);
        Ok(crate::array::from_fn(|at| unsafe { items.value[at] }))
    }
}

impl<T> FromIterator<T> for Vec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(source: I) -> Vec<T> {
        let mut items = Vec::new();
        <Vec<T> as Extend<T>>::extend(&mut items, source);
        items
    }
}

impl<T> Extend<T> for Vec<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, source: I) {
        let source = source.into_iter();
        if is_scanned() {
            leeway::collecting::<T, I::IntoIter>(&source);
        }
        if <I::IntoIter as Iterator>::__PURE {
            make_room(self, source.__len());
        }
        if has_written_hint::<I::IntoIter>() {
            leeway::collect_asking::<T, I::IntoIter>(source, |item| self.push(item));
        } else {
            for item in source {
                self.push(item);
            }
        }
    }
}

impl<'a, T: Copy> Extend<&'a T> for Vec<T> {
    fn extend<I: IntoIterator<Item = &'a T>>(&mut self, source: I) {
        if has_written_clone::<T>() {
            <Vec<T> as Extend<T>>::extend(self, source.into_iter().cloned());
        } else {
            <Vec<T> as Extend<T>>::extend(self, source.into_iter().copied());
        }
    }
}

impl<'a, T> IntoIterator for &'a Vec<T> {
    type Item = &'a T;
    type IntoIter = crate::slice::Iter<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut Vec<T> {
    type Item = &'a mut T;
    type IntoIter = crate::slice::IterMut<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T> IntoIterator for Vec<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    fn into_iter(self) -> IntoIter<T> {
        IntoIter { front: 0, back: self.len(), items: ManuallyDrop::new(self) }
    }
}

pub struct IntoIter<T> {
    items: ManuallyDrop<Vec<T>>,
    front: usize,
    back: usize,
}

owning_iterator!([T] IntoIter<T>);

impl<T: Clone> Clone for IntoIter<T> {
    fn clone(&self) -> IntoIter<T> {
        self.as_slice().to_vec().into_iter()
    }
}
