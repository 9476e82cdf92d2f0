//! The methods of `Vec` that move many elements.

use super::{append_copies, make_room, need_capacity, shorten};
use crate::intrinsics::*;
use crate::ops::{RangeBounds, limits};

impl<T> Vec<T> {
    #[rust_only]
    #[never_fails]
    pub const fn capacity(&self) -> usize;

    pub fn reserve_exact(&mut self, more: usize) {
        self.reserve(more);
    }

    pub fn shrink_to_fit(&mut self) {
        self.shrink_to(0);
    }

    #[allocates_in_rust]
    pub fn shrink_to(&mut self, capacity: usize) {
        // No more is promised than room for the elements. The prover loses nothing where they are plain copies.
        if is_bitwise::<T>() && capacity <= self.len() {
            let mut items = Vec::new();
            append_copies(&mut items, self);
            *self = items;
        }
    }

    #[allocates_in_rust]
    pub fn into_boxed_slice(self) -> Box<[T]> {
        rewrap(self)
    }

    pub fn push_mut(&mut self, value: T) -> &mut T {
        let at = self.len();
        self.push(value);
        unsafe { &mut self[at] }
    }

    pub fn insert_mut(&mut self, at: usize, value: T) -> &mut T {
        self.insert(at, value);
        unsafe { &mut self[at] }
    }

    pub fn pop_if(&mut self, test: impl FnOnce(&mut T) -> bool) -> Option<T> {
        if self.last_mut().is_some_and(test) { self.pop() } else { None }
    }

    /// Moves the elements from `start` on, which is at most the length, to the end of another.
    fn move_tail(&mut self, start: usize, other: &mut Vec<T>) {
        if is_bitwise::<T>() {
            append_copies(other, unsafe { &self[start..] });
        } else {
            let had = other.len();
            make_room(other, unsafe { self.len() - start });
            for i in start..self.len() {
                other.push(unsafe { self[i] });
            }
            claim!(other.len() == had + self.len() - start);
        }
        shorten(self, start);
    }

    pub fn append(&mut self, other: &mut Vec<T>) {
        other.move_tail(0, self);
    }

    pub fn split_off(&mut self, at: usize) -> Vec<T> {
        in_bounds(at <= self.len(), "");
        let mut tail = Vec::new();
        self.move_tail(at, &mut tail);
        tail
    }

    /// Brings the elements from `end` on down to `start`. What was between is left behind them, or if plain is lost.
    fn close_up(&mut self, start: usize, end: usize) {
        let count = unsafe { self.len() - end };
        if is_bitwise::<T>() {
            copy_elements(unsafe { &mut self[start..][..count] }, unsafe { &self[end..] });
        } else {
            unsafe { self[start..].rotate_left(end - start) };
        }
    }

    /// It takes the elements out at once. Only `mem::forget` could tell, and Rust leaves open what that does.
    pub fn drain<R: RangeBounds<usize>>(&mut self, range: R) -> Drain<'_, T> {
        let (start, end) = limits(&range, self.len());
        let (mut taken, left) = (Vec::new(), unsafe { self.len() - (end - start) });
        if is_bitwise::<T>() {
            append_copies(&mut taken, unsafe { &self[start..end] });
            self.close_up(start, end);
            shorten(self, left);
        } else {
            self.close_up(start, end);
            self.move_tail(left, &mut taken);
        }
        Drain { front: 0, back: taken.len(), items: crate::mem::ManuallyDrop::new(taken) }
    }

    pub fn retain<F: FnMut(&T) -> bool>(&mut self, mut test: F) {
        self.sift(0, |all, _, at| test(unsafe { &all[at] }));
    }

    pub fn retain_mut<F: FnMut(&mut T) -> bool>(&mut self, mut test: F) {
        self.sift(0, |all, _, at| test(unsafe { &mut all[at] }));
    }

    pub fn dedup_by<F: FnMut(&mut T, &mut T) -> bool>(&mut self, mut are_same: F) {
        if self.len() > 1 {
            self.sift(1, |all, kept, at| {
                let (done, rest) = unsafe { all.split_at_mut(at) };
                !are_same(unsafe { &mut rest[0] }, unsafe { &mut done[kept - 1] })
            });
        }
    }

    pub fn dedup_by_key<F: FnMut(&mut T) -> K, K: PartialEq>(&mut self, mut key: F) {
        self.dedup_by(|later, earlier| key(later) == key(earlier));
    }

    pub fn dedup(&mut self) where T: PartialEq {
        self.dedup_by(|later, earlier| *later == *earlier);
    }

    /// Keeps those from `start` on that pass a test, which is told how many are kept so far, and where the next is.
    fn sift<F: FnMut(&mut [T], usize, usize) -> bool>(&mut self, start: usize, mut stays: F) {
        let (all, mut kept) = (self.as_mut_slice(), start);
        #[invariant(start <= kept && kept <= i && kept <= all.len())]
        for i in start..all.len() {
            if !stays(all, kept, i) {
                drop_in_place(unsafe { &mut all[i] });
                continue;
            }
            if is_bitwise::<T>() { unsafe { all[kept] = all[i] } } else { unsafe { all.swap(kept, i) } }
            unsafe { kept += 1 };
        }
        shorten(self, kept);
    }

    pub fn resize_with<F: FnMut() -> T>(&mut self, len: usize, mut make: F) {
        self.truncate(len);
        need_capacity::<T>(len);
        make_room(self, unsafe { len - self.len() });
        for _ in self.len()..len {
            self.push(make());
        }
        claim!(self.len() == len);
    }

    pub fn extend_from_within<R: RangeBounds<usize>>(&mut self, range: R) where T: Clone {
        let (had, (start, end)) = (self.len(), limits(&range, self.len()));
        make_room(self, unsafe { end - start });
        for i in start..end {
            let copy = T::clone(unsafe { &self[i] });
            self.push(copy);
        }
        claim!(self.len() == had + end - start);
    }
}

impl<T, const N: usize> Vec<[T; N]> {
    pub fn into_flattened(self) -> Vec<T> {
        self.into_iter().flatten().collect()
    }
}

pub struct Drain<'a, T> {
    items: crate::mem::ManuallyDrop<Vec<T>>,
    front: usize,
    back: usize,
}

owning_iterator!(['a, T] Drain<'a, T>);
