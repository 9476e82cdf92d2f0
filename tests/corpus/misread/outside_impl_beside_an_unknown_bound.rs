//@ expect: runs
// The bound of the blanket `impl` is a trait that Stipula does not know.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub trait T {
        fn t(&self) -> usize;
    }
    pub struct L;
    impl<X: std::net::ToSocketAddrs> T for X {
        fn t(&self) -> usize {
            1
        }
    }
    pub fn f() -> u8 {
        [1, 2][L.t()]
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
