//@ expect: agrees
// The bound of the blanket `impl` does not hold, and the one that applies stands outside.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub trait T {
        fn t(&self) -> usize;
    }
    pub struct L;
    impl<X: core::hash::Hash> T for X {
        fn t(&self) -> usize {
            1
        }
    }
    fn g<X: T>(x: X) -> usize {
        x.t()
    }
    pub fn f() -> u8 {
        [1, 2][g(L)]
    }
}
impl m::T for m::L {
    fn t(&self) -> usize {
        200
    }
}
fn main() {
    assert!(std::panic::catch_unwind(m::f).is_err());
}
