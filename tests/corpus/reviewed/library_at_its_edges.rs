//@ expect: runs
// The C does what Rust's library does at the ends of ranges, with a closure that counts, and when a `Drop` panics.
use std::panic::{AssertUnwindSafe, catch_unwind};

#[stipula::contracts]
pub mod m {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    pub static DROPS: AtomicUsize = AtomicUsize::new(0);
    pub struct Loud(pub u8);
    impl Drop for Loud {
        fn drop(&mut self) {
            assert!(DROPS.fetch_add(1, Relaxed) != 1);
        }
    }

    pub fn wipe(items: &mut Vec<Loud>) {
        items.clear();
    }
    pub fn last_position(n: u64, skipped: usize) -> usize {
        let mut items = (0..=n).enumerate();
        items.nth(skipped);
        items.take(2).fold(0, |_, (at, _)| at)
    }
    pub fn far(skipped: usize) -> Option<u128> {
        (0u128..).nth(skipped)
    }
    pub fn left(end: usize) -> usize {
        let mut range = 3..end;
        range.by_ref().take(1).nth(1);
        range.start
    }
    pub fn tests(text: &str) -> usize {
        let mut count = 0;
        text.split_inclusive(|_: char| { count += 1; false }).next_back();
        count
    }
    pub fn weigh(bytes: &[u8]) -> usize {
        (0u8..).zip(bytes).map(|(at, byte)| at as usize * *byte as usize).sum()
    }
    #[ensures((0..=n).step_by(usize::MAX).count() == 1)]
    pub fn one_step(n: u64) {}
    #[ensures((0..n + 1).rev().enumerate().all(|(at, item)| at != 0 || item < u64::MAX))]
    pub fn below(n: u64) {}
    #[requires([bytes, bytes].concat().iter().filter(|byte| **byte == 2).count() == 2)]
    pub fn has_a_two(bytes: &[u8]) {}
    #[ensures(result < usize::MAX)]
    pub fn len(all: &[std::iter::Empty<u8>]) -> usize {
        all.len()
    }
}

fn main() {
    let mut items = vec![m::Loud(0), m::Loud(1), m::Loud(2)];
    assert!(catch_unwind(AssertUnwindSafe(|| m::wipe(&mut items))).is_err());
    assert!(items.is_empty());
    assert!(catch_unwind(|| m::last_position(u64::MAX, usize::MAX - 1)).is_err());
    assert_eq!(m::far(usize::MAX), Some(usize::MAX as u128));
    assert_eq!((m::left(0), m::tests("ab"), m::weigh(&[1; 255])), (0, 2, 255 * 127));
    assert!(catch_unwind(|| m::one_step(u64::MAX)).is_err());
    assert!(catch_unwind(|| m::below(u64::MAX)).is_err());
    m::has_a_two(&[1, 2]);
    assert!(catch_unwind(|| m::len(&[const { std::iter::empty() }; usize::MAX])).is_err());
}
