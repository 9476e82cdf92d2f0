use crate::intrinsics::*;
use crate::ops::{RangeBounds, limits};

/// A ring. The `len` slots from `head` on have the elements, and the others none.
pub struct VecDeque<T> {
    slots: Vec<Option<T>>,
    head: usize,
    len: usize,
}

/// Makes room for `len` elements in a ring, and leaves those that it has at its start.
#[outlined]
#[rust_is_faster]
#[requires(head <= slots.len())]
#[ensures(slots.len() >= len)]
fn widen<T>(slots: &mut Vec<Option<T>>, head: usize, len: usize) {
    let count = len.max(slots.len().saturating_mul(2)).max(4);
    unsafe {
        slots.rotate_left(head);
        slots.resize_with(count, || None);
    }
}

impl<T> VecDeque<T> {
    pub const fn new() -> VecDeque<T> {
        VecDeque { slots: Vec::new(), head: 0, len: 0 }
    }

    pub fn with_capacity(capacity: usize) -> VecDeque<T> {
        VecDeque { slots: Vec::with_capacity(capacity), head: 0, len: 0 }
    }

    pub fn reserve(&mut self, more: usize) {
        self.slots.reserve(more);
    }

    pub fn reserve_exact(&mut self, more: usize) {
        self.reserve(more);
    }

    pub fn len(&self) -> usize {
        claim!(self.len <= self.slots.len());
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The slot of a position, which is at most the number of slots.
    fn slot(&self, at: usize) -> usize {
        let before_end = unsafe { self.slots.len() - self.head };
        unsafe { if at < before_end { self.head + at } else { at - before_end } }
    }

    fn at(&self, at: usize) -> &T {
        unsafe { self.slots[self.slot(at)].as_ref().unwrap() }
    }

    fn at_mut(&mut self, at: usize) -> &mut T {
        let slot = self.slot(at);
        unsafe { self.slots[slot].as_mut().unwrap() }
    }

    fn take_at(&mut self, at: usize) -> T {
        let slot = self.slot(at);
        unsafe { self.slots[slot].take().unwrap() }
    }

    fn make_room(&mut self) {
        if self.len == self.slots.len() {
            widen(&mut self.slots, self.head, self.len.saturating_add(1));
            self.head = 0;
        }
    }

    pub fn get(&self, at: usize) -> Option<&T> {
        if at < self.len { Some(self.at(at)) } else { None }
    }

    pub fn get_mut(&mut self, at: usize) -> Option<&mut T> {
        if at < self.len { Some(self.at_mut(at)) } else { None }
    }

    pub fn front(&self) -> Option<&T> {
        self.get(0)
    }

    pub fn front_mut(&mut self) -> Option<&mut T> {
        self.get_mut(0)
    }

    pub fn back(&self) -> Option<&T> {
        self.get(self.len.checked_sub(1)?)
    }

    pub fn back_mut(&mut self) -> Option<&mut T> {
        self.get_mut(self.len.checked_sub(1)?)
    }

    pub fn push_back(&mut self, value: T) {
        self.make_room();
        let slot = self.slot(self.len);
        unsafe {
            self.slots[slot] = Some(value);
            self.len += 1;
        }
    }

    pub fn push_front(&mut self, value: T) {
        self.make_room();
        unsafe {
            self.head = if self.head == 0 { self.slots.len() } else { self.head } - 1;
            self.slots[self.head] = Some(value);
            self.len += 1;
        }
    }

    pub fn pop_back(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.take_at(self.len))
    }

    pub fn pop_front(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        let value = self.take_at(0);
        self.head = self.slot(1);
        Some(value)
    }

    pub fn pop_front_if(&mut self, test: impl FnOnce(&mut T) -> bool) -> Option<T> {
        if self.front_mut().is_some_and(test) { self.pop_front() } else { None }
    }

    pub fn pop_back_if(&mut self, test: impl FnOnce(&mut T) -> bool) -> Option<T> {
        if self.back_mut().is_some_and(test) { self.pop_back() } else { None }
    }

    pub fn swap(&mut self, first: usize, second: usize) {
        in_bounds(first < self.len && second < self.len, "");
        let (first, second) = (self.slot(first), self.slot(second));
        unsafe { self.slots.swap(first, second) };
    }

    /// Moves an element to another position, and those between by one.
    fn shift(&mut self, from: usize, to: usize) {
        for i in from..to {
            unsafe { self.swap(i, i + 1) };
        }
        for i in (to..from).rev() {
            unsafe { self.swap(i, i + 1) };
        }
    }

    pub fn insert(&mut self, at: usize, value: T) {
        in_bounds(at <= self.len, "");
        let from = if at < self.len / 2 { 0 } else { self.len };
        if from == 0 { self.push_front(value) } else { self.push_back(value) }
        self.shift(from, at);
    }

    pub fn remove(&mut self, at: usize) -> Option<T> {
        self.get(at)?;
        let to = if at < self.len / 2 { 0 } else { unsafe { self.len - 1 } };
        self.shift(at, to);
        if to == 0 { self.pop_front() } else { self.pop_back() }
    }

    pub fn swap_remove_front(&mut self, at: usize) -> Option<T> {
        self.get(at)?;
        unsafe { self.swap(at, 0) };
        self.pop_front()
    }

    pub fn swap_remove_back(&mut self, at: usize) -> Option<T> {
        self.get(at)?;
        unsafe { self.swap(at, self.len - 1) };
        self.pop_back()
    }

    pub fn truncate(&mut self, len: usize) {
        for i in len..self.len {
            self.take_at(i);
        }
        self.len = self.len.min(len);
    }

    pub fn clear(&mut self) {
        self.truncate(0);
    }

    pub fn resize(&mut self, len: usize, value: T) where T: Clone {
        self.truncate(len);
        crate::vec::need_capacity::<T>(len);
        <Self as Extend<T>>::extend(self, crate::iter::repeat_n(value, unsafe { len - self.len }));
        claim!(self.len == len);
    }

    pub fn resize_with(&mut self, len: usize, make: impl FnMut() -> T) {
        self.truncate(len);
        crate::vec::need_capacity::<T>(len);
        <Self as Extend<T>>::extend(self, crate::iter::repeat_with(make).take(unsafe { len - self.len }));
        claim!(self.len == len);
    }

    pub fn append(&mut self, other: &mut VecDeque<T>) {
        <Self as Extend<T>>::extend(self, crate::mem::take(other));
    }

    pub fn split_off(&mut self, at: usize) -> VecDeque<T> {
        self.drain(at..).inner
    }

    pub fn drain<R: RangeBounds<usize>>(&mut self, range: R) -> Drain<'_, T> {
        let ((start, end), mut taken) = (limits(&range, self.len), VecDeque::new());
        for i in start..end {
            taken.push_back(self.take_at(i));
        }
        let count = unsafe { end - start };
        claim!(taken.len == count);
        if start < unsafe { self.len - end } {
            for i in (0..start).rev() {
                unsafe { self.swap(i, i + count) };
            }
            self.head = self.slot(count);
        } else {
            for i in end..self.len {
                unsafe { self.swap(i - count, i) };
            }
        }
        unsafe { self.len -= count };
        Drain { inner: taken }
    }

    pub fn retain<F: FnMut(&T) -> bool>(&mut self, mut test: F) {
        self.retain_mut(|element| test(element));
    }

    pub fn retain_mut<F: FnMut(&mut T) -> bool>(&mut self, mut test: F) {
        let mut kept = 0;
        for i in 0..self.len {
            if test(self.at_mut(i)) {
                unsafe {
                    self.swap(kept, i);
                    kept += 1;
                }
            }
        }
        self.truncate(kept);
    }

    pub fn rotate_left(&mut self, by: usize) {
        in_bounds(by <= self.len, "");
        let (len, back) = (self.len, unsafe { self.len - by });
        for _ in 0..by.min(back) {
            let Some(value) = if by <= back { self.pop_front() } else { self.pop_back() };
            if by <= back { self.push_back(value) } else { self.push_front(value) }
        }
        claim!(self.len == len);
    }

    pub fn rotate_right(&mut self, by: usize) {
        in_bounds(by <= self.len, "");
        unsafe { self.rotate_left(self.len - by) };
    }

    pub fn contains(&self, wanted: &T) -> bool where T: PartialEq {
        self.iter().any(|element| *element == *wanted)
    }

    pub fn iter(&self) -> Iter<'_, T> {
        Iter { ring: self, front: 0, back: self.len() }
    }

    pub fn iter_mut(&mut self) -> IterMut<'_, T> {
        IterMut { front: 0, back: self.len(), ring: self }
    }

    pub fn range<R: RangeBounds<usize>>(&self, range: R) -> Iter<'_, T> {
        let (front, back) = limits(&range, self.len);
        Iter { ring: self, front, back }
    }

    pub fn range_mut<R: RangeBounds<usize>>(&mut self, range: R) -> IterMut<'_, T> {
        let (front, back) = limits(&range, self.len);
        IterMut { ring: self, front, back }
    }
}

macro_rules! borrowing {
    ($name:ident $method:ident $at:ident $($mutable:tt)?) => {
        #[derive(Clone)]
        pub struct $name<'a, T> {
            ring: &'a $($mutable)? VecDeque<T>,
            front: usize,
            back: usize,
        }

        impl<'a, T> Iterator for $name<'a, T> {
            type Item = &'a $($mutable)? T;
            const __COUNTED: bool = true;
            const __PURE: bool = true;

            fn next(&mut self) -> Option<Self::Item> {
                let at = Some(self.front).filter(|at| *at < self.back)?;
                unsafe { self.front += 1 };
                Some(self.ring.$at(at))
            }

            fn __len(&self) -> usize {
                unsafe { self.back - self.front }
            }

            fn __at(&mut self, at: usize) -> Self::Item {
                self.ring.$at(unsafe { self.front + at })
            }
        }

        impl<'a, T> DoubleEndedIterator for $name<'a, T> {
            fn next_back(&mut self) -> Option<Self::Item> {
                self.back = self.back.checked_sub(1).filter(|at| *at >= self.front)?;
                Some(self.ring.$at(self.back))
            }
        }

        impl<'a, T> ExactSizeIterator for $name<'a, T> {}

        impl<'a, T> IntoIterator for &'a $($mutable)? VecDeque<T> {
            type Item = &'a $($mutable)? T;
            type IntoIter = $name<'a, T>;
            fn into_iter(self) -> $name<'a, T> {
                self.$method()
            }
        }
    };
}

borrowing!(Iter iter at);
borrowing!(IterMut iter_mut at_mut mut);

#[derive(Clone)]
pub struct IntoIter<T> {
    inner: VecDeque<T>,
}

pub struct Drain<'a, T> {
    inner: VecDeque<T>,
}

impl<T> VecDeque<T> {
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }

    fn __left(&self) -> int {
        self.len as int
    }
}

forwarding!([T] IntoIter<T>, T, pop_front pop_back);
forwarding!(['a, T] Drain<'a, T>, T, pop_front pop_back);

impl<T> ExactSizeIterator for IntoIter<T> {}

impl<'a, T> ExactSizeIterator for Drain<'a, T> {}

impl<T> IntoIterator for VecDeque<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    fn into_iter(self) -> IntoIter<T> {
        IntoIter { inner: self }
    }
}

/// The elements go from front to back, which need not be the order of the slots.
impl<T> Drop for VecDeque<T> {
    fn drop(&mut self) {
        self.clear();
    }
}

impl<T: Clone> Clone for VecDeque<T> {
    fn clone(&self) -> VecDeque<T> {
        let copy: VecDeque<T> = self.iter().cloned().collect();
        claim!(copy.len == self.len);
        copy
    }
}

impl<T> Default for VecDeque<T> {
    fn default() -> VecDeque<T> {
        VecDeque::new()
    }
}

impl<T> crate::ops::Index<usize> for VecDeque<T> {
    type Output = T;
    fn index(&self, at: usize) -> &T {
        in_bounds(at < self.len, "");
        self.at(at)
    }
}

impl<T> crate::ops::IndexMut<usize> for VecDeque<T> {
    fn index_mut(&mut self, at: usize) -> &mut T {
        in_bounds(at < self.len, "");
        self.at_mut(at)
    }
}

impl<T> Extend<T> for VecDeque<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        let items = items.into_iter();
        if is_scanned() || has_written_hint::<I::IntoIter>() {
            crate::leeway::collecting::<T, I::IntoIter>(&items);
        }
        for item in items {
            self.push_back(item);
        }
    }
}

impl<'a, T: Copy> Extend<&'a T> for VecDeque<T> {
    fn extend<I: IntoIterator<Item = &'a T>>(&mut self, items: I) {
        <Self as Extend<T>>::extend(self, items.into_iter().copied());
    }
}

impl<T> FromIterator<T> for VecDeque<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> VecDeque<T> {
        let slots: Vec<Option<T>> = items.into_iter().map(Some).collect();
        VecDeque { len: slots.len(), slots, head: 0 }
    }
}

impl<T> From<Vec<T>> for VecDeque<T> {
    fn from(items: Vec<T>) -> VecDeque<T> {
        VecDeque::from_iter(items)
    }
}

impl<T, const N: usize> From<[T; N]> for VecDeque<T> {
    fn from(items: [T; N]) -> VecDeque<T> {
        VecDeque::from_iter(items)
    }
}

impl<T> From<VecDeque<T>> for Vec<T> {
    fn from(items: VecDeque<T>) -> Vec<T> {
        Vec::from_iter(items)
    }
}

macro_rules! equal {
    ($([$($generics:tt)*] $other:ty, $element:ty;)*) => {$(
        impl<T: PartialEq<$element>, $($generics)*> PartialEq<$other> for VecDeque<T> {
            fn eq(&self, other: &$other) -> bool {
                self.len == other.len() && self.iter().zip(other.iter()).all(|(own, other)| *own == *other)
            }
        }
    )*};
}

equal! {
    [] VecDeque<T>, T;
    [U] Vec<U>, U;
    [U] &[U], U;
    [U, const N: usize] [U; N], U;
    [U, const N: usize] &[U; N], U;
}

impl<T: Eq> Eq for VecDeque<T> {}
