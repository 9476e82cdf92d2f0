//@ expect: runs
// The language's own indexing finds a slice, with its length, after the index. A call of `index` borrows its base before.
#![allow(unused_assignments)]
#[stipula::contracts]
pub mod m {
    struct Store {
        rows: Vec<[u8; 3]>,
        boxed: Box<[u8]>,
    }

    fn stores() -> (Store, Store) {
        (Store { rows: vec![[1, 2, 3]], boxed: Box::new([1, 2, 3]) }, Store { rows: Vec::new(), boxed: Box::new([1]) })
    }

    pub fn in_a_row() -> u8 {
        let (long, short) = stores();
        let mut store = &long;
        store.rows[0][{ store = &short; 2 }]
    }

    pub fn in_a_range<'a>(mut bytes: &'a [u8; 4], other: &'a [u8; 4]) -> u8 {
        bytes[1..][{ bytes = other; 2 }]
    }

    pub fn in_a_field() -> u8 {
        let (long, short) = stores();
        let mut store = &long;
        store.boxed[{ store = &short; 2 }]
    }

    pub fn grown() -> u8 {
        let mut boxed: Box<[u8]> = Box::new([1]);
        boxed[{ boxed = Box::new([5, 6, 7]); 2 }]
    }

    pub fn shrunk() {
        let mut boxed: Box<[u8]> = Box::new([1, 2, 3]);
        boxed[{ boxed = Box::new([5]); 2 }] = 1;
    }
}

fn main() {
    assert_eq!(m::in_a_row(), 3);
    assert_eq!(m::in_a_range(&[1; 4], &[2; 4]), 1);
    assert_eq!(m::grown(), 7);
    assert!(std::panic::catch_unwind(m::in_a_field).is_err());
    assert!(std::panic::catch_unwind(m::shrunk).is_err());
}
