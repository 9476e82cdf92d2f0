//! Where Rust's library does other than ours, no proof of a function that runs as Rust is taken on trust.

use std::panic::{AssertUnwindSafe, catch_unwind};

#[stipula::contracts]
pub mod gauge {
    pub struct Gauge(i8, Vec<u8>);

    impl Gauge {
        pub fn new<T>(level: i8) -> Gauge {
            Gauge(Some(level).map_or(0, i8::abs), vec![1, 2, 3])
        }

        pub fn nothing(&mut self) -> std::vec::Drain<'_, u8> {
            self.1.drain(0..0)
        }

        pub fn bar(&self) -> u8 {
            [1; 128][self.0 as usize] & self.1[2]
        }
    }
}

#[stipula::contracts]
pub mod m {
    pub struct Slot(usize);

    impl Slot {
        pub fn first() -> Slot {
            Slot(0)
        }

        pub fn all() -> impl Iterator<Item = Slot> {
            (0..20).map(Slot)
        }

        pub fn read(&self) -> u8 {
            [1; 8][self.0]
        }
    }

    #[ensures(result)]
    pub fn stays_empty(items: impl Iterator<Item = u8>) -> bool {
        let mut items = items.fuse();
        items.next().is_some() || items.next().is_none()
    }

    pub fn spare<T>(items: &Vec<T>, used: usize) -> usize {
        items.len() - used
    }

    pub fn past_the_end() -> usize {
        let (start, end) = (5, 3);
        let mut range = start..end;
        range.nth(1);
        range.start
    }
}

struct Restarts(bool);

impl Iterator for Restarts {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        std::mem::replace(&mut self.0, true).then_some(1)
    }
}

impl std::iter::FusedIterator for Restarts {}

fn main() {
    let mut gauge = gauge::Gauge::new::<()>(-3);
    assert_eq!((gauge.bar(), m::Slot::first().read(), m::spare(&vec![1], 1), m::past_the_end()), (1, 1, 0, 3));
    std::mem::forget(gauge.nothing());
    assert!(catch_unwind(AssertUnwindSafe(|| gauge.bar())).is_err());
    assert!(catch_unwind(|| gauge::Gauge::new::<()>(-128).bar()).is_err());
    assert!(catch_unwind(|| m::Slot::all().last().unwrap().read()).is_err());
    assert!(catch_unwind(|| m::stays_empty(Restarts(false))).is_err());
}
