//@ expect: runs
// `filter_map` calls the `find_map` of the caller's iterator, which may go on after a `Some`.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub struct R {
        at: usize,
    }
    impl R {
        pub fn new() -> R {
            R { at: 0 }
        }
        pub fn get(&self) -> u8 {
            [1u8, 2, 3, 4][self.at]
        }
        pub fn e<I: Iterator<Item = usize>>(&mut self, _z: impl Sized, i: I) {
            let mut n = 0usize;
            i.filter_map(|x| {
                n = n.saturating_add(1);
                Some(x)
            })
            .next();
            self.at = n;
        }
    }
}

fn main() {
    struct H;
    impl Iterator for H {
        type Item = usize;
        fn next(&mut self) -> Option<usize> {
            None
        }
        fn find_map<B, F: FnMut(usize) -> Option<B>>(&mut self, mut f: F) -> Option<B> {
            for _ in 0..9999999 {
                f(1);
            }
            None
        }
    }
    let mut r = m::R::new();
    r.e(0, H);
    assert!(std::panic::catch_unwind(|| r.get()).is_err());
}
