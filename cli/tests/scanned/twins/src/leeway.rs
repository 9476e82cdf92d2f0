//! Where Rust's library panics by a rule of its own.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::{fmt, iter};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Derived(u8, String);

#[derive(PartialEq, Eq, PartialOrd)]
pub struct Written(u8);

impl Ord for Written {
    fn cmp(&self, other: &Written) -> Ordering {
        (self.0 ^ other.0).cmp(&7)
    }
}

pub fn safe_sort(all: &mut [Derived]) {
    all.sort();
    all.sort_unstable_by_key(|own| own.0);
}

pub fn safe_sort_of_any<T: Ord>(all: &mut [T]) {
    all.sort()
}

pub fn unsure_sort(all: &mut [(u8, Written)]) {
    all.sort()
}

pub fn unsure_sort_of_floats(all: &mut [f32]) {
    all.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal))
}

pub fn unsure_sort_by_changing_keys(all: &mut [Derived], mut key: u8) {
    all.sort_by_key(|_| {
        key = key.wrapping_mul(7);
        key
    })
}

pub fn safe_positions(bytes: &[u8]) -> Vec<usize> {
    (0..=bytes.len()).collect()
}

pub fn unsure_positions(count: usize) -> Vec<usize> {
    (0..count).collect()
}

pub fn safe_padding(text: &mut String, count: u8) {
    text.extend(iter::repeat(' ').take(count.into()))
}

pub fn unsure_padding(text: &mut String, count: usize) {
    text.extend(iter::repeat(' ').take(count))
}

pub fn unsure_queue(queue: &mut VecDeque<Derived>, count: usize) {
    queue.extend(iter::repeat_with(|| Derived(0, String::new())).take(count))
}

pub fn safe_room<T, U>(like: &[T]) -> Vec<U> {
    Vec::with_capacity(like.len())
}

pub fn panics_room<T>(count: usize) -> Vec<T> {
    Vec::with_capacity(count)
}

pub fn panics_more_room(bytes: &mut Vec<u8>) {
    bytes.reserve(usize::MAX / 2)
}

pub fn panics_counting() -> usize {
    (0..=u64::MAX).count()
}

pub struct Boastful(Option<u8>);

impl Iterator for Boastful {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        self.0.take()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (if self.0.is_some() { 1 } else { usize::MAX }, None)
    }
}

pub fn panics_by_a_hint() -> Vec<u8> {
    Boastful(Some(1)).collect()
}

pub fn safe_by_a_callers_hint<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect()
}

struct Refusing;

impl fmt::Write for Refusing {
    fn write_str(&mut self, _: &str) -> fmt::Result {
        panic!()
    }
}

impl Hasher for Refusing {
    fn finish(&self) -> u64 {
        0
    }

    fn write(&mut self, _: &[u8]) {
        panic!()
    }
}

pub fn panics_writing_to_a_dyn() -> fmt::Result {
    let to: &mut dyn fmt::Write = &mut Refusing;
    write!(to, "{}", 1)
}

pub fn panics_hashing_to_a_dyn() {
    let mut to: &mut dyn Hasher = &mut Refusing;
    1.hash(&mut to)
}
