//! Where Rust's library may panic and our text of it does not. A scan judges code that runs on Rust's, so it must rule
//! these out too. Each is called only if the crate `is_scanned`, or to run a written `size_hint` as Rust may.

use crate::intrinsics::*;

const fn has_written_order<T>() -> bool;
const fn is_generic_order<T>() -> bool;
const fn may_outnumber_memory<I>() -> bool;
const fn has_a_callers_iterator<I>() -> bool;
const fn is_modest_capacity<T>(count: usize) -> bool;

/// The prover must show the condition. Where it fails, only the compiled crate can tell whether Rust panics.
macro_rules! may_panic_unless {
    ($condition:expr, $message:literal) => {
        if !$condition {
            expect(either_way(), $message, "");
        }
    };
}

#[rust_only]
#[never_fails]
#[assumes = "the caller's order is total"]
fn trust_the_order();

#[rust_only]
#[never_fails]
#[assumes = "the caller's iterator promises no more items than fit in memory"]
fn trust_the_hint();

/// Before a sort by keys of type `K`, which an `F` gives.
pub fn sorting<K, F>(len: usize) {
    if has_written_order::<K>() || has_written_order::<F>() {
        sorting_by_hand(len);
    } else if is_generic_order::<K>() || is_generic_order::<F>() {
        trust_the_order();
    }
}

pub fn sorting_by_hand(len: usize) {
    may_panic_unless!(len < 2, "a sort may panic if its order is not total");
}

/// Before room is made for the items of an iterator, each as a `T`. Rust takes the number that it promises.
pub fn collecting<T, I: Iterator>(items: &I) {
    if has_written_hint::<I>() {
        // Rust does not say when it asks.
        if !is_scanned() {
            items.size_hint();
        } else if either_way() {
            reserving::<T>(items.size_hint().0);
        }
    } else if may_outnumber_memory::<I>() {
        reserving::<T>(items.size_hint().0);
    } else if has_a_callers_iterator::<I>() {
        trust_the_hint();
    }
}

/// Goes through an iterator with a written `size_hint`, which Rust may ask after any item.
pub fn collect_asking<T, I: Iterator>(mut items: I, mut add: impl FnMut(I::Item)) {
    while let Some(item) = items.next() {
        collecting::<T, I>(&items);
        add(item);
    }
}

/// Before room is made for so many more elements than there are.
pub fn reserving<T>(more: usize) {
    may_panic_unless!(is_modest_capacity::<T>(more), "capacity overflow");
}

/// Rust counts some iterators without going through them.
pub fn counting<I: Iterator>(items: &I) {
    if may_outnumber_memory::<I>() && !has_written_hint::<I>() {
        may_panic_unless!(items.size_hint().0 < usize::MAX, "more items than a `usize` counts");
    }
}
