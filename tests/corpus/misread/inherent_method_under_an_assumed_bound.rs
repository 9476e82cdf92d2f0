//@ expect: agrees
// An inherent method's bound does not hold, so Rust takes the trait's method.
#[stipula::contracts(strict)]
pub mod m {
    use core::cell::Cell;
    pub struct W<X>(X);
    pub trait Fallback {
        fn n(&self) -> usize {
            5
        }
    }
    impl<X> Fallback for W<X> {}
    impl<X: Sync> W<X> {
        fn n(&self) -> usize {
            1
        }
    }
    pub fn f() -> usize {
        W(Cell::new(1u8)).n()
    }

    pub struct At {
        at: usize,
    }
    impl At {
        pub fn new<T>(_: T) -> At {
            At { at: W(Cell::new(1u8)).n() }
        }
        pub fn get(&self, a: &[u8; 4]) -> u8 {
            a[self.at]
        }
    }
}
fn main() {
    assert_eq!(m::f(), 5);
    assert!(std::panic::catch_unwind(|| m::At::new(()).get(&[0; 4])).is_err());
}
