//! Sorting and searching. The user's order may be none, or trap: the slice then still has all its elements.

use crate::cmp::Ordering;
use crate::intrinsics::*;
use crate::leeway;

/// A slice of at most this length is sorted by insertion, which is stable.
const SHORT: usize = 20;

impl<T> [T] {
    #[allocates_in_rust]
    pub fn sort(&mut self) where T: Ord {
        if is_scanned() {
            leeway::sorting::<T, ()>(self.len());
        }
        // Nothing tells equal integers apart.
        if is_integer::<T>() { self.sort_unstable() } else { merge_sort(self, &mut T::lt) }
    }

    pub fn sort_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) {
        if is_scanned() {
            leeway::sorting_by_hand(self.len());
        }
        merge_sort(self, &mut move |first: &T, second: &T| compare(first, second).is_lt());
    }

    pub fn sort_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, mut key: F) {
        if is_scanned() {
            leeway::sorting::<K, F>(self.len());
        }
        merge_sort(self, &mut move |first: &T, second: &T| key(first) < key(second));
    }

    pub fn sort_by_cached_key<K: Ord, F: FnMut(&T) -> K>(&mut self, key: F) {
        if is_scanned() {
            leeway::sorting::<K, ()>(self.len());
        }
        if self.len() > 1 {
            let keys: Vec<K> = self.iter().map(key).collect();
            let mut order = sorted_positions(&keys, &mut K::lt);
            arrange(self, &mut order);
        }
    }

    pub fn sort_unstable(&mut self) where T: Ord {
        if is_scanned() {
            leeway::sorting::<T, ()>(self.len());
        }
        quicksort(self, None, &mut T::lt);
        if is_integer::<T>() {
            claim!(forall(|p: usize, q: usize| p < q && q < self.len() ==> self[p] <= self[q]));
        }
    }

    pub fn sort_unstable_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) {
        if is_scanned() {
            leeway::sorting_by_hand(self.len());
        }
        quicksort(self, None, &mut move |first: &T, second: &T| compare(first, second).is_lt());
    }

    pub fn sort_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, mut key: F) {
        if is_scanned() {
            leeway::sorting::<K, F>(self.len());
        }
        quicksort(self, None, &mut move |first: &T, second: &T| key(first) < key(second));
    }

    pub fn select_nth_unstable(&mut self, at: usize) -> (&mut [T], &mut T, &mut [T]) where T: Ord {
        if is_scanned() {
            leeway::sorting::<T, ()>(self.len());
        }
        select(self, at, &mut T::lt)
    }

    pub fn select_nth_unstable_by<F>(&mut self, at: usize, mut compare: F) -> (&mut [T], &mut T, &mut [T])
    where
        F: FnMut(&T, &T) -> Ordering,
    {
        if is_scanned() {
            leeway::sorting_by_hand(self.len());
        }
        select(self, at, &mut move |first: &T, second: &T| compare(first, second).is_lt())
    }

    pub fn select_nth_unstable_by_key<K, F>(&mut self, at: usize, mut key: F) -> (&mut [T], &mut T, &mut [T])
    where
        K: Ord,
        F: FnMut(&T) -> K,
    {
        if is_scanned() {
            leeway::sorting::<K, F>(self.len());
        }
        select(self, at, &mut move |first: &T, second: &T| key(first) < key(second))
    }

    pub fn is_sorted(&self) -> bool where T: PartialOrd {
        let is_sorted = self.is_sorted_by(|earlier, later| *earlier <= *later);
        if is_integer::<T>() {
            claim!(is_sorted == forall(|p: usize, q: usize| p < q && q < self.len() ==> self[p] <= self[q]));
        }
        is_sorted
    }

    pub fn is_sorted_by<'a, F: FnMut(&'a T, &'a T) -> bool>(&'a self, mut in_order: F) -> bool {
        for i in 1..self.len() {
            if !in_order(unsafe { &self[i - 1] }, unsafe { &self[i] }) {
                return false;
            }
        }
        true
    }

    pub fn is_sorted_by_key<'a, F: FnMut(&'a T) -> K, K: PartialOrd>(&'a self, key: F) -> bool {
        self.iter().is_sorted_by_key(key)
    }

    pub fn binary_search(&self, wanted: &T) -> Result<usize, usize> where T: Ord {
        self.binary_search_by(|element| T::cmp(element, wanted))
    }

    pub fn binary_search_by_key<'a, B: Ord, F: FnMut(&'a T) -> B>(&'a self, wanted: &B, mut key: F) -> Result<usize, usize> {
        self.binary_search_by(|element| B::cmp(&key(element), wanted))
    }

    pub fn binary_search_by<'a, F: FnMut(&'a T) -> Ordering>(&'a self, mut compare: F) -> Result<usize, usize> {
        if self.len() == 0 {
            return Err(0);
        }
        let (mut low, mut count): (usize, usize) = (0, self.len());
        #[invariant(count >= 1 && low + count <= self.len())]
        #[decreases(count)]
        while count > 1 {
            let middle = unsafe { low + count / 2 };
            low = if compare(unsafe { &self[middle] }).is_gt() { low } else { middle };
            unsafe { count -= count / 2 };
        }
        let order = compare(unsafe { &self[low] });
        if order.is_eq() { Ok(low) } else { Err(unsafe { low + order.is_lt() as usize }) }
    }

    pub fn partition_point<P: FnMut(&T) -> bool>(&self, mut test: P) -> usize {
        let (Ok(at) | Err(at)) = self.binary_search_by(|element| if test(element) { Ordering::Less } else { Ordering::Greater });
        at
    }
}

fn select<'a, T, F: FnMut(&T, &T) -> bool>(all: &'a mut [T], at: usize, less: &mut F) -> (&'a mut [T], &'a mut T, &'a mut [T]) {
    in_bounds(at < all.len(), "");
    quicksort(all, Some(at), less);
    unsafe { (&mut all[..at], &mut all[at], &mut all[at + 1..]) }
}

#[callback]
fn is_less<T, F: FnMut(&T, &T) -> bool>(less: &mut F, first: &T, second: &T) -> bool {
    less(first, second)
}

#[outlined]
fn insertion_sort<T, F: FnMut(&T, &T) -> bool>(all: &mut [T], less: &mut F) {
    for next in 1..all.len() {
        let mut at = next;
        while at > 0 && unsafe { is_less(less, &all[at], &all[at - 1]) } {
            unsafe {
                all.swap(at - 1, at);
                at -= 1;
            }
        }
    }
}

/// With a position, it sorts only as much as brings the right element there.
#[outlined]
#[ensures(if is_integer::<T>() { permutation(all, old(all)) } else { true })]
#[rust_is_faster]
fn quicksort<T, F: FnMut(&T, &T) -> bool>(all: &mut [T], only: Option<usize>, less: &mut F) {
    if all.len() > SHORT && sort_single_run(all, less) {
        return;
    }
    // The longer part waits, so each is at most half of the one below it.
    let (mut waiting, mut count) = ([(0usize, 0usize, 0u32); 64], 0usize);
    let (mut low, mut high, mut chances) = (0, all.len(), unsafe { 2 * (all.len() | 1).ilog2() });
    unsafe {
        loop {
            if only.is_some_and(|at| at < low || at >= high) {
            } else if high - low <= SHORT {
                insertion_sort(&mut all[low..high], less);
            } else if chances == 0 {
                heapsort(&mut all[low..high], less);
            } else {
                chances -= 1;
                let pivot = low + choose_pivot(&all[low..high], less);
                all.swap(low, pivot);
                // What stands before the part is above none of it. If the pivot is no greater, its equals are done.
                if low > 0 && !is_less(less, &all[low - 1], &all[low]) {
                    low += partition::<T, F, true>(&mut all[low..high], less) + 1;
                    continue;
                }
                let middle = low + partition::<T, F, false>(&mut all[low..high], less);
                if middle - low < high - middle {
                    (waiting[count], high) = ((middle + 1, high, chances), middle);
                } else {
                    (waiting[count], low) = ((low, middle, chances), middle + 1);
                }
                count += 1;
                continue;
            }
            if count == 0 {
                return;
            }
            count -= 1;
            (low, high, chances) = waiting[count];
        }
    }
}

/// Sorts a slice that is in order, or strictly against it, and tells whether it was.
#[outlined]
#[requires(all.len() >= 2)]
fn sort_single_run<T, F: FnMut(&T, &T) -> bool>(all: &mut [T], less: &mut F) -> bool {
    let falls = unsafe { is_less(less, &all[1], &all[0]) };
    for i in 2..all.len() {
        if unsafe { is_less(less, &all[i], &all[i - 1]) } != falls {
            return false;
        }
    }
    if falls {
        all.reverse();
    }
    true
}

#[outlined]
#[requires(a < all.len() && b < all.len() && c < all.len())]
#[ensures(result == a || result == b || result == c)]
fn median<T, F: FnMut(&T, &T) -> bool>(all: &[T], a: usize, b: usize, c: usize, less: &mut F) -> usize {
    unsafe {
        let rises = is_less(less, &all[a], &all[b]);
        if rises != is_less(less, &all[a], &all[c]) { a } else if rises == is_less(less, &all[b], &all[c]) { b } else { c }
    }
}

#[outlined]
#[requires(all.len() >= 9)]
#[ensures(result < all.len())]
fn choose_pivot<T, F: FnMut(&T, &T) -> bool>(all: &[T], less: &mut F) -> usize {
    unsafe {
        let step = all.len() / 9;
        let mut picks = [step, 4 * step, 7 * step];
        if all.len() > 64 {
            picks[0] = median(all, 0, step, 2 * step, less);
            picks[1] = median(all, 3 * step, 4 * step, 5 * step, less);
            picks[2] = median(all, 6 * step, 7 * step, 8 * step, less);
        }
        median(all, picks[0], picks[1], picks[2], less)
    }
}

/// Moves the first element to just after all that are less, or with `EQUALS` no greater, and tells where that is.
#[outlined]
#[requires(all.len() > 0)]
#[ensures(result < all.len())]
fn partition<T, F: FnMut(&T, &T) -> bool, const EQUALS: bool>(all: &mut [T], less: &mut F) -> usize {
    let mut below = 0;
    unsafe {
        // A copy can stay in a register. No branch depends on the order.
        let copy = if is_bitwise::<T>() { Some(all[0]) } else { None };
        for i in 1..all.len() {
            let pivot = if is_bitwise::<T>() { copy.as_ref().unwrap() } else { &all[0] };
            let goes_first = if EQUALS { !is_less(less, pivot, &all[i]) } else { is_less(less, &all[i], pivot) };
            all.swap(below + 1, i);
            below += goes_first as usize;
        }
        all.swap(0, below);
    }
    below
}

#[outlined]
fn heapsort<T, F: FnMut(&T, &T) -> bool>(all: &mut [T], less: &mut F) {
    for root in (0..all.len() / 2).rev() {
        sift_down(all, root, less);
    }
    for end in (1..all.len()).rev() {
        unsafe {
            all.swap(0, end);
            sift_down(&mut all[..end], 0, less);
        }
    }
}

#[outlined]
fn sift_down<T, F: FnMut(&T, &T) -> bool>(heap: &mut [T], root: usize, less: &mut F) {
    let mut parent = root;
    while parent < heap.len() / 2 {
        unsafe {
            let left = 2 * parent + 1;
            let child = left + (left + 1 < heap.len() && is_less(less, &heap[left], &heap[left + 1])) as usize;
            if !is_less(less, &heap[parent], &heap[child]) {
                return;
            }
            heap.swap(parent, child);
            parent = child;
        }
    }
}

#[outlined]
#[ensures(if is_integer::<T>() { permutation(all, old(all)) } else { true })]
#[rust_is_faster]
fn merge_sort<T, F: FnMut(&T, &T) -> bool>(all: &mut [T], less: &mut F) {
    if all.len() <= SHORT {
        insertion_sort(all, less);
    } else if sort_single_run(all, less) {
    } else if is_bitwise::<T>() {
        merge_copies(all, less);
    } else {
        let mut order = sorted_positions(all, less);
        arrange(all, &mut order);
    }
}

/// Each merge goes into a spare, and only then back, so that a trap loses nothing.
#[outlined]
fn merge_copies<T, F: FnMut(&T, &T) -> bool>(all: &mut [T], less: &mut F) {
    let (len, mut width, mut spare) = (all.len(), 8, Vec::new());
    crate::vec::append_copies(&mut spare, all);
    unsafe {
        for start in (0..len).step_by(8) {
            insertion_sort(&mut all[start..][..width.min(len - start)], less);
        }
        while width < len {
            let mut start = 0;
            while len - start > width {
                let count = width + width.min(len - start - width);
                merge(&mut all[start..][..count], width, &mut spare, less);
                start += count;
            }
            width = width.saturating_mul(2);
        }
    }
}

#[outlined]
#[requires(0 < middle && middle < both.len() && both.len() <= spare.len())]
fn merge<T, F: FnMut(&T, &T) -> bool>(both: &mut [T], middle: usize, spare: &mut [T], less: &mut F) {
    unsafe {
        if !is_less(less, &both[middle], &both[middle - 1]) {
            return;
        }
        let (mut left, mut right, mut done) = (0, middle, 0);
        while left < middle && right < both.len() {
            let takes_right = is_less(less, &both[right], &both[left]);
            spare[done] = both[if takes_right { right } else { left }];
            (left, right, done) = (left + !takes_right as usize, right + takes_right as usize, done + 1);
        }
        copy_elements(&mut spare[done..right], &both[left..middle]);
        copy_elements(&mut both[..right], &spare[..right]);
    }
}

/// The positions of the elements, in their stable order.
#[outlined]
#[ensures(result.len() == all.len())]
#[rust_is_faster]
fn sorted_positions<T, F: FnMut(&T, &T) -> bool>(all: &[T], less: &mut F) -> Vec<usize> {
    let mut order: Vec<usize> = (0..all.len()).collect();
    merge_copies(&mut order, &mut |first: &usize, second: &usize| unsafe { is_less(less, &all[*first], &all[*second]) });
    order
}

/// Brings to each position the element from where `order` says, cycle by cycle.
#[outlined]
#[requires(order.len() == all.len())]
#[ensures(if is_integer::<T>() { permutation(all, old(all)) } else { true })]
fn arrange<T>(all: &mut [T], order: &mut [usize]) {
    for start in 0..all.len() {
        let mut at = start;
        unsafe {
            while order[at] != start {
                let from = crate::mem::replace(&mut order[at], at);
                all.swap(at, from);
                at = from;
            }
            order[at] = at;
        }
    }
}
